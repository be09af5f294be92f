package sparkfn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Rule is the definition of one of Spark's functions.
type Rule struct {
	Names string // with commas between them
	// Params lists the parameters by the words of the table params. One that ends in ? may be
	// left out, and a last one that ends in * stands for any number. Arguments are cast to them.
	Params string
	Class  fn.Class
	Frame  FrameRule
	Build  func(c *Call) Value // it may leave the value's Name empty, for name(arguments)
}

// simple defines a function that is one template, and NULL only where an argument is or its type says so.
func simple(names, params string, result spark.Type, template string) Rule {
	return Rule{Names: names, Params: params, Build: func(c *Call) Value { return c.sql(result.OrNull(anyNullable(c.Args...)), template, c.Args...) }}
}

var rules = sync.OnceValue(func() map[string]*Rule {
	byName := map[string]*Rule{}
	for _, rule := range slices.Concat(windowRules(), aggregateRules(), choiceRules(), nestedRules(), castRules()) {
		for name := range strings.SplitSeq(rule.Names, ", ") {
			byName[name] = &rule
		}
	}
	return byName
})

// Names lists the functions that have rules.
func Names() []string { return slices.Sorted(maps.Keys(rules())) }

// Lookup finds the rule of a function by its name in lower case.
func Lookup(name string, session spark.Session) (*Rule, error) {
	if own, ok := session.Functions[name]; ok {
		return ownRule(own), nil
	}
	if rule, ok := rules()[name]; ok {
		return rule, nil
	}
	if slices.Contains(strings.Fields(sparkFunctions), name) {
		return nil, diag.Unsupportedf(diag.Span{}, "Spark's function %s", name)
	}
	return nil, spark.Analysis.Errorf("UNRESOLVED_ROUTINE", "Cannot resolve routine `%s`.", name).Hintf("Spark has no function of that name.").Suggest(name, Names())
}

func ownRule(own spark.Function) *Rule {
	return &Rule{Params: "any*", Build: func(c *Call) Value {
		exprs, types := make([]*plan.Expr, len(c.Args)), make([]spark.Type, len(c.Args))
		for i, arg := range c.Args {
			exprs[i], types[i] = c.Firm(arg).Expr, arg.Type
		}
		kernel := func(rows int, args []*table.Column) (*table.Column, error) { return own.Call(rows, args, types) }
		return Value{
			Type: own.Returns.OrNull(true), Expr: c.Kernel("udf "+c.Name, own.Returns.Storage(), kernel, false, exprs), Name: own.Name + "(" + names(c.Args) + ")",
			SQL: c.Name + "(" + joined(c.Args, func(arg Value) string { return arg.SQL }) + ")", Lacks: "a Python UDF",
		}
	}}
}

// param is a kind of parameter: its name in errors, and the type that it makes of an argument's. It reports false to refuse one.
type param struct {
	name string
	fit  func(from spark.Type) (spark.Type, bool)
}

// exactly is the parameter of one type. Spark casts text to anything, anything plain to text, and numbers and times among themselves.
func exactly(to spark.Type) param {
	return param{to.SQL(), func(from spark.Type) (spark.Type, bool) {
		return to, from.Kind == to.Kind || from.Kind == table.Null || from.Kind == table.Varchar || to.Kind == table.Varchar && from.IsAtomic() ||
			from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime()
	}}
}

// among is the parameter of several types. Text and NULL become otherwise.
func among(name string, otherwise spark.Type, takes func(spark.Type) bool) param {
	return param{name, func(from spark.Type) (spark.Type, bool) {
		if from.Kind == table.Null || from.Kind == table.Varchar && otherwise.IsAtomic() {
			return otherwise, true
		}
		return from, takes(from)
	}}
}

var params = map[string]param{
	"any":  {"ANY", func(from spark.Type) (spark.Type, bool) { return from, true }},
	"bool": exactly(boolean), "int": exactly(integer), "long": exactly(long), "double": exactly(double),
	"string": exactly(text), "date": exactly(date), "timestamp": exactly(timestamp),
	"numeric":  among("NUMERIC", double, spark.Type.IsNumeric),
	"integral": among("INTEGRAL", integer, spark.Type.IsIntegral),
	"amount":   among(`NUMERIC" or "INTERVAL`, double, func(t spark.Type) bool { return t.IsNumeric() || t.Kind == table.Interval }),
	"array":    among("ARRAY", spark.Array(spark.Of(table.Null).OrNull(true)), func(t spark.Type) bool { return t.Kind == table.List && !t.Vector }),
}

// Apply checks and casts the call's arguments, and builds its value.
func (r *Rule) Apply(c *Call) Value {
	wanted := strings.Fields(strings.ReplaceAll(r.Params, ",", ""))
	required := len(slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return strings.ContainsAny(word, "?*") }))
	if given := len(c.Args); given < required || given > len(wanted) && !strings.HasSuffix(r.Params, "*") {
		c.Fail(spark.Analysis.Errorf("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "The `%s` cannot take %d parameters.", c.Name, given).Hintf("Write %s(%s).", c.Name, r.Params))
	}
	distinct := map[bool]string{true: "DISTINCT "}[c.Distinct]
	name := c.Name + "(" + distinct + names(c.Args) + ")"
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i] = c.fit(arg, strings.TrimRight(wanted[min(i, len(wanted)-1)], "?*"), name, i)
	}
	v := r.Build(c)
	if v.Name = cmp.Or(v.Name, name); slices.ContainsFunc(c.Args, func(arg Value) bool { return arg.Name == v.Name }) && r.Class == fn.Scalar && v.Label == "" {
		v.Name = name // the rule gave back an argument as it is
	}
	v.literal = false
	return v
}

// fit casts argument i of the call with a name to a parameter.
func (c *Call) fit(arg Value, word, name string, i int) Value {
	to, ok := params[word].fit(arg.Type)
	if !ok {
		c.Mismatch("UNEXPECTED_INPUT_TYPE", name,
			fmt.Sprintf(`Parameter %d requires the "%s" type, however "%s" has the type "%s".`, i+1, params[word].name, arg.Name, arg.Type.SQL()), "Cast the value, or use another column.")
	}
	return c.As(arg, to)
}

// setting reads argument i, which must be a constant, or gives nil if it is absent or NULL.
func (c *Call) setting(i int, what string) *table.Column {
	if i >= len(c.Args) {
		return nil
	}
	if c.Firm(c.Args[i]).Expr.Op != plan.Const {
		c.Mismatch("NON_FOLDABLE_INPUT", c.Name+"("+names(c.Args)+")", "the input `"+what+"` should be a foldable expression.", "In Spark it must be a constant, not a column.")
	}
	return c.constant(c.Args[i])
}
