package bind

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// maxColumns stops subqueries that double their columns at each level.
const maxColumns = 50_000

func (s scope) selectItems(written []syntax.SelectItem) {
	blk := s.block
	for _, w := range written {
		if star, ok := w.Expr.(*syntax.Star); ok {
			items := s.expandStar(star)
			for _, it := range items {
				it.name = cmp.Or(w.Alias.Text, it.name)
			}
			blk.items = append(blk.items, items...)
			if s.reordered {
				s.spellOut(star, items)
			}
		} else {
			blk.items = append(blk.items, s.newItem(w))
		}
		if len(blk.items) > maxColumns {
			diag.Bail(diag.Limitf(w.Expr.Pos(), "This SELECT has more than %d columns.", maxColumns))
		}
	}
	if len(blk.items) == 0 {
		fail(blk.Syntax.Span, "This SELECT has no columns left.")
	}
	for _, it := range blk.items {
		if it.alias != "" {
			blk.byAlias[Fold(it.alias)] = append(blk.byAlias[Fold(it.alias)], it)
		}
	}
	for _, it := range blk.items {
		if it.expr == nil {
			it.expr = s.expr(it.syntax)
		}
		if it.name == "" {
			it.name = s.defaultName(it)
		}
	}
}

func (s scope) newItem(w syntax.SelectItem) *item {
	return &item{name: w.Alias.Text, alias: w.Alias.Text, syntax: w.Expr, span: w.Expr.Pos()}
}

// defaultName is a column's name as its table spells it, or else the expression's text.
func (s scope) defaultName(it *item) string {
	if s.isSpark() {
		return s.sparkName(it)
	}
	switch e := it.syntax.(type) {
	case *syntax.Positional:
		return s.positional(e).name
	case *syntax.Column:
		if it.expr.Op == plan.Column && SameName(it.expr.Name, e.Parts[len(e.Parts)-1].Text) && !it.expr.Has(restricted) {
			return it.expr.Name
		}
	}
	return syntax.ColumnName(it.syntax, func(w *syntax.Window) *syntax.Window {
		if indexOfName(s.block.windowNames, w.Base.Text) < 0 {
			return w // a subquery's own
		}
		return s.block.writeOut(w)
	})
}

// alias finds the value of the last item so far that has this alias.
func (s scope) alias(name syntax.Name) *plan.Expr {
	candidates := s.block.byAlias[Fold(name.Text)]
	for _, it := range slices.Backward(candidates) {
		if it.expr != nil {
			s.clause.permit(it.expr.Contents, name.Span)
			return it.expr
		}
	}
	if len(candidates) > 0 && s.outer == nil && candidates[0].span.Start > name.Span.Start {
		diag.Bail(diag.Invalidf(name.Span, "%s is defined later in this SELECT, so it cannot be used yet.", name.Text).Hintf("Move its definition in front."))
	}
	return nil
}

// itemAt finds the output that a bare integer stands for in GROUP BY or ORDER BY.
func itemAt(e syntax.Expr, outputs int, clauseName string) (int, bool) {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Kind != syntax.NumberLiteral {
		return 0, false
	}
	position, err := strconv.Atoi(literal.Text)
	if err == nil && (position < 1 || position > outputs) {
		diag.Bail(diag.Invalidf(e.Pos(), "%s %d names a column by its place, but the result has %s.", clauseName, position, plural(outputs, "column")).Coded("place-" + clauseName).
			Hintf("Count the SELECT list from 1, or write the column's name."))
	}
	return position - 1, err == nil
}

func (s scope) expandStar(star *syntax.Star) []*item {
	listed := s.fields.listed(star.Table.Text)
	if len(listed) == 0 && star.Table.Text != "" {
		listed = s.structFields(star.Table)
	}
	if _, isJoin := s.block.Syntax.From.(*syntax.Join); isJoin {
		listed.checkTablesDiffer(star.Span)
	}
	switch {
	case len(s.fields) == 0:
		fail(star.Span, "* lists the columns of FROM, and this SELECT has no FROM.")
	case len(listed) == 0:
		fail(star.Table.Span, "There is no table named %s in FROM.", star.Table.Text)
	}
	items, all := make([]*item, len(listed)), make([]item, len(listed))
	for i, f := range listed {
		all[i], items[i] = item{name: f.name, field: &listed[i], span: star.Span, expr: f.expr}, &all[i]
		if s.isSpark() {
			items[i].name = cmp.Or(f.repeats, f.name)
		}
	}
	change := func(column *syntax.Column, to func(it *item) *item) {
		name, found := column.Parts[len(column.Parts)-1], false
		for i, f := range listed {
			if SameName(f.name, name.Text) && (len(column.Parts) == 1 || SameName(f.table, column.Parts[0].Text)) && items[i] != nil {
				items[i], found = to(items[i]), true
			}
		}
		if !found {
			diag.Bail(diag.Invalidf(column.Span, "There is no column named %s in this *.", name.Text).
				Suggest(name.Text, mapped(listed, func(f field) string { return f.name })))
		}
	}
	for _, column := range star.Exclude {
		change(column, func(*item) *item { return nil })
	}
	for _, w := range star.Replace {
		change(&syntax.Column{Node: w.Alias.Node, Parts: []syntax.Name{w.Alias}}, func(*item) *item { return s.newItem(w) })
	}
	for _, w := range star.Rename {
		change(w.Expr.(*syntax.Column), func(it *item) *item {
			it.name, it.alias = w.Alias.Text, w.Alias.Text
			return it
		})
	}
	return slices.DeleteFunc(items, func(it *item) bool { return it == nil })
}

func (fs fields) checkTablesDiffer(at diag.Span) {
	seen := make(map[[2]string]bool, len(fs))
	for _, f := range fs {
		name := [2]string{Fold(f.table), Fold(f.name)}
		if seen[name] && f.table != "" {
			diag.Bail(twoTablesNamed(f.table, at))
		}
		seen[name] = true
	}
}

// structFields gives the fields of name.*, if the name is a column of structs.
func (s scope) structFields(name syntax.Name) (listed fields) {
	if column := s.fields.find("", name.Text, name.Span); column != nil && column.Type.Kind == table.Struct && !column.Type.IsTuple() {
		for _, part := range column.Type.Fields {
			ref := &syntax.Column{Node: name.Node, Parts: []syntax.Name{name, {Node: name.Node, Text: part.Name}}}
			value := s.column(ref)
			if s.isSpark() {
				value = s.annotated(s.value(ref))
			}
			listed = append(listed, field{table: name.Text, name: part.Name, expr: value})
		}
	}
	return listed
}
