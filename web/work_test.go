package web_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web"
	"github.com/windownotebook/window-notebook/web/store"
)

const draftURL = "/api/items?key=draft:/lessons/one/cells/a%23sql"

func openStore(t *testing.T) *store.Store {
	t.Helper()
	work, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = work.Close() })
	return work
}

func sharedSite(t *testing.T) http.Handler {
	t.Helper()
	return web.New(web.Config{Course: &lessons.Course{}, Runner: runnerFunc(echo), Store: openStore(t), Shared: true})
}

// visitor is a browser that keeps its cookie.
type visitor struct {
	*testing.T
	site   http.Handler
	header http.Header
	cookie *http.Cookie
}

func (v *visitor) send(method, path, body string, status int) *httptest.ResponseRecorder {
	v.Helper()
	request := newRequest(method, path, body)
	for name := range v.header {
		request.Header.Set(name, v.header.Get(name))
	}
	if v.cookie != nil {
		request.AddCookie(v.cookie)
	}
	got := serve(v.site, request)
	if got.Code != status {
		v.Fatalf("%s %s gave %d, not %d: %s", method, path, got.Code, status, got.Body)
	}
	for _, line := range got.Header().Values("Set-Cookie") {
		v.cookie, _ = http.ParseSetCookie(line)
	}
	return got
}

func (v *visitor) read(path string) string {
	v.Helper()
	return v.send(http.MethodGet, path, "", http.StatusOK).Body.String()
}

func (v *visitor) saveDraft(revision int, source string, status int) string {
	v.Helper()
	draft, _ := json.Marshal(map[string]string{"source": source})
	body, _ := json.Marshal(map[string]any{"revision": revision, "value": string(draft)})
	return v.send(http.MethodPost, draftURL, string(body), status).Body.String()
}

func TestTheOwnersWorkIsInEveryBrowser(t *testing.T) {
	site := newSite(t, echo)
	first, second := &visitor{T: t, site: site}, &visitor{T: t, site: site, cookie: &http.Cookie{Name: "notebook-key", Value: store.NewKey()}}
	first.saveDraft(0, "SELECT mine", http.StatusOK)
	for path, want := range map[string]bool{"/lessons/one": true, "/work": true, "/lessons/two": false, "/": false} {
		if got := strings.Contains(second.read(path), "SELECT mine"); got != want {
			t.Errorf("%s holds the draft: %v", path, got)
		}
	}
	if first.cookie != nil {
		t.Errorf("the owner got the cookie %v", first.cookie)
	}
	if got := second.saveDraft(0, "SELECT stale", http.StatusConflict); !strings.Contains(got, "SELECT mine") || !strings.Contains(got, `"revision":1`) {
		t.Errorf("a conflict answers %s", got)
	}
	proxied := &visitor{T: t, site: site, header: http.Header{"X-Forwarded-For": {"192.0.2.1"}, "X-Forwarded-Proto": {"https"}}}
	if strings.Contains(proxied.read("/work"), "SELECT mine") || !proxied.cookie.Secure {
		t.Errorf("a visitor behind a proxy passed for the owner, or got the cookie %v", proxied.cookie)
	}
}

func TestLearnersAreKeptApart(t *testing.T) {
	site := sharedSite(t)
	ann := &visitor{T: t, site: site}
	ann.saveDraft(0, "SELECT secret", http.StatusOK)
	if !ann.cookie.HttpOnly || ann.cookie.SameSite != http.SameSiteLaxMode || ann.cookie.MaxAge < 300*24*3600 {
		t.Errorf("the cookie is %v", ann.cookie)
	}
	shownID := regexp.MustCompile(`data-learner="(\w+)"`).FindStringSubmatch(ann.read("/"))[1]
	for _, key := range []string{"", "owner", shownID, ann.cookie.Value[1:], store.NewKey()} {
		other := &visitor{T: t, site: site, cookie: &http.Cookie{Name: "notebook-key", Value: key}}
		if strings.Contains(other.read("/work")+other.read("/api/items"), "secret") {
			t.Errorf("the cookie %q reads another's draft", key)
		}
		archive := other.read("/work/archive.zip")
		if got := (&visitor{T: t, site: site}).send(http.MethodPost, "/api/archive", archive, http.StatusOK).Body.String(); !strings.Contains(got, `"items":0`) {
			t.Errorf("the cookie %q exports %s", key, got)
		}
		other.saveDraft(1, "SELECT theirs", http.StatusConflict)
	}
	if !strings.Contains(ann.read("/work"), "SELECT secret") {
		t.Error("the draft is gone")
	}
}

func TestRecoveryLink(t *testing.T) {
	site := sharedSite(t)
	laptop, phone := &visitor{T: t, site: site}, &visitor{T: t, site: site}
	laptop.saveDraft(0, "SELECT laptop", http.StatusOK)
	phone.saveDraft(0, "SELECT phone", http.StatusOK)
	phoneKey := phone.cookie.Value
	link := regexp.MustCompile(`/recover/\w+`).FindString(laptop.read("/work"))

	if offer := phone.read(link); phone.cookie.Value != phoneKey || !strings.Contains(offer, "/recover/"+phoneKey) {
		t.Error("opening the link must change nothing, and show the way back to the work that it would hide")
	}
	for _, wrong := range []string{link[:len(link)-1], "/recover/" + store.NewKey(), "/recover/owner"} {
		phone.send(http.MethodPost, wrong, "", http.StatusNotFound)
	}
	(&visitor{T: t, site: site, header: http.Header{"Sec-Fetch-Site": {"cross-site"}}}).send(http.MethodPost, link, "", http.StatusForbidden)
	phone.send(http.MethodPost, link, "", http.StatusSeeOther)
	if !strings.Contains(phone.read("/work"), "SELECT laptop") {
		t.Error("the link did not bring the work")
	}
}

func TestArchiveMovesWorkAndTextStaysText(t *testing.T) {
	const hostile = `</pre>"><script>alert(1)</script>`
	from, to := &visitor{T: t, site: sharedSite(t)}, &visitor{T: t, site: newSite(t, echo)}
	from.saveDraft(0, hostile, http.StatusOK)
	archive := from.read("/work/archive.zip")
	to.send(http.MethodPost, "/api/archive", archive[:len(archive)/2], http.StatusUnprocessableEntity)
	to.send(http.MethodPost, "/api/archive", archive, http.StatusOK)
	for _, path := range []string{"/work", "/lessons/one"} {
		if page := to.read(path); !strings.Contains(page, "alert(1)") || strings.Contains(page, "<script>alert") {
			t.Errorf("%s lacks the draft, or holds it as markup", path)
		}
	}
	if !strings.Contains(from.read("/work"), "no longer in the course") || strings.Contains(to.read("/work"), "no longer in the course") {
		t.Error("only a draft whose cell is gone must be marked so")
	}
}
