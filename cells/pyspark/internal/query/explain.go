package query

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// stage is an operator with what it needs in place, and how its rows then lie.
type stage struct {
	text   string
	inputs []*stage
	single bool  // all rows are in one partition
	keys   []key // equal values of these are in one partition
	order  []key
}

// Explain writes a model of the physical plan that Spark would start with, given its number of shuffle partitions.
func (env *Env) Explain(f *Frame, partitions string) string {
	p := &planner{env: env, partitions: partitions, same: map[*attr]*attr{}, left: maxSteps + 1}
	var text strings.Builder
	text.WriteString("== Physical Plan (this notebook's model of Spark's plan) ==\n")
	p.stage(p.plan(f, refsIn(f.Refs()...))).write(&text, "", "")
	return text.String()
}

func (s *stage) write(text *strings.Builder, lead, margin string) {
	text.WriteString(lead + s.text + "\n")
	for i, input := range s.inputs {
		last := i == len(s.inputs)-1
		input.write(text, margin+pick(last, "+- ", ":- "), margin+pick(last, "   ", ":  "))
	}
}

func listed(keys []key) string {
	return strings.Join(Map(keys, func(k key) string { return k.text }), ", ")
}

// then is an operator on s that leaves the rows where they are.
func (s *stage) then(text string) *stage {
	return &stage{text: text, inputs: []*stage{s}, single: s.single, keys: s.keys, order: s.order}
}

func (s *stage) exchange(how string, keys []key) *stage {
	return &stage{text: "Exchange " + how, inputs: []*stage{s}, single: how == "SinglePartition", keys: keys}
}

func (p *planner) clustered(s *stage, keys []key) *stage {
	switch {
	case s.single, len(s.keys) > 0 && within(s.keys, keys):
		return s
	case len(keys) == 0:
		return s.exchange("SinglePartition", nil)
	}
	return s.exchange("hashpartitioning("+listed(keys)+", "+p.partitions+")", keys)
}

func (s *stage) sorted(order []key) *stage {
	if len(order) <= len(s.order) && slices.EqualFunc(order, s.order[:len(order)], sameKey) {
		return s
	}
	next := s.then("Sort [" + listed(order) + "]")
	next.order = order
	return next
}

// unordered drops the direction from sort keys.
func unordered(order []key) []key {
	return Map(order, func(k key) key { return key{strings.TrimSuffix(k.id, " DESC"), k.text} })
}

func (p *planner) stage(op *operator) *stage {
	f := op.from
	if op.makes == nil && f.step == limit && op.inputs[0].makes == nil && op.inputs[0].from.step == sort {
		top := p.stage(op.inputs[0].inputs[0]).then(fmt.Sprintf("TakeOrderedAndProject(limit=%d, orderBy=[%s])", f.count, listed(op.inputs[0].order)))
		top.single, top.order = true, op.inputs[0].order
		return top
	}
	inputs := Map(op.inputs, p.stage)
	switch {
	case op.makes != nil:
		return p.window(op, inputs[0])
	case op.clusters:
		return p.aggregate(op, inputs[0])
	case f.step == join:
		return p.join(op, inputs)
	case f.step == sort && f.word == "" && !inputs[0].single:
		return inputs[0].exchange("rangepartitioning("+listed(op.order)+", "+p.partitions+")", unordered(op.order)).sorted(op.order)
	case f.step == sort:
		return inputs[0].sorted(op.order)
	case f.step == shuffle:
		return p.shuffle(op, inputs[0])
	case f.step == limit, f.step == offset:
		cut := inputs[0].then(fmt.Sprint(pick(f.step == limit, "Limit ", "Offset "), f.count))
		cut.single = true
		return cut
	case f.step == combine && f.word != "UNION ALL":
		p.env.Fail(diag.Unsupportedf(diag.Span{}, "explain() of %s", f.word))
	case f.step == combine:
		return &stage{text: "Union", inputs: inputs}
	case f.step == filter:
		return inputs[0].then(op.text)
	}
	return &stage{text: op.text}
}

func (p *planner) window(op *operator, s *stage) *stage {
	spec := "[" + listed(op.keys) + "], [" + listed(op.order[len(op.keys):]) + "]"
	if op.groupLimit && len(op.keys) == 0 && slices.Equal(op.calls, []string{"row_number()"}) {
		s = s.then("TakeOrderedAndProject(orderBy=[" + listed(op.order) + "])")
		s.single, s.order = true, op.order
	} else if op.groupLimit {
		if p.clustered(s, op.keys) != s {
			s = s.sorted(op.order).then("WindowGroupLimit " + spec + ", Partial")
		}
		s = p.clustered(s, op.keys).sorted(op.order).then("WindowGroupLimit " + spec + ", Final")
	}
	return p.clustered(s, op.keys).sorted(op.order).then("Window [" + strings.Join(op.calls, ", ") + "], " + spec)
}

func (p *planner) aggregate(op *operator, s *stage) *stage {
	f, sorts := op.from, false
	var distinct []key
	for _, c := range f.Columns {
		sorts = sorts || f.step == dedupe && !IsFixedSize(c.Type) && !refsIn(f.keys...)[c.id]
	}
	for _, item := range f.allItems() {
		item.walk(func(e *Expr) bool {
			if e.IsAggregate() && e.Kind == Form && strings.Contains(strings.ToUpper(e.Parts[0]), "DISTINCT") {
				distinct = p.keys(f, e.Args)
			}
			holdsValue := slices.Contains([]string{"min", "max", "first", "last", "min_by", "max_by"}, e.Func)
			sorts = sorts || holdsValue && e.Args[0].Kind == Ref && !IsFixedSize(e.Args[0].column.Type)
			return true
		})
	}
	pass := func(s *stage, keys []key, mode string) *stage {
		if sorts {
			return s.sorted(keys).then("SortAggregate(keys=[" + listed(keys) + "]), " + mode)
		}
		s = s.then("HashAggregate(keys=[" + listed(keys) + "]), " + mode)
		s.order = nil
		return s
	}
	if wide := append(slices.Clip(op.keys), distinct...); distinct != nil {
		s = pass(p.clustered(pass(s, wide, "Partial"), wide), wide, "Merge")
	}
	return pass(p.clustered(pass(s, op.keys, "Partial"), op.keys), op.keys, "Final")
}

// join takes a side's size to be unknown, as that of createDataFrame is, so only a hint has it broadcast.
func (p *planner) join(op *operator, sides []*stage) *stage {
	detail := " [" + listed(op.sides[0]) + "], [" + listed(op.sides[1]) + "], " + op.from.word
	small := slices.IndexFunc(sides, func(s *stage) bool { return s.text == "BroadcastExchange" })
	switch {
	case small >= 0:
		large := sides[1-small]
		name := pick(op.sides[0] == nil, "BroadcastNestedLoopJoin", "BroadcastHashJoin")
		return &stage{text: name + detail, inputs: sides, single: large.single, keys: large.keys, order: large.order}
	case op.sides[0] == nil:
		return &stage{text: pick(op.from.word == innerJoin, "CartesianProduct", "BroadcastNestedLoopJoin"), inputs: sides}
	}
	for i, keys := range op.sides {
		if !slices.EqualFunc(sides[i].keys, keys, sameKey) {
			sides[i] = sides[i].exchange("hashpartitioning("+listed(keys)+", "+p.partitions+")", keys)
		}
		sides[i] = sides[i].sorted(keys)
	}
	kept := pick(op.from.word == fullJoin, nil, op.sides[pick(op.from.word == rightJoin, 1, 0)])
	return &stage{text: "SortMergeJoin" + detail, inputs: sides, keys: kept, order: kept}
}

func (p *planner) shuffle(op *operator, s *stage) *stage {
	f := op.from
	count := pick(f.count > 0, strconv.Itoa(f.count), p.partitions)
	switch {
	case f.word == "broadcast":
		return s.then("BroadcastExchange")
	case f.word == "coalesce":
		return &stage{text: "Coalesce " + count, inputs: []*stage{s}, single: f.count == 1}
	case f.count == 0 && f.word == "repartition" && slices.EqualFunc(s.keys, op.keys, sameKey):
		return s
	case f.count == 1:
		return s.exchange("SinglePartition", nil)
	case len(op.keys) == 0:
		return s.exchange("RoundRobinPartitioning("+count+")", nil)
	}
	return s.exchange(pick(f.word == "repartition", "hash", "range")+"partitioning("+listed(op.keys)+", "+count+")", op.keys)
}
