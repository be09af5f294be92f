package crosscheck

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// value is nil, a bool, a *big.Int (unscaled digits, days or microseconds), a float64, a string,
// a []value (a list or a struct) or a near. An interval is its length in microseconds.
type value = any

// near is a result that is rounded, so that any number within slack of it is right.
type near struct{ number, slack float64 }

const (
	microsPerDay   = 86_400_000_000
	microsPerMonth = 30 * microsPerDay
)

func whole[T int | int64](n T) *big.Int { return big.NewInt(int64(n)) }

func valuesOf(c *table.Column) []value {
	values := make([]value, c.Len())
	var at func(row int) value
	switch c.Type().Layout() {
	case table.BoolLayout:
		at = func(row int) value { return c.Bools()[row] }
	case table.FloatLayout:
		at = func(row int) value { return c.Floats()[row] }
	case table.TextLayout:
		at = func(row int) value { return c.Text().At(row) }
	case table.IntervalLayout:
		at = func(row int) value {
			d := c.Intervals()[row]
			return whole(int64(d.Months)*microsPerMonth + int64(d.Days)*microsPerDay + d.Micros)
		}
	case table.ListLayout:
		items := valuesOf(c.Lists().Items)
		at = func(row int) value { return items[c.Lists().Extents[row].Lo:c.Lists().Extents[row].Hi] }
	case table.StructLayout:
		fields := mapped(c.Fields(), valuesOf)
		at = func(row int) value { return mapped(fields, func(field []value) value { return field[row] }) }
	case table.IntLayout:
		if at = func(row int) value { return whole(c.Ints()[row]) }; c.IsWide() {
			at = func(row int) value { return c.Wides()[row].Big() }
		}
	}
	for row := range values {
		if !c.IsNull(row) {
			values[row] = at(row)
		}
	}
	return values
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// order compares two values of one type. NULL is the greatest, and NaN the next.
func order(a, b value) int {
	if a == nil || b == nil {
		return oneIf(a == nil) - oneIf(b == nil)
	}
	switch a := a.(type) {
	case *big.Int:
		return a.Cmp(b.(*big.Int))
	case bool:
		return oneIf(a) - oneIf(b.(bool))
	case string:
		return strings.Compare(a, b.(string))
	case float64:
		b := b.(float64)
		return cmp.Or(oneIf(math.IsNaN(a))-oneIf(math.IsNaN(b)), cmp.Compare(a, b))
	}
	return slices.CompareFunc(a.([]value), b.([]value), order)
}

func float(v value) float64 {
	if n, ok := v.(*big.Int); ok {
		number, _ := n.Float64()
		return number
	}
	return v.(float64)
}

// fits reports whether an engine's value is the one that brute force wants.
func fits(want, got value) bool {
	if want == nil || got == nil {
		return want == got
	}
	switch want := want.(type) {
	case near:
		return order(want.number, float(got)) == 0 || !math.IsInf(want.number, 0) && math.Abs(want.number-float(got)) <= want.slack
	case []value:
		return slices.EqualFunc(want, got.([]value), fits)
	}
	return order(want, got) == 0
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func kept[T any](items []T, keep func(T) bool) (out []T) {
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

func upTo(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}
