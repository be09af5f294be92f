package pyspark

import (
	"context"
	"io"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// Session runs the cells of one notebook, top first. Their variables carry on. It is for one goroutine.
type Session struct{}

// New starts a session, which must be closed.
func New(_ context.Context, _ Host) *Session { return &Session{} }

// Close ends the session. Views that call its UDFs cannot be read afterwards.
func (*Session) Close() {}

// Cell is a cell to run.
type Cell struct {
	Source  string
	Catalog engine.Catalog // its tables and views are spark.table's, and stand in for variables that are not defined
	Stdout  io.Writer      // nil while a cell is replayed, so that show has nothing to do
	// Notebook has spark defined beforehand, and shows a DataFrame that is the cell's last expression. A script has neither.
	Notebook bool
}

// Run runs a cell, and gives the catalog with the views and tables that it has made or dropped, also if it fails.
// Its error is a *diag.Error with Python's class and a span in the cell's source.
func (*Session) Run(cell Cell) (engine.Catalog, error) {
	return cell.Catalog, diag.Unsupportedf(diag.Span{}, "PySpark")
}
