package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/lessons"
)

// What testdata holds, as every release must read it. Those files are never made again.
const (
	fixtureKey   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	fixtureCSV   = "Отчёт\nday;amount\n01/02/2024;1,50\n"
	fixtureDraft = `{"source":"SELECT 2","dialect":"spark","original":{"source":"SELECT 1","dialect":"duckdb"}}`
)

func fixtureNotebook() lessons.Notebook {
	return lessons.Notebook{
		Title: "Продажи <b>销售</b>",
		Cells: []lessons.NotebookCell{
			{ID: "intro", Kind: "markdown", Source: "# Sales"},
			{ID: "total", Kind: "sql", Dialect: "spark", Source: "SELECT sum(amount) OVER () FROM sales"},
			{ID: "show", Kind: "pyspark", Source: "spark.table('sales').show()"},
		},
		Tables: []lessons.NotebookTable{{
			Name: "sales", File: "sales.csv", Digest: lessons.Files{}.Add([]byte(fixtureCSV)),
			Options: load.Options{
				Separator: ";", Header: 2, Encoding: "utf-8", Dates: "dmy", Decimal: "comma", Ragged: "keep", Totals: "keep",
				Types: map[string]load.ColumnType{"amount": "number"},
			},
		}},
	}
}

func holdsFixture(t *testing.T, s *Store, learner Learner) Notebook {
	t.Helper()
	ctx := t.Context()
	list := must(s.Notebooks(ctx, learner))
	if len(list) != 1 || list[0].Title != fixtureNotebook().Title || list[0].Cells != 3 || list[0].Tables != 1 {
		t.Fatalf("the notebooks are %v", list)
	}
	n := must(s.Notebook(ctx, learner, list[0].ID))
	if !reflect.DeepEqual(n.Document, fixtureNotebook()) {
		t.Fatalf("the notebook is %+v", n.Document)
	}
	check(s.RemoveUnused(ctx, learner))
	table := n.Document.Tables[0]
	content := must(os.ReadFile(must(s.Upload(ctx, learner, table.Digest)).Path))
	if string(content) != fixtureCSV {
		t.Errorf("the file holds %q", content)
	}
	if _, err := load.Read(table.File, content, table.Options); err != nil {
		t.Errorf("the stored options no longer read the file: %v", err)
	}
	items := map[string]string{}
	for _, item := range must(s.Items(ctx, learner, "")) {
		if item.Value != nil {
			items[item.Key] = *item.Value
		}
	}
	if !reflect.DeepEqual(items, fixtureItems()) {
		t.Errorf("the items are %v", items)
	}
	return n
}

func fixtureItems() map[string]string {
	return map[string]string{"draft:/lessons/ranks/cells/top#sql": fixtureDraft, "passed:/lessons/ranks/exercises/top": "yes", "last:lesson": "/lessons/ranks"}
}

func copyOfFixture(t *testing.T, version int) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fmt.Sprint("testdata/folder-v", version))); err != nil {
		t.Fatalf("each schema version needs a fixture: %v", err)
	}
	return dir
}

func schemaOf(t *testing.T, s *Store) []string {
	t.Helper()
	return must(collect(t.Context(), s.reader, itself[string], `SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name`))
}

func TestEverySchemaVersionOpens(t *testing.T) {
	for version := 1; version <= len(migrations()); version++ {
		s := openIn(t, copyOfFixture(t, version))
		if !slices.Equal(schemaOf(t, s), schemaOf(t, openIn(t, t.TempDir()))) {
			t.Errorf("version %d ends with another schema than a new folder has; was a released migration edited?", version)
		}
		n := holdsFixture(t, s, Owner)
		if got := must(s.Shared(t.Context(), n.ShareToken)).Document; !reflect.DeepEqual(got, n.Document) {
			t.Errorf("the share holds %v", got)
		}
		learner, _ := LearnerOf(fixtureKey)
		holdsFixture(t, s, learner)
		n.Document.Title = "Edited"
		must(s.SaveNotebook(t.Context(), Owner, n.ID, n.Revision, n.Document))
	}
}

func TestMigrationIsWholeOrNotAtAll(t *testing.T) {
	const next = `ALTER TABLE learners ADD COLUMN nickname TEXT`
	dir := copyOfFixture(t, 1)
	if failure(open(dir, append(migrations(), next, `DELETE FROM items; SELECT broken`))) == nil {
		t.Fatal("a broken migration passed")
	}
	s := openIn(t, dir)
	holdsFixture(t, s, Owner)
	check(s.Close())

	for range 2 { // the second time, the step would fail if it ran again
		s = must(open(dir, append(migrations(), next)))
		holdsFixture(t, s, Owner)
		must(s.reader.Exec(`SELECT nickname FROM learners`))
		check(s.Close())
	}
}

func TestUnknownDatabasesAreRefusedUntouched(t *testing.T) {
	for script, want := range map[string]error{`PRAGMA user_version = 999`: ErrNewer, `PRAGMA application_id = 7`: errForeign} {
		running := openIn(t, copyOfFixture(t, 1))
		must(running.writer.Exec(script))
		crashed := t.TempDir() // the change is still in its log
		check(errors.Join(os.CopyFS(crashed, os.DirFS(running.dir)), running.Close()))
		for _, dir := range []string{crashed, running.dir} {
			read := func() []byte {
				log, _ := os.ReadFile(filepath.Join(dir, databaseFile+"-wal"))
				return append(must(os.ReadFile(filepath.Join(dir, databaseFile))), log...)
			}
			before := read()
			if err := failure(Open(dir)); !errors.Is(err, want) || !bytes.Equal(read(), before) {
				t.Errorf("after %s: %v; untouched: %v", script, err, bytes.Equal(read(), before))
			}
		}
	}
	path := filepath.Join(t.TempDir(), databaseFile)
	text := bytes.Repeat([]byte("not a database\n"), 100)
	check(os.WriteFile(path, text, 0o600))
	if failure(Open(filepath.Dir(path))) == nil || !bytes.Equal(must(os.ReadFile(path)), text) {
		t.Error("a file that is no database was opened or changed")
	}
}
