package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// Bitmap marks rows. The nil Bitmap marks none.
type Bitmap []uint64

// NewBitmap has room for n rows, none of them marked.
func NewBitmap(n int) Bitmap { return make(Bitmap, (n+63)/64) }

// Has reports whether row is marked.
func (b Bitmap) Has(row int) bool { return b != nil && b[row>>6]>>(row&63)&1 != 0 }

// Bit is 1 if row is marked, for loops that must not branch. The bitmap is not nil.
func (b Bitmap) Bit(row int) uint64 { return b[row>>6] >> (row & 63) & 1 }

// Unless is all ones unless row is marked, to mask a value by with no branch to mispredict.
func (b Bitmap) Unless(row int) uint64 {
	if b == nil {
		return math.MaxUint64
	}
	return b.Bit(row) - 1
}

// Pack makes one word of a bitmap. Each multiplication gathers the low bits of eight bytes.
func Pack(marks *[64]bool) (word uint64) {
	bytes := (*[64]byte)(unsafe.Pointer(marks))
	for i := range 8 {
		word |= binary.LittleEndian.Uint64(bytes[i*8:]) * 0x0102040810204080 >> 56 << (i * 8 & 63)
	}
	return word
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

// Slice marks those of the rows from lo up to hi, numbered from 0.
func (b Bitmap) Slice(lo, hi int) Bitmap {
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
	rows := make([]int32, b.Count())
	rest := rows
	for i, word := range b {
		own := rest[:bits.OnesCount64(word)]
		for n := range own {
			own[n], word = int32(i<<6+bits.TrailingZeros64(word)), word&(word-1)
		}
		rest = rest[len(own):]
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

// OneIf is 1 or 0. It compiles to no branch.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
