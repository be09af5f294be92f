package query

import (
	"slices"
	"strconv"
	"strings"
)

// This file decides which steps share a SELECT.

// fromTable is a table in FROM.
type fromTable struct {
	sql, label string
	columns    []*Expr
	names      names  // of the columns
	join       string // how it is joined to those before it
	on         *Expr
}

func (t *fromTable) addColumn(name string) *Expr {
	c := built(Expr{Kind: stored, Parts: []string{name}, table: t})
	t.columns = append(t.columns, c)
	t.names[strings.ToLower(name)]++
	return c
}

// item is an output of a SELECT, in terms of the columns in FROM.
type item struct {
	id    *attr
	name  string
	expr  *Expr
	sorts []string // what its windows sort by, in turn
	at    Origin
}

// block is a SELECT that further steps may join.
type block struct {
	from                []*fromTable
	items               []item
	where, keys, having []*Expr
	grouping            string
	grouped, distinct   bool
	order               []*Expr
	limit, offset       int // a limit of -1 is none
	label               string
	at                  Origin

	text      string // instead of the clauses: a query as it was written, or a set operation
	operation string

	digest *digest // see extend
}

func (b *block) has() (has traits) {
	for _, it := range b.items {
		has |= it.expr.has
	}
	return has
}

func (b *block) isCut() bool { return b.limit >= 0 || b.offset > 0 }

// isSealed reports whether no step can join the block.
func (b *block) isSealed() bool {
	return b.text != "" || (b.has()|traitsOf(b.where))&(hasGenerator|hasLooseName) != 0
}

// isRowByRow reports whether each output row is a function of one row of FROM.
func (b *block) isRowByRow() bool {
	return !b.isSealed() && !b.grouped && !b.distinct && !b.isCut() && b.has()&(hasWindow|hasVolatile) == 0
}

// isTable reports whether the block gives its one table as it is.
func (b *block) isTable() bool {
	return len(b.from) == 1 && b.isRowByRow() && b.where == nil && b.order == nil && len(b.items) == len(b.from[0].columns) && b.startsWithTable()
}

// startsWithTable reports whether the first items are the columns of the first table, as they are.
func (b *block) startsWithTable() bool {
	columns := b.from[0].columns
	return len(b.items) >= len(columns) &&
		slices.EqualFunc(b.items[:len(columns)], columns, func(it item, c *Expr) bool { return it.expr == c && it.name == c.Parts[0] })
}

func (b *block) outputs(e *Expr) bool {
	return slices.ContainsFunc(b.items, func(it item) bool { return it.expr == e })
}

// inlined gives expressions on the block's outputs in terms of its FROM. It reports false if
// that would repeat a computation inside another, or change what a loose name means.
func (b *block) inlined(exprs []*Expr) (_ []*Expr, isPlain bool) {
	at := 0 // columns tend to be asked for in their order
	find := func(ref *Expr) *Expr {
		for range b.items {
			if b.items[at].id == ref.column.id {
				return b.items[at].expr
			}
			at = (at + 1) % len(b.items)
		}
		panic("a step reads a column that its input lacks: " + ref.column.Name)
	}
	isPlain = traitsOf(exprs)&hasLooseName == 0 || b.isTable()
	var inside func(e *Expr) *Expr
	inside = func(e *Expr) *Expr {
		if e.Kind != Ref {
			return e.mapArgs(inside)
		}
		isPlain = isPlain && find(e).Kind == stored
		return find(e)
	}
	return Map(exprs, func(e *Expr) *Expr {
		if e = e.bare(); e.Kind == Ref {
			return find(e)
		}
		return inside(e)
	}), isPlain
}

func areStored(exprs []*Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *Expr) bool { return e.Kind != stored })
}

// itemsOf names some expressions after a frame's columns.
func itemsOf(f *Frame, exprs []*Expr) []item {
	items := make([]item, len(exprs))
	for i, c := range f.Columns {
		items[i] = item{id: c.id, name: c.Name, expr: exprs[i], at: f.at}
	}
	return items
}

func (p *printer) project(b *block, f *Frame) *block {
	if f.kept > 0 {
		return p.extend(b, f)
	}
	has := traitsOf(f.items)
	if slices.ContainsFunc(f.items, func(e *Expr) bool { return e.has&nestsWindows != 0 }) {
		inner, outer := hoisted(f, b)
		return p.project(p.project(b, inner), outer)
	}
	items, fits := b.projected(f)
	if !fits {
		b = p.wrap(b, has&hasWindow == 0)
		items, _ = b.projected(f)
	}
	if b.items = items; slices.ContainsFunc(f.items, isComputed) {
		b.label = ""
	}
	return b
}

func isComputed(e *Expr) bool { return e.bare().Kind != Ref }

// projected gives the block's items after a select, and whether they would keep its meaning and the order of its rows.
func (b *block) projected(f *Frame) (_ []item, fits bool) {
	if b.isSealed() {
		return nil, false
	}
	exprs, isPlain := b.inlined(f.items)
	items := itemsOf(f, exprs)
	var kept, added []string
	for i := range items {
		n := i
		if n >= len(b.items) || b.items[n].expr != exprs[i] {
			n = slices.IndexFunc(b.items, func(it item) bool { return it.expr == exprs[i] })
		}
		if n >= 0 {
			items[i].sorts, items[i].at = b.items[n].sorts, b.items[n].at
			kept = withNew(kept, items[i].sorts)
		} else {
			items[i].sorts = sortsOf(exprs[i])
			added = withNew(added, items[i].sorts)
		}
	}
	// The windows of one SELECT sort in the order in which they first appear, and Spark's in the order of the steps.
	stepwise := slices.DeleteFunc(sortsIn(b.items), func(sort string) bool { return !slices.Contains(kept, sort) })
	stepwise = slices.Compact(append(stepwise, added...))
	losesKey := slices.ContainsFunc(b.order, func(key *Expr) bool {
		return (b.grouped || key.Args[0].Kind != stored) && b.outputs(key.Args[0]) && !slices.Contains(exprs, key.Args[0])
	})
	has, computes := traitsOf(f.items), slices.ContainsFunc(f.items, isComputed)
	switch {
	case b.distinct, !isPlain, losesKey, !slices.Equal(sortsIn(items), stepwise),
		b.grouped && (computes || len(b.keys) == 0),
		b.isCut() && computes,
		has&hasWindow != 0 && b.order != nil,
		has&hasGenerator != 0 && !b.isRowByRow(),
		b.has()&hasVolatile != 0 && len(withNew(nil, exprs)) < len(exprs):
		return items, false
	}
	return items, true
}

// withNew adds to a list those that it lacks.
func withNew[T comparable](list, more []T) []T {
	for _, one := range more {
		if !slices.Contains(list, one) {
			list = append(list, one)
		}
	}
	return list
}

func sortsIn(items []item) (sorts []string) {
	for _, it := range items {
		sorts = withNew(sorts, it.sorts)
	}
	return sorts
}

// eachWindow visits the window calls in e, inner ones first.
func eachWindow(e *Expr, visit func(*Expr)) {
	if e.has&hasWindow == 0 {
		return
	}
	for _, arg := range e.Args {
		eachWindow(arg, visit)
	}
	if e.Kind == Over {
		visit(e)
	}
}

func sortsOf(e *Expr) (sorts []string) {
	eachWindow(e, func(over *Expr) {
		w := keyWriter(func(c *Expr) string { return c.table.label + "." + c.Parts[0] })
		sorts = append(sorts, w.window(Window{Partition: over.window().Partition, Order: over.window().Order}))
	})
	return sorts
}

// keyWriter writes expressions only so that they can be compared.
func keyWriter(column func(*Expr) string) *writer {
	return &writer{column: column, table: func(use tableUse) string { return use.name }, taken: func(string) bool { return false }}
}

// hoisted splits in two a select that has a window inside a window, which DuckDB cannot run.
func hoisted(f *Frame, b *block) (inner, outer *Frame) {
	inner = &Frame{at: f.at}
	add := func(e *Expr, name string, id *attr) *Expr {
		c := &Column{id: id}
		c.Name, c.ref = name, built(Expr{Kind: Ref, column: c})
		inner.Columns, inner.items = append(inner.Columns, c), append(inner.items, pick(e == nil, c.ref, e))
		return c.ref
	}
	for _, it := range b.items {
		add(nil, it.name, it.id)
	}
	var hoist func(e *Expr, inWindow bool) *Expr
	hoist = func(e *Expr, inWindow bool) *Expr {
		switch {
		case e.has&hasWindow == 0:
			return e
		case e.Kind == Over && inWindow:
			return add(e, e.Args[0].Func+"_"+strconv.Itoa(len(inner.items)-len(b.items)+1), &attr{})
		}
		return e.mapArgs(func(arg *Expr) *Expr { return hoist(arg, inWindow || e.Kind == Over) })
	}
	return inner, &Frame{at: f.at, Columns: f.Columns, items: Map(f.items, func(e *Expr) *Expr { return hoist(e, false) })}
}

func (p *printer) filter(b *block, f *Frame) *block {
	condition, isPlain := b.inlined(f.keys)
	if traitsOf(condition)&hasAggregate != 0 && b.grouping == "" && !b.isSealed() && !b.isCut() && (b.has()|traitsOf(f.keys))&(hasWindow|hasVolatile|hasLooseName) == 0 {
		b.having = append(b.having, condition...)
		return b
	}
	if !isPlain || !isComputed(f.keys[0]) && !areStored(condition) || !b.isRowByRow() {
		b = p.wrap(b, true)
		condition, _ = b.inlined(f.keys)
	}
	b.where, b.label = append(b.where, condition...), ""
	return b
}

// group groups by keys, and gives the items as f's columns.
func (p *printer) group(b *block, f *Frame, keys, items []*Expr) *block {
	if traitsOf(items)&needsOrder == 0 && !b.isCut() {
		b.order = nil
	}
	all := slices.Concat(keys, items)
	exprs, isPlain := b.inlined(all)
	for i, e := range all {
		isPlain = isPlain && (e.bare().Kind != Ref || exprs[i].Kind == stored)
	}
	if !isPlain || !b.isRowByRow() || b.order != nil {
		b = p.wrap(b, false)
		exprs, _ = b.inlined(all)
	}
	b.grouped, b.grouping, b.keys, b.items, b.label = true, f.word, exprs[:len(keys)], itemsOf(f, exprs[len(keys):]), ""
	return b
}

func (p *printer) dedupe(b *block, f *Frame) *block {
	items, isWhole := f.Refs(), true
	for i, c := range f.Columns {
		if !slices.ContainsFunc(f.keys, func(key *Expr) bool { return key.column.id == c.id }) {
			items[i], isWhole = Call("first", c.ref), false
		}
	}
	if !isWhole {
		return p.group(b, f, f.keys, items)
	}
	if b.isSealed() || b.isCut() || b.grouped {
		b = p.wrap(b, false)
	}
	b.distinct, b.order, b.label = true, nil, ""
	return b
}

func (p *printer) sort(b *block, f *Frame) *block {
	values := Map(f.keys, func(key *Expr) *Expr { return key.Args[0] })
	exprs, isPlain := b.inlined(values)
	allOutputs := !slices.ContainsFunc(exprs, func(e *Expr) bool { return !b.outputs(e) })
	if b.text != "" || b.isCut() || !isPlain || !allOutputs && (b.grouped || b.distinct || b.isSealed()) {
		b = p.wrap(b, false)
		exprs, _ = b.inlined(values)
	}
	b.order = make([]*Expr, len(exprs))
	for i, key := range f.keys {
		b.order[i] = exprs[i].Sorted(key.descending, key.nullsFirst).NullsStated(key.nullsStated).Placed(f.at)
	}
	return b
}

func (p *printer) cut(b *block, f *Frame) *block {
	if b.text != "" || f.step == offset && b.isCut() {
		b = p.wrap(b, true)
	}
	if b.at = f.at; f.step == offset {
		b.offset = f.count
	} else if b.limit < 0 || f.count < b.limit {
		b.limit = f.count
	}
	return b
}

func (p *printer) join(f *Frame) *block {
	side := func(input *Frame, mayJoinOn bool) *block {
		b := p.build(input)
		if !b.isCut() {
			b.order = nil
		}
		isFlat := b.isRowByRow() && b.where == nil && areStored(Map(b.items, func(it item) *Expr { return it.expr }))
		if !isFlat || len(b.from) > 1 && !mayJoinOn {
			return p.wrap(b, false)
		}
		return b
	}
	b, right := side(f.inputs[0], true), side(f.inputs[1], false)
	if len(b.from) == 1 && b.label != "" {
		b.from[0].label = b.label
	}
	labels, added := names{}, right.from[0]
	labels.add(Map(b.from, func(t *fromTable) string { return t.label })...)
	added.label, added.join = labels.fresh(pick(right.label == "", added.label, right.label)), f.word
	b.from, b.items, b.label = append(b.from, added), append(b.items, right.items...), ""
	if on, _ := b.inlined(f.keys); len(on) > 0 {
		added.on = on[0]
	}
	b.items = b.items[:len(f.Columns)]
	return b
}

func (p *printer) combine(f *Frame) *block {
	side := func(input *Frame, mayChain bool) string {
		b := p.build(input)
		if b.order != nil || b.isCut() || b.text != "" && (!mayChain || b.operation != f.word) {
			b = p.wrap(b, false)
		}
		return p.query(b)
	}
	return textBlock(f, side(f.inputs[0], true)+"\n"+f.word+"\n"+side(f.inputs[1], false), f.word)
}

func textBlock(f *Frame, text, operation string) *block {
	return &block{text: text, operation: operation, items: itemsOf(f, f.Refs()), limit: -1}
}
