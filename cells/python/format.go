package python

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Spec is a parsed format specification.
type Spec struct {
	Fill, Align, Sign, Group, Kind  string
	NoNegativeZero, Alternate, Zero bool
	Width, Precision                int // Precision is -1 if not given
}

// kindIn also holds when no kind is given.
func (s Spec) kindIn(letters string) bool { return strings.Contains(letters, s.Kind) }

// scanner reads the small languages of formatting.
type scanner struct{ rest string }

// take consumes the next byte if it is among those given.
func (s *scanner) take(among string) (taken string) {
	if s.rest != "" && strings.IndexByte(among, s.rest[0]) >= 0 {
		taken, s.rest = s.rest[:1], s.rest[1:]
	}
	return taken
}

// number consumes digits, and gives -1 if there are none.
func (s *scanner) number() int {
	n := -1
	for digit := s.take("0123456789"); digit != ""; digit = s.take("0123456789") {
		n = max(n, 0)*10 + int(digit[0]-'0')
		checkText(n)
	}
	return n
}

// ParseSpec reads the specification for formatting v.
func (in *Interp) ParseSpec(text string, v Value) (spec Spec) {
	s := scanner{text}
	if _, size := utf8.DecodeRuneInString(text); len(text) > size && strings.IndexByte("<>=^", text[size]) >= 0 {
		spec.Fill, s.rest = text[:size], text[size:]
	}
	spec.Align, spec.Sign = s.take("<>=^"), s.take("+- ")
	spec.NoNegativeZero, spec.Alternate = s.take("z") != "", s.take("#") != ""
	if spec.Zero = spec.Fill == "" && s.take("0") != ""; spec.Zero {
		spec.Fill = "0"
	}
	spec.Width, spec.Group, spec.Precision = s.number(), s.take(",_"), -1
	if s.take(".") != "" {
		if spec.Precision = s.number(); spec.Precision < 0 {
			Raise(ValueError, "Format specifier missing precision")
		}
	}
	if spec.Kind = s.rest; utf8.RuneCountInString(spec.Kind) > 1 {
		Raise(ValueError, "Invalid format specifier '%s' for object of type '%s'", text, TypeName(v))
	}
	if _, isText := v.(string); isText && spec.Kind == "" {
		spec.Kind = "s"
	}
	if spec.Group != "" && !spec.kindIn(pick(spec.Group == "_", "deEfFgG%boxX", "deEfFgG%")) {
		Raise(ValueError, "Cannot specify '%s' with '%s'.", spec.Group, spec.Kind)
	}
	in.SpendText(max(spec.Width, spec.Precision, 0))
	return spec
}

// Format gives format(v, spec).
func (in *Interp) Format(v Value, text string) string {
	if text == "" {
		return in.Str(v)
	}
	if f, ok := v.(Formatter); ok {
		return f.Format(in, text)
	}
	s, isText := v.(string)
	if !isText && !isNumber(v) {
		Raise(TypeError, "unsupported format string passed to %s.__format__", TypeName(v))
	}
	spec := in.ParseSpec(text, v)
	n, isWhole := AsBig(v)
	switch {
	case isText && spec.Kind == "s":
		return spec.text(s)
	case isWhole && spec.kindIn("dnboxXc"):
		forbid(spec.Precision >= 0, "Precision not allowed in integer format specifier")
		forbid(spec.NoNegativeZero, "Negative zero coercion (z) not allowed in integer format specifier")
		return in.formatInt(n, spec)
	case !isText && spec.kindIn("eEfFgGn%"):
		return spec.float(ToFloat(v))
	}
	panic(NewException(ValueError, "Unknown format code '%s' for object of type '%s'", spec.Kind, TypeName(v)))
}

func forbid(wrong bool, complaint string) {
	if wrong {
		Raise(ValueError, "%s", complaint)
	}
}

func (s Spec) text(text string) string {
	forbid(s.Sign != "", pick(s.Sign == " ", "Space", "Sign")+" not allowed in string format specifier")
	forbid(s.NoNegativeZero, "Negative zero coercion (z) not allowed in string format specifier")
	forbid(s.Alternate, "Alternate form (#) not allowed in string format specifier")
	forbid(s.Align == "=", "'=' alignment not allowed in string format specifier")
	if s.Precision >= 0 && utf8.RuneCountInString(text) > s.Precision {
		text = string([]rune(text)[:s.Precision])
	}
	return s.pad("", text, "<")
}

func (s Spec) pad(sign, body, align string) string {
	n := max(0, s.Width-len(sign)-utf8.RuneCountInString(body))
	fill := func(n int) string { return strings.Repeat(pick(s.Fill == "", " ", s.Fill), n) }
	switch pick(s.Align == "", align, s.Align) {
	case "<":
		return sign + body + fill(n)
	case "^":
		return fill(n/2) + sign + body + fill(n-n/2)
	case "=":
		return sign + fill(n) + body
	}
	return fill(n) + sign + body
}

// Number lays out the digits of a decimal number, with their sign, groups and padding.
func (s Spec) Number(negative bool, digits string) string {
	rest := strings.TrimLeft(digits, "0123456789")
	if mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e"); s.NoNegativeZero && strings.Trim(mantissa, "0.%") == "" {
		negative = false
	}
	return s.layout(negative, "", digits[:len(digits)-len(rest)], rest, 3)
}

func (s Spec) layout(negative bool, prefix, whole, rest string, group int) string {
	sign, align := pick(negative, "-", strings.Trim(s.Sign, "-"))+prefix, pick(s.Zero, "=", ">")
	if s.Group != "" && whole != "" {
		if room := s.Width - len(sign) - len(rest); s.Fill == "0" && pick(s.Align == "", align, s.Align) == "=" {
			whole = strings.Repeat("0", max(0, room-(room-1)/(group+1)-len(whole))) + whole
		}
		var grouped strings.Builder
		for i := range len(whole) {
			if i > 0 && (len(whole)-i)%group == 0 {
				grouped.WriteString(s.Group)
			}
			grouped.WriteByte(whole[i])
		}
		whole = grouped.String()
	}
	return s.pad(sign, whole+rest, align)
}

var radixes = map[string]int{"b": 2, "o": 8, "x": 16, "X": 16}

// formatInt takes a precision as the least number of digits, which only % allows.
func (in *Interp) formatInt(n *big.Int, s Spec) string {
	if s.Kind == "c" {
		forbid(s.Sign != "", "Sign not allowed with integer format specifier 'c'")
		forbid(s.Alternate, "Alternate form (#) not allowed with integer format specifier 'c'")
		return s.layout(false, "", "", character(Big(n), OverflowError, "%c"), 0)
	}
	var digits, prefix string
	magnitude, radix := new(big.Int).Abs(n), radixes[s.Kind]
	if radix == 0 {
		digits = in.decimalDigits(magnitude)
	} else {
		digits, prefix = magnitude.Text(radix), pick(s.Alternate, "0"+s.Kind, "")
		in.SpendText(len(digits))
	}
	if s.Kind == "X" {
		digits = strings.ToUpper(digits)
	}
	return s.layout(n.Sign() < 0, prefix, strings.Repeat("0", max(0, s.Precision-len(digits)))+digits, "", pick(radix == 0, 3, 4))
}

func (s Spec) float(f float64) string {
	return s.Number(math.Signbit(f) && !math.IsNaN(f), floatDigits(math.Abs(f), s))
}

// floatDigits writes a float that is not negative.
func floatDigits(f float64, s Spec) string {
	kind, precision := strings.ToLower(s.Kind), pick(s.Precision < 0, 6, s.Precision)
	var text string
	switch {
	case kind == "%":
		s.Kind = "f"
		return floatDigits(f*100, s) + "%"
	case math.IsInf(f, 0) || math.IsNaN(f):
		text, s.Alternate = pick(math.IsNaN(f), "nan", "inf"), false
	case kind == "e" || kind == "f":
		text = strconv.FormatFloat(f, kind[0], precision, 64)
	default:
		text = generalDigits(f, s, max(precision, 1))
	}
	if mantissa, exponent, found := strings.Cut(text, "e"); s.Alternate && !strings.Contains(mantissa, ".") {
		text = mantissa + "." + pick(found, "e", "") + exponent
	}
	return pick(kind == s.Kind, text, strings.ToUpper(text))
}

// generalDigits chooses between fixed and scientific notation.
func generalDigits(f float64, s Spec, significant int) string {
	shortest := s.Kind == "" && s.Precision < 0
	text := strconv.FormatFloat(f, 'e', pick(shortest, -1, significant-1), 64)
	mantissa, suffix, _ := strings.Cut(text, "e")
	exponent, _ := strconv.Atoi(suffix)
	suffix = "e" + suffix
	if exponent >= -4 && exponent < pick(shortest, 16, significant-pick(s.Kind == "", 1, 0)) {
		mantissa, suffix = strconv.FormatFloat(f, 'f', pick(shortest, -1, significant-1-exponent), 64), ""
	}
	if !s.Alternate && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if s.Kind == "" && suffix == "" && !strings.Contains(mantissa, ".") {
		suffix = ".0"
	}
	return mantissa + suffix
}
