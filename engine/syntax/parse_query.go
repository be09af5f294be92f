package syntax

import "github.com/windownotebook/window-notebook/engine/diag"

var (
	queryStarts     = words("SELECT FROM WITH TABLE")
	foreignQueries  = words("PIVOT PIVOT_WIDER PIVOT_LONGER UNPIVOT DESCRIBE DESC SUMMARIZE SHOW")
	queryContinuers = words(") UNION INTERSECT EXCEPT ORDER LIMIT OFFSET FETCH")
)

// queryAt reports whether a query starts at a token.
func (p *parser) queryAt(i int) bool {
	key := p.token(i).key
	return queryStarts[key] || foreignQueries[key] || p.valuesAhead(i) || p.queryInParentheses(i)
}

// queryInParentheses reports whether a token opens parentheses that hold a
// query and nothing else: ((SELECT 1) LIMIT 1), but not ((SELECT 1) + 1).
func (p *parser) queryInParentheses(i int) bool {
	if p.token(i).key != "(" {
		return false
	}
	if inner := p.token(i + 1); inner.key == "(" && !queryContinuers[p.token(inner.partner+1).key] {
		return false
	}
	return p.queryAt(i + 1)
}

func (p *parser) query() *Query {
	defer p.endSubtree(p.subtree())
	start := p.start()
	q := &Query{}
	if p.accept("WITH") {
		defer func(outer []CTE) { p.visible = outer }(p.visible)
		q.Recursive = p.accept("RECURSIVE")
		q.With = p.ctes(q.Recursive)
		if p.peek().Kind == endToken {
			invalid(p.tokens[p.at-1].Span, "This WITH clause has no query after it.", "Add a SELECT that uses it, with no semicolon between them.")
		}
	}
	q.Body = p.setOperations(false)
	if p.distributeBy(q); p.is("ORDER") {
		q.OrderBy = p.orderBy()
	}
	bodyEnd := p.at
	p.limits(q)
	p.checkClauseOrder()
	p.refuse("pipe syntax", "|>")
	if inner, ok := q.Body.(*Query); ok && q.With == nil && q.OrderBy == nil && q.Distribute.Keys == nil && p.at == bodyEnd {
		return inner
	}
	q.Node = p.branch(start)
	return q
}

// clauseNames are the clauses of a query, by their first words.
var clauseNames = map[string]string{
	"FROM": "FROM", "JOIN": "JOIN", "LEFT": "LEFT JOIN", "INNER": "INNER JOIN", "WHERE": "WHERE", "GROUP": "GROUP BY",
	"HAVING": "HAVING", "WINDOW": "WINDOW", "QUALIFY": "QUALIFY", "ORDER": "ORDER BY", "LIMIT": "LIMIT",
}

// checkClauseOrder explains a clause that is left over at the end of a query.
func (p *parser) checkClauseOrder() {
	t := p.peek()
	if t.key == "UNION" || t.key == "INTERSECT" || t.key == "EXCEPT" {
		invalid(t.Span, t.key+" cannot follow ORDER BY or LIMIT.", "Put the query before it in parentheses, or move those clauses to the very end.")
	}
	if clause := clauseNames[t.key]; clause != "" && !p.endsClause(1) && (t.key != "LEFT" || p.ahead(1).key != "(") {
		invalid(t.Span, clause+" is out of place.",
			"The order is SELECT, FROM with its joins, WHERE, GROUP BY, HAVING, WINDOW, QUALIFY, ORDER BY, LIMIT, each at most once.")
	}
}

func (p *parser) ctes(recursive bool) []CTE {
	seen := map[string]bool{}
	return listUntil(p, func() CTE {
		if p.is("WITH") {
			invalid(p.peek().Span, "WITH is written only once.", "Write WITH a AS (…), b AS (…) SELECT ….")
		}
		cte := CTE{Name: p.nameOrString("a name for the query")}
		if key := lower(cte.Name.Text); seen[key] {
			invalid(cte.Name.Span, "This WITH clause already has a query named "+shorten(cte.Name.Text)+".", "Give each query its own name.")
		} else {
			seen[key] = true
		}
		cte.Columns = p.optionalColumns()
		p.refuse("USING KEY", "USING", "KEY")
		p.expect("AS")
		if p.accept("NOT", "MATERIALIZED") {
			cte.hint = "NOT MATERIALIZED"
		} else if p.accept("MATERIALIZED") {
			cte.hint = "MATERIALIZED"
		}
		cte.Query = parenthesized(p, p.query)
		cte.Node = p.from(cte.Name.Span.Start)
		if recursive {
			checkRecursive(cte.Query)
		}
		p.visible = append(p.visible, cte)
		return cte
	}, p.queryAfterCTEs)
}

// queryAfterCTEs reports whether a query follows a trailing comma. values(x) AS (…) is one more CTE.
func (p *parser) queryAfterCTEs() bool {
	if p.is("VALUES", "(") && p.token(p.ahead(1).partner+1).key == "AS" {
		return false
	}
	return p.queryAt(p.at) && !p.is("WITH")
}

func checkRecursive(q *Query) {
	if union, ok := q.Body.(*SetOp); !ok || union.Op != "UNION" {
		return
	}
	const hint = "Stop the recursion with WHERE, and sort or limit in the outer query."
	for _, e := range []Expr{q.Limit, q.Offset} {
		if e != nil {
			invalid(e.Pos(), "A recursive query cannot have LIMIT or OFFSET.", hint)
		}
	}
	if q.OrderBy != nil {
		invalid(q.OrderBy[0].Span, "A recursive query cannot have ORDER BY.", hint)
	}
}

// limits reads LIMIT or FETCH, and OFFSET, in either order.
func (p *parser) limits(q *Query) {
	limited := p.limit(q)
	if p.accept("OFFSET") {
		q.Offset = p.expression()
		p.acceptRows()
		if !limited {
			p.limit(q)
		}
	}
}

func (p *parser) acceptRows() bool { return p.accept("ROWS") || p.accept("ROW") }

func (p *parser) limit(q *Query) bool {
	p.notInSpark(p.is("FETCH"), "Write LIMIT n.")
	switch {
	case p.accept("LIMIT", "ALL"):
	case p.accept("LIMIT"):
		q.Limit = p.expression()
		p.refuse("a percentage in LIMIT", "%")
		p.refuse("a percentage in LIMIT", "PERCENT")
		if p.is(",") {
			invalid(p.peek().Span, "LIMIT takes one number.", "Write LIMIT count OFFSET skipped.")
		}
	case p.accept("FETCH"):
		if !p.accept("FIRST") && !p.accept("NEXT") {
			p.fail("FIRST or NEXT after FETCH")
		}
		q.Limit = &Literal{Kind: NumberLiteral, Text: "1"}
		if !p.acceptRows() {
			if q.Limit = p.expression(); !p.acceptRows() {
				p.fail("ROWS ONLY")
			}
		}
		if p.is("WITH", "TIES") {
			invalid(p.peek().Span.To(p.ahead(1).Span), "DuckDB's SQL has no WITH TIES.", "Keep the ties with QUALIFY rank() OVER (ORDER BY …) <= n.")
		}
		p.expect("ONLY")
	default:
		return false
	}
	return true
}

// setOperations reads a chain of INTERSECT, or of the looser UNION and EXCEPT.
func (p *parser) setOperations(intersect bool) Body {
	defer p.endSubtree(p.subtree())
	operand := func() Body {
		if intersect {
			return p.body()
		}
		return p.setOperations(true)
	}
	start := p.start()
	left := operand()
	for intersect && p.is("INTERSECT") || !intersect && (p.is("UNION") || p.is("EXCEPT")) {
		op := &SetOp{Op: p.next().key, Left: left}
		if op.All = p.accept("ALL"); !op.All {
			p.accept("DISTINCT")
		}
		op.ByName = op.Op == "UNION" && p.accept("BY", "NAME")
		op.Right = operand()
		op.Node = p.branch(start)
		left = op
	}
	return left
}

func (p *parser) body() Body {
	defer p.endSubtree(p.subtree())
	t := p.peek()
	switch t.key {
	case "(":
		return parenthesized(p, p.query)
	case "VALUES":
		return p.valuesBody()
	case "SELECT", "FROM":
		return p.selectBody()
	case "TABLE":
		p.next()
		name := p.tableName()
		return selectAll(p.branch(t.Span.Start), &TableRef{Node: name.Node, Name: name})
	}
	p.refuseForeignStatement()
	if t.key == "INSERT" {
		unsupported(t.Span, "INSERT inside a query or after WITH")
	}
	p.fail("SELECT" + p.afterPrevious())
	return nil
}

func selectAll(node Node, from Source) *Select {
	return &Select{Node: node, Items: []SelectItem{{Expr: &Star{}}}, From: from}
}

// defaultKeyword is a DEFAULT in a VALUES list, which only an INSERT can give a meaning.
type defaultKeyword struct {
	at diag.Span
	in *Values
}

func failDefault(at diag.Span) {
	invalid(at, "DEFAULT can stand only for a whole value in the VALUES of an INSERT.", `For a column of that name, write "default".`)
}

func (p *parser) values() *Values {
	start := p.next().Span.Start
	v := &Values{Bare: p.spark && !p.is("(")}
	value := func() Expr {
		if p.is("DEFAULT") && p.endsClause(1) {
			p.defaults = append(p.defaults, defaultKeyword{p.next().Span, v})
			return nil
		}
		return p.expression()
	}
	for {
		rowStart := p.start()
		var row []Expr
		if v.Bare {
			row = []Expr{p.expression()}
		} else {
			row = parenthesizedList(p, value)
		}
		if v.Rows = append(v.Rows, row); len(row) != len(v.Rows[0]) {
			diag.Bail(diag.Invalidf(p.from(rowStart).Span, "The rows of VALUES differ in length: the first has %d and this one has %d.", len(v.Rows[0]), len(row)).
				Hintf("Give every row the same number of values; NULL stands for a missing one."))
		}
		v.Node = p.from(start)
		if !p.accept(",") || !v.Bare && !p.is("(") {
			p.branch(start)
			return v
		}
	}
}

func (p *parser) selectBody() *Select {
	start := p.start()
	s := selectAll(Node{}, nil)
	if p.accept("FROM") {
		s.From = p.sources()
	}
	if p.accept("SELECT") {
		p.selectClause(s)
	}
	if s.From == nil && p.accept("FROM") {
		s.From = p.sources()
	}
	if p.accept("WHERE") {
		s.Where = p.expression()
	}
	if p.accept("GROUP") {
		p.by("GROUP")
		p.groupBy(s)
	}
	if p.accept("HAVING") {
		s.Having = p.expression()
	}
	if p.accept("WINDOW") {
		s.Windows = list(p, func() NamedWindow { return p.namedWindow(s) })
	}
	if p.accept("QUALIFY") {
		s.Qualify = p.expression()
	}
	p.refuse("USING SAMPLE", "USING", "SAMPLE")
	s.Node = p.branch(start)
	return s
}

func (p *parser) selectClause(s *Select) {
	if s.Distinct = p.accept("DISTINCT"); !s.Distinct {
		p.accept("ALL")
	} else if p.accept("ON") {
		s.DistinctOn = parenthesizedList(p, p.expression)
	}
	if p.is("TOP") {
		count := p.ahead(1)
		if count.key == "(" {
			count = p.ahead(2)
		}
		if count.Kind == NumberToken {
			invalid(p.peek().Span, "DuckDB's SQL has no TOP.", "Put LIMIT "+shorten(p.text(count))+" at the end of the query.")
		}
	}
	s.Items = list(p, func() SelectItem {
		item := p.selectItem()
		// Spark takes words such as year for an alias without AS, and DuckDB does not.
		if at := item.Alias.Span.Start; p.spark && isKeyword(upper(item.Alias.Text)) && p.tokens[p.at-2].key != "AS" {
			s.AsDuckDB = append(s.AsDuckDB, Edit{diag.Span{Start: at, End: at}, "AS "})
		}
		return item
	})
	if p.spark && p.tokens[p.at-1].key == "," {
		diag.Bail(diag.Invalidf(p.tokens[p.at-1].Span, "The SELECT list ends in a comma.").Coded("trailing-comma").Hintf("Remove it."))
	}
}

func (p *parser) selectItem() SelectItem {
	start := p.start()
	var item SelectItem
	if p.peek().isName() && p.ahead(1).key == ":" && !p.spark {
		item.Alias = p.takeName()
		p.next()
		item.Expr = p.expression()
	} else {
		item.Expr = p.expression()
		item.Alias = p.itemAlias()
	}
	if p.is("OVER") && (p.ahead(1).key == "(" || p.ahead(1).isName()) {
		invalid(p.peek().Span, "OVER must come straight after a function's parentheses.", "Write it as in row_number() OVER (…) AS name.")
	}
	item.Node = p.from(start)
	return item
}

func (p *parser) itemAlias() Name {
	switch t := p.peek(); {
	case p.spark && p.is("AS", "("):
		unsupported(t.Span, "several names for one item of SELECT")
	case p.accept("AS"):
		if p.peek().Kind == StringToken {
			return p.takeName()
		}
		return p.label()
	case t.isName() && !needsAs[t.key] && !t.isUnit():
		return p.takeName()
	}
	return Name{}
}
