package sparkfn

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

func formatRules() []Rule {
	return []Rule{
		{Names: "format_number", Params: "numeric, any", Build: formatNumber},
		{Names: "format_string, printf", Params: "string, any*", Build: formatString},
	}
}

// pointed writes a whole number of units with a point before its last digits.
func pointed(units *big.Int, places int, grouped bool) string {
	digits := fmt.Sprintf("%0*s", places+1, new(big.Int).Abs(units).String())
	whole, fraction := digits[:len(digits)-places], digits[len(digits)-places:]
	for at := len(whole) - 3; grouped && at > 0; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

func formatNumber(c *Call) Value {
	const mostDigits = 15
	if c.Args[1].Type.Kind == table.Varchar {
		c.unsupported("format_number with a pattern")
	}
	v := c.Args[0]
	c.Args[1] = c.fit(c.Args[1], "int", c.Name, 1)
	given := c.fixed(1, "number of places")
	if given == nil || given.Ints()[0] < 0 {
		return c.null(text)
	}
	places := int(given.Ints()[0])
	if places > mostDigits {
		c.unsupported("format_number with more than %d places", mostDigits)
	}
	duck := fmt.Sprintf("format('{:,.%df}', #1::DOUBLE)", places)
	if v.Type.Scale > places {
		duck = strings.Replace(duck, "#1", fmt.Sprintf("(abs(round_even(#1, %d))::DOUBLE * sign(#1))", places), 1)
	}
	return c.kernel(text.OrNull(true), fmt.Sprint("format_number ", places), eachRow(text, func(args []*table.Column, row int) (string, bool, error) {
		number := spark.Text(args[0], row, v.Type)
		if v.Type.IsFloat() {
			x := args[0].Floats()[row]
			if math.IsNaN(x) || math.IsInf(x, 0) {
				return strings.Replace(number, "Infinity", "∞", 1), true, nil
			}
			// Java rounds the true value, unless its shortest digits end sooner.
			if number = strconv.FormatFloat(x, 'f', -1, 64); len(number)-strings.IndexByte(number+".", '.') > places+1 {
				number = strconv.FormatFloat(x, 'f', places, 64)
			}
		}
		return minusOf(number) + pointed(scaledDigits(number, places, halfEven), places, true), true, nil
	}), duck, v)
}

func minusOf(number string) string { return number[:len(number)-len(strings.TrimPrefix(number, "-"))] }

// directive is a part of a Java format: the argument's number, flags, width, precision and conversion.
var directive = regexp.MustCompile(`(?s)%(?:([1-9]\d?)\$)?([-+0, ]*)(\d{0,3})(?:\.(\d\d?))?(.?)`)

func formatString(c *Call) Value {
	types := make([]spark.Type, len(c.Args))
	for i, arg := range c.Args {
		if types[i] = arg.Type; !arg.Type.IsNumeric() && arg.Type.Kind != table.Varchar && arg.Type.Kind != table.Boolean && arg.Type.Kind != table.Null {
			c.unsupported("%s of a value of the type %s", c.Name, arg.Type)
		}
	}
	return c.kernel(c.Args[0].Type, c.Name, func(rows int, args []*table.Column) (*table.Column, error) {
		return eachRow(text, func(_ []*table.Column, row int) (_ string, _ bool, err error) {
			last := 0
			return directive.ReplaceAllStringFunc(args[0].String(row), func(written string) string {
				if written == "%%" || written == "%n" {
					return map[string]string{"%%": "%", "%n": "\n"}[written]
				}
				parts := directive.FindStringSubmatch(written)
				at, isNumbered := strconv.Atoi(parts[1])
				if isNumbered != nil {
					last++
					at = last
				}
				if at < len(args) {
					if value, ok := converted(parts[2:], args[at], row, types[at]); ok {
						return value
					}
				}
				err = diag.Unsupportedf(diag.Span{}, "the format %s with this value", written).Hintf("Use %%s for anything, %%d for whole numbers and %%f for doubles, each with a value of its own.")
				return ""
			}), true, err
		})(rows, args[:1])
	}, "!Java's format strings", c.Args...)
}

// converted writes a value by the flags, width, precision and conversion of a directive. It reports false if they do not suit it.
func converted(parts []string, column *table.Column, row int, t spark.Type) (string, bool) {
	flags, conversion := parts[0], parts[3]
	width, _ := strconv.Atoi(parts[1])
	precision, imprecise := strconv.Atoi(parts[2])
	value, sign, has := spark.Text(column, row, t), "", func(flag string) bool { return strings.Contains(flags, flag) }
	switch {
	case conversion == "s" && strings.Trim(flags, "-") == "", column.IsNull(row) && (conversion == "d" || conversion == "f"):
		if flags = strings.ReplaceAll(flags, "0", ""); imprecise == nil {
			value = fmt.Sprintf("%.*s", precision, value)
		}
	case conversion == "x" && t.IsIntegral() && value[0] != '-' && strings.Trim(flags, "-0") == "":
		value = strconv.FormatInt(column.Ints()[row], 16)
	case conversion == "d" && t.IsIntegral() && imprecise != nil, conversion == "f" && t.IsFloat() && !strings.ContainsAny(value, "NI"):
		if conversion == "f" {
			if value = spark.FloatText(column.Floats()[row], 64); imprecise != nil {
				precision = 6
			}
		}
		if sign = minusOf(value); sign == "" {
			sign = strings.Trim(flags, "-0,")
		}
		value = pointed(scaledDigits(value, precision, halfUp), precision, has(","))
	default:
		return "", false
	}
	gap := max(width-len(sign)-len(utf16.Encode([]rune(value))), 0)
	switch {
	case has("-"):
		return sign + value + strings.Repeat(" ", gap), width > 0
	case has("0"):
		return sign + strings.Repeat("0", gap) + value, width > 0
	}
	return strings.Repeat(" ", gap) + sign + value, true
}
