package view

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/windownotebook/window-notebook/engine/phrase"
)

// Short names for the templates.
func number(n int) string             { return phrase.Number(n) }
func count(n int, noun string) string { return phrase.Count(n, noun) }

func duration(ms float64) string {
	switch {
	case ms >= 1000:
		return strconv.FormatFloat(ms/1000, 'f', 1, 64) + " s"
	case ms >= 1:
		return strconv.FormatFloat(ms, 'f', 1, 64) + " ms"
	}
	return strconv.FormatFloat(max(ms, 0.01), 'f', 2, 64) + " ms"
}

// splitCode cuts a sentence at its backquotes, so that the odd pieces are code. One with no partner stays text.
func splitCode(sentence string) []string {
	pairs := strings.Count(sentence, "`") / 2
	return strings.SplitN(sentence, "`", 2*pairs+1)
}

func plainText(sentence string) string { return strings.Join(splitCode(sentence), "") }

// clip keeps the first n characters of a text.
func clip(text string, n int) string {
	for offset := range text {
		if n == 0 {
			return text[:offset] + "…"
		}
		n--
	}
	return text
}

// browserOffset turns an offset in bytes into one in UTF-16 units, which is how a textarea counts.
func browserOffset(source string, offset int) int {
	units := 0
	for _, r := range source[:min(max(offset, 0), len(source))] {
		units += utf16.RuneLen(r)
	}
	return units
}
