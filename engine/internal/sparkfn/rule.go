package sparkfn

import (
	"fmt"
	"maps"
	"regexp"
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
	Names string // with commas between them, each in the case that a column's name has it
	// Params lists the parameters by the words of the table params. One with a ? may be left out,
	// and the column's name then shows what follows the ?. A last one that ends in * stands for any
	// number. Arguments are cast to them.
	Params  string
	Class   fn.Class
	Frame   FrameRule
	Unnamed bool                // a column of it is named as its argument is
	Within  bool                // it takes WITHIN GROUP
	Build   func(c *Call) Value // it may leave the value's Name empty, for name(arguments)
}

// simple defines a function that is one template, and NULL only where an argument is or its type says so.
func simple(names, params string, result spark.Type, template string) Rule {
	return Rule{Names: names, Params: params, Build: func(c *Call) Value { return c.strict(result, template) }}
}

// computed defines a function as simple does, but with a kernel for the native engine; see Call.kernel for duck.
func computed[T table.Scalar](names, params string, result spark.Type, duck string, compute func(args []*table.Column, row int) (T, bool, error)) Rule {
	return Rule{Names: names, Params: params, Build: func(c *Call) Value {
		return c.kernel(result.OrNull(anyNullable(c.Args...)), c.Name, eachRow(result, compute), duck, c.Args...)
	}}
}

// strict binds a template of the call's arguments that is NULL only where one of them is, or its type says so.
func (c *Call) strict(result spark.Type, template string) Value {
	return c.sql(result.OrNull(anyNullable(c.Args...)), template, c.Args...)
}

// arg is argument i, or a value that stands for it if it is left out.
func (c *Call) arg(i int, otherwise Value) Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return otherwise
}

// fixed reads argument i, which Spark would also take from a column. It gives nil for NULL.
func (c *Call) fixed(i int, what string) *table.Column {
	if c.Firm(c.Args[i]).Expr.Op != plan.Const {
		c.unsupported("%s with a %s that is not a constant", c.Name, what)
	}
	return c.constant(c.Args[i])
}

func (c *Call) null(t spark.Type) Value { return c.sql(t.OrNull(true), "NULL") }

var rules = sync.OnceValue(func() map[string]*Rule {
	byName := map[string]*Rule{}
	for _, rule := range slices.Concat(windowRules(), aggregateRules(), choiceRules(), nestedRules(), castRules(), lambdaRules(),
		arrayRules(), mathRules(), roundingRules(), seriesRules(), hashRules(), textRules(), regexpRules(), formatRules(), dateRules(), datePartRules(), patternRules(), jsonRules()) {
		for name := range strings.SplitSeq(rule.Names, ", ") {
			byName[strings.ToLower(name)] = &rule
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
	"any":    {"ANY", func(from spark.Type) (spark.Type, bool) { return from, true }},
	"lambda": {"FUNCTION", func(from spark.Type) (spark.Type, bool) { return from, true }},
	"small": {"INT", func(from spark.Type) (spark.Type, bool) {
		return integer, from.Kind == table.Null || from.Kind == table.Varchar || from.IsIntegral() && from.Kind != table.BigInt
	}},
	"bool": exactly(boolean), "int": exactly(integer), "long": exactly(long), "double": exactly(double),
	"string": exactly(text), "date": exactly(date), "timestamp": exactly(timestamp),
	"numeric":  among("NUMERIC", double, spark.Type.IsNumeric),
	"integral": among("INTEGRAL", integer, spark.Type.IsIntegral),
	"amount":   among(`NUMERIC" or "INTERVAL`, double, func(t spark.Type) bool { return t.IsNumeric() || t.Kind == table.Interval }),
	"array":    among("ARRAY", spark.Array(spark.Of(table.Null).OrNull(true)), func(t spark.Type) bool { return t.Kind == table.List && !t.Vector }),
}

// Apply checks and casts the call's arguments, and builds its value.
func (r *Rule) Apply(c *Call) Value {
	var wanted, absent []string
	required := 0
	for word := range strings.SplitSeq(r.Params, ", ") {
		word, shown, isOptional := strings.Cut(word, "?")
		if wanted = append(wanted, strings.TrimSuffix(word, "*")); shown != "" && len(wanted) > len(c.Args) {
			absent = append(absent, strings.Trim(shown, "'"))
		}
		if !isOptional && word != "" && !strings.HasSuffix(word, "*") {
			required++
		}
	}
	if given := len(c.Args); given < required || given > len(wanted) && !strings.HasSuffix(r.Params, "*") || given > 0 && r.Params == "" {
		c.Fail(spark.Analysis.Errorf("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "The `%s` cannot take %d parameters.", c.Name, given).Hintf("Write %s(%s).", c.Name, r.usage()))
	}
	c.Args = slices.Clone(c.Args)
	name := r.columnName(c, absent)
	for i, arg := range c.Args {
		c.Args[i] = c.fit(arg, wanted[min(i, len(wanted)-1)], name, i)
	}
	v := r.Build(c)
	isArgument := r.Class == fn.Scalar && v.Name != "" && slices.ContainsFunc(c.Args, func(arg Value) bool { return arg.Name == v.Name })
	if v.Name == "" || isArgument {
		v = v.named("%s", r.columnName(c, absent)) // a lambda has its name only now
	}
	v.rounded = r.Class != fn.Scalar && v.Type.IsFloat() && dependsOnFormula(c)
	if v.literal = false; r.Unnamed {
		v.Name = c.Args[0].Name
	}
	return v
}

// dependsOnFormula reports whether two engines may differ in the last digit of an aggregate.
func dependsOnFormula(c *Call) bool {
	if slices.Contains([]string{"sum", "avg", "mean"}, c.Name) {
		return c.Args[0].Type.IsFloat()
	}
	return statisticName.MatchString(c.Name)
}

var statisticName = regexp.MustCompile(`^(std|var|covar|corr|regr_|skewness|kurtosis)`)

var shownDefault = regexp.MustCompile(`\?[^,]*`)

func (r *Rule) usage() string { return shownDefault.ReplaceAllString(r.Params, "?") }

func (r *Rule) columnName(c *Call, absent []string) string {
	name := c.Name
	for spelling := range strings.SplitSeq(r.Names, ", ") {
		if strings.EqualFold(spelling, name) {
			name = spelling
		}
	}
	if len(c.Args) > 0 {
		absent = append([]string{names(c.Args)}, absent...)
	}
	return name + "(" + map[bool]string{true: "DISTINCT "}[c.Distinct] + strings.Join(absent, ", ") + ")"
}

// fit casts argument i of the call with a name to a parameter.
func (c *Call) fit(arg Value, word, name string, i int) Value {
	if arg.Lambda != nil && word != "lambda" {
		c.Fail(spark.Analysis.Errorf("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", "Invalid lambda function call. `%s` takes no lambda here.", c.Name).
			Hintf("A lambda follows the array in transform, filter, exists, forall, aggregate or zip_with."))
	}
	if word == "map" {
		return arg
	}
	c.refuseUnstorable(arg)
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
