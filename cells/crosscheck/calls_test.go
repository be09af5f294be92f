package crosscheck

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// drawer draws calls over a relation.
type drawer struct {
	dice
	relation
	open bool // leave ties open
}

func (d drawer) column(wanted use) *column {
	return pick(d.dice, kept(d.relation, func(c *column) bool { return c.uses&wanted == wanted })...)
}

func (d drawer) has(wanted use) bool {
	return slices.ContainsFunc(d.relation, func(c *column) bool { return c.uses&wanted == wanted })
}

func (d drawer) columns(n int) []*column {
	return mapped(upTo(n), func(int) *column { return d.column(0) })
}

func (d drawer) key(c *column) sortKey {
	return sortKey{c, pick(d.dice, "", "", " ASC", " DESC", " DESC"), pick(d.dice, "", "", " NULLS FIRST", " NULLS LAST")}
}

// count is a small whole number, the same on all rows or not.
func (d drawer) count(constants ...int) *column {
	if d.oneIn(4) {
		return d.column(counts)
	}
	return d.constant(pick(d.dice, constants...))
}

func derived(sql string, from *column, f func(value) value) *column {
	return &column{sql: fmt.Sprintf(sql, from.sql), values: mapped(from.values, f)}
}

func (d drawer) condition() *column {
	if d.oneIn(2) {
		return d.column(tests)
	}
	return derived("%s IS NOT NULL", d.column(0), func(v value) value { return v != nil })
}

// call draws a function and its arguments.
func (d drawer) call(families ...[]function) *call {
	c := &call{function: pick(d.dice, pick(d.dice, families...)...), separator: ","}
	if slices.ContainsFunc(c.takes, func(wanted use) bool { return !d.has(wanted) }) {
		return d.call(families...)
	}
	c.args = mapped(c.takes, d.column)
	switch c.name {
	case "ntile":
		c.args = []*column{derived("%s + 1", d.count(0, 1, 2, 3, 6, 99), func(v value) value { return new(big.Int).Add(v.(*big.Int), whole(1)) })}
	case "nth_value":
		c.args = append(c.args, d.count(0, 1, 2, 2, 3, 7))
	case "lag", "lead":
		c.args = append(c.args, d.count(-2, -1, 0, 1, 1, 2, 3, 70), c.args[0])[:1+d.IntN(3)]
		if len(c.args) > 1 && d.oneIn(8) && d.has(moments) {
			c.args[1] = derived("CASE WHEN %s THEN 1 END", d.condition(), func(v value) value { return map[value]value{true: whole(1)}[v] })
		}
	case "quantile_cont", "quantile_disc":
		if c.name == "quantile_cont" && c.args[0].typ.Kind == table.Interval { // only median takes those
			return d.call(families...)
		}
		c.percents = mapped(upTo(pick(d.dice, 1, 1, 3)), func(int) int { return pick(d.dice, 0, 7, 10, 25, 30, 50, 75, 90, 100) })
	case "string_agg":
		c.separator = pick(d.dice, ",", "", " > ")
	}
	if c.is(skipsNulls) {
		c.nulls = pick(d.dice, "", " IGNORE NULLS", " IGNORE NULLS", " RESPECT NULLS")
	}
	if d.oneIn(4) && c.name != "dense_rank" && (c.is(positional) || c.window != nil) {
		c.order = mapped(d.columns(1+d.IntN(2)), d.key)
	}
	if c.aggregate != nil {
		if d.oneIn(4) {
			c.filter = d.condition()
		}
		c.distinct = d.oneIn(4) && len(c.args) > 0 && (len(c.args) == 1 || !c.is(positional))
	}
	// Distinct values have no one row, so only they themselves can order them.
	if (c.distinct || c.name == "mode") && c.is(positional) && (c.order != nil || !d.open || c.name == "last") {
		c.order = ordering{d.key(c.args[0])}
	}
	return c
}

// closeOrder ends the arguments' ORDER BY with a key that leaves no ties.
func (d drawer) closeOrder(c *call) {
	if !d.open && c.is(positional) && !c.distinct && c.name != "mode" {
		c.order = append(c.order, d.key(d.id()))
	}
}

func (d drawer) groupCall() *call {
	c := d.call(aggregates, aggregates, aggregates, statistics)
	d.closeOrder(c)
	return c
}

func (d drawer) windowCall() *call {
	c := d.call(windowFunctions, windowFunctions, windowFunctions, aggregates, aggregates, aggregates, aggregates, statistics)
	if c.name == "first" || c.name == "last" { // with OVER they are first_value and last_value
		c.filter, c.distinct = nil, false
	}
	w := &window{partition: d.columns(pick(d.dice, 0, 0, 1, 1, 1, 2)), order: mapped(d.columns(pick(d.dice, 0, 1, 1, 1, 2, 3)), d.key)}
	c.over = w
	unit, measures := pick(d.dice, "", "ROWS", "ROWS", "GROUPS", "RANGE", "RANGE"), false
	if unit == "RANGE" && !d.oneIn(6) {
		w.order, measures = ordering{d.key(d.column(distance))}, true
	}
	if unit == "GROUPS" && len(w.order) == 0 {
		w.order = ordering{d.key(d.column(0))}
	}
	if unit != "" {
		w.frame = d.frame(unit, w.order, measures, c.is(frameless) && c.order != nil)
	}
	countsRows := unit == "ROWS" || c.is(frameless) && c.is(positional) && c.order == nil
	if !d.open && (countsRows || !measures && d.oneIn(3)) {
		if w.order = append(w.order, d.key(d.id())); measures {
			w.frame = nil
		}
		if c.order == nil && !c.is(amongEquals) {
			return c
		}
	}
	d.closeOrder(c)
	return c
}

// frame draws a frame. One that holds the current row is for ranking within it, which is not defined otherwise.
func (d drawer) frame(unit string, by ordering, measures, holdsCurrent bool) *frame {
	f := &frame{unit: unit, start: bound{side: -1}, end: bound{side: 1}}
	offsets := unit != "RANGE" || measures
	switch {
	case !offsets || holdsCurrent:
		f.start.side, f.end.side = -d.IntN(2), d.IntN(2)
	case !d.oneIn(3):
		a, b := d.IntN(3)-1, d.IntN(3)-1
		f.start.side, f.end.side = min(a, b), max(a, b)
	}
	for outward, b := range []*bound{&f.start, &f.end} {
		switch {
		case b.side == 0 || b.side == 2*outward-1 && (!offsets || d.oneIn(4)):
		case measures:
			b.offset = d.distance(by[0].typ)
		default:
			b.offset = d.steps(0, 1, 1, 2, 3, 5, 17, 70, 3_000_000_000)
		}
	}
	if !holdsCurrent && d.oneIn(3) {
		f.exclude = pick(d.dice, "CURRENT ROW", "GROUP", "TIES", "CURRENT ROW", "GROUP", "TIES", "NO OTHERS")
	}
	return f
}

func (d drawer) steps(constants ...int) *offset {
	count := d.count(constants...)
	return &offset{sql: count.sql, units: 1, perRow: count}
}

func (d drawer) distance(key table.Type) *offset {
	switch {
	case key.IsNumeric() && !key.IsInteger() && d.oneIn(2):
		units := pick(d.dice, 0.25, 0.5, 1.5)
		return &offset{sql: fmt.Sprint(units), units: units}
	case key.IsNumeric() || key.Kind == table.Date && d.oneIn(3):
		return d.steps(0, 1, 1, 2, 3, 10, 30)
	}
	by := pick(d.dice, offset{sql: "HOUR", micros: microsPerDay / 24}, offset{sql: "DAY", micros: microsPerDay},
		offset{sql: "MONTH", months: 1}, offset{sql: "MONTH", months: 1}, offset{sql: "YEAR", months: 12})
	by.perRow = d.count(0, 1, 1, 1, 2, 12, 30)
	by.sql = "INTERVAL (" + by.perRow.sql + ") " + by.sql
	return &by
}

func list(columns []*column) string {
	return strings.Join(mapped(columns, func(c *column) string { return c.sql }), ", ")
}

// clause is a keyword and its text, or nothing.
func clause(keyword, text string) string {
	if text == "" {
		return ""
	}
	return " " + keyword + " " + text
}

func (o ordering) sql() string {
	return clause("ORDER BY", strings.Join(mapped(o, func(k sortKey) string { return k.sql + k.direction + k.nulls }), ", "))
}

func (b bound) sql() string {
	side := [...]string{" PRECEDING", "CURRENT ROW", " FOLLOWING"}[b.side+1]
	switch {
	case b.side == 0:
		return side
	case b.offset == nil:
		return "UNBOUNDED" + side
	}
	return b.offset.sql + side
}

func (f *frame) sql() string {
	if f == nil {
		return ""
	}
	return " " + f.unit + " BETWEEN " + f.start.sql() + " AND " + f.end.sql() + clause("EXCLUDE", f.exclude)
}

// head is the call without its window.
func (c *call) head() string {
	args := list(c.args)
	fractions := strings.Join(mapped(c.percents, func(percent int) string { return strconv.FormatFloat(float64(percent)/100, 'f', 2, 64) }), ", ")
	switch {
	case c.name == "count" && args == "":
		args = "*"
	case len(c.percents) == 1:
		args += ", " + fractions
	case len(c.percents) > 1:
		args += ", [" + fractions + "]"
	case c.separator != ",":
		args += ", '" + c.separator + "'"
	}
	if c.distinct {
		args = "DISTINCT " + args
	}
	sql := c.name + "(" + args + c.order.sql() + c.nulls + ")"
	if c.filter != nil {
		sql += " FILTER (WHERE " + c.filter.sql + ")"
	}
	return sql
}

func (c *call) inline() string {
	return c.head() + " OVER (" + clause("PARTITION BY", list(c.over.partition)) + c.over.order.sql() + c.over.frame.sql() + ")"
}

// written gives the call and the WINDOW clause that it needs: none, one window, or windows that refine each other.
func (d dice) written(c *call) (sql, windows string) {
	partition, by, extent := clause("PARTITION BY", list(c.over.partition)), c.over.order.sql(), c.over.frame.sql()
	switch d.IntN(8) {
	case 0:
		return c.head() + " OVER w1", " WINDOW w1 AS (" + partition + by + extent + ")"
	case 1:
		return c.head() + " OVER (w2" + extent + ")", " WINDOW w1 AS (" + partition + "), w2 AS (w1" + by + ")"
	}
	return c.inline(), ""
}
