package order

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// textLane sorts the dictionary and codes each row by its entry's rank.
func textLane(pool par.Pool, text table.Text) lane {
	if len(text.Dict) > len(text.Codes) {
		dict := make([]string, len(text.Codes))
		for i := range dict {
			dict[i] = text.At(i)
		}
		text = table.Text{Codes: table.Sequence[uint32](len(dict)), Dict: dict}
	}
	entries := table.Sequence[int32](len(text.Dict))
	sortStrings(pool, text.Dict, entries, 0)
	ranks, rank := make([]uint32, len(entries)), uint32(0)
	for i, entry := range entries {
		if i > 0 && text.Dict[entry] != text.Dict[entries[i-1]] {
			rank++
		}
		ranks[entry] = rank
	}
	return lane{bits: bits.Len32(rank), load: func(codes []uint64, rows []int32) {
		for i, row := range rows {
			codes[i] = uint64(ranks[text.Codes[row]])
		}
	}}
}

const (
	fewStrings  = 64  // are quicker compared than radix-sorted
	radixPrefix = 256 // bytes; strings alike for longer than this are compared
)

// sortStrings orders entries whose strings agree before depth, eight bytes at a time.
func sortStrings(pool par.Pool, dict []string, entries []int32, depth int) {
	if len(entries) <= fewStrings || depth >= radixPrefix {
		slices.SortFunc(entries, func(a, b int32) int { return strings.Compare(dict[a], dict[b]) })
		return
	}
	prefixes, anyLeft := make([]int64, len(entries)), false
	for i, entry := range entries {
		var word [8]byte
		anyLeft = copy(word[:], dict[entry][min(depth, len(dict[entry])):]) > 0 || anyLeft
		prefixes[i] = int64(binary.BigEndian.Uint64(word[:])) ^ math.MinInt64
	}
	if !anyLeft {
		sortStrings(pool, dict, entries, radixPrefix) // they can differ only in trailing zero bytes
		return
	}
	sorted := Sort(pool, len(entries), Key{Column: table.New(table.BigInt.Type(), prefixes, nil)})
	before := slices.Clone(entries)
	for i, from := range sorted.Rows {
		entries[i] = before[from]
	}
	starts := sorted.Starts(Partition)
	pool.For(len(starts)-1, func(lo, hi int) {
		for run := lo; run < hi; run++ {
			if alike := entries[starts[run]:starts[run+1]]; len(alike) > 1 {
				sortStrings(pool, dict, alike, depth+8)
			}
		}
	})
}

// listsAsText spells each list as the ranks of its items, so that lists order as text does.
func listsAsText(pool par.Pool, lists table.Lists) table.Text {
	ranks, _ := Sort(pool, lists.Items.Len(), Key{Column: lists.Items}).Ranks()
	var spelling []byte
	for _, rank := range ranks {
		spelling = binary.BigEndian.AppendUint32(spelling, uint32(rank))
	}
	all, dict := string(spelling), make([]string, len(lists.Extents))
	for i, extent := range lists.Extents {
		dict[i] = all[4*int(extent.Lo) : 4*int(extent.Hi)]
	}
	return table.Text{Codes: table.Sequence[uint32](len(dict)), Dict: dict}
}
