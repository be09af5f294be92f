package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// This file answers what explanations and warnings ask of a bound SELECT.

// BlockOf finds the SELECT that has a window. It is nil for a window inside a view.
func (f Facts) BlockOf(spec *plan.Spec) *Block {
	for _, blk := range f.Selects {
		if slices.Contains(blk.Specs(), spec) {
			return blk
		}
	}
	return nil
}

// Column finds the column of FROM that a name means, or nil.
func (blk *Block) Column(ref *syntax.Column) *plan.Expr {
	found := blk.from.keep(func(f field) bool {
		last := len(ref.Parts) - 1
		return SameName(f.name, ref.Parts[last].Text) && (last == 0 && !f.merged || last == 1 && SameName(f.table, ref.Parts[0].Text))
	})
	if len(found) != 1 {
		return nil
	}
	return found[0].expr
}

// Aliased finds the last output that has an alias, as written and as bound. Both are nil if there is none.
func (blk *Block) Aliased(name string) (syntax.Expr, *plan.Expr) {
	if items := blk.byAlias[Fold(name)]; items != nil {
		return items[len(items)-1].syntax, items[len(items)-1].expr
	}
	return nil, nil
}

// SQL writes a column of the windows' input as a key for OVER. It is empty if there is no short way.
func (blk *Block) SQL(column *plan.Expr, dialect syntax.Dialect) string {
	if i := slices.Index(blk.groupKeys, column); i >= 0 {
		return blk.groupTexts[i]
	}
	for _, f := range blk.from {
		if f.expr != column || blk.isGrouped {
			continue
		}
		if blk.Column(&syntax.Column{Parts: []syntax.Name{{Text: f.name}}}) == column {
			return dialect.Identifier(f.name)
		}
		return f.sql(dialect)
	}
	return ""
}

// Operand is a column or a call in the text of an output.
type Operand struct {
	Span diag.Span
	Expr *plan.Expr
}

// Operands gives the place of an output's text, and the columns and calls in it. It gives none for a star's columns.
func (blk *Block) Operands(source string, output int) (whole diag.Span, operands []Operand) {
	it, calls := blk.items[output], slices.Clone(blk.aggregate.Calls)
	for _, spec := range blk.Specs() {
		calls = append(calls, spec.Calls...)
	}
	syntax.Walk(it.syntax, func(part syntax.Expr) bool {
		var value *plan.Expr
		switch part := part.(type) {
		case *syntax.Column:
			if value = blk.Column(part); value == nil {
				_, value = blk.Aliased(part.Parts[0].Text)
			}
		case *syntax.Call:
			if i := slices.IndexFunc(calls, func(call *plan.Call) bool { return call.Syntax.Span.Text(source) == part.Span.Text(source) }); i >= 0 {
				value = calls[i].Out
			}
		}
		if value != nil {
			operands = append(operands, Operand{part.Pos(), value})
		}
		return value == nil
	})
	return it.span, operands
}

// Gives reports whether a query's outputs are this SELECT's.
func (blk *Block) Gives(query *plan.Query) bool { return blk.query == query }

// Places lists where the text was pinned.
func (p Pins) Places() []diag.Span {
	return mapped(p.edits, func(edit syntax.Edit) diag.Span { return edit.Span })
}
