package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/internal/exec"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Marks is what a reader should see in some rows of a result.
type Marks struct {
	Rows          []RowMarks // one per row asked for
	OrderColumns  []int      // the result's columns that hold the window's ORDER BY keys; may be empty
	WindowColumns []int      // the result's columns whose values can be explained
	ChartColumns  []int      // those of them that have a chart
	Notes         []Note     // sentences on the rows asked for, a few at most
}

// RowMarks places one row of a result in the query's main window.
type RowMarks struct {
	StartsPartition bool  // the row above is in another partition
	TiesAbove       bool  // the row above is a peer
	TiesBelow       bool  // the row below is a peer
	Parted          []int // the columns whose ranking functions part ways on this row
}

// Note says why ranking functions part ways on some rows.
type Note struct {
	Rows []int  // rows of the result, from 0
	Text string // function names stand between backquotes; so does every value taken from the data
}

const mostNotes = 4

// rankings are the functions that are compared, in the order in which they are spoken of.
var rankings = []string{"rank", "dense_rank", "row_number"}

func isRanking(call *plan.Call) bool {
	return call.Order == nil && slices.Contains(rankings, call.Func.Name)
}

// ranked is the ranking columns of a result that share a window.
type ranked struct {
	exec.Origin
	columns map[string][]int // by function
}

// Marks describes the result's rows from lo up to hi. It is found from the plan, never from column names.
func (r *Result) Marks(lo, hi int) (Marks, error) {
	marks := Marks{Rows: make([]RowMarks, max(hi-lo, 0))}
	if r.Table == nil || lo >= hi {
		return marks, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	main, groups, err := r.windowsShown(&marks)
	if main == nil {
		return marks, err
	}
	if err := r.markRuns(&marks, *main, lo, hi); err != nil {
		return Marks{}, err
	}
	for _, key := range main.Spec.Order {
		for column := range r.Table.Columns {
			if r.run.Root(r.query, column) == main.Root(key.Expr) {
				marks.OrderColumns = append(marks.OrderColumns, column)
			}
		}
	}
	for _, group := range groups {
		if err := r.markRankings(&marks, group, lo, hi); err != nil {
			return Marks{}, err
		}
	}
	return marks, nil
}

// windowsShown finds the window nearest to the result, which is the one whose
// order the rows are in, and the result's ranking columns.
func (r *Result) windowsShown(marks *Marks) (main *exec.Origin, groups []*ranked, err error) {
	for column := range r.Table.Columns {
		origins, err := r.run.Trace(r.query, column)
		if err != nil {
			return nil, nil, err
		}
		for i, origin := range origins {
			if i == 0 {
				marks.WindowColumns = append(marks.WindowColumns, column)
			}
			if i == 0 && isCharted(origin.Call, origin.Spec) {
				marks.ChartColumns = append(marks.ChartColumns, column)
			}
			if main == nil || origin.Distance() < main.Distance() {
				main = &origin
			}
			if !origin.Direct || !isRanking(origin.Call) {
				continue
			}
			i := slices.IndexFunc(groups, func(group *ranked) bool { return group.SameRows(origin) })
			if i < 0 {
				i, groups = len(groups), append(groups, &ranked{origin, map[string][]int{}})
			}
			name := origin.Call.Func.Name
			groups[i].columns[name] = append(groups[i].columns[name], column)
		}
	}
	return main, groups, nil
}

func (r *Result) markRuns(marks *Marks, main exec.Origin, lo, hi int) error {
	type place struct{ partition, peers int }
	var above place
	for row := max(lo-1, 0); row < min(hi+1, r.Table.Len()); row++ {
		position, err := main.Position(row)
		if err != nil {
			return err
		}
		here := place{-1, -1 - row}
		if position >= 0 {
			here = place{window.RunAt(main.Layout.Partitions.Edges(), position), window.RunAt(main.Layout.Peers.Edges(), position)}
		}
		ties := main.Spec.Order != nil && here == above
		if row > lo {
			marks.Rows[row-lo-1].TiesBelow = ties
		}
		if row > 0 && row >= lo && row < hi {
			marks.Rows[row-lo].TiesAbove, marks.Rows[row-lo].StartsPartition = ties, here.partition != above.partition
		}
		above = here
	}
	return nil
}

// standing is what the three rankings make of one row.
type standing struct {
	values map[string]int
	peers  window.Interval
}

func standingAt(layout *window.Layout, position int) standing {
	partitions, peers := layout.Partitions.Edges(), layout.Peers.Edges()
	first, group := int(partitions[window.RunAt(partitions, position)]), window.RunAt(peers, position)
	return standing{
		peers:  window.Interval{Lo: int(peers[group]), Hi: int(peers[group+1])},
		values: map[string]int{"rank": int(peers[group]) - first + 1, "dense_rank": group - window.RunAt(peers, first) + 1, "row_number": position - first + 1},
	}
}

func (r *Result) markRankings(marks *Marks, group *ranked, lo, hi int) error {
	shown := slices.DeleteFunc(slices.Clone(rankings), func(name string) bool { return group.columns[name] == nil })
	noted := map[int]int{} // the note of each group of peers
	for row := lo; row < hi; row++ {
		position, err := group.Position(row)
		if err != nil {
			return err
		}
		if position < 0 {
			continue
		}
		s := standingAt(group.Layout, position)
		if !slices.ContainsFunc(shown, func(name string) bool { return s.values[name] != s.values[shown[0]] }) {
			continue
		}
		for _, name := range shown {
			marks.Rows[row-lo].Parted = append(marks.Rows[row-lo].Parted, group.columns[name]...)
		}
		if i, ok := noted[s.peers.Lo]; ok {
			marks.Notes[i].Rows = append(marks.Notes[i].Rows, row)
		} else if len(marks.Notes) < mostNotes {
			text, err := whyParted(group, shown, s)
			if err != nil {
				return err
			}
			noted[s.peers.Lo], marks.Notes = len(marks.Notes), append(marks.Notes, Note{[]int{row}, text})
		}
	}
	return nil
}

// whyParted says why the shown rankings differ on a row and its peers.
func whyParted(group *ranked, shown []string, s standing) (string, error) {
	key, err := keyValues(group.WindowRun, plan.KeyExprs(group.Spec.Order), s.peers.Lo)
	if err != nil {
		return "", err
	}
	names, err := rowNames(group.WindowRun, []int32{int32(s.peers.Lo)})
	if err != nil {
		return "", err
	}
	key = phrase.Code(key)
	rank, dense, tied := s.values["rank"], s.values["dense_rank"], s.peers.Hi-s.peers.Lo
	var sentences []string
	if slices.Contains(shown, "dense_rank") && rank != dense {
		counter, subject := shown[0], names[0]
		if counter == "dense_rank" {
			counter = "row_number"
		}
		if tied > 1 {
			subject = key
		}
		sentences = append(sentences, fmt.Sprintf("Ahead of %s are %s but only %s, so `%s` goes to %d while `dense_rank` goes to %d.",
			subject, phrase.Count(rank-1, "row"), phrase.Count(dense-1, "distinct value"), counter, rank, dense))
	}
	if slices.Contains(shown, "row_number") && tied > 1 {
		cause, everyone := fmt.Sprintf("%d rows tie at %s", tied, key), "them all"
		if group.Spec.Order == nil {
			cause = fmt.Sprintf("With no ORDER BY, all %d rows tie", tied)
		}
		if tied == 2 {
			everyone = "both"
		}
		sentences = append(sentences, fmt.Sprintf("%s: `%s` gives %s %d, while `row_number` counts on from %d to %d.",
			cause, shown[0], everyone, s.values[shown[0]], rank, rank+tied-1))
	}
	return strings.Join(sentences, " "), nil
}

// AllRanks returns the statement's text with whichever of rank, dense_rank and row_number it lacks added
// beside those that it has. It reports false if there is nothing to add, or if more columns would change the rows.
func (s *Statement) AllRanks() (string, bool) {
	if s.apply != nil {
		return "", false
	}
	source, whole := s.config.Source, s.tree.Pos()
	for _, block := range slices.Backward(s.facts.Selects) {
		for _, spec := range block.Specs() {
			first := slices.IndexFunc(spec.Calls, isRanking)
			if first < 0 {
				continue
			}
			var calls, names []string
			for _, name := range rankings {
				if !slices.ContainsFunc(spec.Calls, func(call *plan.Call) bool { return isRanking(call) && call.Func.Name == name }) {
					calls, names = append(calls, name+"() OVER "+spec.Calls[first].Syntax.Over.Span.Text(source)), append(names, name)
				}
			}
			if edits, ok := s.facts.AddOutputs(block, s.tree.(*syntax.Query), calls, names); ok && names != nil {
				text := syntax.Splice(source, whole, edits)
				if wider, err := s.variant(text, false); err == nil && len(wider.query.Names) == len(s.query.Names)+len(names) {
					return text, true
				}
			}
		}
	}
	return "", false
}
