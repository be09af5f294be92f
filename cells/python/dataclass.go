package python

import "slices"

// record is what @dataclass knows of a class.
type record struct {
	names  []string
	fields []*field
	frozen bool
}

// field is what dataclasses.field gives. Either part may be Absent.
type field struct{ value, factory Value }

var (
	fieldType           = &Type{Name: "Field", Module: "dataclasses", Lacks: "*"}
	frozenInstanceError = NewExceptionType("dataclasses", "FrozenInstanceError", AttributeError)
)

func (*field) Type() *Type { return fieldType }

// Dataclasses gives the module of that name.
func Dataclasses() *Module {
	refuseOptions := func(name string, options Value) {
		for option := range options.(*Dict).All() {
			Refuse("The option %s of %s", option, name)
		}
	}
	return NewModule("dataclasses", nil, frozenInstanceError,
		Def("dataclass(cls=None, /, *, frozen=False, **options)", func(in *Interp, a []Value) Value {
			refuseOptions("dataclass", a[2])
			decorate := Def("dataclass(cls)", func(in *Interp, class []Value) Value { return in.makeRecord(class[0], in.Truth(a[1])) })
			if a[0] == nil {
				return decorate
			}
			return in.Call(decorate, a[0])
		}),
		Def("field(*, default=..., default_factory=..., **options)", func(_ *Interp, a []Value) Value {
			refuseOptions("field", a[2])
			return &field{a[0], a[1]}
		}),
	)
}

func (in *Interp) makeRecord(class Value, frozen bool) *Type {
	t, ok := class.(*Type)
	if !ok || t.defined == nil || t.Is(BaseException) {
		Refuse("Making a dataclass of %s", NameOf(class))
	}
	r := &record{frozen: frozen}
	if inherited := t.defined.record; inherited != nil {
		r.names, r.fields = slices.Clone(inherited.names), slices.Clone(inherited.fields)
	}
	for _, name := range t.defined.annotated {
		in.Spend(len(r.names))
		if i := slices.Index(r.names, name); i >= 0 {
			r.fields[i] = t.takeField(in, name)
		} else {
			r.names, r.fields = append(r.names, name), append(r.fields, t.takeField(in, name))
		}
	}
	initialise := &recordInit{signature{names: append([]string{"self"}, r.names...), defaults: []Value{noDefault{}}, positional: len(r.names) + 1, star: -1, starStar: -1}, t, r}
	for i, f := range r.fields {
		required := f.value == Absent && f.factory == Absent
		if required && initialise.defaults[i] != (noDefault{}) {
			Raise(TypeError, "non-default argument '%s' follows default argument", r.names[i])
		}
		initialise.defaults = append(initialise.defaults, pick[Value](required, noDefault{}, f.value))
	}
	for name, method := range map[string]Value{"__init__": initialise, "__repr__": Def("__repr__(self)", r.repr)} {
		if _, own := t.Attrs[name]; !own {
			t.Attrs[name] = method
		}
	}
	t.defined.record = r
	return t
}

// takeField reads a field's default, and leaves only a plain value in the class.
func (t *Type) takeField(in *Interp, name string) *field {
	v, given := t.classAttr(name)
	f, ok := v.(*field)
	if !ok {
		f = &field{pick[Value](given, v, Absent), Absent}
	}
	if kind := TypeOf(f.value); kind.Is(ListType) || kind.Is(DictType) || kind == SetType {
		Raise(ValueError, "mutable default %s for field %s is not allowed: use default_factory", in.Repr(kind), name)
	}
	if t.Attrs[name] = f.value; f.value == Absent {
		delete(t.Attrs, name)
	}
	return f
}

// recordInit is the __init__ of a dataclass.
type recordInit struct {
	signature
	class  *Type
	record *record
}

func (*recordInit) Type() *Type { return FunctionType }

func (r *recordInit) Call(in *Interp, args Args) Value {
	slots := make([]Value, len(r.names))
	in.Spend(len(slots))
	r.bind(in, r.class.defined.qualified+".__init__", args, slots)
	self, ok := slots[0].(*Instance)
	if !ok {
		Refuse("Calling %s.__init__ on a %s", r.class.Name, TypeName(slots[0]))
	}
	for i, v := range slots[1:] {
		if v == Absent {
			v = in.Call(r.record.fields[i].factory)
		}
		self.attrs[r.record.names[i]] = v
	}
	if _, ok := r.class.classAttr("__post_init__"); ok {
		in.Call(in.Attr(self, "__post_init__"))
	}
	return nil
}

func (r *record) repr(in *Interp, a []Value) Value {
	return TypeOf(a[0]).qualifiedName() + "(" + in.Join(", ", NewList(r.names).Items, func(name Value) string {
		return name.(string) + "=" + in.Repr(in.Attr(a[0], name.(string)))
	}) + ")"
}

func (x *Instance) values(in *Interp) (values Tuple) {
	for _, name := range x.class.defined.record.names {
		values = append(values, in.Attr(x, name))
	}
	return values
}

// Compare implements [Comparer]. Only dataclasses are equal by value.
func (x *Instance) Compare(in *Interp, op Op, other Value) Value {
	y, ok := other.(*Instance)
	if !ok || x.class != y.class || x.class.defined.record == nil || op != "==" && op != "!=" {
		return NotImplemented
	}
	return in.Compare(op, x.values(in), y.values(in))
}

// Hash implements [Hasher].
func (x *Instance) Hash(in *Interp) int {
	r := x.class.defined.record
	if r == nil {
		return x.serial
	}
	if !r.frozen {
		Raise(TypeError, "unhashable type: '%s'", x.class.Name)
	}
	return in.Hash(x.values(in))
}
