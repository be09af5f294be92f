package report

import (
	"bufio"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
)

// maxPadding bounds a column's width. A longer value is printed whole, but does not widen every other row.
const maxPadding = 80

func writeTable(out *bufio.Writer, rows *cells.Rows) {
	header := pointers(rows.Columns)
	widths := make([]int, len(header))
	measure := func(row []*string) {
		for i, value := range row {
			widths[i] = max(widths[i], min(width(shown(value)), maxPadding))
		}
	}
	measure(header)
	for row := range rows.All() {
		measure(row)
	}
	spaces := strings.Repeat(" ", maxPadding)
	write := func(row []*string) {
		for i, value := range row {
			text := shown(value)
			padding := spaces[:max(widths[i]-width(text), 0)]
			if i > 0 {
				out.WriteString(" | ")
			}
			if rows.Numeric[i] {
				out.WriteString(padding)
			}
			out.WriteString(text)
			if !rows.Numeric[i] && i < len(row)-1 {
				out.WriteString(padding)
			}
		}
		out.WriteByte('\n')
	}
	write(header)
	rules := make([]string, len(widths))
	for i, width := range widths {
		rules[i] = strings.Repeat("-", width)
	}
	out.WriteString(strings.Join(rules, "-+-") + "\n")
	for row := range rows.All() {
		write(row)
	}
}

func shown(value *string) string {
	if value == nil {
		return "NULL"
	}
	return Printable(*value)
}

// writeCSV writes NULL as nothing and empty text as "", which encoding/csv cannot tell apart.
func writeCSV(out *bufio.Writer, rows *cells.Rows) {
	write := func(row []*string) {
		for i, value := range row {
			if i > 0 {
				out.WriteByte(',')
			}
			switch {
			case value == nil:
			case *value == "" || needsQuotes(*value):
				out.WriteString(`"` + strings.ReplaceAll(*value, `"`, `""`) + `"`)
			default:
				out.WriteString(*value)
			}
		}
		out.WriteByte('\n')
	}
	write(pointers(rows.Columns))
	for row := range rows.All() {
		write(row)
	}
}

// needsQuotes is strings.ContainsAny, which is slow on short text.
func needsQuotes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '"' || c == ',' || c == '\r' || c == '\n' {
			return true
		}
	}
	return false
}

func pointers(texts []string) []*string {
	row := make([]*string, len(texts))
	for i := range texts {
		row[i] = &texts[i]
	}
	return row
}
