package python

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func isSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }
func isLower(r rune) bool { return unicode.In(r, unicode.Ll, unicode.Other_Lowercase) }
func isUpper(r rune) bool { return unicode.In(r, unicode.Lu, unicode.Other_Uppercase) }
func isCased(r rune) bool { return isLower(r) || isUpper(r) || unicode.IsTitle(r) }

func isDigit(r rune) bool {
	return unicode.IsDigit(r) || strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨", r)
}

func isNumeric(r rune) bool {
	return unicode.IsNumber(r) || strings.ContainsRune("零一二三四五六七八九十百千万萬亿億兆", r)
}

func character(v Value, class *Type, who string) string {
	n := ToInt(v)
	if n < 0 || n > unicode.MaxRune {
		Raise(class, "%s arg not in range(0x110000)", who)
	}
	if utf16.IsSurrogate(rune(n)) {
		Refuse("A surrogate code point")
	}
	return string(rune(n))
}

func upper(s string) string {
	if isASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

func lower(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

func capitalize(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	if size <= 1 {
		return upper(s[:size]) + lower(s)[size:]
	}
	return cases.Title(language.Und).String(s[:size]) + lower(s)[len(lower(s[:size])):]
}

// byRuns changes each run of the characters that belong, and keeps the others.
func byRuns(s string, belongs func(rune) bool, change func(string) string) string {
	var text strings.Builder
	for s != "" {
		rest := strings.TrimLeftFunc(s, belongs)
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return !belongs(r) })
		text.WriteString(change(s[:len(s)-len(rest)]) + rest[:len(rest)-len(after)])
		s = after
	}
	return text.String()
}

func title(s string) string { return byRuns(s, isCased, capitalize) }

func swapCase(s string) string {
	var text strings.Builder
	for _, r := range s {
		text.WriteString(pick(isUpper(r), lower, upper)(string(r)))
	}
	return text.String()
}

func strMethod(declaration string, body func(in *Interp, s string, a []Value) Value) *Builtin {
	return Def("str."+declaration, func(in *Interp, a []Value) Value {
		in.SpendText(len(a[0].(string)))
		return body(in, a[0].(string), a[1:])
	})
}

func ofText[T any](name string, f func(string) T) *Builtin {
	return strMethod(name+"(self)", func(in *Interp, s string, _ []Value) Value {
		in.Spend(len(s) / 4)
		return f(s)
	})
}

func every(test func(rune) bool) func(string) bool {
	return func(s string) bool { return s != "" && strings.TrimLeftFunc(s, test) == "" }
}

func onlyCase(test func(rune) bool) func(string) bool {
	return func(s string) bool {
		return strings.ContainsFunc(s, test) && !strings.ContainsFunc(s, func(r rune) bool { return isCased(r) && !test(r) })
	}
}

func stripper(name string, trim func(string, func(rune) bool) string) *Builtin {
	return strMethod(name+"(self, chars=None, /)", func(in *Interp, s string, a []Value) Value {
		if a[0] == nil {
			return trim(s, isSpace)
		}
		chars, ok := a[0].(string)
		if !ok {
			Raise(TypeError, "%s arg must be None or str", name)
		}
		return trim(s, func(r rune) bool {
			in.SpendText(len(chars))
			return strings.ContainsRune(chars, r)
		})
	})
}

// searcher declares a method over s[start:end]. The body also gets where that
// starts, or -1 if it lies past the end.
func searcher(name string, body func(part string, offset int, sub Value) Value) *Builtin {
	return strMethod(name+"(self, sub, start=None, end=None, /)", func(in *Interp, s string, a []Value) Value {
		if a[1] == nil && a[2] == nil {
			return body(s, 0, a[0])
		}
		n, bounds := in.Len(s), Slice{a[1], a[2], nil}
		start, _, _ := bounds.Indices(n)
		_, _, end := Slice{Stop: a[2]}.Indices(n)
		return body(in.characters(s, bounds), pick(sliceBound(a[1], 0) > n || start > end, -1, start), a[0])
	})
}

func finder(name string, index func(s, sub string) int, must bool) *Builtin {
	return searcher(name, func(part string, offset int, sub Value) Value {
		if i := index(part, ToString(sub)); i >= 0 && offset >= 0 {
			return offset + utf8.RuneCountInString(part[:i])
		}
		forbid(must, "substring not found")
		return -1
	})
}

func affixTest(name string, has func(s, affix string) bool) *Builtin {
	return searcher(name, func(part string, offset int, sub Value) Value {
		choices, ok := sub.(Tuple)
		if !ok {
			if choices = (Tuple{sub}); TypeOf(sub) != StrType {
				Raise(TypeError, "%s first arg must be str or a tuple of str, not %s", name, TypeName(sub))
			}
		}
		return offset >= 0 && slices.ContainsFunc(choices, func(affix Value) bool { return has(part, ToString(affix)) })
	})
}

func padder(name, align string) *Builtin {
	return strMethod(name+"(self, width, fillchar=' ', /)", func(in *Interp, s string, a []Value) Value {
		spec := Spec{Fill: ToString(a[1]), Width: max(ToInt(a[0]), 0)}
		if in.SpendText(spec.Width); in.Len(spec.Fill) != 1 {
			Raise(TypeError, "The fill character must be exactly one character long")
		}
		if room := spec.Width - in.Len(s); align == "^" && room > 0 && room&spec.Width&1 == 1 {
			s = spec.Fill + s // unlike format, center leans right in an odd width
		}
		return spec.pad("", s, align)
	})
}

func backwards(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

func split(in *Interp, s string, separator Value, limit int) (parts []string) {
	if separator != nil {
		sep := ToString(separator)
		forbid(sep == "", "empty separator")
		count := strings.Count(s, sep)
		count = pick(limit < 0, count, min(count, limit)) + 1
		in.SpendItems(count)
		return strings.SplitN(s, sep, count)
	}
	for s = strings.TrimLeftFunc(s, isSpace); s != ""; s = strings.TrimLeftFunc(s, isSpace) {
		end := strings.IndexFunc(s, isSpace)
		if end < 0 || len(parts) == limit {
			end = len(s)
		}
		parts, s = append(parts, s[:end]), s[end:]
	}
	in.SpendItems(len(parts))
	return parts
}

func rsplit(in *Interp, s string, a []Value) Value {
	separator := a[0]
	if separator != nil {
		separator = backwards(ToString(separator))
	}
	parts := split(in, backwards(s), separator, ToInt(a[1]))
	for i, part := range parts {
		parts[i] = backwards(part)
	}
	slices.Reverse(parts)
	return NewList(parts)
}

func splitLines(in *Interp, s string, a []Value) Value {
	lines := &List{}
	for keep := in.Truth(a[0]); s != ""; in.Spend(1) {
		end := strings.IndexAny(s, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029")
		end = pick(end < 0, len(s), end)
		_, size := utf8.DecodeRuneInString(s[end:])
		next := end + pick(strings.HasPrefix(s[end:], "\r\n"), 2, size)
		lines.push(s[:pick(keep, next, end)])
		s = s[next:]
	}
	return lines
}

func partitioner(name string, index func(s, sub string) int, missing func(string) Tuple) *Builtin {
	return strMethod(name+"(self, sep, /)", func(_ *Interp, s string, a []Value) Value {
		sep := ToString(a[0])
		forbid(sep == "", "empty separator")
		if i := index(s, sep); i >= 0 {
			return Tuple{s[:i], sep, s[i+len(sep):]}
		}
		return missing(s)
	})
}

func join(in *Interp, s string, a []Value) Value {
	if in.tryIter(a[0]) == nil {
		Raise(TypeError, "can only join an iterable")
	}
	items := in.Collect(a[0])
	if i := slices.IndexFunc(items, func(v Value) bool { return TypeOf(v) != StrType }); i >= 0 {
		Raise(TypeError, "sequence item %d: expected str instance, %s found", i, TypeName(items[i]))
	}
	return in.Join(s, items, ToString)
}

func replace(in *Interp, s string, a []Value) Value {
	for i, arg := range a[:2] {
		if TypeOf(arg) != StrType {
			Raise(TypeError, "replace() argument %d must be str, not %s", i+1, pick(arg == nil, "None", TypeName(arg)))
		}
	}
	old, with, limit := a[0].(string), a[1].(string), ToInt(a[2])
	count := strings.Count(s, old)
	in.SpendText(len(s) + pick(limit < 0, count, min(count, limit))*(len(with)-len(old)))
	return strings.Replace(s, old, with, limit)
}

func translate(in *Interp, s string, a []Value) Value {
	if TypeOf(a[0]) != DictType {
		Refuse("str.translate with a table that is not a dict")
	}
	return in.Join("", in.Collect(s), func(c Value) string {
		r, _ := utf8.DecodeRuneInString(c.(string))
		if in.Contains(a[0], int(r)) {
			c = in.Item(a[0], int(r))
		}
		if text, ok := c.(string); ok || c == nil {
			return text
		}
		return character(c, ValueError, "chr()")
	})
}

var makeTrans = Def("maketrans(x, y=..., z='', /)", func(in *Interp, a []Value) Value {
	table := &Dict{}
	if a[1] == Absent {
		if TypeOf(a[0]) != DictType {
			Raise(TypeError, "if you give only one argument to maketrans it must be a dict")
		}
		for key, v := range (&Dict{}).Update(in, a[0]).All() {
			if TypeOf(key) == StrType {
				key = ord(key)
			}
			table.Set(in, key, v)
		}
		return table
	}
	from, to := in.Collect(ToString(a[0])), in.Collect(ToString(a[1]))
	forbid(len(from) != len(to), "the first two maketrans arguments must have equal length")
	for i := range from {
		table.Set(in, ord(from[i]), ord(to[i]))
	}
	for c := range in.Each(ToString(a[2])) {
		table.Set(in, ord(c), nil)
	}
	return table
})

func ord(v Value) Value {
	s, ok := v.(string)
	if !ok {
		Raise(TypeError, "ord() expected string of length 1, but %s found", TypeName(v))
	}
	if n := utf8.RuneCountInString(s); n != 1 {
		Raise(TypeError, "ord() expected a character, but string of length %d found", n)
	}
	return int([]rune(s)[0])
}

var strMethods = Methods(
	ofText("upper", upper), ofText("lower", lower), ofText("title", title), ofText("capitalize", capitalize),
	ofText("swapcase", swapCase), ofText("casefold", func(s string) string { return cases.Fold().String(s) }),
	ofText("isalpha", every(unicode.IsLetter)), ofText("isdecimal", every(unicode.IsDigit)), ofText("isdigit", every(isDigit)),
	ofText("isnumeric", every(isNumeric)), ofText("isspace", every(isSpace)), ofText("isascii", isASCII),
	ofText("isalnum", every(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })),
	ofText("islower", onlyCase(isLower)), ofText("isupper", onlyCase(isUpper)),
	ofText("isprintable", func(s string) bool { return s == "" || every(unicode.IsPrint)(s) }),
	ofText("istitle", func(s string) bool { return strings.ContainsFunc(s, isCased) && title(s) == s }),
	stripper("strip", strings.TrimFunc), stripper("lstrip", strings.TrimLeftFunc), stripper("rstrip", strings.TrimRightFunc),
	finder("find", strings.Index, false), finder("rfind", strings.LastIndex, false),
	finder("index", strings.Index, true), finder("rindex", strings.LastIndex, true),
	affixTest("startswith", strings.HasPrefix), affixTest("endswith", strings.HasSuffix),
	searcher("count", func(part string, offset int, sub Value) Value {
		return pick(offset < 0, 0, strings.Count(part, ToString(sub)))
	}),
	padder("ljust", "<"), padder("rjust", ">"), padder("center", "^"),
	strMethod("zfill(self, width, /)", func(in *Interp, s string, a []Value) Value {
		digits, spec := scanner{s}, Spec{Fill: "0", Width: max(ToInt(a[0]), 0)}
		sign := digits.take("+-")
		in.SpendText(spec.Width)
		return spec.pad(sign, digits.rest, "=")
	}),
	strMethod("split(self, /, sep=None, maxsplit=-1)", func(in *Interp, s string, a []Value) Value { return NewList(split(in, s, a[0], ToInt(a[1]))) }),
	strMethod("rsplit(self, /, sep=None, maxsplit=-1)", rsplit),
	strMethod("splitlines(self, /, keepends=False)", splitLines),
	partitioner("partition", strings.Index, func(s string) Tuple { return Tuple{s, "", ""} }),
	partitioner("rpartition", strings.LastIndex, func(s string) Tuple { return Tuple{"", "", s} }),
	strMethod("join(self, iterable, /)", join),
	strMethod("replace(self, old, new, count=-1, /)", replace),
	strMethod("translate(self, table, /)", translate),
	strMethod("removeprefix(self, prefix, /)", func(_ *Interp, s string, a []Value) Value { return strings.TrimPrefix(s, ToString(a[0])) }),
	strMethod("removesuffix(self, suffix, /)", func(_ *Interp, s string, a []Value) Value { return strings.TrimSuffix(s, ToString(a[0])) }),
	strMethod("format(self, /, *args, **kwargs)", func(in *Interp, s string, a []Value) Value {
		return (&template{in: in, args: a[0].(Tuple), named: a[1]}).fill(s, 0)
	}),
	strMethod("format_map(self, mapping, /)", func(in *Interp, s string, a []Value) Value { return (&template{in: in, named: a[0]}).fill(s, 0) }),
)
