package load

import (
	"fmt"
	"slices"
	"strings"
)

// grid is a file cut into fields, which stay in its text. Unlike encoding/csv, it
// takes every kind of line end and allocates nothing for a row.
type grid struct {
	layout
	text   string
	width  int
	header []uint32 // where each field starts, and last where another would
	starts []uint32 // the same for each row in turn
	padded bool     // a space follows each separator of the header, and so is no part of a value
	mended []uint32 // where each ragged row starts
}

// split cuts up the header and at most limit rows. If no line names the columns, the first serves as a row too.
func split(text string, l layout, limit int) (*grid, error) {
	g, s := &grid{layout: l, text: text}, scanner{text: strings.TrimRight(text, "\r\n"), separator: l.separator, at: l.start}
	var err error
	for len(g.header) == 0 || g.isEmpty(g.header) {
		if s.done() {
			return nil, emptyFile()
		}
		if g.header, err = s.row(g.header[:0]); err != nil {
			return nil, err
		}
	}
	if g.width = len(g.header) - 1; g.width > MaxColumns {
		return nil, checkShape(0, g.width)
	}
	if l.nameless {
		g.starts = slices.Clone(g.header)
	}
	g.padded = g.width > 1 && !slices.ContainsFunc(g.header[1:g.width], func(at uint32) bool {
		return !strings.HasPrefix(text[at:], " ")
	})
	for rows, most := 0, min(MaxRows, MaxValues/g.width); rows < limit && !s.done(); rows++ {
		before := len(g.starts)
		if g.starts, err = s.row(g.starts); err != nil {
			return nil, err
		}
		if row := g.starts[before:]; len(row) != len(g.header) {
			if err := g.mend(before); err != nil {
				return nil, err
			}
		}
		if len(g.starts) > most*len(g.header) {
			return nil, checkShape(most+1, g.width)
		}
		if rows == 1000 { // the rest is likely to be as dense
			g.starts = slices.Grow(g.starts, int(float64(len(g.starts))/float64(s.at-l.start)*float64(len(text))))
		}
	}
	return g, nil
}

func emptyFile() *Problem { return problemf("the file is empty; its first line must name the columns") }

// mend fits the last row, which starts at starts[first] and has too few or too many fields, to the header.
func (g *grid) mend(first int) error {
	row := g.starts[first:]
	long := len(row) > len(g.header)
	switch {
	case g.isEmpty(row):
		g.starts = g.starts[:first]
	case g.ragged == Drop:
		g.starts, g.mended = g.starts[:first], append(g.mended, row[0])
	case g.ragged == Keep && long && g.isEmpty(row[g.width:]):
		g.starts = g.starts[:first+len(g.header)]
	case g.ragged == Keep && !long:
		g.mended = append(g.mended, row[0])
		g.starts = append(g.starts, slices.Repeat(row[len(row)-1:], len(g.header)-len(row))...)
	default:
		problem := problemAt(lineAt(g.text, int(row[0])), "has %s, but line %d names %s", count(len(row)-1, "value"),
			lineAt(g.text, int(g.header[0])), count(g.width, "column"))
		switch {
		case !long:
			problem = problem.offer("ragged", string(Keep), "fill short rows with NULL")
		case g.isEmpty(row[g.width:]):
			problem = problem.offer("ragged", string(Keep), "ignore empty values at the end of a row")
		default:
			problem.Message += fmt.Sprintf(" (a value that holds %q needs double quotes around it)", string(g.separator))
		}
		if problem = problem.offer("ragged", string(Drop), "leave such rows out"); first == 0 && long && !g.isEmpty(row[g.width:]) {
			problem = problem.offer("header", fmt.Sprint(problem.Line), "take the names from that line")
		}
		return problem
	}
	return nil
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

type scanner struct {
	text      string
	separator byte
	at        int
}

func (s *scanner) done() bool { return s.at >= len(s.text) }

// row appends where each field of the next row starts, and then where another would.
func (s *scanner) row(starts []uint32) ([]uint32, error) {
	text, at := s.text, s.at
	for {
		starts = append(starts, uint32(at))
		for at < len(text) && text[at] == ' ' {
			at++
		}
		if at < len(text) && text[at] == '"' {
			var err error
			if at, err = s.skipQuoted(at); err != nil {
				return nil, err
			}
		}
		for at < len(text) && text[at] != s.separator && text[at] != '\n' && text[at] != '\r' {
			at++
		}
		if at == len(text) || text[at] != s.separator {
			break
		}
		at++
	}
	if s.at = at + 1; strings.HasPrefix(text[at:], "\r\n") {
		s.at++
	}
	return append(starts, uint32(at+1)), nil
}

// skipQuoted goes from an opening quote to the end of its field.
func (s *scanner) skipQuoted(opening int) (int, error) {
	rest := s.text[opening:]
	for strings.HasPrefix(rest, `"`) {
		var closed bool
		if _, rest, closed = strings.Cut(rest[1:], `"`); !closed {
			return 0, problemAt(lineAt(s.text, opening), "opens a double quote that is never closed")
		}
	}
	if rest = strings.TrimLeft(rest, " "); rest != "" && rest[0] != s.separator && rest[0] != '\n' && rest[0] != '\r' {
		return 0, problemAt(lineAt(s.text, opening), `has text after the end of a quoted value; write a quote inside quotes as ""`)
	}
	return len(s.text) - len(rest), nil
}

// field is the value of row[0], without its quotes.
func (g *grid) field(row []uint32) string {
	if row[0] == row[1] {
		return "" // a short row lacks it
	}
	raw := g.text[row[0] : row[1]-1]
	if raw == "" || raw[0] != '"' && raw[0] != ' ' && !g.padded {
		return raw
	}
	switch bare := trim(raw); {
	case strings.HasPrefix(bare, `"`):
		return strings.ReplaceAll(bare[1:len(bare)-1], `""`, `"`)
	case g.padded:
		return bare
	}
	return raw
}

func trim(value string) string {
	if value == "" || value[0] != ' ' && value[len(value)-1] != ' ' {
		return value
	}
	return strings.Trim(value, " ")
}

func (g *grid) isEmpty(row []uint32) bool {
	for ; len(row) > 1; row = row[1:] {
		if trim(g.field(row)) != "" {
			return false
		}
	}
	return true
}

// dropSpacers removes rows of nothing but separators, which spreadsheets write for empty
// rows. They are kept, as rows of NULLs, unless some column is filled in every other row.
func (g *grid) dropSpacers() {
	var spacers int
	for row := range slices.Chunk(g.starts, len(g.header)) {
		if g.isEmpty(row) {
			spacers++
		}
	}
	if spacers == 0 || g.width == 1 {
		return
	}
	for i := range g.width {
		column, empty := g.column(i), 0
		for row := range column.rows {
			if trim(column.at(row)) == "" {
				empty++
			}
		}
		if empty == spacers {
			kept := g.starts[:0]
			for row := range slices.Chunk(g.starts, len(g.header)) {
				if !g.isEmpty(row) {
					kept = append(kept, row...)
				}
			}
			g.starts = kept
			return
		}
	}
}

// values is the text of one column.
type values struct {
	rows int
	at   func(row int) string
}

func (g *grid) column(i int) values {
	stride := len(g.header)
	return values{len(g.starts) / stride, func(row int) string { return g.field(g.starts[row*stride+i:]) }}
}
