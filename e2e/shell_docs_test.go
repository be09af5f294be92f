package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/web/reference"
)

// checkCourse requires a course to pass notebook check, and gives what it counted.
func checkCourse(t *testing.T, files map[string]string) (cells, exercises int) {
	t.Helper()
	got := shell(t, folderOf(t, files), "", "check . --format json")
	var findings struct{ Cells, Exercises int }
	if err := json.Unmarshal([]byte(got.stdout), &findings); err != nil || got.status != 0 {
		t.Fatalf("status %d: %s%s", got.status, got.stdout, got.stderr)
	}
	return findings.Cells, findings.Exercises
}

// documentedCourse is the files that docs/lessons.md shows.
func documentedCourse(t *testing.T) map[string]string {
	t.Helper()
	doc := contentOf(t, "../docs/lessons.md")
	files := map[string]string{}
	for _, file := range regexp.MustCompile("(?s)### `([\\w.]+)`\n\n````\\w+\n(.*?)````\n").FindAllStringSubmatch(string(doc), -1) {
		files[file[1]] = file[2]
	}
	return files
}

func TestTheDocumentedCoursePassesItsCheck(t *testing.T) {
	if cells, exercises := checkCourse(t, documentedCourse(t)); cells == 0 || exercises == 0 {
		t.Errorf("it has %d cells and %d exercises", cells, exercises)
	}
}

// Each snippet becomes a cell of two forms, which must agree with each other and on both engines.
func TestTheCheatSheetRuns(t *testing.T) {
	var lesson strings.Builder
	snippets := 0
	add := func(sql, python string) {
		snippets++
		warns := ""
		// The table has a gap and a NULL on purpose, and the sheet's traps warn of both.
		for words, code := range map[string]string{"ROWS 2 PRECEDING": "rows-not-days", "OVER best": "null-order"} {
			if strings.Contains(sql, words) {
				warns = "warns=" + code
			}
		}
		fmt.Fprintf(&lesson, "```sql id=s%d %s\n%s\n```\n\n```python %[2]s\n%[4]s.show()\n```\n\n", snippets, warns, sql, python)
	}
	add(reference.SheetSQL, reference.SheetPySpark)
	for _, section := range reference.CheatSheet() {
		for _, s := range section.Snippets {
			add(strings.Replace(reference.SheetSQL, "sum(amount) OVER w", s.SQL, 1), `sales.withColumn("so_far", `+s.PySpark+")")
		}
	}
	for _, s := range reference.Filters() {
		add(s.SQL, s.PySpark)
	}
	files := map[string]string{
		"README.md": "# Sheet\n\n## Sheet\n\n1. [Sheet](sheet.md)\n",
		"sheet.md":  "[sales](sales.csv)\n\n" + lesson.String(),
		"sales.csv": "shop,day,amount\na,2026-01-01,10\na,2026-01-02,30\na,2026-01-07,\na,2026-01-08,30\na,2026-01-09,5\nb,2026-01-01,25\nb,2026-01-02,40\n",
	}
	if cells, _ := checkCourse(t, files); cells < snippets {
		t.Errorf("%d cells ran, of %d snippets", cells, snippets)
	}
}
