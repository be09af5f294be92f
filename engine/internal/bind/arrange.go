package bind

import (
	"slices"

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
		conditions = append(steady, volatile...)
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
	conditions []*plan.Expr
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

// next picks the first input that an equality ties to those joined so far, else the first that any condition does, else the first.
func (j *innerJoins) next(joined []bool) int {
	ties := make([]int, len(joined))
	for _, condition := range j.conditions {
		if inputs, readsJoined := j.unjoined(condition, joined); len(inputs) == 1 && readsJoined && condition.IsEquality() {
			ties[inputs[0]] = 2
		} else if len(inputs) == 1 && readsJoined {
			ties[inputs[0]] = max(ties[inputs[0]], 1)
		}
	}
	if strongest := slices.Max(ties); strongest > 0 {
		return slices.Index(ties, strongest)
	}
	return slices.Index(joined, false)
}

// arranged orders inner joins so that no cross product is made while a condition could avoid it.
func arranged(top *plan.Join, conditions []*plan.Expr) (node plan.Node) {
	j := &innerJoins{inputOf: map[*plan.Expr]int{}}
	j.collect(top)
	j.conditions = append(j.conditions, conditions...)
	columns, joined := make([][]*plan.Expr, len(j.inputs)), make([]bool, len(j.inputs))
	for column, input := range j.inputOf {
		columns[input] = append(columns[input], column)
	}
	for range j.inputs {
		input := j.next(joined)
		var ready []*plan.Expr
		ready, j.conditions = split(j.conditions, func(c *plan.Expr) bool {
			inputs, _ := j.unjoined(c, joined)
			return inputs == nil || len(inputs) == 1 && inputs[0] == input
		})
		between, own := split(ready, func(c *plan.Expr) bool {
			_, readsJoined := j.unjoined(c, joined)
			return readsJoined
		})
		right := filtered(j.inputs[input], own)
		if joined[input] = true; node == nil {
			node = right
		} else {
			node = &plan.Join{Left: node, Right: right, RightColumns: columns[input], Conditions: between, Span: top.Span}
		}
	}
	return node
}
