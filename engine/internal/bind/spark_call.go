package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (s scope) callValue(e *syntax.Call) sparkfn.Value {
	name := Fold(e.Name.Text)
	if name == "grouping" || name == "grouping_id" {
		v := sparkfn.Plain(s.grouping(e), e.Span.Text(s.Source), s.translated(e.Span), true)
		v.Type = spark.Of(map[bool]table.Kind{true: table.TinyInt, false: table.BigInt}[name == "grouping"])
		return v
	}
	if _, hasUnit := firstOr(e.Args).(*syntax.Literal); !hasUnit && (name == "timestampdiff" || name == "timestampadd") {
		diag.Bail(diag.At(e.Span, spark.Analysis.Errorf("UNRESOLVED_ROUTINE", "Cannot resolve routine `%s`.", name).Hintf("Its first argument is a unit, such as DAY or HOUR.")))
	}
	rule, inner := must(sparkfn.Lookup(name, s.Spark))(e.Name.Span), s
	if e.Over != nil {
		inner = s.in(inSparkWindow)
	} else if rule.Class == fn.Aggregate {
		inner = s.in(inAggregate)
	}
	c := &sparkfn.Call{
		Binder: &ruleBinder{scope: s, at: e.Span, call: e}, Session: s.Spark, Span: e.Span, Name: name, Args: inner.arguments(e),
		Distinct: e.Distinct, IgnoreNulls: e.Nulls == syntax.IgnoreNulls, Windowed: e.Over != nil,
	}
	s.checkSparkCall(e, rule, c)
	if e.Within {
		c.Within = mapped(e.OrderBy, func(item syntax.OrderItem) sparkfn.Key { return sparkfn.Key{Value: inner.value(item.Expr), Item: item} })
	}
	if e.Over == nil {
		v := rule.Apply(c)
		if e.Filter != nil {
			v.Name += " FILTER (WHERE " + s.wholes[e.Filter].Name + ")"
		}
		return v
	}
	if e.Over.Base.Text != "" && !e.Over.Bare && (e.Over.PartitionBy != nil || e.Over.OrderBy != nil || e.Over.Frame != nil) {
		s.onlyDuckDB(e.Over.Span, "(", "Spark cannot add to a named window. Write the window out in full.")
	}
	if slices.Contains(s.within, e) {
		c.Fail(spark.Analysis.Errorf("UNSUPPORTED_EXPR_FOR_OPERATOR", "The window `%s` is defined in terms of itself.", e.Over.Base.Text).
			Hintf("Compute the inner window in a subquery, and use its column."))
	}
	inner.within = append(slices.Clip(s.within), e)
	over := s.block.writeOut(e.Over)
	window := inner.sparkWindow(over)
	c.CheckWindow(rule, window)
	if window.Frame != nil {
		s.block.frames[over.Frame] = s.settledFrame(over.Frame, window.Frame)
	}
	v := rule.Apply(c)
	v.Name += " OVER " + window.Name(rule.Frame, c.FrameName)
	return v
}

// arguments binds a call's arguments. A * stands for no arguments in count(*), and else for all columns.
func (s scope) arguments(e *syntax.Call) (args []sparkfn.Value) {
	for i, arg := range e.Args {
		star, isStar := arg.(*syntax.Star)
		if !isStar {
			v := s.value(arg)
			if e.ArgNames != nil && e.ArgNames[i] != "" {
				v.Name, v.Label = v.Name+" AS "+e.ArgNames[i], e.ArgNames[i]
			}
			args = append(args, v)
			continue
		}
		if SameName(e.Name.Text, "count") && !e.Distinct && star.Table.Text == "" {
			continue
		}
		for _, f := range s.fields.listed(star.Table.Text) {
			v := sparkfn.Plain(f.expr, f.name, f.sql(syntax.DuckDB), true)
			v.Label = f.name
			args = append(args, v)
		}
	}
	return args
}

var nullSkippers = []string{"first", "first_value", "last", "last_value", "any_value", "lag", "lead", "nth_value"}

func (s scope) checkSparkCall(e *syntax.Call, rule *sparkfn.Rule, c *sparkfn.Call) {
	head := c.Name + "(" + strings.Join(mapped(c.Args, func(arg sparkfn.Value) string { return arg.Name }), ", ") + ")"
	switch {
	case e.Over != nil && rule.Class == fn.Scalar:
		c.Fail(spark.Analysis.Errorf("UNSUPPORTED_EXPR_FOR_WINDOW", `Expression "%s" not supported within a window function.`, head).
			Hintf("Only an aggregate or a window function takes a window. Put it straight on that function, and compute with the result afterwards."))
	case e.Over == nil && rule.Class == fn.Window:
		c.Fail(spark.Analysis.Errorf("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", `Window function "%s" requires an OVER clause.`, head).
			Hintf("It must be told which rows to look at: add .over(window), or OVER (…) in SQL."))
	case e.Over != nil && e.Filter != nil && !s.Spark.Lenient:
		c.Fail(spark.Analysis.Errorf("_LEGACY_ERROR_TEMP_1030", "Window aggregate function with filter predicate is not supported yet.").
			Hintf("Put the condition in the argument: sum(CASE WHEN … THEN x END)."))
	case e.Over != nil && s.clause == orderBy:
		c.Fail(spark.Analysis.Errorf("UNSUPPORTED_EXPR_FOR_OPERATOR", "A query operator contains one or more unsupported expressions.").
			Hintf("Spark cannot order by a window call. Give it a column of its own, and order by that."))
	case rule.Class != fn.Aggregate && (e.Distinct || e.Filter != nil), e.Nulls != syntax.NoTreatment && !slices.Contains(nullSkippers, c.Name):
		c.Fail(spark.Analysis.Errorf("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "The function `%s` does not support DISTINCT, FILTER or IGNORE NULLS as written.", c.Name).Hintf("Remove it."))
	case e.Over == nil && rule.Class == fn.Aggregate && slices.ContainsFunc(c.Args, func(arg sparkfn.Value) bool { return arg.Expr != nil && arg.Expr.Has(plan.HasVolatile) }):
		c.Fail(spark.Analysis.Errorf("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", `Non-deterministic expression in the arguments of "%s".`, head).
			Hintf("Give the value a column of its own first, and aggregate that."))
	case e.Within && !rule.Within:
		c.Fail(spark.Analysis.Errorf("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "The function `%s` does not support WITHIN GROUP.", c.Name).Hintf("Sort its array afterwards, with sort_array."))
	case e.OrderBy != nil && !e.Within:
		s.onlyDuckDB(e.OrderBy[0].Span, "ORDER", "Spark has no ORDER BY among a call's arguments. Sort the array afterwards, with sort_array.")
	case e.ArgNames != nil && c.Name != "struct":
		unsupported(e.Span, "named arguments in Spark SQL")
	}
	if e.Over != nil {
		s.clause.permit(plan.HasWindow, e.Span)
	}
}

func (s scope) sparkWindow(over *syntax.Window) *sparkfn.Window {
	window := &sparkfn.Window{Partition: mapped(over.PartitionBy, s.value), Items: over.OrderBy}
	for _, item := range over.OrderBy {
		window.Order = append(window.Order, s.value(item.Expr))
	}
	frame := over.Frame
	if frame == nil {
		return window
	}
	if frame.Unit == syntax.Groups {
		s.onlyDuckDB(frame.Span, "GROUPS", "Spark has no GROUPS. Number the groups with dense_rank in a subquery, and use RANGE along that number.")
	}
	if frame.Exclude != syntax.ExcludeNoOthers {
		s.onlyDuckDB(frame.Span, "EXCLUDE", "Spark has no EXCLUDE. Take the row's own value away from the aggregate, or add a frame before the row to one after it.")
	}
	window.Frame = &sparkfn.Frame{Unit: frame.Unit}
	for i, bound := range []syntax.Bound{frame.Start, frame.End} {
		if window.Frame.Bounds[i].Kind = bound.Kind; bound.Offset != nil {
			window.Frame.Bounds[i].Offset = new(s.value(bound.Offset))
		}
	}
	return window
}

// settledFrame is a written frame with the bounds that Spark means by it.
func (s scope) settledFrame(written *syntax.Frame, settled *sparkfn.Frame) *syntax.Frame {
	frame, texts := *written, [2]string{}
	for i, bound := range []*syntax.Bound{&frame.Start, &frame.End} {
		bound.Kind, texts[i] = settled.Bounds[i].Kind, settled.Bounds[i].Kind.String()
		if offset := settled.Bounds[i].Offset; offset != nil {
			bound.Offset, texts[i] = s.stand(diag.Span{}, *offset), offset.SQL+" "+texts[i]
		}
	}
	s.translate(written.Span, frame.Unit.String()+" BETWEEN "+texts[0]+" AND "+texts[1])
	return &frame
}

// Framed implements sparkfn.Binder.
func (r *ruleBinder) Framed(call sparkfn.Framed) sparkfn.Value {
	e, f := *r.call, call.Func
	if f == nil {
		f = r.function(syntax.Name{Node: e.Node, Text: call.Name})
	}
	e.Args, e.Distinct, e.Nulls = nil, call.Distinct, syntax.NoTreatment
	if e.Within && !call.Ordered {
		e.OrderBy = nil
	}
	e.Within, r.variant = false, call.Variant
	var v sparkfn.Value
	hold := func(at diag.Span, value sparkfn.Value) syntax.Expr {
		node := &syntax.Positional{Node: syntax.Node{Span: at}}
		r.given[node], v.Lacks = value.Expr, cmp.Or(v.Lacks, value.Lacks)
		return node
	}
	place := func(i int) diag.Span {
		if i < len(r.call.Args) {
			return r.call.Args[i].Pos()
		}
		return e.Name.Span
	}
	args := mapped(call.Args, func(arg sparkfn.Value) string { return arg.SQL })
	for i, arg := range call.Args {
		e.Args = append(e.Args, hold(place(i), arg))
	}
	if len(args) == 0 && f.Class == fn.Aggregate {
		args = []string{"*"}
	}
	inside, after := strings.Join(args, ", "), ""
	if call.Distinct {
		inside = "DISTINCT " + inside
	}
	if only := r.filterOf(&e, call.Only); only != nil {
		e.Filter, after = hold(place(0), *only), " FILTER (WHERE "+only.SQL+")"
	}
	if call.IgnoreNulls {
		e.Nulls = syntax.IgnoreNulls
	}
	if e.Over == nil {
		v.Expr = r.aggregateCall(&e, f)
	} else {
		v.Expr = r.windowCall(&e, f)
		after += " OVER " + r.translated(e.Over.Span)
	}
	if n := len(e.OrderBy); n > 0 {
		inside += " ORDER BY " + r.translated(e.OrderBy[0].Span.To(e.OrderBy[n-1].Span))
	}
	if call.IgnoreNulls {
		inside += " IGNORE NULLS"
	}
	v.SQL = call.Name + "(" + inside + ")" + after
	return v
}

// filterOf joins a call's own FILTER with the one that its rule asks for.
func (r *ruleBinder) filterOf(e *syntax.Call, only *sparkfn.Value) *sparkfn.Value {
	if e.Filter == nil {
		return only
	}
	r.in(inAggregate).expr(e.Filter)
	written := r.wholes[e.Filter]
	if only == nil {
		return &written
	}
	return new(r.sparkCall(e.Span, "AND", written, *only).Operator())
}

// depthOf counts the windows that must be computed, one after another, before some expressions can be.
func (blk *Block) depthOf(inputs []*plan.Expr) (depth int) {
	plan.Visit(inputs, func(e *plan.Expr) bool {
		if !e.Has(plan.HasWindow) {
			return false
		}
		for _, spec := range blk.window.Specs {
			if slices.ContainsFunc(spec.Calls, func(call *plan.Call) bool { return call.Out == e }) {
				depth = max(depth, spec.Depth+1)
			}
		}
		return true
	})
	return depth
}
