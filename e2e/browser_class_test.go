package e2e

import (
	"path"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	stageCell  = ".step:not([hidden]) .cell:not([hidden])"
	followText = `$$("#shown .layer > div").map((line) => line.textContent).join("\n")`
	ownGuess   = "#own #sql-guess"
	ownAnswer  = "#own #sql-classes"
)

// watchStream keeps the page's newest stream, and the long timer that waits for its heartbeat.
const watchStream = `{
	const [Stream, later] = [EventSource, setTimeout];
	window.EventSource = class extends Stream { constructor(url) { super(url); window.stream = this } };
	window.setTimeout = (act, delay) => { if (delay === 13000) window.onSilence = act; return later(act, delay) };
}`

// TestBrowserClass has an instructor teach two learners, each in a browser context of their own.
func TestBrowserClass(t *testing.T) {
	browser, data := startBrowser(t), t.TempDir()
	flags := []string{"--class", "--lessons", "testdata/course", "--timeout", "10m"}
	server := greetingOf(t, data, flags...)
	teach, join := strings.TrimPrefix(server.link("Instructor's link"), server.url), strings.TrimPrefix(server.link("Learners join at"), server.url)
	teacher, ann, ben := newTab(t, browser, server.url), newTab(t, browser, server.url), newTab(t, browser, server.url)
	for _, p := range []*tab{teacher, ann, ben} {
		p.tolerated = "Failed to load resource" // the refused solution, and the server's absence
		p.loadAxe()
	}
	ben.onEveryLoad(watchStream)
	teacher.do(chromedp.EmulateViewport(1024, 768))
	teacher.open(teach)
	teacher.sees(".join-code", path.Base(join))
	for _, p := range []*tab{ann, ben} {
		p.open(join)
		p.await(`texts("#connection, h1")`, "Following live|You are in the class")
	}
	teacher.open("/present/practice#guess")
	teacher.await(`texts(".following")`, "2 following")
	teacher.click("[data-desk=join]")
	teacher.await(`$("#projected img").naturalWidth > 0`, "true")
	teacher.do(chromedp.KeyEvent(kb.PageDown))
	teacher.await(`$("#projected").open`, "false")

	predictTogether(teacher, ann, ben)
	copyAndWander(teacher, ann, ben)
	exerciseTogether(teacher, ann, ben)

	// A kill may lose the last two seconds' answers, but not what a later saved action covers.
	teacher.click("[data-desk=more]")
	teacher.click("[data-desk=withhold][value=classes]")
	teacher.await(`$("[data-desk=withhold]").ariaChecked`, "true")
	server.stop()
	ann.await(`$("#connection").dataset.state`, "away")
	teacher.edit(stageCell, "SELECT 'typed meanwhile'")
	greetingOf(t, data, append(flags, "--addr", strings.TrimPrefix(server.url, "http://"))...)
	for _, p := range []*tab{ann, ben} {
		p.await(followText, "SELECT 'typed meanwhile'")
	}
	teacher.await(`texts(".following, .counts span, .desk-trouble")`, "2 following|2 tried|1 passed")

	for _, words := range []string{"Show hint 2 of 2", "Show the solution"} {
		ben.click(".more-help")
		ben.await(`texts(".more-help")`, words)
	}
	ben.click(".more-help")
	ben.await(`texts(".ask-help span")`, "The instructor has not released this solution yet.")
	teacher.click("[data-desk=withhold][value=classes]")
	ben.await(`texts(".ask-help span")`, "")
	ben.click(".more-help")
	ben.await(`texts(".solution .listing").includes("dense_rank")`, "true")
}

func predictTogether(teacher, ann, ben *tab) {
	ann.await(`texts("h1")`, "A dead heat")
	ann.check(`$$("#outcome table").length`, "0")
	teacher.click("[data-desk=ask]:not([hidden])")
	for p, guesses := range map[*tab]string{ann: "700\r633.33\r4\r", ben: "rude\r600\r3\r"} {
		p.click(`#question input`)
		p.do(chromedp.KeyEvent(guesses))
		p.await(`texts("#question [role=status]").startsWith("Counted")`, "true")
		p.check(`document.body.innerHTML.includes("633.3")`, "false")
	}
	teacher.await(`texts(".counts span, .guess")`, "2 answered")
	ann.audit()

	teacher.do(chromedp.KeyEvent("r"))
	teacher.await(`texts(".counts span, .guess code")`, "2 answered|1 right|3|4|700.0|600|633.3333333333334")
	ann.await(`$$(".guesses .same").length`, "3")
	ben.await(`$$(".guesses .differ").length`, "3")
	teacher.eval(`$$('.step tr[data-row="2"] [data-column="3"]')[0].click()`)
	ann.await(`texts("#outcome .arithmetic").startsWith("(900 + 500 + 500)")`, "true")
	ann.audit()
	teacher.do(chromedp.KeyEvent(kb.PageDown))
	ann.await(`texts("#outcome .arithmetic").startsWith("(500 + 500 + 300)")`, "true")
	ann.check(`$("#outcome [aria-selected=true]").parentElement.dataset.row`, "3")
}

func copyAndWander(teacher, ann, ben *tab) {
	const taught, mine = "SELECT 6 * 7 AS taught", "SELECT 'mine' AS own"
	const ownText = `$("` + ownGuess + ` textarea").value`
	ben.follow(`#step .eyebrow a`)
	teacher.await(`texts(".following")`, "1 following")
	teacher.edit(stageCell, taught)
	ann.await(followText, taught)
	ann.await(`$$(".outrun").length`, "1")
	teacher.start(stageCell, taught)
	ann.await(`texts("#outcome td, .outrun, #outcome .why, .guesses")`, "42|42")

	ben.run("#sql-guess", "SELECT 'from the lesson'")
	ben.await(`$("#save-state").dataset.state`, "saved")
	ben.follow(".to-class")
	ben.await(followText, taught)
	ben.check(ownText, "SELECT 'from the lesson'")

	ann.run(ownGuess, mine)
	ann.click("#copy-cell")
	ann.await(ownText, taught)
	ann.click("#copy-cell") // a second copy must not take the place of her text
	ann.await(`$("#save-state").dataset.state`, "saved")
	ann.open("/class")
	ann.await(ownText, taught)
	ann.click(".set-aside button")
	ann.await(ownText, mine)

	ann.edit(ownGuess, mine+" -- still typing")
	ben.eval("stream.close()") // a connection that dies without a word
	teacher.eval(`location.hash = "classes"`)
	ben.eval("onSilence()")
	ben.await(`texts("h1")`, "Weight classes")
	ann.await(`texts("#moved-on strong, h1")`, "The instructor has moved on.|A dead heat")
	ann.check(`document.activeElement.value`, mine+" -- still typing")
	ann.click("#moved-on button")
	ann.await(`texts("#moved-on strong, h1")`, "Weight classes")
}

func exerciseTogether(teacher, ann, ben *tab) {
	teacher.await(`texts("[data-desk=ask]")`, "Ask the room")
	teacher.click("[data-desk=ask]")
	answer := func(p *tab, function, verdict string) {
		p.await(`$$(".asked").length`, "1")
		p.edit(ownAnswer, "SELECT angler, "+function+"() OVER (ORDER BY grams) AS rude FROM catches")
		p.click(ownAnswer + " .check")
		p.await(`$$(".grade-slot:not(.old) .grade`+verdict+`").length`, "1")
	}
	answer(ann, "rank", ".differ")
	answer(ben, "rank", ".differ")
	answer(ann, "dense_rank", ".same")
	teacher.await(`texts(".counts span, [data-desk=slip]")`, "2 tried|1 passed|Behaves like rank 2")
	ben.audit()
	teacher.click("[data-desk=slip]")
	teacher.await(`texts("#projected .sentence").startsWith("It behaves like rank")`, "true")
	teacher.check(`$$("#projected table").length > 1 && !document.body.innerHTML.includes("rude")`, "true")
	teacher.audit()
	teacher.click("#projected form button")
	teacher.audit()
	teacher.do(chromedp.EmulateViewport(1024, 768))
}
