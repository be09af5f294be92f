package lessons

import (
	"bytes"
	"fmt"
	"html"
	"io/fs"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// document is one parsed Markdown file, and the faults found in it so far.
type document struct {
	file     string
	source   []byte
	newlines []int // the offset of each line break
	root     ast.Node
	renderer renderer.Renderer
	faults   Faults

	pastLimits bool // some of its markup was taken as text
}

func readDocument(fsys fs.FS, file string) (*document, error) {
	source, err := fs.ReadFile(fsys, file)
	if err != nil {
		return nil, err
	}
	return parseDocument(file, source), nil
}

func parseDocument(file string, source []byte) *document {
	source = normalized(source)
	var limits limiter
	markdown := goldmark.New(
		goldmark.WithParserOptions(limits.options()...),
		// Alignment goes in an attribute because the content security policy allows no inline style.
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(htmlAsText{}, 0))),
	)
	doc := &document{file: file, source: source, renderer: markdown.Renderer()}
	doc.root = markdown.Parser().Parse(text.NewReader(source))
	if doc.pastLimits = limits.exceeded; limits.prose.tooLong() {
		doc.faultf(1, "The file has more than the limit of %d MB of prose.", MaxNotebookBytes/1_000_000)
		doc.root.RemoveChildren(doc.root)
	}
	for offset, b := range source {
		if b == '\n' {
			doc.newlines = append(doc.newlines, offset)
		}
	}
	return doc
}

func normalized(source []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(source, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

// written is the text of a top-level node, with the blank lines after it.
func (d *document) written(node ast.Node) []byte {
	start, end := d.lineStart(node), len(d.source)
	if next := node.NextSibling(); next != nil {
		end = max(start, d.lineStart(next))
	}
	return d.source[start:end]
}

func (d *document) lineStart(node ast.Node) int {
	if line := d.line(node); line > 1 {
		return d.newlines[line-2] + 1
	}
	return 0
}

// line is the line on which a node starts, from 1.
func (d *document) line(node ast.Node) int {
	breaksBefore, _ := slices.BinarySearch(d.newlines, node.Pos())
	return breaksBefore + 1
}

func (d *document) faultf(line int, format string, args ...any) {
	d.faults = append(d.faults, Fault{File: d.file, Line: line, Message: fmt.Sprintf(format, args...)})
}

// html renders a node. The result is safe to put in a page.
func (d *document) html(node ast.Node) string {
	var out strings.Builder
	if err := d.renderer.Render(&out, d.source, node); err != nil {
		d.faultf(d.line(node), "This Markdown cannot be shown: %v.", err)
	}
	return out.String()
}

// words is the text of a node without its markup.
func (d *document) words(node ast.Node) string {
	switch node := node.(type) {
	case *ast.RawHTML:
		return string(node.Segments.Value(d.source))
	case *ast.Text:
		value := node.Value(d.source)
		if !node.IsRaw() {
			value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
		}
		if node.SoftLineBreak() {
			return string(value) + " "
		}
		return string(value)
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(d.words(child))
	}
	return all.String()
}

func htmlBlockText(block *ast.HTMLBlock, source []byte) string {
	written := string(block.Lines().Value(source))
	if block.HasClosure() {
		written += string(block.ClosureLine.Value(source))
	}
	return written
}

// htmlAsText shows raw HTML as it was typed. goldmark would drop it, and with it a harmless "<table name>".
type htmlAsText struct{}

// RegisterFuncs implements renderer.NodeRenderer.
func (htmlAsText) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindRawHTML, renderAsText)
	registry.Register(ast.KindHTMLBlock, renderAsText)
}

func renderAsText(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var escaped string
	switch node := node.(type) {
	case *ast.RawHTML:
		escaped = html.EscapeString(string(node.Segments.Value(source)))
	case *ast.HTMLBlock:
		escaped = "<p>" + html.EscapeString(htmlBlockText(node, source)) + "</p>\n"
	}
	_, err := w.WriteString(escaped)
	return ast.WalkSkipChildren, err
}
