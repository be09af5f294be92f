package query

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// This file turns steps into the operators that Spark's optimizer would leave. explain.go adds their shuffles and sorts.

// key is an expression by which rows are spread or sorted.
type key struct{ id, text string }

// operator is a node of the plan. Projections, which move no rows, are left out.
type operator struct {
	text   string
	inputs []*operator

	clusters   bool  // it needs equal values of keys in one partition; with no keys, all rows
	keys       []key // or of each input of a join, in sides
	sides      [2][]key
	order      []key // that it needs within each partition
	calls      []string
	makes      map[*attr]bool // of a window: its results, and what is computed from them
	ranks      map[*attr]bool // those that are a bare row_number, rank or dense_rank
	from       *Frame
	groupLimit bool
}

// planner builds a plan.
type planner struct {
	env        *Env
	partitions string
	same       map[*attr]*attr // the column that a renamed one is
	left       int             // steps, since a frame that is read twice is planned twice
}

func (p *planner) keys(f *Frame, exprs []*Expr) []key {
	return Map(exprs, func(e *Expr) key {
		value, direction := e, ""
		if e.Kind == SortKey {
			value, direction = e.Args[0], e.direction(false)
		}
		text := p.text(value) + direction
		if value = value.bare(); value.Kind != Ref {
			return key{fmt.Sprintf("%p %s", f, text), text} // each step computes its own copy
		}
		return key{fmt.Sprintf("%p%s", cmp.Or(p.same[value.column.id], value.column.id), direction), text}
	})
}

func (*planner) text(e *Expr) string {
	return plain(keyWriter(func(c *Expr) string { return c.column.Name }).expr(e))
}

func refsIn(exprs ...*Expr) map[*attr]bool {
	ids := map[*attr]bool{}
	for _, e := range exprs {
		e.walk(func(e *Expr) bool {
			if e.Kind == Ref {
				ids[e.column.id] = true
			}
			return true
		})
	}
	return ids
}

func overlap(a, b map[*attr]bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a)), func(id *attr) bool { return b[id] })
}

// plan gives the operators that make the columns of f that are used.
func (p *planner) plan(f *Frame, used map[*attr]bool) *operator {
	if p.left--; p.left < 0 {
		p.env.Fail(diag.Limitf(diag.Span{}, "The plan is too large to explain."))
	}
	var items []*Expr
	var columns []*Column
	for i, e := range f.allItems() {
		if f.step != written && used[f.Columns[i].id] {
			items, columns = append(items, e), append(columns, f.Columns[i])
		}
	}
	needed := refsIn(slices.Concat(items, f.keys)...)
	if f.items == nil {
		maps.Copy(needed, used)
	}
	op := &operator{from: f}
	for _, input := range f.inputs {
		op.inputs = append(op.inputs, p.plan(input, pick(f.step == combine, refsIn(input.Refs()...), needed)))
	}
	switch f.step {
	case written:
		p.env.Fail(diag.Unsupportedf(diag.Span{}, "explain() of a DataFrame that comes from spark.sql"))
	case scan:
		op.text = "Scan " + f.source.name
	case numbers:
		op.text = "Range " + strings.TrimPrefix(f.word, "range")
	case project:
		return p.windows(f, op.inputs[0], items, columns)
	case filter:
		return p.filter(f, conjuncts(f.keys[0]), op.inputs[0])
	case group, dedupe:
		op.clusters, op.keys = true, p.keys(f, f.keys)
		op.inputs[0] = pick(traitsOf(items)&needsOrder == 0 && f.step == group, unsorted(op.inputs[0]), op.inputs[0])
		return p.windows(f, op, items, columns)
	case sort:
		if f.word == "implied" {
			return op.inputs[0]
		}
		op.order, op.inputs[0] = p.keys(f, f.keys), unsorted(op.inputs[0])
	case join:
		op.inputs = Map(op.inputs, unsorted)
		p.equalities(op, f.keys)
	case shuffle:
		op.keys = p.keys(f, f.keys)
		if below := op.inputs[0]; f.word == "hint" {
			return below
		} else if strings.HasPrefix(f.word, "repartition") && (below.from.step == shuffle || below.from.step == sort) {
			op.inputs = below.inputs
		}
	case alias:
		return op.inputs[0]
	}
	return op
}

// unsorted drops a sort whose order the next operator would lose.
func unsorted(op *operator) *operator {
	if op.from.step == sort {
		return op.inputs[0]
	}
	return op
}

// equalities finds the keys of a join.
func (p *planner) equalities(op *operator, conditions []*Expr) {
	left := refsIn(op.from.inputs[0].Refs()...)
	for _, e := range conditions {
		if e.Func == "and" {
			p.equalities(op, e.Args)
		}
		if e.isEquality() && len(refsIn(e.Args[0])) > 0 && len(refsIn(e.Args[1])) > 0 && overlap(refsIn(e.Args[0]), left) != overlap(refsIn(e.Args[1]), left) {
			for i, k := range p.keys(op.from, e.Args) {
				side := pick(overlap(refsIn(e.Args[i]), left), 0, 1)
				op.sides[side] = append(op.sides[side], k)
			}
		}
	}
}

// windows puts an operator on the input for each window of a step.
func (p *planner) windows(f *Frame, input *operator, items []*Expr, columns []*Column) *operator {
	var added []*operator
	reads := map[*operator]map[*attr]bool{}
	for i, item := range items {
		id, value := columns[i].id, item.bare()
		if value.Kind == Ref && value.column.id != id {
			p.same[id] = cmp.Or(p.same[value.column.id], value.column.id)
		}
		for below := input; below.makes != nil && (value.Kind != Ref || value.column.id != id); below = below.inputs[0] {
			below.makes[id] = overlap(refsIn(item), below.makes)
		}
		eachWindow(item, func(over *Expr) {
			w := over.window()
			op := &operator{from: f, clusters: true, keys: p.keys(f, w.Partition), makes: map[*attr]bool{}, ranks: map[*attr]bool{}}
			op.order = append(slices.Clip(op.keys), p.keys(f, w.Order)...)
			if n := slices.IndexFunc(added, op.isLike); n >= 0 && traitsOf(over.Args)&hasWindow == 0 {
				op = added[n]
			} else {
				added, reads[op] = append(added, op), map[*attr]bool{}
			}
			op.calls, op.makes[id] = append(op.calls, p.text(over.Args[0])), true
			op.ranks[id] = over == value && slices.Contains([]string{"row_number", "rank", "dense_rank"}, over.Args[0].Func)
			if maps.Copy(reads[op], refsIn(over)); traitsOf(over.Args)&hasWindow != 0 {
				reads[op][id] = true
			}
		})
	}
	for _, op := range added {
		input = stacked(op, input, reads[op])
	}
	return input
}

func (op *operator) isLike(other *operator) bool {
	return len(op.keys) == len(other.keys) && slices.EqualFunc(op.order, other.order, sameKey)
}

func sameKey(a, b key) bool { return a.id == b.id }

func within(some, all []key) bool {
	return !slices.ContainsFunc(some, func(k key) bool { return !slices.ContainsFunc(all, func(other key) bool { return sameKey(k, other) }) })
}

// stacked puts a window on an operator. If that is a window whose results it does not read,
// like windows become one, and the one with fewer of the same partition keys goes first.
func stacked(op, below *operator, reads map[*attr]bool) *operator {
	switch {
	case below.makes == nil || overlap(reads, below.makes):
	case op.isLike(below):
		below.calls = append(below.calls, op.calls...)
		maps.Copy(below.makes, op.makes)
		maps.Copy(below.ranks, op.ranks)
		return below
	case len(op.keys) < len(below.keys) && within(op.keys, below.keys):
		below.inputs[0] = stacked(op, below.inputs[0], reads)
		return below
	}
	op.inputs = []*operator{below}
	return op
}

var topRanks = regexp.MustCompile(`^[^<=>!]+(<=|<|==?) *\d{1,3}$`)

func conjuncts(e *Expr) []*Expr {
	if e.Func != "and" {
		return []*Expr{e}
	}
	return slices.Concat(Map(e.Args, conjuncts)...)
}

// filter goes ahead of a sort, and its conditions on partition keys go ahead of a window.
// It also marks a window that Spark cuts short, because only its first ranks are kept.
func (p *planner) filter(f *Frame, conditions []*Expr, below *operator) *operator {
	var early, late []*Expr
	for _, condition := range conditions {
		var refs []*Expr
		condition.walk(func(e *Expr) bool {
			if e.Kind == Ref {
				refs = append(refs, e)
			}
			return true
		})
		if below.from.step == sort || below.makes != nil && condition.has&hasVolatile == 0 && within(p.keys(f, refs), below.keys) {
			early = append(early, condition)
		} else {
			late = append(late, condition)
		}
	}
	if early != nil {
		below.inputs[0] = p.filter(f, early, below.inputs[0])
	}
	if late == nil {
		return below
	}
	onlyRanks := len(below.calls) > 0 && !slices.ContainsFunc(below.calls, func(call string) bool { return !strings.HasSuffix(call, "rank()") && call != "row_number()" })
	below.groupLimit = onlyRanks && slices.ContainsFunc(late, func(e *Expr) bool { return overlap(refsIn(e), below.ranks) && topRanks.MatchString(p.text(e)) })
	return &operator{from: f, text: "Filter " + p.text(All(late...)), inputs: []*operator{below}}
}
