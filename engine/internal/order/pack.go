package order

import (
	"math/bits"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
)

// packer reads the keys of rows as one string of bits.
type packer struct {
	lanes   []lane
	levels  []Level // of each bit
	rowBits int
}

func newPacker(pool par.Pool, n int, keys []Key) packer {
	p := packer{rowBits: bits.Len(uint(n))}
	for _, key := range keys {
		p.lanes = appendLanes(pool, p.lanes, key)
	}
	for i := range p.lanes {
		l := &p.lanes[i]
		if l.level == Partition {
			*l = densified(pool, n, *l)
		}
		p.levels = append(p.levels, slices.Repeat([]Level{l.level}, l.bits)...)
	}
	return p
}

// keyBits is the room that a word has beside a row number.
func (p *packer) keyBits() int { return 64 - p.rowBits }

// bitsUpTo counts the bits of the keys up to a level.
func (p *packer) bitsUpTo(level Level) int {
	count, _ := slices.BinarySearch(p.levels, level+1)
	return count
}

// field is where some bits of a lane's codes lie in a word.
type field struct {
	flip, mask uint64
	turn       int
}

func (f field) of(code uint64) uint64 { return bits.RotateLeft64(code^f.flip, f.turn) & f.mask }

// pack fills words with so many of the rows' key bits from a bit on, and with their numbers.
func (p *packer) pack(words []uint64, rows []int32, from, width int) {
	words = words[:len(rows)]
	for i, row := range rows {
		words[i] = uint64(row)
	}
	laneEnd := 0
	for i := range p.lanes {
		l := &p.lanes[i]
		lo, hi := max(laneEnd, from), min(laneEnd+l.bits, from+width)
		if laneEnd += l.bits; lo >= hi {
			continue
		}
		f := field{flip: l.flip, mask: lowBits(hi-lo) << (64 - (hi - from)), turn: 64 - (laneEnd - from)}
		l.put(words, rows, f)
		if nulls := l.nulls; nulls != nil {
			for i, row := range rows {
				words[i] &^= f.mask & -nulls.Bit(int(row))
			}
		}
	}
}

// packBlocks hands on the words of some positions, a block at a time.
// If rows is nil, each position's row is its own number, and a stride above 1 takes a sample.
func (p *packer) packBlocks(positions par.Range, stride int, rows []int32, from, width int, use func(words []uint64)) {
	words, numbers := make([]uint64, packBlock), make([]int32, packBlock)
	for lo := positions.Lo; lo < positions.Hi; lo += stride * packBlock {
		block := numbers[:min(packBlock, (positions.Hi-lo+stride-1)/stride)]
		if rows != nil {
			block = rows[lo : lo+len(block)]
		} else {
			countFrom(block, lo, stride)
		}
		p.pack(words, block, from, width)
		use(words[:len(block)])
	}
}

func countFrom(rows []int32, first, stride int) []int32 {
	for i := range rows {
		rows[i] = int32(first + i*stride)
	}
	return rows
}
