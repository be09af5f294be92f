package stdlib

import (
	"slices"
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
)

// wrapper declares a builtin under a name that a program chose.
func wrapper(name string, body func(in *py.Interp, args py.Tuple, keywords *py.Dict) py.Value) py.Value {
	b := py.Def("wrapper(*args, **kwargs)", func(in *py.Interp, a []py.Value) py.Value { return body(in, a[0].(py.Tuple), a[1].(*py.Dict)) })
	b.Name = name
	return b
}

// memoized never forgets, which only a function with side effects can tell.
func memoized(_ *py.Interp, a []py.Value) py.Value {
	results := &py.Dict{}
	return wrapper(py.NameOf(a[0]), func(in *py.Interp, args py.Tuple, keywords *py.Dict) py.Value {
		key := py.Tuple{args, py.Tuple(items(in, keywords))}
		if !results.Contains(in, key) {
			results.Set(in, key, in.CallArgs(a[0], py.Args{Pos: slices.Clone(args), Kw: py.Keywords(keywords)}))
		}
		return results.Item(in, key)
	})
}

var cache = py.Def("cache(function, /)", memoized)

// comparedKey is a value that a function from cmp_to_key orders.
type comparedKey struct{ compare, value py.Value }

var comparedKeyType = &py.Type{Name: "KeyWrapper", Module: "functools", Lacks: "*"}

func (*comparedKey) Type() *py.Type { return comparedKeyType }

func (k *comparedKey) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	if o, ok := other.(*comparedKey); ok {
		return in.Compare(op, in.Call(k.compare, k.value, o.value), 0)
	}
	return py.NotImplemented
}

func closure(name string, body func(in *py.Interp, v py.Value) py.Value) py.Value {
	return py.Def(name+"(value, /)", func(in *py.Interp, a []py.Value) py.Value { return body(in, a[0]) })
}

var functoolsModule = py.NewModule("functools", nil, cache,
	py.Def("lru_cache(maxsize=128)", func(in *py.Interp, a []py.Value) py.Value {
		if _, bare := a[0].(py.Callable); bare {
			return memoized(in, a)
		}
		return cache
	}),
	py.Def("reduce(function, iterable, initial=..., /)", func(in *py.Interp, a []py.Value) py.Value {
		total := fold(in, a[1], a[2], func(x, y py.Value) py.Value {
			if x == py.Absent {
				return y
			}
			return in.Call(a[0], x, y)
		})
		if total == py.Absent {
			py.Raise(py.TypeError, "reduce() of empty iterable with no initial value")
		}
		return total
	}),
	py.Def("partial(func, /, *args, **keywords)", func(_ *py.Interp, a []py.Value) py.Value {
		return wrapper("partial", func(in *py.Interp, args py.Tuple, keywords *py.Dict) py.Value {
			return in.CallArgs(a[0], py.Args{Pos: in.Binary("+", a[1], args).(py.Tuple), Kw: py.Keywords(in.Binary("|", a[2], keywords).(*py.Dict))})
		})
	}),
	py.Def("wraps(wrapped)", func(_ *py.Interp, a []py.Value) py.Value {
		return closure("wraps", func(in *py.Interp, fn py.Value) py.Value {
			builtin(in, "setattr", fn, "__name__", py.NameOf(a[0]))
			builtin(in, "setattr", fn, "__wrapped__", a[0])
			if _, ok := a[0].(*py.Function); ok {
				builtin(in, "setattr", fn, "__doc__", in.Attr(a[0], "__doc__"))
			}
			return fn
		})
	}),
	py.Def("cmp_to_key(mycmp)", func(_ *py.Interp, a []py.Value) py.Value {
		return closure("KeyWrapper", func(_ *py.Interp, v py.Value) py.Value { return &comparedKey{a[0], v} })
	}),
)

// operators declares functions from pairs of a name and an operator.
func operators(pairs, params string, apply func(in *py.Interp, op py.Op, a []py.Value) py.Value) (list []py.Value) {
	for pair := range slices.Chunk(strings.Fields(pairs), 2) {
		list = append(list, py.Def(pair[0]+params, func(in *py.Interp, a []py.Value) py.Value { return apply(in, pair[1], a) }))
	}
	return list
}

func getter(name string, get func(in *py.Interp, v, key py.Value) py.Value) py.Value {
	return py.Def(name+"(key, /, *keys)", func(_ *py.Interp, a []py.Value) py.Value {
		return closure(name, func(in *py.Interp, v py.Value) py.Value {
			parts := py.Tuple{get(in, v, a[0])}
			for key := range in.Each(a[1]) {
				parts = append(parts, get(in, v, key))
			}
			return pick[py.Value](len(parts) == 1, parts[0], parts)
		})
	})
}

var operatorModule = py.NewModule("operator", nil, slices.Concat(
	operators("add + concat + sub - mul * truediv / floordiv // mod % pow ** and_ & or_ | xor ^ lshift << rshift >>", "(a, b, /)",
		func(in *py.Interp, op py.Op, a []py.Value) py.Value { return in.Binary(op, a[0], a[1]) }),
	operators("eq == ne != lt < le <= gt > ge >= is_ is", "(a, b, /)",
		func(in *py.Interp, op py.Op, a []py.Value) py.Value { return in.Compare(op, a[0], a[1]) }),
	operators("neg - pos + abs abs invert ~ not_ not", "(a, /)",
		func(in *py.Interp, op py.Op, a []py.Value) py.Value { return in.Unary(op, a[0]) }),
	[]py.Value{
		py.Def("getitem(a, b, /)", func(in *py.Interp, a []py.Value) py.Value { return in.Item(a[0], a[1]) }),
		py.Def("contains(a, b, /)", func(in *py.Interp, a []py.Value) py.Value { return in.Contains(a[0], a[1]) }),
		getter("itemgetter", (*py.Interp).Item),
		getter("attrgetter", func(in *py.Interp, v, path py.Value) py.Value {
			for name := range strings.SplitSeq(py.ToString(path), ".") {
				v = in.Attr(v, name)
			}
			return v
		}),
	},
)...)
