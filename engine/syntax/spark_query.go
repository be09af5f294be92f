package syntax

import "github.com/windownotebook/window-notebook/engine/diag"

// This file has the clauses that only Spark has.

// notInSpark refuses the next token if it is the start of a form that only DuckDB has.
func (p *parser) notInSpark(isNext bool, hint string) {
	if p.spark && isNext {
		invalid(p.peek().Span, "Syntax error at or near "+p.describe(p.peek())+".", hint)
	}
}

// sparkStatements start the statements that Spark has beyond DuckDB's.
var sparkStatements = words("ADD CACHE CLEAR DECLARE LIST MSCK REFRESH REPAIR REPLACE UNCACHE")

// valuesAhead reports whether the token at an index starts a VALUES list. In Spark, a row of one value needs no parentheses.
func (p *parser) valuesAhead(i int) bool {
	next := p.token(i + 1)
	return p.token(i).key == "VALUES" && (next.key == "(" || p.spark && (next.Kind == NumberToken || next.Kind == StringToken || next.key == "-" || literalWords[next.key]))
}

// valuesBody reads a query that is a VALUES list, which in Spark may name its columns.
func (p *parser) valuesBody() Body {
	start, values := p.start(), p.values()
	if !p.spark || !p.is("AS") && !p.peek().isName() {
		return values
	}
	source := &Derived{Query: &Query{Node: values.Node, Body: values}, Alias: p.tableAlias()}
	source.Node = p.branch(start)
	body := selectAll(source.Node, source)
	body.AsDuckDB = []Edit{{diag.Span{Start: start, End: start + len("VALUES")}, "FROM VALUES"}}
	return body
}

// lateralView reads LATERAL VIEW [OUTER] explode(…) name [AS] columns.
func (p *parser) lateralView() *TableCall {
	start := p.start()
	p.expect("LATERAL", "VIEW")
	outer := p.accept("OUTER")
	call := &TableCall{Name: p.name("a function such as explode"), View: true}
	if call.Args = parenthesized(p, p.tableArguments); outer {
		call.Name.Text += "_outer"
	}
	if !p.is("AS") {
		call.Alias.Name = p.name("a name for the view")
	}
	if p.accept("AS") || p.peek().isName() {
		call.Alias.Columns = list(p, p.columnName)
	}
	call.Node = p.branch(start)
	return call
}

// distributeBy reads a clause that moves rows between partitions, and so changes nothing in one.
func (p *parser) distributeBy(q *Query) {
	if start := p.start(); p.spark && p.accept("DISTRIBUTE", "BY") {
		q.Distribute.Keys = p.expressions()
		q.Distribute.Node = p.from(start)
	}
}

// groupingSuffix reads WITH ROLLUP or WITH CUBE after the keys, and gives the item that they all stand for.
func (g *grouping) groupingSuffix(s *Select, by *token, items [][][]int) [][][]int {
	start := g.end()
	if !g.spark || g.hasSets || !g.accept("WITH", "ROLLUP") && !g.accept("WITH", "CUBE") {
		return items
	}
	kind, keys := g.tokens[g.at-1].key, make([][]int, len(items))
	for i, item := range items {
		keys[i] = item[0]
	}
	g.hasSets, s.AsDuckDB = true, append(s.AsDuckDB, Edit{by.Span, "BY " + kind + " ("}, Edit{g.from(start).Span, ")"})
	return [][][]int{g.expanded(kind, keys)}
}
