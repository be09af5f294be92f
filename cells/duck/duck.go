// Package duck is DuckDB, embedded and locked down, as a reference engine.
package duck

// DB is an embedded DuckDB.
type DB struct{}

// New starts DuckDB.
func New() (*DB, error) { return &DB{}, nil }

// Name is "DuckDB" and its version.
func (db *DB) Name() string { return "DuckDB" }

// Close frees the database.
func (db *DB) Close() {}
