package syntax

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// TokenKind is the class of a Token.
type TokenKind uint8

// The classes of token.
const (
	WordToken       TokenKind = iota // a keyword, or a name without quotes
	QuotedNameToken                  // "name" or `name`
	NumberToken
	StringToken // 'text', E'text', $$text$$, or a blob or bit string
	SymbolToken // an operator, punctuation, or a character that SQL has no use for
	CommentToken
	endToken
)

// Token is a word, a value, a symbol or a comment.
type Token struct {
	Span     diag.Span
	Kind     TokenKind
	Unclosed bool // a string, quoted name or comment that runs to the end of the source
}

// Tokens cuts source into tokens. Only space lies between them.
func Tokens(source string) []Token { return DuckDB.Tokens(source) }

// Tokens is the function of that name, in this dialect.
func (d Dialect) Tokens(source string) []Token { return slices.Collect(d.scan(source, 0)) }

// Split finds the statements of a script, without the space, comments and
// semicolons around them. It reads tokens only, so any script can be split.
// An unclosed comment stays in its statement, for Parse to report.
func Split(source string) []diag.Span { return DuckDB.Split(source) }

// Split is the function of that name, in this dialect.
func (d Dialect) Split(source string) []diag.Span {
	var statements []diag.Span
	inside := false
	for t := range d.scan(source, 0) {
		switch {
		case t.Kind == CommentToken && !t.Unclosed:
		case t.Span.Text(source) == ";":
			inside = false
		case inside:
			statements[len(statements)-1].End = t.Span.End
		default:
			statements, inside = append(statements, t.Span), true
		}
	}
	return statements
}

// scan yields the tokens of source from an offset on.
func (d Dialect) scan(source string, offset int) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		signs := 0 // where the signs cut from an operator end; each is a token, and is read once
		for at := offset; at < len(source); {
			rest := source[at:]
			if n := spaceLength(rest); n > 0 {
				at += n
				continue
			}
			kind, n := SymbolToken, 1
			if at >= signs {
				if kind, n = nextSparkToken(rest, d); n == 0 {
					kind, n = nextToken(rest)
				}
				if kind == SymbolToken && isOperatorChar(rest[0]) {
					signs, n = at+n, len(d.withoutSigns(rest[:n]))
				}
			}
			t := Token{Kind: kind, Span: diag.Span{Start: at, End: at + n}}
			if n == unclosed {
				t.Span.End, t.Unclosed = len(source), true
			}
			if !yield(t) {
				return
			}
			at = t.Span.End
		}
	}
}

// unclosed is the length of a token whose end is missing.
const unclosed = -1

// nextToken gives the kind and the length of the token that text starts with.
func nextToken(text string) (TokenKind, int) {
	c, next := text[0], byteAt(text, 1)
	switch {
	case c == '-' && next == '-':
		if n := strings.IndexAny(text, "\r\n"); n >= 0 {
			return CommentToken, n
		}
		return CommentToken, len(text)
	case c == '/' && next == '*':
		return CommentToken, commentLength(text)
	case c == '\'':
		return StringToken, quotedLength(text, 0, false)
	case next == '\'' && strings.IndexByte("eEnNxXbB", c) >= 0:
		return StringToken, quotedLength(text, 1, c == 'e' || c == 'E')
	case c == '"' || c == '`':
		return QuotedNameToken, quotedLength(text, 0, false)
	case c == '$' && dollarTag(text) != "":
		return StringToken, dollarLength(text)
	case isDigit(c) || c == '.' && isDigit(next):
		return NumberToken, numberLength(text)
	case isLetter(c) || c >= utf8.RuneSelf:
		return WordToken, wordLength(text, true)
	case c == ':' && (next == ':' || next == '='):
		return SymbolToken, 2
	case isOperatorChar(c):
		return SymbolToken, operatorLength(text)
	}
	return SymbolToken, 1
}

func byteAt(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

func isDigit(c byte) bool        { return c-'0' < 10 }
func isLetter(c byte) bool       { return c-'a' < 26 || c-'A' < 26 || c == '_' }
func isOperatorChar(c byte) bool { return strings.IndexByte("+-*/<>=~!@%^&|", c) >= 0 }

// spaceLength measures the space character that text starts with, if any. The
// invisible characters that come with pasted text count as space.
func spaceLength(text string) int {
	r, n := utf8.DecodeRuneInString(text)
	switch {
	case r == ' ', r >= '\t' && r <= '\r', r == 0xA0, r >= 0x2000 && r <= 0x200F,
		r == 0x202F, r == 0x205F, r == 0x2060, r == 0x3000, r == 0xFEFF:
		return n
	}
	return 0
}

func wordLength(text string, dollars bool) int {
	n := 0
	for ; n < len(text); n++ {
		c := text[n]
		if !isLetter(c) && !isDigit(c) && (c != '$' || !dollars) && (c < utf8.RuneSelf || spaceLength(text[n:]) > 0) {
			break
		}
	}
	return n
}

func numberLength(text string) int {
	n := digitsEnd(text, 0)
	if byteAt(text, n) == '.' {
		n = digitsEnd(text, n+1)
	}
	if c := byteAt(text, n); c == 'e' || c == 'E' {
		exponent := n + 1
		if sign := byteAt(text, exponent); sign == '+' || sign == '-' {
			exponent++
		}
		if isDigit(byteAt(text, exponent)) {
			n = digitsEnd(text, exponent)
		}
	}
	return n
}

// digitsEnd skips digits and single underscores between them.
func digitsEnd(text string, start int) int {
	n := start
	for isDigit(byteAt(text, n)) || n > start && byteAt(text, n) == '_' && isDigit(byteAt(text, n+1)) {
		n++
	}
	return n
}

// quotedLength finds the end of the quotation that opens at text[open].
func quotedLength(text string, open int, backslashes bool) int {
	quote := text[open]
	for i := open + 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && backslashes, c == quote && byteAt(text, i+1) == quote:
			i++
		case c == quote:
			return i + 1
		}
	}
	return unclosed
}

// dollarTag is the $tag$ that text starts with, or "".
func dollarTag(text string) string {
	n := 1 + wordLength(text[1:], false)
	if byteAt(text, n) != '$' || isDigit(text[1]) {
		return ""
	}
	return text[:n+1]
}

func dollarLength(text string) int {
	tag := dollarTag(text)
	if n := strings.Index(text[len(tag):], tag); n >= 0 {
		return n + 2*len(tag)
	}
	return unclosed
}

func commentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return unclosed
}

// operatorLength measures a run of operator characters, up to any comment.
func operatorLength(text string) int {
	n := 1
	for isOperatorChar(byteAt(text, n)) && !strings.HasPrefix(text[n:], "--") && !strings.HasPrefix(text[n:], "/*") {
		n++
	}
	return n
}

// withoutSigns leaves the signs that end a run to the next operand, so that
// x<-1 compares. As in PostgreSQL, a run with a rarer character stays whole.
func (d Dialect) withoutSigns(run string) string {
	if d == DuckDB && strings.ContainsAny(run, "~!@%^&|") {
		return run
	}
	return run[:max(len(strings.TrimRight(run, "+-")), 1)]
}
