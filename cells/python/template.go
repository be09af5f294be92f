package python

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// template is a call of str.format in progress.
type template struct {
	in                *Interp
	args              Tuple
	named             Value
	next              int
	automatic, manual bool
}

func (t *template) fill(format string, depth int) string {
	forbid(depth > 2, "Max string recursion exceeded")
	var text strings.Builder
	for {
		i := strings.IndexAny(format, "{}")
		if i < 0 {
			t.in.SpendText(text.Len() + len(format))
			return text.String() + format
		}
		brace := format[i : i+1]
		text.WriteString(format[:i])
		if format = format[i+1:]; strings.HasPrefix(format, brace) {
			text.WriteString(brace)
			format = format[1:]
			continue
		}
		forbid(brace == "}" || format == "", "Single '"+brace+"' encountered in format string")
		open := 1
		end := strings.IndexFunc(format, func(r rune) bool {
			open += pick(r == '{', 1, 0) - pick(r == '}', 1, 0)
			return open == 0
		})
		forbid(end < 0, "expected '}' before end of string")
		name, spec, _ := strings.Cut(format[:end], ":")
		name, conversion, _ := strings.Cut(name, "!")
		v := t.in.converted(t.field(name), conversion)
		text.WriteString(t.in.Format(v, t.fill(spec, depth+1)))
		checkText(text.Len())
		t.in.Spend(1)
		format = format[end+1:]
	}
}

func cutAccess(path string) (name, rest string) {
	if i := strings.IndexAny(path, ".["); i >= 0 {
		return path[:i], path[i:]
	}
	return path, ""
}

func fieldKey(name string) Value {
	if n, err := strconv.ParseUint(name, 10, 63); err == nil {
		return int(n)
	}
	return name
}

func (t *template) field(path string) (v Value) {
	name, path := cutAccess(path)
	i, numbered := fieldKey(name).(int)
	t.manual, t.automatic = t.manual || numbered, t.automatic || name == ""
	if name == "" {
		forbid(t.manual, "cannot switch from manual field specification to automatic field numbering")
		i, t.next = t.next, t.next+1
	}
	forbid(numbered && t.automatic, "cannot switch from automatic field numbering to manual field specification")
	switch {
	case !numbered && name != "":
		v = t.in.Item(t.named, name)
	case i >= len(t.args):
		Raise(IndexError, "Replacement index %d out of range for positional args tuple", i)
	default:
		v = t.args[i]
	}
	for path != "" {
		if path[0] == '.' {
			name, path = cutAccess(path[1:])
			v = t.in.Attr(v, name)
		} else {
			name, path, _ = strings.Cut(path[1:], "]")
			v = t.in.Item(v, fieldKey(name))
		}
	}
	return v
}

// percent gives format % operand.
func (in *Interp) percent(format string, operand Value) string {
	args, isTuple := Plain(operand).(Tuple)
	if !isTuple {
		args = Tuple{operand}
	}
	next := func() (v Value) {
		if len(args) == 0 {
			Raise(TypeError, "not enough arguments for format string")
		}
		v, args = args[0], args[1:]
		return v
	}
	t := TypeOf(operand)
	isMapping := t.Is(DictType) || t == ListType || t == RangeType
	var text strings.Builder
	for s := (scanner{format}); ; in.Spend(1) {
		plain, rest, found := strings.Cut(s.rest, "%")
		if text.WriteString(plain); !found {
			break
		}
		if s.rest = rest; s.take("%") != "" {
			text.WriteByte('%')
			continue
		}
		if s.take("(") != "" {
			if !isMapping {
				Raise(TypeError, "format requires a mapping")
			}
			key, rest, closed := strings.Cut(s.rest, ")")
			forbid(!closed, "incomplete format key")
			s.rest, args = rest, Tuple{in.Item(operand, key)}
		}
		spec := s.percentSpec(next)
		in.SpendText(max(spec.Width, spec.Precision, 0))
		v := next()
		if !spec.kindIn("sradiuoxXeEfFgGc") {
			index := utf8.RuneCountInString(format[:len(format)-len(s.rest)]) - 1
			Raise(ValueError, "unsupported format character '%s' (0x%x) at index %d", spec.Kind, []rune(spec.Kind)[0], index)
		}
		text.WriteString(in.percentValue(v, spec))
		checkText(text.Len())
	}
	if len(args) > 0 && !isMapping {
		Raise(TypeError, "not all arguments converted during string formatting")
	}
	in.SpendText(text.Len())
	return text.String()
}

func (s *scanner) percentSpec(next func() Value) Spec {
	rest := strings.TrimLeft(s.rest, "-+ #0")
	flags := s.rest[:len(s.rest)-len(rest)]
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	s.rest = rest
	count := func() int {
		if s.take("*") != "" {
			return ToInt(next())
		}
		return max(s.number(), 0)
	}
	width := count()
	spec := Spec{Sign: pick(has("+"), "+", pick(has(" "), " ", "")), Alternate: has("#"), Width: max(width, -width), Precision: -1}
	if has("-") || width < 0 {
		spec.Align = "<"
	} else if has("0") {
		spec.Fill, spec.Zero = "0", true
	}
	if s.take(".") != "" {
		spec.Precision = max(count(), 0)
	}
	s.take("hlL")
	forbid(s.rest == "", "incomplete format")
	_, size := utf8.DecodeRuneInString(s.rest)
	spec.Kind, s.rest = s.rest[:size], s.rest[size:]
	return spec
}

func (in *Interp) percentValue(v Value, spec Spec) string {
	plain := Spec{Align: pick(spec.Align == "", ">", "<"), Width: spec.Width, Precision: spec.Precision}
	switch spec.Kind {
	case "s", "r", "a":
		return plain.text(in.converted(v, spec.Kind).(string))
	case "c":
		if s, ok := v.(string); ok && in.Len(s) == 1 {
			return plain.pad("", s, "")
		} else if !TypeOf(v).Is(IntType) {
			Raise(TypeError, "%%c requires int or char")
		}
		return plain.pad("", character(v, OverflowError, "%c"), "")
	case "d", "i", "u":
		if _, isReal := v.(Real); !isReal && !isNumber(v) {
			Raise(TypeError, "%%%s format: a real number is required, not %s", spec.Kind, TypeName(v))
		}
		return in.formatInt(ToBig(Whole(v, "trunc")), spec)
	case "o", "x", "X":
		if !TypeOf(v).Is(IntType) {
			Raise(TypeError, "%%%s format: an integer is required, not %s", spec.Kind, TypeName(v))
		}
		return in.formatInt(ToBig(v), spec)
	}
	return spec.float(ToFloat(v))
}
