package query

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Named is the column that a name such as "a.b", "`a.b`" or "a.*" stands for.
func (env *Env) Named(text string) *Expr {
	var parts []string
	var part strings.Builder
	quoted, wellFormed := false, true
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '`' && quoted && strings.HasPrefix(text[i+1:], "`"):
			part.WriteByte(c)
			i++
		case c == '`':
			wellFormed = wellFormed && pick(quoted, i+1 == len(text) || text[i+1] == '.', part.Len() == 0)
			quoted = !quoted
		case c == '.' && !quoted:
			wellFormed = wellFormed && i > 0 && text[i-1] != '.' && i+1 < len(text)
			parts = append(parts, part.String())
			part.Reset()
		default:
			part.WriteByte(c)
		}
	}
	if quoted || !wellFormed {
		env.Fail(spark.Analysis.Errorf("INVALID_ATTRIBUTE_NAME_SYNTAX", "Syntax error in the attribute name: %s.", text).
			Hintf("Put a name that has a dot in it in backquotes."))
	}
	if text == "*" || strings.HasSuffix(text, ".*") {
		return built(Expr{Kind: Star, Parts: parts})
	}
	return built(Expr{Kind: Name, Parts: append(parts, part.String())})
}

// reader turns SQL into expressions that keep its text, with holes where columns and tables are named.
type reader struct {
	env    *Env
	source string
	tokens []syntax.Token
	extra  map[string]*Frame // by name in lower case
	bound  map[string]*Expr  // the variables of the lambdas around, likewise
}

// Statement parses a statement, with errors as Spark's.
func (env *Env) Statement(sql string) syntax.Statement {
	if strings.Contains(sql, mark) {
		env.Fail(diag.Unsupportedf(diag.Span{}, "text with a NUL in it"))
	}
	spans := syntax.Spark.Split(sql)
	if len(spans) != 1 {
		env.Fail(spark.Parse.Errorf(pick(len(spans) == 0, "PARSE_EMPTY_STATEMENT", "PARSE_SYNTAX_ERROR"), "Syntax error: expected one statement, and found %d.", len(spans)).
			Hintf("Give each statement a call of spark.sql of its own."))
	}
	tree, err := syntax.Spark.Parse(sql, spans[0])
	if err != nil {
		env.Fail(env.Session.Reword(err, spark.Parse))
	}
	return tree
}

// severalNames matches a call with a name for each of its columns.
var severalNames = regexp.MustCompile(`(?is)^(.*\))\s*AS\s*\(((?:\s*(?:\w+|` + "`[^`,]+`" + `)\s*,?)+)\)\s*$`)

// Parse reads an expression, perhaps with an alias, as expr and selectExpr do.
func (env *Env) Parse(text string) *Expr {
	if match := severalNames.FindStringSubmatch(text); match != nil {
		if e := env.Parse(match[1]); e.GivesColumns() {
			return e.AsSeveral(Map(strings.Split(match[2], ","), func(name string) string { return strings.Trim(strings.TrimSpace(name), "`") }))
		}
	}
	source := "SELECT " + text
	var sel *syntax.Select
	if q, ok := env.Statement(source).(*syntax.Query); ok {
		sel, _ = q.Body.(*syntax.Select)
		if sel == nil || len(sel.Items) != 1 || sel.Distinct || sel.Items[0].Span.End != q.Span.End {
			sel = nil
		}
	}
	if sel == nil {
		env.Fail(spark.Parse.Errorf("PARSE_SYNTAX_ERROR", "Syntax error: %s is not one expression.", text).
			Hintf("Give each expression as a string of its own. To sort downwards, write desc(\"x\")."))
	}
	r := &reader{env: env, source: source, tokens: syntax.Spark.Tokens(source)}
	e := r.expr(sel.Items[0].Expr)
	if alias := sel.Items[0].Alias; alias.Span != (diag.Span{}) {
		return e.As(alias.Text)
	}
	return e
}

func nameText(name syntax.Name) string { return name.Text }

func (r *reader) expr(node syntax.Expr) *Expr {
	switch node := node.(type) {
	case *syntax.Column:
		parts := Map(node.Parts, nameText)
		if variable, ok := r.bound[strings.ToLower(parts[0])]; ok {
			return withFields(variable, parts[1:])
		}
		return built(Expr{Kind: Name, Parts: parts})
	case *syntax.Lambda:
		inner := *r
		inner.bound = map[string]*Expr{}
		maps.Copy(inner.bound, r.bound)
		variables := Map(node.Params, func(name syntax.Name) *Expr {
			inner.bound[strings.ToLower(name.Text)] = NewVariable()
			return inner.bound[strings.ToLower(name.Text)]
		})
		return NewLambda(variables, inner.expr(node.Body))
	case *syntax.Star:
		except := Map(node.Exclude, func(c *syntax.Column) *Expr { return r.expr(c) })
		return built(Expr{Kind: Star, Parts: pick(node.Table.Text == "", nil, []string{node.Table.Text}), Args: except})
	case *syntax.Subquery:
		if node.Left == nil {
			return r.query(node.Span, node.Query)
		}
	case *syntax.Call:
		if node.Over != nil && node.Over.Base.Text == "" {
			return r.over(node)
		}
	}
	return r.form(node, node.Pos())
}

func (r *reader) over(call *syntax.Call) *Expr {
	window := Window{Partition: Map(call.Over.PartitionBy, r.expr)}
	for _, key := range call.Over.OrderBy {
		descending := key.Direction == syntax.Descending
		window.Order = append(window.Order, r.expr(key.Expr).Sorted(descending, pick(key.Nulls == syntax.NoNullOrder, !descending, key.Nulls == syntax.NullsFirst)).
			NullsStated(key.Nulls != syntax.NoNullOrder))
	}
	if frame := call.Over.Frame; frame != nil {
		window.Bounds = &Bounds{text: frame.Span.Text(r.source)}
	}
	head, span := *call, call.Span
	head.Over = nil
	for _, token := range r.tokens {
		if token.Span.End <= call.Over.Span.Start && strings.EqualFold(token.Span.Text(r.source), "OVER") {
			span.End = span.Start + len(strings.TrimRight(r.source[span.Start:token.Span.Start], " \t"))
		}
	}
	return r.form(&head, span).Over(window)
}

// form keeps the text at span, with holes for the columns, calls and subqueries in it.
func (r *reader) form(root syntax.Expr, span diag.Span) *Expr {
	type hole struct {
		span diag.Span
		expr *Expr
	}
	var holes []hole
	syntax.Walk(root, func(node syntax.Expr) bool {
		switch node := node.(type) {
		case *syntax.Column, *syntax.Lambda:
		case *syntax.Star:
			if call, ok := root.(*syntax.Call); ok && strings.EqualFold(call.Name.Text, "count") {
				return false
			}
		case *syntax.Call:
			if node == root || node.Span == span || !strings.HasPrefix(r.source[node.Span.Start:], node.Name.Text) {
				return true
			}
		case *syntax.Subquery:
			if node.Left != nil {
				holes = append(holes, hole{node.Query.Span, r.query(node.Query.Span, node.Query)})
				return true
			}
		default:
			return true
		}
		holes = append(holes, hole{node.Pos(), r.expr(node)})
		return false
	})
	slices.SortFunc(holes, func(a, b hole) int { return cmp.Compare(a.span.Start, b.span.Start) })
	holes = slices.CompactFunc(holes, func(a, b hole) bool { return a.span == b.span })
	e := Expr{level: Atom, first: Atom, rest: Atom, Args: Map(holes, func(h hole) *Expr { return h.expr })}
	e.Parts = r.around(span, Map(holes, func(h hole) diag.Span { return h.span }))
	switch root := root.(type) {
	case *syntax.Call:
		// These are taken apart later, so each argument must be an expression of its own.
		if e.Func = strings.ToLower(root.Name.Text); e.Func == "struct" || e.Func == "stack" || e.Func == "json_tuple" || e.Func == "map" {
			return Call(e.Func, r.fields(root)...)
		}
	case *syntax.Literal, *syntax.Cast, *syntax.Case:
	default:
		e.level = Any
	}
	return built(e)
}

func (r *reader) fields(call *syntax.Call) []*Expr {
	fields := Map(call.Args, r.expr)
	for i, name := range call.ArgNames {
		if name != "" {
			fields[i] = fields[i].As(name)
		}
	}
	return fields
}

// around gives the text at span between some holes, without the margin that its lines share.
func (r *reader) around(span diag.Span, holes []diag.Span) []string {
	edits := Map(holes, func(hole diag.Span) syntax.Edit { return syntax.Edit{Span: hole, Text: holeMark} })
	if strings.Contains(span.Text(r.source), "\n") {
		for _, token := range r.tokens {
			if text := token.Span.Text(r.source); strings.Contains(text, "\n") && (token.Kind == syntax.StringToken || token.Kind == syntax.QuotedNameToken) {
				edits = append(edits, syntax.Edit{Span: token.Span, Text: strings.ReplaceAll(text, "\n", breakMark)})
			}
		}
	}
	text := syntax.Splice(r.source, span, edits)
	if margin := r.source[strings.LastIndex(r.source[:span.Start], "\n")+1 : span.Start]; strings.TrimSpace(margin) == "" {
		text = strings.ReplaceAll(text, "\n"+margin, "\n")
	}
	return strings.Split(text, holeMark)
}

// tableUse is a table or a view that SQL reads.
type tableUse struct {
	name    string
	span    diag.Span
	aliased bool
	frame   *Frame
}

// query keeps the text at span, with holes for the tables that q reads.
func (r *reader) query(span diag.Span, q *syntax.Query) *Expr {
	var uses []tableUse
	eachTable(q, nil, func(ref *syntax.TableRef) {
		frame, ok := r.extra[strings.ToLower(ref.Name.Text)]
		if !ok {
			frame = r.env.table(ref.Name.Text, ref.Name.Span)
		}
		uses = append(uses, tableUse{ref.Name.Text, ref.Name.Span, ref.Alias.Name.Text != "", frame})
	})
	slices.SortFunc(uses, func(a, b tableUse) int { return cmp.Compare(a.span.Start, b.span.Start) })
	uses = slices.CompactFunc(uses, func(a, b tableUse) bool { return a.span == b.span })
	return built(Expr{Kind: subquery, tree: q, source: r.source, uses: uses, Parts: r.around(span, Map(uses, func(use tableUse) diag.Span { return use.span }))})
}

// eachTable visits the tables below a node that are not among the CTEs in scope.
func eachTable(node any, ctes []string, visit func(*syntax.TableRef)) {
	within := func(exprs ...syntax.Expr) {
		for _, e := range exprs {
			syntax.Walk(e, func(e syntax.Expr) bool {
				if sub, ok := e.(*syntax.Subquery); ok {
					eachTable(sub.Query, ctes, visit)
				}
				return true
			})
		}
	}
	switch node := node.(type) {
	case *syntax.Query:
		for _, cte := range node.With {
			outer := ctes
			ctes = append(slices.Clip(ctes), strings.ToLower(cte.Name.Text))
			eachTable(cte.Query, pick(node.Recursive, ctes, outer), visit)
		}
		eachTable(node.Body, ctes, visit)
		within(Map(node.OrderBy, func(key syntax.OrderItem) syntax.Expr { return key.Expr })...)
	case *syntax.Select:
		eachTable(node.From, ctes, visit)
		within(Map(node.Items, func(item syntax.SelectItem) syntax.Expr { return item.Expr })...)
		within(append([]syntax.Expr{node.Where, node.Having, node.Qualify}, node.GroupBy...)...)
	case *syntax.Values:
		within(slices.Concat(node.Rows...)...)
	case *syntax.SetOp:
		eachTable(node.Left, ctes, visit)
		eachTable(node.Right, ctes, visit)
	case *syntax.Join:
		eachTable(node.Left, ctes, visit)
		eachTable(node.Right, ctes, visit)
		within(node.On)
	case *syntax.Derived:
		eachTable(node.Query, ctes, visit)
	case *syntax.TableCall:
		within(node.Args...)
	case *syntax.TableRef:
		if !slices.Contains(ctes, strings.ToLower(node.Name.Text)) {
			visit(node)
		}
	}
}
