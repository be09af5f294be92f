package sparkfn

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Framed is the call of DuckDB's that stands for an aggregate or a window function of Spark's. It takes the written call's FILTER and OVER.
type Framed struct {
	Name                  string
	Func                  *fn.Func // what the native engine runs, if not the function of that name
	Args                  []Value
	Only                  *Value // a further condition on the rows
	Distinct, IgnoreNulls bool
	Ordered               bool   // it takes the order of WITHIN GROUP
	Variant               string // tells apart the kernels of calls that are otherwise alike
}

// framed binds a call of DuckDB's with the modifiers as they were written, and leaves it in DuckDB's type.
func (c *Call) framed(result spark.Type, call Framed) Value {
	call.Distinct = call.Distinct || c.Distinct
	for i, arg := range call.Args {
		if arg.Type.Kind == table.Null {
			arg.Type = integer
		}
		call.Args[i] = c.Firm(arg)
	}
	v := c.Framed(call)
	v.Type, v.level = result, unary
	return v
}

func (c *Call) aggregate(result spark.Type, name string, args ...Value) Value {
	return c.Firm(c.framed(result, Framed{Name: name, Args: args}))
}

// likeDuckDB defines an aggregate that is DuckDB's of another name.
func likeDuckDB(names, params string, result spark.Type, name string) Rule {
	return Rule{Names: names, Params: params, Build: func(c *Call) Value {
		return c.aggregate(result.OrNull(true), name, c.Args...)
	}}
}

func aggregateRules() []Rule {
	all := []Rule{
		{Names: "count", Params: "any*", Build: count},
		{Names: "count_if", Params: "bool", Build: func(c *Call) Value { return c.framed(long, Framed{Name: "count", Only: &c.Args[0]}) }},
		{Names: "sum, try_sum", Params: "amount", Build: total},
		{Names: "avg, mean, try_avg", Params: "any", Build: average},
		{Names: "min, max", Params: "any", Build: extreme},
		{Names: "min_by, max_by", Params: "any, any", Build: extreme},
		likeDuckDB("bool_and, every", "bool", boolean, "bool_and"),
		likeDuckDB("bool_or, any, some", "bool", boolean, "bool_or"),
		likeDuckDB("product", "double", double, "product"),
		{Names: "listagg, string_agg", Params: "string, string?NULL", Within: true, Build: listAgg},
		{Names: "first, first_value, any_value", Params: "any, bool?", Build: end("first")},
		{Names: "last, last_value", Params: "any, bool?", Build: end("last")},
		{Names: "collect_list, array_agg", Params: "any", Build: collectList},
	}
	all = slices.Concat(all, statisticRules(), percentileRules(), setRules())
	for i := range all {
		all[i].Class = fn.Aggregate
	}
	return all
}

// known is the condition that no value is NULL, or nil if none can be.
func (c *Call) known(values ...Value) (condition *Value) {
	for _, v := range values {
		if test := c.sql(boolean, "#1 IS NOT NULL", v); v.Type.Nullable && condition == nil {
			condition = &test
		} else if v.Type.Nullable {
			condition = new(c.sql(boolean, "#1 AND #2", *condition, test))
		}
	}
	return condition
}

func count(c *Call) Value {
	switch args := c.Args; {
	case len(args) == 0 || len(args) == 1 && args[0].Name == "1" && args[0].literal && !c.Distinct:
		return c.aggregate(long, "count").named("count(1)")
	case len(args) == 1:
		return c.aggregate(long, "count", args[0].anyOrder())
	}
	fields := strings.Split(holes(1, len(c.Args)), ", ")
	return c.framed(long, Framed{Name: "count", Only: c.known(c.Args...), Args: []Value{c.structOf(fields, c.Args)}})
}

func extreme(c *Call) Value {
	v, key := c.Args[0], c.Args[len(c.Args)-1]
	if len(c.Args) == 1 && !HasNullParts(key.Type) {
		return c.aggregate(v.Type.OrNull(true), c.Name, v)
	}
	return c.aggregate(v.Type.OrNull(true), "arg_"+strings.TrimSuffix(c.Name, "_by")+"_null", v, c.SortKey(key))
}

func total(c *Call) Value {
	switch v := c.Args[0]; {
	case v.Type.Kind == table.Interval:
		return c.intervalOf(c.aggregate(long, "sum", c.lengthOf(v)), v.Type.OrNull(true))
	case v.Type.Kind == table.Decimal:
		return c.aggregate(spark.Decimal(min(v.Type.Width+10, table.MaxDecimalWidth), v.Type.Scale).OrNull(true), "sum", v)
	case v.Type.IsFloat():
		return c.summing("sum", v)
	}
	exact := c.framed(long.OrNull(true), Framed{Name: "sum", Args: c.Args})
	if c.Args[0].Type.Kind != table.BigInt {
		return c.Firm(exact)
	}
	if c.Name == "try_sum" {
		return c.sql(exact.Type, "TRY_CAST(#1 AS BIGINT)", exact)
	}
	return c.unless(c.Firm(exact), overflow(long), "#1 NOT BETWEEN -9223372036854775808 AND 9223372036854775807", exact)
}

func average(c *Call) Value {
	v := c.Args[0]
	if v.Type.Kind == table.Timestamp {
		v = c.As(v, double)
	}
	switch v = c.fit(v, "amount", c.Name+"("+v.Name+")", 0); v.Type.Kind {
	case table.Interval:
		return c.intervalOf(c.sql(double, "round(#1)", c.aggregate(double, "avg", c.lengthOf(v))), allFields(v.Type).OrNull(true))
	case table.Decimal:
		const moreDigits, doubleScale = 4, 8
		result := spark.Decimal(min(v.Type.Width+moreDigits, table.MaxDecimalWidth), min(v.Type.Scale+moreDigits, table.MaxDecimalWidth)).OrNull(true)
		mean := c.framed(result, Framed{Name: "avg", Func: exactAverage(result), Args: []Value{v}})
		if mean.SQL, mean.level = "CAST("+mean.SQL+" AS "+typeSQL(result.Storage())+")", atom; result.Scale > doubleScale {
			mean.Lacks = "an exact average with this many digits"
		}
		return mean
	}
	return c.summing("avg", v)
}

// exactAverage is avg as a decimal, where DuckDB's is a double.
func exactAverage(result spark.Type) *fn.Func {
	return &fn.Func{Name: "avg", Class: fn.Aggregate, Bind: func(call fn.Call) (fn.Bound, error) {
		var parts []fn.FramedKernel
		for _, name := range []string{"sum", "count"} {
			call.Func, _ = fn.Lookup(name)
			bound, err := call.Func.Bind(call)
			if err != nil {
				return bound, err
			}
			parts = append(parts, bound.Framed)
		}
		return fn.Bound{Args: []table.Type{call.Args[0].Type}, Result: result.Storage(), Framed: func(in *window.Input) (*table.Column, error) {
			sums, err := parts[0](in)
			if err != nil {
				return nil, err
			}
			counts, err := parts[1](in)
			if err != nil {
				return nil, err
			}
			return exactOperation("/", result)(sums.Len(), []*table.Column{sums, counts})
		}}, nil
	}}
}

// end builds first or last, whose second argument says to skip NULLs.
func end(which string) func(*Call) Value {
	return func(c *Call) Value {
		v, call := c.Args[0], Framed{Name: which, Args: c.Args[:1]}
		skips, name := c.IgnoreNulls, c.Name
		if flag := c.setting(1, "ignoreNulls"); flag != nil {
			skips = skips || flag.Bools()[0]
		}
		if c.IgnoreNulls && name != "any_value" {
			name = which
		}
		if c.Windowed {
			call.Name, call.IgnoreNulls = which+"_value", skips
		} else if skips {
			call.Only = c.known(v)
		}
		return c.framed(v.Type.OrNull(true), call).named("%s(%s)", name, v.Name)
	}
}

func listAgg(c *Call) Value {
	separator := c.quoted("")
	if given := c.setting(1, "delimiter"); given != nil {
		separator = c.quoted(given.String(0))
	}
	if c.Windowed && c.Within != nil || c.Distinct && c.Within == nil {
		c.unsupported("%s with WITHIN GROUP over a window, or with DISTINCT and no WITHIN GROUP", c.Name)
	}
	v := c.framed(text.OrNull(true), Framed{Name: "string_agg", Args: []Value{c.Args[0], separator}, Ordered: true})
	if c.Within == nil {
		return v
	}
	keys := make([]string, len(c.Within))
	for i, key := range c.Within {
		keys[i] = orderName(key.Value, key.Item)
	}
	return v.named("%s(%s%s, %s) WITHIN GROUP (ORDER BY %s)", c.Name, map[bool]string{true: "DISTINCT "}[c.Distinct], c.Args[0].Name, c.arg(1, Value{Name: "NULL"}).Name, strings.Join(keys, ", "))
}

// collectList lists the values that are not NULL. With none, it gives an empty array.
func collectList(c *Call) Value {
	v := c.Args[0]
	if c.Name = "collect_list"; c.Distinct {
		set := collectSet(c)
		unknown := diag.Unsupportedf(diag.Span{}, "the order of collect_list with DISTINCT").Hintf("Put sort_array straight around it, or use collect_set.")
		return c.unless(set, unknown, "len(#1) > 1", *set.AnyOrder)
	}
	result := spark.Array(v.Type.NotNull())
	return c.sql(result, "coalesce(#1, [])", c.framed(result, Framed{Name: "list", Args: []Value{v}, Only: c.known(v)}))
}
