package engine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/exec"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file lays out the rows around an explained value.

// shownPositions picks the rows of the partition to show: all of a short one, and else those around each place where the role changes.
func (s scene) shownPositions() (shown []int32) {
	const short, margin, fewestElided = 20, 2, 4
	edges := []int{s.partition.Lo, s.partition.Hi, s.at, s.at + 1, s.peers.Lo, s.peers.Hi}
	source, made := sourceRow(s), s.family.reach(s)
	for _, piece := range append(made[:], source[0]) {
		if piece.Lo < piece.Hi {
			edges = append(edges, piece.Lo, piece.Hi)
		}
	}
	reach := margin
	if s.size() <= short {
		reach = short
	}
	for _, edge := range edges {
		for position := max(edge-reach, s.partition.Lo); position < min(edge+reach, s.partition.Hi); position++ {
			shown = append(shown, int32(position))
		}
	}
	slices.Sort(shown)
	for i, end := 1, len(shown); i < end; i++ {
		for position := shown[i-1] + 1; position < shown[i] && shown[i]-shown[i-1] <= fewestElided; position++ {
			shown = append(shown, position)
		}
	}
	slices.Sort(shown)
	return slices.Compact(shown)
}

// namingRows is how many rows are looked at to choose a column that names them.
const namingRows = 50

// naming finds the text or time that best tells a table's first rows apart, or -1 if none does.
func naming(columns []*table.Column) int {
	best, most := -1, 1
	for i, column := range columns {
		distinct := map[string]bool{}
		for row := 0; row < min(column.Len(), namingRows) && (column.Type().Kind == table.Varchar || column.Type().IsTemporal()); row++ {
			distinct[column.String(row)] = true
		}
		if len(distinct) > most {
			best, most = i, len(distinct)
		}
	}
	return best
}

// namingColumn finds the column of a window's input by which a reader would call a row. It is -1 if all are keys of the partition.
func namingColumn(w *exec.WindowRun) int {
	inputs := w.Spec.Input.Outputs
	sample, _ := w.Sample(table.Sequence[int32](min(w.Layout.Rows, namingRows)), inputs...) // a column that fails names nothing
	if i := naming(sample); i >= 0 && !slices.Contains(w.Spec.Partition, inputs[i]) {
		return i
	}
	return slices.IndexFunc(inputs, func(e *plan.Expr) bool { return !slices.Contains(w.Spec.Partition, e) })
}

// asWritten is an argument before the function's type rule cast it.
func asWritten(call *plan.Call, i int) *plan.Expr {
	arg := call.Args[i]
	if i >= len(call.Syntax.Args) || arg.Op != plan.Apply || arg.Name != "CAST" {
		return arg
	}
	if _, isWritten := call.Syntax.Args[i].(*syntax.Cast); isWritten {
		return arg
	}
	return arg.Args[0]
}

// rowNames says how a reader would call some rows of a window's input.
func rowNames(w *exec.WindowRun, positions []int32) ([]string, error) {
	names, column := slices.Repeat([]string{"this row"}, len(positions)), namingColumn(w)
	if column < 0 {
		return names, nil
	}
	values, err := w.Sample(positions, w.Spec.Input.Outputs[column])
	for i := 0; err == nil && i < len(names); i++ {
		names[i] = rowName(w.Spec.Input.Names[column], values[0], i)
	}
	return names, err
}

func rowName(column string, values *table.Column, row int) string {
	if values.Type().IsNumeric() || values.IsNull(row) {
		return phrase.Code(column + " = " + values.String(row))
	}
	return phrase.Code(values.String(row))
}

// keyValues writes the values of some keys at a position.
func keyValues(w *exec.WindowRun, keys []*plan.Expr, position int) (string, error) {
	columns, err := w.Sample([]int32{int32(position)}, keys...)
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = column.String(0)
	}
	return strings.Join(values, ", "), err
}

// shownColumns lists what a reader needs to check the value: a name for each row, the keys and the arguments.
func (s scene) shownColumns() (exprs []*plan.Expr, columns []ShownColumn) {
	keys := plan.KeyExprs(s.Spec.Order)
	add := func(e *plan.Expr, name string) {
		if e != nil && e.Op != plan.Const && !slices.Contains(exprs, e) {
			exprs, columns = append(exprs, e), append(columns, ShownColumn{name, e.Type.IsNumeric(), slices.Contains(keys, e)})
		}
	}
	text := func(e syntax.Expr) string { return strings.Join(strings.Fields(e.Pos().Text(s.Spec.Source)), " ") }
	if i := namingColumn(s.WindowRun); i >= 0 {
		add(s.Spec.Input.Outputs[i], s.Spec.Input.Names[i])
	}
	for i, key := range keys {
		add(key, text(s.Call.Over.OrderBy[i].Expr))
	}
	for i := range min(len(s.Call.Args), len(s.Call.Syntax.Args)) {
		add(asWritten(s.Call, i), text(s.Call.Syntax.Args[i]))
	}
	for i, item := range s.Call.Syntax.OrderBy {
		add(s.Call.Order[i].Expr, text(item.Expr))
	}
	if s.Call.Filter != nil {
		add(s.Call.Filter, text(s.Call.Syntax.Filter))
	}
	return exprs, append(columns, ShownColumn{Name: s.Call.Name, Numeric: s.values.Type().IsNumeric()})
}

func (s scene) partitionShown(told telling) (Partition, error) {
	const longest = 200
	exprs, columns := s.shownColumns()
	positions := s.shownPositions()
	values, err := s.Sample(positions, exprs...)
	if err != nil {
		return Partition{}, err
	}
	values = append(values, s.values.Take(positions))
	shown := Partition{Start: s.partition.Lo, End: s.partition.Hi, Columns: columns}
	for i, next := 0, s.partition.Lo; i < len(positions); i++ {
		position := int(positions[i])
		if position > next {
			shown.Lines = append(shown.Lines, s.elided(next, position))
		}
		next = position + 1
		line := PartitionRow{Position: position, Row: int(s.rows[position]), Current: position == s.at}
		if line.Role, line.Words = told.role(position); line.Current {
			line.Words = strings.TrimSuffix("current row, "+line.Words, ", ")
		}
		if _, peers := s.Around(position); s.Spec.Order != nil {
			line.TiesAbove, line.TiesBelow = position > peers.Lo, next < peers.Hi
		}
		for _, column := range values {
			if line.Values = append(line.Values, nil); !column.IsNull(i) {
				line.Values[len(line.Values)-1] = new(phrase.Clip(column.String(i), longest))
			}
		}
		shown.Lines = append(shown.Lines, line)
	}
	shown.Name, err = keyValues(s.WindowRun, s.Spec.Partition, s.at)
	return shown, err
}

// elided is the line for rows that are left out. They lie all within or all outside the frame, since its edges are shown.
func (s scene) elided(lo, hi int) PartitionRow {
	line := PartitionRow{Position: lo, Elided: hi - lo, Row: -1, Role: Outside, Words: phrase.Count(hi-lo, "more row")}
	if s.family.reach(s).Has(lo) {
		line.Role = Counted
	}
	return line
}

// measures reads a column of numbers or times as distances along a line. What is NULL or infinite is NaN. It is nil for other types.
func measures(column *table.Column) []float64 {
	typ, out := column.Type(), make([]float64, column.Len())
	switch {
	case typ.IsTemporal():
		for row, value := range column.Ints() {
			if out[row] = float64(value) / table.MicrosPerDay; typ.Kind == table.Date {
				out[row] = float64(value)
			}
			if max(value, -value) == table.InfiniteTimestamp || typ.Kind == table.Date && max(value, -value) == table.InfiniteDate {
				out[row] = math.NaN()
			}
		}
	case typ.IsNumeric():
		doubles, _ := fn.Cast(column, table.Double.Type(), true) // every number has a DOUBLE
		copy(out, doubles.Floats())
	default:
		return nil
	}
	for row, value := range out {
		if column.IsNull(row) || math.IsInf(value, 0) {
			out[row] = math.NaN()
		}
	}
	return out
}

// along places the values of a window's only key on a line that runs in window order. It is nil if they have no distance.
func along(spec *plan.Spec, keys *table.Column) []float64 {
	xs := measures(keys)
	for i := 0; spec.Order[0].Desc && i < len(xs); i++ {
		xs[i] = -xs[i]
	}
	return xs
}

func tickLabel(column *table.Column, row int) string {
	const longest = 30
	return phrase.Clip(strings.TrimSuffix(column.String(row), " 00:00:00"), longest)
}

// axis draws a RANGE frame along its key, with the shown rows that are in it or next to it.
func (s scene) axis(lines []PartitionRow) (*Axis, error) {
	const neighbours = 4
	frame := s.Call.Frame
	if frame == nil || frame.Unit != syntax.Range || len(s.Spec.Order) != 1 || frame.IsWholePartition() {
		return nil, nil
	}
	tickOf := func(e *plan.Expr, position int) (*Tick, error) {
		values, err := s.Sample([]int32{int32(position)}, e)
		if err != nil {
			return nil, err
		}
		if xs := along(s.Spec, values[0]); xs != nil && !math.IsNaN(xs[0]) {
			return &Tick{X: xs[0], Label: tickLabel(values[0], 0), Position: position, Current: position == s.at}, nil
		}
		return nil, nil
	}
	key, outer := s.Spec.Order[0].Expr, s.in.Frames.Outer(s.at)
	axis := &Axis{Key: s.Call.Over.OrderBy[0].Expr.Pos().Text(s.Spec.Source)}
	for end, bound := range map[**Tick]plan.Bound{&axis.From: frame.Start, &axis.To: frame.End} {
		if bound.Kind == syntax.UnboundedPreceding || bound.Kind == syntax.UnboundedFollowing {
			continue
		}
		var err error
		if *end, err = tickOf(cmp.Or(bound.Value, key), s.at); *end == nil {
			return nil, err
		}
	}
	for _, line := range lines {
		if line.Elided > 0 || line.Position < min(outer.Lo, s.at)-neighbours || line.Position >= max(outer.Hi, s.at+1)+neighbours {
			continue
		}
		tick, err := tickOf(key, line.Position)
		if err != nil {
			return nil, err
		}
		if tick != nil {
			tick.Role = line.Role
			axis.Ticks = append(axis.Ticks, *tick)
		}
	}
	return axis, nil
}
