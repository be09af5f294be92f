package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/table"
)

// bench is both engines, with a suite's table.
type bench struct {
	session     cells.Session
	closeDuckDB func()
	catalog     engine.Catalog
}

// newBench has DuckDB make the table.
func newBench(ctx context.Context, s suite) (*bench, error) {
	db, err := duck.New()
	if err != nil {
		return nil, err
	}
	b := &bench{session: db.Open()}
	b.closeDuckDB = sync.OnceFunc(func() {
		b.session.Close()
		db.Close()
	})
	create := cells.PlainQuery(s.table)
	create.Target = "events"
	if _, err := b.session.Run(ctx, create); err != nil {
		b.closeDuckDB()
		return nil, err
	}
	return b, nil
}

// copyTable gives the native engine the table.
func (b *bench) copyTable(ctx context.Context) error {
	events, err := b.session.Run(ctx, cells.PlainQuery("FROM events"))
	if err == nil {
		b.catalog = b.catalog.With("events", events.Table)
	}
	return err
}

// bestTimes runs a query on each engine in turn, so that both meet the machine in the same mood. It checks every native answer.
func (b *bench) bestTimes(ctx context.Context, q query, runs int) (reference, native time.Duration, err error) {
	reference, native = math.MaxInt64, math.MaxInt64
	for range runs {
		runtime.GC() // the last check's garbage is neither engine's
		want, err := b.session.Run(ctx, cells.PlainQuery(q.sql))
		if err != nil {
			return 0, 0, fmt.Errorf("DuckDB: %w", err)
		}
		runtime.GC()
		start := time.Now()
		result, err := engine.Exec(ctx, b.catalog, q.sql)
		if reference, native = min(reference, want.Elapsed), min(native, time.Since(start)); err == nil {
			err = check(result, want.Table)
		}
		if err != nil {
			return 0, 0, err
		}
	}
	return reference, native, nil
}

func check(result *engine.Result, want *table.Table) error {
	if result.Table == nil || want == nil {
		return errors.New("it is not a query")
	}
	if !compare.Tables(result.Table, want, compare.Options{Runs: result.OrderRuns()}).Same() {
		return fmt.Errorf("got %s, but DuckDB gives %s", firstRow(result.Table), firstRow(want))
	}
	return nil
}

func firstRow(t *table.Table) string {
	var values []string
	for i := 0; t.Len() > 0 && i < len(t.Columns); i++ {
		values = append(values, t.Columns[i].String(0)+" "+t.Columns[i].Type().String())
	}
	return fmt.Sprintf("(%s) as the first of %d rows", strings.Join(values, ", "), t.Len())
}
