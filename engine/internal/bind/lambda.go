package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

var lambdaOps = map[string]plan.Op{"list_transform": plan.Transform, "list_filter": plan.Select, "list_reduce": plan.Reduce}

// lambdaScope is what the parameters of a lambda stand for. In DuckDB's dialect, a value has only its Expr.
type lambdaScope struct {
	names  []string
	values []sparkfn.Value
	around *lambdaScope
}

func (l *lambdaScope) find(name string) (sparkfn.Value, bool) {
	for ; l != nil; l = l.around {
		if i := indexOfName(l.names, name); i >= 0 {
			return l.values[i], true
		}
	}
	return sparkfn.Value{}, false
}

// binds reports whether a value of one of these lambdas reads a variable of this name.
func (l *lambdaScope) binds(name string) bool {
	isNamed := func(variable *plan.Expr) bool { return SameName(variable.Name, name) }
	return l != nil && (slices.ContainsFunc(l.values, func(v sparkfn.Value) bool { return slices.ContainsFunc(v.Expr.Free, isNamed) }) || l.around.binds(name))
}

func paramNames(lambda *syntax.Lambda) []string {
	return mapped(lambda.Params, func(name syntax.Name) string { return name.Text })
}

func (s scope) inside(lambda *syntax.Lambda, values []sparkfn.Value) scope {
	s.lambda = &lambdaScope{paramNames(lambda), values, s.lambda}
	for i, param := range lambda.Params {
		if indexOfName(s.lambda.names, param.Text) < i {
			diag.Bail(diag.Invalidf(param.Span, "This lambda has two parameters named %s.", param.Text).Coded("repeated-parameter").Hintf("Rename one."))
		}
	}
	return s
}

// variable is one expression for all parameters of a name and a type, so an inner one hides an outer one just as its name does.
func (b *binder) variable(name string, typ table.Type) *plan.Expr {
	return b.share(&plan.Expr{Op: plan.Variable, Name: Fold(name), Type: typ}, "")
}

func freeIn(e *plan.Expr) (free []*plan.Expr) {
	if e.Op == plan.Variable {
		return []*plan.Expr{e}
	}
	const body = 1
	for i, arg := range e.Args {
		for _, v := range arg.Free {
			if !slices.Contains(free, v) && (i != body || !slices.Contains(e.Variables, v)) {
				free = append(free, v)
			}
		}
	}
	return free
}

func refuseVariables(inputs []*plan.Expr, at diag.Span) {
	if slices.ContainsFunc(inputs, func(e *plan.Expr) bool { return e != nil && e.Free != nil }) {
		diag.Bail(diag.Invalidf(at, "An aggregate or a window function cannot read a lambda's parameter.").Hintf("Apply it to the list that the lambda gives."))
	}
}

func (s scope) lambdaCall(e *syntax.Call, f *fn.Func, op plan.Op) *plan.Expr {
	carried := 0 // the values that pass from one item to the next
	if op == plan.Reduce {
		carried = 1
	}
	lambda, _ := firstOr(e.Args[min(1, len(e.Args)):]).(*syntax.Lambda)
	if lambda == nil || len(e.Args) > 2+carried || len(lambda.Params) <= carried || len(lambda.Params) > 2+carried {
		diag.Bail(diag.Invalidf(e.Span, "%s cannot take these arguments.", f.Name).Hintf("Write %s.", f.Usage))
	}
	list := s.expr(e.Args[0])
	if list.Type.Kind == table.Null {
		return s.null(list.Type, e.Span)
	}
	if list.Type.Kind != table.List {
		fail(e.Args[0].Pos(), "%s takes a list, and this is %s.", f.Name, list.Type)
	}
	call := &plan.Expr{Op: op, Name: f.Name, Type: list.Type, Span: e.Span}
	body := func(first ...table.Type) *plan.Expr {
		types := slices.Concat(first, []table.Type{list.Type.Item(), table.BigInt.Type()})
		call.Variables = nil
		for i, param := range lambda.Params {
			call.Variables = append(call.Variables, s.variable(param.Text, types[i]))
		}
		return s.typed(s.inside(lambda, mapped(call.Variables, func(v *plan.Expr) sparkfn.Value { return sparkfn.Value{Expr: v} })).expr(lambda.Body))
	}
	switch op {
	case plan.Transform:
		call.Args = []*plan.Expr{list, body()}
		call.Type = table.ListOf(call.Args[1].Type)
	case plan.Select:
		call.Args = []*plan.Expr{list, s.truth(body())}
	default:
		s.reduction(call, list, s.exprs(e.Args[2:]), body)
	}
	return s.share(call, s.identify(call.Variables...))
}

// maxReductions bounds the bindings of reductions' bodies, which double with each level of nesting.
const maxReductions = 10_000

// reduction completes a call of list_reduce. Its type holds both the value that it starts from and the first value of its body.
func (b *binder) reduction(call, list *plan.Expr, start []*plan.Expr, body func(...table.Type) *plan.Expr) {
	if b.reductions++; b.reductions > maxReductions {
		diag.Bail(diag.Limitf(call.Span, "This statement has too many lambdas inside each other."))
	}
	first := list.Type.Item()
	if len(start) > 0 {
		first = start[0].Type
	}
	next := body(first)
	if call.Type = must(fn.Common(fn.Arg{Type: first}, fn.Arg{Type: next.Type}))(call.Span); !call.Type.Equal(first) {
		next = body(call.Type)
	}
	call.Args = mapped(append([]*plan.Expr{next}, start...), func(e *plan.Expr) *plan.Expr { return b.cast(e, call.Type) })
	call.Args = slices.Insert(call.Args, 0, list)
}

// lambdaValue leaves a lambda of Spark's for its function's rule to bind.
func (s scope) lambdaValue(e *syntax.Lambda) sparkfn.Value {
	return sparkfn.Value{Name: "lambdafunction()", Type: spark.Of(table.Null), Lambda: &sparkfn.Lambda{
		Params: paramNames(e),
		Bind:   func(values ...sparkfn.Value) sparkfn.Value { return s.inside(e, values).value(e.Body) },
	}}
}
