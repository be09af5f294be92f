package syntax

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// CUBE doubles the sets with each key, so their number and total size have limits.
const (
	maxGroupingSets = 65535
	maxGroupingKeys = 1 << 20
)

// grouping gathers the keys of a GROUP BY and expands its sets.
type grouping struct {
	*parser
	keys    []Expr
	hasSets bool
}

func (p *parser) groupBy(s *Select) {
	if p.accept("ALL") || p.is("*") && p.endsClause(1) && p.accept("*") {
		s.GroupByAll = true
		return
	}
	g, by := &grouping{parser: p}, &p.tokens[p.at-1]
	items := g.groupingSuffix(s, by, list(p, g.item))
	if p.spark {
		p.refuse("GROUPING SETS after a list of keys, with no comma", "GROUPING", "SETS")
	}
	if !g.hasSets {
		s.GroupBy = g.keys
		return
	}
	sets := [][]int{{}}
	for _, item := range items {
		sets = g.product(sets, item)
	}
	// A key that is written twice is one key: no set may have it both grouped and NULL.
	distinct, indexes := map[string]int{}, make([]int, len(g.keys))
	for i, key := range g.keys {
		text := exprText(key)
		if _, isColumn := key.(*Column); isColumn {
			text = lower(text)
		}
		if _, seen := distinct[text]; !seen {
			distinct[text] = len(s.GroupBy)
			s.GroupBy = append(s.GroupBy, key)
		}
		indexes[i] = distinct[text]
	}
	for _, set := range sets {
		for i, key := range set {
			set[i] = indexes[key]
		}
		slices.Sort(set)
		s.Sets = append(s.Sets, slices.Compact(set))
	}
}

// item reads one item of GROUP BY, and gives the sets that it stands for.
func (g *grouping) item() [][]int {
	var sets [][]int
	switch {
	case g.accept("(", ")"):
		sets = [][]int{{}}
	case g.accept("GROUPING", "SETS"):
		sets = slices.Concat(parenthesizedList(g.parser, g.item)...)
	case g.is("ROLLUP", "("), g.is("CUBE", "("):
		sets = g.expanded(g.next().key, parenthesizedList(g.parser, g.keySet))
	default:
		return [][]int{g.keySet()}
	}
	g.hasSets = true
	return sets
}

// expanded gives the sets of a ROLLUP or a CUBE.
func (g *grouping) expanded(kind string, items [][]int) [][]int {
	sets := [][]int{{}}
	for _, keys := range items {
		if kind == "ROLLUP" {
			sets = append(sets, g.union(sets[len(sets)-1], keys))
		} else {
			sets = g.product(sets, [][]int{{}, keys})
		}
	}
	return sets
}

// keySet reads a key, or several in parentheses.
func (g *grouping) keySet() []int { return g.addKeys(nil, g.expression()) }

func (g *grouping) addKeys(set []int, e Expr) []int {
	if row, ok := e.(*Call); ok && lower(row.Name.Text) == "row" && len(row.Args) > 0 {
		for _, key := range row.Args {
			set = g.addKeys(set, key)
		}
		return set
	}
	g.keys = append(g.keys, e)
	return append(set, len(g.keys)-1)
}

func (g *grouping) product(left, right [][]int) [][]int {
	if len(left)*len(right) > maxGroupingSets {
		g.failSize()
	}
	var sets [][]int
	for _, a := range left {
		for _, b := range right {
			sets = append(sets, g.union(a, b))
		}
	}
	return sets
}

func (g *grouping) union(a, b []int) []int {
	if g.groupingKeys += 1 + len(a) + len(b); g.groupingKeys > maxGroupingKeys {
		g.failSize()
	}
	return append(append([]int{}, a...), b...)
}

func (g *grouping) failSize() {
	diag.Bail(diag.Limitf(g.tokens[g.at-1].Span, "This GROUP BY makes too many grouping sets.").
		Hintf("Use fewer keys in CUBE or ROLLUP, or list the sets that you need with GROUPING SETS."))
}
