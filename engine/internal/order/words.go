package order

import (
	"math/bits"
	"slices"
)

const fewWords = 24 // are quicker insertion-sorted

// wordSorter sorts machine words on one core, and keeps its scratch space for the next.
type wordSorter struct {
	spare  []uint64
	counts []int32 // a stack, one slice for each level of recursion
}

// sortWords sorts words that are already in order wherever they agree from the bit keyEnd up.
func (w *wordSorter) sortWords(words []uint64, keyEnd int) {
	if len(words) <= fewWords {
		insertionSort(words)
	} else if !slices.IsSorted(words) {
		w.spare = slices.Grow(w.spare[:0], len(words))
		w.radixSort(words, w.spare[:len(words)], keyEnd, 0)
	}
}

// radixSort goes from the most significant digit, and fits each digit to the range of the words, so that skew and
// long keys cost few passes.
func (w *wordSorter) radixSort(words, spare []uint64, keyEnd, depth int) {
	least, greatest := words[0], words[0]
	for _, word := range words {
		least, greatest = min(least, word), max(greatest, word)
	}
	base := least &^ lowBits(keyEnd)
	span := bits.Len64((greatest - base) >> keyEnd)
	if span == 0 {
		return
	}
	digit := min(span, onePassBits, bits.Len(uint(len(words)))+1)
	shift := keyEnd + span - digit
	size := int((greatest-base)>>shift) + 1
	w.counts = append(w.counts[:depth], make([]int32, size)...)
	next := w.counts[depth:]
	tally(words, next, base, shift)
	var at, all int32
	for value, count := range next {
		next[value], at, all = at, at+count, all|count
	}
	scatter(spare, words, next, base, shift)
	if digit == span {
		copy(words, spare)
		return
	}
	if all > fewWords { // as it is if any one count is
		lo := int32(0)
		for _, hi := range next {
			if hi-lo > fewWords {
				w.radixSort(spare[lo:hi], words[lo:hi], keyEnd, depth+size)
			}
			lo = hi
		}
	}
	bubble(words, spare)
	insertionSort(words)
}

func tally(words []uint64, counts []int32, base uint64, shift int) {
	for _, word := range words {
		counts[(word-base)>>(shift&63)]++
	}
}

// scatter puts each word in the next place for its digit. As 32 bits, a word whose key is short is its row.
func scatter[T uint64 | int32](to []T, words []uint64, next []int32, base uint64, shift int) {
	for _, word := range words {
		place := &next[(word-base)>>(shift&63)]
		to[*place] = T(word)
		*place++
	}
}

// bubble copies at least three words, and carries the two greatest so far along. With no branch to mispredict,
// it orders the buckets of up to three words, which are nearly all.
func bubble(to, from []uint64) {
	second, greatest := min(from[0], from[1]), max(from[0], from[1])
	for i, word := range from[2:] {
		lesser := min(word, greatest)
		to[i], second, greatest = min(lesser, second), max(lesser, second), max(word, greatest)
	}
	to[len(to)-2], to[len(to)-1] = second, greatest
}

func insertionSort(words []uint64) {
	for i := 1; i < len(words); i++ {
		if word := words[i]; words[i-1] > word {
			at := i
			for ; at > 0 && words[at-1] > word; at-- {
				words[at] = words[at-1]
			}
			words[at] = word
		}
	}
}
