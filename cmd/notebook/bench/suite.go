package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

//go:embed suites
var builtIn embed.FS

// suite is the statement that makes a table named events, and queries on it. A suite with no table.sql has that of events.
type suite struct {
	table   string
	queries []query
}

type query struct{ name, sql string }

func readSuite(o options) (s suite, err error) {
	folder := os.DirFS(o.suite)
	if _, err := fs.Stat(builtIn, "suites/"+o.suite); err == nil {
		folder, _ = fs.Sub(builtIn, "suites/"+o.suite) // Stat has vouched for the name
	}
	table, err := fs.ReadFile(folder, "table.sql")
	if errors.Is(err, fs.ErrNotExist) {
		table, err = builtIn.ReadFile("suites/events/table.sql")
	}
	if err != nil {
		return s, fmt.Errorf("the suite %s: %w", o.suite, err)
	}
	text, err := fs.ReadFile(folder, "queries.sql")
	if err != nil {
		return s, fmt.Errorf("the suite %s: %w", o.suite, err)
	}
	s.table = strings.ReplaceAll(string(table), "$ROWS", strconv.Itoa(o.rows))
	for _, section := range strings.Split(string(text), "-- name: ")[1:] {
		name, sql, _ := strings.Cut(section, "\n")
		if name = strings.TrimSpace(name); o.only == "" || slices.Contains(strings.Split(o.only, ","), name) {
			s.queries = append(s.queries, query{name, strings.TrimRight(sql, "; \r\n")})
		}
	}
	if len(s.queries) == 0 || o.only != "" && len(s.queries) <= strings.Count(o.only, ",") {
		return s, fmt.Errorf("no query has the name that is asked for: %q", o.only)
	}
	return s, nil
}
