package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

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
		trial := &parser{source: p.source, spark: p.spark, tokens: slices.Concat(p.tokens[:r.at], r.insert, p.tokens[r.at+r.remove:])}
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
	if t.Kind == endToken || p.at == 0 {
		return repairs
	}
	insert := func(at int, keys ...string) {
		for _, key := range keys {
			hint := fmt.Sprintf("Is %s missing before %s?", describeKey(key), p.describe(&p.tokens[at]))
			repairs = append(repairs, repair{at, 0, []token{t.as(key)}, hint})
		}
	}
	replace := func(hint string, with ...token) { repairs = append(repairs, repair{p.at, 1, with, hint}) }
	switch {
	case t.key == "OVER":
		insert(p.at, ")")
		return repairs
	case t.key == "(" && p.tokens[p.at-1].key == ")" && !p.queryAt(p.at+1):
		insert(p.at, "OVER")
	case t.key == "," && (!p.ahead(1).isName() || p.tokens[p.at-1].key == ","):
		replace("Remove this comma.")
	case p.tokens[p.at-1].key == "IS" && (t.Kind == NumberToken || t.Kind == StringToken):
		repairs = append(repairs, repair{p.at - 1, 1, []token{t.as("=")}, "To compare with a value, write = in place of IS."})
	case t.isName() && isKeyword(t.key):
		insert(p.at, "AS")
	}
	insert(p.at, "BY", ",")
	insert(p.at-1, ",", "AND", "AS")
	insert(p.at, ")", "END", "AS", "AND", "THEN", "INTO")
	if t.key == "," || t.key == "TO" {
		for _, key := range []string{"AND", "AS"} {
			replace("Write "+key+" in its place.", t.as(key))
		}
	}
	if t.Kind == WordToken && !t.isName() {
		replace(p.quotingHint(t), t.as("NAME"))
	}
	return repairs
}

// as is another word or symbol in the place of t.
func (t *token) as(key string) token {
	kind := SymbolToken
	if isLetter(key[0]) {
		kind = WordToken
	}
	return token{Token: Token{Kind: kind, Span: t.Span}, key: key}
}

// commonKeywords are the words that a misspelling is compared with.
const commonKeywords = `SELECT FROM WHERE GROUP ORDER BY HAVING QUALIFY WINDOW LIMIT OFFSET DISTINCT OVER PARTITION
	ROWS RANGE GROUPS BETWEEN UNBOUNDED PRECEDING FOLLOWING CURRENT ROW EXCLUDE TIES FILTER IGNORE RESPECT NULLS
	FIRST LAST DESC ASC AND NOT NULL LIKE CASE WHEN THEN ELSE END JOIN LEFT RIGHT INNER OUTER FULL CROSS USING
	UNION INTERSECT EXCEPT ALL WITH RECURSIVE VALUES CREATE REPLACE TABLE VIEW INSERT INTO DROP PRIMARY DEFAULT
	INTERVAL EXISTS WITHIN DAY MONTH YEAR HOUR MINUTE SECOND WEEK`

// respellings lists the keywords that a word is close to, the closest first.
func (p *parser) respellings(at int) []repair {
	const most = 3
	t := &p.tokens[at]
	if t.Kind != WordToken || !t.isName() {
		return nil
	}
	for _, pair := range [][2]string{{"PARTITION", "BY"}, {"ORDER", "BY"}, {"GROUP", "BY"}, {"CURRENT", "ROW"}} {
		if strings.ReplaceAll(t.key, "_", "") == pair[0]+pair[1] {
			return []repair{{at, 1, []token{t.as(pair[0]), t.as(pair[1])}, pair[0] + " " + pair[1] + " is two words."}}
		}
	}
	var repairs []repair
	candidates, tried := strings.Fields(commonKeywords), t.key
	for range most {
		candidates = slices.DeleteFunc(candidates, func(word string) bool { return word == tried })
		if tried = diag.Nearest(t.key, candidates); tried == "" {
			break
		}
		repairs = append(repairs, repair{at, 1, []token{t.as(tried)}, fmt.Sprintf("Did you mean %s for %s?", tried, p.describe(t))})
	}
	return repairs
}
