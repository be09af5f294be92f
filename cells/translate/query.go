package translate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// cte is a query of a WITH clause, in a list with those that it can see. It is translated when first used.
type cte struct {
	syntax    *syntax.CTE
	scope     scope
	recursive bool
	begun     bool
	frame     *frame
}

// nested is the scope of a query inside this one.
func (s scope) nested() scope { return scope{translator: s.translator, ctes: s.ctes, outer: &s} }

// query translates a query. If names is set, it has those of the outputs.
func (s scope) query(q *syntax.Query, names []string) frame {
	for i := range q.With {
		s.ctes = &cte{syntax: &q.With[i], scope: s, recursive: q.Recursive}
	}
	if sel, ok := q.Body.(*syntax.Select); ok {
		return s.selection(sel, q, names)
	}
	f := s.body(q.Body, names)
	if q.OrderBy == nil && q.Limit == nil && q.Offset == nil {
		return f
	}
	for _, c := range f.columns {
		c.name = c.held
	}
	s.frame = &f
	return s.project(&syntax.Select{}, s.items([]syntax.SelectItem{{Expr: &syntax.Star{}}}, nil), q)
}

func (s scope) body(body syntax.Body, names []string) frame {
	switch body := body.(type) {
	case *syntax.Select:
		return s.selection(body, &syntax.Query{}, names)
	case *syntax.Values:
		return s.values(body, nil)
	case *syntax.SetOp:
		return s.setOp(body, names)
	}
	return s.query(body.(*syntax.Query), names)
}

// named gives a query a variable.
func (s scope) named(hint string, q *syntax.Query, columns []syntax.Name) (f frame) {
	if values, ok := q.Body.(*syntax.Values); ok && q.OrderBy == nil && q.Limit == nil && q.Offset == nil {
		f = s.values(values, columns)
	} else {
		f = s.query(q, nil).rename(columns)
	}
	f.code = s.define(hint, f.code)
	return f
}

func (s scope) values(rows *syntax.Values, names []syntax.Name) frame {
	for _, e := range slices.Concat(rows.Rows...) {
		if has(e, func(e syntax.Expr) bool { return isA[*syntax.Subquery](e) || isA[*syntax.Column](e) }) {
			refuse(e.Pos(), "VALUES that are not constants")
		}
	}
	sql := rows.Span.Text(s.source)
	data := *s.rowsOf(sql, rows.Span).Table
	data.Names = slices.Clone(data.Names)
	for i := range min(len(names), len(data.Names)) {
		data.Names[i] = names[i].Text
	}
	return s.createDataFrame(&data, s.sparkSchema(sql), rows.Span)
}

func (t *translator) sparkSchema(sql string) []spark.Field {
	if !t.isSpark() {
		return nil
	}
	statement, err := t.prepare(t.catalog, sql)
	check(err)
	return statement.Schema()
}

var setMethods = map[string][2]string{"UNION": {"union", "union"}, "INTERSECT": {"intersect", "intersectAll"}, "EXCEPT": {"subtract", "exceptAll"}}

func (s scope) setOp(op *syntax.SetOp, names []string) frame {
	if op.ByName {
		names = nil
	}
	left, right := s.body(op.Left, names), s.body(op.Right, nil)
	if len(links(right.code)) > 1 || !fits(3, right.code) {
		right.code = s.define("other", right.code)
	}
	out := frame{code: left.code, open: left.open}
	for i, c := range left.columns {
		var other *column
		if op.ByName {
			other = right.find("", c.name, op.Span)
		} else if left.open == nil && right.open == nil && i < len(right.columns) {
			other = right.columns[i]
		}
		known := facts{}
		if other != nil {
			known = s.common(c.facts, other.facts, op.Span)
		} else if op.ByName && right.open == nil {
			known = facts{typ: c.typ, typed: c.typed}
		}
		out.add(c.name, known)
	}
	switch methods := setMethods[op.Op]; {
	case op.ByName:
		for _, c := range right.columns {
			if out.count(c.held) == 0 {
				out.add(c.name, facts{typ: c.typ, typed: c.typed && left.open == nil})
			}
		}
		out.open = slices.Concat(left.open, right.open)
		out.then("unionByName", right.code, "allowMissingColumns=True")
	case op.All:
		out.then(methods[1], right.code)
	default:
		out.then(methods[0], right.code)
	}
	if op.Op == "UNION" && !op.All {
		out.then("distinct")
	}
	return out
}

// common is what is known of a column that holds the values of two.
func (s scope) common(a, b facts, at diag.Span) facts {
	if a.typed && b.typed && !s.isSpark() && !a.is(table.Null) && !b.is(table.Null) && (a.is(table.Varchar) != b.is(table.Varchar) || a.is(table.Boolean) != b.is(table.Boolean)) {
		refuse(at, "a set operation on %s and %s without a cast", a.typ, b.typ)
	}
	known := s.infer(value{}, []value{{facts: a}, {facts: b}}, call("coalesce")).facts
	known.notNull, known.positive = a.notNull && b.notNull, a.positive && b.positive
	return known
}

// from translates a FROM clause, or a part of one. Its tables' aliases differ from those in taken.
func (s scope) from(source syntax.Source, taken map[string]bool) frame {
	switch source := source.(type) {
	case *syntax.TableRef:
		return s.aliased(s.relation(source.Name).rename(source.Alias.Columns), cmp.Or(source.Alias.Name.Text, source.Name.Text), taken)
	case *syntax.Derived:
		name := cmp.Or(source.Alias.Name.Text, "subquery")
		return s.aliased(s.nested().named(name, source.Query, source.Alias.Columns), name, taken)
	case *syntax.TableCall:
		return s.aliased(s.series(source).rename(source.Alias.Columns), cmp.Or(source.Alias.Name.Text, source.Name.Text), taken)
	case *syntax.Join:
		return s.join(source, taken)
	}
	return frame{code: "spark.range(1)", spare: []string{"id"}}
}

func (s scope) aliased(f frame, name string, taken map[string]bool) frame {
	held := name
	for n := 2; taken[fold(held)]; n++ {
		held = name + strconv.Itoa(n)
	}
	taken[fold(held)] = true
	alias, mark := s.newAlias(held)
	out := frame{code: f.code + mark}
	for _, c := range f.columns {
		out.columns = append(out.columns, &column{facts: c.facts, table: name, name: c.held, alias: alias, held: c.held})
	}
	if f.open != nil {
		out.open = []*column{{table: name, alias: alias}}
	}
	return out
}

func (s scope) relation(name syntax.Name) frame {
	for c := s.ctes; c != nil; c = c.scope.ctes {
		if !strings.EqualFold(c.syntax.Name.Text, name.Text) {
			continue
		}
		if c.frame == nil {
			if c.begun {
				refuse(name.Span, "a recursive query")
			}
			in := c.scope
			if c.begun = true; c.recursive {
				in.ctes = c
			}
			c.frame = new(in.named(c.syntax.Name.Text, c.syntax.Query, c.syntax.Columns))
		}
		return *c.frame
	}
	if view := s.views[fold(name.Text)]; view != nil {
		delete(s.views, fold(name.Text)) // a view that reads itself reads a table
		defer func() { s.views[fold(name.Text)] = view }()
		return scope{translator: s.translator}.named(name.Text, view.Query, view.Aliases)
	}
	if f, ok := s.computed[fold(name.Text)]; ok {
		return f
	}
	return s.storedTable(name)
}

func (t *translator) storedTable(name syntax.Name) frame {
	entry, found := t.catalog.Lookup(name.Text)
	if f, ok := t.read[entry.Table]; ok && t.stored[fold(name.Text)] {
		return f
	}
	f, all := frame{open: []*column{{}}}, "SELECT * FROM "+t.dialect.Identifier(name.Text)
	switch {
	case t.stored[fold(name.Text)]:
		f = t.createDataFrame(entry.Table, t.sparkSchema(all), name.Span)
		f.code = t.define(name.Text, f.code)
		t.read[entry.Table] = f
		return f
	case entry.Table != nil:
		f = t.columnsOf(entry.Table, true)
	case found:
		statement, err := t.prepare(t.catalog, all)
		check(err)
		shape, _, err := statement.DryRun()
		check(err)
		f = t.columnsOf(shape, false)
	}
	f.code = t.define(name.Text, "spark.table("+quote(syntax.Spark.Identifier(cmp.Or(entry.Name, name.Text)))+")")
	return f
}

// series translates a function in FROM.
func (s scope) series(source *syntax.TableCall) (f frame) {
	name := fold(source.Name.Text)
	args := mapped(source.Args, s.nested().withFrame(&frame{}).expr)
	if source.Ordinality || slices.ContainsFunc(args, func(v value) bool { return v.constant == "" }) {
		refuse(source.Span, "%s in FROM with ordinality or with arguments that are not constants", name)
	}
	if name != "range" && name != "generate_series" || slices.ContainsFunc(args, func(v value) bool { return !v.isInteger() }) {
		data := s.rowsOf("SELECT * FROM "+call(name)(mapped(args, func(v value) string { return v.constant })), source.Span).Table
		f = s.createDataFrame(data, nil, source.Span)
		f.code = s.define(cmp.Or(source.Alias.Name.Text, name), f.code)
		return f
	}
	bounds := mapped(args, func(v value) int64 { return s.whole(v, "a bound", source.Span) })
	if stop := min(1, len(bounds)-1); name == "generate_series" && len(bounds) == 3 && bounds[2] < 0 {
		bounds[stop]--
	} else if name == "generate_series" {
		bounds[stop]++
	}
	f.code = "spark.range(" + list(mapped(bounds, func(n int64) string { return number(n).literal })...) + ")"
	f.add("id", facts{typ: table.BigInt.Type(), typed: true, notNull: true})
	if s.isSpark() || source.Alias.Columns != nil {
		return f
	}
	return f.rename([]syntax.Name{{Text: name}})
}

var joinNames = [...]string{syntax.LeftJoin: "left", syntax.RightJoin: "right", syntax.FullJoin: "full", syntax.SemiJoin: "left_semi", syntax.AntiJoin: "left_anti"}

func (s scope) join(join *syntax.Join, taken map[string]bool) frame {
	left := s.from(join.Left, taken)
	right := s.withFrame(&left).from(join.Right, taken)
	out := frame{code: left.code, joined: true, columns: slices.Concat(left.columns, right.columns), open: slices.Concat(left.open, right.open)}
	keys := mapped(join.Using, func(name syntax.Name) string { return name.Text })
	if join.Natural {
		if out.open != nil {
			needTables(join.Span, "NATURAL JOIN")
		}
		for _, c := range left.columns {
			if !c.merged && right.find("", c.name, join.Span) != nil {
				keys = append(keys, c.name)
			}
		}
	}
	args := []string{right.code}
	switch {
	case len(keys) > 0:
		if args = append(args, "["+list(mapped(keys, quote)...)+"]"); len(keys) == 1 {
			args[1] = quote(keys[0])
		}
	case join.On != nil:
		if has(join.On, isA[*syntax.Subquery]) {
			refuse(join.On.Pos(), "a subquery in a join's condition")
		}
		in := s.withFrame(&out)
		in.qualify = true
		args = append(args, in.condition(join.On).code)
	case join.Kind != syntax.InnerJoin:
		args = append(args, "F.lit(True)")
	}
	if join.Kind != syntax.InnerJoin {
		args = append(args, quote(joinNames[join.Kind]))
	}
	out.then(map[bool]string{true: "crossJoin", false: "join"}[len(args) == 1], args...)
	if join.Kind == syntax.SemiJoin || join.Kind == syntax.AntiJoin {
		out.columns, out.open, out.names = left.columns, left.open, nil
		return out
	}
	for _, key := range slices.Backward(keys) {
		s.merge(&out, left.find("", key, join.Span), right.find("", key, join.Span), key, join)
	}
	for _, c := range left.columns {
		c.notNull = c.notNull && join.Kind != syntax.RightJoin && join.Kind != syntax.FullJoin
	}
	for _, c := range right.columns {
		c.notNull = c.notNull && join.Kind != syntax.LeftJoin && join.Kind != syntax.FullJoin
	}
	out.names = nil
	return out
}

// merge makes one column of a key of USING. Spark puts it first, and DuckDB where the left one stood.
func (s scope) merge(f *frame, left, right *column, key string, join *syntax.Join) {
	both, at := &column{name: key, held: key}, 0
	if left != nil && right != nil {
		both.name, both.held, both.facts = left.name, left.held, s.common(left.facts, right.facts, join.Span)
	}
	if left != nil && !s.isSpark() {
		at = slices.Index(f.columns, left)
	}
	for _, c := range []*column{left, right} {
		if c != nil {
			c.merged = true
		}
	}
	f.columns = slices.Insert(f.columns, at, both)
}
