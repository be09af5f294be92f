package web_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/web"
)

const testCluster = "cluster.test:15002"

// waysToTheCluster are the routes that can carry the engine Spark, each with a body.
var waysToTheCluster = [][2]string{
	{"/api/run", `{"source": "SELECT 1", "engine": "spark"}`},
	{"/api/run", `{"source": "SELECT 1", "engine": "spark", "download": "csv"}`},
	{"/api/run", `{"source": "SELECT 1", "engine": "spark", "sample": true}`},
	{"/lessons/one/cells/a", `{"source": "SELECT 1", "engine": "spark"}`},
	{"/lessons/one/cells/a", `{"source": "SELECT 1", "engine": "spark", "translate": true}`},
	{"/lessons/one/cells/a", `{"source": "SELECT 1", "engine": "spark", "download": "parquet"}`},
	{"/api/cluster/tables", `{}`},
	{"/api/cluster/columns", `{"name": ["t"]}`},
	{"/cluster/tables", `{}`},
	{"/cluster/columns", `{"name": ["t"]}`},
}

// pretendCluster counts the requests for Spark, reports progress on them, and fails them.
func pretendCluster(reached *atomic.Int32) runnerFunc {
	return func(ctx context.Context, request cells.Request) (cells.Response, error) {
		switch {
		case request.Inspect != "":
			return cells.Response{Inspection: &cells.Inspection{}}, nil
		case request.Engine != cells.Spark:
			return echo(ctx, request)
		}
		reached.Add(1)
		cells.ReportProgress(ctx, cells.Progress{Done: 0.25})
		return cells.Failure(cells.Spark, "limit", "The cluster was reached."), nil
	}
}

func TestOnlyTheInstructorReachesTheCluster(t *testing.T) {
	var reached atomic.Int32
	s := openSchool(t, web.Config{Runner: pretendCluster(&reached), Cluster: testCluster}, false)
	learner, instructor := s.learner(), s.instructor()
	for _, way := range waysToTheCluster {
		s.expect(http.StatusForbidden, learner, http.MethodPost, way[0], way[1])
		s.expect(http.StatusForbidden, jar{}, http.MethodPost, way[0], way[1], "Authorization", "Bearer "+s.Door.Code())
	}
	s.expect(http.StatusForbidden, learner, http.MethodPost, "/api/class/stage", `{"engine": "spark"}`)
	if reached.Load() != 0 {
		t.Fatalf("%d of the learners' requests reached the cluster", reached.Load())
	}
	for _, way := range waysToTheCluster {
		if answer := s.ask(instructor, http.MethodPost, way[0], way[1]).Body.String(); reached.Swap(0) != 1 {
			t.Errorf("the instructor's %s %s did not reach the cluster: %.200s", way[0], way[1], answer)
		}
	}
	for _, c := range []struct{ method, path, body, words string }{
		{http.MethodGet, "/lessons/one", "", `<option value="spark">Native`},
		{http.MethodPost, "/lessons/one/cells/a/tables", "{}", testCluster},
	} {
		if !strings.Contains(s.expect(http.StatusOK, instructor, c.method, c.path, c.body), c.words) {
			t.Errorf("the instructor's %s lacks %s", c.path, c.words)
		}
		if strings.Contains(s.expect(http.StatusOK, learner, c.method, c.path, c.body), c.words) {
			t.Errorf("a learner's %s has %s", c.path, c.words)
		}
	}
}

func TestNoVisitorOfASharedServerReachesTheCluster(t *testing.T) {
	var reached atomic.Int32
	config := openSchool(t, web.Config{Runner: pretendCluster(&reached), Cluster: testCluster}, false).Config
	config.Door, config.Room = nil, nil
	own := web.New(config)
	config.Shared = true
	for _, way := range waysToTheCluster {
		proxied := newRequest(http.MethodPost, way[0], way[1])
		proxied.Header.Set("X-Forwarded-For", "192.0.2.1")
		if shared, behind := serve(web.New(config), newRequest(http.MethodPost, way[0], way[1])).Code, serve(own, proxied).Code; shared != http.StatusForbidden || behind != http.StatusForbidden {
			t.Errorf("%s %s gave %d on a shared server, and %d through a proxy", way[0], way[1], shared, behind)
		}
	}
	if reached.Load() != 0 {
		t.Errorf("%d requests reached the cluster", reached.Load())
	}
}

func TestTheStageRunsOnTheClusterAsTheInstructor(t *testing.T) {
	c := newClassroom(t)
	c.instructor().gets(http.StatusNoContent, "POST /api/class/stage", sumStage(`,"revealed":true,"engine":"spark"`))
	c.learner().follow()("result", "The cluster was reached.")
}

func TestWithoutAClusterThereIsNoSuchEngine(t *testing.T) {
	site := newSite(t, echo)
	if strings.Contains(get(site, "/lessons/one"), `<option value="spark">Native`) {
		t.Error("the page offers Spark")
	}
	answer := serve(site, newRequest(http.MethodPost, "/api/run", waysToTheCluster[0][1]))
	if answer.Code != http.StatusBadRequest || !strings.Contains(answer.Body.String(), "--spark") {
		t.Errorf("got %d %s", answer.Code, answer.Body)
	}
}

func TestProgressComesBeforeTheAnswer(t *testing.T) {
	s := openSchool(t, web.Config{Runner: pretendCluster(new(atomic.Int32)), Cluster: testCluster}, false)
	stream := func(cookies jar) []string {
		return strings.Split(strings.TrimSpace(s.expect(http.StatusOK, cookies, http.MethodPost, "/api/run", waysToTheCluster[0][1], "Accept", "application/x-ndjson")), "\n")
	}
	if lines := stream(s.instructor()); len(lines) != 2 || !strings.Contains(lines[0], `"done":0.25`) || !strings.Contains(lines[1], `"status":200`) {
		t.Errorf("the instructor got %q", lines)
	}
	if lines := stream(s.learner()); len(lines) != 1 || !strings.Contains(lines[0], `"status":403`) {
		t.Errorf("a learner got %q", lines)
	}
}
