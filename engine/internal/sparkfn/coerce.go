package sparkfn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// digitsOf is the decimal that holds each integral type.
var digitsOf = map[table.Kind]int{table.TinyInt: 3, table.SmallInt: 5, table.Integer: 10, table.BigInt: 20}

func asDecimal(t spark.Type) spark.Type {
	if t.IsIntegral() {
		return spark.Decimal(digitsOf[t.Kind], 0)
	}
	return t
}

// widerType is the type that holds the values of two others. It reports false if there is none.
func widerType(a, b spark.Type, legacy bool) (spark.Type, bool) {
	t, ok := wider(a.NotNull(), b.NotNull(), legacy)
	if !ok {
		t, ok = wider(b.NotNull(), a.NotNull(), legacy)
	}
	return t.OrNull(a.Nullable || b.Nullable), ok
}

func wider(a, b spark.Type, legacy bool) (spark.Type, bool) {
	switch {
	case a.Equal(b), b.Kind == table.Null:
		return a, true
	case a.IsIntegral() && b.IsIntegral():
		return spark.Of(max(a.Kind, b.Kind)), true
	case a.Kind == table.Float && b.IsIntegral() && legacy:
		return a, true
	case a.IsFloat() && b.IsNumeric() && (a.Kind == table.Double || !legacy || !b.IsIntegral()):
		return double, true
	case a.Kind == table.Decimal && (b.Kind == table.Decimal || b.IsIntegral()):
		b = asDecimal(b)
		whole := max(a.Width-a.Scale, b.Width-b.Scale)
		scale := min(max(a.Scale, b.Scale), table.MaxDecimalWidth-whole)
		return spark.Decimal(whole+scale, scale), true
	case a.Kind == table.Timestamp && b.Kind == table.Date:
		return a, true
	case a.Kind == table.Interval && b.Kind == table.Interval:
		return spark.Interval(min(a.From, b.From), max(a.To, b.To)), a.IsMonths() == b.IsMonths()
	case a.Kind == table.Varchar && b.IsAtomic():
		return besideText(b, legacy)
	case a.Kind == b.Kind && !a.IsAtomic() && len(a.Fields) == len(b.Fields) && a.Vector == b.Vector:
		a.Fields = slices.Clone(a.Fields)
		for i, field := range b.Fields {
			var ok bool
			if a.Fields[i].Type, ok = widerType(a.Fields[i].Type, field.Type, legacy); !ok || !strings.EqualFold(a.Fields[i].Name, field.Name) {
				return a, false
			}
		}
		return a, true
	}
	return a, false
}

// besideText is the type that text and another plain type meet in.
func besideText(t spark.Type, legacy bool) (spark.Type, bool) {
	switch {
	case legacy:
		return text, t.Kind != table.Boolean
	case t.IsIntegral():
		return long, true
	case t.IsNumeric():
		return double, true
	}
	return t, t.Kind != table.Interval
}

// As casts a value as Spark does unasked, so it keeps its name.
func (c *Call) As(v Value, to spark.Type) Value {
	if v.Type.Like(to) {
		return v
	}
	cast := c.Convert(v, to, false)
	cast.Name, cast.Label, cast.literal = v.Name, v.Label, v.literal
	return cast
}

// widen is As, but leaves unwritten a cast that DuckDB makes by itself when the value meets one of the wider type.
func (c *Call) widen(v Value, to spark.Type) Value {
	from := v.Type
	unasked := from.Kind == table.Null || from.Kind == table.Date && to.Kind == table.Timestamp ||
		(from.Kind == table.Integer || from.Kind == table.BigInt || from.Kind == table.Decimal) && (to.Kind == table.BigInt || to.Kind == table.Decimal || to.Kind == table.Double)
	if !unasked {
		return c.As(v, to)
	}
	v.Type = to.NotNull().OrNull(from.Nullable)
	return v
}

// Common finds the type that holds several values. It reports false if there is none.
func (c *Call) Common(values []Value) (common spark.Type, ok bool) {
	// Text comes first, so that it meets each of the others in turn.
	isText := func(v Value) bool { return v.Type.Kind == table.Varchar }
	common, ok = spark.Of(table.Null), true
	if slices.ContainsFunc(values, isText) {
		common = text
	}
	for i := 0; ok && i < len(values); i++ {
		common, ok = widerType(common, values[i].Type, c.Legacy)
	}
	return common, ok
}

// unify casts the values that meet in the expression with a name to their common type.
func (c *Call) unify(name string, values ...Value) ([]Value, spark.Type) {
	common, ok := c.Common(values)
	if !ok {
		types := joined(values, func(v Value) string { return `"` + v.Type.SQL() + `"` })
		c.Mismatch("DATA_DIFF_TYPES", name, fmt.Sprintf("Input to `%s` should all be the same type, but it's (%s).", c.Name, types), "Cast the values to one type.")
	}
	unified := make([]Value, len(values))
	for i, v := range values {
		unified[i] = c.widen(v, common)
	}
	if !slices.ContainsFunc(unified, func(v Value) bool { return v.Expr.Type.Kind == common.Kind }) && len(unified) > 0 {
		unified[0] = c.Firm(unified[0])
	}
	return unified, common.NotNull()
}
