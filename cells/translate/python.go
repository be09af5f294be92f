package translate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file writes Python's text. Code is built on one line and broken up at the end.

const (
	lineWidth = 79
	indent    = "    "
	deepest   = 12 // levels of indentation, past which a line stays long
)

// quote writes a string literal. Each escape of Go's is one of Python's, and no control character stays raw.
func quote(text string) string { return strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")) }

func list(items ...string) string { return strings.Join(items, ", ") }

func mapped[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// slug makes an identifier of a text's first words.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r >= utf8.RuneSelf || !isWordByte(byte(r)) })
	name := strings.Join(words, "_")
	if name == "" || name[0] <= '9' {
		name = "t" + name
	}
	return name[:min(len(name), 30)]
}

// scan visits each byte of code outside its strings, with the number of brackets around it.
func scan(code string, visit func(at, depth int)) {
	for at, depth := 0, 0; at < len(code); at++ {
		switch code[at] {
		case '"':
			for at++; code[at] != '"'; at++ {
				if code[at] == '\\' {
					at++
				}
			}
		case '(', '[':
			visit(at, depth)
			depth++
		case ')', ']':
			depth--
			visit(at, depth)
		default:
			visit(at, depth)
		}
	}
}

// mentioned gives the variables and functions that code names.
func mentioned(code string, names map[string]bool) {
	scan(code, func(at, _ int) {
		if at == 0 || !isWordByte(code[at-1]) && code[at-1] != '.' {
			end := at
			for end < len(code) && isWordByte(code[end]) {
				end++
			}
			names[code[at:end]] = true
		}
	})
}

// cut splits code in front of each place outside brackets at which isCut holds.
func cut(code string, isCut func(at int) bool) (parts []string) {
	start := 0
	scan(code, func(at, depth int) {
		if depth == 0 && at > start && isCut(at) {
			parts, start = append(parts, strings.TrimSpace(code[start:at])), at
		}
	})
	return append(parts, strings.TrimSpace(code[start:]))
}

func links(code string) []string {
	return cut(code, func(at int) bool { return code[at] == '.' && code[at-1] == ')' })
}

// operatorLevels are the places to break at, loosest first.
var operatorLevels = [][]string{{" == ", " != ", " < ", " <= ", " > ", " >= "}, {" | "}, {" & "}, {" + ", " - "}, {" * ", " / ", " % "}}

func operands(code string) []string {
	for _, operators := range operatorLevels {
		parts := cut(code, func(at int) bool {
			return code[at] == ' ' && slices.ContainsFunc(operators, func(op string) bool { return strings.HasPrefix(code[at:], op) })
		})
		if len(parts) > 1 {
			return parts
		}
	}
	return nil
}

// layout breaks statements into lines.
type layout struct{ strings.Builder }

func fits(level int, code string) bool {
	return len(code) <= 4*lineWidth && level*len(indent)+utf8.RuneCountInString(code) <= lineWidth
}

func (l *layout) line(level int, code string) {
	l.WriteString(strings.Repeat(indent, level) + code + "\n")
}

// assign writes name = code. A chain of calls goes in parentheses, one call to a line.
func (l *layout) assign(name, code string) {
	switch whole := name + " = " + code; {
	case fits(0, whole):
		l.line(0, whole)
	case len(links(code)) > 1:
		l.line(0, name+" = (")
		l.expression(1, code, "")
		l.line(0, ")")
	default:
		l.open(0, whole, "")
	}
}

// expression writes code that stands within brackets, and so may break anywhere.
func (l *layout) expression(level int, code, tail string) {
	if fits(level, code+tail) || level > deepest {
		l.line(level, code+tail)
		return
	}
	parts, write := operands(code), l.expression
	if parts == nil {
		parts, write = steps(level, code, tail), l.open
	}
	for _, part := range parts[:len(parts)-1] {
		write(level, part, "")
	}
	write(level, parts[len(parts)-1], tail)
}

// steps splits a chain of calls. Those that only finish a column stay on the line before, if there is room.
func steps(level int, code, tail string) (parts []string) {
	for _, link := range links(code) {
		last := len(parts) - 1
		method, _, _ := strings.Cut(link, "(")
		if last >= 0 && among(".over .alias .cast", method) && (fits(level, parts[last]+link+tail) || !fits(level, parts[last]) && len(link) < lineWidth/3) {
			parts[last] += link
		} else {
			parts = append(parts, link)
		}
	}
	return parts
}

// open writes the contents of code's last brackets on lines of their own.
func (l *layout) open(level int, code, tail string) {
	if fits(level, code+tail) {
		l.line(level, code+tail)
		return
	}
	from, to, opened := -1, -1, -1
	scan(code, func(at, depth int) {
		if c := code[at]; depth == 0 && (c == '(' || c == '[') {
			opened = at
		} else if depth == 0 && (c == ')' || c == ']') && at-opened > max(to-from, 1) {
			from, to = opened, at
		}
	})
	if from < 0 {
		l.text(level, code, tail)
		return
	}
	l.line(level, code[:from+1])
	inside := code[from+1 : to]
	items := cut(inside, func(at int) bool { return inside[at-1] == ',' })
	if len(items) == 1 || fits(level+1, inside) {
		l.expression(level+1, inside, "")
	} else {
		l.items(level+1, items, from == 0 && code[0] == '(')
	}
	l.line(level, code[to:]+tail)
}

// items writes one item to a line, or, of a row of data, as many as fit.
func (l *layout) items(level int, items []string, isRow bool) {
	for i := 0; i < len(items); i++ {
		item := items[i]
		for ; isRow && i+1 < len(items) && fits(level, item+" "+items[i+1]+","); i++ {
			item += " " + items[i+1]
		}
		l.expression(level, strings.TrimSuffix(item, ","), ",")
	}
}

// text writes a long string as several, which Python joins. Other code stays as it is.
func (l *layout) text(level int, code, tail string) {
	text, err := strconv.Unquote(code)
	if err != nil || level == 0 {
		l.line(level, code+tail)
		return
	}
	for !fits(level, quote(text[:min(len(text), 4*lineWidth)])+tail) {
		end, space, comma := 0, 0, 0
		for at, r := range text {
			if !fits(level, quote(text[:at])+tail) {
				break
			}
			if end = at; r != ' ' && at > 0 && text[at-1] == ' ' {
				if space = at; strings.HasSuffix(text[:at], ", ") {
					comma = at
				}
			}
		}
		end = cmp.Or(comma, space, end)
		l.line(level, quote(text[:end]))
		text = text[end:]
	}
	l.line(level, quote(text)+tail)
}

func (l *layout) comment(text string) {
	line := "#"
	for word := range strings.FieldsSeq(text) {
		if !fits(0, line+" "+word) {
			l.line(0, line)
			line = "#"
		}
		line += " " + word
	}
	l.line(0, line)
}
