package lessons

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/windownotebook/window-notebook/cells"
)

// LoadLesson parses one Markdown file and reads the tables that it links to.
// If what the file says is at fault, the error is a Faults.
func LoadLesson(fsys fs.FS, file string) (*Lesson, error) {
	doc, err := readDocument(fsys, file)
	if err != nil {
		return nil, err
	}
	p := lessonParser{document: doc, fsys: fsys, lesson: Lesson{ID: stem(file), File: file}, ids: map[string]bool{}}
	for node := doc.root.FirstChild(); node != nil; node = node.NextSibling() {
		p.add(node)
	}
	p.endProse()
	if len(doc.faults) > 0 {
		return nil, doc.faults
	}
	return &p.lesson, nil
}

type lessonParser struct {
	*document
	fsys      fs.FS
	lesson    Lesson
	prose     strings.Builder // since the last table or cell
	lastCell  *Cell
	lastFence ast.Node // of lastCell
	ids       map[string]bool
}

// add takes one top-level node. What has no special meaning is prose.
func (p *lessonParser) add(node ast.Node) {
	var taken bool
	switch node := node.(type) {
	case *ast.Heading:
		if taken = node.Level == 1 && p.lesson.Title == ""; taken {
			p.lesson.Title = p.words(node)
		}
	case *ast.FencedCodeBlock:
		taken = p.addCell(node)
	case *ast.Paragraph:
		taken = p.addTable(node)
	case *ast.HTMLBlock:
		taken = p.addComment(node)
	}
	if !taken {
		p.refuseNestedCells(node)
		p.prose.WriteString(p.html(node))
	}
}

func (p *lessonParser) endProse() {
	if p.prose.Len() > 0 {
		p.lesson.Blocks = append(p.lesson.Blocks, Block{Prose: p.prose.String()})
		p.prose.Reset()
	}
}

func (p *lessonParser) addBlock(block Block) {
	p.endProse()
	p.lesson.Blocks = append(p.lesson.Blocks, block)
}

// addTable takes a paragraph that is nothing but a link to a local CSV file.
func (p *lessonParser) addTable(paragraph *ast.Paragraph) bool {
	link, ok := paragraph.FirstChild().(*ast.Link)
	if !ok || paragraph.ChildCount() > 1 {
		return false
	}
	target := string(link.Destination)
	if !strings.EqualFold(path.Ext(target), ".csv") || strings.Contains(target, "://") {
		return false
	}
	line, file := p.line(paragraph), path.Join(path.Dir(p.file), target)
	if !fs.ValidPath(file) {
		p.faultf(line, "The table %s lies outside the folder.", target)
		return true
	}
	table, err := readTable(p.fsys, file)
	switch {
	case err != nil:
		p.faultf(line, "The table %s cannot be read: %s.", target, cause(err))
	case slices.ContainsFunc(p.lesson.Tables(), func(t *Table) bool { return strings.EqualFold(t.Name, table.Name) }):
		p.faultf(line, "Two tables are named %s.", table.Name)
	default:
		p.addBlock(Block{Table: table})
	}
	return true
}

func readTable(fsys fs.FS, file string) (*Table, error) {
	content, err := fs.ReadFile(fsys, file)
	if err != nil {
		return nil, err
	}
	table := &Table{Name: stem(file), CSV: strings.TrimPrefix(string(content), "\uFEFF")}
	reader := csv.NewReader(strings.NewReader(table.CSV))
	if table.Columns, err = reader.Read(); err != nil {
		return nil, fmt.Errorf("it has no header: %w", err)
	}
	table.Rows, err = reader.ReadAll()
	return table, err
}

// addComment takes the comments that mean something. Any other stays on the page as text,
// where a misspelt "assert" is noticed.
func (p *lessonParser) addComment(block *ast.HTMLBlock) bool {
	body, opens := strings.CutPrefix(strings.TrimSpace(htmlBlockText(block, p.source)), "<!--")
	body, closes := strings.CutSuffix(body, "-->")
	words := strings.Fields(body)
	if !opens || len(words) == 0 || words[0] != "assert" && words[0] != "notes" {
		return false
	}
	line := p.line(block)
	switch {
	case !closes:
		p.faultf(line, "End this comment with -->, and put nothing after it on that line.")
	case words[0] == "notes":
	case p.lastCell == nil:
		p.faultf(line, "An assertion speaks of the cell above it, and there is none.")
	default:
		p.addAssertions(strings.Replace(body, "assert", "", 1), line)
	}
	return true
}

// addAssertions gives each claim to the forms of the last cell that it speaks of.
func (p *lessonParser) addAssertions(body string, firstLine int) {
	forms := p.lastCell.Forms()
	if match := formPattern.FindStringSubmatch(body); match != nil {
		body = body[len(match[1]):]
		forms = slices.DeleteFunc(forms, func(form *Cell) bool { return form.Language != fenceLanguages[match[2]] })
		if len(forms) == 0 {
			p.faultf(firstLine, "The cell above has no %s form.", match[2])
		}
	}
	for i, written := range strings.Split(body, "\n") {
		if written = strings.TrimSpace(written); written == "" {
			continue
		}
		assertion, err := parseAssertion(written)
		if err != nil {
			p.faultf(firstLine+i, "This assertion cannot be read: %v.", err)
			continue
		}
		assertion.Line = firstLine + i
		for _, form := range forms {
			if assertion.Claim != Printed || form.Language == cells.PySpark || len(forms) == 1 {
				form.Assertions = append(form.Assertions, assertion)
			}
		}
	}
}
