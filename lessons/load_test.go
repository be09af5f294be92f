package lessons

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/windownotebook/window-notebook/cells"
)

const contents = "# Course\n\nWelcome.\n\n## Part\n\n1. [One](one.md): The `first` &amp; only.\n"

// courseOf is a course of one lesson, in which ~~~ fences stand in for backquotes.
func courseOf(lesson string) fstest.MapFS {
	return fstest.MapFS{
		"README.md":  {Data: []byte(contents)},
		"one.md":     {Data: []byte(lesson)},
		"data/t.csv": {Data: []byte("x,y\n1,\n")},
		"ragged.csv": {Data: []byte("x,y\n1\n")},
	}
}

const everything = `# Title

Before.

[t](data/t.csv)

~~~sql id=first expect=ties warns=tie-order,null-order
SELECT 1
~~~

<!-- assert
x = 1, "a, b", NULL

y[2] = 7
3 rows
error: no = such
-->
<!-- notes Only for the speaker. -->

~~~sql static
OVER ()
~~~

~~~sql
SELECT 2
~~~
`

func TestLoad(t *testing.T) {
	for _, source := range []string{everything, "\uFEFF" + strings.ReplaceAll(everything, "\n", "\r\n")} {
		course, err := Load(courseOf(source))
		if err != nil {
			t.Fatal(err)
		}
		first := &Cell{
			ID: "first", Language: cells.SQL, Source: "SELECT 1", Line: 8, Expect: Ties, Warnings: []string{"tie-order", "null-order"},
			Assertions: []Assertion{
				{Line: 12, Claim: ColumnIs, Column: "x", Values: []string{"1", "a, b", "NULL"}},
				{Line: 14, Claim: ValueIs, Column: "y", Number: 2, Values: []string{"7"}},
				{Line: 15, Claim: RowsAre, Number: 3},
				{Line: 16, Claim: ErrorSays, Values: []string{"no = such"}},
			},
		}
		want := &Course{Title: "Course", Intro: "<p>Welcome.</p>\n", Parts: []Part{{Title: "Part", Lessons: []*Lesson{{
			ID: "one", File: "one.md", Title: "Title", Summary: "The first & only.",
			Blocks: []Block{
				{Prose: "<p>Before.</p>\n", Markdown: NotebookCell{Kind: MarkdownCell, Source: "Before."}},
				{Table: &Table{Name: "t", File: "t.csv", Content: "x,y\n1,\n", Columns: []string{"x", "y"}, Rows: [][]string{{"1", ""}}}},
				{Cell: first},
				{Prose: "<pre><code class=\"language-sql\">OVER ()\n</code></pre>\n", Markdown: NotebookCell{Kind: MarkdownCell, Source: "~~~sql static\nOVER ()\n~~~"}},
				{Cell: &Cell{ID: "cell-2", Unnamed: true, Language: cells.SQL, Source: "SELECT 2", Line: 25}},
			},
		}}}}}
		lesson := course.Lesson("one")
		lesson.steps = nil // they have tests of their own
		if !reflect.DeepEqual(course, want) {
			t.Fatalf("got %+v\nwith the lesson %+v\nand the cell %+v", course, lesson, lesson.Cell("first"))
		}
		wantRequest := cells.Request{
			Tables: []cells.Table{{Name: "t", File: "t.csv", CSV: "x,y\n1,\n"}}, Above: []cells.Cell{{Language: cells.SQL, Source: "SELECT 1"}},
			Language: cells.SQL, Source: "SELECT 2",
		}
		if got := lesson.Request(lesson.Cell("cell-2")); !reflect.DeepEqual(got, wantRequest) {
			t.Errorf("got the request %+v", got)
		}
	}
}

func TestCellsAboveAreInTheSameLanguage(t *testing.T) {
	lesson, err := LoadLesson(courseOf("~~~sql id=a\nA\n~~~\n\n~~~python\na\n~~~\n~~~python id=b\nb\n~~~\n"+
		"~~~sql id=c dialect=spark\nC\n~~~\n~~~python static\nshown\n~~~\n~~~sql id=d\nD\n~~~\n~~~python\nd\n~~~"), "one.md")
	if err != nil {
		t.Fatal(err)
	}
	b, c := cells.Cell{Language: cells.PySpark, Source: "b"}, cells.Cell{Language: cells.SQL, Dialect: cells.SparkDialect, Source: "C"}
	for language, first := range map[cells.Language]string{cells.SQL: "A", cells.PySpark: "a"} {
		want := []cells.Cell{{Language: language, Source: first}, b, c}
		if got := lesson.Request(lesson.Cell("d").Form(language)).Above; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", language, got)
		}
	}
}

func TestFaultsHaveFileAndLine(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"one.md", "\n~~~sql id=a\n~~~\n~~~sql id=a\n~~~", "one.md:4: Two cells have the id a."},
		{"one.md", "~~~sql expect=luck\n~~~", `one.md:1: "expect=luck" is not a setting`},
		{"one.md", "~~~sql id=a/b\n~~~", `one.md:1: "id=a/b" is not a setting`},
		{"one.md", "- item\n\n  ~~~sql\n  ~~~", "one.md:3: A cell cannot stand in a list"},
		{"one.md", "<!-- assert 1 row -->", "one.md:1: An assertion speaks of the cell above"},
		{"one.md", "~~~sql\n~~~\n<!-- assert\n1 row\nx is 3\n-->", "one.md:5: This assertion cannot be read"},
		{"one.md", "~~~sql\n~~~\n<!-- assert x[1] = 1, 2 -->", "one.md:3: This assertion cannot be read: one row has one value"},
		{"one.md", "\n<!-- notes never closed\n\n~~~sql\n~~~", "one.md:2: End this comment"},
		{"one.md", "\n\n[t](missing.csv)", "one.md:3: The table missing.csv cannot be read: file does not exist."},
		{"one.md", "[t](../t.csv)", "one.md:1: The table ../t.csv lies outside"},
		{"one.md", "[t](ragged.csv)", `line 2 has 1 value, but line 1 names 2 columns; give the link the title "ragged=keep" to fill`},
		{"one.md", `[t](ragged.csv "ragged=keep; type=z=text")`, `there is no column "z"`},
		{"one.md", `[t](ragged.csv "raged=keep")`, `there is no option "raged"`},
		{"one.md", "[t](data/t.csv)\n\n[t](data/t.csv)", "one.md:3: Two tables are named t."},
		{"README.md", contents + "2. [Two](two.md)", "README.md:8: The lesson two.md cannot be read"},
		{"README.md", contents + "2. [Again](one.md)", "README.md:8: Two lessons are named one."},
		{"README.md", contents + "2. Two", "README.md:8: Start this item with a link"},
		{"README.md", "# Empty", "README.md:1: The contents name no lesson"},
	} {
		files := courseOf("")
		files[test.file] = &fstest.MapFile{Data: []byte(test.text)}
		_, err := Load(files)
		if faults, _ := errors.AsType[Faults](err); len(faults) != 1 || !strings.Contains(faults.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestRawHTMLStaysText(t *testing.T) {
	lesson, err := LoadLesson(courseOf("<script>alert(1)</script>\n\nFROM <table name>\n\n<!-- asert 1 row -->"), "one.md")
	want := "<p>&lt;script&gt;alert(1)&lt;/script&gt;\n</p>\n<p>FROM &lt;table name&gt;</p>\n<p>&lt;!-- asert 1 row --&gt;</p>\n"
	if err != nil || lesson.Blocks[0].Prose != want {
		t.Errorf("got %+v, %v", lesson, err)
	}
}

func TestBuiltinCourseLoads(t *testing.T) {
	course, err := Load(Builtin())
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range course.Lessons() {
		if lesson.Title == "" || lesson.Summary == "" || len(lesson.Cells()) == 0 || len(lesson.Tables()) == 0 {
			t.Errorf("%s lacks a title, a summary, a cell or a table", lesson.File)
		}
	}
}

func FuzzProseIsSafe(f *testing.F) {
	f.Add(everything)
	f.Add("[a](javascript:alert(1)) <iframe src=x> ![b](x \"\\\" onerror=\\\"y\")\n\n| a |\n|--:|\n| <script> |")
	f.Add("<javascript:alert(1)> [c](&#106;avascript:alert(1))")
	unsafe := regexp.MustCompile(`(?i)<(script|iframe|style)|(href|src)="javascript:|<[^>]*" (on\w+|style)="`)
	f.Fuzz(func(t *testing.T, source string) {
		lesson, err := LoadLesson(courseOf(source), "one.md")
		if err != nil {
			return
		}
		for _, block := range lesson.Blocks {
			if unsafe.MatchString(block.Prose) {
				t.Errorf("%q became %q", source, block.Prose)
			}
		}
	})
}
