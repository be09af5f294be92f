package lessons

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
)

// awkward are pieces of text that mean something in a lesson, in Markdown or in HTML.
var awkward = []string{
	"\n", "\n", "\n\n", " ", "    ", "\t", "word", "Ж", "`", "```", "````", "```sql", "```python", "~~~", "```markdown id=a", "# ", "#", "---", "===", "> ", "- ", "1. ",
	"| a | b |\n|---|---|\n", "<!--", "-->", "<!-- cell -->", "<!-- cell id=x -->", "<!-- assert", "<!-- notes -->", "<!-- exercise id=e -->", `<!-- table {"name":"t"} -->`,
	"<script>", "</script>", "<a title='`'>", "<div>", "[t](t.csv)", "[r]: /url", "[r]", "[x](javascript:alert(1))", "[x](JavaScript&colon;y)", "<javascript:alert(1)>",
	"![x](vbscript:y)", "*", "_", "\\", "&", "&amp;", "&#35;", "\"",
}

func awkwardText(random *rand.Rand, most int) string {
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(awkward[random.IntN(len(awkward))])
	}
	return text.String()
}

func awkwardNotebook(random *rand.Rand) (Notebook, Files) {
	line := func() string { return strings.Join(strings.Fields("x"+awkwardText(random, 5)), " ") }
	n, files := Notebook{Title: line(), Cells: []NotebookCell{}, Tables: []NotebookTable{}}, Files{}
	for i := range random.IntN(6) {
		cell := []NotebookCell{{Kind: SQLCell}, {Kind: SQLCell, Dialect: cells.SparkDialect}, {Kind: PySparkCell}, {Kind: MarkdownCell}, {Kind: MarkdownCell}}[random.IntN(5)]
		if cell.ID, cell.Source = "c"+strconv.Itoa(i), strings.TrimRight(awkwardText(random, 8), "\n"); !cell.IsCode() {
			cell.Source = trimProse(cell.Source)
		}
		n.Cells = append(n.Cells, cell)
	}
	for i := range random.IntN(3) {
		content := awkwardText(random, 60) + []string{"", "\n", "\n", "\r\n", "\xff\x00\n"}[random.IntN(5)]
		n.Tables = append(n.Tables, NotebookTable{
			Name: strconv.Itoa(i) + line(), File: line() + ".csv", Digest: files.Add([]byte(content)), Options: load.Options{Dates: "dmy"},
		})
	}
	return n, files
}

func TestMarkdownKeepsAWholeNotebook(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		want, wantFiles := awkwardNotebook(random)
		if err := want.Validate(); err != nil {
			t.Fatal(err)
		}
		written, err := want.Markdown(wantFiles)
		if err != nil {
			t.Fatal(err)
		}
		got, files, err := ReadMarkdown("n.md", written, nil)
		if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(files, wantFiles) {
			t.Fatalf("%v\n got %+v\nwant %+v\nfrom %q", err, got, want, written)
		}
	}
}

var activeHTML = regexp.MustCompile(`(?i)<(script|div|a title='|!--)|(href|src)="(java|vb)script`)

func checkStaysText(t *testing.T, source string) {
	t.Helper()
	if page := RenderMarkdown(source); activeHTML.MatchString(page) {
		t.Fatalf("%q is drawn as %q", source, page)
	}
	escaped := EscapeHTML(source)
	if tags, more := hazardsIn(escaped); len(tags) > 0 || more && strings.ContainsAny(escaped, "<[") {
		t.Fatalf("%q is escaped as %q", source, escaped)
	}
}

func TestMarkdownCellsStayText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		checkStaysText(t, awkwardText(random, 10))
	}
	if got, want := EscapeHTML("a < b, `<b>` and <b>"), "a < b, `<b>` and &lt;b>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkupPastTheLimitsIsText(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat("*a* ", 500) + "*b* <script>":                                           "<em>a</em> *b* &lt;script&gt;",
		strings.Repeat("> ", 150) + "<script>":                                                 "&gt; &gt; &lt;script&gt;",
		strings.Repeat("|a", 99) + "\n" + strings.Repeat("|-", 99) + strings.Repeat("\nb", 99): "<pre><code>|a|a",
		"a|b\n-|-" + strings.Repeat("\n*c*|d", 2000):                                           "<td><em>c</em></td>\n<td>d</td>\n</tr>\n</tbody>",
	} {
		if checkStaysText(t, source); !strings.Contains(RenderMarkdown(source), want) {
			t.Errorf("%.20q is drawn without %q", source, want)
		}
	}
}

func FuzzReadMarkdown(f *testing.F) {
	f.Add(everything)
	f.Add(strings.Join(awkward, "\n"))
	f.Add("<!-- table {\"name\":\"t\",\"file\":\"t.csv\"} -->\n```base64\neAox\n```\n")
	f.Fuzz(func(t *testing.T, source string) {
		checkStaysText(t, source)
		n, files, err := ReadMarkdown("n.md", []byte(source), nil)
		if err != nil || n.Validate() != nil {
			return
		}
		written, _ := n.Markdown(files)
		if again, _, err := ReadMarkdown("n.md", written, nil); err != nil || len(again.Cells) != len(n.Cells) || len(again.Tables) != len(n.Tables) {
			t.Fatalf("%v: %+v became %+v", err, n, again)
		}
	})
}

func TestEveryLessonCanBeCopied(t *testing.T) {
	course, err := Load(Builtin())
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range course.Lessons() {
		for _, language := range []cells.Language{cells.SQL, cells.PySpark} {
			n, files := lesson.Notebook(language)
			if err := n.Validate(); err != nil || len(n.Tables) != len(lesson.Tables()) {
				t.Fatalf("%s: %v, with %d tables", lesson.ID, err, len(n.Tables))
			}
			for _, cell := range lesson.Cells() {
				if got := n.Cells[n.Index(cell.ID)]; got.Source != cell.Form(language).Source {
					t.Errorf("%s: the %s of %s is %q", lesson.ID, language, cell.ID, got.Source)
				}
			}
			written, _ := n.Markdown(files)
			for _, hidden := range []string{"<!-- assert", "<!-- notes", " solution\n", "Hint."} {
				if strings.Contains(string(written), hidden) {
					t.Errorf("the copy of %s shows %q", lesson.ID, hidden)
				}
			}
		}
	}
}

func TestARequestHasTheCodeAbove(t *testing.T) {
	digest := Files{}.Add(nil)
	n := Notebook{Tables: []NotebookTable{{Name: "t", File: "t.xlsx", Digest: digest}}, Cells: []NotebookCell{
		{Kind: PySparkCell, Source: "a"}, {Kind: MarkdownCell, Source: "b"}, {Kind: SQLCell, Dialect: cells.SparkDialect, Source: "c"}, {Kind: SQLCell, Source: "d"},
	}}
	want := cells.Request{
		Tables: []cells.Table{{Name: "t", File: "t.xlsx", Digest: digest, Path: "at/" + digest}},
		Above:  []cells.Cell{{Language: cells.PySpark, Source: "a"}}, Language: cells.SQL, Dialect: cells.SparkDialect, Source: "c",
	}
	if got := n.Request(2, func(digest string) string { return "at/" + digest }); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	cell, table := NotebookCell{ID: "a", Kind: SQLCell}, NotebookTable{Name: "t", File: "t.csv", Digest: Files{}.Add(nil)}
	for want, spoil := range map[string]func(*Notebook){
		"the title cannot be empty": func(n *Notebook) { n.Title = " " },
		"must be one line":          func(n *Notebook) { n.Tables[0].File = "a\r\nb" },
		"limit of 255 characters":   func(n *Notebook) { n.Title = strings.Repeat("я", 256) },
		"cell 1 needs an id":        func(n *Notebook) { n.Cells[0].ID = `"><b` },
		"must be of the kind":       func(n *Notebook) { n.Cells[0].Kind = "r" },
		"must be in the dialect":    func(n *Notebook) { n.Cells[0].Dialect = "mysql" },
		"limit of 1 MB":             func(n *Notebook) { n.Cells[0].Source = strings.Repeat("x", MaxCellBytes+1) },
		"two cells have the id a":   func(n *Notebook) { n.Cells = append(n.Cells, cell) },
		"at most 1000 cells":        func(n *Notebook) { n.Cells = make([]NotebookCell, 1001) },
		"not a SHA-256":             func(n *Notebook) { n.Tables[0].Digest = "../notebook.db" },
		"two tables are named T": func(n *Notebook) {
			n.Tables = append(n.Tables, NotebookTable{Name: "T", File: "f", Digest: table.Digest})
		},
	} {
		n := Notebook{Title: "n", Cells: []NotebookCell{cell}, Tables: []NotebookTable{table}}
		if spoil(&n); n.Validate() == nil || !strings.Contains(n.Validate().Error(), want) {
			t.Errorf("got %v, want %q", n.Validate(), want)
		}
	}
}
