package view

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"io"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/static"
)

// Snapshot is a notebook and its results as one page that needs no server and has no script.
type Snapshot struct {
	lessons.Notebook
	Previews []cells.Result // of each table
	Runs     []Run          // of each cell; empty for Markdown
}

var snapshotSheets = []string{"theme", "prose", "cell", "table", "why", "program", "snapshot"}

// inSnapshot is the key of a context in which nothing can be clicked.
type inSnapshot struct{}

func isSnapshot(ctx context.Context) bool { return ctx.Value(inSnapshot{}) != nil }

// Render implements templ.Component.
func (s Snapshot) Render(ctx context.Context, w io.Writer) error {
	var style []byte
	for _, name := range snapshotSheets {
		sheet, err := static.Files.ReadFile("css/" + name + ".css")
		if err != nil {
			return err
		}
		style = append(style, sheet...)
	}
	// The page may load nothing, so an image in a Markdown cell cannot tell anyone who opened it.
	digest := sha256.Sum256(style)
	policy := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'; img-src data:; base-uri 'none'; form-action 'none'"
	return snapshotPage(s, policy, string(style)).Render(context.WithValue(ctx, inSnapshot{}, true), w)
}

// inert is a result with none of what a page would make a control of.
func inert(result cells.Result) cells.Result {
	result.WindowColumns = nil
	warnings := make([]cells.Warning, len(result.Warnings))
	for i, warning := range result.Warnings {
		warning.Rewrite = nil
		warnings[i] = warning
	}
	result.Warnings = warnings
	return result
}

func previewGrid(table lessons.NotebookTable, preview cells.Result) grid {
	g := sideGrids(preview, false)[0]
	if g.title = table.Name; len(preview.Lines) < preview.LineCount {
		g.detail = "the first " + number(len(preview.Lines)) + " of " + g.detail
	}
	return g
}

func codeName(cell cells.Cell) string {
	if cell.Dialect == cells.SparkDialect {
		return "Spark SQL"
	}
	return languageNames[cell.Language]
}
