package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

func TestSite(t *testing.T) {
	browser, server := startBrowser(t), startTestCourse(t, "--shared")
	for _, c := range []struct {
		name string
		test func(*tab)
	}{
		{"search", searchWithoutScripts},
		{"function reference", functionReference},
		{"cheat sheet prints", cheatSheetPrints},
		{"reload on save", reloadOnSave},
		{"accessibility", pagesAreAccessible},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(newTab(t, browser, server.URL)) })
	}
}

func searchWithoutScripts(p *tab) {
	p.withoutScripts()
	p.open(rankLesson)
	p.typeIn("#contents [name=q]", "anglers SHARE")
	p.follow("#contents .search button")
	p.sees(".hits a", "A dead heat")
	p.sees(".hits mark", "anglers|share")
	p.follow(".hits a")
	p.sees(":target", "A dead heat")
	p.open("/search?q=%3Cb%3Enowhere")
	p.reads(".found", "<b>nowhere")
}

func functionReference(p *tab) {
	const values = leftTable + "td:last-child"
	p.open("/functions")
	p.follow(`main [href="/functions/dense_rank"]`)
	p.sees("#sql-example"+values, "1|2|2|3")
	p.run("#sql-example", "SELECT dense_rank() OVER (ORDER BY i // 2) FROM range(3) t(i) ORDER BY i")
	p.sees("#sql-example"+values, "1|1|2")
	p.click(".languages [value=pyspark]")
	p.press("#pyspark-example", "[data-action=run]")
	p.sees("#pyspark-example"+values, "1|2|2|3")
}

func cheatSheetPrints(p *tab) {
	p.open("/cheat-sheet")
	for paper, inches := range map[string][2]float64{"A4": {8.27, 11.69}, "Letter": {8.5, 11}} {
		printed, err := chromedp.Call(p.ctx, page.PrintToPDF, page.PrintToPDFParams{PaperWidth: inches[0], PaperHeight: inches[1]})
		if err != nil {
			p.Fatal(err)
		}
		if pages := len(regexp.MustCompile(`/Type /Page\b`).FindAll(printed.Data, -1)); pages != 1 {
			p.Errorf("it takes %d pages of %s", pages, paper)
		}
	}
}

func reloadOnSave(p *tab) {
	const lesson = "# One\n\n[t](t.csv)\n\n```sql id=a\nSELECT sum(x) FROM t\n```\n\n" +
		"## Task\n\n<!-- exercise id=e -->\n\nGive the least.\n\n```sql solution\nSELECT min(x) FROM t\n```\n"
	const draft = "SELECT max(x) FROM t"
	dir := p.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			p.Fatal(err)
		}
	}
	// A poll of the page would be cut off by its reload.
	arrives := func(expression, want string) {
		p.Helper()
		pollUntil(p, expression+" is "+want, func() bool {
			got, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("{"+scriptHelpers+`document.readyState === "complete" ? String(`+expression+`) : "loading"}`))
			return got == want
		})
	}
	save("README.md", "# Mine\n\n## Part\n\n1. [One](one.md)\n")
	save("one.md", lesson)
	q := startServer(p, "--lessons", dir)
	p.Cleanup(func() { _ = chromedp.Cancel(p.ctx) }) // before the server ends, which would fail a save that is under way
	p.mu.Lock()
	p.origin = q.URL
	p.mu.Unlock()
	p.open("/")
	p.sees(".course-faults code", "one.md:3")
	save("t.csv", "x\n1\n5\n")
	arrives(`texts("h1")`, "Mine")

	p.open("/lessons/one")
	p.submit("#sql-e", draft)
	p.reads(".grade .verdict", "Not yet")
	save("t.csv", "x\n1\n50\n")
	arrives(`texts("#sql-a td")`, "51|51")

	save("one.md", strings.Replace(lesson, "id=a", "id=a oops", 1))
	arrives(`texts(".course-faults code")`, "one.md:5")
	p.sees("h1", "One")

	save("one.md", strings.Replace(lesson, "min(x)", "max(x)", 1))
	arrives(`texts(".course-faults code")`, "")
	p.check(`$("#sql-e textarea").value`, draft)
	p.submit("#sql-e", draft)
	p.reads(".grade .verdict", "Right")
}

func pagesAreAccessible(p *tab) {
	p.openWithAxe()
	for _, path := range []string{"/", "/search?q=dead+heat", "/functions/lag", "/cheat-sheet"} {
		p.open(path)
		p.audit()
		p.do(chromedp.EmulateViewport(390, 844))
		p.await(pageFits, "true")
	}
}
