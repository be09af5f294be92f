package web_test

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/worker"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web"
	"github.com/windownotebook/window-notebook/web/static"
)

type runnerFunc func(context.Context, cells.Request) (cells.Response, error)

func (f runnerFunc) Run(ctx context.Context, request cells.Request) (cells.Response, error) {
	return f(ctx, request)
}

// echo answers with a one-value table that holds the request's source.
func echo(_ context.Context, request cells.Request) (cells.Response, error) {
	rows := &cells.Rows{
		Columns: []string{"source"}, Types: []string{"VARCHAR"}, Numeric: []bool{false},
		Values: [][]*string{{new("ran " + request.Source)}}, RowCount: 1,
	}
	return cells.Response{Results: []cells.Result{{
		Verdict: cells.Single, Native: &cells.Output{Engine: "Echo", Rows: rows},
		LineCount: 1, Lines: []cells.Line{{DuckDB: -1}},
	}}}, nil
}

// The second exercise's solution, on line 20 of its lesson, is at fault.
const exercises = "## E\n\n<!-- exercise id=e -->\n\nTask.\n\n> **Hint.** Look up.\n\n```sql solution\nSELECT 7\n```\n" +
	"## F\n\n<!-- exercise id=f -->\n\nTask.\n```sql solution\nSELECT oops\n```\n"

func newSite(t *testing.T, run runnerFunc) http.Handler {
	t.Helper()
	course, err := lessons.Load(fstest.MapFS{
		"README.md": {Data: []byte("# Course\n\n## Part\n\n1. [One](one.md): first.\n2. [Two](two.md): second.\n")},
		"one.md":    {Data: []byte("# One\n\n[pets](pets.csv)\n\n```sql id=a\nSELECT 1\n```\n\n```sql id=b\nSELECT 2\n```\n")},
		"two.md":    {Data: []byte("# Two\n\n" + exercises)},
		"pets.csv":  {Data: []byte("name,age\nRex,3\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return web.New(web.Config{Course: course, Runner: run, Store: openStore(t), Hosts: []string{"teacher.test"}, Log: slog.New(slog.DiscardHandler)})
}

func newRequest(method, path, body string) *http.Request {
	return httptest.NewRequestWithContext(context.Background(), method, "http://localhost:8080"+path, strings.NewReader(body))
}

func serve(site http.Handler, request *http.Request) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	site.ServeHTTP(recorder, request)
	return recorder
}

func get(site http.Handler, path string) string {
	return serve(site, newRequest(http.MethodGet, path, "")).Body.String()
}

func TestStatusAndWords(t *testing.T) {
	site := newSite(t, echo)
	const page, data = "text/html; charset=utf-8", "application/json"
	for _, c := range []struct {
		method, path, body string
		status             int
		contentType, words string
	}{
		{"GET", "/", "", 200, page, `href="/lessons/two"`},
		{"HEAD", "/", "", 200, page, ""},
		{"GET", "/lessons/one", "", 200, page, "ran SELECT 2"},
		{"GET", "/lessons/one", "", 200, page, "Rex"},
		{"GET", "/lessons/one", "", 200, page, `href="/lessons/two" rel="next"`},
		{"GET", "/lessons/two", "", 200, page, `href="/lessons/one" rel="prev"`},
		{"GET", "/lessons/three", "", 404, page, "no lesson named"},
		{"GET", "/%3Cb%3E", "", 404, page, "nothing at /&lt;b&gt;"},
		{"GET", "/static/" + static.Version() + "/js", "", 404, page, "Page not found"},
		{"GET", "/static/" + static.Version() + "/static.go", "", 404, page, "Page not found"},
		{"GET", "/lessons/two", "", 200, page, "two.md:20"},
		{"GET", "/lessons/two.md", "", 302, page, `href="/lessons/two"`},
		{"GET", "/functions", "", 200, page, `href="/functions/lag"`},
		{"GET", "/functions/nothing", "", 404, page, "no function named"},
		{"GET", "/search", "", 200, page, "Look for a word"},
		{"GET", "/search?q=" + strings.Repeat("x", 201), "", 400, page, "200 characters"},
		{"POST", "/functions/lag/cells/example", `{"source": "x"}`, 200, page, "ran x"},
		{"POST", "/lessons/two/cells/e", `{"source": "x"}`, 200, page, "ran x"},
		{"POST", "/lessons/two/exercises/e/hints/1", "", 200, page, "Look up."},
		{"POST", "/lessons/two/exercises/e/hints/0", "", 404, data, "no such hint"},
		{"POST", "/lessons/two/exercises/e/hints/2", "", 404, data, "no such hint"},
		{"POST", "/api/grade", `{"source": "x"}`, 400, data, "their ids"},
		{"POST", "/api/grade", `{"lesson": "two", "exercise": "e"}`, 400, data, `has no \"source\"`},
		{"POST", "/api/grade", `{"lesson": "two", "exercise": "e", "source": "x", "language": "cobol"}`, 400, data, "cobol"},
		{"POST", "/api/grade", `{"lesson": "two", "exercise": "g", "source": "x"}`, 404, data, "no exercise named"},
		{"POST", "/api/grade", `{"lesson": "two", "exercise": "f", "source": "x"}`, 422, data, "two.md:20"},
		{"GET", "/api/run", "", 405, data, "takes POST"},
		{"POST", "/lessons/one/cells/b", `{"source": "x"}`, 200, page, "ran x"},
		{"POST", "/lessons/one/cells/c", `{"source": "x"}`, 404, data, "no longer has this cell"},
		{"POST", "/api/run", `{"language": "sql", "source": "x", "engine": "both"}`, 200, data, `"rows":[["ran x"]]`},
		{"POST", "/api/run", `{"source": ""}`, 200, data, `"results"`},
		{"POST", "/api/run", ``, 400, data, "it is empty"},
		{"POST", "/api/run", `SELECT 1`, 400, data, "must be a JSON object"},
		{"POST", "/api/run", `[]`, 400, data, "it is a JSON array"},
		{"POST", "/api/run", `{}`, 400, data, `has no \"source\"`},
		{"POST", "/api/run", `{"source": 1}`, 400, data, `but: \"source\" cannot be a JSON number`},
		{"POST", "/api/run", `{"source": "x"} {}`, 400, data, "more follows"},
		{"POST", "/api/run", `{"source": "x", "engine": "oracle"}`, 400, data, "oracle"},
		{"POST", "/api/run", `{"source": "x", "language": "cobol"}`, 400, data, "cobol"},
		{"POST", "/api/run", `{"source": "x", "page": {"offset": -1}}`, 400, data, "before the first row"},
		{"POST", "/api/run", `{"source": "x", "page": {"all": true}}`, 400, data, "unknown field"},
		{"POST", "/api/run", `{"source": "x", "tables": [{"name": "t", "path": "t.csv"}]}`, 400, data, "unknown field"},
		{"POST", "/api/run", `{"source": "x", "lesson": "three"}`, 404, data, "no lesson named"},
		{"POST", "/api/run", `{"source": "` + strings.Repeat("x", web.MaxRequestBytes) + `"}`, 413, data, "4 MiB"},
	} {
		request := newRequest(c.method, c.path, c.body)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded") // as curl -d sends
		got := serve(site, request)
		if got.Code != c.status || got.Header().Get("Content-Type") != c.contentType || !strings.Contains(got.Body.String(), c.words) {
			t.Errorf("%s %s %.60s: got %d %.300s, want %d with %s", c.method, c.path, c.body, got.Code, got.Body, c.status, c.words)
		}
		if policy := got.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s %s: the policy is %q", c.method, c.path, policy)
		}
	}
}

func TestRequestReachesTheRunner(t *testing.T) {
	var got cells.Request
	site := newSite(t, func(ctx context.Context, request cells.Request) (cells.Response, error) {
		got = request
		return echo(ctx, request)
	})
	const fields = `"source": "x", "above": ["edited"], "engine": "native", "all_ranks": true, "extras": "quick",
		"ask": {"row": 3, "name": "age"}, "page": {"result": 1, "step": 2, "offset": 50, "turn": true}`
	pets := []cells.Table{{Name: "pets", File: "pets.csv", CSV: "name,age\nRex,3\n"}}
	for _, c := range []struct {
		path, body string
		tables     []cells.Table
	}{
		{"/lessons/one/cells/b", "{" + fields + "}", pets},
		{"/api/run", `{"lesson": "one", ` + fields + "}", pets},
		{"/api/run", "{" + fields + "}", nil},
	} {
		got = cells.Request{}
		serve(site, newRequest(http.MethodPost, c.path, c.body))
		want := cells.Request{
			Tables: c.tables, Above: []cells.Cell{{Source: "edited"}}, Source: "x", Engine: cells.Native,
			AllRanks: true, Page: cells.Page{Result: 1, Step: 2, Offset: 50, Turn: true},
			Extras: cells.QuickExtras, Ask: &cells.Ask{Question: engine.Question{Row: 3}, Name: "age"},
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s %s:\n got %+v\nwant %+v", c.path, c.body, got, want)
		}
	}
}

func TestCellsAboveMayBeInEitherLanguage(t *testing.T) {
	var got cells.Request
	site := newSite(t, func(ctx context.Context, request cells.Request) (cells.Response, error) {
		got = request
		return echo(ctx, request)
	})
	serve(site, newRequest(http.MethodPost, "/api/run", `{"language": "pyspark", "source": "c", "above": ["a", {"dialect": "spark", "source": "b"}]}`))
	want := []cells.Cell{{Language: cells.PySpark, Source: "a"}, {Dialect: cells.SparkDialect, Source: "b"}}
	if got.Language != cells.PySpark || !reflect.DeepEqual(got.Above, want) {
		t.Errorf("got %+v", got)
	}
	for _, above := range []string{`1`, `{"sauce": "a"}`, `{"language": "cobol"}`, `{"dialect": "oracle"}`} {
		for _, path := range []string{"/api/run", "/lessons/one/cells/a/inspect"} {
			if answer := serve(site, newRequest(http.MethodPost, path, `{"source": "", "above": [`+above+`]}`)); answer.Code != http.StatusBadRequest {
				t.Errorf("%s with %s: got %d", path, above, answer.Code)
			}
		}
	}
}

func TestForeignHostsAreRefused(t *testing.T) {
	site := newSite(t, echo)
	const loopback, network = "127.0.0.1", "192.0.2.7"
	for _, c := range []struct {
		host, listener string
		status         int
	}{
		{"localhost:8080", loopback, 200},
		{"LOCALHOST", loopback, 200},
		{"127.0.0.1:8080", loopback, 200},
		{"[::1]:8080", loopback, 200},
		{"teacher.test:8080", network, 200},
		{"192.0.2.7:8080", network, 200},
		{"192.0.2.7:8080", loopback, 403},
		{"other.test", network, 403},
		{"localhost.other.test", loopback, 403},
		{"127.0.0.1.other.test:8080", loopback, 403},
		{"", loopback, 403},
	} {
		request := newRequest(http.MethodGet, "/", "")
		request.Host = c.host
		local := &net.TCPAddr{IP: net.ParseIP(c.listener)}
		got := serve(site, request.WithContext(context.WithValue(t.Context(), http.LocalAddrContextKey, local)))
		if listed := strings.Contains(got.Body.String(), "/lessons/one"); got.Code != c.status || listed != (c.status == 200) {
			t.Errorf("Host %q on %s: got %d (course listed: %v), want %d", c.host, c.listener, got.Code, listed, c.status)
		}
	}
}

func TestCrossOriginWritesAreRefused(t *testing.T) {
	var ran bool
	site := newSite(t, func(ctx context.Context, request cells.Request) (cells.Response, error) {
		ran = true
		return echo(ctx, request)
	})
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Origin", "http://localhost:8080", 200},
		{"Sec-Fetch-Site", "same-origin", 200},
		{"Origin", "http://localhost:9090", 403},
		{"Origin", "https://other.test", 403},
		{"Origin", "null", 403},
		{"Sec-Fetch-Site", "same-site", 403},
		{"Sec-Fetch-Site", "cross-site", 403},
	} {
		for _, path := range []string{"/api/run", "/lessons/one/cells/a"} {
			ran = false
			request := newRequest(http.MethodPost, path, `{"source": "x"}`)
			request.Header.Set(c.header, c.value)
			if got := serve(site, request); got.Code != c.status || ran != (c.status == 200) {
				t.Errorf("%s with %s: %s: got %d (ran: %v), want %d", path, c.header, c.value, got.Code, ran, c.status)
			}
		}
	}
}

func TestOpeningResultsAreKeptOnlyOnceTheyAreSound(t *testing.T) {
	var runs atomic.Int32
	var answer runnerFunc
	site := newSite(t, func(ctx context.Context, request cells.Request) (cells.Response, error) {
		runs.Add(1)
		return answer(ctx, request)
	})
	for i, step := range []struct {
		answer runnerFunc
		words  string
		runs   int32
	}{
		{failing, "could not run this cell", 2},
		{func(context.Context, cells.Request) (cells.Response, error) {
			return cells.Failure(cells.Both, diag.Limit, "Too slow."), nil
		}, "Too slow.", 2},
		{echo, "ran SELECT 1", 2},
		{failing, "ran SELECT 1", 0},
	} {
		answer = step.answer
		if page := get(site, "/lessons/one"); !strings.Contains(page, step.words) {
			t.Errorf("step %d: the page lacks %q", i, step.words)
		}
		if got := runs.Swap(0); got != step.runs {
			t.Errorf("step %d: %d runs, want %d", i, got, step.runs)
		}
	}
}

func failing(context.Context, cells.Request) (cells.Response, error) {
	return cells.Response{}, errors.New("private detail")
}

func TestServerFailureKeepsItsDetailsInTheLog(t *testing.T) {
	got := serve(newSite(t, failing), newRequest(http.MethodPost, "/api/run", `{"source": "x"}`))
	var body struct{ Error struct{ Message string } }
	if err := json.Unmarshal(got.Body.Bytes(), &body); err != nil {
		t.Fatal(err)
	}
	if got.Code != 500 || body.Error.Message == "" || strings.Contains(body.Error.Message, "private") {
		t.Errorf("got %d %s", got.Code, got.Body)
	}
}

func TestBusyServerSaysWhenToComeBack(t *testing.T) {
	site := newSite(t, func(context.Context, cells.Request) (cells.Response, error) {
		return cells.Response{}, worker.ErrBusy
	})
	got := serve(site, newRequest(http.MethodPost, "/api/run", `{"source": "x"}`))
	if got.Code != 503 || got.Header().Get("Retry-After") == "" || !strings.Contains(got.Body.String(), worker.ErrBusy.Error()) {
		t.Errorf("got %d %v %s", got.Code, got.Header(), got.Body)
	}
}

func TestClosingTheRequestCancelsTheRun(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	cancelled := make(chan struct{})
	server := httptest.NewServer(newSite(t, func(ctx context.Context, _ cells.Request) (cells.Response, error) {
		hangUp()
		<-ctx.Done()
		close(cancelled)
		return cells.Response{}, ctx.Err()
	}))
	defer server.Close()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/api/run", strings.NewReader(`{"source": "x"}`))
	if err != nil {
		t.Fatal(err)
	}
	if response, err := server.Client().Do(request); err == nil {
		_ = response.Body.Close()
		t.Fatalf("the request was answered: %s", response.Status)
	}
	<-cancelled
}

func TestEveryAssetIsLinkedAndCachedForGood(t *testing.T) {
	site := newSite(t, echo)
	notebook := (&visitor{T: t, site: site}).post("/lessons/one/copy", "{}", http.StatusCreated, "url")
	page := get(site, "/lessons/one") + get(site, "/work") + get(site, "/notebooks") + get(site, notebook)
	class := openSchool(t, web.Config{}, false)
	for _, path := range []string{"/join", "/class", "/present/one", "/present/one/notes"} {
		page += class.expect(http.StatusOK, class.instructor(), "GET", path, "")
	}
	prefix := "/static/" + static.Version() + "/"
	for _, link := range regexp.MustCompile(`/static/[^"]+`).FindAllString(page, -1) {
		got := serve(site, newRequest(http.MethodGet, link, ""))
		want, err := static.Files.ReadFile(strings.TrimPrefix(link, prefix))
		if err != nil || got.Body.String() != string(want) || !strings.Contains(got.Header().Get("Cache-Control"), "immutable") {
			t.Errorf("%s: status %d, headers %v, error %v", link, got.Code, got.Header(), err)
		}
	}
	files, err := fs.Glob(static.Files, "*/*")
	if err != nil {
		t.Fatal(err)
	}
	exported := get(site, "/api"+notebook+"/export/html")
	for _, name := range files {
		content, _ := static.Files.ReadFile(name)
		if !strings.Contains(page, prefix+name) && !strings.Contains(exported, string(content)) {
			t.Errorf("no page names or holds %s", name)
		}
	}
}
