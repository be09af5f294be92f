package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

func (s scope) groupBy(sel *syntax.Select) {
	blk := s.block
	add := func(key *plan.Expr, text string, at diag.Span) {
		groupBy.permit(key.Contents, at)
		blk.groupKeys, blk.groupTexts = append(blk.groupKeys, s.typed(key)), append(blk.groupTexts, text)
	}
	for _, it := range blk.items {
		if sel.GroupByAll && !it.expr.Has(plan.HasAggregate) && it.expr.Has(plan.HasColumn) {
			add(it.expr, it.text, it.span)
		}
	}
	for _, e := range sel.GroupBy {
		if i, ok := itemAt(e, len(blk.items), "GROUP BY"); ok {
			add(blk.items[i].expr, blk.items[i].text, e.Pos())
			continue
		}
		key, text := s.in(groupBy).expr(e), e.Pos().Text(s.Source)
		if i := slices.IndexFunc(blk.items, func(it *item) bool { return it.expr == key }); i >= 0 {
			text = blk.items[i].text // an alias may not be known wherever the text is reused
		}
		add(key, text, e.Pos())
	}
}

// checkGrouped refuses a column that has no one value per group.
func (blk *Block) checkGrouped(exprs []*plan.Expr) {
	_, windowInputs := blk.window.Reads()
	plan.Visit(append(exprs, windowInputs...), func(e *plan.Expr) bool {
		if slices.Contains(blk.groupKeys, e) {
			return false
		}
		if e.Op == plan.Column && !e.Has(restricted) {
			diag.Bail(blk.ungrouped(e.Name, blk.uses[e], reads(windowInputs, e) && !reads(exprs, e)))
		}
		return true
	})
}
