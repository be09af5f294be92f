package e2e

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The lesson with a prediction and exercises, and its parts.
const (
	practice  = "/lessons/practice"
	guessCell = "#sql-guess"
	classes   = "#exercise-classes"
	answer    = "#sql-classes"
	tally     = "#contents [aria-current] .tally"

	rankedWithGaps = "SELECT angler, rank() OVER (ORDER BY grams) AS class FROM catches"
	rankedDensely  = "SELECT angler, dense_rank() OVER (ORDER BY grams) FROM catches"
)

func TestExercises(t *testing.T) {
	browser, server := startBrowser(t), startTestCourse(t, "--shared")
	for _, c := range []struct {
		name string
		test func(*tab)
	}{
		{"from wrong to right", fromWrongToRight},
		{"in PySpark", answerInPySpark},
		{"errors and nudges", errorsAndNudges},
		{"help on demand", helpOnDemand},
		{"prediction", prediction},
		{"prediction skipped", predictionSkipped},
		{"continue", continueLearning},
		{"accessibility", exercisesAreAccessible},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newTab(t, browser, server.URL)
			p.open(practice)
			c.test(p)
		})
	}
}

// submit writes an answer, presses Check and waits for its grade.
func (p *tab) submit(cell, source string) {
	p.Helper()
	p.edit(cell, source)
	p.click(cell + " .check")
	p.await("$$("+quote(cell+" .grade-slot[aria-busy=false]:not(.old) .grade")+").length", "1")
}

func (p *tab) typeIn(selector, text string) {
	p.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(text))
}

func (p *tab) withoutScripts() {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		p.Fatal(err)
	}
}

func fromWrongToRight(p *tab) {
	p.sees(tally, "0/2")
	p.reads(classes+" .givens", "No two rows share angler")
	p.sees(classes+" .expected td", "")
	p.click(classes + " .expected summary")
	p.check(`$$("`+classes+` .expected tbody tr").map((r) => r.textContent.replace(/\s/g, "")).sort()`, "Al3,Bo2,Cy2,Di1")
	p.run(answer, rankedWithGaps)
	p.reads(answer+" .verdict", "Both engines agree")

	// Two that tie and one behind them are the fewest rows that tell rank from dense_rank.
	p.submit(answer, rankedWithGaps)
	p.reads(answer+" .grade .verdict", "Not yet")
	p.check(`$("`+answer+` .slip").dataset.slip`, "function")
	p.check(`$$("`+answer+` .inputs tbody tr").length`, "3")
	p.sees(answer+" .grade td.differ", "2|3")
	p.do(chromedp.EmulateViewport(390, 844))
	p.await(`texts("`+answer+` .grade .merged th small")`, "Expected|Yours")
	p.sees(answer+" .grade td.differ", "2|3")
	p.check(pageFits, "true")
	p.do(chromedp.EmulateViewport(1440, 900))

	const trial = "#counter-sql-classes"
	p.click(answer + " .open-trial")
	p.await(`$$("`+trial+leftTable+` tbody tr").length`, "3")
	p.eval(`$$("` + trial + ` td[data-column]").find((v) => v.textContent.trim() === "3").click()`)
	p.await(`/2 rows/.test(texts("`+trial+` .why"))`, "true")

	// The copy is not the answer until it is adopted.
	p.run(trial, rankedDensely)
	p.check(`$("`+answer+` textarea").value`, rankedWithGaps)
	p.click(classes + " .adopt")
	p.reads(answer+" .old-note", "before your edit")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl, chromedp.ModifierShift)))
	p.await(`texts("`+tally+`")`, "1/2")
	p.reads(answer+" .grade .verdict", "Right")

	p.open(practice)
	p.check(`$("`+answer+` textarea").value`, rankedDensely)
	p.sees(".passed", "✓ Passed")
	p.submit("#sql-haul", "SELECT angler, sum(grams) OVER () FROM catches")
	p.sees(tally, "✓")
}

func answerInPySpark(p *tab) {
	const cell, trial = "#pyspark-classes", "#counter-pyspark-classes"
	const wrong = `catches.select("angler", F.rank().over(Window.orderBy("grams"))).show()`
	p.click(classes + " .languages [value=pyspark]")
	p.run(cell, wrong)
	p.check(`$$("`+cell+leftTable+` tbody tr").length`, "4")
	p.submit(cell, wrong)
	p.sees(cell+" .grade td.differ", "2|3")
	p.click(cell + " .open-trial")
	p.await(`$$("`+trial+leftTable+` tbody tr").length`, "3")
	p.submit(cell, strings.Replace(wrong, "rank", "dense_rank", 1))
	p.sees(tally, "1/2")
}

func errorsAndNudges(p *tab) {
	const cell = "#sql-haul"
	p.check(`$("`+cell+` textarea").value`, "SELECT angler FROM catches;")
	p.submit(cell, "SELECT angler, sum(grms) OVER () FROM catches")
	p.reads(cell+" .grade .fault", "grms")
	p.sees(cell+" .tok-fault", "grms")
	p.submit(cell, "SELECT angler, (SELECT sum(grams) FROM catches) FROM catches")
	p.reads(cell+" .nudge", "no window function")
	p.sees(cell+" .tok-fault", "")
}

func helpOnDemand(p *tab) {
	secrets := []string{"Equal weights share", "never skips", "dense_rank() OVER (ORDER BY grams)", "distinct weights"}
	for _, path := range []string{practice, "/search?q=weights"} {
		page := fetch(p, p.origin+path)
		for _, secret := range secrets {
			if strings.Contains(page, secret) {
				p.Errorf("%s gives away %q", path, secret)
			}
		}
	}
	const known = `[` + `"Equal weights share", "never skips", "distinct weights"].filter((s) => document.body.innerHTML.includes(s)).length`
	for i, step := range []struct{ button, known string }{{"Show hint 1 of 2", "1"}, {"Show hint 2 of 2", "2"}, {"Show the solution", "3"}} {
		p.await(`texts("`+classes+` .more-help")`, step.button)
		p.click(classes + " .more-help")
		p.await(known, step.known)
		if i == 0 {
			p.open(practice)
			p.await(known, "1")
		}
	}
	p.reads(classes+" .listing", secrets[2])
	p.sees(classes+" .more-help", "")
	p.click(classes + " .languages [value=pyspark]")
	p.reads(classes+" .listing", "F.dense_rank()")
}

func fetch(t testing.TB, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func prediction(p *tab) {
	const fields = guessCell + " .prediction input"
	p.sees(guessCell+" tr:last-child td:nth-child(3)", "|")
	p.sees(guessCell+" :is(.verdict, .notes, .peer, .marked, [data-frame], .folds)", "")
	p.typeIn(fields, "700.00\r633.33\r3")
	p.check(`$$("`+fields+`").map((f) => f.value)`, "700.00,633.33,3,700.00,633.33,3")
	p.do(chromedp.KeyEvent(kb.Enter))
	const judged = `$$("` + guessCell + ` .guesses li").map((g) => g.className)`
	p.await(judged, "differ,same,same")
	p.reads(guessCell+" .guesses .differ", "place in row 4 is 4, and you said 3")
	p.await(`/3 rows/.test(texts("`+guessCell+` .why"))`, "true")

	p.open(practice)
	p.check(judged, "differ,same,same")
	p.sees(guessCell+" tr:last-child td:nth-child(3)", "4|4")
	p.press(guessCell, "[data-action=run]")
	p.check(judged, "")
}

func predictionSkipped(p *tab) {
	const revealed = `$$(".prediction").length + " " + $$(".cell .results td").length`
	p.click(".languages [value=pyspark]")
	p.sees("#pyspark-guess .printed", "")
	p.click(".languages [value=sql]")
	for _, reveal := range []func(){
		func() { p.click(guessCell + " .skip-guess") },
		func() { p.press(guessCell, "[data-action=run]") },
		func() { p.typeIn(guessCell+" textarea", " ") },
		func() { p.withoutScripts(); p.open(practice) },
	} {
		p.becomeNewLearner()
		p.open(practice)
		p.check(revealed, "1 0")
		reveal()
		p.check(revealed, "0 32")
	}
}

func continueLearning(p *tab) {
	const target = `$("#continue").getAttribute("href")`
	p.open(rankLesson)
	p.open("/")
	p.sees("#continue", "Continue: Three ways to rank")
	p.follow("#unfinished")
	p.check("location.pathname + location.hash", practice+classes)
	p.submit(answer, rankedDensely)
	p.open("/")
	p.check(target, practice+"#exercise-haul")
	p.sees("main .tally", "1 of 2 exercises passed|1/2")
}

func exercisesAreAccessible(p *tab) {
	p.openWithAxe()
	p.open(practice)
	p.submit("#sql-haul", "SELECT angler, (SELECT sum(grams) FROM catches) FROM catches")
	p.click("#exercise-haul .more-help")
	p.await(`$$(".aid").length`, "1") // each moves what lies below it
	p.click(classes + " .more-help")
	p.await(`$$(".aid").length`, "2")
	p.click(classes + " .expected summary")
	p.submit(answer, rankedWithGaps)
	p.click(answer + " .open-trial")
	p.await(`$$(".aid, .trial .result").length`, "3")
	p.audit()
}
