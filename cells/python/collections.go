package python

import (
	"slices"
)

func (l *List) push(v Value) {
	checkItems(len(l.Items) + 1)
	l.Items = append(l.Items, v)
}

func (l *List) extend(in *Interp, iterable Value) {
	items := in.Collect(iterable)
	checkItems(len(l.Items) + len(items))
	l.Items = append(l.Items, items...)
}

// splice replaces count items from start on. Moving the rest is far quicker than a step each.
func (l *List) splice(in *Interp, start, count int, with ...Value) {
	checkItems(len(l.Items) - count + len(with))
	if start == 0 && len(with) == 0 {
		l.Items = l.Items[count:]
		return
	}
	in.Spend((len(l.Items) - start) / 64)
	l.Items = slices.Replace(l.Items, start, start+count, with...)
}

// SetItem implements [ItemSetter].
func (l *List) SetItem(in *Interp, key, v Value) {
	s, ok := key.(Slice)
	if !ok {
		l.Items[Index(key, len(l.Items), "list", "list assignment index")] = v
		return
	}
	if in.tryIter(v) == nil {
		Raise(TypeError, "can only assign an iterable")
	}
	items := in.Collect(v)
	start, step, count := s.Indices(len(l.Items))
	if step == 1 {
		l.splice(in, start, count, items...)
		return
	}
	if len(items) != count {
		Raise(ValueError, "attempt to assign sequence of size %d to extended slice of size %d", len(items), count)
	}
	for i, item := range items {
		l.Items[start+i*step] = item
	}
}

func (l *List) deleteItem(in *Interp, key Value) {
	s, ok := key.(Slice)
	if !ok {
		l.splice(in, Index(key, len(l.Items), "list", "list assignment index"), 1)
		return
	}
	start, step, count := s.Indices(len(l.Items))
	for i := range count {
		l.Items[start+i*step] = Absent
	}
	in.Spend(len(l.Items) / 8)
	l.Items = slices.DeleteFunc(l.Items, func(v Value) bool { return v == Absent })
}

var countMethod = Def("count(self, value, /)", func(in *Interp, a []Value) Value {
	n := 0
	for item := range in.Each(a[0]) {
		n += pick(in.same(item, a[1]), 1, 0)
	}
	return n
})

var indexMethod = Def("index(self, value, start=None, stop=None, /)", func(in *Interp, a []Value) Value {
	items, _ := AsSequence(a[0])
	start, _, count := Slice{a[2], a[3], nil}.Indices(len(items))
	if i := in.find(items[start:start+count], a[1]); i >= 0 {
		return start + i
	}
	forbid(TypeOf(a[0]) != ListType, "tuple.index(x): x not in tuple")
	return Raise(ValueError, "%s is not in list", in.Repr(a[1]))
})

// listChange declares a method that changes its list and gives None.
func listChange(declaration string, body func(in *Interp, l *List, a []Value)) *Builtin {
	return Def("list."+declaration, func(in *Interp, a []Value) Value {
		body(in, a[0].(*List), a[1:])
		return nil
	})
}

var listMethods = Methods(
	countMethod, indexMethod,
	listChange("append(self, object, /)", func(_ *Interp, l *List, a []Value) { l.push(a[0]) }),
	listChange("extend(self, iterable, /)", func(in *Interp, l *List, a []Value) { l.extend(in, a[0]) }),
	listChange("clear(self)", func(_ *Interp, l *List, _ []Value) { l.Items = nil }),
	listChange("reverse(self)", func(in *Interp, l *List, _ []Value) {
		in.Spend(len(l.Items) / 8)
		slices.Reverse(l.Items)
	}),
	listChange("sort(self, /, *, key=None, reverse=False)", func(in *Interp, l *List, a []Value) { l.Items = in.Sorted(l, a[0], in.Truth(a[1])) }),
	listChange("insert(self, index, object, /)", func(in *Interp, l *List, a []Value) {
		at, _, _ := Slice{Start: ToInt(a[0])}.Indices(len(l.Items))
		l.splice(in, at, 0, a[1])
	}),
	listChange("remove(self, value, /)", func(in *Interp, l *List, a []Value) {
		i := in.find(l.Items, a[0])
		forbid(i < 0, "list.remove(x): x not in list")
		l.splice(in, i, 1)
	}),
	Def("list.copy(self)", func(in *Interp, a []Value) Value { return &List{in.Collect(a[0])} }),
	Def("list.pop(self, index=-1, /)", func(in *Interp, a []Value) Value {
		l := a[0].(*List)
		if len(l.Items) == 0 {
			Raise(IndexError, "pop from empty list")
		}
		i := Index(ToInt(a[1]), len(l.Items), "list", "pop index")
		item := l.Items[i]
		l.splice(in, i, 1)
		return item
	}),
)

func dictMethod(declaration string, body func(in *Interp, d *Dict, a []Value) Value) *Builtin {
	return Def("dict."+declaration, func(in *Interp, a []Value) Value { return body(in, Plain(a[0]).(*Dict), a[1:]) })
}

func viewMethod(name string, class *Type) *Builtin {
	return dictMethod(name+"(self)", func(_ *Interp, d *Dict, _ []Value) Value { return &dictView{d, class} })
}

var dictMethods = Methods(
	viewMethod("keys", dictKeysType), viewMethod("values", dictValuesType), viewMethod("items", dictItemsType),
	dictMethod("get(self, key, default=None, /)", func(in *Interp, d *Dict, a []Value) Value {
		v, ok := d.Get(in, a[0])
		return pick(ok, v, a[1])
	}),
	dictMethod("setdefault(self, key, default=None, /)", func(in *Interp, d *Dict, a []Value) Value {
		if v, ok := d.Get(in, a[0]); ok {
			return v
		}
		d.Set(in, a[0], a[1])
		return a[1]
	}),
	dictMethod("pop(self, key, default=..., /)", func(in *Interp, d *Dict, a []Value) Value {
		v, ok := d.Delete(in, a[0])
		if !ok && a[1] == Absent {
			raiseKeyError(a[0])
		}
		return pick(ok, v, a[1])
	}),
	dictMethod("popitem(self)", func(_ *Interp, d *Dict, _ []Value) Value { return d.PopItem(true) }),
	dictMethod("update(self, other='', /, **kwargs)", func(in *Interp, d *Dict, a []Value) Value {
		d.Update(in, a[0]).Update(in, a[1])
		return nil
	}),
	dictMethod("copy(self)", func(in *Interp, d *Dict, _ []Value) Value { return (&Dict{}).Update(in, d) }),
	dictMethod("clear(self)", func(_ *Interp, d *Dict, _ []Value) Value {
		*d = Dict{}
		return nil
	}),
)

var fromKeys = Def("fromkeys(iterable, value=None, /)", func(in *Interp, a []Value) Value {
	d := &Dict{}
	for key := range in.Each(a[0]) {
		d.Set(in, key, a[1])
	}
	return d
})

type numberRange struct{ start, stop, step int }

func newRange(_ *Interp, a []Value) Value {
	if a[1] == Absent {
		return numberRange{0, ToInt(a[0]), 1}
	}
	r := numberRange{ToInt(a[0]), ToInt(a[1]), ToInt(a[2])}
	forbid(r.step == 0, "range() arg 3 must not be zero")
	return r
}

func (numberRange) Type() *Type { return RangeType }
func (r numberRange) Len() int  { return rangeLen(r.start, r.stop, r.step) }

func (r numberRange) Repr(in *Interp) string {
	return "range(" + in.Reprs(Tuple{r.start, r.stop, r.step}[:pick(r.step == 1, 2, 3)]) + ")"
}

func (r numberRange) Iter(*Interp) Next {
	next, left := r.start, r.Len()
	return func() (Value, bool) {
		if left == 0 {
			return nil, false
		}
		next, left = next+r.step, left-1
		return next - r.step, true
	}
}

func (r numberRange) Item(_ *Interp, key Value) Value {
	if s, ok := key.(Slice); ok {
		start, stop, step := s.bounds(r.Len())
		return numberRange{r.start + start*r.step, r.start + stop*r.step, step * r.step}
	}
	return r.start + r.step*Index(key, r.Len(), "range", "range object index")
}

func (r numberRange) Contains(in *Interp, v Value) bool {
	n, ok := AsInt(v)
	if !ok {
		return in.Contains(NewIterator("", r.Iter(in)), v)
	}
	return pick(r.step > 0, r.start <= n && n < r.stop, r.stop < n && n <= r.start) && (n-r.start)%r.step == 0
}

func (r numberRange) Attr(_ *Interp, name string) (Value, bool) {
	v, ok := map[string]Value{"start": r.start, "stop": r.stop, "step": r.step}[name]
	return v, ok
}

// essence is what equal ranges share.
func (r numberRange) essence() Tuple { return Tuple{r.Len(), r.start, r.step}[:min(r.Len(), 2)+1] }

func (r numberRange) Hash(in *Interp) int { return in.Hash(r.essence()) }

func (r numberRange) Compare(in *Interp, op Op, other Value) Value {
	if o, ok := other.(numberRange); ok && (op == "==" || op == "!=") {
		return in.Compare(op, r.essence(), o.essence())
	}
	return NotImplemented
}
