package web_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web"
	"github.com/windownotebook/window-notebook/web/room"
)

// The value to predict is 1234 + 4321. Only the solution and its reasoning hold the word "covert".
const taughtLesson = "# One\n\n[pets](pets.csv)\n\n## Sum\n\n```sql id=sum\nSELECT name, sum(age) OVER (ORDER BY name) AS total FROM pets ORDER BY name\n```\n\n" +
	"<!-- predict total[2] -->\n\nIt is 5555.\n\n## Rank\n\n<!-- exercise id=rank -->\n\nTask.\n\n> **Hint.** Look up.\n\n" +
	"```sql solution\nSELECT name, rank() OVER (ORDER BY age) AS place FROM pets AS covert\n```\n\nA covert reason.\n"

type classroom struct {
	*testing.T
	url  string
	site http.Handler
	door *room.Door
	runs atomic.Int32
}

func newClassroom(t *testing.T) *classroom {
	t.Helper()
	course, err := lessons.Load(fstest.MapFS{
		"README.md": {Data: []byte("# Course\n\n## Part\n\n1. [One](one.md): first.\n")},
		"one.md":    {Data: []byte(taughtLesson)},
		"pets.csv":  {Data: []byte("name,age\nAl,1234\nBo,4321\nCy,4321\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	c, runner := &classroom{T: t}, cells.NewRunner(db)
	config := web.Config{Course: course, Store: openStore(t), Cluster: testCluster, Log: slog.New(slog.DiscardHandler)}
	config.Runner = runnerFunc(func(ctx context.Context, request cells.Request) (cells.Response, error) {
		c.runs.Add(1)
		if request.Engine == cells.Spark {
			return pretendCluster(&c.runs)(ctx, request)
		}
		return runner.Run(ctx, request), nil
	})
	if config.Door, err = room.OpenDoor(t.Context(), config.Store, "http://localhost", false); err != nil {
		t.Fatal(err)
	}
	if config.Room, err = room.New(t.Context(), config.Store, config.Log, false); err != nil {
		t.Fatal(err)
	}
	c.site, c.door = web.New(config), config.Door
	server := httptest.NewServer(c.site)
	t.Cleanup(server.Close)
	t.Cleanup(config.Room.Close)
	c.url = server.URL
	return c
}

// attendee is a browser in the classroom.
type attendee struct {
	*classroom
	client *http.Client
}

func (c *classroom) enter(path string) attendee {
	jar, _ := cookiejar.New(nil)
	a := attendee{c, &http.Client{Jar: jar, Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
	a.send("GET "+path, "")
	return a
}

func (c *classroom) learner() attendee    { return c.enter("/join/" + c.door.Code()) }
func (c *classroom) instructor() attendee { return c.enter(c.door.InstructorPath()) }

func (a attendee) open(route, body string) *http.Response {
	a.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequestWithContext(a.Context(), method, a.url+path, strings.NewReader(body))
	response, err := a.client.Do(request)
	if err != nil {
		a.Fatal(err)
	}
	a.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func (a attendee) send(route, body string) (int, string) {
	a.Helper()
	response := a.open(route, body) //nolint:bodyclose // open has it closed
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (a attendee) gets(status int, route, body string) string {
	a.Helper()
	got, text := a.send(route, body)
	if got != status {
		a.Fatalf("%s gave %d, want %d: %.300s", route, got, status, text)
	}
	return text
}

// follow opens a stream. Its function reads until a field holds some words, and gives the fields that came meanwhile.
func (a attendee) follow() func(field, words string) map[string]string {
	lines := bufio.NewReader(a.open("GET /api/class/events", "").Body) //nolint:bodyclose // open has it closed
	return func(field, words string) map[string]string {
		a.Helper()
		came := map[string]string{}
		for !strings.Contains(came[field], words) {
			line, err := lines.ReadString('\n')
			if err != nil {
				a.Fatalf("no %q came in %s: %v", words, field, err)
			}
			var fields map[string]string
			_ = json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &fields) // other lines leave it nil
			maps.Copy(came, fields)
		}
		return came
	}
}

func sumStage(more string) string {
	const source = `"SELECT name, sum(age) OVER (ORDER BY name) AS total FROM pets ORDER BY name"`
	return `{"lesson":"one","step":"sum","source":` + source + `,"ran":` + source + more + `}`
}

const rankStage = `{"lesson":"one","step":"rank"}`

func TestDeskIsTheInstructorsAlone(t *testing.T) {
	c := newClassroom(t)
	instructor, learner, stranger := c.instructor(), c.learner(), c.enter("/healthz")
	for _, action := range []struct {
		route, body string
		status      int
	}{
		{"POST /api/class/stage", rankStage, 204},
		{"POST /api/class/ask", "{}", 204},
		{"POST /api/class/withhold", `{"withheld":true}`, 204},
		{"GET /api/class/desk", "", 200},
		{"GET /api/class/slips/0", "", 404},
		{"GET /class/results.csv", "", 200},
	} {
		learner.gets(403, action.route, action.body)
		stranger.gets(401, action.route, action.body)
		instructor.gets(action.status, action.route, action.body)
	}
	stranger.gets(401, "GET /api/class/events", "")
	stranger.gets(401, "POST /api/class/guess", "{}")
	for body, status := range map[string]int{
		`{"lesson":"none"}`: 404, `{"lesson":"one","step":"none"}`: 404, sumStage(`,"language":"go"`): 400,
		`{"source":"` + strings.Repeat("x", 1<<20) + `"}`: 413,
	} {
		instructor.gets(status, "POST /api/class/stage", body)
	}
	instructor.gets(404, "POST /api/class/withhold", `{"lesson":"one","exercise":"sum","withheld":true}`)
	instructor.gets(400, "POST /api/class/withhold", `{}`)
}

func TestPredictionIsKeptFromFollowersUntilTheReveal(t *testing.T) {
	c := newClassroom(t)
	instructor, learner := c.instructor(), c.learner()
	instructor.gets(204, "POST /api/class/stage", sumStage(`,"ask":{"row":1,"column":1}`))
	instructor.gets(204, "POST /api/class/ask", "{}")
	until, other := learner.follow(), c.learner().follow()
	before := until("question", "total[2]")
	id := regexp.MustCompile(`data-question="(\w+)"`).FindStringSubmatch(before["question"])[1]
	guess := `{"question":"` + id + `","guesses":{"total[2]":"5555"}}`
	before["reply"] = learner.gets(204, "POST /api/class/guess", guess)
	before["page"] = learner.gets(200, "GET /class", "")
	before["desk"] = instructor.gets(200, "GET /api/class/desk", "")
	for field, text := range before {
		if regexp.MustCompile(`\b5,?555\b`).MatchString(text) {
			t.Errorf("%s gives the answer away: %s", field, text)
		}
	}

	c.runs.Store(0)
	shown := `,"revealed":true,"ask":{"row":1,"column":1}`
	instructor.gets(204, "POST /api/class/stage", sumStage(shown))
	if came := until("why", "1234 + 4321 = 5555"); !strings.Contains(came["result"], "5555") || came["result"] != other("why", "5555")["result"] {
		t.Errorf("the reveal sent %q", came)
	}
	learner.gets(409, "POST /api/class/guess", guess)
	instructor.gets(409, "POST /api/class/ask", "{}")
	instructor.gets(204, "POST /api/class/stage", sumStage(shown+`,"source":"typed"`))
	if came := until("source", "typed"); !maps.Equal(came, map[string]string{"source": "typed", "edited": "yes"}) {
		t.Errorf("typing sent %q", came)
	}
	c.learner().follow()("why", "5555")
	if runs := c.runs.Load(); runs != 2 {
		t.Errorf("a result and its explanation took %d runs", runs)
	}
}

func TestProjectorShowsNoLearnersWords(t *testing.T) {
	c := newClassroom(t)
	instructor := c.instructor()
	instructor.gets(204, "POST /api/class/stage", rankStage)
	instructor.gets(204, "POST /api/class/ask", "{}")
	const typedIn = `"source":"SELECT 'rude' AS rude, 1 AS ruder -- rudest"`
	learner := c.learner()
	learner.gets(200, "POST /lessons/one/exercises/rank/grade", `{"source":"SELECT min(name) || ' rude' AS rude, 1 FROM (SELECT name FROM pets LIMIT 1)"}`)
	learner.gets(200, "POST /api/grade", `{"lesson":"one","exercise":"rank",`+typedIn+`}`)
	instructor.gets(200, "POST /lessons/one/exercises/rank/grade", `{`+typedIn+`}`)
	learner.gets(200, "POST /api/items?key=passed:/lessons/one/exercises/rank", `{"value":"yes"}`) // a claim
	slip := instructor.gets(200, "GET /api/class/slips/0", "")
	results := instructor.gets(200, "GET /class/results.csv", "")
	if shown := slip + results + instructor.gets(200, "GET /api/class/desk", ""); strings.Contains(shown, "rude") || !strings.Contains(slip, "(other)") {
		t.Errorf("the projector shows %s", shown)
	}
	if !strings.Contains(results, `tried,"","",1`) || !strings.Contains(results, `passed,"","",0`) {
		t.Errorf("the results are %s", results)
	}
}

// TestWithheldSolutionIsOnNoRoute tries every route that the site has, so that a new one is tried too.
func TestWithheldSolutionIsOnNoRoute(t *testing.T) {
	c := newClassroom(t)
	instructor, learner := c.instructor(), c.learner()
	const solution = "POST /lessons/one/exercises/rank/solution"
	for _, step := range []struct {
		body   string
		status int
	}{
		{`{"lesson":"one","exercise":"rank","withheld":true}`, 403}, {`{"withheld":false}`, 200}, {`{"withheld":true}`, 403},
		{`{"lesson":"one","exercise":"rank","withheld":false}`, 200}, {`{"withheld":true}`, 403},
	} {
		instructor.gets(204, "POST /api/class/withhold", step.body)
		if text := learner.gets(step.status, solution, ""); strings.Contains(text, "covert") != (step.status == 200) {
			t.Fatalf("after %s: %s", step.body, text)
		}
	}
	instructor.gets(200, solution, "")
	instructor.gets(204, "POST /api/class/stage", rankStage)
	for field, text := range learner.follow()("own", "Task") {
		if strings.Contains(text, "covert") {
			t.Errorf("the stream's %s gives the solution", field)
		}
	}

	copied := learner.open("POST /lessons/one/copy", "{}") //nolint:bodyclose // open has it closed
	reply, _ := io.ReadAll(copied.Body)
	notebook := regexp.MustCompile(`/notebooks/([\w-]+)`).FindStringSubmatch(copied.Header.Get("Location") + string(reply))
	if notebook == nil {
		t.Fatalf("the lesson was not copied: %s", reply)
	}
	const right = `"source":"SELECT name, rank() OVER (ORDER BY age) FROM pets"`
	answered := 0
	_ = chi.Walk(c.site.(chi.Routes), func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if method != "GET" && method != "POST" || strings.HasSuffix(pattern, "/events") || strings.HasSuffix(pattern, "/delete") ||
			strings.HasPrefix(pattern, "/join") || strings.HasPrefix(pattern, "/teach") || strings.HasPrefix(pattern, "/functions") {
			return nil
		}
		path := strings.NewReplacer("{lesson}", "one", "{exercise}", "rank", "{cell}", "rank", "{number}", "1", "{notebook}", notebook[1]).Replace(pattern)
		for _, v := range [][2]string{{"md", `{` + right + `}`}, {"ipynb", `{"lesson":"one","exercise":"rank",` + right + `}`}, {"html", `{"source":"SELECT name, 1 FROM pets"}`}} {
			status, text := learner.send(method+" "+strings.ReplaceAll(path, "{format}", v[0])+"?q=task", v[1])
			if strings.Contains(text, "covert") {
				t.Errorf("%s %s gives the solution", method, path)
			}
			if strings.Contains(path, "{format}") && status == 200 {
				answered++
			}
		}
		return nil
	})
	if answered != 3 {
		t.Errorf("%d exports were made, want 3", answered)
	}
	if found := learner.gets(200, "GET /search?q=covert", ""); strings.Contains(found, "<mark") || strings.Contains(found, "covert reason") {
		t.Error("a search finds the solution")
	}
}
