package syntax

import (
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// OwnClass is the one variable of a class's body that its methods see.
const OwnClass = "__class__"

// Scope holds the variables of a module, a class, a function or a comprehension.
type Scope struct {
	Parent    *Scope         // nil for the module, whose variables are globals
	Slots     map[string]int // parameters first, in order
	Height    int            // of the tree at the scope's deepest node
	Generator bool
	Inline    bool // a comprehension's
	Class     bool
	declared  map[string]Kind
	used      map[string]bool
}

// Find gives the slot of a name and how many scopes out it lies, or false for a global.
func (s *Scope) Find(name string) (up, slot int, ok bool) {
	for ; s.Parent != nil && s.declared[name] != Global; s, up = s.Parent, up+1 {
		if slot, ok := s.Slots[name]; ok && (!s.Class || up == 0 || name == OwnClass) {
			return up, slot, true
		}
	}
	return 0, 0, false
}

func newScope(parent *Scope) *Scope {
	return &Scope{Parent: parent, Slots: map[string]int{}, declared: map[string]Kind{}, used: map[string]bool{}}
}

func (s *Scope) bind(target *Node) {
	if target == nil {
		return
	}
	switch target.Kind {
	case Name, Param:
		_, bound := s.Slots[target.Text]
		if _, declared := s.declared[target.Text]; !bound && !declared {
			s.Slots[target.Text] = len(s.Slots)
		}
	case Star:
		s.bind(target.A)
	case Tuple, List:
		for _, item := range target.List {
			s.bind(item)
		}
	}
}

// walker is where a walk of the tree stands. It is passed by value.
type walker struct {
	scope     *Scope
	height    int
	inLoop    bool
	inClass   bool
	self      string    // the first parameter of the method that is being walked
	guarded   bool      // within a with, or a try that has a finally
	nonlocals *[]func() // checks that wait until every scope is complete
}

func resolve(module *Node) {
	module.Scope = newScope(nil)
	w := walker{scope: module.Scope, nonlocals: new([]func())}
	w.walk(module.Body...)
	for _, check := range *w.nonlocals {
		check()
	}
}

func (w walker) walk(nodes ...*Node) {
	w.height++
	for _, n := range nodes {
		if n == nil {
			continue
		}
		if w.height > MaxHeight {
			diag.Bail(diag.Limitf(n.Span, "The program chains more than %d operations.", MaxHeight))
		}
		w.scope.Height = max(w.scope.Height, w.height)
		w.check(n)
		w.visit(n)
	}
}

func (w walker) check(n *Node) {
	atTop := w.scope.Parent == nil
	outsideFunction := atTop || w.scope.Class
	switch yields := n.Kind == Yield || n.Kind == YieldFrom; {
	case n.Kind == Star:
		fail(n.Span, "can't use starred expression here")
	case n.Kind == Break && !w.inLoop:
		fail(n.Span, "'break' outside loop")
	case n.Kind == Continue && !w.inLoop:
		fail(n.Span, "'continue' not properly in loop")
	case n.Kind == Return && outsideFunction:
		fail(n.Span, "'return' outside function")
	case n.Kind == Nonlocal && atTop:
		fail(n.Span, "nonlocal declaration not allowed at module level")
	case n.Kind == Alias && n.A == nil && !atTop:
		fail(n.Span, "import * only allowed at module level")
	case yields && outsideFunction:
		fail(n.Span, "'yield' outside function")
	case yields && w.scope.Inline:
		fail(n.Span, "'yield' inside list comprehension")
	case w.inClass && (n.Kind == Name || n.Kind == Attribute) && strings.HasPrefix(n.Text, "__") && !strings.HasSuffix(n.Text, "__"):
		refuse(n.Span, "A class's private name, such as "+n.Text)
	case yields && w.guarded:
		// CPython runs the clean-up when the last reference to the generator goes.
		refuse(n.Span, "A yield within a with statement or a try that has a finally")
	}
}

func (w walker) visit(n *Node) {
	switch n.Kind {
	case Name:
		w.scope.used[n.Text] = true
	case Yield, YieldFrom:
		w.scope.Generator = true
	case Global, Nonlocal:
		w.declare(n)
		return
	case Lambda:
		w.function(n)
		return
	case Class:
		w.class(n)
		return
	case Call:
		if n.A.Kind == Name && n.A.Text == "super" && len(n.List) == 0 && w.self != "" {
			n.List = []*Node{{Kind: Name, Span: n.Span, Text: OwnClass}, {Kind: Name, Span: n.Span, Text: w.self}}
		}
	case ListComp, SetComp, DictComp, GenExpr:
		w.comprehension(n)
		return
	case Walrus:
		scope := w.scope
		for ; scope.Inline; scope = scope.Parent {
			if _, taken := scope.Slots[n.A.Text]; taken {
				fail(n.A.Span, "assignment expression cannot rebind comprehension iteration variable '%s'", n.A.Text)
			}
		}
		scope.bind(n.A)
	case Assign:
		w.scope.bind(&Node{Kind: Tuple, List: n.List})
	case AugAssign, AnnAssign, Delete, For, Def, Alias:
		w.scope.bind(n.A)
	case Handler, With:
		w.scope.bind(n.B)
	}
	w.walk(n.A, n.B, n.C)
	body := w
	body.inLoop = w.inLoop || n.Kind == For || n.Kind == While
	body.guarded = w.guarded || n.Kind == With || n.Kind == Finally
	body.walk(n.Body...)
	for _, item := range n.List {
		if item.Kind == Star {
			item = item.A
		}
		w.walk(item)
	}
	w.walk(n.Else...)
}

func (w walker) declare(n *Node) {
	word := map[Kind]string{Global: "global", Nonlocal: "nonlocal"}[n.Kind]
	for _, name := range n.List {
		if _, bound := w.scope.Slots[name.Text]; bound {
			fail(n.Span, "name '%s' is assigned to before %s declaration", name.Text, word)
		}
		if w.scope.used[name.Text] && w.scope.declared[name.Text] != n.Kind {
			fail(n.Span, "name '%s' is used prior to %s declaration", name.Text, word)
		}
		if w.scope.declared[name.Text] = n.Kind; n.Kind == Nonlocal {
			*w.nonlocals = append(*w.nonlocals, func() {
				if _, _, ok := w.scope.Find(name.Text); !ok {
					fail(n.Span, "no binding for nonlocal '%s' found", name.Text)
				}
			})
		}
	}
}

func (w walker) function(n *Node) {
	n.Scope = newScope(w.scope)
	for _, param := range n.List {
		w.walk(param.A, param.B)
		if _, taken := n.Scope.Slots[param.Text]; taken {
			fail(param.Span, "duplicate argument '%s' in function definition", param.Text)
		}
		n.Scope.bind(param)
	}
	if w.self = ""; w.scope.Class && len(n.List) > 0 {
		w.self = n.List[0].Text
	}
	w.scope, w.inLoop, w.guarded = n.Scope, false, false
	w.walk(n.Body...)
}

func (w walker) class(n *Node) {
	w.walk(n.Else...)
	n.Scope = newScope(w.scope)
	n.Scope.Class, n.Scope.Slots[OwnClass] = true, 0
	w.scope, w.inLoop, w.inClass, w.self = n.Scope, false, true, ""
	w.walk(n.Body...)
	n.Scope.Parent.Height = max(n.Scope.Parent.Height, n.Scope.Height)
}

func (w walker) comprehension(n *Node) {
	w.walk(n.List[0].B) // the first iterable belongs to the enclosing scope
	n.Scope = newScope(w.scope)
	n.Scope.Inline, w.scope = true, n.Scope
	for i, clause := range n.List {
		w.height++
		if n.Scope.bind(clause.A); i > 0 {
			w.walk(clause.B)
		}
		w.walk(clause.A)
		w.walk(clause.List...)
	}
	w.walk(n.A)
	n.Scope.Parent.Height = max(n.Scope.Parent.Height, n.Scope.Height)
}
