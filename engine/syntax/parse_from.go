package syntax

var joinKinds = map[string]JoinKind{
	"INNER": InnerJoin, "LEFT": LeftJoin, "RIGHT": RightJoin, "FULL": FullJoin, "SEMI": SemiJoin, "ANTI": AntiJoin,
}

// sources reads the list after FROM. A comma binds more loosely than JOIN.
func (p *parser) sources() Source {
	defer p.endSubtree(p.subtree())
	start := p.start()
	var all Source
	list(p, func() Source {
		source := p.joins()
		if all != nil {
			source = &Join{Node: p.branch(start), Left: all, Right: source, comma: true}
		}
		all = source
		return source
	})
	return all
}

func (p *parser) joinAhead() bool {
	key := p.peek().key
	_, hasKind := joinKinds[key]
	return hasKind || key == "JOIN" || key == "CROSS" || key == "NATURAL"
}

func (p *parser) joins() Source {
	defer p.endSubtree(p.subtree())
	start := p.start()
	left := p.tableSource()
	for {
		if p.spark && p.is("LATERAL", "VIEW") {
			view := p.lateralView()
			left = &Join{Node: p.branch(start), Left: left, Right: view}
			continue
		}
		p.refuse("ASOF joins", "ASOF")
		p.refuse("POSITIONAL joins", "POSITIONAL")
		p.notePivot(left)
		p.refuse("TABLESAMPLE", "TABLESAMPLE")
		p.refuse("AT (VERSION …)", "AT", "(")
		if p.is("OUTER", "JOIN") {
			invalid(p.peek().Span, "An outer join must say which side to keep.", "Write LEFT JOIN, RIGHT JOIN or FULL JOIN.")
		}
		if !p.joinAhead() {
			return left
		}
		join := p.join(left)
		join.Node = p.branch(start)
		left = join
	}
}

func (p *parser) join(left Source) *Join {
	start := p.start()
	cross := p.accept("CROSS")
	join := &Join{Left: left, Natural: !cross && p.accept("NATURAL")}
	if kind, ok := joinKinds[p.peek().key]; ok && !cross {
		p.next()
		if join.Kind = kind; kind == LeftJoin || kind == RightJoin || kind == FullJoin {
			p.accept("OUTER")
		}
	}
	p.expect("JOIN")
	keywords := p.from(start).Span
	p.refuse("JOIN BY", "BY")
	if cross || join.Natural {
		join.Right = p.tableSource()
		return join
	}
	p.enter()
	join.Right = p.joins()
	p.leave()
	switch {
	case p.accept("ON"):
		join.On = p.expression()
	case p.accept("USING"):
		join.Using = parenthesizedList(p, p.columnName)
	case p.spark:
		join.Unconditional = true
	case p.endsClause(0):
		invalid(keywords, "This join has no condition.", "Add ON … or USING (…), or write CROSS JOIN to pair every row with every row.")
	default:
		p.fail("ON or USING for the join")
	}
	return join
}

// tableSource reads one table, function, subquery or join in parentheses.
func (p *parser) tableSource() Source {
	defer p.endSubtree(p.subtree())
	start := p.start()
	var prefix Name
	if t := p.peek(); (t.isName() || t.Kind == StringToken) && p.ahead(1).key == ":" && !p.spark {
		prefix = p.takeName()
		p.next()
	}
	alias := func() Alias {
		if prefix.Text != "" {
			return Alias{Name: prefix}
		}
		return p.tableAlias()
	}
	derived := func(query *Query, alias Alias) Source {
		return &Derived{Node: p.branch(start), Query: query, Alias: alias}
	}
	lateral := p.accept("LATERAL")
	t := p.peek()
	switch {
	case p.queryInParentheses(p.at):
		return derived(parenthesized(p, p.query), alias())
	case p.valuesAhead(p.at):
		values := p.values()
		return derived(&Query{Node: values.Node, Body: values}, alias())
	case t.key == "(" && !lateral:
		inner := parenthesized(p, p.joins)
		renamed := alias()
		if renamed.Name.Text == "" {
			return inner
		}
		node := Node{inner.Pos()}
		return derived(&Query{Node: node, Body: selectAll(node, inner)}, renamed)
	case t.Kind == StringToken:
		unsupported(t.Span, "reading a file in FROM")
	case t.key == "SELECT":
		invalid(t.Span, "A query in FROM needs parentheses.", "Write FROM (SELECT …).")
	case !t.isName() && (!functionOnly[t.key] || p.ahead(1).key != "("):
		p.fail("a table" + p.afterPrevious())
	}
	name := p.unqualified(p.takeName())
	if !p.is("(") && !lateral {
		renamed := alias()
		return &TableRef{Node: p.from(start), Name: name, Alias: renamed}
	}
	call := &TableCall{Name: name, Args: parenthesized(p, p.tableArguments)}
	call.Ordinality = p.accept("WITH", "ORDINALITY")
	call.Alias = alias()
	call.Node = p.branch(start)
	return call
}

func (p *parser) tableArguments() []Expr {
	if p.is(")") {
		return nil
	}
	return list(p, func() Expr {
		if p.namedArgumentAhead() {
			unsupported(p.peek().Span, "named arguments of a function in FROM")
		}
		return p.expression()
	})
}

func (p *parser) tableAlias() Alias {
	if !p.accept("AS") && !p.peek().isName() {
		return Alias{}
	}
	return Alias{Name: p.nameOrString("a name for the table"), Columns: p.optionalColumns()}
}
