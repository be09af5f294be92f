package load

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine/table"
)

func plain(text string) (*table.Table, error) {
	file, err := Read("t.csv", []byte(text), Options{})
	return file.Table, err
}

// show prints each column as "name TYPE value|value".
func show(t *table.Table) string {
	var columns []string
	for i, column := range t.Columns {
		var values []string
		for row := range column.Len() {
			values = append(values, column.String(row))
		}
		columns = append(columns, fmt.Sprint(t.Names[i], " ", column.Type(), " ", strings.Join(values, "|")))
	}
	return strings.Join(columns, "; ")
}

func TestTypesComeFromTheWholeColumn(t *testing.T) {
	for values, want := range map[string]string{
		"1|-2||+3":                            "INTEGER 1|-2|NULL|3",
		"1|2147483648":                        "BIGINT 1|2147483648",
		"-9223372036854775808|1":              "BIGINT -9223372036854775808|1",
		"9223372036854775808":                 "HUGEINT 9223372036854775808",
		"1|N/A| 2.75 |-.5":                    "DECIMAL(18,2) 1.00|NULL|2.75|-0.50",
		"12345678901234567890.5|1":            "DECIMAL(38,1) 12345678901234567890.5|1.0",
		"1.123456789012345678":                "DECIMAL(38,18) 1.123456789012345678",
		"0.30000000000000004|100":             "DOUBLE 0.30000000000000004|100.0",
		"1|1e3|NaN|-inf":                      "DOUBLE 1.0|1000.0|nan|-inf",
		"Nan|Inf":                             "VARCHAR Nan|Inf",
		"10|007":                              "VARCHAR 10|007",
		"+4930123456":                         "VARCHAR +4930123456",
		"0x10|1_000":                          "VARCHAR 0x10|1_000",
		"1e999":                               "VARCHAR 1e999",
		strings.Repeat("9", 40):               "VARCHAR " + strings.Repeat("9", 40),
		"NA|DE":                               "VARCHAR NA|DE",
		"TRUE|false":                          "BOOLEAN true|false",
		"2024-02-29|1969-12-31":               "DATE 2024-02-29|1969-12-31",
		"2023-02-29":                          "VARCHAR 2023-02-29",
		"2024-01-02T03:04:05.25|2024-01-01":   "TIMESTAMP 2024-01-02 03:04:05.25|2024-01-01 00:00:00",
		"2024-01-01 00:30+02:00":              "TIMESTAMP WITH TIME ZONE 2023-12-31 22:30:00+00",
		"2024-01-01 00:30Z|2024-01-01 00:30":  "VARCHAR 2024-01-01 00:30Z|2024-01-01 00:30",
		"2024-01-01 00:00:00.0000001":         "VARCHAR 2024-01-01 00:00:00.0000001",
		strings.Repeat("1|", 3000) + "2.5000": "DECIMAL(18,4) " + strings.Repeat("1.0000|", 3000) + "2.5000",
	} {
		loaded, err := plain("x\n" + strings.ReplaceAll(values, "|", "\n") + "\n")
		if err != nil {
			t.Errorf("%.40s: %v", values, err)
		} else if got := show(loaded); got != "x "+want {
			t.Errorf("%.40s: got %.80s, want %.80s", values, got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = "name VARCHAR Zoë|b,c; n INTEGER 1|NULL"
	for _, text := range []string{
		"name,n\nZoë,1\n\"b,c\",",
		"\uFEFFname;n\r\nZoë;1\r\nb,c;\r\n",
		"name\tn\rZoë\t1\rb,c\t\r",
		"\n\n name ,n \n\nZoë,1\n  \n,\n\"b,c\",\"\"\n\n",
		"name, n\nZoë , 1\n \"b,c\" , \n",
		"sep=;\r\nname;n\r\nZoë;1\r\nb,c;\r\n",
		"Report\nname;n\nZoë;1\nb,c;\n",
		"Report,\n,\nname,n\nZoë,1\n\"b,c\",",
		"# Source: here, there\n# Day: 3\nname,n\nZoë,1\n\"b,c\",",
		"Exported:,2024-01-01\nBy:,Ann\n\nname,n\nZoë,1\n\"b,c\",",
		"name,n,,\nZoë,1,,\n\"b,c\",,,\n",
	} {
		if loaded, err := plain(text); err != nil || show(loaded) != want {
			t.Errorf("%q: %v", text, err)
		}
	}
	for text, want := range map[string]string{
		"a,b\n":                     "a VARCHAR ; b VARCHAR ",
		"a,b\n1,\n,\n,2\n":          "a INTEGER 1|NULL|NULL; b INTEGER NULL|NULL|2",
		",2023,x\n0,5,5\" nails\n":  "column0 INTEGER 0; 2023 INTEGER 5; x VARCHAR 5\" nails",
		"#id,b\nx,y\n":              "#id VARCHAR x; b VARCHAR y",
		"# id,b\n1,2\n":             "# id INTEGER 1; b INTEGER 2",
		"Staff\n\na,b\nx,y\n":       "a VARCHAR x; b VARCHAR y",
		"Who,,Sums\na,b,c\nx,y,1\n": "a VARCHAR x; b VARCHAR y; c INTEGER 1",
		"a,b\nx,1.234\n":            "a VARCHAR x; b DECIMAL(18,3) 1.234",
		"a;b\n0,5;1.234\n":          "a DECIMAL(18,1) 0.5; b INTEGER 1234",
		"a,b\n13/1/2024,1/2/2024":   "a DATE 2024-01-13; b DATE 2024-02-01",
		"land,2023\nPeru,5\n":       "land VARCHAR Peru; 2023 INTEGER 5",
	} {
		if loaded, err := plain(text); err != nil || show(loaded) != want {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestBadFilesNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "the file is empty",
		"\v":                                  "the file is empty",
		"a,b\n1,2\n\"x\ny\",2\n1,2,3":         "line 5 has 3 values, but line 1 names 2 columns",
		"a;b\r1;2\r1\r":                       "line 3 has 1 value,",
		"a,b\n1,2,3\n4,5,6\n":                 "line 2 has 3 values, but line 1 names 2 columns",
		"a,b\nx,y,z\nu,v,w\n":                 "line 2 has 3 values, but line 1 names 2 columns",
		"name\nLee, Ann\nRoe, Jo\n":           "line 2 has 2 values, but line 1 names 1 column",
		"Sales\na;b\n1;2\n3;4\n5\n6;7\n":      "line 5 has 1 value, but line 2 names 2 columns",
		"a,,c\n1,2,3\n":                       "column 2 has no name",
		"a,b\nx,\ny,01/02/2024\n":             `line 3 has "01/02/2024" in the column "b", and nothing in the file settles what that means; add --dates dmy to read it as 2024-02-01, --dates mdy to read it as 2024-01-02, or --type b=text`,
		"a,b,c\n13/1/2024,1/13/2024,1/2/2024": "--dates",
		"a;net sum\nx;5\ny;1,234\n":           "--decimal point to read it as 1234, --decimal comma to read it as 1.234, or --type 'net sum=text'",
		"a;b\nx;1.234\n":                      "--decimal point to read it as 1.234, --decimal comma to read it as 1234",
		"a,b\nx,\"1,234\"\n":                  "--decimal",
		"a,b\n\"1,5\",1.234\n":                "--decimal",
		"a\r\nok\r\ncaf\xe9\r\n":              "line 3 is not UTF-8",
		"a\x00\n\x00":                         "line 1 is not UTF-8",
		"a,b\n1,\"x\n2,y\n":                   "line 2 opens a double quote",
		"a,b\n1,\"x\"y\n":                     "line 2 has text after",
		"a,A\n1,2\n":                          `two columns named "A"`,
		"1,2\n3,4\n":                          "line 1 holds values",
		"Chair,300\nDesk,600\n":               "line 1 holds values",
	} {
		if _, err := plain(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzCSV checks that no input panics, and that any text survives being written by encoding/csv.
func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2.5\n", "a;b\r\n\"x\"\"\";2024-01-01 10:00Z\r\n", "a\n-.\n+\n1e\n", " \"a\"\t \n",
		"sep=;\nTitle\n\na;b\n(1.234,5 €);3 Feb 24 1:05 PM\n", "# x\na,b\n\"1,234\",1/2/2024\n1-,31.01.2024\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, options := range []Options{{}, {Dates: DayFirst, Decimal: Comma}, {Dates: MonthFirst, Decimal: Point, Types: map[string]ColumnType{"a": Text}},
			{Header: NoHeader, Ragged: Keep, Types: map[string]ColumnType{"column0": Double, "column1": Date}},
			{Header: 2, Ragged: Drop, Totals: Drop, Separator: ";", Encoding: "gbk", Types: map[string]ColumnType{"a": Boolean, "b": Timestamp}},
		} {
			if file, err := Read("t.csv", []byte(text), options); err == nil {
				show(file.Table)
			}
		}
		if firstFault(text) >= 0 {
			return
		}
		var file strings.Builder
		if err := csv.NewWriter(&file).WriteAll([][]string{{"a", "b"}, {"x" + text, "1"}}); err != nil {
			t.Fatal(err)
		}
		if loaded, err := plain(file.String()); err != nil || loaded.Len() != 1 || loaded.Columns[0].String(0) != "x"+text {
			t.Errorf("%q did not survive: %v", text, err)
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("id,city,ts,amount,qty\n")
	for i := range 1_000_000 {
		text = fmt.Appendf(text, "%d,city-%d,2026-03-%02d 10:20:30,%.2f,%d\n", i, random.IntN(1000), 1+i%28, random.Float64()*1e4, i%100)
	}
	file := string(text)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		if _, err := plain(file); err != nil {
			b.Fatal(err)
		}
	}
}
