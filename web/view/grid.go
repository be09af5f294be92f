package view

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/lessons"
)

// columnChars is the length of a value past which its column cuts it short.
const columnChars = 32

// grid is a table that is ready to draw.
type grid struct {
	title, detail string
	heads         []head
	rows          []gridRow
	asks          bool // some values can be asked why, so the arrow keys move through the table
}

type head struct {
	index         int // of its column in the result
	name, sqlType string
	under         string // small print: whose column it is, or a type on which the engines differ
	numeric       bool
}

type gridRow struct {
	startsPartition bool
	values          []value
	row             string // of the native result; empty if it lacks this one
	warnings        string // the codes of those that concern it
}

type value struct {
	text    *string // nil is NULL
	absent  bool    // this engine has no row on this line
	numeric bool
	mark    cells.Mark
	bracket string // the classes of this row's part of the bracket on tied rows

	guess *guess // if set, a field stands in the value's place

	inGrid bool         // the table is one tab stop
	window *windowValue // nil if the value cannot be asked why
}

// windowValue is what the page needs to ask about a value, and to light its frame.
type windowValue struct {
	column int
	name   string
	light  *engine.Light // nil while the result is pending
	entry  bool          // the keyboard enters the table here
}

// side is one engine's rows, and how to find them on a line.
type side struct {
	*cells.Output
	row func(cells.Line) int
}

// sidesOf lists the engines that gave rows.
func sidesOf(result cells.Result) []side {
	sides := []side{
		{result.Native, func(line cells.Line) int { return line.Native }},
		{result.Reference(), func(line cells.Line) int { return line.DuckDB }},
	}
	return slices.DeleteFunc(sides, func(s side) bool { return s.Output == nil || s.Rows == nil })
}

// column is one column of one side.
type column struct {
	side
	index  int
	labels bool // its head names the engine
}

func (c column) at(line cells.Line) value {
	v := value{numeric: c.Numeric[c.index], absent: c.row(line) < 0}
	if !v.absent {
		v.text = c.Values[c.row(line)][c.index]
	}
	if c.index < len(line.Marks) {
		v.mark = line.Marks[c.index]
	}
	return v
}

// sideGrids gives a table for each engine that has rows.
func sideGrids(result cells.Result, timed bool) []grid {
	var grids []grid
	for i, s := range sidesOf(result) {
		columns := make([]column, len(s.Columns))
		for index := range columns {
			columns[index] = column{side: s, index: index}
		}
		if i > 0 && !rowsFace(result) {
			result = withoutMarks(result)
			result.WindowColumns, result.Warnings = nil, nil
		}
		g := newGrid(result, columns)
		g.title, g.detail = s.Engine, count(s.RowCount, "row")
		if result.Cluster != nil && result.Cluster.Count == nil {
			g.detail = "a page of " + count(len(result.Lines), "row")
		}
		if result.Step > 0 {
			g.title, g.detail = stepTitle(result.Steps[result.Step-1]), g.detail+", on the native engine"
		} else if timed {
			g.detail += " in " + duration(s.ElapsedMS)
		}
		if i > 0 && result.LinedUp {
			g.detail += ", lined up with the left"
		}
		grids = append(grids, g)
	}
	return grids
}

// rowsFace reports whether two engines' rows were matched, so that what is known of a native row holds for the other's too.
func rowsFace(result cells.Result) bool {
	return result.Verdict != cells.Single && len(result.Native.Columns) == len(result.Reference().Columns)
}

func withoutMarks(result cells.Result) cells.Result {
	result.Lines = slices.Clone(result.Lines)
	for i, line := range result.Lines {
		result.Lines[i] = cells.Line{Native: line.Native, DuckDB: line.DuckDB}
	}
	return result
}

const sharedOnce = ", shared columns once"

// mergedGrid puts two engines in one table for a narrow screen. A column on which they agree shows once.
func mergedGrid(result cells.Result) grid {
	sides := sidesOf(result)
	left, right := sides[0], sides[1]
	if !rowsFace(result) {
		result = withoutMarks(result)
	}
	var columns []column
	for index := range max(len(left.Columns), len(right.Columns)) {
		if agree(result, column{side: left, index: index}, column{side: right, index: index}) {
			columns = append(columns, column{side: left, index: index})
			continue
		}
		for _, s := range sides {
			if index < len(s.Columns) {
				columns = append(columns, column{side: s, index: index, labels: true})
			}
		}
	}
	g := newGrid(result, columns)
	g.title, g.detail = "Both engines", count(left.RowCount, "row")
	if left.RowCount != right.RowCount {
		g.detail += " against " + number(right.RowCount)
	}
	if len(columns) < len(left.Columns)+len(right.Columns) {
		g.detail += sharedOnce
	}
	return g
}

// agree reports whether two columns read the same on this page.
func agree(result cells.Result, a, b column) bool {
	if a.index >= min(len(a.Columns), len(b.Columns)) || typesDiffer(result, a.index) {
		return false
	}
	return !slices.ContainsFunc(result.Lines, func(line cells.Line) bool {
		x, y := a.at(line), b.at(line)
		if x.text == nil || y.text == nil {
			return x != y
		}
		return *x.text != *y.text
	})
}

// typesDiffer leaves out Spark's own names for the types of values that agree, such as INTEGER for a rank.
func typesDiffer(result cells.Result, index int) bool {
	if result.Spark != nil && (result.Verdict == cells.Same || result.Verdict == cells.Ties) {
		return false
	}
	sides := sidesOf(result)
	return len(sides) == 2 && index < min(len(sides[0].Types), len(sides[1].Types)) &&
		sides[0].Types[index] != sides[1].Types[index]
}

// engineName is the first word of an engine's caption, without its version.
func engineName(output *cells.Output) string {
	name, _, _ := strings.Cut(output.Engine, " ")
	return name
}

func newGrid(result cells.Result, columns []column) grid {
	var g grid
	for _, c := range columns {
		var under []string
		if c.labels {
			under = append(under, engineName(c.Output))
		}
		if typesDiffer(result, c.index) {
			under = append(under, c.Types[c.index])
		}
		g.heads = append(g.heads, head{c.index, c.Columns[c.index], c.Types[c.index], strings.Join(under, " "), c.Numeric[c.index]})
	}
	// The bracket stands beside the values that tie or, if the query does not show them, beside the first column.
	bracketed := 0
	if len(result.OrderColumns) > 0 {
		bracketed = slices.Max(result.OrderColumns)
	}
	for i, line := range result.Lines {
		row := gridRow{startsPartition: line.StartsPartition && i > 0}
		if line.Native >= 0 {
			row.row, row.warnings = strconv.Itoa(result.Offset+i), warningsOn(result, result.Offset+i)
		}
		for _, c := range columns {
			v := c.at(line)
			if c.index == bracketed {
				v.bracket = bracket(line.TiesAbove, line.TiesBelow)
			}
			v.inGrid = len(result.WindowColumns) > 0
			if line.Native >= 0 && !v.absent && slices.Contains(result.WindowColumns, c.index) && (c.Output == result.Native || rowsFace(result)) {
				v.window, g.asks = &windowValue{column: c.index, name: c.Columns[c.index], entry: !g.asks}, true
				if light, found := line.Lights[c.index]; found {
					v.window.light = &light
				}
			}
			row.values = append(row.values, v)
		}
		g.rows = append(g.rows, row)
	}
	return g
}

func bracket(tiesAbove, tiesBelow bool) string {
	switch {
	case tiesAbove && tiesBelow:
		return "peer"
	case tiesAbove:
		return "peer peer-last"
	case tiesBelow:
		return "peer peer-first"
	}
	return ""
}

// dataGrid shows the first page of a lesson's table as its file has it.
func dataGrid(table *lessons.Table) grid {
	g := grid{title: table.Name, detail: count(len(table.Rows), "row")}
	rows := table.Rows[:min(len(table.Rows), cells.DefaultPageSize)]
	if len(rows) < len(table.Rows) {
		g.detail = "the first " + number(len(rows)) + " of " + g.detail
	}
	for i, name := range table.Columns {
		g.heads = append(g.heads, head{name: name, numeric: !slices.ContainsFunc(rows, func(row []string) bool {
			_, err := strconv.ParseFloat(row[i], 64)
			return err != nil && row[i] != ""
		})})
	}
	for _, fields := range rows {
		values := make([]value, len(fields))
		for i, field := range fields {
			values[i].numeric = g.heads[i].numeric
			if field != "" {
				values[i].text = &field
			}
		}
		g.rows = append(g.rows, gridRow{values: values})
	}
	return g
}

func (v value) classes() string {
	var classes []string
	if v.numeric {
		classes = append(classes, "number")
	}
	if v.mark != cells.Unmarked {
		classes = append(classes, "marked", markSigns[v.mark].tone)
	}
	if v.bracket != "" {
		classes = append(classes, v.bracket)
	}
	return strings.Join(classes, " ")
}

// shorten gives a text as it fits on one line of a column, and reports whether that hides anything.
// Numbers are never cut: 38 digits are the widest there are.
func shorten(text string, numeric bool) (string, bool) {
	if numeric {
		return text, false
	}
	short := strings.Map(visibleControl, clip(text, columnChars))
	return short, short != text
}

// fold finds where a column's name may break when room is short: after the underscore nearest its middle.
// The second half is empty if it may not.
func fold(name string) (first, second string) {
	at := len(name)
	if _, cut := shorten(name, false); !cut {
		for i, r := range name {
			if r == '_' && max(i+1, len(name)-i-1) < max(at, len(name)-at) {
				at = i + 1
			}
		}
	}
	return name[:at], name[at:]
}

// visibleControl stands a symbol in for a character that would break the line or not show.
func visibleControl(r rune) rune {
	switch {
	case r == '\n':
		return '↵'
	case r == '\t':
		return '⇥'
	case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
		return unicode.ReplacementChar
	}
	return r
}
