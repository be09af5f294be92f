package bind

import (
	"fmt"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (s scope) aggregateCall(e *syntax.Call, f *fn.Func) *plan.Expr {
	if e.Nulls != syntax.NoTreatment {
		diag.Bail(diag.Invalidf(e.Span, "IGNORE NULLS and RESPECT NULLS need OVER.").Hintf("For an aggregate, use FILTER (WHERE x IS NOT NULL)."))
	}
	if s.readsOnlyOuterColumns(e) {
		return s.outer.capture(s.outer.scope.aggregateCall(e, f)) // as the standard has it, the outer query aggregates
	}
	s.clause.permit(plan.HasAggregate, e.Span)
	for _, key := range e.OrderBy {
		if literal, ok := key.Expr.(*syntax.Literal); ok && !s.literal(literal).Type.IsInteger() {
			failConstantOrder(literal.Span)
		}
	}
	call := s.in(inAggregate).framedCall(e, f)
	for _, key := range call.Order {
		if call.Distinct && !slices.ContainsFunc(call.Args, func(arg *plan.Expr) bool { return arg == key.Expr || uncast(arg) == key.Expr }) {
			fail(e.Span, "With DISTINCT, %s can be ordered only by its own argument.", f.Name)
		}
	}
	s.pinAggregate(call)
	call.Out.Contents |= plan.HasAggregate
	return s.addCall(&s.block.aggregate.Calls, call, "")
}

func (s scope) readsOnlyOuterColumns(e *syntax.Call) bool {
	outer, own := false, s.outer == nil
	syntax.Walk(e, func(part syntax.Expr) bool {
		switch part := part.(type) {
		case *syntax.Column:
			if !own {
				here, _ := s.in(inAggregate).resolveHere(part)
				outer, own = true, here != nil
			}
		case *syntax.Subquery, *syntax.Positional:
			own = true
		}
		return !own
	})
	return outer && !own
}

func uncast(e *plan.Expr) *plan.Expr {
	if e.Op == plan.Apply && e.Name == "CAST" {
		return e.Args[0]
	}
	return e
}

// framedCall binds what an aggregate call and a window call have in common.
func (s scope) framedCall(e *syntax.Call, f *fn.Func) *plan.Call {
	args := e.Args
	if star, isStar := firstOr(args).(*syntax.Star); isStar && len(args) == 1 && star.Table.Text == "" && !e.Distinct {
		args = nil
	}
	if e.Within {
		if len(e.OrderBy) != 1 || f.Name != "mode" && f.Name != "quantile_cont" && f.Name != "quantile_disc" {
			unsupported(e.Span, "WITHIN GROUP on %s", f.Name)
		}
		args = append([]syntax.Expr{e.OrderBy[0].Expr}, args...)
	}
	bound, cast := s.settle(f, s.exprs(args), e.ArgNames, e.Span)
	call := &plan.Call{
		Out: newColumn(f.Name, bound.Result, e.Span), Func: f, Name: f.Name, Kernel: bound.Framed, Combine: bound.Combine, Args: cast, Syntax: e,
		Filter: s.optional(e.Filter, table.Boolean), Order: s.sortKeys(e.OrderBy, s.expr),
		Distinct: e.Distinct, IgnoreNulls: e.Nulls == syntax.IgnoreNulls,
	}
	if s.isSpark() {
		call.Name = Fold(e.Name.Text)
	}
	// A quantile tells that it is ordered by its own argument from its being the same column.
	if len(call.Order) > 0 && len(cast) > 0 && cast[0].Type.Kind != table.Varchar && uncast(cast[0]) == call.Order[0].Expr {
		call.Order[0].Expr = cast[0]
	}
	return call
}

func firstOr(args []syntax.Expr) syntax.Expr {
	if len(args) == 0 {
		return nil
	}
	return args[0]
}

// addCall adds a call to a list unless an equal one is there, and returns its column.
func (s scope) addCall(calls *[]*plan.Call, call *plan.Call, window string) *plan.Expr {
	refuseVariables(call.Inputs(), call.Syntax.Span)
	key := fmt.Sprint(call.Func.Name, call.Distinct, call.IgnoreNulls, len(call.Args), " ", s.identify(call.Inputs()...), s.identifyOrder(call.Order), window, s.variant)
	if earlier, ok := s.block.calls[key]; ok {
		return earlier
	}
	s.block.calls[key], *calls = call.Out, append(*calls, call)
	return call.Out
}

func (b *binder) identifyOrder(keys []plan.SortKey) (key string) {
	for _, k := range keys {
		key += fmt.Sprint(b.identify(k.Expr), k.Desc, k.NullsFirst)
	}
	return key
}

// sortKeys writes out the defaults: ascending, and NULLs where the dialect puts them.
func (s scope) sortKeys(items []syntax.OrderItem, bindKey func(syntax.Expr) *plan.Expr) (keys []plan.SortKey) {
	for _, item := range items {
		keys = append(keys, s.sortKey(bindKey(item.Expr), item))
	}
	return keys
}

func (b *binder) sortKey(e *plan.Expr, item syntax.OrderItem) plan.SortKey {
	if b.isSpark() && sparkfn.HasNullParts(sparkfn.TypeOf(e)) {
		e, b.Translation.Lacks = scope{binder: b}.sparkCall(item.Span, "").SortKey(sparkfn.Plain(e, "", "", true)).Expr, "Spark's order of NULLs inside a struct or an array"
	}
	return plan.SortKey{Expr: e, Desc: item.Direction == syntax.Descending, NullsFirst: b.nullsFirst(item)}
}

// checkModifiers refuses the modifiers that a function does not take over a window.
func checkModifiers(e *syntax.Call, f *fn.Func, over *syntax.Window) {
	refuse := func(modifier, hint string) {
		diag.Bail(diag.Invalidf(e.Span, "%s does not take %s.", f.Name, modifier).Hintf("%s", hint))
	}
	switch isWindow := f.Class == fn.Window; {
	case isWindow && e.Filter != nil:
		refuse("FILTER", "Only aggregates do. Remove the rows with WHERE, or put a CASE in the argument.")
	case isWindow && e.Distinct:
		refuse("DISTINCT", "Only aggregates do.")
	case e.Nulls != syntax.NoTreatment && !f.Is(fn.SkipsNulls):
		refuse("IGNORE NULLS or RESPECT NULLS", "Only lag, lead, first_value, last_value and nth_value do.")
	case e.OrderBy != nil && f.Is(fn.NoArgOrder):
		refuse("an ORDER BY among its arguments", "Put the ORDER BY inside OVER (…).")
	case e.OrderBy != nil && f.Is(fn.IgnoresFrame) && over.Frame != nil && over.Frame.Exclude != syntax.ExcludeNoOthers:
		refuse("EXCLUDE together with an ORDER BY among its arguments", "Remove one of the two.")
	}
}

// overWindow names what some aggregates mean when OVER follows them.
var overWindow = map[string]string{"first": "first_value", "last": "last_value"}

// maxWindows bounds the sorts of one SELECT, each of which moves the results of those before it.
const maxWindows = 500

func (s scope) windowCall(e *syntax.Call, f *fn.Func) *plan.Expr {
	s.clause.permit(plan.HasWindow, e.Span)
	if name, ok := overWindow[f.Name]; ok {
		f = s.function(syntax.Name{Text: name})
	}
	over, inner := s.block.writeOut(e.Over), s.in(inWindow)
	if checkModifiers(e, f, over); s.isSpark() {
		inner = s.in(inSparkWindow)
	}
	call := inner.framedCall(e, f)
	spec := s.spec(inner.exprs(over.PartitionBy), s.sortKeys(over.OrderBy, inner.expr), call)
	if len(s.block.window.Specs) > maxWindows {
		diag.Bail(diag.Limitf(e.Span, "This SELECT has more than %d windows with different keys.", maxWindows))
	}
	call.Over = over
	if frame := inner.frame(over, spec); !f.Is(fn.IgnoresFrame) || call.Order != nil {
		call.Frame = &frame
	}
	for _, input := range slices.Concat(call.Inputs(), spec.Partition, plan.KeyExprs(spec.Order)) {
		if input != nil {
			call.Out.Contents |= input.Contents & plan.HasAggregate
		}
	}
	call.Out.Contents |= plan.HasWindow
	s.pinWindowCall(call, spec)
	window := fmt.Sprintf("over %p", spec)
	if frame := call.Frame; frame != nil {
		window += fmt.Sprint(frame.Unit, frame.Start.Kind, frame.End.Kind, frame.Exclude)
	}
	return s.addCall(&spec.Calls, call, window)
}

// spec finds or adds the select's window with these keys, so that its calls share one sort.
func (s scope) spec(partition []*plan.Expr, order []plan.SortKey, call *plan.Call) *plan.Spec {
	refuseVariables(slices.Concat(partition, plan.KeyExprs(order)), call.Syntax.Span)
	specs, depth := &s.block.window.Specs, s.block.depthOf(slices.Concat(call.Inputs(), partition, plan.KeyExprs(order)))
	if depth > 0 {
		s.Translation.Lacks = "a window inside another"
	}
	for _, spec := range *specs {
		if slices.Equal(spec.Partition, partition) && slices.Equal(spec.Order, order) && spec.Depth == depth {
			return spec
		}
	}
	*specs = append(*specs, &plan.Spec{Partition: partition, Order: order, Depth: depth, NullsLead: s.isSpark()})
	return (*specs)[len(*specs)-1]
}
