package stdlib

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	py "github.com/windownotebook/window-notebook/cells/python"
)

type regexpKey string

// compiled gives the interpreter's regexp for a key, from a source in Go's syntax.
func compiled(in *py.Interp, key string, source func() string) *regexp.Regexp {
	return py.State(in, regexpKey(key), func() *regexp.Regexp {
		text := source()
		in.Spend(1000 + 100*len(text))
		re, err := regexp.Compile(text)
		if err != nil {
			py.Refuse("This regular expression (%s)", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
		return re
	})
}

const (
	ignoreCase = 2
	multiline  = 8
	dotAll     = 16
)

// classes are Python's shorthands, which unlike Go's take in all of Unicode.
var classes = map[byte]string{'d': `\p{Nd}`, 'w': `\pL\pN_`, 's': `\t-\r\x1c-\x1f\x85\pZ`}

func translate(source string, flags int) string {
	var out strings.Builder
	for flag, letter := range map[int]string{ignoreCase: "(?i)", multiline: "(?m)", dotAll: "(?s)"} {
		out.WriteString(pick(flags&flag != 0, letter, ""))
	}
	opened := -1 // where the members of an open class start
	for i := 0; i < len(source); i++ {
		text := source[i : i+1]
		switch {
		case text == `\` && i+1 < len(source):
			i++
			text = translateEscape(source[i], opened >= 0)
		case text == "[" && opened < 0:
			opened = i + pick(strings.HasPrefix(source[i:], "[^"), 2, 1)
		case text == "[":
			text = `\[`
		case text == "]" && i > opened:
			opened = -1
		case opened < 0 && strings.HasPrefix(source[i:], "{,"):
			text = "{0"
		}
		out.WriteString(text)
	}
	return out.String()
}

func translateEscape(c byte, inClass bool) string {
	members, negated := classes[c|0x20], c&0x20 == 0
	switch {
	case c == 'Z':
		return `\z`
	case c == 'D':
		return `\P{Nd}`
	case strings.IndexByte("pPQECz", c) >= 0, members != "" && inClass && negated:
		py.Refuse(`\%c at this place in a regular expression`, c)
	case members != "":
		return pick(inClass, members, pick(negated, "[^", "[")+members+"]")
	}
	return `\` + string([]byte{c})
}

type pattern struct {
	source string
	flags  int
}

func toPattern(source, flags py.Value) pattern {
	if p, ok := source.(pattern); ok {
		return p
	}
	return pattern{py.ToString(source), py.ToInt(flags)}
}

func (p pattern) regexp(in *py.Interp, around string) *regexp.Regexp {
	return compiled(in, around+strconv.Itoa(p.flags)+" "+p.source, func() string {
		return strings.Replace(around, "…", translate(p.source, p.flags), 1)
	})
}

// find gives up to limit matches. It refuses where Go's rules part from Python's.
func (p pattern) find(in *py.Interp, around string, subject py.Value, limit int) (matches []*match) {
	text, ok := subject.(string)
	if !ok {
		py.Raise(py.TypeError, "expected string or bytes-like object, got '%s'", py.TypeName(subject))
	}
	re := p.regexp(in, around)
	in.Spend(5 + len(text)*(1+len(p.source)/16))
	switch {
	case utf8.RuneCountInString(text) != len(text) && strings.Contains(strings.ToLower(p.source), `\b`):
		py.Refuse(`\b in a regular expression over text that is not ASCII`)
	case strings.HasSuffix(text, "\n") && strings.Contains(strings.ReplaceAll(p.source, `\$`, ""), "$") && p.flags&multiline == 0:
		py.Refuse("$ in a regular expression over text that ends in a newline")
	case limit != 1 && text != "" && re.MatchString("") && !strings.HasPrefix(p.source, "^"):
		py.Refuse("Repeating a regular expression that can match nothing")
	}
	for _, spans := range re.FindAllStringSubmatchIndex(text, limit) {
		matches = append(matches, &match{re, text, spans})
	}
	return matches
}

var patternType = &py.Type{Name: "Pattern", Module: "re", Native: true, Lacks: "*"}

func (pattern) Type() *py.Type { return patternType }

func (p pattern) Repr(*py.Interp) string {
	if p.flags != 0 {
		py.Refuse("Printing a pattern with flags")
	}
	return "re.compile(" + py.Quote(p.source) + ")"
}

func (p pattern) Attr(in *py.Interp, name string) (py.Value, bool) {
	if search := searches[name]; search != nil {
		return callMethod(in, functoolsModule, "partial", search, p), true
	}
	return p.source, name == "pattern"
}

type match struct {
	re    *regexp.Regexp
	text  string
	spans []int
}

func (m *match) span(group py.Value) (start, end int) {
	i, ok := py.AsInt(group)
	if name, named := group.(string); named {
		i, ok = m.re.SubexpIndex(name), true
	}
	if !ok || i < 0 || i > m.re.NumSubexp() {
		py.Raise(py.IndexError, "no such group")
	}
	return m.spans[2*i], m.spans[2*i+1]
}

func (m *match) group(group, otherwise py.Value) py.Value {
	if start, end := m.span(group); start >= 0 {
		return m.text[start:end]
	}
	return otherwise
}

func (m *match) groups(otherwise py.Value) (all py.Tuple) {
	for i := range m.re.NumSubexp() {
		all = append(all, m.group(i+1, otherwise))
	}
	return all
}

// position is a group's span in characters.
func (m *match) position(group py.Value) py.Tuple {
	if start, end := m.span(group); start >= 0 {
		return py.Tuple{utf8.RuneCountInString(m.text[:start]), utf8.RuneCountInString(m.text[:end])}
	}
	return py.Tuple{-1, -1}
}

func matchMethod(declaration string, body func(m *match, in *py.Interp, arg py.Value) py.Value) *py.Builtin {
	return py.Def(declaration, func(in *py.Interp, a []py.Value) py.Value { return body(a[0].(*match), in, a[1]) })
}

var matchType = &py.Type{Name: "Match", Module: "re", Native: true, Lacks: "*", Methods: py.Methods(
	matchMethod("group(self, /, *groups)", func(m *match, _ *py.Interp, groups py.Value) py.Value {
		found := py.Tuple{m.group(0, nil)}
		for _, group := range groups.(py.Tuple) {
			found = append(found, m.group(group, nil))
		}
		return pick[py.Value](len(found) > 2, found[1:], found[len(found)-1])
	}),
	matchMethod("groups(self, /, default=None)", func(m *match, _ *py.Interp, otherwise py.Value) py.Value { return m.groups(otherwise) }),
	matchMethod("groupdict(self, /, default=None)", func(m *match, in *py.Interp, otherwise py.Value) py.Value {
		d := &py.Dict{}
		for _, name := range m.re.SubexpNames() {
			if name != "" {
				d.Set(in, name, m.group(name, otherwise))
			}
		}
		return d
	}),
	matchMethod("span(self, group=0, /)", func(m *match, _ *py.Interp, group py.Value) py.Value { return m.position(group) }),
	matchMethod("start(self, group=0, /)", func(m *match, _ *py.Interp, group py.Value) py.Value { return m.position(group)[0] }),
	matchMethod("end(self, group=0, /)", func(m *match, _ *py.Interp, group py.Value) py.Value { return m.position(group)[1] }),
)}

func (*match) Type() *py.Type                               { return matchType }
func (m *match) Item(_ *py.Interp, group py.Value) py.Value { return m.group(group, nil) }

func (m *match) Repr(in *py.Interp) string {
	text := []rune(in.Repr(m.group(0, nil)))
	return "<re.Match object; span=" + in.Repr(m.position(0)) + ", match=" + string(text[:min(len(text), 50)]) + ">"
}

var (
	reference    = regexp.MustCompile(`\\(g<\w+>|[1-9]\d?|\w|\\)`)
	replacements = map[string]string{"n": "\n", "t": "\t", "r": "\r", `\`: `\`}
)

func (m *match) expand(in *py.Interp, template string) string {
	return reference.ReplaceAllStringFunc(template, func(found string) string {
		name := strings.TrimSuffix(strings.TrimPrefix(found[1:], "g<"), ">")
		text, simple := replacements[found[1:]]
		if n, err := strconv.Atoi(name); err == nil && found != `\0` {
			text = m.group(n, "").(string)
		} else if name != found[1:] {
			text = m.group(name, "").(string)
		} else if !simple {
			py.Refuse("%s in a replacement", found)
		}
		in.SpendText(len(text))
		return text
	})
}

// pieces gives the text between matches, and what stands for each match.
func pieces(in *py.Interp, p pattern, text, limit py.Value, instead func(*match) []py.Value) (all []py.Value) {
	at := 0
	for _, m := range p.find(in, "…", text, pick(limit == 0, -1, max(py.ToInt(limit), 0))) {
		all, at = append(append(all, m.text[at:m.spans[0]]), instead(m)...), m.spans[1]
	}
	return append(all, text.(string)[at:])
}

func first(name, around string) *py.Builtin {
	return py.Def(name+"(pattern, string, flags=0)", func(in *py.Interp, a []py.Value) py.Value {
		if found := toPattern(a[0], a[2]).find(in, around, a[1], 1); found != nil {
			return found[0]
		}
		return nil
	})
}

var searches = py.Named(
	first("search", "…"), first("match", `\A(?:…)`), first("fullmatch", `\A(?:…)\z`),
	py.Def("finditer(pattern, string, flags=0)", func(in *py.Interp, a []py.Value) py.Value {
		return builtin(in, "iter", py.NewList(toPattern(a[0], a[2]).find(in, "…", a[1], -1)))
	}),
	py.Def("findall(pattern, string, flags=0)", func(in *py.Interp, a []py.Value) py.Value {
		list := &py.List{}
		for _, m := range toPattern(a[0], a[2]).find(in, "…", a[1], -1) {
			n := m.re.NumSubexp()
			list.Items = append(list.Items, pick[py.Value](n > 1, m.groups(""), m.group(n, "")))
		}
		return list
	}),
	py.Def("split(pattern, string, maxsplit=0, flags=0)", func(in *py.Interp, a []py.Value) py.Value {
		return py.NewList(pieces(in, toPattern(a[0], a[3]), a[1], a[2], func(m *match) []py.Value { return m.groups(nil) }))
	}),
	py.Def("sub(pattern, repl, string, count=0, flags=0)", func(in *py.Interp, a []py.Value) py.Value {
		return in.Join("", pieces(in, toPattern(a[0], a[4]), a[2], a[3], func(m *match) []py.Value {
			if template, ok := a[1].(string); ok {
				return []py.Value{m.expand(in, template)}
			}
			return []py.Value{in.Call(a[1], m)}
		}), py.ToString)
	}),
)

var special = regexp.MustCompile(`[-()\[\]{}?*+|^$\\.&~# \t-\r]`)

var reModule = py.NewModule("re",
	with(map[string]py.Value{"I": ignoreCase, "IGNORECASE": ignoreCase, "M": multiline, "MULTILINE": multiline, "S": dotAll, "DOTALL": dotAll}, slices.Collect(maps.Values(searches))...),
	py.Def("compile(pattern, flags=0)", func(in *py.Interp, a []py.Value) py.Value {
		p := toPattern(a[0], a[1])
		p.regexp(in, "…")
		return p
	}),
	py.Def("escape(pattern)", func(in *py.Interp, a []py.Value) py.Value {
		in.SpendText(2 * len(py.ToString(a[0])))
		return special.ReplaceAllString(a[0].(string), `\$0`)
	}),
)
