// Package duck is DuckDB, embedded and locked down, as a reference engine.
//
// Starting a database takes ten times as long as a small query, so one is kept
// between sessions, with the tables that it last held. It is kept only while all
// that it has run is plain (see cells.Statement). Anything else could have left
// a macro, a setting or a log behind, and costs the next session a fresh start.
//
// The package calls DuckDB's C interface, not database/sql, to move whole vectors at once.
package duck

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	c "github.com/duckdb/duckdb-go-bindings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// startOptions can only be set, or must already hold, when a database starts.
var startOptions = [...][2]string{
	{"autoinstall_known_extensions", "false"},
	{"autoload_known_extensions", "false"},
	{"async_threads", "0"},
}

// lockdown shuts off files, extensions and settings. The default temp_directory would
// stay writable, and the default secret_directory names the user's home folder.
const lockdown = `
SET temp_directory = '';
SET secret_directory = 'secrets';
SET allow_community_extensions = false;
SET allow_persistent_secrets = false;
SET max_expression_depth = 200;
SET TimeZone = 'UTC';
SET Calendar = 'gregorian';
SET errors_as_json = true;
SET enable_external_access = false;
SET disabled_filesystems = 'LocalFileSystem';
SET lock_configuration = true`

// DB is an embedded DuckDB. It serves one session at a time; Open waits its turn.
type DB struct {
	turn    sync.Mutex
	session session
}

// New starts DuckDB.
func New() (*DB, error) {
	db := &DB{}
	db.session.release = db.turn.Unlock
	if err := db.session.restart(); err != nil {
		return nil, err
	}
	return db, nil
}

// Version is DuckDB's version, such as "2.0.0".
func Version() string { return strings.TrimPrefix(c.LibraryVersion(), "v") }

// Name is "DuckDB" and its version.
func (db *DB) Name() string { return "DuckDB " + Version() }

// Open starts a session.
func (db *DB) Open() cells.Session {
	db.turn.Lock()
	return &db.session
}

// Close frees the database, once the open session has ended.
func (db *DB) Close() {
	db.turn.Lock()
	defer db.turn.Unlock()
	db.session.stop()
}

type session struct {
	release  func()
	database c.Database
	conn     c.Connection
	held     []holding // oldest first
	tainted  bool      // it ran something that is not plain
	adrift   bool      // and so held may be wrong, until Adopt
	sawMacro bool      // it may have defined a function
}

func (s *session) Close() {
	if s.tainted {
		s.stop()
	}
	s.release()
}

func (s *session) taint() { s.tainted, s.adrift = true, true }

func (s *session) running() bool { return s.conn.Ptr != nil }

func (s *session) stop() {
	c.Disconnect(&s.conn)
	c.Close(&s.database)
	*s = session{release: s.release}
}

func (s *session) restart() error {
	s.stop()
	if err := s.start(); err != nil {
		s.stop()
		return diag.Limitf(diag.Span{}, "DuckDB could not start: %v", err)
	}
	return nil
}

func (s *session) start() error {
	var config c.Config
	c.CreateConfig(&config)
	defer c.DestroyConfig(&config)
	for _, option := range startOptions {
		if c.SetConfig(config, option[0], option[1]) == c.StateError {
			return fmt.Errorf("it has no option %s", option[0])
		}
	}
	var message string
	if c.OpenExt("", &s.database, config, &message) == c.StateError || c.Connect(s.database, &s.conn) == c.StateError {
		return fmt.Errorf("opening failed: %s", message)
	}
	return s.exec(context.Background(), lockdown)
}

// exec runs SQL of our own and drops its result.
func (s *session) exec(ctx context.Context, sql string) error {
	var result c.Result
	defer c.DestroyResult(&result)
	return s.query(ctx, sql, &result)
}

// query runs sql until it ends or ctx does. Its errors have spans into sql.
func (s *session) query(ctx context.Context, sql string, result *c.Result) error {
	if ctx.Err() != nil {
		return cells.Stopped(ctx)
	}
	finish := s.interruptOn(ctx)
	state := c.Query(s.conn, sql, result)
	finish()
	switch {
	case state == c.StateSuccess:
		return nil
	case ctx.Err() != nil:
		return cells.Stopped(ctx)
	}
	fault := parseFault(c.ResultError(result))
	if fault.class().harmful {
		s.taint()
	}
	return fault.explain(sql)
}

// interruptOn interrupts DuckDB once ctx ends, until finish is called. It keeps
// at it, because DuckDB forgets an interrupt that comes before the query has begun.
func (s *session) interruptOn(ctx context.Context) (finish func()) {
	conn, finished, stopped := s.conn, make(chan struct{}), make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			c.Interrupt(conn)
			select {
			case <-finished:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	})
	return func() {
		if close(finished); !cancel() {
			<-stopped
		}
	}
}
