// Package phrase writes the small parts of sentences that are shown to people.
// In such a sentence, code and values from the data stand between backquotes.
package phrase

import (
	"strconv"
	"strings"
)

// Code sets text from a query or its data between backquotes, on one short line.
func Code(text string) string {
	const longest = 60
	if text == "" {
		text = "''"
	}
	return "`" + strings.NewReplacer("`", "'", "\n", " ", "\r", "").Replace(Clip(text, longest)) + "`"
}

// Clip keeps the first n characters of a text, and marks the cut.
func Clip(text string, n int) string {
	for offset := range text {
		if n == 0 {
			return text[:offset] + "…"
		}
		n--
	}
	return text
}

// Number writes a count with commas between thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins items as a sentence does.
func List(items []string) string {
	last := len(items) - 1
	if last <= 0 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Few lists the first of n items, and counts the rest.
func Few(n int, item func(i int) string) string {
	const most = 4
	var items []string
	for i := range n {
		if i == most-1 && n > most {
			return List(append(items, Number(n-i)+" more"))
		}
		items = append(items, item(i))
	}
	return List(items)
}

// Codes lists some names, each as Code.
func Codes(names []string) string {
	codes := make([]string, len(names))
	for i, name := range names {
		codes[i] = Code(name)
	}
	return List(codes)
}
