package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Block is one SELECT.
type Block struct {
	Syntax *syntax.Select
	Stages []Stage // the rows after each clause that it has

	query       *plan.Query
	items       []*item
	byAlias     map[string][]*item
	from        fields
	numbered    fields // see scope.numbered
	windows     []*syntax.Window
	windowNames []string
	isGrouped   bool
	groupKeys   []*plan.Expr
	groupTexts  []string
	calls       map[string]*plan.Expr
	subqueries  map[string]string        // see identityOf
	uses        map[*plan.Expr]diag.Span // see firstUse
	aggregate   plan.Aggregate
	window      plan.Window
	frames      map[*syntax.Frame]*syntax.Frame // what Spark means by each that is written
	unnest      plan.Unnest
	openCalls   []openCall
}

// Stage is the rows after one clause.
type Stage struct {
	Clause string
	Query  *plan.Query
}

// Specs lists the block's windows, the one that orders its rows first.
func (blk *Block) Specs() []*plan.Spec { return blk.window.Specs }

// Names lists the names of the block's outputs.
func (blk *Block) Names() []string {
	return mapped(blk.items, func(it *item) string { return it.name })
}

// IsDistinct reports whether further outputs could change which rows the block gives.
func (blk *Block) IsDistinct() bool { return blk.Syntax.Distinct && blk.Syntax.DistinctOn == nil }

// item is an output of a SELECT, after stars are expanded.
type item struct {
	name, alias string
	syntax      syntax.Expr // nil if it came from a star
	field       *field      // that a star listed
	span        diag.Span
	expr        *plan.Expr // nil until it is bound
}

// textOf is SQL for an item's value.
func (s scope) textOf(it *item) string {
	if it.syntax == nil {
		return it.field.sql(s.Dialect)
	}
	return it.span.Text(s.Source)
}

// firstUse is where a column is first read after grouping.
func (blk *Block) firstUse(e *plan.Expr) diag.Span {
	at, isNoted := blk.uses[e]
	if i := slices.IndexFunc(blk.items, func(it *item) bool { return it.expr == e }); i >= 0 && (!isNoted || blk.items[i].span.End <= at.Start) {
		return blk.items[i].span
	}
	return at
}

func (blk *Block) noteUse(e *plan.Expr, at diag.Span) {
	if _, ok := blk.uses[e]; !ok {
		blk.uses[e] = at
	}
}

// selectQuery binds a SELECT together with the ORDER BY and LIMIT that follow it.
func (b *binder) selectQuery(sel *syntax.Select, tail *syntax.Query, in setting) *plan.Query {
	blk := &Block{Syntax: sel, byAlias: map[string][]*item{}, calls: map[string]*plan.Expr{}, subqueries: map[string]string{}, uses: map[*plan.Expr]diag.Span{}}
	if b.isSpark() {
		b.checkSparkSelect(sel)
		blk.frames, blk.window.InTurn, blk.aggregate.AsTheyCome = map[*syntax.Frame]*syntax.Frame{}, true, true
	}
	var node plan.Node = oneRow()
	if sel.From != nil {
		node, blk.from = (&fromClause{scope: scope{binder: b, setting: in}}).source(sel.From)
	}
	written := node
	if node = filtered(written, nil); sel.From != nil {
		blk.addStage("FROM", node, blk.from.listed(""))
	}
	s := scope{binder: b, setting: in, fields: blk.from, block: blk, clause: selectList}
	blk.defineWindows(sel.Windows)
	if b.isSpark() && sel.Sets != nil {
		s.keysMayBeNull(sel.GroupBy)
	}
	s.selectItems(sel.Items)
	if sel.Where != nil {
		node = filtered(written, b.conjuncts(s.in(where).expr(sel.Where)))
		blk.addStage("WHERE", node, blk.from.listed(""))
	}
	s.groupBy(sel)
	havingTest, qualifyTest := s.in(having).optional(sel.Having, table.Boolean), s.in(qualify).optional(sel.Qualify, table.Boolean)
	if qualifyTest != nil && blk.window.Specs == nil {
		diag.Bail(diag.Invalidf(sel.Qualify.Pos(), "QUALIFY filters on a window function, and this SELECT has none.").Hintf("Use WHERE instead."))
	}
	query := &plan.Query{Names: blk.Names(), Outputs: mapped(blk.items, func(it *item) *plan.Expr { return b.typed(it.expr) })}
	ending := s.in(orderBy).ending(tail, query, sel)

	visible := blk.from.listed("")
	blk.isGrouped = blk.groupKeys != nil || sel.GroupBy != nil || sel.Sets != nil || blk.aggregate.Calls != nil || havingTest != nil
	blk.checkGroupings()
	if blk.isGrouped {
		blk.checkGrouped(slices.Concat(query.Outputs, ending.inputs(), blk.unnest.Lists, []*plan.Expr{havingTest, qualifyTest}))
		blk.aggregate.Input, blk.aggregate.Keys = node, slices.Clip(blk.groupKeys)
		s.groupingSets()
		node, visible = &blk.aggregate, s.groupedFields()
		blk.addStage("GROUP BY", node, visible)
	}
	if havingTest != nil {
		node = &plan.Filter{Input: node, Conditions: b.conjuncts(havingTest)}
		blk.addStage("HAVING", node, visible)
	}
	if blk.window.Specs != nil {
		s.pinWindows()
		for _, spec := range blk.window.Specs {
			spec.Input, spec.Source = visible.over(node), b.Source
		}
		node, visible = blk.windowNode(node), slices.Concat(visible, s.windowFields())
		blk.addStage("Windows", node, visible)
	}
	if qualifyTest != nil {
		node = &plan.Filter{Input: node, Conditions: b.conjuncts(qualifyTest)}
		blk.addStage("QUALIFY", node, visible)
	}
	if blk.unnest.Lists != nil {
		blk.unnest.Input, node = node, &blk.unnest
	}
	if len(b.views) == 0 {
		b.Selects = append(b.Selects, blk)
	}
	blk.query, query.Node = query, ending.after(node)
	return query
}

func oneRow() *plan.Values { return &plan.Values{Rows: [][]*plan.Expr{nil}} }

func (blk *Block) addStage(clause string, node plan.Node, visible fields) {
	blk.Stages = append(blk.Stages, Stage{clause, visible.over(node)})
}

// over is the query that gives these fields of a node.
func (fs fields) over(node plan.Node) *plan.Query {
	return &plan.Query{Node: node, Names: mapped(fs, func(f field) string { return f.name }), Outputs: fs.exprs()}
}

// nameOf names a value for a Stage: as the SELECT list does, or else by its text.
func (blk *Block) nameOf(e *plan.Expr, text string) field {
	for _, it := range blk.items {
		if it.expr == e {
			text = it.name
		}
	}
	return field{name: text, expr: e}
}

func (s scope) callFields(calls []*plan.Call) fields {
	return mapped(calls, func(call *plan.Call) field { return s.block.nameOf(call.Out, call.Syntax.Span.Text(s.Source)) })
}

func (s scope) groupedFields() (grouped fields) {
	for i, key := range s.block.groupKeys {
		grouped = append(grouped, s.block.nameOf(key, s.block.groupTexts[i]))
	}
	return append(grouped, s.callFields(s.block.aggregate.Calls)...)
}

func (s scope) windowFields() (windowed fields) {
	for _, spec := range s.block.window.Specs {
		windowed = append(windowed, s.callFields(spec.Calls)...)
	}
	return windowed
}

// windowNode puts first the window that says most about order, since rows come out in its order. Spark keeps the order of the text.
func (blk *Block) windowNode(input plan.Node) plan.Node {
	weight := func(spec *plan.Spec) int { return 2*min(len(spec.Order), 1) + min(len(spec.Partition), 1) }
	if blk.window.InTurn {
		weight = func(spec *plan.Spec) int { return -spec.Depth }
	}
	slices.SortStableFunc(blk.window.Specs, func(a, b *plan.Spec) int { return weight(b) - weight(a) })
	if blk.window.InTurn {
		widestFirst(blk.window.Specs)
	}
	blk.window.Input = input
	return &blk.window
}
