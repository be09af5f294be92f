package load

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

func (r *reader) delimited(content []byte) error {
	text, err := r.text(content)
	if err != nil {
		return err
	}
	header := findHeader
	if r.options.Header != 0 {
		start := startOfLine(text, r.options.Header)
		header = func(_ string, l layout) layout { l.start = max(l.start, start); return l }
	}
	var l layout
	if r.options.Separator != "" {
		l = header(text, layout{separator: r.options.Separator[0], start: len(separatorLine.FindString(text[:min(len(text), 1<<12)]))})
	} else {
		l = layoutOf(text, header)
	}
	r.Understood.Separator = string(l.separator)
	return r.lines(text, l, fields{unit: "line"}, func(offset int) int { return lineAt(text, offset) })
}

// startOfLine is the text's length if there are fewer lines.
func startOfLine(text string, line int) (at int) {
	for ; line > 1; line-- {
		end := strings.IndexAny(text[at:], "\r\n")
		if end < 0 {
			return len(text)
		}
		if at += end + 1; strings.HasPrefix(text[at-1:], "\r\n") {
			at++
		}
	}
	return at
}

// lines reads delimited text whose layout is known. The fields have yet to be filled in.
func (r *reader) lines(text string, l layout, f fields, lineOf func(offset int) int) error {
	if r.options.Header > 0 && strings.Trim(text[l.start:], " \t\r\n") == "" {
		return problemf("the header cannot be on %s %d, as the file ends above it", f.unit, r.options.Header)
	}
	l.nameless, l.ragged = r.options.Header == NoHeader, r.options.Ragged
	r.Understood.Header = cmp.Or(r.options.Header, lineOf(l.start))
	g, err := split(text, l, math.MaxInt)
	if err != nil {
		return err
	}
	g.dropSpacers()
	r.progress(0.3)
	headerLine := lineOf(int(g.header[0]))
	if !l.nameless {
		r.Understood.Header = headerLine
	}
	if l.titled {
		r.warn(f.problemAt(headerLine, "names the columns, and the "+f.unit+"s above it are left out"))
	}
	if len(g.mended) > 0 {
		r.warn(f.problemAt(lineOf(int(g.mended[0])), fmt.Sprintf("is ragged and is %s, like every such line (%d in all)",
			map[Treatment]string{Keep: "filled with NULL", Drop: "left out"}[l.ragged], len(g.mended))))
	}
	f.line = func(row int) int { return lineOf(int(g.starts[row*len(g.header)])) }
	f.pointIsUsual = l.separator == ',' && g.width > 1
	if err := r.nameColumns(g, &f, headerLine); err != nil {
		return err
	}
	if err := r.typeWithoutTotals(f); err != nil {
		return err
	}
	if r.options.Header == 0 && looksLikeData(r.Table) {
		return f.problemAt(headerLine, "holds values, but it must name the columns").
			offer("header", "none", "read it as a row").offer("header", fmt.Sprint(headerLine), "take them as names")
	}
	return nil
}

// nameColumns drops columns with neither a name nor a value, as spreadsheets leave them, and names a nameless first
// column, as data frames write their index. Other faults may mean that the line is no header, unless the user says so.
func (r *reader) nameColumns(g *grid, f *fields, line int) error {
	taken := map[string]bool{}
	for i := range g.width {
		name, column := strings.Join(strings.Fields(g.field(g.header[i:])), " "), g.column(i)
		if name == "" && column.isEmpty() {
			continue
		}
		if g.nameless {
			name = ""
		}
		base := strings.Clone(cmp.Or(name, fmt.Sprint("column", i)))
		unique := base
		for n := 1; taken[strings.ToLower(unique)]; n++ {
			unique = fmt.Sprint(base, "_", n)
		}
		if r.options.Header == 0 && unique != name && i > 0 {
			fault := fmt.Sprintf("has two columns named %.40q", name)
			if name == "" {
				fault = fmt.Sprintf("must name every column, but column %d has no name", i+1)
			}
			return f.problemAt(line, fault).offer("header", fmt.Sprint(line), "call that one "+unique).offer("header", "none", "read it as a row")
		}
		taken[strings.ToLower(unique)] = true
		f.names, f.columns = append(f.names, unique), append(f.columns, column)
	}
	if len(f.names) == 0 {
		return emptyFile()
	}
	return nil
}

func (v values) isEmpty() bool {
	for row := range v.rows {
		if trim(v.at(row)) != "" {
			return false
		}
	}
	return true
}

// looksLikeData reports whether the header is just another row: no name is a word, or each column
// of numbers or dates is named by a number or a date, and not all of those names are years.
func looksLikeData(t *table.Table) bool {
	if !slices.ContainsFunc(t.Names, func(name string) bool { return name != "column0" && typeOf(name).Kind == table.Varchar }) {
		return true
	}
	data := false
	for i, column := range t.Columns {
		if column.Type().Kind == table.Varchar {
			continue
		}
		name := typeOf(t.Names[i])
		if name.Kind == table.Varchar || name.IsNumeric() != column.Type().IsNumeric() {
			return false
		}
		data = data || !year.MatchString(t.Names[i])
	}
	return data
}

var year = regexp.MustCompile(`^(19|20)\d\d$`)

func typeOf(value string) table.Type {
	r := read(values{rows: 1, at: func(int) string { return value }})
	return cmp.Or(r.column, r.ways[0]).Type()
}
