package value

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Tree writes a schema as printSchema does, down to a depth unless that is zero.
func Tree(fields []spark.Field, depth int) string {
	var text strings.Builder
	var write func(name string, t spark.Type, flag string, level int)
	write = func(name string, t spark.Type, flag string, level int) {
		fmt.Fprintf(&text, " |%s-- %s: %s (%s = %t)\n", strings.Repeat("    |", level-1), escapes.Replace(name), t.Name(), flag, t.Nullable)
		switch {
		case level == depth, t.Vector:
		case t.Kind == table.List:
			write("element", t.Item(), "containsNull", level+1)
		default:
			for _, field := range t.Fields {
				write(field.Name, field.Type, "nullable", level+1)
			}
		}
	}
	for _, field := range fields {
		write(field.Name, field.Type, "nullable", 1)
	}
	return "root\n" + text.String()
}

var escapes = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\f", `\f`, "\b", `\b`, "\v", `\v`, "\a", `\a`)

// fullWidth is the characters that Spark takes to be two wide.
var fullWidth = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x1100, Hi: 0x115F, Stride: 1}, {Lo: 0x2E80, Hi: 0xA4CF, Stride: 1}, {Lo: 0xAC00, Hi: 0xD7A3, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	{Lo: 0xFE10, Hi: 0xFE19, Stride: 1}, {Lo: 0xFE30, Hi: 0xFE6F, Stride: 1}, {Lo: 0xFF00, Hi: 0xFF60, Stride: 1}, {Lo: 0xFFE0, Hi: 0xFFE6, Stride: 1},
}}

func width(text string) (n int) {
	for _, r := range text {
		if n += utf16.RuneLen(r); unicode.Is(fullWidth, r) {
			n++
		}
	}
	return n
}

// truncated cuts a cell to so many UTF-16 units. Half a character prints as a question mark.
func truncated(text string, most int) string {
	if most <= 0 || len(text) <= most {
		return text
	}
	units, dots := utf16.Encode([]rune(text)), "..."
	if len(units) <= most {
		return text
	}
	if most <= len(dots) {
		dots = ""
	}
	units = units[:most-len(dots)]
	if last := &units[len(units)-1]; *last >= 0xD800 && *last < 0xDC00 {
		*last = '?'
	}
	return string(utf16.Decode(units)) + dots
}

func padded(text string, to int, alignRight bool) string {
	if alignRight {
		return strings.Repeat(" ", to-width(text)) + text
	}
	return text + strings.Repeat(" ", to-width(text))
}

// Show writes the first n rows as show does, with its last line break. Cells are cut to a length, unless it is zero.
func Show(rows *table.Table, fields []spark.Field, n, length int, vertical bool) string {
	n = max(n, 0)
	cells := [][]string{mapped(namesOf(fields), escapes.Replace)}
	for row := range min(n, rows.Len()) {
		line := make([]string, len(fields))
		for i, field := range fields {
			line[i] = truncated(escapes.Replace(spark.Show(rows.Columns[i], row, field.Type)), length)
		}
		cells = append(cells, line)
	}
	var text strings.Builder
	if vertical {
		writeRecords(&text, cells[0], cells[1:])
	} else {
		writeGrid(&text, cells, length > 0)
	}
	switch {
	case vertical && len(cells) == 1:
		text.WriteString("(0 rows)")
	case rows.Len() > n && n == 1:
		text.WriteString("only showing top 1 row")
	case rows.Len() > n:
		fmt.Fprintf(&text, "only showing top %d rows", n)
	}
	return text.String() + "\n"
}

const leastWidth = 3

func writeGrid(text *strings.Builder, cells [][]string, alignRight bool) {
	widths, rule := make([]int, len(cells[0])), "+"
	for i := range widths {
		for _, line := range cells {
			widths[i] = max(widths[i], leastWidth, width(line[i]))
		}
		rule += strings.Repeat("-", widths[i]) + "+"
	}
	text.WriteString(rule + "\n")
	for n, line := range cells {
		for i, cell := range line {
			text.WriteString("|" + padded(cell, widths[i], alignRight))
		}
		if text.WriteString("|\n"); n == 0 {
			text.WriteString(rule + "\n")
		}
	}
	text.WriteString(rule + "\n")
}

func writeRecords(text *strings.Builder, names []string, records [][]string) {
	nameWidth, cellWidth := leastWidth, leastWidth
	for i, name := range names {
		nameWidth = max(nameWidth, width(name))
		for _, record := range records {
			cellWidth = max(cellWidth, width(record[i]))
		}
	}
	for n, record := range records {
		head := fmt.Sprint("-RECORD ", n)
		text.WriteString(head + strings.Repeat("-", max(nameWidth+cellWidth+len("  |  ")-len(head), 0)) + "\n")
		for i, cell := range record {
			text.WriteString(" " + padded(names[i], nameWidth, false) + " | " + padded(cell, cellWidth, false) + " \n")
		}
	}
}
