package syntax

import (
	"fmt"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

const (
	curlyQuotes = "‘’“”"
	curlyHint   = `Curly quotes come from word processors. Retype them straight: 'text' or "name".`
)

// fail reports that the next token is not what the grammar needs.
func (p *parser) fail(expected string) {
	p.checkHabits()
	p.stuck = true
	t := p.peek()
	if t.Kind != endToken {
		diag.Bail(diag.Invalidf(t.Span, "Expected %s, but found %s.", expected, p.describe(t)))
	}
	at := t.Span
	if p.at > 0 {
		at = p.tokens[p.at-1].Span
	}
	diag.Bail(diag.Invalidf(at, "Expected %s, but the statement ends here.", expected))
}

// habits are pieces of other dialects, by the tokens around the place where the parser stops.
var habits = []struct{ before, at, message, hint string }{
	{"", "SEPARATOR", "DuckDB's SQL has no SEPARATOR.", "Write string_agg(value, ', ')."},
	{"", "RLIKE", "DuckDB's SQL has no RLIKE.", "Write regexp_matches(text, pattern)."},
	{"", "REGEXP", "DuckDB's SQL has no REGEXP.", "Write regexp_matches(text, pattern)."},
	{"KEEP", "(", "DuckDB's SQL has no KEEP.", "Write arg_min(value, key) or arg_max(value, key)."},
	{"CROSS", "APPLY", "DuckDB's SQL has no CROSS APPLY.", "Write CROSS JOIN LATERAL (…)."},
	{"OUTER", "APPLY", "DuckDB's SQL has no OUTER APPLY.", "Write LEFT JOIN LATERAL (…) ON true."},
	{"(", "MAX", "A type's size cannot be MAX.", "Write VARCHAR alone, which has no limit."},
	{"FROM", "[", "Square brackets make a list, not a name.", `Write the name bare, or in double quotes: "my table".`},
	{"", "NOT =", "NOT cannot stand before =.", "Write <> or !=."},
}

func (p *parser) checkHabits() {
	for _, habit := range habits {
		keys := strings.Fields(habit.at)
		if p.at == 0 || !p.is(keys...) {
			continue
		}
		at := p.peek().Span.To(p.ahead(len(keys) - 1).Span)
		if previous := &p.tokens[p.at-1]; habit.before == "" {
			invalid(at, habit.message, habit.hint)
		} else if previous.key == habit.before {
			invalid(previous.Span.To(at), habit.message, habit.hint)
		}
	}
}

// invalid reports a mistake that the parser recognises, and the way out.
func invalid(at diag.Span, message, hint string) {
	diag.Bail(&diag.Error{Kind: diag.Invalid, Span: at, Message: message, Hint: hint})
}

// refuse reports a feature that the tree cannot hold, if its tokens come next.
func (p *parser) refuse(feature string, keys ...string) {
	if start := p.start(); p.accept(keys...) {
		unsupported(p.from(start).Span, feature)
	}
}

func unsupported(at diag.Span, feature string) { diag.Bail(diag.Unsupportedf(at, "%s", feature)) }

func (p *parser) failAfterStatement() {
	switch t := p.peek(); t.key {
	case ")", "]", "}":
		invalid(t.Span, "This "+describeKey(t.key)+" closes nothing.", "Remove it, or add the opening one that it belongs to.")
	case "#":
		invalid(t.Span, "# does not start a comment in SQL.", "Start a comment with --.")
	case "SELECT", "CREATE", "INSERT", "DROP":
		if previous := &p.tokens[p.at-1]; previous.key == "MINUS" {
			invalid(previous.Span, "DuckDB's SQL has no MINUS.", "Write EXCEPT.")
		}
		invalid(t.Span, "A new "+t.key+" starts before the last statement has ended.",
			"End each statement with a semicolon, and put a subquery in parentheses.")
	}
	p.fail("the next clause or the end of the statement")
}

func (p *parser) failUnclosed(t *token) {
	text := p.text(t)
	at := diag.Span{Start: t.Span.Start, End: t.Span.End}
	if n := strings.IndexAny(text, "\r\n"); n >= 0 {
		at.End = at.Start + n
	}
	switch {
	case t.Kind == CommentToken:
		invalid(at, "This comment is never closed.", "End it with */.")
	case t.Kind == QuotedNameToken:
		invalid(at, "This quoted name is never closed.", "End it with "+text[:1]+".")
	case text[0] == '$':
		invalid(at, "This text is never closed.", "End it as it starts, with "+shorten(dollarTag(text))+".")
	}
	invalid(at, "This text is never closed.", "End it with a single quote. A quote inside text is written twice: 'it''s'.")
}

func describeKey(key string) string {
	if key == "," {
		return "a comma"
	}
	if isLetter(key[0]) {
		return key
	}
	return `"` + key + `"`
}

func (p *parser) describe(t *token) string {
	switch text := shorten(p.text(t)); {
	case t.Kind == SymbolToken:
		return describeKey(text)
	case t.Kind == WordToken && !t.isName():
		return t.key
	case t.Kind == WordToken:
		return `"` + text + `"`
	default:
		return text
	}
}

// afterPrevious words the place of the next token, to follow what was expected.
func (p *parser) afterPrevious() string {
	if p.at == 0 {
		return ""
	}
	previous := &p.tokens[p.at-1]
	if isKeyword(previous.key) {
		return " after " + previous.key
	}
	return " after " + p.describe(previous)
}

func shorten(text string) string {
	const most = 40
	if short := fmt.Sprintf("%.*s", most, text); short != text {
		return short + "…"
	}
	return text
}

func (p *parser) quotingHint(keyword *token) string {
	return fmt.Sprintf(`To use this keyword as a name, put it in double quotes: "%s".`, p.text(keyword))
}
