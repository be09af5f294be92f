package bind

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// AddOutputs gives the edits that add values to a SELECT, and pass them on to
// the result of the whole query. It reports false if the SELECT is not read,
// row for row, by a chain of SELECTs that ends in that result.
func (f Facts) AddOutputs(blk *Block, whole *syntax.Query, values, names []string) ([]syntax.Edit, bool) {
	names = mapped(names, func(name string) string {
		for slices.ContainsFunc(f.Selects, func(other *Block) bool { return other.knows(name) }) {
			name += "_"
		}
		return name
	})
	added := make([]string, len(names))
	for i, name := range names {
		added[i] = values[i] + " AS " + name
	}
	var edits []syntax.Edit
	for first := true; ; first, added = false, names {
		sel := blk.Syntax
		if blk.IsDistinct() || !first && blk.isGrouped {
			return nil, false
		}
		last := sel.Items[len(sel.Items)-1]
		hasStar := slices.ContainsFunc(sel.Items, func(item syntax.SelectItem) bool {
			_, isStar := item.Expr.(*syntax.Star)
			return isStar
		})
		text, at := ", "+strings.Join(added, ", "), last.Span.End
		if last.Span == (diag.Span{}) {
			text, at = " SELECT *"+text, sel.From.Pos().End
		}
		if first || !hasStar {
			edits = append(edits, syntax.Edit{Span: diag.Span{Start: at, End: at}, Text: text})
		}
		if whole.Body == syntax.Body(sel) {
			return edits, true
		}
		i := slices.IndexFunc(f.Selects, func(other *Block) bool { return f.reads(other.Syntax.From, sel) })
		if i < 0 || slices.Index(f.Selects, blk) >= i {
			return nil, false
		}
		blk = f.Selects[i]
	}
}

func (blk *Block) knows(name string) bool {
	return indexOfName(blk.Names(), name) >= 0 || slices.ContainsFunc(blk.from, func(f field) bool { return SameName(f.name, name) })
}

// reads reports whether a FROM holds a SELECT, as a subquery or by the name of a CTE.
func (f Facts) reads(source syntax.Source, sel *syntax.Select) bool {
	switch source := source.(type) {
	case *syntax.Derived:
		return source.Query.Body == syntax.Body(sel)
	case *syntax.TableRef:
		return slices.ContainsFunc(f.CTEs, func(c CTE) bool {
			return SameName(c.Syntax.Name.Text, source.Name.Text) && c.Syntax.Query.Body == syntax.Body(sel)
		})
	case *syntax.Join:
		return f.reads(source.Left, sel) || f.reads(source.Right, sel)
	}
	return false
}
