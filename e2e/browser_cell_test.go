package e2e

import (
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const scratchText = `$("` + scratch + ` textarea").value`

// result is the text of the values that the scratch cell shows.
func (p *tab) result() string {
	p.Helper()
	values := p.eval(`texts("` + scratch + ` td")`)
	if values == "" {
		p.Fatal("the cell shows no result")
	}
	return values
}

func editAndRun(p *tab) {
	p.edit(scratch, "SELECT 6 * 7 AS answer")
	p.settle(scratch, "stale")
	p.reads(scratch+" .staleness", "Edited")
	p.sees(scratch+" .verdict", "")

	// Tab leaves the editor for the Run button.
	p.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	p.settle(scratch, "fresh")
	p.sees(scratch+" td", "42|42")
	p.check(`$$("`+scratch+` [data-verdict=same]").length`, "1")
	p.reads("#announcer", "1 row")

	p.edit(scratch, "SELECT 1 AS a; SELECT 2 AS b")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierMeta)))
	p.settle(scratch, "fresh")
	p.sees(scratch+" td", "1|1|2|2")
}

func engineChoice(p *tab) {
	p.run(scratch, "SELECT 'once' AS word")
	for engine, caption := range map[string]string{"native": "Native Go", "duckdb": "DuckDB"} {
		p.chooseEngine(scratch, engine)
		p.reads(scratch+" figcaption", caption)
		p.sees(scratch+" td", "once")
	}
}

// holdAnswers keeps each response from the page until the test calls its entry of held. The request
// itself cannot be aborted, as when the answer is already on its way.
const holdAnswers = `(() => {
	const send = window.fetch;
	window.held = [];
	window.fetch = async (url, options) => {
		if (/\/(inspect|functions|version)$|^\/api\/items/.test(url)) return send(url, options); // the editor's or a save, not a run
		const response = await send(url, {...options, signal: null});
		const text = await response.text();
		await new Promise((release) => window.held.push(release));
		return {ok: true, text: async () => text};
	};
})()`

func reloadAndReset(p *tab) {
	const edited = "SELECT 'edited' AS word"
	source, result := p.eval(scratchText), p.result()
	p.edit(scratch, edited)
	p.onEveryLoad(holdAnswers)
	p.do(chromedp.Reload())
	p.check(scratchText, edited)
	p.sees(scratch+" td", "") // the lesson's own result is gone before the edit's arrives
	p.await("held.length", "1")
	p.eval("(held.pop()(), held.push = (release) => release())")
	p.settle(scratch, "fresh")
	p.sees(scratch+" td", "edited|edited")

	p.press(scratch, "[data-action=reset]")
	p.sees(scratch+" td", result)
	p.press(scratch, "[data-action=undo-reset]")
	p.check(scratchText, edited)

	p.press(scratch, "[data-action=reset]")
	p.do(chromedp.Reload())
	p.check(scratchText, source)
	p.sees(scratch+" td", result)
}

func twoTabs(p *tab) {
	p.eval(`window.other = open(location.href)`)
	p.await(`other.document.querySelector("`+scratch+`").dataset.state`, "fresh")
	p.edit(scratch, "SELECT 'in both'")
	p.await(`other.document.querySelector("`+scratch+` textarea").value`, "SELECT 'in both'")
	p.check(`other.document.querySelector("`+scratch+`").dataset.state`, "stale")
}

func cellsAbove(p *tab) {
	p.edit(firstCell, "SELECT 1")
	p.settle(secondCell, "fresh") // a query above changes no table

	p.edit(firstCell, "CREATE TABLE made AS SELECT 10 AS n")
	p.run(secondCell, "SELECT n FROM made")
	p.sees(secondCell+" td", "10|10")

	p.run(firstCell, "CREATE TABLE made AS SELECT 20 AS n")
	p.reads(firstCell+" .notes", "made")
	p.reads(secondCell+" .staleness", "above")
	p.do(chromedp.Reload())
	p.settle(secondCell, "fresh")
	p.sees(secondCell+" td", "20|20")
}

func stopARun(p *tab) {
	p.chooseEngine(scratch, "duckdb")
	p.start(scratch, "SELECT max(hash(i)) FROM range(1000000000000) t(i)")
	p.click(scratch + " [data-action=stop]")
	p.settle(scratch, "stale")
	p.sees(scratch+" .notice span", "Stopped.")
	p.check("document.activeElement.textContent", "Run")
	select {
	case <-p.aborted:
	case <-time.After(patience):
		p.Fatal("the request was not aborted")
	}
	p.run(scratch, "SELECT 'next' AS word")
	p.sees(scratch+" td", "next")
}

func lateResponse(p *tab) {
	p.eval(holdAnswers)
	p.start(scratch, "SELECT 'older' AS word")
	p.await("held.length", "1")
	p.start(scratch, "SELECT 'newer' AS word")
	p.await("held.length", "2")
	p.eval("held[1]()")
	p.settle(scratch, "fresh")
	p.eval("held[0]()")
	p.sees(scratch+" td", "newer|newer")

	// An answer that arrives after a further edit is stale from the start.
	p.start(scratch, "SELECT 'run' AS word")
	p.await("held.length", "3")
	p.edit(scratch, "SELECT 'typed since' AS word")
	p.eval("held[2]()")
	p.settle(scratch, "stale")
}

func serverAway(p *tab) {
	const edited = "SELECT 'kept' AS word"
	doomed := startTestCourse(p.TB)
	p.mu.Lock()
	p.origin, p.tolerated = doomed.URL, "net::ERR_"
	p.mu.Unlock()
	p.open(rankLesson)
	result := p.result()
	if err := doomed.Process.Kill(); err != nil {
		p.Fatal(err)
	}
	_ = doomed.Wait()

	p.start(scratch, edited)
	p.settle(scratch, "stale")
	p.reads(scratch+" .notice", "did not answer")
	p.check(scratchText, edited)
	p.awaitSaving("Not saved")
	p.sees(scratch+" td", result)
}

func highlighting(p *tab) {
	p.edit(scratch, "select sum(t.order), 'it''s -- from', \"from\" -- from\n/* a\nb */ from range(1.5e3) where 'open")
	p.sees(scratch+" .tok-keyword", "select|from|where")
	p.sees(scratch+" .tok-function", "sum|range")
	p.sees(scratch+" .tok-comment", "-- from|/* a|b */")
	p.sees(scratch+" .tok-number", "1.5e3")
	p.sees(scratch+" .tok-string", "'it'|'s -- from'|'open")

	// Whatever is typed, the layer, which redraws only what changed, shows the textarea's text.
	p.check(`(() => {
		const pieces = ["\n", "\n\n", "'", '"', "/*", "*/", "--", "$$", "select ", "x", "😀", "\t", "1.", ""];
		const input = $("`+scratch+` textarea");
		let seed = 1;
		const random = (n) => (seed = seed * 48271 % 2147483647) % n;
		for (let i = 0; i < 300; i++) {
			const start = random(input.value.length + 1);
			input.setRangeText(pieces[random(pieces.length)], start, start + random(3));
			input.dispatchEvent(new Event("input"));
			const drawn = [...$("`+scratch+` .layer").children].map((line) => line.textContent).join("\n");
			if (drawn !== input.value) return JSON.stringify([drawn, input.value]);
		}
		return "in step";
	})()`, "in step")
}

// editorAlignment clicks where the layer draws a word, and expects the textarea's caret on that word.
func editorAlignment(p *tab) {
	awkward := "\tSELECT '漢字かな交じり文😀', " + strings.Repeat("a_long_name,\t", 9) + strings.Repeat("x", 150) + "    \n\n"
	p.edit(scratch, strings.Repeat(awkward, 12)+"'漢字😀'\t"+strings.Repeat("OVER w, ", 30)+"target")
	p.do(chromedp.KeyEvent(kb.Enter), chromedp.KeyEvent(kb.Enter), chromedp.KeyEvent(kb.Enter))
	const input, box = `$("` + scratch + ` textarea")`, `$("` + scratch + ` .editor")`
	p.await(box+".scrollHeight - "+box+".scrollTop - "+box+".clientHeight < 22", "true") // the caret's line is in view

	for _, width := range []int64{1440, 390} {
		p.do(chromedp.EmulateViewport(width, 900))
		p.await("innerWidth + ' ' + "+input+".scrollTop", fmt.Sprint(width, " 0"))
		p.check(input+".scrollHeight - "+input+".clientHeight", "0")
		var x, y float64
		if _, err := fmt.Sscan(p.eval(`((word) => {
			word.scrollIntoView({block: "center"});
			const {left, top, height} = word.getBoundingClientRect();
			return (left + 1) + " " + (top + height / 2);
		})($$("`+scratch+` .tok-name").at(-1))`), &x, &y); err != nil {
			p.Fatal(err)
		}
		p.do(chromedp.MouseClickXY(x, y))
		p.check(input+".value.slice("+input+".selectionStart)", "target\n\n\n")
	}
}
