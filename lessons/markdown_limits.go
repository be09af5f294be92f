package lessons

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark's time grows with the square of a paragraph's unmatched marks, of its definitions and of a ragged table,
// and a learner's Markdown is parsed in the server. Past these limits it is shown as it was typed.
const (
	maxMarks          = 1000 // in one paragraph, heading or table cell
	maxParagraphLines = 5000
	maxNesting        = 100 // of lists and quotations
	maxCellsPerByte   = 4   // of a table whose short rows are padded
)

// Past these, a file is refused. No notebook within its own limits is written with more.
const (
	maxProseBytes = MaxNotebookBytes + 1_000_000
	maxFileLines  = 5_000_000
)

// limiter keeps the parsing of one document linear.
type limiter struct {
	block    ast.Node // whose marks are being counted
	marks    int
	prose    proseLimiter
	exceeded bool // so some markup has not been recognised
}

func (l *limiter) options() []parser.Option {
	const first = 0
	return []parser.Option{
		parser.WithInlineParsers(util.Prioritized(l, first)),
		parser.WithParagraphTransformers(util.Prioritized(l, first)),
		parser.WithBlockParsers(util.Prioritized(&l.prose, first), util.Prioritized(nestingLimiter{parser.NewParagraphParser(), l}, first+1)),
	}
}

// Trigger implements parser.InlineParser.
func (*limiter) Trigger() []byte { return []byte("*_[]!`<") }

// Parse takes the rest of the line as text once it is past the limit, and else leaves the mark to the other parsers.
func (l *limiter) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if block != l.block {
		l.block, l.marks = block, 0
	}
	if l.marks++; l.marks <= maxMarks {
		return nil
	}
	line, rest := reader.PeekLine()
	length := len(util.TrimRightSpace(line))
	reader.Advance(length)
	l.exceeded = true
	return ast.NewTextSegment(rest.WithStop(rest.Start + length))
}

// Transform implements parser.ParagraphTransformer. It makes a code block of a paragraph that is past a limit.
func (l *limiter) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, columns, size := paragraph.Lines(), 0, 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		columns, size = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|"))), size+line.Len()
	}
	if lines.Len() > maxParagraphLines || columns*lines.Len() > maxCellsPerByte*size {
		code := ast.NewCodeBlock()
		code.SetLines(lines)
		code.SetPos(paragraph.Pos())
		paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, code)
		l.exceeded = true
	}
}

// nestingLimiter opens a paragraph where a list or a quotation would stand too deep.
type nestingLimiter struct {
	parser.BlockParser
	limiter *limiter
}

// Trigger implements parser.BlockParser.
func (nestingLimiter) Trigger() []byte { return []byte(">-+*0123456789") }

// Open implements parser.BlockParser.
func (n nestingLimiter) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth <= maxNesting || parent.Kind() == ast.KindList { // a list holds only items
		return nil, parser.NoChildren
	}
	n.limiter.exceeded = true
	return n.BlockParser.Open(parent, reader, context)
}

// proseLimiter sees each line that is outside code. Once they are too long in all, it skips the rest of the document.
type proseLimiter struct {
	bytes, seen int
}

func (p *proseLimiter) tooLong() bool { return p.bytes > maxProseBytes }

// Trigger implements parser.BlockParser.
func (*proseLimiter) Trigger() []byte {
	every := make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	return every
}

// Open implements parser.BlockParser.
func (p *proseLimiter) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if _, line := reader.PeekLine(); line.Stop > p.seen {
		p.bytes, p.seen = p.bytes+line.Len(), line.Stop
	}
	if p.tooLong() {
		return ast.NewCodeBlock(), parser.NoChildren
	}
	return nil, parser.NoChildren
}

// Continue implements parser.BlockParser.
func (*proseLimiter) Continue(ast.Node, text.Reader, parser.Context) parser.State {
	return parser.Continue | parser.NoChildren
}

// Close implements parser.BlockParser.
func (*proseLimiter) Close(ast.Node, text.Reader, parser.Context) {}

// CanInterruptParagraph implements parser.BlockParser.
func (*proseLimiter) CanInterruptParagraph() bool { return true }

// CanAcceptIndentedLine implements parser.BlockParser.
func (*proseLimiter) CanAcceptIndentedLine() bool { return true }
