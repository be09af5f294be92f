package stdlib

import (
	"math"
	"slices"
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
)

func iterator(declaration string, start func(in *py.Interp, a []py.Value) py.Next) *py.Builtin {
	var b *py.Builtin
	b = py.Def(declaration, func(in *py.Interp, a []py.Value) py.Value { return py.NewIterator("itertools."+b.Name, start(in, a)) })
	return b
}

func exhausted() (py.Value, bool) { return nil, false }

func chain(in *py.Interp, iterables py.Value) py.Value {
	outer, inner := in.Iter(iterables), py.Next(exhausted)
	return py.NewIterator("itertools.chain", func() (py.Value, bool) {
		for ; ; in.Spend(1) {
			if v, ok := inner(); ok {
				return v, true
			}
			iterable, ok := outer()
			if !ok {
				return nil, false
			}
			inner = in.Iter(iterable)
		}
	})
}

var chainType = &py.Type{
	Name: "chain", Module: "itertools",
	New:   py.Def("chain(*iterables)", func(in *py.Interp, a []py.Value) py.Value { return chain(in, a[0]) }),
	Attrs: py.Named(py.Def("from_iterable(iterables, /)", func(in *py.Interp, a []py.Value) py.Value { return chain(in, a[0]) })),
}

// mapped yields f of each value, until f declines one.
func mapped(next py.Next, f func(py.Value) (py.Value, bool)) py.Next {
	return func() (py.Value, bool) {
		v, ok := next()
		if ok {
			v, ok = f(v)
		}
		if !ok {
			next = exhausted
		}
		return v, ok
	}
}

// selections yields, in lexical order, one item from each pool, where allowed
// says whether an index may follow those already chosen.
func selections(in *py.Interp, pools [][]py.Value, allowed func(chosen []int, index int) bool) py.Next {
	chosen, index, done := []int{}, 0, false
	back := func() {
		if done = len(chosen) == 0; !done {
			chosen, index = chosen[:len(chosen)-1], chosen[len(chosen)-1]+1
		}
	}
	return func() (py.Value, bool) {
		for ; !done; in.Spend(1) {
			switch {
			case len(chosen) == len(pools):
				row := make(py.Tuple, len(pools))
				for i, at := range chosen {
					row[i] = pools[i][at]
				}
				in.Spend(len(row))
				back()
				return row, true
			case index >= len(pools[len(chosen)]):
				back()
			case allowed(chosen, index):
				chosen, index = append(chosen, index), 0
			default:
				index++
			}
		}
		return nil, false
	}
}

func arrangement(declaration string, allowed func(chosen []int, index int) bool) py.Value {
	return iterator(declaration, func(in *py.Interp, a []py.Value) py.Next {
		pool := in.Collect(a[0])
		r := py.ToInt(pick[py.Value](a[1] == nil && strings.HasSuffix(declaration, "=None)"), len(pool), a[1]))
		forbid(r < 0, "r must be non-negative")
		in.SpendItems(r)
		return selections(in, slices.Repeat([][]py.Value{pool}, r), allowed)
	})
}

func groupBy(in *py.Interp, a []py.Value) py.Next {
	next, groups := in.Iter(a[0]), 0
	var item, key, current py.Value = py.Absent, nil, py.Absent
	load := func() bool {
		if item == py.Absent {
			if v, ok := next(); ok {
				item, key = v, in.Keyed(a[1], v)
			}
		}
		return item != py.Absent
	}
	inGroup := func() bool { return load() && current != py.Absent && (py.Is(current, key) || in.Equal(current, key)) }
	return func() (py.Value, bool) {
		for groups++; inGroup(); in.Spend(1) {
			item = py.Absent
		}
		mine := groups
		current = key
		return py.Tuple{key, py.NewIterator("itertools._grouper", func() (v py.Value, ok bool) {
			if mine == groups && inGroup() {
				v, item, ok = item, py.Absent, true
			}
			return v, ok
		})}, load()
	}
}

func islice(in *py.Interp, a []py.Value) py.Next {
	if a[2] == py.Absent {
		a[1], a[2] = nil, a[1]
	}
	next, at, wanted, stop, step := in.Iter(a[0]), 0, intOr(a[1], 0), intOr(a[2], math.MaxInt), intOr(a[3], 1)
	forbid(stop < 0, "Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	forbid(wanted < 0, "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	forbid(step < 1, "Step for islice() must be a positive integer or None.")
	return func() (py.Value, bool) {
		for ; at < stop; in.Spend(1) {
			v, ok := next()
			if at++; !ok || at > wanted {
				wanted += step
				return v, ok
			}
		}
		return nil, false
	}
}

var itertoolsModule = py.NewModule("itertools", nil, chainType,
	iterator("groupby(iterable, key=None)", groupBy),
	iterator("islice(iterable, start, stop=..., step=None, /)", islice),
	arrangement("permutations(iterable, r=None)", func(chosen []int, i int) bool { return !slices.Contains(chosen, i) }),
	arrangement("combinations(iterable, r)", func(chosen []int, i int) bool { return len(chosen) == 0 || i > chosen[len(chosen)-1] }),
	arrangement("combinations_with_replacement(iterable, r)", func(chosen []int, i int) bool { return len(chosen) == 0 || i >= chosen[len(chosen)-1] }),
	iterator("product(*iterables, repeat=1)", func(in *py.Interp, a []py.Value) py.Next {
		forbid(py.ToInt(a[1]) < 0, "repeat argument cannot be negative")
		var once py.Tuple
		for _, iterable := range a[0].(py.Tuple) {
			once = append(once, py.Tuple(in.Collect(iterable)))
		}
		var pools [][]py.Value
		for _, pool := range in.Binary("*", once, a[1]).(py.Tuple) {
			pools = append(pools, pool.(py.Tuple))
		}
		return selections(in, pools, func([]int, int) bool { return true })
	}),
	iterator("count(start=0, step=1)", func(in *py.Interp, a []py.Value) py.Next {
		return func() (v py.Value, _ bool) {
			v, a[0] = a[0], in.Binary("+", a[0], a[1])
			return v, true
		}
	}),
	iterator("repeat(object, times=...)", func(_ *py.Interp, a []py.Value) py.Next {
		left := max(intOr(a[1], math.MaxInt), 0)
		return func() (py.Value, bool) {
			left--
			return a[0], left >= 0
		}
	}),
	iterator("cycle(iterable, /)", func(in *py.Interp, a []py.Value) py.Next {
		pool, i := in.Collect(a[0]), -1
		return pick(len(pool) == 0, exhausted, func() (py.Value, bool) {
			i++
			return pool[i%len(pool)], true
		})
	}),
	iterator("accumulate(iterable, func=None, *, initial=None)", func(in *py.Interp, a []py.Value) py.Next {
		var total py.Value = py.Absent
		return mapped(in.Iter(pick(a[2] == nil, a[0], chain(in, py.Tuple{py.Tuple{a[2]}, a[0]}))), func(v py.Value) (py.Value, bool) {
			switch {
			case total == py.Absent:
				total = v
			case a[1] == nil:
				total = in.Binary("+", total, v)
			default:
				total = in.Call(a[1], total, v)
			}
			return total, true
		})
	}),
	iterator("pairwise(iterable, /)", func(in *py.Interp, a []py.Value) py.Next {
		var previous py.Value = py.Absent
		next := in.Iter(a[0])
		return func() (py.Value, bool) {
			if previous == py.Absent {
				previous, _ = next()
			}
			v, ok := next()
			pair := py.Tuple{previous, v}
			previous = v
			return pair, ok
		}
	}),
	iterator("batched(iterable, n)", func(in *py.Interp, a []py.Value) py.Next {
		forbid(py.ToInt(a[1]) < 1, "n must be at least one")
		source := builtin(in, "iter", a[0])
		return func() (py.Value, bool) {
			batch := in.Collect(py.NewIterator("", islice(in, []py.Value{source, 0, a[1], 1})))
			return py.Tuple(batch), len(batch) > 0
		}
	}),
	iterator("starmap(function, iterable, /)", func(in *py.Interp, a []py.Value) py.Next {
		return mapped(in.Iter(a[1]), func(v py.Value) (py.Value, bool) { return in.Call(a[0], in.Collect(v)...), true })
	}),
	iterator("takewhile(predicate, iterable, /)", func(in *py.Interp, a []py.Value) py.Next {
		return mapped(in.Iter(a[1]), func(v py.Value) (py.Value, bool) { return v, in.Truth(in.Call(a[0], v)) })
	}),
	iterator("dropwhile(predicate, iterable, /)", func(in *py.Interp, a []py.Value) py.Next {
		source := builtin(in, "iter", a[1])
		next := in.Filter(a[0], source, false)
		return func() (py.Value, bool) {
			v, ok := next()
			next = in.Iter(source)
			return v, ok
		}
	}),
	iterator("filterfalse(predicate, iterable, /)", func(in *py.Interp, a []py.Value) py.Next { return in.Filter(a[0], a[1], false) }),
	iterator("zip_longest(*iterables, fillvalue=None)", func(in *py.Interp, a []py.Value) py.Next {
		var nexts []py.Next
		for _, iterable := range a[0].(py.Tuple) {
			nexts = append(nexts, in.Iter(iterable))
		}
		return func() (py.Value, bool) {
			row, more := make(py.Tuple, len(nexts)), false
			in.Spend(len(row))
			for i, next := range nexts {
				v, ok := next()
				row[i], more = pick(ok, v, a[1]), more || ok
			}
			return row, more
		}
	}),
)
