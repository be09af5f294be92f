package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/windownotebook/window-notebook/cells"
)

// Printable escapes the characters that a terminal would obey rather than show, as in \n and \x1b.
func Printable(text string) string {
	if isPlain(text) {
		return text
	}
	var out strings.Builder
	for _, r := range text { // a byte that is not UTF-8 becomes U+FFFD
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// PrintableLines is Printable, but keeps line breaks.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// width is how many terminal columns printable text takes.
func width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return runewidth.StringWidth(text)
}

// excerpt is the line of a place, with carets under it. Of a long line it keeps the part around the place.
func excerpt(source Source, place cells.Place) string {
	const reach = 60 // characters
	lines := strings.Split(source.Text, "\n")
	if place.Line < 1 || place.Line > len(lines) {
		return ""
	}
	line := []rune(strings.TrimSuffix(lines[place.Line-1], "\r"))
	start, end := min(max(place.Column-1, 0), len(line)), len(line)
	if place.EndLine <= place.Line {
		end = min(max(place.EndColumn-1, start), end)
	}
	end = min(end, start+reach)
	show := func(from, to int) string { return Printable(strings.ReplaceAll(string(line[from:to]), "\t", "    ")) }
	before, marked, after := show(max(start-reach, 0), start), show(start, end), show(end, min(end+reach, len(line)))
	if start > reach {
		before = "..." + before
	}
	if end+reach < len(line) {
		after += "..."
	}
	number := strconv.Itoa(source.Line + place.Line - 1)
	return fmt.Sprintf(" %s | %s\n %*s | %*s%s\n", number, before+marked+after,
		len(number), "", width(before), "", strings.Repeat("^", max(width(marked), 1)))
}
