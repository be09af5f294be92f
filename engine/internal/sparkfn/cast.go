package sparkfn

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// castRules are the functions that are named after a type.
func castRules() (all []Rule) {
	for _, name := range []string{"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "date", "timestamp"} {
		to, _ := spark.ParseType(name) // every one of these parses
		all = append(all, Rule{Names: name, Params: "any", Unnamed: true, Build: func(c *Call) Value { return c.Cast(c.Args[0], to, false) }})
	}
	return all
}

// Cast binds CAST or TRY_CAST as it was written. A cast of a column keeps the column's name.
func (c *Call) Cast(v Value, to spark.Type, try bool) Value {
	cast := c.Firm(c.Convert(v, to, try)).named("%sCAST(%s AS %s)", map[bool]string{true: "TRY_"}[try], v.Name, to.SQL())
	if cast.Label, cast.literal = v.Label, false; !to.IsAtomic() && !try {
		cast.Name = v.Name
	}
	return cast
}

// Convert casts a value. With ANSI mode off, every cast is a try.
func (c *Call) Convert(v Value, to spark.Type, try bool) Value {
	if v.Type.Like(to) {
		return v
	}
	cast := c.convert(v, to.NotNull(), try || c.Legacy)
	cast.Type = to.NotNull().OrNull(v.Type.Nullable || try || mayFail(v.Type, to))
	return cast
}

// mayFail reports whether Spark makes a cast's result nullable.
func mayFail(from, to spark.Type) bool {
	whole := asDecimal(from).Width - asDecimal(from).Scale
	switch {
	case to.Kind == table.Varchar:
		return false
	case to.Kind == table.Decimal:
		return from.Kind != table.Boolean && (from.IsFloat() || !from.IsNumeric() || whole > to.Width-to.Scale || whole == to.Width-to.Scale && from.Scale > to.Scale)
	case from.Kind == table.Timestamp && to.IsIntegral():
		return to.Kind != table.BigInt
	}
	return from.Kind == table.Varchar || from.IsFloat() && to.Kind == table.Timestamp || from.IsNumeric() && !from.IsIntegral() && to.IsIntegral() || from.Kind == table.Date && to.IsNumeric()
}

func (c *Call) convert(v Value, to spark.Type, try bool) Value {
	from, stored := v.Type, typeSQL(to.Storage())
	plain := map[bool]string{false: "CAST", true: "TRY_CAST"}[try] + "(%s AS " + stored + ")"
	switch {
	case from.Kind == table.Null, from.Kind == table.Boolean && to.IsNumeric(), from.IsDatetime() && to.IsDatetime():
		v.Type = to
		return c.Firm(v)
	case to.Kind == table.Varchar:
		return c.toText(v)
	case from.Kind == table.Varchar && to.IsAtomic() && to.Kind != table.Interval:
		return c.fromText(v, to, try)
	case from.IsNumeric() && to.IsNumeric():
		return c.toNumber(v, to, try, plain)
	case from.IsNumeric() && to.Kind == table.Boolean:
		return c.sql(to, "#1 <> 0", v)
	case from.Kind == table.Timestamp && to.IsIntegral():
		return c.convert(c.sql(long, "floor(epoch(#1))", v), to, try)
	case from.Kind == table.Timestamp && to.IsNumeric():
		return c.convert(c.sql(double, "epoch(#1)", v), to, try)
	case from.IsNumeric() && to.Kind == table.Timestamp:
		return c.sql(to, "make_timestamp(CAST(trunc(#1 * 1000000::BIGINT) AS BIGINT))", v)
	case from.Kind == table.Interval && to.IsIntegral():
		return c.convert(c.sql(long, fmt.Sprintf("#1 // %d", from.To.Size()), c.lengthOf(v)), to, try)
	case from.IsIntegral() && to.Kind == table.Interval:
		return c.sql(to, "to_"+to.To.String()+"s(CAST(#1 AS INTEGER))", v)
	case from.Kind == table.Interval && to.Kind == table.Interval && from.IsMonths() == to.IsMonths():
		if v.Type = to; to.To < from.To {
			return c.intervalOf(c.sql(long, fmt.Sprintf("#1 // %[1]d * %[1]d", to.To.Size()), c.lengthOf(v)), to)
		}
		return v
	case from.Kind == table.Date && to.IsNumeric() && c.Legacy:
		return c.sql(to, "NULL")
	case !from.IsAtomic() && isPlainCast(from, to):
		return c.sql(to, fmt.Sprintf(plain, "#1"), v)
	case !from.IsAtomic() && from.Kind == to.Kind && len(from.Fields) == len(to.Fields) && !from.Vector:
		return c.eachPart(v, to, func(part Value, t spark.Type) Value { return c.Convert(part, t, try) })
	case to.Kind == table.Interval, from.Kind == table.Interval && to.Kind == table.Decimal:
		c.unsupported("a cast from %s to %s", from, to)
	}
	name, cause := "CAST("+v.Name+" AS "+to.SQL()+")", fmt.Sprintf(`cannot cast "%s" to "%s".`, from.SQL(), to.SQL())
	if from.Kind == table.Date && to.IsNumeric() || from.IsNumeric() && to.Kind == table.Date {
		c.Mismatch("CAST_WITH_FUNC_SUGGESTION", name, cause, "Use unix_date for a date's day number, and date_from_unix_date for the way back. For seconds, cast to timestamp first.")
	}
	c.Mismatch("CAST_WITHOUT_SUGGESTION", name, cause, "Spark has no such cast.")
	return v
}

// isPlainCast reports whether DuckDB's cast means the same as Spark's, part for part.
func isPlainCast(from, to spark.Type) bool {
	if from.IsAtomic() || to.IsAtomic() {
		widens, ok := widerType(from, to, true)
		return from.Kind == table.Null || ok && widens.Like(to) && (to.Kind != table.Varchar || from.IsIntegral() || from.Kind == table.Varchar)
	}
	for i, field := range from.Fields {
		if len(to.Fields) != len(from.Fields) || !strings.EqualFold(field.Name, to.Fields[i].Name) || !isPlainCast(field.Type, to.Fields[i].Type) {
			return false
		}
	}
	return from.Kind == to.Kind
}

// lengthOf is an interval in months or microseconds.
func (c *Call) lengthOf(v Value) Value {
	if v.Type.IsMonths() {
		return c.sql(long, "12 * year(#1) + month(#1)", v)
	}
	return c.sql(long, "epoch_us(#1)", v)
}

func (c *Call) intervalOf(length Value, t spark.Type) Value {
	if t.IsMonths() {
		return c.sql(t, "to_months(CAST(#1 AS INTEGER))", length)
	}
	return c.sql(t, "to_microseconds(CAST(#1 AS BIGINT))", length)
}

func (c *Call) toText(v Value) Value {
	t, duck := v.Type, "!Spark's way of writing "+v.Type.Name()+" values as text"
	switch known := c.constant(v); {
	case known != nil && t.IsFloat():
		return c.quoted(spark.Text(known, 0, t))
	case t.IsIntegral() || t.IsDatetime() || t.Kind == table.Boolean || t.Kind == table.Decimal && t.Width > t.Scale:
		return c.sql(text, "CAST(#1 AS VARCHAR)", c.Firm(v))
	case v.rounded: // numbers are compared with a tolerance, and text is not
		duck = "!the last digit of a statistic that is written as text"
	case t.IsFloat():
		// DuckDB writes a float as Java does only in this range. Its failure outside makes the verdict single.
		duck = "CASE WHEN #1 = 0 OR abs(#1) >= 0.001 AND abs(#1) < 1e7 OR #1 IS NULL THEN CAST(#1 AS VARCHAR) ELSE error('DuckDB writes this number otherwise than Spark') END"
	}
	return c.kernel(text, "text "+t.String(), eachRow(text, func(args []*table.Column, row int) (string, bool, error) {
		return spark.Text(args[0], row, t), true, nil
	}), duck, c.Firm(v))
}

func (c *Call) toNumber(v Value, to spark.Type, try bool, plain string) Value {
	from := v.Type
	if to.IsFloat() || from.IsIntegral() && to.IsIntegral() && from.Kind < to.Kind || to.Kind == table.Decimal && !mayFail(from, to) {
		v.Type = to
		return c.Firm(v)
	}
	operand, viaText := "#1", from.IsFloat() && to.Kind == table.Decimal
	if viaText {
		operand = "#1::VARCHAR" // Spark rounds a double's shortest digits
	} else if !from.IsIntegral() && to.IsIntegral() {
		operand = "trunc(#1)"
	}
	cast := c.sql(to, fmt.Sprintf(plain, operand), c.Firm(v))
	tried := c.sql(to, "TRY_CAST("+operand+" AS "+typeSQL(to.Storage())+")", c.Firm(v))
	failure := spark.Arithmetic.Errorf("CAST_OVERFLOW", `A value of the type "%s" cannot be cast to "%s" due to an overflow.`, from.SQL(), to.SQL())
	switch {
	case c.Legacy && to.IsIntegral():
		failure = diag.Unsupportedf(diag.Span{}, "numbers that wrap around, as Spark's do with ANSI mode off")
	case try:
		return tried
	case to.Kind == table.Decimal:
		failure = spark.Arithmetic.Errorf("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "A value cannot be represented as Decimal(%d, %d).", to.Width, to.Scale)
	}
	if failure.Kind == diag.Invalid {
		failure = failure.Hintf("Cast to a wider type, or use try_cast to get NULL.")
	}
	cast.Expr = c.unless(tried, failure, "#1 IS NULL AND #2 IS NOT NULL", tried, v).Expr
	return cast
}

// fromText reads text as Spark does. DuckDB's own cast takes more spellings, which matters only where a failure gives NULL.
func (c *Call) fromText(v Value, to spark.Type, try bool) Value {
	class, legacy, duck := spark.NumberFormat, c.Legacy, "CAST(#1 AS "+typeSQL(to.Storage())+")"
	if try {
		duck = "TRY_" + duck
	}
	switch {
	case to.IsDatetime():
		if class = spark.DateTime; try {
			duck = "CASE WHEN NOT contains(#1, '/') THEN " + duck + " END"
		}
	case to.Kind == table.Boolean:
		class = spark.Runtime
	case to.IsIntegral() && legacy:
		duck = "TRY_CAST(trunc(TRY_CAST(#1 AS DECIMAL(38,18))) AS " + typeSQL(to.Storage()) + ")"
	case to.IsIntegral() && try:
		duck = "CASE WHEN NOT regexp_matches(#1, '[.eE_]') THEN " + duck + " END"
	}
	kernel := func(rows int, args []*table.Column) (*table.Column, error) {
		canonical, err := eachRow(text, func(args []*table.Column, row int) (string, bool, error) {
			value, ok := respelt(strings.TrimFunc(args[0].String(row), func(r rune) bool { return r <= ' ' }), to, legacy)
			return value, ok, nil
		})(rows, args)
		if err != nil {
			return nil, err
		}
		values, err := fn.Cast(canonical, to.Storage(), true)
		for row := 0; err == nil && !try && values.Nulls() != nil && row < rows; row++ {
			if values.IsNull(row) && !args[0].IsNull(row) {
				return nil, class.Errorf("CAST_INVALID_INPUT", `The value '%.100s' of the type "STRING" cannot be cast to "%s" because it is malformed.`, args[0].String(row), to.SQL()).
					Hintf("In ANSI mode, which is Spark's default, a bad cast is an error. Use try_cast to get NULL.")
			}
		}
		return values, err
	}
	cast := c.kernel(to, fmt.Sprint("read ", try, legacy), kernel, duck, v)
	if known := cast.Expr.Value; known != nil && !known.IsNull(0) && to.IsDatetime() {
		return c.sql(to, to.SQL()+" '"+known.String(0)+"'")
	}
	return cast
}

var (
	wholeNumber   = regexp.MustCompile(`^([-+]?\d+)(\.\d*)?$`)
	decimalNumber = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)[dDfF]?$`)
	moment        = regexp.MustCompile(`^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[ T](.*))?)?)?$`)
	clock         = regexp.MustCompile(`^(?:(\d\d?)(?::(\d\d?)(?::(\d\d?)(\.\d*)?\s*(Z|UTC|[-+]\d\d?(?::?\d\d)?)?)?)?)?$`)
	specialValues = map[string]string{"nan": "nan", "inf": "inf", "+inf": "inf", "infinity": "inf", "+infinity": "inf", "-inf": "-inf", "-infinity": "-inf"}
	truthValues   = map[string]string{"t": "true", "true": "true", "y": "true", "yes": "true", "1": "true", "f": "false", "false": "false", "n": "false", "no": "false", "0": "false"}
)

// respelt gives text that Spark would read as a type in a spelling that the engine's own cast reads alike. It reports false if Spark would not read it.
func respelt(value string, to spark.Type, legacy bool) (string, bool) {
	switch {
	case to.Kind == table.Boolean:
		value, ok := truthValues[strings.ToLower(value)]
		return value, ok
	case to.IsIntegral():
		if parts := wholeNumber.FindStringSubmatch(value); parts != nil && (parts[2] == "" || legacy) {
			return parts[1], true
		}
	case to.IsNumeric():
		if parts := decimalNumber.FindStringSubmatch(value); parts != nil && (to.IsFloat() || parts[1] == value) {
			return parts[1], true
		}
		value, ok := specialValues[strings.ToLower(value)]
		return value, ok && to.IsFloat()
	case to.IsDatetime():
		return respeltMoment(value, to)
	}
	return "", false
}

func respeltMoment(value string, to spark.Type) (string, bool) {
	day := moment.FindStringSubmatch(value)
	if day == nil {
		return "", false
	}
	number := func(digits string, absent int) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return absent
	}
	value = fmt.Sprintf("%s-%02d-%02d", day[1], number(day[2], 1), number(day[3], 1))
	if to.Kind == table.Date {
		return value, true
	}
	parts := clock.FindStringSubmatch(day[4])
	if parts == nil {
		return "", false
	}
	value += fmt.Sprintf(" %02d:%02d:%02d%.7s", number(parts[1], 0), number(parts[2], 0), number(parts[3], 0), strings.TrimSuffix(parts[4], "."))
	at, err := time.Parse(time.DateTime, value)
	if zone := parts[5]; zone != "" && zone[0] < 'A' {
		hours, minutes, hasColon := strings.Cut(zone[1:], ":")
		if !hasColon && len(hours) > 2 {
			hours, minutes = hours[:len(hours)-2], hours[len(hours)-2:]
		}
		at = at.Add(time.Duration(number(zone[:1]+"1", 1)*-(number(hours, 0)*60+number(minutes, 0))) * time.Minute)
	}
	return at.Format("2006-01-02 15:04:05.999999"), err == nil
}

// halfUp divides, rounding a half away from zero.
func halfUp(dividend, divisor *big.Int) *big.Int {
	quotient, remainder := new(big.Int).QuoRem(dividend, divisor, new(big.Int))
	if remainder.Lsh(remainder, 1).CmpAbs(divisor) >= 0 {
		quotient.Add(quotient, big.NewInt(int64(dividend.Sign()*divisor.Sign())))
	}
	return quotient
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
