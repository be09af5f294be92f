package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/store"
)

const exportedLesson = "# Days\n\n<!-- table {\"name\": \"days\", \"file\": \"days.csv\", \"options\": {\"dates\": \"dmy\"}} -->\n```csv\nday\n01/02/2024\n```\n\n" +
	"[more](more.csv)\n\n```sql\nSELECT day, x FROM days, more\n```\n"

func TestShellRunsWhatItExports(t *testing.T) {
	dir := folderOf(t, map[string]string{"days.md": exportedLesson, "more.csv": "x\r\n-5\r\n"})
	for _, line := range []string{"export days.md --to ipynb -o days.ipynb", "export days.ipynb --to md -o again.md"} {
		if got := shell(t, dir, "", line); got.status != 0 {
			t.Fatalf("%s: %+v", line, got)
		}
	}
	if err := os.Remove(filepath.Join(dir, "more.csv")); err != nil {
		t.Fatal(err)
	}
	if got := shell(t, dir, "", "run again.md --format csv"); got.stdout != "day,x\n2024-02-01,-5\n" {
		t.Errorf("got %+v", got)
	}
	if got := shell(t, dir, "", "export again.md --to md -o again.md"); got.status != 2 || !strings.Contains(got.stderr, "exists") {
		t.Errorf("a file was replaced: %+v", got)
	}
}

func TestShellExportsAStoredNotebook(t *testing.T) {
	dir := t.TempDir()
	work, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer work.Close()
	upload, err := work.AddUpload(t.Context(), store.Owner, strings.NewReader("x\n41\n"))
	if err != nil {
		t.Fatal(err)
	}
	var last store.Notebook
	for _, title := range []string{"Sales", "Twin", "Twin"} {
		if last, err = work.CreateNotebook(t.Context(), store.Owner, lessons.Notebook{
			Title: title, Tables: []lessons.NotebookTable{{Name: "t", File: "t.csv", Digest: upload.Digest}},
			Cells: []lessons.NotebookCell{{ID: "a", Kind: lessons.SQLCell, Source: "SELECT x + 1 FROM t"}},
		}); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{"sales": "<span>42</span>", last.ID: "<h1>Twin</h1>", "Twin": last.ID, "other": "has that title or id"} {
		if got := shell(t, dir, "", "export --data-dir . --to html "+name); !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("%s: got status %d and %q, without %q", name, got.status, got.stderr, want)
		}
	}
}

func TestExportOfAnUnknownNameMakesNoDataFolder(t *testing.T) {
	dir := t.TempDir()
	got := shell(t, dir, "", "export --data-dir work --to html typo")
	if left, _ := os.ReadDir(dir); len(left) > 0 || !strings.Contains(got.stderr, "no notebook is saved in") {
		t.Errorf("got %q, and the folder holds %v", got.stderr, left)
	}
}

func TestBrowserDownloadsAResult(t *testing.T) {
	p := newTab(t, startBrowser(t), startTestCourse(t, "--timeout", "10m").URL)
	p.onEveryLoad(`const makeURL = URL.createObjectURL;
		URL.createObjectURL = (file) => (file.text().then((text) => window.saved = text), makeURL(file));
		HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };`)
	p.open(rankLesson)
	p.run(scratch, "SELECT -range AS i, '=1' AS s FROM range(120)")
	p.edit(scratch, "SELECT 'not run'")
	p.click(scratch + " [data-download=csv]")
	p.await(`window.savedAs + " " + window.saved?.split("\r\n")[120]`, "result.csv -119,'=1")
	p.click(scratch + " [data-download=parquet]")
	p.await(`window.savedAs + " " + window.saved.slice(0, 4)`, "result.parquet PAR1")
}
