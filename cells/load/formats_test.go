package load

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// outcome reads a file under options such as "dates=dmy", and prints its columns and warnings, or its error.
func outcome(t testing.TB, name, content string, corrections ...string) string {
	t.Helper()
	var options Options
	for _, correction := range corrections {
		option, value, _ := strings.Cut(correction, "=")
		options = must(options.With(option, value))
	}
	file, err := Read(name, []byte(content), options)
	if err != nil {
		return "refused: " + err.Error()
	}
	return strings.TrimSpace(show(file.Table) + "\n" + warningsOf(file))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type example struct {
	content     string
	corrections string // between ampersands
	want        string // may end in … to leave the rest open
}

func tryExamples(t *testing.T, name string, examples []example) {
	t.Helper()
	for _, e := range examples {
		got := outcome(t, name, e.content, strings.FieldsFunc(e.corrections, func(char rune) bool { return char == '&' })...)
		if start, open := strings.CutSuffix(e.want, "…"); got != e.want && (!open || !strings.HasPrefix(got, start)) {
			t.Errorf("%.80q with %q:\n got %s\nwant %s", e.content, e.corrections, got, e.want)
		}
	}
}

func TestParquetIsReadAsDuckDBReadsIt(t *testing.T) {
	content := string(must(os.ReadFile("testdata/types.parquet")))
	want := strings.Split(strings.TrimSuffix(string(must(os.ReadFile("testdata/types.txt"))), "\n"), "\n")
	tryExamples(t, "unnamed", []example{
		{content, "", strings.Join(want, "; ")},
		{content, "type=FLAG=text&type=i8=double", "flag VARCHAR true|NULL|false; i8 DOUBLE -1.0|NULL|1.0;…"},
		{content[:len(content)-1], "", "refused: the file is damaged…"},
	})
}

func TestParquetInManyPagesAndGroups(t *testing.T) {
	type row struct {
		N    *int64  `parquet:"n,optional"`
		Word string  `parquet:"word,dict,zstd"`
		List []int32 `parquet:"list,list"`
	}
	random := rand.New(rand.NewPCG(5, 6))
	rows, texts := make([]row, 5000), [3][]string{}
	for i := range rows {
		rows[i] = row{Word: fmt.Sprint("w", random.IntN(9)), List: []int32{int32(i), 7, 8}[:random.IntN(4)]}
		n := "NULL"
		if random.IntN(3) > 0 {
			rows[i].N, n = new(int64(i)), fmt.Sprint(i)
		}
		for column, text := range []string{n, rows[i].Word, strings.ReplaceAll(fmt.Sprint(rows[i].List), " ", ", ")} {
			texts[column] = append(texts[column], text)
		}
	}
	var file bytes.Buffer
	check(parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(1777), parquet.PageBufferSize(999)))
	want := "n BIGINT " + strings.Join(texts[0], "|") + "; word VARCHAR " + strings.Join(texts[1], "|") + "; list INTEGER[] " + strings.Join(texts[2], "|")
	if got := outcome(t, "t.parquet", file.String()); got != want {
		t.Errorf("got %.300s", got)
	}
}

func TestJSON(t *testing.T) {
	const want = "a DECIMAL(18,2) 1.50|NULL; b VARCHAR é\"|; c DATE NULL|2024-01-31"
	const one, two = `{"a": 1.50, "b": "\u00e9\""}`, `{"c": "2024-01-31", "b": "", "a": null}`
	tryExamples(t, "t.json", []example{
		{"[" + one + ",\n" + two + "]", "", want},
		{"\uFEFF" + one + "\r\n\r\n" + two + "\r\n", "", want},
		{`{"rows": [` + one + "," + two + "]}", "", want},
		{`{"n": 2, "x": [{"a": 1}], "y": [{"b": 2}]}`, "", "a INTEGER 1\nthe rows come from the key \"x\"…"},
		{`{"n": 2, "x": [{"a": 1}], "y": [{"b": 2}]}`, "sheet=y", "b INTEGER 2"},
		{`{"a": [1, null], "s": {"x": true}} {"a": []} {"s": {"y": [{}]}}`, "", "a INTEGER[] [1, NULL]|[]|NULL; s STRUCT(x BOOLEAN, y VARCHAR[]) {'x': true, 'y': NULL}|NULL|{'x': NULL, 'y': ['{}']}"},
		{`{"a": 1, "z": "007", "m": [1]} {"a": "N/A", "z": "12", "m": "x"}`, "", "a INTEGER 1|NULL; z VARCHAR 007|12; m VARCHAR [1]|x"},
		{`{"a": "12.50"}`, "", "a VARCHAR 12.50\nthe column \"a\" has its numbers in quotes…"},
		{`{"a": 1.234} {"a": "N/A"}`, "decimal=comma", "a DECIMAL(18,3) 1.234|NULL"},
		{`{"a": 1.234} {"a": "1,5"}`, "", `refused: line 1 has "1.234" in the column "a", among text…`},
		{`{"a": "12.50"}`, "type=a=number", "a DECIMAL(18,2) 12.50"},
		{"{\"d\": null}\n{\"d\": \"01/02/2024\"}", "", `refused: line 2 has "01/02/2024"…`},
		{`{"d": "01/02/2024"}`, "dates=dmy", "d DATE 2024-02-01"},
		{"{\"a\": 1}\n{\"a\": 2,}\n", "", "refused: line 2 is not JSON…"},
		{"[{\"a\": 1},\n{\"a\": 2}", "", "refused: line 2 is not JSON…"},
		{"[{\"a\": 1},\n5]", "", `refused: line 2 has "5]" where a row must stand…`},
		{`{"a": 1, "a": 2}`, "", "refused: line 1 is not JSON: duplicate…"},
		{`{"a": 1, "A": 2}`, "", `refused: two columns are named "A"…`},
		{"[]", "", "refused: the file has no object…"},
		{`{"a":` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + "}", "", "refused: the file nests values deeper…"},
	})
	tryExamples(t, "t.jsonl", []example{{`{"n": 2, "x": [{"a": 1}]}`, "", "n INTEGER 2; x STRUCT(a INTEGER)[] [{'a': 1}]"}})
}

// report is a workbook as people lay one out: a title, a margin, formats that hide digits, a gap, and totals.
func report(from1904 bool) string {
	book := excelize.NewFile()
	check(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	must(book.NewSheet("Sales"))
	must(book.NewSheet("Notes"))
	day := time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)
	for row, cells := range map[int][]any{
		1: {"Sales\nby day"},
		3: {"shop", "day", "at", "amount", "share", "zip", "open"},
		4: {"北京 \"A\"", day, day.Add(90 * time.Minute), 1234.567, 0.1 + 0.2 - 0.175, 501, true},
		6: {"Пётр", day.AddDate(0, 1, 0), day, 2, nil, 12345, false},
		7: {"Total", nil, nil, 1236.567},
	} {
		check(book.SetSheetRow("Sales", fmt.Sprint("B", row), &cells))
	}
	for column, code := range map[string]string{"C": "dd/mm/yy", "D": "d-mmm", "E": `#,##0 "days"`, "F": "0%", "G": "00000"} {
		check(book.SetCellStyle("Sales", column+"4", column+"7", must(book.NewStyle(&excelize.Style{CustomNumFmt: &code}))))
	}
	check(book.SetSheetCol("Notes", "A2", &[]any{"when", "a\nb", "01/02/2024"}))
	return must(book.WriteToBuffer()).String()
}

func TestWorkbook(t *testing.T) {
	const want = `shop VARCHAR 北京 "A"|Пётр; day DATE 2024-01-02|2024-02-02; at TIMESTAMP 2024-01-02 01:30:00|2024-01-02 00:00:00; ` +
		`amount DECIMAL(18,3) 1234.567|2.000; share DECIMAL(18,3) 0.125|NULL; zip VARCHAR 00501|12345; open BOOLEAN true|false
only "Sales" is read; add --sheet Notes to read "Notes"
row 3 names the columns, and the rows above it are left out
row 7 holds totals…`
	content := report(false)
	tryExamples(t, "t.xlsx", []example{
		{content, "", want},
		{report(true), "", want},
		{content, "sheet=notes&type=when=date", `refused: row 4 has "01/02/2024"…`},
		{content, "sheet=Notes&header=4", "01/02/2024 VARCHAR"},
		{content, "sheet=Notes&header=9", "refused: the header cannot be on row 9…"},
		{content, "sheet=Sails", `refused: the file has no sheet named "Sails"; add --sheet Sheet1…`},
		{content[:len(content)/2], "", "refused: the file is damaged…"},
		{"\xD0\xCF\x11\xE0", "", "refused: the file is an .xls workbook…"},
	})
}

// withCells is a workbook with the columns a and b, whose b has these cells of XML below its name.
func withCells(calculateOnOpening bool, cells ...string) string {
	book := excelize.NewFile()
	check(book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &calculateOnOpening}))
	sheet := `<worksheet><sheetData><row r="1"><c r="A1" t="str"><v>a</v></c><c r="B1" t="str"><v>b</v></c></row>`
	for i, cell := range cells {
		sheet += fmt.Sprintf(`<row r="%[1]d"><c r="A%[1]d"><v>%[1]d</v></c><c r="B%[1]d"%s</c></row>`, i+2, cell)
	}
	book.Sheet.Delete("xl/worksheets/sheet1.xml")
	book.Pkg.Store("xl/worksheets/sheet1.xml", []byte(sheet+"</sheetData></worksheet>"))
	return must(book.WriteToBuffer()).String()
}

func TestFormulasThatWereNeverCalculated(t *testing.T) {
	const four, zero, a = "><f>A2*2</f><v>4</v>", "><f>A2-A2</f><v>0</v>", "a INTEGER 2|3; "
	const one = a + "b INTEGER 4|NULL\nthe formula in cell B3 was never calculated…"
	tryExamples(t, "t.xlsx", []example{
		{withCells(false, four, "><f>A3*2</f>"), "", one},
		{withCells(false, four, "><f>A3*2</f><v/>"), "", one},
		{withCells(false, four, `><f t="shared" si="0"/><v></v>`), "", one},
		{withCells(false, four, ` t="str"><f>""</f><v></v>`), "", a + "b INTEGER 4|NULL"},
		{withCells(false, zero, zero), "", a + "b INTEGER 0|0"},
		{withCells(true, four, zero), "", a + "b INTEGER 4|0"},
		{withCells(true, "><v>7</v>", zero, zero), "", "a INTEGER 2|3|4; b INTEGER 7|NULL|NULL\n2 formulas, from cell B3 to B4, were never calculated…"},
	})
}

func TestSerialDates(t *testing.T) {
	for serial, want := range map[float64]string{0.375: "09:00:00", 1: "1900-01-01", 61: "1900-03-01", 45322.438194444447: "2024-01-31 10:31:00"} {
		if got := fromSerial(serial, false); got != want {
			t.Errorf("%v: got %s, want %s", serial, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var packed, wide bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: MaxUnpacked + 1}))
	check(archive.Close())
	for i := range MaxColumns + 1 {
		fmt.Fprintf(&wide, `{"k%d": 1}`, i)
	}
	for name, content := range map[string][]byte{"t.xlsx": packed.Bytes(), "t.jsonl": wide.Bytes(), "t.csv": bytes.Repeat([]byte("a,"), MaxColumns)} {
		_, err := Read(name, content, Options{})
		if problem, ok := errors.AsType[*Problem](err); !ok || !problem.Limit {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkWorkbookOf20000Rows(b *testing.B) {
	book := excelize.NewFile()
	sheet, dated := must(book.NewStreamWriter("Sheet1")), must(book.NewStyle(&excelize.Style{NumFmt: 14}))
	check(sheet.SetRow("A1", []any{"id", "city", "day", "amount", "qty"}))
	for i := range 20_000 {
		check(sheet.SetRow(fmt.Sprint("A", i+2), []any{i, fmt.Sprint("city-", i%999), excelize.Cell{StyleID: dated, Value: 45000 + i%900}, float64(i) / 100, i % 100}))
	}
	check(sheet.Flush())
	content := must(book.WriteToBuffer()).Bytes()
	for b.Loop() {
		must(Read("t.xlsx", content, Options{}))
	}
}

// fuzzFormat checks that no input panics, and that whatever is read can be printed.
func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		outcome(t, name, content)
		outcome(t, name, content, "type=a=date", "type=day=number", "header=2")
	})
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, "t.json", `[{"a": [1, {"b": null}], "c": "1/2/2024"}, {"c": 1e3}]`, `{"x": [{"a": {"b": [[2.5]]}}]}`, "{\"a\": true}\n{\"\": \"\\n\"}")
}

func FuzzParquet(f *testing.F) {
	fuzzFormat(f, "t.parquet", string(must(os.ReadFile("testdata/types.parquet"))))
}

// FuzzSheet changes a sheet's XML inside a sound archive, which changes to the archive's bytes would not reach.
func FuzzSheet(f *testing.F) {
	const part = "xl/worksheets/sheet2.xml"
	content := report(false)
	book := must(zip.NewReader(strings.NewReader(content), int64(len(content))))
	f.Add(must(fs.ReadFile(book, part)))
	f.Fuzz(func(t *testing.T, sheet []byte) {
		var changed bytes.Buffer
		archive := zip.NewWriter(&changed)
		for _, file := range book.File {
			if file.Name != part {
				check(archive.Copy(file))
			}
		}
		must(must(archive.CreateHeader(&zip.FileHeader{Name: part})).Write(sheet))
		check(archive.Close())
		outcome(t, "t.xlsx", changed.String())
	})
}
