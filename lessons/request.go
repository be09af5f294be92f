package lessons

import "github.com/windownotebook/window-notebook/cells"

// Request is the run of one cell as written: with the lesson's tables, after the cells above it.
// Above has an entry for every earlier cell, in order, so a caller can put edited text in its place.
func (l *Lesson) Request(cell *Cell) cells.Request {
	request := cells.Request{Tables: Inputs(l.Tables()), Language: cell.Language, Source: cell.Source}
	for _, above := range l.Cells() {
		if above == cell {
			break
		}
		request.Above = append(request.Above, cells.Cell{Language: above.Language, Source: above.Source})
	}
	return request
}

// Inputs gives tables in the form that a request carries.
func Inputs(tables []*Table) []cells.Table {
	var inputs []cells.Table
	for _, table := range tables {
		inputs = append(inputs, cells.Table{Name: table.Name, CSV: table.CSV})
	}
	return inputs
}
