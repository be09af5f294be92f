package pyspark

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// column is a Column.
type column struct{ expr *query.Expr }

var columnType = &py.Type{Name: "Column", Module: "pyspark.sql.classic.column", Lacks: "outer"}

// maxExprSize bounds a Column, which a loop can double at each turn.
const maxExprSize = 100_000

// column makes a Column that was written where the program now is.
func (s *Session) column(e *query.Expr) *column {
	if e.Size > maxExprSize {
		py.Exceed("A Column can have at most %d parts.", maxExprSize)
	}
	return &column{e.Placed(originOf(s.in.Here()))}
}

// named is a Column, or the column that a string names.
func (s *Session) named(v py.Value) *query.Expr {
	if name, ok := v.(string); ok {
		return s.env.Named(name)
	}
	c, ok := v.(*column)
	if !ok {
		value.WrongType("NOT_COLUMN_OR_STR", "col", "a Column or str", v, "Give a column or its name. A constant is lit(value).")
	}
	return c.expr
}

func (s *Session) allNamed(args py.Value) []*query.Expr { return query.Map(spread(args), s.named) }

// lit is a Column, or a constant.
func (s *Session) lit(v py.Value) *query.Expr {
	if c, ok := v.(*column); ok {
		return c.expr
	}
	if list, ok := v.(*py.List); ok && slices.ContainsFunc(list.Items, isColumn) {
		value.Raise(value.ValueError.Errorf("COLUMN_IN_LIST", "`lit` does not allow a Column in a list.").Hintf("Write array(a, b)."))
	}
	return query.Literal(value.SQL(s.in, v))
}

func isColumn(v py.Value) bool {
	_, ok := v.(*column)
	return ok
}

func onlyColumn(argument string, v py.Value) *query.Expr {
	if !isColumn(v) {
		value.WrongType("NOT_COLUMN", argument, "a Column", v, `Write col("name") for a column, lit(value) for a constant, or expr("…") for SQL.`)
	}
	return v.(*column).expr
}

func (*column) Type() *py.Type           { return columnType }
func (c *column) Repr(*py.Interp) string { return "Column<'" + c.expr.String() + "'>" }

type operator struct {
	name, sql string
	level     query.Level
}

var operators = map[py.Op]operator{
	"+": {"+", "§ + §", query.Add}, "-": {"-", "§ - §", query.Add},
	"*": {"*", "§ * §", query.Multiply}, "/": {"/", "§ / §", query.Multiply}, "%": {"%", "§ % §", query.Multiply},
	"&": {"and", "§ AND §", query.And}, "|": {"or", "§ OR §", query.Or},
	"==": {"=", "§ = §", query.Compare}, "!=": {"!=", "§ <> §", query.Compare},
	"<": {"<", "§ < §", query.Compare}, "<=": {"<=", "§ <= §", query.Compare}, ">": {">", "§ > §", query.Compare}, ">=": {">=", "§ >= §", query.Compare},
}

func (o operator) of(args ...*query.Expr) *query.Expr {
	return query.Operator(o.name, o.sql, o.level, args...)
}

func (c *column) Binary(in *py.Interp, op py.Op, other py.Value, reflected bool) py.Value {
	s := session(in)
	o, ok := operators[op]
	if !ok && op != "**" {
		return py.NotImplemented
	}
	args := []*query.Expr{c.expr, s.lit(other)}
	if reflected && (op == "-" || op == "/" || op == "%" || op == "**") { // PySpark leaves the column first in the others
		slices.Reverse(args)
	}
	if op == "**" {
		return s.column(query.Call("power", args...))
	}
	return s.column(o.of(args...))
}

func (c *column) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	return c.Binary(in, op, other, false)
}

func (c *column) Unary(in *py.Interp, op py.Op) py.Value {
	switch op {
	case "-":
		return session(in).column(query.Call("negative", c.expr))
	case "~":
		return session(in).column(not(c.expr))
	}
	return py.NotImplemented
}

func not(e *query.Expr) *query.Expr { return query.Operator("!", "NOT §", query.Not, e) }
func isNotNull(e *query.Expr) *query.Expr {
	return query.Operator("isNotNull", "§ IS NOT NULL", query.Compare, e)
}

var nullSafeEqual = operator{"<=>", "§ <=> §", query.Compare}

func misuseHint(in *py.Interp, otherwise string) string {
	return pick(slices.Contains(pythonsOwn, in.Here().Name), ownFunctionHint(in.Here().Name), otherwise)
}

const notBool = "Cannot convert column into bool: please use '&' for 'and', '|' for 'or', '~' for 'not' when building DataFrame boolean expressions."

func (*column) Truth(in *py.Interp) bool {
	value.Raise(value.ValueError.Errorf("CANNOT_CONVERT_COLUMN_INTO_BOOL", notBool).
		Hintf("%s", misuseHint(in, "Python needs one truth value here, and a column has one for each row. Write (a > 1) & (b < 2), with the parentheses, or when(…) for an if.")))
	return false
}

func (*column) Contains(*py.Interp, py.Value) bool {
	value.Raise(value.ValueError.Errorf("CANNOT_APPLY_IN_FOR_COLUMN", "Cannot apply 'in' operator against a column.").Hintf("Write column.contains(text), or array_contains(column, value)."))
	return false
}

func (*column) Iter(in *py.Interp) py.Next {
	value.Raise(value.TypeError.Errorf("NOT_ITERABLE", "Column is not iterable.").
		Hintf("%s", misuseHint(in, "A Column describes values and does not hold them. collect() gives a DataFrame's rows.")))
	return nil
}

func (c *column) Item(in *py.Interp, key py.Value) py.Value {
	s := session(in)
	if part, ok := key.(py.Slice); ok {
		if part.Step != nil {
			value.Raise(value.ValueError.Errorf("SLICE_WITH_STEP", "Slice with step is not supported."))
		}
		return s.substr(c, []py.Value{part.Start, part.Stop})
	}
	return s.column(query.Operator("", "§[§]", query.Atom, c.expr, s.lit(key)))
}

// Attr takes an unknown name for a field of a struct.
func (c *column) Attr(in *py.Interp, name string) (py.Value, bool) {
	if strings.HasPrefix(name, "__") || lacks(columnType, name) {
		return nil, false
	}
	return c.Item(in, name), true
}

func lacks(class *py.Type, name string) bool {
	return slices.Contains(strings.Fields(class.Lacks), name)
}

func (s *Session) substr(c *column, a []py.Value) py.Value {
	if py.TypeOf(a[0]) != py.TypeOf(a[1]) {
		value.Raise(value.TypeError.Errorf("NOT_SAME_TYPE", "Argument `startPos` and `length` should be the same type, got %s and %s.", py.TypeName(a[0]), py.TypeName(a[1])).
			Hintf("Put the number in lit()."))
	}
	return s.column(query.Call("substr", c.expr, s.lit(a[0]), s.lit(a[1])))
}

// sortOrders gives, for each way to sort, whether it descends and whether NULLs come first.
var sortOrders = map[string][2]bool{
	"asc": {false, true}, "asc_nulls_first": {false, true}, "asc_nulls_last": {false, false},
	"desc": {true, false}, "desc_nulls_first": {true, true}, "desc_nulls_last": {true, false},
}

func (s *Session) sorted(e *query.Expr, way string) *column {
	return s.column(e.Sorted(sortOrders[way][0], sortOrders[way][1]).NullsStated(strings.Contains(way, "nulls")))
}

// extendCase adds a WHEN or an ELSE.
func (s *Session) extendCase(c *column, method string, more ...*query.Expr) py.Value {
	if c.expr.Func != "when" {
		value.Raise(spark.IllegalArgument.Errorf("", "%s() can only be applied on a Column previously generated by when()", method).Hintf("Start with F.when(condition, value)."))
	}
	if len(c.expr.Args)%2 == 1 {
		value.Raise(spark.IllegalArgument.Errorf("", "%s() cannot be applied once otherwise() is applied", method))
	}
	return s.column(query.Case(slices.Concat(c.expr.Args, more)...))
}

func (s *Session) fieldPath(name py.Value) []string {
	e := s.env.Named(text("fieldName", name))
	if e.Kind != query.Name {
		py.Refuse("a star as the name of a field")
	}
	return e.Parts
}

func castType(v py.Value) string { return value.AsType("dataType", v).AllNullable().SQL() }

func defineColumn() {
	all := methods[*column]{
		"alias|name(*alias, **kwargs)": func(_ *Session, c *column, a []py.Value) py.Value {
			names := texts("alias", a[0].(py.Tuple))
			if len(names) == 0 || len(names) > 1 && !c.expr.GivesColumns() {
				py.Refuse("an alias of %d names here", len(names))
			}
			return &column{c.expr.AsSeveral(names)}
		},
		"cast|astype(dataType)": func(s *Session, c *column, a []py.Value) py.Value {
			return s.column(query.Cast(c.expr, castType(a[0])))
		},
		"try_cast(dataType)": func(s *Session, c *column, a []py.Value) py.Value {
			return s.column(query.Template("try_cast", "TRY_CAST(§ AS "+castType(a[0])+")", c.expr))
		},
		"between(lowerBound, upperBound)": func(s *Session, c *column, a []py.Value) py.Value {
			return s.column(query.All(operators[">="].of(c.expr, s.lit(a[0])), operators["<="].of(c.expr, s.lit(a[1]))))
		},
		"isin(*cols)": func(s *Session, c *column, a []py.Value) py.Value {
			values := []py.Value(a[0].(py.Tuple))
			if len(values) == 1 && (py.TypeOf(values[0]) == py.ListType || py.TypeOf(values[0]) == py.SetType) {
				values = s.in.Collect(values[0])
			} else if len(values) == 1 && py.TypeOf(values[0]) == dataFrameType {
				py.Refuse("isin with a DataFrame; a semi join does the same")
			}
			if len(values) == 0 {
				return s.column(query.Literal("FALSE"))
			}
			return s.column(query.Operator("in", "§ IN ("+query.Holes(len(values))+")", query.Compare, append([]*query.Expr{c.expr}, query.Map(values, s.lit)...)...))
		},
		"over(window)": func(s *Session, c *column, a []py.Value) py.Value {
			spec, ok := a[0].(*windowSpec)
			if !ok {
				value.WrongType("NOT_WINDOWSPEC", "window", "a WindowSpec", a[0], "Make one with Window.partitionBy(…) or Window.orderBy(…).")
			}
			return s.column(c.expr.Over(spec.Window))
		},
		"when(condition, value)": func(s *Session, c *column, a []py.Value) py.Value {
			return s.extendCase(c, "when", onlyColumn("condition", a[0]), s.lit(a[1]))
		},
		"otherwise(value)":         func(s *Session, c *column, a []py.Value) py.Value { return s.extendCase(c, "otherwise", s.lit(a[0])) },
		"substr(startPos, length)": (*Session).substr,
		"getItem(key)":             func(s *Session, c *column, a []py.Value) py.Value { return c.Item(s.in, a[0]) },
		"getField(name)":           func(s *Session, c *column, a []py.Value) py.Value { return c.Item(s.in, a[0]) },
		"withField(fieldName, col)": func(s *Session, c *column, a []py.Value) py.Value {
			return s.column(c.expr.WithField(s.fieldPath(a[0]), onlyColumn("col", a[1])))
		},
		"dropFields(*fieldNames)": func(s *Session, c *column, a []py.Value) py.Value {
			for _, name := range a[0].(py.Tuple) {
				c = s.column(c.expr.WithField(s.fieldPath(name)))
			}
			return c
		},
		"transform(f)": func(s *Session, c *column, a []py.Value) py.Value { return s.in.Call(a[0], c) },
	}
	for declaration, o := range map[string]operator{
		"isNull()": {"isNull", "§ IS NULL", query.Compare}, "isNotNull()": {"isNotNull", "§ IS NOT NULL", query.Compare}, "eqNullSafe(other)": nullSafeEqual,
		"like(other)": {"like", "§ LIKE §", query.Compare}, "ilike(other)": {"ilike", "§ ILIKE §", query.Compare}, "rlike(other)": {"rlike", "§ RLIKE §", query.Compare},
		"bitwiseAND(other)": {"&", "§ & §", query.Bits}, "bitwiseOR(other)": {"|", "§ | §", query.Bits}, "bitwiseXOR(other)": {"^", "§ ^ §", query.Bits},
	} {
		all[declaration] = func(s *Session, c *column, a []py.Value) py.Value {
			return s.column(o.of(append([]*query.Expr{c.expr}, query.Map(a, s.lit)...)...))
		}
	}
	for _, declaration := range []string{"isNaN()", "contains(other)", "startswith(other)", "endswith(other)"} {
		name, _, _ := strings.Cut(strings.ToLower(declaration), "(")
		all[declaration] = func(s *Session, c *column, a []py.Value) py.Value {
			return s.column(query.Call(name, append([]*query.Expr{c.expr}, query.Map(a, s.lit)...)...))
		}
	}
	for name := range sortOrders {
		all[name+"()"] = func(s *Session, c *column, _ []py.Value) py.Value { return s.sorted(c.expr, name) }
	}
	all.addTo(columnType)
}
