package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

func (b *batch) sets(variable *plan.Expr) bool { return slices.Contains(b.variables, variable) }

// body computes a lambda once for each owner, which is a row of the batch, with its variables set to values.
func (b *batch) body(call *plan.Expr, owners []int32, values ...*table.Column) (*table.Column, error) {
	if len(owners) == 0 {
		return table.Empty(call.Args[1].Type), nil
	}
	inner := &batch{env: b.env, constants: b.constants, rows: len(owners), known: map[*plan.Expr]*table.Column{}, parent: b, picks: owners, variables: call.Variables}
	for i, variable := range call.Variables {
		inner.known[variable] = values[i]
	}
	if err := b.pool.Err(); err != nil {
		return nil, err
	}
	return inner.eval(call.Args[1])
}

// eachItem computes a Transform or a Select, over the items of all the rows at once.
func (b *batch) eachItem(call *plan.Expr) (*table.Column, error) {
	list, err := b.eval(call.Args[0])
	if err != nil {
		return nil, err
	}
	lists, total := list.Lists(), int64(0)
	for row, extent := range lists.Extents {
		if !list.IsNull(row) {
			total += int64(extent.Hi - extent.Lo)
		}
	}
	if err := fn.CheckListSize(total); err != nil {
		return nil, err
	}
	owners, picks, places := make([]int32, 0, total), make([]int32, 0, total), make([]int64, 0, total)
	for row, extent := range lists.Extents {
		for item := extent.Lo; item < extent.Hi && !list.IsNull(row); item++ {
			owners, picks, places = append(owners, int32(row)), append(picks, item), append(places, int64(item-extent.Lo)+1)
		}
	}
	items := lists.Items.Take(picks)
	values, err := b.body(call, owners, items, table.New(table.BigInt.Type(), places, nil))
	if err != nil {
		return nil, err
	}
	if call.Op == plan.Select {
		kept := trueRows(values).Rows()
		owners, values = pick(owners, kept), items.Take(kept)
	}
	extents := make([]table.Extent, b.rows)
	for item, row := range owners {
		if extents[row].Hi == 0 {
			extents[row].Lo = int32(item)
		}
		extents[row].Hi = int32(item) + 1
	}
	return table.NewLists(table.Lists{Extents: extents, Items: values}, list.Nulls()), nil
}

// reduce takes all the lists a step at a time. A row drops out when its list ends.
func (b *batch) reduce(call *plan.Expr) (*table.Column, error) {
	list, err := b.eval(call.Args[0])
	if err != nil {
		return nil, err
	}
	lists, open := list.Lists(), list.Nulls().Not(b.rows).Rows()
	itemsAt := func(step int32) *table.Column {
		picks := make([]int32, len(open))
		for i, row := range open {
			picks[i] = lists.Extents[row].Lo + step
		}
		return lists.Items.Take(picks)
	}
	var (
		soFar *table.Column // of the open rows
		step  int32
	)
	switch {
	case len(open) == 0:
		return table.Nulls(call.Type, b.rows), nil
	case len(call.Args) > 2:
		soFar, err = b.only(open).eval(call.Args[2])
	case slices.ContainsFunc(open, func(row int32) bool { return lists.Extents[row].Lo == lists.Extents[row].Hi }):
		err = diag.Invalidf(call.Span, "An empty list cannot be reduced.").Hintf("Give a value to start from, after the lambda.")
	default:
		soFar, err = fn.Cast(itemsAt(0), call.Type, false)
		step++
	}
	ended, count, sources := []*table.Column{}, int32(0), slices.Repeat([]int32{-1}, b.rows)
	for ; err == nil; step++ {
		var going, done []int32
		for i, row := range open {
			if extent := lists.Extents[row]; extent.Lo+step < extent.Hi {
				going = append(going, int32(i))
			} else {
				sources[row], done = count, append(done, int32(i))
				count++
			}
		}
		if done != nil {
			ended, soFar, open = append(ended, soFar.Take(done)), soFar.Take(going), pick(open, going)
		}
		if going == nil {
			return table.Concat(ended...).Take(sources), nil
		}
		soFar, err = b.body(call, open, soFar, itemsAt(step), table.Value(table.BigInt.Type(), int64(step)+1).Repeat(0, len(open)))
	}
	return nil, err
}
