package view

import (
	"slices"
	"strconv"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// guess is a value of a cell's last result that the learner is asked for.
type guess struct {
	lessons.Prediction
	column int
	value  string // as the page writes it
}

func (g guess) name() string  { return g.Column + "[" + strconv.Itoa(g.Row) + "]" }
func (g guess) place() string { return "`" + g.Column + "` in row " + strconv.Itoa(g.Row) }

// guessesOf finds the values to predict. Those that the result lacks, as after an error, are left out.
func guessesOf(run Run, predictions []lessons.Prediction) (guesses []guess) {
	if len(run.Results) == 0 {
		return nil
	}
	native := run.Results[len(run.Results)-1].Native
	if native == nil || native.Rows == nil {
		return nil
	}
	for _, p := range predictions {
		if column := slices.Index(native.Columns, p.Column); column >= 0 && p.Row <= len(native.Values) {
			g := guess{p, column, "NULL"}
			if text := native.Values[p.Row-1][column]; text != nil {
				g.value = *text
			}
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// bareResult is the last result with nothing but its rows and partitions: marks, brackets and lights would give values away.
func bareResult(run Run) cells.Result {
	full := run.Results[len(run.Results)-1]
	bare := cells.Result{Verdict: full.Verdict, Native: full.Native, DuckDB: full.DuckDB, Spark: full.Spark}
	for _, line := range full.Lines {
		bare.Lines = append(bare.Lines, cells.Line{Native: line.Native, DuckDB: line.DuckDB, StartsPartition: line.StartsPartition})
	}
	return bare
}

// masked puts fields in place of the values to guess, in grids that were made from result.
func masked(result cells.Result, guesses []guess, grids ...grid) []grid {
	for _, g := range grids {
		for _, asked := range guesses {
			row := slices.IndexFunc(result.Lines, func(line cells.Line) bool { return line.Native == asked.Row-1 })
			for i, h := range g.heads {
				if row >= 0 && h.index == asked.column {
					g.rows[row].values[i].guess = &asked
				}
			}
		}
	}
	return grids
}
