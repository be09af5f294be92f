package pyspark

import (
	py "github.com/windownotebook/window-notebook/cells/python"
)

// This file has the methods of an RDD of keys and values. In one partition, keys come out in the order in which they first went in.

func pairOf(in *py.Interp, item py.Value) py.Tuple {
	pair := in.Collect(item)
	if len(pair) != 2 {
		py.Raise(py.ValueError, "expected a key and a value, got %d items", len(pair))
	}
	return pair
}

func definePairs() {
	methods[*rdd]{
		"keys()": func(s *Session, r *rdd, _ []py.Value) py.Value {
			return s.derived(r, func(item py.Value, _ int) []py.Value { return []py.Value{s.in.Item(item, 0)} })
		},
		"values()": func(s *Session, r *rdd, _ []py.Value) py.Value {
			return s.derived(r, func(item py.Value, _ int) []py.Value { return []py.Value{s.in.Item(item, 1)} })
		},
		"mapValues(f)": func(s *Session, r *rdd, a []py.Value) py.Value {
			return s.derived(r, func(item py.Value, _ int) []py.Value {
				return []py.Value{py.Tuple{s.in.Item(item, 0), s.in.Call(a[0], s.in.Item(item, 1))}}
			})
		},
		"reduceByKey(func)": func(s *Session, r *rdd, a []py.Value) py.Value {
			return s.byKey(r, func(v py.Value) py.Value { return v }, func(total, v py.Value) py.Value { return s.in.Call(a[0], total, v) })
		},
		"groupByKey()": func(s *Session, r *rdd, _ []py.Value) py.Value {
			return s.byKey(r, func(v py.Value) py.Value { return py.Tuple{v} }, func(all, v py.Value) py.Value { return append(all.(py.Tuple), v) })
		},
	}.addTo(rddType)
}

// byKey folds the values of each key.
func (s *Session) byKey(r *rdd, start func(v py.Value) py.Value, add func(total, v py.Value) py.Value) *rdd {
	return &rdd{items: func() (pairs []py.Value) {
		totals := &py.Dict{}
		s.derived(r, func(item py.Value, _ int) []py.Value {
			pair := pairOf(s.in, item)
			if total, ok := totals.Get(s.in, pair[0]); ok {
				totals.Set(s.in, pair[0], add(total, pair[1]))
			} else {
				totals.Set(s.in, pair[0], start(pair[1]))
			}
			return nil
		}).items()
		for key, total := range totals.All() {
			pairs = append(pairs, py.Tuple{key, total})
		}
		return pairs
	}}
}
