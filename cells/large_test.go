package cells_test

import (
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
)

// BenchmarkCrossCheck sets a whole cell with a million-row result beside DuckDB alone, which runs the query and has its vectors read.
func BenchmarkCrossCheck(b *testing.B) {
	const table = `CREATE TABLE t AS SELECT i AS id, (i * 7919 % 10007)::INTEGER AS who, 'city-' || i * 31 % 1009 AS city,
		TIMESTAMP '2026-01-01' + to_seconds(i * 104729 % 31536001) AS ts, (i * 15485863 % 1000003) / 100.0::DOUBLE AS amount FROM range(1000000) t(i)`
	db, err := duck.New()
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	alone, runner := db.Open(), newRunner(b)
	defer alone.Close()
	create := cells.PlainQuery(table)
	create.Target = "t"
	if _, err := alone.Run(b.Context(), create); err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct{ name, sql string }{
		{"narrow", "SELECT id, rank() OVER (PARTITION BY city ORDER BY amount) FROM t"},
		{"wide", "SELECT *, lag(amount) OVER w, count(*) OVER w FROM t WINDOW w AS (PARTITION BY who ORDER BY ts, id)"},
		{"rounded", "SELECT *, avg(amount) OVER (PARTITION BY who ORDER BY ts, id ROWS 9 PRECEDING) FROM t"},
		{"share", "SELECT id, amount / sum(amount) OVER (PARTITION BY city) FROM t"},
		{"ordered", "SELECT *, sum(amount) OVER (PARTITION BY city ORDER BY id) FROM t ORDER BY city, id"},
	} {
		b.Run(c.name, func(b *testing.B) {
			request := cells.Request{Above: []cells.Cell{{Source: table}}, Source: c.sql, Extras: cells.QuickExtras}
			runner.Run(b.Context(), request)
			var duckDB, cell time.Duration
			for b.Loop() {
				start := time.Now()
				if _, err := alone.Run(b.Context(), cells.PlainQuery(c.sql)); err != nil {
					b.Fatal(err)
				}
				duckDB, start = duckDB+time.Since(start), time.Now()
				if result := runner.Run(b.Context(), request).Results[0]; result.Verdict != cells.Same {
					b.Fatal(result.Summary)
				}
				cell += time.Since(start)
			}
			b.ReportMetric(cell.Seconds()*1000/float64(b.N), "ms/cell")
			b.ReportMetric(float64(cell)/float64(duckDB), "x-DuckDB")
		})
	}
}
