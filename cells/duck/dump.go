package duck

import (
	"context"
	"fmt"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// obstacles names whatever the database holds that a catalog of tables and views cannot.
const obstacles = `
SELECT format('the {} ` + "`{}`" + `', kind, name) FROM (
	SELECT 'database' AS kind, database_name AS name FROM system.main.duckdb_databases() WHERE NOT internal AND database_name <> 'memory'
	UNION ALL SELECT 'schema', schema_name FROM system.main.duckdb_schemas() WHERE NOT internal AND schema_name <> 'main'
	UNION ALL SELECT 'sequence', sequence_name FROM system.main.duckdb_sequences()
	UNION ALL SELECT 'type', type_name FROM system.main.duckdb_types() WHERE NOT internal AND type_name NOT LIKE '__pivot_enum%'
	UNION ALL SELECT 'unique index', index_name FROM system.main.duckdb_indexes() WHERE is_unique
	UNION ALL SELECT 'trigger', trigger_name FROM system.main.duckdb_triggers()
	UNION ALL SELECT 'variable', name FROM system.main.duckdb_variables()
	UNION ALL SELECT 'prepared statement', name FROM system.main.duckdb_prepared_statements())`

// Listing functions takes far longer than the rest, so it is done only if one may have been defined.
const macros = "SELECT 'the macro `' || function_name || '`' FROM system.main.duckdb_functions() WHERE NOT internal"

const contents = `
SELECT name, sql, is_table FROM (
	SELECT table_name AS name, sql, true AS is_table, table_oid AS oid FROM system.main.duckdb_tables() WHERE NOT internal
	UNION ALL SELECT view_name, sql, false, view_oid FROM system.main.duckdb_views() WHERE NOT internal)
ORDER BY is_table DESC, oid`

func (s *session) Dump(ctx context.Context) (entries []engine.Entry, obstacle string, err error) {
	if obstacle, err = s.obstacle(ctx); obstacle != "" || err != nil {
		return nil, obstacle, cells.Unplaced(err)
	}
	listing, err := s.answer(ctx, contents)
	if err != nil {
		return nil, "", cells.Unplaced(err)
	}
	seen := map[string]bool{}
	for row := range listing.Table.Len() {
		entry := engine.Entry{Name: listing.Table.Columns[0].String(row), SQL: listing.Table.Columns[1].String(row)}
		entry.SQL = strings.TrimRight(entry.SQL, ";\n")
		if seen[strings.ToLower(entry.Name)] {
			return nil, fmt.Sprintf("two tables named `%s`", entry.Name), nil
		}
		seen[strings.ToLower(entry.Name)] = true
		if listing.Table.Columns[2].Bools()[row] {
			if obstacle, err = s.readBack(ctx, &entry); obstacle != "" || err != nil {
				return nil, obstacle, cells.Unplaced(err)
			}
		}
		entries = append(entries, entry)
	}
	return entries, "", nil
}

func (s *session) obstacle(ctx context.Context) (string, error) {
	if open, err := s.inTransaction(ctx); open || err != nil {
		return "an open transaction", err
	}
	checks := []string{obstacles}
	if s.sawMacro {
		checks = []string{macros, obstacles}
	}
	for _, check := range checks {
		found, err := s.answer(ctx, check)
		if err != nil {
			return "", err
		}
		if found.Table.Len() > 0 {
			return found.Table.Columns[0].String(0), nil
		}
	}
	return "", nil
}

// inTransaction reports whether two statements in a row share a transaction.
func (s *session) inTransaction(ctx context.Context) (bool, error) {
	var ids [2]string
	for i := range ids {
		answer, err := s.answer(ctx, "SELECT system.main.current_transaction_id()")
		if err != nil {
			return false, err
		}
		ids[i] = answer.Table.Columns[0].String(0)
	}
	return ids[0] == ids[1], nil
}

func (s *session) readBack(ctx context.Context, entry *engine.Entry) (obstacle string, err error) {
	rows, err := s.answer(ctx, "FROM "+syntax.QuoteName(entry.Name))
	if err != nil {
		return "", err
	}
	for i, column := range rows.Table.Columns {
		if rows.Types[i] != column.Type().String() {
			return fmt.Sprintf("the type `%s` of `%s.%s`", rows.Types[i], entry.Name, rows.Table.Names[i]), nil
		}
	}
	entry.Table = rows.Table
	return "", nil
}
