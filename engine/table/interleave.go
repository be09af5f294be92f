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
	out, nulls := make([]T, n), NewBitmap(n)
	for _, part := range parts {
		values, from := Values[T](part.Values), part.Values.nulls
		switch len(values) {
		case 1:
			for _, row := range part.Rows {
				if out[row] = values[0]; from != nil {
					nulls.Set(int(row))
				}
			}
		case n:
			for _, row := range part.Rows {
				if out[row] = values[row]; from.Has(int(row)) {
					nulls.Set(int(row))
				}
			}
		default:
			for at, row := range part.Rows {
				if out[row] = values[at]; from.Has(at) {
					nulls.Set(int(row))
				}
			}
		}
	}
	return New(parts[0].Values.typ, out, nulls)
}
