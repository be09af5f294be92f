package fn

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/windownotebook/window-notebook/engine/table"
)

func formatFuncs() []*Func {
	return []*Func{
		define("printf", "printf(format, value, …)", "Fills a format in the style of C: %s, %d, %x, %f, %e and %g, with flags, a width and a precision.",
			"printf('%s: %5.1f%%', 'share', 12.34)", formatting(printfPieces())),
		define("format", "format(format, value, …)", "Fills a format in the style of Python: {}, {0}, {:>8}, {:,} and {:.2f}.",
			"format('{} sold {:,.2f}', 'Ada', 1234.5)", formatting(bracePieces())),
	}
}

// placeholder is text to copy, and then how to print one value.
type placeholder struct {
	before           string
	arg              int    // or -1 for no value
	fill             string // one character
	align            string // <, >, ^, or = for zeros after the sign
	sign             string // what stands before a number that is not negative
	thousands        bool
	width, precision int // the precision is -1 if not given
	verb             string
	cStyle           bool // from printf, where negative numbers wrap round in other bases
}

func formatting(parse func(format string) ([]placeholder, error)) signatures {
	compute := body(func(in batch) (*table.Column, error) {
		parse := remembering(parse)
		return eachRow(in, func(i int) (string, error) {
			pieces, err := parse(in.args[0].String(i))
			if err != nil {
				return "", err
			}
			return fillFormat(pieces, in.args[1:], i)
		})
	})
	return takes(kText).andMore(kAny).by(func(_ Call, args []table.Type) (Bound, error) {
		for i, arg := range args {
			switch {
			case arg.IsNumeric() && !arg.IsInteger():
				args[i] = kDouble.Type()
			case !arg.IsInteger() && arg.Kind != kBool:
				args[i] = kText.Type()
			}
		}
		return compute.bound(kText.Type(), args...), nil
	})
}

// formatParser makes a parser of formats whose special parts match an expression. read is given its groups.
func formatParser(expression string, read func(groups []string, p *placeholder) error) func(string) ([]placeholder, error) {
	special := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return func(format string) (pieces []placeholder, err error) {
		for next := 0; ; {
			at := special().FindStringIndex(format)
			if at == nil {
				return append(pieces, placeholder{before: format, arg: -1}), nil
			}
			p, found := placeholder{before: format[:at[0]], arg: next, fill: " "}, format[at[0]:at[1]]
			switch {
			case len(found) == 1:
				return nil, unsupported("the format %s", excerpt(format[at[0]:]))
			case found[0] == found[1]: // doubled, it stands for itself
				p.before, p.arg = p.before+found[:1], -1
			default:
				if err := read(special().FindStringSubmatch(found), &p); err != nil {
					return nil, err
				}
				next++
			}
			pieces, format = append(pieces, p), format[at[1]:]
		}
	}
}

func numberOr(digits string, fallback int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return fallback
}

func printfPieces() func(string) ([]placeholder, error) {
	return formatParser(`%(?:(\d{1,4})\$)?([-+ 0,]*)(\d{0,6})(?:\.(\d{1,3}))?l{0,2}([a-zA-Z])|%%?`, func(groups []string, p *placeholder) error {
		has := func(flag string) bool { return strings.Contains(groups[2], flag) }
		p.arg, p.width, p.precision = numberOr(groups[1], p.arg+1)-1, numberOr(groups[3], 0), numberOr(groups[4], -1)
		p.verb, p.thousands, p.cStyle, p.align = strings.ReplaceAll(groups[5], "i", "d"), has(","), true, ">"
		switch {
		case p.arg < 0:
			return invalid("The values of printf are numbered from 1.")
		case has("-") && has("0"):
			return unsupported("the flags - and 0 together")
		case has("-"):
			p.align = "<"
		case has("0"):
			p.align, p.fill = "=", "0"
		}
		if has("+") {
			p.sign = "+"
		} else if has(" ") {
			p.sign = " "
		}
		return nil
	})
}

func bracePieces() func(string) ([]placeholder, error) {
	const spec = `(?:([^{}])?([<>^]))?([-+ ]?)(0?)(\d{0,6})(,?)(?:\.(\d{1,3}))?([a-zA-Z]?)`
	return formatParser(`\{\{|\}\}|\{(\d{0,4})(?::`+spec+`)?\}|[{}]`, func(groups []string, p *placeholder) error {
		p.arg, p.fill, p.align, p.sign = numberOr(groups[1], p.arg), cmp.Or(groups[2], " "), groups[3], strings.Trim(groups[4], "-")
		p.width, p.thousands, p.precision, p.verb = numberOr(groups[6], 0), groups[7] != "", numberOr(groups[8], -1), groups[9]
		if groups[5] != "" {
			p.align, p.fill = "=", "0"
		}
		return nil
	})
}

func fillFormat(pieces []placeholder, values []*table.Column, row int) (string, error) {
	parts := make([]string, 0, 2*len(pieces))
	for _, p := range pieces {
		if parts = append(parts, p.before); p.arg < 0 {
			continue
		}
		if p.arg >= len(values) {
			return "", invalid("The format asks for value %d, but is given %d.", p.arg+1, len(values))
		}
		text, err := p.print(values[p.arg], row)
		if err != nil {
			return "", err
		}
		parts = append(parts, text)
	}
	return joinChecked(parts, "")
}

func (p placeholder) print(c *table.Column, row int) (string, error) {
	verbIn := func(verbs string) bool { return strings.Contains(verbs, p.verb) } // no verb suits every type
	switch kind := c.Type().Kind; {
	case !p.cStyle && (kind == kText || kind == kBool && p.verb == "") && (p.align == "=" || p.sign != ""):
		return "", unsupported("a sign or leading zeros in the format of a text")
	case kind == kText && verbIn("s"), kind == kBool && (p.verb == "" || p.verb == "s" && p.cStyle):
		text := c.String(row)
		if p.precision >= 0 {
			text = leftChars(text, int64(p.precision))
		}
		if p.align == "=" {
			p.align, p.fill = ">", " "
		}
		return p.pad("", text, "<"), nil
	case kind == kDouble && verbIn("fFeEgG"):
		return p.printFloat(c, row)
	case kind != kText && kind != kDouble && verbIn("dxXob") && p.precision < 0:
		return p.printInteger(c, row), nil
	case kind != kText && kind != kDouble && !verbIn("sfFeEgG"):
		return "", unsupported("this format of a whole number")
	}
	return "", invalid("The format letter %s does not suit a value of the type %s.", p.verb, c.Type()).
		Hintf("Use s for text, d for whole numbers and f for other numbers.")
}

func (p placeholder) printInteger(c *table.Column, row int) string {
	var value *big.Int
	switch {
	case c.Type().Kind == kBool:
		value = big.NewInt(oneIf(c.Bools()[row]))
	case c.IsWide():
		value = c.Wides()[row].Big()
	default:
		value = big.NewInt(c.Ints()[row])
	}
	verb := cmp.Or(p.verb, "d")
	if p.cStyle && verb != "d" && value.IsInt64() {
		value.SetUint64(uint64(value.Int64()))
	}
	return p.padNumber(fmt.Sprintf("%"+verb, value))
}

func (p placeholder) printFloat(c *table.Column, row int) (string, error) {
	value := c.Floats()[row]
	switch {
	case (math.IsNaN(value) || math.IsInf(value, 0)) && (p.align == "=" || p.verb != strings.ToLower(p.verb)):
		return "", unsupported("this format of %s", c.String(row))
	case math.IsNaN(value) || math.IsInf(value, 0), p.verb == "" && p.precision < 0:
		return p.padNumber(c.String(row)), nil
	case p.verb == "":
		return "", unsupported("a precision with no format letter")
	case p.precision < 0:
		p.precision = 6
	}
	return p.padNumber(fmt.Sprintf("%.*"+p.verb, p.precision, value)), nil
}

func (p placeholder) padNumber(text string) string {
	rest := cursor(text)
	if rest.eat("-") {
		p.sign = "-"
	}
	var grouped strings.Builder
	digits := rest.all(isDigit)
	for i := range len(digits) {
		if p.thousands && i > 0 && (len(digits)-i)%3 == 0 {
			grouped.WriteByte(',')
		}
		grouped.WriteByte(digits[i])
	}
	return p.pad(p.sign, grouped.String()+string(rest), ">")
}

func (p placeholder) pad(sign, text, usualAlign string) string {
	missing := max(p.width-len(sign)-int(characters(text)), 0)
	fill := func(n int) string { return strings.Repeat(p.fill, n) }
	switch cmp.Or(p.align, usualAlign) {
	case "<":
		return sign + text + fill(missing)
	case "^":
		return fill(missing/2) + sign + text + fill(missing-missing/2)
	case "=":
		return sign + fill(missing) + text
	}
	return fill(missing) + sign + text
}
