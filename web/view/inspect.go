package view

import "github.com/windownotebook/window-notebook/cells"

// Insight is what the editor's script is told about a text. Offsets count UTF-16 units.
type Insight struct {
	Mistakes []mistake `json:"mistakes"`
	Tables   []named   `json:"tables"`
}

type span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

type mistake struct {
	span
	Line       int    `json:"line"`
	Message    string `json:"message"`
	Hint       string `json:"hint"`
	Statement  span   `json:"statement"`
	Unfinished bool   `json:"unfinished"`
	Code       string `json:"code"`
}

// named is a table, a view or a column.
type named struct {
	Name    string  `json:"name"`
	Code    string  `json:"code"` // the name as it must be typed
	Type    string  `json:"type"`
	Columns []named `json:"columns,omitempty"`
}

// NewInsight puts an inspection of a cell in the editor's terms.
func NewInsight(cell cells.Cell, found *cells.Inspection) Insight {
	spanOf := func(start, end int) span {
		return span{browserOffset(cell.Source, start), browserOffset(cell.Source, end)}
	}
	insight := Insight{Mistakes: []mistake{}, Tables: []named{}}
	for _, m := range found.Mistakes {
		insight.Mistakes = append(insight.Mistakes, mistake{
			span: spanOf(m.Start, m.End), Line: m.Line, Message: m.Message, Hint: m.Hint,
			Statement: spanOf(m.Statement.Start, m.Statement.End), Unfinished: m.Unfinished, Code: m.Code,
		})
	}
	for _, r := range found.Relations {
		table := named{Name: r.Name, Code: tableCode(cell, r.Name), Type: "table"}
		if r.View {
			table.Type = "view"
		}
		for i, name := range r.Columns {
			table.Columns = append(table.Columns, named{Name: name, Code: columnCode(cell, name), Type: r.Types[i]})
		}
		insight.Tables = append(insight.Tables, table)
	}
	return insight
}
