package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

const (
	curlyQuotes = "‘’“”"
	curlyHint   = `Curly quotes come from word processors. Retype them straight: 'text' or "name".`
)

// fail reports that the next token is not what the grammar needs.
func (p *parser) fail(expected string) {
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
	case "SELECT", "CREATE", "INSERT", "DROP":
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

// A repair is a small edit of the tokens that might be what the writer meant.
type repair struct {
	at, remove int
	insert     []token
	hint       string
}

const (
	maxRepairTokens = 20_000 // each repair costs a parse, so long statements get none
	repairLookBack  = 3      // a misspelt keyword passes for a name, so the parser stops a little later
	convincingRun   = 4      // how many more tokens must parse, unless all do
)

// withRepair adds a way out to the error of a parser that is stuck. It tries
// the usual slips near that place, and offers the one whose repair lets the
// most of the statement parse.
func (p *parser) withRepair(err error) error {
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok || len(p.tokens) > maxRepairTokens {
		return err
	}
	for _, t := range p.tokens[max(p.at-repairLookBack, 0) : p.at+1] {
		if t.Kind == WordToken && strings.ContainsAny(t.key, curlyQuotes) {
			return fault.Hintf("%s", curlyHint)
		}
	}
	furthest := p.at + convincingRun - 1
	for _, r := range p.repairs() {
		trial := &parser{source: p.source, tokens: slices.Concat(p.tokens[:r.at], r.insert, p.tokens[r.at+r.remove:])}
		if _, failure := run(trial, trial.statement); failure == nil {
			return fault.Hintf("%s", r.hint)
		}
		if reached := trial.at - len(r.insert) + r.remove; reached > furthest {
			furthest, err = reached, fault.Hintf("%s", r.hint)
		}
	}
	return err
}

// repairs lists the edits to try, the likeliest first.
func (p *parser) repairs() []repair {
	var repairs []repair
	for i := p.at; i >= max(p.at-repairLookBack, 0); i-- {
		repairs = append(repairs, p.respellings(i)...)
	}
	t := p.peek()
	if t.Kind == endToken {
		return repairs
	}
	if t.Kind == WordToken && isKeyword(t.key) {
		repairs = append(repairs, p.insertion(p.at, "AS"))
	}
	repairs = append(repairs, p.insertion(p.at, "OVER"), p.insertion(p.at, "BY"), p.insertion(p.at, ","))
	if p.at > 0 {
		repairs = append(repairs, p.insertion(p.at-1, ","), p.insertion(p.at-1, "AND"))
	}
	for _, key := range []string{")", "END", "AS", "AND", "THEN"} {
		repairs = append(repairs, p.insertion(p.at, key))
	}
	if t.Kind == WordToken && !t.isName() {
		name := token{Token: t.Token, key: "NAME"}
		hint := fmt.Sprintf(`%s is a keyword. To use it as a name, put it in double quotes: "%s".`, t.key, p.text(t))
		repairs = append(repairs, repair{p.at, 1, []token{name}, hint})
	}
	if t.key == "," {
		repairs = append(repairs, repair{p.at, 1, nil, "Remove this comma."})
	}
	return repairs
}

func (p *parser) insertion(at int, key string) repair {
	before := &p.tokens[at]
	kind := SymbolToken
	if isLetter(key[0]) {
		kind = WordToken
	}
	inserted := token{Token: Token{Kind: kind, Span: before.Span}, key: key}
	return repair{at, 0, []token{inserted}, fmt.Sprintf("Is %s missing before %s?", describeKey(key), p.describe(before))}
}

// commonKeywords are the words that a misspelling is compared with.
const commonKeywords = `SELECT FROM WHERE GROUP ORDER BY HAVING QUALIFY WINDOW LIMIT OFFSET DISTINCT OVER PARTITION
	ROWS RANGE GROUPS BETWEEN UNBOUNDED PRECEDING FOLLOWING CURRENT ROW EXCLUDE TIES FILTER IGNORE RESPECT NULLS
	FIRST LAST ASC DESC AND NOT NULL LIKE CASE WHEN THEN ELSE END JOIN LEFT RIGHT INNER OUTER FULL CROSS USING
	UNION INTERSECT EXCEPT ALL WITH RECURSIVE VALUES CREATE REPLACE TABLE VIEW INSERT INTO DROP PRIMARY DEFAULT
	INTERVAL EXISTS WITHIN DAY MONTH YEAR HOUR MINUTE SECOND WEEK`

// respellings lists the keywords that a word is close to, the closest first.
func (p *parser) respellings(at int) []repair {
	const most = 3
	t := &p.tokens[at]
	if t.Kind != WordToken || !t.isName() {
		return nil
	}
	keyword := func(key string) token { return token{Token: t.Token, key: key} }
	if word, joined := strings.CutSuffix(strings.ReplaceAll(t.key, "_", ""), "BY"); joined && isKeyword(word) {
		return []repair{{at, 1, []token{keyword(word), keyword("BY")}, word + " BY is two words."}}
	}
	var repairs []repair
	candidates, tried := strings.Fields(commonKeywords), t.key
	for range most {
		candidates = slices.DeleteFunc(candidates, func(word string) bool { return word == tried })
		if tried = diag.Nearest(t.key, candidates); tried == "" {
			break
		}
		repairs = append(repairs, repair{at, 1, []token{keyword(tried)}, fmt.Sprintf("Did you mean %s for %s?", tried, p.describe(t))})
	}
	return repairs
}
