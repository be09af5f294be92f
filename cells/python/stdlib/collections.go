package stdlib

import (
	"regexp"
	"slices"
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
)

var collectionsModule = py.NewModule("collections", nil, defaultDictType, counterType, orderedDictType, dequeType,
	py.Def("namedtuple(typename, field_names, *, defaults=None)", func(in *py.Interp, a []py.Value) py.Value {
		if a[2] != nil {
			py.Refuse("A namedtuple with defaults")
		}
		if text, ok := a[1].(string); ok {
			a[1] = py.NewList(strings.Fields(strings.ReplaceAll(text, ",", " ")))
		}
		names := []string{in.Str(a[0])}
		for v := range in.Each(a[1]) {
			in.Spend(len(names))
			forbid(slices.Contains(names[1:], in.Str(v)), "Encountered duplicate field name: %s", in.Repr(v))
			names = append(names, in.Str(v))
		}
		for _, name := range names {
			forbid(!identifier.MatchString(name), "Type names and field names must be valid identifiers: %s", py.Quote(name))
		}
		return namedTupleType(names[0], names[1:])
	}),
)

var identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// namedTuple is an instance of a namedtuple class, whose attribute _fields names its items.
type namedTuple struct {
	class *py.Type
	items py.Tuple
}

func namedTupleType(name string, fields []string) *py.Type {
	names := py.Tuple(py.NewList(fields).Items)
	t := &py.Type{Name: name, Module: "__main__", Bases: []*py.Type{py.TupleType}}
	t.New = py.Def("__new__("+strings.Join(fields, ", ")+")", func(_ *py.Interp, a []py.Value) py.Value { return &namedTuple{t, a} })
	t.Attrs = with(map[string]py.Value{"_fields": names},
		py.Def("_make(iterable)", func(in *py.Interp, a []py.Value) py.Value { return in.Call(t, in.Collect(a[0])...) }))
	asDict := func(in *py.Interp, v py.Value) *py.Dict { return (&py.Dict{}).Update(in, builtin(in, "zip", names, v)) }
	t.Methods = py.Methods(
		py.Def("_asdict(self)", func(in *py.Interp, a []py.Value) py.Value { return asDict(in, a[0]) }),
		py.Def("_replace(self, /, **changes)", func(in *py.Interp, a []py.Value) py.Value {
			return in.CallArgs(t, py.Args{Kw: py.Keywords(asDict(in, a[0]).Update(in, a[1]))})
		}),
	)
	return t
}

func (t *namedTuple) Type() *py.Type  { return t.class }
func (t *namedTuple) Tuple() py.Tuple { return t.items }
func (t *namedTuple) names() py.Tuple { return t.class.Attrs["_fields"].(py.Tuple) }

func (t *namedTuple) Attr(_ *py.Interp, name string) (py.Value, bool) {
	if i := slices.Index(t.names(), py.Value(name)); i >= 0 {
		return t.items[i], true
	}
	return nil, false
}

func (t *namedTuple) Repr(in *py.Interp) string {
	return t.class.Name + "(" + in.Join(", ", t.names(), func(name py.Value) string { return in.Str(name) + "=" + in.Repr(in.Attr(t, in.Str(name))) }) + ")"
}

// subDict is what the subclasses of dict share.
type subDict struct {
	class *py.Type
	dict  *py.Dict
}

func (d subDict) Type() *py.Type { return d.class }
func (d subDict) Dict() *py.Dict { return d.dict }

func (d subDict) Repr(in *py.Interp) string {
	return d.class.Name + "(" + pick(d.dict.Len() == 0, "", in.Repr(d.dict)) + ")"
}

// dictClass declares a subclass of dict. Its copy method calls its constructor.
func dictClass(name, params string, build func(in *py.Interp, empty subDict, a []py.Value) py.Value, methods ...*py.Builtin) *py.Type {
	t := &py.Type{Name: name, Module: "collections", Native: name != "Counter", Bases: []*py.Type{py.DictType}}
	t.New = py.Def(name+params, func(in *py.Interp, a []py.Value) py.Value { return build(in, subDict{t, &py.Dict{}}, a) })
	t.Methods = py.Methods(append(methods, py.Def("copy(self)", func(in *py.Interp, a []py.Value) py.Value {
		if d, ok := a[0].(*defaultDict); ok {
			return in.Call(t, d.factory, d)
		}
		return in.Call(t, a[0])
	}))...)
	t.Attrs = py.Named(py.Def("fromkeys(*args)", func(in *py.Interp, a []py.Value) py.Value {
		if name != "OrderedDict" {
			py.Refuse("%s.fromkeys", name)
		}
		return in.Call(t, callMethod(in, py.DictType, "fromkeys", a[0].(py.Tuple)...))
	}))
	return t
}

type defaultDict struct {
	subDict
	factory py.Value
}

var defaultDictType = dictClass("defaultdict", "(default_factory=None, items='', /, **kwargs)", func(in *py.Interp, d subDict, a []py.Value) py.Value {
	if _, ok := a[0].(py.Callable); !ok && a[0] != nil {
		py.Raise(py.TypeError, "first argument must be callable or None")
	}
	d.dict.Update(in, a[1]).Update(in, a[2])
	return &defaultDict{d, a[0]}
})

func (d *defaultDict) Item(in *py.Interp, key py.Value) py.Value {
	if d.factory != nil && !d.dict.Contains(in, key) {
		d.dict.Set(in, key, in.Call(d.factory))
	}
	return d.dict.Item(in, key)
}

func (d *defaultDict) Attr(_ *py.Interp, name string) (py.Value, bool) {
	return d.factory, name == "default_factory"
}

func (d *defaultDict) Repr(in *py.Interp) string {
	return "defaultdict" + in.Repr(py.Tuple{d.factory, d.dict})
}

type orderedDict struct{ subDict }

var orderedDictType = dictClass("OrderedDict", "(items='', /, **kwargs)",
	func(in *py.Interp, d subDict, a []py.Value) py.Value {
		d.dict.Update(in, a[0]).Update(in, a[1])
		return orderedDict{d}
	},
	py.Def("popitem(self, /, last=True)", func(in *py.Interp, a []py.Value) py.Value { return a[0].(orderedDict).dict.PopItem(in.Truth(a[1])) }),
	py.Def("move_to_end(self, /, key, last=True)", func(in *py.Interp, a []py.Value) py.Value {
		d := a[0].(orderedDict).dict
		moved := py.Tuple{py.Tuple{a[1], callMethod(in, d, "pop", a[1])}}
		if in.Truth(a[2]) {
			d.Update(in, moved)
		} else {
			*d = *(&py.Dict{}).Update(in, moved).Update(in, d)
		}
		return nil
	}),
)

func (d orderedDict) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	if _, ok := other.(orderedDict); ok && (op == "==" || op == "!=") {
		return in.Compare(op, py.Tuple(items(in, d)), py.Tuple(items(in, other)))
	}
	return py.NotImplemented
}

func items(in *py.Interp, dict py.Value) []py.Value { return in.Collect(callMethod(in, dict, "items")) }

type counter struct{ subDict }

func tally(name string, op py.Op) *py.Builtin {
	return py.Def(name+"(self, iterable=None, /, **kwargs)", func(in *py.Interp, a []py.Value) py.Value {
		a[0].(counter).count(in, op, a[1]).count(in, op, a[2])
		return nil
	})
}

var second = py.Def("second(pair)", func(_ *py.Interp, a []py.Value) py.Value { return a[0].(py.Tuple)[1] })

func mostCommon(in *py.Interp, c py.Value) []py.Value {
	return in.Sorted(py.Tuple(items(in, c)), second, true)
}

var counterType = dictClass("Counter", "(iterable=None, /, **kwargs)",
	func(in *py.Interp, d subDict, a []py.Value) py.Value {
		return counter{d}.count(in, "+", a[0]).count(in, "+", a[1])
	},
	tally("update", "+"), tally("subtract", "-"),
	py.Def("total(self)", func(in *py.Interp, a []py.Value) py.Value { return builtin(in, "sum", callMethod(in, a[0], "values")) }),
	py.Def("most_common(self, n=None)", func(in *py.Interp, a []py.Value) py.Value {
		all := mostCommon(in, a[0])
		return py.NewList(all[:max(0, min(len(all), intOr(a[1], len(all))))])
	}),
	py.Def("elements(self)", func(in *py.Interp, a []py.Value) py.Value {
		var runs py.Tuple
		for key, n := range a[0].(counter).dict.All() {
			runs = append(runs, in.Binary("*", py.Tuple{key}, n))
		}
		return chain(in, runs)
	}),
)

func (c counter) count(in *py.Interp, op py.Op, from py.Value) counter {
	if d, ok := py.Plain(from).(*py.Dict); ok {
		for key, n := range d.All() {
			c.dict.Set(in, key, in.Binary(op, c.Item(in, key), n))
		}
	} else if from != nil {
		for key := range in.Each(from) {
			c.dict.Set(in, key, in.Binary(op, c.Item(in, key), 1))
		}
	}
	return c
}

func (c counter) Item(in *py.Interp, key py.Value) py.Value {
	n, ok := c.dict.Get(in, key)
	return pick[py.Value](ok, n, 0)
}

func (c counter) Repr(in *py.Interp) string {
	return subDict{c.class, (&py.Dict{}).Update(in, py.Tuple(mostCommon(in, c)))}.Repr(in)
}

// Compare counts a missing key as zero, and orders counters as multisets.
func (c counter) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	o, ok := other.(counter)
	if !ok {
		return py.NotImplemented
	}
	less, more := false, false
	for key := range in.Each((&py.Dict{}).Update(in, c).Update(in, o)) {
		x, y := c.Item(in, key), o.Item(in, key)
		less, more = less || in.Less(x, y), more || in.Less(y, x)
	}
	if less && more {
		return op == "!="
	}
	return py.Ordered(op, pick(less, -1, pick(more, 1, 0)))
}

func (c counter) Binary(in *py.Interp, op py.Op, other py.Value, _ bool) py.Value {
	o, ok := other.(counter)
	if !ok || !slices.Contains([]py.Op{"+", "-", "&", "|"}, op) {
		return py.NotImplemented
	}
	result := counter{subDict{c.class, &py.Dict{}}}
	for key := range in.Each((&py.Dict{}).Update(in, c).Update(in, o)) {
		var n py.Value
		if x, y := c.Item(in, key), o.Item(in, key); op == "+" || op == "-" {
			n = in.Binary(op, x, y)
		} else {
			n = builtin(in, pick(op == "&", "min", "max"), x, y)
		}
		if in.Less(0, n) {
			result.dict.Set(in, key, n)
		}
	}
	return result
}

type deque struct {
	list   *py.List
	maxLen py.Value
}

func (d *deque) add(in *py.Interp, v py.Value, left bool) {
	callMethod(in, d.list, "insert", pick(left, 0, d.Len()), v)
	if d.Len() > intOr(d.maxLen, py.MaxItems) {
		callMethod(in, d.list, "pop", pick(left, -1, 0))
	}
}

func (d *deque) extend(in *py.Interp, iterable py.Value, left bool) *deque {
	for _, v := range in.Collect(iterable) {
		d.add(in, v, left)
	}
	return d
}

// dequeEnd declares the methods for one end of a deque.
func dequeEnd(suffix string, left bool) []*py.Builtin {
	return []*py.Builtin{
		py.Def("append"+suffix+"(self, item, /)", func(in *py.Interp, a []py.Value) py.Value {
			a[0].(*deque).add(in, a[1], left)
			return nil
		}),
		py.Def("extend"+suffix+"(self, iterable, /)", func(in *py.Interp, a []py.Value) py.Value {
			a[0].(*deque).extend(in, a[1], left)
			return nil
		}),
		py.Def("pop"+suffix+"(self)", func(in *py.Interp, a []py.Value) py.Value {
			if !in.Truth(a[0]) {
				py.Raise(py.IndexError, "pop from an empty deque")
			}
			return callMethod(in, a[0].(*deque).list, "pop", pick(left, 0, -1))
		}),
	}
}

var dequeType = &py.Type{
	Name: "deque", Module: "collections", Native: true, Lacks: "*", Methods: py.Methods(append(dequeEnd("", false), dequeEnd("left", true)...)...),
	New: py.Def("deque(iterable='', maxlen=None)", func(in *py.Interp, a []py.Value) py.Value {
		forbid(intOr(a[1], 0) < 0, "maxlen must be non-negative")
		return (&deque{&py.List{}, a[1]}).extend(in, a[0], false)
	}),
}

func (*deque) Type() *py.Type               { return dequeType }
func (d *deque) Len() int                   { return len(d.list.Items) }
func (d *deque) Iter(in *py.Interp) py.Next { return in.Iter(d.list) }

func (d *deque) Item(_ *py.Interp, key py.Value) py.Value {
	return d.list.Items[py.Index(py.ToInt(key), d.Len(), "deque", "deque index")]
}

func (d *deque) Attr(in *py.Interp, name string) (py.Value, bool) {
	if slices.Contains([]string{"clear", "count", "reverse"}, name) {
		return in.Attr(d.list, name), true
	}
	return d.maxLen, name == "maxlen"
}

func (d *deque) Repr(in *py.Interp) string {
	return "deque(" + in.Repr(d.list) + pick(d.maxLen == nil, "", ", maxlen="+in.Repr(d.maxLen)) + ")"
}

func (*deque) Binary(_ *py.Interp, op py.Op, other py.Value, _ bool) py.Value {
	if _, both := other.(*deque); op == "*" || op == "+" && both {
		py.Refuse("The operator %s on a deque", op)
	}
	return py.NotImplemented
}

func (d *deque) SetItem(*py.Interp, py.Value, py.Value) { py.Refuse("Assigning to an item of a deque") }

func (d *deque) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	if o, ok := other.(*deque); ok {
		return in.Compare(op, d.list, o.list)
	}
	return py.NotImplemented
}
