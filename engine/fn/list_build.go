package fn

import (
	"cmp"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// listExtents lays out one list for each row without a NULL. fill adds a row's items, and gives the count of all so far.
func listExtents(in batch, fill func(row int) (end int, err error)) ([]table.Extent, error) {
	extents, nulls, start := make([]table.Extent, in.rows), in.nulls(), int32(0)
	for i := range extents {
		if nulls.Has(i) {
			continue
		}
		end, err := fill(i)
		if err = cmp.Or(err, CheckListSize(int64(end))); err != nil {
			return nil, err
		}
		extents[i], start = table.Extent{Lo: start, Hi: int32(end)}, int32(end)
	}
	return extents, nil
}

// maxListItems is the most items that the lists of one batch may hold.
const maxListItems = 1 << 28

// CheckListSize refuses more items than the lists of one batch may hold.
func CheckListSize(items int64) error {
	if items > maxListItems {
		return diag.Limitf(diag.Span{}, "The lists would hold more than %d items.", maxListItems)
	}
	return nil
}

// valueLists makes lists of the values that add appends for each row.
func valueLists[T table.Scalar](in batch, item table.Type, add func(items []T, row int) ([]T, error)) (*table.Column, error) {
	var items []T
	extents, err := listExtents(in, func(i int) (end int, err error) {
		items, err = add(items, i)
		return len(items), err
	})
	if err != nil {
		return nil, err
	}
	return table.NewLists(table.Lists{Extents: extents, Items: table.New(item, items, nil)}, in.nulls()), nil
}

func textLists(in batch, parts func(row int) ([]string, error)) (*table.Column, error) {
	return valueLists(in, kText.Type(), func(items []string, i int) ([]string, error) {
		more, err := parts(i)
		return append(items, more...), err
	})
}

// pickedLists makes lists of the rows of items that add appends for each row.
func pickedLists(in batch, items *table.Column, add func(picks []int32, row int) ([]int32, error)) (*table.Column, error) {
	var picks []int32
	extents, err := listExtents(in, func(i int) (end int, err error) {
		picks, err = add(picks, i)
		return len(picks), err
	})
	if err != nil {
		return nil, err
	}
	return table.NewLists(table.Lists{Extents: extents, Items: items.Take(picks)}, in.nulls()), nil
}

func appendExtent(picks []int32, extent table.Extent) []int32 {
	for item := extent.Lo; item < extent.Hi; item++ {
		picks = append(picks, item)
	}
	return picks
}

// rearranged makes each list of the first argument anew, in the order that arrange leaves its items.
func rearranged(in batch, arrange func(items []int32, row int) error) (*table.Column, error) {
	lists := in.args[0].Lists()
	return pickedLists(in, lists.Items, func(picks []int32, i int) ([]int32, error) {
		all := appendExtent(picks, lists.Extents[i])
		return all, arrange(all[len(picks):], i)
	})
}

// usedItems is a column's lists without the items that no row holds, on which nothing may fail.
func usedItems(c *table.Column) (table.Lists, error) {
	used, err := rearranged(batch{c.Type(), c.Len(), []*table.Column{c}}, func([]int32, int) error { return nil })
	if err != nil {
		return table.Lists{}, err
	}
	return used.Lists(), nil
}
