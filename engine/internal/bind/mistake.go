package bind

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// checkHabits explains calls that are written as another dialect would have them.
func (s scope) checkHabits(e *syntax.Call, f *fn.Func) {
	refuse := func(at diag.Span, cause, hint string) { diag.Bail(diag.Invalidf(at, "%s", cause).Hintf("%s", hint)) }
	switch name := Fold(e.Name.Text); {
	case e.Span != e.Name.Span && (name == "current_timestamp" || name == "localtimestamp"):
		refuse(e.Span, name+" is written without parentheses.", "Remove them.")
	case strings.HasPrefix(name, "percentile_") && !e.Within && (e.Over == nil || e.OrderBy == nil):
		refuse(e.Span, name+" needs WITHIN GROUP, and cannot be a window function.", "Write "+f.Name+"(value, 0.5), with or without OVER (…).")
	case name == "count_star" && len(e.Args) > 0:
		refuse(e.Span, "count_star takes no arguments.", "Write count(value).")
	case f.Class == fn.Aggregate && !strings.HasPrefix(f.Name, "count") && len(e.Args) == 1:
		if star, ok := e.Args[0].(*syntax.Star); ok {
			refuse(star.Span, "Only count takes a *.", "Name a column: "+f.Usage+".")
		}
	case slices.Contains([]string{"date_diff", "date_sub", "date_trunc", "date_part"}, f.Name):
		for _, arg := range e.Args {
			if ref, ok := arg.(*syntax.Column); ok && len(ref.Parts) == 1 && fn.IsDatePart(ref.Parts[0].Text) && s.resolve(ref) == nil {
				refuse(ref.Span, "The part of a date is text, so it needs single quotes.",
					"Write "+strings.Replace(f.Usage, "(part", "("+syntax.QuoteString(Fold(ref.Parts[0].Text)), 1)+".")
			}
		}
	}
}

// notAColumn gives the way out for a bare word that was hardly meant as a column, or "".
func notAColumn(name syntax.Name) string {
	word := Fold(name.Text)
	switch f, isFunc := fn.Lookup(word); {
	case name.Quoted:
	case isFunc && f.Class == fn.Window && word != "rank": // rank is more often a missing column
		return "To call the function, write " + f.Usage + " OVER (ORDER BY …)."
	case word == "now" || word == "today":
		return "To call the function, write " + f.Usage + "."
	case word == "rownum" || word == "sysdate" || word == "systimestamp":
		return "In DuckDB's SQL, write " + fn.Instead(word) + "."
	case strings.HasPrefix(word, "un") && diag.Nearest(word, []string{"unbounded"}) != "": // it passes for a frame's offset
		return "Did you mean UNBOUNDED?"
	}
	return ""
}

// notInFrom is the error for a table's name before a dot, when FROM has only others.
func notInFrom(name string, tables []string, at diag.Span) error {
	err := diag.Invalidf(at, "There is no table named %s in FROM.", name).Coded("unknown-table")
	tables = slices.DeleteFunc(slices.Compact(tables), func(table string) bool { return table == "" })
	if len(tables) == 0 {
		return err.Hintf("Name the table in FROM, or give a subquery there a name with AS.")
	}
	if near := diag.Nearest(name, tables); len(near) >= len(name)-1 && near != "" {
		return err.Hintf("Did you mean %s?", near)
	}
	return err.Hintf("FROM has %s. A table with an alias is known only by that alias.", strings.Join(tables, ", "))
}

// ungrouped is the error for a column that has no one value per group.
func (blk *Block) ungrouped(name string, at diag.Span, inWindow bool) error {
	err := diag.Invalidf(at, "The rows are grouped, and %s can have several values in one group.", name).Coded("ungrouped-column")
	switch quoted := syntax.QuoteName(name); {
	case inWindow:
		return err.Hintf("A window sees the groups, not the rows. Aggregate the column inside it, as in sum(sum(%s)) OVER (…) or OVER (ORDER BY sum(%s)); or drop GROUP BY and use PARTITION BY.", quoted, quoted)
	case len(blk.groupKeys) == 0:
		err.Code, err.Message = "missing-group-by", "An aggregate or HAVING without GROUP BY makes all the rows one group, in which "+name+" can have several values."
		return err.Hintf("Add GROUP BY %s, or keep every row by giving the aggregate an OVER (). To filter rows, use WHERE.", quoted)
	}
	return err.Hintf("Add it to GROUP BY, wrap it in an aggregate such as sum or max, or keep every row by giving the aggregate an OVER (…).")
}

// reads reports whether a column is a part of any of the expressions.
func reads(exprs []*plan.Expr, column *plan.Expr) (found bool) {
	plan.Visit(exprs, func(e *plan.Expr) bool {
		found = found || e == column
		return !found
	})
	return found
}

func failConstantOrder(at diag.Span) {
	diag.Bail(diag.Invalidf(at, "Ordering by a constant does nothing.").Hintf("To name a column, leave out the single quotes."))
}
