// Package syntax reads DuckDB's SQL, or Spark's, into a tree whose every part knows its
// place in the source.
//
// The parser is a recursive descent that never backtracks. Where the next token
// does not decide, it looks past a bracket, whose partner it has found
// beforehand. It refuses trees so deep that walking them could be a danger.
package syntax

import (
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

const (
	maxNesting = 200  // of brackets, CASE, prefix operators and joins inside joins
	maxHeight  = 1000 // of the tree, to which each link of a chain such as a OR b OR c adds one
)

// Parse reads the one statement that span covers. The spans of the tree and of
// the error, which is a *diag.Error, index all of source.
func Parse(source string, span diag.Span) (Statement, error) { return DuckDB.Parse(source, span) }

// Parse is the function of that name, in this dialect.
func (d Dialect) Parse(source string, span diag.Span) (Statement, error) {
	p := &parser{source: source, tokens: d.significantTokens(source, span), spark: d == Spark}
	statement, err := run(p, p.statement)
	if p.stuck {
		err = p.withRepair(err)
	}
	return statement, err
}

// token is a Token as the parser needs it.
type token struct {
	Token
	key     string // a word in capitals, a symbol, or ""
	partner int    // of an opening bracket: the index of its closing one, or of the end
}

type parser struct {
	source string
	spark  bool
	tokens []token // the last is an endToken
	at     int     // the index of the next token

	nesting int
	height  int // of the tallest subtree finished since the last call of subtree

	groupingKeys int // in all the grouping sets made so far

	visible []CTE // in scope
	pivot   *Pivot

	inWindow bool
	defaults []defaultKeyword
	stuck    bool // the error says only what was expected
}

func (d Dialect) significantTokens(source string, span diag.Span) []token {
	all, count := d.scan(source[:span.End], span.Start), 0
	for range all { // cheaper than growing the slice, for a long INSERT
		count++
	}
	tokens := make([]token, 0, count+1)
	for t := range all {
		switch {
		case t.Kind == WordToken:
			tokens = append(tokens, token{Token: t, key: upper(t.Span.Text(source))})
		case t.Kind == SymbolToken:
			tokens = append(tokens, token{Token: t, key: t.Span.Text(source)})
		case t.Kind != CommentToken || t.Unclosed:
			tokens = append(tokens, token{Token: t})
		}
	}
	tokens = append(tokens, token{Token: Token{Kind: endToken, Span: diag.Span{Start: span.End, End: span.End}}})
	if d == Spark {
		return respell(source, tokens)
	}
	return tokens
}

// run applies a rule to all of the tokens.
func run[T any](p *parser, rule func() T) (result T, err error) {
	defer diag.Catch(&err)
	p.pairBrackets()
	parsed := rule()
	for p.accept(";") {
		continue
	}
	if p.peek().Kind != endToken {
		p.failAfterStatement()
	}
	return parsed, nil
}

func (p *parser) pairBrackets() {
	var open []int
	for i := range p.tokens {
		t := &p.tokens[i]
		switch {
		case t.Unclosed:
			p.failUnclosed(t)
		case t.key == "(" || t.key == "[" || t.key == "{":
			t.partner = len(p.tokens) - 1
			if open = append(open, i); len(open) > maxNesting {
				failNesting(t.Span)
			}
		case len(open) > 0 && (t.key == ")" || t.key == "]" || t.key == "}"):
			p.tokens[open[len(open)-1]].partner = i
			open = open[:len(open)-1]
		}
	}
}

// token gives the token at an index, or the end.
func (p *parser) token(i int) *token { return &p.tokens[min(i, len(p.tokens)-1)] }

func (p *parser) peek() *token         { return &p.tokens[p.at] }
func (p *parser) ahead(n int) *token   { return p.token(p.at + n) }
func (p *parser) text(t *token) string { return t.Span.Text(p.source) }

func (p *parser) next() *token {
	t := p.peek()
	if t.Kind != endToken {
		p.at++
	}
	return t
}

// is reports whether the next tokens are these.
func (p *parser) is(keys ...string) bool {
	for i, key := range keys {
		if p.ahead(i).key != key {
			return false
		}
	}
	return true
}

// accept takes the next tokens if they are these.
func (p *parser) accept(keys ...string) bool {
	found := p.is(keys...)
	if found {
		p.at += len(keys)
	}
	return found
}

// acceptPhrase is accept for words with spaces between them.
func (p *parser) acceptPhrase(phrase string) bool { return p.accept(strings.Fields(phrase)...) }

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		if !p.accept(key) {
			p.fail(describeKey(key) + p.afterPrevious())
		}
	}
}

// start is where the next token starts, and end is where the last one ended.
func (p *parser) start() int { return p.peek().Span.Start }
func (p *parser) end() int   { return p.tokens[p.at-1].Span.End }

// from spans the text from an offset to the last token taken.
func (p *parser) from(start int) Node { return Node{diag.Span{Start: start, End: p.end()}} }

// branch is from for a node with children, which makes the tree taller.
func (p *parser) branch(start int) Node {
	node := p.from(start)
	if p.height++; p.height > maxHeight {
		diag.Bail(diag.Limitf(p.tokens[p.at-1].Span, "This statement chains more than %d operators, joins or queries.", maxHeight).
			Hintf("Shorten the chain: IN (…) can stand for many ORs, and VALUES for many UNIONs."))
	}
	return node
}

// subtree starts to measure a subtree apart from its siblings. Its result is for endSubtree.
func (p *parser) subtree() (siblings int) {
	siblings, p.height = p.height, 0
	return siblings
}

func (p *parser) endSubtree(siblings int) { p.height = max(p.height, siblings) }

// enter and leave surround each rule that can lead back to itself.
func (p *parser) enter() {
	if p.nesting++; p.nesting > maxNesting {
		failNesting(p.tokens[p.at-1].Span)
	}
}

func (p *parser) leave() { p.nesting-- }

func failNesting(at diag.Span) {
	diag.Bail(diag.Limitf(at, "This statement is nested more than %d levels deep.", maxNesting).
		Hintf("Name the inner parts with WITH, or split the statement."))
}

// open takes an opening bracket. Its result is for close.
func (p *parser) open(bracket string) *token {
	p.expect(bracket)
	p.enter()
	return &p.tokens[p.at-1]
}

func (p *parser) close(opening *token) {
	closing := ")"
	switch opening.key {
	case "[":
		closing = "]"
	case "{":
		closing = "}"
	}
	if !p.accept(closing) {
		if p.peek().Kind == endToken {
			diag.Bail(diag.Invalidf(opening.Span, "This %s is never closed.", describeKey(opening.key)).
				Hintf("Add %s where its contents end.", describeKey(closing)))
		}
		p.fail(describeKey(closing))
	}
	p.leave()
}

// parenthesized applies a rule between parentheses.
func parenthesized[T any](p *parser, rule func() T) T {
	opening := p.open("(")
	result := rule()
	p.close(opening)
	return result
}

// listEnds are the tokens that a trailing comma may stand before.
var listEnds = words(`) ] } ; FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH
	UNION INTERSECT EXCEPT SELECT USING ON RETURNING WITH`)

// list reads one or more items with commas between them, and perhaps one after.
func list[T any](p *parser, item func() T) []T {
	return listUntil(p, item, func() bool { return p.peek().Kind == endToken || listEnds[p.peek().key] })
}

func listUntil[T any](p *parser, item func() T, ended func() bool) []T {
	items := []T{item()}
	for p.accept(",") && !ended() {
		items = append(items, item())
	}
	return items
}

func parenthesizedList[T any](p *parser, item func() T) []T {
	return parenthesized(p, func() []T { return list(p, item) })
}

// isName reports whether t can name a column or a table.
func (t *token) isName() bool {
	return t.Kind == QuotedNameToken || t.Kind == WordToken && !reserved[t.key] && !functionOnly[t.key]
}

// isLabel reports whether t can be a name where no keyword could be meant.
func (t *token) isLabel() bool { return t.Kind == QuotedNameToken || t.Kind == WordToken }

// takeName takes the next token, a word, a quoted name or a string, as a name.
func (p *parser) takeName() Name {
	t := p.peek()
	name := Name{Node: Node{t.Span}, Text: p.text(t), Quoted: t.Kind != WordToken}
	if t.Kind == StringToken && p.spark {
		invalid(t.Span, "In Spark SQL, quotes make text and not a name.", "Write the name between backquotes.")
	} else if t.Kind == StringToken {
		name.Text = p.stringValue()
	} else if p.next(); name.Quoted {
		name.Text = unquoteName(name.Text)
	}
	if name.Text == "" {
		diag.Bail(diag.Invalidf(t.Span, "A name cannot be empty.").Hintf("Empty text is written in single quotes: ''."))
	}
	return name
}

func (p *parser) name(what string) Name {
	if !p.peek().isName() {
		p.fail(what)
	}
	return p.takeName()
}

func (p *parser) nameOrString(what string) Name {
	if p.peek().Kind == StringToken {
		return p.takeName()
	}
	return p.name(what)
}

func (p *parser) label() Name {
	if !p.peek().isLabel() {
		p.fail("a name" + p.afterPrevious())
	}
	return p.takeName()
}

func (p *parser) columnName() Name { return p.nameOrString("the name of a column") }

// optionalColumns reads (a, b) if it comes next.
func (p *parser) optionalColumns() []Name {
	if !p.is("(") {
		return nil
	}
	return parenthesizedList(p, p.columnName)
}

// schemaLength counts the leading names that say no more than "this database":
// main, memory, or memory.main.
func schemaLength(names []Name) int {
	n := 0
	for _, place := range []string{"memory", "main"} {
		if n < len(names) && lower(names[n].Text) == place {
			n++
		}
	}
	return n
}

// unqualified reads any further parts of a dotted table name, and gives the last.
func (p *parser) unqualified(first Name) Name {
	parts := []Name{first}
	for p.accept(".") {
		parts = append(parts, p.label())
	}
	last := len(parts) - 1
	if schemaLength(parts[:last]) < last {
		diag.Bail(diag.Unsupportedf(p.from(first.Span.Start).Span, "schemas other than main").
			Hintf("Write the table's name alone."))
	}
	return parts[last]
}

func (p *parser) tableName() Name { return p.unqualified(p.nameOrString("the name of a table")) }
