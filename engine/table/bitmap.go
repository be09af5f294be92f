package table

import (
	"math/bits"
	"slices"
)

// Bitmap marks rows. The nil Bitmap marks none.
type Bitmap []uint64

// NewBitmap has room for n rows, none of them marked.
func NewBitmap(n int) Bitmap { return make(Bitmap, (n+63)/64) }

// Has reports whether row is marked.
func (b Bitmap) Has(row int) bool { return b != nil && b[row>>6]>>(row&63)&1 != 0 }

// Next gives the first marked row from lo up to hi, or hi if there is none.
func (b Bitmap) Next(lo, hi int) int {
	for ; b != nil && lo < hi; lo = lo&^63 + 64 {
		if word := b[lo>>6] >> (lo & 63); word != 0 {
			return min(lo+bits.TrailingZeros64(word), hi)
		}
	}
	return hi
}

// Set marks row.
func (b Bitmap) Set(row int) { b[row>>6] |= 1 << (row & 63) }

// Count is the number of marked rows.
func (b Bitmap) Count() int {
	count := 0
	for _, word := range b {
		count += bits.OnesCount64(word)
	}
	return count
}

// Or marks the rows that either marks. It may return b or other itself.
func (b Bitmap) Or(other Bitmap) Bitmap {
	if b == nil {
		return other
	}
	if other == nil {
		return b
	}
	union := make(Bitmap, len(b))
	for i := range union {
		union[i] = b[i] | other[i]
	}
	return union
}

func (b Bitmap) nilIfEmpty() Bitmap {
	if slices.ContainsFunc(b, func(word uint64) bool { return word != 0 }) {
		return b
	}
	return nil
}

// paste marks, from row at on, the rows that from marks.
func (b Bitmap) paste(at int, from Bitmap) {
	first, shift := at>>6, at&63
	for i, word := range from {
		b[first+i] |= word << shift
		if spill := word >> (64 - shift); spill != 0 {
			b[first+i+1] |= spill
		}
	}
}

func (b Bitmap) slice(lo, hi int) Bitmap {
	if b == nil {
		return nil
	}
	part, first, shift := NewBitmap(hi-lo), lo>>6, lo&63
	for i := range part {
		if part[i] = b[first+i] >> shift; first+i+1 < len(b) {
			part[i] |= b[first+i+1] << (64 - shift)
		}
	}
	if rest := (hi - lo) & 63; rest != 0 {
		part[len(part)-1] &= 1<<rest - 1
	}
	return part
}

// Rows lists the marked rows in order. It is never nil.
func (b Bitmap) Rows() []int32 {
	rows := make([]int32, 0, b.Count())
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			rows = append(rows, int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
	return rows
}

// Not marks those of n rows that b does not.
func (b Bitmap) Not(n int) Bitmap {
	others := NewBitmap(n)
	copy(others, b)
	for i := range others {
		others[i] = ^others[i]
	}
	if rest := n & 63; rest != 0 {
		others[len(others)-1] &= 1<<rest - 1
	}
	return others
}
