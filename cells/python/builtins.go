package python

import (
	"maps"
	"math/big"
	"slices"
	"strings"
)

// core holds what is built in. Interpreters reach it through a field, because
// these tables and the functions in them refer to one another.
type core struct {
	builtins     map[string]Value
	constructors map[*Type]*Builtin
	methods      map[*Type]map[string]*Builtin
	statics      map[*Type]map[string]Value
}

var theCore = newCore()

func newCore() *core {
	c := &core{
		builtins:     Named(slices.Concat(functions, iterationFunctions, exceptionClasses)...),
		constructors: constructors,
		methods: map[*Type]map[string]*Builtin{
			StrType: strMethods, ListType: listMethods, TupleType: Methods(countMethod, indexMethod), DictType: dictMethods,
			SetType: Methods(setMethods...), FrozenSetType: Methods(frozenSetMethods...),
		},
		statics: map[*Type]map[string]Value{StrType: Named(makeTrans), DictType: Named(fromKeys)},
	}
	maps.Copy(c.methods, numberMethods)
	for t := range constructors {
		c.builtins[t.Name] = t
	}
	maps.Copy(c.builtins, map[string]Value{"NotImplemented": NotImplemented, "Ellipsis": Ellipsis, "bytes": BytesType})
	return c
}

// Builtins gives the built-in names, for a module "builtins". The caller must not change them.
func Builtins() map[string]Value { return theCore.builtins }

var refusedBuiltins = strings.Fields(`open eval exec compile input breakpoint help dir vars globals locals id __import__
	bytearray memoryview complex delattr aiter anext exit quit __file__ __builtins__
	ExceptionGroup BaseExceptionGroup`)

var exceptionClasses = slices.Concat(
	[]Value{
		BaseException, SystemExit, ExceptionType, ArithmeticError, ZeroDivisionError, OverflowError, AssertionError,
		AttributeError, ImportError, LookupError, IndexError, KeyError, NameError, UnboundLocalError, RuntimeError,
		RecursionError, NotImplementedError, StopIteration, TypeError, ValueError, Warning,
	},
	subclasses(BaseException, "KeyboardInterrupt GeneratorExit"),
	subclasses(ExceptionType, "MemoryError EOFError SyntaxError SystemError"),
	subclasses(ImportError, "ModuleNotFoundError"),
	subclasses(ValueError, "UnicodeError"),
	subclasses(Warning, "UserWarning DeprecationWarning FutureWarning RuntimeWarning ResourceWarning"),
	subclasses(osError, "FileNotFoundError PermissionError TimeoutError ConnectionError"), []Value{osError},
)

var osError = NewExceptionType("", "OSError", ExceptionType)

func subclasses(base *Type, names string) (classes []Value) {
	for name := range strings.FieldsSeq(names) {
		classes = append(classes, NewExceptionType("", name, base))
	}
	return classes
}

// instance is what object() gives. It has a size, so that each has its own address.
type instance struct{ _ byte }

func (*instance) Type() *Type { return ObjectType }

var constructors = map[*Type]*Builtin{
	ObjectType: Def("object()", func(*Interp, []Value) Value { return &instance{} }),
	TypeType: Def("type(object, /, *rest)", func(_ *Interp, a []Value) Value {
		if len(a[1].(Tuple)) > 0 {
			Refuse("Making a class with type()")
		}
		return TypeOf(a[0])
	}),
	IntType:       Def("int(x=0, /, base=...)", newInt),
	FloatType:     Def("float(x=0, /)", newFloat),
	BoolType:      Def("bool(x=False, /)", func(in *Interp, a []Value) Value { return in.Truth(a[0]) }),
	StrType:       Def("str(object='')", func(in *Interp, a []Value) Value { return in.Str(a[0]) }),
	TupleType:     Def("tuple(iterable='', /)", func(in *Interp, a []Value) Value { return Tuple(in.Collect(a[0])) }),
	ListType:      Def("list(iterable='', /)", func(in *Interp, a []Value) Value { return &List{in.Collect(a[0])} }),
	DictType:      Def("dict(iterable='', /, **kwargs)", func(in *Interp, a []Value) Value { return (&Dict{}).Update(in, a[0]).Update(in, a[1]) }),
	SetType:       Def("set(iterable='', /)", func(in *Interp, a []Value) Value { return in.NewSet(a[0]) }),
	FrozenSetType: Def("frozenset(iterable='', /)", func(in *Interp, a []Value) Value { return emptySet(true).update(in, a[0]) }),
	RangeType:     Def("range(start, stop=..., step=1, /)", newRange),
	SliceType: Def("slice(start, stop=..., step=None, /)", func(_ *Interp, a []Value) Value {
		return pick(a[1] == Absent, Slice{Stop: a[0]}, Slice{a[0], a[1], a[2]})
	}),
}

func inRadix(name, kind string) *Builtin {
	return Def(name+"(number, /)", func(in *Interp, a []Value) Value { return in.formatInt(ToBig(a[0]), Spec{Kind: kind, Alternate: true}) })
}

var functions = []Value{
	superFunction, propertyType, staticMethodType, classMethodType,
	Def("print(*args, sep=None, end=None, file=None, flush=False)", printValues),
	Def("len(obj, /)", func(in *Interp, a []Value) Value { return in.Len(a[0]) }),
	Def("repr(obj, /)", func(in *Interp, a []Value) Value { return in.Repr(a[0]) }),
	Def("ascii(obj, /)", func(in *Interp, a []Value) Value { return in.converted(a[0], "a") }),
	Def("format(value, format_spec='', /)", func(in *Interp, a []Value) Value { return in.Format(a[0], ToString(a[1])) }),
	Def("abs(x, /)", func(in *Interp, a []Value) Value { return in.Unary("abs", a[0]) }),
	Def("round(number, ndigits=None)", round),
	Def("sum(iterable, /, start=0)", sum),
	Def("divmod(x, y, /)", func(in *Interp, a []Value) Value { return in.Binary("divmod", a[0], a[1]) }),
	Def("pow(base, exp, mod=None)", power),
	Def("hash(obj, /)", func(in *Interp, a []Value) Value { return in.Hash(a[0]) }),
	Def("chr(i, /)", func(_ *Interp, a []Value) Value { return character(a[0], ValueError, "chr()") }),
	Def("ord(c, /)", func(_ *Interp, a []Value) Value { return ord(a[0]) }),
	inRadix("bin", "b"), inRadix("oct", "o"), inRadix("hex", "x"),
	Def("isinstance(obj, class_or_tuple, /)", func(in *Interp, a []Value) Value { return in.descends(TypeOf(a[0]), a[1]) }),
	Def("issubclass(cls, class_or_tuple, /)", func(in *Interp, a []Value) Value {
		t, ok := a[0].(*Type)
		if !ok {
			Raise(TypeError, "issubclass() arg 1 must be a class")
		}
		return in.descends(t, a[1])
	}),
	Def("callable(obj, /)", func(_ *Interp, a []Value) Value {
		_, ok := a[0].(Callable)
		return ok
	}),
	Def("getattr(obj, name, default=..., /)", func(in *Interp, a []Value) Value {
		if a[2] == Absent {
			return in.Attr(a[0], ToString(a[1]))
		}
		return in.attrOr(a[0], a[1], a[2])
	}),
	Def("hasattr(obj, name, /)", func(in *Interp, a []Value) Value { return in.attrOr(a[0], a[1], Absent) != Absent }),
	Def("setattr(obj, name, value, /)", func(in *Interp, a []Value) Value {
		in.setAttr(a[0], ToString(a[1]), a[2])
		return nil
	}),
}

func (in *Interp) attrOr(v, name, otherwise Value) Value {
	in.Catch(AttributeError, func() { otherwise = in.Attr(v, ToString(name)) })
	return otherwise
}

func (in *Interp) descends(t *Type, classes Value) bool {
	switch classes := classes.(type) {
	case *Type:
		return t.Is(classes)
	case Tuple:
		in.Descend()
		defer in.Ascend()
		return slices.ContainsFunc(classes, func(class Value) bool { return in.descends(t, class) })
	case Hint, *Builtin:
		Refuse("Testing for the class %s", NameOf(classes))
	}
	panic(NewException(TypeError, "isinstance() arg 2 must be a type, a tuple of types, or a union"))
}

func printValues(in *Interp, a []Value) Value {
	option := func(name string, v Value, otherwise string) string {
		s, ok := v.(string)
		if !ok && v != nil {
			Raise(TypeError, "%s must be None or a string, not %s", name, TypeName(v))
		}
		return pick(ok, s, otherwise)
	}
	text := in.Join(option("sep", a[1], " "), a[0].(Tuple), in.Str) + option("end", a[2], "\n")
	if a[3] == nil {
		in.Print(text)
	} else {
		in.Call(in.Attr(a[3], "write"), text)
	}
	return nil
}

func power(in *Interp, a []Value) Value {
	if a[2] == nil {
		return in.Binary("**", a[0], a[1])
	}
	base, exponent, modulus := ToBig(a[0]), ToBig(a[1]), ToBig(a[2])
	forbid(modulus.Sign() == 0, "pow() 3rd argument cannot be 0")
	in.Spend(exponent.BitLen() * len(modulus.Bits()) * len(modulus.Bits()) / 16)
	size := new(big.Int).Abs(modulus)
	n := new(big.Int).Exp(new(big.Int).Mod(base, size), exponent, size)
	forbid(n == nil, "base is not invertible for the given modulus")
	return in.Binary("%", Big(n), a[2])
}
