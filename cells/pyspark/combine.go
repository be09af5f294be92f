package pyspark

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the methods that take a second DataFrame, and unpivot.

func defineCombinations() {
	all := steps{
		"join(other, on=None, how=None)": (*Session).join,
		"crossJoin(other)": func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Join(f, frameOf("other", a[0]), nil, "cross")
		},
		"unionByName(other, allowMissingColumns=False)":                  (*Session).unionByName,
		"unpivot|melt(ids, values, variableColumnName, valueColumnName)": (*Session).unpivot,
	}
	for names, operation := range map[string]string{
		"union|unionAll": unionAll, "intersect": "INTERSECT", "intersectAll": "INTERSECT ALL", "subtract": "EXCEPT", "exceptAll": "EXCEPT ALL",
	} {
		all[names+"(other)"] = func(s *Session, f *query.Frame, a []py.Value) *query.Frame {
			return s.env.Combine(f, frameOf("other", a[0]), operation)
		}
	}
	all.add()
}

const unionAll = "UNION ALL"

func (s *Session) join(f *query.Frame, a []py.Value) *query.Frame {
	other, how := frameOf("other", a[0]), text("how", pick[py.Value](a[2] == nil, "inner", a[2]))
	if a[1] == nil {
		return s.env.Join(f, other, nil, how)
	}
	on := oneOrMany(a[1])
	if !slices.ContainsFunc(on, isColumn) {
		return s.env.JoinUsing(f, other, texts("on", on), how)
	}
	return s.env.Join(f, other, query.All(query.Map(on, func(v py.Value) *query.Expr { return onlyColumn("on", v) })...), how)
}

func (s *Session) unionByName(f *query.Frame, a []py.Value) *query.Frame {
	other, mayLack := frameOf("other", a[0]), s.in.Truth(a[1])
	has := func(f *query.Frame, name string) bool {
		return slices.ContainsFunc(f.Columns, func(c *query.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	null := func(c *query.Column) *query.Expr {
		return query.Cast(query.Literal("NULL"), c.Type.AllNullable().SQL()).As(c.Name)
	}
	left := f.Refs()
	right := query.Map(f.Columns, func(c *query.Column) *query.Expr {
		if mayLack && !has(other, c.Name) {
			return null(c)
		}
		return s.env.Called(other, c.Name)[0].Ref()
	})
	for _, c := range other.Columns {
		if has(f, c.Name) {
			continue
		}
		if right = append(right, c.Ref()); mayLack {
			left = append(left, null(c))
		}
	}
	return s.env.Combine(s.env.Select(f, left), s.env.Select(other, right), unionAll)
}

func (s *Session) unpivot(f *query.Frame, a []py.Value) *query.Frame {
	ids := query.Map(oneOrMany(a[0]), s.named)
	var idNames []string
	if len(ids) > 0 {
		idNames = s.env.Select(f, ids).Names()
	}
	var values []*query.Expr
	if a[1] != nil {
		values = query.Map(oneOrMany(a[1]), s.named)
	}
	for _, c := range f.Columns {
		if a[1] == nil && !slices.Contains(idNames, c.Name) {
			values = append(values, c.Ref())
		}
	}
	if len(values) == 0 {
		s.fail(spark.Analysis.Errorf("UNPIVOT_REQUIRES_VALUE_COLUMNS", "At least one value column needs to be specified for UNPIVOT, all columns specified as ids."))
	}
	return s.unpivoted(f, ids, values, text("variableColumnName", a[2]), text("valueColumnName", a[3]))
}

// unpivoted explodes each row into a struct for each of the value columns.
func (s *Session) unpivoted(f *query.Frame, ids, values []*query.Expr, nameColumn, valueColumn string) *query.Frame {
	fields := s.env.Describe(f, values...)
	pairs := make([]*query.Expr, len(values))
	for i, field := range fields {
		if (field.Type.Kind == table.Varchar) != (fields[0].Type.Kind == table.Varchar) {
			s.fail(spark.Analysis.Errorf("UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "Unpivot value columns must share a least common type, some types do not.").Hintf("Cast them to one type."))
		}
		pairs[i] = query.Call("struct", s.lit(field.Name).As("name"), values[i].As("value"))
	}
	long := s.env.Select(f, append(ids, query.Call("explode", query.Call("array", pairs...)).As("pair")))
	refs := long.Refs()
	part := func(field, name string) *query.Expr {
		return query.Operator(".", "§."+field, query.Atom, refs[len(refs)-1]).As(name)
	}
	return s.env.Select(long, append(refs[:len(refs)-1:len(refs)-1], part("name", nameColumn), part("value", valueColumn)))
}
