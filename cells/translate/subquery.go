package translate

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func conjuncts(e syntax.Expr) []syntax.Expr {
	if op, ok := e.(*syntax.Operator); ok && op.Op == "AND" {
		return slices.Concat(mapped(op.Args, conjuncts)...)
	}
	if e == nil {
		return nil
	}
	return []syntax.Expr{e}
}

func all(tests []value) value {
	if len(tests) == 0 {
		return plain("True")
	}
	test := tests[0]
	for _, next := range tests[1:] {
		test = binary(test, "&", next)
	}
	return test
}

// filter keeps the rows that pass some conditions. IN and EXISTS become semi and anti joins.
func (s scope) filter(conditions []syntax.Expr) {
	s.inRow = s.lift == nil
	var tests []value
	var joins []func()
	for _, e := range conditions {
		inner, negated := e, false
		for op, ok := inner.(*syntax.Operator); ok && op.Op == "NOT"; op, ok = inner.(*syntax.Operator) {
			inner, negated = op.Args[0], !negated
		}
		if sub, ok := inner.(*syntax.Subquery); ok && sub.Kind != syntax.Scalar {
			joins = append(joins, func() { s.semiJoin(sub, negated) })
		} else {
			tests = append(tests, s.condition(e))
		}
	}
	if tests != nil {
		s.frame.then("filter", all(tests).code)
	}
	for _, join := range joins {
		join()
	}
}

// unlink opens a subquery that is one SELECT whose WHERE alone reads the query around it. It gives the scope of its
// rows, filtered by the other conditions, and the conditions that link the two. It gives none if there are no links.
func (s scope) unlink(q *syntax.Query) (inner scope, sel *syntax.Select, links []syntax.Expr) {
	sel, ok := q.Body.(*syntax.Select)
	if !ok || s.lift != nil || q.With != nil || q.Limit != nil || q.Offset != nil || sel.From == nil || sel.Where == nil || sel.GroupBy != nil ||
		sel.GroupByAll || sel.Sets != nil || sel.Having != nil || sel.Qualify != nil || sel.DistinctOn != nil ||
		slices.ContainsFunc(sel.Items, func(w syntax.SelectItem) bool { return has(w.Expr, isWindow) }) {
		return inner, nil, nil
	}
	taken := map[string]bool{}
	for _, c := range slices.Concat(s.frame.columns, s.frame.open) {
		if c.alias != nil {
			taken[fold(c.alias.name)] = true
		}
	}
	inner = s.nested()
	inner = inner.withFrame(new(inner.from(sel.From, taken)))
	var own []syntax.Expr
	for _, e := range conjuncts(sel.Where) {
		if has(e, inner.isOuter) {
			links = append(links, e)
		} else {
			own = append(own, e)
		}
	}
	if links != nil {
		inner.filter(own)
	}
	return inner, sel, links
}

var opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

func (s scope) semiJoin(sub *syntax.Subquery, negated bool) {
	op, lefts := sub.Op, []syntax.Expr{sub.Left}
	if sub.Kind == syntax.All {
		op, negated = opposites[op], !negated
	}
	if row, ok := sub.Left.(*syntax.Call); ok && fold(row.Name.Text) == "row" && op == "=" {
		lefts = row.Args
	}
	var tests, rights []value
	var other frame
	if inner, sel, links := s.unlink(sub.Query); links != nil && !slices.ContainsFunc(sel.Items, func(w syntax.SelectItem) bool { return has(w.Expr, s.isAggregate) }) {
		inner.joinsOuter, inner.qualify, s.qualify = true, true, true
		tests = mapped(links, inner.condition)
		if sub.Kind != syntax.Exists {
			rights = mapped(inner.items(sel.Items, nil), func(it item) value { return inner.expr(it.expr) })
		}
		other = *inner.frame
	} else if other = s.nested().query(sub.Query, nil); sub.Kind != syntax.Exists {
		if other.open != nil {
			needTables(sub.Span, "* in this subquery")
		}
		names := mapped(other.columns, func(c *column) syntax.Name { return syntax.Name{Text: s.frame.reserve("wanted_" + slug(c.name))} })
		other = other.rename(names)
		other.code = s.define("wanted", other.code)
		rights = mapped(other.columns, func(c *column) value { return c.value(false) })
	}
	if sub.Kind != syntax.Exists && (len(lefts) != len(rights) || opposites[op] == "") {
		refuse(sub.Span, "this comparison with a subquery")
	}
	for i, right := range rights {
		left := s.expr(lefts[i])
		test := s.operate(op, []value{left, right}, sub.Span)
		for _, side := range []value{left, right} {
			if negated && !side.notNull { // NOT IN also drops a row whose answer is unknown
				test = binary(test, "|", side.method("isNull"))
			}
		}
		tests = append(tests, test)
	}
	s.frame.then("join", other.code, all(tests).code, map[bool]string{false: `"left_semi"`, true: `"left_anti"`}[negated])
}

// subquery joins a subquery's value to the rows, as a spare column.
func (s scope) subquery(sub *syntax.Subquery) value {
	if v, done := s.frame.subqueries[sub]; done {
		return v
	}
	if sub.Kind == syntax.Any || sub.Kind == syntax.All || s.joinsOuter {
		refuse(sub.Span, "IN, ANY or ALL with a subquery, unless it is a whole condition of WHERE or HAVING")
	}
	v, linked := s.linkedAggregate(sub)
	if !linked {
		v = s.single(sub)
	}
	if s.frame.subqueries == nil {
		s.frame.subqueries = map[*syntax.Subquery]value{}
	}
	s.frame.subqueries[sub] = v
	return v
}

// single translates a subquery that is the same for all rows.
func (s scope) single(sub *syntax.Subquery) value {
	other := s.nested().query(sub.Query, nil)
	var c *column
	switch sel, _ := sub.Query.Body.(*syntax.Select); {
	case sub.Kind == syntax.Exists:
		c = s.frame.addSpare("found", typed(table.Boolean))
		other.then("agg", fill(`F.count("*") > 0`).as(c.held))
	case other.open != nil || len(other.columns) != 1:
		needTables(sub.Span, "* in this subquery")
	case sel != nil && sub.Query.Limit == nil && sub.Query.Offset == nil && sel.GroupBy == nil && !sel.GroupByAll && sel.Sets == nil && sel.Having == nil &&
		sel.Qualify == nil && has(sel.Items[0].Expr, s.isAggregate):
		c = s.frame.addSpare(hintOf(sel.Items[0].Expr), other.columns[0].facts)
		if renamed := ".alias(" + quote(other.columns[0].held) + "))"; strings.HasSuffix(other.code, renamed) {
			other.code = other.code[:len(other.code)-len(renamed)] + ".alias(" + quote(c.held) + "))"
		} else {
			other.then("toDF", quote(c.held))
		}
	default:
		only := other.columns[0]
		c = s.frame.addSpare(slug("the_"+only.name), facts{typ: only.typ, typed: only.typed})
		template := "F.first($0)"
		if limit, ok := sub.Query.Limit.(*syntax.Literal); !ok || limit.Text != "1" {
			template = `F.element_at(F.array(F.first($0)), F.greatest(F.count("*"), F.lit(1)).cast("int"))`
			s.note("As in SQL, a subquery that stands for one value fails, in element_at, if it has several rows.")
		}
		other.then("agg", fill(template, only.value(false)).as(c.held))
	}
	s.frame.then("crossJoin", s.define(c.held, other.code))
	return c.value(false)
}

// linkedAggregate translates an aggregate over the rows that equal this one in some keys, by grouping on the keys.
func (s scope) linkedAggregate(sub *syntax.Subquery) (value, bool) {
	inner, sel, links := s.unlink(sub.Query)
	if links == nil || sub.Kind != syntax.Scalar || !has(sel.Items[0].Expr, s.isAggregate) {
		return value{}, false
	}
	var keys []string
	var tests []value
	for _, link := range links {
		op, ok := link.(*syntax.Operator)
		if !ok || op.Op != "=" {
			return value{}, false
		}
		ours, theirs := op.Args[0], op.Args[1]
		if has(ours, inner.isOuter) {
			ours, theirs = theirs, ours
		}
		if has(theirs, func(e syntax.Expr) bool { return isA[*syntax.Column](e) && !inner.isOuter(e) }) {
			return value{}, false
		}
		key := inner.expr(ours)
		c := s.frame.addSpare("group_"+slug(hintOf(ours)), key.facts)
		keys, tests = append(keys, key.as(c.held)), append(tests, s.operate("=", []value{s.expr(theirs), c.value(false)}, op.Span))
	}
	var aggs []string
	after := inner
	after.lift = func(_ scope, e syntax.Expr) (value, bool) {
		if !s.isAggregate(e) {
			return value{}, false
		}
		v := inner.expr(e)
		c := s.frame.addSpare(hintOf(e), facts{typ: v.typ, typed: v.typed})
		if aggs = append(aggs, v.as(c.held)); s.canonical(e.(*syntax.Call)) == "count" {
			return fill("F.coalesce($0, F.lit(0))", c.value(false)).with(v.facts), true
		}
		return c.value(false), true
	}
	v := after.expr(sel.Items[0].Expr)
	inner.frame.then("groupBy", keys...)
	inner.frame.then("agg", aggs...)
	s.frame.then("join", s.define("groups", inner.frame.code), all(tests).code, `"left"`)
	return v, true
}
