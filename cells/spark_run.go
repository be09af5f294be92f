package cells

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file puts real Spark in DuckDB's place. Only queries go there, so nothing is ever written to the cluster.

// maxAloneRows bounds a result that only Spark gave, which may come from a table of any size.
const maxAloneRows = 1_000_000

// besideSpark runs a statement for the engine Spark. What changes tables runs as it does in the cells above.
func (r *run) besideSpark(typed Statement, options engine.Options) *outcome {
	sql := typed.Span.Text(typed.Source)
	j, err := r.plan(r.state.catalog, typed, options)
	if o := r.onCluster(typed, options, err); o != nil {
		return o
	}
	switch {
	case err == nil && j.Target == "" && r.state.alone == nil:
		return r.outcomeOf(j)
	case err != nil && options.Dialect == syntax.Spark && r.state.alone == nil && isSparkQuery(sql):
		o := &outcome{native: &attempt{err: explain(r.ctx, err)}, reference: r.askSpark(r.state.catalog, sql, options, maxAloneRows)}
		r.judgeErrors(o, job{Statement: typed, options: options})
		return o
	}
	r.engine = Both
	defer func() { r.engine = Spark }()
	o := r.statement(typed, options)
	if o.verdict == Single && o.shown() { // DuckDB has shown that the SQL is valid
		o.reference = &attempt{onSpark: r.spark.Name(), err: cannotGo("what the native engine lacks, which the translation needs")}
		o.reject(o.native.err)
	} else if o.verdict == Rejected {
		o.reference = nil
	}
	return o
}

// isSparkQuery is true only for a statement that surely changes nothing.
func isSparkQuery(sql string) bool {
	names := sparkNames(sql)
	return len(names) > 0 && anyOf(names[:1], queryOpeners) && !anyOf(names, changingWords)
}

func (r *run) runOnSpark(j job) *attempt {
	sql := j.typed.Span.Text(j.typed.Source)
	if hasVector(j.statement.Schema()) || slices.ContainsFunc(sparkNames(sql), func(name string) bool { return slices.Contains(vectorFunctions, name) }) {
		return &attempt{onSpark: r.spark.Name(), err: cannotGo("the vectors of pyspark.ml, which Spark SQL lacks")}
	}
	return r.askSpark(j.catalog, sql, j.options, 0)
}

var vectorFunctions = []string{"array_to_vector", "vector_to_array"}

func (r *run) askSpark(catalog engine.Catalog, sql string, options engine.Options, maxRows int) *attempt {
	var answer Answer
	shipped, err := r.ship(catalog, sql, options)
	if shipped.MaxRows = maxRows; err == nil && r.noCluster != nil {
		err = r.noCluster
	} else if err == nil {
		answer, err = r.spark.Run(r.ctx, shipped.SparkQuery)
	}
	done := attemptOf(r.ctx, answer, err)
	if done.onSpark, done.sql, done.asRows = r.spark.Name(), shipped.SQL, shipped.asRows; done.err != nil && done.err.Code == CodeNoCluster {
		r.noCluster = done.err
	}
	return done
}

// judgeSparkErrors is judgeErrors for real Spark. Its refusal is a disagreement only if it got the cell's own text.
func (o *outcome) judgeSparkErrors(j job) {
	switch ours, theirs := o.native.err, o.reference.err; {
	case ours != nil && theirs != nil && ours.Kind == diag.Unsupported && theirs.Kind != diag.Unsupported:
		o.reject(theirs)
	case ours != nil && (theirs != nil || j.isAction):
		o.reject(ours)
	case ours != nil:
		o.verdict, o.summary = Single, "Only Spark ran this"
		if ours.Kind == diag.Invalid {
			o.native.err = &diag.Error{Kind: diag.Unsupported, Span: ours.Span, Message: "The native engine cannot run this, though Spark can.", Hint: "It says: " + ours.Message}
		}
	case theirs.Kind == diag.Invalid && j.isSpark() && !j.isAction && !j.rewritten && j.statement.Volatile() == "":
		o.verdict, o.summary = Differ, "The engines disagree: Spark rejects what the native engine ran"
	default:
		o.verdict, o.summary = Single, "Only the native engine ran this"
		if theirs.Kind == diag.Invalid {
			o.reference.err = &diag.Error{Kind: diag.Unsupported, Class: theirs.Class, Code: theirs.Code, Message: "Spark refuses the translation.", Hint: "It says: " + theirs.Message}
		}
	}
}

// noteViewsAsRows says which views Spark did not work out for itself.
func (o *outcome) noteViewsAsRows() {
	if o.reference.hasRows() && o.reference.asRows != nil {
		o.note(Unmarked, "Spark was given the native engine's rows for "+phrase.List(o.reference.asRows)+", whose definition cannot go there.")
	}
}

// conform gives Spark's columns the types of the native ones where that loses nothing, since the dialects type
// one query differently: a rank is an INT in Spark and a BIGINT in DuckDB. The names of Spark's types stay for showing.
func (a *attempt) conform(native *table.Table) {
	conformed := &table.Table{Names: a.table.Names, Columns: slices.Clone(a.table.Columns)}
	for i := range min(len(conformed.Columns), len(native.Columns)) {
		conformed.Columns[i] = conformedTo(native.Columns[i].Type(), conformed.Columns[i])
	}
	a.table, a.conformed = conformed, true
}

func conformedTo(want table.Type, column *table.Column) *table.Column {
	if column.Type().Equal(want) {
		return column
	}
	cast, err := fn.Cast(column, want, false)
	if err != nil {
		return column
	}
	if want.IsFloat() && column.Type().IsNumeric() {
		return cast
	}
	back, err := fn.Cast(cast, column.Type(), false)
	one := func(c *table.Column) *table.Table {
		return &table.Table{Names: []string{""}, Columns: []*table.Column{c}}
	}
	if column.Type().Kind == table.Null || err == nil && compare.Tables(one(column), one(back), compare.Options{Runs: table.Sequence[int32](column.Len() + 1)}).Same() {
		return cast
	}
	return column
}

// name is what sentences call the reference engine of an attempt.
func (a *attempt) name() string {
	if name, _, _ := strings.Cut(a.onSpark, " "); name != "" {
		return name
	}
	return "DuckDB"
}
