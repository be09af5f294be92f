package fn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// Costs of implicit casts. They are DuckDB's, as they decide which signature wins.
const (
	usualCost       = 110
	anyCost         = 200
	textLiteralCost = 20
	literalDiscount = 90
)

var targetCosts = map[table.Kind]int{
	kBigInt: 101, kInt: 102, table.HugeInt: 103, kDouble: 104, table.Decimal: 105,
	kStamp: 120, kStampTZ: 123, kText: 149, kList: 160, table.Struct: 160,
}

// integerDigits is the width of the DECIMAL that stands for each integer type.
var integerDigits = map[table.Kind]int{
	table.TinyInt: 3, table.SmallInt: 5, kInt: 10, kBigInt: 19, table.HugeInt: 38,
	table.UTinyInt: 3, table.USmallInt: 5, table.UInteger: 10, table.UBigInt: 20,
}

func asDecimal(t table.Type) table.Type {
	if t.Kind == table.Decimal {
		return t
	}
	return table.DecimalOf(integerDigits[t.Kind], 0)
}

func (a Arg) isTextLiteral() bool { return a.Literal && a.Type.Kind == kText }

// isLiteralOf reports whether a is a bare integer that an integer type can hold.
func (a Arg) isLiteralOf(t table.Type) bool {
	return a.Literal && a.Const != nil && a.Type.IsInteger() && t.IsInteger() && boundsOf(t).holds(a.Const.Wides()[0])
}

func castCost(from Arg, to table.Kind) (int, bool) {
	cost := cmp.Or(targetCosts[to], usualCost)
	switch {
	case to == kAny:
		return anyCost, true
	case from.Type.Kind == to:
		return 0, true
	case from.isTextLiteral():
		return textLiteralCost, to != table.Decimal && to != kList && to != table.Struct
	case from.isLiteralOf(to.Type()):
		return cost - literalDiscount, true
	}
	return cost, widens(from.Type, to.Type())
}

// widens reports whether DuckDB casts between two different kinds unasked.
func widens(from, to table.Type) bool {
	switch {
	case from.IsInteger() && to.IsInteger():
		least, greatest := from.Bounds()
		return boundsOf(to).holds(least) && boundsOf(to).holds(greatest)
	case from.IsNumeric():
		return to.IsNumeric() && to.Kind >= max(from.Kind, table.Decimal)
	case from.Kind == kDate, from.Kind == kStamp:
		return to.Kind == kStamp || to.Kind == kStampTZ
	}
	return from.Kind == table.Null
}

// castsImplicitly reports whether an argument is cast to a type without being asked.
func castsImplicitly(from Arg, to table.Type) bool {
	switch {
	case from.isTextLiteral():
		return true
	case from.Type.Kind == to.Kind && to.Fields != nil:
		return slices.EqualFunc(from.Type.Fields, to.Fields, func(a, b table.Field) bool {
			return castsImplicitly(Arg{Type: a.Type}, b.Type)
		})
	}
	_, ok := castCost(from, to.Kind)
	return ok
}

// Common is the type that holds all of some values, as the branches of a CASE.
func Common(args ...Arg) (table.Type, error) {
	if len(args) == 0 {
		return table.Null.Type(), nil
	}
	common := args[0]
	for _, arg := range args[1:] {
		merged, ok := merging{}.args(common, arg)
		if !ok {
			return merged, invalid("Values of the types %s and %s cannot be mixed here.", common.Type, arg.Type).
				Coded("type-mismatch").Hintf("CAST one of them to the type of the other.")
		}
		common = Arg{Type: merged}
	}
	return common.Type, nil
}

// Comparable is the type in which = compares two values.
func Comparable(a, b Arg) (table.Type, error) {
	return comparedAs([]Arg{a, b}, true)
}

// Related is the type in which a value is compared with a subquery's rows. It is stricter than Comparable.
func Related(a, b Arg) (table.Type, error) {
	return comparedAs([]Arg{a, b}, false)
}

// comparedAs is the type in which values are compared. Equality takes any pair
// of types, and leaves it to the cast to fail; an order needs related types.
func comparedAs(args []Arg, equality bool) (table.Type, error) {
	common := args[0]
	for _, arg := range args[1:] {
		merged, ok := merging{forced: equality, comparing: true}.args(common, arg)
		if !ok || !CanCast(common.Type, merged) || !CanCast(arg.Type, merged) {
			return merged, incomparable(common.Type, arg.Type)
		}
		common = Arg{Type: merged}
	}
	return common.Type, nil
}

// Union is the type of a column of a set operation. Unrelated types still get one.
func Union(a, b table.Type) table.Type {
	merged, _ := merging{forced: true}.types(a, b)
	return merged
}

// merging finds one type for two.
type merging struct {
	forced    bool // of unrelated types, pick one
	comparing bool // keep every decimal place, and read text as the other type
}

func (m merging) args(a, b Arg) (table.Type, bool) {
	switch {
	case a.isTextLiteral() && b.Type.Kind != table.Null, a.isLiteralOf(b.Type) && !b.Literal:
		return b.Type, true
	case b.isTextLiteral() && a.Type.Kind != table.Null, b.isLiteralOf(a.Type) && !a.Literal:
		return a.Type, true
	case m.comparing && a.Type.Kind == kText && b.Type.Kind != kText && b.Type.Kind != table.Null:
		return b.Type, m.forced
	case m.comparing && b.Type.Kind == kText && a.Type.Kind != kText && a.Type.Kind != table.Null:
		return a.Type, m.forced
	}
	return m.types(a.Type, b.Type)
}

func (m merging) types(a, b table.Type) (table.Type, bool) {
	if a.Kind == b.Kind && a.Fields != nil {
		return m.nested(a, b)
	}
	if precedence(a) > precedence(b) {
		a, b = b, a
	}
	switch {
	case a.IsExact() && b.Kind == table.Decimal:
		return m.decimals(a, b), true
	case a.Kind == b.Kind, widens(a, b), a.Kind == kBool && b.IsInteger():
		return b, true
	case a.IsInteger() && b.IsInteger():
		holdsBoth := func(k table.Kind) bool { return widens(a, k.Type()) && widens(b, k.Type()) }
		return signedKinds[slices.IndexFunc(signedKinds, holdsBoth)].Type(), true
	}
	return b, m.forced
}

// precedence orders types by which of two wins when one must.
func precedence(t table.Type) int {
	order := [...]table.Kind{
		table.Null, kBool, table.TinyInt, table.UTinyInt, table.SmallInt, table.USmallInt, kInt, table.UInteger,
		kBigInt, table.UBigInt, table.HugeInt, table.Decimal, table.Float, kDouble,
		kTime, kDate, kStamp, kStampTZ, kInterval, kText, table.Struct, kList,
	}
	return slices.Index(order[:], t.Kind)
}

func (m merging) decimals(a, b table.Type) table.Type {
	whole, scale := decimalSpan(asDecimal(a), b)
	if a.Kind == table.Decimal && !m.comparing {
		scale = min(scale, table.MaxDecimalWidth-whole)
	}
	return cappedDecimal(whole+scale, scale)
}

// decimalSpan is the most digits that two decimals have before the point, and after it.
func decimalSpan(a, b table.Type) (whole, scale int) {
	return max(a.Width-a.Scale, b.Width-b.Scale), max(a.Scale, b.Scale)
}

func cappedDecimal(width, scale int) table.Type {
	return table.DecimalOf(min(width, table.MaxDecimalWidth), scale)
}

// nested merges two lists or two structs: by name if both have names, else by position.
func (m merging) nested(a, b table.Type) (table.Type, bool) {
	if a.IsTuple() {
		a, b = b, a
	}
	byName := a.Kind == table.Struct && !b.IsTuple()
	if !byName && len(a.Fields) != len(b.Fields) {
		return a, false
	}
	merged := table.Type{Kind: a.Kind, Fields: slices.Clone(a.Fields)}
	for i, field := range b.Fields {
		if byName {
			i = fieldIndex(a, field.Name)
		}
		if i < 0 {
			merged.Fields = append(merged.Fields, field)
			continue
		}
		var ok bool
		if merged.Fields[i].Type, ok = m.types(a.Fields[i].Type, field.Type); !ok {
			return a, false
		}
	}
	return merged, true
}

func fieldIndex(t table.Type, name string) int {
	return slices.IndexFunc(t.Fields, func(f table.Field) bool { return strings.EqualFold(f.Name, name) })
}
