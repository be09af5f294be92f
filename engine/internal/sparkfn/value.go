// Package sparkfn defines Spark's functions, operators and casts.
//
// Nearly every one is a type rule and a template in DuckDB's SQL. The binder binds the
// template for the native engine, and the same template, filled in, is the translation
// that DuckDB runs. Where no template says exactly what Spark does, a rule has a kernel
// of its own, with a template for DuckDB that comes close or with none.
package sparkfn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Value is a bound expression. Its plan may be of a narrower type than Type, where DuckDB would widen it unasked; see Call.Firm.
type Value struct {
	Type  spark.Type
	Expr  *plan.Expr
	Name  string // as Spark names a column of it
	Label string // its name as an output or a struct's field, if it is a column or a field: shorter than Name
	SQL   string // for DuckDB
	Lacks string // if not empty, what DuckDB cannot do, such as "a Python UDF"
	// AnyOrder is set on an array whose order only Spark knows: the same items, for what ignores their order.
	AnyOrder *Value
	// Lambda is set, alone, on a function that is given as an argument.
	Lambda *Lambda

	level    level
	literal  bool
	calendar bool     // it is from make_interval, whose type can only be added to a time or taken from one
	entries  *entries // it is a map, which can only be asked for a key
	rounded  bool     // it is a sum or a statistic of floats, whose last digit depends on the formula
	listed   bool     // it is an array that was written item by item
}

// Binder is what rules need of the binder. Its methods bail, as rules do.
type Binder interface {
	// Template binds an expression of DuckDB's, in which each hole stands for a value.
	Template(tree syntax.Expr, holes map[syntax.Expr]*plan.Expr) *plan.Expr
	// Kernel applies a kernel. Equal names must mean equal kernels. Only a pure one is run while binding.
	Kernel(name string, result table.Type, kernel fn.Kernel, pure bool, args []*plan.Expr) *plan.Expr
	// Series applies a kernel of no arguments to all the rows at once, in their order.
	Series(name string, result table.Type, kernel fn.Kernel) *plan.Expr
	// Variable is what a parameter of a template's lambda will be bound as. Its Name, which the template must use, hides nothing.
	Variable(name string, typ table.Type) *plan.Expr
	// Framed adds the aggregate or window call being bound, as one of DuckDB's, and gives its Expr, SQL and Lacks.
	Framed(call Framed) Value
	// Rule finds a built-in function.
	Rule(name string) *Rule
	// Unnest repeats each row for the items of a list.
	Unnest(list *plan.Expr) *plan.Expr
}

// Call is a function or an operator on its way to a Value.
type Call struct {
	Binder
	spark.Session
	Span diag.Span
	Name string // as written, in lower case
	Args []Value

	// These are of an aggregate or a window function.
	Distinct, IgnoreNulls, Windowed bool
	Within                          []Key  // of WITHIN GROUP
	FrameName                       string // if a rule sets it, how its column's name gives the frame
}

// Key is a bound key of an order.
type Key struct {
	Value
	Item syntax.OrderItem
}

// Fail reports a mistake in the call.
func (c *Call) Fail(err *diag.Error) { diag.Bail(diag.At(c.Span, err)) }

func (c *Call) unsupported(format string, args ...any) {
	c.Fail(diag.Unsupportedf(c.Span, format, args...))
}

// Mismatch reports one of Spark's DATATYPE_MISMATCH errors, for the expression with a name.
func (c *Call) Mismatch(kind, name, cause, hint string) {
	c.Fail(spark.Analysis.Errorf("DATATYPE_MISMATCH."+kind, "Cannot resolve \"%s\" due to data type mismatch: %s", name, cause).Hintf("%s", hint))
}

// level is how tightly a piece of DuckDB's SQL holds together. The zero level is the tightest.
type level int8

const (
	atom level = -iota
	unary
	product
	sum
	bitwise
	comparison
	negation
	conjunction
	disjunction
)

var levels = map[string]level{
	"[]": atom, "[:]": atom, "*": product, "/": product, "//": product, "%": product, "+": sum, "-": sum,
	"||": bitwise, "&": bitwise, "|": bitwise, "<<": bitwise, ">>": bitwise, "~": bitwise, "NOT": negation, "AND": conjunction, "OR": disjunction,
}

func levelOf(e syntax.Expr) level {
	switch e := e.(type) {
	case *syntax.Operator:
		if l, known := levels[e.Op]; !known {
			return comparison
		} else if l != sum || len(e.Args) > 1 {
			return l
		}
		return unary
	case *syntax.Literal:
		if e.Kind == syntax.NumberLiteral && e.Text[0] == '-' {
			return unary
		}
	}
	return atom
}

// template is an expression of DuckDB's with its holes, #1, #2 and so on, filled.
type template struct {
	tree  syntax.Expr
	holes map[syntax.Expr]*plan.Expr
	Value // its SQL, Lacks and level
}

// placeholder is a parameter of a template's own lambda. It is given a name that hides no column.
var placeholder = regexp.MustCompile(`\$[a-z]+\b`)

func unused(name string, args []Value) string {
	isBreak := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(joined(args, func(arg Value) string { return arg.SQL })), isBreak)
	for slices.Contains(words, name) {
		name += "_"
	}
	return name
}

func (c *Call) fill(text string, args []Value) template {
	if strings.Contains(text, "lambda $") {
		text = placeholder.ReplaceAllStringFunc(text, func(name string) string { return unused(name[1:], args) })
	}
	source := "SELECT " + text
	statement, err := syntax.Parse(source, diag.Span{End: len(source)})
	if err != nil {
		diag.Bail(diag.Move(c.Span, err))
	}
	tree := statement.(*syntax.Query).Body.(*syntax.Select).Items[0].Expr
	t := template{tree: tree, holes: map[syntax.Expr]*plan.Expr{}, Value: Value{level: levelOf(tree)}}
	needs := map[syntax.Expr]level{}
	var edits []syntax.Edit
	syntax.Walk(tree, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Operator:
			for i, arg := range e.Args {
				if needs[arg] = min(levelOf(e)+1, atom); i == 0 && len(e.Args) > 1 && levelOf(e) != comparison && levelOf(e) != bitwise {
					needs[arg] = levelOf(e)
				} else if i > 0 && (e.Op == "IN" || e.Op[0] == '[') {
					delete(needs, arg)
				}
			}
		case *syntax.Cast:
			if e.Span.Start == e.Expr.Pos().Start {
				needs[e.Expr] = atom // written with ::
			}
		case *syntax.Positional:
			arg := args[e.Index-1]
			c.refuseUnstorable(arg)
			if need, tight := needs[e]; tight && arg.level < need {
				arg.SQL = "(" + arg.SQL + ")"
			} else if syntax.Expr(e) == tree {
				t.level = arg.level
			}
			t.holes[e], t.Lacks, edits = arg.Expr, cmp.Or(t.Lacks, arg.Lacks), append(edits, syntax.Edit{Span: e.Span, Text: arg.SQL})
		}
		return true
	})
	const longest = 4 << 20 // a template that repeats a hole doubles at each level
	if t.SQL = syntax.Splice(source, diag.Span{Start: len(source) - len(text), End: len(source)}, edits); len(t.SQL) > longest {
		t.SQL, t.Lacks = "NULL", "an expression that is this long once translated"
	}
	return t
}

// loose binds a template, and leaves it in whatever type DuckDB gives it.
func (c *Call) loose(result spark.Type, text string, args ...Value) Value {
	t := c.fill(text, args)
	t.Type, t.Expr = result, c.Template(t.tree, t.holes)
	return t.Value
}

// sql binds a template, for both engines.
func (c *Call) sql(result spark.Type, text string, args ...Value) Value {
	return c.Firm(c.loose(result, text, args...))
}

// Firm casts a value's plan and SQL to the type that stores its Type, if they are of another.
func (c *Call) Firm(v Value) Value {
	c.refuseUnstorable(v)
	stored := v.Type.Storage()
	if v.Expr.Type.Equal(stored) || v.Type.Kind == table.Null {
		return v
	}
	text := "CAST(#1 AS %s)"
	if v.literal && v.level == atom {
		text = "#1::%s"
	}
	firm := c.loose(v.Type, fmt.Sprintf(text, typeSQL(stored)), v)
	firm.Name, firm.Label, firm.literal = v.Name, v.Label, v.literal
	return firm
}

func (c *Call) refuseUnstorable(v Value) {
	if v.entries != nil {
		c.unsupported("a map, except one that is written out and at once asked for a key")
	}
	if v.calendar {
		c.unsupported("make_interval, except as an amount that is added to a time or taken from one")
	}
}

// typeSQL writes a type for DuckDB, which has no name for that of a bare NULL.
func typeSQL(t table.Type) string {
	return strings.ReplaceAll(t.String(), table.Null.Type().String(), "INTEGER")
}

// kernel computes a value in Go. DuckDB gets the template duck, which must give the same type; a text that starts with "!" instead names what DuckDB lacks.
func (c *Call) kernel(result spark.Type, name string, kernel fn.Kernel, duck string, args ...Value) Value {
	v := Value{SQL: "NULL"}
	if lacks, isLack := strings.CutPrefix(duck, "!"); isLack {
		v.SQL, v.Lacks = strings.Fields(name)[0]+"("+joined(args, func(arg Value) string { return arg.SQL })+")", lacks
	} else {
		v = c.fill(duck, args).Value
	}
	for _, arg := range args {
		v.Lacks = cmp.Or(v.Lacks, arg.Lacks)
	}
	exprs := make([]*plan.Expr, len(args))
	for i, arg := range args {
		exprs[i] = c.Firm(arg).Expr
	}
	v.Type, v.Expr = result, c.Kernel(name, result.Storage(), kernel, true, exprs)
	return v
}

// unless makes the native engine fail on the rows where a condition holds. DuckDB is spared the test: it is asked only if the native engine succeeds.
func (c *Call) unless(v Value, failure *diag.Error, condition string, args ...Value) Value {
	test := c.sql(boolean, condition, args...)
	if known := test.Expr.Value; known != nil && (known.IsNull(0) || !known.Bools()[0]) {
		return v
	}
	raise := c.Kernel("raise "+failure.Message, v.Expr.Type, func(int, []*table.Column) (*table.Column, error) { return nil, failure }, false, nil)
	v.Expr = c.loose(v.Type, "CASE WHEN #1 THEN #2 ELSE #3 END", test, Value{Expr: raise}, v).Expr
	return v
}

// eachRow makes a kernel of a function of one row, which is not called where an argument is NULL. It reports false to give NULL.
func eachRow[T table.Scalar](result spark.Type, compute func(args []*table.Column, row int) (T, bool, error)) fn.Kernel {
	return func(rows int, args []*table.Column) (*table.Column, error) {
		values, nulls := make([]T, rows), table.NewBitmap(rows)
		for row := range rows {
			known := !slices.ContainsFunc(args, func(arg *table.Column) bool { return arg.IsNull(row) })
			if known {
				var err error
				if values[row], known, err = compute(args, row); err != nil {
					return nil, err
				}
			}
			if !known {
				nulls.Set(row)
			}
		}
		return table.New(result.Storage(), values, nulls), nil
	}
}

// named is the value under another name.
func (v Value) named(format string, args ...any) Value {
	v.Name, v.Label = fmt.Sprintf(format, args...), ""
	return v
}

// Operand is the value's SQL as it can stand beside a comparison.
func (v Value) Operand() string {
	if v.level <= comparison {
		return "(" + v.SQL + ")"
	}
	return v.SQL
}

// anyOrder is the value for a function that ignores the order of an array's items.
func (v Value) anyOrder() Value {
	if v.AnyOrder != nil {
		return *v.AnyOrder
	}
	return v
}

// constant is the value's one row if it is known before the query runs, and not NULL.
func (c *Call) constant(v Value) *table.Column {
	if known := c.Firm(v).Expr.Value; known != nil && !known.IsNull(0) {
		return known
	}
	return nil
}

func joined(values []Value, text func(Value) string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = text(v)
	}
	return strings.Join(texts, ", ")
}

func names(values []Value) string { return joined(values, func(v Value) string { return v.Name }) }

// holes writes #from, …, #to.
func holes(from, to int) string {
	var texts []string
	for i := from; i <= to; i++ {
		texts = append(texts, fmt.Sprint("#", i))
	}
	return strings.Join(texts, ", ")
}

func anyNullable(values ...Value) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return v.Type.Nullable })
}

// Plain makes a value of what the binder has bound by itself, such as a subquery.
func Plain(expr *plan.Expr, name, sql string, isAtom bool) Value {
	v := Value{Type: TypeOf(expr), Expr: expr, Name: name, SQL: sql}
	if !isAtom {
		v.level = disjunction
	}
	return v
}

// TypeOf is the Spark type of a column or an output.
func TypeOf(e *plan.Expr) spark.Type {
	if e.Spark != nil {
		return *e.Spark
	}
	return spark.TypeOf(e.Type)
}

// The types that rules name most. None is nullable.
var (
	boolean   = spark.Of(table.Boolean)
	integer   = spark.Of(table.Integer)
	long      = spark.Of(table.BigInt)
	double    = spark.Of(table.Double)
	text      = spark.Of(table.Varchar)
	date      = spark.Of(table.Date)
	timestamp = spark.Of(table.Timestamp)
	dayTime   = spark.Interval(spark.Day, spark.Second)
)
