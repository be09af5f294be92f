package sparkfn

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Literal binds a constant.
func (c *Call) Literal(e *syntax.Literal) (v Value) {
	switch e.Kind {
	case syntax.NullLiteral:
		v = c.loose(spark.Of(table.Null).OrNull(true), "NULL").named("NULL")
	case syntax.BoolLiteral:
		v = c.loose(boolean, e.Text).named("%s", e.Text)
	case syntax.StringLiteral:
		v = c.loose(text, syntax.QuoteString(e.Text)).named("%s", e.Text)
	case syntax.NumberLiteral:
		v = c.number(strings.ToUpper(e.Text))
	case syntax.IntervalLiteral:
		v = c.interval(e.Text)
	case syntax.DateLiteral:
		v = c.moment(e.Text, date)
	case syntax.TimestampLiteral:
		v = c.moment(e.Text, timestamp)
	}
	v.literal = true
	return v
}

func (c *Call) whole(n int64) Value {
	return c.Literal(&syntax.Literal{Kind: syntax.NumberLiteral, Text: strconv.FormatInt(n, 10)})
}

func (c *Call) quoted(value string) Value {
	return c.Literal(&syntax.Literal{Kind: syntax.StringLiteral, Text: value})
}

var suffixKinds = map[string]table.Kind{"Y": table.TinyInt, "S": table.SmallInt, "L": table.BigInt, "F": table.Float, "D": table.Double, "BD": table.Decimal}

func (c *Call) number(written string) Value {
	digits := strings.TrimRight(written, "YSLFDB")
	kind, hasSuffix := suffixKinds[written[len(digits):]]
	n, err := strconv.ParseInt(digits, 10, 64)
	switch {
	case hasSuffix:
	case strings.Contains(digits, "E"):
		kind = table.Double
	case err != nil:
		kind = table.Decimal
	case n == int64(int32(n)):
		kind = table.Integer
	default:
		kind = table.BigInt
	}
	t := spark.Of(kind)
	if kind == table.Decimal {
		if strings.Contains(digits, "E") {
			c.unsupported("a decimal with an exponent")
		}
		whole, fraction, _ := strings.Cut(digits, ".")
		if t = spark.Decimal(max(len(strings.TrimLeft(whole, "-0"))+len(fraction), 1), len(fraction)); t.Width > table.MaxDecimalWidth {
			c.Fail(spark.Arithmetic.Errorf("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "Decimal precision %d exceeds max precision 38.", t.Width))
		}
	}
	// DuckDB reads 0.1 as a decimal, which is the same double only while its digits are few.
	const exactDigits = 15
	if t.IsFloat() && !strings.Contains(digits, "E") && (len(digits) > exactDigits || strings.Trim(digits, "0.") == "-") {
		digits += "E0"
	}
	v := c.loose(t, digits)
	v.literal = true
	if known := c.constant(v); known == nil || isTooLarge(digits, t) {
		c.Fail(spark.Parse.Errorf("INVALID_NUMERIC_LITERAL_RANGE", "Numeric literal %s is outside the valid range for %s.", digits, t))
	} else if v.Name = spark.Text(known, 0, t); kind != table.Decimal {
		v = c.Firm(v)
	}
	return v
}

func isTooLarge(digits string, t spark.Type) bool {
	value, _ := strconv.ParseFloat(digits, 64) // out of range, it is infinite
	return t.IsFloat() && math.Abs(value) > map[table.Kind]float64{table.Float: math.MaxFloat32, table.Double: math.MaxFloat64}[t.Kind]
}

func (c *Call) moment(written string, t spark.Type) Value {
	known := c.constant(c.convert(c.quoted(written), t, true))
	if known == nil {
		c.Fail(spark.Parse.Errorf("INVALID_TYPED_LITERAL", "The value of the typed literal \"%s\" is invalid: '%s'.", t.SQL(), written).Hintf("Write it as 2024-03-31, or 2024-03-31 14:05:00."))
	}
	sql := t.SQL() + " '" + known.String(0) + "'"
	return c.sql(t, sql).named("%s", sql)
}

// intervalUnits gives the field that each word counts in, and how many months or microseconds it is.
var intervalUnits = map[string]struct {
	unit spark.Unit
	size int64
}{
	"YEAR": {spark.Year, 12}, "MONTH": {spark.Month, 1}, "WEEK": {spark.Day, 7 * table.MicrosPerDay}, "DAY": {spark.Day, table.MicrosPerDay},
	"HOUR": {spark.Hour, table.MicrosPerHour}, "MINUTE": {spark.Minute, table.MicrosPerMinute}, "SECOND": {spark.Second, table.MicrosPerSecond},
	"MILLISECOND": {spark.Second, 1000}, "MICROSECOND": {spark.Second, 1},
}

var (
	intervalRange  = regexp.MustCompile(`^([-+]?)([\d :.-]+) (\w+) TO (\w+)$`)
	intervalAmount = regexp.MustCompile(`^[-+]?\d{1,18}(\.\d{1,9})?$`)
)

// interval binds the words of an interval, such as "1 DAY 2 HOURS" or "1-2 YEAR TO MONTH".
func (c *Call) interval(written string) Value {
	refuse := func() {
		c.Fail(spark.Parse.Errorf("INVALID_TYPED_LITERAL", "The value of the typed literal \"INTERVAL\" is invalid: '%s'.", written).Hintf("Write it as INTERVAL 7 DAYS."))
	}
	words := strings.Fields(strings.TrimPrefix(written, "INTERVAL "))
	if parts := intervalRange.FindStringSubmatch(written); parts != nil {
		words = nil
		for i, amount := range strings.FieldsFunc(parts[2], func(r rune) bool { return strings.ContainsRune(" :-", r) }) {
			words = append(words, parts[1]+amount, strings.ToUpper(min(intervalUnits[parts[3]].unit+spark.Unit(i), spark.Second).String()))
		}
		if len(words) == 0 || words[len(words)-1] != parts[4] {
			refuse()
		}
	}
	if len(words) == 0 || len(words)%2 == 1 {
		refuse()
	}
	var length int64
	var units []spark.Unit
	for pair := range slices.Chunk(words, 2) {
		unit, known := intervalUnits[strings.TrimSuffix(pair[1], "S")]
		if !known || !intervalAmount.MatchString(pair[0]) || strings.Contains(pair[0], ".") && unit.size != table.MicrosPerSecond {
			refuse()
		}
		amount, _ := new(big.Rat).SetString(pair[0])
		amount.Mul(amount, big.NewRat(unit.size, 1))
		total := new(big.Int).Quo(amount.Num(), amount.Denom())
		if total.Add(total, big.NewInt(length)); !total.IsInt64() {
			refuse()
		}
		length, units = total.Int64(), append(units, unit.unit)
	}
	t := spark.Interval(slices.Min(units), slices.Max(units))
	if t.IsMonths() && t.To > spark.Month {
		c.Fail(spark.Parse.Errorf("_LEGACY_ERROR_TEMP_0029", "Cannot mix year-month and day-time fields: %s.", written).Hintf("Add the two intervals one after the other."))
	}
	v := c.sql(t, intervalSQL(length, t))
	if v.Expr.Value == nil {
		refuse()
	}
	return v.named("%s", spark.Text(v.Expr.Value, 0, t))
}

func intervalSQL(length int64, t spark.Type) string {
	amount, unit := length/t.To.Size(), strings.ToUpper(t.To.String())
	if length%t.To.Size() != 0 {
		amount, unit = length, "MICROSECOND"
	}
	if amount != 1 {
		unit += "S"
	}
	if amount < 0 {
		return fmt.Sprintf("INTERVAL (%d) %s", amount, unit)
	}
	return fmt.Sprintf("INTERVAL %d %s", amount, unit)
}
