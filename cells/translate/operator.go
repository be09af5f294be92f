package translate

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

var comparisons = map[string]string{"=": "==", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}

// conditions are the operators that give a boolean and are no comparisons.
var conditions = map[string]string{
	"IS NULL": "#0.isNull()", "IS NOT NULL": "#0.isNotNull()", "IS NOT DISTINCT FROM": "#0.eqNullSafe(?1)", "BETWEEN": "#0.between(?1, ?2)",
}

var bitOperators = map[string]string{"&": "#0.bitwiseAND(?1)", "|": "#0.bitwiseOR(?1)", "^": "#0.bitwiseXOR(?1)", "~": "F.bitwise_not($0)"}

func (s scope) operator(e *syntax.Operator) value {
	if inner, ok := e.Args[0].(*syntax.Operator); ok && e.Op == "NOT" && inner.Op == "IS NULL" {
		e = &syntax.Operator{Node: e.Node, Op: "IS NOT NULL", Args: inner.Args}
	}
	return s.operate(e.Op, mapped(e.Args, s.expr), e.Span)
}

func (s scope) operate(op string, args []value, at diag.Span) value {
	notNull := !slices.ContainsFunc(args, func(v value) bool { return !v.notNull })
	if v, ok := s.test(op, args, at); ok {
		known := typed(table.Boolean)
		known.notNull = notNull || strings.HasPrefix(op, "IS ")
		return v.with(known)
	}
	v := s.infer(value{}, args, func(args []string) string {
		switch {
		case op == "[]":
			return args[0] + "[" + args[1] + "]"
		case op == "[:]":
			return args[0] + "[" + args[1] + ":" + args[2] + "]"
		case len(args) == 1:
			return op + " (" + args[0] + ")"
		}
		return "(" + strings.Join(args, ") "+op+" (") + ")"
	})
	if v.constant != "" && v.is(table.Interval) && !s.isSpark() {
		return s.constant(v.constant, at)
	}
	v.notNull = notNull && op != "[]"
	v.positive = among("+ * /", op) && !slices.ContainsFunc(args, func(v value) bool { return !v.positive })
	made := s.compute(op, args, at)
	if op == "/" && v.is(table.Float) {
		made = made.cast("float")
	}
	v.code, v.level = made.code, made.level
	return v
}

// test translates the operators that give a boolean.
func (s scope) test(op string, args []value, at diag.Span) (value, bool) {
	switch op {
	case "NOT":
		return not(s.asBoolean(args[0])), true
	case "AND", "OR":
		sides := mapped(args, func(v value) value {
			v = s.asBoolean(v)
			v.literal = ""
			return v
		})
		v := sides[0]
		for _, side := range sides[1:] {
			v = binary(v, map[string]string{"AND": "&", "OR": "|"}[op], side)
		}
		return v, true
	case "LIKE", "ILIKE", "RLIKE":
		return s.like(fold(op), args, at), true
	}
	if slices.ContainsFunc(args, value.isNumber) {
		args = mapped(args, func(v value) value {
			if v.is(table.Boolean) {
				return v.cast("int")
			}
			return v
		})
	}
	switch args = mapped(s.amongFloats(args), asFloat); {
	case comparisons[op] != "":
		return binary(args[0], comparisons[op], args[1]), true
	case conditions[op] != "":
		return fill(conditions[op], args...), true
	case op == "IS DISTINCT FROM":
		return not(fill(conditions["IS NOT DISTINCT FROM"], args...)), true
	case op == "IN":
		return args[0].method("isin", fill("?*", args[1:]...).code), true
	}
	return value{}, false
}

// like mends the one difference: in DuckDB a backslash is an escape only on request.
func (s scope) like(method string, args []value, at diag.Span) value {
	switch pattern := args[1]; {
	case len(args) == 3:
		return fill("F."+method+"($*)", args...)
	case pattern.is(table.Varchar) && pattern.literal != "" && s.isSpark():
		return args[0].method(method, pattern.literal)
	case pattern.is(table.Varchar) && pattern.literal != "":
		return args[0].method(method, quote(strings.ReplaceAll(s.evaluate(pattern.constant, at).String(0), `\`, `\\`)))
	case !s.isSpark():
		args[1] = fill(`F.replace($0, F.lit("\\"), F.lit("\\\\"))`, pattern)
	}
	return fill("F."+method+"($*)", args...)
}

func (s scope) compute(op string, args []value, at diag.Span) value {
	a, b := args[0], args[len(args)-1]
	switch {
	case bitOperators[op] != "":
		return fill(bitOperators[op], args...)
	case len(args) == 1 && op == "-":
		return value{code: "-" + a.within(atom), level: unary}
	case len(args) == 1 && op == "+":
		return a
	case op == "||" && !s.isSpark() && !a.is(table.List) && !b.is(table.List):
		a, b = s.asText(a, at), s.asText(b, at)
		fallthrough
	case op == "||":
		if inner, ok := strings.CutPrefix(a.code, "F.concat("); ok && a.level == atom && len(links(a.code)) == 1 && strings.HasSuffix(inner, ")") {
			return value{code: "F.concat(" + list(strings.TrimSuffix(inner, ")"), b.arg()) + ")"}
		}
		return fill("F.concat($*)", a, b)
	case op == "DIV", op == "//" && a.isInteger() && b.isInteger():
		return quotient(a, b)
	case op == "//" && (!a.typed || !b.typed):
		needTables(at, "//")
	case s.isSpark() && op == "[]":
		return fill("#0[?1]", a, b)
	case s.isSpark() && levels[op] != 0:
		args = s.amongFloats(args)
		return binary(args[0], op, args[1])
	case op == "/" && !a.is(table.Interval), op == "//":
		return divide(a, b)
	case op == "**":
		return fill("F.pow($*)", asFloat(a), asFloat(b))
	case op == "[]":
		return s.subscript(a, b, at)
	case op == "[:]":
		return s.slice(args, at)
	case op == "%" && (a.isFloat() || b.isFloat()) && !b.positive && !b.nonzero:
		return fill(`F.when(#1 == 0, #0 * float("nan")).otherwise(#0 % #1)`, a, b)
	case levels[op] != 0:
		return s.arithmetic(a, op, b, at)
	}
	refuse(at, "the operator %s", op)
	return value{}
}

// quotient divides and drops the fraction, which Column has no operator for.
func quotient(a, b value) value {
	switch {
	case a.spark != "" && b.spark != "":
		return value{code: "F.expr(" + quote(a.spark+" div "+b.spark) + ")"}
	case !a.is(table.TinyInt, table.SmallInt, table.Integer): // a double might round it
		a = binary(a, "-", binary(a, "%", b)).cast("decimal(38,10)")
	}
	return binary(a, "/", b).cast("bigint")
}

func divide(a, b value) value {
	if a, b = asFloat(a), asFloat(b); !a.isFloat() && !b.isFloat() {
		if wide := asDouble(a); wide.isFloat() {
			a = wide
		} else {
			b = asDouble(b)
		}
	}
	if b.positive || b.nonzero {
		return binary(a, "/", b)
	}
	return value{code: "divide(" + list(a.code, b.code) + ")"}
}

// arithmetic keeps DuckDB's types for dates: a difference is a count of days, and a sum with an interval a timestamp.
func (s scope) arithmetic(a value, op string, b value, at diag.Span) value {
	if op == "+" && (b.is(table.Date) || b.isTimestamp()) {
		a, b = b, a
	}
	switch {
	case op == "-" && (a.is(table.Date) && b.is(table.Date)):
		return fill("F.datediff($0, $1)", a, b)
	case op == "-" && (a.is(table.Date) && !b.typed || !a.typed && b.is(table.Date)):
		needTables(at, "a difference with a date")
	case a.is(table.Date) && b.isInteger():
		days := b.literal
		if days == "" {
			days = b.cast("int").code
		}
		return value{code: map[string]string{"+": "F.date_add(", "-": "F.date_sub("}[op] + list(a.arg(), days) + ")"}
	case b.is(table.Interval) && a.is(table.Date):
		a = a.cast("timestamp")
	case b.is(table.Interval) && !a.typed && op != "*":
		s.note("The tables were not given. A date plus an interval of days or months stays a date in Spark, where DuckDB gives a timestamp.")
	case op == "-" && !a.typed && !b.typed:
		s.note("The tables were not given, so differences are taken to be of numbers or timestamps. For two dates, use F.datediff.")
	}
	sides := s.amongFloats([]value{a, b})
	return binary(sides[0], op, sides[1])
}

// subscript counts from 1, and gives NULL past either end.
func (s scope) subscript(v, place value, at diag.Span) value {
	n, isConstant := place.integer()
	switch {
	case place.is(table.Varchar) && place.literal != "":
		return fill("#0[?1]", v, place)
	case v.is(table.Varchar) && isConstant && n > 0:
		return fill("F.substring($0, ?1, 1)", v, place)
	case !v.typed:
		needTables(at, "a subscript")
	case !v.is(table.List):
		refuse(at, "this subscript of %s", v.typ)
	case !isConstant || n == 0:
		place = fill(`F.nullif(#0.cast("int"), F.lit(0))`, place)
	}
	return fill("F.try_element_at($0, #1)", v, place)
}

func (s scope) slice(args []value, at diag.Span) value {
	v, from, to := args[0], max(s.whole(args[1], "a slice's end", at), 0), s.whole(args[2], "a slice's end", at)
	if !v.typed {
		needTables(at, "a slice")
	}
	if first, _ := args[1].integer(); first < 0 || to < -1 || from > 1<<30 || to > 1<<30 {
		refuse(at, "a slice that counts from the end")
	}
	from = max(from, 1)
	length := number(max(to-from+1, 0))
	if to == -1 {
		length = fill(map[bool]string{true: "F.size($0)", false: "F.length($0)"}[v.is(table.List)], v)
	}
	return fill(map[bool]string{true: "F.slice($0, ?1, ?2)", false: "F.substring($0, ?1, ?2)"}[v.is(table.List)], v, number(from), length)
}
