package python

var iterationFunctions = []Value{
	Def("iter(iterable, /)", func(in *Interp, a []Value) Value {
		if it, ok := a[0].(*Iterator); ok {
			return it
		}
		return NewIterator(TypeOf(a[0]).Name+"_iterator", in.Iter(a[0]))
	}),
	Def("next(iterator, default=..., /)", func(in *Interp, a []Value) Value {
		if _, ok := a[0].(*Iterator); !ok {
			Raise(TypeError, "'%s' object is not an iterator", TypeName(a[0]))
		}
		v, ok := in.Iter(a[0])()
		if !ok && a[1] == Absent {
			panic(&Exception{Class: StopIteration})
		}
		return pick(ok, v, a[1])
	}),
	Def("enumerate(iterable, start=0)", func(in *Interp, a []Value) Value {
		next, i := in.Iter(a[0]), ToInt(a[1])
		return NewIterator("enumerate", func() (Value, bool) {
			v, ok := next()
			i++
			return Tuple{i - 1, v}, ok
		})
	}),
	Def("zip(*iterables, strict=False)", func(in *Interp, a []Value) Value {
		return NewIterator("zip", in.zip(a[0].(Tuple), in.Truth(a[1])))
	}),
	Def("map(function, iterable, /, *iterables)", func(in *Interp, a []Value) Value {
		next := in.zip(append(Tuple{a[1]}, a[2].(Tuple)...), false)
		return NewIterator("map", func() (Value, bool) {
			args, ok := next()
			if !ok {
				return nil, false
			}
			return in.Call(a[0], args.(Tuple)...), true
		})
	}),
	Def("filter(function, iterable, /)", func(in *Interp, a []Value) Value { return NewIterator("filter", in.Filter(a[0], a[1], true)) }),
	Def("reversed(sequence, /)", reversed),
	Def("sorted(iterable, /, *, key=None, reverse=False)", func(in *Interp, a []Value) Value { return &List{in.Sorted(a[0], a[1], in.Truth(a[2]))} }),
	Def("any(iterable, /)", func(in *Interp, a []Value) Value {
		_, found := in.Filter(nil, a[0], true)()
		return found
	}),
	Def("all(iterable, /)", func(in *Interp, a []Value) Value {
		_, found := in.Filter(nil, a[0], false)()
		return !found
	}),
	extreme("min", "<"), extreme("max", ">"),
}

// Filter yields the items for which a predicate's truth is as wanted. A nil predicate is bool.
func (in *Interp) Filter(predicate, iterable Value, want bool) Next {
	next := in.Iter(iterable)
	return func() (Value, bool) {
		for v, ok := next(); ok; v, ok = next() {
			if in.Spend(1); in.Truth(in.Keyed(predicate, v)) == want {
				return v, true
			}
		}
		return nil, false
	}
}

// Keyed gives key(v), or v if key is None.
func (in *Interp) Keyed(key, v Value) Value {
	if key == nil {
		return v
	}
	return in.Call(key, v)
}

func (in *Interp) zip(iterables Tuple, strict bool) Next {
	nexts := make([]Next, len(iterables))
	for i, iterable := range iterables {
		nexts[i] = in.Iter(iterable)
	}
	uneven := func(i int, how string) {
		if i == 1 {
			Raise(ValueError, "zip() argument 2 is %s than argument 1", how)
		}
		Raise(ValueError, "zip() argument %d is %s than arguments 1-%d", i+1, how, i)
	}
	return func() (Value, bool) {
		in.Spend(len(nexts))
		row, more := make(Tuple, len(nexts)), len(nexts) > 0
		for i, next := range nexts {
			v, ok := next()
			switch {
			case !ok && !strict:
				return nil, false
			case i == 0:
				more = ok
			case ok != more:
				uneven(i, pick(ok, "longer", "shorter"))
			}
			row[i] = v
		}
		return row, more
	}
}

func reversed(in *Interp, a []Value) Value {
	v := Plain(a[0])
	if _, sized := in.size(v); !sized || presized(v) && TypeOf(v) != DictType {
		Raise(TypeError, "'%s' object is not reversible", TypeName(v))
	}
	if !isSequence(v) && TypeOf(v) != RangeType {
		v = Tuple(in.Collect(v))
	}
	i := in.Len(v)
	return NewIterator("reversed", func() (Value, bool) {
		if i--; i < 0 || i >= in.Len(v) {
			i = 0
			return nil, false
		}
		return in.Item(v, i), true
	})
}

func extreme(name string, op Op) *Builtin {
	return Def(name+"(*args, key=None, default=...)", func(in *Interp, a []Value) Value {
		args := a[0].(Tuple)
		if len(args) == 0 {
			Raise(TypeError, "%s expected at least 1 argument, got 0", name)
		} else if len(args) > 1 && a[2] != Absent {
			Raise(TypeError, "Cannot specify a default for %s() with multiple positional arguments", name)
		}
		var best, bestKey Value = a[2], Absent
		for item := range in.Each(pick(len(args) == 1, args[0], a[0])) {
			if key := in.Keyed(a[1], item); bestKey == Absent || in.Truth(in.Compare(op, key, bestKey)) {
				best, bestKey = item, key
			}
		}
		forbid(best == Absent, name+"() iterable argument is empty")
		return best
	})
}
