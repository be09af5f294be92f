package load

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// columnFile is a file of the column x, whose values are given between bars.
func columnFile(values string) string {
	return "sep=;\nx\n" + strings.ReplaceAll(values, "|", "\n") + "\n"
}

func warningsOf(file File) (text string) {
	for _, warning := range file.Warnings {
		text += warning.Error() + "\n"
	}
	return text
}

func TestLocalSpellings(t *testing.T) {
	for values, want := range map[string]string{
		"1,5|NA|-2|1.234":                     "DECIMAL(18,1) 1.5|NULL|-2.0|1234.0",
		"1,234|1,234.50|12,34,567":            "DECIMAL(18,2) 1234.00|1234.50|1234567.00",
		"1.234|1.234.567":                     "INTEGER 1234|1234567",
		"1.234|0.125":                         "DECIMAL(18,3) 1.234|0.125",
		"1,234|0,125":                         "DECIMAL(18,3) 1.234|0.125",
		"1 250,5|1\u202F000|1'000":            "DECIMAL(18,1) 1250.5|1000.0|1000.0",
		"$1,200.10|($3.00)|-$4|$-5|6-|−7":     "DECIMAL(18,2) 1200.10|-3.00|-4.00|-5.00|-6.00|-7.00",
		"12.345.678.901.234.567.890,12 €":     "DECIMAL(38,2) 12345678901234567890.12",
		"1,5E+3":                              "DOUBLE 1500.0",
		"2/23/2024|1/2/2024":                  "DATE 2024-02-23|2024-01-02",
		"01.02.2024|31.01.2024":               "DATE 2024-02-01|2024-01-31",
		"1/1/2024|2/2/2024":                   "DATE 2024-01-01|2024-02-02",
		"2024/01/02|2024-1-3":                 "DATE 2024-01-02|2024-01-03",
		"3 Feb 2024|Sept. 4, 2024|05-MAY-99":  "DATE 2024-02-03|2024-09-04|1999-05-05",
		"2/23/24 12:05 AM|2/3/24 12:05:09 pm": "TIMESTAMP 2024-02-23 00:05:00|2024-02-03 12:05:09",
		"23.02.2024, 9:05":                    "TIMESTAMP 2024-02-23 09:05:00",
	} {
		if loaded, err := plain(columnFile(values)); err != nil {
			t.Errorf("%s: %v", values, err)
		} else if got := show(loaded); got != "x "+want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

func TestLookalikesStayText(t *testing.T) {
	for _, values := range []string{
		"007|1,5", "01,234", "1,2,3", "1,23,4", "1.5|1,5", "$1|€2", "1.|1,5", "--1", "(-1)", "-", "5-6", "12%|13", "1 2", "555 123 456", "192.168.100.200",
		"1.2.10", "2024.1.5", "10-11-12", "30/02/2024", "13/1/2024|1/13/2024", "1/2-2024", "1 2 2024", "3 Ma 2024", "1/13/2024 13:00 PM", "(1)|(2)",
	} {
		if loaded, err := plain(columnFile(values)); err != nil || show(loaded) != "x VARCHAR "+values {
			t.Errorf("%s is not text: %v", values, err)
		}
	}
}

func TestWarningsNameTheLine(t *testing.T) {
	for values, want := range map[string]string{
		"1|2|n.a.|4":                      `line 5 has "n.a." in the column "x", unlike the numbers`,
		"kg|1,5|2|-|4":                    `line 3 has "kg" in the column "x" and line 6 has "-"`,
		"2024-01-01|2024-02-30|1/13/2024": `line 4 has "2024-02-30" in the column "x", unlike the dates`,
		"13/1/2024|1/13/2024":             `line 4 has "1/13/2024", dates written in two ways`,
		"1|1.5|1,5":                       "numbers written in two ways",
		"2/23/24":                         "read as 2024-02-23",
		"12%|-0,5 %":                      "read as 0.120",
		"10|11|007":                       "",
		"a|b|1":                           "",
		"1|2|3|4|a|b|c":                   "",
	} {
		file, err := Read("", []byte(columnFile(values)), Options{})
		if got := warningsOf(file); err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q and %v, want %q", values, got, err, want)
		}
	}
}

func TestSpelledFilesEqualTheCleanOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, style := range []struct {
		date, amount string
		options      Options
	}{
		{"1/2/2006", "%d,%03d.%02d", Options{Dates: MonthFirst}},
		{"02.01.2006", "%d.%03d,%02d", Options{Dates: DayFirst}},
		{"2 Jan 2006", "%d %03d,%02d", Options{}},
		{"January 2, 2006", "$%d,%03d.%02d", Options{}},
		{"2006/01/02", "%d%03d,%02d", Options{}},
	} {
		for range 100 {
			clean, spelled := "d,a\n", "Report\n\nd;a\n"
			for range 1 + random.IntN(4) {
				day := time.Date(1990, 1, random.IntN(20000), 0, 0, 0, 0, time.UTC)
				amount := []any{1 + random.IntN(999), random.IntN(1000), random.IntN(100)}
				clean += day.Format(time.DateOnly) + fmt.Sprintf(",%d%03d.%02d\n", amount...)
				spelled += day.Format(style.date) + ";" + fmt.Sprintf(style.amount, amount...) + "\n"
			}
			want, _ := plain(clean)
			if got, err := Read("", []byte(spelled), style.options); err != nil || show(got.Table) != show(want) {
				t.Fatalf("%q is not read as %q: %v", spelled, clean, err)
			}
		}
	}
}

func TestDecode(t *testing.T) {
	for _, file := range []string{"é", "\uFEFFé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if got, err := io.ReadAll(Decode(strings.NewReader(file))); err != nil || string(got) != "é" {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func BenchmarkMillionSpelledRows(b *testing.B) {
	text := []byte("id;day;amount\n")
	for i := range 1_000_000 {
		text = fmt.Appendf(text, "%d;%02d.03.2026;%d.%03d,%02d\n", i, 1+i%28, 1+i%9, i%1000, i%100)
	}
	file := string(text)
	for b.Loop() {
		if _, err := plain(file); err != nil {
			b.Fatal(err)
		}
	}
}
