package load

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	narrowDigits = 18 // fit 64 bits
	doubleDigits = 17 // the most that printing a DOUBLE gives
	moneyPlaces  = 10 // more places than this, and no more digits than a DOUBLE has, are a printed DOUBLE
	phoneDigits  = 8  // this many after a plus sign are a phone number
)

func isDigit(char byte) bool { return char-'0' <= 9 }

// numeral is a number in plain digits.
type numeral struct {
	digits        int64 // with their sign, without the point; meaningful up to narrowDigits
	whole, places int   // the digits before the point, a lone 0 aside, and after it
}

// parseNumeral refuses codes that only look like numbers: 007, and +4930123456.
func parseNumeral(value string) (n numeral, ok bool) {
	body, point := value, -1
	if value != "" && (value[0] == '-' || value[0] == '+') {
		body = value[1:]
	}
	for i, char := range []byte(body) {
		switch {
		case isDigit(char):
			n.digits = n.digits*10 + int64(char-'0')
		case char == '.' && point < 0:
			point = i
		default:
			return n, false
		}
	}
	if n.whole = len(body); point >= 0 {
		n.whole, n.places = point, len(body)-point-1
	}
	if n.whole+n.places == 0 || n.whole > 1 && body[0] == '0' || value[0] == '+' && point < 0 && n.whole >= phoneDigits {
		return n, false
	}
	if body[0] == '0' {
		n.whole = 0
	}
	if value[0] == '-' {
		n.digits = -n.digits
	}
	return n, true
}

func asNumbers(v values) *table.Column {
	if column := asExact(v); column != nil {
		return column
	}
	return asDouble(v)
}

func mantissaOf(value string) string {
	if e := strings.IndexAny(value, "eE"); e >= 0 {
		return value[:e]
	}
	return value
}

func isFloat(value string) bool {
	_, err := strconv.ParseFloat(value, 64)
	return err == nil
}

// asExact reads integers and decimals.
func asExact(v values) *table.Column {
	var whole, scale, longest int
	places := make([]uint8, v.rows)
	digits, nulls, ok := parseAll(v, func(row int, value string) (int64, bool) {
		n, ok := parseNumeral(value)
		whole, scale, places[row] = max(whole, n.whole), max(scale, n.places), uint8(n.places)
		if ok && n.whole+n.places > doubleDigits {
			longest = max(longest, len(strings.Trim(strings.Replace(value, ".", "", 1), "+-0")))
		}
		return n.digits, ok && whole+scale <= table.MaxDecimalWidth
	})
	switch {
	case !ok || scale > moneyPlaces && longest <= doubleDigits:
		return nil
	case whole+scale > narrowDigits:
		return asWide(v, scale)
	case scale > 0:
		for row := range digits {
			digits[row] *= int64(table.Pow10(scale - int(places[row])).Lo)
		}
		return table.New(table.DecimalOf(narrowDigits, scale), digits, nulls)
	case slices.Min(digits) < math.MinInt32 || slices.Max(digits) > math.MaxInt32:
		return table.New(table.BigInt.Type(), digits, nulls)
	}
	return table.New(table.Integer.Type(), digits, nulls)
}

// asWide reads numerals that are known to fit 38 digits at this scale.
func asWide(v values, scale int) *table.Column {
	var number big.Int
	digits, nulls, _ := parseAll(v, func(_ int, value string) (table.Int128, bool) {
		whole, fraction, _ := strings.Cut(value, ".")
		text := whole + fraction + strings.Repeat("0", scale-len(fraction))
		if narrow, err := strconv.ParseInt(text, 10, 64); err == nil {
			return table.Wide(narrow), true
		}
		number.SetString(text, 10)
		return table.WideFromBig(&number)
	})
	column := table.New(table.HugeInt.Type(), digits, nulls)
	switch {
	case scale > 0:
		return column.As(table.DecimalOf(table.MaxDecimalWidth, scale))
	case !column.IsWide():
		return column.As(table.BigInt.Type())
	}
	return column
}

// asDouble reads numbers with exponents, NaN or infinity. Whole numbers too long
// to be exact are left as text: they are identifiers, and would lose their last digits.
func asDouble(v values) *table.Column {
	anyDigits, anyFloat := false, false
	parsed, nulls, ok := parseAll(v, func(_ int, value string) (float64, bool) {
		number, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			anyFloat = true
			return number, err == nil
		}
		mantissa := mantissaOf(value)
		n, ok := parseNumeral(mantissa)
		anyDigits, anyFloat = true, anyFloat || n.places > 0 || mantissa != value
		return number, ok
	})
	if !ok || !anyDigits || !anyFloat {
		return nil
	}
	return table.New(table.Double.Type(), parsed, nulls)
}
