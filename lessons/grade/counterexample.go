package grade

import (
	"maps"
	"slices"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// Counterexample is the smallest tables that were found on which an answer is wrong.
type Counterexample struct {
	Tables   []Table     `json:"tables"`
	Setup    string      `json:"setup"` // SQL that puts these rows in the tables, for a cell above the answer
	Expected *cells.Rows `json:"expected"`
	Actual   *cells.Rows `json:"actual"` // with its columns in the expected order; nil if the answer fails here
	Lines    []Line      `json:"lines"`
}

// Table is a table of a Counterexample.
type Table struct {
	Name string `json:"name"`
	*cells.Rows
}

// Line puts an expected row beside the answer's row that is most like it.
type Line struct {
	Expected int    `json:"expected"` // an index into Values, or -1 if that side has no such row
	Actual   int    `json:"actual"`
	Differs  []bool `json:"differs"` // by column
}

// shrinkBatch is how many smaller tables go to the runner at once. Most often one of the first few will do.
const shrinkBatch = 6

// shrink takes rows away for as long as the answer stays wrong, and wrong in the same way: with an error or without.
func (a *attempt) shrink(c testCase, given cells.Tried) (testCase, cells.Tried, error) {
	for batch := range slices.Chunk(a.smaller(c.trial.Contents), shrinkBatch) {
		var smaller []testCase
		for _, rows := range batch {
			if candidate, ok, _ := a.caseOf(a.ctx, cells.Trial{Contents: rows, Contrary: c.trial.Contrary}); ok { // tables that the solution fails on show nothing
				smaller = append(smaller, candidate)
			}
		}
		if smaller == nil {
			continue
		}
		tried, err := a.try(smaller, false)
		if err != nil {
			return c, given, err
		}
		for i := range tried {
			if (tried[i].Error == nil) == (given.Error == nil) && !alike(smaller[i].expected, tried[i].Rows, smaller[i].runs) {
				return a.shrink(smaller[i], tried[i])
			}
		}
		if last := tried[len(tried)-1]; last.Error != nil && last.Error.Kind == diag.Limit {
			break // every further batch could take as long
		}
	}
	return c, given, nil
}

// onlyIfContrary reports whether the answer is right on a case that it fails, once its windows hand on their rows as usual.
func (a *attempt) onlyIfContrary(c testCase) bool {
	if !c.trial.Contrary {
		return false
	}
	c.trial.Contrary = false
	tried, err := a.try([]testCase{c}, false)
	return err == nil && alike(c.expected, tried[0].Rows, c.runs)
}

// smaller lists tables with fewer rows, the smallest first: without a half, without a quarter, and without each row.
func (a *attempt) smaller(trial cells.Contents) (all []cells.Contents) {
	for _, s := range a.sources {
		rows := trial[s.name]
		for _, stretch := range slices.Compact([]int{max(len(rows)/2, 1), max(len(rows)/4, 1), 1}) {
			for start := 0; start < len(rows); start += stretch {
				fewer := maps.Clone(trial)
				fewer[s.name] = slices.Delete(slices.Clone(rows), start, min(start+stretch, len(rows)))
				all = append(all, fewer)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y cells.Contents) int { return rowsIn(x) - rowsIn(y) })
	return all
}

func (a *attempt) counterexample(c testCase, actual *cells.Rows) *Counterexample {
	example := &Counterexample{Setup: a.setup(c.catalog), Expected: c.expected}
	names, tables := a.tablesOf(c.catalog)
	for i, name := range names {
		example.Tables = append(example.Tables, Table{name, cells.RowsOf(tables[i])})
	}
	if actual == nil || len(actual.Columns) != len(c.expected.Columns) {
		return example
	}
	example.Actual = inOrderOf(c.expected, actual)
	diff := lineUp(c.expected, example.Actual, c.runs)
	for row, partner := range diff.Partner {
		line := Line{Expected: row, Actual: int(partner)}
		for column := range c.expected.Columns {
			line.Differs = append(line.Differs, diff.Differs(row, column))
		}
		example.Lines = append(example.Lines, line)
	}
	for _, row := range diff.Extra {
		example.Lines = append(example.Lines, Line{-1, int(row), slices.Repeat([]bool{true}, len(c.expected.Columns))})
	}
	return example
}
