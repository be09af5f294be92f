package python

// These are the entry points whose bodies are still being written.

type core struct {
	constructors map[*Type]*Builtin
	methods      map[*Type]map[string]*Builtin
	statics      map[*Type]map[string]Value
}

var theCore = &core{}

// Function is a def or a lambda. See [NameOf] and [Arity].
type Function struct{}

// Set is a set or a frozenset; [Interp.Collect] gives its items.
type Set struct{}

// Type implements [Object].
func (*Set) Type() *Type { return SetType }

// Type implements [Object].
func (*Function) Type() *Type { return FunctionType }

func (in *Interp) run(*Source) Value      { return Refuse("Python") }
func (in *Interp) dropGenerators(int)     {}
func (in *Interp) same(a, b Value) bool { return a == b }

// Is gives a is b.
func Is(a, b Value) bool { return a == b }

// Equal gives bool(a == b).
func (in *Interp) Equal(a, b Value) bool { return a == b }

// Compare gives a op b for a comparison operator.
func (in *Interp) Compare(op Op, a, b Value) Value { return Refuse("Python") }

// Ordered gives the result of op for operands that compare as sign does to zero.
func Ordered(op Op, sign int) bool { return false }

// Binary gives a op b.
func (in *Interp) Binary(op Op, a, b Value) Value { return Refuse("Python") }

// Repr gives repr(v).
func (in *Interp) Repr(v Value) string { return "" }

// Reprs gives the reprs of items, parted by commas.
func (in *Interp) Reprs(items []Value) string { return "" }

// Str gives str(v).
func (in *Interp) Str(v Value) string { return "" }

// Format gives format(v, spec).
func (in *Interp) Format(v Value, spec string) string { return "" }

// FloatRepr gives repr(f).
func FloatRepr(f float64) string { return "" }

// Quote gives repr(s).
func Quote(s string) string { return "" }
