package cells

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file runs PySpark cells. Python's variables cannot be cached as tables are, so the
// cells above are run again each time, with nothing printed and nothing cross-checked.

// maxActions is how many of a cell's actions become results. A loop may have thousands.
const maxActions = 50

// makesTables matches every program that could leave a table or a view for a SQL cell.
var makesTables = regexp.MustCompile(`TempView|TempTable|saveAsTable|insertInto|\.sql\b`)

// needsPython reports whether a request's result can depend on the PySpark cells above it.
func needsPython(request Request) bool {
	return request.Language == PySpark || slices.ContainsFunc(request.Above, func(cell Cell) bool {
		return cell.Language == PySpark && makesTables.MatchString(cell.Source)
	})
}

// program runs a PySpark cell.
func (r *run) program(source string) (done report) {
	if r.python == nil {
		r.python = pyspark.New(r.ctx, r.action)
	}
	var stdout strings.Builder
	cell := pyspark.Cell{Source: source, Catalog: r.state.catalog, Files: r.files, Notebook: !r.script, Cluster: r.forProgram()}
	if !r.replaying {
		cell.Stdout = &stdout
	}
	before := r.state
	r.actions, r.unshown = nil, 0
	after, err := guarded(func() (engine.Catalog, error) { return r.python.Run(cell) })
	after = r.cluster.withoutStandIns(after)
	if done.changes = changesBetween(before.catalog, after); !isBroken(err) && len(done.changes) > 0 {
		r.lastID++ // a state that is never cached, since its views may call into this session
		r.state.id, r.state.catalog = r.lastID, after
	} else {
		done.changes = nil
	}
	done.outcomes, done.stdout, done.unshown = r.actions, stdout.String(), r.unshown
	if r.unshown > 0 {
		done.changes = append(done.changes, fmt.Sprintf("Only the first %d actions are shown and cross-checked. The other %d ran on the native engine alone.", maxActions, r.unshown))
	}
	if err != nil {
		o := &outcome{native: &attempt{err: explain(r.ctx, err)}}
		if o.reject(o.native.err); o.lead.Class == "NameError" && r.pythonFailure != "" {
			o.note(Unmarked, "A cell above did not finish, so its variables may be missing: "+r.pythonFailure)
		}
		done.outcomes, r.pythonFailure = append(done.outcomes, o), o.lead.Message
	}
	return done
}

// action runs the query of a DataFrame. One that fails is no result: the program may catch its error.
func (r *run) action(query pyspark.Query) (*table.Table, error) {
	if reads := r.cluster.standInsOf(query.Catalog, query.SQL); reads != nil {
		return r.actionOnCluster(query, reads)
	}
	j, err := r.plan(query.Catalog, PlainQuery(query.SQL), engine.Options{Dialect: syntax.Spark, Spark: query.Session})
	if err != nil {
		return nil, explain(r.ctx, err)
	}
	j.isAction = true
	var o *outcome
	if unseen := r.replaying || len(r.actions) >= maxActions; unseen {
		o = byChoice(&outcome{native: r.runNative(j)})
		r.unshown++
	} else if o = r.outcomeOf(j); o.verdict != Rejected {
		o.origin = &query
		r.actions = append(r.actions, o)
	}
	if o.verdict == Rejected {
		return nil, o.lead
	}
	rows := o.native
	if rows == nil {
		rows = o.reference
	}
	width := len(j.statement.Schema()) // without any rankings that were added to be shown
	return &table.Table{Names: rows.table.Names[:width], Columns: rows.table.Columns[:width]}, nil
}

// sourceOf finds the part of the cell's text that a part of the statement that ran stands for.
func (o *outcome) sourceOf(part diag.Span) diag.Span {
	switch {
	case o.origin != nil && o.rewritten:
		return o.origin.At
	case o.origin != nil:
		return o.origin.Source(part)
	case o.rewritten:
		return diag.Span{}
	}
	return part
}

// isAsTyped reports whether what ran is the cell's own text, so that edits to the one are edits to the other.
func (o *outcome) isAsTyped() bool { return o.origin == nil && !o.rewritten }
