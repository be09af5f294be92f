package table

import (
	"slices"
	"sync/atomic"

	"github.com/windownotebook/window-notebook/engine/internal/par"
)

// vector is the storage of one layout, without its NULLs.
type vector interface {
	slice(lo, hi int) vector
	take(rows []int32) (taken vector, sawNegative bool)
	repeat(n int) vector // of a single row
	concat(parts []*Column) vector
}

// Take is the column of the given rows, in that order. A negative row gives NULL.
func (c *Column) Take(rows []int32) *Column {
	data, sawNegative := c.data.take(rows)
	var nulls Bitmap
	if sawNegative || c.nulls != nil {
		nulls = takeNulls(c.nulls, rows)
	}
	taken := newColumn(c.typ, len(rows), nulls, data)
	taken.constant = c.constant && !sawNegative
	return taken
}

func takeNulls(from Bitmap, rows []int32) Bitmap {
	nulls := NewBitmap(len(rows))
	par.Pool{}.For(len(rows), func(lo, hi int) {
		for ; lo < hi; lo += 64 {
			nulls[lo>>6] = nullWord(from, rows[lo:min(lo+64, hi)])
		}
	})
	return nulls
}

// nullWord marks those of up to 64 rows that are negative, or that from marks.
func nullWord(from Bitmap, rows []int32) uint64 {
	var isNull [64]bool
	for i, row := range rows {
		if at := uint(row >> 6); at < uint(len(from)) {
			isNull[i&63] = from[at]&(1<<(row&63)) != 0
		} else {
			isNull[i&63] = row < 0
		}
	}
	return Pack(&isNull)
}

func takeAll(columns []*Column, rows []int32) []*Column {
	taken := make([]*Column, len(columns))
	for i, column := range columns {
		taken[i] = column.Take(rows)
	}
	return taken
}

// Concat joins one or more columns of the same type end to end.
func Concat(parts ...*Column) *Column {
	if len(parts) == 1 {
		return parts[0]
	}
	starts := startsOf(parts)
	rows := starts[len(parts)]
	if typ := parts[0].typ; typ.Layout() == TextLayout || typ.Fields != nil {
		// A few rows cut from a large column still carry its whole dictionary, or the items of all its lists.
		parts = slices.Clone(parts)
		for i, part := range parts {
			parts[i] = trimmed(part, 2*rows)
		}
	}
	var nulls Bitmap
	if slices.ContainsFunc(parts, func(part *Column) bool { return part.nulls != nil }) {
		nulls = NewBitmap(rows)
		for i, part := range parts {
			nulls.paste(starts[i], part.nulls)
		}
	}
	widest := parts[max(slices.IndexFunc(parts, (*Column).IsWide), 0)]
	return newColumn(widest.typ, rows, nulls, widest.data.concat(parts))
}

// trimmed drops the strings and the items that a column's rows do not use, if it holds more than most.
func trimmed(c *Column, most int) *Column {
	switch c.Type().Layout() {
	case TextLayout:
		if len(c.Text().Dict) > most {
			return New(c.Type(), Values[string](c), c.Nulls())
		}
	case ListLayout:
		lists, used := c.Lists(), 0
		for _, extent := range lists.Extents {
			used += int(extent.Hi - extent.Lo)
		}
		if lists.Items.Len() <= max(most, 2*used) {
			break
		}
		extents, items := make([]Extent, c.Len()), make([]int32, 0, used)
		for row, extent := range lists.Extents {
			extents[row] = Extent{Lo: int32(len(items)), Hi: int32(len(items)) + extent.Hi - extent.Lo}
			for item := extent.Lo; item < extent.Hi; item++ {
				items = append(items, item)
			}
		}
		return NewLists(Lists{Extents: extents, Items: trimmed(lists.Items.Take(items), 2*used)}, c.Nulls())
	case StructLayout:
		fields := slices.Clone(c.Fields())
		for i, field := range fields {
			fields[i] = trimmed(field, most)
		}
		return NewStructs(c.Type(), fields, c.Nulls())
	}
	return c
}

// startsOf gives the row at which each part starts, and last the total.
func startsOf(parts []*Column) []int {
	starts := make([]int, len(parts)+1)
	for i, part := range parts {
		starts[i+1] = starts[i] + part.rows
	}
	return starts
}

func gather[T any](values []T, rows []int32) ([]T, bool) {
	taken := make([]T, len(rows))
	var sawNegative atomic.Bool
	par.Pool{}.For(len(rows), func(lo, hi int) {
		out, signs := taken[lo:hi], int32(0)
		for i, row := range rows[lo:hi] {
			if signs |= row; row >= 0 {
				out[i] = values[row]
			}
		}
		if signs < 0 {
			sawNegative.Store(true)
		}
	})
	return taken, sawNegative.Load()
}

type flat[T Scalar] []T

func (f flat[T]) slice(lo, hi int) vector { return f[lo:hi:hi] }

func (f flat[T]) repeat(n int) vector { return slices.Repeat(f, n) }

func (f flat[T]) take(rows []int32) (vector, bool) {
	taken, sawNegative := gather(f, rows)
	return flat[T](taken), sawNegative
}

func (flat[T]) concat(parts []*Column) vector {
	starts := startsOf(parts)
	joined := make(flat[T], starts[len(parts)])
	copyPart := func(i int) { copy(joined[starts[i]:], Values[T](parts[i])) }
	if len(joined) > (par.Pool{}).Grain() {
		par.Each(len(parts), copyPart)
		return joined
	}
	for i := range parts {
		copyPart(i)
	}
	return joined
}

func (t Text) slice(lo, hi int) vector { return Text{t.Codes[lo:hi:hi], t.Dict} }

func (t Text) repeat(n int) vector { return Text{slices.Repeat(t.Codes, n), t.Dict} }

func (t Text) take(rows []int32) (vector, bool) {
	codes, sawNegative := gather(t.Codes, rows)
	return Text{codes, t.Dict}, sawNegative
}

func (Text) concat(parts []*Column) vector {
	type identity struct {
		first *string
		size  int
	}
	joined := Text{Codes: make([]uint32, 0, startsOf(parts)[len(parts)])}
	offsets := map[identity]uint32{} // parts often share a dictionary
	for _, part := range parts {
		text := part.Text()
		if len(text.Codes) == 0 {
			continue
		}
		id := identity{&text.Dict[0], len(text.Dict)}
		offset, seen := offsets[id]
		if !seen {
			offset = uint32(len(joined.Dict))
			offsets[id] = offset
			joined.Dict = appendShared(joined.Dict, text.Dict)
		}
		for _, code := range text.Codes {
			joined.Codes = append(joined.Codes, code+offset)
		}
	}
	return NewText(joined, nil).data
}

// appendShared appends, but copies nothing until there is a second slice.
func appendShared(dict, more []string) []string {
	if dict == nil {
		return slices.Clip(more)
	}
	return append(dict, more...)
}

func (l Lists) slice(lo, hi int) vector { return Lists{l.Extents[lo:hi:hi], l.Items} }

func (l Lists) repeat(n int) vector { return Lists{slices.Repeat(l.Extents, n), l.Items} }

func (l Lists) take(rows []int32) (vector, bool) {
	extents, sawNegative := gather(l.Extents, rows)
	return Lists{extents, l.Items}, sawNegative
}

func (Lists) concat(parts []*Column) vector {
	var (
		extents []Extent
		items   []*Column
		total   int32
	)
	offsets := map[*Column]int32{}
	for _, part := range parts {
		lists := part.Lists()
		offset, seen := offsets[lists.Items]
		if !seen {
			offset, offsets[lists.Items] = total, total
			items, total = append(items, lists.Items), total+int32(lists.Items.rows)
		}
		for _, extent := range lists.Extents {
			extents = append(extents, Extent{extent.Lo + offset, extent.Hi + offset})
		}
	}
	return Lists{extents, Concat(items...)}
}

type structs []*Column

func (s structs) slice(lo, hi int) vector {
	part := make(structs, len(s))
	for i, field := range s {
		part[i] = field.Slice(lo, hi)
	}
	return part
}

func (s structs) repeat(n int) vector {
	repeated := make(structs, len(s))
	for i, field := range s {
		repeated[i] = field.Repeat(0, n)
	}
	return repeated
}

func (s structs) take(rows []int32) (vector, bool) {
	return structs(takeAll(s, rows)), len(rows) > 0 && slices.Min(rows) < 0
}

func (s structs) concat(parts []*Column) vector {
	joined := make(structs, len(s))
	for i := range joined {
		fields := make([]*Column, len(parts))
		for j, part := range parts {
			fields[j] = part.Fields()[i]
		}
		joined[i] = Concat(fields...)
	}
	return joined
}
