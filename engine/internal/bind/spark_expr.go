package bind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// In Spark's dialect, names are resolved and queries are built as in DuckDB's. Only
// expressions go another way: through the rules of package sparkfn, which give each
// its type, its plan, its name and its text for DuckDB. Those texts, put in the places
// of what was written, are the statement's translation.

func (b *binder) isSpark() bool { return b.Dialect == syntax.Spark }

// sparkExpr binds a whole expression of a clause.
func (s scope) sparkExpr(e syntax.Expr) *plan.Expr {
	c := s.sparkCall(e.Pos(), "")
	v := c.Firm(s.value(e))
	if isFilter := s.clause == where || s.clause == having || s.clause == joinOn; isFilter && v.Type.Kind != table.Boolean && v.Type.Kind != table.Null {
		c.Mismatch("FILTER_NOT_BOOLEAN", v.Name, `Filter expression "`+v.Name+`" of type "`+v.Type.SQL()+`" is not a boolean.`, "Compare the value with something, as in x > 0.")
	}
	s.translate(e.Pos(), v.SQL)
	s.wholes[e], s.Translation.Lacks = v, cmp.Or(s.Translation.Lacks, v.Lacks)
	return s.annotated(v)
}

// annotated gives a value's plan with its Spark type on it. Plans are shared, so one that already has another type is wrapped.
func (b *binder) annotated(v sparkfn.Value) *plan.Expr {
	e := v.Expr
	switch {
	case e.Op == plan.Const:
		e = b.share(&plan.Expr{Op: plan.Const, Type: e.Type, Value: e.Value, Span: e.Span}, fmt.Sprintf("%s%#v", b.identify(e), v.Type))
	case sparkfn.TypeOf(e).Equal(v.Type) && (e.Spark != nil || e.Op == plan.Column):
		return e
	case e.Spark != nil || e.Op == plan.Column && !e.Has(restricted):
		same := func(_ int, args []*table.Column) (*table.Column, error) { return args[0], nil }
		e = b.share(&plan.Expr{Op: plan.Apply, Name: "CAST", Type: e.Type, Span: e.Span, Args: []*plan.Expr{e}, Kernel: same}, fmt.Sprintf("%#v", v.Type))
	}
	e.Spark = &v.Type
	return e
}

func (s scope) sparkCall(at diag.Span, name string, args ...sparkfn.Value) *sparkfn.Call {
	return &sparkfn.Call{Binder: &ruleBinder{scope: s, at: at}, Session: s.Spark, Span: at, Name: name, Args: args}
}

func (s scope) value(e syntax.Expr) sparkfn.Value {
	switch e := e.(type) {
	case *syntax.Literal:
		return s.sparkCall(e.Span, "").Literal(e)
	case *syntax.Column:
		return s.columnValue(e)
	case *syntax.Positional:
		s.onlyDuckDB(e.Span, "#", "Write the column's name.")
		return sparkfn.Plain(s.positional(e).expr, "", e.Span.Text(s.Source), true)
	case *syntax.Operator:
		if in, ok := e.Args[0].(*syntax.Subquery); ok && e.Op == "NOT" {
			return s.sparkCall(e.Span, e.Op, s.subqueryValue(in, true)).Operator()
		}
		return s.sparkCall(e.Span, e.Op, mapped(e.Args, s.value)...).Operator()
	case *syntax.Call:
		return s.callValue(e)
	case *syntax.Cast:
		return s.sparkCall(e.Span, "").Cast(s.value(e.Expr), must(spark.ParseType(e.Type.Name))(cmp.Or(e.Type.Span, e.Span)), e.Try)
	case *syntax.Case:
		return s.caseValue(e)
	case *syntax.Subquery:
		return s.subqueryValue(e, false)
	case *syntax.Lambda:
		return s.lambdaValue(e)
	}
	diag.Bail(diag.At(e.Pos(), spark.Analysis.Errorf("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*'.").Hintf("Name the columns here.")))
	return sparkfn.Value{}
}

func (s scope) columnValue(ref *syntax.Column) sparkfn.Value {
	if v, ok := s.lambda.find(ref.Parts[0].Text); ok {
		for _, part := range ref.Parts[1:] {
			v = s.sparkCall(ref.Span, "").Field(v, part.Text)
		}
		return v
	}
	n := 1 // the parts that name a column; the rest are fields
	for around := &s; len(ref.Parts) > 1; around = &around.outer.scope {
		if around.fields.find(ref.Parts[0].Text, ref.Parts[1].Text, ref.Span) != nil {
			n = 2
		}
		if around.outer == nil {
			break
		}
	}
	name := ref.Parts[n-1].Text
	isAlias := n == 1 && s.block != nil && s.block.byAlias[Fold(name)] != nil && s.fields.find("", name, ref.Span) == nil
	var e *plan.Expr
	if isTable := n == 1 && !isAlias && len(s.fields.listed(name)) > 0 && s.fields.find("", name, ref.Span) == nil; !isTable && (!isAlias || s.clause != where) {
		e = s.resolve(&syntax.Column{Node: ref.Node, Parts: ref.Parts[:n]})
	}
	switch {
	case e == nil && len(ref.Parts) == 1 && slices.Contains(bareFunctions, Fold(name)):
		return s.callValue(&syntax.Call{Node: ref.Node, Name: ref.Parts[0]})
	case e == nil:
		diag.Bail(s.unresolved(ref))
	case isAlias && s.clause == inSparkWindow:
		diag.Bail(diag.At(ref.Span, spark.Analysis.Errorf("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW",
			"The feature is not supported: Referencing a lateral column alias `%s` in window expression.", name).
			Hintf("In Spark a window cannot read an alias of its own SELECT. Repeat the expression, or compute it in a subquery.")))
	}
	s.checkUnique(e, ref)
	sql := mapped(ref.Parts[:n], func(part syntax.Name) string { return syntax.DuckDB.Identifier(part.Text) })
	v := sparkfn.Plain(e, name, strings.Join(sql, "."), true)
	for _, part := range ref.Parts[n:] {
		v = s.sparkCall(ref.Span, "").Field(v, part.Text)
	}
	v.Label = ref.Parts[len(ref.Parts)-1].Text
	return v
}

// unresolved is Spark's error for an unknown column, which lists the nearest five.
func (s scope) unresolved(ref *syntax.Column) error {
	name := strings.Join(mapped(ref.Parts, func(part syntax.Name) string { return part.Text }), "`.`")
	known := mapped(s.fields.listed(""), func(f field) string { return f.name })
	slices.Sort(known)
	slices.SortStableFunc(known, func(a, b string) int { return diag.Distance(a, name) - diag.Distance(b, name) })
	const cause = "A column, variable, or function parameter with name `%s` cannot be resolved."
	err := spark.Analysis.Errorf("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", cause, name)
	if len(known) > 0 {
		err = spark.Analysis.Errorf("UNRESOLVED_COLUMN.WITH_SUGGESTION", cause+" Did you mean one of the following? [`%s`].", name, strings.Join(known[:min(len(known), 5)], "`, `"))
	}
	if err.Span, err.Hint = ref.Span, "Check its spelling, and that an earlier step has not dropped or renamed it."; s.block != nil && s.block.byAlias[Fold(name)] != nil {
		err.Hint = "WHERE runs before the SELECT list, so it cannot read an alias. Filter in an outer query."
	}
	return err
}

func (s scope) caseValue(e *syntax.Case) sparkfn.Value {
	var conditions, values []sparkfn.Value
	for _, when := range e.Whens {
		condition := s.value(when.If)
		if e.Operand != nil {
			condition = s.sparkCall(when.If.Pos(), "=", s.value(e.Operand), condition).Operator()
		}
		conditions, values = append(conditions, condition), append(values, s.value(when.Then))
	}
	if e.Else != nil {
		values = append(values, s.value(e.Else))
	}
	return s.sparkCall(e.Span, "casewhen").Case(conditions, values)
}

func (s scope) subqueryValue(e *syntax.Subquery, isNegated bool) sparkfn.Value {
	bare, left := *e, sparkfn.Value{}
	if e.Left != nil {
		left = s.value(e.Left)
		if row, ok := e.Left.(*syntax.Call); ok && row.Name.Text == "row" { // it is compared column by column
			parts := mapped(mapped(row.Args, s.value), s.sparkCall(row.Span, "").Firm)
			left.Expr = s.operate("row", row.Span, mapped(parts, func(part sparkfn.Value) *plan.Expr { return part.Expr })...)
			left.SQL = "(" + strings.Join(mapped(parts, func(part sparkfn.Value) string { return part.SQL }), ", ") + ")"
		}
		bare.Left = s.stand(e.Left.Pos(), left)
	}
	bound := s.subquery(&bare)
	outer := "(" + strings.Join(mapped(bound.Subquery.Params, func(param *plan.Expr) string { return param.Name }), ", ") + ")"
	v, output := sparkfn.Plain(bound, "exists"+outer, s.translated(e.Span), e.Left == nil), sparkfn.TypeOf(bound.Subquery.Query.Outputs[0])
	switch v.Type.Nullable = false; {
	case e.Kind == syntax.Scalar:
		v.Name, v.Type = "scalarsubquery"+outer, output.OrNull(true)
	case e.Left != nil:
		v.SQL = left.Operand() + " IN (" + s.translated(e.Query.Span) + ")" // the span may take in a NOT
		v.Name, v.Type.Nullable = "("+left.Name+" IN (listquery"+outer+"))", left.Type.Nullable || output.Nullable
		if v.Type.Nullable && s.clause != where {
			v = s.sparkCall(e.Span, "").Decided(v, isNegated)
		}
	}
	return v
}

// stand makes a node that stands for a value already bound, for the parts of the binder that both dialects share.
func (b *binder) stand(at diag.Span, v sparkfn.Value) syntax.Expr {
	node := &syntax.Positional{Node: syntax.Node{Span: at}}
	b.given[node], b.Translation.Lacks = v.Expr, cmp.Or(b.Translation.Lacks, v.Lacks)
	b.translate(at, v.SQL)
	return node
}

// ruleBinder binds what the rules of one expression ask for, all at that expression's place.
type ruleBinder struct {
	scope
	at   diag.Span
	call *syntax.Call // if the expression is a call
}

// Template implements sparkfn.Binder.
func (r *ruleBinder) Template(tree syntax.Expr, holes map[syntax.Expr]*plan.Expr) *plan.Expr {
	b := r.binder
	given, source := b.given, b.Source
	b.given, b.Dialect, b.Source, b.place = holes, syntax.DuckDB, "", r.at
	e, err := func() (_ *plan.Expr, err error) {
		defer diag.Catch(&err)
		return scope{binder: b, clause: constants}.expr(tree), nil
	}()
	b.given, b.Dialect, b.Source, b.place = given, syntax.Spark, source, diag.Span{}
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Kind == diag.Invalid {
		// The rule has accepted the arguments, so Spark would.
		err = diag.Unsupportedf(r.at, "this use of %s", phrase.Code(r.at.Text(source)))
	}
	if err != nil {
		diag.Bail(diag.Move(r.at, err))
	}
	return e
}

// Kernel implements sparkfn.Binder.
func (r *ruleBinder) Kernel(name string, result table.Type, kernel fn.Kernel, pure bool, args []*plan.Expr) *plan.Expr {
	e := &plan.Expr{Op: plan.Apply, Name: "spark " + name, Type: result, Span: r.at, Args: args, Kernel: kernel}
	if pure {
		return r.fold(e)
	}
	return r.share(e, "")
}

// Series implements sparkfn.Binder.
func (r *ruleBinder) Series(name string, result table.Type, kernel fn.Kernel) *plan.Expr {
	if r.lambda != nil || r.clause == joinOn || r.outer != nil {
		unsupported(r.at, "%s in a lambda, a join's ON or a subquery", name)
	}
	return r.share(&plan.Expr{Op: plan.Apply, Name: "spark " + name, Type: result, Span: r.at, Contents: plan.HasVolatile, Kernel: kernel}, r.unique())
}

// Variable implements sparkfn.Binder.
func (r *ruleBinder) Variable(name string, typ table.Type) *plan.Expr {
	// Inside braces DuckDB takes a column for a parameter of the same name, so no parameter gets a column's.
	for slices.ContainsFunc(r.fields, func(f field) bool { return SameName(f.name, name) }) || r.lambda.binds(name) {
		name += "_"
	}
	return r.variable(name, typ)
}

// Rule implements sparkfn.Binder.
func (r *ruleBinder) Rule(name string) *sparkfn.Rule {
	return must(sparkfn.Lookup(name, spark.Session{}))(r.at)
}

// Unnest implements sparkfn.Binder.
func (r *ruleBinder) Unnest(list *plan.Expr) *plan.Expr {
	if r.clause.permit(plan.HasUnnest, r.at); r.block.unnest.Lists != nil {
		unsupported(r.at, "two generators in one SELECT")
	}
	if !slices.ContainsFunc(r.block.items, func(it *item) bool { return it.syntax == syntax.Expr(r.call) }) {
		diag.Bail(diag.At(r.at, spark.Analysis.Errorf("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "The generator is not supported: nested in expressions.").
			Hintf("Give it a column of its own first, and compute with that column.")))
	}
	node := &syntax.Positional{Node: syntax.Node{Span: r.at}}
	r.given[node] = list
	return r.unnest(&syntax.Call{Node: node.Node, Args: []syntax.Expr{node}})
}
