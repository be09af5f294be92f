package python

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/cells/python/syntax"
)

// Str gives str(v).
func (in *Interp) Str(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case Stringer:
		in.Descend()
		defer in.Ascend()
		return v.Str(in)
	}
	return in.Repr(v)
}

// Repr gives repr(v). Where CPython would print an address, it is left out.
func (in *Interp) Repr(v Value) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		return pick(v, "True", "False")
	case int:
		return strconv.Itoa(v)
	case *big.Int:
		return in.decimalDigits(v)
	case float64:
		return FloatRepr(v)
	case string:
		in.SpendText(len(v))
		return Quote(v)
	}
	in.Descend()
	defer in.Ascend()
	switch v := v.(type) {
	case Reprer:
		return v.Repr(in)
	case Tuple:
		return "(" + in.Reprs(v) + pick(len(v) == 1, ",)", ")")
	case *List:
		return "[" + in.once(v, func() string { return in.Reprs(v.Items) }) + "]"
	case *Dict:
		return "{" + in.once(v, func() string {
			return in.Join(", ", Tuple(in.Collect(&dictView{v, dictItemsType})), func(item Value) string {
				return in.Repr(item.(Tuple)[0]) + ": " + in.Repr(item.(Tuple)[1])
			})
		}) + "}"
	case Slice:
		return "slice(" + in.Reprs(Tuple{v.Start, v.Stop, v.Step}) + ")"
	case *Module:
		return "<module '" + v.Name + "'>"
	case TupleLike, DictLike:
		return in.Repr(Plain(v))
	}
	return "<" + TypeOf(v).dotted() + " object>"
}

func (in *Interp) decimalDigits(n *big.Int) string {
	in.Spend(n.BitLen() / 8)
	text := n.String()
	if len(strings.TrimPrefix(text, "-")) > syntax.MaxDigits {
		Raise(ValueError, "%s; use sys.set_int_max_str_digits() to increase the limit", tooManyDigits)
	}
	return text
}

// once gives the inside of a container, or dots if it lies within itself.
func (in *Interp) once(container Value, inside func() string) string {
	if slices.Contains(in.printing, container) {
		return "..."
	}
	outer := in.printing
	in.printing = append(in.printing, container)
	text := inside()
	in.printing = outer
	return text
}

// Reprs gives the reprs of items, parted by commas.
func (in *Interp) Reprs(items []Value) string { return in.Join(", ", items, in.Repr) }

// Join gives the text of each item, with a separator between them.
func (in *Interp) Join(separator string, items []Value, text func(Value) string) string {
	var all strings.Builder
	for i, item := range items {
		if i > 0 {
			all.WriteString(separator)
		}
		all.WriteString(text(item))
		checkText(all.Len())
	}
	in.Spend(len(items) + all.Len()/bytesPerStep)
	return all.String()
}

// FloatRepr gives repr(f).
func FloatRepr(f float64) string {
	return pick(math.Signbit(f) && !math.IsNaN(f), "-", "") + floatDigits(math.Abs(f), Spec{Precision: -1})
}

var shortEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// Quote gives repr(s).
func Quote(s string) string {
	quote := pick(strings.Contains(s, "'") && !strings.Contains(s, `"`), '"', '\'')
	var text strings.Builder
	text.WriteRune(quote)
	for _, r := range s {
		switch {
		case r == quote:
			text.WriteString(`\` + string(r))
		case r != '\\' && unicode.IsPrint(r):
			text.WriteRune(r)
		default:
			text.WriteString(escaped(r))
		}
	}
	text.WriteRune(quote)
	return text.String()
}

func escaped(r rune) string {
	if short, ok := shortEscapes[r]; ok {
		return short
	}
	return fmt.Sprintf(pick(r < 0x100, `\x%02x`, pick(r < 0x10000, `\u%04x`, `\U%08x`)), r)
}

// converted applies a conversion of a format field: "s", "r", "a" or none.
func (in *Interp) converted(v Value, conversion string) Value {
	switch conversion {
	case "":
		return v
	case "s":
		return in.Str(v)
	case "r":
		return in.Repr(v)
	case "a":
		var text strings.Builder
		for _, r := range in.Repr(v) {
			if r <= unicode.MaxASCII {
				text.WriteRune(r)
			} else {
				text.WriteString(escaped(r))
			}
		}
		return text.String()
	}
	return Raise(ValueError, "Unknown conversion specifier %s", conversion)
}
