package pyspark

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the PIVOT and UNPIVOT of spark.sql, which become the DataFrame's methods of those names.

// maxPivots bounds the work, since the statement is read again after each.
const maxPivots = 20

// withoutPivots writes a name in place of each PIVOT and UNPIVOT, and adds its frame to frames.
func (s *Session) withoutPivots(source string, frames map[string]*query.Frame) string {
	if !strings.Contains(strings.ToUpper(source), "PIVOT") {
		return source
	}
	for done := 0; ; done++ {
		pivot, err := syntax.FirstPivot(source)
		switch {
		case err != nil:
			s.fail(s.env.Session.Reword(err, spark.Parse))
		case pivot == nil:
			return source
		case done == maxPivots:
			py.Exceed("A statement can have at most %d PIVOT and UNPIVOT clauses.", maxPivots)
		}
		isUnpivot, name := pivot.Aggregates == nil, "pivoted"
		for strings.Contains(strings.ToLower(source), name) {
			name += "_again"
		}
		frames[name] = pick(isUnpivot, s.sqlUnpivot, s.sqlPivot)(s.pivotInput(source, pivot, frames), source, pivot)
		source = source[:pivot.Span.Start] + name + source[pivot.Span.End:]
	}
}

func (s *Session) pivotInput(source string, pivot *syntax.Pivot, frames map[string]*query.Frame) *query.Frame {
	var name string
	switch from := pivot.Source.(type) {
	case *syntax.TableRef:
		name = cmp.Or(from.Alias.Name.Text, from.Name.Text)
	case *syntax.Derived:
		name = from.Alias.Name.Text
	default:
		py.Refuse("PIVOT or UNPIVOT of anything but a table or a subquery")
	}
	sql := "SELECT * FROM " + pivot.Source.Pos().Text(source)
	if len(pivot.With) > 0 {
		sql = "WITH " + strings.Join(query.Map(pivot.With, func(cte syntax.CTE) string { return cte.Span.Text(source) }), ",\n") + "\n" + sql
	}
	f := s.env.SQL(sql, s.env.Statement(sql).(*syntax.Query), frames)
	if name != "" {
		return s.env.Alias(f, name)
	}
	return f
}

func (s *Session) sqlPivot(f *query.Frame, source string, pivot *syntax.Pivot) *query.Frame {
	aggregates := query.Map(pivot.Aggregates, func(item syntax.SelectItem) *query.Expr { return s.env.Parse(item.Span.Text(source)) })
	if i := slices.IndexFunc(aggregates, func(e *query.Expr) bool { return !e.HasAggregate() }); i >= 0 {
		s.fail(spark.Analysis.Errorf("_LEGACY_ERROR_TEMP_1006", "Aggregate expression required for pivot, but '%s' did not appear in any aggregate function.", aggregates[i]).
			Hintf("If each cell has one row, write max or first around it."))
	}
	g := &grouped{frame: f, pivot: s.env.Named(query.Quote(pivot.For.Text))}
	g.keys = s.env.Unread(f, append(aggregates, g.pivot))
	isText := s.env.Describe(f, g.pivot)[0].Type.Kind == table.Varchar
	for _, item := range pivot.In {
		literal, ok := item.Expr.(*syntax.Literal)
		if !ok || literal.Kind > syntax.DateLiteral {
			s.fail(diag.Unsupportedf(diag.Span{}, "the value %s in PIVOT", item.Expr.Pos().Text(source)))
		}
		value, isNull := s.env.Parse(literal.Span.Text(source)), literal.Kind == syntax.NullLiteral
		if isText && literal.Kind != syntax.StringLiteral {
			value = query.Cast(value, "STRING")
		}
		g.values = append(g.values, pivotValue{cmp.Or(item.Alias.Text, pick(isNull, "null", literal.Text)), value, isNull})
	}
	return s.group(g, aggregates)
}

func (s *Session) sqlUnpivot(f *query.Frame, source string, pivot *syntax.Pivot) *query.Frame {
	values := query.Map(pivot.In, func(item syntax.SelectItem) *query.Expr { return s.env.Parse(item.Span.Text(source)) })
	long := s.unpivoted(f, s.env.Unread(f, values), values, pivot.For.Text, pivot.Value.Text)
	if pivot.KeepsNulls {
		return long
	}
	return s.env.Filter(long, isNotNull(long.Columns[len(long.Columns)-1].Ref()))
}
