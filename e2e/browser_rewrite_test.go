package e2e

import "github.com/chromedp/chromedp/kb"

func controlsRewrite(p *tab) {
	p.run(scratch, "SELECT '😀' AS e,"+runningSales[len("SELECT"):])
	p.pick(scratch, 4, 2, "300 + 300 + 600 + 800 + 1000 = 3000") // Phone
	for _, c := range []struct{ control, value, window, arithmetic string }{
		{"Add a partition key", "category", "PARTITION BY category ORDER BY sales", "800 + 1000 = 1800"},
		{"Direction of key 1", "true", "PARTITION BY category ORDER BY sales DESC", "1500 + 1000 = 2500"},
		{"Frame end", "FOLLOWING", "PARTITION BY category ORDER BY sales DESC RANGE BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING", "1500 + 1000 = 2500"},
		{"Frame kind", "ROWS", "PARTITION BY category ORDER BY sales DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING", "1500 + 1000 + 800 = 3300"},
		{"Frame exclusion", "EXCLUDE GROUP", "PARTITION BY category ORDER BY sales DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING EXCLUDE GROUP", "1500 + 800 = 2300"},
		{"Frame kind", "", "PARTITION BY category ORDER BY sales DESC", "1500 + 1000 = 2500"},
		{"NULLs of key 1", "FIRST", "PARTITION BY category ORDER BY sales DESC NULLS FIRST", "1500 + 1000 = 2500"},
		{"Add an order key", "product", "PARTITION BY category ORDER BY sales DESC NULLS FIRST, product", "1500 + 1000 = 2500"},
	} {
		p.choose(c.control, c.value, c.window)
		p.await(`$(".written code").textContent.replace(/\s+/g, " ").includes(`+quote(c.window[len(c.window)-7:])+`)`, "true")
		p.explains(c.arithmetic)
		p.reads(".question", "Phone")
		p.await(focusName, c.control)
	}
	p.click(`[aria-label="Remove order key 1"]`)
	p.hasWindow("PARTITION BY category ORDER BY product")
	p.await(focusName, "Add an order key")
}

func controlsByKeyboard(p *tab) {
	p.run(scratch, "SELECT day, sum(n) OVER (ORDER BY day ROWS 1 PRECEDING) AS total FROM "+daysWithGaps)
	p.tabTo(scratch + " td")
	p.hit(kb.End, kb.PageDown, kb.ArrowUp, kb.Enter)
	p.explains("5 + 40 = 45")
	p.tabTo("[name=unit]")
	p.hit(kb.ArrowDown)
	p.hasWindow("ORDER BY day RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND CURRENT ROW")
	p.explains("40 = 40")
	p.hit(kb.Tab, "INTERVAL 4 DAY", kb.Enter)
	p.explains("30 + 5 + 40 = 75")

	p.tabTo("[name=exclude]")
	p.hit(kb.ArrowDown, kb.ArrowDown, kb.ArrowDown, kb.ArrowUp) // faster than the runs
	p.hasWindow("ORDER BY day RANGE BETWEEN INTERVAL 4 DAY PRECEDING AND CURRENT ROW EXCLUDE GROUP")
	p.explains("30 + 5 = 35")
	p.check(focusName, "Frame exclusion")
}

func failedChange(p *tab) {
	const backwards = "ORDER BY sales RANGE BETWEEN 1 FOLLOWING AND CURRENT ROW"
	p.run(scratch, runningSales)
	p.pick(scratch, 2, 1, "300 + 300 + 600 = 1200")
	p.choose("Frame start", "FOLLOWING", backwards)
	p.await(`$$(".trouble").length`, "1")
	p.reads(scratch+" .cause", "ends before it starts")
	p.sees(".arithmetic", "")
	p.check(focusName, "Frame start")
	p.click("[data-why=undo]")
	p.hasWindow("ORDER BY sales")
	p.await(`$$(".trouble").length + $("[name=start]").value`, "0UNBOUNDED PRECEDING")

	// The way on is open too: the other bound can mend the frame.
	p.choose("Frame start", "FOLLOWING", backwards)
	p.choose("Frame end", "UNBOUNDED FOLLOWING", "ORDER BY sales RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING")
	p.await(`$$(".trouble").length + texts(".arithmetic").slice(-6)`, "0= 3300")
}

func changeAfterEdit(p *tab) {
	const edited = "/* mine */ " + runningSales
	p.run(scratch, runningSales)
	p.edit(scratch, edited)
	p.sees(scratch+" [data-action=rewrite]", "")
	p.pick(scratch, 2, 1, "300 + 300 + 600 = 1200")
	p.set("Frame kind", "ROWS")
	p.await(`texts(".trouble").includes("edited since")`, "true")
	p.check(scratchText, edited)
	p.check(`$("[name=unit]").value`, "")
}

func warningsAndRewrites(p *tab) {
	p.sees(firstCell+" .warning strong", "On purpose in this lesson:|On purpose in this lesson:")
	p.run(scratch, "SELECT '😀' AS e, product, row_number() OVER (ORDER BY sales) AS n FROM products")
	p.sees(scratch+" .warning:has(.badge.tie) :is(strong, .ways > code)", "Warning:|tie-order")
	p.sees(scratch+leftTable+"[data-warnings] td:nth-child(2)", "Chair|Table")
	p.reads("#announcer", "1 warning")
	p.click(scratch + " .warning [data-action=locate]")
	p.check("((e) => e.value.slice(e.selectionStart, e.selectionEnd))(document.activeElement).slice(0, 12)", "row_number()")

	p.tabTo("[data-action=rewrite]")
	p.sees(scratch+leftTable+".concerned td:nth-child(2)", "Chair|Table")
	p.hit(kb.Enter)
	p.hasWindow("ORDER BY sales, product")
	p.sees(scratch+" :is(.warning, [data-warnings])", "")

	p.run(scratch, runningSales)
	p.click(scratch + " [data-action=rewrite]")
	p.await(`texts("`+scratch+leftTable+`td:last-child")`, "300|600|1200|2000|3000|4500")
}
