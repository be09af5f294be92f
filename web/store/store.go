// Package store keeps learners' work in a folder: a SQLite database, and uploads as files named by their digests.
// A method that returns without an error has put its change on the disk. Every method takes the learner,
// and what belongs to another is ErrNotFound. See docs/storage.md.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

const (
	databaseFile = "notebook.db"
	uploadsDir   = "uploads"
	incomingDir  = "incoming" // files that are still being received

	readersAtOnce = 4
)

// Store is an open data folder. It is safe for concurrent use, also by several processes.
type Store struct {
	Quota Quota // may be changed before the first use

	dir    string
	writer *sql.DB // one connection, so that writers queue here and do not poll SQLite's lock
	reader *sql.DB
	now    func() time.Time

	arriving atomic.Int64 // bytes of learners' files that are on their way
}

// Open opens a data folder, making it if need be, and brings its schema up to date.
func Open(dir string) (*Store, error) { return open(dir, migrations()) }

// Absent reports whether Open would have to make the data folder or its database.
func Absent(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, databaseFile))
	return errors.Is(err, os.ErrNotExist)
}

func open(dir string, steps []string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{Quota: DefaultQuota(), dir: dir, now: time.Now}
	if err := s.open(steps); err != nil {
		return nil, fmt.Errorf("cannot use the data folder %s: %w", dir, explain(err))
	}
	return s, nil
}

func (s *Store) open(steps []string) (err error) {
	if err := s.refuseUnknown(len(steps)); err != nil {
		return err
	}
	for _, name := range []string{uploadsDir, incomingDir} {
		if err := os.MkdirAll(filepath.Join(s.dir, name), 0o700); err != nil {
			return err
		}
	}
	// SQLite would make the file readable by all. Its log takes the same permissions.
	if file, err := os.OpenFile(filepath.Join(s.dir, databaseFile), os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	const durable = "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)"
	if s.writer, err = s.connect(durable, 1); err != nil {
		return err
	}
	if err = s.migrate(steps); err == nil {
		s.reader, err = s.connect("_pragma=query_only(1)", readersAtOnce)
	}
	if err != nil {
		_ = s.writer.Close()
	}
	return err
}

func (s *Store) connect(options string, connections int) (*sql.DB, error) {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(s.dir, databaseFile)), "/")
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(10000)&" + options}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
	}
	return db, err
}

// Dir is the absolute path of the data folder.
func (s *Store) Dir() string { return s.dir }

// Ping reads from the database.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.Setting(ctx, "")
	return err
}

// Close waits for the queries under way.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// change is one transaction on one learner's work.
type change struct {
	*sql.Tx
	learner Learner
	now     int64
	quota   Quota
}

func (c change) exec(query string, args ...any) error {
	_, err := c.Exec(query, args...)
	return err
}

// write applies all of a change or none of it.
func (s *Store) write(ctx context.Context, learner Learner, apply func(change) error) error {
	if learner == "" {
		return errors.New("store: no learner")
	}
	return transact(ctx, s.writer, func(tx *sql.Tx) error {
		c := change{tx, learner, s.now().UnixMilli(), s.Quota}
		if err := c.exec(`INSERT INTO learners (id, created) VALUES (?, ?) ON CONFLICT DO NOTHING`, learner, c.now); err != nil {
			return err
		}
		if err := apply(c); err != nil {
			return err
		}
		return s.measureText(c)
	})
}

// transact finishes what it has begun even if the caller has gone: the last save of a closing tab must count.
func transact(ctx context.Context, db *sql.DB, apply func(*sql.Tx) error) error {
	tx, err := db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := apply(tx); err != nil {
		return explain(err)
	}
	return explain(tx.Commit())
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// collect reads every row of a query into the fields that into points at.
func collect[T any](ctx context.Context, db querier, into func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := rows.Scan(into(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

func itself[T any](value *T) []any { return []any{value} }

// instant reads a time from its column.
type instant struct{ *time.Time }

// Scan implements sql.Scanner.
func (i instant) Scan(value any) error {
	var millis sql.Null[int64]
	err := millis.Scan(value)
	*i.Time = time.UnixMilli(millis.V).UTC()
	return err
}
