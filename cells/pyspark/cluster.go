package pyspark

import (
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// Cluster lends a program the tables that stay on real Spark, as stand-ins that have no rows.
// Only the Host can run a query that reads one.
type Cluster interface {
	// Reach adds a stand-in for each table of a query that is neither in the catalog nor a view, and has the query read those.
	Reach(catalog engine.Catalog, sql string, isView func(name string) bool) (engine.Catalog, string, error)
	// Reads reports whether a query reads a stand-in.
	Reads(catalog engine.Catalog, sql string) bool
}

// reach gives a query that can be bound here although it reads the cluster's tables. It may also read frames, by their names.
func (s *Session) reach(sql string, frames map[string]*query.Frame) string {
	if s.cell.Cluster == nil {
		return sql
	}
	catalog, sql, err := s.cell.Cluster.Reach(s.env.Catalog, sql, func(name string) bool {
		return s.env.Views[strings.ToLower(name)] != nil || frames[strings.ToLower(name)] != nil
	})
	if err != nil {
		s.fail(diag.Move(diag.Span{}, err))
	}
	s.env.Catalog = catalog
	return sql
}

// reachTable is the frame of a table of the cluster, or nil if the name is not one.
func (s *Session) reachTable(name string) *query.Frame {
	const reading = "SELECT * FROM "
	sql := s.reach(reading+name, nil)
	if !s.readsCluster(query.Printed{Catalog: s.env.Catalog, SQL: sql}) {
		return nil
	}
	return s.env.Table(s.tableName(strings.TrimPrefix(sql, reading)))
}

func (s *Session) readsCluster(printed query.Printed) bool {
	return s.cell.Cluster != nil && s.cell.Cluster.Reads(printed.Catalog, printed.SQL)
}
