package sparkfn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

func choiceRules() []Rule {
	return []Rule{
		{Names: "coalesce", Params: "any, any*", Build: firstKnown("coalesce")},
		{Names: "nvl, ifnull", Params: "any, any", Build: firstKnown("coalesce")},
		{Names: "greatest, least", Params: "any, any, any*", Build: func(c *Call) Value {
			if i := slices.IndexFunc(c.Args, func(v Value) bool { return v.Type.Kind == table.Varchar }); i >= 0 && slices.ContainsFunc(c.Args, func(v Value) bool { return mixesText(v.Type, c.Args[i].Type) }) {
				c.Mismatch("DATA_DIFF_TYPES", c.Name+"("+names(c.Args)+")", "Input to `"+c.Name+"` should all be the same type.", "Cast the text to the type of the other values.")
			}
			v := firstKnown(c.Name)(c)
			if HasNullParts(v.Type) {
				return c.sql(v.Type, "#1", c.extremeItem(array(c), map[string]string{"greatest": "max", "least": "min"}[c.Name]))
			}
			return v
		}},
		{Names: "if", Params: "any, any, any", Build: func(c *Call) Value {
			return c.Case(c.Args[:1], c.Args[1:]).named("(IF(%s))", names(c.Args))
		}},
		{Names: "nvl2", Params: "any, any, any", Build: func(c *Call) Value {
			return c.Case([]Value{c.sql(boolean, "#1 IS NOT NULL", c.Args[0])}, c.Args[1:]).named("")
		}},
		{Names: "nullif", Params: "any, any", Build: func(c *Call) Value {
			if both := c.comparable(c.Name, c.Args...); both[0].Expr == c.Args[0].Expr {
				return c.sql(c.Args[0].Type.OrNull(true), "nullif(#1, #2)", c.Firm(c.Args[0]), both[1])
			}
			return c.sql(c.Args[0].Type.OrNull(true), "CASE WHEN #1 THEN NULL ELSE #2 END", c.compare("=", c.Args[0], c.Args[1]), c.Args[0])
		}},
		{Names: "isnull", Params: "any", Build: func(c *Call) Value { return c.as("IS NULL").Operator() }},
		{Names: "isnotnull", Params: "any", Build: func(c *Call) Value { return c.as("IS NOT NULL").Operator() }},
		{Names: "like", Params: "any, any, any?", Build: func(c *Call) Value { return c.as("LIKE").Operator() }},
		{Names: "ilike", Params: "any, any, any?", Build: func(c *Call) Value { return c.like("ILIKE") }},
		{Names: "equal_null", Params: "any, any", Build: func(c *Call) Value { return c.as("IS NOT DISTINCT FROM").Operator().named("") }},
		{Names: "zeroifnull", Params: "any", Build: func(c *Call) Value { return c.call("coalesce", c.Args[0], c.whole(0)).named("") }},
		{Names: "nullifzero", Params: "any", Build: func(c *Call) Value { return c.call("nullif", c.Args[0], c.whole(0)).named("") }},
		{Names: "typeof", Params: "any", Build: func(c *Call) Value { return c.quoted(c.Args[0].Type.String()).named("") }},
	}
}

// as is the call under an operator's name.
func (c *Call) as(op string) *Call {
	renamed := *c
	renamed.Name = op
	return &renamed
}

// firstKnown builds a function of values of one type that is NULL only if all are.
func firstKnown(function string) func(*Call) Value {
	return func(c *Call) Value {
		args, common := c.unify(c.Name+"("+names(c.Args)+")", c.Args...)
		nullable := !slices.ContainsFunc(args, func(v Value) bool { return !v.Type.Nullable })
		return c.sql(common.OrNull(nullable), function+"("+holes(1, len(args))+")", args...)
	}
}

// Decided is IN with a subquery as Spark answers it. It joins, so where SQL says NULL, both IN and NOT IN are false.
func (c *Call) Decided(in Value, isNegated bool) Value {
	return c.sql(in.Type, fmt.Sprintf("coalesce(#1, %t)", isNegated), in).named("%s", in.Name)
}

// Case binds CASE. There is a value for each condition, and one more if there is an ELSE.
func (c *Call) Case(conditions, values []Value) Value {
	var name, template strings.Builder
	for i, condition := range conditions {
		fmt.Fprintf(&name, " WHEN %s THEN %s", condition.Name, values[i].Name)
		fmt.Fprintf(&template, " WHEN #%d THEN #%d", len(values)+i+1, i+1)
	}
	hasElse := len(values) > len(conditions)
	if hasElse {
		fmt.Fprintf(&name, " ELSE %s", values[len(conditions)].Name)
		fmt.Fprintf(&template, " ELSE #%d", len(values))
	}
	whole := "CASE" + name.String() + " END"
	args, common := c.unify(whole, values...)
	nullable := !hasElse || anyNullable(args...)
	for _, condition := range conditions {
		if condition.Type.Kind != table.Boolean && condition.Type.Kind != table.Null {
			c.Mismatch("UNEXPECTED_INPUT_TYPE", whole, fmt.Sprintf(`A condition requires the "BOOLEAN" type, however "%s" has the type "%s".`, condition.Name, condition.Type.SQL()),
				"Compare the value with something, as in x > 0.")
		}
	}
	return c.sql(common.OrNull(nullable), "CASE"+template.String()+" END", slices.Concat(args, conditions)...).named("%s", whole)
}
