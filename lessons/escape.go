package lessons

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// This file makes Markdown safe for viewers that obey its HTML.

// hazardsIn finds the HTML in Markdown, in order, and reports whether there may be more to fear: a link that runs script, or markup that was not read.
func hazardsIn(source string) (tags []text.Segment, more bool) {
	doc := parseDocument("", []byte(source))
	more = doc.pastLimits
	_ = ast.Walk(doc.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var url []byte
		switch node := node.(type) {
		case *ast.RawHTML:
			tags = append(tags, node.Segments.Sliced(0, node.Segments.Len())...)
		case *ast.HTMLBlock:
			if tags = append(tags, node.Lines().Sliced(0, node.Lines().Len())...); node.HasClosure() {
				tags = append(tags, node.ClosureLine)
			}
		case *ast.Link:
			url = node.Destination
		case *ast.Image:
			url = node.Destination
		case *ast.AutoLink:
			url = node.URL(doc.source)
		}
		more = more || html.IsDangerousURL(util.URLEscape(url, true))
		return ast.WalkContinue, nil // so the walk cannot fail
	})
	return tags, more
}

var markupEscaper = strings.NewReplacer("<", "&lt;", "[", "&#91;")

// EscapeHTML rewrites Markdown so that any viewer shows its HTML as text, and follows no link to a script.
func EscapeHTML(source string) string {
	plain := string(normalized([]byte(source)))
	tags, more := hazardsIn(plain)
	if len(tags) == 0 && !more {
		return source
	}
	var escaped strings.Builder
	done := 0
	for _, tag := range tags {
		escaped.WriteString(plain[done:tag.Start] + markupEscaper.Replace(plain[tag.Start:tag.Stop]))
		done = tag.Stop
	}
	escaped.WriteString(plain[done:])
	if tags, more = hazardsIn(escaped.String()); len(tags) > 0 || more { // a backquote in a tag can hide more
		return markupEscaper.Replace(plain)
	}
	return escaped.String()
}
