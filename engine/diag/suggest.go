package diag

import "strings"

// maxSuggestLength keeps the quadratic distance cheap on absurd names.
const maxSuggestLength = 64

// Nearest returns the candidate that name is most likely a misspelling of, or "".
func Nearest(name string, candidates []string) string {
	typed := []rune(strings.ToLower(name))
	if len(typed) > maxSuggestLength {
		return ""
	}
	best, bestDistance := "", min(len(typed)/3+1, len(typed)-1, 3)+1
	for _, candidate := range candidates {
		if len(candidate) > 4*maxSuggestLength {
			continue
		}
		if d := distance(typed, []rune(strings.ToLower(candidate))); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Suggest returns e with a "did you mean" if one candidate is near name.
func (e *Error) Suggest(name string, candidates []string) *Error {
	if nearest := Nearest(name, candidates); nearest != "" {
		return e.Hintf("Did you mean %s?", nearest)
	}
	return e
}

// Distance says how unlike two names are, by their beginnings if they are long.
func Distance(a, b string) int {
	head := func(name string) []rune { return []rune(name[:min(len(name), maxSuggestLength)]) }
	return distance(head(a), head(b))
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b []rune) int {
	twoBack, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range above {
		above[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			substitute := above[j]
			if a[i] != b[j] {
				substitute++
			}
			row[j+1] = min(substitute, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoBack[j-1]+1)
			}
		}
		twoBack, above, row = above, row, twoBack
	}
	return above[len(b)]
}
