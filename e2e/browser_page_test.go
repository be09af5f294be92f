package e2e

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const pageFits = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"

func everyLessonOpens(p *tab) {
	p.open("/")
	titles := strings.Split(p.eval(`texts("#contents a span")`), "|")
	p.follow("main a.main")
	for i, title := range titles {
		p.sees("h1", title)
		p.sees("#contents [aria-current] span", title)
		p.check(`$$("main > .forms .cell").length > 0 && $$("main > .forms .cell").every((c) => c.dataset.state === "fresh" && c.querySelector(".result"))`, "true")
		p.check(`$("[data-verdict=differ], [data-verdict=unproven], .course-faults")`, "null")
		p.check(`performance.getEntriesByType("resource").some((r) => r.initiatorType === "fetch" && !r.name.includes("/api/items"))`, "false")
		p.check(pageFits, "true")
		if i < len(titles)-1 {
			p.follow("[rel=next]")
		}
	}
	p.sees("[rel=next]", "")
}

func threeWaysToRank(p *tab) {
	const cell = firstCell + " "
	for _, table := range []string{cell + ".pair .grid:first-child ", cell + ".pair .grid:last-child "} {
		p.sees(table+"td:nth-child(2)", "Tablet|Phone|Laptop|Chair|Table|Desk")
		p.sees(table+"td:nth-child(4)", "1|2|3|1|1|3")
		p.sees(table+"td:nth-child(5)", "1|2|3|1|1|2")
		p.sees(table+".starts td:nth-child(2)", "Chair")
		p.sees(table+".peer", "300|300")
		p.reads(table+"tr:last-child td.parted", "3|2")
	}
	p.reads(cell+".notes li:has(.parted)", "dense_rank")
	p.sees(cell+"td.differ", "")
	p.check(`$$("`+cell+`.scroller").map((s) => s.scrollWidth <= s.clientWidth)`, "true,true")
}

func phoneLayout(p *tab) {
	const cell = firstCell + " "
	p.do(chromedp.EmulateViewport(390, 844))
	p.await(`$$("`+cell+`table").length`, "1")
	p.sees(cell+"th:nth-child(-n+5)", "category|product|sales|rank|dense_rank")
	p.check(pageFits, "true")

	p.sees("#contents a", "")
	p.click(".menu")
	p.follow("#contents a")
	p.check(`location.pathname === $("#contents a").pathname`, "true")
}

func missingPage(p *tab) {
	p.tolerated = "404"
	p.open("/lessons/nowhere")
	p.sees("h1", "Page not found")
	p.follow("main a")
	p.check("location.pathname", "/")
}

func paging(p *tab) {
	const firstValues = scratch + " tbody tr:first-child td"
	p.run(scratch, "SELECT i FROM range(120) t(i) ORDER BY i")
	p.sees(scratch+" .pager span", "Rows 1–50 of 120")
	p.press(scratch, `[aria-label="Next page"]`)
	p.sees(firstValues, "50|50")

	// The button keeps the focus although the run replaced it.
	p.do(chromedp.KeyEvent(kb.Enter))
	p.settle(scratch, "fresh")
	p.sees(scratch+" .pager span", "Rows 101–120 of 120")

	// An edit that was not run plays no part in paging.
	p.edit(scratch, "SELECT oops")
	p.click(scratch + ` [aria-label="First page"]`)
	p.settle(scratch, "stale")
	p.sees(firstValues, "0|0")
}

func scrollingTogether(p *tab) {
	columns := make([]string, 30)
	for i := range columns {
		columns[i] = fmt.Sprintf("i * 1000 AS column_%d", i)
	}
	p.run(scratch, "SELECT "+strings.Join(columns, ", ")+" FROM range(50) t(i)")
	const tables = `$$("` + scratch + ` .scroller")`
	const positions = tables + `.map((s) => s.scrollLeft + " " + s.scrollTop)`
	p.eval(tables + "[0].scrollTo(300, 200)")
	p.await(positions, "300 200,300 200")
	p.eval(tables + "[1].scrollTo(40, 0)")
	p.await(positions, "40 0,40 0")
	p.check(pageFits, "true")
}

func ranksSwitch(p *tab) {
	const source = "SELECT product, rank() OVER (ORDER BY sales) AS place FROM products"
	const heads = `$$("` + scratch + ` .grid:first-child th").length`
	p.sees(firstCell+" .switch", "") // it has all three
	p.run(scratch, source)
	p.check(heads, "2")
	p.sees(scratch+" td.parted", "")

	p.press(scratch, ".switch[aria-checked=false]")
	p.check(heads, "4")
	p.reads(scratch+" .notes li:has(.parted)", "dense_rank")
	p.check(`$("`+scratch+` textarea").value`, source)

	p.press(scratch, ".switch[aria-checked=true]")
	p.check(heads, "2")
}

// DuckDB's sort is not stable on this many rows, so the engines number the tied ones differently.
func tiesAreNoDisagreement(p *tab) {
	p.run(scratch, "SELECT i, row_number() OVER (ORDER BY i % 7) AS n FROM range(5000) t(i)")
	p.check(`$("`+scratch+` .verdict").dataset.verdict`, "ties")
	p.check(`$$("`+scratch+` td.tie [data-glyph]").length > 0`, "true")
	p.sees(scratch+" .differ", "")

	p.do(chromedp.EmulateViewport(390, 844))
	p.await(`$$("`+scratch+` th").length`, "3")
	p.sees(scratch+" th small", "Native|DuckDB")
}

func errorsHaveAPlace(p *tab) {
	p.run(scratch, "SELECT '漢字😀' AS a,\n\t'é' AS b, sale FROM products")
	p.reads(scratch+" .fault.grave", "sales")
	p.sees(scratch+" .tok-fault", "sale")
	p.reads("#announcer", "sale")
	p.click(scratch + " [data-action=locate]")
	p.check("((e) => e.value.slice(e.selectionStart, e.selectionEnd))(document.activeElement)", "sale")
	p.do(chromedp.KeyEvent("n"))
	p.sees(scratch+" .tok-fault", "")

	// A fault at the very end has no text of its own to underline.
	p.run(scratch, "SELECT sales FROM products WHERE ")
	p.sees(scratch+" .tok-fault", "WHERE")

	p.run(scratch, "SUMMARIZE products")
	p.reads(scratch+" .fault:not(.grave)", "Native Go")
	p.reads(scratch+" figcaption", "DuckDB")
	p.sees(scratch+" td:first-child", "category|product|sales")
}

func awkwardValues(p *tab) {
	const markup = "<img src=x onerror=alert(1)>"
	const table = scratch + " .pair .grid:first-child "
	long := strings.Repeat("</textarea>", 30)
	source := fmt.Sprintf(`SELECT '%s' AS "%[1]s", NULL::VARCHAR AS a, 'NULL' AS b, '%s' AS c, 'two`+"\n"+`lines' AS d`, markup, long)
	p.run(scratch, source)
	p.sees(table+":is(th, td):first-child", markup+"|"+markup)
	p.check(`$$("`+table+`td").map((td) => Boolean(td.querySelector(".null")))`, "false,true,false,false,false")
	p.check(`new Set($$(".cell tbody tr").map((row) => row.offsetHeight)).size`, "1")
	p.check(pageFits, "true")

	p.click(table + "td .long")
	p.sees("dialog pre", long)
	p.do(chromedp.KeyEvent(kb.Escape))
	p.await(`$("dialog").open`, "false")

	p.run(scratch, `SELECT "`+markup+`"`)
	p.reads(scratch+" .fault", markup)
	p.check(`document.querySelectorAll("main img").length`, "0")
}
