package cells

import (
	"errors"

	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/engine/table"
)

const previewRows = 20

// FilePreview answers InspectFile.
type FilePreview struct {
	load.File
	Problem *load.Problem `json:"problem,omitempty"` // why the file is refused; then there are no rows
	Rows    Rows          `json:"rows"`              // the first ones, and the count of all
	Nulls   []int         `json:"nulls,omitempty"`   // by column
}

func (r *run) inspectFile(source Table) Response {
	loaded, _, err := r.loadTable(source)
	preview := &FilePreview{File: load.File{Table: loaded.table}}
	if problem, ok := errors.AsType[*load.Problem](err); ok {
		preview.Problem = problem
	} else if err != nil {
		preview.Problem = &load.Problem{Message: err.Error()}
	} else {
		t := preview.Table
		preview.Rows = Rows{Columns: t.Names, Types: TypeNames(t), RowCount: t.Len()}
		preview.Rows.Values = textOf(t, table.Sequence[int32](min(t.Len(), previewRows)), longestOnPage)
		for _, column := range t.Columns {
			preview.Rows.Numeric = append(preview.Rows.Numeric, column.Type().IsNumeric())
			preview.Nulls = append(preview.Nulls, column.Nulls().Count())
		}
	}
	return Response{Inspection: &Inspection{File: preview}}
}
