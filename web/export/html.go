package export

import (
	"bytes"
	"context"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/web/view"
)

// How many rows a page holds of each table, and of each result.
const (
	tableRows  = 10
	resultRows = 500
)

func (e exporter) html(ctx context.Context) ([]byte, error) {
	page := view.Snapshot{Notebook: e.Notebook, Runs: make([]view.Run, len(e.Cells))}
	for _, table := range e.Tables {
		response, err := e.runner.Run(ctx, cells.Request{
			Tables: []cells.Table{table.Input(e.locate)}, Source: "FROM " + syntax.QuoteName(table.Name), Engine: cells.Native, Page: cells.Page{Size: tableRows},
		})
		if err != nil {
			return nil, err
		}
		page.Previews = append(page.Previews, response.Results[0])
	}
	for i, cell := range e.Cells {
		if !cell.IsCode() {
			continue
		}
		request := e.Request(i, e.locate)
		request.Page.Size = resultRows
		response, err := e.runner.Run(ctx, request)
		if err != nil {
			return nil, err
		}
		page.Runs[i] = view.Run{Response: response, Cell: request.Cell(), PageSize: resultRows}
	}
	var out bytes.Buffer
	err := page.Render(ctx, &out)
	return out.Bytes(), err
}
