package pyspark

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// grouped is a GroupedData.
type grouped struct {
	frame    *query.Frame
	keys     []*query.Expr
	grouping string // ROLLUP, CUBE or empty
	pivot    *query.Expr
	values   []pivotValue
}

// pivotValue is a value that gets a column of its own.
type pivotValue struct {
	name   string
	value  *query.Expr
	isNull bool
}

var groupedType = &py.Type{Name: "GroupedData", Module: "pyspark.sql.group",
	Lacks: "apply applyInArrow applyInPandas applyInPandasWithState cogroup transformWithState transformWithStateInPandas"}

func (*grouped) Type() *py.Type { return groupedType }

// maxPivotValues is Spark's own limit.
const maxPivotValues = 10_000

func defineGrouping() {
	for names, grouping := range map[string]string{"groupBy|groupby": "", "rollup": "ROLLUP", "cube": "CUBE"} {
		methods[*dataFrame]{names + "(*cols)": func(s *Session, df *dataFrame, a []py.Value) py.Value {
			return &grouped{frame: df.frame, keys: s.keys(df.frame, a[0]), grouping: grouping}
		}}.addTo(dataFrameType)
	}
	all := methods[*grouped]{
		"agg(*exprs)": func(s *Session, g *grouped, a []py.Value) py.Value { return &dataFrame{frame: s.agg(g, a)} },
		"count()": func(s *Session, g *grouped, _ []py.Value) py.Value {
			return &dataFrame{frame: s.group(g, []*query.Expr{query.CountAll().As("count")})}
		},
		"pivot(pivot_col, values=None)": (*Session).pivot,
	}
	for names, function := range map[string]string{"sum": "sum", "avg|mean": "avg", "min": "min", "max": "max"} {
		all[names+"(*cols)"] = func(s *Session, g *grouped, a []py.Value) py.Value {
			return &dataFrame{frame: s.group(g, query.Map(s.numericColumns(g.frame, a[0].(py.Tuple)), func(e *query.Expr) *query.Expr { return query.Call(function, e) }))}
		}
	}
	all.addTo(groupedType)
}

// numericColumns gives the named columns, or with no names all that are numbers.
func (s *Session) numericColumns(f *query.Frame, names []py.Value) (found []*query.Expr) {
	for _, name := range names {
		if c, ok := name.(*column); ok {
			value.Raise(value.TypeError.Errorf("NOT_ITERABLE", "Column is not iterable.").Hintf("This method takes names. For %s, write agg(F.sum(…)).", c.expr))
		}
		if found = append(found, s.named(name)); !s.env.Describe(f, found[len(found)-1])[0].Type.IsNumeric() {
			s.fail(spark.Analysis.Errorf("_LEGACY_ERROR_TEMP_1323", `"%s" is not a numeric column. Aggregation function can only be applied on a numeric column.`, name).
				Hintf("agg(F.max(…)) takes a column of any type."))
		}
	}
	for _, c := range f.Columns {
		if len(names) == 0 && c.Type.IsNumeric() {
			found = append(found, c.Ref())
		}
	}
	return found
}

var aggregateSynonyms = map[string]string{"mean": "avg", "average": "avg", "std": "stddev", "size": "count"}

func (s *Session) agg(g *grouped, a []py.Value) *query.Frame {
	args := a[0].(py.Tuple)
	if len(args) == 0 {
		py.Raise(py.AssertionError, "exprs should not be empty")
	}
	dict, isDict := py.Plain(args[0]).(*py.Dict)
	if !isDict {
		if slices.ContainsFunc(args, func(v py.Value) bool { return !isColumn(v) }) {
			py.Raise(py.AssertionError, "all exprs should be Column")
		}
		aggregates := query.Map(args, s.named)
		if g.pivot != nil && slices.ContainsFunc(aggregates, (*query.Expr).CountsStar) {
			s.fail(spark.Analysis.Errorf("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' in Pivot.").Hintf("After pivot, count rows with .count() or F.count(F.lit(1))."))
		}
		return s.group(g, aggregates)
	}
	var aggregates []*query.Expr
	for name, function := range dict.All() {
		function := strings.ToLower(text("exprs", function))
		if strings.ContainsFunc(function, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
			s.fail(spark.Analysis.Errorf("UNRESOLVED_ROUTINE", "Cannot resolve routine `%s`.", function))
		}
		aggregates = append(aggregates, aggregate(cmp.Or(aggregateSynonyms[function], function), s.named(name)))
	}
	return s.group(g, aggregates)
}

func (s *Session) pivot(g *grouped, a []py.Value) py.Value {
	if g.pivot != nil || g.grouping != "" {
		py.Refuse("pivot after pivot, rollup or cube")
	}
	pivoted := *g
	pivoted.pivot = s.env.Named(text("pivot_col", a[0]))
	keys := s.env.Select(g.frame, []*query.Expr{pivoted.pivot})
	var values []py.Value
	if a[1] != nil {
		values = s.in.Collect(a[1])
	} else {
		for _, row := range s.collect(s.env.Sort(s.env.Dedupe(keys, keys.Columns), keys.Refs(), false), maxPivotValues+1).Items {
			values = append(values, row.(*value.Row).Values[0])
		}
	}
	if len(values) > maxPivotValues {
		py.Exceed("A pivot can have at most %d values.", maxPivotValues)
	}
	pivoted.values = query.Map(values, func(v py.Value) pivotValue { return pivotValue{s.pivotName(v), s.lit(v), v == nil} })
	return &pivoted
}

func (s *Session) group(g *grouped, aggregates []*query.Expr) *query.Frame {
	whole := s.env.Group(g.frame, g.keys, aggregates, g.grouping)
	if g.pivot == nil {
		return whole
	}
	fields := whole.Fields()[len(whole.Columns)-len(aggregates):]
	// Where all results have a fixed size, Spark aggregates first and spreads afterwards, so a cell with no rows is NULL even for count.
	spreadsLast := !slices.ContainsFunc(fields, func(f spark.Field) bool { return !f.Type.IsNumeric() && f.Type.Kind != table.Boolean })
	var cells []*query.Expr
	for _, v := range g.values {
		matches := pick(v.isNull, nullSafeEqual, operators["=="]).of(g.pivot, v.value)
		for i, field := range fields {
			cell := aggregates[i].Only(matches)
			if spreadsLast && (!field.Type.Nullable || !aggregates[i].IsAggregate()) {
				cell = query.Case(operators[">"].of(query.CountAll().Only(matches), query.Literal("0")), cell)
			}
			cells = append(cells, cell.As(v.name+pick(len(fields) > 1, "_"+field.Name, "")))
		}
	}
	return s.env.Group(g.frame, g.keys, cells, "")
}

func (s *Session) pivotName(v py.Value) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return spark.FloatText(v, 64)
	}
	return s.in.Str(v)
}
