package query

import (
	"maps"
	"slices"
)

// WithoutUnusedWindows is f without the windows whose results its last steps drop. Spark does not compute them, so they sort nothing.
func WithoutUnusedWindows(f *Frame) *Frame { return pruned(f, refsIn(f.Refs()...)) }

// pruned is f, or a frame that has at least its needed columns. It adds to needed what f reads.
func pruned(f *Frame, needed map[*attr]bool) *Frame {
	if len(f.inputs) != 1 || f.step == dedupe || (traitsOf(f.items)|traitsOf(f.keys))&hasLooseName != 0 {
		return f
	}
	var items []*Expr
	var columns []*Column
	dropsWindow := false
	for i, item := range f.items {
		if c := f.Columns[f.kept+i]; needed[c.id] || f.step == group || item.has&hasGenerator != 0 {
			items, columns = append(items, item), append(columns, c)
		} else {
			dropsWindow = dropsWindow || item.has&hasWindow != 0
		}
	}
	maps.Copy(needed, refsIn(slices.Concat(items, f.keys)...))
	if f.step == project && f.kept == 0 && items == nil || len(needed) == 0 {
		return f
	}
	input := pruned(f.inputs[0], needed)
	if input == f.inputs[0] && !dropsWindow {
		return f
	}
	changed := *f
	changed.inputs, changed.items, changed.Columns, changed.roster = []*Frame{input}, items, columns, nil
	switch {
	case f.kept > 0 && items == nil:
		return input
	case f.kept > 0:
		changed.kept, changed.Columns = len(input.Columns), slices.Concat(input.Columns, columns)
	case f.items == nil:
		changed.Columns = input.Columns
	}
	return &changed
}
