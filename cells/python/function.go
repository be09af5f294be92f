package python

import (
	"container/list"
	"iter"

	"github.com/windownotebook/window-notebook/cells/python/syntax"
)

// Function is a def or a lambda. See [NameOf] and [Arity].
type Function struct {
	signature
	qualified string
	node      *syntax.Node
	body      stmt
	closure   *frame
	attrs     map[string]Value
}

// Type implements [Object].
func (*Function) Type() *Type { return FunctionType }

func (fn *Function) name() string {
	if name, ok := fn.attrs["__name__"].(string); ok {
		return name
	}
	return fn.node.Text
}

// Repr implements [Reprer].
func (fn *Function) Repr(*Interp) string { return "<function " + fn.qualified + ">" }

// Attr implements [Attributer].
func (fn *Function) Attr(_ *Interp, name string) (Value, bool) {
	v, ok := fn.attrs[name]
	if ok || name != "__doc__" {
		return v, ok
	}
	if first := fn.node.Body[0]; first.Kind == syntax.ExprStmt && first.A.Kind == syntax.Const {
		if doc, ok := first.A.Value.(string); ok {
			return doc, true
		}
	}
	return nil, true
}

// SetAttr implements [AttrSetter].
func (fn *Function) SetAttr(_ *Interp, name string, v Value) {
	if fn.attrs == nil {
		fn.attrs = map[string]Value{}
	}
	fn.attrs[name] = v
}

// Call implements [Callable].
func (fn *Function) Call(in *Interp, args Args) Value {
	f := newFrame(len(fn.node.Scope.Slots), fn.closure)
	in.Spend(len(f.slots) / 2)
	fn.bind(in, fn.qualified, args, f.slots)
	if fn.node.Scope.Generator {
		return in.generate((&generator{in: in, body: fn.body, frame: f}).resume)
	}
	// A tall body takes more of Go's stack, so it counts as several levels.
	extra := fn.node.Scope.Height / 100
	in.depth += extra
	how := fn.body(f)
	in.depth -= extra
	return pick(how == returned, f.result, nil)
}

func (c compiler) function(n *syntax.Node) expr {
	template := Function{signature: signature{star: -1, starStar: -1}, qualified: c.prefix + n.Text, node: n}
	defaults := make([]expr, len(n.List))
	for i, param := range n.List {
		template.names = append(template.names, param.Text)
		defaults[i] = pick(param.A == nil, constant(noDefault{}), c.expr(param.A))
		switch param.Value {
		case syntax.PositionalOnly:
			template.posOnly, template.positional = i+1, i+1
		case syntax.Positional:
			template.positional = i + 1
		case syntax.VarArgs:
			template.star = i
		case syntax.VarKeywords:
			template.starStar = i
		}
	}
	c.scope, c.prefix = n.Scope, template.qualified+".<locals>."
	template.body = c.block(n.Body)
	return func(f *frame) Value {
		c.Spend(8)
		fn := template
		fn.closure, fn.defaults = f, make([]Value, len(defaults))
		for i, value := range defaults {
			fn.defaults[i] = value(f)
		}
		return &fn
	}
}

func (c compiler) decorated(n *syntax.Node) expr {
	in, decorators, function := c.Interp, c.items(n.List, ""), pick(n.B.Kind == syntax.Class, c.class, c.function)(n.B)
	return func(f *frame) Value {
		all, fn := decorators(f, 0), function(f)
		for i := len(all) - 1; i >= 0; i-- {
			in.at = c.place(n.List[i])
			in.at.Name, in.at.NameSpan = calledName(n.List[i])
			fn = in.Call(all[i], fn)
		}
		return fn
	}
}

type clause struct {
	iterable   func(*frame) Next
	store      store
	conditions []func(*frame) bool
}

func (c compiler) comprehension(n *syntax.Node) expr {
	in, at, inner := c.Interp, c.place(n), c
	inner.scope, inner.size = n.Scope, new(int)
	clauses := make([]clause, len(n.List))
	for i, node := range n.List {
		clauses[i] = clause{iterable: pick(i == 0, c, inner).iterable(node.B), store: inner.target(node.A)}
		for _, condition := range node.List {
			clauses[i].conditions = append(clauses[i].conditions, inner.test(condition))
		}
	}
	element := inner.expr(n.A)
	cost := 1 + *inner.size/2
	return func(outer *frame) Value {
		in.Spend(4)
		f, open := newFrame(len(n.Scope.Slots), outer), []Next{clauses[0].iterable(outer)}
		next := func() (Value, bool) {
			for len(open) > 0 {
				in.at = at
				in.Spend(cost)
				level := len(open) - 1
				switch v, ok := open[level](); {
				case !ok:
					open = open[:level]
				case !clauses[level].admits(f, v):
				case level+1 < len(clauses):
					open = append(open, clauses[level+1].iterable(f))
				default:
					v = element(f)
					in.at = at
					return v, true
				}
			}
			return nil, false
		}
		switch items := (&Iterator{generatorType, next}); n.Kind {
		case syntax.ListComp:
			return &List{in.Collect(items)}
		case syntax.SetComp:
			return in.NewSet(items)
		case syntax.DictComp:
			return (&Dict{}).Update(in, items)
		}
		return in.generate(next)
	}
}

func (c *clause) admits(f *frame, v Value) bool {
	c.store(f, v)
	for _, condition := range c.conditions {
		if !condition(f) {
			return false
		}
	}
	return true
}

var generatorType = &Type{Name: "generator", Lacks: "*"}

// generate gives next a generator's manners: it cannot be re-entered, and an exception ends it.
func (in *Interp) generate(next Next) *Iterator {
	running, done := false, false
	return &Iterator{generatorType, func() (v Value, ok bool) {
		if running {
			Raise(ValueError, "generator already executing")
		}
		if done {
			return nil, false
		}
		at := in.at
		running = true
		e := in.guard(func() { v, ok = next() })
		running, done, in.at = false, !ok, at
		if e != nil && e.Class == StopIteration {
			Raise(RuntimeError, "generator raised StopIteration")
		} else if e != nil {
			panic(e)
		}
		return v, ok
	}}
}

// maxSuspended bounds the generator functions that wait at a yield. Each holds
// a goroutine, so the oldest are dropped beyond it, and all at the end of a run.
const maxSuspended = 2000

// generator is a call of a function that yields.
type generator struct {
	in      *Interp
	body    stmt
	frame   *frame
	next    Next
	stop    func()
	waiting *list.Element // nil once dropped
}

// dropped unwinds a generator that will not be resumed.
type dropped struct{}

func (g *generator) run(yield func(Value) bool) {
	defer func() {
		if thrown := recover(); thrown != nil && thrown != (dropped{}) {
			panic(thrown)
		}
	}()
	g.frame.yield = yield
	g.body(g.frame)
}

func (g *generator) resume() (Value, bool) {
	in := g.in
	switch {
	case g.next == nil:
		in.Spend(50)
		g.next, g.stop = iter.Pull(g.run)
	case g.waiting == nil:
		Refuse("Resuming a generator from an earlier cell, or after %d others have started", maxSuspended)
	default:
		in.suspended.Remove(g.waiting)
	}
	handling := in.handling
	v, ok := g.next()
	if in.handling = handling; ok {
		g.waiting = in.suspended.PushBack(g)
		in.dropGenerators(maxSuspended)
	}
	return v, ok
}

func (in *Interp) dropGenerators(keep int) {
	for in.suspended.Len() > keep {
		g := in.suspended.Remove(in.suspended.Front()).(*generator)
		g.waiting = nil
		g.stop()
	}
}

func (c compiler) yield(n *syntax.Node) expr {
	in, at, value := c.Interp, c.place(n), c.expr(n.A)
	send := func(f *frame, v Value) {
		handling := in.handling
		if !f.yield(v) {
			panic(dropped{})
		}
		in.handling = handling
	}
	return func(f *frame) Value {
		v := value(f)
		if in.at = at; n.Kind == syntax.Yield {
			send(f, v)
			return nil
		}
		for item := range in.Each(v) {
			send(f, item)
		}
		return nil
	}
}
