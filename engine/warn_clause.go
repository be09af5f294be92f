package engine

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/bind"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// This file has the traps that come from the order in which a SELECT's clauses run.

// bareColumns lists the names in an expression that stand outside the arguments of aggregates and window functions.
func bareColumns(e syntax.Expr) (columns []*syntax.Column) {
	syntax.Walk(e, func(part syntax.Expr) bool {
		switch part := part.(type) {
		case *syntax.Column:
			columns = append(columns, part)
		case *syntax.Call:
			f, known := fn.Lookup(part.Name.Text)
			return !known || f.Class == fn.Scalar
		}
		return true
	})
	return columns
}

func keyColumns(over *syntax.Window) (columns []*syntax.Column) {
	for _, key := range over.PartitionBy {
		columns = append(columns, bareColumns(key)...)
	}
	for _, item := range over.OrderBy {
		columns = append(columns, bareColumns(item.Expr)...)
	}
	return columns
}

func (in *inspection) shadowedAliases() (suspects []suspect) {
	seen := map[*syntax.Column]bool{}
	for _, c := range in.calls {
		for clause, columns := range [][]*syntax.Column{bareColumns(c.block.Syntax.Qualify), keyColumns(c.Call.Over)} {
			for _, ref := range columns {
				name := ref.Parts[0].Text
				written, aliased := c.block.Aliased(name)
				if seen[ref] || len(ref.Parts) > 1 || written == nil || c.block.Column(ref) == nil || c.block.Column(ref) == aliased {
					continue
				}
				seen[ref] = true
				meant := written.Pos().Text(in.source)
				if in.repeats(ref, written) {
					continue
				}
				if _, isOperation := written.(*syntax.Operator); isOperation {
					meant = "(" + meant + ")"
				}
				edit := syntax.Edit{Span: ref.Span, Text: meant}
				suspects = append(suspects, suspect{
					Warning{
						Span: ref.Span, Rewrite: "Use the alias's expression", Edits: []syntax.Edit{edit},
						Message: "In " + []string{"QUALIFY", "OVER"}[clause] + ", " + phrase.Code(name) + " means the table's column, not the alias for " + phrase.Code(meant) + ".",
					},
					[]probe{in.edited(edit)},
				})
			}
		}
	}
	return suspects
}

// repeats reports whether a name stands in a copy of an expression, which is how one says the alias's value.
func (in *inspection) repeats(ref *syntax.Column, e syntax.Expr) bool {
	return slices.ContainsFunc(bareColumns(e), func(own *syntax.Column) bool {
		start := ref.Span.Start - (own.Span.Start - e.Pos().Start)
		return start >= 0 && strings.HasPrefix(in.source[start:], e.Pos().Text(in.source))
	})
}

// readsNeighbours reports whether a call looks at the rows before or after the current one.
func (c placedCall) readsNeighbours() bool {
	return c.Spec.Order != nil && (c.isCalled("lag", "lead") || c.Call.Frame != nil && !c.Call.Frame.IsWholePartition())
}

func conjuncts(e syntax.Expr) []syntax.Expr {
	and, ok := e.(*syntax.Operator)
	if !ok || and.Op != "AND" {
		return []syntax.Expr{e}
	}
	var parts []syntax.Expr
	for _, arg := range and.Args {
		parts = append(parts, conjuncts(arg)...)
	}
	return parts
}

// testsOnly reports whether a condition tests the value of some columns, and of no others.
func testsOnly(block *bind.Block, condition syntax.Expr, columns []*plan.Expr) bool {
	if test, ok := condition.(*syntax.Operator); ok && test.Op == "IS NOT NULL" {
		return false // rows with no key have no place in the order
	}
	read := bareColumns(condition)
	return read != nil && !slices.ContainsFunc(read, func(ref *syntax.Column) bool { return !slices.Contains(columns, block.Column(ref)) })
}

func (in *inspection) earlyFilters() (suspects []suspect) {
	seen := map[*bind.Block]bool{}
	for _, c := range in.calls {
		sel := c.block.Syntax
		if sel.Where == nil || seen[c.block] || !c.readsNeighbours() {
			continue
		}
		var keys []*plan.Expr
		plan.Visit([]*plan.Expr{c.Spec.Order[0].Expr}, func(e *plan.Expr) bool {
			keys = append(keys, e)
			return true
		})
		var moved, kept []syntax.Expr
		for _, condition := range conjuncts(sel.Where) {
			if testsOnly(c.block, condition, keys) {
				moved = append(moved, condition)
			} else {
				kept = append(kept, condition)
			}
		}
		if moved == nil {
			continue
		}
		seen[c.block] = true
		edits := in.movedToQualify(sel, moved, kept)
		suspects = append(suspects, suspect{
			Warning{
				Span: moved[0].Pos(), Rewrite: "Filter afterwards, with QUALIFY", Edits: edits,
				Message: "WHERE runs before windows, so " + phrase.Code(in.allOf(moved)) + " removed rows that " + c.head() + " would have read.",
			},
			[]probe{in.edited(edits...)},
		})
	}
	return suspects
}

func (in *inspection) allOf(conditions []syntax.Expr) string {
	texts := make([]string, len(conditions))
	for i, condition := range conditions {
		texts[i] = condition.Pos().Text(in.source)
		if or, ok := condition.(*syntax.Operator); ok && or.Op == "OR" && len(conditions) > 1 {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	return strings.Join(texts, " AND ")
}

func (in *inspection) movedToQualify(sel *syntax.Select, moved, kept []syntax.Expr) []syntax.Edit {
	where := syntax.Edit{Span: sel.Where.Pos(), Text: in.allOf(kept)}
	if kept == nil {
		where.Span = in.wholeClause(sel, sel.Where)
	}
	if sel.Qualify != nil {
		return []syntax.Edit{where, {Span: sel.Qualify.Pos(), Text: in.allOf(append(conjuncts(sel.Qualify), moved...))}}
	}
	gap := " "
	if strings.Contains(sel.Span.Text(in.source), "\n") {
		line := in.source[strings.LastIndexByte(in.source[:sel.Span.Start], '\n')+1:]
		gap = "\n" + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	return []syntax.Edit{where, {Span: diag.Span{Start: sel.Span.End, End: sel.Span.End}, Text: gap + "QUALIFY " + in.allOf(moved)}}
}

// wholeClause widens a clause's expression to its parentheses, its keyword and the space before that.
func (in *inspection) wholeClause(sel *syntax.Select, e syntax.Expr) diag.Span {
	text, at := sel.Span.Text(in.source), e.Pos()
	tokens := slices.DeleteFunc(syntax.Tokens(text), func(token syntax.Token) bool { return token.Kind == syntax.CommentToken })
	first := slices.IndexFunc(tokens, func(token syntax.Token) bool { return sel.Span.Start+token.Span.Start == at.Start })
	last := slices.IndexFunc(tokens, func(token syntax.Token) bool { return sel.Span.Start+token.Span.End == at.End })
	for tokens[first-1].Span.Text(text) == "(" {
		first, last = first-1, last+1
	}
	start := tokens[first-1].Span.Start
	if strings.TrimSpace(text[tokens[first-2].Span.End:start]) == "" {
		start = tokens[first-2].Span.End // but a comment keeps the line break that ends it
	}
	return diag.Span{Start: sel.Span.Start + start, End: sel.Span.Start + tokens[last].Span.End}
}

// unpartitioned finds the windows that Spark would run in one task.
func (in *inspection) unpartitioned() (suspects []suspect) {
	for _, c := range in.calls {
		if c.dialect == syntax.Spark && !slices.ContainsFunc(c.Spec.Partition, func(key *plan.Expr) bool { return key.Op != plan.Const }) {
			suspects = append(suspects, suspect{Warning: Warning{
				Span: c.Call.Syntax.Span,
				Message: "The window of " + c.head() + " has no partition, so Spark would move all its rows (" + phrase.Number(c.Layout.Rows) +
					" here) to one task. That does no harm while they fit one machine.",
			}})
		}
	}
	return suspects
}
