package table

import "slices"

// Part is the values of some rows of a column.
type Part struct {
	Values *Column // one value for them all, one for each, or one for every row of the column
	Rows   []int32
}

// Interleave makes a column of n rows from two or more parts of one type, which have each row once between them.
func Interleave(n int, parts []Part) *Column {
	first := parts[0].Values
	if !slices.ContainsFunc(parts, func(p Part) bool { return p.Values.IsWide() }) {
		switch first.data.(type) {
		case flat[int64]:
			return scatter[int64](n, parts)
		case flat[float64]:
			return scatter[float64](n, parts)
		}
	}
	columns, sources, total := make([]*Column, len(parts)), make([]int32, n), int32(0)
	for i, part := range parts {
		if columns[i] = part.Values; part.Values.rows == n {
			columns[i] = part.Values.Take(part.Rows)
		}
		step := int32(min(columns[i].rows-1, 1))
		for at, row := range part.Rows {
			sources[row] = total + int32(at)*step
		}
		total += int32(columns[i].rows)
	}
	return Concat(columns...).Take(sources)
}

func scatter[T int64 | float64](n int, parts []Part) *Column {
	var out []T
	typ, nulls := parts[0].Values.typ, NewBitmap(n)
	// A part that has every row is copied, and the others are written over it.
	if at := slices.IndexFunc(parts, func(p Part) bool { return p.Values.rows == n }); at >= 0 {
		out = slices.Clone(Values[T](parts[at].Values))
		copy(nulls, parts[at].Values.nulls)
		parts = slices.Concat(parts[:at], parts[at+1:])
	} else {
		out = make([]T, n)
	}
	anyNull := nulls.nilIfEmpty() != nil
	for _, part := range parts {
		if part.Values.rows == n {
			part.Values = part.Values.Take(part.Rows)
		}
		values, from := Values[T](part.Values), part.Values.nulls
		last := len(values) - 1
		for at, row := range part.Rows {
			out[row] = values[min(at, last)]
		}
		if !anyNull && from == nil {
			continue
		}
		for at, row := range part.Rows {
			if nulls[row>>6] &^= 1 << (row & 63); from.Has(min(at, last)) {
				nulls.Set(int(row))
			}
		}
	}
	return New(typ, out, nulls)
}
