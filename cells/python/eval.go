package python

import (
	"math/big"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/python/syntax"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// frame holds the variables of one call or comprehension.
type frame struct {
	slots  []Value
	parent *frame
	result Value
	yield  func(Value) bool
}

func newFrame(size int, parent *frame) *frame {
	f := &frame{slots: make([]Value, size), parent: parent}
	for i := range f.slots {
		f.slots[i] = Absent
	}
	return f
}

func (f *frame) up(n int) *frame {
	for range n {
		f = f.parent
	}
	return f
}

// expr is a compiled expression.
type expr func(*frame) Value

// compiler turns a tree into closures over one interpreter.
type compiler struct {
	*Interp
	source *Source
	scope  *syntax.Scope
	prefix string // of the qualified names of functions defined here
	size   *int   // counts the nodes compiled, so that a statement can pay for its own
}

func (c compiler) place(n *syntax.Node) *Place { return &Place{Source: c.source, Span: n.Span} }

func constant(v Value) expr { return func(*frame) Value { return v } }

// expr compiles n; a missing expression is None.
func (c compiler) expr(n *syntax.Node) expr {
	if n == nil {
		return constant(nil)
	}
	*c.size++
	switch n.Kind {
	case syntax.Const:
		if number, ok := n.Value.(*big.Int); ok {
			return constant(Big(number))
		}
		return constant(n.Value)
	case syntax.Ellipsis:
		return constant(Ellipsis)
	case syntax.Name:
		return c.load(n)
	case syntax.FString:
		return c.fstring(n)
	case syntax.Tuple, syntax.List, syntax.Set:
		return c.display(n)
	case syntax.Dict:
		return c.dict(n)
	case syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.GenExpr:
		return c.comprehension(n)
	case syntax.Call:
		return c.call(n)
	case syntax.Compare:
		return c.compare(n)
	case syntax.Lambda:
		return c.function(n)
	case syntax.Yield, syntax.YieldFrom:
		return c.yield(n)
	case syntax.Walrus:
		store, value := c.target(n.A), c.expr(n.B)
		return func(f *frame) Value {
			v := value(f)
			store(f, v)
			return v
		}
	case syntax.Ternary:
		test, yes, no := c.test(n.A), c.expr(n.B), c.expr(n.C)
		return func(f *frame) Value { return pick(test(f), yes, no)(f) }
	}
	return c.operation(n)
}

// operation compiles the expressions that apply something to their operands' values.
func (c compiler) operation(n *syntax.Node) expr {
	in, at, op, a, b := c.Interp, c.place(n), n.Text, c.expr(n.A), c.expr(n.B)
	var apply func(x, y Value) Value
	switch n.Kind {
	case syntax.Logic:
		return func(f *frame) Value {
			x := a(f)
			if in.at = at; in.Truth(x) == (op == "or") {
				return x
			}
			return b(f)
		}
	case syntax.Slice:
		step := c.expr(n.C)
		return func(f *frame) Value { return Slice{a(f), b(f), step(f)} }
	case syntax.Pair:
		return func(f *frame) Value { return Tuple{a(f), b(f)} }
	case syntax.Attribute:
		at.Name, at.NameSpan = calledName(n)
		apply = func(x, _ Value) Value { return in.Attr(x, op) }
	case syntax.Subscript:
		apply = in.Item
	case syntax.Unary:
		apply = func(x, _ Value) Value { return in.Unary(op, x) }
	case syntax.Binary:
		apply = in.operator(op, in.Binary)
	case syntax.Field:
		apply = func(x, spec Value) Value {
			text, _ := spec.(string)
			return in.Format(in.converted(x, op), text)
		}
	}
	return func(f *frame) Value {
		x, y := a(f), b(f)
		in.at = at
		return apply(x, y)
	}
}

func (c compiler) test(n *syntax.Node) func(*frame) bool {
	in, at, value := c.Interp, c.place(n), c.expr(n)
	return func(f *frame) bool {
		v := value(f)
		in.at = at
		return in.Truth(v)
	}
}

func (c compiler) load(n *syntax.Node) expr {
	in, at, name := c.Interp, c.place(n), n.Text
	up, slot, local := c.scope.Find(name)
	if !local {
		g := in.global(name)
		builtin, isBuiltin := in.core.builtins[name]
		return func(*frame) Value {
			switch {
			case g.value != Absent:
				return g.value
			case isBuiltin:
				return builtin
			}
			in.at = at
			return in.unknownGlobal(name)
		}
	}
	var global expr // a class's body falls back on it
	if c.scope.Class && up == 0 {
		c.scope = &syntax.Scope{}
		global = c.load(n)
	}
	return func(f *frame) Value {
		v := f.up(up).slots[slot]
		if v == Absent {
			if global != nil {
				return global(f)
			}
			if in.at = at; up == 0 {
				Raise(UnboundLocalError, "cannot access local variable '%s' where it is not associated with a value", name)
			}
			Raise(NameError, "cannot access free variable '%s' where it is not associated with a value in enclosing scope", name)
		}
		return v
	}
}

func (in *Interp) unknownGlobal(name string) Value {
	if in.config.Fallback != nil {
		if v, ok := in.config.Fallback(in, name); ok {
			return v
		}
	}
	if slices.Contains(refusedBuiltins, name) {
		Refuse("Python's %s", name)
	}
	return Raise(NameError, "name '%s' is not defined", name)
}

func (c compiler) fstring(n *syntax.Node) expr {
	in, parts := c.Interp, c.items(n.List, "")
	return func(f *frame) Value {
		var text strings.Builder
		for _, part := range parts(f, 0) {
			in.SpendText(len(part.(string)))
			text.WriteString(part.(string))
			checkText(text.Len())
		}
		return text.String()
	}
}

// items compiles a list of expressions, some perhaps starred. Its result leaves
// a number of slots free at the front.
func (c compiler) items(nodes []*syntax.Node, complaint string) func(f *frame, free int) []Value {
	in := c.Interp
	values, stars := make([]expr, len(nodes)), make([]*Place, len(nodes))
	for i, n := range nodes {
		if n.Kind == syntax.Star {
			stars[i], n = c.place(n), n.A
		}
		values[i] = c.expr(n)
	}
	return func(f *frame, free int) []Value {
		items := make([]Value, free, free+len(values))
		for i, value := range values {
			v := value(f)
			if stars[i] == nil {
				items = append(items, v)
				continue
			}
			if in.at = stars[i]; in.tryIter(v) == nil {
				Raise(TypeError, "%s after * must be an iterable, not %s", complaint, TypeName(v))
			}
			items = append(items, in.Collect(v)...)
			checkItems(len(items))
		}
		return items
	}
}

func (c compiler) display(n *syntax.Node) expr {
	in, at, items := c.Interp, c.place(n), c.items(n.List, "Value")
	switch n.Kind {
	case syntax.Tuple:
		return func(f *frame) Value { return Tuple(items(f, 0)) }
	case syntax.List:
		return func(f *frame) Value { return &List{items(f, 0)} }
	}
	folded := len(n.List) > 2 && isConstant(n)
	return func(f *frame) Value {
		values := Tuple(items(f, 0))
		if in.at = at; folded {
			return in.NewSet(in.foldedSet(values))
		}
		return in.NewSet(values)
	}
}

// iterable compiles what a loop runs over. There CPython uses a folded set as it is.
func (c compiler) iterable(n *syntax.Node) func(*frame) Next {
	in, at, value := c.Interp, c.place(n), c.expr(n)
	if n.Kind == syntax.Set && isConstant(n) {
		items := c.items(n.List, "")
		value = func(f *frame) Value { return in.foldedSet(items(f, 0)) }
	}
	return func(f *frame) Next {
		v := value(f)
		in.at = at
		return in.Iter(v)
	}
}

// isConstant reports whether CPython's compiler works out all of n's parts.
func isConstant(n *syntax.Node) bool {
	for _, part := range append([]*syntax.Node{n.A, n.B}, n.List...) {
		if part != nil && (!slices.Contains([]syntax.Kind{syntax.Const, syntax.Unary, syntax.Binary, syntax.Tuple}, part.Kind) || !isConstant(part)) {
			return false
		}
	}
	return true
}

func (c compiler) dict(n *syntax.Node) expr {
	in, at := c.Interp, c.place(n)
	keys, values := make([]expr, len(n.List)), make([]expr, len(n.List))
	for i, item := range n.List {
		if keys[i] = c.expr(item.A); item.Kind == syntax.Pair {
			values[i] = c.expr(item.B)
		}
	}
	return func(f *frame) Value {
		d := &Dict{}
		in.Spend(4)
		for i, key := range keys {
			k := key(f)
			if values[i] != nil {
				v := values[i](f)
				in.at = at
				d.Set(in, k, v)
				continue
			}
			if in.at = at; !TypeOf(k).Is(DictType) {
				Raise(TypeError, "'%s' object is not a mapping", TypeName(k))
			}
			d.Update(in, k)
		}
		return d
	}
}

func (c compiler) compare(n *syntax.Node) expr {
	in, at, first := c.Interp, c.place(n), c.expr(n.A)
	operands := make([]expr, len(n.List))
	for i, operand := range n.List {
		operands[i] = c.expr(operand.A)
	}
	return func(f *frame) Value {
		left := first(f)
		for i := 0; ; i++ {
			right := operands[i](f)
			in.at = at
			result := in.Compare(n.List[i].Text, left, right)
			if i == len(operands)-1 || !in.Truth(result) {
				return result
			}
			left = right
		}
	}
}

func calledName(n *syntax.Node) (string, diag.Span) {
	if n.Kind != syntax.Name && n.Kind != syntax.Attribute {
		return "", n.Span
	}
	return n.Text, diag.Span{Start: max(n.Span.Start, n.Span.End-len(n.Text)), End: n.Span.End}
}

func (c compiler) call(n *syntax.Node) expr {
	in, at, callee := c.Interp, c.place(n), c.expr(n.A)
	at.Name, at.NameSpan = calledName(n.A)
	var positional, named []*syntax.Node
	for _, arg := range n.List {
		if arg.Kind == syntax.Keyword || arg.Kind == syntax.StarStar {
			named = append(named, arg)
		} else {
			positional = append(positional, arg)
		}
	}
	items, keywords := c.items(positional, at.Name+"() argument"), c.keywords(named, at)
	return func(f *frame) Value {
		fn := callee(f)
		var args Args
		if m, ok := fn.(*method); ok && m.receiver != Absent {
			fn, args.Pos = m.Builtin, items(f, 1)
			args.Pos[0] = m.receiver
		} else {
			args.Pos = items(f, 0)
		}
		if named != nil {
			args.Kw = keywords(f)
		}
		in.at = at
		return in.CallArgs(fn, args)
	}
}

func (c compiler) keywords(nodes []*syntax.Node, at *Place) func(*frame) []Keyword {
	in, values := c.Interp, make([]expr, len(nodes))
	for i, n := range nodes {
		values[i] = c.expr(n.A)
	}
	unpacks := slices.ContainsFunc(nodes, func(n *syntax.Node) bool { return n.Kind == syntax.StarStar })
	return func(f *frame) (list []Keyword) {
		for i, n := range nodes {
			v := values[i](f)
			if in.at = at; n.Kind == syntax.Keyword {
				list = append(list, Keyword{n.Text, v})
			} else if d, ok := Plain(v).(*Dict); ok {
				list = append(list, Keywords(d)...)
			} else {
				Raise(TypeError, "%s() argument after ** must be a mapping, not %s", at.Name, TypeName(v))
			}
		}
		if unpacks {
			in.Spend(len(list))
			seen := map[string]bool{}
			for _, kw := range list {
				if seen[kw.Name] {
					Raise(TypeError, "%s() got multiple values for keyword argument '%s'", at.Name, kw.Name)
				}
				seen[kw.Name] = true
			}
		}
		return list
	}
}

// Keywords gives the arguments that **d stands for.
func Keywords(d *Dict) (list []Keyword) {
	for key, v := range d.All() {
		name, ok := key.(string)
		if !ok {
			Raise(TypeError, "keywords must be strings")
		}
		list = append(list, Keyword{name, v})
	}
	return list
}
