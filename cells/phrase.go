package cells

import (
	"strconv"
	"strings"
)

// code sets text from a query or its data between backquotes, on one short line.
func code(text string) string {
	const longest = 60
	return "`" + strings.NewReplacer("`", "'", "\n", " ", "\r", "").Replace(clipped(text, longest)) + "`"
}

// clipped cuts text to about so many bytes.
func clipped(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// grouped writes a count with commas.
func grouped(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func rows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return grouped(n) + " rows"
}

// listed joins one or more items as a sentence does.
func listed(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
