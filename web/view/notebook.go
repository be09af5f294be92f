package view

import (
	"net/url"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/store"
)

// NotebooksURL is the path of the list of a learner's notebooks.
const NotebooksURL = "/notebooks"

// NotebookURL is the path of a notebook's page.
func NotebookURL(id string) string { return NotebooksURL + "/" + url.PathEscape(id) }

// ShareURL is the path of a shared copy, or "" if there is no token.
func ShareURL(token string) string {
	if token == "" {
		return ""
	}
	return "/shared/" + url.PathEscape(token)
}

// Book is a notebook on its page. static/js/notebook.js draws the cells and tables from its JSON, as it must while the server is away.
type Book struct {
	URL      string           `json:"url"`
	Revision int64            `json:"revision"`
	Document lessons.Notebook `json:"value"`
	ReadOnly bool             `json:"readOnly"` // it is a shared copy
	ShareURL string           `json:"shareURL"`
}

var kinds = []struct {
	kind         lessons.CellKind
	name, prompt string
}{
	{lessons.SQLCell, "SQL", "Paste or write a query"},
	{lessons.PySparkCell, "PySpark", "Paste or write PySpark. Each table is a DataFrame of its name."},
	{lessons.MarkdownCell, "Text", "Write in Markdown"},
}

var exportKinds = []struct{ format, name, use string }{
	{"html", "Web page", "One file, with the results"},
	{"ipynb", "Jupyter notebook", "Runs on real Spark, data included"},
	{"md", "Markdown", "The lesson format, data included"},
}

func blankCell(kind lessons.CellKind, prompt string) cellView {
	return cellView{Cell: cells.Cell{Language: cells.Language(kind)}, id: "blank", name: "Cell", role: ownCell, prompt: prompt}
}

// pickable is what a file picker offers: data, code and, with more, those endings too.
func pickable(more ...string) string {
	return strings.Join(append(append(load.Extensions(), ".txt", ".sql", ".py"), more...), ",")
}

// shelfLine is what the list says of a notebook.
func shelfLine(n store.Summary, now time.Time) string {
	line := count(n.Cells, "cell") + " · " + count(n.Tables, "table") + " · changed " + ago(now.Sub(n.Updated))
	if n.Shared {
		line += " · shared"
	}
	return line
}

// ago needs no time zone, which the server does not know.
func ago(since time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{24 * time.Hour, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}} {
		if since >= unit.length {
			return count(int(since/unit.length), unit.name) + " ago"
		}
	}
	return "just now"
}
