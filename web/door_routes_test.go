package web_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/web"
	"github.com/windownotebook/window-notebook/web/static"
	"github.com/windownotebook/window-notebook/web/store"
)

// Who may use each route. One that is in neither list is the instructor's alone.
const (
	publicRoutes = `/healthz /join /join/{code} /teach/{secret} /static/VERSION/* /favicon.ico`

	learnerRoutes = `/ /search /cheat-sheet /functions /api/functions /api/version /api/run /api/grade
		/functions/{function} /functions/{function}/cells/{cell} /functions/{function}/cells/{cell}/inspect /functions/{function}/cells/{cell}/tables
		/lessons/{lesson} /lessons/{lesson}/copy /lessons/{lesson}/cells/{cell} /lessons/{lesson}/cells/{cell}/inspect /lessons/{lesson}/cells/{cell}/tables
		/lessons/{lesson}/exercises/{exercise}/grade /lessons/{lesson}/exercises/{exercise}/hints/{number} /lessons/{lesson}/exercises/{exercise}/solution
		/work /work/archive.zip /api/items /api/archive /api/unused-files/remove /recover/{key}
		/notebooks /api/uploads /api/import /api/markdown /api/notebooks/{notebook} /api/notebooks/{notebook}/export/{format}
		/notebooks/{notebook} /notebooks/{notebook}/reading /notebooks/{notebook}/copy /notebooks/{notebook}/delete
		/notebooks/{notebook}/share /notebooks/{notebook}/revoke
		/notebooks/{notebook}/cells/{cell} /notebooks/{notebook}/cells/{cell}/inspect /notebooks/{notebook}/cells/{cell}/tables
		/shared/{token} /shared/{token}/reading /shared/{token}/copy /api/shared/{token}/export/{format}
		/shared/{token}/cells/{cell} /shared/{token}/cells/{cell}/inspect /shared/{token}/cells/{cell}/tables
		/class /api/class/events /api/class/guess`
)

func TestEveryRouteRefusesThoseWhoMayNotUseIt(t *testing.T) {
	earlier := openSchool(t, web.Config{}, false)
	strangers := []jar{{}, {"notebook-key": store.NewKey()}, earlier.learner(), earlier.instructor()}
	s := openSchool(t, earlier.Config, true)
	ann, teacher := s.learner(), s.instructor()
	public, forLearners := strings.Fields(strings.Replace(publicRoutes, "VERSION", static.Version(), 1)), strings.Fields(learnerRoutes)
	var walked []string
	err := chi.Walk(s.site.(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		walked = append(walked, route)
		path := regexp.MustCompile(`\{\w+\}|\*`).ReplaceAllString(route, "one")
		for _, stranger := range strangers {
			got := s.ask(stranger, method, path, "")
			if strings.Contains(got.Body.String(), "Private title") || got.Header().Get("Set-Cookie") != "" ||
				!slices.Contains(public, route) && got.Code != http.StatusUnauthorized {
				t.Errorf("%s %s gives a stranger %d, %v: %s", method, route, got.Code, got.Header(), got.Body)
			}
		}
		if slices.Contains(public, route) {
			return nil
		}
		learners := map[string]int{
			"learner": s.ask(ann, method, path, "").Code,
			"script":  s.ask(jar{}, method, path, "", "Authorization", "Bearer "+s.Door.Code()).Code,
		}
		for who, status := range learners {
			if refused := status == http.StatusForbidden; refused == slices.Contains(forLearners, route) || status == http.StatusUnauthorized {
				t.Errorf("%s %s gives a %s %d", method, route, who, status)
			}
		}
		if status := s.ask(teacher, method, path, "").Code; status == http.StatusUnauthorized || status == http.StatusForbidden {
			t.Errorf("%s %s gives the instructor %d", method, route, status)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, route := range slices.Concat(public, forLearners, []string{"/present", "/class/qr.svg"}) {
		if !slices.Contains(walked, route) {
			t.Errorf("there is no route %s", route)
		}
	}
}

func TestAStrangerGetsOnlyWhatTheJoinPageNeeds(t *testing.T) {
	s := openSchool(t, web.Config{}, false)
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]+)"`).FindAllStringSubmatch(s.expect(200, jar{}, "GET", "/join", ""), -1) {
		s.expect(200, jar{}, "GET", link[1], "")
	}
	if got := s.expect(200, jar{}, "GET", "/healthz", ""); got != `{"status":"ok"}`+"\n" {
		t.Errorf("the health is %s", got)
	}
	for _, path := range []string{"/nothing", "/static/../lessons/one", "/join/a/../../lessons/one", "/join%2F..%2Fwork", "/teach/", "/healthz/"} {
		if got := s.ask(jar{}, "GET", path, ""); got.Code < 400 || strings.Contains(got.Body.String(), "Private title") {
			t.Errorf("%s gives %d: %s", path, got.Code, got.Body)
		}
	}
	_ = s.Store.Close()
	s.expect(503, jar{}, "GET", "/healthz", "")
}
