package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// ending is the last steps of a query: DISTINCT, ORDER BY and LIMIT.
type ending struct {
	distinct []*plan.Expr
	sort     plan.Sort
	limit    plan.Limit
}

// ending binds the steps after the outputs. sel is nil unless the query is a plain SELECT.
func (s scope) ending(tail *syntax.Query, query *plan.Query, sel *syntax.Select) *ending {
	end := &ending{}
	key := func(e syntax.Expr) *plan.Expr { return s.outputOrExpr(e, query) }
	for _, item := range tail.OrderBy {
		if _, all := item.Expr.(*syntax.Star); !all {
			end.sort.Keys = append(end.sort.Keys, s.sortKey(key(item.Expr), item))
			continue
		}
		for _, output := range query.Outputs {
			end.sort.Keys = append(end.sort.Keys, s.sortKey(output, item))
		}
	}
	if tail.OrderBy != nil && len(s.views) == 0 {
		s.Sorts = append(s.Sorts, Sort{tail.OrderBy, &end.sort, query})
	}
	if sel != nil && sel.DistinctOn != nil {
		end.distinct = mapped(sel.DistinctOn, key)
	} else if sel != nil && sel.Distinct {
		end.distinct = query.Outputs
	}
	plain := scope{binder: s.binder, setting: s.setting, clause: constants}
	end.limit.Count, end.limit.Offset = plain.optional(tail.Limit, table.BigInt), plain.optional(tail.Offset, table.BigInt)
	if s.isSpark() {
		s.checkSparkEnding(end, tail, query)
	}
	s.pinEnding(end, tail, query, sel != nil && sel.DistinctOn != nil)
	return end
}

// outputOrExpr binds a key of ORDER BY, where an output's place or bare name comes before any column of FROM.
func (s scope) outputOrExpr(e syntax.Expr, query *plan.Query) *plan.Expr {
	if i, ok := itemAt(e, len(query.Outputs), "ORDER BY"); ok {
		return query.Outputs[i]
	}
	switch e := e.(type) {
	case *syntax.Literal:
		if !s.isSpark() {
			failConstantOrder(e.Span)
		}
		defer s.translate(e.Span, "(SELECT 0)") // DuckDB refuses a constant
	case *syntax.Positional:
		return s.outputOrExpr(&syntax.Literal{Node: e.Node, Kind: syntax.NumberLiteral, Text: itoa(e.Index)}, query)
	case *syntax.Column:
		if len(e.Parts) > 1 {
			break
		}
		if s.block != nil {
			if aliased := s.block.byAlias[Fold(e.Parts[0].Text)]; aliased != nil {
				return s.typed(aliased[len(aliased)-1].expr)
			}
		}
		if i := indexOfName(query.Names, e.Parts[0].Text); i >= 0 {
			return query.Outputs[i]
		}
	}
	return s.expr(e)
}

func (e *ending) inputs() []*plan.Expr { return slices.Concat(e.distinct, plan.KeyExprs(e.sort.Keys)) }

// after builds the steps on a node. The sort comes first, since DISTINCT ON keeps the first row in its order.
func (e *ending) after(node plan.Node) plan.Node {
	if e.sort.Keys != nil || e.sort.TieBreak != nil {
		e.sort.Input, node = node, &e.sort
	}
	if e.distinct != nil {
		node = &plan.Distinct{Input: node, Keys: e.distinct}
	}
	if e.limit.Count != nil || e.limit.Offset != nil {
		e.limit.Input, node = node, &e.limit
	}
	return node
}
