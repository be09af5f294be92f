package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (e *env) filter(node *plan.Filter, input *relation) (*relation, error) {
	conditions := node.Conditions
	// A correlated filter looks its rows up.
	if m := e.match(matchKey{node: node}, conditions, plan.ParamSide); e.worthIndexing(input, m.Keys, 1) {
		p, err := e.pairing(m, newRelation(1), input)
		if err != nil {
			return nil, err
		}
		if input, conditions = input.take(p.candidates.find(0)), m.Rest; conditions == nil {
			return input, nil
		}
	}
	input, err := e.withinHeads(input, conditions)
	if err != nil {
		return nil, err
	}
	rows, survivors, err := e.sift(input, conditions)
	if len(rows) == input.rows {
		for c, value := range survivors {
			c.value = value
		}
		return input.extended(), err
	}
	rel := input.take(rows)
	for _, c := range rel.columns {
		c.value = survivors[c.from[0]]
	}
	return rel, err
}

// matching lists the rows that meet every condition.
func (e *env) matching(rel *relation, conditions []*plan.Expr) ([]int32, error) {
	rows, _, err := e.sift(rel, conditions)
	return rows, err
}

// sift is matching. It also gives those rows of the columns that it computed and did not keep, which are likely to be read again.
func (e *env) sift(rel *relation, conditions []*plan.Expr) ([]int32, map[*column]*table.Column, error) {
	inputs, from := rel.inputsOf(conditions...)
	atOnce := slices.ContainsFunc(conditions, func(c *plan.Expr) bool { return c.Has(unsplit) })
	shared := &constants{}
	test := func(rows int, from []*column) ([]int32, error) {
		parts, err := inBatches(e, rows, inputs, from, shared, atOnce, func(b *batch, first int) ([]int32, error) {
			rows, err := b.meeting(conditions)
			return shifted(rows, first), err
		})
		return slices.Concat(parts...), err
	}
	if atOnce || !e.streams(rel.rows) {
		rows, err := test(rel.rows, from)
		return rows, nil, err
	}
	s, err := e.open(rel.rows, from)
	if err != nil {
		return nil, nil, err
	}
	dear := slices.DeleteFunc(slices.Clone(from), func(c *column) bool { return c.quickest().value != nil || c.quickest().picks != nil })
	ranges := s.pieces()
	found := make([][]int32, len(ranges))
	values, err := s.collect(ranges, func(p *piece) ([]*table.Column, error) {
		columns, err := p.columns(from)
		if err != nil {
			return nil, err
		}
		rows, err := test(p.Hi-p.Lo, columns)
		if err != nil {
			return nil, err
		}
		found[p.number] = shifted(rows, p.Lo)
		return each(dear, func(c *column) (*table.Column, error) { return p.known[c.quickest()].Take(rows), nil })
	})
	survivors := map[*column]*table.Column{}
	for i, value := range values {
		survivors[dear[i]] = value
	}
	return slices.Concat(found...), survivors, err
}

// meeting lists the rows that meet every condition. A later one sees only rows that met the earlier.
func (b *batch) meeting(conditions []*plan.Expr) (rows []int32, err error) {
	for i, condition := range conditions {
		holds, err := b.eval(condition)
		if err != nil {
			return nil, err
		}
		picks := trueRows(holds).Rows()
		if len(picks) == 0 {
			return nil, nil
		}
		if b = b.only(picks); i > 0 {
			picks = pick(rows, picks)
		}
		rows = picks
	}
	return rows, nil
}
