package lessons

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
)

// ReadMarkdown reads a file in the lesson format as a notebook. The tables that it links to are read from beside;
// if that is nil, the links stay prose. If the file is at fault, the error is a Faults.
func ReadMarkdown(file string, source []byte, beside fs.FS) (Notebook, Files, error) {
	if bytes.Count(source, []byte("\n")) > maxFileLines {
		return Notebook{}, nil, Faults{{file, maxFileLines + 1, "The file has more lines than a notebook can."}}
	}
	lesson, err := parseLesson(parseDocument(file, source), beside)
	if err != nil {
		return Notebook{}, nil, err
	}
	notebook, files := lesson.Notebook("")
	return notebook, files, nil
}

// Notebook copies a lesson, with each cell in one language or, if that is empty, in all that it has.
// An exercise gives its task and its starter, but no hint or solution.
func (l *Lesson) Notebook(language cells.Language) (Notebook, Files) {
	n, files := Notebook{Title: cmp.Or(l.Title, l.ID), Cells: []NotebookCell{}, Tables: []NotebookTable{}}, Files{}
	for _, block := range l.Blocks {
		switch {
		case block.Table != nil:
			t := block.Table
			n.Tables = append(n.Tables, NotebookTable{Name: t.Name, File: t.File, Digest: files.Add([]byte(t.Content)), Options: t.Options})
		case block.Cell != nil:
			for _, form := range block.Cell.Forms() {
				if language == "" || form == block.Cell.Form(language) {
					n.Cells = append(n.Cells, NotebookCell{ID: form.ID, Kind: CellKind(form.Language), Dialect: form.Dialect, Source: form.Source})
				}
			}
		case block.Exercise != nil:
			e, answerIn := block.Exercise, cmp.Or(language, cells.SQL)
			answer := NotebookCell{ID: e.ID, Kind: CellKind(answerIn), Source: Standalone(cells.Cell{Language: answerIn, Source: e.Starters[answerIn].Source})}
			n.Cells = append(n.Cells, NotebookCell{Kind: MarkdownCell, Source: trimProse(e.Markdown)}, answer)
		default:
			n.Cells = append(n.Cells, block.Markdown)
		}
	}
	n.NameCells()
	return n, files
}

// NameCells gives a new id to each cell whose own is missing, malformed or taken by a cell above.
func (n Notebook) NameCells() {
	taken, nameless := map[string]bool{}, []int{}
	for i, cell := range n.Cells {
		if taken[cell.ID] || !isCellID(cell.ID) {
			nameless = append(nameless, i)
		}
		taken[cell.ID] = true
	}
	number := 0
	for _, i := range nameless {
		for n.Cells[i].ID = ""; n.Cells[i].ID == "" || taken[n.Cells[i].ID]; {
			number++
			n.Cells[i].ID = fmt.Sprintf("cell-%d", number)
		}
	}
}

// trimProse drops the blank lines around prose. The first line's indent stays, since it can make a code block.
func trimProse(text string) string {
	text = strings.TrimRight(text, " \t\n")
	blank := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return text[strings.LastIndexByte(text[:blank], '\n')+1:]
}

// addBoundary takes the comment that ends one cell and may name the prose after it.
func (p *lessonParser) addBoundary(block ast.Node) bool {
	lines, isBoundary := p.comment(block, "cell")
	setting := strings.TrimSpace(strings.Join(lines, " "))
	id, isNamed := strings.CutPrefix(setting, "id=")
	if !isBoundary || setting != "" && (!isNamed || !isCellID(id)) {
		return false
	}
	p.endProse()
	p.proseID = id
	return true
}

// addFencedProse takes a Markdown cell that stands in a fence, where nothing in it has a special meaning.
func (p *lessonParser) addFencedProse(fence *ast.FencedCodeBlock) bool {
	if fence.Info == nil {
		return false
	}
	id, isProse := strings.CutPrefix(string(fence.Info.Value(p.source)), "markdown id=")
	if !isProse || !isCellID(id) {
		return false
	}
	source := trimProse(string(fence.Lines().Value(p.source)))
	p.addBlock(Block{Prose: RenderMarkdown(source), Markdown: NotebookCell{ID: id, Kind: MarkdownCell, Source: source}})
	return true
}

// tableLabel is what the comment above an embedded file says.
type tableLabel struct {
	Name    string       `json:"name"`
	File    string       `json:"file"`
	Options load.Options `json:"options,omitzero"`
}

// addEmbeddedTable takes a table comment and the fence under it, which holds the file. It gives the fence, or nil.
func (p *lessonParser) addEmbeddedTable(comment ast.Node) (last ast.Node) {
	lines, isTable := p.comment(comment, "table")
	body := strings.TrimSpace(strings.Join(lines, "\n"))
	if !isTable || !strings.HasPrefix(body, "{") {
		return nil
	}
	var label tableLabel
	fence, isFence := comment.NextSibling().(*ast.FencedCodeBlock)
	if err := json.Unmarshal([]byte(body), &label); err != nil || !isFence || label.Name == "" || label.File == "" {
		p.faultf(p.line(comment), `A table comment reads <!-- table {"name": "sales", "file": "sales.csv"} -->, and the file follows it in a fenced block.`)
		return comment
	}
	content, err := fence.Lines().Value(p.source), error(nil)
	if string(fence.Language(p.source)) == "base64" {
		content, err = base64.StdEncoding.AppendDecode(nil, content)
	}
	if err != nil {
		p.faultf(p.line(fence), "The table %s is damaged: %v.", label.Name, err)
		return fence
	}
	p.addUniqueTable(&Table{Name: label.Name, File: label.File, Content: string(content), Options: label.Options}, p.line(comment))
	return fence
}
