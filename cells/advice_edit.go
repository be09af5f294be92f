package cells

import (
	"regexp"
	"slices"
	"strings"

	python "github.com/windownotebook/window-notebook/cells/python/syntax"
	"github.com/windownotebook/window-notebook/cells/translate"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// This file changes the windows in a program's text. It edits the argument of over, and never
// the variable that holds a window, which other calls and later cells may share.

// repeaters are the parts of a program in which one call can run with several windows.
var repeaters = []python.Kind{python.Def, python.Lambda, python.For, python.While, python.ListComp, python.SetComp, python.DictComp, python.GenExpr}

// neededImports are the names that a mended window can use.
var neededImports = []struct {
	used            *regexp.Regexp
	name, statement string
}{
	{regexp.MustCompile(`\bWindow\.`), "Window", "from pyspark.sql import Window\n"},
	{regexp.MustCompile(`\bF\.`), "F", "from pyspark.sql import functions as F\n"},
}

// walkPython visits a node and, where visit says so, its parts.
func walkPython(node *python.Node, visit func(*python.Node) bool) {
	if node != nil && visit(node) {
		for _, part := range slices.Concat([]*python.Node{node.A, node.B, node.C}, node.List, node.Body, node.Else) {
			walkPython(part, visit)
		}
	}
}

// methodOf names the method that a node calls, if it calls one.
func methodOf(node *python.Node) string {
	if node.Kind != python.Call || node.A.Kind != python.Attribute {
		return ""
	}
	return node.A.Text
}

// windowEdits makes changes whose calls are places in the cell. It is nil unless each is a call of over that runs once.
func windowEdits(request Request, changes []translate.Change) (edits []syntax.Edit) {
	module, err := python.Parse(request.Source)
	if err != nil {
		return nil
	}
	windows := map[int]*python.Node{} // by the end of the call
	walkPython(module, func(node *python.Node) bool {
		if methodOf(node) == "over" && len(node.List) == 1 {
			if windows[node.Span.End] = node.List[0]; node.List[0].Kind == python.Keyword {
				windows[node.Span.End] = node.List[0].A
			}
		}
		return !slices.Contains(repeaters, node.Kind)
	})
	var written string
	for _, change := range changes {
		window := windows[change.Call.End]
		if window == nil {
			return nil
		}
		edit := respecified(window, change)
		if !slices.ContainsFunc(edits, func(other syntax.Edit) bool { return other.Span == edit.Span }) {
			edits, written = append(edits, edit), written+" "+edit.Text
		}
	}
	first := slices.MinFunc(edits, func(a, b syntax.Edit) int { return a.Span.Start - b.Span.Start }).Span.Start
	if imports := missingImports(request, module, written, first); imports != "" {
		statement := module.Body[slices.IndexFunc(module.Body, func(node *python.Node) bool { return node.Span.End >= first })]
		line := strings.LastIndexByte(request.Source[:statement.Span.Start], '\n') + 1
		edits = slices.Insert(edits, 0, syntax.Edit{Span: diag.Span{Start: line, End: line}, Text: imports})
	}
	return edits
}

// respecified keeps as much of a window's expression as it can. A later orderBy or frame replaces an earlier one.
func respecified(window *python.Node, change translate.Change) syntax.Edit {
	old, mended, kept, added := change.Old, change.New, window, ""
	if strings.HasSuffix(methodOf(kept), "Between") {
		kept, old.Frame = kept.A.A, ""
	}
	if old.Order != mended.Order {
		if added = mended.Order; methodOf(kept) == "orderBy" {
			kept, old.Order = kept.A.A, ""
		}
	}
	if old.Frame != mended.Frame {
		added += mended.Frame
	}
	cannotDrop := old.Order != "" && mended.Order == "" || old.Frame != "" && mended.Frame == ""
	if cannotDrop || kept.Parens && kept != window || added == "" && methodOf(kept) == "" || kept.Kind != python.Name && kept.Kind != python.Call {
		return syntax.Edit{Span: window.Span, Text: mended.String()}
	}
	return syntax.Edit{Span: diag.Span{Start: kept.Span.End, End: window.Span.End}, Text: added}
}

// missingImports gives the imports that some code needs at an offset in the cell.
func missingImports(request Request, module *python.Node, code string, offset int) (imports string) {
	known := map[string]bool{}
	note := func(tree *python.Node, before int) {
		walkPython(tree, func(node *python.Node) bool {
			known[node.Text] = known[node.Text] || node.Kind == python.Name && node.Span.Start < before
			return true
		})
	}
	note(module, offset)
	for _, cell := range request.Above {
		if cell.Language == PySpark {
			tree, _ := python.Parse(cell.Source) // one that does not parse imports nothing
			note(tree, len(cell.Source))
		}
	}
	for _, needed := range neededImports {
		if needed.used.MatchString(code) && !known[needed.name] {
			imports += needed.statement
		}
	}
	return imports
}
