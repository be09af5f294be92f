package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience bounds every wait. It is long because only a failing test uses it up.
const patience = time.Minute

// startBrowser runs a headless Chromium until the test ends. CHROME names one that is not on the PATH.
func startBrowser(t testing.TB) context.Context {
	t.Helper()
	names := []string{
		os.Getenv("CHROME"), "chromium", "chromium-browser", "google-chrome", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}
	found := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if found < 0 {
		const missing = "the browser tests need Chromium or Chrome, on the PATH or named by CHROME"
		if os.Getenv("CI") == "true" {
			t.Fatal(missing)
		}
		fmt.Fprintln(os.Stderr, "SKIPPED:", missing)
		t.Skip(missing)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[found]), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(release)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// tab is a page with storage of its own. Its test fails on any console error,
// policy violation or request to another origin.
type tab struct {
	testing.TB
	ctx    context.Context
	origin string

	mu        sync.Mutex
	problems  []string
	tolerated string        // words of the one console error that the test provokes
	aborted   chan struct{} // receives when the page gives up a request
}

func newTab(t testing.TB, browser context.Context, origin string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	p := &tab{TB: t, ctx: ctx, origin: origin, aborted: make(chan struct{}, 1)}
	t.Cleanup(func() {
		closeTab()
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, problem := range p.problems {
			if p.tolerated == "" || !strings.Contains(problem, p.tolerated) {
				t.Error(problem)
			}
		}
	})
	if err := chromedp.Listen(ctx, p.observe); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.EmulateViewport(1440, 900))
	return p
}

func (p *tab) observe(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		p.problems = append(p.problems, (&chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		p.problems = append(p.problems, "the page called console."+string(event.Type))
	case *log.EventEntryAdded: // policy violations and failed loads
		if event.Entry.Level == "error" {
			p.problems = append(p.problems, "console error: "+event.Entry.Text+" "+event.Entry.URL)
		}
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(event.Request.URL, p.origin+"/") {
			p.problems = append(p.problems, "outside request: "+event.Request.URL)
		}
	case *network.EventLoadingFailed:
		if event.ErrorText == "net::ERR_ABORTED" && len(p.aborted) == 0 {
			p.aborted <- struct{}{}
		}
	}
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func (p *tab) open(path string) {
	p.Helper()
	p.do(chromedp.Navigate(p.origin + path))
}

// scriptHelpers are in scope in every expression. $$ finds only what is displayed.
const scriptHelpers = `
	const $ = (selector) => document.querySelector(selector);
	const $$ = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility({visibilityProperty: true}));
	const texts = (selector) => $$(selector).map((e) => e.textContent.trim()).join("|");`

// eval gives the value of a JavaScript expression as text.
func (p *tab) eval(expression string) string {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("{"+scriptHelpers+"String("+expression+")}"))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

// await waits until an expression has the wanted value.
func (p *tab) await(expression, want string) {
	p.Helper()
	condition := fmt.Sprintf("() => {%s try { return String(%s) === %s } catch { return false } }", scriptHelpers, expression, quote(want))
	poll := chromedp.PollFunction[bool](condition, chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(patience))
	if _, err := chromedp.Run(p.ctx, poll); err != nil {
		p.Fatalf("%s\n got %s\nwant %s\n%v", expression, p.eval(expression), want, err)
	}
}

// check requires that an expression has the wanted value now.
func (p *tab) check(expression, want string) {
	p.Helper()
	if got := p.eval(expression); got != want {
		p.Fatalf("%s\n got %s\nwant %s", expression, got, want)
	}
}

// sees requires the displayed matches of a selector to have these texts, joined by "|".
func (p *tab) sees(selector, want string) {
	p.Helper()
	p.check("texts("+quote(selector)+")", want)
}

// reads requires the displayed matches of a selector to contain some words.
func (p *tab) reads(selector, words string) {
	p.Helper()
	if got := p.eval("texts(" + quote(selector) + ")"); !strings.Contains(got, words) {
		p.Fatalf("%s reads %q, without %q", selector, got, words)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}

func (p *tab) click(selector string) {
	p.Helper()
	p.await("$$("+quote(selector)+").length > 0", "true")
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// follow clicks a link and waits for its page to load.
func (p *tab) follow(selector string) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if _, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector))); err != nil {
		p.Fatal(err)
	}
}

// edit replaces the text of a cell, as pasting does.
func (p *tab) edit(cell, source string) {
	p.Helper()
	p.do(chromedp.Focus(chromedp.CSS(cell + " textarea")))
	p.eval("document.activeElement.select()")
	if _, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: source}); err != nil {
		p.Fatal(err)
	}
}

// start edits a cell and presses Ctrl+Enter.
func (p *tab) start(cell, source string) {
	p.Helper()
	p.edit(cell, source)
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

// run edits a cell, runs it and waits for its result.
func (p *tab) run(cell, source string) {
	p.Helper()
	p.start(cell, source)
	p.settle(cell, "fresh")
}

// press clicks one of a cell's controls and waits for the result.
func (p *tab) press(cell, control string) {
	p.Helper()
	p.click(cell + " " + control)
	p.settle(cell, "fresh")
}

// settle waits for a cell's state: fresh, stale or running.
func (p *tab) settle(cell, state string) {
	p.Helper()
	p.await("$("+quote(cell)+").dataset.state", state)
}

func (p *tab) chooseEngine(cell, engine string) {
	p.Helper()
	p.do(chromedp.SetValue(chromedp.CSS(cell+" select"), engine))
	p.settle(cell, "fresh")
}

// onEveryLoad runs a script before the page's own, from the next load on.
func (p *tab) onEveryLoad(script string) {
	p.Helper()
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: script}
	if _, err := chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, params); err != nil {
		p.Fatal(err)
	}
}
