package python

import (
	"errors"
	"slices"

	"github.com/windownotebook/window-notebook/cells/python/syntax"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// flow says how a statement ended.
type flow uint8

const (
	onward flow = iota
	broke
	continued
	returned
)

// stmt is a compiled statement.
type stmt func(*frame) flow

// store assigns to a compiled target.
type store func(*frame, Value)

func (in *Interp) run(source *Source) Value {
	module, err := syntax.Parse(source.Text)
	var fault *diag.Error
	if errors.As(err, &fault) {
		at := Place{Source: source, Span: fault.Span}
		failure := &Error{Class: fault.Code, Message: fault.Message, Place: at, Statement: at}
		placed := *fault
		placed.Message = failure.Error()
		failure.causes = []error{&placed}
		Throw(failure)
	}
	c, top := compiler{Interp: in, source: source, scope: module.Scope, size: new(int)}, &frame{}
	for i, n := range module.Body {
		in.statement = c.place(n)
		if in.at = in.statement; i == len(module.Body)-1 && n.Kind == syntax.ExprStmt {
			return c.expr(n.A)(top)
		}
		c.block(module.Body[i : i+1])(top)
	}
	return nil
}

// block compiles statements. Running it costs a step for every few nodes
// outside its inner blocks.
func (c compiler) block(nodes []*syntax.Node) stmt {
	in, list := c.Interp, make([]stmt, len(nodes))
	c.size = new(int)
	for i, n := range nodes {
		list[i] = c.stmt(n)
	}
	cost := 1 + *c.size/2
	return func(f *frame) flow {
		in.Spend(cost)
		for _, s := range list {
			if how := s(f); how != onward {
				return how
			}
		}
		return onward
	}
}

var jumps = map[syntax.Kind]flow{syntax.Break: broke, syntax.Continue: continued}

func (c compiler) stmt(n *syntax.Node) stmt {
	*c.size++
	switch n.Kind {
	case syntax.Pass, syntax.Global, syntax.Nonlocal, syntax.Break, syntax.Continue:
		how := jumps[n.Kind]
		return func(*frame) flow { return how }
	case syntax.Return:
		value := c.expr(n.A)
		return func(f *frame) flow {
			f.result = value(f)
			return returned
		}
	case syntax.If:
		test, yes, no := c.test(n.A), c.block(n.Body), c.block(n.Else)
		return func(f *frame) flow { return pick(test(f), yes, no)(f) }
	case syntax.While, syntax.For:
		return c.loop(n)
	case syntax.Try:
		return c.try(n)
	case syntax.Finally:
		return c.finally(n)
	case syntax.With:
		return c.with(n)
	}
	act := c.action(n)
	return func(f *frame) flow {
		act(f)
		return onward
	}
}

// action compiles the statements that cannot jump.
func (c compiler) action(n *syntax.Node) func(*frame) {
	in := c.Interp
	switch n.Kind {
	case syntax.Assign:
		return c.assign(n.List, c.expr(n.A))
	case syntax.AnnAssign:
		if n.C == nil {
			return func(*frame) {}
		}
		return c.assign([]*syntax.Node{n.A}, c.expr(n.C))
	case syntax.AugAssign:
		return c.augmented(n)
	case syntax.Def:
		return c.assign([]*syntax.Node{n.A}, c.decorated(n))
	case syntax.Delete:
		return c.delete(n.A)
	case syntax.Import, syntax.From:
		return c.imports(n)
	case syntax.Raise:
		return c.raise(n)
	case syntax.Assert:
		test, message, at := c.test(n.A), c.expr(n.B), c.place(n.A)
		return func(f *frame) {
			if !test(f) {
				args := pick(n.B == nil, nil, Tuple{message(f)})
				in.at = at
				panic(&Exception{Class: AssertionError, Args: args})
			}
		}
	}
	value := c.expr(n.A)
	return func(f *frame) { value(f) }
}

func (c compiler) assign(targets []*syntax.Node, value expr) func(*frame) {
	stores := c.targets(targets)
	return func(f *frame) {
		v := value(f)
		for _, store := range stores {
			store(f, v)
		}
	}
}

func (c compiler) targets(nodes []*syntax.Node) []store {
	stores := make([]store, len(nodes))
	for i, n := range nodes {
		stores[i] = c.target(n)
	}
	return stores
}

func (c compiler) target(n *syntax.Node) store {
	in, at := c.Interp, c.place(n)
	*c.size++
	switch n.Kind {
	case syntax.Name:
		if up, slot, local := c.scope.Find(n.Text); local {
			return func(f *frame, v Value) { f.up(up).slots[slot] = v }
		}
		g := in.global(n.Text)
		return func(_ *frame, v Value) { g.value = v }
	case syntax.Star:
		return c.target(n.A)
	case syntax.Tuple, syntax.List:
		stores := c.targets(n.List)
		star := slices.IndexFunc(n.List, func(n *syntax.Node) bool { return n.Kind == syntax.Star })
		return func(f *frame, v Value) {
			in.at = at
			for i, item := range in.unpack(v, len(stores), star) {
				stores[i](f, item)
			}
		}
	}
	owner, key := c.expr(n.A), c.expr(n.B)
	return func(f *frame, v Value) {
		x, k := owner(f), key(f)
		in.at = at
		in.setPart(n, x, k, v)
	}
}

// setPart assigns to the attribute or item that n names.
func (in *Interp) setPart(n *syntax.Node, owner, key, v Value) {
	if n.Kind == syntax.Attribute {
		in.setAttr(owner, n.Text, v)
		return
	}
	setter, ok := Plain(owner).(ItemSetter)
	if !ok {
		Raise(TypeError, "'%s' object does not support item assignment", TypeName(owner))
	}
	setter.SetItem(in, key, v)
}

// unpack gives want values, with a list of the spare ones at star unless that is -1.
func (in *Interp) unpack(v Value, want, star int) []Value {
	if items, ok := v.(Tuple); ok && star < 0 && len(items) == want {
		return items
	}
	if in.tryIter(v) == nil {
		Raise(TypeError, "cannot unpack non-iterable %s object", TypeName(v))
	}
	if star >= 0 {
		items := in.Collect(v)
		end := len(items) - (want - star - 1)
		if end < star {
			Raise(ValueError, "not enough values to unpack (expected at least %d, got %d)", want-1, len(items))
		}
		return slices.Concat(items[:star], []Value{NewList(items[star:end])}, items[end:])
	}
	items := make([]Value, 0, want)
	for item := range in.Each(v) {
		if items = append(items, item); len(items) > want {
			Raise(ValueError, "too many values to unpack (expected %d)", want)
		}
	}
	if len(items) < want {
		Raise(ValueError, "not enough values to unpack (expected %d, got %d)", want, len(items))
	}
	return items
}

func (c compiler) augmented(n *syntax.Node) func(*frame) {
	in, at, target, value := c.Interp, c.place(n), n.A, c.expr(n.B)
	apply := in.operator(n.Text, in.inPlace)
	update := func(f *frame, old Value) Value {
		v := value(f)
		in.at = at
		return apply(old, v)
	}
	if target.Kind == syntax.Name {
		load, store := c.load(target), c.target(target)
		return func(f *frame) { store(f, update(f, load(f))) }
	}
	owner, key := c.expr(target.A), c.expr(target.B)
	return func(f *frame) {
		var old Value
		x, k := owner(f), key(f)
		if in.at = at; target.Kind == syntax.Attribute {
			old = in.Attr(x, target.Text)
		} else {
			old = in.Item(x, k)
		}
		in.setPart(target, x, k, update(f, old))
	}
}

func (c compiler) delete(n *syntax.Node) func(*frame) {
	in, at := c.Interp, c.place(n)
	switch n.Kind {
	case syntax.Name:
		load, store := c.load(n), c.target(n)
		return func(f *frame) {
			load(f)
			store(f, Absent)
		}
	case syntax.Tuple, syntax.List:
		var each []func(*frame)
		for _, item := range n.List {
			each = append(each, c.delete(item))
		}
		return func(f *frame) {
			for _, remove := range each {
				remove(f)
			}
		}
	}
	owner, key := c.expr(n.A), c.expr(n.B)
	return func(f *frame) {
		x, k := owner(f), key(f)
		if in.at = at; n.Kind == syntax.Attribute {
			Refuse("Deleting an attribute")
		}
		switch plain := Plain(x).(type) {
		case *List:
			plain.deleteItem(in, k)
		case *Dict:
			if _, ok := plain.Delete(in, k); !ok {
				raiseKeyError(k)
			}
		default:
			Raise(TypeError, "'%s' object doesn't support item deletion", TypeName(x))
		}
	}
}

func (c compiler) loop(n *syntax.Node) stmt {
	body, otherwise := c.block(n.Body), c.block(n.Else)
	var start func(*frame) func(*frame) bool
	in, before := c.Interp, *c.size
	if n.Kind == syntax.While {
		test := c.test(n.A)
		start = func(*frame) func(*frame) bool { return test }
	} else {
		store, iterable, at := c.target(n.A), c.iterable(n.B), c.place(n.B)
		start = func(f *frame) func(*frame) bool {
			next := iterable(f)
			return func(f *frame) bool {
				in.at = at
				v, ok := next()
				if ok {
					store(f, v)
				}
				return ok
			}
		}
	}
	cost := pick(n.Kind == syntax.While, (*c.size-before)/2, 0)
	return func(f *frame) flow {
		for again := start(f); again(f); in.Spend(cost) {
			switch body(f) {
			case broke:
				return onward
			case returned:
				return returned
			}
		}
		return otherwise(f)
	}
}
