package e2e

import (
	"fmt"
	"slices"
	"testing"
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
	browser, server := startBrowser(b), startTestCourse(b)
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
