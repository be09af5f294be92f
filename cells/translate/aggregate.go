package translate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Aggregates that PySpark has under the same name, and whose arguments are columns.
const (
	sharedAggregates = `count sum avg min max bool_and bool_or stddev_samp stddev_pop var_samp var_pop covar_samp covar_pop corr
		regr_slope regr_intercept regr_r2 regr_avgx regr_avgy regr_sxx regr_syy regr_sxy regr_count product mode`
	sparkAggregates = `mean stddev std variance count_if collect_list collect_set array_agg max_by min_by median percentile percentile_approx approx_percentile
		approx_count_distinct skewness kurtosis every some bit_and bit_or bit_xor try_sum try_avg listagg string_agg`
)

func among(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

func (t *translator) isAggregate(e syntax.Expr) bool {
	c, ok := e.(*syntax.Call)
	if !ok || c.Over != nil {
		return false
	}
	f, known := fn.Lookup(c.Name.Text)
	return known && f.Class == fn.Aggregate || isGrouping(c.Name.Text) || t.isSpark() && among(sparkAggregates+" first_value last_value", fold(c.Name.Text))
}

// summary is a call of an aggregate or of a window function.
type summary struct {
	use
	scope      scope
	syntax     *syntax.Call
	filter     *value
	window     *window // nil without OVER
	mayBeEmpty bool
}

func (s scope) summary(e *syntax.Call) value {
	c := summary{use: use{s.translator, s.canonical(e), nil, e.Span}, syntax: e, mayBeEmpty: s.mayBeEmpty}
	s.inRow = s.inRow || e.Over == nil
	c.scope = s
	for _, arg := range e.Args {
		if !isA[*syntax.Star](arg) {
			c.args = append(c.args, s.expr(arg))
		}
	}
	if isGrouping(c.name) && c.args != nil {
		return groupingBits(c.args)
	}
	if e.Within && len(e.OrderBy) == 1 && (strings.HasPrefix(c.name, "quantile") || strings.HasPrefix(c.name, "percentile") || c.name == "mode") {
		if e.OrderBy[0].Direction == syntax.Descending {
			refuse(e.Span, "WITHIN GROUP in descending order")
		}
		c.args = slices.Insert(c.args, 0, s.expr(e.OrderBy[0].Expr))
		c.name = strings.Replace(c.name, "percentile_", "quantile_", 1)
	}
	over := ""
	if e.Over != nil {
		c.window, over = s.window(e.Over, c.name), " OVER (ORDER BY 1 + 1)"
		c.mayBeEmpty = c.window.mayBeEmpty()
	}
	if e.Filter != nil {
		c.filter, c.mayBeEmpty = new(s.condition(e.Filter)), true
	}
	known := s.infer(value{}, c.args, func(args []string) string { return call(c.name)(args) + over }).facts
	if fixed, ok := map[string]table.Kind{"count": table.BigInt, "row_number": table.BigInt, "rank": table.BigInt, "dense_rank": table.BigInt}[c.name]; ok {
		known = typed(fixed)
	}
	switch {
	case among(ranking, c.name):
		known.notNull, known.positive = c.name != "ntile" || len(c.args) == 1 && c.args[0].notNull, c.name != "percent_rank"
	case c.name == "count":
		known.notNull, known.positive = true, !c.mayBeEmpty && (c.args == nil || c.args[0].notNull)
	case len(c.args) == 0:
		refuse(e.Span, "%s with no argument", c.name)
	case among("sum avg min max first last first_value last_value", c.name):
		known.notNull, known.positive = c.args[0].notNull && !c.mayBeEmpty, c.args[0].positive
	case among("lag lead", c.name):
		known.positive = c.args[0].positive && len(c.args) < 3
	}
	if c.window != nil && among(ranking+" lag lead nth_value", c.name) {
		return c.positional().with(known)
	}
	return c.aggregate().with(known)
}

// over fills a template of one aggregate and puts it over the window, if there is one.
func (c summary) over(template string, args ...value) value {
	v := fill(template, args...)
	if c.window == nil {
		return v
	}
	return c.window.apply(v, template, args)
}

// kept is NULL on the rows that FILTER drops.
func (c summary) kept(v value) value {
	if c.filter == nil {
		return v
	}
	return value{code: "F"}.method("when", c.filter.code, v.operand(comparison)).with(facts{typ: v.typ, typed: v.typed})
}

func (c summary) aggregate() value {
	args, distinct := mapped(c.args, c.kept), c.syntax.Distinct && !among("min max bool_and bool_or", c.name)
	if len(args) > 0 && among("sum avg", c.name) && !c.isSpark() {
		switch {
		case args[0].is(table.Boolean):
			args[0] = args[0].cast("int")
		case c.name == "avg" && args[0].typed && !args[0].isNumber() && !args[0].is(table.Null):
			refuse(c.at, "avg of %s", args[0].typ)
		case c.name == "avg":
			args[0] = asDouble(args[0])
		case args[0].wide && args[0].is(table.BigInt):
			args[0] = args[0].cast(typeNames[table.HugeInt])
		}
	}
	switch {
	case c.name == "count" && len(args) == 0 && c.filter == nil:
		return c.over(`F.count("*")`)
	case c.name == "count" && len(args) == 0:
		return c.over("F.count($0)", c.kept(number(1)))
	case distinct && among("count sum avg", c.name):
		return c.distinct(args)
	case among("list string_agg", c.name) && !c.isSpark():
		return c.collected()
	case distinct:
		refuse(c.at, "DISTINCT in %s", c.name)
	case among("first last first_value last_value any_value", c.name):
		return c.end()
	case c.isSpark() && among(sparkAggregates, c.name) && c.syntax.OrderBy == nil:
		return c.over("F."+c.name+"($*)", args...)
	case c.name == "mode" && c.syntax.OrderBy != nil && !c.syntax.Within:
		refuse(c.at, "mode with ORDER BY")
	case c.name == "mode" && !c.isSpark():
		c.note("Of values that are equally common, Spark's mode may give any, and DuckDB gives the first.")
	case among("corr regr_slope", c.name) && !c.isSpark():
		return c.ratio(args)
	}
	if among(sharedAggregates, c.name) {
		return c.over("F."+c.name+"($*)", args...)
	}
	return c.respelled(args)
}

// ratio gives DuckDB's NaN where a variable is constant, at which Spark fails or gives NULL.
func (c summary) ratio(args []value) value {
	spread := c.over("F.regr_sxx($*)", args...)
	if c.name == "corr" {
		spread = fill("F.sqrt($0)", binary(spread, "*", c.over("F.regr_syy($*)", args...)))
	}
	return fill(`F.when(#1 == 0, float("nan")).otherwise(#0 / #1)`, c.over("F.regr_sxy($*)", args...), spread)
}

func (c summary) distinct(args []value) value {
	count := c.over("F.countDistinct($*)", args...)
	total := fill("F.sum_distinct($0)", args...)
	if c.window != nil {
		if len(args) > 1 || c.name != "count" && !args[0].isInteger() && !args[0].isFloat() {
			refuse(c.at, "DISTINCT in %s over a window, unless it is of one whole number or double", c.name)
		}
		set := c.over("F.collect_set($0)", args...)
		count = fill("F.size($0)", set)
		zero := map[bool]string{true: "F.lit(0.0)", false: `F.lit(0).cast("bigint")`}[args[0].isFloat()]
		total = fill("F.when(#1 > 0, F.aggregate($0, "+zero+", lambda total, item: total + item))", set, count)
	}
	return map[string]value{"count": count, "sum": total, "avg": binary(total, "/", count)}[c.name]
}

// respelled writes DuckDB's aggregates that have other names or rules in Spark.
func (c summary) respelled(args []value) value {
	switch key := c.key(); key {
	case "count_if/1":
		return c.over("F.sum($0)", c.scope.asBoolean(args[0]).cast("int"))
	case "arg_min/2", "arg_max/2", "arg_min_null/2", "arg_max_null/2":
		if !args[0].notNull && !strings.Contains(key, "null") {
			args[1] = fill("F.when(#0.isNotNull(), #1)", args...)
		}
		return c.over("F."+c.name[4:7]+"_by($*)", args...)
	case "median/1":
		return c.quantile(args[0], plain("0.5"), !args[0].is(table.Varchar))
	case "quantile_cont/2", "quantile_disc/2":
		if !args[1].isNumber() || c.args[1].literal == "" || strings.Contains(c.args[1].literal, "-") {
			refuse(c.at, "%s at anything but one constant fraction from 0 to 1", c.name)
		}
		return c.quantile(args[0], c.args[1], c.name == "quantile_cont")
	}
	refuse(c.at, "the function %s", c.name)
	return value{}
}

func (c summary) quantile(v, fraction value, interpolates bool) value {
	if !interpolates {
		sorted := fill("F.array_sort($0)", c.over("F.collect_list($0)", v))
		return fill(`F.try_element_at($0, F.greatest(F.ceil(F.size($0) * #1), F.lit(1)).cast("int"))`, sorted, fraction)
	}
	if v.typed && !v.isNumber() {
		refuse(c.at, "%s of %s", c.name, v.typ)
	}
	if !v.is(table.Decimal) || c.isSpark() {
		if !v.typed {
			c.note("The tables were not given. DuckDB cuts a median or a quantile of decimals to their scale, which F.percentile does not.")
		}
		return c.over("F.percentile($0, ?1)", v, asFloat(fraction))
	}
	// DuckDB keeps the decimal's scale, and cuts off the rest.
	scale := plain("1" + strings.Repeat("0", v.typ.Scale))
	if v.typ.Scale > 9 {
		refuse(c.at, "%s of %s", c.name, v.typ)
	}
	scaled := c.over("F.percentile($0, ?1)", binary(v, "*", scale), asFloat(fraction))
	return binary(scaled.cast("bigint"), "/", scale).cast(typeName(v.typ, c.at))
}

// end writes first, last and their like.
func (c summary) end() value {
	v, name := c.args[0], map[bool]string{true: "last", false: "first"}[strings.HasPrefix(c.name, "last")]
	skips := c.syntax.Nulls == syntax.IgnoreNulls || c.name == "any_value" && !c.isSpark() || len(c.args) == 2 && c.args[1].literal == "True"
	switch {
	case c.syntax.OrderBy != nil || c.filter != nil && !skips:
		return fill("F.try_element_at($0, F.lit("+map[string]string{"first": "1", "last": "-1"}[name]+"))", c.items(v, !skips))
	case skips:
		return c.over("F."+name+"($0, ignorenulls=True)", c.kept(v))
	}
	return c.over("F."+name+"($0)", v)
}

// collected writes list and string_agg, which give NULL for no rows where Spark gives an empty list.
func (c summary) collected() value {
	v, isList := c.args[0], c.name == "list"
	if !isList {
		v = c.asText(v, c.at)
	}
	items := c.items(v, isList)
	if c.syntax.Distinct {
		items = fill("F.array_distinct($0)", items)
	}
	made := items
	if !isList {
		separator := ","
		if len(c.args) > 1 {
			separator = c.word(1)
		}
		made = value{code: "F.array_join(" + list(items.code, quote(separator)) + ")"}
	}
	if !c.mayBeEmpty && (isList || v.notNull) {
		return made
	}
	if isList {
		v = number(1)
	}
	return fill("F.when(#0 > 0, #1)", c.over("F.count($0)", c.kept(v)), made)
}

// items collects values in the call's order. Inside a struct they keep their NULLs, and can be sorted by other fields.
func (c summary) items(v value, withNulls bool) value {
	order := c.syntax.OrderBy
	if order == nil && (v.notNull || !withNulls) {
		return c.over("F.collect_list($0)", c.kept(v))
	}
	var fields []string
	descending := order != nil && order[0].Direction == syntax.Descending
	add := func(key value) { fields = append(fields, key.as("k"+strconv.Itoa(len(fields)+1))) }
	for _, item := range order {
		key := c.scope.expr(item.Expr)
		if first := c.nullsFirst(item); !key.notNull && first == descending {
			add(key.method("isNull"))
		}
		if (item.Direction == syntax.Descending) != descending {
			if !key.isNumber() {
				refuse(item.Span, "an ORDER BY in a call that goes both ways, unless by numbers")
			}
			key = value{code: "-" + key.within(atom), level: unary}
		}
		add(key)
	}
	row := value{code: "F.struct(" + list(append(fields, v.as("v"))...) + ")"}
	if !withNulls && !v.notNull {
		row = fill("F.when(#0.isNotNull(), #1)", v, row)
	}
	rows := c.over("F.collect_list($0)", c.kept(row))
	if order != nil {
		rows = fill(map[bool]string{false: "F.sort_array($0)", true: "F.sort_array($0, asc=False)"}[descending], rows)
	}
	return fill(`#0["v"]`, rows)
}
