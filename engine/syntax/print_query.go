package syntax

// opposites turn x > ALL (…) into NOT (x <= ANY (…)), as DuckDB prints it.
var opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

func (p *printer) subquery(e *Subquery) {
	closing := ")"
	switch e.Kind {
	case Scalar:
		p.write("(")
	case Exists:
		p.write("EXISTS(")
	case Any:
		p.around("(", e.Left, " "+symbol(e.Op)+" ANY(")
		closing = "))"
	case All:
		p.around("(NOT (", e.Left, " "+symbol(opposites[e.Op])+" ANY(")
		closing = ")))"
	}
	p.query(e.Query)
	p.write(closing)
}

func (p *printer) query(q *Query) {
	outer := p.resolve
	p.resolve = nil
	if s, ok := q.Body.(*Select); ok {
		p.resolve = windowResolver(s.Windows)
	}
	with := "WITH "
	if q.Recursive {
		with = "WITH RECURSIVE "
	}
	each(p, with, q.With, p.cte, " ")
	p.body(q.Body)
	each(p, " ORDER BY ", q.OrderBy, p.orderItem, "")
	p.around(" LIMIT ", q.Limit, "")
	p.around(" OFFSET ", q.Offset, "")
	p.resolve = outer
}

// windowResolver expands the named windows of a subquery. Whether they may be
// combined so is for the binder to say.
func windowResolver(definitions []NamedWindow) func(*Window) *Window {
	known := map[string]*Window{}
	resolve := func(w *Window) *Window {
		base := known[lower(w.Base.Text)]
		if base == nil {
			return w
		}
		full := *base
		if w.OrderBy != nil {
			full.OrderBy = w.OrderBy
		}
		if w.Frame != nil {
			full.Frame = w.Frame
		}
		return &full
	}
	for _, definition := range definitions {
		known[lower(definition.Name.Text)] = resolve(definition.Window)
	}
	return resolve
}

func (p *printer) cte(cte CTE) {
	p.name(cte.Name)
	each(p, " (", cte.Columns, p.name, ")")
	p.write(" AS ")
	p.writeIf(cte.hint != "", cte.hint+" ")
	p.write("(")
	p.query(cte.Query)
	p.write(")")
}

func (p *printer) body(body Body) {
	switch b := body.(type) {
	case *Query:
		p.query(b)
	case *Values:
		each(p, "SELECT * FROM (VALUES ", b.Rows, func(row []Expr) { each(p, "(", row, p.expr, ")") }, ") AS valueslist")
	case *Select:
		p.selectBody(b)
	case *SetOp:
		p.setOp(b)
	}
}

func (p *printer) setOp(op *SetOp) {
	// DuckDB holds a chain of like unions as one list, and puts a space only after its first query.
	if left, ok := op.Left.(*SetOp); ok && op.Op == "UNION" && left.Op == op.Op && left.All == op.All && left.ByName == op.ByName {
		p.setOp(left)
	} else {
		p.write("(")
		p.query(&Query{Body: op.Left})
		p.write(") ")
	}
	p.write(op.Op)
	p.writeIf(op.All, " ALL")
	p.writeIf(op.ByName, " BY NAME")
	p.write(" (")
	p.query(&Query{Body: op.Right})
	p.write(")")
}

func (p *printer) selectBody(s *Select) {
	p.write("SELECT ")
	p.writeIf(s.Distinct, "DISTINCT ")
	each(p, "ON (", s.DistinctOn, p.expr, ") ")
	each(p, "", s.Items, p.selectItem, "")
	if s.From != nil {
		p.write(" FROM ")
		p.source(s.From)
	}
	p.around(" WHERE ", s.Where, "")
	p.writeIf(s.GroupByAll, " GROUP BY ALL")
	if len(s.Sets) > 1 {
		p.groupingSets(s)
	} else {
		p.writeIf(s.Sets != nil && s.GroupBy == nil, " GROUP BY ()")
		each(p, " GROUP BY ", s.GroupBy, p.expr, "")
	}
	p.around(" HAVING ", s.Having, "")
	p.around(" QUALIFY ", s.Qualify, "")
}

func (p *printer) groupingSets(s *Select) {
	written := make([]bool, len(s.GroupBy))
	p.write(" GROUP BY GROUPING SETS (")
	for i, set := range s.Sets {
		p.writeIf(i > 0, ",")
		p.write("(")
		each(p, "", set, func(key int) {
			if !written[key] || p.mayExpand() {
				p.expr(s.GroupBy[key])
			} else {
				p.expr(&Positional{Index: key + 1})
			}
			written[key] = true
		}, "")
		p.write(")")
	}
	p.write(")")
}

func (p *printer) selectItem(item SelectItem) {
	p.expr(item.Expr)
	p.alias(Alias{Name: item.Alias})
}

func (p *printer) alias(alias Alias) {
	if alias.Name.Text != "" {
		p.write(" AS ", QuoteName(alias.Name.Text))
	}
	each(p, "(", alias.Columns, p.name, ")")
}

func (p *printer) source(source Source) {
	switch s := source.(type) {
	case *TableRef:
		p.name(s.Name)
		p.alias(s.Alias)
	case *Derived:
		p.write("(")
		p.query(s.Query)
		p.write(")")
		p.alias(s.Alias)
	case *TableCall:
		p.write(QuoteName(lower(s.Name.Text)), "(")
		p.exprs(s.Args)
		p.write(")")
		p.writeIf(s.Ordinality, " WITH ORDINALITY")
		p.alias(s.Alias)
	case *Join:
		p.join(s)
	}
}

func (p *printer) join(j *Join) {
	if j.comma {
		p.source(j.Left)
		p.write(" , ")
		p.source(j.Right)
		return
	}
	kind := [...]string{"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"}[j.Kind]
	if j.On == nil && j.Using == nil && !j.Natural {
		kind = "CROSS"
	}
	p.write("(")
	p.source(j.Left)
	p.writeIf(j.Natural, " NATURAL")
	p.write(" ", kind, " JOIN ")
	p.source(j.Right)
	p.around(" ON (", j.On, ")")
	each(p, " USING (", j.Using, p.name, ")")
	p.write(")")
}
