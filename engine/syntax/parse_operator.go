package syntax

import (
	"cmp"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// level is how tightly an operator binds.
type level uint8

const (
	noLevel level = iota
	orLevel
	andLevel
	notLevel
	isLevel
	distinctLevel
	compareLevel
	likeLevel // and BETWEEN
	inLevel
	otherLevel // || and = ANY
	bitLevel   // in Spark only |, and the next three are tighter
	xorLevel
	bitAndLevel
	shiftLevel
	addLevel
	multiplyLevel
	powerLevel
	zoneLevel
	signLevel
)

type binaryOperator struct {
	op    string
	level level
}

func (p *parser) binaryOperator(key string) (binaryOperator, bool) {
	if binary, ok := sparkOperators[key]; ok && p.spark {
		return binary, true
	}
	binary, ok := binaryOperators[key]
	return binary, ok
}

// binaryOperators have an operand on each side and nothing more.
var binaryOperators = map[string]binaryOperator{
	"OR": {"OR", orLevel}, "AND": {"AND", andLevel},
	"=": {"=", compareLevel}, "==": {"=", compareLevel}, "<>": {"<>", compareLevel}, "!=": {"<>", compareLevel},
	"<": {"<", compareLevel}, "<=": {"<=", compareLevel}, ">": {">", compareLevel}, ">=": {">=", compareLevel},
	"||": {"||", otherLevel},
	"&":  {"&", bitLevel}, "|": {"|", bitLevel}, "<<": {"<<", bitLevel}, ">>": {">>", bitLevel},
	"+": {"+", addLevel}, "-": {"-", addLevel},
	"*": {"*", multiplyLevel}, "/": {"/", multiplyLevel}, "//": {"//", multiplyLevel}, "%": {"%", multiplyLevel},
	"**": {"**", powerLevel}, "^": {"**", powerLevel},
}

// matchOperators compare text with a pattern. A ! before the symbols negates them.
var matchOperators = map[string]string{
	"LIKE": "LIKE", "~~": "LIKE", "!~~": "LIKE", "ILIKE": "ILIKE", "~~*": "ILIKE", "!~~*": "ILIKE",
	"GLOB": "GLOB", "~~~": "GLOB", "SIMILAR": "SIMILAR TO", "~": "~", "!~": "~", "~*": "~*", "!~*": "~*",
}

// foreignOperators are DuckDB's, but not ours.
var foreignOperators = words(`@ && @> <@ <-> <=> ->> <<= >>=`)

func (p *parser) expression() Expr { return p.operand(orLevel) }

func (p *parser) expressions() []Expr { return list(p, p.expression) }

// operand reads an expression whose operators bind at least as tightly as loosest.
func (p *parser) operand(loosest level) Expr {
	defer p.endSubtree(p.subtree())
	start := p.start()
	left, last := p.prefixed(loosest)
	for {
		next := p.infixLevel()
		if next < loosest {
			return left
		}
		if next == last && (next == compareLevel && !p.spark || next == distinctLevel) {
			invalid(p.peek().Span, "Comparisons cannot be chained.", "Join them with AND, as in a < b AND b < c, or use BETWEEN.")
		}
		switch {
		case last == isLevel && (next <= compareLevel || next >= otherLevel && next != zoneLevel):
			// IS NULL ends in a word and not an operand, so tighter operators may follow, though they bind like ||.
			next = min(next, otherLevel)
		case next > last, next == likeLevel && last == likeLevel:
			return left
		}
		left, last = p.infix(start, left, next), next
	}
}

// prefixed reads an operand with any operator before it, and gives that operator's level.
func (p *parser) prefixed(loosest level) (Expr, level) {
	start, op := p.start(), p.peek().key
	var binds level
	switch {
	case op == "NOT" && (loosest <= notLevel || loosest == compareLevel+1):
		binds = notLevel
	case op == "NOT" && p.ahead(1).key == "EXISTS", op == "-", op == "+", op == "~" && p.spark:
		binds = signLevel
	case op == "~" && loosest >= zoneLevel:
		binds = otherLevel // as DuckDB reads - ~x
	case op == "~":
		binds = addLevel
	default:
		return p.postfixed(start, p.primary()), signLevel
	}
	p.next()
	p.enter()
	operand := p.operand(binds)
	p.leave()
	if number, ok := operand.(*Literal); ok && op == "-" && number.Kind == NumberLiteral {
		return &Literal{Node: p.from(start), Kind: NumberLiteral, Text: negated(number.Text), spelling: negated(number.spelling)}, binds
	}
	return p.operator(start, op, operand), binds
}

func negated(number string) string {
	if positive, ok := strings.CutPrefix(number, "-"); ok {
		return positive
	}
	return "-" + number
}

func (p *parser) operator(start int, op string, args ...Expr) *Operator {
	return &Operator{Node: p.branch(start), Op: op, Args: args}
}

// infixLevel is the level of the operator that comes next, or noLevel.
func (p *parser) infixLevel() level {
	t := p.peek()
	key := t.key
	if key == "" || key == "," || key == ")" {
		return noLevel
	}
	if binary, ok := p.binaryOperator(key); ok {
		if binary.level == compareLevel && quantifiers[p.ahead(1).key] {
			return otherLevel
		}
		if binary.level >= addLevel && p.ahead(1).key == "~" && !p.spark {
			return otherLevel // DuckDB reads a + b * ~c as (a + b) * ~c
		}
		if key == "%" && p.endsClause(1) {
			return noLevel // LIMIT 10%
		}
		return binary.level
	}
	if key == "NOT" {
		if key = p.ahead(1).key; key == "NULL" {
			return isLevel
		}
	}
	switch {
	case key == "IN":
		return inLevel
	case key == "BETWEEN" && !p.endsClause(1), matchOperators[key] != "", p.spark && sparkOperators[key].op == "RLIKE":
		return likeLevel
	case p.is("IS", "DISTINCT"), p.is("IS", "NOT", "DISTINCT"):
		return distinctLevel
	case t.key == "IS", t.key == "ISNULL", t.key == "NOTNULL":
		return isLevel
	case p.is("AT", "TIME"), t.key == "COLLATE":
		return zoneLevel
	case t.Kind == SymbolToken && isOperatorChar(t.key[0]) && t.key != "|>":
		return otherLevel
	}
	return noLevel
}

// endsClause reports whether the token n ahead shows that an expression is over.
func (p *parser) endsClause(n int) bool {
	t := p.ahead(n)
	return t.Kind == endToken || t.key == "," || listEnds[t.key]
}

var quantifiers = words("ANY SOME ALL")

// infix reads an operator of a known level and what follows it.
func (p *parser) infix(start int, left Expr, binds level) Expr {
	key := p.peek().key
	if binary, ok := p.binaryOperator(key); ok {
		p.next()
		p.notInSpark(binary.level == compareLevel && binds == otherLevel, "Write IN (…), or compare with the min or the max.")
		if binary.level == compareLevel && binds == otherLevel {
			return p.quantified(start, left, binary.op)
		}
		e := p.operator(start, binary.op, left, p.operand(binds+1))
		if key == "^" {
			e.spelling = key
		}
		return e
	}
	switch binds {
	case isLevel:
		return p.casts(start, p.isTest(start, left))
	case distinctLevel:
		op := "IS DISTINCT FROM"
		if p.ahead(1).key == "NOT" {
			op = "IS NOT DISTINCT FROM"
		}
		p.expect(strings.Fields(op)...)
		return p.operator(start, op, left, p.operand(compareLevel))
	case inLevel:
		not := p.accept("NOT")
		return p.casts(start, p.negateIf(not, start, p.in(start, left)))
	case likeLevel:
		return p.betweenOrMatch(start, left)
	case zoneLevel:
		p.refuse("COLLATE", "COLLATE")
		p.expect("AT", "TIME", "ZONE")
		return p.builtin(start, "timezone", p.operand(signLevel), left)
	}
	if !p.accept("^@") {
		p.failOperator()
	}
	call := p.builtin(start, "starts_with", left, p.operand(bitLevel))
	call.form = prefixForm
	return call
}

func (p *parser) failOperator() {
	t := p.peek()
	p.refuse("the -> operator", "->")
	if foreignOperators[t.key] || p.spark && t.key == ">>>" {
		unsupported(t.Span, "the "+t.key+" operator")
	}
	fault := diag.Invalidf(t.Span, "There is no operator %s.", p.describe(t))
	if meant := map[string]string{"=>": ">=", "=<": "<=", "=!": "!=", "><": "<>", "===": "="}[t.key]; meant != "" {
		fault = fault.Hintf("Did you mean %s?", meant)
	} else if last := len(t.key) - 1; last > 0 && strings.ContainsAny(t.key[last:], "+-~") {
		fault = fault.Hintf("Put a space before the %s.", t.key[last:])
	}
	diag.Bail(fault)
}

func (p *parser) negateIf(not bool, start int, e Expr) Expr {
	if not {
		return p.operator(start, "NOT", e)
	}
	return e
}

func (p *parser) isTest(start int, left Expr) Expr {
	if p.accept("ISNULL") {
		return p.operator(start, "IS NULL", left)
	}
	if p.accept("NOTNULL") || p.accept("NOT", "NULL") {
		return p.operator(start, "IS NOT NULL", left)
	}
	p.expect("IS")
	nullTest, truthTest := "IS NULL", "IS NOT DISTINCT FROM"
	if p.accept("NOT") {
		nullTest, truthTest = "IS NOT NULL", "IS DISTINCT FROM"
	}
	if p.accept("NULL") || p.accept("UNKNOWN") {
		return p.operator(start, nullTest, left)
	}
	if !p.is("TRUE") && !p.is("FALSE") {
		p.fail("NULL, TRUE, FALSE or DISTINCT FROM" + p.afterPrevious())
	}
	truth := p.primary()
	if !p.spark {
		left = p.castTo(start, left, "BOOLEAN")
	}
	return p.operator(start, truthTest, left, truth)
}

func (p *parser) in(start int, left Expr) Expr {
	p.expect("IN")
	if p.queryInParentheses(p.at) {
		query := parenthesized(p, p.query)
		return &Subquery{Node: p.branch(start), Kind: Any, Query: query, Left: left, Op: "="}
	}
	if p.is("(") && !p.is("(", ")") {
		return p.operator(start, "IN", append([]Expr{left}, parenthesizedList(p, p.expression)...)...)
	}
	p.notInSpark(true, "Write IN (a, b), or array_contains(items, x).")
	return p.builtin(start, "contains", p.operand(otherLevel), left)
}

// quantified reads ANY or ALL and its rows. A list stands for its items.
func (p *parser) quantified(start int, left Expr, op string) Expr {
	e := &Subquery{Kind: Any, Left: left, Op: op}
	if p.next().key == "ALL" {
		e.Kind = All
	}
	if p.queryInParentheses(p.at) {
		e.Query = parenthesized(p, p.query)
	} else {
		listStart := p.start()
		items := p.builtin(listStart, "unnest", p.operand(bitLevel))
		body := &Select{Node: p.branch(listStart), Items: []SelectItem{{Node: items.Node, Expr: items}}}
		e.Query = &Query{Node: body.Node, Body: body}
	}
	e.Node = p.branch(start)
	return e
}

func (p *parser) betweenOrMatch(start int, left Expr) Expr {
	not := p.accept("NOT")
	if keyword := p.peek().Span; p.accept("BETWEEN") {
		p.accept("ASYMMETRIC")
		low := p.operand(otherLevel)
		if p.inWindow && (p.is("PRECEDING") || p.is("FOLLOWING") || p.is("ROW")) {
			invalid(keyword, "A frame starts with ROWS, RANGE or GROUPS, and no comma comes before it.",
				"Write ORDER BY x ROWS BETWEEN … AND ….")
		}
		p.expect("AND")
		return p.negateIf(not, start, p.operator(start, "BETWEEN", left, low, p.operand(otherLevel)))
	}
	p.notInSpark(p.peek().Kind == SymbolToken, "Write LIKE or RLIKE.")
	key := p.next().key
	if p.spark && quantifiers[p.word(0)] {
		unsupported(p.peek().Span, key+" with ANY or ALL")
	}
	op := cmp.Or(matchOperators[key], sparkOperators[key].op)
	if key == "SIMILAR" {
		p.expect("TO")
	}
	not = not != (key[0] == '!')
	args := []Expr{left, p.operand(otherLevel)}
	isLike := op == "LIKE" || op == "ILIKE"
	if isLike && p.accept("ESCAPE") {
		args = append(args, p.operand(otherLevel))
	}
	if op == "~*" {
		args = append(args, &Literal{Kind: StringLiteral, Text: "i"})
	}
	if op[0] == '~' {
		return p.negateIf(not, start, p.builtin(start, "regexp_matches", args...))
	}
	e := p.operator(start, op, args...)
	if not {
		e = p.operator(start, "NOT", e)
		if isLike && len(args) == 2 {
			e.spelling = "!" + operatorSymbols[op]
		}
	}
	return e
}

// postfixed reads the casts, subscripts, fields and method calls after e.
func (p *parser) postfixed(start int, e Expr) Expr {
	for {
		switch p.peek().key {
		case "::":
			e = p.casts(start, e)
		case "[":
			e = p.subscript(start, e)
		case ".":
			p.next()
			e = p.member(start, e)
		case "!":
			p.next()
			e = p.builtin(start, "factorial", e)
		default:
			return e
		}
	}
}

func (p *parser) casts(start int, e Expr) Expr {
	for p.accept("::") {
		to := p.typeName()
		e = &Cast{Node: p.branch(start), Expr: e, Type: to}
	}
	return e
}

func (p *parser) subscript(start int, e Expr) Expr {
	opening := p.open("[")
	var low, high Expr = &Literal{Kind: NumberLiteral, Text: "1"}, &Literal{Kind: NumberLiteral, Text: "-1"}
	const stepped = "a step in a slice"
	p.refuse(stepped, "::")
	if !p.is(":") {
		low = p.expression()
	}
	if !p.accept(":") {
		p.close(opening)
		return p.operator(start, "[]", e, low)
	}
	p.refuse(stepped, "-", ":")
	if !p.is("]") && !p.is(":") {
		high = p.expression()
	}
	p.refuse(stepped, ":")
	p.close(opening)
	return p.operator(start, "[:]", e, low, high)
}

// member reads the field or the method after a dot.
func (p *parser) member(start int, e Expr) Expr {
	p.refuse("* after an expression", "*")
	name := p.label()
	if p.is("(") {
		call := &Call{Name: name, Args: []Expr{e}}
		p.arguments(call)
		return p.finishCall(start, call)
	}
	call := p.builtin(start, "struct_extract", e, &Literal{Node: name.Node, Kind: StringLiteral, Text: name.Text})
	call.form = fieldForm
	return call
}
