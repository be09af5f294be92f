package export

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/lessons"
)

// ipynb is as much of Jupyter's format, version 4, as is read and written.
type ipynb struct {
	Cells    few[ipynbCell] `json:"cells"`
	Metadata struct {
		Kernel struct {
			Name        string `json:"name"`
			DisplayName string `json:"display_name"`
			Language    string `json:"language"`
		} `json:"kernelspec"`
		Title  string             `json:"title,omitempty"`
		Tables few[embeddedTable] `json:"window_notebook_tables,omitempty"`
	} `json:"metadata"`
	Major int `json:"nbformat"`
	Minor int `json:"nbformat_minor"`
}

type embeddedTable struct {
	lessons.NotebookTable
	Content []byte `json:"content"`
}

type ipynbCell struct {
	Type     string `json:"cell_type"`
	ID       string `json:"id"`
	Metadata struct {
		Tags   []string `json:"tags,omitempty"`
		Origin *origin  `json:"window_notebook,omitempty"`
	} `json:"metadata"`
	Source multiline `json:"source"`

	// A code cell must have these, and any other must not.
	Count   json.RawMessage `json:"execution_count,omitempty"`
	Outputs json.RawMessage `json:"outputs,omitempty"`
}

// origin is what a cell was written from. It holds until the cell is edited in Jupyter.
type origin struct {
	Cell    *lessons.NotebookCell `json:"cell,omitempty"` // nil for one that the export added
	Written string                `json:"written"`        // the digest of the cell's text in Jupyter
}

func digestOf(text multiline) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.TrimSpace(string(text)))))
}

// multiline is text that Jupyter stores whole or as a list of lines.
type multiline string

// MarshalJSON writes the lines, which diff better.
func (m multiline) MarshalJSON() ([]byte, error) {
	return json.Marshal(slices.AppendSeq([]string{}, strings.Lines(string(m))))
}

// UnmarshalJSON reads either form.
func (m *multiline) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}

func newCell(kind lessons.CellKind, id, text string) ipynbCell {
	if kind == lessons.MarkdownCell {
		return ipynbCell{Type: "markdown", ID: id, Source: multiline(text)}
	}
	return ipynbCell{Type: "code", ID: id, Source: multiline(text), Count: json.RawMessage("null"), Outputs: json.RawMessage("[]")}
}

func (c ipynbCell) madeFrom(cell *lessons.NotebookCell) ipynbCell {
	c.Source = multiline(strings.TrimRight(string(c.Source), "\n"))
	c.Metadata.Origin = &origin{cell, digestOf(c.Source)}
	return c
}

func (e exporter) jupyter(ctx context.Context) ([]byte, error) {
	files, err := e.files()
	if err != nil {
		return nil, err
	}
	start := cells.Request{Tables: e.Inputs(e.locate)}
	for _, cell := range e.Cells {
		if cell.IsCode() {
			start.Above = append(start.Above, cell.Code())
		}
	}
	session, err := fileOf(ctx, e.runner, start, cells.ExportSparkSession)
	if err != nil {
		return nil, err
	}
	book := ipynb{Major: 4, Minor: 5}
	kernel := &book.Metadata.Kernel
	book.Metadata.Title, kernel.Name, kernel.DisplayName, kernel.Language = e.Title, "python3", "Python 3", "python"
	for _, table := range e.Tables {
		book.Metadata.Tables = append(book.Metadata.Tables, embeddedTable{table, files[table.Digest]})
	}
	// No cell of ours has an id that starts with _.
	book.Cells = []ipynbCell{
		newCell(lessons.MarkdownCell, "_title", e.Heading()).madeFrom(nil),
		newCell(lessons.PySparkCell, "_session", string(session)).madeFrom(nil),
	}
	for i := range e.Cells {
		cell, err := e.jupyterCell(ctx, i)
		if err != nil {
			return nil, err
		}
		book.Cells = append(book.Cells, cell)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", " ")
	err = encoder.Encode(book)
	return out.Bytes(), err
}

func (e exporter) jupyterCell(ctx context.Context, index int) (ipynbCell, error) {
	ours := e.Cells[index]
	cell := newCell(ours.Kind, ours.ID, ours.Source)
	switch ours.Kind {
	case lessons.MarkdownCell:
		if escaped := lessons.EscapeHTML(ours.Source); escaped != ours.Source {
			cell = newCell(ours.Kind, ours.ID, escaped).madeFrom(&ours)
		}
	case lessons.SQLCell:
		code, err := fileOf(ctx, e.runner, e.Request(index, e.locate), cells.ExportSparkCell)
		if err != nil {
			return cell, within(fmt.Sprintf("cell %d cannot be written as PySpark", index+1), err)
		}
		cell = newCell(ours.Kind, ours.ID, string(code)).madeFrom(&ours)
	case lessons.PySparkCell:
		request := e.Request(index, e.locate)
		request.Engine, request.Page.Size = cells.Native, 1
		response, err := e.runner.Run(ctx, request)
		if err != nil {
			return cell, err
		}
		if failure := failureOf(response); failure != nil && failure.Kind == diag.Invalid {
			cell.Metadata.Tags = []string{"raises-exception"} // Jupyter then carries on past it
		}
	}
	return cell, nil
}
