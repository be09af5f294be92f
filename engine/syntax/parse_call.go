package syntax

import (
	"fmt"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// builtin is the call that DuckDB makes of a special form.
func (p *parser) builtin(start int, name string, args ...Expr) *Call {
	node := p.branch(start)
	return &Call{Node: node, Name: Name{Node: node, Text: name}, Args: args, ArgsEnd: node.Span.End}
}

// castTo is a cast that DuckDB adds to what was typed.
func (p *parser) castTo(start int, e Expr, typeName string) *Cast {
	return &Cast{Node: p.branch(start), Expr: e, Type: TypeName{Name: typeName, spelling: typeName}}
}

// function reads a word and the parentheses after it.
func (p *parser) function() Expr {
	t := p.peek()
	start := t.Span.Start
	var special func() (name string, args []Expr)
	switch t.key {
	case "CAST", "TRY_CAST":
		return p.cast()
	case "EXISTS":
		p.next()
		return p.subquery(start, Exists)
	case "COLUMNS", "UNPACK", "TRY", "OVERLAY":
		unsupported(t.Span, t.key+"()")
	case "COALESCE", "GROUPING", "GROUPING_ID":
		if p.spark {
			p.refuse("grouping_id with no keys", "GROUPING_ID", "(", ")")
		}
		special = func() (string, []Expr) { return lower(t.key), p.expressions() }
	case "ROW":
		special = func() (string, []Expr) { return "row", p.expressionsBefore(")") }
	case "NULLIF":
		special = p.nullIf
	case "EXTRACT":
		special = p.extract
	case "POSITION":
		special = p.position
	case "SUBSTRING":
		special = p.substring
	case "TRIM":
		special = p.trim
	default:
		if reserved[t.key] || columnOnly[t.key] {
			p.failExpression()
		}
		return p.call(start, &Call{Name: p.takeName()})
	}
	p.next()
	opening := p.open("(")
	name, args := special()
	argsEnd := p.end()
	p.close(opening)
	call := p.builtin(start, name, args...)
	call.Name.Span, call.ArgsEnd = t.Span, argsEnd
	return call
}

func (p *parser) cast() Expr {
	t := p.next()
	opening := p.open("(")
	e := p.expression()
	p.expect("AS")
	to := p.typeName()
	p.close(opening)
	return &Cast{Node: p.branch(t.Span.Start), Expr: e, Type: to, Try: t.key == "TRY_CAST"}
}

func (p *parser) nullIf() (string, []Expr) {
	value := p.expression()
	p.expect(",")
	return "nullif", []Expr{value, p.expression()}
}

func (p *parser) extract() (string, []Expr) {
	unit, isUnit := intervalUnits[p.peek().key]
	part := p.nameOrString("a part of a date, such as YEAR")
	name := "date_part"
	if p.spark {
		name = "extract"
	} else if isUnit {
		part.Text = unit.part
	}
	p.expect("FROM")
	return name, []Expr{&Literal{Node: part.Node, Kind: StringLiteral, Text: part.Text}, p.expression()}
}

func (p *parser) position() (string, []Expr) {
	needle := p.operand(otherLevel)
	p.expect("IN")
	if p.spark {
		return "locate", []Expr{needle, p.expression()}
	}
	return "position", []Expr{p.expression(), needle}
}

func (p *parser) substring() (string, []Expr) {
	args := p.expressions()
	if len(args) > 1 || p.tokens[p.at-1].key == "," {
		return "substring", args
	}
	if p.accept("FROM") {
		args = append(args, p.expression())
	} else if p.is("FOR") {
		args = append(args, &Literal{Kind: NumberLiteral, Text: "1"})
	}
	if p.accept("FOR") {
		args = append(args, p.expression())
	}
	return "substring", args
}

func (p *parser) trim() (string, []Expr) {
	name := "trim"
	switch {
	case p.accept("LEADING"):
		name = "ltrim"
	case p.accept("TRAILING"):
		name = "rtrim"
	default:
		p.accept("BOTH")
	}
	var args []Expr
	if !p.is("FROM") {
		args = p.expressions()
	}
	if len(args) <= 1 && p.accept("FROM") {
		if args = append(p.expressions(), args...); p.spark {
			slices.Reverse(args) // Spark's functions take the characters first
		}
	}
	return name, args
}

// call reads what follows a function's name.
func (p *parser) call(start int, call *Call) Expr {
	p.arguments(call)
	withinStart := p.start()
	if p.accept("WITHIN") {
		p.expect("GROUP")
		if call.OrderBy != nil {
			invalid(p.from(withinStart).Span, "This call already has an ORDER BY.", "Keep either that or WITHIN GROUP.")
		}
		call.OrderBy, call.Within = parenthesized(p, p.orderBy), true
	}
	if p.accept("FILTER") {
		call.Filter = parenthesized(p, func() Expr {
			p.accept("WHERE")
			return p.expression()
		})
	}
	p.refuse("EXPORT_STATE", "EXPORT_STATE")
	if p.spark && p.accept("IGNORE", "NULLS") {
		call.Nulls = IgnoreNulls
	} else if p.spark && p.accept("RESPECT", "NULLS") {
		call.Nulls = RespectNulls
	}
	// Before a closing parenthesis, it belongs to a call around this one.
	if (p.is("IGNORE", "NULLS") || p.is("RESPECT", "NULLS")) && p.ahead(2).key != ")" {
		treatment := p.peek().key + " NULLS"
		invalid(p.peek().Span.To(p.ahead(1).Span), treatment+" belongs inside the function's parentheses.",
			fmt.Sprintf("Write %s(… %s) OVER (…).", shorten(call.Name.Text), treatment))
	}
	if p.accept("OVER") {
		call.Over = p.over(call.Name)
		if p.is("FILTER", "(") {
			invalid(p.peek().Span, "FILTER comes before OVER.", "Write sum(x) FILTER (WHERE …) OVER (…).")
		}
	}
	return p.finishCall(start, call)
}

// arguments reads a call's parentheses, adding to any argument that it has.
func (p *parser) arguments(call *Call) {
	opening := p.open("(")
	if call.Distinct = p.accept("DISTINCT"); (call.Distinct || p.accept("ALL")) && p.is(")") {
		p.failExpression()
	}
	ended := func() bool { return p.is(")") || p.is("ORDER") || p.is("IGNORE", "NULLS") || p.is("RESPECT", "NULLS") }
	call.ArgsEnd = p.start()
	if !ended() {
		receiver := slices.Repeat([]string{""}, len(call.Args))
		names := listUntil(p, func() string { return p.argument(call) }, ended)
		if slices.Max(names) != "" {
			call.ArgNames = slices.Concat(receiver, names)
		}
	}
	if p.is("ORDER") {
		call.OrderBy = p.orderBy()
		call.ArgsEnd = call.OrderBy[len(call.OrderBy)-1].Span.End
	}
	p.notInSpark(p.is("RESPECT", "NULLS") || p.is("IGNORE", "NULLS") && (p.ahead(3).key == "OVER" || !sparkSkippers[upper(call.Name.Text)]), "In Spark SQL it follows the parentheses: lag(x) IGNORE NULLS OVER (…).")
	if p.accept("IGNORE", "NULLS") {
		call.Nulls = IgnoreNulls
	} else if p.accept("RESPECT", "NULLS") {
		call.Nulls = RespectNulls
	}
	p.close(opening)
}

// argument adds one argument to a call, and gives its name or "".
func (p *parser) argument(call *Call) (name string) {
	if p.namedArgumentAhead() {
		name = p.takeName().Text
		p.next()
	}
	call.Args = append(call.Args, p.lambdaOrExpression())
	if p.spark && lower(call.Name.Text) == "struct" && p.accept("AS") {
		name = p.label().Text
	}
	call.ArgsEnd = p.end()
	return name
}

func (p *parser) lambdaOrExpression() Expr {
	start, param := p.start(), func() Name { return p.name("the name of a parameter") }
	var params []Name
	switch {
	case p.accept("LAMBDA"):
		params = list(p, param)
		p.expect(":")
	case p.spark && p.ahead(1).key == "->":
		params = []Name{param()}
		p.next()
	case p.spark && p.is("(") && p.token(p.peek().partner+1).key == "->":
		params = parenthesizedList(p, param)
		p.next()
	default:
		return p.expression()
	}
	body := p.expression()
	return &Lambda{Node: p.branch(start), Params: params, Body: body}
}

func (p *parser) namedArgumentAhead() bool {
	t, arrow := p.peek(), p.ahead(1).key
	return (arrow == ":=" || arrow == "=>") && t.isLabel() && !reserved[t.key]
}

// finishCall checks a call's parts against each other, and resolves the names
// that DuckDB's parser treats as syntax.
func (p *parser) finishCall(start int, call *Call) Expr {
	if call.Node = p.branch(start); p.spark {
		return call
	}
	if call.Within {
		checkWithinGroup(call)
	}
	if call.Over != nil {
		call.Within = false // DuckDB reads it as an ORDER BY among the arguments
		return call
	}
	if call.Nulls != NoTreatment {
		invalid(call.Span, "IGNORE NULLS and RESPECT NULLS are for window functions only.", "Add OVER (…) after the call, or remove them.")
	}
	switch lower(call.Name.Text) {
	case "ifnull":
		checkArgumentCount(call, 2, "ifnull(value, fallback)")
		call.Name.Text = "coalesce"
	case "date":
		checkArgumentCount(call, 1, "date(value)")
		return p.castTo(start, call.Args[0], "DATE")
	}
	return call
}

func checkArgumentCount(call *Call, want int, usage string) {
	if len(call.Args) != want {
		diag.Bail(diag.Invalidf(call.Span, "%s has the wrong number of arguments.", call.Name.Text).Hintf("Write %s.", usage))
	}
}

// orderedAggregates may be followed by WITHIN GROUP.
var orderedAggregates = map[string]struct {
	plainName string
	args      int
	plainArgs string
	usage     string
}{
	"percentile_cont": {"quantile_cont", 1, "x, 0.5", "percentile_cont(0.5) WITHIN GROUP (ORDER BY x)"},
	"percentile_disc": {"quantile_disc", 1, "x, 0.5", "percentile_disc(0.5) WITHIN GROUP (ORDER BY x)"},
	"mode":            {"mode", 0, "x", "mode() WITHIN GROUP (ORDER BY x)"},
}

func checkWithinGroup(call *Call) {
	name := shorten(call.Name.Text)
	aggregate, ordered := orderedAggregates[lower(name)]
	switch {
	case call.Over != nil:
		if ordered && len(call.Args) == aggregate.args {
			invalid(call.Span, name+" with WITHIN GROUP cannot be a window function.",
				fmt.Sprintf("Write %s(%s) OVER (…).", aggregate.plainName, aggregate.plainArgs))
		}
	case !ordered:
		invalid(call.Span, name+" does not take WITHIN GROUP.", "Put the ORDER BY inside its parentheses: "+name+"(… ORDER BY x).")
	case len(call.OrderBy) > 1:
		invalid(call.OrderBy[1].Span, "WITHIN GROUP takes one key.", "Write "+aggregate.usage+".")
	default:
		checkArgumentCount(call, aggregate.args, aggregate.usage)
	}
}
