package cells

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/cells/translate"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file puts the explanations and warnings of a PySpark cell in PySpark's terms.

// OnePartition is the code of the warning that Spark moves all rows to one machine. It is advice on speed: no value is wrong.
const OnePartition = "one-partition"

// rehearsalTime is for trying all of a cell's rewrites.
const rehearsalTime = time.Second

// waysOut says how each trap is mended in PySpark.
var waysOut = map[string]string{
	"tie-order":        "Add columns to `orderBy` until no two rows tie.",
	"peers-in-total":   "To count row by row, add a tie-break to `orderBy`, and a frame with `rowsBetween`.",
	"last-value-frame": "Widen the frame with `rowsBetween`.",
	"running-extreme":  "Use a window with no `orderBy`.",
	"rows-not-days":    "Order by the date as a number, and use `rangeBetween`.",
	"null-order":       "Say which you mean, with `asc_nulls_first`, `desc_nulls_last` or their like.",
	"filtered-first":   "Move the `filter` after the window.",
	"text-order":       "Order by a `cast` of the column.",
}

var (
	pysparkWords = strings.NewReplacer("ORDER BY", "`orderBy`", "PARTITION BY", "`partitionBy`", "WHERE runs before windows", "The `filter` comes before the window",
		"ROWS", "`rowsBetween`", "RANGE", "`rangeBetween`", "Write NULLS FIRST", "Put NULLs first", "Write NULLS LAST", "Put NULLs last")
	sqlWindow = regexp.MustCompile(`(?i)\)\s*over\s*[(\w]`)
)

// inPySparkWords renames the clauses in a sentence. What stands between backquotes is the user's, and stays.
func inPySparkWords(sentence string) string {
	parts := strings.Split(sentence, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = pysparkWords.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// speaksPySpark is false for SQL, and for a program that writes its windows only in strings of SQL.
func (o *outcome) speaksPySpark(source string) bool {
	return o.origin != nil && (strings.Contains(source, ".over(") || !sqlWindow.MatchString(source))
}

// explainInPySpark leaves a call in SQL if PySpark has no methods for its window.
func explainInPySpark(ctx context.Context, told *engine.Explanation) {
	if pieces, err := translate.WrittenOut(ctx, told.Written); err == nil {
		told.Written = pieces
		for i, note := range told.Notes {
			told.Notes[i] = inPySparkWords(note)
		}
	}
}

// advice is the way out of a warning on a PySpark cell.
type advice struct {
	window  string
	rewrite *Rewrite
}

// advise gives the warnings of a program their mended windows, and the rewrites that put those in the cell. start is the state before the cells above.
func (r *run) advise(request Request, start state, outcomes []*outcome, results []Result) {
	limit := rehearsalTime
	if deadline, ok := r.ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(r.ctx, limit)
	defer cancel()
	rehearsed := map[string][]*outcome{} // actions often share a rewrite
	for i, o := range outcomes {
		rehearse := func(source string) *table.Table {
			if _, ok := rehearsed[source]; !ok {
				rehearsed[source] = r.rehearse(ctx, request, start, source)
			}
			if all := rehearsed[source]; len(all) == len(outcomes) && all[i].native.hasRows() {
				return all[i].native.table
			}
			return nil
		}
		for n := range results[i].Warnings {
			warning := &results[i].Warnings[n]
			if o.advice == nil {
				o.advice = map[string]advice{}
			}
			if _, known := o.advice[warning.Code]; !known {
				o.advice[warning.Code], _ = guarded(func() (advice, error) { return o.adviceOn(ctx, warning.Code, request, rehearse), nil })
			}
			warning.Window, warning.Rewrite = o.advice[warning.Code].window, o.advice[warning.Code].rewrite
		}
	}
}

// rehearse runs another text in the cell's place, on the native engine.
func (r *run) rehearse(ctx context.Context, request Request, start state, source string) []*outcome {
	one := &run{Runner: r.Runner, ctx: ctx, session: r.session, script: r.script, files: r.files, state: start}
	defer one.close()
	if ctx.Err() != nil || one.replay(request) != nil {
		return nil
	}
	one.engine, request.Source = Native, source
	return one.cell(request.Cell()).outcomes
}

// adviceOn offers a rewrite only if the program then gives what the mended query does: steps share a SELECT,
// so the query's window can name a column that the DataFrame has dropped or renamed by then.
func (o *outcome) adviceOn(ctx context.Context, code string, request Request, rehearse func(string) *table.Table) advice {
	var found engine.Warning
	for _, warning := range o.warnings {
		if warning.Code == code {
			found = warning
		}
	}
	if found.Edits == nil || o.rewritten || !o.speaksPySpark(request.Source) {
		return advice{}
	}
	query := o.origin
	changes, err := translate.Changes(context.WithoutCancel(ctx), query.Catalog, query.SQL, found.Edits)
	if err != nil || changes == nil {
		return advice{}
	}
	toCopy := advice{window: changes[0].New.String()}
	for i := range changes {
		changes[i].Call = query.Source(changes[i].Call)
	}
	edits := windowEdits(request, changes)
	if edits == nil {
		return toCopy
	}
	sql := syntax.Splice(query.SQL, diag.Span{End: len(query.SQL)}, found.Edits)
	mended, err := engine.Prepare(query.Catalog, sql, diag.Span{End: len(sql)}, engine.Options{Dialect: syntax.Spark, Spark: query.Session})
	if err != nil || mended.Volatile() != "" {
		return toCopy
	}
	want, err := mended.Run(ctx)
	got := rehearse(syntax.Splice(request.Source, diag.Span{End: len(request.Source)}, edits))
	if err != nil || ctx.Err() != nil {
		return toCopy
	}
	if got != nil {
		if _, same := difference(want.Table, got, nil); same {
			return advice{toCopy.window, &Rewrite{Label: inPySparkWords(found.Rewrite), Edit: editOf(edits, request.Source)}}
		}
	}
	return advice{}
}
