package sparkfn

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// The engine has no map type. A map of constant keys that is at once asked for one of them is a CASE.

// entries are those of a map that is written out.
type entries struct{ keys, values []Value }

func writtenMap(c *Call) Value {
	name := "map(" + names(c.Args) + ")"
	if len(c.Args) == 0 || len(c.Args)%2 == 1 {
		c.unsupported("a map of %d arguments", len(c.Args))
	}
	var keys, values []Value
	for pair := range slices.Chunk(c.Args, 2) {
		keys, values = append(keys, pair[0]), append(values, pair[1])
	}
	keys, _ = c.unify(name, keys...)
	values, common := c.unify(name, values...)
	seen := map[string]bool{}
	for _, key := range keys {
		known := c.constant(c.Firm(key))
		if known == nil || !key.Type.IsAtomic() || key.Type.IsFloat() && (known.String(0) == "-0.0" || math.IsNaN(known.Floats()[0])) || seen[known.String(0)] {
			c.unsupported("a map whose keys are not distinct constants")
		}
		seen[known.String(0)] = true
	}
	v := c.null(common).named("%s", name)
	v.entries = &entries{keys, values}
	return v
}

// valueAt is a map's value for a key, or NULL.
func (c *Call) valueAt(m, key Value) Value {
	keys, values := m.entries.keys, m.entries.values
	if key.Type.Kind != keys[0].Type.Kind && key.Type.Kind != table.Null && (!key.Type.IsIntegral() || !keys[0].Type.IsIntegral()) {
		c.unsupported("looking up a %s in a map whose keys are %s", key.Type.SQL(), keys[0].Type.SQL())
	}
	var branches strings.Builder
	for i := range keys {
		fmt.Fprintf(&branches, " WHEN #%d THEN #%d", 2+i, 2+len(keys)+i)
	}
	return c.sql(m.Type, "CASE #1"+branches.String()+" END", slices.Concat([]Value{key}, keys, values)...)
}

func elementOrValue(c *Call) Value {
	if c.Args[0].entries != nil {
		return c.valueAt(c.Args[0], c.Args[1])
	}
	return c.by(Rule{Params: "array, small", Build: elementAt})
}
