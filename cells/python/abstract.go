package python

import (
	"slices"
	"strings"
)

var abcType, abstractMethodType = &Type{Name: "ABC", Module: "abc"}, descriptorType("abstractmethod")

// ABC is the module abc.
func ABC() *Module {
	return NewModule("abc", map[string]Value{"abstractmethod": abstractMethodType}, abcType)
}

// checkConcrete raises an error if t descends from ABC and has an abstract method.
func (t *Type) checkConcrete() {
	var names []string
	for owner := t; t.defined.abstract && owner != nil; owner = owner.parent() {
		for name := range owner.Attrs {
			if attr, _ := t.classAttr(name); TypeOf(attr) == abstractMethodType && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if slices.Sort(names); names != nil {
		Raise(TypeError, "Can't instantiate abstract class %s without an implementation for abstract method%s '%s'", t.Name, pick(len(names) > 1, "s", ""), strings.Join(names, "', '"))
	}
}
