package engine_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// fuse is a context that is cancelled once it has been asked so many times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// Wherever a cancellation falls, a query gives that error or its right answer. The answers are DuckDB's.
func TestCancellingAtAnyMoment(t *testing.T) {
	made, err := engine.Exec(t.Context(), engine.Catalog{},
		`CREATE TABLE t AS SELECT i, i % 7 AS g, i * 7919 % 1009 * 1000003 AS k, i % 2 * 1000003 AS tied, 'n' || i * 31 % 500 AS s FROM range(1000) r(i)`)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ sql, want string }{
		{`SELECT sum(i) FROM (FROM t QUALIFY rank() OVER (PARTITION BY i % 13 ORDER BY tied) = 1)`, "249500"},
		{`SELECT i FROM t ORDER BY tied, k LIMIT 1 OFFSET 200`, "980"},
		{`SELECT sum(i * r) FROM (SELECT i, row_number() OVER (PARTITION BY g ORDER BY s, k) AS r FROM t)`, "36157348"},
		{`SELECT sum(i * n) FROM (SELECT i, sum(k) OVER (PARTITION BY s) AS n FROM t)`, "503600210796100"},
		{`SELECT sum(i * n) FROM (SELECT i, count(DISTINCT s) OVER (ORDER BY k RANGE 90000000 PRECEDING) AS n FROM t)`, "42581629"},
		{`SELECT sum(m * n) FROM (SELECT median(i)::INT AS m, count(*) AS n FROM t GROUP BY s)`, "499500"},
		{`SELECT sum(a.i * b.i) FROM t a JOIN t b ON a.s = b.s AND a.k < b.k`, "103916750"},
		{`SELECT sum(i) FROM t WHERE k IN (SELECT k FROM t WHERE g = 3)`, "71500"},
		{`SELECT 'n77' IN (SELECT s FROM t)`, "true"},
		{`SELECT count(*) FROM (SELECT s FROM t EXCEPT SELECT s FROM t WHERE g = 3)`, "357"},
	} {
		t.Run(test.sql, func(t *testing.T) {
			statement, err := engine.Prepare(made.Catalog, test.sql, diag.Span{End: len(test.sql)}, engine.Options{Grain: 64})
			if err != nil {
				t.Fatal(err)
			}
			for asked := int64(0); ; asked += 1 + asked/32 {
				ctx := &fuse{Context: t.Context()}
				ctx.left.Store(asked)
				result, err := statement.Run(ctx)
				if errors.Is(err, context.Canceled) {
					continue
				} else if err != nil {
					t.Fatalf("cancelled at check %d: %v", asked, err)
				}
				if got := result.Table.Columns[0].String(0); got != test.want {
					t.Fatalf("cancelled at check %d: got %s, want %s", asked, got, test.want)
				}
				if ctx.left.Load() >= 0 {
					return
				}
			}
		})
	}
}
