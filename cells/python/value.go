// Package python runs the part of Python 3.12 that notebook programs use. What
// it runs behaves as in CPython; the rest is refused by name.
//
// # Values
//
// A [Value] is nil (None), bool, int, *big.Int (only beyond int; see [Big]),
// float64, string, or an [Object]: [Tuple], *[List], *[Dict], *[Set], [Slice],
// *[Type], *[Builtin], *[Function], *[Module], *[Exception] and the host's own.
// A host value is a comparable Go type (usually a pointer) with a Type method
// and any of the small interfaces in this package, such as [Attributer].
//
// # Errors
//
// Inside the interpreter an exception unwinds as a panic, started by [Raise],
// [Refuse] or [Throw]; any method of [Interp] may start one. The edges,
// [Interp.Run], [Interp.Do] and [Interp.Try], return it as an *[Error]. Go code
// that Python calls is already inside an edge.
package python

import (
	"math/big"
	"slices"
	"strings"
)

// Value is a Python value; the package comment lists its forms.
type Value = any

// Op is an operator as Python spells it: "+", "//", "&", "==", "<", "~".
type Op = string

// Next yields an iterator's values, and then false.
type Next func() (Value, bool)

// Object is every value that is not None, a bool, a number or a string.
type Object interface{ Type() *Type }

// Attributer has attributes beyond its type's methods, which are tried first.
type Attributer interface {
	Attr(in *Interp, name string) (Value, bool)
}

// AttrSetter accepts x.name = v.
type AttrSetter interface {
	SetAttr(in *Interp, name string, v Value)
}

// Callable accepts x(args). It may keep args.
type Callable interface {
	Call(in *Interp, args Args) Value
}

// BinaryOperand gives x op other, or other op x when reflected, or
// [NotImplemented]. Besides the operators, op may be "divmod".
type BinaryOperand interface {
	Binary(in *Interp, op Op, other Value, reflected bool) Value
}

// Comparer gives x op other as any value, or [NotImplemented]. When x stands on
// the right, op is mirrored. A Comparer that is no [Hasher] is unhashable.
type Comparer interface {
	Compare(in *Interp, op Op, other Value) Value
}

// UnaryOperand gives op x for "-", "+", "~" and "abs", or [NotImplemented].
type UnaryOperand interface {
	Unary(in *Interp, op Op) Value
}

// Truther gives bool(x), or raises.
type Truther interface{ Truth(in *Interp) bool }

// Indexer gives x[key]; the key may be a [Slice].
type Indexer interface {
	Item(in *Interp, key Value) Value
}

// ItemSetter accepts x[key] = v.
type ItemSetter interface {
	SetItem(in *Interp, key, v Value)
}

// Sized gives len(x).
type Sized interface{ Len() int }

// Iterable gives iter(x).
type Iterable interface{ Iter(in *Interp) Next }

// Container gives v in x.
type Container interface {
	Contains(in *Interp, v Value) bool
}

// Reprer gives repr(x).
type Reprer interface{ Repr(in *Interp) string }

// Stringer gives str(x) where it differs from repr(x).
type Stringer interface{ Str(in *Interp) string }

// Formatter gives format(x, spec) for a spec that is not empty.
type Formatter interface {
	Format(in *Interp, spec string) string
}

// Hasher gives hash(x).
type Hasher interface{ Hash(in *Interp) int }

// ContextManager serves a with statement. Exit gets the exception in flight, or
// nil, and reports whether to swallow it.
type ContextManager interface {
	Enter(in *Interp) Value
	Exit(in *Interp, raised *Exception) bool
}

// Real is a number of another type, such as Decimal.
type Real interface {
	// Float gives float(x).
	Float() float64
	// Whole gives an int by "trunc", "floor", "ceil" or "round".
	Whole(how string) Value
	// Round gives round(x, digits).
	Round(in *Interp, digits int) Value
}

// TupleLike is a subclass of tuple: where it does not say otherwise, it
// compares, unpacks, indexes, sorts and hashes as its Tuple. Its type lists
// [TupleType] as a base.
type TupleLike interface{ Tuple() Tuple }

// DictLike is to dict what [TupleLike] is to tuple.
type DictLike interface{ Dict() *Dict }

// Plain gives the Tuple or *Dict beneath a subclass, and other values as they are.
func Plain(v Value) Value {
	switch v := v.(type) {
	case TupleLike:
		return v.Tuple()
	case DictLike:
		return v.Dict()
	}
	return v
}

// Marker is a value that stands only for itself.
type Marker uint8

// The markers.
const (
	Absent         Marker = iota // an argument that was left out, or a variable with no value
	NotImplemented               // an operator's way to decline its operands
	Ellipsis
)

// Type implements [Object].
func (Marker) Type() *Type { return ObjectType }

// Repr implements [Reprer].
func (m Marker) Repr(*Interp) string { return [...]string{"<absent>", "NotImplemented", "Ellipsis"}[m] }

// Type is a class. One that Go declares must not change once in use, so interpreters can share it.
type Type struct {
	Name    string
	Module  string // empty for builtins
	Bases   []*Type
	New     *Builtin            // the constructor, if any; exception classes need none
	Methods map[string]*Builtin // see [Methods]; the first parameter is the receiver
	Attrs   map[string]Value    // constants and static methods, of the class and its instances
	Lacks   string              // real attributes that are refused, parted by spaces; "*" is any unknown one
	Native  bool                // CPython defines it in C, so messages name it with its module
	Open    bool                // a program may give it methods, which only its own interpreter sees
	defined *definition         // if a class statement made it
}

// The built-in classes. Their constructors and methods are in [core].
var (
	ObjectType    = &Type{Name: "object"}
	TypeType      = &Type{Name: "type"}
	NoneType      = &Type{Name: "NoneType"}
	IntType       = &Type{Name: "int", Lacks: "to_bytes from_bytes as_integer_ratio conjugate real imag numerator denominator"}
	BoolType      = &Type{Name: "bool", Bases: []*Type{IntType}}
	FloatType     = &Type{Name: "float", Lacks: "hex fromhex conjugate real imag"}
	StrType       = &Type{Name: "str", Lacks: "encode expandtabs isidentifier"}
	BytesType     = &Type{Name: "bytes", Lacks: "*"}
	TupleType     = &Type{Name: "tuple"}
	ListType      = &Type{Name: "list"}
	DictType      = &Type{Name: "dict"}
	SetType       = &Type{Name: "set"}
	FrozenSetType = &Type{Name: "frozenset"}
	RangeType     = &Type{Name: "range", Lacks: "count index"}
	SliceType     = &Type{Name: "slice", Lacks: "*"}
	FunctionType  = &Type{Name: "function"}
	BuiltinType   = &Type{Name: "builtin_function_or_method"}
	ModuleType    = &Type{Name: "module"}
)

// Type implements [Object].
func (*Type) Type() *Type { return TypeType }

// Is reports whether t is base or descends from it.
func (t *Type) Is(base *Type) bool {
	return t == base || base == ObjectType || slices.ContainsFunc(t.Bases, func(b *Type) bool { return b.Is(base) })
}

func (t *Type) lacks(name string) bool {
	return t.Lacks == "*" || slices.Contains(strings.Fields(t.Lacks), name) ||
		slices.ContainsFunc(t.Bases, func(b *Type) bool { return b.lacks(name) })
}

func (t *Type) dotted() string {
	if t.Module == "" {
		return t.Name
	}
	return t.Module + "." + t.qualifiedName()
}

func (t *Type) qualifiedName() string {
	if t.defined != nil {
		return t.defined.qualified
	}
	return t.Name
}

// Repr implements [Reprer].
func (t *Type) Repr(*Interp) string { return "<class '" + t.dotted() + "'>" }

// TypeOf gives type(v).
func TypeOf(v Value) *Type {
	switch v.(type) {
	case nil:
		return NoneType
	case bool:
		return BoolType
	case int, *big.Int:
		return IntType
	case float64:
		return FloatType
	case string:
		return StrType
	}
	return v.(Object).Type()
}

// TypeName is v's class as CPython's messages name it.
func TypeName(v Value) string {
	t := TypeOf(v)
	if t.Native {
		return t.dotted()
	}
	return t.Name
}

// Tuple is a tuple. Go's == panics on two of them: use [Is] or [Interp.Equal].
type Tuple []Value

// Type implements [Object].
func (Tuple) Type() *Type { return TupleType }

// List is a list.
type List struct{ Items []Value }

// Type implements [Object].
func (*List) Type() *Type { return ListType }

// NewList makes a list of Go values that are already Python values, such as strings.
func NewList[T any](items []T) *List {
	list := &List{Items: make([]Value, len(items))}
	for i, item := range items {
		list.Items[i] = item
	}
	return list
}

// Slice is start:stop:step, with nil for a part left out.
type Slice struct{ Start, Stop, Step Value }

// Type implements [Object].
func (Slice) Type() *Type { return SliceType }

// Iterator is an iterator that Python code holds, such as the result of zip.
type Iterator struct {
	Class *Type
	Next  Next
}

// NewIterator makes an iterator whose class has the given name.
func NewIterator(class string, next Next) *Iterator {
	return &Iterator{&Type{Name: class, Lacks: "send throw close"}, next}
}

// Type implements [Object].
func (it *Iterator) Type() *Type { return it.Class }

// Iter implements [Iterable].
func (it *Iterator) Iter(*Interp) Next { return it.Next }

// Module is a module. It must not change once in use, so interpreters can share it.
type Module struct {
	Name    string // dotted
	Attrs   map[string]Value
	All     []string // what import * takes; nil means every name without a leading underscore
	Partial bool     // the real module has more, so an unknown name is refused and is no AttributeError
	// Lookup, if set, is asked for names that are not in Attrs.
	Lookup func(in *Interp, name string) (Value, bool)
}

// NewModule makes a partial module of constants, and of builtins and types under their own names.
func NewModule(name string, constants map[string]Value, named ...Value) *Module {
	attrs := Named(named...)
	for key, v := range constants {
		attrs[key] = v
	}
	return &Module{Name: name, Attrs: attrs, Partial: true}
}

// Named files builtins and types under their names.
func Named(values ...Value) map[string]Value {
	attrs := make(map[string]Value, len(values))
	for _, v := range values {
		attrs[NameOf(v)] = v
	}
	return attrs
}

// NameOf gives the __name__ of a function or class, and the class name of anything else.
func NameOf(v Value) string {
	if named, ok := v.(interface{ name() string }); ok {
		return named.name()
	}
	return TypeOf(v).Name
}

func (t *Type) name() string   { return t.Name }
func (m *Module) name() string { return m.Name }

// Type implements [Object].
func (*Module) Type() *Type { return ModuleType }
