package syntax

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/windownotebook/window-notebook/engine/diag"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	symbolToken           // an operator, a keyword, or one of the layout symbols below
	nameToken
	numberToken
	stringToken // a whole string, or the text between an f-string's fields
	faultToken  // what the lexer could not read; an earlier fault of grammar comes first
)

const (
	newline      = "NEWLINE"
	indent       = "INDENT"
	dedent       = "DEDENT"
	fstringStart = "FSTRING"
	fstringEnd   = "FSTRING END"
)

type token struct {
	kind  tokenKind
	text  string
	value any
	span  diag.Span
}

var (
	keywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
		finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)
	// Longer operators come first.
	operators = strings.Fields(`( ) , **= //= >>= <<= ... ** // >> << <= >= == != -> := += -= *= /= %= &= |= ^= @=
		[ ] { } : ; . + - * / % & | ^ ~ < > = @ !`)
	stringPrefixes = []string{"r", "u", "f", "b", "rf", "fr", "rb", "br"}
	numberPattern  = regexp.MustCompile(`^(?i:0x(_?[\da-f])+|0o(_?[0-7])+|0b(_?[01])+|(\d(_?\d)*(\.(\d(_?\d)*)?)?|\.\d(_?\d)*)(e[-+]?\d(_?\d)*)?)`)
)

type margin struct{ columns, characters int }

type lexer struct {
	source  string
	at      int
	tokens  []token
	open    []token // brackets
	margins []margin
}

func tokenize(source string) []token {
	l := &lexer{source: source, margins: []margin{{}}}
	if err := l.all(); err != nil {
		l.tokens = append(l.tokens, token{kind: faultToken, value: err})
	}
	return append(l.tokens, token{span: diag.Span{Start: len(source), End: len(source)}})
}

func (l *lexer) all() (err error) {
	defer diag.Catch(&err)
	if !utf8.ValidString(l.source) || strings.Contains(l.source, "\x00") {
		fail(diag.Span{}, "source code must be UTF-8 without null bytes")
	}
	l.skip("\ufeff")
	for l.startLine() {
		for l.space(); l.at < len(l.source) && !l.atLineEnd(); l.space() {
			l.token()
		}
		l.checkClosed()
		l.symbol(newline, l.at)
	}
	for range l.margins[1:] {
		l.symbol(dedent, l.at)
	}
	return nil
}

func (l *lexer) checkClosed() {
	if n := len(l.open); n > 0 {
		fail(l.open[n-1].span, "'%s' was never closed", l.open[n-1].text)
	}
}

func (l *lexer) peek() byte {
	if l.at >= len(l.source) {
		return 0
	}
	return l.source[l.at]
}

func (l *lexer) skip(text string) bool {
	found := strings.HasPrefix(l.source[l.at:], text)
	if found {
		l.at += len(text)
	}
	return found
}

func (l *lexer) atLineEnd() bool   { return l.peek() == '\n' || l.peek() == '\r' }
func (l *lexer) skipLineEnd() bool { return l.skip("\r\n") || l.skip("\n") || l.skip("\r") }

func (l *lexer) from(start int) diag.Span { return diag.Span{Start: start, End: l.at} }

func (l *lexer) symbol(text string, start int) {
	l.tokens = append(l.tokens, token{kind: symbolToken, text: text, span: l.from(start)})
}

// space skips blanks, comments, and the line ends that do not end a statement.
func (l *lexer) space() {
	for {
		switch c := l.peek(); {
		case c == ' ' || c == '\t' || c == '\f', l.atLineEnd() && len(l.open) > 0:
			l.at++
		case c == '#':
			for l.at < len(l.source) && !l.atLineEnd() {
				l.at++
			}
		case c == '\\':
			if l.at++; !l.skipLineEnd() && l.at < len(l.source) {
				fail(diag.Span{Start: l.at, End: l.at + 1}, "unexpected character after line continuation character")
			}
			if l.at == len(l.source) {
				fail(l.from(l.at-1), "unexpected EOF while parsing")
			}
		default:
			return
		}
	}
}

// startLine finds the next line with code on it and reads its indentation.
func (l *lexer) startLine() bool {
	for {
		var m margin
		for ; l.peek() == ' ' || l.peek() == '\t'; l.at++ {
			m.characters++
			if m.columns++; l.peek() == '\t' {
				m.columns = (m.columns + 7) / 8 * 8
			}
		}
		if l.space(); l.at == len(l.source) {
			return false
		}
		if !l.skipLineEnd() {
			l.indentTo(m)
			return true
		}
	}
}

func (l *lexer) indentTo(m margin) {
	here := diag.Span{Start: l.at, End: l.at + 1}
	top := func() margin { return l.margins[len(l.margins)-1] }
	if m.columns > top().columns && m.characters > top().characters {
		l.margins = append(l.margins, m)
		l.symbol(indent, l.at)
		return
	}
	outer := m.columns < top().columns
	for m.columns < top().columns {
		l.margins = l.margins[:len(l.margins)-1]
		l.symbol(dedent, l.at)
	}
	if outer && m.columns != top().columns {
		failAs("IndentationError", here, "unindent does not match any outer indentation level")
	}
	if m != top() {
		failAs("TabError", here, "inconsistent use of tabs and spaces in indentation")
	}
}

func inName(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Nd, unicode.Nl, unicode.Mn, unicode.Mc)
}

func (l *lexer) word() string {
	rest := l.source[l.at:]
	if n := strings.IndexFunc(rest, func(r rune) bool { return !inName(r) }); n >= 0 {
		return rest[:n]
	}
	return rest
}

func (l *lexer) token() {
	start, rest := l.at, l.source[l.at:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '"' || r == '\'':
		l.quoted(start, "")
	case r >= '0' && r <= '9', r == '.' && len(rest) > 1 && rest[1] >= '0' && rest[1] <= '9':
		l.number()
	case r == '_' || unicode.IsLetter(r):
		word := l.word()
		l.at += len(word)
		switch {
		case (l.peek() == '"' || l.peek() == '\'') && slices.Contains(stringPrefixes, strings.ToLower(word)):
			l.quoted(start, strings.ToLower(word))
		case slices.Contains(keywords, word):
			l.symbol(word, start)
		default:
			l.tokens = append(l.tokens, token{kind: nameToken, text: norm.NFKC.String(word), span: l.from(start)})
		}
	case slices.ContainsFunc(operators, l.skip):
		l.bracket(token{text: l.source[start:l.at], span: l.from(start)})
		l.symbol(l.source[start:l.at], start)
	default:
		at := diag.Span{Start: start, End: start + size}
		if !unicode.IsPrint(r) {
			fail(at, "invalid non-printable character U+%04X", r)
		}
		if r >= utf8.RuneSelf {
			fail(at, "invalid character '%c' (U+%04X)", r, r)
		}
		fail(at, "invalid syntax")
	}
}

var openers = map[string]string{")": "(", "]": "[", "}": "{"}

func (l *lexer) bracket(t token) {
	n := len(l.open)
	switch opener := openers[t.text]; {
	case t.text == "(" || t.text == "[" || t.text == "{":
		if l.open = append(l.open, t); n >= MaxNesting {
			tooDeep(t.span)
		}
	case opener == "":
	case n == 0:
		fail(t.span, "unmatched '%s'", t.text)
	case l.open[n-1].text != opener:
		fail(t.span, "closing parenthesis '%s' does not match opening parenthesis '%s'", t.text, l.open[n-1].text)
	default:
		l.open = l.open[:n-1]
	}
}

func (l *lexer) number() {
	start, text := l.at, numberPattern.FindString(l.source[l.at:])
	l.at += len(text)
	span, digits := l.from(start), strings.ToLower(strings.ReplaceAll(text, "_", ""))
	if suffix := l.word(); strings.EqualFold(suffix, "j") {
		refuse(span, "A complex number")
	} else if suffix != "" && !slices.Contains(keywords, suffix) {
		fail(span, "invalid decimal literal")
	}
	var value any
	based := strings.ContainsAny(digits, "xob")
	switch {
	case !based && strings.ContainsAny(digits, ".e"):
		value, _ = strconv.ParseFloat(digits, 64) // out of range is infinite, as in Python
	case !based && digits[0] == '0' && strings.Trim(digits, "0") != "":
		fail(span, "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
	case len(digits) > MaxDigits:
		diag.Bail(diag.Limitf(span, "An int may be written with at most %d digits.", MaxDigits))
	default:
		value, _ = new(big.Int).SetString(digits, 0)
	}
	l.tokens = append(l.tokens, token{kind: numberToken, value: value, span: span})
}
