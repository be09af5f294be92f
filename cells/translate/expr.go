package translate

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// scope is a place in which an expression stands.
type scope struct {
	*translator
	ctes    *cte
	outer   *scope
	frame   *frame
	written []syntax.SelectItem // for their aliases
	windows []syntax.NamedWindow
	params  map[string]value // of the lambdas around this place

	// lift gives the column that already holds an expression, once rows are grouped or selected.
	lift func(scope, syntax.Expr) (value, bool)

	qualify    bool // columns are written with their tables
	joinsOuter bool // this is the condition of a join with the outer query
	inRow      bool // aggregates and windows are out of reach, so their aliases are too
	mayBeEmpty bool // an aggregate may see no rows
}

func (s scope) withFrame(f *frame) scope {
	s.frame = f
	return s
}

func isA[T syntax.Expr](e syntax.Expr) bool {
	_, ok := e.(T)
	return ok
}

func isWindow(e syntax.Expr) bool {
	c, ok := e.(*syntax.Call)
	return ok && c.Over != nil
}

func has(e syntax.Expr, wanted func(syntax.Expr) bool) (found bool) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		found = found || wanted(e)
		return !found
	})
	return found
}

func (t *translator) step(at diag.Span) {
	check(t.ctx.Err())
	if t.steps++; t.steps > maxSteps {
		diag.Bail(diag.Limitf(at, "This query is too long to translate once its aliases and subqueries are written out."))
	}
}

func (s scope) expr(e syntax.Expr) value {
	s.step(e.Pos())
	v := s.unchecked(e)
	if len(v.code) > maxCode {
		diag.Bail(diag.Limitf(e.Pos(), "This expression is too long in PySpark: it passes %d bytes.", maxCode))
	}
	s.steps += len(v.code) / 1000
	s.usesClock = s.usesClock || v.isTimestamp()
	return v
}

func (s scope) unchecked(e syntax.Expr) value {
	if ref, ok := e.(*syntax.Column); ok && len(ref.Parts) == 1 && !ref.Parts[0].Quoted && slices.Contains([]string{"current_date", "current_timestamp"}, fold(ref.Parts[0].Text)) {
		e = &syntax.Call{Node: ref.Node, Name: ref.Parts[0]}
	}
	if ref, ok := e.(*syntax.Column); ok && s.params[fold(ref.Parts[0].Text)].code != "" {
		return s.fields(s.params[fold(ref.Parts[0].Text)], ref.Parts[1:])
	}
	if s.lift != nil && (s.params == nil || isA[*syntax.Column](e) || s.isAggregate(e)) {
		if v, ok := s.lift(s, e); ok {
			return v
		}
	}
	switch e := e.(type) {
	case *syntax.Literal:
		return s.literal(e)
	case *syntax.Column:
		return s.column(e)
	case *syntax.Operator:
		return s.operator(e)
	case *syntax.Call:
		return s.call(e)
	case *syntax.Cast:
		return s.castExpr(e)
	case *syntax.Case:
		return s.caseExpr(e)
	case *syntax.Subquery:
		return s.subquery(e)
	}
	refuse(e.Pos(), "%s in this place", e.Pos().Text(s.source))
	return value{}
}

func (s scope) literal(e *syntax.Literal) value {
	switch e.Kind {
	case syntax.NullLiteral:
		return s.constant("NULL", e.Span)
	case syntax.StringLiteral:
		return s.constant(s.dialect.Text(e.Text), e.Span)
	case syntax.BoolLiteral, syntax.NumberLiteral:
		return s.constant(e.Text, e.Span)
	case syntax.IntervalLiteral:
		text := e.Span.Text(s.source)
		return value{facts: typed(table.Interval), code: "F.expr(" + quote(text) + ")", spark: text, constant: text}
	}
	return s.constant(e.Span.Text(s.source), e.Span)
}

// lookUp finds the column that a dotted name starts with. The rest of the name is fields of a struct.
func (f *frame) lookUp(ref *syntax.Column, guessing bool) (*column, []syntax.Name) {
	find := func(tableName, name string) *column {
		if c := f.find(tableName, name, ref.Span); c != nil || !guessing {
			return c
		}
		return f.guess(tableName, name)
	}
	parts := ref.Parts
	if len(parts) > 1 {
		if c := find(parts[0].Text, parts[1].Text); c != nil {
			return c, slices.Concat(parts[2:])
		}
	}
	return find("", parts[0].Text), slices.Concat(parts[1:])
}

// isOuter reports whether an expression is a column of a query around this one.
func (s scope) isOuter(e syntax.Expr) bool {
	ref, ok := e.(*syntax.Column)
	if !ok {
		return false
	}
	if c, _ := s.frame.lookUp(ref, len(ref.Parts) == 1); c != nil || len(ref.Parts) > 1 && s.frame.hasTable(ref.Parts[0].Text) {
		return false
	}
	for outer := s.outer; outer != nil; outer = outer.outer {
		if outer.frame == nil {
			continue
		}
		if c, _ := outer.frame.lookUp(ref, len(ref.Parts) == 1); c != nil || outer.frame.hasTable(ref.Parts[0].Text) || outer.lift != nil && s.frame.open == nil {
			return true
		}
	}
	return false
}

// alias finds the expression that an earlier output of this name has.
func (s scope) alias(ref *syntax.Column) syntax.Expr {
	for _, w := range slices.Backward(s.written) {
		if len(ref.Parts) == 1 && strings.EqualFold(w.Alias.Text, ref.Parts[0].Text) && w.Expr.Pos().End <= ref.Span.Start {
			return w.Expr
		}
	}
	return nil
}

// meansAlias decides between an alias and a column that a table which is not at hand might have.
func (s scope) meansAlias(ref *syntax.Column, aliased syntax.Expr) bool {
	name := ref.Parts[0].Text
	if s.frame.open == nil {
		return true
	}
	if s.inRow && has(aliased, func(e syntax.Expr) bool { return isWindow(e) || s.isAggregate(e) }) {
		return false
	}
	for _, w := range s.written { // it is a column's if the list reads it before the alias, or the alias only renames
		if has(w.Expr, func(e syntax.Expr) bool { return isA[*syntax.Column](e) && strings.EqualFold(hintOf(e), name) }) {
			return false
		}
		if strings.EqualFold(w.Alias.Text, name) && !isA[*syntax.Column](aliased) {
			break
		}
	}
	s.note("The tables were not given, so " + quote(name) + " is taken for the alias. A column of that name would come first.")
	return true
}

func (s scope) column(ref *syntax.Column) value {
	c, fields := s.frame.lookUp(ref, false)
	if aliased := s.alias(ref); c == nil && aliased != nil && s.meansAlias(ref, aliased) {
		return s.expr(aliased)
	}
	if c == nil && s.isOuter(ref) {
		if !s.joinsOuter {
			refuse(ref.Span, "a subquery that reads the outer row in this way")
		}
		outer := *s.outer
		outer.qualify = true
		return outer.expr(ref)
	}
	if c == nil {
		if c, fields = s.frame.lookUp(ref, true); c != nil && s.qualify && len(s.frame.open) == 1 {
			c.alias = s.frame.open[0].alias // no other table here can have it
		}
	}
	if c == nil {
		refuse(ref.Span, "%s, which is no column here", ref.Span.Text(s.source))
	}
	return s.fields(s.read(c), fields)
}

// read writes a column, with its table if its name alone might not do.
func (s scope) read(c *column) value {
	return c.value(s.qualify || c.merged || s.frame.count(c.held) > 1 || s.frame.joined && s.frame.open != nil)
}

func (s scope) fields(v value, names []syntax.Name) value {
	for _, name := range names {
		v = s.infer(value{code: v.within(atom) + "[" + quote(name.Text) + "]"}, []value{v}, func(args []string) string { return args[0] + "[" + s.dialect.Text(name.Text) + "]" })
	}
	return v
}

func (s scope) condition(e syntax.Expr) value { return s.asBoolean(s.expr(e)) }

func (s scope) asBoolean(v value) value {
	if v.typed && !v.is(table.Boolean) {
		return v.cast("boolean").with(typed(table.Boolean))
	}
	return v
}

func (s scope) caseExpr(e *syntax.Case) value {
	var conditions, results []value
	for _, when := range e.Whens {
		test := when.If
		if e.Operand != nil {
			test = &syntax.Operator{Node: e.Node, Op: "=", Args: []syntax.Expr{e.Operand, when.If}}
		}
		conditions, results = append(conditions, s.condition(test)), append(results, s.expr(when.Then))
	}
	if e.Else != nil {
		results = append(results, s.expr(e.Else))
	}
	results, known := s.unify(results, e.Span)
	v := value{code: "F"}
	for i, condition := range conditions {
		v = v.method("when", condition.code, results[i].operand(comparison))
	}
	if last := results[len(results)-1]; e.Else != nil && !last.isNull() {
		v = v.method("otherwise", last.operand(comparison))
	}
	known.notNull = known.notNull && e.Else != nil
	return v.with(known)
}

// unify prepares values of which one is chosen, and says what is known of the choice.
func (s scope) unify(values []value, at diag.Span) ([]value, facts) {
	known := s.infer(value{}, values, call("coalesce")).facts
	known.notNull = !slices.ContainsFunc(values, func(v value) bool { return !v.notNull })
	known.positive = !slices.ContainsFunc(values, func(v value) bool { return !v.positive })
	return mapped(s.amongFloats(values), func(v value) value {
		if known.typed && !s.isSpark() && (v.is(table.Varchar) && !known.is(table.Varchar) || v.is(table.Boolean) && known.isNumber()) {
			return s.convert(v, known.typ, false, at)
		}
		return v
	}), known
}

func (s scope) castExpr(e *syntax.Cast) value {
	v := s.expr(e.Expr)
	if !s.isSpark() {
		to, err := fn.ResolveType(e.Type)
		check(diag.At(e.Type.Span, err))
		return s.convert(v, to, e.Try, e.Span)
	}
	out := s.infer(v.method(castMethods[e.Try], quote(fold(e.Type.Name))), []value{v}, func(args []string) string { return castWords[e.Try] + "(" + args[0] + " AS " + e.Type.Name + ")" })
	out.facts = facts{typ: out.typ, typed: out.typed, notNull: v.notNull && !e.Try}
	return out
}

var (
	castMethods = map[bool]string{false: "cast", true: "try_cast"}
	castWords   = map[bool]string{false: "CAST", true: "TRY_CAST"}
)

// convert casts as DuckDB does, which rounds where Spark cuts off.
func (t *translator) convert(v value, to table.Type, try bool, at diag.Span) value {
	if v.constant != "" {
		return t.constant(castWords[try]+"("+v.constant+" AS "+to.String()+")", at)
	}
	known := facts{typ: to, typed: true, notNull: v.notNull && !try, positive: v.positive && to.IsFloat(), wide: to.Kind == table.HugeInt || to.Kind == table.UBigInt}
	switch {
	case v.typed && v.typ.Equal(to):
		return v
	case to.IsInteger() && !v.typed:
		needTables(at, "a cast to a whole number")
	case to.IsInteger() && v.isFloat():
		v = fill("F.bround($0)", v)
	case to.IsInteger() && v.is(table.Decimal):
		v = fill("F.round($0)", v)
	case to.IsInteger() && v.is(table.Varchar):
		v = v.method(castMethods[try], `"decimal(38,0)"`)
	case to.Kind == table.Decimal && v.isFloat():
		v = roundFloat(v, int64(to.Scale))
	case to.Kind == table.Varchar && v.isFloat():
		t.note("Spark writes a double as text with an exponent from 1e7 up and below 0.001, which is sooner than DuckDB does.")
	case to.Kind == table.Varchar && v.is(table.List, table.Struct, table.Interval, table.TimestampTZ),
		(to.Kind == table.List || to.Kind == table.Struct) && v.is(table.Varchar),
		to.Kind == table.List && v.is(table.List) && to.Item().IsInteger() && !v.typ.Item().IsInteger():
		refuse(at, "a cast from %s to %s", v.typ, to)
	}
	return v.method(castMethods[try], quote(typeName(to, at))).with(known)
}

func (t *translator) asText(v value, at diag.Span) value {
	if !v.typed {
		return v
	}
	return t.convert(v, table.Varchar.Type(), false, at)
}

// asDouble keeps Spark from working in decimals, and so from rounding, where DuckDB works in doubles.
func asDouble(v value) value {
	if v = asFloat(v); v.is(table.Decimal) || v.wide && v.isInteger() || !v.typed {
		known := v.facts
		known.typ, known.typed = table.Double.Type(), true
		return v.cast("double").with(known)
	}
	return v
}

// call spells a call of a function.
func call(name string) func(args []string) string {
	return func(args []string) string { return name + "(" + list(args...) + ")" }
}
