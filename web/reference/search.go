package reference

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/lessons"
)

// Limits of a search, in characters and in hits.
const (
	MaxQuery     = 200
	MaxHits      = 40
	snippetChars = 220
	snippetLead  = 60
)

// Index is what can be searched. Hints and solutions are not in it.
type Index []entry

// entry is a function, an exercise, or a lesson from one heading to the next.
type entry struct {
	url, title, within string
	names              []string // of a function; one that is the whole query comes first
	text               string
	weight             int
}

// Hit is an entry that has every word of a query.
type Hit struct {
	URL, Title, Within string
	Snippet            []string // the odd pieces are words of the query
}

var (
	heading = regexp.MustCompile(`<h[1-6] id="([^"]*)">(.*)</h[1-6]>`)
	tag     = regexp.MustCompile(`<[^>]*>`)
)

// plain is the text of prose. The HTML is the loader's own, in which every < starts a tag.
func plain(prose string) string { return html.UnescapeString(tag.ReplaceAllString(prose, "")) + " " }

// NewIndex indexes a course and the functions. lessonURL gives the path of a lesson's page.
func NewIndex(course *lessons.Course, lessonURL func(*lessons.Lesson) string) Index {
	var index Index
	for _, lesson := range course.Lessons() {
		index = append(index, sectionsOf(lesson, lessonURL(lesson))...)
	}
	for _, f := range fn.All() {
		e := entry{url: URL(f), title: Title(f), within: f.Group, names: append([]string{strings.ToLower(f.Name)}, f.Aliases...), text: f.Usage + ": " + f.Doc}
		if len(f.Aliases) > 0 {
			e.text += " Also " + strings.Join(f.Aliases, ", ") + "."
		}
		index = append(index, e)
	}
	for i := range index {
		index[i].text = strings.Join(strings.Fields(index[i].text), " ")
	}
	return index
}

func sectionsOf(lesson *lessons.Lesson, url string) []entry {
	sections := []entry{{url: url, title: lesson.Title, within: "Lesson", text: lesson.Summary + " ", weight: 4}}
	code := "" // it goes after a section's prose, which makes the better snippet
	add := func(text string) { sections[len(sections)-1].text += text }
	start := func(anchor, title string, weight int) {
		add(code)
		code, sections = "", append(sections, entry{url: url + "#" + anchor, title: title, within: lesson.Title, weight: weight})
	}
	for _, block := range lesson.Blocks {
		switch {
		case block.Exercise != nil:
			start("exercise-"+block.Exercise.ID, "Exercise: "+block.Exercise.Title, 0)
			add(plain(block.Exercise.Task))
		case block.Cell != nil:
			for _, form := range block.Cell.Forms() {
				code += form.Source + " "
			}
		default:
			headings := heading.FindAllStringSubmatch(block.Prose, -1)
			for i, prose := range heading.Split(block.Prose, -1) {
				if i > 0 {
					start(headings[i-1][1], strings.TrimSpace(plain(headings[i-1][2])), 2)
				}
				add(plain(prose))
			}
		}
	}
	add(code)
	return slices.DeleteFunc(sections, func(e entry) bool { return strings.TrimSpace(e.text) == "" })
}

// Search gives the best hits, and how many there are in all. Case does not count, and a word matches the start of a longer one.
func (index Index) Search(query string) (hits []Hit, total int) {
	query = strings.ToLower(strings.Join(strings.Fields(strings.ToValidUTF8(query, " ")), " "))
	words := wordsOf(query)
	if len(words) == 0 {
		return nil, 0
	}
	type match struct {
		*entry
		score int
	}
	var matches []match
	for i := range index {
		if score := index[i].score(query, words); score > 0 {
			matches = append(matches, match{&index[i], score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	for _, m := range matches[:min(len(matches), MaxHits)] {
		hits = append(hits, Hit{m.url, m.title, m.within, snippet(m.text, words)})
	}
	return hits, len(matches)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordsOf drops the punctuation around words, as in "lag()", but keeps an operator.
func wordsOf(query string) []string {
	words := strings.Fields(query)
	for i, word := range words {
		words[i] = cmp.Or(strings.TrimFunc(word, func(r rune) bool { return !inWord(r) }), word)
	}
	return words
}

// places lists where a word starts in a text, in characters.
func places(text []rune, word string) (found []int) {
	sought := []rune(word)
	for at := 0; at+len(sought) <= len(text); at++ {
		if (at == 0 || !inWord(text[at-1]) || !inWord(sought[0])) &&
			slices.EqualFunc(text[at:at+len(sought)], sought, func(a, b rune) bool { return unicode.ToLower(a) == b }) {
			found = append(found, at)
		}
	}
	return found
}

// score is 0 unless the entry has every word. Titles count most, then the words as a phrase, then how often they come.
func (e *entry) score(query string, words []string) int {
	if slices.Contains(e.names, query) || slices.Contains(e.names, strings.Join(words, "_")) {
		return 1000
	}
	title, text, score := []rune(e.title), []rune(e.text), e.weight
	for _, word := range words {
		inTitle, inText := len(places(title, word)), len(places(text, word))
		if inTitle+inText == 0 {
			return 0
		}
		score += 10*min(inTitle, 1) + min(inText, 4)
	}
	if len(words) > 1 && places(text, query) != nil {
		score += 8
	}
	return score
}

// snippet cuts the text around its first match, at spaces.
func snippet(whole string, words []string) []string {
	text := []rune(whole)
	matched, first := make([]bool, len(text)), len(text)
	for _, word := range words {
		for _, at := range places(text, word) {
			first = min(first, at)
			copy(matched[at:], slices.Repeat([]bool{true}, len([]rune(word))))
		}
	}
	from := 0
	if first < len(text) && first > snippetLead {
		from = first - snippetLead + slices.Index(text[first-snippetLead:first], ' ') + 1
	}
	to := min(from+snippetChars, len(text))
	if space := slices.Index(text[to:], ' '); space >= 0 && space < snippetLead {
		to += space
	}
	pieces := []string{""}
	if from > 0 {
		pieces[0] = "… "
	}
	for at := from; at < to; at++ {
		if matched[at] != (len(pieces)%2 == 0) {
			pieces = append(pieces, "")
		}
		pieces[len(pieces)-1] += string(text[at])
	}
	if len(pieces)%2 == 0 {
		pieces = append(pieces, "")
	}
	if to < len(text) {
		pieces[len(pieces)-1] += " …"
	}
	return pieces
}
