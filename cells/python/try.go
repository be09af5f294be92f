package python

import "github.com/windownotebook/window-notebook/cells/python/syntax"

func (c compiler) raise(n *syntax.Node) func(*frame) {
	in, at, value, cause := c.Interp, c.place(n), c.expr(n.A), c.expr(n.B)
	return func(f *frame) {
		v, from := value(f), cause(f)
		if in.at = at; n.A == nil {
			if in.handling == nil {
				Raise(RuntimeError, "No active exception to reraise")
			}
			panic(in.handling)
		}
		e := in.instance(v, "exceptions")
		if from != nil {
			e.SetAttr(in, "__cause__", in.instance(from, "exception causes"))
		}
		panic(e)
	}
}

func (in *Interp) instance(v Value, what string) *Exception {
	if class, ok := v.(*Type); ok && class.Is(BaseException) {
		v = in.Call(class)
	}
	e, ok := v.(*Exception)
	if !ok {
		Raise(TypeError, "%s must derive from BaseException", what)
	}
	return e
}

type handler struct {
	at    *Place
	class expr
	bind  store
	body  stmt
}

func (c compiler) try(n *syntax.Node) stmt {
	in, body, otherwise := c.Interp, c.block(n.Body), c.block(n.Else)
	handlers := make([]handler, len(n.List))
	for i, h := range n.List {
		handlers[i] = handler{c.place(h), constant(BaseException), func(*frame, Value) {}, c.block(h.Body)}
		if h.A != nil {
			handlers[i].at, handlers[i].class = c.place(h.A), c.expr(h.A)
		}
		if h.B != nil {
			handlers[i].bind = c.target(h.B)
		}
	}
	return func(f *frame) (how flow) {
		e := in.guard(func() { how = body(f) })
		if e == nil && how == onward {
			return otherwise(f)
		} else if e == nil {
			return how
		}
		for _, h := range handlers {
			class := h.class(f)
			if in.at = h.at; catches(class, e) {
				h.bind(f, e)
				defer h.bind(f, Absent)
				return in.handle(e, h.body, f)
			}
		}
		panic(e)
	}
}

func (in *Interp) handle(e *Exception, body stmt, f *frame) flow {
	outer := in.handling
	in.handling = e
	how := body(f)
	in.handling = outer
	return how
}

func catches(classes Value, e *Exception) (caught bool) {
	list, ok := classes.(Tuple)
	if !ok {
		list = Tuple{classes}
	}
	for _, v := range list {
		class, ok := v.(*Type)
		if !ok || !class.Is(BaseException) {
			Raise(TypeError, "catching classes that do not inherit from BaseException is not allowed")
		}
		caught = caught || e.Class.Is(class)
	}
	return caught
}

func (c compiler) finally(n *syntax.Node) stmt {
	in, body, final := c.Interp, c.block(n.Body), c.block(n.Else)
	return func(f *frame) (how flow) {
		e := in.guard(func() { how = body(f) })
		if override := in.handle(pick(e == nil, in.handling, e), final, f); override != onward {
			return override
		}
		if e != nil {
			panic(e)
		}
		return how
	}
}

func (c compiler) with(n *syntax.Node) stmt {
	in, at, value, body := c.Interp, c.place(n.A), c.expr(n.A), c.block(n.Body)
	bind := func(*frame, Value) {}
	if n.B != nil {
		bind = c.target(n.B)
	}
	return func(f *frame) (how flow) {
		v := value(f)
		manager, ok := v.(ContextManager)
		if in.at = at; !ok {
			Raise(TypeError, "'%s' object does not support the context manager protocol", TypeName(v))
		}
		entered := manager.Enter(in)
		e := in.guard(func() {
			bind(f, entered)
			how = body(f)
		})
		if in.at = at; !manager.Exit(in, e) && e != nil {
			panic(e)
		}
		return how
	}
}
