package query

import (
	"slices"
	"strings"
)

// This file lets a step that only adds columns cost what it adds, however many columns it passes on.

// roster is a list of columns that only grows, so a chain of frames can each hold a start of it.
type roster struct {
	columns []*Column
	places  map[string][]int // by name in lower case
}

func (r *roster) add(columns []*Column) {
	for _, c := range columns {
		key := strings.ToLower(c.Name)
		r.columns, r.places[key] = append(r.columns, c), append(r.places[key], len(r.columns))
	}
}

// namesakes gives the columns that have a name, whatever its case.
func (f *Frame) namesakes(name string) (found []*Column) {
	if f.roster == nil {
		for _, c := range f.Columns {
			if strings.EqualFold(c.Name, name) {
				found = append(found, c)
			}
		}
		return found
	}
	for _, place := range f.roster.places[strings.ToLower(name)] {
		if place < len(f.Columns) {
			found = append(found, f.Columns[place])
		}
	}
	return found
}

// allItems gives an expression for each column of a project or a group.
func (f *Frame) allItems() []*Expr {
	if f.kept == 0 {
		return f.items
	}
	return append(f.inputs[0].Refs(), f.items...)
}

// extend is f with more columns. It is nil unless their names are new and they leave f's rows and columns as they are.
func (env *Env) extend(f *Frame, added []*Expr) *Frame {
	seen := names{}
	for _, e := range added {
		if name := e.Parts[0]; seen.fresh(name) != name || f.namesakes(name) != nil {
			return nil
		}
	}
	s := &scope{env: env, frame: f}
	items := s.list(added)
	if len(items) == 0 || s.frame != f || traitsOf(items)&^(hasWindow|needsOrder) != 0 {
		return nil
	}
	own := env.Select(f, added)
	if own.inputs[0] != f {
		return nil
	}
	if own.roster = f.roster; f.roster == nil || len(f.roster.columns) > len(f.Columns) {
		own.roster = &roster{places: map[string][]int{}}
		own.roster.add(f.Columns)
	}
	own.roster.add(own.Columns)
	own.Columns, own.kept = slices.Clip(own.roster.columns), len(f.Columns)
	return own
}

// digest is what must be known of a block to add to its items without reading them.
type digest struct {
	of    *Frame // that the block gave when this was true
	exprs map[*attr]*Expr
	sorts []string
	// isStarred says that the items are the columns of the one table and then others, each under a name of its own.
	isStarred bool
}

// digestOf is nil for a block that does more than filter and compute.
func digestOf(b *block) *digest {
	if b.isSealed() || b.grouped || b.distinct || b.isCut() || b.order != nil || b.has()&hasVolatile != 0 {
		return nil
	}
	d, given := &digest{exprs: make(map[*attr]*Expr, len(b.items)), sorts: sortsIn(b.items)}, Map(b.items, itemName)
	for _, it := range slices.Backward(b.items) {
		d.exprs[it.id] = it.expr
	}
	d.isStarred = len(b.from) == 1 && b.startsWithTable() && slices.Equal(uniqueNames(given), given)
	return d
}

// added gives a step's items in terms of FROM, the block's sorts with theirs, and whether they can join the block.
func (d *digest) added(f *Frame) (items []item, sorts []string, fits bool) {
	fits = true
	var inlined func(e *Expr) *Expr
	inlined = func(e *Expr) *Expr {
		if e.Kind != Ref {
			return e.mapArgs(inlined)
		}
		fits = fits && d.exprs[e.column.id].Kind == stored
		return d.exprs[e.column.id]
	}
	for i, c := range f.Columns[f.kept:] {
		e := inlined(f.items[i].bare())
		if !fits {
			return nil, nil, false
		}
		items = append(items, item{id: c.id, name: c.Name, expr: e, sorts: sortsOf(e), at: f.at})
	}
	// To go back to an earlier sort takes another SELECT.
	sorts = slices.Compact(slices.Concat(d.sorts, sortsIn(items)))
	return items, sorts, len(withNew(slices.Clip(d.sorts), sorts[len(d.sorts):])) == len(sorts)
}

// extend adds a step's items to a block, or to the next one. Where that takes a look at every item, project does it.
func (p *printer) extend(b *block, f *Frame) *block {
	if b.digest == nil || b.digest.of != f.inputs[0] {
		b.digest = digestOf(b)
	}
	if d := b.digest; d != nil && !slices.ContainsFunc(f.items, func(e *Expr) bool { return !isComputed(e) }) {
		items, sorts, fits := d.added(f)
		if !fits && d.isStarred {
			p.wrapInPlace(b)
			items, sorts, fits = d.added(f)
		}
		if fits {
			for _, it := range items {
				d.exprs[it.id] = it.expr
			}
			b.items, b.label, d.of, d.sorts = append(b.items, items...), "", f, sorts
			return b
		}
	}
	return p.project(b, &Frame{Columns: f.Columns, items: f.allItems(), at: f.at})
}

// wrapInPlace is wrap for a block that isStarred. Its table becomes the new CTE, so the columns that it had need no change.
func (p *printer) wrapInPlace(b *block) {
	t, name := b.from[0], p.define(b, "")
	for i := len(t.columns); i < len(b.items); i++ {
		it := b.items[i]
		b.items[i] = item{id: it.id, name: it.name, expr: t.addColumn(it.name)}
		b.digest.exprs[it.id] = b.items[i].expr
	}
	t.sql, t.label, b.where, b.label, b.digest.sorts = Quote(name), name, nil, "", nil
}
