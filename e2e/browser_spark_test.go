package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/windownotebook/window-notebook/cells/spark/sparktest"
)

func TestSparkInABrowser(t *testing.T) {
	// The first task of slow ends at once, and the others only when they are interrupted.
	database := newDatabase(t, map[string]string{
		"orders": clusterOrders,
		"slow":   "SELECT id, if(id = 0, '', reflect('java.lang.Thread', 'sleep', 120000L)) AS pause FROM range(0, 2, 1, 2)",
	})
	p := newTab(t, startBrowser(t), startTestCourse(t, "--spark", sparktest.Address(t)).URL)
	p.open(rankLesson)

	p.chooseEngine(firstCell, "spark")
	p.check("$("+quote(firstCell+" .verdict")+").dataset.verdict", "same")
	p.reads(firstCell+" .pair > :last-child figcaption", "Spark 4")
	p.click(firstCell + " .translation summary")
	p.reads(firstCell+" .translation pre", "OVER")

	p.click(firstCell + " .show-relations")
	p.click(firstCell + " .catalog summary")
	inDatabase := firstCell + " .catalog [data-request*=" + database + "]"
	p.click(inDatabase + " > summary")
	p.click(inDatabase + "[data-request*=orders] > summary")
	p.awaitTexts(firstCell+" .cluster-columns .name", "id|shop|amount|<b>`note")
	p.edit(firstCell, "SELECT * FROM")
	p.click(firstCell + " .cluster-table [value$=orders]")
	p.check("$("+quote(firstCell+" textarea")+").value", "SELECT * FROM "+database+".orders")
	p.click(firstCell + " .show-relations")

	p.edit(firstCell, "SELECT max(pause) FROM "+database+".slow")
	p.do(chromedp.SetValue(chromedp.CSS(firstCell+" select.dialect"), "spark"))
	p.await("$$("+quote(firstCell+" progress")+")[0].value > 0", "true")
	p.click(firstCell + " [data-action=stop]")
	p.sees(firstCell+" .notice span", "Stopped.")

	p.run(firstCell, totalsOf(database))
	p.sees(firstCell+" .pager span", "Rows 1–50, and more")
	p.press(firstCell, "[aria-label='Next page']")
	p.sees(firstCell+" .results tbody tr:first-child td:last-child", runningTotal(50))
	p.press(firstCell, "[data-action=count]")
	p.sees(firstCell+" .pager span", "Rows 51–100 of 1,200")

	p.leaving(func() { p.click(firstCell + " [data-action=sample]") })
	p.await("$("+quote(code(2)+" .verdict")+").dataset.verdict", "same")
	p.reads(entry(1), "This is a sample")
	p.click(code(2) + " .pair > :first-child tbody tr:nth-child(4) td:last-child")
	p.await("texts("+quote(code(2)+" .arithmetic")+").endsWith('= "+runningTotal(40)+"')", "true")
}
