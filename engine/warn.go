package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/bind"
	"github.com/windownotebook/window-notebook/engine/internal/exec"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// A warning is found in two steps. The plan and a glance at the data give suspects. Each
// suspect is then run as its author may have meant it, and counts only if the result changes.

// Warning is a trap that a query falls into on this data.
type Warning struct {
	Code    string
	Message string // code and values from the data stand between backquotes
	Span    diag.Span
	Rows    []int32 // of the result: those that would be different
	Rewrite string  // what Edits do, as a button would say it; empty if there is no rewrite
	Edits   []syntax.Edit
}

// Difference compares two results of like queries. It gives the rows of the first that the second lacks, and whether they are the
// same; runs is the first's OrderRuns. Package cells/compare has one that allows for floats' rounding.
type Difference func(first, second *table.Table, runs []int32) (rows []int32, same bool)

// suspect is a place where a trap may bite.
type suspect struct {
	Warning
	probes []probe // if there are none, it bites for certain
}

// probe makes the statement that a suspect is tried as.
type probe func() (*Statement, error)

// mostProbes bounds the runs that one statement's warnings cost.
const mostProbes = 32

// inspection is a result on its way to its warnings.
type inspection struct {
	*Result
	source string
	calls  []placedCall
}

// placedCall is a window call of the statement's own text that has run.
type placedCall struct {
	*exec.CallRun
	block   *bind.Block
	dialect syntax.Dialect
}

// traps lists the warnings, in the order in which they are given.
var traps = []struct {
	code string
	find func(*inspection) []suspect
}{
	{"alias-shadowed", (*inspection).shadowedAliases},
	{"text-order", (*inspection).textOrders},
	{"last-value-frame", perWindow(shortLastValue)},
	{"running-extreme", perWindow(runningExtreme)},
	{"peers-in-total", perWindow(peersInTotal)},
	{"rows-not-days", perWindow(rowsNotDays)},
	{"frame-ignored", perWindow(ignoredFrame)},
	{"filtered-first", (*inspection).earlyFilters},
	{"null-order", (*inspection).nullOrders},
	{"tie-order", (*inspection).openTies},
	{"one-partition", (*inspection).unpartitioned},
}

// Warnings finds the traps that change this result, at most one warning of each code. It may run the query again several times.
func (r *Result) Warnings(ctx context.Context, difference Difference) ([]Warning, error) {
	if r.Table == nil {
		return nil, nil
	}
	runs := r.OrderRuns()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	in := r.inspect()
	var warnings []Warning
	budget := mostProbes
	bites := func(s *suspect) bool {
		for _, probe := range s.probes {
			if budget--; budget < 0 || r.statement.Volatile() != "" {
				return false
			}
			// A probe that fails shows only that the query was not meant that way.
			if other, err := probe.run(ctx); err == nil {
				if rows, same := difference(r.Table, other, runs); !same {
					s.Rows = rows
					return true
				}
			}
		}
		return s.probes == nil
	}
	for _, trap := range traps {
		var found []suspect
		for _, s := range trap.find(in) {
			if bites(&s) {
				found = append(found, s)
			}
		}
		if found != nil {
			warnings = append(warnings, in.merge(trap.code, found))
		}
	}
	return warnings, ctx.Err()
}

func (p probe) run(ctx context.Context) (*table.Table, error) {
	statement, err := p()
	if err != nil {
		return nil, err
	}
	result, err := statement.Run(ctx)
	if err != nil {
		return nil, err
	}
	return result.Table, nil
}

func (r *Result) inspect() *inspection {
	in := &inspection{Result: r, source: r.statement.config.Source}
	for _, block := range r.statement.facts.Selects {
		for _, spec := range block.Specs() {
			for _, call := range spec.Calls {
				// A window that fails now was never read by the query.
				if run, err := r.run.Call(call); run != nil && err == nil && run.Layout.Rows > 0 {
					in.calls = append(in.calls, placedCall{run, block, r.statement.options.Dialect})
				}
			}
		}
	}
	slices.SortStableFunc(in.calls, func(a, b placedCall) int { return cmp.Compare(a.Call.Syntax.Span.Start, b.Call.Syntax.Span.Start) })
	return in
}

// edited is the probe of the statement with some edits.
func (in *inspection) edited(edits ...syntax.Edit) probe {
	return func() (*Statement, error) { return in.statement.variant(in.spliced(edits), true) }
}

func (in *inspection) spliced(edits []syntax.Edit) string {
	return syntax.Splice(in.source, in.statement.tree.Pos(), edits)
}

// merge makes one warning of the suspects that bite: it speaks of the first, and mends all that can be mended together.
func (in *inspection) merge(code string, found []suspect) Warning {
	warning := found[0].Warning
	for _, other := range found[1:] {
		warning.Rows = slices.Concat(warning.Rows, other.Rows)
		if warning.Edits != nil && !overlap(warning.Edits, other.Edits) {
			warning.Edits = slices.Concat(warning.Edits, other.Edits)
		}
	}
	slices.Sort(warning.Rows)
	warning.Code, warning.Rows = code, slices.Compact(warning.Rows)
	if _, err := in.statement.variant(in.spliced(warning.Edits), false); err != nil || warning.Edits == nil {
		warning.Rewrite, warning.Edits = "", nil
	}
	if len(warning.Rows) > 0 {
		warning.Message += " This affects " + in.nameRows(warning.Rows) + "."
	}
	return warning
}

func overlap(a, b []syntax.Edit) bool {
	return slices.ContainsFunc(a, func(x syntax.Edit) bool {
		return slices.ContainsFunc(b, func(y syntax.Edit) bool { return x.Span.Start < y.Span.End && y.Span.Start < x.Span.End })
	})
}

// nameRows names rows of the result by number and, where a column tells them apart, by its value.
func (in *inspection) nameRows(rows []int32) string {
	column := naming(in.Table.Columns)
	names := phrase.Few(len(rows), func(i int) string {
		if column < 0 {
			return phrase.Number(int(rows[i]) + 1)
		}
		return phrase.Number(int(rows[i])+1) + " (" + phrase.Code(in.Table.Columns[column].String(int(rows[i]))) + ")"
	})
	if len(rows) == 1 {
		return "row " + names
	}
	return "rows " + names
}

// mending is how a trap in one window is told and mended.
type mending struct {
	message, rewrite string
	form             WindowForm
	tried            *WindowForm // what to probe with, if not form
	certain          bool
}

// perWindow makes a trap of a test of one call. Calls that are written with one window and mended alike are one suspect.
func perWindow(test func(c placedCall, form WindowForm) *mending) func(*inspection) []suspect {
	return func(in *inspection) (suspects []suspect) {
		type group struct {
			*mending
			first placedCall
			calls []*plan.Call
		}
		var groups []*group
		for _, c := range in.calls {
			m := test(c, formOfWindow(c.Call.Over, in.source))
			if m == nil {
				continue
			}
			i := slices.IndexFunc(groups, func(g *group) bool {
				return g.first.block == c.block && in.overText(g.first.Call) == in.overText(c.Call) && g.form.text().String() == m.form.text().String()
			})
			if i < 0 {
				i, groups = len(groups), append(groups, &group{mending: m, first: c})
			}
			groups[i].calls = append(groups[i].calls, c.Call)
		}
		for _, g := range groups {
			s := suspect{Warning: Warning{Message: g.message, Span: g.first.Call.Syntax.Span, Rewrite: g.rewrite, Edits: reshape(g.first.block, in.source, g.calls, g.form, false)}}
			if !g.certain {
				s.probes = []probe{in.edited(reshape(g.first.block, in.source, g.calls, *cmp.Or(g.tried, &g.form), false)...)}
			}
			suspects = append(suspects, s)
		}
		return suspects
	}
}

func (in *inspection) overText(call *plan.Call) string { return call.Syntax.Over.Span.Text(in.source) }

// head is a call without its window, for a sentence.
func (c placedCall) head() string {
	e := c.Call.Syntax
	return phrase.Code(diag.Span{Start: e.Span.Start, End: e.ArgsEnd}.Text(c.Spec.Source) + ")")
}
