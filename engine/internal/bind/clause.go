package bind

import (
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
)

// clause says what may stand in one part of a query, and what to tell someone
// who writes anything else there.
type clause struct {
	name          string
	allows        plan.Contents // of HasAggregate, HasWindow and HasUnnest
	afterGrouping bool
	noWindow      advice
	noAggregate   advice
}

type advice struct{ code, cause, hint string }

const (
	restricted = plan.HasAggregate | plan.HasWindow | plan.HasUnnest
	useOuter   = "Compute it in a subquery or a CTE, and use its column in the outer query."
	useQualify = "Filter with QUALIFY instead, or compute the window in a subquery and filter outside it."
)

var (
	selectList = &clause{name: "SELECT", allows: restricted, afterGrouping: true}
	orderBy    = &clause{name: "ORDER BY", allows: restricted, afterGrouping: true}
	qualify    = &clause{name: "QUALIFY", allows: plan.HasAggregate | plan.HasWindow, afterGrouping: true}
	inUnnest   = &clause{name: "another unnest", allows: plan.HasAggregate | plan.HasWindow, afterGrouping: true}
	where      = &clause{
		name:        "WHERE",
		noWindow:    advice{"window-in-where", "WHERE picks the rows before any window is computed.", useQualify},
		noAggregate: advice{"aggregate-in-where", "WHERE picks the rows before they are grouped.", "Filter the groups with HAVING, or compare each row with a subquery: x > (SELECT avg(x) FROM …)."},
	}
	having = &clause{
		name: "HAVING", allows: plan.HasAggregate, afterGrouping: true,
		noWindow: advice{"window-in-having", "HAVING picks the groups before any window is computed.", useQualify},
	}
	groupBy = &clause{
		name:        "GROUP BY",
		noWindow:    advice{"window-in-group-by", "Rows are grouped before any window is computed.", useOuter},
		noAggregate: advice{"aggregate-in-group-by", "An aggregate is computed from the groups.", useOuter},
	}
	inWindow = &clause{
		name: "another window function", allows: plan.HasAggregate, afterGrouping: true,
		noWindow: advice{"nested-window", "All the windows of one SELECT are computed at the same step, so none can read another.", useOuter},
	}
	inSparkWindow = &clause{name: "a window", allows: plan.HasAggregate | plan.HasWindow, afterGrouping: true}
	inAggregate   = &clause{
		name:        "an aggregate's arguments",
		noWindow:    advice{"window-in-aggregate", "Aggregates are computed before windows.", useOuter},
		noAggregate: advice{"nested-aggregate", "", "To aggregate the groups' values, add OVER () to the outer call, or use a subquery."},
	}
	joinOn    = &clause{name: "a join's ON", noWindow: advice{"window-in-join", "Tables are joined before any window is computed.", useOuter}}
	constants = &clause{name: "this place, which takes plain values"}
)

// permit refuses what the clause does not allow.
func (c *clause) permit(contents plan.Contents, at diag.Span) {
	refuse := func(subject string, why advice) {
		message := subject + " cannot stand in " + c.name + ". " + why.cause
		if why.cause == "" {
			message = message[:len(message)-1]
		}
		diag.Bail(&diag.Error{Kind: diag.Invalid, Code: why.code, Message: message, Hint: why.hint, Span: at})
	}
	switch refused := contents & restricted &^ c.allows; {
	case refused&plan.HasWindow != 0:
		refuse("A window function", c.noWindow)
	case refused&plan.HasAggregate != 0:
		refuse("An aggregate", c.noAggregate)
	case refused != 0:
		refuse("unnest", advice{hint: useOuter})
	}
}
