package translate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

const microsInDay = 86_400e6

var typeNames = map[table.Kind]string{
	table.Null: "int", table.Boolean: "boolean", table.TinyInt: "tinyint", table.SmallInt: "smallint", table.Integer: "int", table.BigInt: "bigint",
	table.HugeInt: "decimal(38,0)", table.UTinyInt: "smallint", table.USmallInt: "int", table.UInteger: "bigint", table.UBigInt: "decimal(20,0)",
	table.Float: "float", table.Double: "double", table.Varchar: "string", table.Date: "date", table.Timestamp: "timestamp", table.TimestampTZ: "timestamp",
}

// typeName is Spark's name for the type that holds a type's values.
func typeName(t table.Type, at diag.Span) string {
	switch {
	case t.Kind == table.Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Width, t.Scale)
	case t.Kind == table.List:
		return "array<" + typeName(t.Item(), at) + ">"
	case t.Kind == table.Struct && !t.IsTuple():
		return "struct<" + list(mapped(t.Fields, func(f table.Field) string { return syntax.Spark.Identifier(f.Name) + ": " + typeName(f.Type, at) })...) + ">"
	case typeNames[t.Kind] == "":
		refuse(at, "the type %s", t)
	}
	return typeNames[t.Kind]
}

var truths = map[bool]string{true: "True", false: "False"}

// python writes a value as Python's own.
func python(c *table.Column, row int, at diag.Span) string {
	switch typ := c.Type(); {
	case c.IsNull(row):
		return "None"
	case typ.Kind == table.Boolean:
		return truths[c.Bools()[row]]
	case typ.Kind == table.Decimal, typ.Kind == table.HugeInt, typ.Kind == table.UBigInt:
		return "Decimal(" + quote(c.String(row)) + ")"
	case typ.IsInteger():
		return c.String(row)
	case typ.IsFloat():
		if x := c.Floats()[row]; math.IsNaN(x) || math.IsInf(x, 0) {
			return "float(" + quote(c.String(row)) + ")"
		}
		return c.String(row)
	case typ.Kind == table.Varchar:
		return quote(c.String(row))
	case typ.Kind == table.List:
		var items []string
		for lists, item := c.Lists(), c.Lists().Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
			items = append(items, python(lists.Items, int(item), at))
		}
		return "[" + list(items...) + "]"
	case typ.Kind == table.Struct:
		return tuple(c.Fields(), row, at)
	}
	typeName(c.Type(), at)
	moment := time.UnixMicro(c.Ints()[row]).UTC()
	if c.Type().Kind == table.Date {
		moment = time.Unix(c.Ints()[row]*86_400, 0).UTC()
	}
	if moment.Year() < 1 || moment.Year() > 9999 {
		refuse(at, "a date outside the years 1 to 9999")
	}
	parts := []int{moment.Year(), int(moment.Month()), moment.Day(), moment.Hour(), moment.Minute(), moment.Second(), moment.Nanosecond() / 1000}
	if c.Type().Kind == table.Date {
		return "date(" + list(mapped(parts[:3], strconv.Itoa)...) + ")"
	}
	for len(parts) > 5 && parts[len(parts)-1] == 0 {
		parts = parts[:len(parts)-1]
	}
	return "datetime(" + list(mapped(parts, strconv.Itoa)...) + ", tzinfo=timezone.utc)"
}

func tuple(columns []*table.Column, row int, at diag.Span) string {
	items := mapped(columns, func(c *table.Column) string { return python(c, row, at) })
	if len(items) == 1 {
		return "(" + items[0] + ",)"
	}
	return "(" + list(items...) + ")"
}

// factsOf says what a column's rows show.
func factsOf(c *table.Column) facts {
	f := facts{typ: c.Type(), typed: true, notNull: true, positive: c.Type().IsNumeric() && !c.IsWide()}
	f.wide = f.is(table.HugeInt, table.UBigInt)
	for row, most := 0, math.MaxInt64/int64(c.Len()+1); row < c.Len(); row++ {
		f.wide = f.wide || f.is(table.BigInt) && !c.IsNull(row) && (c.Ints()[row] > most || c.Ints()[row] < -most)
		switch {
		case c.IsNull(row):
			f.notNull = false
		case f.positive && f.isFloat():
			f.positive = c.Floats()[row] > 0
		case f.positive:
			f.positive = c.Ints()[row] > 0
		}
	}
	return f
}

// columnsOf describes a table. Without its rows only the types are known.
func (t *translator) columnsOf(data *table.Table, hasRows bool) (f frame) {
	for i, c := range data.Columns {
		known := facts{typ: c.Type(), typed: true, wide: c.Type().Kind == table.HugeInt}
		if hasRows {
			known = factsOf(c)
		}
		f.add(data.Names[i], known)
	}
	return f
}

// createDataFrame writes a table out. Its types are Spark's own if it was made in Spark's dialect.
func (t *translator) createDataFrame(data *table.Table, schema []spark.Field, at diag.Span) frame {
	if data.Len() > maxRows {
		diag.Bail(diag.Limitf(at, "This table has more than %d rows, which is too many to write out.", maxRows))
	}
	f, rows, fields := t.columnsOf(data, true), make([]string, data.Len()), make([]string, len(data.Columns))
	for i, c := range f.columns {
		name := typeName(c.typ, at)
		if schema != nil && schema[i].Type.Kind != table.Null {
			name = strings.ToLower(schema[i].Type.SQL())
		}
		fields[i], t.usesClock = syntax.Spark.Identifier(c.held)+" "+name, t.usesClock || strings.Contains(name, "timestamp")
	}
	for row := range rows {
		rows[row] = tuple(data.Columns, row, at)
	}
	f.code = "spark.createDataFrame([" + list(rows...) + "], " + quote(list(fields...)) + ")"
	return f
}

// constant writes what the engine makes of some SQL.
func (t *translator) constant(sql string, at diag.Span) (v value) {
	c := t.evaluate(sql, at)
	switch typ := c.Type(); {
	case typ.Kind == table.Interval && !c.IsNull(0):
		text := intervalText(c.Intervals()[0], at)
		v = value{code: "F.expr(" + quote(text) + ")", spark: text}
	case typ.Kind == table.Null:
		v = plain("None")
	case typ.Kind == table.List && !c.IsNull(0) && typ.Item().Kind != table.List && typ.Item().Kind != table.Struct:
		v = value{code: "F.lit(" + python(c, 0, at) + ")"}.cast(typeName(typ, at))
	case (typ.Kind == table.List || typ.Kind == table.Struct) && !c.IsNull(0):
		refuse(at, "a constant of the type %s", typ)
	default:
		v = plain(python(c, 0, at))
		_, err := strconv.ParseInt(v.literal, 10, 32)
		if c.IsNull(0) || typ.Kind == table.Float || typ.Kind == table.BigInt && err == nil {
			v = v.cast(typeName(typ, at))
		} else if v.spark = ""; typ.Kind == table.Varchar {
			v.spark = syntax.Spark.Text(c.String(0))
		} else if typ.IsExact() || typ.Kind == table.Boolean {
			v.spark = c.String(0)
		}
	}
	if v.facts, v.constant = factsOf(c), sql; t.isSpark() {
		v.spark = sql
	}
	v.nonzero = v.isNumber() && strings.ContainsAny(c.String(0), "123456789")
	t.usesClock = t.usesClock || v.isTimestamp()
	return v
}

// intervalText writes an interval in Spark's SQL, which keeps months apart from fixed lengths.
func intervalText(d table.Duration, at diag.Span) string {
	micros, fits := table.Duration{Days: d.Days, Micros: d.Micros}.Length().Int64()
	switch {
	case d.Months != 0 && micros != 0 || !fits:
		refuse(at, "an interval that has both months and days or hours")
	case d.Months != 0:
		return fmt.Sprintf("INTERVAL %d MONTHS", d.Months)
	}
	for _, unit := range units {
		if micros%unit.micros == 0 {
			return fmt.Sprintf("INTERVAL %d %sS", micros/unit.micros, unit.name)
		}
	}
	return fmt.Sprintf("INTERVAL %d MICROSECONDS", micros)
}

// asFloat writes a decimal constant as Python's float, for where it would become a double anyway.
func asFloat(v value) value {
	if digits, ok := strings.CutPrefix(v.literal, `Decimal("`); ok && len(digits) < 18 && v.is(table.Decimal) {
		if digits = strings.TrimSuffix(digits, `")`); strings.Contains(digits, ".") {
			v.literal, v.code, v.typ = digits, "F.lit("+digits+")", table.Double.Type()
		}
	}
	return v
}

// amongFloats prepares values that meet. Beside a FLOAT, DuckDB makes other numbers FLOATs, where Spark makes all of them doubles.
func (t *translator) amongFloats(values []value) []value {
	some := func(kind table.Kind) bool {
		return slices.ContainsFunc(values, func(v value) bool { return v.is(kind) })
	}
	switch {
	case some(table.Double), some(table.Float) && t.isSpark():
		return mapped(values, asFloat)
	case some(table.Float):
		return mapped(values, func(v value) value {
			if v.isNumber() && !v.isFloat() {
				v = v.cast("float")
				v.typ = table.Float.Type()
			}
			return v
		})
	}
	return values
}
