package cells_test

import (
	"context"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/engine/table"
)

// counting is a reference engine that counts the statements that it runs.
type counting struct {
	cells.Reference
	cells.Session
	runs int
}

func (c *counting) Open() cells.Session {
	c.Session = c.Reference.Open()
	return c
}

func (c *counting) Run(ctx context.Context, statement cells.Statement) (cells.Answer, error) {
	c.runs++
	return c.Session.Run(ctx, statement)
}

func TestPagingAndExplainingRunNeitherEngineAgain(t *testing.T) {
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	reference, nativeRuns := &counting{Reference: db}, 0
	runner := cells.NewRunner(reference)
	runner.Spoil(func(result *table.Table) *table.Table {
		nativeRuns++
		return result
	})
	request := cells.Request{Source: "SELECT i, sum(i) OVER (ORDER BY i) AS total FROM range(200) t(i) ORDER BY i"}
	only(t, runner, request)
	request.Page = cells.Page{Offset: 100, Turn: true}
	if got := *only(t, runner, request).DuckDB.Values[0][1]; got != "5050" {
		t.Errorf("the page starts with %s", got)
	}
	request.Ask = &cells.Ask{Name: "total", Chart: true}
	explained(t, runner, request)
	if nativeRuns != 1 || reference.runs != 1 {
		t.Errorf("the native engine ran %d times and DuckDB %d", nativeRuns, reference.runs)
	}
}
