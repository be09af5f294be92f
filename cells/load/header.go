package load

import (
	"regexp"
	"slices"
	"strings"
)

const (
	separators = "\t;,|" // in the order that they are preferred when several fit
	sampleRows = 100
)

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([\t!#-/:-@^|~])"?[\t;,|]*(\r\n|\r|\n)`)

// layout is where a file's table starts, and what separates its values.
type layout struct {
	separator byte
	start     int
	titled    bool // lines of text above start are left out
	nameless  bool // the line at start is a row
	ragged    Treatment
}

// layoutOf picks the separator that leaves out the fewest lines, and then cuts the first rows evenly into
// the most columns. If none does, it picks the commonest, so that the error is about the row that is at fault.
func layoutOf(text string, findHeader func(text string, l layout) layout) layout {
	const sampleBytes = 1 << 12
	sample := text[:min(len(text), sampleBytes)]
	if hint := separatorLine.FindStringSubmatch(sample); hint != nil {
		return findHeader(text, layout{separator: hint[1][0], start: len(hint[0])})
	}
	best, widest := layout{separator: ',', start: len(text)}, 1
	for _, separator := range []byte(separators) {
		l := findHeader(text, layout{separator: separator})
		g, err := split(text, l, sampleRows)
		if err == nil && g.width > 1 && (l.start < best.start || l.start == best.start && g.width > widest) {
			best, widest = l, g.width
		}
	}
	if widest > 1 {
		return best
	}
	most := strings.Count(sample, "\n") / 2 // a rarer character is part of the values
	for _, separator := range []byte(separators) {
		if count := strings.Count(sample, string(separator)); count > most {
			best.separator, most = separator, count
		}
	}
	return findHeader(text, layout{separator: best.separator})
}

// line is one of a file's first rows that is not empty.
type line struct {
	start      int
	fields     []string
	afterBlank bool
}

func firstLines(text string, l layout) (lines []line) {
	g, s := grid{text: text}, scanner{text: text, separator: l.separator, at: l.start}
	var row []uint32
	for blank := false; len(lines) < sampleRows && !s.done(); {
		var err error
		if row, err = s.row(row[:0]); err != nil || len(row)-1 > MaxColumns {
			break // split reports it
		}
		next := line{start: int(row[0]), afterBlank: blank}
		if blank = g.isEmpty(row); !blank {
			for i := range len(row) - 1 {
				next.fields = append(next.fields, trim(g.field(row[i:])))
			}
			lines = append(lines, next)
		}
	}
	return lines
}

// isComment reports whether a line reads like "# Source" or "Exported:,today".
func (l line) isComment() bool {
	return strings.HasPrefix(l.fields[0], "#") && l.fields[0] != "#" || strings.HasSuffix(l.fields[0], ":") && len(l.fields) <= 2
}

func (l line) holdsNames() bool {
	return !slices.ContainsFunc(l.fields, func(name string) bool { return isValue(name) && !year.MatchString(name) })
}

// findHeader moves past a title or notes, to the first line that names every column in use. A header that
// merely lacks a name looks the same, so it takes a sign: words above numbers, a blank line, or comments.
func findHeader(text string, l layout) layout {
	lines := firstLines(text, l)
	used, comments := columnsInUse(lines), true
	for i, candidate := range lines {
		complete := len(candidate.fields) == len(used)
		for column := 1; complete && column < len(used); column++ {
			complete = candidate.fields[column] != "" || !used[column]
		}
		if !complete || candidate.isComment() && i+1 < len(lines) && (lines[i+1].isComment() && lines[i+1].holdsNames() || headsValues(lines[i+1:])) {
			comments = comments && candidate.isComment()
			continue
		}
		if i > 0 && (headsValues(lines[i:]) || candidate.holdsNames() && (candidate.afterBlank || comments) && !lines[i-1].isTableRow(len(used))) {
			l.start, l.titled = candidate.start, true
		}
		break
	}
	return l
}

// isTableRow reports whether a line has several values, in as many fields as the table has columns.
func (l line) isTableRow(width int) bool {
	return len(l.fields) == width && strings.Join(l.fields[1:], "") != "" && !l.isComment()
}

// columnsInUse says which columns have a value, in the lines of the commonest width. Later lines count
// for more, since notes can outnumber the rows of a short table.
func columnsInUse(lines []line) []bool {
	weights, width := map[int]int{}, 0
	for i, l := range lines {
		if n := len(l.fields); n > 1 || !l.isComment() {
			if weights[n] += i + 1; weights[n] > weights[width] {
				width = n
			}
		}
	}
	used := make([]bool, width)
	for _, l := range lines {
		if len(l.fields) == width {
			for i, field := range l.fields {
				used[i] = used[i] || field != ""
			}
		}
	}
	return used
}

// headsValues reports whether the first line holds names, one of them above nothing but numbers or dates.
func headsValues(lines []line) bool {
	if !lines[0].holdsNames() {
		return false
	}
	for i, name := range lines[0].fields {
		values, words := 0, 0
		for _, l := range lines[1:] {
			switch {
			case i >= len(l.fields) || isMissing(l.fields[i]):
			case isValue(l.fields[i]):
				values++
			default:
				words++
			}
		}
		if values > 0 && words == 0 && !isMissing(name) && !isValue(name) {
			return true
		}
	}
	return false
}
