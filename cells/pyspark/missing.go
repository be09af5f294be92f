package pyspark

import (
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the methods for missing values.

func defineMissingValues() {
	steps{
		"fillna(value, subset=None)":                  (*Session).fillna,
		"dropna(how='any', thresh=None, subset=None)": (*Session).dropna,
		"replace(to_replace, value=..., subset=None)": (*Session).replace,
	}.add()
}

// subset gives the columns that a list names, or all for None.
func (s *Session) subset(f *query.Frame, names py.Value) (columns []*query.Column) {
	if names == nil {
		return f.Columns
	}
	for _, name := range texts("subset", oneOrMany(names)) {
		columns = append(columns, s.env.Called(f, s.env.Describe(f, s.env.Named(name))[0].Name)...)
	}
	return columns
}

// suits reports whether a value is of a column's family: numbers, text or booleans.
func suits(v py.Value, t spark.Type) bool {
	switch v.(type) {
	case bool:
		return t.Kind == table.Boolean
	case string:
		return t.Kind == table.Varchar
	}
	return t.IsNumeric()
}

func checkScalar(argument string, v py.Value) {
	switch v.(type) {
	case bool, int, float64, string:
	default:
		value.WrongType("NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_STR", argument, "a bool, dict, float, int or str", v, "To fill from a column, write coalesce(a, b).")
	}
}

// typed is a constant of a column's type.
func (s *Session) typed(v py.Value, t spark.Type) *query.Expr {
	if n, ok := v.(int); ok && t.Kind == table.Double {
		v = float64(n)
	}
	e := s.lit(v)
	if n, ok := v.(int); value.Infer(s.in, v).Kind == t.Kind || ok && t.Kind == table.Integer && max(n, -n) <= math.MaxInt32 {
		return e
	}
	return query.Cast(e, t.SQL())
}

// changed is f with an expression in place of some of its columns.
func (s *Session) changed(f *query.Frame, changes map[*query.Column]*query.Expr) *query.Frame {
	return s.env.Select(f, query.Map(f.Columns, func(c *query.Column) *query.Expr {
		if e, ok := changes[c]; ok {
			return e.As(c.Name)
		}
		return c.Ref()
	}))
}

func (s *Session) fillna(f *query.Frame, a []py.Value) *query.Frame {
	changes := map[*query.Column]*query.Expr{}
	fill := func(c *query.Column, v py.Value) {
		present := c.Ref()
		if c.Type.IsFloat() {
			present = query.Call("nanvl", present, query.Cast(query.Literal("NULL"), c.Type.SQL()))
		}
		changes[c] = query.Call("coalesce", present, s.typed(v, c.Type))
	}
	if dict, ok := py.Plain(a[0]).(*py.Dict); ok {
		for name, v := range dict.All() {
			checkScalar("value", v)
			fill(s.subset(f, name)[0], v)
		}
		return s.changed(f, changes)
	}
	checkScalar("value", a[0])
	for _, c := range s.subset(f, a[1]) {
		if suits(a[0], c.Type) {
			fill(c, a[0])
		}
	}
	filled := s.changed(f, changes)
	for i, c := range f.Columns {
		if changes[c] != nil && c.Type.IsNumeric() && !c.Type.IsFloat() {
			filled.Columns[i].Type.Nullable = c.Type.Nullable // Spark casts the value from a double, which might give NULL
		}
	}
	return filled
}

// isPresent is whether a value is neither NULL nor NaN.
func isPresent(c *query.Column) *query.Expr {
	if c.Type.IsFloat() {
		return query.All(isNotNull(c.Ref()), not(query.Call("isnan", c.Ref())))
	}
	return isNotNull(c.Ref())
}

func (s *Session) dropna(f *query.Frame, a []py.Value) *query.Frame {
	if a[0] != "any" && a[0] != "all" {
		value.Raise(value.ValueError.Errorf("VALUE_NOT_ANY_OR_ALL", "Value for `how` must be 'any' or 'all', got '%s'.", s.in.Str(a[0])))
	}
	present := query.Map(s.subset(f, a[2]), isPresent)
	least := pick(a[0] == "any", len(present), 1)
	if a[1] != nil {
		least = whole("thresh", a[1])
	}
	if len(present) == 0 {
		return s.env.Filter(f, s.lit(least <= 0))
	}
	if least == len(present) {
		return s.env.Filter(f, query.All(present...))
	}
	count := query.Cast(present[0], "INT")
	for _, e := range present[1:] {
		count = operators["+"].of(count, query.Cast(e, "INT"))
	}
	return s.env.Filter(f, operators[">="].of(count, s.lit(least)))
}

func (s *Session) replace(f *query.Frame, a []py.Value) *query.Frame {
	var olds, news []py.Value
	if dict, ok := py.Plain(a[0]).(*py.Dict); ok {
		for old, v := range dict.All() {
			olds, news = append(olds, old), append(news, v)
		}
	} else if olds, news = oneOrMany(a[0]), oneOrMany(a[1]); a[1] == py.Absent {
		value.Raise(value.TypeError.Errorf("ARGUMENT_REQUIRED", "Argument `value` is required when `to_replace` is not a dict."))
	} else if _, isList := py.AsSequence(a[1]); !isList {
		news = slices.Repeat(news, len(olds))
	}
	if len(olds) != len(news) {
		value.Raise(value.ValueError.Errorf("LENGTH_SHOULD_BE_THE_SAME", "to_replace and value should be of the same length, got %d and %d.", len(olds), len(news)))
	}
	for i, old := range olds {
		checkScalar("to_replace", old)
		if family := value.Infer(s.in, olds[0]); !suits(old, family) || news[i] != nil && !suits(news[i], family) {
			value.Raise(value.ValueError.Errorf("MIXED_TYPE_REPLACEMENT", "Mixed type replacements are not supported."))
		}
	}
	changes := map[*query.Column]*query.Expr{}
	for _, c := range s.subset(f, a[2]) {
		if len(olds) == 0 || !suits(olds[0], c.Type) {
			continue
		}
		var branches []*query.Expr
		for i, old := range olds {
			branches = append(branches, query.Equal(c.Ref(), s.lit(old)), s.typed(news[i], c.Type))
		}
		changes[c] = query.Case(append(branches, c.Ref())...)
	}
	return s.changed(f, changes)
}
