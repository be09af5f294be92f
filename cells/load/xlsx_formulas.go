package load

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"path"
	"slices"

	"github.com/xuri/excelize/v2"
)

// formula is a cell that holds one, and the value that was saved with it.
type formula struct {
	Cell    string    `xml:"r,attr"`
	Type    string    `xml:"t,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
	Text    *struct{} `xml:"is"`
}

// uncalculated names the cells of a sheet whose formulas have no result. Programs that write workbooks leave the value out,
// or write 0 for every one and ask for a calculation on opening. The library's rows show neither.
func uncalculated(book *excelize.File, sheet string) (cells []string) {
	formulas := formulasIn(sheetPart(book, sheet))
	settings, _ := book.GetCalcProps() // the workbook has been parsed by now
	placeholders := settings.FullCalcOnLoad != nil && *settings.FullCalcOnLoad &&
		!slices.ContainsFunc(formulas, func(f formula) bool { return f.Value == nil || *f.Value != "0" })
	for _, f := range formulas {
		if placeholders || f.Text == nil && (f.Value == nil || *f.Value == "" && f.Type != "str") { // a text may be empty
			cells = append(cells, f.Cell)
		}
	}
	return cells
}

func formulasIn(part []byte) (formulas []formula) {
	if !bytes.Contains(part, []byte("</f>")) && !bytes.Contains(part, []byte(":f>")) {
		return nil // most sheets are spared a second pass
	}
	decoder := xml.NewDecoder(bytes.NewReader(part))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		var cell formula
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "c" && decoder.DecodeElement(&cell, &start) == nil && cell.Formula != nil {
			formulas = append(formulas, cell)
		}
	}
	return formulas
}

// sheetPart is a sheet's XML, found through the workbook's relationships.
func sheetPart(book *excelize.File, sheet string) []byte {
	part := func(name string) []byte {
		stored, _ := book.Pkg.Load(name)
		content, _ := stored.([]byte)
		return content
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	_ = xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &links) // damage shows when the rows are read
	id := book.WorkBook.Sheets.Sheet[slices.Index(book.GetSheetList(), sheet)].ID
	for _, link := range links.All {
		switch {
		case link.ID != id:
		case path.IsAbs(link.Target):
			return part(link.Target[1:])
		default:
			return part(path.Join("xl", link.Target))
		}
	}
	return nil
}

// columnsByRow gives the columns, from 0, that the named cells take in each row, from 1.
func columnsByRow(cells []string) map[int][]int {
	columns := map[int][]int{}
	for _, cell := range cells {
		if column, row, err := excelize.CellNameToCoordinates(cell); err == nil {
			columns[row] = append(columns[row], column-1)
		}
	}
	return columns
}

func neverCalculated(cells []string) *Problem {
	const advice = "; open the file in a spreadsheet program and save it again"
	if len(cells) == 1 {
		return problemf("the formula in cell %.12s was never calculated, so it is read as NULL%s", cells[0], advice)
	}
	span := fmt.Sprintf("from cell %.12s to %.12s", cells[0], cells[len(cells)-1])
	return problemf("%d formulas, %s, were never calculated, so they are read as NULL%s", len(cells), span, advice)
}
