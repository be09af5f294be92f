package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the orders of rows that Spark does not promise, but always gives on one partition.

// InSparksOrder is f with a sort after its last join or group, if Spark can do that step only by sorting.
// Other joins have no such rule: Spark chooses how to do them by which input is ready first.
func (env *Env) InSparksOrder(f *Frame) *Frame {
	var keys []*Expr
	switch {
	case f.step == join && f.word == fullJoin:
		keys = f.joinKeys()
	case f.step == group && f.word == "" && len(f.keys) > 0 && !f.sortsForWindow() && env.methodOf(f) == bySorting:
		keys = f.Refs()[:len(f.keys)]
	case f.step == written:
		return sortedAsWritten(f)
	case f.keepsOrder():
		if input := env.InSparksOrder(f.inputs[0]); input != f.inputs[0] {
			changed := *f
			changed.inputs = []*Frame{input}
			return &changed
		}
	}
	if len(keys) == 0 {
		return f
	}
	keys = Map(keys, func(key *Expr) *Expr { return asSortKey(key).NullsStated(true) })
	return &Frame{step: sort, keys: keys, Columns: f.Columns, inputs: []*Frame{f}, legacy: f.legacy, at: f.at}
}

// joinKeys gives, for each equality between a column of each side, whichever of the two a row has.
func (f *Frame) joinKeys() (keys []*Expr) {
	isLeft := func(e *Expr) bool { return f.inputs[0].find(e.column.id) != nil }
	for _, e := range slices.Concat(Map(f.keys, conjuncts)...) {
		if e.isEquality() && e.Args[0].Kind == Ref && e.Args[1].Kind == Ref && isLeft(e.Args[0]) != isLeft(e.Args[1]) {
			keys = append(keys, Call("coalesce", e.Args...))
		}
	}
	return keys
}

func (e *Expr) isEquality() bool {
	return e.Func == "=" || e.Func == "<=>" || len(e.Args) == 2 && strings.TrimSpace(strings.Join(e.Parts, "")) == "="
}

var (
	// valueHolders keep one of their argument's values while they run.
	valueHolders = strings.Fields("any_value first first_value last last_value max max_by min min_by")
	// objectHolders keep an object of Java's, for which Spark has a hash table that takes anything.
	objectHolders = strings.Fields(`approx_percentile array_agg collect_list collect_set listagg median mode percentile percentile_approx
		percentile_cont percentile_disc string_agg`)
)

// method is how Spark does a group.
type method uint8

const (
	byHashing method = iota
	bySorting        // it keeps a value of varying size, which a hash table cannot
	withObjects
)

func (env *Env) methodOf(f *Frame) (how method) {
	for _, item := range f.items {
		item.walk(func(e *Expr) bool {
			how = max(how, methodFor(e.Func, len(e.Args), func(i int) bool {
				if arg := e.Args[i]; arg.Kind == Ref {
					return IsFixedSize(arg.column.Type)
				}
				return IsFixedSize(env.bind(f.inputs[0], clauses{items: e.Args[i : i+1]})[0].Type)
			}))
			return e.Kind != Over
		})
	}
	return how
}

func methodFor(function string, args int, isFixedSize func(arg int) bool) method {
	switch {
	case slices.Contains(objectHolders, function):
		return withObjects
	case slices.Contains(valueHolders, function) && args > 0 && (!isFixedSize(0) || strings.HasSuffix(function, "_by") && args > 1 && !isFixedSize(1)):
		return bySorting
	}
	return byHashing
}

// writtenGroup gives the places of the keys among the columns of written SQL, if that ends with a plain GROUP BY or DISTINCT. A hidden key has -1.
func writtenGroup(f *Frame) (keys []int, how method) {
	q := f.items[0].tree
	text := func(e syntax.Expr) string { return strings.Join(strings.Fields(e.Pos().Text(f.items[0].source)), "") }
	sel, ok := q.Body.(*syntax.Select)
	if !ok || q.OrderBy != nil || q.Limit != nil || q.Offset != nil || sel.Sets != nil || sel.Distinct && (sel.GroupBy != nil || sel.GroupByAll) || len(sel.Items) != len(f.Columns) {
		return nil, how
	}
	isPlain := true
	for i, item := range sel.Items {
		aggregates := false
		syntax.Walk(item.Expr, func(e syntax.Expr) bool {
			if call, ok := e.(*syntax.Call); ok {
				name := strings.ToLower(call.Name.Text)
				isPlain, aggregates = isPlain && call.Over == nil, aggregates || functionTraits[name]&hasAggregate != 0
				how = max(how, methodFor(name, len(call.Args), func(int) bool { return e != item.Expr || IsFixedSize(f.Columns[i].Type) }))
			}
			return true
		})
		if (sel.GroupByAll || sel.Distinct) && !aggregates {
			keys = append(keys, i)
		}
	}
	for _, key := range Map(sel.GroupBy, text) {
		place := slices.IndexFunc(sel.Items, func(item syntax.SelectItem) bool {
			return strings.EqualFold(key, text(item.Expr)) || strings.EqualFold(key, item.Alias.Text)
		})
		if n, err := strconv.Atoi(key); err == nil {
			place = n - 1
		}
		keys = append(keys, place)
	}
	return pick(isPlain, keys, nil), how
}

// sortedAsWritten is written SQL with an ORDER BY of its keys, if Spark does its group by sorting.
func sortedAsWritten(f *Frame) *Frame {
	keys, how := writtenGroup(f)
	if keys == nil || how != bySorting {
		return f
	}
	sorted, text := *f, *f.items[0]
	text.Parts = slices.Clone(text.Parts)
	order := Map(keys, func(key int) string { return strconv.Itoa(key + 1) })
	for i, key := range text.tree.Body.(*syntax.Select).GroupBy {
		if keys[i] < 0 {
			order[i] = key.Pos().Text(text.source)
		}
	}
	text.Parts[len(text.Parts)-1] += "\nORDER BY " + strings.Join(order, " NULLS FIRST, ") + " NULLS FIRST"
	sorted.items = []*Expr{&text}
	return &sorted
}

// NullKeysLast moves the groups that have a NULL key to the end of f's rows. Spark's first hash table has no place for them.
func (env *Env) NullKeysLast(f *Frame, rows *table.Table) *table.Table {
	below, shown := f, Map(f.Columns, func(c *Column) *attr { return c.id })
	for below.keepsOrder() && below.step != limit && below.step != offset {
		for i, item := range below.items {
			if item.Kind == Alias && item.Args[0].Kind == Ref {
				if at := slices.Index(shown, below.Columns[below.kept+i].id); at >= 0 {
					shown[at] = item.Args[0].column.id
				}
			}
		}
		below = below.inputs[0]
	}
	var hasNull table.Bitmap
	for _, key := range env.hashedKeys(below) {
		i := slices.Index(shown, key.id)
		if i < 0 || !key.Type.IsAtomic() {
			return rows
		}
		hasNull = hasNull.Or(rows.Columns[i].Nulls())
	}
	if len(hasNull.Rows()) == 0 {
		return rows
	}
	return rows.Take(append(hasNull.Not(rows.Len()).Rows(), hasNull.Rows()...))
}

func (env *Env) hashedKeys(f *Frame) []*Column {
	const longestDecimal = 18 // that the first table takes
	switch {
	case f.step == dedupe:
		return Map(f.keys, func(key *Expr) *Column { return key.column })
	case slices.ContainsFunc(f.Columns, func(c *Column) bool { return c.Type.Kind == table.Decimal && c.Type.Width > longestDecimal }):
	case f.step == group && f.word == "" && !f.sortsForWindow() && env.methodOf(f) == byHashing:
		return f.Columns[:len(f.keys)]
	case f.step == written:
		if keys, how := writtenGroup(f); how == byHashing && !slices.Contains(keys, -1) {
			return Map(keys, func(key int) *Column { return f.Columns[key] })
		}
	}
	return nil
}

func (f *Frame) sortsForWindow() (sorts bool) {
	for _, item := range f.items {
		eachWindow(item, func(over *Expr) { sorts = sorts || len(over.Args) > 1 })
	}
	return sorts
}

func (f *Frame) keepsOrder() bool {
	return !f.sortsForWindow() && slices.Contains([]step{project, filter, alias, limit, offset}, f.step)
}
