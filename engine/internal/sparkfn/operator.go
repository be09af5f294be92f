package sparkfn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// operatorFunctions are the operators that are functions under another spelling.
var operatorFunctions = map[string]string{"||": "concat", "RLIKE": "rlike", "ILIKE": "ilike", "<<": "shiftleft", ">>": "shiftright"}

// Operator binds the operator that c.Name spells as syntax.Operator does.
func (c *Call) Operator() Value {
	op, args := c.Name, c.Args
	if name, isFunction := operatorFunctions[op]; isFunction {
		v := c.call(name, args...)
		if op == "<<" || op == ">>" {
			v.Name = "(" + args[0].Name + " " + op + " " + args[1].Name + ")"
		}
		return v
	}
	var v Value
	switch op {
	case "+", "-", "*", "/", "%", "DIV":
		if len(args) == 1 {
			v = c.sign()
		} else {
			v = c.arithmetic(op, args[0], args[1])
		}
	case "=", "<", "<=", ">", ">=", "IS NOT DISTINCT FROM":
		v = c.compare(op, args[0], args[1])
	case "<>", "IS DISTINCT FROM":
		v = c.compare(op, args[0], args[1])
		v.Name = "(NOT " + v.Name + ")"
	case "AND", "OR":
		v = c.logic(op)
	case "NOT":
		name := "(NOT " + args[0].Name + ")"
		v = c.fit(args[0], "bool", name, 0)
		v = c.sql(v.Type, "NOT #1", v).named("%s", name)
	case "IS NULL", "IS NOT NULL":
		v = c.sql(boolean, "#1 "+op, args[0].anyOrder()).named("(%s %s)", args[0].Name, op)
	case "BETWEEN", "IN":
		v = c.membership(op)
	case "LIKE":
		v = c.like("LIKE").named("%s LIKE %s", args[0].Name, args[1].Name)
		if len(args) > 2 && args[2].Name != `\` {
			v.Name += " ESCAPE '" + args[2].Name + "'"
		}
	case "&", "|", "^", "~":
		v = c.bitwise(op)
	case "[]":
		v = c.subscript(args[0], args[1])
	default:
		c.Fail(spark.Parse.Errorf("PARSE_SYNTAX_ERROR", "Syntax error at or near '%s'.", op).Hintf("Spark SQL has no such operator."))
	}
	v.literal = false
	return v
}

// call binds another of Spark's functions, in this one's place.
func (c *Call) call(name string, args ...Value) Value {
	inner := *c
	inner.Name, inner.Args = name, args
	return c.Rule(name).Apply(&inner)
}

// sign binds a unary + or -.
func (c *Call) sign() Value {
	name := "(" + c.Name + " " + c.Args[0].Name + ")"
	v := c.fit(c.Args[0], "amount", name, 0)
	return c.sql(v.Type, strings.TrimPrefix(c.Name+"#1", "+"), v).named("%s", name)
}

func (c *Call) refuseOperands(name string, a, b Value, wanted string) {
	hint := "Cast one side, so that both have a type that this operator takes."
	switch {
	case a.Type.Kind == table.Interval && b.Type.IsNumeric():
		hint = "The difference of two dates or times is an interval, not a number. Compare it with one, such as INTERVAL 10 MINUTES, or use datediff or unix_timestamp."
	case a.Type.Kind == table.Varchar && b.Type.Kind == table.Varchar:
		hint = "To join text, use concat. For arithmetic, cast the text to a number."
	case wanted == "BOOLEAN" || wanted == "INTEGRAL":
		hint = "In Python, & and | bind more tightly than comparisons, so put each comparison in parentheses."
	}
	if a.Type.Like(b.Type) || a.Type.IsNumeric() && b.Type.IsNumeric() {
		c.Mismatch("BINARY_OP_WRONG_TYPE", name, fmt.Sprintf(`the binary operator requires the input type "%s", not "%s".`, wanted, a.Type.SQL()), hint)
	}
	c.refuseMixed(name, a, b, hint)
}

func (c *Call) refuseMixed(name string, a, b Value, hint string) {
	c.Mismatch("BINARY_OP_DIFF_TYPES", name,
		fmt.Sprintf(`the left and right operands of the binary operator have incompatible types ("%s" and "%s").`, a.Type.SQL(), b.Type.SQL()), hint)
}

func (c *Call) arithmetic(op string, a, b Value) Value {
	name := "(" + a.Name + " " + strings.ToLower(op) + " " + b.Name + ")"
	if v, isTime := c.timeArithmetic(op, a, b, name); isTime {
		return v
	}
	common, ok := widerType(a.Type, b.Type, c.Legacy)
	if common.Kind == table.Null || common.Kind == table.Varchar && c.Legacy {
		common = double
	}
	if ok && op == "DIV" && common.IsFloat() && a.Type.Kind != b.Type.Kind && a.Type.Kind != table.Decimal && b.Type.Kind != table.Decimal {
		c.refuseMixed(name, a, b, "div takes whole numbers and decimals. For a double, write floor(a / b).")
	}
	if !ok || !common.IsNumeric() || op == "DIV" && common.IsFloat() {
		c.refuseOperands(name, a, b, "NUMERIC")
	}
	for _, v := range []*Value{&a, &b} {
		if !v.Type.IsNumeric() {
			*v = c.As(*v, common)
		}
	}
	divides := op == "/" || op == "%" || op == "DIV"
	divisor := b
	if divides && c.Legacy {
		b = c.loose(b.Type, "nullif(#1, 0)", b)
		b.literal, b.Name = divisor.literal, divisor.Name
	}
	var v Value
	switch {
	case op == "DIV" && common.Kind == table.Decimal:
		v = c.sql(long, "(#1 - #1 % #2) / #2", a, b)
	case op == "DIV":
		v = c.sql(long, "#1 // #2", a, b)
	case common.Kind == table.Decimal:
		v = c.decimalOperation(op, a, b)
	case op == "/":
		v = c.sql(double, "#1 / #2", c.widen(a, double), c.widen(b, double))
	default:
		both, _ := c.unify(name, a, b)
		v = c.sql(common, "#1 "+op+" #2", both...)
	}
	if v.Type = v.Type.OrNull(divides || anyNullable(a, b)); divides && !c.Legacy {
		failure := spark.Arithmetic.Errorf("DIVIDE_BY_ZERO", "Division by zero.").Hintf("In ANSI mode, which is Spark's default, this is an error. Use try_divide to get NULL.")
		if op == "%" {
			failure = spark.Arithmetic.Errorf("REMAINDER_BY_ZERO", "Remainder by zero.").Hintf("Use try_mod to get NULL.")
		}
		v = c.unless(v, failure, "#2 = 0 AND #1 IS NOT NULL", a, divisor)
	}
	return v.named("%s", name)
}

// timeArithmetic binds an operator on dates, timestamps and intervals. It reports false for other operands.
func (c *Call) timeArithmetic(op string, a, b Value, name string) (v Value, ok bool) {
	isSpan := func(v Value) bool { return v.Type.Kind == table.Interval }
	if op == "+" && b.Type.IsDatetime() || op == "+" && isSpan(a) && b.Type.Kind == table.Varchar || op == "*" && isSpan(b) {
		a, b = b, a
	}
	adds, nullable := op == "+" || op == "-", anyNullable(a, b)
	switch {
	case adds && isSpan(b) && (a.Type.IsDatetime() || a.Type.Kind == table.Varchar || a.Type.Kind == table.Null):
		v = c.shifted(op, a, b)
	case adds && a.Type.Kind == table.Date && (b.Type.IsNumeric() || op == "+" && (b.Type.Kind == table.Null || b.Type.IsDatetime())):
		v = c.call(map[string]string{"+": "date_add", "-": "date_sub"}[op], a, b)
	case op == "-" && (a.Type.IsDatetime() || b.Type.IsDatetime()):
		common, ok := widerType(a.Type, b.Type, false)
		if !ok {
			c.Mismatch("UNEXPECTED_INPUT_TYPE", name, "only a time or an interval can be taken from a time.", "Write the amount as an interval, such as INTERVAL 1 HOUR.")
		}
		if a, b = c.As(a, common), c.As(b, common); common.Kind == table.Date {
			v = c.sql(spark.Interval(spark.Day, spark.Day), "to_days(CAST(#1 - #2 AS INTEGER))", a, b)
		} else {
			v = c.sql(dayTime, "#1 - #2", a, b)
		}
		v.Name = name
	case isSpan(a) && isSpan(b) && a.Type.IsMonths() == b.Type.IsMonths() && (adds || op == "DIV"):
		common, _ := widerType(a.Type, b.Type, false)
		if adds {
			v = c.sql(common, "#1 "+op+" #2", a, b)
		} else {
			v = c.arithmetic(op, c.lengthOf(a), c.lengthOf(b))
		}
		v.Name = name
	case op == "/" && isSpan(b):
		c.Mismatch("UNEXPECTED_INPUT_TYPE", name, "the divisor must be a number.", "Cast the interval to long, which counts its last field, and divide that.")
	case adds && isSpan(a) && isSpan(b):
		c.Mismatch("UNEXPECTED_INPUT_TYPE", name, "months and days do not make one interval.", "Add the two intervals to the date one after the other.")
	case isSpan(a) && (op == "*" || op == "/") && (b.Type.IsNumeric() || b.Type.Kind == table.Null):
		v = c.intervalOf(c.sql(double, "round(#1)", c.arithmetic(op, c.As(c.lengthOf(a), double), b)), allFields(a.Type)).named("%s", name)
	default:
		return v, false
	}
	v.Type = v.Type.OrNull(nullable)
	return v, true
}

// allFields is the interval type with every field that an interval of its kind can have.
func allFields(t spark.Type) spark.Type {
	if t.IsMonths() {
		return spark.Interval(spark.Year, spark.Month)
	}
	return dayTime
}

// shifted adds an interval to a time, or takes it away. A date stays one unless the interval has hours or less.
func (c *Call) shifted(op string, a, b Value) Value {
	name := a.Name + " " + op + " " + b.Name
	isCalendar := b.calendar
	switch b.calendar = false; {
	case a.Type.Kind == table.Date && isCalendar:
		failure := spark.IllegalArgument.Errorf("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "Cannot add an interval to a date because its microseconds part is not 0.").Hintf("Cast the date to a timestamp first.")
		moved := c.sql(a.Type, "#1 "+op+" #2", a, b)
		if !c.Legacy {
			moved = c.unless(moved, failure, "#1 IS NOT NULL AND (hour(#2) <> 0 OR minute(#2) <> 0 OR microsecond(#2) <> 0)", a, b)
		}
		return moved.named("%s", name)
	case a.Type.Kind == table.Varchar:
		return c.As(c.shifted(op, c.As(a, timestamp), b), text).named("%s", name)
	case a.Type.Kind == table.Date && b.Type.To == spark.Day && op == "+":
		name = "date_add(" + a.Name + ", extractansiintervaldays(" + b.Name + "))"
	case a.Type.Kind == table.Date && b.Type.To == spark.Day:
		name = "date_add(" + a.Name + ", (- extractansiintervaldays(" + b.Name + ")))"
	case a.Type.Kind != table.Date || !b.Type.IsMonths():
		a = c.As(a, timestamp)
	}
	return c.sql(a.Type, "#1 "+op+" #2", a, b).named("%s", name)
}

// comparable casts values that are compared with each other.
func (c *Call) comparable(name string, values ...Value) []Value {
	if at := slices.IndexFunc(values, func(v Value) bool { return v.Type.Kind != table.Varchar && v.Type.Kind != table.Null }); c.Legacy && at >= 0 {
		// With ANSI mode off, text that is compared takes the other side's type.
		values = slices.Clone(values)
		for i, v := range values {
			if to := values[at].Type; v.Type.Kind == table.Varchar && to.IsAtomic() {
				values[i] = c.As(v, map[bool]spark.Type{true: double, false: to}[to.Kind == table.Decimal])
			}
		}
	}
	if _, ok := c.Common(values); !ok && values[0].Type.Kind == table.Struct {
		values = slices.Clone(values)
		for i, v := range values {
			values[i] = c.renamed(v, values[0].Type) // fields are compared by their places
		}
	}
	if _, ok := c.Common(values); !ok && len(values) == 2 {
		if a, b := values[0].Type, values[1].Type; c.Legacy && (a.Kind == table.Boolean && b.IsNumeric() || a.IsNumeric() && b.Kind == table.Boolean) {
			c.unsupported("comparing a boolean with a number")
		}
		c.refuseOperands(name, values[0], values[1], "ANY")
	}
	values, _ = c.unify(name, values...)
	return values
}

var comparisonNames = map[string]string{"<>": "=", "IS DISTINCT FROM": "<=>", "IS NOT DISTINCT FROM": "<=>"}

func (c *Call) compare(op string, a, b Value) Value {
	spelt, respelt := comparisonNames[op]
	if !respelt {
		spelt = op
	}
	name := "(" + a.Name + " " + spelt + " " + b.Name + ")"
	both := c.comparable(name, a, b)
	if spelt != "=" && spelt != "<=>" && (HasNullParts(a.Type) || HasNullParts(b.Type)) {
		for i, v := range both {
			v.Type.Fields = v.Type.AllNullable().Fields // so that the two keys have one shape
			both[i] = c.SortKey(v)
		}
	}
	return c.sql(boolean.OrNull(spelt != "<=>" && anyNullable(both...)), "#1 "+op+" #2", both...).named("%s", name)
}

func (c *Call) membership(op string) Value {
	name, template := "between("+names(c.Args)+")", "#1 BETWEEN #2 AND #3"
	if op == "IN" {
		name, template = "("+c.Args[0].Name+" IN ("+names(c.Args[1:])+"))", "#1 IN ("+holes(2, len(c.Args))+")"
		if _, ok := c.Common(c.Args); !ok && c.Args[0].Type.Kind != table.Struct {
			c.unify(name, c.Args...)
		}
	} else if HasNullParts(c.Args[0].Type) {
		c.unsupported("BETWEEN on structs or arrays that may hold NULLs")
	}
	all := c.comparable(name, c.Args...)
	return c.sql(boolean.OrNull(anyNullable(all...)), template, all...).named("%s", name)
}

func (c *Call) logic(op string) Value {
	a, b := c.Args[0], c.Args[1]
	name := "(" + a.Name + " " + op + " " + b.Name + ")"
	if common, ok := widerType(a.Type, b.Type, c.Legacy); !ok || common.Kind != table.Boolean && common.Kind != table.Null {
		c.refuseOperands(name, a, b, "BOOLEAN")
	}
	a, b = c.As(a, boolean), c.As(b, boolean)
	return c.sql(boolean.OrNull(anyNullable(a, b)), "#1 "+op+" #2", a, b).named("%s", name)
}

// like binds LIKE or ILIKE, whose escape character is a backslash unless another is given.
func (c *Call) like(op string) Value {
	args := make([]Value, len(c.Args))
	for i, arg := range c.Args {
		args[i] = c.fit(arg, "string", op, i)
	}
	template := "#1 " + op + " #2"
	if pattern := c.constant(args[1]); len(args) > 2 {
		template += " ESCAPE #3"
	} else if pattern == nil || strings.Contains(pattern.String(0), `\`) {
		template += ` ESCAPE '\'`
	}
	return c.sql(boolean.OrNull(anyNullable(args...)), template, args...)
}

func (c *Call) bitwise(op string) Value {
	a := c.Args[0]
	if op == "~" {
		a = c.fit(a, "integral", "~"+a.Name, 0)
		return c.sql(a.Type, "~#1", a).named("~%s", a.Name)
	}
	b := c.Args[1]
	name := "(" + a.Name + " " + op + " " + b.Name + ")"
	common, ok := widerType(a.Type, b.Type, c.Legacy)
	if !ok || !common.IsIntegral() {
		c.refuseOperands(name, a, b, "INTEGRAL")
	}
	return c.sql(common, map[string]string{"&": "#1 & #2", "|": "#1 | #2", "^": "xor(#1, #2)"}[op], c.As(a, common), c.As(b, common)).named("%s", name)
}
