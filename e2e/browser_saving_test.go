package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

func (p *tab) becomeNewLearner() {
	p.Helper()
	p.await(`$("#save-state").dataset.state === "saving"`, "false") // a save under way would reach the new learner
	if _, err := chromedp.Call(p.ctx, network.ClearBrowserCookies, struct{}{}); err != nil {
		p.Fatal(err)
	}
}

func (p *tab) tolerate(words string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tolerated = words
}

func (p *tab) awaitSaving(state string) {
	p.Helper()
	p.await(`texts("#save-state")`, state)
}

// editAndSave waits until the server has the text.
func (p *tab) editAndSave(source string) {
	p.Helper()
	p.edit(scratch, source)
	p.awaitSaving("Saved")
}

// answer presses a button of the question between two versions.
func (p *tab) answer(label string) {
	p.Helper()
	p.eval(`$$(".choice button").find((b) => b.textContent === ` + quote(label) + `).click()`)
	p.awaitSaving("Saved")
}

func TestBrowserSaving(t *testing.T) {
	browser := startBrowser(t)
	// Each tab is a browser of its own, with no cookie or storage in common.
	visit := func(t *testing.T, s *server, path string) *tab {
		p := newTab(t, browser, s.URL)
		p.open(path)
		return p
	}

	t.Run("typed while the server is away", func(t *testing.T) {
		data := t.TempDir()
		s := startTestCourse(t, "--data-dir", data)
		restart := func() { s = startTestCourse(t, "--data-dir", data, "--addr", strings.TrimPrefix(s.URL, "http://")) }
		serverHas := func(words string) {
			if got := s.draft(t).Value; !strings.Contains(got, words) {
				t.Fatalf("the server has %s, without %q", got, words)
			}
		}
		p := visit(t, s, rankLesson)
		p.tolerate("net::ERR_")
		p.editAndSave("SELECT 'before'")
		s.kill()
		p.edit(scratch, "SELECT 'with the page open'")
		p.awaitSaving("Not saved")
		p.reads("#save-warning", "will be saved when the server is back")
		restart()
		p.awaitSaving("Saved")
		p.sees("#save-warning", "")
		serverHas("with the page open")

		s.kill()
		p.edit(scratch, "SELECT 'then the page was closed'")
		p.awaitSaving("Not saved")
		p.eval("(window.fetch = () => Promise.reject(new Error()))") // this page must not be the one that saves it
		restart()
		p.open("/")
		p.await("localStorage.length", "0")
		serverHas("then the page was closed")
	})

	t.Run("a reply that is lost", func(t *testing.T) {
		p := visit(t, startTestCourse(t), rankLesson)
		p.tolerate("409")
		p.awaitSaving("Saved")
		p.eval(`((real) => { window.fetch = async (url, options) => {
			const response = await real(url, options);
			if (options?.body?.includes("unheard")) throw new Error();
			return response;
		} })(window.fetch)`)
		p.edit(scratch, "SELECT 'unheard'")
		p.awaitSaving("Not saved")
		p.editAndSave("SELECT 'typed on'")
		p.open(rankLesson)
		p.check(scratchText, "SELECT 'typed on'")
	})

	t.Run("two browsers edit one cell", func(t *testing.T) {
		s := startTestCourse(t)
		first, second := visit(t, s, rankLesson), newTab(t, browser, s.URL)
		second.openWithAxe()
		for _, p := range []*tab{first, second} {
			p.tolerate("409")
			p.eval(`(window.fetch = ((real) => (url, options) => String(url).includes("under=") ? Promise.reject(new Error()) : real(url, options))(window.fetch))`)
		}
		first.editAndSave("SELECT '<b>first</b>'")
		second.edit(scratch, "SELECT 'second'")
		second.awaitSaving("Not saved")
		second.sees(scratch+" .choice pre", "SELECT '<b>first</b>'")
		second.audit()
		second.open(rankLesson) // the question outlasts the page
		second.awaitSaving("Not saved")
		second.check(scratchText, "SELECT 'second'")
		second.open("/")
		second.await(`texts("#save-warning a")`, "Open its page|Download it")
		second.follow("#save-warning a")
		second.awaitSaving("Not saved")
		second.answer("Keep mine")

		first.edit(scratch, "SELECT 'first again'")
		first.awaitSaving("Not saved")
		first.answer("Use the other version")
		first.check(scratchText, "SELECT 'second'")
		first.editAndSave("SELECT 'followed'")
		second.eval(`dispatchEvent(new Event("focus"))`)
		second.await(scratchText, "SELECT 'followed'")
	})

	t.Run("the lesson changes under a draft", func(t *testing.T) {
		course := t.TempDir()
		publish := func(source string) {
			for name, text := range map[string]string{
				"README.md":             "# Course\n\n## Part\n\n1. [Ranks](three-ways-to-rank.md): first.\n",
				"three-ways-to-rank.md": "# Ranks\n\n```sql id=tie-break\n" + source + "\n```\n",
			} {
				if err := os.WriteFile(filepath.Join(course, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		publish("SELECT 1")
		s := startServer(t, "--lessons", course)
		revisit := func(p *tab, source string) *tab {
			p.open("/api/version") // a page that does not reload by itself
			publish(source)
			p.open(rankLesson)
			return p
		}
		p := visit(t, s, rankLesson)
		p.editAndSave("SELECT 'mine'")
		revisit(p, "SELECT 22").sees(".choice pre", "SELECT 22")
		p.editAndSave("SELECT 'still mine'")
		p.open(rankLesson)
		p.answer("Keep my version")
		p.open(rankLesson)
		p.sees(".choice", "")
		p.check(scratchText, "SELECT 'still mine'")
		revisit(p, "SELECT 333").answer("Use the lesson’s")
		p.check(scratchText, "SELECT 333")
		p.open(rankLesson)
		p.sees(".choice", "")
		p.check(scratchText, "SELECT 333")
	})

	t.Run("recovery link and archive", func(t *testing.T) {
		s := startTestCourse(t, "--shared")
		laptop := visit(t, s, rankLesson)
		laptop.editAndSave("SELECT 'from the laptop'")
		laptop.open("/work")
		link := strings.TrimPrefix(laptop.eval(`$(".recovery code").textContent`), s.URL)
		phone := newTab(t, browser, s.URL)
		phone.openWithAxe()
		phone.awaitSaving("Saved")
		phone.open(link)
		phone.follow("main button")
		phone.reads("#holdings", "1 draft")
		phone.audit()

		phone.eval(`fetch("/work/archive.zip").then(async (r) => window.archive = new File([await r.blob()], "a.zip"))`)
		phone.await("archive.size > 0", "true")
		phone.becomeNewLearner()
		phone.eval(`((files) => { files.items.add(archive); $("#import [type=file]").files = files.files })(new DataTransfer())`)
		phone.click("#import button")
		phone.await(`texts("#import [role=status]").startsWith("Imported 0 notebooks and 2 drafts")`, "true")
		phone.open(rankLesson)
		phone.check(scratchText, "SELECT 'from the laptop'")
	})
}
