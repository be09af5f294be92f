package fn

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

const asciiSpaces = " \t\n\v\f\r"

// cursor is the text that a parser has yet to read.
type cursor string

func (c *cursor) eat(prefix string) bool {
	found := len(*c) >= len(prefix) && strings.EqualFold(string((*c)[:len(prefix)]), prefix)
	if found {
		*c = (*c)[len(prefix):]
	}
	return found
}

// span reads the bytes, limit at most, that pass a test.
func (c *cursor) span(limit int, test func(byte) bool) string {
	n := 0
	for n < min(len(*c), limit) && test((*c)[n]) {
		n++
	}
	read := (*c)[:n]
	*c = (*c)[n:]
	return string(read)
}

func (c *cursor) all(test func(byte) bool) string { return c.span(len(*c), test) }

// number reads from one to limit digits.
func (c *cursor) number(limit int) (int64, bool) {
	n, err := strconv.ParseInt(c.span(limit, isDigit), 10, 64)
	return n, err == nil
}

// sign reads a sign, if there is one, and reports whether it is a minus.
func (c *cursor) sign() bool { return !c.eat("+") && c.eat("-") }

func isDigit(b byte) bool  { return b >= '0' && b <= '9' }
func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func isSpace(b byte) bool  { return b == ' ' || b >= '\t' && b <= '\r' }

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "1":
		return true, nil
	case "false", "f", "no", "n", "0":
		return false, nil
	}
	return false, errCast
}

// bareNumber drops the spaces around a number and the underscores between its digits.
func bareNumber(text string) string {
	text = strings.Trim(text, asciiSpaces)
	for i := range len(text) {
		if text[i] == '_' && (i == 0 || i == len(text)-1 || !isDigit(text[i-1]) || !isDigit(text[i+1])) {
			return ""
		}
	}
	return strings.ReplaceAll(text, "_", "")
}

func parseFloat(text string, size int) (float64, error) {
	text = bareNumber(text)
	if rest := cursor(text); len(text) <= len("-nan") {
		if negative := rest.sign(); rest.eat("nan") && rest == "" {
			return math.Copysign(math.NaN(), -float64(2*oneIf(negative)-1)), nil
		}
	}
	value, err := strconv.ParseFloat(text, size)
	return orCastError(value, !errors.Is(err, strconv.ErrSyntax) && !strings.ContainsAny(text, "xX"))
}

func exactParser(to table.Type) func(string) (table.Int128, error) {
	bounds := boundsOf(to)
	return func(text string) (table.Int128, error) {
		value, ok := parseExact(text, to.Scale)
		if !ok && to.IsInteger() {
			value, ok = parseRadix(text)
		}
		negativeUnsigned := signOf(bounds.least) == 0 && strings.Contains(text, "-0.")
		return orCastError(value, ok && bounds.holds(value) && !negativeUnsigned)
	}
}

// parseRadix reads 0x1F and 0b101.
func parseRadix(text string) (table.Int128, bool) {
	const longest = 300
	text = strings.TrimLeft(text, asciiSpaces)
	if rest := cursor(text); len(text) > longest || !rest.eat("0x") && !rest.eat("0b") || rest.eat("_") {
		return table.Int128{}, false
	}
	value, ok := new(big.Int).SetString(text, 0)
	if !ok {
		return table.Int128{}, false
	}
	return table.WideFromBig(value)
}

// parseExact reads a number as a count of 10^-scale, rounding halves away from zero.
func parseExact(text string, scale int) (table.Int128, bool) {
	rest := cursor(bareNumber(text))
	negative := rest.sign()
	digits := rest.all(isDigit)
	if rest.eat(".") {
		fraction := rest.all(isDigit)
		digits, scale = digits+fraction, scale-len(fraction)
	}
	if rest.eat("e") {
		exponent, err := strconv.ParseInt(string(rest), 10, 16)
		if err != nil {
			return table.Int128{}, false
		}
		rest, scale = "", scale+int(exponent)
	}
	if digits == "" || rest != "" {
		return table.Int128{}, false
	}
	return shiftDigits(strings.TrimLeft(digits, "0"), scale, negative)
}

// shiftDigits is digits × 10^shift, rounded.
func shiftDigits(digits string, shift int, negative bool) (table.Int128, bool) {
	kept, sign := len(digits)+shift, 1-2*oneIf(negative)
	if digits == "" || kept < 0 {
		return table.Int128{}, true
	}
	if kept > table.MaxDecimalWidth+1 {
		return table.Int128{}, false
	}
	carry := oneIf(shift < 0 && digits[kept] >= '5')
	digits = cmp.Or(digits[:min(kept, len(digits))]+strings.Repeat("0", max(shift, 0)), "0")
	if kept <= narrowDigits {
		value, err := strconv.ParseInt(digits, 10, 64)
		return table.Wide(sign * (value + carry)), err == nil
	}
	value, _ := new(big.Int).SetString(digits, 10)
	return table.WideFromBig(value.Mul(value.Add(value, big.NewInt(carry)), big.NewInt(sign)))
}
