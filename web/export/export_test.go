package export_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/export"
)

type inProcess struct{ runner *cells.Runner }

func (p inProcess) Run(ctx context.Context, request cells.Request) (cells.Response, error) {
	return p.runner.Run(ctx, request), nil
}

func newRunner(t *testing.T) export.Runner {
	t.Helper()
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return inProcess{cells.NewRunner(db)}
}

const hostile = `</title><script>alert("x")</script>`

// sample has hostile text wherever a notebook has text.
func sample() (lessons.Notebook, lessons.Files) {
	files := lessons.Files{}
	return lessons.Notebook{
		Title: hostile,
		Tables: []lessons.NotebookTable{
			{Name: "sales", File: hostile + ".csv", Digest: files.Add([]byte("day;amount;code\r\n01/02/2024;-1,50;007\r\n")), Options: load.Options{Dates: "dmy"}},
			{Name: hostile, File: "h.csv", Digest: files.Add([]byte("<img src=x>\n<iframe>" + strings.Repeat("x", 99) + "END\n"))},
		},
		Cells: []lessons.NotebookCell{
			{ID: "a", Kind: lessons.MarkdownCell, Source: "*Note* " + hostile + " [x](javascript:alert(1))"},
			{ID: "b", Kind: lessons.SQLCell, Source: "CREATE TABLE t (x INT); INSERT INTO t VALUES (41); UPDATE t SET x = x + 1;\nSELECT x, lag(x) OVER (ORDER BY x) FROM t"},
			{ID: "c", Kind: lessons.PySparkCell, Source: "print('" + hostile + "')\nspark.read.csv('sales', header=True, inferSchema=True).show()"},
			{ID: "d", Kind: lessons.SQLCell, Dialect: cells.SparkDialect, Source: `SELECT "a" AS s`},
			{ID: "e", Kind: lessons.SQLCell, Source: "SELECT sum(x) OVER (ORDER BY x GROUPS 1 PRECEDING EXCLUDE TIES) AS s FROM t;\nSELECT nope --\rimport os\n, 1"},
			{ID: "f", Kind: lessons.PySparkCell, Source: "sales.select('nope')"},
		},
	}, files
}

func write(t *testing.T, notebook lessons.Notebook, files lessons.Files, format export.Format) export.File {
	t.Helper()
	dir := t.TempDir()
	locate := func(digest string) string { return filepath.Join(dir, digest) }
	for digest, content := range files {
		if err := os.WriteFile(locate(digest), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	file, err := export.Write(t.Context(), newRunner(t), notebook, locate, format)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnExportReadsBackWhole(t *testing.T) {
	want, wantFiles := sample()
	for _, format := range []export.Format{export.Markdown, export.Jupyter} {
		file := write(t, want, wantFiles, format)
		got, files, err := export.Read(file.Name, file.Content, nil)
		if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(files, wantFiles) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", format, err, got, want)
		}
		if file.Name != "title-script-alert-x-script."+string(format) {
			t.Errorf("the file is named %q", file.Name)
		}
	}
}

func TestJupyterGetsPySparkAndTypedRows(t *testing.T) {
	notebook, files := sample()
	var book struct {
		Cells []struct {
			ID       string
			Source   []string
			Metadata struct{ Tags []string }
		}
	}
	if err := json.Unmarshal(write(t, notebook, files, export.Jupyter).Content, &book); err != nil {
		t.Fatal(err)
	}
	sources := map[string]string{}
	for _, cell := range book.Cells {
		sources[cell.ID] = strings.Join(cell.Source, "")
		if raises := len(cell.Metadata.Tags) > 0; raises != (cell.ID == "f") {
			t.Errorf("cell %s has the tags %v", cell.ID, cell.Metadata.Tags)
		}
	}
	for id, wants := range map[string][]string{
		"_session": {`(date(2024, 2, 1), Decimal("-1.50"), "007")`, "day date, amount decimal(18,2), code string", `("sales", "sales", True, True)`},
		"a":        {"*Note* &lt;/title>&lt;script>", "&#91;x](javascript"},
		"b":        {"# UPDATE t SET x = x + 1\n", "[(42,)]", `F.lag("x")`},
		"c":        {notebook.Cells[2].Source},
		"d":        {"spark.sql(r\"\"\"\nSELECT \"a\" AS s\n\"\"\").show()"},
		"e":        {"no PySpark translation of EXCLUDE TIES", `Decimal("42")`, "\n# import os\n", "This statement fails"},
	} {
		for _, want := range wants {
			if !strings.Contains(sources[id], want) {
				t.Errorf("cell %s lacks %q:\n%s", id, want, sources[id])
			}
		}
	}
	if strings.Contains(sources["b"], `"sales"`) {
		t.Errorf("a table that did not change is written again:\n%s", sources["b"])
	}
}

func TestAPageNeedsNothingAndRunsNothing(t *testing.T) {
	notebook, files := sample()
	page := string(write(t, notebook, files, export.HTML).Content)
	if found := regexp.MustCompile(`<(script|link|img|iframe|button|textarea)|href="[^"]|url\(|@import`).FindString(page); found != "" {
		t.Errorf("the page has %q", found)
	}
	for _, want := range []string{"default-src &#39;none&#39;", "<em>Note</em>", "Both engines agree", "<span>42</span>", "2024-02-01", "xEND</span>", "UNRESOLVED_COLUMN"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestJupytersOwnNotebooksAreRead(t *testing.T) {
	got, _, err := export.Read("Their work.IPYNB", []byte(`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}, "cells": [
		{"cell_type": "markdown", "source": ["a\n", "b"]},
		{"cell_type": "code", "id": "cell-1", "source": "x = 1", "execution_count": 3, "outputs": [{"data": {}}]},
		{"cell_type": "code", "id": "cell-1", "source": ["%%sql\n", "SELECT 1"]},
		{"cell_type": "code", "id": "<b>", "source": "%sql SELECT 2"},
		{"cell_type": "code", "id": "e", "source": "edited", "metadata": {"window_notebook": {"written": "00", "cell": {"id": "e", "kind": "sql", "source": "old"}}}}]}`), nil)
	want := lessons.Notebook{Title: "Their work", Tables: []lessons.NotebookTable{}, Cells: []lessons.NotebookCell{
		{ID: "cell-2", Kind: lessons.MarkdownCell, Source: "a\nb"},
		{ID: "cell-1", Kind: lessons.PySparkCell, Source: "x = 1"},
		{ID: "cell-3", Kind: lessons.SQLCell, Source: "SELECT 1"},
		{ID: "cell-4", Kind: lessons.SQLCell, Dialect: cells.SparkDialect, Source: "SELECT 2"},
		{ID: "e", Kind: lessons.PySparkCell, Source: "edited"},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v: got %+v", err, got)
	}
}

var unreadable = [][3]string{
	{"a.txt", "", "must end in .md or .ipynb"},
	{"a.md", "\xff", "not UTF-8"},
	{"a.md", "\n```sql colour=red\n```", "line 2 is at fault"},
	{"a.md", "<!-- table {\"name\": \"t\", \"file\": \"t.csv\"} -->\n```base64\n!\n```", "The table t is damaged"},
	{"a.ipynb", "{", "not a Jupyter notebook"},
	{"a.ipynb", `{"cells": 1}`, "cells cannot be a JSON number"},
	{"a.ipynb", `{"nbformat": 3}`, "version 4"},
	{"a.ipynb", `{"nbformat": 4, "metadata": {"kernelspec": {"language": "R"}}}`, "only Python and SQL"},
	{"a.ipynb", `{"nbformat": 4, "metadata": {"window_notebook_tables": [{"name": "t", "digest": "../x", "content": ""}]}}`, "the table t is damaged"},
	{"a.ipynb", `{"nbformat": 4, "cells": [` + strings.Repeat(`{},`, 1000) + `{}]}`, "at most 1000 cells"},
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	tooLong := [][3]string{
		{"a.md", strings.Repeat("\n", 5_000_001), "more lines than"},
		{"a.md", strings.Repeat("*a_", 4_000_000), "8 MB of prose"},
	}
	for _, c := range append(tooLong, unreadable...) {
		_, _, err := export.Read(c[0], []byte(c[1]), nil)
		if refusal, ok := errors.AsType[export.Refusal](err); !ok || !strings.Contains(string(refusal), c[2]) {
			t.Errorf("%.40s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzReadJupyter(f *testing.F) {
	for _, c := range unreadable {
		f.Add([]byte(c[1]))
	}
	f.Add([]byte(`{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["%%sql", ""]}]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		notebook, files, _ := export.Read("a.ipynb", content, nil)
		for _, table := range notebook.Tables {
			if _, held := files[table.Digest]; !held {
				t.Errorf("the table %q has no file", table.Name)
			}
		}
	})
}

func TestAResultIsDownloadedWhole(t *testing.T) {
	runner := newRunner(t)
	for _, c := range []struct {
		request cells.Request
		want    string // how the file ends, or else the refusal
	}{
		{cells.Request{Source: "SELECT 1; SELECT -range AS i FROM range(3000)", Page: cells.Page{Result: 1}}, "-2998\r\n-2999\r\n"},
		{cells.Request{Source: "SELECT 7 AS x", Engine: cells.DuckDB}, "x\r\n7\r\n"},
		{cells.Request{Source: "spark.range(100).show(2)", Language: cells.PySpark}, "98\r\n99\r\n"},
		{cells.Request{Source: "SELECT 1", Page: cells.Page{Result: 1}}, "The cell has no such result"},
		{cells.Request{Source: "SELECT 'a'::INT", Engine: cells.DuckDB}, "INT32"},
	} {
		file, err := export.Result(t.Context(), runner, c.request, export.CSV)
		if err != nil {
			file.Content = []byte(err.Error())
		}
		if !strings.HasSuffix(string(file.Content), c.want) {
			t.Errorf("%s: got %.200q, want %q at its end", c.request.Source, file.Content, c.want)
		}
	}
}
