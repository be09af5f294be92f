package report

import (
	"bufio"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
)

// roleMarks set the rows of a partition apart without colour.
var roleMarks = map[engine.Role]string{engine.Counted: "+", engine.Dropped: "x", engine.Source: "*"}

// explanationText writes why a value is what it is.
func explanationText(e *cells.Explanation) string {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	line := func(words string) {
		if words != "" {
			out.WriteString(Printable(words) + "\n")
		}
	}
	out.WriteByte('\n')
	for _, words := range []string{e.Title, e.Text, e.Formula} {
		line(words)
	}
	out.WriteByte('\n')
	for _, piece := range e.Written {
		if words := strings.TrimSpace(piece.Text); piece.Implied {
			piece.Text = strings.Replace(piece.Text, words, "["+words+"]", 1)
		}
		out.WriteString(PrintableLines(piece.Text))
	}
	out.WriteByte('\n')
	if slices.ContainsFunc(e.Written, func(piece engine.Piece) bool { return piece.Implied }) {
		line("The parts in brackets are implied.")
	}
	for _, note := range e.Notes {
		line(note)
	}
	out.WriteByte('\n')
	line(strings.TrimSpace("Partition "+e.Partition.Name) + ", in window order:")
	writeTable(out, partitionRows(e.Partition))
	_ = out.Flush() // a strings.Builder takes everything
	return text.String()
}

func partitionRows(partition engine.Partition) *cells.Rows {
	rows := &cells.Rows{Columns: []string{""}, Numeric: []bool{false}}
	for _, column := range partition.Columns {
		rows.Columns, rows.Numeric = append(rows.Columns, column.Name), append(rows.Numeric, column.Numeric)
	}
	rows.Columns, rows.Numeric = append(rows.Columns, "role"), append(rows.Numeric, false)
	for _, line := range partition.Lines {
		if line.Elided > 0 {
			line.Values = slices.Repeat([]*string{new("…")}, len(partition.Columns))
		}
		rows.Values = append(rows.Values, slices.Concat([]*string{new(roleMarks[line.Role])}, line.Values, []*string{&line.Words}))
	}
	return rows
}
