package engine

import (
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// DryRun gives the shape of what Run would, and executes nothing: a query's table has its columns but no rows
// (for other statements it is nil), a table that is created is empty, and an INSERT adds nothing.
func (s *Statement) DryRun() (*table.Table, Catalog, error) {
	var rows *table.Table
	if s.query != nil {
		rows = &table.Table{Names: s.query.Names}
		for _, output := range s.query.Outputs {
			rows.Columns = append(rows.Columns, table.Empty(output.Type))
		}
	}
	if s.apply == nil {
		return rows, s.catalog, nil
	}
	if _, inserts := s.tree.(*syntax.Insert); inserts {
		return nil, s.catalog, nil
	}
	catalog, err := s.apply(nil, rows)
	return nil, catalog, err
}
