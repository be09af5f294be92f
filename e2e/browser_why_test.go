package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Every expected value here can be worked out by hand from the rows that the test gives.
const (
	leftTable  = " .pair .grid:first-child "
	rightTable = " .pair .grid:last-child "
	focusName  = "(document.activeElement.ariaLabel ?? document.activeElement.textContent.trim())"

	daysWithGaps = `(VALUES (DATE '2026-03-01', 10), (DATE '2026-03-02', NULL), (DATE '2026-03-03', 30),
		(DATE '2026-03-04', 5), (DATE '2026-03-07', 40), (DATE '2026-03-12', 60)) t(day, n)`
	runningSales = "SELECT product, sum(sales) OVER (ORDER BY sales) AS total FROM products"
)

func TestBrowserExplains(t *testing.T) {
	browser := startBrowser(t)
	server := startTestCourse(t, "--shared", "--timeout", "10m")
	for _, c := range []struct {
		name string
		test func(*tab)
	}{
		{"why by mouse", whyByMouse},
		{"why by keyboard", whyByKeyboard},
		{"why on a phone", whyOnAPhone},
		{"families", everyFamily},
		{"rows that QUALIFY removed", removedRows},
		{"play", play},
		{"hover", hoverLights},
		{"controls", controlsRewrite},
		{"controls by keyboard", controlsByKeyboard},
		{"a change that fails", failedChange},
		{"a change after an edit", changeAfterEdit},
		{"warnings", warningsAndRewrites},
		{"steps", stepsStrip},
		{"chart", chartPicks},
		{"large result", largeResult},
		{"markup in a panel", markupInAPanel},
		{"reduced motion", reducedMotion},
		{"accessibility", accessibility},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newTab(t, browser, server.URL)
			p.open(rankLesson)
			c.test(p)
		})
	}
}

func valueAt(row, column int) string {
	return fmt.Sprintf(`tr[data-row="%d"] td[data-column="%d"]`, row, column)
}

// pick clicks a value of the left table, and waits for its arithmetic.
func (p *tab) pick(cell string, row, column int, arithmetic string) {
	p.Helper()
	p.click(cell + leftTable + valueAt(row, column))
	p.explains(arithmetic)
}

func (p *tab) explains(arithmetic string) {
	p.Helper()
	p.await(`texts(".arithmetic")`, arithmetic)
}

func (p *tab) hit(keys ...string) {
	p.Helper()
	for _, key := range keys {
		p.do(chromedp.KeyEvent(key))
	}
}

// tabTo presses Tab until the focus is on a match of a selector.
func (p *tab) tabTo(selector string) {
	p.Helper()
	for range 60 {
		if p.eval("document.activeElement.matches("+quote(selector)+")") == "true" {
			return
		}
		p.hit(kb.Tab)
	}
	p.Fatalf("Tab does not reach %s", selector)
}

func (p *tab) hover(selector string) {
	p.Helper()
	var x, y float64
	if _, err := fmt.Sscan(p.eval(`((e) => {
		e.scrollIntoView({block: "center"});
		const {left, top, width, height} = e.getBoundingClientRect();
		return (left + width / 2) + " " + (top + height / 2);
	})($(`+quote(selector)+`))`), &x, &y); err != nil {
		p.Fatal(err)
	}
	p.do(chromedp.MouseEvent("mouseMoved", x, y))
}

// set gives one of the panel's controls a value.
func (p *tab) set(control, value string) {
	p.Helper()
	p.eval(fmt.Sprintf(`((e) => { e.focus(); e.value = %s; e.dispatchEvent(new Event("change", {bubbles: true})) })($(%s))`,
		quote(value), quote(`[data-control="`+control+`"]`)))
}

// choose sets a control, and waits for the window that the scratch cell then has.
func (p *tab) choose(control, value, window string) {
	p.Helper()
	p.set(control, value)
	p.hasWindow(window)
}

func (p *tab) hasWindow(window string) {
	p.Helper()
	p.await(scratchText+`.match(/OVER \((.*)\) AS/)[1]`, window)
	p.settle(scratch, "fresh")
}

func whyByMouse(p *tab) {
	p.reads(firstCell+" .invitation", "ask why")
	p.click(firstCell + rightTable + valueAt(3, 6))
	p.explains("300 + 300 = 600")
	p.sees(".question", "Why is sum 600 for Chair?")
	p.sees(".written code .implied", "ASC|NULLS LAST|RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW")
	p.sees(".partition td.role", "current row, frame start|ties with it, frame end|after the frame")
	p.sees(".partition .peer", "300|300")
	p.sees("td[aria-selected=true]", "600|600")
	p.sees(".tables [data-role=counted] td:nth-child(2)", "Chair|Table|Chair|Table")

	p.click(".partition tbody tr:last-child")
	p.explains("300 + 300 + 600 = 1200")
	p.check(`$("[data-why=next]").ariaDisabled`, "true")
	p.click("[data-why=previous]")
	p.await(`texts(".question")`, "Why is sum 600 for Table?")
	p.click("[data-why=close]")
	p.sees(".why, td[aria-selected], .tables [data-role]", "")
}

func whyByKeyboard(p *tab) {
	p.check(`$$("`+firstCell+` .tables [tabindex='0']").length`, "2")
	p.tabTo(firstCell + " td")
	p.hit(kb.Tab, kb.ArrowDown, kb.End, kb.ArrowLeft)
	p.sees(firstCell+leftTable+".lit td:nth-child(2)", "Tablet|Phone")
	p.hit(kb.Enter)
	p.explains("800 + 1000 = 1800")
	p.await(focusName, "Explanation")
	p.reads("#announcer", "800 + 1000 = 1800")

	p.hit(kb.ArrowDown, kb.ArrowDown, kb.ArrowDown, kb.ArrowUp) // on into the next partition
	p.await(`texts(".question")`, "Why is sum 600 for Chair?")
	p.hit(kb.End)
	p.explains("300 + 300 + 600 = 1200")
	p.hit(kb.Escape)
	p.sees(".why", "")
	p.check("document.activeElement.matches("+quote(firstCell+rightTable+valueAt(5, 6))+")", "true")
	p.check(`$$("`+firstCell+` .tables [tabindex='0']").length`, "2")
}

func whyOnAPhone(p *tab) {
	p.do(chromedp.EmulateViewport(390, 844))
	p.click(firstCell + " .merged " + valueAt(5, 3))
	p.explains("2 rows ahead + 1 = 3")
	p.check(`$(".arithmetic").getBoundingClientRect().bottom < innerHeight`, "true")
	p.click(firstCell + " [data-why=open-chart]")
	p.await(`$$(".plot").length`, "2")
	p.check(pageFits, "true")
	p.hit(kb.Escape)
	p.check(`document.activeElement.matches(".merged td")`, "true")
}

func everyFamily(p *tab) {
	p.run(scratch, `SELECT day,
		sum(n) OVER (ORDER BY day RANGE BETWEEN INTERVAL 5 DAY PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW) AS ranged,
		avg(n) FILTER (day <> '2026-03-03') OVER (ORDER BY day) AS filtered, ntile(4) OVER (ORDER BY day) AS bucket,
		lead(n, 2) OVER (ORDER BY day) - lag(n) OVER (ORDER BY day) AS change FROM `+daysWithGaps+" ORDER BY day")
	p.pick(scratch, 4, 1, "30 + 5 = 35")
	p.sees(".partition [data-role=dropped] .role", "NULL, so it is skipped|current row, dropped by EXCLUDE CURRENT ROW")
	p.reads(".ruler figcaption", "from 2026-03-02 to 2026-03-07")
	p.check(`((x) => Math.round((x[4] - x[3]) / (x[1] - x[0])))($$(".ruler circle").map((c) => c.cx.baseVal.value))`, "3") // a gap shows

	p.pick(scratch, 3, 2, "(10 + 5) / 2 = 7.5")
	p.reads(".partition [data-role=dropped] .role", "dropped by FILTER")
	p.pick(scratch, 3, 3, "row 4 of 6 falls in bucket 2")
	p.sees(".partition [data-role=counted] td:nth-child(2)", "2026-03-03|2026-03-04")

	p.pick(scratch, 3, 4, "2 rows ahead = 60")
	p.sees(".formula", "60 - 30 = 30")
	p.check(`$$(".arrow").map((a) => a.className)`, "arrow arrow-top arrow-head,arrow arrow-through,arrow arrow-bottom")
	p.click(".calls button:last-child")
	p.explains("1 row back = 30")
	p.sees(scratch+leftTable+"[data-role=source] td:first-child", "2026-03-03")
}

func removedRows(p *tab) {
	p.run(scratch, "SELECT n, sum(n) OVER (ORDER BY n) AS total FROM range(1, 4) t(n) QUALIFY n = 3")
	p.pick(scratch, 0, 1, "1 + 2 + 3 = 6")
	p.sees(".partition .role small", "not in the result|not in the result")
	p.hit(kb.ArrowUp)
	p.explains("1 + 2 = 3")
	p.sees("td[aria-selected]", "")
	p.hit(kb.Escape)
	p.check(focusName, "6")
}

func play(p *tab) {
	p.pick(firstCell, 2, 6, "800 + 1000 + 1500 = 3300")
	p.tabTo(".play")
	p.hit(kb.Enter) // from the partition's last row, it starts again
	p.explains("800 = 800")
	p.check(`$(".play").ariaPressed`, "true")
	p.await(`$(".play").ariaPressed`, "false")
	p.sees(".arithmetic", "800 + 1000 + 1500 = 3300")
	p.check(focusName, "Play")
}

func hoverLights(p *tab) {
	p.hover(firstCell + leftTable + valueAt(3, 6))
	p.await(`texts(".lit td:nth-child(2)")`, "Chair|Table|Chair|Table")
	p.hover(firstCell + rightTable + valueAt(1, 3))
	p.await(`texts(".lit td:nth-child(2)")`, "Tablet|Tablet")
	p.hover("h1")
	p.await(`texts(".lit")`, "")
	p.check(`performance.getEntriesByType("resource").some((r) => r.initiatorType === "fetch" && !/\/api\/(version|items)/.test(r.name))`, "false")
}

func stepsStrip(p *tab) {
	p.run(scratch, `WITH sums AS (SELECT n, sum(n) OVER (ORDER BY n) AS total FROM range(100) t(n) WHERE n >= 10)
		SELECT n % 2 AS odd, max(total) FROM sums GROUP BY odd`)
	p.sees(scratch+" .steps button", "FROM 100 rows|WHERE 90 rows|Windows 90 rows|sums 90 rows|FROM 90 rows|GROUP BY 2 rows|Result 2 rows")
	p.sees(scratch+" td[data-column]", "")
	p.press(scratch, `.steps [data-step="4"]`)
	p.press(scratch, `[aria-label="Next page"]`)
	p.sees(scratch+" .tables figcaption strong", "The table sums")
	p.press(scratch, `[aria-label="First page"]`)
	p.click(scratch + " " + valueAt(1, 1))
	p.explains("10 + 11 = 21")

	p.do(chromedp.Focus(chromedp.CSS(scratch + " .steps button")))
	p.hit(kb.Tab, kb.Enter)
	p.await(`texts("`+scratch+` .tables figcaption strong")`, "After WHERE in sums")
	p.check(focusName, "WHERE 90 rows")
	p.sees(".why", "")
}

func chartPicks(p *tab) {
	const shaded = `$$(".plot circle").filter((c) => $$(".plot .shade").some((s) => {
		const [shade, dot] = [s, c].map((e) => e.getBoundingClientRect());
		return shade.left < dot.x + dot.width / 2 && dot.x + dot.width / 2 < shade.right;
	})).length`
	p.run(scratch, "SELECT n, sum(n) OVER (PARTITION BY n % 2 ORDER BY n ROWS 2 PRECEDING) AS total FROM range(10) t(n)")
	p.click(scratch + " [data-why=open-chart]")
	p.await(`texts(".plot strong")`, "0|1")
	p.sees(".chart .legend li", "n, the input|total|the picked row’s frame")
	p.sees(".plot:first-child > svg > text", "0|5|10|15|20|25")
	p.check(`$$(".plot rect.input").length + " " + $$(".plot circle.output").length`, "10 10")

	p.click(`.target[data-position="8"]`)
	p.explains("3 + 5 + 7 = 15")
	p.sees(scratch+leftTable+"[aria-selected=true]", "15")
	p.await(shaded, "3")

	p.hit(kb.Home, kb.ArrowRight)
	p.explains("1 + 3 = 4")
	p.await(shaded, "2")
	p.check("document.activeElement.ariaValueText", "n 3, n 3, total 4")
	p.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
	p.hit(kb.End)
	p.explains("4 + 6 + 8 = 18")
	p.click("[data-why=chart]")
	p.await(`$$(".chart").length`, "0")

	p.run(scratch, "SELECT s FROM range(3) a(i) LEFT JOIN (SELECT j, sum(j) OVER (ORDER BY j) AS s FROM range(1, 3) b(j)) ON i = j ORDER BY i")
	p.click(scratch + " [data-why=open-chart]") // the first row comes from no window
	p.explains("1 = 1")
}

func largeResult(p *tab) {
	p.chooseEngine(scratch, "native")
	p.eval(`(() => {
		const send = fetch;
		window.sent = [];
		window.fetch = async (url, options) => {
			const {extras, ask} = JSON.parse(options.body);
			if (extras) sent.push(ask ? "ask" : extras);
			if (extras === "all") await new Promise((release) => window.release = release);
			return send(url, options);
		};
	})()`)
	p.run(scratch, "SELECT n, sum(n) OVER (ORDER BY n // 2) AS total FROM range(30000) t(n)")
	p.sees(scratch+" :is(.pending, .warning, [data-frame])", "Looking for traps…")
	p.tabTo(scratch + " td")
	p.hit(kb.PageDown, kb.PageDown, kb.PageDown)
	const place = `[document.activeElement.textContent, scrollY, $("` + scratch + ` .scroller").scrollTop]`
	before := p.eval(place)
	p.eval("release()")
	p.await(`texts("`+scratch+` .ways > code")`, "peers-in-total")
	p.check(place, before)
	p.check(`$$("`+scratch+` [data-frame]").length`, "50")

	// A question waits for the worker that holds the result.
	p.run(scratch, "SELECT n, sum(n) OVER (ORDER BY n DESC) AS total FROM range(30000) t(n) ORDER BY n")
	p.click(scratch + " " + valueAt(0, 1))
	p.check("sent", "quick,all,quick,all")
	p.eval("release()")
	p.explains("29999 + 29998 + 29997 + … 29,994 more … + 2 + 1 + 0 = 449985000")
	p.check(`$$("`+scratch+` .tables [data-role=counted]").length`, "50")
}

func markupInAPanel(p *tab) {
	const markup = `<img src=x onerror=alert(1)>"]`
	p.run(scratch, `SELECT sum(n) OVER (PARTITION BY s ORDER BY n) AS "<img src=x>""]", repeat(max(s) OVER (), 3) AS long FROM (VALUES ('`+markup+`', 7)) t(s, n)`)
	p.click(scratch + " [data-why=open-chart]")
	p.await(`texts(".plot strong")`, markup)
	p.check(`document.querySelectorAll("main img").length`, "0")
	p.hit(kb.Escape, kb.ArrowRight, " ")
	p.await(`texts("dialog pre")`, markup+markup+markup)
}
