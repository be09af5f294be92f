package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

// applicationID marks a SQLite file as ours. It spells "WNbk".
const applicationID = 0x574e626b

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations lists the scripts in order. A database's user_version says how many of them it has had.
func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql")
	steps := make([]string, len(names))
	for i, name := range names {
		script, _ := migrationFiles.ReadFile(name) // embedded, so it cannot fail
		steps[i] = string(script)
	}
	return steps
}

var errForeign = errors.New(databaseFile + " there belongs to another program, and was left untouched")

// schemaVersion refuses a database that this release cannot work with.
func schemaVersion(tx *sql.Tx, known int) (version int, err error) {
	var application, objects int
	err = tx.QueryRow(`SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`).Scan(&version, &application, &objects)
	switch {
	case err != nil:
		return 0, err
	case version > known:
		return 0, fmt.Errorf("%w (schema version %d; this one knows %d), and was left untouched", ErrNewer, version, known)
	case version < 0, application != applicationID && version+objects > 0:
		return 0, errForeign
	}
	return version, nil
}

// refuseUnknown looks through a read-only connection, since merely closing any other folds the log into the file.
// A database that is missing, or needs recovery first, is left for migrate to judge.
func (s *Store) refuseUnknown(known int) error {
	db, err := s.connect("mode=ro", 1)
	if err != nil {
		return err
	}
	defer db.Close()
	err = transact(context.Background(), db, func(tx *sql.Tx) error {
		_, err := schemaVersion(tx, known)
		return err
	})
	if errors.Is(err, ErrNewer) || errors.Is(err, errForeign) {
		return err
	}
	return nil
}

// migrate runs the missing steps in one transaction, so a failure leaves the old version whole.
func (s *Store) migrate(steps []string) error {
	return transact(context.Background(), s.writer, func(tx *sql.Tx) error {
		version, err := schemaVersion(tx, len(steps))
		if err != nil || version == len(steps) {
			return err
		}
		for i := version; i < len(steps); i++ {
			if _, err := tx.Exec(steps[i]); err != nil {
				return fmt.Errorf("moving to schema version %d: %w", i+1, err)
			}
		}
		_, err = tx.Exec(fmt.Sprintf("PRAGMA user_version = %d; PRAGMA application_id = %d", len(steps), applicationID))
		return err
	})
}
