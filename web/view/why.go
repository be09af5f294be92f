package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
)

// answered finds the result that a question was put to. If the cell failed before it, that is the last.
func (r Run) answered() cells.Result {
	for i, result := range r.Results {
		if result.Explanation != nil || result.Edit != nil || result.Unanswered != nil || i == len(r.Results)-1 {
			return result
		}
	}
	return cells.Result{}
}

// refusal says why a result holds no answer.
func refusal(result cells.Result) string {
	err := cmp.Or(result.Unanswered, result.Error, &cells.Error{Message: "The cell has no such value."})
	return strings.TrimSpace(plainText(err.Message + " " + err.Hint))
}

// whyNotes is an explanation's notes, and a last one if the other engine shows another value.
func whyNotes(result cells.Result) []string {
	e := result.Explanation
	if i := e.Row - result.Offset; i >= 0 && i < len(result.Lines) && e.Column < len(result.Lines[i].Marks) {
		if mark := result.Lines[i].Marks[e.Column]; mark == cells.Tie || mark == cells.Mismatch {
			return append(slices.Clone(e.Notes), "This explains the native engine’s value. "+engineName(result.Reference())+" gave another: "+markSigns[mark].words+".")
		}
	}
	return e.Notes
}

func partitionTitle(p engine.Partition) string {
	if p.Name == "" {
		return "The partition"
	}
	return "Partition " + clip(p.Name, 60)
}

// partitionRow is a line of an explained partition that is ready to draw.
type partitionRow struct {
	engine.PartitionRow
	values []value
	arrow  string // the classes of this row's part of the arrow from the source row
}

func partitionRows(p engine.Partition) []partitionRow {
	bracketed := 0
	for i, column := range p.Columns {
		if column.Orders {
			bracketed = i
		}
	}
	source := slices.IndexFunc(p.Lines, func(line engine.PartitionRow) bool { return line.Role == engine.Source })
	current := slices.IndexFunc(p.Lines, func(line engine.PartitionRow) bool { return line.Current })
	rows := make([]partitionRow, len(p.Lines))
	for i, line := range p.Lines {
		rows[i] = partitionRow{PartitionRow: line, arrow: arrowPart(i, source, current)}
		for j, text := range line.Values {
			rows[i].values = append(rows[i].values, value{text: text, numeric: p.Columns[j].Numeric})
		}
		if line.Values != nil {
			rows[i].values[bracketed].bracket = bracket(line.TiesAbove, line.TiesBelow)
		}
	}
	return rows
}

func arrowPart(at, from, to int) string {
	top, bottom := min(from, to), max(from, to)
	if from < 0 || from == to || at < top || at > bottom {
		return ""
	}
	classes := "arrow " + cmp.Or(map[int]string{top: "arrow-top", bottom: "arrow-bottom"}[at], "arrow-through")
	if at == to {
		classes += " arrow-head"
	}
	return classes
}

// option is a choice of a select.
type option struct{ value, label string }

// columnOptions offers a window's input columns, but for those that other keys have taken.
func columnOptions(form *engine.WindowForm, chosen string, taken []string) (options []option) {
	if chosen != "" && !slices.Contains(form.Columns, chosen) {
		options = append(options, option{chosen, clip(chosen, columnChars)})
	}
	for _, column := range form.Columns {
		if column == chosen || !slices.Contains(taken, column) {
			options = append(options, option{column, clip(column, columnChars)})
		}
	}
	return options
}

func orderExprs(form *engine.WindowForm) (exprs []string) {
	for _, key := range form.OrderBy {
		exprs = append(exprs, key.Expr)
	}
	return exprs
}

func keywordOptions(unwritten string, keywords ...string) (options []option) {
	if unwritten != "" {
		options = append(options, option{"", unwritten})
	}
	for _, keyword := range keywords {
		options = append(options, option{keyword, keyword})
	}
	return options
}

var (
	directions = []option{{"false", "ASC"}, {"true", "DESC"}}
	nullOrders = []option{{"", "NULLs: default"}, {"FIRST", "NULLS FIRST"}, {"LAST", "NULLS LAST"}}
	startKinds = keywordOptions("", "UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING")
	endKinds   = keywordOptions("", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING")
	exclusions = keywordOptions("Exclude nothing", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES")
)

// frameUnits gives the choices of unit and the one that is written.
func frameUnits(form *engine.WindowForm) (options []option, written string) {
	unwritten := "No frame"
	if form.Implied != nil {
		unwritten = "Default: " + form.Implied.Unit
	}
	if form.Frame != nil {
		written = form.Frame.Unit
	}
	return keywordOptions(unwritten, "ROWS", "RANGE", "GROUPS"), written
}

func ordinal(noun string, index int) string { return noun + " " + strconv.Itoa(index+1) }
