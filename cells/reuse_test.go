package cells_test

import (
	"context"
	"fmt"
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

func newCounting(t *testing.T) *counting {
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return &counting{Reference: db}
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
	reference, nativeRuns := newCounting(t), 0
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

func TestTheCellsOfALongNotebookAreReplayedOnce(t *testing.T) {
	reference := newCounting(t)
	runner := cells.NewRunner(reference)
	request := cells.Request{Source: "SELECT sum(i) FROM t", Above: []cells.Cell{{Source: "CREATE TABLE t (i INTEGER)"}}}
	for i := range 300 {
		request.Above = append(request.Above, cells.Cell{Source: fmt.Sprintf("INSERT INTO t VALUES (%d)", i)}, cells.Cell{Source: "FROM t"})
	}
	only(t, runner, request)
	reference.runs = 0
	if got := *only(t, runner, request).Native.Values[0][0]; got != "44850" || reference.runs != 1 {
		t.Errorf("got %s, from %d statements", got, reference.runs)
	}
}
