package bind

import (
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (s scope) expr(e syntax.Expr) *plan.Expr {
	if given := s.given[e]; given != nil {
		return given
	}
	if s.isSpark() {
		return s.sparkExpr(e)
	}
	switch e := e.(type) {
	case *syntax.Literal:
		return s.literal(e)
	case *syntax.Column:
		return s.column(e)
	case *syntax.Positional:
		return s.positional(e).expr
	case *syntax.Operator:
		return s.operate(e.Op, e.Span, s.exprs(e.Args)...)
	case *syntax.Call:
		return s.call(e)
	case *syntax.Cast:
		return s.explicitCast(e)
	case *syntax.Case:
		return s.caseExpr(e)
	case *syntax.Subquery:
		return s.subquery(e)
	case *syntax.Lambda:
		diag.Bail(diag.Invalidf(e.Span, "This function takes no lambda here.").Hintf("A lambda is the second argument of list_transform, list_filter or list_reduce."))
	}
	diag.Bail(diag.Invalidf(e.Pos(), "* can stand only by itself in a SELECT list, or in count(*).").Hintf("Name the columns here."))
	return nil
}

func (s scope) exprs(exprs []syntax.Expr) []*plan.Expr { return mapped(exprs, s.expr) }

// optional binds an expression that may be absent, as the given type.
func (s scope) optional(e syntax.Expr, kind table.Kind) *plan.Expr {
	if e == nil {
		return nil
	}
	return s.convert(s.expr(e), kind.Type(), false, e.Pos())
}

func (b *binder) literal(e *syntax.Literal) *plan.Expr {
	arg := must(fn.Literal(e))(e.Span)
	return b.constant(arg.Const, arg.Literal, e.Span)
}

// numbered gives the columns that #1, #2 and so on mean. A block keeps them, since a pinned order names them all.
func (s scope) numbered() fields {
	if s.block != nil && s.block.numbered != nil {
		return s.block.numbered
	}
	columns := s.fields.keep(func(f field) bool { return f.table != "" && !f.spare })
	if s.block != nil {
		s.block.numbered = columns
	}
	return columns
}

func (s scope) positional(e *syntax.Positional) field {
	columns := s.numbered()
	if e.Index < 1 || e.Index > len(columns) {
		fail(e.Span, "There is no column #%d: FROM has %s.", e.Index, plural(len(columns), "column"))
	}
	return columns[e.Index-1]
}

func (s scope) explicitCast(e *syntax.Cast) *plan.Expr {
	cast := s.convert(s.expr(e.Expr), must(fn.ResolveType(e.Type))(e.Type.Span), e.Try, e.Span)
	return s.typed(cast)
}

// typed makes a literal keep its type, as it does once it has passed through anything.
func (b *binder) typed(e *plan.Expr) *plan.Expr {
	if e.Literal {
		return b.constant(e.Value, false, e.Span)
	}
	return e
}

func (s scope) caseExpr(e *syntax.Case) *plan.Expr {
	var operand *plan.Expr
	if e.Operand != nil {
		operand = s.expr(e.Operand)
	}
	var conditions, values []*plan.Expr
	for _, when := range e.Whens {
		condition := s.expr(when.If)
		if operand != nil {
			condition = s.operate("=", when.If.Pos(), operand, condition)
		}
		conditions, values = append(conditions, condition), append(values, s.expr(when.Then))
	}
	otherwise := s.null(table.Null.Type(), e.Span)
	if e.Else != nil {
		otherwise = s.expr(e.Else)
	}
	return s.choose(conditions, append(values, otherwise), e.Span)
}

func (b *binder) function(name syntax.Name) *fn.Func {
	f, ok := fn.Lookup(name.Text)
	if !ok {
		diag.Bail(diag.At(name.Span, fn.Unknown(name.Text)))
	}
	return f
}

func (s scope) call(e *syntax.Call) *plan.Expr {
	if SameName(e.Name.Text, "unnest") && e.Over == nil {
		return s.unnest(e)
	}
	if SameName(e.Name.Text, "grouping") || SameName(e.Name.Text, "grouping_id") {
		return s.grouping(e)
	}
	f := s.function(e.Name)
	s.checkHabits(e, f)
	switch {
	case f.Class == fn.Scalar && (e.Over != nil || e.Filter != nil || e.Distinct || e.OrderBy != nil || e.Nulls != syntax.NoTreatment):
		diag.Bail(diag.Invalidf(e.Span, "%s works on one row at a time, so it takes no OVER, FILTER, DISTINCT or ORDER BY.", f.Name).
			Coded("not-a-window-function").Hintf("OVER belongs straight after an aggregate or a window function, as in %s(max(x) OVER (…)).", f.Name))
	case e.Over != nil:
		return s.windowCall(e, f)
	case f.Class == fn.Window:
		diag.Bail(diag.Invalidf(e.Span, "%s is a window function, so it needs OVER to say which rows it looks at.", f.Name).
			Coded("missing-over").Hintf("Write %s OVER (ORDER BY …).", e.Span.Text(s.Source)))
	case f.Class == fn.Aggregate:
		return s.aggregateCall(e, f)
	}
	if op, takesLambda := lambdaOps[f.Name]; takesLambda {
		return s.lambdaCall(e, f, op)
	}
	args := s.exprs(e.Args)
	if f.Bind == nil {
		return s.choice(f, args, e.Span)
	}
	return s.apply(f, args, e.ArgNames, e.Span)
}

// choice binds the functions that evaluate only the arguments that they need.
func (b *binder) choice(f *fn.Func, args []*plan.Expr, at diag.Span) *plan.Expr {
	switch given := len(args); {
	case f.Name == "coalesce" && given > 0, f.Name == "ifnull" && given == 2:
		return b.coalesce(args, at)
	case f.Name == "if" && given == 3:
		return b.choose(args[:1], args[1:], at)
	case f.Name == "nullif" && given == 2:
		return b.choose([]*plan.Expr{b.operate("=", at, args...)}, []*plan.Expr{b.null(table.Null.Type(), at), args[0]}, at)
	}
	diag.Bail(diag.At(at, fn.NoMatch(fn.Call{Func: f, Args: mapped(args, argOf)})))
	return nil
}

func (s scope) unnest(e *syntax.Call) *plan.Expr {
	s.clause.permit(plan.HasUnnest, e.Span)
	if len(e.Args) != 1 {
		unsupported(e.Span, "unnest with options")
	}
	if s.lambda != nil {
		fail(e.Span, "unnest cannot stand in a lambda.")
	}
	list := s.asList(s.in(inUnnest).expr(e.Args[0]))
	column := newColumn("unnest", list.Type.Item(), e.Span)
	column.Contents |= plan.HasUnnest | list.Contents&restricted
	s.block.unnest.Lists, s.block.unnest.Columns = append(s.block.unnest.Lists, list), append(s.block.unnest.Columns, column)
	return column
}

func (b *binder) asList(e *plan.Expr) *plan.Expr {
	switch e.Type.Kind {
	case table.List:
	case table.Null:
		return b.null(table.ListOf(e.Type), e.Span)
	case table.Struct:
		unsupported(e.Span, "unnest of a struct")
	default:
		fail(e.Span, "unnest takes a list, and this is %s.", e.Type)
	}
	return e
}

// negations turns x op ALL (…) into NOT (x negation ANY (…)).
var negations = map[string]string{"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

func (s scope) subquery(e *syntax.Subquery) *plan.Expr {
	if s.lambda != nil {
		unsupported(e.Span, "a subquery in a lambda")
	}
	outer := &enclosing{scope: s}
	query := s.query(e.Query, setting{ctes: s.ctes, outer: outer})
	sub := &plan.Subquery{Kind: e.Kind, Op: e.Op, Query: query, Params: outer.params}
	nested := &plan.Expr{Op: plan.Nested, Type: table.Boolean.Type(), Span: e.Span, Contents: plan.HasSubquery, Args: outer.args, Subquery: sub}
	identity := s.identityOf(e)
	if e.Kind == syntax.Exists {
		return s.share(nested, identity)
	}
	var left *plan.Expr
	if e.Left != nil {
		if left = s.expr(e.Left); left.Type.IsTuple() && len(left.Type.Fields) == len(query.Outputs) {
			query.Outputs, sub.ByField = []*plan.Expr{s.operate("row", e.Span, query.Outputs...)}, true
		}
	}
	if len(query.Outputs) != 1 {
		diag.Bail(diag.Invalidf(e.Query.Span, "This subquery stands for one value, but it has %d columns.", len(query.Outputs)).Coded("subquery-columns").
			Hintf("Select one column, or compare several at once: (a, b) IN (SELECT a, b …)."))
	}
	value := s.typed(query.Outputs[0])
	if left == nil {
		nested.Type = value.Type
		return s.share(nested, identity)
	}
	if negations[e.Op] == "" {
		unsupported(e.Span, "%s with ANY or ALL", e.Op)
	}
	if s.isSpark() && (left.Type.Kind == table.Varchar) != (value.Type.Kind == table.Varchar) && left.Type.Kind != table.Null && value.Type.Kind != table.Null {
		unsupported(e.Span, "IN with a subquery where only one side is text")
	}
	common := must(fn.Related(argOf(left), argOf(value)))(e.Span)
	query.Outputs, nested.Args = []*plan.Expr{s.cast(value, common)}, append(nested.Args, s.cast(left, common))
	if nested = s.share(nested, identity); e.Kind == syntax.Any {
		return nested
	}
	sub.Kind, sub.Op = syntax.Any, negations[e.Op]
	return s.operate("NOT", e.Span, nested)
}

// identityOf makes a subquery that one SELECT repeats word for word, as GROUP BY may, the same value.
func (s scope) identityOf(e *syntax.Subquery) string {
	if s.block == nil || s.Volatile != "" {
		return s.unique()
	}
	text := e.Span.Text(s.Source)
	if s.block.subqueries[text] == "" {
		s.block.subqueries[text] = s.unique()
	}
	return s.block.subqueries[text]
}
