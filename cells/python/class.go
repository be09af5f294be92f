package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/python/syntax"
)

// definition is what a class statement adds to a [Type]. Such a class belongs to one interpreter, and may change.
type definition struct {
	qualified string
	annotated []string // the names in its body that have annotations, in order
	depth     int      // of its ancestry
	abstract  bool     // it descends from ABC
	record    *record  // if it is a dataclass, or descends from one
}

// specialMethods are those that the interpreter calls. A class with another is refused, since it would never be called.
var specialMethods = []string{"__init__", "__post_init__", "__repr__", "__str__"}

const maxAncestors = 100

func (c compiler) class(n *syntax.Node) expr {
	in, at, bases, qualified := c.Interp, c.place(n), c.items(n.Else, ""), c.prefix+n.Text
	var annotated []string
	for _, line := range n.Body {
		if line.Kind == syntax.AnnAssign && line.A.Kind == syntax.Name {
			annotated = append(annotated, line.A.Text)
		}
	}
	c.scope, c.prefix = n.Scope, qualified+"."
	body := c.block(n.Body)
	return func(outer *frame) Value {
		t := &Type{Name: n.Text, Module: "__main__", Attrs: map[string]Value{}, defined: &definition{qualified: qualified, annotated: annotated}}
		parents, f := bases(outer, 0), newFrame(len(n.Scope.Slots), outer)
		in.at = at
		in.Spend(20 + len(f.slots))
		t.inherit(parents)
		body(f)
		in.at = at
		for _, name := range slices.Sorted(maps.Keys(n.Scope.Slots)) {
			if v := f.slots[n.Scope.Slots[name]]; v != Absent {
				t.define(name, v)
			}
		}
		f.slots[n.Scope.Slots[syntax.OwnClass]] = t
		return t
	}
}

func (t *Type) inherit(parents []Value) {
	if len(parents) > 1 {
		Refuse("A class with several bases")
	}
	for _, parent := range parents {
		switch base, ok := parent.(*Type); {
		case ok && base.defined != nil:
			t.Bases, t.defined.depth, t.defined.record = []*Type{base}, base.defined.depth+1, base.defined.record
			t.defined.abstract = base.defined.abstract
		case base == abcType:
			t.defined.abstract = true
		case ok && base.Is(BaseException) && base.Module == "":
			t.Bases = []*Type{base}
		case base != ObjectType:
			Refuse("A class that extends %s", NameOf(parent))
		}
	}
	if t.defined.depth > maxAncestors {
		Exceed("A class may have at most %d ancestors.", maxAncestors)
	}
}

func (t *Type) define(name string, v Value) {
	if isCalled := slices.Contains(specialMethods, name) && (name == "__init__" || !t.Is(BaseException)); strings.HasPrefix(name, "__") && !isCalled {
		Refuse("A class that defines %s", name)
	}
	t.Attrs[name] = v
}

// classAttr finds a name in the class statements of t and its ancestors.
func (t *Type) classAttr(name string) (Value, bool) {
	for ; t != nil && t.defined != nil; t = t.parent() {
		if v, ok := t.Attrs[name]; ok {
			return v, true
		}
	}
	return nil, false
}

func (t *Type) parent() *Type {
	if len(t.Bases) == 0 {
		return nil
	}
	return t.Bases[0]
}

func (t *Type) instantiate(in *Interp, args Args) Value {
	in.Spend(10)
	t.checkConcrete()
	in.instances++
	var self Value = &Instance{class: t, attrs: map[string]Value{}, serial: in.instances}
	if t.Is(BaseException) {
		self = &Exception{Class: t, Args: slices.Clone(args.Pos)}
	}
	if initialise, ok := t.classAttr("__init__"); ok {
		if result := in.CallArgs(in.bound(initialise, t, self), args); result != nil {
			Raise(TypeError, "__init__() should return None, not '%s'", TypeName(result))
		}
	} else if len(args.Kw) > 0 || len(args.Pos) > 0 && !t.Is(BaseException) {
		Raise(TypeError, "%s() takes no %sarguments", t.Name, pick(t.Is(BaseException), "keyword ", ""))
	}
	return self
}

// definedAttr gives v.name where v is t, a class that a program has defined, or an instance of it.
func (in *Interp) definedAttr(v Value, t *Type, name string) (Value, bool) {
	if owner, ok := v.(Attributer); ok {
		if found, ok := owner.Attr(in, name); ok {
			return found, true
		}
	}
	found, ok := t.classAttr(name)
	return in.bound(found, t, pick[Value](v == t, Absent, v)), ok
}

// bound is an attribute of class t as an instance sees it or, if self is Absent, as the class does.
func (in *Interp) bound(attr Value, t *Type, self Value) Value {
	switch attr := attr.(type) {
	case *descriptor:
		switch {
		case attr.kind == staticMethodType:
			return attr.function
		case attr.kind == abstractMethodType:
			return in.bound(attr.function, t, self)
		case attr.kind == classMethodType:
			return &boundMethod{attr.function, t}
		case self != Absent:
			return in.Call(attr.function, self)
		}
	case *Function, *recordInit:
		if self != Absent {
			return &boundMethod{attr, self}
		}
	}
	return attr
}

// descriptor is a function under @property, @staticmethod, @classmethod or @abstractmethod.
type descriptor struct {
	kind     *Type
	function Value
}

var propertyType, staticMethodType, classMethodType = descriptorType("property"), descriptorType("staticmethod"), descriptorType("classmethod")

func descriptorType(name string) *Type {
	t := &Type{Name: name, Lacks: "*"}
	t.New = Def(name+"(function, /)", func(_ *Interp, a []Value) Value {
		if inner, ok := a[0].(*descriptor); ok {
			Refuse("@%s over @%s", name, inner.kind.Name)
		}
		return &descriptor{t, a[0]}
	})
	return t
}

func (d *descriptor) Type() *Type { return d.kind }

type boundMethod struct{ function, self Value }

var boundMethodType = &Type{Name: "method"}

func (*boundMethod) Type() *Type    { return boundMethodType }
func (m *boundMethod) name() string { return NameOf(m.function) }

func (m *boundMethod) arity() (required, named int) {
	required, named, _ = Arity(m.function)
	return required - 1, named - 1
}

func (m *boundMethod) Call(in *Interp, args Args) Value {
	return in.CallArgs(m.function, Args{Pos: append([]Value{m.self}, args.Pos...), Kw: args.Kw})
}

// super is what super() gives. The parser has written out its two arguments.
type super struct {
	class *Type
	self  Value
}

var superType = &Type{Name: "super"}

var superFunction = Def("super(*args)", func(_ *Interp, a []Value) Value {
	args := a[0].(Tuple)
	if len(args) != 2 || TypeOf(args[0]) != TypeType {
		Refuse("super outside a method")
	}
	return &super{args[0].(*Type), args[1]}
})

func (*super) Type() *Type { return superType }

func (s *super) Attr(in *Interp, name string) (Value, bool) {
	if found, ok := s.class.parent().classAttr(name); ok {
		if class, ok := s.self.(*Type); ok {
			return in.bound(found, class, Absent), true
		}
		return in.bound(found, TypeOf(s.self), s.self), true
	}
	return Def("__init__(*args)", func(_ *Interp, a []Value) Value {
		if e, ok := s.self.(*Exception); ok {
			e.Args = a[0].(Tuple)
		} else if len(a[0].(Tuple)) > 0 {
			Raise(TypeError, "object.__init__() takes exactly one argument (the instance to initialize)")
		}
		return nil
	}), name == "__init__"
}

// Instance is an instance of a class that a program has defined, unless that is an exception class.
type Instance struct {
	class  *Type
	attrs  map[string]Value
	serial int // stands for its address
}

// Type implements [Object].
func (x *Instance) Type() *Type { return x.class }

// Attr implements [Attributer].
func (x *Instance) Attr(_ *Interp, name string) (Value, bool) {
	v, ok := x.attrs[name]
	return v, ok
}

// SetAttr implements [AttrSetter].
func (x *Instance) SetAttr(_ *Interp, name string, v Value) {
	if attr, _ := x.class.classAttr(name); TypeOf(attr) == propertyType {
		Raise(AttributeError, "property '%s' of '%s' object has no setter", name, x.class.defined.qualified)
	}
	if r := x.class.defined.record; r != nil && r.frozen {
		Raise(frozenInstanceError, "cannot assign to field '%s'", name)
	}
	x.attrs[name] = v
}

// text calls __repr__ or __str__, if the class has it.
func (x *Instance) text(in *Interp, name string) (string, bool) {
	method, ok := x.class.classAttr(name)
	if !ok {
		return "", false
	}
	result := in.Call(method, x)
	if _, ok := result.(string); !ok {
		Raise(TypeError, "%s returned non-string (type %s)", name, TypeName(result))
	}
	return result.(string), true
}

// Repr implements [Reprer].
func (x *Instance) Repr(in *Interp) string {
	text, ok := x.text(in, "__repr__")
	return pick(ok, text, "<"+x.class.dotted()+" object>")
}

// Str implements [Stringer].
func (x *Instance) Str(in *Interp) string {
	if text, ok := x.text(in, "__str__"); ok {
		return text
	}
	return x.Repr(in)
}
