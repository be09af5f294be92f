package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const talk = `# Talk

Three days.

## Sums

~~~sql id=days
CREATE VIEW days AS SELECT * FROM (VALUES (1, 10), (2, 20), (3, 40)) t(day, n);
SELECT day, sum(n) OVER (ORDER BY day ROWS 1 PRECEDING) AS pair FROM days ORDER BY day;
~~~

~~~python
spark.sql("SELECT 7 AS seven").show()
~~~

Each sum has two rows.

<!-- notes
Whisper this.
-->

## Tall

~~~sql id=tall
SELECT max(n) + range AS more FROM days, range(30) GROUP BY range ORDER BY range;
~~~

## Guess

~~~sql id=guess
SELECT 6 * 7 AS product;
~~~

<!-- predict product[1] -->

### Task

<!-- exercise id=task -->

Return one.

~~~sql solution
SELECT 1 AS unspoken;
~~~
`

const (
	onStage   = `$$(".step, #end").map((e) => e.dataset.step ?? e.id).join()`
	litDays   = `texts(".results .tables [data-role=counted] td:first-child")`
	daysCell  = "#sql-days"
	lastStage = `window.stages.at(-1)`
)

func TestPresenter(t *testing.T) {
	course := t.TempDir()
	for name, text := range map[string]string{
		"README.md": "# Course\n\n## Part\n\n1. [Talk](talk.md)\n2. [More](more.md)\n", "talk.md": talk, "more.md": "# More\n\nWords.\n",
	} {
		if err := os.WriteFile(filepath.Join(course, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	browser, server := startBrowser(t), startServer(t, "--lessons", course, "--timeout", "10m")
	for _, c := range []struct {
		name string
		test func(*tab)
	}{
		{"a clicker goes through a lesson", clickThrough},
		{"the frame slides", slideOnStage},
		{"edits stay on the stage", editOnStage},
		{"notes", speakerNotes},
		{"accessibility", accessibleStage},
		{"the contents scroll alone", contentsScrollAlone},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newTab(t, browser, server.URL)
			p.do(chromedp.EmulateViewport(1024, 768))
			p.onEveryLoad(`window.stages = []; document.addEventListener("stage", ({detail}) => stages.push(detail))`)
			c.test(p)
		})
	}
}

func (p *tab) tap(keys ...string) {
	p.Helper()
	for _, key := range keys {
		p.do(chromedp.KeyEvent(key))
	}
}

func clickThrough(p *tab) {
	p.open("/lessons/talk")
	p.follow("a.present")
	p.await(onStage, "start.1")
	p.tap(" ")
	p.check(onStage+` + $$("td").length + `+lastStage+".revealed", "days0false")
	p.tap(kb.PageDown)
	p.sees("td[data-column]", "10|30|60")
	p.check(`$$("td, textarea").every((e) => parseFloat(getComputedStyle(e).fontSize) >= 20) && `+lastStage+".revealed", "true")
	p.tap(kb.ArrowRight)
	p.check(onStage+` + $$("textarea").length`, "days.result0")
	p.sees("td[data-column]", "10|30|60")

	p.tap("b")
	p.check(`document.elementFromPoint(500, 760).id`, "blank")
	p.tap(kb.PageDown) // only brings the screen back
	p.check(onStage+` + $$("#blank").length`, "days.result0")

	p.tap(kb.PageDown, kb.PageDown, kb.PageDown)
	p.check(onStage+` + ($$("td").at(-1).getBoundingClientRect().bottom < innerHeight)`, "talltrue")
	p.do(chromedp.Reload())
	p.await(onStage+` + $$("td").length`, "tall30")
	p.tap(kb.PageDown, kb.PageDown)
	p.check(onStage, "guess")
	p.do(chromedp.SendKeys(chromedp.CSS("#sql-guess .merged input"), "41"))
	p.tap(kb.PageDown)
	p.reads(".guesses", "is 42, and you said 41")

	p.tap(kb.PageDown)
	p.check(lastStage+`.exercise + document.documentElement.outerHTML.includes("unspoken")`, "taskfalse")
	p.tap("h")
	p.await(`texts(".solution pre")`, "SELECT 1 AS unspoken;")
	p.tap("?")
	p.reads("#keys", "Blank the screen")
	p.tap(kb.Escape, kb.PageDown)
	p.check(onStage, "end")
	p.follow("#end [rel=next]")
	p.await(lastStage+".lesson", "more")
}

func slideOnStage(p *tab) {
	p.open("/present/talk#days")
	p.tap("w")
	p.await(litDays, "1")
	p.tap(kb.ArrowDown)
	p.await(litDays, "1|2")
	p.tap(kb.PageDown)
	p.await(litDays, "2|3")
	p.reads(".arithmetic", "20 + 40 = 60")
	p.check(lastStage+".ask.row", "2")
	p.tap(kb.PageDown) // the partition's end lets go of the value
	p.check(onStage+" + "+litDays+" + "+lastStage+".ask", "daysnull")
	p.tap("p")
	p.await(litDays, "2|3")
	p.tap(kb.Escape, "r")
	p.check(`$$("td, .why").length`, "0")
}

func editOnStage(p *tab) {
	const own = "CREATE VIEW days AS SELECT 5 AS n"
	p.open("/lessons/talk")
	p.run(daysCell, own)
	p.await(`$("#save-state").dataset.state`, "saved")

	p.open("/present/talk#days")
	p.check(`$("`+daysCell+` textarea").value.includes("VALUES")`, "true")
	p.run(daysCell, "CREATE VIEW days AS SELECT 1000 AS n; FROM days")
	p.sees("td", "1000")
	p.tap("b") // is typed
	p.check(lastStage+`.source.slice(-5) + `+lastStage+`.ran.slice(-5) + $$("#blank").length`, "daysb days0")
	p.tap(kb.Backspace, kb.PageDown, kb.PageDown, kb.PageDown)
	p.await(onStage+` + $$("td")[0].textContent.trim()`, "tall1000")

	p.do(chromedp.Reload())
	p.await(`$$("td")[0].textContent.trim()`, "1000")
	p.tap(kb.Home, kb.PageDown, "l")
	p.await(`texts("td") + `+lastStage+".language", "7pyspark")
	p.tap("l")

	p.open("/lessons/talk")
	p.check(`$("`+daysCell+` textarea").value`, own)
	p.run(daysCell, strings.Split(strings.Split(talk, "id=days\n")[1], "\n~~~")[0])
	p.await(`$("#save-state").dataset.state`, "saved")
}

func speakerNotes(p *tab) {
	p.open("/present/talk#days")
	p.check(`document.documentElement.outerHTML.includes("Whisper")`, "false")
	p.eval(`window.open = ((open) => (...how) => (window.notes = open(...how)))(window.open)`)
	p.tap("n")
	const cue = `notes.document.querySelector(".cue:not([hidden])")`
	p.await(cue+`.querySelector(".said").textContent.trim()`, "Whisper this.")
	p.check(cue+`.querySelector(".upcoming").textContent.includes("Each sum has two rows.")`, "true")
	p.check(`/\d:\d\d/.test(notes.clock.textContent) + notes.projector.textContent`, "trueThe result is hidden.")
	p.eval(`notes.document.querySelector("[data-do=forward]").click()`)
	p.await(`texts("td[data-column]")`, "10|30|60")
	p.eval(`notes.dispatchEvent(new KeyboardEvent("keydown", {key: "PageUp"}))`)
	p.await(onStage+" + "+cue+".dataset.step", "start.1start.1")
	p.eval("notes.close()")
}

func accessibleStage(p *tab) {
	p.loadAxe()
	p.open("/present/talk#days")
	p.tap("w")
	p.await(litDays, "1")
	p.audit()
	p.tap(kb.End, "g")
	p.audit()
	p.open("/present/talk/notes")
	p.await(`$$(".cue").length`, "6")
	p.audit()
}

// The product's name and the search stay in view while the contents scroll to a late lesson.
func contentsScrollAlone(p *tab) {
	p.do(chromedp.EmulateViewport(1440, 300))
	p.open("/lessons/more")
	p.await(`$$(".brand, #contents input, #contents [aria-current]").map((e) => {
		const {x, y, width, height} = e.getBoundingClientRect();
		return e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
	})`, "true,true,true")
}
