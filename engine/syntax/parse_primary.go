package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// primary reads an operand that has no operator before or after it.
func (p *parser) primary() Expr {
	if p.spark {
		if e := p.sparkOperand(); e != nil {
			return e
		}
	}
	t := p.peek()
	start := t.Span.Start
	switch t.Kind {
	case NumberToken:
		typed := p.text(p.next())
		return &Literal{Node: Node{t.Span}, Kind: NumberLiteral, Text: strings.ReplaceAll(typed, "_", ""), spelling: typed}
	case StringToken:
		text := p.stringLiteral()
		if c := p.source[start]; c == 'n' || c == 'N' {
			return p.castTo(start, text, "VARCHAR")
		}
		return text
	case WordToken, QuotedNameToken:
		return p.wordExpression()
	}
	if p.spark && (t.key == "[" || t.key == "{") {
		invalid(t.Span, "Spark SQL has no "+t.key+" to start a value.", "Write array(1, 2) or named_struct('a', 1).")
	}
	switch t.key {
	case "(":
		return p.parenthesizedExpression()
	case "[":
		return p.listLiteral(start)
	case "{":
		return p.structLiteral()
	case "*":
		return p.star(start, Name{})
	case "#":
		p.next()
		index := p.wholeNumber("a column's position after #")
		if index == 0 {
			invalid(p.from(start).Span, "There is no column #0.", "Positions count from 1.")
		}
		return &Positional{Node: p.from(start), Index: index}
	case "?", "$":
		unsupported(t.Span, "parameters")
	case "@":
		p.failOperator()
	}
	p.failExpression()
	return nil
}

func (p *parser) failExpression() { p.fail("a value or a column" + p.afterPrevious()) }

func (p *parser) wholeNumber(what string) int {
	t := p.peek()
	n, err := strconv.ParseInt(p.text(t), 10, 32)
	if t.Kind != NumberToken || err != nil {
		p.fail(what)
	}
	p.next()
	return int(n)
}

func (p *parser) stringLiteral() *Literal {
	start := p.start()
	value := p.stringValue()
	return &Literal{Node: p.from(start), Kind: StringLiteral, Text: value}
}

// stringValue takes a string, and the strings on further lines that continue it.
func (p *parser) stringValue() string {
	if p.spark {
		return p.sparkString()
	}
	t := p.next()
	switch p.source[t.Span.Start] {
	case 'x', 'X':
		unsupported(t.Span, "BLOB values")
	case 'b', 'B':
		unsupported(t.Span, "BIT values")
	}
	first := p.text(t)
	parts := []string{unquoteString(first)}
	for first[0] != '$' && p.stringContinues() {
		prefix := first[:strings.IndexByte(first, '\'')]
		parts = append(parts, unquoteString(prefix+p.text(p.next())))
	}
	value := strings.Join(parts, "")
	if !utf8.ValidString(value) || strings.Contains(value, "\x00") {
		invalid(t.Span, "This text holds a byte that is not a character.", "Type the characters themselves, or use chr().")
	}
	return value
}

func (p *parser) stringContinues() bool {
	if p.peek().Kind != StringToken || p.source[p.start()] != '\'' {
		return false
	}
	gap := p.source[p.end():p.start()]
	return strings.ContainsAny(gap, "\r\n") && !strings.Contains(gap, "/*")
}

func (p *parser) parenthesizedExpression() Expr {
	start := p.start()
	if p.queryInParentheses(p.at) {
		return p.subquery(start, Scalar)
	}
	opening := p.open("(")
	items := p.expressionsBefore(")")
	single := len(items) == 1 && p.tokens[p.at-1].key != ","
	p.close(opening)
	if single {
		return items[0]
	}
	return p.builtin(start, "row", items...)
}

// expressionsBefore reads a list that may be empty.
func (p *parser) expressionsBefore(closing string) []Expr {
	if p.is(closing) {
		return nil
	}
	return p.expressions()
}

func (p *parser) subquery(start int, kind SubqueryKind) Expr {
	query := parenthesized(p, p.query)
	return &Subquery{Node: p.branch(start), Kind: kind, Query: query}
}

func (p *parser) listLiteral(start int) *Call {
	opening := p.open("[")
	items := p.expressionsBefore("]")
	p.refuse("list comprehensions", "FOR")
	p.close(opening)
	return p.builtin(start, "list_value", items...)
}

func (p *parser) structLiteral() Expr {
	opening := p.open("{")
	var names []string
	var values []Expr
	if !p.is("}") {
		values = list(p, func() Expr {
			names = append(names, p.nameOrString("the name of a field").Text)
			p.expect(":")
			return p.expression()
		})
	}
	p.close(opening)
	call := p.builtin(opening.Span.Start, "struct_pack", values...)
	call.ArgNames = names
	return call
}

// wordExpression reads an operand that starts with a keyword or a name.
func (p *parser) wordExpression() Expr {
	t, after := p.peek(), p.ahead(1)
	start := t.Span.Start
	switch t.key {
	case "NULL":
		return &Literal{Node: Node{p.next().Span}, Kind: NullLiteral}
	case "TRUE", "FALSE":
		return &Literal{Node: Node{p.next().Span}, Kind: BoolLiteral, Text: lower(t.key)}
	case "CASE":
		return p.caseExpression()
	case "ARRAY":
		p.refuse("ARRAY(subquery)", "ARRAY", "(")
		p.next()
		call := p.listLiteral(start)
		call.form = arrayForm
		return call
	case "INTERVAL":
		if p.spark {
			break
		}
		if after.Kind == StringToken || after.Kind == NumberToken || after.key == "(" {
			return p.interval()
		}
		p.checkIntervalAmount()
	case "MAP":
		p.refuse("MAP values", "MAP", "{")
	case "LAMBDA":
		invalid(t.Span, "A lambda can stand only as a function's argument.", "Write list_transform(list, lambda x: x + 1).")
	case "DEFAULT":
		failDefault(t.Span)
	case "DISTINCT":
		invalid(t.Span, "DISTINCT is out of place.", "It comes straight after SELECT, or first inside a call: count(DISTINCT x).")
	case "SELECT":
		if p.at > 0 && p.tokens[p.at-1].key != "SELECT" {
			invalid(t.Span, "A query that is used as a value needs parentheses of its own.", "Write (SELECT …).")
		}
	}
	if !p.spark && p.typedLiteralAhead() {
		to := p.typeName()
		if p.peek().Kind != StringToken {
			p.fail("text in single quotes" + p.afterPrevious())
		}
		text := p.stringLiteral()
		return &Cast{Node: p.branch(start), Expr: text, Type: to}
	}
	if after.key == "(" {
		return p.function()
	}
	if !t.isName() {
		p.failExpression()
	}
	return p.dottedName()
}

// typedLiteralAhead recognises DATE '…', DECIMAL(4, 1) '…' and their like.
func (p *parser) typedLiteralAhead() bool {
	if !p.peek().isTypeName() {
		return false
	}
	i := p.at + 1
	if t := p.token(i); t.key == "(" && p.token(i+1).Kind == NumberToken {
		i = t.partner + 1
	}
	switch t := p.token(i); t.key {
	case "PRECISION", "VARYING":
		return p.token(i+1).Kind == StringToken
	case "[":
		return t.partner == i+1 && p.token(i+2).Kind == StringToken
	case "WITH", "WITHOUT":
		return p.token(i+1).key == "TIME"
	default:
		return t.Kind == StringToken || p.is("INTERVAL") && t.isUnit() && p.token(i+1).Kind == StringToken
	}
}

// dottedName reads t.x, t.*, main.f(x) or x.f(y).
func (p *parser) dottedName() Expr {
	start := p.start()
	parts := []Name{p.takeName()}
	if first := parts[0]; !first.Quoted && strings.HasPrefix(first.Text, "‘") {
		invalid(first.Span, "Text must be in straight quotes.", curlyHint)
	}
	for p.is(".") {
		column := &Column{Node: p.from(start), Parts: parts}
		p.next()
		if p.is("*") {
			if len(parts) > 1 {
				invalid(column.Span, "Only one name can stand before .*", "Write the table's name alone.")
			}
			return p.star(start, parts[0])
		}
		name := p.label()
		if p.spark && p.is("(") {
			diag.Bail(diag.Invalidf(p.from(start).Span, "There is no function named %s.", shorten(dotted(append(parts, name)))).Coded("unknown-function").Hintf("Put the value inside the parentheses."))
		}
		if p.is("(") {
			if schemaLength(parts) == len(parts) {
				return p.call(start, &Call{Name: name, schema: parts})
			}
			return p.call(start, &Call{Name: name, Args: []Expr{column}, form: methodForm})
		}
		parts = append(parts, name)
	}
	const tableAndColumn = 2
	n := schemaLength(parts[:max(len(parts)-tableAndColumn, 0)])
	return &Column{Node: p.from(start), Parts: parts[n:]}
}

func (p *parser) caseExpression() Expr {
	start := p.next().Span.Start
	p.enter()
	e := &Case{}
	if !p.is("WHEN") {
		e.Operand = p.expression()
	}
	for p.is("WHEN") || e.Whens == nil {
		p.expect("WHEN")
		condition := p.expression()
		p.expect("THEN")
		e.Whens = append(e.Whens, When{If: condition, Then: p.expression()})
	}
	if p.accept("ELSE") {
		e.Else = p.expression()
	}
	if !p.accept("END") {
		p.fail("END to close the CASE")
	}
	p.leave()
	e.Node = p.branch(start)
	return e
}

func (p *parser) star(start int, table Name) Expr {
	p.refuse("COLUMNS()", "*", "COLUMNS")
	p.expect("*")
	star := &Star{Table: table}
	seen := map[string]bool{}
	once := func(at diag.Span, parts ...Name) {
		key := lower(dotted(parts))
		if seen[key] {
			invalid(at, "The column "+shorten(dotted(parts))+" is named twice after *.", "Exclude, replace or rename it once.")
		}
		seen[key] = true
	}
	column := func() *Column {
		parts := []Name{p.columnName()}
		for p.accept(".") {
			parts = append(parts, p.label())
		}
		c := &Column{Node: p.from(parts[0].Span.Start), Parts: parts}
		once(c.Span, parts...)
		return c
	}
	aliased := func(value func() Expr) SelectItem {
		itemStart, e := p.start(), value()
		p.expect("AS")
		alias := p.name("the name of a column")
		return SelectItem{Node: p.from(itemStart), Expr: e, Alias: alias}
	}
	// EXCEPT is the set operation unless columns follow it.
	exceptColumns := p.is("EXCEPT") && !p.queryAt(p.at+1) && (p.ahead(1).isName() || p.ahead(1).key == "(")
	p.notInSpark(p.is("EXCLUDE"), "Write * EXCEPT (…).")
	if exceptColumns || p.is("EXCLUDE") {
		p.next()
		star.Exclude = oneOrList(p, column)
	}
	if p.accept("REPLACE") {
		p.enter()
		star.Replace = oneOrList(p, func() SelectItem {
			item := aliased(p.expression)
			once(item.Alias.Span, item.Alias)
			return item
		})
		p.leave()
	}
	if p.accept("RENAME") {
		star.Rename = oneOrList(p, func() SelectItem { return aliased(func() Expr { return column() }) })
	}
	if not := p.is("NOT"); matchOperators[p.peek().key] != "" || not && matchOperators[p.ahead(1).key] != "" {
		unsupported(p.peek().Span, "choosing columns by a pattern")
	}
	star.Node = p.branch(start)
	return star
}

func oneOrList[T any](p *parser, item func() T) []T {
	if p.is("(") {
		return parenthesizedList(p, item)
	}
	return []T{item()}
}
