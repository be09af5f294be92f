package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

func (p *parser) statement() []*Node {
	t := p.peek()
	var n *Node
	switch {
	case t.text == "match" && p.lineEndsInColon():
		refuse(t.span, "Python's match statement")
	case t.text == "type" && p.tokens[p.at+1].kind == nameToken:
		refuse(t.span, "Python's type statement")
	case p.is("%", "!"):
		refuse(t.span, "A notebook command that starts with "+t.text)
	case p.is(indent):
		failAs("IndentationError", diag.Span{Start: t.span.Start, End: t.span.Start + 1}, "unexpected indent")
	case p.is("if"):
		n = p.conditional()
	case p.is("while"):
		n = p.keyword(While)
		n.A = p.condition()
		n.Body, n.Else = p.block(t), p.optional("else")
	case p.is("for"):
		n = p.keyword(For)
		n.A, n.B = p.loopTarget(), p.value()
		n.Body, n.Else = p.block(t), p.optional("else")
	case p.is("try"):
		n = p.try()
	case p.is("with"):
		n = p.with()
	case p.is("def", "class", "async", "@"):
		n = p.def()
	default:
		return p.line()
	}
	return []*Node{p.end(n)}
}

func (p *parser) lineEndsInColon() bool {
	n := slices.IndexFunc(p.tokens[p.at:], func(t token) bool { return t.kind == symbolToken && t.text == newline })
	return n > 0 && p.tokens[p.at+n-1].text == ":"
}

func (p *parser) line() (list []*Node) {
	for len(list) == 0 || p.accept(";") && !p.is(newline) {
		list = append(list, p.end(p.simple()))
	}
	if last := list[len(list)-1]; last.Kind == ExprStmt && last.A.Kind == Name && last.A.Text == "print" && p.atExpression() {
		fail(last.Span, "Missing parentheses in call to 'print'. Did you mean print(...)?")
	}
	p.expect(newline)
	return list
}

// block parses the colon and the body of the statement that a keyword began.
func (p *parser) block(owner *token) (body []*Node) {
	defer p.nested()()
	if p.is(newline) {
		fail(p.peek().span, "expected ':'")
	}
	if p.expect(":"); !p.accept(newline) {
		return p.line()
	}
	if !p.accept(indent) {
		what, at := fmt.Sprintf("'%s' statement", owner.text), p.peek().span
		if owner.text == "def" || owner.text == "class" {
			what = strings.Replace(owner.text, "def", "function", 1) + " definition"
		}
		if at.Start == len(p.source) {
			at = p.tokens[p.at-1].span
		}
		line, _ := diag.Position(p.source, owner.span.Start)
		failAs("IndentationError", at, "expected an indented block after %s on line %d", what, line)
	}
	for !p.accept(dedent) {
		body = append(body, p.statement()...)
	}
	return body
}

func (p *parser) optional(keyword string) []*Node {
	if !p.is(keyword) {
		return nil
	}
	return p.block(p.next())
}

func (p *parser) condition() *Node {
	n := p.named()
	if p.is("=") {
		fail(n.Span, "invalid syntax. Maybe you meant '==' or ':=' instead of '='?")
	}
	return n
}

func (p *parser) conditional() *Node {
	branch := func() *Node {
		t := p.next()
		return &Node{Kind: If, Span: t.span, A: p.condition(), Body: p.block(t)}
	}
	first := branch()
	last := first
	for p.is("elif") {
		last.Else = []*Node{branch()}
		last = last.Else[0]
	}
	last.Else = p.optional("else")
	return first
}

func (p *parser) try() *Node {
	n := p.start(Try)
	n.Body = p.optional("try")
	for p.is("except") {
		if i := len(n.List) - 1; i >= 0 && n.List[i].A == nil {
			fail(n.List[i].Span, "default 'except:' must be last")
		}
		t, handler := p.peek(), p.keyword(Handler)
		if p.is("*") {
			refuse(t.span, "Python's except*")
		}
		if p.atExpression() {
			if handler.A = p.expression(); p.is(",") {
				fail(handler.A.Span, "multiple exception types must be parenthesized")
			}
			if p.accept("as") {
				handler.B = p.name()
			}
		}
		handler.Body = p.block(t)
		n.List = append(n.List, handler)
	}
	if n.List != nil {
		n.Else = p.optional("else")
	} else if !p.is("finally") {
		fail(p.peek().span, "expected 'except' or 'finally' block")
	}
	if p.is("finally") {
		return &Node{Kind: Finally, Span: n.Span, Body: []*Node{n}, Else: p.optional("finally")}
	}
	return n
}

// with nests one With in another for each of its items.
func (p *parser) with() *Node {
	t := p.next()
	root := &Node{}
	last, bracketed := root, p.bracketsHoldAs() && p.accept("(")
	for last == root || p.accept(",") && !p.is(")") {
		n := &Node{Kind: With, Span: t.span, A: p.expression()}
		if p.accept("as") {
			n.B = checkTarget(p.bitwise(), "assign to")
		}
		last.Body, last = []*Node{n}, n
	}
	if bracketed {
		p.expect(")")
	}
	last.Body = p.block(t)
	return root.Body[0]
}

// bracketsHoldAs tells with (a as b, c): from with (a) as b:.
func (p *parser) bracketsHoldAs() bool {
	open := 0
	for _, t := range p.tokens[p.at:] {
		if open += strings.Count(t.text, "(") - strings.Count(t.text, ")"); open == 0 || t.text == "as" {
			break
		}
	}
	return open > 0
}

func (p *parser) def() *Node {
	n := p.start(Def)
	for p.accept("@") {
		n.List = append(n.List, p.named())
		p.expect(newline)
	}
	t := p.peek()
	if p.is("async") {
		refuse(t.span, "Python's async")
	}
	if !p.accept("class") {
		p.expect("def")
	}
	if n.A = p.name(); p.is("[") {
		refuse(p.peek().span, "A type parameter")
	}
	if t.text == "class" {
		n.B = &Node{Kind: Class, Span: n.A.Span, Text: n.A.Text, Else: p.bases(), Body: p.block(t)}
		return n
	}
	if !p.accept("(") {
		fail(p.peek().span, "expected '('")
	}
	n.B = &Node{Kind: Lambda, Span: n.A.Span, Text: n.A.Text, List: p.parameters(")")}
	if p.accept("->") {
		n.C = p.expression()
	}
	n.B.Body = p.block(t)
	return n
}

func (p *parser) bases() (list []*Node) {
	if !p.accept("(") {
		return nil
	}
	for !p.accept(")") {
		if list = append(list, p.expression()); p.is("=") {
			refuse(p.peek().span, "A keyword among a class's bases")
		} else if !p.is(")") {
			p.expect(",")
		}
	}
	return list
}

func (p *parser) parameters(closer string) (list []*Node) {
	kind, defaulted, bare := Positional, false, false
	for !p.is(closer) {
		n := p.start(Param)
		switch {
		case kind == VarKeywords:
			fail(n.Span, "arguments cannot follow var-keyword argument")
		case kind == Positional && len(list) > 0 && list[0].Value == Positional && p.accept("/"):
			for _, earlier := range list {
				earlier.Value = PositionalOnly
			}
		case kind == Positional && p.accept("*"):
			if kind, bare = KeywordOnly, p.is(",", closer); !bare {
				list = append(list, p.parameter(VarArgs, closer))
			}
		case p.accept("**"):
			kind = VarKeywords
			list = append(list, p.parameter(kind, closer))
		default:
			n = p.parameter(kind, closer)
			if p.accept("=") {
				n.A, defaulted = p.expression(), true
			} else if defaulted && kind == Positional {
				fail(n.Span, "parameter without a default follows parameter with a default")
			}
			list, bare = append(list, n), false
		}
		if !p.accept(",") {
			break
		}
	}
	if bare {
		fail(p.peek().span, "named arguments must follow bare *")
	}
	p.expect(closer)
	return list
}

func (p *parser) parameter(kind ParamKind, closer string) *Node {
	n := p.name()
	n.Kind, n.Value = Param, kind
	if closer == ")" && p.accept(":") {
		n.B = p.expression()
	}
	return n
}

var simpleStatements = map[string]Kind{
	"pass": Pass, "break": Break, "continue": Continue, "return": Return, "raise": Raise, "assert": Assert,
	"del": Delete, "global": Global, "nonlocal": Nonlocal, "import": Import, "from": From,
}

func (p *parser) simple() *Node {
	kind, ok := simpleStatements[p.peek().text]
	if !ok {
		return p.assignment()
	}
	n := p.keyword(kind)
	switch kind {
	case Return:
		if p.atExpression() {
			n.A = p.value()
		}
	case Raise:
		if p.atExpression() {
			if n.A = p.expression(); p.accept("from") {
				n.B = p.expression()
			}
		}
	case Assert:
		if n.A = p.expression(); p.accept(",") {
			n.B = p.expression()
		}
	case Delete:
		n.A = checkTarget(p.tuple(p.bitwise), "delete")
	case Global, Nonlocal:
		n.List = p.several(p.name)
	case Import:
		n.List = p.several(func() *Node { return p.alias(p.dotted()) })
	case From:
		p.from(n)
	}
	return n
}

func (p *parser) several(item func() *Node) (list []*Node) {
	for len(list) == 0 || p.accept(",") {
		list = append(list, item())
	}
	return list
}

func (p *parser) dotted() *Node {
	n := p.name()
	for parts := 1; p.accept("."); parts++ {
		if n.Text += "." + p.name().Text; parts > MaxNesting {
			tooDeep(n.Span)
		}
	}
	return p.end(n)
}

func (p *parser) alias(n *Node) *Node {
	first, _, _ := strings.Cut(n.Text, ".")
	n.Kind, n.A = Alias, &Node{Kind: Name, Span: n.Span, Text: first}
	if p.accept("as") {
		n.A, n.Value = p.name(), true
	}
	return n
}

func (p *parser) from(n *Node) {
	if p.is(".", "...") {
		refuse(p.peek().span, "A relative import")
	}
	n.Text = p.dotted().Text
	p.expect("import")
	item := func() *Node { return p.alias(p.name()) }
	switch {
	case p.is("*"):
		n.List = []*Node{p.keyword(Alias)}
	case p.accept("("):
		n.List = p.items([]*Node{item()}, ")", item)
	default:
		n.List = p.several(item)
	}
}

func (p *parser) assignment() *Node {
	n := p.start(ExprStmt)
	n.A = p.value()
	single := n.A.Kind == Name || n.A.Kind == Attribute || n.A.Kind == Subscript
	switch {
	case p.is("+=", "-=", "*=", "/=", "//=", "%=", "**=", "&=", "|=", "^=", "<<=", ">>=", "@="):
		if !single {
			fail(n.A.Span, "'%s' is an illegal expression for augmented assignment", describe(n.A))
		}
		n.Kind, n.Text = AugAssign, strings.TrimSuffix(p.next().text, "=")
		n.B = p.value()
	case single && p.accept(":"):
		if n.Kind, n.B = AnnAssign, p.expression(); p.accept("=") {
			n.C = p.value()
		}
	default:
		for p.accept("=") {
			if !single && slices.Contains([]Kind{Call, Const, Binary, FString}, n.A.Kind) && describe(n.A) != n.A.Text {
				fail(n.A.Span, "cannot assign to %s here. Maybe you meant '==' instead of '='?", describe(n.A))
			}
			n.Kind, n.List = Assign, append(n.List, checkTarget(n.A, "assign to"))
			n.A = p.value()
		}
	}
	return n
}

var descriptions = map[Kind]string{
	Const: "literal", Call: "function call", Compare: "comparison", Tuple: "tuple", List: "list", Lambda: "lambda",
	FString: "f-string expression", Ternary: "conditional expression", Dict: "dict literal", Set: "set display",
}

func describe(n *Node) string {
	if n.Kind == Const && n.Text != "" {
		return n.Text
	}
	if text, ok := descriptions[n.Kind]; ok {
		return text
	}
	return "expression"
}

func checkTarget(n *Node, verb string) *Node {
	switch n.Kind {
	case Name, Attribute, Subscript:
	case Star:
		fail(n.Span, "starred assignment target must be in a list or tuple")
	case Tuple, List:
		starred := false
		for _, item := range n.List {
			if item.Kind == Star && verb != "delete" {
				if starred {
					fail(n.Span, "multiple starred expressions in assignment")
				}
				item, starred = item.A, true
			}
			checkTarget(item, verb)
		}
	default:
		fail(n.Span, "cannot %s %s", verb, describe(n))
	}
	return n
}
