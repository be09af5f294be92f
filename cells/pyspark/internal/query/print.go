package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Printed is a frame as one query.
type Printed struct {
	SQL     string
	Catalog engine.Catalog // with the rows that it reads and that the catalog lacked
	Added   []string       // the names of those rows
	Session spark.Session
	Spans   []Span
}

// printer builds a query: a chain of CTEs and a last SELECT.
type printer struct {
	Printed
	ctx      context.Context
	env      *Env
	dataName string
	taken    names
	readers  map[*Frame]int
	shared   map[*Frame]relation
	sources  map[*source]string
	ctes     []string
	run      int    // how many of the last CTEs make a chain, in which only the next one reads each
	nested   int    // chains; see longestRun
	last     string // the name of the last CTE, as SQL
	origins  []Origin
}

// relation is something that FROM can name.
type relation struct {
	sql, label string
	columns    []string
}

// Print writes a frame as a query. If dataName is not empty, the rows that it adds to the catalog are named after that.
func (env *Env) Print(ctx context.Context, f *Frame, dataName string) Printed {
	p := &printer{
		Printed: Printed{Catalog: env.Catalog, Session: env.Session}, ctx: ctx, env: env, dataName: dataName,
		taken: names{}, readers: map[*Frame]int{}, shared: map[*Frame]relation{}, sources: map[*source]string{},
	}
	p.Session.Legacy = f.legacy
	for _, entry := range env.Catalog.Entries() {
		p.taken.add(entry.Name)
	}
	p.survey(f)
	b := p.build(f)
	if b.text != "" && (len(p.ctes) > 0 && startsWith(b.text, "WITH RECURSIVE") || !slices.Equal(Map(b.items, itemName), f.Names())) {
		b = p.wrap(b, true)
	}
	sql := p.query(b)
	if len(p.ctes) > 0 {
		with := "WITH " + strings.Join(p.ctes, ",\n")
		if at := strings.Index(strings.ToUpper(sql), "WITH"); startsWith(sql, "WITH") {
			sql = with + ",\n" + sql[:at] + strings.TrimLeft(sql[at+len("WITH"):], " \n")
		} else {
			sql = with + "\n" + sql
		}
	}
	p.SQL, p.Spans = unmark(sql, p.origins)
	return p.Printed
}

func itemName(it item) string { return it.name }

func startsWith(marked, words string) bool {
	return strings.HasPrefix(strings.Join(strings.Fields(strings.ToUpper(plain(marked))), " "), words)
}

// survey counts the readers of each frame, and reserves the names that written SQL gives its own CTEs.
func (p *printer) survey(f *Frame) {
	if p.readers[f]++; p.readers[f] > 1 {
		return
	}
	for _, input := range f.inputs {
		p.survey(input)
	}
	for _, e := range slices.Concat(f.items, f.keys) {
		e.walk(func(e *Expr) bool {
			if e.Kind == subquery {
				p.reserveCTEs(plain(strings.Join(e.Parts, "t")))
			}
			for _, use := range e.uses {
				p.survey(use.frame)
			}
			return e.has&hasLooseName != 0
		})
	}
}

func (p *printer) reserveCTEs(sql string) {
	words := Map(syntax.Spark.Tokens(sql), func(t syntax.Token) string { return t.Span.Text(sql) })
	for i := 1; i+2 < len(words); i++ {
		if words[i+1] == "(" || strings.EqualFold(words[i+1], "AS") && words[i+2] == "(" {
			p.taken.add(strings.Trim(words[i], "`"))
		}
	}
}

// build gives a frame's last SELECT. A frame that several steps read becomes a CTE, once.
func (p *printer) build(f *Frame) *block {
	if p.readers[f] > 1 {
		return open(p.relation(f, ""), itemsOf(f, f.Refs()))
	}
	return p.step(f, "")
}

func (p *printer) relation(f *Frame, wish string) relation {
	rel, ok := p.shared[f]
	if !ok {
		b := p.step(f, wish)
		b.label = cmp.Or(wish, b.label)
		rel = p.close(b)
		p.shared[f] = rel
	}
	return rel
}

func (p *printer) step(f *Frame, wish string) *block {
	if err := p.ctx.Err(); err != nil {
		p.env.Fail(err)
	}
	switch f.step {
	case scan:
		return open(p.source(f, wish), itemsOf(f, f.Refs()))
	case numbers:
		return open(relation{f.word, "numbers", f.Names()}, itemsOf(f, f.Refs()))
	case written:
		w := &writer{origins: &p.origins, table: p.use}
		return textBlock(f, w.placed(f.at, w.expr(f.items[0])), "")
	case join:
		return p.join(f)
	case combine:
		return p.combine(f)
	}
	b := p.build(f.inputs[0])
	switch f.step {
	case project:
		if b = p.project(b, f); b.order != nil && traitsOf(f.items)&hasVolatile != 0 {
			return p.wrap(b, true) // the values depend on this order, which a later step might replace
		}
		return b
	case filter:
		if b.order != nil && traitsOf(f.keys)&hasVolatile != 0 {
			b = p.wrap(b, false)
		}
		return p.filter(b, f)
	case group:
		return p.group(b, f, f.keys, f.items)
	case dedupe:
		return p.dedupe(b, f)
	case sort:
		if b.has()&hasVolatile != 0 || b.order != nil && traitsOf(f.keys)&hasVolatile != 0 {
			b = p.wrap(b, false)
		}
		return p.sort(b, f)
	case limit, offset:
		return p.cut(b, f)
	case alias:
		b.label = f.word
	}
	return b
}

// use writes a table that written SQL reads, under the name that it has there.
func (p *printer) use(use tableUse) string {
	rel := p.relation(use.frame, use.name)
	if use.aliased || strings.EqualFold(rel.sql, Quote(use.name)) {
		return rel.sql
	}
	return rel.sql + " AS " + Quote(use.name)
}

// source names stored rows, and adds them to the catalog unless it has them.
func (p *printer) source(f *Frame, wish string) relation {
	s := f.source
	name, ok := p.sources[s]
	if entry, isListed := p.Catalog.Lookup(s.name); !ok && isListed && entry == s.entry {
		name = s.name
	} else if !ok {
		if s.rows == nil {
			result, err := p.env.prepare(s.catalog, "SELECT * FROM "+Quote(s.name)).Run(p.ctx)
			if err != nil {
				p.env.Fail(err)
			}
			s.rows = result.Table
		}
		name = p.taken.fresh(cmp.Or(p.dataName, wish, s.name))
		p.Catalog, p.Added = p.Catalog.WithTypes(name, s.rows, f.Types()), append(p.Added, name)
	}
	p.sources[s] = name
	return relation{Quote(name), name, uniqueNames(f.Names())}
}

// open starts a SELECT that gives the first columns of a relation as some items.
func open(rel relation, items []item) *block {
	t := &fromTable{sql: rel.sql, label: rel.label, names: make(names, len(rel.columns))}
	for _, name := range rel.columns {
		t.addColumn(name)
	}
	b := &block{from: []*fromTable{t}, limit: -1}
	for i, it := range items {
		b.items = append(b.items, item{id: it.id, name: it.name, expr: t.columns[i]})
	}
	return b
}

// close makes a block a CTE, unless it is a table already.
func (p *printer) close(b *block) relation {
	wishes := Map(b.items, itemName)
	columns := uniqueNames(wishes)
	if b.isTable() {
		return relation{b.from[0].sql, cmp.Or(b.label, b.from[0].label), columns}
	}
	list := ""
	if b.text != "" && !slices.Equal(columns, wishes) {
		list = "(" + strings.Join(Map(columns, Quote), ", ") + ")"
	}
	b.items = slices.Clone(b.items)
	for i, name := range columns {
		b.items[i].name = name
	}
	name := p.define(b, list)
	return relation{Quote(name), name, columns}
}

// DuckDB counts each CTE of a WITH as a level of nesting, so a long chain of them is put inside its last.
// Its planning grows faster than the square of a chain, so past about 300 it is left to refuse, which it does at once.
const (
	longestRun = 63
	mostNested = 2
)

func (p *printer) isShared(sql string) bool {
	for _, rel := range p.shared {
		if rel.sql == sql {
			return true
		}
	}
	return false
}

// define writes a block as a CTE, with a list of its columns or none, and gives its name.
func (p *printer) define(b *block, list string) string {
	body := p.query(b)
	name := p.taken.fresh(cmp.Or(b.label, b.purpose()))
	if len(b.from) != 1 || b.from[0].sql != p.last || p.isShared(p.last) {
		p.run = 0
	}
	if p.run == longestRun && p.nested < mostNested {
		p.nested++
		start := len(p.ctes) - p.run
		body, p.ctes, p.run = "WITH "+strings.Join(p.ctes[start:], ",\n")+"\n"+body, p.ctes[:start], 0
	} else {
		p.run++
	}
	p.last, p.ctes = Quote(name), append(p.ctes, Quote(name)+list+" AS (\n  "+indent(body, "  ")+"\n)")
	return name
}

// purpose names a block after what it does.
func (b *block) purpose() string {
	switch has := b.has(); {
	case b.text != "":
		return pick(b.operation == "", "queried", "combined")
	case has&hasWindow != 0:
		return "windowed"
	case b.grouped:
		return "grouped"
	case has&hasGenerator != 0:
		return "exploded"
	case len(b.from) > 1:
		return "joined"
	case b.distinct:
		return "deduped"
	case b.order != nil:
		return "sorted"
	case b.where != nil || b.isCut():
		return "filtered"
	}
	return "step"
}

// wrap closes a block and starts one that reads it. With keepOrder, the new one takes on the ORDER BY.
func (p *printer) wrap(b *block, keepOrder bool) *block {
	visible, order := b.items, b.order
	var positions []int
	if keepOrder {
		for _, key := range order {
			value := key.Args[0]
			if !b.outputs(value) {
				name := "sort_key"
				if value.Kind == stored {
					name = value.Parts[0]
				}
				b.items = append(slices.Clip(b.items), item{name: name, expr: value})
			}
			positions = append(positions, slices.IndexFunc(b.items, func(it item) bool { return it.expr == value }))
		}
		if !b.isCut() && b.has()&hasVolatile == 0 {
			b.order = nil
		}
	}
	outer := open(p.close(b), visible)
	for i, position := range positions {
		outer.order = append(outer.order, outer.from[0].columns[position].Sorted(order[i].descending, order[i].nullsFirst).NullsStated(order[i].nullsStated).Placed(order[i].At))
	}
	return outer
}
