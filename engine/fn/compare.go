package fn

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// comparison is one of the six comparisons, in terms of just "equal" and "less".
type comparison struct{ less, swap, negate bool }

var (
	isEqual   = comparison{}
	isAtMost  = comparison{less: true, swap: true, negate: true}
	isAtLeast = comparison{less: true, negate: true}
)

func comparisonOperators() []*Func {
	operator := func(op, meaning string, c comparison) *Func {
		return define(op, "a "+op+" b", "Whether a "+meaning+" b; NULL if either is NULL.", "1 "+op+" 2",
			takes(kAny, kAny).by(comparing(!c.less, c.run)))
	}
	return []*Func{
		operator("=", "equals", isEqual),
		operator("<>", "differs from", comparison{negate: true}),
		operator("<", "is less than", comparison{less: true}),
		operator("<=", "is at most", isAtMost),
		operator(">", "is greater than", comparison{less: true, swap: true}),
		operator(">=", "is at least", isAtLeast),
		define("IS DISTINCT FROM", "a IS DISTINCT FROM b", "Like <>, but NULL counts as a value, so the answer is never NULL.",
			"1 IS DISTINCT FROM NULL", takes(kAny, kAny).by(comparing(true, comparison{negate: true}.withNullsAsValues))),
		define("IS NOT DISTINCT FROM", "a IS NOT DISTINCT FROM b", "Like =, but NULL equals NULL, so the answer is never NULL.",
			"NULL IS NOT DISTINCT FROM NULL", takes(kAny, kAny).by(comparing(true, isEqual.withNullsAsValues))),
		define("BETWEEN", "a BETWEEN low AND high", "Whether a lies from low to high, both included.", "2 BETWEEN 1 AND 3",
			takes(kAny, kAny, kAny).by(comparing(false, withinEnds))),
		define("IN", "a IN (b, c, …)", "Whether a equals one of the values. If it equals none and one is NULL, the answer is NULL.",
			"2 IN (1, 2, 3)", takes(kAny, kAny).andMore(kAny).by(comparing(true, amongValues))),
	}
}

func comparing(equality bool, compute body) typeRule {
	return func(call Call, args []table.Type) (Bound, error) {
		common, err := comparedAs(call.Args, equality)
		return compute.bound(kBool.Type(), slices.Repeat([]table.Type{common}, len(args))...), err
	}
}

func (c comparison) run(in batch) (*table.Column, error) { return c.of(in.args[0], in.args[1]), nil }

func (c comparison) of(a, b *table.Column) *table.Column {
	return table.New(kBool.Type(), c.values(a, b), a.Nulls().Or(b.Nulls()))
}

// values compares every row, whether NULL or not.
func (c comparison) values(a, b *table.Column) []bool {
	if c.swap {
		a, b = b, a
	}
	out := make([]bool, a.Len())
	switch layout := a.Type().Layout(); {
	case layout == table.IntLayout && !a.IsWide() && !b.IsWide():
		c.ints(out, a.Ints(), b.Ints())
	case layout == table.FloatLayout:
		c.floats(out, a.Floats(), b.Floats())
	case layout == table.IntervalLayout:
		x, y := a.Intervals(), b.Intervals()
		for i := range out {
			out[i] = c.holds(orderIntervals(x[i], y[i]))
		}
	case layout == table.TextLayout && !c.less:
		x, y := a.Text(), b.Text()
		for i := range out {
			out[i] = (x.At(i) == y.At(i)) != c.negate
		}
	default:
		order := valueOrder(a, b)
		for i := range out {
			out[i] = c.holds(order(i, i))
		}
	}
	return out
}

func (c comparison) holds(order int) bool {
	if c.less {
		return (order < 0) != c.negate
	}
	return (order == 0) != c.negate
}

func (c comparison) ints(out []bool, a, b []int64) {
	a, b = a[:len(out)], b[:len(out)]
	if c.less {
		for i := range out {
			out[i] = (a[i] < b[i]) != c.negate
		}
		return
	}
	for i := range out {
		out[i] = (a[i] == b[i]) != c.negate
	}
}

func (c comparison) floats(out []bool, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	if c.less {
		for i := range out {
			if out[i] = (a[i] < b[i]) != c.negate; math.IsNaN(b[i]) {
				out[i] = math.IsNaN(a[i]) == c.negate
			}
		}
		return
	}
	for i := range out {
		if out[i] = (a[i] == b[i]) != c.negate; math.IsNaN(b[i]) {
			out[i] = math.IsNaN(a[i]) != c.negate
		}
	}
}

func (c comparison) withNullsAsValues(in batch) (*table.Column, error) {
	a, b := in.args[0], in.args[1]
	out := c.values(a, b)
	forMarked(in.nulls(), func(i int) { out[i] = (a.IsNull(i) == b.IsNull(i)) != c.negate })
	return table.New(in.result, out, nil), nil
}

func forMarked(marks table.Bitmap, visit func(row int)) {
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			visit(i*64 + bits.TrailingZeros64(word))
		}
	}
}

func withinEnds(in batch) (*table.Column, error) {
	return connect(isAtLeast.of(in.args[0], in.args[1]), isAtMost.of(in.args[0], in.args[2]), false), nil
}

func amongValues(in batch) (*table.Column, error) {
	found := isEqual.of(in.args[0], in.args[1])
	for _, candidate := range in.args[2:] {
		found = connect(found, isEqual.of(in.args[0], candidate), true)
	}
	return found, nil
}

// orderFloats puts NaN above everything else.
func orderFloats(a, b float64) int { return -cmp.Compare(-a, -b) }

// orderIntervals agrees with Duration.Length, without 128-bit arithmetic.
func orderIntervals(a, b table.Duration) int {
	const perDay = table.MicrosPerDay
	days := (int64(a.Months)-int64(b.Months))*daysPerMonth + int64(a.Days) - int64(b.Days)
	if days == 0 {
		return cmp.Compare(a.Micros, b.Micros)
	}
	days += a.Micros/perDay - b.Micros/perDay
	return cmp.Compare(min(max(days, -2), 2)*perDay+a.Micros%perDay, b.Micros%perDay)
}

// rowOrder compares row i of one column with row j of another.
type rowOrder func(i, j int) int

func orderOf[T table.Scalar](a, b *table.Column, order func(a, b T) int) rowOrder {
	x, y := table.Values[T](a), table.Values[T](b)
	return func(i, j int) int { return order(x[i], y[j]) }
}

// nullsLastOrder is valueOrder with NULL equal to itself and above every value.
func nullsLastOrder(a, b *table.Column) rowOrder {
	order := valueOrder(a, b)
	return func(i, j int) int {
		if a.IsNull(i) || b.IsNull(j) {
			return int(oneIf(a.IsNull(i)) - oneIf(b.IsNull(j)))
		}
		return order(i, j)
	}
}

// valueOrder compares the values of two columns of one type.
func valueOrder(a, b *table.Column) rowOrder {
	switch a.Type().Layout() {
	case table.BoolLayout:
		return orderOf(a, b, func(x, y bool) int { return int(oneIf(x) - oneIf(y)) })
	case table.FloatLayout:
		return orderOf(a, b, orderFloats)
	case table.IntervalLayout:
		return orderOf(a, b, orderIntervals)
	case table.TextLayout:
		x, y := a.Text(), b.Text()
		return func(i, j int) int { return strings.Compare(x.At(i), y.At(j)) }
	case table.ListLayout:
		return listOrder(a.Lists(), b.Lists())
	case table.StructLayout:
		return structOrder(a.Fields(), b.Fields())
	default:
		if a.IsWide() || b.IsWide() {
			return orderOf(a, b, table.Int128.Cmp)
		}
		return orderOf(a, b, cmp.Compare[int64])
	}
}

func listOrder(a, b table.Lists) rowOrder {
	items := nullsLastOrder(a.Items, b.Items)
	return func(i, j int) int {
		x, y := a.Extents[i], b.Extents[j]
		for ; x.Lo < x.Hi && y.Lo < y.Hi; x.Lo, y.Lo = x.Lo+1, y.Lo+1 {
			if order := items(int(x.Lo), int(y.Lo)); order != 0 {
				return order
			}
		}
		return cmp.Compare(x.Hi-x.Lo, y.Hi-y.Lo)
	}
}

func structOrder(a, b []*table.Column) rowOrder {
	fields := make([]rowOrder, len(a))
	for i := range fields {
		fields[i] = nullsLastOrder(a[i], b[i])
	}
	return func(i, j int) int {
		for _, field := range fields {
			if order := field(i, j); order != 0 {
				return order
			}
		}
		return 0
	}
}
