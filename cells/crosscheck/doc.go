// Package crosscheck holds only tests. They draw tables and window queries from a
// seed, and hold the native engine to DuckDB and to a brute-force evaluator that
// follows the definitions with plain loops. Where the engines differ, brute force
// decides, and DuckDB's answer must be one of the defects in docs/duckdb-defects.md.
//
// For a longer run:
//
//	go test ./cells/crosscheck -run Generated -v -timeout 0 -queries 200000 -seed 1
package crosscheck
