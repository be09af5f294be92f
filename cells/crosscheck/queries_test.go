package crosscheck

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// query is SQL with the answer of brute force. Its first column tells the rows apart.
type query struct {
	sql     string
	calls   []*call
	want    relation // nil if it must fail
	ordered bool
}

// shapes are the places where a call can stand. Each writes the SQL before it works out the answer, which may overflow.
var shapes = []func(drawer, *query){selected, selected, selected, selected, selected, filtered, grouped, grouped, overGroups, qualified, sortedBy, nested}

func (d drawer) query(shape func(drawer, *query)) (q query) {
	defer func() {
		if cause := recover(); cause != nil && cause != (overflow{}) {
			panic(cause)
		}
	}()
	shape(d, &q)
	return q
}

func (q *query) windowCall(d drawer) (c *call, sql, windows string) {
	c = d.windowCall()
	q.calls = append(q.calls, c)
	sql, windows = d.written(c)
	return c, sql, windows
}

func (d drawer) answer(c *call) *column { return &column{values: c.overWindow(d.rows())} }

// selectFrom puts one or two calls in the SELECT list.
func (q *query) selectFrom(d drawer, from string) {
	_, sql, windows := q.windowCall(d)
	first := len(q.calls) - 1
	if d.oneIn(5) {
		second, _, _ := q.windowCall(d)
		sql += ", " + second.inline()
	}
	q.sql = "SELECT " + d.id().sql + ", " + sql + " FROM " + from + windows
	q.want = append(relation{d.id()}, mapped(q.calls[first:], d.answer)...)
}

func selected(d drawer, q *query) { q.selectFrom(d, "t") }

func (r relation) where(holds []value) relation {
	return r.take(kept(upTo(r.rows()), func(row int) bool { return holds[row] == true }))
}

func filtered(d drawer, q *query) {
	condition := d.condition()
	d.relation = d.where(condition.values)
	q.selectFrom(d, "t WHERE "+condition.sql)
}

func overEach(c *call, all [][]int) *column {
	return &column{sql: c.head(), values: mapped(all, c.overRows)}
}

func (d drawer) named(name string, args ...*column) *call {
	return &call{function: aggregates[slices.IndexFunc(aggregates, func(f function) bool { return f.name == name })], args: args, separator: ","}
}

func grouped(d drawer, q *query) {
	keys, c := d.columns(d.IntN(3)), d.groupCall()
	all := groups(d.rows(), keys)
	if len(keys) == 0 {
		all = [][]int{upTo(d.rows())}
	}
	q.sql, q.calls = "SELECT min(id), "+c.head()+" FROM t"+clause("GROUP BY", list(keys)), []*call{c}
	q.want = relation{overEach(d.named("min", d.id()), all), overEach(c, all)}
}

func overGroups(d drawer, q *query) {
	keys := d.columns(1 + d.IntN(2))
	all := groups(d.rows(), keys)
	summary := func(name string, of *column) *column {
		c := overEach(d.named(name, of), all)
		c.typ, c.uses, c.extreme = of.typ, of.uses, of.extreme
		return c
	}
	total := summary("sum", d.id())
	total.typ = table.HugeInt.Type()
	d.relation = append(relation{summary("min", d.id()), total, summary("max", d.column(counts)), summary("bool_or", d.column(tests)), summary("max", d.column(0))},
		relation(keys).take(mapped(all, func(rows []int) int { return rows[0] }))...)
	q.selectFrom(d, "t GROUP BY "+list(keys))
}

// exactCall draws a call whose values can be keys, since no rounding decides their order.
func (q *query) exactCall(d drawer) (c *call, sql, windows string) {
	for {
		q.calls = nil
		if c, sql, windows = q.windowCall(d); c.isExact() {
			return c, sql, windows
		}
	}
}

func (c *call) isExact() bool {
	return !slices.Contains(c.takes, moments) && !slices.Contains(c.takes, means) && !slices.Contains(c.takes, between) &&
		(c.name != "sum" || !c.args[0].typ.IsFloat())
}

func qualified(d drawer, q *query) {
	c, sql, windows := q.exactCall(d)
	test, holds := " IS NOT NULL", func(v value) value { return v != nil }
	if slices.Contains([]string{"row_number", "rank", "dense_rank", "ntile", "count"}, c.name) {
		limit := 1 + d.IntN(3)
		test, holds = fmt.Sprint(" <= ", limit), func(v value) value { return v.(*big.Int).Cmp(whole(limit)) <= 0 }
	}
	outputs := 1 + d.IntN(2)
	if q.sql = "SELECT id FROM t" + windows + " QUALIFY " + sql + test; outputs == 2 {
		q.sql = "SELECT id, " + sql + " AS v FROM t" + windows + " QUALIFY v" + test
	}
	answer := d.answer(c)
	q.want = relation{d.id(), answer}[:outputs].where(mapped(answer.values, holds))
}

func sortedBy(d drawer, q *query) {
	c, _, _ := q.exactCall(d)
	result, limit := &column{sql: c.inline()}, pick(d.dice, 1, 3, 1000)
	by := ordering{d.key(result), d.key(d.id())}
	q.sql, q.ordered = fmt.Sprint("SELECT id FROM t", by.sql(), " LIMIT ", limit), true
	result.values = d.answer(c).values
	q.want = relation{d.id()}.take(by.sorted(upTo(d.rows()))[:min(limit, d.rows())])
}

func nested(d drawer, q *query) {
	c, sql, windows := q.exactCall(d)
	from := "(SELECT *, " + sql + " AS v FROM t" + windows + ")"
	q.sql = "FROM " + from
	inner := d.answer(c)
	inner.sql = "v"
	d.relation = relation{d.id(), inner, inner, inner, d.column(counts), d.column(tests), d.column(0)}
	q.selectFrom(d, from)
}
