package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// sparkTable binds a function in FROM or in a LATERAL VIEW.
func (f *fromClause) sparkTable(call *syntax.TableCall) (plan.Node, fields) {
	name := Fold(call.Name.Text)
	lists := f.sparkCall(call.Span, name, mapped(call.Args, f.in(constants).value)...).Generate()
	node, query := &plan.Unnest{Input: oneRow()}, &plan.Query{}
	var unnests []string
	for _, list := range lists {
		column := newColumn(list.Label, list.Expr.Type.Item(), call.Span)
		column.Spark = new(list.Type.Item())
		node.Lists, node.Columns, query.Names = append(node.Lists, list.Expr), append(node.Columns, column), append(query.Names, list.Label)
		unnests, f.Translation.Lacks = append(unnests, "unnest("+list.SQL+")"), cmp.Or(f.Translation.Lacks, list.Lacks)
	}
	if given := len(call.Alias.Columns); given > 0 && given != len(lists) {
		condition := map[bool]string{true: "UDTF_ALIAS_NUMBER_MISMATCH", false: "NUM_TABLE_VALUE_ALIASES_MISMATCH"}[call.View]
		diag.Bail(diag.At(call.Span, spark.Analysis.Errorf(condition, "%s gives %s, but %d names are given.", name, plural(len(lists), "column"), given)))
	}
	query.Node, query.Outputs = node, node.Columns
	sql, tableName := unnests[0], cmp.Or(call.Alias.Name.Text, "unnamed"+itoa(call.Span.Start))
	if name == "range" {
		sql = lists[0].SQL
	} else if len(unnests) > 1 {
		sql = "(SELECT " + strings.Join(unnests, ", ") + ")"
	}
	columns := mapped(renamed(query.Names, call.Alias.Columns), syntax.DuckDB.Identifier)
	f.translate(call.Span, map[bool]string{true: "CROSS JOIN "}[call.View]+sql+" AS "+syntax.DuckDB.Identifier(tableName)+"("+strings.Join(columns, ", ")+")")
	return named(query, tableName, call.Alias, call.Span)
}

// checkUnique refuses a name that a subquery gives to two different columns. DuckDB would number the second.
func (s scope) checkUnique(e *plan.Expr, ref *syntax.Column) {
	if slices.ContainsFunc(s.fields, func(f field) bool { return f.hiddenBy == e }) {
		diag.Bail(diag.Invalidf(ref.Span, "More than one column is named %s.", ref.Span.Text(s.Source)).Coded("ambiguous-column").Hintf("Give them different names where they are selected."))
	}
}

// checkSparkEnding refuses the ORDER BY and LIMIT that only DuckDB takes.
func (s scope) checkSparkEnding(end *ending, tail *syntax.Query, query *plan.Query) {
	s.exprs(tail.Distribute.Keys)
	s.translate(tail.Distribute.Span, "")
	for i := 0; end.distinct != nil && i < len(tail.OrderBy); i++ {
		syntax.Walk(tail.OrderBy[i].Expr, func(e syntax.Expr) bool {
			ref, isColumn := e.(*syntax.Column)
			isOutput := func(part syntax.Name) bool { return indexOfName(query.Names, part.Text) >= 0 }
			if isColumn && !slices.ContainsFunc(ref.Parts, isOutput) && !slices.Contains(query.Outputs, s.resolve(ref)) {
				diag.Bail(diag.Invalidf(ref.Span, "After DISTINCT there is no column named %s.", ref.Span.Text(s.Source)).Coded("unknown-column").Hintf("Order by the selected columns."))
			}
			return true
		})
	}
	for _, written := range []syntax.Expr{tail.Limit, tail.Offset} {
		v, fault := s.wholes[written], ""
		switch {
		case written == nil:
		case v.Type.Kind != table.Integer:
			fault = "DATA_TYPE"
		case v.Expr.Value != nil && v.Expr.Value.IsNull(0):
			fault = "IS_NULL"
		case v.Expr.Value != nil && v.Expr.Value.Ints()[0] < 0:
			fault = "IS_NEGATIVE"
		}
		if fault != "" {
			diag.Bail(diag.At(written.Pos(), spark.Analysis.Errorf("INVALID_LIMIT_LIKE_EXPRESSION."+fault, `The limit like expression "%s" is invalid.`, v.Name).Hintf("It must be an INT of 0 or more.")))
		}
	}
}
