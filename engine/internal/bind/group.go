package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (s scope) groupBy(sel *syntax.Select) {
	blk := s.block
	add := func(key *plan.Expr, text string, at diag.Span) {
		groupBy.permit(key.Contents, at)
		blk.groupKeys, blk.groupTexts = append(blk.groupKeys, s.typed(key)), append(blk.groupTexts, text)
	}
	for _, it := range blk.items {
		if sel.GroupByAll && it.expr.Has(plan.HasAggregate) {
			blk.checkUnmixed(it)
		} else if sel.GroupByAll && it.expr.Has(plan.HasColumn) {
			add(it.expr, s.textOf(it), it.span)
		}
	}
	for _, e := range sel.GroupBy {
		if i, ok := itemAt(e, len(blk.items), "GROUP BY"); ok {
			add(blk.items[i].expr, s.textOf(blk.items[i]), e.Pos())
			continue
		}
		key, text := s.in(groupBy).expr(e), e.Pos().Text(s.Source)
		if i := slices.IndexFunc(blk.items, func(it *item) bool { return it.expr == key }); i >= 0 {
			text = s.textOf(blk.items[i]) // an alias may not be known wherever the text is reused
		}
		add(key, text, e.Pos())
	}
}

// checkUnmixed refuses an output that GROUP BY ALL can take neither as a key nor as an aggregate.
func (blk *Block) checkUnmixed(it *item) {
	exprs := []*plan.Expr{it.expr}
	for _, spec := range blk.window.Specs {
		for _, call := range spec.Calls {
			if reads(exprs[:1], call.Out) {
				exprs = append(exprs, (&plan.Spec{Partition: spec.Partition, Order: spec.Order, Calls: []*plan.Call{call}}).Inputs()...)
			}
		}
	}
	plan.Visit(exprs, func(e *plan.Expr) bool {
		if e.Op == plan.Column && !e.Has(restricted) {
			diag.Bail(diag.Invalidf(it.span, "GROUP BY ALL cannot tell what to group by, since this mixes an aggregate with the plain column %s.", e.Name).
				Hintf("List the keys after GROUP BY."))
		}
		return true
	})
}

// checkGrouped refuses a column that has no one value per group.
func (blk *Block) checkGrouped(exprs []*plan.Expr) {
	_, windowInputs := blk.window.Reads()
	plan.Visit(append(exprs, windowInputs...), func(e *plan.Expr) bool {
		if slices.Contains(blk.groupKeys, e) {
			return false
		}
		if e.Op == plan.Column && !e.Has(restricted) {
			diag.Bail(blk.ungrouped(e.Name, blk.firstUse(e), reads(windowInputs, e) && !reads(exprs, e)))
		}
		return true
	})
}

// groupingSets gives the aggregate its sets. Groups of different sets can have equal
// keys, so each key's grouping() joins the values that tell the block's rows apart.
func (s scope) groupingSets() {
	blk := s.block
	if blk.Syntax.Sets == nil {
		return
	}
	keys := blk.aggregate.Keys
	mayBeNull(keys)
	for _, set := range blk.Syntax.Sets {
		blk.aggregate.Sets = append(blk.aggregate.Sets, mapped(set, func(i int) *plan.Expr { return keys[i] }))
	}
	for i, key := range keys {
		if key.Op == plan.Const || slices.Index(keys, key) < i {
			unsupported(blk.Syntax.GroupBy[i].Pos(), "a constant, or one key spelt in two ways, in ROLLUP, CUBE or GROUPING SETS")
		}
		blk.groupKeys = append(blk.groupKeys, s.groupingOf([]*plan.Expr{key}, key.Span))
		blk.groupTexts = append(blk.groupTexts, "grouping("+blk.groupTexts[i]+")")
	}
}

func (s scope) grouping(e *syntax.Call) *plan.Expr {
	s.clause.permit(plan.HasAggregate, e.Span)
	const mostKeys = 63
	if len(e.Args) == 0 || len(e.Args) > mostKeys {
		unsupported(e.Span, "grouping with no keys, or with more than %d", mostKeys)
	}
	return s.groupingOf(mapped(s.in(inAggregate).exprs(e.Args), s.typed), e.Span)
}

func (s scope) groupingOf(keys []*plan.Expr, at diag.Span) *plan.Expr {
	blk, id := s.block, "grouping "+s.identify(keys...)
	if blk.calls[id] == nil {
		out := newColumn("grouping", table.BigInt.Type(), at)
		out.Contents |= plan.HasAggregate
		blk.calls[id], blk.aggregate.Groupings = out, append(blk.aggregate.Groupings, plan.Grouping{Out: out, Keys: keys})
	}
	return blk.calls[id]
}

func (blk *Block) checkGroupings() {
	for _, grouping := range blk.aggregate.Groupings {
		if slices.ContainsFunc(grouping.Keys, func(key *plan.Expr) bool { return !slices.Contains(blk.groupKeys, key) }) {
			fail(grouping.Out.Span, "grouping tells which keys of GROUP BY a row leaves out, so it takes only those keys.")
		}
	}
}
