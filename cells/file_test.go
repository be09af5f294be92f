package cells_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
)

func TestInspectFile(t *testing.T) {
	runner := newRunner(t)
	inspect := func(table cells.Table) *cells.FilePreview {
		return runner.Run(t.Context(), cells.Request{Tables: []cells.Table{table}, Inspect: cells.InspectFile}).Inspection.File
	}
	upload := cells.Table{Name: "t", File: "t.csv", Data: []byte("day;n\n01/02/2024;\n" + strings.Repeat(";1\n", 30))}
	open := inspect(upload)
	if open.Problem == nil || open.Problem.Line != 2 || open.Understood.Separator != ";" {
		t.Fatalf("got %+v", open)
	}
	upload.Options, _ = upload.Options.With(open.Problem.Choices[0].Option, open.Problem.Choices[0].Value)
	if got := inspect(upload); got.Rows.RowCount != 31 || *got.Rows.Values[0][0] != "2024-02-01" || !slices.Equal(got.Nulls, []int{30, 1}) {
		t.Errorf("got %+v", got)
	}
	upload.Options.Types = map[string]load.ColumnType{"dya": load.Text}
	if got := inspect(upload); got.Problem == nil || !strings.Contains(got.Problem.Message, "the columns are day, n") {
		t.Errorf("got %+v", got)
	}
}

func TestUploadIsReadOnceAndItsPathStaysPrivate(t *testing.T) {
	runner := newRunner(t)
	path := filepath.Join(t.TempDir(), "blob")
	request := cells.Request{Tables: []cells.Table{{Name: "t", File: "t.jsonl", Path: path, Digest: path}}, Source: "SELECT sum(a) FROM t"}
	if message := runner.Run(t.Context(), request).Results[0].Error.Message; strings.Contains(message, path) || !strings.Contains(message, "t.jsonl") {
		t.Errorf("got %s", message)
	}
	if err := os.WriteFile(path, []byte(strings.Repeat(`{"a": 1}`+strings.Repeat(" ", 1100), 1000)), 0o600); err != nil {
		t.Fatal(err)
	}
	var last cells.Progress
	var turn sync.Mutex
	runner.Run(cells.WithProgress(t.Context(), func(p cells.Progress) { turn.Lock(); last = p; turn.Unlock() }), request)
	if err := os.Remove(path); err != nil || last != (cells.Progress{Table: "t", Done: 1}) {
		t.Fatal(err, last)
	}
	if result := runner.Run(t.Context(), request).Results[0]; result.Verdict != cells.Same || *result.Native.Values[0][0] != "1000" {
		t.Errorf("got %+v", result)
	}
}

func TestUnreadableUploadStopsOnlyTheCellsThatNeedIt(t *testing.T) {
	runner := newRunner(t)
	tables := []cells.Table{
		{Name: "bad", File: "days.csv", Digest: "1", CSV: "day\n01/02/2024\n", Options: load.Options{Types: map[string]load.ColumnType{"day": load.Date}}},
		{Name: "good", File: "good.csv", Digest: "2", CSV: "badge\n7\n"},
	}
	for _, c := range []struct {
		above, source string
		stopped       bool
	}{
		{"FROM bad", "SELECT badge FROM good", false},
		{"", "FROM good, BAD", true},
		{"CREATE VIEW v AS FROM bad", "FROM v", true},
	} {
		got := runner.Run(t.Context(), cells.Request{Tables: tables, Above: []cells.Cell{{Source: c.above}}, Source: c.source}).Results[0]
		if c.stopped && (got.Error == nil || !strings.Contains(got.Error.Message, "01/02/2024")) || !c.stopped && got.Verdict != cells.Same {
			t.Errorf("%+v: got %s, %+v", c, got.Verdict, got.Error)
		}
	}
}

func TestUploadWarnsOnlyTheCellsThatNameIt(t *testing.T) {
	runner := newRunner(t)
	tables := []cells.Table{{Name: "sums", File: "sums.csv", Digest: "1", CSV: "shop,n\na,1\nb,2\nTotal,3\n"}}
	for source, want := range map[string]int{"FROM sums": 1, "SELECT 1": 0} {
		if got := runner.Run(t.Context(), cells.Request{Tables: tables, Source: source}).Results[0].Warnings; len(got) != want {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}

func TestSparkReadsLoadedFiles(t *testing.T) {
	runner := newRunner(t)
	tables := []cells.Table{
		{Name: "sales", File: "2024 sales.csv", CSV: "shop;n\na;1,5\n"},
		{Name: "bare", CSV: "7,8\n", Options: load.Options{Header: load.NoHeader}},
		{Name: "events", File: "events.json", CSV: `[{"a": 1, "b": "x"}]`},
		{Name: "types", Path: "load/testdata/types.parquet"},
	}
	for source, want := range map[string]string{
		`spark.read.csv("data/2024 sales.csv", header=True, inferSchema=True, sep=";")`:             "Row(shop='a', n=Decimal('1.5'))",
		`spark.read.format("csv").option("header", "true").schema("s INT, n DOUBLE").load("sales")`: "Row(s=None, n=1.5)",
		`spark.read.csv("sales", header=True)`:                                                      "inferSchema=True",
		`spark.read.csv("bare", inferSchema=True)`:                                                  "Row(_c0=7, _c1=8)",
		`spark.read.json("events.json", "b STRING, c INT")`:                                         "Row(b='x', c=None)",
		`spark.read.parquet("types.parquet").select("i32")`:                                         "Row(i32=-3)",
		`spark.range(1).createTempView("events") or spark.read.json("events")`:                      "Row(a=1, b='x')",
		`spark.read.csv("sales")`:                                                                   "header=True",
		`spark.read.parquet("sales")`:                                                               "format csv as parquet",
		`spark.read.option("nullValue", "x").csv("sales")`:                                          "the read option nullValue",
		`spark.read.parquet("load/testdata/types.txt")`:                                             "Path does not exist",
	} {
		response := runner.Run(t.Context(), cells.Request{Tables: tables, Language: cells.PySpark, Source: "print((" + source + ").first())"})
		got, result := response.Stdout, response.Results[0]
		if result.Error != nil {
			got = result.Error.Message
		} else if result.Verdict != cells.Same {
			got = result.Summary
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}
