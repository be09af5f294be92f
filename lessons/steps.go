package lessons

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
)

// Step is as much of a lesson as a projector shows at once.
type Step struct {
	ID     string  // unique in its lesson. That of a cell or an exercise is its own id.
	Title  string  // the heading above it, which is not among its Blocks
	Blocks []Block // at most one is a cell or an exercise, and that one is last
	Notes  string  // for the speaker alone, as Markdown
	Opens  bool    // it is the first under its heading
	Recap  bool    // its prose discusses the cell of the step before, whose result stays in view
}

// Steps cuts the lesson into screens. There is always one.
func (l *Lesson) Steps() []Step { return l.steps }

// Cell is the step's cell, or nil.
func (s Step) Cell() *Cell { return s.last().Cell }

// Exercise is the step's exercise, or nil.
func (s Step) Exercise() *Exercise { return s.last().Exercise }

func (s Step) last() Block {
	if len(s.Blocks) == 0 {
		return Block{}
	}
	return s.Blocks[len(s.Blocks)-1]
}

// Sizes at 1024×768, in lines of prose.
const (
	lineChars    = 75
	screenLines  = 20
	headingLines = 2
	resultLines  = 9 // the room to leave for a result, whose size is not known before it runs
	briefLines   = 3 // prose this short stays with the cell that it leads to, in preference to a screen of its own
)

// piece is a top-level node of a lesson, which no step splits.
type piece struct {
	Block
	title, anchor string // of a heading
	lines         float64
	asks          bool // a quotation, which before a cell is the question about it
	notes         []string
}

// introduces reports a paragraph that ends in a colon, and so belongs with what follows.
func (p piece) introduces() bool { return strings.HasSuffix(p.Prose, ":</p>\n") }

func (p *lessonParser) addProsePiece(node ast.Node, html string) {
	if anchor, isHeading := node.AttributeString("id"); isHeading {
		p.pieces = append(p.pieces, piece{title: p.words(node), anchor: fmt.Sprint(anchor)})
		return
	}
	p.pieces = append(p.pieces, piece{Block: Block{Prose: html}, lines: p.height(node) + 0.5, asks: node.Kind() == ast.KindBlockquote})
}

// addNotes takes a comment for the speaker, and gives it to the piece above.
func (p *lessonParser) addNotes(node ast.Node) bool {
	lines, isNotes := p.comment(node, "notes")
	if isNotes {
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
		above := &p.pieces[len(p.pieces)-1]
		above.notes = append(above.notes, strings.TrimSpace(strings.Join(lines, "\n")))
	}
	return isNotes
}

// height estimates the lines that prose takes.
func (d *document) height(node ast.Node) (lines float64) {
	switch node.Kind() {
	case ast.KindFencedCodeBlock, ast.KindCodeBlock, ast.KindHTMLBlock:
		return wrapped(string(node.Lines().Value(d.source))) + 1
	case ast.KindParagraph, ast.KindTextBlock:
		return wrapped(d.words(node))
	case extension.KindTableRow, extension.KindTableHeader:
		return wrapped(d.words(node))*1.3 + 0.4 // columns wrap before the line is full
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		lines += d.height(child) + 0.3
	}
	return lines
}

func wrapped(text string) (lines float64) {
	for line := range strings.Lines(text) {
		lines += math.Ceil(float64(utf8.RuneCountInString(line)) / lineChars)
	}
	return lines
}

func pieceOf(block Block) piece {
	switch {
	case block.Table != nil:
		return piece{Block: block, lines: float64(len(block.Table.Rows))*0.9 + 2.5}
	case block.Cell != nil:
		return piece{Block: block, lines: wrapped(block.Cell.Source)*0.85 + 3}
	}
	return piece{Block: block, lines: wrapped(block.Prose)}
}

func linesOf(pieces []piece) (lines float64) {
	for _, p := range pieces {
		lines += p.lines
	}
	return lines
}

// cutter makes the steps under one heading.
type cutter struct {
	heading piece
	steps   []Step
}

// cutSteps takes pieces of which the first is a heading.
func cutSteps(pieces []piece) (steps []Step) {
	for len(pieces) > 0 {
		end := 1
		for end < len(pieces) && pieces[end].anchor == "" {
			end++
		}
		c := cutter{heading: pieces[0]}
		c.cut(pieces[1:end])
		// A heading with nothing under it is a screen only if it is the title, or has something to be said.
		if len(c.steps) == 0 && (len(steps) == 0 || len(c.heading.notes) > 0) {
			c.add(Step{}, nil)
		}
		c.spreadNotes()
		steps, pieces = append(steps, c.steps...), pieces[end:]
	}
	return steps
}

func (c *cutter) cut(pieces []piece) {
	start := 0
	for i, p := range pieces {
		if p.Cell == nil && p.Exercise == nil {
			continue
		}
		before := c.recap(pieces[start:i])
		if start = i + 1; p.Exercise != nil {
			c.fill(before)
			c.add(Step{ID: p.Exercise.ID}, pieces[i:start])
			continue
		}
		lead := leadOf(before, p)
		c.fill(before[:len(before)-lead])
		c.add(Step{ID: p.Cell.ID}, pieces[i-lead:start])
	}
	c.fill(c.recap(pieces[start:]))
}

// recap makes a step of the paragraph after a cell, and gives back the other pieces.
func (c *cutter) recap(pieces []piece) []piece {
	if len(c.steps) == 0 || len(pieces) == 0 || pieces[0].Prose == "" || pieces[0].asks {
		return pieces
	}
	cell := c.steps[len(c.steps)-1].Cell()
	if cell == nil {
		return pieces
	}
	taken := 1
	if len(pieces) == 2 && pieces[1].Prose != "" && !pieces[1].asks && linesOf(pieces) <= 2*briefLines {
		taken = 2
	}
	c.add(Step{ID: cell.ID + ".result", Recap: true}, append(slices.Clone(pieces[:taken]), piece{Block: Block{Cell: cell}}))
	return pieces[taken:]
}

// leadOf counts the pieces before a cell that share its screen.
func leadOf(before []piece, cell piece) (count int) {
	if lines := linesOf(before); lines <= briefLines+1 && lines+cell.lines <= screenLines {
		return len(before)
	}
	lines := cell.lines
	for _, p := range slices.Backward(before) {
		if lines += p.lines; lines > screenLines-resultLines && (count > 0 || !p.asks && !p.introduces()) {
			break
		}
		count++
	}
	return count
}

// fill puts prose and tables on as few screens as hold them.
func (c *cutter) fill(pieces []piece) {
	for len(pieces) > 0 {
		count, lines := 1, pieces[0].lines
		if len(c.steps) == 0 {
			lines += headingLines
		}
		for count < len(pieces) && lines+pieces[count].lines <= screenLines {
			lines += pieces[count].lines
			count++
		}
		if count > 1 && count < len(pieces) && pieces[count-1].introduces() {
			count--
		}
		c.add(Step{ID: fmt.Sprintf("%s.%d", c.heading.anchor, len(c.steps)+1)}, pieces[:count])
		pieces = pieces[count:]
	}
}

func (c *cutter) add(step Step, pieces []piece) {
	var notes []string
	step.Title, step.Opens = c.heading.title, len(c.steps) == 0
	if step.Opens {
		notes = slices.Clone(c.heading.notes)
	}
	for _, p := range pieces {
		step.Blocks, notes = append(step.Blocks, p.Block), append(notes, p.notes...)
	}
	if step.ID == "" {
		step.ID = c.heading.anchor + ".1"
	}
	if exercise := step.Exercise(); exercise != nil {
		step.Title, step.Opens = exercise.Title, true
	}
	step.Notes = strings.Join(notes, "\n\n")
	c.steps = append(c.steps, step)
}

// spreadNotes shows notes from the start of the passage that they follow: "ask before you run it" is no use afterwards.
func (c *cutter) spreadNotes() {
	for i := len(c.steps) - 1; i > 0; i-- {
		if c.steps[i-1].Notes == "" && !c.steps[i].Opens {
			c.steps[i-1].Notes = c.steps[i].Notes
		}
	}
}
