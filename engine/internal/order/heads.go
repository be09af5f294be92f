package order

import (
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	mostHeads   = 1024 // a row that enters a partition's leaders costs up to so many moves
	sampleEvery = 17   // rows; then the heads hold about so many times the rows asked for
)

// Heads sorts only the first rows of each partition: at least its first k groups of peers, whole. It also gives the
// positions that those rows have in the full order. It reports false where a full sort would be no slower, or once cancelled.
func Heads(pool par.Pool, n, k int, keys ...Key) (heads Sorted, positions []int32, ok bool) {
	if n <= pool.Grain() || k > mostHeads {
		return heads, nil, false
	}
	s := sieve{packer: newPacker(pool, n, keys), shares: pool.Shares(n), k: k}
	s.partitionBits, s.width = s.bitsUpTo(Partition), min(s.bitsUpTo(Peer), s.keyBits())
	if s.partitionBits >= min(s.width, s.rowBits) || 2*k<<s.partitionBits > n {
		return heads, nil, false
	}
	rows, sizes := s.within(s.limits(n >= 16*sampleEvery*k<<s.partitionBits))
	heads, positions = s.sortRows(pool, len(rows), rows), make([]int32, len(rows))
	if pool.Err() != nil { // the breaks mean nothing
		return Sorted{}, nil, false
	}
	var next, partitionEnd int32
	sizes = slices.DeleteFunc(sizes, func(size int32) bool { return size == 0 })
	for i, differs := range heads.Breaks {
		if differs == Partition {
			next, partitionEnd, sizes = partitionEnd, partitionEnd+sizes[0], sizes[1:]
		}
		positions[i], next = next, next+1
	}
	return heads, positions, true
}

// sieve reads each row's key as far as one word holds its partition and its peers.
type sieve struct {
	packer
	shares                  []par.Range
	k, partitionBits, width int
}

// limits gives each partition a word that k groups of peers do not exceed, from all its rows or from a sample.
func (s *sieve) limits(sample bool) []uint64 {
	leaders, stride := make([][]uint64, len(s.shares)), 1 // the k least keys of each partition
	if sample {
		stride = sampleEvery
	}
	par.Each(len(s.shares), func(i int) {
		own := slices.Repeat([]uint64{math.MaxUint64}, s.k<<s.partitionBits)
		s.packBlocks(s.shares[i], stride, nil, 0, s.width, func(words []uint64) { s.admit(own, words) })
		leaders[i] = own
	})
	for _, others := range leaders[1:] {
		s.admit(leaders[0], others)
	}
	limits := make([]uint64, 1<<s.partitionBits)
	for partition := range limits {
		limits[partition] = leaders[0][(partition+1)*s.k-1]
	}
	return limits
}

func (s *sieve) admit(leaders, words []uint64) {
	k, partitionBits, rowMask := s.k, s.partitionBits, lowBits(s.rowBits)
	for _, word := range words {
		end := (int(topBits(word, partitionBits)) + 1) * k
		if word |= rowMask; word >= leaders[end-1] {
			continue
		}
		own, at := leaders[end-k:end], k-1
		for at > 0 && own[at-1] > word {
			at--
		}
		if at == 0 || own[at-1] != word {
			for ; at < k; at++ {
				own[at], word = word, own[at]
			}
		}
	}
}

// within lists the rows that do not exceed their partitions' limits, and counts all the rows of each partition.
func (s *sieve) within(limits []uint64) (rows, sizes []int32) {
	kept, counted := make([][]int32, len(s.shares)), make([][]int32, len(s.shares))
	par.Each(len(s.shares), func(i int) {
		rows, counts, partitionBits, rowMask := []int32{}, make([]int32, len(limits)), s.partitionBits, lowBits(s.rowBits)
		s.packBlocks(s.shares[i], 1, nil, 0, s.width, func(words []uint64) {
			room, next := slices.Grow(rows, len(words))[:len(rows)+len(words)], len(rows)
			for _, word := range words {
				partition := topBits(word, partitionBits)
				counts[partition]++
				room[next] = int32(word & rowMask)
				next += table.OneIf(word <= limits[partition])
			}
			rows = room[:next]
		})
		kept[i], counted[i] = rows, counts
	})
	for _, counts := range counted[1:] {
		for partition, count := range counts {
			counted[0][partition] += count
		}
	}
	return slices.Concat(kept...), counted[0]
}
