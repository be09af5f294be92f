package lessons

import (
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/cells"
)

// Request is the run of one form of a cell as written: with the lesson's tables, after the cells above it in the same language.
// Above has an entry for every earlier cell, in order, so a caller can put edited text in its place.
func (l *Lesson) Request(form *Cell) cells.Request {
	request := cells.Request{Tables: Inputs(l.Tables()), Language: form.Language, Dialect: form.Dialect, Source: form.Source}
	for _, cell := range l.Cells() {
		above := cell.Form(form.Language)
		if above == form {
			break
		}
		request.Above = append(request.Above, cells.Cell{Language: above.Language, Dialect: above.Dialect, Source: above.Source})
	}
	return request
}

// Inputs gives tables in the form that a request carries.
func Inputs(tables []*Table) []cells.Table {
	var inputs []cells.Table
	for _, table := range tables {
		input := cells.Table{Name: table.Name, File: table.File, CSV: table.Content, Options: table.Options}
		if !utf8.ValidString(table.Content) {
			input.CSV, input.Data = "", []byte(table.Content)
		}
		inputs = append(inputs, input)
	}
	return inputs
}
