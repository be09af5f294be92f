package python

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Args are the arguments of a call.
type Args struct {
	Pos []Value
	Kw  []Keyword
}

// Keyword is an argument passed by name.
type Keyword struct {
	Name  string
	Value Value
}

// signature describes parameters, in the order written.
type signature struct {
	names      []string
	defaults   []Value // noDefault where an argument is required
	posOnly    int
	positional int
	star       int // the index of *args, or -1
	starStar   int // the index of **kwargs, or -1
}

type noDefault struct{}

// bind fills one slot for each parameter.
func (s *signature) bind(in *Interp, name string, args Args, slots []Value) {
	given := copy(slots[:s.positional], args.Pos)
	if given == len(s.names) && given == len(args.Pos) && len(args.Kw) == 0 {
		return
	}
	for i := given; i < len(s.names); i++ {
		slots[i] = noDefault{}
	}
	if s.star >= 0 {
		slots[s.star] = Tuple(args.Pos[given:])
	}
	if s.starStar >= 0 {
		slots[s.starStar] = &Dict{}
	}
	for _, kw := range args.Kw {
		i := slices.Index(s.names, kw.Name)
		switch named := i >= s.posOnly && i != s.star && i != s.starStar; {
		case named && slots[i] != noDefault{}:
			Raise(TypeError, "%s() got multiple values for argument '%s'", name, kw.Name)
		case named:
			slots[i] = kw.Value
		case s.starStar >= 0:
			slots[s.starStar].(*Dict).Set(in, kw.Name, kw.Value)
		case i >= 0 && i < s.posOnly:
			Raise(TypeError, "%s() got some positional-only arguments passed as keyword arguments: '%s'", name, kw.Name)
		default:
			Raise(TypeError, "%s() got an unexpected keyword argument '%s'", name, kw.Name)
		}
	}
	if s.star < 0 && len(args.Pos) > given {
		s.tooMany(name, len(args.Pos))
	}
	s.fill(name, "positional", slots, given, s.positional)
	s.fill(name, "keyword-only", slots, s.positional, len(s.names))
}

func (s *signature) required() int {
	n := 0
	for n < s.positional && s.defaults[n] == (noDefault{}) {
		n++
	}
	return n
}

func (s *signature) tooMany(name string, given int) {
	takes := fmt.Sprintf("%d positional argument%s", s.positional, plural(s.positional))
	if least := s.required(); least < s.positional {
		takes = fmt.Sprintf("from %d to %d positional arguments", least, s.positional)
	}
	Raise(TypeError, "%s() takes %s but %d %s given", name, takes, given, pick(given == 1, "was", "were"))
}

func (s *signature) fill(name, kind string, slots []Value, from, to int) {
	var missing []string
	for i := from; i < to; i++ {
		if slots[i] == (noDefault{}) {
			if slots[i] = s.defaults[i]; slots[i] == (noDefault{}) {
				missing = append(missing, "'"+s.names[i]+"'")
			}
		}
	}
	n := len(missing)
	if n == 0 {
		return
	}
	if n > 1 {
		missing[n-1] = "and " + missing[n-1]
	}
	Raise(TypeError, "%s() missing %d required %s argument%s: %s", name, n, kind, plural(n), strings.Join(missing, pick(n == 2, " ", ", ")))
}

func plural(n int) string { return pick(n == 1, "", "s") }

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Builtin is a function written in Go. Interpreters can share it.
type Builtin struct {
	Name      string
	qualified string
	signature
	body func(in *Interp, a []Value) Value
}

// Def declares a builtin by its Python signature, such as
//
//	"lag(col, offset=1, default=None)"
//	"DataFrame.select(self, /, *cols, how='inner', **options)"
//
// The body gets one value for each parameter, in the order written: a [Tuple]
// for *cols and a *[Dict] for **options. A default is None, True, False, a
// number, a string in single quotes without ", ", or ... for [Absent]. A class
// before the name shows only in messages.
func Def(declaration string, body func(in *Interp, a []Value) Value) *Builtin {
	name, params, _ := strings.Cut(strings.TrimSuffix(declaration, ")"), "(")
	b := &Builtin{Name: name[strings.LastIndex(name, ".")+1:], qualified: name, body: body}
	b.star, b.starStar = -1, -1
	keywordOnly := false
	for param := range strings.SplitSeq(params, ", ") {
		param, literal, _ := strings.Cut(param, "=")
		switch {
		case param == "", param == "/":
			b.posOnly = len(b.names)
			continue
		case param == "*":
			keywordOnly = true
			continue
		case strings.HasPrefix(param, "**"):
			b.starStar = len(b.names)
		case param[0] == '*':
			b.star, keywordOnly = len(b.names), true
		case !keywordOnly:
			b.positional++
		}
		b.names, b.defaults = append(b.names, strings.TrimLeft(param, "*")), append(b.defaults, defaultValue(literal))
	}
	return b
}

var namedDefaults = map[string]Value{"": noDefault{}, "None": nil, "True": true, "False": false, "...": Absent}

func defaultValue(literal string) Value {
	if v, ok := namedDefaults[literal]; ok {
		return v
	}
	if literal[0] == '\'' {
		return literal[1 : len(literal)-1]
	}
	if n, err := strconv.Atoi(literal); err == nil {
		return n
	}
	f, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		panic(err)
	}
	return f
}

// Methods files builtins under their names, for Type.Methods.
func Methods(methods ...*Builtin) map[string]*Builtin {
	byName := make(map[string]*Builtin, len(methods))
	for _, m := range methods {
		byName[m.Name] = m
	}
	return byName
}

// Type implements [Object].
func (*Builtin) Type() *Type { return BuiltinType }

func (b *Builtin) name() string { return b.Name }

// Repr implements [Reprer].
func (b *Builtin) Repr(*Interp) string { return "<built-in function " + b.Name + ">" }

// Call implements [Callable].
func (b *Builtin) Call(in *Interp, args Args) Value {
	if n := len(b.names); n == b.positional && n == len(args.Pos) && len(args.Kw) == 0 {
		return b.body(in, args.Pos)
	}
	slots := make([]Value, len(b.names))
	b.bind(in, b.qualified, args, slots)
	return b.body(in, slots)
}

// method is a builtin taken from a value or, with an Absent receiver, from its class.
type method struct {
	*Builtin
	class    *Type
	receiver Value
}

func (m *method) Call(in *Interp, args Args) Value {
	switch {
	case m.receiver != Absent:
		args.Pos = append([]Value{m.receiver}, args.Pos...)
	case len(args.Pos) == 0:
		Raise(TypeError, "unbound method %s.%s() needs an argument", m.class.Name, m.Name)
	case !TypeOf(args.Pos[0]).Is(m.class):
		Raise(TypeError, "descriptor '%s' for '%s' objects doesn't apply to a '%s' object", m.Name, m.class.Name, TypeName(args.Pos[0]))
	}
	return m.Builtin.Call(in, args)
}

func (m *method) Repr(*Interp) string {
	return "<method '" + m.Name + "' of '" + m.class.Name + "' objects>"
}

// Arity gives how many positional arguments a function or builtin needs and
// how many it names, and false for other values.
func Arity(fn Value) (required, named int, ok bool) {
	if m, isMethod := fn.(*method); isMethod && m.receiver != Absent {
		return m.required() - 1, m.positional - 1, true
	}
	if f, ok := fn.(interface{ arity() (int, int) }); ok {
		required, named = f.arity()
		return required, named, true
	}
	return 0, 0, false
}

func (s *signature) arity() (required, named int) { return s.required(), s.positional }
