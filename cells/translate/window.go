package translate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// ranking are the functions that go by a row's place alone.
const ranking = "row_number rank dense_rank percent_rank cume_dist ntile"

// window is what follows OVER.
type window struct {
	scope     scope
	syntax    *syntax.Window
	hint      string
	partition []value
	order     []value
	frame     *syntax.Frame // nil if it is the default, or the function ignores it
	needsKey  bool          // Spark demands an order
}

// writeOut fills in what a window takes from a named one.
func (s scope) writeOut(w *syntax.Window) *syntax.Window {
	i := slices.IndexFunc(s.windows, func(named syntax.NamedWindow) bool { return strings.EqualFold(named.Name.Text, w.Base.Text) })
	if i < 0 {
		return w
	}
	base := s.windows[i].Window
	s.windows = s.windows[:i]
	full := *s.writeOut(base)
	if full.Node = w.Node; w.OrderBy != nil {
		full.OrderBy = w.OrderBy
	}
	if w.PartitionBy != nil {
		full.PartitionBy = w.PartitionBy
	}
	full.Frame = cmp.Or(w.Frame, full.Frame)
	return &full
}

func (s scope) window(written *syntax.Window, function string) *window {
	full := s.writeOut(written)
	if full.Base.Text != "" {
		diag.Bail(diag.Invalidf(full.Base.Span, "There is no window named %s here.", full.Base.Text))
	}
	w := &window{scope: s, syntax: full, hint: cmp.Or(written.Base.Text, "w"), frame: full.Frame, needsKey: among(ranking+" lag lead nth_value", function),
		partition: mapped(full.PartitionBy, s.expr), order: mapped(full.OrderBy, func(key syntax.OrderItem) value { return s.expr(key.Expr) })}
	f := w.frame
	switch {
	case f == nil:
	case among(ranking+" lag lead", function):
		w.frame = nil
	case f.Exclude != syntax.ExcludeNoOthers:
		refuse(f.Span, "%s, which Spark's frames lack", f.Exclude)
	case f.Unit == syntax.Groups && (f.Start.Offset != nil || f.End.Offset != nil):
		refuse(f.Span, "GROUPS, which Spark's frames lack")
	case f.Unit != syntax.Rows && (len(w.order) == 0 || f.Start.Kind == syntax.UnboundedPreceding && f.End.Kind == syntax.CurrentRow):
		w.frame = nil
	}
	return w
}

func (w *window) mayBeEmpty() bool {
	return w.frame != nil && (w.frame.Start.Kind == syntax.Following || w.frame.End.Kind == syntax.Preceding)
}

// variable names the window's partition and order, once for all calls that share them.
func (w *window) variable(order []value) string {
	f := frame{code: "Window"}
	if len(w.partition) > 0 || len(order) == 0 && !w.needsKey {
		f.then("partitionBy", mapped(w.partition, value.arg)...)
	}
	keys := make([]string, len(order))
	for i, key := range order {
		keys[i] = w.scope.sortKey(key, w.syntax.OrderBy[i])
	}
	if len(keys) > 0 || w.needsKey {
		f.then("orderBy", cmp.Or(list(keys...), "F.lit(1)"))
	}
	if w.hint == "w" && len(w.partition) == 0 && len(keys) == 0 {
		return w.scope.define("all_rows", f.code)
	}
	return w.scope.define(w.hint, f.code)
}

// apply puts a call, which was made of a template and its arguments, over the window.
func (w *window) apply(call value, template string, args []value) value {
	if w.frame == nil {
		return call.method("over", w.variable(w.order))
	}
	offsets := mapped([]syntax.Bound{w.frame.Start, w.frame.End}, w.offset)
	order, method, write := w.order, "rangeBetween", func(n int64) string { return strconv.FormatInt(n, 10) }
	switch isTime := slices.ContainsFunc(offsets, func(o offset) bool { return o.isTime }); {
	case w.frame.Unit == syntax.Rows:
		method = "rowsBetween"
	case slices.ContainsFunc(offsets, func(o offset) bool { return o.sql != "" }):
		return w.asSQL(template, args, offsets)
	case w.frame.Start.Offset == nil && w.frame.End.Offset == nil:
	case len(order) != 1:
		diag.Bail(diag.Invalidf(w.frame.Span, "RANGE with an offset needs exactly one ORDER BY key."))
	case order[0].is(table.Date) && (!isTime || offsets[0].n%microsInDay == 0 && offsets[1].n%microsInDay == 0):
		order = []value{fill("F.unix_date($0)", order[0]).with(order[0].facts)}
		if isTime {
			offsets[0].n, offsets[1].n = offsets[0].n/microsInDay, offsets[1].n/microsInDay
		}
	case isTime && order[0].typed && !order[0].isTimestamp() && !order[0].is(table.Date):
		refuse(w.frame.Span, "RANGE over %s", order[0].typ)
	case isTime:
		order, write = []value{fill("F.unix_micros($0)", w.scope.asTimestamp(order[0])).with(order[0].facts)}, duration
	case !order[0].typed:
		w.scope.note("The tables were not given, so a RANGE with a number is taken to be over numbers. For dates, order by F.unix_date.")
	case order[0].is(table.TinyInt, table.SmallInt):
		order = []value{order[0].cast("bigint")}
	}
	if w.frame.Start.Kind != syntax.UnboundedPreceding && w.frame.End.Kind != syntax.UnboundedFollowing && offsets[0].n > offsets[1].n {
		refuse(w.frame.Span, "a frame that ends before it starts")
	}
	bound := func(b syntax.Bound, o offset) string {
		return cmp.Or(map[syntax.BoundKind]string{syntax.UnboundedPreceding: "Window.unboundedPreceding", syntax.UnboundedFollowing: "Window.unboundedFollowing"}[b.Kind], write(o.n))
	}
	spec := w.variable(order) + "." + method + "(" + list(bound(w.frame.Start, offsets[0]), bound(w.frame.End, offsets[1])) + ")"
	if strings.Contains(spec, "Window.") { // too long to repeat
		spec = w.scope.define(frameName(w.frame), spec)
	}
	return call.method("over", spec)
}

func frameName(f *syntax.Frame) string {
	switch {
	case f.Start.Kind != syntax.UnboundedPreceding:
		return "onwards"
	case f.End.Kind == syntax.UnboundedFollowing:
		return "whole"
	}
	return "so_far"
}

// duration writes microseconds in the longest unit that divides them.
func duration(micros int64) string {
	for _, unit := range units {
		if n := micros / unit.micros; n != 0 && micros%unit.micros == 0 {
			return strconv.FormatInt(n, 10) + " * " + unit.name
		}
	}
	return strconv.FormatInt(micros, 10)
}

// offset is a bound's distance from the current row, which is negative if it precedes.
type offset struct {
	n      int64
	isTime bool   // n is in microseconds
	text   string // the distance in Spark's SQL
	sql    string // the same, if no whole number can say it
}

func (w *window) offset(b syntax.Bound) (o offset) {
	if b.Offset == nil {
		return o
	}
	s, at := w.scope, b.Offset.Pos()
	v := s.expr(b.Offset)
	if v.constant == "" {
		refuse(at, "a frame's bound that differs from row to row")
	}
	if v.is(table.Varchar) && w.frame.Unit != syntax.Rows && !w.order[0].isNumber() {
		v = s.convert(v, table.Interval.Type(), false, at)
	}
	switch c := s.evaluate(v.constant, at); {
	case c.IsNull(0):
		refuse(at, "a frame's bound that is NULL")
	case v.is(table.Interval):
		d := c.Intervals()[0]
		o.text, o.isTime = intervalText(d, at), true
		if o.n, _ = d.Length().Int64(); d.Months != 0 {
			o.sql = o.text
		}
	case w.frame.Unit != syntax.Rows && !v.isInteger() && strings.Trim(c.String(0)[strings.IndexByte(c.String(0)+".", '.'):], ".0") != "":
		if o.text, o.sql = c.String(0), c.String(0); !w.order[0].isFloat() && (!w.order[0].is(table.Decimal) || w.order[0].typ.Scale < v.typ.Scale) {
			refuse(at, "a fraction as the bound, unless the key is known to hold it")
		}
	default:
		o.n = s.whole(v, "a frame's bound", at)
		o.text = strconv.FormatInt(o.n, 10)
	}
	if o.n < 0 && !s.isSpark() {
		refuse(at, "a negative bound")
	}
	if w.frame.Unit == syntax.Rows {
		o.n = min(o.n, 1<<30) // Spark counts rows in 32 bits
	}
	if b.Kind == syntax.Preceding {
		o.n = -o.n
	}
	return o
}

// asSQL writes a call through F.expr, for the frames that rangeBetween cannot say: months and fractions.
func (w *window) asSQL(template string, args []value, offsets []offset) value {
	name := func(v value) string {
		if v.spark == "" {
			c := w.scope.frame.addSpare("operand", v.facts)
			w.scope.frame.then("withColumn", quote(c.held), v.code)
			v = c.value(false)
		}
		return v.spark
	}
	names := mapped(args, func(v value) value { return value{code: name(v)} })
	template = strings.NewReplacer("F.", "", `"*"`, "*", "ignorenulls=True", "true").Replace(template)
	var sql strings.Builder
	sql.WriteString(substitute(template, names) + " OVER (")
	if len(w.partition) > 0 {
		sql.WriteString("PARTITION BY " + list(mapped(w.partition, name)...) + " ")
	}
	key := w.syntax.OrderBy[0]
	sql.WriteString("ORDER BY " + name(w.order[0]))
	if key.Direction == syntax.Descending {
		sql.WriteString(" DESC")
	}
	if first := w.scope.nullsFirst(key); !w.order[0].notNull {
		sql.WriteString(map[bool]string{true: " NULLS FIRST", false: " NULLS LAST"}[first])
	}
	bound := func(b syntax.Bound, o offset) string { return strings.TrimSpace(o.text + " " + b.Kind.String()) }
	sql.WriteString(" RANGE BETWEEN " + bound(w.frame.Start, offsets[0]) + " AND " + bound(w.frame.End, offsets[1]) + ")")
	return value{code: "F.expr(" + quote(sql.String()) + ")"}
}

// positional writes the functions that are no aggregates.
func (c summary) positional() value {
	if c.syntax.OrderBy != nil || c.filter != nil {
		refuse(c.at, "ORDER BY or FILTER inside %s", c.name)
	}
	skips := c.syntax.Nulls == syntax.IgnoreNulls
	count := func(i int) value {
		n := c.whole(c.args[i], "a count in "+c.name, c.at)
		if n < 1 && !among("lag lead", c.name) {
			refuse(c.at, "a count below 1 in %s", c.name)
		}
		return number(max(min(n, 1<<30), -1<<30))
	}
	switch {
	case c.key() == "ntile/1":
		return c.over("F.ntile(?0)", count(0))
	case among(ranking, c.name):
		return c.over("F." + c.name + "()")
	case c.key() == "nth_value/2" && skips:
		return c.over("F.nth_value($0, ?1, ignoreNulls=True)", c.args[0], count(1))
	case c.key() == "nth_value/2":
		return c.over("F.nth_value($0, ?1)", c.args[0], count(1))
	case c.name == "nth_value":
		refuse(c.at, "nth_value with these arguments")
	}
	v, steps, fallback := c.args[0], number(1), plain("None")
	if len(c.args) > 1 {
		steps = count(1)
	}
	if len(c.args) > 2 {
		if fallback = c.args[2]; !v.typed && !fallback.isInteger() && !fallback.is(table.Varchar, table.Null) {
			needTables(c.at, "this default")
		}
		if v.typed && !v.is(table.Null) && !fallback.isNull() && !c.isSpark() && (!fallback.isInteger() || !v.isNumber()) {
			fallback = c.convert(fallback, v.typ, false, c.at)
		}
	}
	if skips && !v.notNull && steps.literal != "0" {
		return c.skipping(v, steps, fallback)
	}
	switch {
	case fallback.isNull() && steps.literal == "1":
		return c.over("F."+c.name+"($0)", v)
	case fallback.isNull():
		return c.over("F."+c.name+"($0, ?1)", v, steps)
	case fallback.literal != "":
		return c.over("F."+c.name+"($0, ?1, ?2)", v, steps, fallback)
	}
	// The default must be a constant in PySpark, so a second call tells whether the row exists.
	return fill("F.when(#0.isNull(), #1).otherwise(#2)", c.over("F."+c.name+"(F.lit(1), ?0)", steps), fallback, c.over("F."+c.name+"($0, ?1)", v, steps))
}

// skipping writes lag or lead with IGNORE NULLS, which F.lag lacks, over the rows before or after this one.
func (c summary) skipping(v, steps, fallback value) value {
	n, _ := steps.integer()
	if c.name == "lag" {
		n = -n
	}
	one := &syntax.Literal{Kind: syntax.NumberLiteral, Text: "1"}
	c.window.frame = &syntax.Frame{Unit: syntax.Rows, End: syntax.Bound{Kind: syntax.Preceding, Offset: one}}
	if n > 0 {
		c.window.frame.Start, c.window.frame.End = syntax.Bound{Kind: syntax.Following, Offset: one}, syntax.Bound{Kind: syntax.UnboundedFollowing}
	}
	var found value
	if template := map[int64]string{-1: "F.last($0, ignorenulls=True)", 1: "F.first($0, ignorenulls=True)"}[n]; template != "" {
		found = c.over(template, v)
	} else {
		found = fill("F.try_element_at($0, #1)", c.over("F.collect_list($0)", v), number(n))
	}
	if fallback.isNull() {
		return found
	}
	return fill("F.coalesce($*)", found, fallback)
}
