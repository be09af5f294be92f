package python

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
)

// Is gives a is b.
func Is(a, b Value) bool {
	switch x := a.(type) {
	case Tuple:
		y, ok := b.(Tuple)
		return ok && len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
	case Slice:
		return false
	case float64:
		y, ok := b.(float64)
		return ok && math.Float64bits(x) == math.Float64bits(y)
	}
	return a == b
}

// Equal gives bool(a == b).
func (in *Interp) Equal(a, b Value) bool { return in.Truth(in.Compare("==", a, b)) }

// Less gives bool(a < b).
func (in *Interp) Less(a, b Value) bool { return in.Truth(in.Compare("<", a, b)) }

// same is equality as containers judge it, where identity is enough.
func (in *Interp) same(a, b Value) bool { return Is(a, b) || in.Equal(a, b) }

// Ordered gives the result of op for operands that compare as sign does to zero.
func Ordered(op Op, sign int) bool {
	switch op {
	case "==":
		return sign == 0
	case "!=":
		return sign != 0
	case "<":
		return sign < 0
	case "<=":
		return sign <= 0
	case ">":
		return sign > 0
	}
	return sign >= 0
}

var mirrored = map[Op]Op{"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}

// Compare gives a op b for a comparison operator.
func (in *Interp) Compare(op Op, a, b Value) Value {
	switch op {
	case "is", "is not":
		return Is(a, b) == (op == "is")
	case "in", "not in":
		return in.Contains(b, a) == (op == "in")
	}
	if sign, ok := compareNumbers(a, b); ok {
		return pick(sign == unordered, op == "!=", Ordered(op, sign))
	}
	if x, ok := a.(Comparer); ok {
		if result := x.Compare(in, op, b); result != NotImplemented {
			return result
		}
	}
	if y, ok := b.(Comparer); ok {
		if result := y.Compare(in, mirrored[op], a); result != NotImplemented {
			return result
		}
	}
	if result := in.compareBuiltin(op, Plain(a), Plain(b)); result != NotImplemented {
		return result
	}
	if op != "==" && op != "!=" {
		Raise(TypeError, "'%s' not supported between instances of '%s' and '%s'", op, TypeName(a), TypeName(b))
	}
	return Is(a, b) == (op == "==")
}

const unordered = 2

func compareNumbers(a, b Value) (sign int, ok bool) {
	if x, ok := AsInt(a); ok {
		if y, ok := AsInt(b); ok {
			return cmp.Compare(x, y), true
		}
	}
	if !isNumber(a) || !isNumber(b) {
		return 0, false
	}
	x, xFits := exactFloat(a)
	y, yFits := exactFloat(b)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return unordered, true
	case xFits && yFits:
		return cmp.Compare(x, y), true
	}
	return bigFloat(a).Cmp(bigFloat(b)), true
}

func isNumber(v Value) bool {
	switch v.(type) {
	case int, float64, bool, *big.Int:
		return true
	}
	return false
}

func exactFloat(v Value) (float64, bool) {
	if f, ok := v.(float64); ok {
		return f, true
	}
	n, ok := AsInt(v)
	return float64(n), ok && -1<<53 <= n && n <= 1<<53
}

func bigFloat(v Value) *big.Float {
	if f, ok := v.(float64); ok {
		return big.NewFloat(f)
	}
	return new(big.Float).SetInt(ToBig(v))
}

func (in *Interp) compareBuiltin(op Op, a, b Value) Value {
	switch x := a.(type) {
	case string:
		if y, ok := b.(string); ok {
			in.Spend(min(len(x), len(y)) / (8 * bytesPerStep))
			return Ordered(op, strings.Compare(x, y))
		}
	case Tuple:
		if y, ok := b.(Tuple); ok {
			return in.compareItems(op, x, y)
		}
	case *List:
		if y, ok := b.(*List); ok {
			return in.compareItems(op, x.Items, y.Items)
		}
	case *Dict:
		if y, ok := b.(*Dict); ok && (op == "==" || op == "!=") {
			return in.equalDicts(x, y) == (op == "==")
		}
	case *Set, *dictView:
		if x, y := in.asSet(a), in.asSet(b); x != nil && y != nil {
			return x.compare(in, op, y)
		}
	case Slice:
		Refuse("Comparing slices")
	}
	return NotImplemented
}

func (in *Interp) compareItems(op Op, a, b []Value) Value {
	if len(a) != len(b) && (op == "==" || op == "!=") {
		return op == "!="
	}
	in.Descend()
	defer in.Ascend()
	for i := range min(len(a), len(b)) {
		if in.Spend(1); in.same(a[i], b[i]) {
			continue
		}
		if op == "==" || op == "!=" {
			return op == "!="
		}
		return in.Compare(op, a[i], b[i])
	}
	return Ordered(op, cmp.Compare(len(a), len(b)))
}

func (in *Interp) equalDicts(a, b *Dict) bool {
	in.Descend()
	defer in.Ascend()
	for key, x := range a.All() {
		in.Spend(1)
		if y, ok := b.Get(in, key); !ok || !in.same(x, y) {
			return false
		}
	}
	return a.Len() == b.Len()
}

// Sorted gives sorted(iterable, key=key, reverse=reverse).
func (in *Interp) Sorted(iterable, key Value, reverse bool) []Value {
	items := in.Collect(iterable)
	entries := make([]entry, len(items))
	for i, item := range items {
		if entries[i].key, entries[i].value = item, item; key != nil {
			entries[i].key = in.Call(key, item)
		}
		if f, ok := entries[i].key.(float64); ok && math.IsNaN(f) && len(items) >= shortRun {
			Refuse("Sorting %d or more values with a NaN among them", shortRun)
		}
	}
	if reverse {
		slices.Reverse(entries)
	}
	in.sort(entries, make([]entry, len(entries)/2))
	for i, e := range entries {
		items[pick(reverse, len(items)-1-i, i)] = e.value
	}
	return items
}

// Below shortRun items, sort makes CPython's own comparisons in its order, so
// that errors and NaNs come out alike.
const shortRun = 64

func (in *Interp) sort(items, spare []entry) {
	less := func(a, b entry) bool {
		in.Spend(1)
		return in.Less(a.key, b.key)
	}
	if len(items) >= shortRun {
		half := len(items) / 2
		in.sort(items[:half], spare)
		in.sort(items[half:], spare)
		left, right := spare[:copy(spare, items[:half])], items[half:]
		for i := 0; len(left) > 0; i++ {
			if len(right) > 0 && less(right[0], left[0]) {
				items[i], right = right[0], right[1:]
			} else {
				items[i], left = left[0], left[1:]
			}
		}
		return
	}
	if len(items) < 2 {
		return
	}
	run, falling := 2, less(items[1], items[0])
	for run < len(items) && less(items[run], items[run-1]) == falling {
		run++
	}
	if falling {
		slices.Reverse(items[:run])
	}
	for ; run < len(items); run++ {
		item, low, high := items[run], 0, run
		for low < high {
			if middle := (low + high) / 2; less(item, items[middle]) {
				high = middle
			} else {
				low = middle + 1
			}
		}
		copy(items[low+1:run+1], items[low:run])
		items[low] = item
	}
}
