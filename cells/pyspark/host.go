// Package pyspark is the DataFrame API, for programs that package python runs.
//
// A DataFrame is a query in Spark's SQL. Each step is bound as it is defined, so
// it fails when Spark would; an action hands the whole query to a Host.
package pyspark

import (
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Host runs an action's query on the native engine, and gives its rows. Its errors are *diag.Error, with spans in Query.SQL.
type Host func(Query) (*table.Table, error)

// Query is what an action, such as show or collect, asks for.
type Query struct {
	SQL     string         // one query in Spark's dialect, as a person would write it
	Catalog engine.Catalog // the cell's catalog, with the data of the createDataFrame calls that SQL reads
	Session spark.Session
	At      diag.Span // the action, in the source of the cell that is running
	Places  []Place
	Most    int // the first rows that the action reads; the Host may leave out the others
}

// Place says which part of the running cell's source a part of a query came from.
type Place struct{ SQL, Source diag.Span }

// Source finds where a part of the query was written: by the shortest of Places around it, or else at the action.
func (q Query) Source(part diag.Span) diag.Span {
	found, shortest := q.At, len(q.SQL)+1
	for _, place := range q.Places {
		if length := place.SQL.End - place.SQL.Start; place.SQL.Start <= part.Start && part.End <= place.SQL.End && length < shortest {
			found, shortest = place.Source, length
		}
	}
	return found
}
