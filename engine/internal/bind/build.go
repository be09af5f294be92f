package bind

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file makes typed expressions out of typed expressions.

// maxDepth bounds what aliases that build on each other can nest.
const maxDepth = 4000

func itoa(n int) string { return strconv.Itoa(n) }

func newColumn(name string, typ table.Type, at diag.Span) *plan.Expr {
	return &plan.Expr{Op: plan.Column, Name: name, Type: typ, Span: at, Contents: plan.HasColumn}
}

// identify spells out which expressions these are, for use in a key.
func (b *binder) identify(exprs ...*plan.Expr) string {
	var key []byte
	for _, e := range exprs {
		if _, known := b.ids[e]; !known {
			b.ids[e] = len(b.ids)
		}
		key = append(strconv.AppendInt(key, int64(b.ids[e]), 36), ' ')
	}
	return string(key)
}

// share returns the one expression that is written as e is.
func (b *binder) share(e *plan.Expr, detail string) *plan.Expr {
	e.Span = cmp.Or(b.place, e.Span)
	depth := 0
	for _, arg := range e.Args {
		e.Contents, depth = e.Contents|arg.Contents, max(depth, b.depths[arg]+1)
	}
	e.Free = freeIn(e)
	if depth > maxDepth {
		diag.Bail(diag.Limitf(e.Span, "This expression is nested more than %d deep, counting the aliases in it.", maxDepth))
	}
	key := itoa(int(e.Op)) + e.Name + "(" + b.identify(e.Args...) + ")" + e.Type.String() + ":" + detail
	if earlier, ok := b.interned[key]; ok {
		return earlier
	}
	if b.interned[key] = e; depth > 0 {
		b.depths[e] = depth
	}
	return e
}

// unique is a detail that makes an expression unlike any other.
func (b *binder) unique() string { return itoa(len(b.interned)) }

func (b *binder) constant(value *table.Column, literal bool, at diag.Span) *plan.Expr {
	detail := strconv.FormatBool(literal) + strconv.FormatBool(value.IsNull(0)) + value.String(0)
	return b.share(&plan.Expr{Op: plan.Const, Type: value.Type(), Value: value.Repeat(0, 1), Literal: literal, Span: at}, detail)
}

func (b *binder) null(typ table.Type, at diag.Span) *plan.Expr {
	return b.constant(table.Nulls(typ, 1), false, at)
}

func argOf(e *plan.Expr) fn.Arg {
	arg := fn.Arg{Type: e.Type, Const: e.Value, Literal: e.Literal}
	if e.Op == plan.Column || e.Op == plan.Param {
		arg.Name = e.Name
	}
	return arg
}

// unfolded functions can give far more than they are given, which is no work for a binder.
var unfolded = []string{"range", "generate_series", "repeat", "lpad", "rpad"}

// fold computes a call of constants now. One that fails is left to fail when,
// and if, it is reached.
func (b *binder) fold(e *plan.Expr) *plan.Expr {
	if slices.Contains(unfolded, e.Name) || !allConstant(e.Args) {
		return b.share(e, "")
	}
	value, err := e.Kernel(1, valuesOf(e.Args))
	if err != nil {
		return b.share(e, "")
	}
	return b.constant(value.As(e.Type), false, e.Span)
}

func (b *binder) cast(e *plan.Expr, to table.Type) *plan.Expr { return b.convert(e, to, false, e.Span) }

func (b *binder) convert(e *plan.Expr, to table.Type, try bool, at diag.Span) *plan.Expr {
	if e.Type.Equal(to) {
		return e
	}
	if !fn.CanCast(e.Type, to) {
		fail(at, "%s cannot be cast to %s.", e.Type, to)
	}
	name := "CAST"
	if try {
		name = "TRY_CAST"
	}
	return b.fold(&plan.Expr{Op: plan.Apply, Name: name, Type: to, Span: at, Args: []*plan.Expr{e},
		Kernel: func(_ int, args []*table.Column) (*table.Column, error) { return fn.Cast(args[0], to, try) }})
}

// settle applies a function's type rule and casts the arguments as it asks.
func (b *binder) settle(f *fn.Func, args []*plan.Expr, names []string, at diag.Span) (fn.Bound, []*plan.Expr) {
	call := fn.Call{Func: f, Args: mapped(args, argOf), Now: b.Now}
	for i, name := range names {
		if name != "" {
			call.Args[i].Name = name
		}
	}
	bound := must(f.Bind(call))(at)
	cast := make([]*plan.Expr, len(args))
	for i, arg := range args {
		cast[i] = b.cast(arg, bound.Args[i])
	}
	return bound, cast
}

func (b *binder) apply(f *fn.Func, args []*plan.Expr, names []string, at diag.Span) *plan.Expr {
	bound, args := b.settle(f, args, names, at)
	e := &plan.Expr{Op: plan.Apply, Name: f.Name, Type: bound.Result, Span: at, Args: args, Kernel: bound.Scalar}
	if f.Is(fn.Volatile) {
		b.Volatile, e.Contents = f.Name, plan.HasVolatile
		return b.share(e, b.unique())
	}
	if f.Name == "IN" && len(args) > longList && args[0].Type.Fields == nil && allConstant(args[1:]) {
		set := table.Concat(valuesOf(args[1:])...)
		return b.share(&plan.Expr{Op: plan.Among, Name: f.Name, Type: e.Type, Span: at, Args: args[:1], Set: set}, b.identify(args[1:]...))
	}
	return b.fold(e)
}

// longList is the length from which IN sorts its constants, and no longer tries each in turn.
const longList = 12

func allConstant(exprs []*plan.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return e.Op != plan.Const })
}

func valuesOf(constants []*plan.Expr) []*table.Column {
	return mapped(constants, func(e *plan.Expr) *table.Column { return e.Value })
}

// operate applies an operator, or a function that the binder itself calls for.
func (b *binder) operate(name string, at diag.Span, args ...*plan.Expr) *plan.Expr {
	f, ok := fn.Lookup(name)
	if !ok {
		unsupported(at, "the operator %s", name)
	}
	return b.apply(f, args, nil, at)
}

// unify casts values to the type that holds them all.
func (b *binder) unify(values []*plan.Expr, at diag.Span) []*plan.Expr {
	common := must(fn.Common(mapped(values, argOf)...))(at)
	return mapped(values, func(value *plan.Expr) *plan.Expr { return b.cast(value, common) })
}

func (b *binder) truth(e *plan.Expr) *plan.Expr { return b.cast(e, table.Boolean.Type()) }

// choose is a CASE. There is one more value than conditions.
func (b *binder) choose(conditions, values []*plan.Expr, at diag.Span) *plan.Expr {
	values = b.unify(values, at)
	var args []*plan.Expr
	for i, condition := range conditions {
		args = append(args, b.truth(condition), values[i])
	}
	return b.share(&plan.Expr{Op: plan.Case, Type: values[0].Type, Span: at, Args: append(args, values[len(conditions)])}, "")
}

func (b *binder) coalesce(values []*plan.Expr, at diag.Span) *plan.Expr {
	values = b.unify(values, at)
	return b.share(&plan.Expr{Op: plan.Coalesce, Type: values[0].Type, Span: at, Args: values}, "")
}

// conjuncts splits a condition at its ANDs. An equality that every branch of an OR asks for is listed too, for a join to use.
func (b *binder) conjuncts(condition *plan.Expr) (parts []*plan.Expr) {
	for _, part := range operands("AND", b.truth(condition)) {
		if branches := operands("OR", part); len(branches) > 1 {
			common, _ := split(operands("AND", branches[0]), (*plan.Expr).IsEquality)
			for i := 1; i < len(branches) && common != nil; i++ {
				asked := operands("AND", branches[i])
				common, _ = split(common, func(e *plan.Expr) bool { return slices.Contains(asked, e) })
			}
			parts = append(parts, common...)
		}
		parts = append(parts, part)
	}
	return parts
}

// operands lists what a chain of one operator joins.
func operands(operator string, chain *plan.Expr) (parts []*plan.Expr) {
	plan.Visit([]*plan.Expr{chain}, func(e *plan.Expr) bool {
		isLink := e.Op == plan.Apply && e.Name == operator
		if !isLink {
			parts = append(parts, e)
		}
		return isLink
	})
	return parts
}
