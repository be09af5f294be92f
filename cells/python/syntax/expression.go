package syntax

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

type parser struct {
	source string
	tokens []token
	at     int
	depth  int
}

func (p *parser) peek() *token {
	t := &p.tokens[p.at]
	if t.kind == faultToken {
		diag.Bail(t.value.(error))
	}
	return t
}

func (p *parser) next() *token {
	t := p.peek()
	if t.kind != endToken {
		p.at++
	}
	return t
}

func (p *parser) is(symbols ...string) bool {
	return p.peek().kind == symbolToken && slices.Contains(symbols, p.peek().text)
}

// nameThen reports whether a name comes next, and the symbol after it.
func (p *parser) nameThen(symbol string) bool {
	return p.peek().kind == nameToken && p.tokens[p.at+1].kind == symbolToken && p.tokens[p.at+1].text == symbol
}

func (p *parser) accept(symbol string) bool {
	found := p.is(symbol)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected()
	}
}

// unexpected fails at the next token, unless a bracket or quote left open is the likelier cause.
func (p *parser) unexpected() {
	at := p.peek().span
	if last := p.tokens[max(0, len(p.tokens)-2)]; last.kind == faultToken {
		if fault := last.value.(*diag.Error); fault.Code == "SyntaxError" && (fault.Span.Start < at.Start || strings.HasPrefix(fault.Message, "unterminated")) {
			diag.Bail(fault)
		}
	}
	fail(at, "invalid syntax")
}

func (p *parser) start(kind Kind) *Node { return &Node{Kind: kind, Span: p.peek().span} }

// keyword starts a node at the next token, and takes that token.
func (p *parser) keyword(kind Kind) *Node { return &Node{Kind: kind, Span: p.next().span} }

func (p *parser) end(n *Node) *Node {
	n.Span.End = max(n.Span.Start, p.tokens[p.at-1].span.End)
	return n
}

// nested counts a level of recursion until its result is called.
func (p *parser) nested() func() {
	if p.depth++; p.depth > MaxNesting {
		tooDeep(p.peek().span)
	}
	return func() { p.depth-- }
}

func (p *parser) name() *Node {
	if p.peek().kind != nameToken {
		p.unexpected()
	}
	t := p.next()
	return &Node{Kind: Name, Span: t.span, Text: t.text}
}

func (p *parser) atExpression() bool {
	kind := p.peek().kind
	return kind != symbolToken && kind != endToken ||
		p.is("(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "None", "True", "False", "await", fstringStart)
}

// value is what may stand right of an equals sign.
func (p *parser) value() *Node {
	if !p.is("yield") {
		return p.tuple(p.starred(p.expression))
	}
	n := p.keyword(Yield)
	if p.accept("from") {
		n.Kind, n.A = YieldFrom, p.expression()
	} else if p.atExpression() {
		n.A = p.value()
	}
	return p.end(n)
}

// tuple parses one item, or several parted by commas.
func (p *parser) tuple(item func() *Node) *Node {
	span, first := p.peek().span, item()
	if !p.is(",") {
		return first
	}
	n := &Node{Kind: Tuple, Span: span, List: []*Node{first}}
	for p.accept(",") && p.atExpression() {
		n.List = append(n.List, item())
	}
	return p.end(n)
}

func (p *parser) starred(otherwise func() *Node) func() *Node {
	return func() *Node {
		if !p.is("*") {
			return otherwise()
		}
		n := p.keyword(Star)
		n.A = p.bitwise()
		return p.end(n)
	}
}

func (p *parser) named() *Node {
	if !p.nameThen(":=") {
		return p.expression()
	}
	n := p.start(Walrus)
	n.A = p.name()
	p.next()
	n.B = p.expression()
	return p.end(n)
}

func (p *parser) expression() *Node {
	defer p.nested()()
	if p.is("lambda") {
		n := p.keyword(Lambda)
		n.Text, n.List = "<lambda>", p.parameters(":")
		body := p.expression()
		n.Body = []*Node{{Kind: Return, Span: body.Span, A: body}}
		return p.end(n)
	}
	span, first := p.peek().span, p.operation(orLevel)
	if !p.accept("if") {
		return first
	}
	n := &Node{Kind: Ternary, Span: span, B: first, A: p.operation(orLevel)}
	if !p.accept("else") {
		fail(p.end(n).Span, "expected 'else' after 'if' expression")
	}
	n.C = p.expression()
	return p.end(n)
}

const (
	orLevel = 1 + iota
	andLevel
	notLevel
	compareLevel
	bitwiseLevel
	signLevel = bitwiseLevel + 6
)

var levels = map[string]int{
	"or": orLevel, "and": andLevel,
	"<": compareLevel, ">": compareLevel, "<=": compareLevel, ">=": compareLevel, "==": compareLevel, "!=": compareLevel,
	"in": compareLevel, "is": compareLevel, "not": compareLevel,
	"|": bitwiseLevel, "^": bitwiseLevel + 1, "&": bitwiseLevel + 2, "<<": bitwiseLevel + 3, ">>": bitwiseLevel + 3,
	"+": bitwiseLevel + 4, "-": bitwiseLevel + 4,
	"*": bitwiseLevel + 5, "/": bitwiseLevel + 5, "//": bitwiseLevel + 5, "%": bitwiseLevel + 5, "@": bitwiseLevel + 5,
	"**": signLevel,
}

func (p *parser) bitwise() *Node { return p.operation(bitwiseLevel) }

// operation parses the operators that bind at least as tightly as a level.
func (p *parser) operation(least int) *Node {
	span, left := p.peek().span, p.prefixed(least)
	for levels[p.peek().text] >= least {
		n := &Node{Kind: Binary, Span: span, A: left, Text: p.peek().text}
		switch level := levels[n.Text]; level {
		case compareLevel:
			for n.Kind = Compare; levels[p.peek().text] == compareLevel; {
				n.List = append(n.List, p.comparison())
			}
		case signLevel:
			p.next()
			n.B = p.operand(signLevel)
		default:
			if p.next(); level < notLevel {
				n.Kind = Logic
			}
			n.B = p.operation(level + 1)
		}
		left = p.end(n)
	}
	return left
}

func (p *parser) operand(level int) *Node {
	defer p.nested()()
	return p.operation(level)
}

func (p *parser) comparison() *Node {
	n := p.start(Operand)
	if n.Text = p.next().text; n.Text == "not" {
		p.expect("in")
		n.Text = "not in"
	} else if n.Text == "is" && p.accept("not") {
		n.Text = "is not"
	}
	n.A = p.bitwise()
	return p.end(n)
}

func (p *parser) prefixed(least int) *Node {
	level := signLevel
	if least <= notLevel && p.is("not") {
		level = notLevel
	} else if !p.is("-", "+", "~") {
		return p.primary()
	}
	n := p.start(Unary)
	n.Text = p.next().text
	n.A = p.operand(level)
	return p.end(n)
}

func (p *parser) primary() *Node {
	span, left := p.peek().span, p.atom()
	for p.is(".", "(", "[") {
		n := &Node{Span: span, A: left}
		switch p.next().text {
		case ".":
			n.Kind, n.Text = Attribute, p.name().Text
		case "(":
			n.Kind, n.List = Call, p.arguments()
		case "[":
			n.Kind, n.B = Subscript, p.subscript()
		}
		left = p.end(n)
	}
	return left
}

// items parses the rest of a list in brackets, and its closer.
func (p *parser) items(list []*Node, closer string, item func() *Node) []*Node {
	for len(list) == 0 || p.accept(",") {
		if p.is(closer) {
			break
		}
		list = append(list, item())
	}
	if len(list) > 0 && p.atExpression() && p.tokens[max(0, len(p.tokens)-2)].kind != faultToken {
		fail(list[len(list)-1].Span.To(p.peek().span), "invalid syntax. Perhaps you forgot a comma?")
	}
	p.expect(closer)
	return list
}

func (p *parser) arguments() []*Node {
	names, unpacked := map[string]bool{}, false
	list := p.items(nil, ")", func() *Node {
		n := p.start(Keyword)
		switch {
		case p.accept("**"):
			n.Kind, unpacked = StarStar, true
		case p.accept("*"):
			if n.Kind = Star; unpacked {
				fail(n.Span, "iterable argument unpacking follows keyword argument unpacking")
			}
		case p.nameThen("="):
			if n.Text = p.name().Text; names[n.Text] {
				fail(n.Span, "keyword argument repeated: %s", n.Text)
			}
			names[n.Text] = p.accept("=")
		default:
			return p.positional(len(names) > 0, unpacked)
		}
		n.A = p.expression()
		return p.end(n)
	})
	for _, n := range list {
		if n.Kind == GenExpr && !n.Parens && len(list) > 1 {
			fail(n.Span, "Generator expression must be parenthesized")
		}
	}
	return list
}

func (p *parser) positional(afterKeyword, afterUnpacking bool) *Node {
	n := p.named()
	switch {
	case p.is("="):
		fail(n.Span, `expression cannot contain assignment, perhaps you meant "=="?`)
	case afterUnpacking:
		fail(n.Span, "positional argument follows keyword argument unpacking")
	case afterKeyword:
		fail(n.Span, "positional argument follows keyword argument")
	case p.is("for"):
		return p.end(&Node{Kind: GenExpr, Span: n.Span, A: n, List: p.clauses(n)})
	}
	return n
}

func (p *parser) subscript() *Node {
	n, several := p.start(Tuple), false
	n.List = p.items(nil, "]", func() *Node {
		item := p.slice()
		several = several || p.is(",") || item.Kind == Star
		return item
	})
	if len(n.List) == 0 {
		fail(n.Span, "invalid syntax")
	}
	if several {
		return p.end(n)
	}
	return n.List[0]
}

func (p *parser) slice() *Node {
	n := p.start(Slice)
	if !p.is(":") {
		if n.A = p.starred(p.named)(); !p.is(":") {
			return n.A
		}
	}
	for _, part := range []**Node{&n.B, &n.C} {
		if p.accept(":") && p.atExpression() {
			*part = p.expression()
		}
	}
	return p.end(n)
}

var constants = map[string]any{"None": nil, "True": true, "False": false}

func (p *parser) atom() *Node {
	switch t := p.peek(); {
	case t.kind == nameToken:
		return p.name()
	case t.kind == numberToken:
		return &Node{Kind: Const, Span: t.span, Value: p.next().value}
	case t.kind == stringToken || p.is(fstringStart):
		return p.text()
	case p.is("None", "True", "False"):
		return &Node{Kind: Const, Span: t.span, Text: t.text, Value: constants[p.next().text]}
	case p.is("..."):
		return p.keyword(Ellipsis)
	case p.is("("):
		return p.parenthesized()
	case p.is("["):
		return p.display(p.keyword(List), "]", p.starred(p.named))
	case p.is("{"):
		return p.braces()
	case p.is("await"):
		refuse(t.span, "Python's await")
	}
	p.unexpected()
	return nil
}

func (p *parser) parenthesized() *Node {
	n := p.keyword(Tuple)
	if p.is("yield") {
		n = p.value()
		p.expect(")")
	} else {
		n = p.display(n, ")", p.starred(p.named))
		if n.Kind == Tuple && len(n.List) == 1 && p.tokens[p.at-2].text != "," {
			if n = n.List[0]; n.Kind == Star {
				fail(n.Span, "cannot use starred expression here")
			}
		}
	}
	n.Parens = true
	return n
}

func (p *parser) braces() *Node {
	n, first := p.keyword(Dict), true
	return p.display(n, "}", func() *Node {
		item := p.start(StarStar)
		if p.accept("**") {
			item.A = p.bitwise()
		} else if item.A = p.starred(p.named)(); p.accept(":") {
			item.Kind, item.B = Pair, p.expression()
		} else {
			item = item.A
		}
		paired := item.Kind == Pair || item.Kind == StarStar
		if first && !paired {
			n.Kind = Set
		}
		if first = false; n.Kind == Dict && !paired {
			fail(item.Span, "':' expected after dictionary key")
		} else if n.Kind == Set && paired {
			fail(item.Span, "invalid syntax")
		}
		if paired {
			p.end(item)
		}
		return item
	})
}

var comprehensions = map[Kind]Kind{Tuple: GenExpr, List: ListComp, Set: SetComp, Dict: DictComp}

// display parses the items or the comprehension after an opening bracket.
func (p *parser) display(n *Node, closer string, item func() *Node) *Node {
	if p.accept(closer) {
		return p.end(n)
	}
	if first := item(); p.is("for") {
		n.Kind, n.A, n.List = comprehensions[n.Kind], first, p.clauses(first)
		p.expect(closer)
	} else {
		n.List = p.items([]*Node{first}, closer, item)
	}
	return p.end(n)
}

func (p *parser) clauses(element *Node) (list []*Node) {
	if element.Kind == Star || element.Kind == StarStar {
		fail(element.Span, "iterable unpacking cannot be used in comprehension")
	}
	for p.is("for") {
		n := p.keyword(Clause)
		n.A = p.loopTarget()
		n.B = p.operation(orLevel)
		for p.accept("if") {
			n.List = append(n.List, p.operation(orLevel))
		}
		list = append(list, p.end(n))
	}
	return list
}

func (p *parser) loopTarget() *Node {
	target := p.tuple(p.starred(p.bitwise))
	p.expect("in")
	return checkTarget(target, "assign to")
}
