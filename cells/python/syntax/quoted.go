package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// literal is a string literal being read.
type literal struct {
	start          int
	quote          string
	raw, formatted bool
}

func (l *lexer) quoted(start int, prefix string) {
	s := literal{start, l.source[l.at : l.at+1], strings.Contains(prefix, "r"), strings.Contains(prefix, "f")}
	if triple := strings.Repeat(s.quote, 3); strings.HasPrefix(l.source[l.at:], triple) {
		s.quote = triple
	}
	l.skip(s.quote)
	if strings.Contains(prefix, "b") {
		refuse(l.from(start), "A bytes literal")
	}
	if s.formatted {
		l.symbol(fstringStart, start)
	}
	l.content(s, false)
	l.skip(s.quote)
	if s.formatted {
		l.symbol(fstringEnd, l.at-len(s.quote))
	} else {
		l.tokens[len(l.tokens)-1].span = l.from(start)
	}
}

// content reads up to the closing quote, or to the brace that ends a format spec.
func (l *lexer) content(s literal, spec bool) {
	var text strings.Builder
	flush := func() {
		l.tokens = append(l.tokens, token{kind: stringToken, value: text.String(), span: l.from(l.at)})
		text.Reset()
	}
	for !strings.HasPrefix(l.source[l.at:], s.quote) && (!spec || l.peek() != '}') {
		switch c := l.peek(); {
		case c == 0, l.atLineEnd() && len(s.quote) == 1:
			l.unterminated(s)
		case l.skipLineEnd():
			text.WriteByte('\n')
		case c == '\\':
			text.WriteString(l.escape(s))
		case s.formatted && !spec && (l.skip("{{") || l.skip("}}")):
			text.WriteByte(c)
		case s.formatted && c == '{':
			flush()
			l.field(s)
		case s.formatted && c == '}':
			fail(diag.Span{Start: l.at, End: l.at + 1}, "f-string: single '}' is not allowed")
		default:
			text.WriteByte(c)
			l.at++
		}
	}
	flush()
}

func (l *lexer) unterminated(s literal) {
	kind := "string"
	if s.formatted {
		kind = "f-string"
	}
	if len(s.quote) == 3 {
		kind = "triple-quoted " + kind
	}
	line, _ := diag.Position(l.source, min(l.at, len(strings.TrimSuffix(l.source, "\n"))))
	fail(l.from(s.start), "unterminated %s literal (detected at line %d)", kind, line)
}

// field reads {expression=!r:spec} as ordinary tokens.
func (l *lexer) field(s literal) {
	l.token()
	depth := len(l.open)
	for l.space(); len(l.open) > depth || l.peek() != '}' && l.peek() != ':'; l.space() {
		if l.peek() == 0 {
			l.checkClosed()
		}
		l.token()
	}
	if l.skip(":") {
		l.symbol(":", l.at-1)
		l.content(s, true)
	}
	if l.peek() != '}' {
		fail(l.from(s.start), "f-string: expecting '}'")
	}
	l.token()
}

var (
	simpleEscapes = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", 'a': "\a", 'b': "\b", 'f': "\f", 'v': "\v", '\\': `\`, '\'': "'", '"': `"`}
	hexEscapes    = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

func (l *lexer) escape(s literal) string {
	start := l.at
	l.at++
	switch c := l.peek(); {
	case s.raw && l.skipLineEnd():
		return "\\\n"
	case s.raw:
		if c == '\\' || c == s.quote[0] {
			l.at++
		}
		return l.source[start:l.at]
	case l.skipLineEnd():
		return ""
	case simpleEscapes[c] != "":
		l.at++
		return simpleEscapes[c]
	case c >= '0' && c <= '7':
		var r rune
		for ; l.at < start+4 && l.peek() >= '0' && l.peek() <= '7'; l.at++ {
			r = r*8 + rune(l.peek()-'0')
		}
		return string(r)
	case hexEscapes[c] > 0:
		l.at = min(l.at+1+hexEscapes[c], len(l.source))
		r, err := strconv.ParseUint(l.source[start+2:l.at], 16, 32)
		if err != nil || r > unicode.MaxRune {
			fail(l.from(start), `(unicode error) truncated or illegal \%c escape`, c)
		}
		if utf16.IsSurrogate(rune(r)) {
			refuse(l.from(start), "A surrogate code point")
		}
		return string(rune(r))
	case c == 'N':
		refuse(l.from(start), `The \N escape`)
	}
	return `\`
}

// text parses adjacent string literals as one.
func (p *parser) text() *Node {
	n := p.start(FString)
	for p.peek().kind == stringToken || p.is(fstringStart) {
		formatted := p.accept(fstringStart)
		n.List = append(n.List, p.parts()...)
		if formatted {
			p.expect(fstringEnd)
		}
	}
	var whole strings.Builder
	for _, part := range n.List {
		if part.Kind != Const {
			return p.end(n)
		}
		whole.WriteString(part.Value.(string))
	}
	return p.end(&Node{Kind: Const, Span: n.Span, Value: whole.String()})
}

func (p *parser) parts() (parts []*Node) {
	for {
		if t := p.peek(); t.kind == stringToken {
			parts = append(parts, &Node{Kind: Const, Span: t.span, Value: p.next().value})
			continue
		}
		if !p.is("{") {
			return parts
		}
		field := p.keyword(Field)
		opened := field.Span.End
		if p.is("}") {
			fail(p.peek().span, "f-string: valid expression required before '}'")
		}
		field.A = p.value()
		echoed := p.accept("=")
		if echoed {
			parts = append(parts, &Node{Kind: Const, Value: p.source[opened:p.peek().span.Start]})
		}
		if p.accept("!") {
			conversion := p.name()
			if field.Text = conversion.Text; field.Text != "r" && field.Text != "s" && field.Text != "a" {
				fail(conversion.Span, "f-string: invalid conversion character '%s': expected 's', 'r', or 'a'", field.Text)
			}
		}
		if p.accept(":") {
			field.B = &Node{Kind: FString, List: p.parts()}
		} else if echoed && field.Text == "" {
			field.Text = "r"
		}
		if !p.accept("}") {
			fail(p.peek().span, "f-string: expecting '}'")
		}
		parts = append(parts, p.end(field))
	}
}
