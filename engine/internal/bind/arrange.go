package bind

import (
	"slices"
	"sync"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// This file decides where conditions are tested, and in what order tables are joined.

// filtered applies conditions, each as early among the joins as it can go.
func filtered(node plan.Node, conditions []*plan.Expr) plan.Node {
	if join, ok := node.(*plan.Join); ok {
		volatile, steady := split(conditions, func(c *plan.Expr) bool { return c.Has(plan.HasVolatile) })
		if isPlainInner(join) {
			node, steady = arranged(join, steady), nil
		} else {
			node, steady = pushedInto(join, steady)
		}
		conditions = slices.Concat(steady, volatile)
	}
	if len(conditions) == 0 {
		return node
	}
	return &plan.Filter{Input: node, Conditions: conditions}
}

func split[T any](items []T, test func(T) bool) (pass, rest []T) {
	for _, item := range items {
		if test(item) {
			pass = append(pass, item)
		} else {
			rest = append(rest, item)
		}
	}
	return pass, rest
}

func isPlainInner(join *plan.Join) bool {
	return join.Kind == syntax.InnerJoin && join.Params == nil &&
		!slices.ContainsFunc(join.Conditions, func(c *plan.Expr) bool { return c.Has(plan.HasVolatile) })
}

// pushedInto moves conditions into the inputs of a join that must keep its place, and returns those that cannot go.
func pushedInto(join *plan.Join, conditions []*plan.Expr) (_ plan.Node, rest []*plan.Expr) {
	reads := func(side plan.Side) func(*plan.Expr) bool {
		return func(c *plan.Expr) bool { return join.SideOf(c) == side && !c.Has(plan.HasVolatile) }
	}
	pushed := *join
	var left, right []*plan.Expr
	switch join.Kind {
	case syntax.FullJoin:
		rest = conditions
	case syntax.RightJoin:
		right, rest = split(conditions, reads(plan.RightSide))
		left, pushed.Conditions = split(join.Conditions, reads(plan.LeftSide))
	default:
		left, rest = split(conditions, reads(plan.LeftSide))
		right, pushed.Conditions = split(join.Conditions, reads(plan.RightSide))
	}
	if join.Kind == syntax.InnerJoin {
		pushed.Conditions, rest = append(pushed.Conditions, rest...), nil
	}
	pushed.Left, pushed.Right = filtered(join.Left, left), filtered(join.Right, right)
	return &pushed, rest
}

// innerJoins is a tree of inner joins taken apart.
type innerJoins struct {
	inputs     []plan.Node
	inputOf    map[*plan.Expr]int // for each column; those of the first input are left out
	columns    [][]*plan.Expr     // the inverse of inputOf
	conditions []*plan.Expr
	span       diag.Span
}

func (j *innerJoins) collect(node plan.Node) {
	join, ok := node.(*plan.Join)
	if !ok || !isPlainInner(join) {
		j.inputs = append(j.inputs, node)
		return
	}
	j.collect(join.Left)
	for _, column := range join.RightColumns {
		j.inputOf[column] = len(j.inputs)
	}
	j.collect(join.Right)
	j.conditions = append(j.conditions, join.Conditions...)
}

// unjoined lists the inputs that an expression reads, but for those joined already.
func (j *innerJoins) unjoined(e *plan.Expr, joined []bool) (inputs []int, readsJoined bool) {
	plan.Visit([]*plan.Expr{e}, func(part *plan.Expr) bool {
		if input := j.inputOf[part]; part.Op == plan.Column && joined[input] {
			readsJoined = true
		} else if part.Op == plan.Column && !slices.Contains(inputs, input) {
			inputs = append(inputs, input)
		}
		return true
	})
	return inputs, readsJoined
}

// options lists the inputs that an equality ties to those joined so far, else those that any condition does, else the first.
func (j *innerJoins) options(joined []bool, conditions []*plan.Expr) (inputs []int) {
	ties := make([]int, len(joined))
	for _, condition := range conditions {
		if inputs, readsJoined := j.unjoined(condition, joined); len(inputs) == 1 && readsJoined && j.equates(condition, joined) {
			ties[inputs[0]] = 2
		} else if len(inputs) == 1 && readsJoined {
			ties[inputs[0]] = max(ties[inputs[0]], 1)
		}
	}
	strongest := slices.Max(ties)
	for input, tie := range ties {
		if !joined[input] && tie == strongest && (tie > 0 || inputs == nil) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// equates reports whether a condition is an equality with the joined inputs on one side alone.
func (j *innerJoins) equates(condition *plan.Expr, joined []bool) bool {
	return condition.IsEquality() && !slices.ContainsFunc(condition.Args, func(side *plan.Expr) bool {
		inputs, readsJoined := j.unjoined(side, joined)
		return inputs != nil && readsJoined
	})
}

// step joins one more input, with the conditions that can then be tested.
func (j *innerJoins) step(left plan.Node, input int, joined []bool, conditions []*plan.Expr) *plan.JoinStep {
	ready, later := split(conditions, func(c *plan.Expr) bool {
		inputs, _ := j.unjoined(c, joined)
		return inputs == nil || len(inputs) == 1 && inputs[0] == input
	})
	between, own := split(ready, func(c *plan.Expr) bool {
		_, readsJoined := j.unjoined(c, joined)
		return readsJoined
	})
	node := filtered(j.inputs[input], own)
	if left != nil {
		node = &plan.Join{Left: left, Right: node, RightColumns: j.columns[input], Conditions: between, Span: j.span}
	}
	joined = slices.Clone(joined)
	joined[input] = true
	return &plan.JoinStep{Node: node, Next: sync.OnceValue(func() []*plan.JoinStep {
		return mapped(j.options(joined, later), func(next int) *plan.JoinStep { return j.step(node, next, joined, later) })
	})}
}

// arranged offers the orders of some inner joins that make no cross product while a condition could avoid it.
func arranged(top *plan.Join, conditions []*plan.Expr) plan.Node {
	j := &innerJoins{inputOf: map[*plan.Expr]int{}, span: top.Span}
	j.collect(top)
	j.columns, conditions = make([][]*plan.Expr, len(j.inputs)), append(j.conditions, conditions...)
	for column, input := range j.inputOf {
		j.columns[input] = append(j.columns[input], column)
	}
	return &plan.InnerJoins{Inputs: j.inputs, Conditions: conditions, First: j.step(nil, 0, make([]bool, len(j.inputs)), conditions)}
}
