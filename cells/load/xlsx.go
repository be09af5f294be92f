package load

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// The numbers of cell formats.
const (
	elapsedFormat = 46
	unknownFormat = -1 // under which the library gives the stored value, to a spreadsheet's 15 digits

)

// Dates come as serial numbers after a private-use character, since the library takes 0.1 ms to write one out.
const (
	serialMark   = "\uE000"
	serialFormat = `"` + serialMark + `"0.0000000000`
)

// workbook writes a sheet as delimited text, so that its title, header and typed-in values are read as a CSV file's are.
func (r *reader) workbook(content []byte) (err error) {
	defer recoverDamage(Excel, &err)
	if err := checkArchive(content); err != nil {
		return err
	}
	// With both limits equal, the library writes no temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxUnpacked, UnzipXMLSizeLimit: MaxUnpacked})
	if err != nil {
		return damaged(Excel, err)
	}
	defer func() { _ = book.Close() }()
	if r.Sheets = book.GetSheetList(); len(r.Sheets) == 0 {
		return damaged(Excel, "it has no sheet")
	}
	if err := showPlainly(book); err != nil {
		return damaged(Excel, err)
	}
	candidates := slices.DeleteFunc(slices.Clone(r.Sheets), func(sheet string) bool { shown, _ := book.GetSheetVisible(sheet); return !shown })
	if r.options.Sheet != "" {
		if candidates, err = r.namedSheet(); err != nil {
			return err
		}
	}
	for i, sheet := range candidates {
		r.Understood.Sheet = sheet
		unknown := uncalculated(book, sheet)
		text, starts, err := sheetText(book, sheet, columnsByRow(unknown))
		if err != nil {
			return err
		}
		if len(unknown) > 0 && text == "" {
			return neverCalculated(unknown)
		} else if len(unknown) > 0 {
			r.warn(neverCalculated(unknown))
		}
		if text == "" {
			continue
		}
		r.warnOfSheets(candidates[i+1:])
		l := layout{separator: '\t'}
		if r.options.Header == 0 {
			l = findHeader(text, l)
		} else if r.options.Header > 0 {
			l.start = starts[min(r.options.Header, len(starts))-1]
		}
		return r.lines(text, l, fields{unit: "row", hasNumbers: true}, func(offset int) int {
			row, _ := slices.BinarySearch(starts, offset+1)
			return row
		})
	}
	return problemf("the sheet is empty; its first row must name the columns")
}

func (r *reader) namedSheet() ([]string, error) {
	if at := slices.IndexFunc(r.Sheets, func(sheet string) bool { return strings.EqualFold(sheet, r.options.Sheet) }); at >= 0 {
		return r.Sheets[at : at+1], nil
	}
	return nil, offerSheets(problemf("the file has no sheet named %.40q", r.options.Sheet), r.Sheets)
}

func (r *reader) warnOfSheets(others []string) {
	if len(others) > 0 {
		r.warn(offerSheets(problemf("only %.40q is read", r.Understood.Sheet), others))
	}
}

func offerSheets(problem *Problem, sheets []string) *Problem {
	const most = 10
	for _, sheet := range sheets[:min(len(sheets), most)] {
		problem = problem.offer("sheet", sheet, fmt.Sprintf("read %.40q", sheet))
	}
	return problem
}

// checkArchive checks sizes, and then checksums: the library would read a damaged sheet as a shorter one.
func checkArchive(content []byte) error {
	if err := checkForeign(content); err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return damaged(Excel, err)
	}
	var total uint64
	for _, part := range archive.File {
		total += min(part.UncompressedSize64, MaxUnpacked+1)
	}
	if err := checkUnpacked(total); err != nil {
		return err
	}
	for _, part := range archive.File {
		unpacked, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, unpacked) // the reader fails past the declared size
		}
		if err != nil {
			return damaged(Excel, err)
		}
	}
	return nil
}

var (
	zeroPadded  = regexp.MustCompile(`^00+$`)
	formatNoise = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general`)
	elapsedCode = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

// showPlainly changes each cell format to show all of a value, and to mark dates. Only codes such as 00501 stay as they look.
func showPlainly(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	marking, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(serialFormat)})
	if err != nil {
		return err
	}
	dated, codes := *book.Styles.CellXfs.Xf[marking].NumFmtID, map[int]string{}
	for _, custom := range book.Styles.NumFmts.NumFmt {
		codes[custom.NumFmtID] = strings.ToLower(custom.FormatCode)
	}
	for i, style := range book.Styles.CellXfs.Xf {
		id := 0
		if style.NumFmtID != nil {
			id = *style.NumFmtID
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = new(plainFormat(id, codes[id], dated))
	}
	return nil
}

// plainFormat takes a format's number, and its code unless ECMA-376 has it built in.
func plainFormat(id int, code string, dated int) int {
	within := func(first, last int) bool { return code == "" && first <= id && id <= last }
	letters := formatNoise.ReplaceAllString(code, "")
	switch {
	case zeroPadded.MatchString(code):
		return id
	case within(46, 46) || elapsedCode.MatchString(code):
		return elapsedFormat
	case within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) || strings.ContainsAny(letters, "ymdhs"):
		return dated
	}
	return unknownFormat
}

// sheetText gives a sheet with tabs between its cells, and where each row starts and another would. It leaves the blanks empty.
func sheetText(book *excelize.File, sheet string, blanks map[int][]int) (text string, starts []int, err error) {
	cursor, err := book.Rows(sheet)
	if err != nil {
		return "", nil, damaged(Excel, err)
	}
	settings, _ := book.GetWorkbookProps() // the workbook has been parsed by now
	from1904 := settings.Date1904 != nil && *settings.Date1904
	var rows []string
	var widths []int
	width, size := 0, 0
	for cursor.Next() {
		cells, err := cursor.Columns()
		if err != nil {
			return "", nil, damaged(Excel, err)
		}
		for _, column := range blanks[len(rows)+1] {
			if column < len(cells) {
				cells[column] = ""
			}
		}
		for i, cell := range cells {
			size += len(cell) // many cells can share one long string
			cells[i] = fieldOf(cell, from1904)
		}
		width = max(width, len(cells))
		if err := cmp.Or(checkShape(len(rows)+1, width), checkUnpacked(uint64(2*size+len(rows)*width))); err != nil {
			return "", nil, err
		}
		rows, widths = append(rows, strings.Join(cells, "\t")), append(widths, len(cells))
	}
	if err := cursor.Close(); err != nil {
		return "", nil, damaged(Excel, err)
	}
	if size == 0 {
		return "", nil, nil
	}
	var all strings.Builder
	for i, row := range rows {
		starts = append(starts, all.Len())
		if all.WriteString(row); widths[i] > 0 {
			all.WriteString(strings.Repeat("\t", width-widths[i]))
		}
		all.WriteByte('\n')
	}
	return all.String(), append(starts, all.Len()), CheckSize(int64(all.Len()))
}

func fieldOf(cell string, from1904 bool) string {
	if written, marked := strings.CutPrefix(cell, serialMark); marked {
		if serial, err := strconv.ParseFloat(written, 64); err == nil {
			return fromSerial(serial, from1904)
		}
	}
	if written, marked := strings.CutPrefix(cell, "-"+serialMark); marked {
		return "-" + written // no date, to a spreadsheet
	}
	if strings.ContainsAny(cell, "\"\t\r\n") || strings.HasPrefix(cell, " ") {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}

// fromSerial writes a number of days in ISO form, to the millisecond. Less than one day is a time of day.
func fromSerial(serial float64, from1904 bool) string {
	const serialOf1904, serialOf1970, falseLeapDay = 1462, 25_569, 60 // spreadsheets count a February 29 in 1900
	layout := "2006-01-02 15:04:05.999"
	switch {
	case serial < 1:
		layout = "15:04:05.999"
	case from1904:
		serial += serialOf1904
	case serial < falseLeapDay:
		serial++
	}
	return strings.TrimSuffix(time.UnixMilli(int64(math.Round((serial-serialOf1970)*24*60*60*1000))).UTC().Format(layout), " 00:00:00")
}
