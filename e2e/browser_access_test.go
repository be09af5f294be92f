package e2e

import (
	"fmt"
	"os"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// prefer emulates a reader's setting, such as prefers-color-scheme.
func (p *tab) prefer(feature, value string) {
	p.Helper()
	params := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, params); err != nil {
		p.Fatal(err)
	}
}

func reducedMotion(p *tab) {
	const moving = `$$(".why, .why *").some((e) => getComputedStyle(e).transitionDuration !== "0s" || getComputedStyle(e).animationName !== "none")`
	p.click(firstCell + " [data-why=open-chart]")
	p.explains("800 = 800")
	p.prefer("prefers-reduced-motion", "no-preference")
	p.await(moving, "true")
	p.prefer("prefers-reduced-motion", "reduce")
	p.await(moving, "false")
}

func (p *tab) openWithAxe() {
	p.Helper()
	p.loadAxe()
	p.open(rankLesson)
}

func (p *tab) loadAxe() {
	p.Helper()
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil {
		const missing = "the accessibility test needs axe-core: run npm ci"
		if os.Getenv("CI") == "true" {
			p.Fatal(missing)
		}
		fmt.Fprintln(os.Stderr, "SKIPPED:", missing)
		p.Skip(missing)
	}
	p.onEveryLoad(string(axe))
}

// accessibility has axe-core look for violations of WCAG 2.2 AA, with everything open.
func accessibility(p *tab) {
	p.openWithAxe()
	p.click(firstCell + " [data-why=open-chart]")
	p.explains("800 = 800")

	p.run(secondCell, runningSales)
	p.click(secondCell + leftTable + valueAt(0, 1))
	p.await(`$$(".why").length`, "2")
	p.eval(`((e) => { e.value = "FOLLOWING"; e.dispatchEvent(new Event("change", {bubbles: true})) })($("` + secondCell + ` [name=start]"))`)
	p.await(`$$(".trouble").length`, "1")

	p.run(scratch, "SELECT day, avg(n) OVER (ORDER BY day ROWS 2 PRECEDING) AS mean FROM "+daysWithGaps+" QUALIFY n <> 10")
	p.click(scratch + leftTable + valueAt(0, 1))
	p.await(`$$("`+scratch+` :is(.partition [data-role=dropped], .warning .trap)").length`, "2")
	p.audit()

	// The editor's help, over a result that is now stale.
	p.click(scratch + " .show-relations")
	p.write("SELECT slaes FROM products; SELECT la‸")
	p.withCtrl(" ")
	p.await(`$$(".relations figure, .mistake p, .suggestions").length`, "3")
	p.audit()
}

func (p *tab) audit() {
	p.Helper()
	for _, c := range []struct {
		scheme string
		width  int64
	}{{"light", 390}, {"dark", 1440}, {"light", 1440}} {
		p.prefer("prefers-color-scheme", c.scheme)
		p.do(chromedp.EmulateViewport(c.width, 900))
		p.await("innerWidth + ' ' + document.getAnimations().length", fmt.Sprint(c.width, " 0"))
		p.eval(`(window.found = null, axe.run({
			runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"], preload: false,
		}).then(({violations}) => window.found = violations.flatMap((v) => v.nodes.map((n) => v.id + " " + n.html + " " + n.failureSummary))))`)
		p.await("found !== null", "true")
		if found := p.eval(`found.join("\n")`); found != "" {
			p.Errorf("%s at %d px:\n%s", c.scheme, c.width, found)
		}
	}
}
