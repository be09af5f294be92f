package view

import (
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// output makes an engine's table of text columns from lines of comma-separated fields. "-" is NULL.
func output(engine, columns string, rows ...string) *cells.Output {
	table := &cells.Rows{Columns: strings.Split(columns, ","), RowCount: len(rows)}
	table.Types = slices.Repeat([]string{"VARCHAR"}, len(table.Columns))
	table.Numeric = make([]bool, len(table.Columns))
	for _, row := range rows {
		var values []*string
		for field := range strings.SplitSeq(row, ",") {
			if field == "-" {
				values = append(values, nil)
			} else {
				values = append(values, &field)
			}
		}
		table.Values = append(table.Values, values)
	}
	return &cells.Output{Engine: engine, Rows: table}
}

func draw(t *testing.T, source string, results ...cells.Result) string {
	t.Helper()
	var page strings.Builder
	if err := Outcome(Run{Cell: cells.Cell{Source: source}, Response: cells.Response{Results: results}}).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func wantAll(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("missing %s in\n%s", part, page)
		}
	}
}

func TestMergedTableShowsSharedColumnsOnce(t *testing.T) {
	retyped := output("Duck 2", "a,b", "x,1")
	retyped.Types[1] = "BIGINT"
	for name, c := range map[string]struct {
		right *cells.Output
		line  cells.Line
		want  string
	}{
		"same":          {output("Duck 2", "a,b", "x,1"), cells.Line{}, "a|b"},
		"ranks part":    {output("Duck 2", "a,b", "x,1"), cells.Line{Marks: []cells.Mark{"", cells.Parted}}, "a|b"},
		"tie":           {output("Duck 2", "a,b", "x,2"), cells.Line{Marks: []cells.Mark{"", cells.Tie}}, "a|b Go|b Duck"},
		"mismatch":      {output("Duck 2", "a,b", "y,1"), cells.Line{Marks: []cells.Mark{cells.Mismatch, ""}}, "a Go|a Duck|b"},
		"missing row":   {output("Duck 2", "a,b"), cells.Line{DuckDB: -1}, "a Go|a Duck|b Go|b Duck"},
		"fewer columns": {output("Duck 2", "a", "x"), cells.Line{}, "a|b Go"},
		"null":          {output("Duck 2", "a,b", "x,-"), cells.Line{}, "a|b Go|b Duck"},
		"other type":    {retyped, cells.Line{}, "a|b Go VARCHAR|b Duck BIGINT"},
	} {
		var heads []string
		for _, h := range mergedGrid(cells.Result{Native: output("Go 1", "a,b", "x,1"), DuckDB: c.right, Lines: []cells.Line{c.line}}).heads {
			heads = append(heads, strings.TrimSpace(h.name+" "+h.under))
		}
		if got := strings.Join(heads, "|"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestMarksHaveAGlyphAndWords(t *testing.T) {
	wantAll(t, draw(t, "", cells.Result{
		Verdict: cells.Differ, Summary: "They disagree", Repro: "SELECT 42;", LineCount: 3, OrderColumns: []int{1},
		Native: output("Go", "a,b", "x,1", "y,1", "-,NULL"),
		DuckDB: output("Duck", "a,b", "y,1", "z,1"),
		Lines: []cells.Line{
			{Native: 0, DuckDB: 1, TiesBelow: true, Marks: []cells.Mark{cells.Mismatch, ""}},
			{Native: 1, DuckDB: 0, TiesAbove: true, Marks: []cells.Mark{cells.Tie, cells.Parted}},
			{Native: 2, DuckDB: -1, StartsPartition: true},
		},
		Notes: []cells.Note{{Mark: cells.Parted, Text: "So `rank`, unlike `x`, skips`."}},
	}),
		`aria-label="the engines disagree:" data-glyph="≠"`,
		`aria-label="tie order decides:" data-glyph="⇅"`,
		`aria-label="ranking functions part ways:" data-glyph="◆"`,
		`class="peer peer-first"`, `class="marked parted peer peer-last"`, `<tr class="starts" data-row="2">`,
		`aria-label="NULL, no value"`, "<span>NULL</span>", "no row", "SELECT 42;",
		"So <code>rank</code>, unlike <code>x</code>, skips`.",
	)
}

func TestRowsThatWereNotMatchedBorrowNoMarks(t *testing.T) {
	grids := sideGrids(cells.Result{
		Verdict: cells.Single, Native: output("Go", "a", "x"), DuckDB: output("Duck", "a", "y"),
		Lines: []cells.Line{{TiesBelow: true, Marks: []cells.Mark{cells.Parted}}},
	}, false)
	if ours, theirs := grids[0].rows[0].values[0].classes(), grids[1].rows[0].values[0].classes(); ours == "" || theirs != "" {
		t.Errorf("the native value has the classes %q, and DuckDB's %q", ours, theirs)
	}
}

func TestOneEngineStillShowsWithTheOthersReason(t *testing.T) {
	page := draw(t, "PIVOT t", cells.Result{
		Verdict: cells.Single, LineCount: 1, Lines: []cells.Line{{Native: -1}},
		Native: &cells.Output{Engine: "Go", Error: &cells.Error{Message: "No PIVOT here."}},
		DuckDB: output("Duck", "a", "answer"),
	})
	wantAll(t, page, "No PIVOT here.", "<span>answer</span>")
	if strings.Contains(page, "grave") {
		t.Error("a missing feature is drawn as the learner's mistake")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for _, hostile := range []string{`"><img src=x>`, `"><img src=x>` + strings.Repeat("é", columnChars)} {
		fault := &cells.Error{Message: hostile, Hint: "`" + hostile + "`"}
		table := output(hostile, hostile, hostile)
		table.Types[0] = hostile
		page := draw(t, hostile,
			cells.Result{
				Verdict: cells.Differ, Summary: hostile, Repro: hostile, Native: table, DuckDB: output("Duck", "a", "b"),
				Lines: []cells.Line{{}}, Notes: []cells.Note{{Text: hostile}}, Warnings: []cells.Warning{{Message: hostile}},
			},
			cells.Result{Verdict: cells.Rejected, Error: fault, DuckDB: &cells.Output{Error: &cells.Error{Message: hostile + "!"}}},
		)
		wantAll(t, page, html.EscapeString(`"><img src=x>`))
		if _, after, found := strings.Cut(page, "<img"); found {
			t.Errorf("markup got through: <img%.100s", after)
		}
	}
}

func TestPager(t *testing.T) {
	for _, c := range []struct {
		offset, lines, total int
		label                string
		offsets              []int // -1 is a disabled button
	}{
		{0, 0, 0, "0 rows", nil},
		{0, 50, 50, "50 rows", nil},
		{0, 50, 51, "Rows 1–50 of 51", []int{-1, -1, 50, 50}},
		{50, 50, 1000000, "Rows 51–100 of 1,000,000", []int{0, 0, 100, 999950}},
		{100, 20, 120, "Rows 101–120 of 120", []int{0, 50, -1, -1}},
	} {
		result := cells.Result{Offset: c.offset, Lines: make([]cells.Line, c.lines), LineCount: c.total}
		p := Run{Response: cells.Response{Results: []cells.Result{result}}}.pager(0)
		var offsets []int
		for _, turn := range slices.Concat(p.before, p.after) {
			if turn.disabled {
				turn.offset = -1
			}
			offsets = append(offsets, turn.offset)
		}
		if p.label != c.label || !slices.Equal(offsets, c.offsets) {
			t.Errorf("got %q %v, want %q %v", p.label, offsets, c.label, c.offsets)
		}
	}
}

func TestBrowserOffsetCutsWhereTheBytesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("a\n\té漢😀")
	for range 200 {
		runes := make([]rune, 1+random.IntN(12))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		before := string(runes[:random.IntN(len(runes)+1)])
		units := utf16.Encode(runes)[:browserOffset(string(runes), len(before))]
		if got := string(utf16.Decode(units)); got != before {
			t.Fatalf("%q: cut after %q, want after %q", string(runes), got, before)
		}
	}
}

func TestLongValuesAreCutAndCanBeOpened(t *testing.T) {
	page := draw(t, "", cells.Result{
		Native: output("Go", "a,b", strings.Repeat("é", 99)+",two\nlines"), Lines: []cells.Line{{}},
	})
	wantAll(t, page, ">"+strings.Repeat("é", columnChars)+"…</button>", strings.Repeat("é", 99)+`"`, ">two↵lines</button>", "value=\"two\nlines\"")
}

func TestOnlyTheLessonsOwnTextFailsOnPurpose(t *testing.T) {
	form := &lessons.Cell{Source: "SELECT x", Expect: lessons.Fails}
	failed := cells.Response{Results: []cells.Result{{Verdict: cells.Rejected, Summary: "This could not be run"}}}
	for cell, want := range map[cells.Cell]string{
		{Source: "SELECT x", Dialect: cells.DuckDBDialect}: "This fails on purpose",
		{Source: "SELECT x", Dialect: cells.SparkDialect}:  "This could not be run",
		{Source: "SELECT y"}:                               "This could not be run",
	} {
		if _, got := (Run{Cell: cell, Response: failed}).InLesson(form).headline(); got != want {
			t.Errorf("%+v: got %q, want %q", cell, got, want)
		}
	}
}
