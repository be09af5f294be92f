package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var (
	// ErrNotFound stands for what does not exist and for what is another learner's alike.
	ErrNotFound = errors.New("it does not exist, or is not yours")
	// ErrConflict refuses a save that builds on a revision that is no longer the last.
	ErrConflict = errors.New("it was changed in another tab or on another device")
	// ErrFull wraps a failure to write to the disk.
	ErrFull = errors.New("the disk is full or refuses to be written")
	// ErrNewer refuses a database that this release might damage.
	ErrNewer = errors.New("it was written by a newer release of Window Notebook")
)

// Invalid is a fault in what was to be stored, in words for the learner.
type Invalid struct {
	Message  string
	TooLarge bool // it is past a limit
}

// Error implements error.
func (e *Invalid) Error() string { return e.Message }

func invalidf(format string, args ...any) error {
	return &Invalid{Message: fmt.Sprintf(format, args...)}
}

func tooLargef(format string, args ...any) error {
	return &Invalid{Message: fmt.Sprintf(format, args...), TooLarge: true}
}

// explain turns the errors of SQLite and the system into this package's.
func explain(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	if !errors.Is(err, ErrFull) && isFull(err) {
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return err
}

func isFull(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return slices.Contains([]int{sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE}, failure.Code())
	}
	return slices.ContainsFunc(noRoomErrors(), func(noRoom error) bool { return errors.Is(err, noRoom) })
}
