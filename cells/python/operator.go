package python

import (
	"math"
	"math/big"
	"slices"
	"strings"
)

// operator gives op as a function that settles small ints and floats itself,
// and leaves the rest to general.
func (in *Interp) operator(op Op, general func(Op, Value, Value) Value) func(a, b Value) Value {
	number := arithmetic[op]
	return func(a, b Value) Value {
		if result := number.quick(a, b); result != nil {
			return result
		}
		return general(op, a, b)
	}
}

// Binary gives a op b.
func (in *Interp) Binary(op Op, a, b Value) Value { return in.binary(op, a, b, op) }

func (in *Interp) binary(op Op, a, b Value, written string) Value {
	if isNumber(a) && isNumber(b) {
		if result := in.calculate(op, a, b); result != nil {
			return result
		}
	}
	if format, ok := a.(string); ok && op == "%" {
		return in.percent(format, b)
	}
	if x, ok := a.(BinaryOperand); ok {
		if result := x.Binary(in, op, b, false); result != NotImplemented {
			return result
		}
	}
	if y, ok := b.(BinaryOperand); ok {
		if result := y.Binary(in, op, a, true); result != NotImplemented {
			return result
		}
	}
	if result := in.combine(op, Plain(a), Plain(b)); result != nil {
		return result
	}
	if name, ok := map[string]string{"**": "** or pow()", "divmod": "divmod()"}[written]; ok {
		written = name
	}
	return Raise(TypeError, "unsupported operand type(s) for %s: '%s' and '%s'", written, TypeName(a), TypeName(b))
}

func isSequence(v Value) bool {
	t := TypeOf(v)
	return t == StrType || t == ListType || t == TupleType
}

// combine applies an operator to collections, or gives nil.
func (in *Interp) combine(op Op, a, b Value) Value {
	switch {
	case op == "+" && isSequence(a):
		return in.concatenate(a, b)
	case op == "*" && isSequence(a):
		return in.repeat(a, b)
	case op == "*" && isSequence(b):
		return in.repeat(b, a)
	case op == "|" && TypeOf(a) == DictType && TypeOf(b) == DictType:
		return (&Dict{}).Update(in, a).Update(in, b)
	case op == "|" && (TypeOf(a) == TypeType || TypeOf(a) == hintType):
		Refuse("A union of types outside an annotation")
	case setOperations[op] != nil:
		if x, y := in.asSet(a), in.asSet(b); x != nil && y != nil {
			return setOperations[op](x, in, y)
		}
	}
	return nil
}

func (in *Interp) concatenate(a, b Value) Value {
	if name := TypeName(a); TypeOf(a) != TypeOf(b) {
		Raise(TypeError, `can only concatenate %s (not "%s") to %s`, name, TypeName(b), name)
	}
	if x, ok := a.(string); ok {
		in.SpendText(len(x) + len(b.(string)))
		return x + b.(string)
	}
	x, _ := AsSequence(a)
	y, _ := AsSequence(b)
	in.SpendItems(len(x) + len(y))
	return likeSequence(a, slices.Concat(x, y))
}

func likeSequence(model Value, items []Value) Value {
	if _, ok := model.(Tuple); ok {
		return Tuple(items)
	}
	return &List{items}
}

func (in *Interp) repeat(v, times Value) Value {
	if !TypeOf(times).Is(IntType) {
		Raise(TypeError, "can't multiply sequence by non-int of type '%s'", TypeName(times))
	}
	n := min(max(ToInt(times), 0), math.MaxInt32)
	if s, ok := v.(string); ok {
		in.SpendText(len(s) * n)
		return strings.Repeat(s, n)
	}
	items, _ := AsSequence(v)
	in.SpendItems(len(items) * n)
	return likeSequence(v, slices.Repeat(items, n))
}

// inPlace gives the result of a op= b, which changes a list, a set or a dict.
func (in *Interp) inPlace(op Op, a, b Value) Value {
	switch x := a.(type) {
	case *List:
		switch op {
		case "+":
			x.extend(in, b)
			return x
		case "*":
			x.Items = in.repeat(x, b).(*List).Items
			return x
		}
	case *Set:
		if y, ok := b.(*Set); ok && !x.frozen && setUpdates[op] != nil {
			setUpdates[op](x, in, y)
			return x
		}
	case *Dict:
		if op == "|" {
			return x.Update(in, b)
		}
	case DictLike:
		Refuse("The operator %s= on a %s", op, TypeOf(a).Name)
	}
	return in.binary(op, a, b, op+"=")
}

// Unary gives op v for "not", "-", "+", "~" and "abs".
func (in *Interp) Unary(op Op, v Value) Value {
	if op == "not" {
		return !in.Truth(v)
	}
	switch x := v.(type) {
	case UnaryOperand:
		if result := x.Unary(in, op); result != NotImplemented {
			return result
		}
	case float64:
		if op != "~" {
			return pick(op == "-", -x, pick(op == "abs", math.Abs(x), x))
		}
	case int, bool, *big.Int:
		if sign, _ := compareNumbers(v, 0); op == "+" || op == "abs" && sign >= 0 {
			return in.calculate("+", v, 0)
		}
		return in.calculate("-", pick(op == "~", -1, 0), v)
	}
	return Raise(TypeError, "bad operand type for %s: '%s'", pick(op == "abs", "abs()", "unary "+op), TypeName(v))
}
