package sparkfn

import (
	"fmt"
	"math"
	"strings"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// FrameRule says what window a function takes.
type FrameRule uint8

// The rules. A function of the class fn.Window also needs an ORDER BY.
const (
	AnyFrame     FrameRule = iota
	RunningRows            // only ROWS from the start to the current row may be written
	RunningRange           // the same, with RANGE
	NoFrame
	NoOrder // neither an order nor a frame
)

func windowRules() []Rule {
	ranking := func(name, shown string, result spark.Type, frame FrameRule) Rule {
		return Rule{Names: name, Frame: frame, Build: func(c *Call) Value { return c.aggregate(result, name).named("%s()", shown) }}
	}
	all := []Rule{
		ranking("row_number", "row_number", integer, RunningRows),
		ranking("rank", "RANK", integer, RunningRows),
		ranking("dense_rank", "DENSE_RANK", integer, RunningRows),
		ranking("percent_rank", "PERCENT_RANK", double, RunningRows),
		ranking("cume_dist", "cume_dist", double, RunningRange),
		{Names: "ntile", Params: "int", Frame: RunningRows, Build: func(c *Call) Value {
			c.positive(0, "buckets")
			return c.aggregate(integer, "ntile", c.Args[0])
		}},
		{Names: "nth_value", Params: "any, int", Build: func(c *Call) Value {
			c.positive(1, "offset")
			v := c.framed(c.Args[0].Type.OrNull(true), Framed{Name: c.Name, Args: c.Args, IgnoreNulls: c.IgnoreNulls})
			return v.named("nth_value(%s)%s", names(c.Args), map[bool]string{true: " ignore nulls"}[c.IgnoreNulls])
		}},
		{Names: "lag, lead", Params: "any, int?, any?", Frame: NoFrame, Build: shift},
	}
	for i := range all {
		all[i].Class = fn.Window
	}
	return all
}

func (c *Call) positive(i int, what string) {
	if n := c.setting(i, what); n == nil || n.Ints()[0] < 1 {
		c.Mismatch("VALUE_OUT_OF_RANGE", c.Name+"("+names(c.Args)+")",
			fmt.Sprintf("The %s must be between (0, %d] (current value = %s).", what, math.MaxInt32, c.Args[i].Name), "Give a whole number of 1 or more.")
	}
}

func shift(c *Call) Value {
	args, offset, fallback := c.Args, int64(1), "NULL"
	if given := c.setting(1, "offset"); given != nil {
		offset = given.Ints()[0]
	}
	result := args[0].Type.OrNull(len(args) < 3)
	if len(args) == 3 {
		if _, ok := exactly(result).fit(args[2].Type); !ok {
			c.Mismatch("UNEXPECTED_INPUT_TYPE", c.Name+"("+names(args)+")",
				fmt.Sprintf(`The third parameter requires the "%s" type, however "%s" has the type "%s".`, result.SQL(), args[2].Name, args[2].Type.SQL()), "Give a default of the column's type.")
		}
		fallback, args[2] = args[2].Name, c.As(args[2], result)
		result = result.OrNull(args[2].Type.Nullable)
	}
	if fallback == "NULL" && len(args) == 3 && args[2].literal {
		args = args[:2]
	}
	ahead := map[string]int64{"lag": -offset, "lead": offset}[c.Name]
	c.FrameName = fmt.Sprintf("ROWS BETWEEN %d FOLLOWING AND %[1]d FOLLOWING", ahead)
	return c.framed(result, Framed{Name: c.Name, Args: args, IgnoreNulls: c.IgnoreNulls}).named("%s(%s, %d, %s)", c.Name, args[0].Name, offset, fallback)
}

// Window is a window with its parts bound.
type Window struct {
	Partition, Order []Value
	Items            []syntax.OrderItem // of Order
	Frame            *Frame             // nil if none is written
}

// Frame is a frame with its offsets bound.
type Frame struct {
	Unit   syntax.FrameUnit
	Bounds [2]Bound
}

// Bound is an end of a Frame.
type Bound struct {
	Kind   syntax.BoundKind
	Offset *Value
	name   string // as Spark writes it, if not as it is bound
}

func (b Bound) String() string {
	switch {
	case b.name != "":
		return b.name
	case b.Offset != nil:
		return b.Offset.Name + " " + b.Kind.String()
	}
	return b.Kind.String()
}

func (f *Frame) String() string {
	return fmt.Sprintf("%s BETWEEN %s AND %s", f.Unit, f.Bounds[0], f.Bounds[1])
}

func running(unit syntax.FrameUnit, end syntax.BoundKind) *Frame {
	return &Frame{unit, [2]Bound{{Kind: syntax.UnboundedPreceding}, {Kind: end}}}
}

// frameOf gives the frame that Spark fills in for a function.
func (w *Window) frameOf(rule FrameRule) *Frame {
	switch {
	case w.Frame != nil:
		return w.Frame
	case rule == RunningRows:
		return running(syntax.Rows, syntax.CurrentRow)
	case w.Order == nil:
		return running(syntax.Rows, syntax.UnboundedFollowing)
	}
	return running(syntax.Range, syntax.CurrentRow)
}

// Name writes the window as a column's name has it. An empty frame is the one that Spark fills in.
func (w *Window) Name(rule FrameRule, frame string) string {
	text := syntax.WindowText{Frame: frame}
	if frame == "" {
		text.Frame = w.frameOf(rule).String()
	}
	for _, key := range w.Partition {
		text.PartitionBy = append(text.PartitionBy, key.Name)
	}
	for i, key := range w.Order {
		text.OrderBy = append(text.OrderBy, orderName(key, w.Items[i]))
	}
	return text.String()
}

func orderName(key Value, item syntax.OrderItem) string {
	direction, nulls := "ASC", "LAST"
	if item.Direction == syntax.Descending {
		direction = "DESC"
	}
	if NullsFirst(item) {
		nulls = "FIRST"
	}
	return key.Name + " " + direction + " NULLS " + nulls
}

// NullsFirst reports where Spark puts a key's NULLs. To Spark they are the least of values.
func NullsFirst(item syntax.OrderItem) bool {
	return item.Nulls == syntax.NullsFirst || item.Nulls == syntax.NoNullOrder && item.Direction != syntax.Descending
}

// internal writes a frame as Spark's messages do.
func (f *Frame) internal() string {
	bounds := make([]string, 2)
	for i, bound := range f.Bounds {
		if bounds[i] = strings.ToLower(strings.ReplaceAll(bound.Kind.String(), " ", "")) + "$()"; bound.Kind == syntax.Preceding {
			bounds[i] = "-" + bound.Offset.Name
		} else if bound.Kind == syntax.Following {
			bounds[i] = bound.Offset.Name
		}
	}
	return fmt.Sprintf("specifiedwindowframe(%sFrame, %s, %s)", map[bool]string{true: "Row", false: "Range"}[f.Unit == syntax.Rows], bounds[0], bounds[1])
}

// CheckWindow refuses a window that Spark would for this function, and settles its frame: no offset is negative, and each has the type that it is measured in.
func (c *Call) CheckWindow(rule *Rule, w *Window) {
	refuse := func(condition, message, hint string) {
		c.Fail(spark.Analysis.Errorf(condition, "%s", message).Hintf("%s", hint))
	}
	const dropFrame = " always looks at the whole partition, so Spark takes no frame for it. Use a window without rowsBetween or rangeBetween."
	head, required := c.Name+"("+map[bool]string{true: "DISTINCT "}[c.Distinct]+names(c.Args)+")", (&Window{Order: []Value{{}}}).frameOf(rule.Frame)
	switch {
	case w.Frame != nil && rule.Frame == NoFrame:
		refuse("_LEGACY_ERROR_TEMP_1035", "Cannot specify window frame for "+c.Name+" function.", c.Name+dropFrame)
	case w.Frame != nil && (rule.Frame == RunningRows || rule.Frame == RunningRange) && w.Frame.internal() != required.internal():
		refuse("_LEGACY_ERROR_TEMP_1036", "Window Frame "+w.Frame.internal()+" must match the required frame "+required.internal()+".", c.Name+dropFrame)
	case w.Order == nil && rule.Class == fn.Window:
		refuse("_LEGACY_ERROR_TEMP_1037",
			fmt.Sprintf("Window function %s requires window to be ordered, please add ORDER BY clause. For example SELECT %[1]s(value_expr) OVER (PARTITION BY window_partition ORDER BY window_ordering) from table.", head),
			c.Name+" has no meaning until the rows have an order. Add orderBy, or ORDER BY, to the window.")
	case c.Distinct:
		refuse("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", fmt.Sprintf(`Distinct window functions are not supported: "%s OVER %s".`, head, w.Name(rule.Frame, "")),
			"To count distinct values over a window, take size(collect_set(x)) over it.")
	case rule.Frame == NoOrder && (w.Order != nil || w.Frame != nil && w.Frame.String() != running(syntax.Rows, syntax.UnboundedFollowing).String()):
		refuse("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", fmt.Sprintf(`Cannot specify ORDER BY or a window frame for "%s".`, head), "For a moving median, use percentile(x, 0.5).")
	}
	if w.Frame != nil {
		c.settleFrame(w)
	}
}

func (c *Call) settleFrame(w *Window) {
	frame, whole := w.Frame, w.Name(AnyFrame, "")
	if frame.Unit == syntax.Range && w.Order == nil && (frame.Bounds[0].Kind != syntax.UnboundedPreceding || frame.Bounds[1].Kind != syntax.UnboundedFollowing) {
		c.Mismatch("RANGE_FRAME_WITHOUT_ORDER", whole, "A range window frame cannot be used in an unordered window specification.", "RANGE measures along the window's order, so add one.")
	}
	if a, b := frame.Bounds[0].Offset, frame.Bounds[1].Offset; a != nil && b != nil && !a.Type.Like(b.Type) && frame.Unit == syntax.Range && (!a.Type.IsNumeric() || !b.Type.IsNumeric() || !w.Order[0].Type.IsNumeric()) {
		c.Mismatch("SPECIFIED_WINDOW_FRAME_DIFF_TYPES", frame.String(), fmt.Sprintf(`Window frame bounds "%s" and "%s" do not have the same type: "%s" <> "%s".`, a.Name, b.Name, a.Type.SQL(), b.Type.SQL()),
			"Write both ends in one unit, as in INTERVAL 24 HOURS and INTERVAL 1 HOUR.")
	}
	var distances []float64
	for i := range frame.Bounds {
		if bound := &frame.Bounds[i]; bound.Offset != nil {
			distances = append(distances, c.settleBound(w, bound, whole))
		}
	}
	start, end := &frame.Bounds[0], &frame.Bounds[1]
	switch {
	case start.Kind == syntax.UnboundedFollowing || end.Kind == syntax.UnboundedPreceding:
		c.Mismatch("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", frame.String(), "Window frame upper bound does not follow the lower bound.", "Swap the ends: the earlier one comes first.")
	case len(distances) == 2 && distances[0] > distances[1]:
		c.Mismatch("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", frame.String(), "The lower bound of a window frame must be less than or equal to the upper bound.",
			"Swap the ends: the earlier one comes first, and rows before the current one are negative.")
	case start.Kind <= end.Kind:
	// The rest are empty frames, which DuckDB takes only with both ends on one side.
	case start.Offset != nil:
		*end = Bound{start.Kind, new(c.zeroLike(*start.Offset)), end.String()}
	default:
		*start = Bound{end.Kind, new(c.zeroLike(*end.Offset)), start.String()}
	}
}

func (c *Call) zeroLike(v Value) Value { return c.sql(v.Type, "#1 * 0", v) }

// settleBound gives an offset its type and makes it positive. It returns how far ahead the bound lies.
func (c *Call) settleBound(w *Window, bound *Bound, whole string) float64 {
	offset, frame := *bound.Offset, w.Frame.String()
	if c.constant(offset) == nil {
		c.Fail(spark.Parse.Errorf("_LEGACY_ERROR_TEMP_0064", "Frame bound value must be a literal.").Hintf("In Spark a frame's size cannot come from a column."))
	}
	bound.name = bound.String()
	if w.Frame.Unit == syntax.Rows && offset.Type.Kind != table.Integer {
		c.Mismatch("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", frame, fmt.Sprintf(`The data type of the bound "%s" does not match the expected data type "INT".`, offset.Type.SQL()),
			"ROWS counts rows, so it takes a whole number. To measure time, use RANGE.")
	}
	if w.Frame.Unit == syntax.Range {
		key := c.rangeKey(w, offset.Type, whole)
		if key.IsNumeric() && !key.Like(offset.Type) && bound.Kind == syntax.Preceding {
			bound.name = "(- " + offset.Name + ") FOLLOWING"
		}
		if key.IsIntegral() && !offset.Type.IsIntegral() {
			offset = c.whole(c.constant(c.As(offset, long)).Ints()[0])
		}
	}
	var distance float64
	if known := c.constant(offset); offset.Type.Kind == table.Interval {
		distance = float64(spark.Length(known.Intervals()[0], offset.Type))
	} else {
		distance = c.constant(c.As(offset, double)).Floats()[0]
	}
	if offset.Type.IsIntegral() {
		offset = c.whole(max(c.constant(offset).Ints()[0], -c.constant(offset).Ints()[0]))
	} else if distance < 0 {
		offset = c.sql(offset.Type, "-#1", offset)
	}
	if bound.Kind == syntax.Preceding {
		distance = -distance
	}
	if bound.Offset = &offset; distance != 0 {
		bound.Kind = map[bool]syntax.BoundKind{true: syntax.Preceding, false: syntax.Following}[distance < 0]
	}
	return distance
}

// rangeKey checks that a RANGE offset can be measured along the window's key, and gives the key's type.
func (c *Call) rangeKey(w *Window, offset spark.Type, whole string) spark.Type {
	if len(w.Order) > 1 {
		c.Mismatch("RANGE_FRAME_MULTI_ORDER", whole, "A range window frame with value boundaries cannot be used in a window specification with multiple order by expressions.",
			"RANGE measures distance along one key. Order by that one alone, or count rows instead.")
	}
	key := w.Order[0].Type
	switch isSpan := offset.Kind == table.Interval; {
	case key.IsNumeric() && offset.IsNumeric(), key.Kind == table.Timestamp && isSpan, key.Kind == table.Interval && isSpan && key.IsMonths() == offset.IsMonths(),
		key.Kind == table.Date && (offset.Kind == table.Integer || isSpan && offset.To <= spark.Day):
		return key
	case (key.Kind == table.Varchar || key.Kind == table.Boolean) && !isSpan:
		c.Mismatch("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", w.Frame.String(), fmt.Sprintf(`The data type of the bound "%s" does not match the expected data type "NUMERIC" or "INTERVAL".`, key.SQL()),
			"RANGE measures distance along the key, and text has none. Order by a number, such as unix_date(to_date(day)).")
	}
	c.Mismatch("RANGE_FRAME_INVALID_TYPE", whole,
		fmt.Sprintf(`The data type "%s" used in the order specification does not support the data type "%s" which is used in the range frame.`, key.SQL(), offset.SQL()),
		"rangeBetween takes only numbers, so order by one: unix_date(day) counts days, and a timestamp cast to long counts seconds. In SQL, write the offset as INTERVAL 7 DAYS.")
	return key
}
