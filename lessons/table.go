package lessons

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/windownotebook/window-notebook/cells/load"
)

// correction is a part of a link's title, such as "dates=dmy; sheet=Q1".
var correction = regexp.MustCompile(`(?:^|; *)([a-z]+)=(;|[^;]*)`)

// readTable reads a linked file, with the corrections in the link's title.
func readTable(fsys fs.FS, file, title string) (*Table, error) {
	content, err := fs.ReadFile(fsys, file)
	if err != nil {
		return nil, err
	}
	t := &Table{Name: stem(file), File: path.Base(file), Content: string(content)}
	for _, match := range correction.FindAllStringSubmatch(title, -1) {
		if t.Options, err = t.Options.With(match[1], match[2]); err != nil {
			return nil, err
		}
	}
	return t, t.readRows()
}

// readRows fills in the columns and the rows that a page shows.
func (t *Table) readRows() error {
	loaded, err := load.Read(t.File, []byte(t.Content), t.Options)
	if problem, ok := errors.AsType[*load.Problem](err); ok {
		return asTitleAdvice(problem)
	}
	t.Columns, t.Rows = loaded.Table.Names, make([][]string, loaded.Table.Len())
	for column := range t.Options.Types {
		if !slices.ContainsFunc(t.Columns, func(name string) bool { return strings.EqualFold(name, column) }) {
			return fmt.Errorf("there is no column %q", column)
		}
	}
	for row := range t.Rows {
		t.Rows[row] = make([]string, len(t.Columns))
		for i, column := range loaded.Table.Columns {
			if !column.IsNull(row) {
				t.Rows[row][i] = column.String(row)
			}
		}
	}
	return nil
}

func asTitleAdvice(problem *load.Problem) error {
	text, joint := problem.Message, "; give the link the title "
	for _, choice := range problem.Choices {
		text, joint = text+joint+`"`+choice.Option+"="+choice.Value+`" to `+choice.Effect, ", or "
	}
	return errors.New(text)
}

// addTable takes a paragraph that is nothing but a link to a local data file.
func (p *lessonParser) addTable(paragraph *ast.Paragraph) bool {
	link, ok := paragraph.FirstChild().(*ast.Link)
	if !ok || paragraph.ChildCount() > 1 {
		return false
	}
	target := string(link.Destination)
	if load.FormatOf(target) == "" || strings.Contains(target, "://") {
		return false
	}
	line, file := p.line(paragraph), path.Join(path.Dir(p.file), target)
	if !fs.ValidPath(file) {
		p.faultf(line, "The table %s lies outside the folder.", target)
		return true
	}
	table, err := readTable(p.fsys, file, string(link.Title))
	if err != nil {
		p.faultf(line, "The table %s cannot be read: %s.", target, cause(err))
	} else {
		p.addUniqueTable(table, line)
	}
	return true
}

func (p *lessonParser) addUniqueTable(table *Table, line int) {
	if p.tables[strings.ToLower(table.Name)] {
		p.faultf(line, "Two tables are named %s.", table.Name)
	}
	p.tables[strings.ToLower(table.Name)] = true
	p.addBlock(Block{Table: table})
}
