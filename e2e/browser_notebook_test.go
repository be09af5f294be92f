package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	ordersCSV = "Shop;Day;Amount;Zip\nNorth;2024-01-01;10,50;00123\nNorth;2024-01-02;20,25;00123\nSouth;2024-01-01;5,00;\n"
	// The rows of ordersCSV, summed by hand.
	ordersQuery  = "SELECT sum(amount) OVER (PARTITION BY shop ORDER BY day) AS total FROM orders ORDER BY shop, day"
	ordersTotals = "10.50|30.75|5.00"
)

func TestNotebooksInABrowser(t *testing.T) {
	browser := startBrowser(t)
	server := startTestCourse(t, "--timeout", "10m")
	for _, c := range []struct {
		name string
		test func(*tab)
	}{
		{"drop, paste and ask why", dropPasteAndAsk},
		{"corrections", correctAFile},
		{"arranging cells", arrangeCells},
		{"stopping Run all", stopRunningAll},
		{"translating what only DuckDB ran", translateDuckDBsResult},
		{"pasting", pasteRowsAndPrograms},
		{"typing while the server is away", notebookOffline},
		{"two versions", notebookConflict},
		{"sharing", shareAndFork},
		{"a lesson's copy", copyALesson},
		{"export and import", exportAndImport},
		{"hostile text", hostileNotebook},
		{"accessibility", notebookAccessibility},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(newTab(t, browser, server.URL)) })
	}
}

// entry selects a notebook's cell by its position, from 1.
func entry(n int) string { return fmt.Sprintf(".entries > :nth-child(%d of .entry)", n) }

func code(n int) string { return entry(n) + " .cell" }

// leaving does something that opens another page, and waits for that page's script.
func (p *tab) leaving(action func()) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if _, err := chromedp.RunResponse(ctx, chromedp.Func(func(context.Context, *chromedp.Target) error { action(); return nil })); err != nil {
		p.Fatal(err)
	}
}

func (p *tab) drop(name, content string) {
	p.Helper()
	p.eval(fmt.Sprintf(`((dataTransfer) => {
		dataTransfer.items.add(new File([%s], %s));
		for (const type of ["dragenter", "drop"]) $("h1").dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, quote(content), quote(name)))
}

// paste pastes wherever the focus is.
func (p *tab) paste(text, html string) {
	p.Helper()
	p.eval(fmt.Sprintf(`((clipboardData) => {
		clipboardData.setData("text/plain", %s);
		clipboardData.setData("text/html", %s);
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
	})(new DataTransfer())`, quote(text), quote(html)))
}

func (p *tab) setField(menu, value string) {
	p.Helper()
	p.eval(fmt.Sprintf(`Object.assign($(%s), {value: %s}).dispatchEvent(new Event("change", {bubbles: true}))`, quote(menu), quote(value)))
}

func (p *tab) awaitTexts(selector, want string) {
	p.Helper()
	p.await("texts("+quote(selector)+")", want)
}

// gives waits for a cell's native values.
func (p *tab) gives(n int, want string) {
	p.Helper()
	p.awaitTexts(code(n)+"[data-state=fresh] .pair > :first-child td", want)
}

func (p *tab) holds(sources string) {
	p.Helper()
	p.await(`[...document.querySelectorAll(".entry textarea")].map((e) => e.value).join("|")`, sources)
}

func (p *tab) reloadSaved() {
	p.Helper()
	p.awaitTexts("#save-state", "Saved")
	p.do(chromedp.Reload())
}

func (p *tab) newNotebook() {
	p.Helper()
	p.open("/notebooks")
	p.follow("#new")
}

func (p *tab) ordersNotebook() {
	p.Helper()
	p.open("/notebooks")
	p.leaving(func() { p.drop("Orders.csv", ordersCSV) })
	p.paste(ordersQuery, "")
	p.gives(1, ordersTotals)
}

// add adds a cell below the last one, and writes in it.
func (p *tab) add(kind, source string) {
	p.Helper()
	p.click(".entry:last-child .adders [value=" + kind + "]")
	p.edit(".entry:last-child", source)
}

func (p *tab) command(name string) { p.Helper(); p.click("[data-command=" + name + "]") }

func dropPasteAndAsk(p *tab) {
	p.ordersNotebook()
	p.sees(".file summary", "CSV · 3 rows · 4 columns")
	p.sees(".file tbody tr:first-child td:last-child", "00123")
	p.sees(".file th:last-child small", "1 NULL")
	p.click(code(1) + leftTable + valueAt(1, 0))
	p.explains("10.50 + 20.25 = 30.75")

	p.click(code(1) + " .as-pyspark summary")
	p.await(`texts(".as-pyspark .listing").includes("partitionBy")`, "true")

	p.do(chromedp.Focus(chromedp.CSS("#title")))
	p.eval(`$("#title").select()`)
	p.do(chromedp.KeyEvent("Puzzle"))
	p.reloadSaved()
	p.gives(1, ordersTotals)
	p.open("/notebooks")
	p.sees(".shelf li:first-child a", "Puzzle 1 cell · 1 table · changed just now")
}

func correctAFile(p *tab) {
	p.newNotebook()
	p.edit(code(1), "SELECT month(day), n FROM visits")
	file := filepath.Join(p.TempDir(), "visits.csv")
	if err := os.WriteFile(file, []byte("day,n\n01/02/2024,7\n"), 0o600); err != nil {
		p.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#picker"), []string{file}))
	p.await(`texts(".file .grave .cause").includes("01/02/2024")`, "true")
	p.click(".file .choices [value=dmy]")
	p.gives(1, "2|7")
	p.setField(".file [name=dates]", "mdy")
	p.gives(1, "1|7")
	p.setField(".file th:last-child select", "n=double")
	p.gives(1, "1|7.0")
	p.reloadSaved()
	p.gives(1, "1|7.0")

	p.setField(".file .rename", "calls")
	p.await(`texts(".cell .fault").includes("visits")`, "true")
	p.setField(".file .rename", "visits")
	p.gives(1, "1|7.0")
	p.click(".file .remove")
	p.await(`texts(".cell .fault").includes("visits")`, "true")
	p.click(".gone button")
	p.gives(1, "1|7.0")

	p.drop("unsettled.csv", "day\n01/02/2024\n")
	p.await(`$$(".choices").length`, "1")
	p.reloadSaved()
	p.gives(1, "1|7.0")
}

func arrangeCells(p *tab) {
	const create, read = "CREATE TABLE t AS SELECT 1 AS x", "SELECT x FROM t"
	p.newNotebook()
	p.edit(code(1), create)
	p.add("sql", read)
	p.add("pyspark", `spark.table("t").selectExpr("x + 1").show()`)
	p.command("run-all")
	p.gives(2, "1")
	p.gives(3, "2")
	p.await(`$$(".translation summary").length`, "1")

	p.edit(code(1), "CREATE TABLE t AS SELECT 5 AS x")
	p.settle(code(2), "stale")
	p.settle(code(3), "stale")
	p.edit(code(1), create)
	p.settle(code(3), "fresh")

	p.click(entry(3) + " [data-do=delete]")
	p.click(entry(2) + " [data-do=up]")
	p.holds(read + "|" + create)
	p.settle(code(1), "stale")
	p.click(entry(1) + " [data-do=down]")
	p.settle(code(2), "fresh")
	p.click(entry(1) + " [data-do=delete]")
	p.settle(code(1), "stale")
	p.click(".gone:first-child button")
	p.gives(2, "1")

	p.setField(entry(2)+" .kind", "markdown")
	p.edit(entry(2), "Some **bold** words")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.awaitTexts(".note strong", "bold")
	p.reloadSaved()
	p.holds(create + "|Some **bold** words")
	p.awaitTexts(".note strong", "bold")
}

func stopRunningAll(p *tab) {
	p.newNotebook()
	p.edit(code(1), "SELECT count(*) FROM range(1000000) a(x), range(1000000) b(y) WHERE x + y = x * y")
	p.add("sql", "SELECT 1")
	p.eval(`$(".cell select").value = "duckdb"`)
	p.command("run-all")
	p.command("stop")
	p.settle(code(1), "stale")
	p.sees(".staleness", "Not run yet|Not run yet")
}

func translateDuckDBsResult(p *tab) {
	p.ordersNotebook()
	p.chooseEngine(code(1), "duckdb")
	p.click(".as-pyspark summary")
	p.await(`texts(".as-pyspark .listing").includes("partitionBy")`, "true")
	p.chooseEngine(code(1), "both")
	p.run(code(1), "PIVOT orders ON shop USING sum(amount)")
	p.await(`texts(".as-pyspark .fault").includes("PIVOT")`, "true")
}

func pasteRowsAndPrograms(p *tab) {
	p.newNotebook()
	p.paste("city\tn\r\nОмск\t3\r\n北京\t4\r\n", "<table></table>")
	p.awaitTexts(".file td", "Омск|3|北京|4")
	p.paste("from pyspark.sql import functions as F\r\npasted.agg(F.sum('n')).show()", "")
	p.gives(1, "7")
	p.check(`$(".cell").dataset.language`, "pyspark")
	p.eval("document.activeElement.blur()")
	p.paste("SELECT\n\tmax(n)\nFROM\n\tpasted", "")
	p.gives(2, "4")
}

func notebookOffline(p *tab) {
	p.newNotebook()
	p.eval(`window.fetch = () => Promise.reject(new TypeError())`)
	p.edit(code(1), "SELECT 'kept'")
	p.add("markdown", "and this")
	p.awaitTexts("#save-state", "Not saved")
	p.do(chromedp.Reload())
	p.gives(1, "kept")
	p.eval("localStorage.clear()")
	p.do(chromedp.Reload())
	p.holds("SELECT 'kept'|and this")
}

func notebookConflict(p *tab) {
	p.tolerated = "409"
	p.newNotebook()
	p.eval(`fetch(location.pathname, {method: "POST", body: JSON.stringify({
		revision: 1, value: {title: "Theirs", cells: [{id: "a", kind: "sql", source: "SELECT 'theirs'"}], tables: []},
	})}).then(() => { window.elsewhere = true })`)
	p.await("elsewhere", "true")
	p.edit(code(1), "SELECT 'mine'")
	p.await(`texts("#notebook pre").includes("SELECT 'theirs'")`, "true")
	p.holds("SELECT 'mine'")
	p.sees(".choice button:first-child", "Keep both")
	p.click(".choice button:first-child")
	p.holds("SELECT 'theirs'|SELECT 'mine'")
	p.reloadSaved()
	p.holds("SELECT 'theirs'|SELECT 'mine'")
}

func shareAndFork(p *tab) {
	p.tolerated = "404"
	p.ordersNotebook()
	own := p.eval("location.pathname")
	p.command("sharing")
	p.click("#sharing .if-private.main")
	p.await(`$("#sharing input").value !== ""`, "true")
	link := p.eval(`new URL($("#sharing input").value).pathname`)

	p.open(link)
	p.gives(1, ordersTotals)
	p.check(`$("textarea").readOnly + " " + $$(".entry-tools, .adders, .file select, .remove").length`, "true 0")
	p.follow("[data-command=copy]")
	p.run(code(1), "SELECT count(*) FROM orders")
	p.gives(1, "3")
	fork := p.eval("location.pathname")

	p.open(own)
	p.holds(ordersQuery)
	p.command("sharing")
	p.command("revoke")
	p.await(`$("#sharing input").value`, "")
	p.open(link)
	p.reads("main", "revoked")

	p.open(own)
	p.click(".dropdown:last-child summary")
	p.command("deleting")
	p.follow("[data-command=delete]")
	p.check(`$('.shelf [href="`+own+`"]')`, "null")
	p.open(fork)
	p.gives(1, "3")
	p.click(".dropdown:last-child summary")
	p.follow("[data-command=copy]")
	p.check(`$("#title").value`, "Copy of Orders")
}

func copyALesson(p *tab) {
	p.open(rankLesson)
	cells := p.eval(`$$(".cell").length`)
	p.run(firstCell, "SELECT 'my edit'")
	p.follow("#copy-lesson")
	p.await(`$$(".cell[data-state=fresh]").length`, cells)
	p.check(`texts(".cell .pair > :first-child td").split("|")[0] + " " + $$(".grave").length`, "my edit 0")
	p.check(`$$(".note .prose p").length > 0`, "true")
}

func exportAndImport(p *tab) {
	p.ordersNotebook()
	for _, format := range []string{"md", "ipynb"} {
		// The file is caught on its way to the disk.
		p.eval(`(URL.createObjectURL = (blob) => { blob.text().then((text) => { window.exported = text }) }, HTMLAnchorElement.prototype.click = () => {})`)
		p.click(".dropdown summary")
		p.click("[data-command=export][value=" + format + "]")
		p.await("typeof exported", "string")
		exported := p.eval("exported")
		p.open("/notebooks")
		p.leaving(func() { p.drop("back."+format, exported) })
		p.gives(1, ordersTotals)
	}
	p.tolerated = "422"
	p.open("/notebooks")
	p.drop("broken.ipynb", "{")
	p.await(`texts("#trouble").startsWith("Not imported")`, "true")
}

func hostileNotebook(p *tab) {
	const evil = `<img src=x onerror=alert(1)>`
	const unharmed = `document.querySelectorAll("main :is(img, script:not([type]), [onerror], [href^=javascript])").length`
	p.open("/notebooks")
	p.leaving(func() { p.drop(evil+"'.csv", evil+",b\n</td>"+evil+",1\n") })
	p.awaitTexts(".file th:first-child > span", evil)
	p.setField(".file .rename", `"`+evil)
	p.awaitTexts("#save-state", "Saved")
	p.run(code(1), `SELECT b FROM """`+evil+`"`)
	p.gives(1, "1")
	p.add("markdown", "</template></textarea>"+evil+"\n\n<script>alert(1)</script>\n\n[a](javascript:alert(1))")
	p.click("[data-do=finish]")
	p.await(`texts(".note .prose").includes("<script>")`, "true")
	p.check(unharmed, "0")
	p.reloadSaved()
	p.gives(1, "1")
	p.reads(".note .prose", evil)
	p.check(unharmed+` + $("#title").value`, "0"+evil+"'")
	p.open("/notebooks")
	p.sees(".shelf li:first-child strong", evil+"'")
}

func notebookAccessibility(p *tab) {
	p.openWithAxe()
	p.ordersNotebook()
	p.drop("dates.csv", "day\n01/02/2024\n")
	p.await(`$$(".choices").length`, "1")
	p.add("markdown", "Some words")
	p.click(".dropdown summary")
	p.audit()
	p.command("sharing")
	p.audit()
	p.open("/notebooks")
	p.audit()
}
