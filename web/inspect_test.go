package web_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/worker"
	"github.com/windownotebook/window-notebook/engine/diag"
)

func TestInspectionWithoutAnAnswer(t *testing.T) {
	stopped := cells.Failure(cells.Both, diag.Limit, "It took too long.")
	for _, c := range []struct {
		path, body string
		err        error
		status     int
		words      string
	}{
		{"one/cells/a/inspect", `{"source": "x"}`, worker.ErrBusy, http.StatusNoContent, ""},
		{"one/cells/a/inspect", `{"source": "x"}`, nil, http.StatusNoContent, ""},
		{"one/cells/a/inspect", `{"tables": []}`, nil, http.StatusBadRequest, "tables"},
		{"none/cells/a/inspect", `{}`, nil, http.StatusNotFound, "none"},
		{"one/cells/a/tables", `{}`, worker.ErrBusy, http.StatusServiceUnavailable, "busy"},
		{"one/cells/a/tables", `{}`, nil, http.StatusUnprocessableEntity, "It took too long."},
	} {
		site := newSite(t, func(context.Context, cells.Request) (cells.Response, error) { return stopped, c.err })
		got := serve(site, newRequest(http.MethodPost, "/lessons/"+c.path, c.body))
		if got.Code != c.status || !strings.Contains(got.Body.String(), c.words) {
			t.Errorf("%s %s: got %d %s", c.path, c.body, got.Code, got.Body)
		}
	}
}

func TestFunctionsAreCacheable(t *testing.T) {
	site := newSite(t, echo)
	first := serve(site, newRequest(http.MethodGet, "/api/functions", ""))
	if body := first.Body.String(); !strings.Contains(body, `{"name":"ntile","kind":"window function","usage":"ntile(`) || strings.Contains(body, `"name":"+"`) {
		t.Errorf("got %.300s", body)
	}
	again := newRequest(http.MethodGet, "/api/functions", "")
	again.Header.Set("If-None-Match", first.Header().Get("ETag"))
	if got := serve(site, again); got.Code != http.StatusNotModified {
		t.Errorf("got %d", got.Code)
	}
}
