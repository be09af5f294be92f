package web_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web"
	"github.com/windownotebook/window-notebook/web/room"
)

// school is a server that teaches a class.
type school struct {
	*testing.T
	web.Config
	site http.Handler
}

// openSchool fills in what config leaves out. With the Config of an earlier school, it is a restart.
func openSchool(t *testing.T, config web.Config, newClass bool) *school {
	t.Helper()
	if config.Store == nil {
		config.Store = openStore(t)
	}
	if config.Runner == nil {
		config.Runner = runnerFunc(echo)
	}
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	var failures [3]error
	config.Course, failures[0] = lessons.Load(fstest.MapFS{
		"README.md": {Data: []byte("# Course\n\n## Part\n\n1. [Private title](one.md): first.\n")},
		"one.md":    {Data: []byte("# Private title\n\n```sql id=a\nSELECT 1\n```\n")},
	})
	config.Door, failures[1] = room.OpenDoor(t.Context(), config.Store, "http://localhost:8080", newClass)
	config.Room, failures[2] = room.New(t.Context(), config.Store, config.Log, newClass)
	if err := errors.Join(failures[:]...); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(config.Room.Close)
	return &school{t, config, web.New(config)}
}

// jar is a browser's cookies.
type jar map[string]string

// ask sends a request with the cookies, and keeps those of the answer. Headers are names and values in turn.
func (s *school) ask(cookies jar, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := newRequest(method, path, body)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	for name, value := range cookies {
		request.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	got := httptest.NewRecorder()
	s.site.ServeHTTP(hangingUp{got, cancel}, request.WithContext(ctx))
	for _, line := range got.Header().Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil {
			cookies[cookie.Name] = cookie.Value
		}
	}
	return got
}

// hangingUp is a client that leaves a stream after its first event.
type hangingUp struct {
	*httptest.ResponseRecorder
	hangUp func()
}

func (h hangingUp) Flush() { h.hangUp() }

func (s *school) expect(status int, cookies jar, method, path, body string, headers ...string) string {
	s.Helper()
	got := s.ask(cookies, method, path, body, headers...)
	if got.Code != status {
		s.Fatalf("%s %s gave %d, not %d: %s", method, path, got.Code, status, got.Body)
	}
	return got.Header().Get("Location") + got.Body.String()
}

func (s *school) enter(path string) jar {
	s.Helper()
	cookies := jar{}
	s.expect(http.StatusSeeOther, cookies, "GET", path, "")
	return cookies
}

func (s *school) learner() jar    { return s.enter("/join/" + s.Door.Code()) }
func (s *school) instructor() jar { return s.enter(s.Door.InstructorPath()) }

func (s *school) save(cookies jar, text string, headers ...string) {
	s.Helper()
	s.expect(http.StatusOK, cookies, "POST", draftURL, `{"value": "`+text+`"}`, headers...)
}

func (s *school) holds(cookies jar, text string, headers ...string) bool {
	s.Helper()
	return strings.Contains(s.expect(http.StatusOK, cookies, "GET", "/api/items", "", headers...), text)
}

func (s *school) submit(status int, cookies jar, code, next string) string {
	s.Helper()
	form := url.Values{"code": {code}, "next": {next}}.Encode()
	return s.expect(status, cookies, "POST", "/join", form, "Content-Type", "application/x-www-form-urlencoded")
}

func TestTheFormLeadsOnToThePageThatWasAskedFor(t *testing.T) {
	s := openSchool(t, web.Config{}, false)
	if page := s.expect(401, jar{}, "GET", "/search?q=lag", ""); !strings.Contains(page, `name="next" value="/search?q=lag"`) {
		t.Errorf("a stranger sees %s", page)
	}
	if page := s.submit(401, jar{}, `"><b>`, "/work"); strings.Contains(page, "<b>") || !strings.Contains(page, `value="/work"`) {
		t.Errorf("a wrong code gives %s", page)
	}
	for next, want := range map[string]string{
		"/search?q=lag": "/search?q=lag", "": "/class", "/": "/class",
		"//example.org": "/class", `/\example.org`: "/class", "https://example.org": "/class", "/\t/example.org": "/class",
	} {
		if got := s.submit(303, jar{}, strings.ToLower(s.Door.Code()), next); got != want {
			t.Errorf("with %q, joining leads to %q", next, got)
		}
	}
}

func TestARestartKeepsEveryoneAndANewClassTheirWork(t *testing.T) {
	s := openSchool(t, web.Config{}, false)
	ann, teacher := s.learner(), s.instructor()
	s.save(ann, "of Ann")
	s.save(teacher, "of the instructor")
	s = openSchool(t, s.Config, false)
	if !s.holds(ann, "of Ann") || !s.holds(teacher, "of the instructor") {
		t.Error("a restart lost work")
	}
	s = openSchool(t, s.Config, true)
	s.expect(401, ann, "GET", "/work", "")
	s.expect(401, teacher, "GET", "/work", "")
	s.submit(303, ann, s.Door.Code(), "")
	if !s.holds(ann, "of Ann") || !s.holds(s.instructor(), "of the instructor") {
		t.Error("a new class lost work")
	}
}

func TestNoLearnerBecomesTheInstructor(t *testing.T) {
	s := openSchool(t, web.Config{}, false)
	teacher, ann, phone := s.instructor(), s.learner(), s.learner()
	s.save(teacher, "private")
	s.save(ann, "of Ann")
	if strings.Contains(s.expect(200, teacher, "GET", "/work", ""), "/recover/") {
		t.Error("the instructor has a recovery link")
	}
	for _, key := range []string{"owner", strings.TrimPrefix(s.Door.InstructorPath(), "/teach/"), teacher["notebook-instructor"]} {
		s.expect(404, phone, "POST", "/recover/"+key, "")
	}
	s.expect(401, jar{}, "GET", "/teach/"+s.Door.Code(), "")
	s.expect(401, jar{"notebook-instructor": ann["notebook-pass"]}, "GET", "/api/items", "")
	s.expect(401, jar{"notebook-key": ann["notebook-key"], "notebook-pass": phone["notebook-pass"]}, "GET", "/api/items", "")
	s.expect(303, phone, "POST", "/recover/"+ann["notebook-key"], "")
	if !s.holds(phone, "of Ann") || s.holds(phone, "private") || s.holds(jar{}, "private", "Authorization", "Bearer "+s.Door.Code()) {
		t.Error("recovery must bring a learner's work, and nothing the instructor's")
	}
	s.expect(303, teacher, "GET", "/join/"+s.Door.Code(), "")
	if !s.holds(teacher, "private") {
		t.Error("trying the join link unseated the instructor")
	}
}

func TestScriptsSendTheCode(t *testing.T) {
	s := openSchool(t, web.Config{}, false)
	bearer, script := []string{"Authorization", "Bearer " + s.Door.Code()}, jar{}
	if s.expect(200, script, "POST", "/api/run", `{"source": "x"}`, bearer...); len(script) > 0 {
		t.Error("a run made a new learner")
	}
	s.save(script, "of a script", bearer...)
	if !s.holds(script, "of a script") || s.holds(jar{}, "of a script", bearer...) {
		t.Error("what a script saves must belong to its cookies alone")
	}
}

func TestEveryWayToGuessCounts(t *testing.T) {
	const form = "application/x-www-form-urlencoded"
	for _, way := range [][]string{
		{"GET", "/join/WRONG", ""}, {"HEAD", "/join/WRONG", ""}, {"GET", "/teach/WRONG", ""}, {"POST", "/join", "code=WRONG", "Content-Type", form},
		{"POST", "/api/run", "", "Authorization", "Bearer WRONG"}, {"GET", "/nothing", "", "Authorization", "bearer WRONG"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, began := openSchool(t, web.Config{}, false), time.Now()
			ann := s.learner()
			var last *httptest.ResponseRecorder
			for i := range 120 {
				last = s.ask(jar{}, way[0], way[1], way[2], append(way[3:], "X-Forwarded-For", "192.0.2."+string(rune('0'+i%10)))...)
			}
			if took := time.Since(began); last.Code != 429 || last.Header().Get("Retry-After") == "" || took < 9*time.Second {
				t.Errorf("%v: 120 guesses took %v, and the last gave %d", way, took, last.Code)
			}
			began = time.Now()
			if s.expect(200, ann, "GET", "/", ""); time.Since(began) > 0 {
				t.Error("a learner who was in had to wait")
			}
			s.learner()
		})
	}
}

func TestBehindAProxy(t *testing.T) {
	s := openSchool(t, web.Config{PublicURL: "https://class.example.org"}, false)
	ann := jar{}
	for _, cookie := range s.ask(ann, "GET", "/join/"+s.Door.Code(), "").Header().Values("Set-Cookie") {
		if !strings.Contains(cookie, "; Secure") || !strings.Contains(cookie, "; HttpOnly") {
			t.Errorf("the cookie is %s", cookie)
		}
	}
	s.save(ann, "x", "Origin", "https://class.example.org")
	s.expect(403, ann, "POST", draftURL, "{}", "Origin", "https://example.org")
	if !strings.Contains(s.expect(200, ann, "GET", "/work", ""), "https://class.example.org/recover/") {
		t.Error("the recovery link goes past the proxy")
	}
}

func TestTheLogHoldsNoSecrets(t *testing.T) {
	var log bytes.Buffer
	var token string
	s := openSchool(t, web.Config{
		Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Runner: runnerFunc(func(_ context.Context, request cells.Request) (cells.Response, error) {
			if strings.HasPrefix(request.Source, "panic") {
				panic(request.Source)
			}
			return cells.Response{}, errors.New("broken at " + token)
		}),
	}, false)
	teacher, ann := s.instructor(), s.learner()
	s.save(ann, "swordfish")
	s.ask(jar{}, "GET", "/join/"+s.Door.Code()+"x", "")
	s.ask(jar{}, "GET", s.Door.InstructorPath()+"/more", "")
	s.ask(jar{}, "GET", "/recover/"+ann["notebook-key"], "")
	s.ask(jar{}, "GET", "/api/items", "", "Authorization", "Bearer "+s.Door.Code())
	s.ask(ann, "GET", "/search?q=swordfish", "")
	book := regexp.MustCompile(`/notebooks/\w+`).FindString(s.expect(201, ann, "POST", "/notebooks", `{"title": "swordfish"}`))
	token = regexp.MustCompile(`/shared/(\w+)`).FindStringSubmatch(s.expect(200, ann, "POST", book+"/share", ""))[1]
	s.expect(500, ann, "POST", "/shared/"+token+"/cells/a", `{"source": "swordfish"}`)
	func() {
		defer func() { _ = recover() }()
		s.ask(ann, "POST", "/api/run", `{"source": "panic swordfish"}`)
	}()
	for _, secret := range []string{
		"swordfish", token, s.Door.Code(), strings.TrimPrefix(s.Door.InstructorPath(), "/teach/"),
		ann["notebook-key"], ann["notebook-pass"], teacher["notebook-instructor"],
	} {
		if strings.Contains(log.String(), secret) {
			t.Errorf("the log holds %q:\n%s", secret, &log)
		}
	}
	for _, words := range []string{"a learner joined", "a wrong code", "a request panicked", `route="GET /recover/{key}" status=401`, `"request failed" route="POST /shared/{token}/cells/{cell}"`} {
		if !strings.Contains(log.String(), words) {
			t.Errorf("the log lacks %q:\n%s", words, &log)
		}
	}
}
