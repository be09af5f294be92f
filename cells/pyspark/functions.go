package pyspark

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
)

func functionsModule() *py.Module {
	var all []py.Value
	define := func(declaration string, body func(s *Session, a []py.Value) py.Value) {
		names, parameters, _ := strings.Cut(declaration, "(")
		for name := range strings.SplitSeq(names, "|") {
			all = append(all, py.Def(name+"("+parameters, func(in *py.Interp, a []py.Value) py.Value { return body(session(in), a) }))
		}
	}
	for _, name := range strings.Fields(sparkFunctions) {
		define(name+"(*args, **kwargs)", func(*Session, []py.Value) py.Value { return py.Refuse("the function %s", name) })
	}
	all = append(all, declared(signatures)...)
	for declaration, build := range specialFunctions {
		define(declaration, func(s *Session, a []py.Value) py.Value { return s.column(build(s, a)) })
	}
	for name := range sortOrders {
		define(name+"(col)", func(s *Session, a []py.Value) py.Value { return s.sorted(s.named(a[0]), name) })
	}
	define("broadcast(df)", func(s *Session, a []py.Value) py.Value {
		return &dataFrame{frame: s.env.Shuffle(frameOf("df", a[0]), "broadcast", 0, nil)}
	})
	define("udf(f=None, returnType=None, *, useArrow=None)", (*Session).defineUDF)
	module := py.NewModule("pyspark.sql.functions", nil, append(all, columnType, dataFrameType)...)
	module.Partial, module.All = false, strings.Fields(sparkFunctions)
	return module
}

// specialFunctions are those that are not one plain call in SQL.
var specialFunctions = map[string]func(s *Session, a []py.Value) *query.Expr{
	"col|column(col)": func(s *Session, a []py.Value) *query.Expr {
		if c, ok := a[0].(*column); ok {
			value.Raise(value.TypeError.Errorf("NOT_ITERABLE", "Column is not iterable.").Hintf("%s is a Column already, so it needs no col().", c.expr))
		}
		return s.env.Named(text("col", a[0]))
	},
	"lit(col)":  func(s *Session, a []py.Value) *query.Expr { return s.lit(a[0]) },
	"expr(str)": func(s *Session, a []py.Value) *query.Expr { return s.env.Parse(text("str", a[0])) },
	"when(condition, value)": func(s *Session, a []py.Value) *query.Expr {
		return query.Case(onlyColumn("condition", a[0]), s.lit(a[1]))
	},
	"count(col)": func(s *Session, a []py.Value) *query.Expr { return aggregate("count", s.named(a[0])) },
	"countDistinct|count_distinct(col, *cols)": func(s *Session, a []py.Value) *query.Expr {
		args := append([]*query.Expr{s.named(a[0])}, s.allNamed(a[1])...)
		return query.Template("count", "count(DISTINCT "+query.Holes(len(args))+")", args...)
	},
	"sumDistinct|sum_distinct(col)": func(s *Session, a []py.Value) *query.Expr {
		return query.Template("sum", "sum(DISTINCT §)", s.named(a[0]))
	},
	"nth_value(col, offset, ignoreNulls=False)": func(s *Session, a []py.Value) *query.Expr {
		return query.Template("nth_value", "nth_value(§, §)"+pick(s.in.Truth(a[2]), " IGNORE NULLS", ""), s.named(a[0]), s.argument('c', a[1]))
	},
	"ntile(n)": func(s *Session, a []py.Value) *query.Expr {
		return query.Call("ntile", s.lit(s.in.Call(py.IntType, a[0])))
	},
	"log(arg1, arg2=None)": func(s *Session, a []py.Value) *query.Expr {
		if a[1] == nil {
			return query.Call("ln", s.named(a[0]))
		}
		return query.Call("log", s.argument('n', a[0]), s.named(a[1]))
	},
	"call_function|call_udf(funcName, *cols)": func(s *Session, a []py.Value) *query.Expr {
		name, args := text("funcName", a[0]), s.allNamed(a[1])
		return query.Template(strings.ToLower(name), query.Quote(name)+"("+query.Holes(len(args))+")", args...)
	},
	"window(timeColumn, windowDuration, slideDuration=None, startTime=None)": func(s *Session, a []py.Value) *query.Expr {
		return query.Call("window", s.named(a[0]), s.lit(a[1]), s.lit(pick(a[2] == nil, a[1], a[2])), s.lit(pick[py.Value](a[3] == nil, "0 seconds", a[3])))
	},
	"session_window(timeColumn, gapDuration)": func(s *Session, a []py.Value) *query.Expr {
		return query.Call("session_window", s.named(a[0]), s.lit(a[1]))
	},
	"from_json(col, schema, options=None)": func(s *Session, a []py.Value) *query.Expr {
		if a[2] != nil {
			refuseOptions(dictOf("options", a[2]))
		}
		if !isColumn(a[1]) {
			a[1] = castType(a[1])
		}
		return query.Call("from_json", s.named(a[0]), s.lit(a[1]))
	},
	"to_json(col, options=None)": func(s *Session, a []py.Value) *query.Expr {
		if a[1] != nil {
			refuseOptions(dictOf("options", a[1]))
		}
		return query.Call("to_json", s.named(a[0]))
	},
	"bitwise_not|bitwiseNOT(col)": func(s *Session, a []py.Value) *query.Expr {
		return query.Operator("~", "~§", query.Bits, s.named(a[0]))
	},
	"extract(field, source)": func(s *Session, a []py.Value) *query.Expr {
		return query.Template("extract", "extract("+timeUnit(strings.Trim(s.named(a[0]).String(), "'"))+" FROM §)", s.named(a[1]))
	},
	"timestamp_diff(unit, start, end)": func(s *Session, a []py.Value) *query.Expr {
		return query.Template("timestampdiff", "timestampdiff("+timeUnit(text("unit", a[0]))+", §, §)", s.named(a[1]), s.named(a[2]))
	},
	"timestamp_add(unit, quantity, ts)": func(s *Session, a []py.Value) *query.Expr {
		return query.Template("timestampadd", "timestampadd("+timeUnit(text("unit", a[0]))+", §, §)", s.named(a[1]), s.named(a[2]))
	},
}

// timeUnit is a unit as the bare word that SQL has for it.
func timeUnit(unit string) string {
	if unit == "" || strings.ContainsFunc(unit, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
		value.Raise(spark.IllegalArgument.Errorf("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "The unit '%s' is invalid.", unit).Hintf("Write a unit such as DAY or HOUR."))
	}
	return strings.ToUpper(unit)
}

// aggregate is a call of one argument, where count of * counts rows.
func aggregate(name string, arg *query.Expr) *query.Expr {
	if name == "count" && arg.Kind == query.Star {
		return query.CountAll()
	}
	return query.Call(name, arg)
}

type parameter struct {
	name, filler       string
	mode               rune
	optional, variadic bool
}

// declared makes the functions of a list in the form of signatures.
func declared(list string) (all []py.Value) {
	for entry := range strings.SplitSeq(list, ";") {
		head, tail, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(entry), ")"), "(")
		names, sqlName, _ := strings.Cut(head, ">")
		parameters := query.Map(strings.Fields(strings.ReplaceAll(tail, ",", "")), func(word string) (p parameter) {
			word, p.filler, p.optional = strings.Cut(word, "=")
			name, mode, _ := strings.Cut(word, ":")
			p.name, p.mode, p.variadic = name, []rune(mode + " ")[0], name[0] == '*'
			return p
		})
		python := strings.Join(query.Map(parameters, func(p parameter) string { return p.name + pick(p.optional, "=None", "") }), ", ")
		for name := range strings.SplitSeq(names, "|") {
			all = append(all, py.Def(name+"("+python+")", func(in *py.Interp, a []py.Value) py.Value {
				s := session(in)
				return s.column(query.Call(cmp.Or(sqlName, name), s.arguments(parameters, a)...))
			}))
		}
	}
	return all
}

func (s *Session) arguments(parameters []parameter, values []py.Value) (args []*query.Expr) {
	var skipped []*query.Expr
	for i, p := range parameters {
		switch v := values[i]; {
		case p.variadic:
			args = append(args, query.Map(spread(v), pick(p.mode == 'v', s.lit, s.named))...)
		case p.optional && v == nil, p.mode == 'f' && v == false:
			skipped = append(skipped, query.Literal(cmp.Or(p.filler, "NULL")))
		default:
			args, skipped = append(append(args, skipped...), s.argument(p.mode, v)), nil
		}
	}
	return args
}

func (s *Session) argument(mode rune, v py.Value) *query.Expr {
	_, isString := v.(string)
	if tuple, ok := v.(py.Tuple); ok {
		v = py.NewList(tuple)
	}
	switch {
	case mode == 'c' && isColumn(v):
		value.Raise(value.TypeError.Errorf("NOT_ITERABLE", "Column is not iterable.").
			Hintf("An offset or a default must be a plain Python value here. For a default from a column, write coalesce(lag(…).over(w), column)."))
	case mode == 'λ':
		return s.lambda(v)
	case mode == ' ', mode == 'n' && isString:
		return s.named(v)
	}
	return s.lit(v)
}

// lambda calls a Python function once, with Columns that stand for its arguments.
func (s *Session) lambda(f py.Value) *query.Expr {
	const most = 3
	_, n, ok := py.Arity(f)
	if _, isBuiltin := f.(*py.Builtin); isBuiltin {
		n, _, _ = py.Arity(f)
	}
	if !ok || n < 1 || n > most {
		value.Raise(value.ValueError.Errorf("WRONG_NUM_ARGS_FOR_HIGHER_ORDER_FUNCTION", "Function `%s` should take between 1 and 3 arguments, but the provided function takes %d.", py.NameOf(f), n))
	}
	variables := make([]*query.Expr, n)
	for i := range variables {
		variables[i] = query.NewVariable()
	}
	result := s.in.Call(f, query.Map(variables, func(v *query.Expr) py.Value { return &column{v} })...)
	if !isColumn(result) {
		value.Raise(value.ValueError.Errorf("HIGHER_ORDER_FUNCTION_SHOULD_RETURN_COLUMN", "Function `%s` should return Column, got %s.", py.NameOf(f), py.TypeName(result)).
			Hintf("A constant is lit(value)."))
	}
	return query.NewLambda(variables, result.(*column).expr)
}
