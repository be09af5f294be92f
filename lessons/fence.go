package lessons

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/windownotebook/window-notebook/cells"
)

// fenceLanguages are the fences that make cells.
var fenceLanguages = map[string]cells.Language{"sql": cells.SQL, "python": cells.PySpark}

// cellSettings gives a fence's language and the words after it. The language is empty if the fence is no cell.
func (p *lessonParser) cellSettings(fence *ast.FencedCodeBlock) (cells.Language, []string) {
	language := fenceLanguages[strings.ToLower(string(fence.Language(p.source)))]
	if language == "" {
		return "", nil
	}
	settings := strings.Fields(string(fence.Info.Value(p.source)))[1:]
	if slices.Equal(settings, []string{"static"}) {
		return "", nil
	}
	return language, settings
}

// refuseNestedCells keeps a cell in a list or a quotation from silently never running.
func (p *lessonParser) refuseNestedCells(node ast.Node) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if fence, ok := child.(*ast.FencedCodeBlock); ok {
			if language, _ := p.cellSettings(fence); language != "" {
				p.faultf(p.line(fence), "A cell cannot stand in a list or a quotation. Move it out, or write ```%s static to only show it.", fence.Language(p.source))
			}
		}
		p.refuseNestedCells(child)
	}
}

func (p *lessonParser) addCell(fence *ast.FencedCodeBlock) bool {
	language, settings := p.cellSettings(fence)
	if language == "" {
		return false
	}
	line := p.line(fence)
	cell := &Cell{
		ID:       fmt.Sprintf("cell-%d", len(p.ids)+1),
		Unnamed:  true,
		Language: language,
		Source:   strings.TrimRight(string(fence.Lines().Value(p.source)), "\n"),
		Line:     line + 1,
	}
	for _, setting := range settings {
		if !cell.set(setting) {
			p.faultf(line, "%q is not a setting. A cell takes id=NAME (letters, digits, - and _), expect=ties, expect=error, "+
				"expect=single and warns=CODE,CODE; sql also takes dialect=spark, and python takes differs.", setting)
		}
	}
	if sql := p.lastCell; language == cells.PySpark && sql != nil && sql.Language == cells.SQL && fence.PreviousSibling() == p.lastFence {
		if !cell.Unnamed && cell.ID != sql.ID {
			p.faultf(line, "This is the PySpark form of the cell %s, and shares its id. To make it a cell of its own, put prose between them.", sql.ID)
		}
		cell.ID, cell.Unnamed, sql.PySpark = sql.ID, sql.Unnamed, cell
		return true
	}
	if cell.Differs {
		p.faultf(line, "This cell has no SQL form to differ from.")
	}
	if p.ids[cell.ID] {
		p.faultf(line, "Two cells have the id %s.", cell.ID)
	}
	p.ids[cell.ID] = true
	p.lastCell, p.lastFence = cell, fence
	p.addBlock(Block{Cell: cell})
	return true
}

// set takes one word of a fence's line, and reports whether it is a setting.
func (c *Cell) set(setting string) bool {
	switch key, value, _ := strings.Cut(setting, "="); {
	case key == "id" && idPattern.MatchString(value):
		c.ID, c.Unnamed = value, false
	case key == "expect" && slices.Contains([]Outcome{Ties, Fails, Single}, Outcome(value)):
		c.Expect = Outcome(value)
	case key == "warns" && value != "":
		c.Warnings = strings.Split(value, ",")
	case setting == "dialect=spark" && c.Language == cells.SQL:
		c.Dialect = cells.SparkDialect
	case setting == "differs" && c.Language == cells.PySpark:
		c.Differs = true
	default:
		return false
	}
	return true
}
