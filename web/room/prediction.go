package room

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Prediction asks for some values of a result.
type Prediction struct {
	Source string // the text that it is about
	Blanks []Blank
	Known  []string // the values of the tables and the result, which a guess may repeat in public
	Form   string   // HTML: the result with fields for its blanks
	Key    string   // HTML: the blanks' values, for after the reveal
}

// Blank is a value to guess.
type Blank struct{ Name, Place, Value string }

// Guess is what some learners put in a blank.
type Guess struct {
	Value    string
	Right    bool
	Learners int
}

// judge keeps of each guess only a spelling that may be shown.
func (p *Prediction) judge(guesses map[string]string) answer {
	a := answer{Passed: true}
	for _, blank := range p.Blanks {
		guess, shown := guesses[blank.Name], blank.Value
		if !matches(guess, blank.Value) {
			a.Passed, shown = false, p.public(guess)
		}
		a.Guesses = append(a.Guesses, shown)
	}
	return a
}

// public spells a wrong guess as the tables do, or as a plain number or date. For anything else it gives "".
func (p *Prediction) public(guess string) string {
	said := plain(guess)
	if i := slices.IndexFunc(p.Known, func(known string) bool { return plain(known) == said }); i >= 0 {
		return p.Known[i]
	}
	if n, _, ok := numberIn(said); ok && len(said) <= 24 && !strings.Contains(said, "e") {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	if said == "null" {
		return "NULL"
	}
	if guess = strings.TrimSuffix(strings.Trim(guess, ` '"`), " 00:00:00"); wordless.MatchString(guess) {
		return guess
	}
	return ""
}

func (p *Prediction) count(answers map[string]*answer) [][]Guess {
	all := make([][]Guess, len(p.Blanks))
	for i, blank := range p.Blanks {
		learners := map[string]int{}
		for _, a := range answers {
			learners[a.Guesses[i]]++
		}
		delete(learners, "")
		for value, n := range learners {
			all[i] = append(all[i], Guess{value, value == blank.Value, n})
		}
		slices.SortFunc(all[i], func(a, b Guess) int { return cmp.Or(b.Learners-a.Learners, cmp.Compare(a.Value, b.Value)) })
	}
	return all
}

var (
	unspoken      = regexp.MustCompile(`[\s\p{Z}'"]`)
	writtenNumber = regexp.MustCompile(`^[-+]?(?:\d+(?:,\d{3})*\.?|(?:\d+(?:,\d{3})*)?\.(\d+))(?:e[-+]?\d+)?$`)
)

func plain(text string) string {
	return unspoken.ReplaceAllString(strings.ReplaceAll(strings.TrimSuffix(strings.ToLower(text), " 00:00:00"), "−", "-"), "")
}

func numberIn(text string) (value float64, decimals int, ok bool) {
	match := writtenNumber.FindStringSubmatch(text)
	if match == nil {
		return 0, 0, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	if !strings.Contains(text, "e") {
		decimals = len(match[1])
	}
	return value, decimals, err == nil
}

// matches is the rule that static/js/prediction.js applies in a lesson: numbers are compared by value,
// and a guess with two decimals or more may be rounded.
func matches(guess, value string) bool {
	said, truth := plain(guess), plain(value)
	if said == truth {
		return true
	}
	x, decimals, isNumber := numberIn(said)
	y, _, isToo := numberIn(truth)
	slack := 1e-9
	if decimals >= 2 {
		slack += 0.5 * math.Pow10(-decimals)
	}
	return isNumber && isToo && math.Abs(x-y) <= slack
}
