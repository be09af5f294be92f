package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// concat is table.Concat at the cost of the rows. A few rows cut from a large
// column still carry its whole dictionary, or the items of all its lists.
func concat(parts ...*table.Column) *table.Column {
	if len(parts) == 1 || parts[0].Type().Layout() != table.TextLayout && parts[0].Type().Fields == nil {
		return table.Concat(parts...)
	}
	rows := 0
	for _, part := range parts {
		rows += part.Len()
	}
	parts = slices.Clone(parts)
	for i, part := range parts {
		parts[i] = trimmed(part, 2*rows)
	}
	return table.Concat(parts...)
}

// trimmed drops the strings and the items that a column's rows do not use, if it holds more than most.
func trimmed(c *table.Column, most int) *table.Column {
	switch c.Type().Layout() {
	case table.TextLayout:
		if len(c.Text().Dict) > most {
			return table.New(c.Type(), table.Values[string](c), c.Nulls())
		}
	case table.ListLayout:
		lists, used := c.Lists(), 0
		for _, extent := range lists.Extents {
			used += int(extent.Hi - extent.Lo)
		}
		if lists.Items.Len() <= max(most, 2*used) {
			break
		}
		extents, items := make([]table.Extent, c.Len()), make([]int32, 0, used)
		for row, extent := range lists.Extents {
			extents[row] = table.Extent{Lo: int32(len(items)), Hi: int32(len(items)) + extent.Hi - extent.Lo}
			items = append(items, span(int(extent.Lo), int(extent.Hi))...)
		}
		return table.NewLists(table.Lists{Extents: extents, Items: trimmed(lists.Items.Take(items), 2*used)}, c.Nulls())
	case table.StructLayout:
		fields := slices.Clone(c.Fields())
		for i, field := range fields {
			fields[i] = trimmed(field, most)
		}
		return table.NewStructs(c.Type(), fields, c.Nulls())
	}
	return c
}

func concatEach(parts [][]*table.Column) []*table.Column {
	joined := make([]*table.Column, len(parts))
	for i, columns := range parts {
		joined[i] = concat(columns...)
	}
	return joined
}

// stacked puts the rows of some columns under those of others.
func stacked(above, below []*table.Column) []*table.Column {
	both := make([]*table.Column, len(above))
	for i := range both {
		both[i] = concat(above[i], below[i])
	}
	return both
}
