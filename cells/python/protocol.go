package python

import (
	"iter"
	"math/big"
	"slices"
	"strings"
)

// Call calls fn with positional arguments.
func (in *Interp) Call(fn Value, args ...Value) Value { return in.CallArgs(fn, Args{Pos: args}) }

// CallArgs calls fn, which may keep args.
func (in *Interp) CallArgs(fn Value, args Args) Value {
	callee, ok := fn.(Callable)
	if !ok {
		Raise(TypeError, "'%s' object is not callable", TypeName(fn))
	}
	at := in.at
	in.Descend()
	result := callee.Call(in, args)
	in.Ascend()
	in.at = at
	return result
}

// Call implements [Callable].
func (t *Type) Call(in *Interp, args Args) Value {
	if t.defined != nil {
		return t.instantiate(in, args)
	}
	if t.New != nil {
		return t.New.Call(in, args)
	}
	if build := in.core.constructors[t]; build != nil {
		return build.Call(in, args)
	}
	if !t.Is(BaseException) {
		Refuse("Calling %s", t.Name)
	}
	if len(args.Kw) > 0 {
		Raise(TypeError, "%s() takes no keyword arguments", t.Name)
	}
	return &Exception{Class: t, Args: args.Pos}
}

// member finds a method, with the class that defines it, or else a class attribute.
func (in *Interp) member(t *Type, name string) (v Value, class *Type, ok bool) {
	methods := t.Methods
	if methods == nil {
		methods = in.core.methods[t]
	}
	if m := methods[name]; m != nil {
		return m, t, true
	}
	if v, ok := t.Attrs[name]; ok {
		return v, nil, true
	}
	if v, ok := in.core.statics[t][name]; ok {
		return v, nil, true
	}
	for _, base := range t.Bases {
		if v, class, ok := in.member(base, name); ok {
			return v, class, true
		}
	}
	return nil, nil, false
}

// LookupAttr gives v.name, or false if there is none.
func (in *Interp) LookupAttr(v Value, name string) (Value, bool) {
	t, receiver := TypeOf(v), v
	if class, ok := v.(*Type); ok {
		t, receiver = class, Absent
	}
	if t.Open && in.added[addedMethod{t, name}] != nil {
		return in.bound(in.added[addedMethod{t, name}], t, receiver), true
	}
	if t.defined != nil {
		if found, ok := in.definedAttr(v, t, name); ok {
			return found, true
		}
	}
	if found, class, ok := in.member(t, name); class != nil {
		return &method{found.(*Builtin), class, receiver}, true
	} else if ok {
		return found, true
	}
	if owner, ok := v.(Attributer); ok {
		if found, ok := owner.Attr(in, name); ok {
			return found, true
		}
	}
	_, named := v.(interface{ name() string })
	switch {
	case name == "__class__":
		return TypeOf(v), true
	case name == "__name__":
		return NameOf(v), named
	case name == "__module__" && receiver == Absent:
		return pick(t.Module == "", "builtins", t.Module), true
	case strings.HasPrefix(name, "__") || t.lacks(name):
		Refuse("%s.%s", t.Name, name)
	}
	return nil, false
}

// Attr gives v.name.
func (in *Interp) Attr(v Value, name string) Value {
	if found, ok := in.LookupAttr(v, name); ok {
		return found
	}
	switch v := v.(type) {
	case *Type:
		Raise(AttributeError, "type object '%s' has no attribute '%s'", pick(v.Native, v.dotted(), v.Name), name)
	case *Module:
		Raise(AttributeError, "module '%s' has no attribute '%s'", v.Name, name)
	}
	return Raise(AttributeError, "'%s' object has no attribute '%s'", TypeName(v), name)
}

func (in *Interp) setAttr(v Value, name string, value Value) {
	if owner, ok := v.(AttrSetter); ok {
		owner.SetAttr(in, name, value)
		return
	}
	if t, ok := v.(*Type); ok && t.defined != nil {
		t.define(name, value)
		return
	} else if method, isFunction := value.(*Function); ok && t.Open && isFunction && !strings.HasPrefix(name, "__") {
		in.added[addedMethod{t, name}] = method
		return
	}
	if t := TypeOf(v); in.core.constructors[t] != nil && t != TypeType || v == nil {
		in.Attr(v, name)
	}
	Refuse("Assigning to an attribute of a %s", TypeName(v))
}

// Truth gives bool(v).
func (in *Interp) Truth(v Value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case nil:
		return false
	case int:
		return v != 0
	case float64:
		return v != 0
	case string:
		return v != ""
	case Truther:
		return v.Truth(in)
	}
	n, sized := in.size(v)
	return !sized || n > 0
}

func (in *Interp) size(v Value) (int, bool) {
	switch v := v.(type) {
	case string:
		if runes := in.runes(v); runes != nil {
			return len(runes), true
		}
		return len(v), true
	case *List:
		return len(v.Items), true
	case Tuple:
		return len(v), true
	case Sized:
		return v.Len(), true
	case TupleLike, DictLike:
		return in.size(Plain(v))
	}
	return 0, false
}

// Len gives len(v).
func (in *Interp) Len(v Value) int {
	n, ok := in.size(v)
	if !ok {
		Raise(TypeError, "object of type '%s' has no len()", TypeName(v))
	}
	return n
}

// runes gives the characters of s, or nil if it is ASCII. It remembers its last
// answer, so that a loop over a string's indexes is linear.
func (in *Interp) runes(s string) []rune {
	if len(s) < 32 {
		if isASCII(s) {
			return nil
		}
		return []rune(s)
	}
	if s != in.indexed {
		in.SpendText(len(s))
		if in.indexed, in.indexedRunes = s, nil; !isASCII(s) {
			in.indexedRunes = []rune(s)
		}
	}
	return in.indexedRunes
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return false
		}
	}
	return true
}

// Iter gives iter(v).
func (in *Interp) Iter(v Value) Next {
	next := in.tryIter(v)
	if next == nil {
		Raise(TypeError, "'%s' object is not iterable", TypeName(v))
	}
	return next
}

func (in *Interp) tryIter(v Value) Next {
	i := 0
	switch v := v.(type) {
	case *List:
		return func() (Value, bool) {
			if i >= len(v.Items) {
				i = MaxItems + 1
				return nil, false
			}
			i++
			return v.Items[i-1], true
		}
	case Tuple:
		return in.tryIter(&List{v})
	case string:
		return func() (Value, bool) {
			if i >= len(v) {
				return nil, false
			}
			start := i
			for i++; i < len(v) && v[i]&0xc0 == 0x80; {
				i++
			}
			return v[start:i], true
		}
	case *Iterator:
		// Iterators can wrap one another without end, so each counts as a call.
		return func() (Value, bool) {
			in.Descend()
			item, ok := v.Next()
			in.Ascend()
			return item, ok
		}
	case Iterable:
		return v.Iter(in)
	case TupleLike, DictLike:
		return in.tryIter(Plain(v))
	}
	return nil
}

// Each yields the items of an iterable, at a step each.
func (in *Interp) Each(v Value) iter.Seq[Value] {
	next := in.Iter(v)
	return func(yield func(Value) bool) {
		for item, ok := next(); ok && yield(item); item, ok = next() {
			in.Spend(1)
		}
	}
}

// Collect gives the items of an iterable in a new slice.
func (in *Interp) Collect(v Value) []Value {
	if items, ok := AsSequence(v); ok {
		in.Spend(len(items))
		return slices.Clone(items)
	}
	n, _ := in.size(v)
	checkItems(n)
	items := make([]Value, 0, n)
	for item := range in.Each(v) {
		items = append(items, item)
		checkItems(len(items))
	}
	return items
}

// Contains gives item in v.
func (in *Interp) Contains(v, item Value) bool {
	switch v := v.(type) {
	case string:
		part, ok := item.(string)
		if !ok {
			Raise(TypeError, "'in <string>' requires string as left operand, not %s", TypeName(item))
		}
		in.SpendText(len(v))
		return strings.Contains(v, part)
	case Container:
		return v.Contains(in, item)
	case DictLike:
		return v.Dict().Contains(in, item)
	}
	if in.tryIter(v) == nil {
		Raise(TypeError, "argument of type '%s' is not iterable", TypeName(v))
	}
	for other := range in.Each(v) {
		if in.same(other, item) {
			return true
		}
	}
	return false
}

func (in *Interp) find(items []Value, item Value) int {
	i := slices.IndexFunc(items, func(other Value) bool { return in.same(other, item) })
	in.Spend(pick(i < 0, len(items), i))
	return i
}

// Item gives v[key].
func (in *Interp) Item(v, key Value) Value {
	switch v := v.(type) {
	case *List:
		if s, ok := key.(Slice); ok {
			return &List{sliced(in, v.Items, s)}
		}
		return v.Items[Index(key, len(v.Items), "list", "list index")]
	case Tuple:
		if s, ok := key.(Slice); ok {
			return Tuple(sliced(in, v, s))
		}
		return v[Index(key, len(v), "tuple", "tuple index")]
	case string:
		return in.characters(v, key)
	case Indexer:
		return v.Item(in, key)
	case TupleLike, DictLike:
		return in.Item(Plain(v), key)
	case *Type:
		if !slices.Contains([]*Type{ListType, DictType, TupleType, SetType, FrozenSetType}, v) {
			Raise(TypeError, "type '%s' is not subscriptable", v.Name)
		}
		return Hint{}
	}
	return Raise(TypeError, "'%s' object is not subscriptable", TypeName(v))
}

func (in *Interp) characters(s string, key Value) string {
	runes := in.runes(s)
	if slice, ok := key.(Slice); ok {
		if runes != nil {
			return string(sliced(in, runes, slice))
		}
		if start, step, count := slice.Indices(len(s)); step == 1 {
			return s[start : start+count]
		}
		return string(sliced(in, []byte(s), slice))
	}
	if !TypeOf(key).Is(IntType) {
		Raise(TypeError, "string indices must be integers, not '%s'", TypeName(key))
	}
	if runes != nil {
		return string(runes[Index(key, len(runes), "string", "string index")])
	}
	i := Index(key, len(s), "string", "string index")
	return s[i : i+1]
}

// Index checks an index into n items, counting a negative one from the end.
// Its messages read "<kind> indices must be" and "<what> out of range".
func Index(key Value, n int, kind, what string) int {
	i, ok := AsInt(key)
	if _, huge := key.(*big.Int); huge {
		Raise(IndexError, "cannot fit 'int' into an index-sized integer")
	} else if !ok {
		Raise(TypeError, "%s indices must be integers or slices, not %s", kind, TypeName(key))
	}
	if i < -n || i >= n {
		Raise(IndexError, "%s out of range", what)
	}
	return pick(i < 0, i+n, i)
}

// Indices gives the first index, the step and the count of what s takes from n items.
func (s Slice) Indices(n int) (start, step, count int) {
	start, stop, step := s.bounds(n)
	return start, step, rangeLen(start, stop, step)
}

func (s Slice) bounds(n int) (start, stop, step int) {
	if step = sliceBound(s.Step, 1); step == 0 {
		Raise(ValueError, "slice step cannot be zero")
	}
	low, high := pick(step < 0, -1, 0), pick(step < 0, n-1, n)
	clamp := func(v Value, otherwise int) int {
		if v == nil {
			return otherwise
		}
		i := sliceBound(v, 0)
		return min(max(pick(i < 0, i+n, i), low), high)
	}
	return clamp(s.Start, pick(step < 0, high, low)), clamp(s.Stop, pick(step < 0, low, high)), step
}

func sliceBound(v Value, otherwise int) int {
	const far = 1 << 62
	if i, ok := AsInt(v); ok {
		return min(max(i, -far), far)
	}
	if n, ok := v.(*big.Int); ok {
		return n.Sign() * far
	}
	if v != nil {
		Raise(TypeError, "slice indices must be integers or None or have an __index__ method")
	}
	return otherwise
}

func rangeLen(start, stop, step int) int {
	if step < 0 {
		start, stop, step = stop, start, -step
	}
	if start >= stop {
		return 0
	}
	return int(min((uint(stop-start)-1)/uint(step)+1, 1<<63-1))
}

func sliced[T any](in *Interp, items []T, s Slice) []T {
	start, step, count := s.Indices(len(items))
	in.Spend(count)
	part := make([]T, count)
	for i := range part {
		part[i] = items[start+i*step]
	}
	return part
}

// Hint is a type hint such as list[int], which means nothing when it runs.
type Hint struct{}

var hintType = &Type{Name: "type hint", Lacks: "*"}

// Type implements [Object].
func (Hint) Type() *Type { return hintType }

// Item implements [Indexer].
func (h Hint) Item(*Interp, Value) Value { return h }

// Repr implements [Reprer].
func (Hint) Repr(*Interp) string { return Refuse("Printing a type hint").(string) }

// Call implements [Callable].
func (Hint) Call(*Interp, Args) Value { return Refuse("Calling a type hint") }
