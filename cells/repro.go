package cells

import (
	"context"
	"slices"
	"time"

	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	shrinkBudget = 2 * time.Second // for all of a cell's statements
	maxReproRows = 10_000
)

// addRepro gives a disagreement a script that shows it on as few rows as can be found in time.
func (r *run) addRepro(o *outcome, j job) {
	budget := shrinkBudget - r.shrinking
	if deadline, ok := r.ctx.Deadline(); ok {
		budget = min(budget, time.Until(deadline)/3)
	}
	ctx, cancel := context.WithTimeout(r.ctx, budget)
	defer cancel()
	defer func(start time.Time) { r.shrinking += time.Since(start) }(time.Now())

	sql, catalog := j.Span.Text(j.Source), j.catalog
	trial := run{Runner: r.Runner, ctx: ctx, session: r.session}
	total := 0
	for _, entry := range needed(catalog, sql) {
		if entry.Table == nil {
			continue
		}
		kept := shrink(ctx, entry.Table.Len(), func(rows []int32) bool {
			smaller, err := trial.plan(catalog.WithRows(entry.Name, entry.Table.Take(rows)), j.typed, j.options)
			if err != nil {
				return false
			}
			again := trial.judge(smaller)
			return again.verdict == Differ && again.failed() == o.failed()
		})
		catalog, total = catalog.WithRows(entry.Name, entry.Table.Take(kept)), total+len(kept)
	}
	if total > maxReproRows {
		o.note(Unmarked, "No short script shows this: the fewest rows found that still do are "+phrase.Number(total)+".")
		return
	}
	o.repro = script(needed(catalog, sql), sql)
}

// shrink finds few of n rows of which shows still holds. It tries short prefixes, which
// are cheap and often enough, and then takes out ever smaller stretches.
func shrink(ctx context.Context, n int, shows func(rows []int32) bool) []int32 {
	rows := table.Sequence[int32](n)
	for size := 0; size < n && ctx.Err() == nil; size = max(4*size, 4) {
		if shows(rows[:size]) {
			rows = rows[:size]
			break
		}
	}
	for stretch := len(rows); stretch > 1; {
		stretch = (min(stretch, len(rows)) + 1) / 2
		for lo := 0; lo < len(rows); {
			if ctx.Err() != nil {
				return rows
			}
			if without := slices.Concat(rows[:lo], rows[min(lo+stretch, len(rows)):]); shows(without) {
				rows = without
			} else {
				lo += stretch
			}
		}
	}
	return rows
}
