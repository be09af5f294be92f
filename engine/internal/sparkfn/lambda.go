package sparkfn

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Lambda is a function that is written as an argument.
type Lambda struct {
	Params []string
	Bind   func(values ...Value) Value // binds its body, with a value for each parameter
}

const variableName = "namedlambdavariable()"

func lambdaRules() []Rule {
	return []Rule{
		{Names: "transform", Params: "array, lambda", Build: func(c *Call) Value {
			head, body := c.overItems(2)
			return c.sql(spark.Array(body.Type).OrNull(c.Args[0].Type.Nullable), "list_transform(#1, "+head+"#2)", c.Args[0], body)
		}},
		{Names: "filter", Params: "array, lambda", Build: func(c *Call) Value {
			head, body := c.overItems(2)
			return c.sql(c.Args[0].Type, "list_filter(#1, "+head+"#2)", c.Args[0], c.condition(body))
		}},
		{Names: "exists", Params: "array, lambda", Build: quantifier("true", "false")},
		{Names: "forall", Params: "array, lambda", Build: quantifier("false", "true")},
		{Names: "aggregate, reduce", Params: "array, any, lambda, lambda?", Build: reduce},
		{Names: "zip_with", Params: "array, array, lambda", Build: zipWith},
	}
}

// variable is a parameter of a template's lambda. Its SQL is its name.
func (c *Call) variable(name string, t spark.Type) Value {
	e := c.Variable(name, t.Storage())
	return Value{Type: t, Expr: e, Name: variableName, SQL: syntax.DuckDB.Identifier(e.Name)}
}

// parameters gives those of argument i, which must be a lambda with a number of them in a range.
func (c *Call) parameters(i, least, most int) []string {
	lambda := c.Args[i].Lambda
	if lambda == nil {
		c.unsupported("%s with a plain value in place of a lambda", c.Name)
	}
	if given := len(lambda.Params); given < least || given > most {
		c.Fail(spark.Analysis.Errorf("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH",
			"Invalid lambda function call. A higher order function expects %d arguments, but got %d.", least, given).Hintf("Give the lambda as many parameters as %s has values for it.", c.Name))
	}
	return lambda.Params
}

// body binds argument i, a lambda, and so gives it its name.
func (c *Call) body(i int, values ...Value) Value {
	for at := range values {
		values[at] = values[at].named(variableName)
	}
	body := c.Firm(c.Args[i].Lambda.Bind(values...))
	c.Args[i].Name = "lambdafunction(" + body.Name + ", " + names(values) + ")"
	return body
}

// overItems binds the lambda that follows an array, and gives how DuckDB's lambda begins.
func (c *Call) overItems(mostParams int) (head string, body Value) {
	params := c.parameters(1, 1, mostParams)
	values := []Value{c.variable(params[0], c.Args[0].Type.Item())}
	if head = "lambda " + values[0].SQL; len(params) > 1 {
		place := c.variable(params[1], long)
		head, values = head+", "+place.SQL, append(values, c.sql(integer, "#1 - 1", place))
	}
	return head + ": ", c.body(1, values...)
}

func (c *Call) condition(body Value) Value {
	if body.Type.Kind != table.Boolean && body.Type.Kind != table.Null {
		c.Mismatch("UNEXPECTED_INPUT_TYPE", c.Name+"("+names(c.Args)+")", `The lambda must give the "BOOLEAN" type, however it gives "`+body.Type.SQL()+`".`, "Compare the item with something, as in x > 0.")
	}
	return c.As(body, boolean)
}

// quantifier builds exists or forall. One item can decide the answer; failing that, a NULL leaves it unknown.
func quantifier(decided, otherwise string) func(*Call) Value {
	return func(c *Call) Value {
		head, body := c.overItems(1)
		list := c.Args[0].anyOrder()
		answers := c.sql(spark.Array(boolean), "list_transform(#1, "+head+"#2)", list, c.condition(body))
		template := map[string]string{"true": "", "false": "NOT "}[decided] + "list_contains(#1, " + decided + ")"
		if body.Type.Nullable {
			template = "CASE WHEN list_contains(#1, " + decided + ") THEN " + decided + " WHEN list_count(#1) = len(#1) THEN " + otherwise + " END"
		}
		return c.sql(boolean.OrNull(anyNullable(list, body)), template, answers)
	}
}

func reduce(c *Call) Value {
	params, start := c.parameters(2, 2, 2), c.Firm(c.Args[1])
	carried := start.Type.AllNullable()
	soFar, item := c.variable(params[0], carried), c.variable(params[1], c.Args[0].Type.Item())
	next := c.body(2, soFar, item)
	if !sameShape(next.Type, carried) {
		c.Mismatch("UNEXPECTED_INPUT_TYPE", c.Name+"("+names(c.Args)+")", `The third parameter requires the "`+carried.SQL()+`" type, however it has the type "`+next.Type.SQL()+`".`,
			"The lambda must give the type of the starting value. Cast that value to "+next.Type.String()+".")
	}
	v := c.sql(carried, "list_reduce(#1, lambda "+soFar.SQL+", "+item.SQL+": #2, #3)", c.Args[0], c.renamed(next, carried), start)
	if len(c.Args) == 3 {
		c.Args = append(c.Args, Value{Name: "lambdafunction(" + variableName + ", " + variableName + ")"})
		return v.named("%s(%s)", c.Name, names(c.Args))
	}
	total := c.variable(c.parameters(3, 1, 1)[0], carried)
	finished := c.body(3, total)
	return c.sql(finished.Type.OrNull(c.Args[0].Type.Nullable), "CASE WHEN #1 IS NOT NULL THEN list_transform([#2], lambda "+total.SQL+": #3)[1] END", c.Args[0], v, finished)
}

// sameShape reports whether two types differ at most in the names of fields and in what may be NULL.
func sameShape(a, b spark.Type) bool {
	if a.IsAtomic() {
		return a.Like(b)
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(f, g spark.Field) bool { return sameShape(f.Type, g.Type) })
}

// renamed gives a value the names of the fields of another type, as far as the two have one shape.
func (c *Call) renamed(v Value, to spark.Type) Value {
	if v.Type.Like(to) || v.Type.IsAtomic() || v.Type.Kind != to.Kind || len(v.Type.Fields) != len(to.Fields) {
		return v
	}
	return c.eachPart(v, to, c.renamed)
}

// eachPart makes an array or a struct anew in another type, converting its parts by their places.
func (c *Call) eachPart(v Value, to spark.Type, convert func(Value, spark.Type) Value) Value {
	if to.Kind == table.List {
		return c.mapItems(v, func(item Value) Value { return convert(item, to.Item()) })
	}
	fields, parts := make([]string, len(to.Fields)), make([]Value, len(to.Fields))
	for i, field := range to.Fields {
		fields[i], parts[i] = field.Name, convert(c.Field(v, v.Type.Fields[i].Name), field.Type)
	}
	return c.whereKnown(c.structOf(fields, parts), v)
}

// sortedBy sorts an array by a comparator. An item's rank is the number of those that come before it, and ties keep their order.
func sortedBy(c *Call) Value {
	params, list := c.parameters(1, 2, 2), c.Args[0]
	other, item, place := c.variable(params[0], list.Type.Item()), c.variable(params[1], list.Type.Item()), c.variable(strings.Join(params, "_or_"), long)
	order := c.body(1, other, item)
	if order.Type.Kind != table.Integer {
		c.Mismatch("UNEXPECTED_RETURN_TYPE", c.Name+"("+names(c.Args)+")", `The comparator must give the "INT" type, however it gives "`+order.Type.SQL()+`".`, "Give -1, 0 or 1.")
	}
	failure := spark.Runtime.Errorf("COMPARATOR_RETURNS_NULL", "The comparator has returned a NULL.").Hintf("Say where NULL items go.")
	rank := c.sql(long, "len(list_filter(#1, lambda "+other.SQL+": #2 < 0))", list, c.unless(order, failure, "#1 IS NULL AND len(#2) > 1", order, list))
	key := c.tuple(rank, place, item)
	sorted := c.sql(spark.Array(key.Type).OrNull(list.Type.Nullable), "list_sort(list_transform(#1, lambda "+item.SQL+", "+place.SQL+": #2))", list, key)
	return c.mapItems(sorted, func(entry Value) Value { return c.Field(entry, "k3") })
}

func zipWith(c *Call) Value {
	params := c.parameters(2, 2, 2)
	pair := c.variable(strings.Join(params, "_and_"), spark.Struct(
		spark.Field{Name: "a", Type: c.Args[0].Type.Item().OrNull(true)}, spark.Field{Name: "b", Type: c.Args[1].Type.Item().OrNull(true)}))
	body := c.body(2, c.Field(pair, "a"), c.Field(pair, "b"))
	pairs := c.zipped([]string{"a", "b"}, c.Args[:2])
	return c.sql(spark.Array(body.Type).OrNull(pairs.Type.Nullable), "list_transform(#1, lambda "+pair.SQL+": #2)", pairs, body)
}
