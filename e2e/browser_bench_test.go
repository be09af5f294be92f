package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// timeInPage runs the scratch cell and picks values. Each time ends with the frame after the one that shows the answer.
const timeInPage = `(window.times = null, (async (cell) => {
	const time = async (control, shown) => {
		const start = performance.now();
		cell.querySelector(control).click();
		while (!cell.matches(shown)) await new Promise(requestAnimationFrame);
		await new Promise(requestAnimationFrame);
		return performance.now() - start;
	};
	const pick = (row) => time("[data-row='" + row + "'] [data-column]", ":has(.why[data-row='" + row + "'])");
	const times = [await time("[data-action=run]", "[data-state=fresh]"), await pick(0), await pick(9)];
	cell.querySelector("[data-why=close]").click();
	window.times = times.join(" ");
})($("` + scratch + `")))`

// BenchmarkMillionRowsInABrowser gives the medians of the time to first sight, of a click made at that moment, and of a later click.
func BenchmarkMillionRowsInABrowser(b *testing.B) {
	browser, server := startBrowser(b), startTestCourse(b, "--shared")
	for _, c := range []struct{ name, window string }{
		{"moving", "PARTITION BY i % 100 ORDER BY i ROWS 6 PRECEDING"},
		{"running", "ORDER BY i DESC ROWS UNBOUNDED PRECEDING"},
		{"warned", "ORDER BY i // 10"},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := newTab(b, browser, server.URL)
			p.open(rankLesson)
			p.edit(scratch, "SELECT i, sum(i % 97) OVER ("+c.window+") AS total FROM range(1000000) t(i) ORDER BY i")
			times := map[string][]float64{}
			for b.Loop() {
				p.eval(timeInPage)
				p.await("times !== null", "true")
				var sight, early, later float64
				if _, err := fmt.Sscan(p.eval("times"), &sight, &early, &later); err != nil {
					b.Fatal(err)
				}
				for unit, ms := range map[string]float64{"ms/sight": sight, "ms/early-click": early, "ms/click": later} {
					times[unit] = append(times[unit], ms)
				}
			}
			for unit, all := range times {
				slices.Sort(all)
				b.ReportMetric(all[len(all)/2], unit)
			}
		})
	}
}

// timeOfGrade presses Check, and ends with the frame after the one that shows the grade.
const timeOfGrade = `(window.time = null, (async (cell) => {
	const start = performance.now();
	cell.querySelector(".check").click();
	do await new Promise(requestAnimationFrame); while (cell.querySelector(".grade-slot").ariaBusy === "true");
	await new Promise(requestAnimationFrame);
	window.time = performance.now() - start;
})($(%q)))`

var partitionKeys = regexp.MustCompile(`partitionBy\([^()]*\)`)

// BenchmarkGradesInABrowser checks every solution and sample answer of the built-in course.
func BenchmarkGradesInABrowser(b *testing.B) {
	course, err := lessons.Load(lessons.Builtin())
	if err != nil {
		b.Fatal(err)
	}
	p := newTab(b, startBrowser(b), startServer(b).URL)
	times := map[cells.Language][]float64{}
	for b.Loop() {
		for _, lesson := range course.Lessons() {
			p.open("/lessons/" + lesson.ID)
			time.Sleep(2 * time.Second) // far less than it takes to read down to the exercises
			for _, exercise := range lesson.Exercises() {
				answers := slices.Collect(maps.Values(exercise.Solutions))
				for _, sample := range exercise.Samples {
					answers = append(answers, sample.Code)
				}
				if code, ok := exercise.Solutions[cells.PySpark]; ok { // few samples are in PySpark, and a wrong answer is the slow case
					code.Source = partitionKeys.ReplaceAllString(code.Source, "partitionBy()")
					answers = append(answers, code)
				}
				for _, code := range answers {
					cell := "#" + string(code.Language) + "-" + exercise.ID
					p.eval(`$(".languages [value=` + string(code.Language) + `]").click()`)
					p.edit(cell, code.Source)
					p.eval(fmt.Sprintf(timeOfGrade, cell))
					p.await("window.time !== null && $$("+quote(cell+" .grade")+").length", "1")
					ms, _ := strconv.ParseFloat(p.eval("window.time"), 64)
					if times[code.Language] = append(times[code.Language], ms); ms > 300 {
						b.Logf("%s:%d: %.0f ms", lesson.File, code.Line, ms)
					}
				}
			}
		}
	}
	for language, all := range times {
		slices.Sort(all)
		for name, at := range map[string]int{"median": len(all) / 2, "p95": len(all) * 95 / 100, "worst": len(all) - 1} {
			b.ReportMetric(all[at], "ms/"+string(language)+"-"+name)
		}
		b.ReportMetric(float64(len(all)), string(language)+"-grades")
	}
}
