package grade_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/lessons/grade"
)

type inProcess struct{ *cells.Runner }

func (r inProcess) Run(ctx context.Context, request cells.Request) (cells.Response, error) {
	return r.Runner.Run(ctx, request), nil
}

func realRunner(t testing.TB) grade.Runner {
	t.Helper()
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return inProcess{cells.NewRunner(db)}
}

const salesCSV = "shop,day,takings\nA,2024-01-01,5\nA,2024-01-02,7\nA,2024-01-03,4\nB,2024-01-05,\nB,2024-01-06,9\n"

func courseOf(lesson string) fstest.MapFS {
	return fstest.MapFS{
		"README.md": {Data: []byte("# C\n\n## P\n\n1. [L](l.md)\n")}, "l.md": {Data: []byte("# L\n\n" + lesson)}, "data/sales.csv": {Data: []byte(salesCSV)},
	}
}

// documented is the example of docs/exercises.md.
func documented(t testing.TB) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/exercises.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(strings.Split(string(page), "````")[1], "markdown\n")
}

func week(frame string) string {
	return "SELECT shop, day, sum(takings) OVER (PARTITION BY shop ORDER BY day " + frame + ") FROM sales ORDER BY shop, day"
}

func graderOf(t testing.TB) func(language cells.Language, source string) grade.Grade {
	t.Helper()
	lesson, err := lessons.LoadLesson(courseOf(documented(t)), "l.md")
	if err != nil {
		t.Fatal(err)
	}
	grader := grade.NewGrader(realRunner(t))
	return func(language cells.Language, source string) grade.Grade {
		graded, err := grader.Grade(t.Context(), lesson, lesson.Exercise("week"), cells.Cell{Language: language, Source: source})
		if err != nil {
			t.Fatal(err)
		}
		return graded
	}
}

func TestRightAnswersPassInAnyForm(t *testing.T) {
	gradeOf := graderOf(t)
	for source, note := range map[string]string{
		week("RANGE 6 PRECEDING"): "",
		"SELECT sum(takings) OVER (PARTITION BY shop ORDER BY day RANGE 6 PRECEDING) / 1 AS WEEK, day::TIMESTAMP AS day, shop FROM sales ORDER BY 3, 2": "",
		"CREATE TABLE copy AS FROM sales; " + strings.Replace(week("RANGE 6 PRECEDING"), "sales", "copy", 1):                                            "",
		"SELECT a.shop, a.day, sum(b.takings) FROM sales a JOIN sales b ON a.shop = b.shop AND a.day - b.day BETWEEN 0 AND 6 GROUP BY ALL ORDER BY ALL": "no window function",
		strings.Replace(week("RANGE 6 PRECEDING"), "BY shop", "BY shop COLLATE nocase", 1):                                                              "graded on DuckDB",
	} {
		if got := gradeOf(cells.SQL, source); !got.Passed || !strings.Contains(strings.Join(got.Notes, ""), note) || (note == "") != (got.Notes == nil) {
			t.Errorf("%s\ngot %+v", source, got)
		}
	}
}

func TestWrongAnswersGetASlipAndASmallTable(t *testing.T) {
	gradeOf := graderOf(t)
	for source, slip := range map[string]string{
		week("ROWS 6 PRECEDING"):            "rows-for-range",
		week("RANGE 7 PRECEDING"):           "off-by-one",
		week("RANGE 5 PRECEDING"):           "off-by-one",
		week(""):                            "default-frame",
		week("DESC RANGE 6 PRECEDING"):      "direction",
		week("RANGE 6 PRECEDING") + " DESC": "row-order",
		strings.Replace(week("RANGE 6 PRECEDING"), "PARTITION BY shop", "", 1):                                                                                   "no-partition",
		strings.Replace(week("RANGE 6 PRECEDING"), "sum(takings)", "sum(coalesce(takings, 0))", 1):                                                               "",
		"FROM (VALUES ('A', '2024-01-01', 5), ('A', '2024-01-02', 12), ('A', '2024-01-03', 16), ('B', '2024-01-05', NULL), ('B', '2024-01-06', 9)) ORDER BY ALL": "typed-in",
	} {
		got := gradeOf(cells.SQL, source)
		if got.Passed || got.Counterexample == nil || (got.Slip == nil) != (slip == "") || slip != "" && got.Slip.Code != slip {
			t.Errorf("%s\ngot %+v with %+v, want the slip %q", source, got, got.Slip, slip)
			continue
		}
		example := got.Counterexample
		if example.Tables[0].RowCount > 2 || !slices.ContainsFunc(example.Lines, func(line grade.Line) bool { return slices.Contains(line.Differs, true) }) {
			t.Errorf("%s\nhas a counterexample that is large or has nothing marked:\n%s%v", source, example.Setup, example.Lines)
		}
	}
}

func TestAnswersThatCannotBeComparedSayWhy(t *testing.T) {
	gradeOf := graderOf(t)
	for source, want := range map[string]string{
		"":                    "gives no result",
		"SELECT nope":         "could not be run",
		"SELECT 1 ORDER BY 1": "has 1 column, and the exercise asks for 3",
		strings.TrimSuffix(week("RANGE 6 PRECEDING"), "ORDER BY shop, day"): "no ORDER BY of its own",
	} {
		if got := gradeOf(cells.SQL, source); got.Passed || !strings.Contains(got.Summary, want) {
			t.Errorf("%q: got %+v, want %q", source, got, want)
		}
	}
}

func TestAnErrorOnAHiddenTableComesWithThatTable(t *testing.T) {
	got := graderOf(t)(cells.SQL, strings.Replace(week("RANGE 6 PRECEDING"), "FROM sales", "FROM sales WHERE CASE WHEN day > '2024-01-06' THEN shop::INT > 0 ELSE true END", 1))
	if got.Error == nil || got.Counterexample == nil || got.Counterexample.Tables[0].RowCount != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestCheckFindsAnUnfairExercise(t *testing.T) {
	runner, sound := realRunner(t), documented(t)
	for want, edit := range map[string][2]string{
		"":                         {"", ""},
		"breaks its rules":         {"null takings\n", ""},
		"depends on tie order":     {"sum(takings) OVER (PARTITION BY shop ORDER BY day RANGE BETWEEN INTERVAL 6 DAYS PRECEDING AND CURRENT ROW)", "row_number() OVER (ORDER BY shop)"},
		"slip rows-for-range":      {"unique shop, day", "consecutive day per shop"},
		"should pass":              {"rangeBetween(-6, 0)", "rangeBetween(-7, 0)"},
		"no such slip":             {"id=week", "id=week equivalent=direction"},
		"marked wrong, but":        {"ROWS 6 PRECEDING", "RANGE 6 PRECEDING"},
		"needs an ORDER BY":        {"\nORDER BY shop, day;", ";"},
		"column that is not there": {"unique shop, day", "unique shop, date"},
	} {
		findings, err := grade.Check(t.Context(), courseOf(strings.Replace(sound, edit[0], edit[1], 1)), runner)
		if got := lessons.Faults(findings.Failures).Error(); err != nil || !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("want %q, got %v\n%s", want, err, got)
		}
	}
}

func BenchmarkGrade(b *testing.B) {
	gradeOf := graderOf(b)
	python := `sales.select("shop", "day", F.sum("takings").over(Window.partitionBy("shop").orderBy("day").rowsBetween(-6, 0))).orderBy("shop", "day").show()`
	for name, answer := range map[string]cells.Cell{
		"right": {Source: week("RANGE 6 PRECEDING")}, "wrong": {Source: week("ROWS 6 PRECEDING")}, "wrong in PySpark": {Language: cells.PySpark, Source: python},
		"wrong on DuckDB": {Source: strings.Replace(week("ROWS 6 PRECEDING"), "BY shop", "BY shop COLLATE nocase", 1)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				gradeOf(answer.Language, answer.Source)
			}
		})
	}
}

// A window over the rows of another finds them sorted, whatever order the table has.
func TestInheritedOrderFails(t *testing.T) {
	answer := func(inner, outer string) string {
		return "SELECT shop, day, row_number() OVER (PARTITION BY shop " + outer + ") AS n\n" +
			"FROM (SELECT *, rank() OVER (PARTITION BY shop " + inner + ") AS place FROM sales)"
	}
	const full, open = "ORDER BY takings, day", "ORDER BY takings"
	lesson, err := lessons.LoadLesson(courseOf("[sales](data/sales.csv)\n\n<!-- data sales\nunique shop, day\nnull takings\n-->\n\n"+
		"### Number\n\n<!-- exercise id=number -->\n\nNumber them.\n\n```sql solution\n"+answer(full, full)+"\n```\n"), "l.md")
	if err != nil {
		t.Fatal(err)
	}
	grader := grade.NewGrader(realRunner(t))
	for _, c := range []struct {
		inner, outer string
		passes       bool
	}{{open, full, true}, {"ORDER BY day DESC", full, true}, {full, open, false}, {full, "", false}, {open, open, false}} {
		graded, err := grader.Grade(t.Context(), lesson, lesson.Exercise("number"), cells.Cell{Source: answer(c.inner, c.outer)})
		if err != nil || graded.Passed != c.passes {
			t.Errorf("%+v: %+v, %v", c, graded, err)
		}
		if lucky := c.inner == full; !c.passes && lucky != (len(graded.Notes) == 1) {
			t.Errorf("%+v has the notes %q", c, graded.Notes)
		}
	}
}
