package cells

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
)

// outcome is one statement, run and judged.
type outcome struct {
	native, reference *attempt // nil if that engine was not asked
	target            string   // what the statement changed; empty for a query
	canAddRanks       bool
	rewritten         bool           // rankings were added to the text that ran
	origin            *pyspark.Query // if it is an action of a PySpark cell
	translation       *Translation
	remote            *remote // if its rows stay on the cluster

	verdict Verdict
	summary string
	lead    *diag.Error
	notes   []Note
	repro   string

	diff  *compare.Diff // nil unless both engines gave rows that were compared
	marks []Mark        // what a difference in each column is
	stray Mark          // and what a row that faces none is

	// These are worked out when first asked for.
	steps    map[int]*outcome
	warnings []engine.Warning
	warned   bool
	advice   map[string]advice // by the code of a warning on a PySpark cell
}

// shown reports whether the outcome becomes a result. A change that went well does not.
func (o *outcome) shown() bool {
	switch o.verdict {
	case Rejected, Differ, Unproven:
		return true
	default:
		return o.target == "" && (o.native.hasRows() || o.reference.hasRows())
	}
}

func (a *attempt) hasRows() bool { return a != nil && a.table != nil }

func (o *outcome) note(mark Mark, text string) { o.notes = append(o.notes, Note{mark, text}) }

func (o *outcome) reject(lead *diag.Error) {
	o.verdict, o.summary, o.lead = Rejected, "This could not be run", lead
}

// byChoice judges a statement that only one engine was asked to run.
func byChoice(o *outcome) *outcome {
	only := o.native
	if o.verdict, o.summary = Single, "Run on the native engine alone"; only == nil {
		only, o.summary = o.reference, "Run on DuckDB alone"
	}
	if only.err != nil {
		o.reject(only.err)
	}
	return o
}

// judge runs a statement on both engines and gives the verdict.
func (r *run) judge(j job) *outcome {
	o := r.runBoth(j)
	switch o.target = j.Target; {
	case o.failed():
		r.judgeErrors(o, j)
	case o.agrees(j):
		o.verdict, o.summary = Same, "Both engines agree"
	case !o.sameShape() && !o.reference.conformed:
		o.disagree(nil)
	case j.Clock && r.engine == Spark:
		o.verdict, o.summary, o.diff = Single, "Not compared: each engine has its own clock", nil
	case j.statement.Volatile() != "":
		o.verdict, o.summary, o.diff = Single, "Not compared: each engine has its own values", nil
		o.note(Unmarked, phrase.Code(j.statement.Volatile())+" gives new values on every run, so the results cannot be checked against each other.")
	default:
		r.proveTies(o, j)
	}
	return o
}

func (o *outcome) failed() bool { return o.native.err != nil || o.reference.err != nil }

// agrees compares the engines' rows, and keeps the comparison.
func (o *outcome) agrees(j job) bool {
	if o.native.table == nil || o.reference.table == nil {
		return o.native.table == o.reference.table
	}
	options := compare.Options{Identifying: storedColumns(j.catalog, o.native.table.Names)}
	if j.Target == "" {
		options.Runs = o.native.result.OrderRuns()
	}
	o.diff = compare.Tables(o.native.table, o.reference.table, options)
	return o.diff.Same() && o.sameShape()
}

// sameShape goes by the names of types, because one that we lack arrives as text.
func (o *outcome) sameShape() bool { return slices.Equal(o.native.types, o.reference.comparedTypes()) }

func (a *attempt) comparedTypes() []string {
	if a.conformed {
		return TypeNames(a.table)
	}
	return a.types
}

// storedColumns guesses which of a result's columns come straight from a table, and so say which row is which.
func storedColumns(catalog engine.Catalog, names []string) (columns []int) {
	stored := map[string]bool{}
	for _, entry := range catalog.Entries() {
		for i := 0; entry.Table != nil && i < len(entry.Table.Names); i++ {
			stored[strings.ToLower(entry.Table.Names[i])] = true
		}
	}
	for i, name := range names {
		if stored[strings.ToLower(name)] {
			columns = append(columns, i)
		}
	}
	return columns
}

// proveTies settles a difference by running both engines again with every open order pinned.
func (r *run) proveTies(o *outcome, j job) {
	pinning, err := r.pin(j.statement)
	switch {
	case err != nil:
		o.unproven(explain(r.ctx, err).Message)
		return
	case !pinning.Open:
		o.disagree(nil)
		return
	case pinning.Obstacle != "":
		o.unproven(pinning.Obstacle)
		return
	}
	pinned := j
	pinned.Source, pinned.Span, pinned.statement = pinning.SQL, diag.Span{End: len(pinning.SQL)}, pinning.Statement
	pinned.typed = pinned.Statement // real Spark gets a pinned text in the statement's own dialect
	pinned.bind = func(now time.Time) (*engine.Statement, error) {
		statement, err := j.bind(now)
		if err != nil {
			return nil, err
		}
		again, err := r.pin(statement)
		return again.Statement, err
	}
	switch second := r.runBoth(pinned); {
	case r.ctx.Err() != nil:
		o.reject(Stopped(r.ctx))
	case second.failed():
		o.unproven("With its ties broken, the statement fails: " + cmp.Or(second.reference.err, second.native.err).Message)
	case second.agrees(pinned):
		o.verdict, o.summary = Ties, "Both are right: they break ties differently"
		o.markAll(Tie)
		o.note(Tie, o.whatDiffers(Tie)+" The query leaves the order of some rows open, and with that order fixed the engines agree. "+
			"For one answer, order by enough columns that no two rows tie.")
	case pinning.Loose != "":
		o.unproven(pinning.Loose)
	case second.native.result.TiesRemain():
		o.unproven("Some rows are alike in every column, so nothing can fix their order.")
	default:
		o.disagree(second.diff)
	}
}

func (r *run) pin(statement *engine.Statement) (engine.Pinning, error) {
	return guarded(func() (engine.Pinning, error) {
		if r.engine == Spark {
			return statement.PinForSpark(), nil
		}
		return r.native.pin(statement), nil
	})
}

func (o *outcome) markAll(mark Mark) {
	o.marks, o.stray = slices.Repeat([]Mark{mark}, max(len(o.native.types), len(o.reference.types))), mark
}

func (o *outcome) unproven(why string) {
	o.verdict, o.summary = Unproven, "The results differ, perhaps only in how ties are broken"
	o.markAll(Tie)
	o.note(Tie, o.whatDiffers(Tie)+" The query leaves the order of some rows open, but that could not be proved to be the cause. "+why)
}

// disagree gives the verdict Differ. If the pinned results were compared, the columns in which they agree are excused.
func (o *outcome) disagree(pinned *compare.Diff) {
	o.verdict, o.summary = Differ, "The engines disagree"
	if o.diff == nil {
		return
	}
	if o.markAll(Mismatch); !o.sameShape() {
		o.note(Mismatch, o.whatTypesDiffer())
	}
	for column := 0; pinned != nil && column < min(len(pinned.ColumnDiffers), len(o.marks)); column++ {
		if !pinned.ColumnDiffers[column] {
			o.marks[column] = Tie
		}
	}
	if o.onlyOrderDiffers() {
		o.note(Mismatch, "The engines give the same rows, but not in an order that both would allow.")
	} else if values := o.whatDiffers(Mismatch); values != "" {
		o.note(Mismatch, values+o.firstMismatch())
	}
	if columns := o.differingColumns(Tie); len(columns) > 0 {
		o.note(Tie, "The differences in "+phrase.List(columns)+" come only from the order of tied rows.")
	}
}

func (o *outcome) onlyOrderDiffers() bool {
	return len(o.diff.Unequal) > 0 && o.target == "" && o.native.result.OrderRuns() != nil &&
		compare.Tables(o.native.table, o.reference.table, compare.Options{}).Same()
}

func (o *outcome) differingColumns(mark Mark) (names []string) {
	for column, differs := range o.diff.ColumnDiffers {
		if differs && o.marks[column] == mark {
			names = append(names, phrase.Code(o.native.table.Names[column]))
		}
	}
	return names
}

// whatDiffers says how many rows differ, and in which of the columns that have this mark.
func (o *outcome) whatDiffers(mark Mark) string {
	ours, theirs := o.native.table.Len(), o.reference.table.Len()
	if ours != theirs {
		return fmt.Sprintf("The native engine gives %s and %s gives %s.", phrase.Count(ours, "row"), o.reference.name(), phrase.Number(theirs))
	}
	if columns := o.differingColumns(mark); len(columns) > 0 {
		return fmt.Sprintf("The engines differ on %s, in %s.", phrase.Count(len(o.diff.Unequal), "row"), phrase.List(columns))
	}
	return ""
}

func (o *outcome) firstMismatch() string {
	for _, row := range o.diff.Unequal {
		for column := range o.diff.ColumnDiffers {
			if partner := o.diff.Partner[row]; partner >= 0 && o.marks[column] == Mismatch && o.diff.Differs(int(row), column) {
				return fmt.Sprintf(" In row %s, %s is %s on the native engine and %s on %s.", phrase.Number(int(row)+1), phrase.Code(o.native.table.Names[column]),
					phrase.Code(o.native.table.Columns[column].String(int(row))), phrase.Code(o.reference.table.Columns[column].String(int(partner))), o.reference.name())
			}
		}
	}
	return ""
}

func (o *outcome) whatTypesDiffer() string {
	ours, theirs := o.native.types, o.reference.comparedTypes()
	if len(ours) != len(theirs) {
		return fmt.Sprintf("The number of columns is %d on the native engine and %d on %s.", len(ours), len(theirs), o.reference.name())
	}
	var sentences []string
	for i, name := range o.native.table.Names {
		if ours[i] != theirs[i] {
			sentences = append(sentences, fmt.Sprintf("%s is %s on the native engine and %s on %s.", phrase.Code(name), phrase.Code(ours[i]), phrase.Code(theirs[i]), o.reference.name()))
		}
	}
	return strings.Join(sentences, " ")
}
