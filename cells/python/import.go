package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/python/syntax"
)

type packageKey string

// module finds a module, or makes the package that the names of others imply.
func (in *Interp) module(name string) *Module {
	for _, modules := range in.config.Modules {
		if m := modules[name]; m != nil {
			return m
		}
	}
	for _, modules := range in.config.Modules {
		for other := range modules {
			if strings.HasPrefix(other, name+".") {
				return State(in, packageKey(name), func() *Module { return &Module{Name: name, Partial: true} })
			}
		}
	}
	return nil
}

// Import gives the module of a dotted name, or refuses it.
func (in *Interp) Import(name string) *Module {
	m := in.module(name)
	if m == nil {
		Refuse("the module %s", name)
	}
	return m
}

// Attr implements [Attributer].
func (m *Module) Attr(in *Interp, name string) (Value, bool) {
	if v, ok := m.Attrs[name]; ok {
		return v, true
	}
	if inner := in.module(m.Name + "." + name); inner != nil {
		return inner, true
	}
	if m.Lookup != nil {
		if v, ok := m.Lookup(in, name); ok {
			return v, true
		}
	}
	if m.Partial && name != "__name__" {
		Refuse("%s.%s", m.Name, name)
	}
	return nil, false
}

func (m *Module) exported() []string {
	if m.All != nil {
		return m.All
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(m.Attrs)), func(name string) bool { return name[0] == '_' })
}

func (c compiler) imports(n *syntax.Node) func(*frame) {
	in, places, stores := c.Interp, make([]*Place, len(n.List)), make([]store, len(n.List))
	for i, alias := range n.List {
		if places[i] = c.place(n); alias.A != nil {
			stores[i] = c.target(alias.A)
		}
	}
	return func(f *frame) {
		for i, alias := range n.List {
			in.at = places[i]
			m := in.Import(pick(n.Kind == syntax.From, n.Text, alias.Text))
			switch {
			case alias.A == nil:
				for _, name := range m.exported() {
					in.SetGlobal(name, in.Attr(m, name))
				}
			case n.Kind == syntax.From:
				v, ok := m.Attr(in, alias.Text)
				if !ok {
					Raise(ImportError, "cannot import name '%s' from '%s'", alias.Text, m.Name)
				}
				stores[i](f, v)
			case alias.Value == true:
				stores[i](f, m)
			default:
				stores[i](f, in.Import(alias.A.Text))
			}
		}
	}
}
