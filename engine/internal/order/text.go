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
	entries, isNew := table.Sequence[int32](len(text.Dict)), make([]bool, len(text.Dict))
	stringSorter{pool, text.Dict}.sort(entries, isNew, 0, 0)
	ranks, rank := make([]uint32, len(entries)), uint32(0)
	for i, entry := range entries {
		rank += uint32(table.OneIf(isNew[i]))
		ranks[entry] = rank
	}
	codes := text.Codes
	return lane{bits: bits.Len32(rank), put: func(words []uint64, rows []int32, f field) {
		for i, row := range rows {
			words[i] |= f.of(uint64(ranks[codes[row]]))
		}
	}}
}

const (
	fewStrings = 64 // are quicker compared than radix-sorted
	mostRounds = 32 // strings that so many rounds have not told apart are compared
)

// stringSorter orders the entries of a dictionary, and marks each place whose string is not that of the place before.
type stringSorter struct {
	pool par.Pool
	dict []string
}

// sort takes entries whose strings agree before depth, where they are that long, and goes on eight bytes at a time.
func (s stringSorter) sort(entries []int32, isNew []bool, depth, round int) {
	rest := func(entry int32) string { return s.dict[entry][min(depth, len(s.dict[entry])):] }
	if len(entries) <= fewStrings || round == mostRounds {
		slices.SortFunc(entries, func(a, b int32) int { return strings.Compare(s.dict[a], s.dict[b]) })
		for i := 1; i < len(entries); i++ {
			isNew[i] = s.dict[entries[i]] != s.dict[entries[i-1]]
		}
		return
	}
	first := s.dict[entries[0]]
	shared, differ := extremes(s.pool, len(entries), func(lo, hi int) (shared, differ int64) {
		common := rest(entries[0])
		for _, entry := range entries[lo:hi] {
			if text := rest(entry); !strings.HasPrefix(text, common) {
				alike := 0
				for alike < len(text) && text[alike] == common[alike] {
					alike++
				}
				common = common[:alike]
			}
			if differ == 0 && s.dict[entry] != first {
				differ = 1
			}
			if differ == 1 && common == "" {
				break
			}
		}
		return int64(len(common)), differ
	})
	if differ == 0 {
		return
	}
	depth += int(shared)
	prefixes := make([]int64, len(entries))
	s.pool.For(len(entries), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			prefixes[i] = int64(leadingBytes(rest(entries[i]))) ^ math.MinInt64
		}
	})
	sorted := Sort(s.pool, len(entries), Key{Column: table.New(table.BigInt.Type(), prefixes, nil)})
	before, starts := slices.Clone(entries), sorted.Starts(Partition)
	s.pool.For(len(starts)-1, func(lo, hi int) {
		for i := starts[lo]; i < starts[hi]; i++ {
			entries[i] = before[sorted.Rows[i]]
		}
		for run := lo; run < hi; run++ {
			from, to := starts[run], starts[run+1]
			if isNew[from] = isNew[from] || run > 0; to-from > 1 {
				s.sort(entries[from:to], isNew[from:to], depth+8, round+1)
			}
		}
	})
}

// leadingBytes reads a string's first eight bytes as a number, with zeros for those that it lacks.
func leadingBytes(text string) uint64 {
	if len(text) >= 8 {
		return binary.BigEndian.Uint64([]byte(text[:8]))
	}
	var word [8]byte
	copy(word[:], text)
	return binary.BigEndian.Uint64(word[:])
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
