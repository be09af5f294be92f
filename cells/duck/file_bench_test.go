package duck

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	c "github.com/duckdb/duckdb-go-bindings"

	"github.com/windownotebook/window-notebook/cells"
)

// BenchmarkFirstResult times a file of a million rows up to its first page of both results,
// against a DuckDB that is not locked down reading and querying the file by itself.
func BenchmarkFirstResult(b *testing.B) {
	const rows = `SELECT i AS id, 'city-' || hash(i) % 1000 AS city, TIMESTAMP '2026-01-01' + to_seconds((hash(3 * i) % 30000000)::BIGINT) AS ts,
		(hash(7 * i) % 1000000 / 100)::DECIMAL(10, 2) AS amount, (i % 100)::INTEGER AS qty FROM range(1000000) r(i)`
	const query = "SELECT id, city, sum(amount) OVER (PARTITION BY city ORDER BY ts, id) AS total FROM "
	for _, format := range []string{"csv", "parquet", "json"} {
		b.Run(format, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "t."+format)
			timeUnlocked(b, "COPY ("+rows+") TO '"+path+"'")
			var alone, both time.Duration
			for b.Loop() {
				alone += timeUnlocked(b, query+"'"+path+"'")
				db, err := New()
				if err != nil {
					b.Fatal(err)
				}
				start := time.Now()
				response := cells.NewRunner(db).Run(b.Context(), cells.Request{Tables: []cells.Table{{Name: "t", Path: path}}, Source: query + "t", Extras: cells.QuickExtras})
				both += time.Since(start)
				if db.Close(); response.Results[0].Verdict != cells.Same {
					b.Fatal(response.Results[0].Summary)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(alone.Seconds()/float64(b.N), "alone-s")
			b.ReportMetric(both.Seconds()/float64(b.N), "both-s")
			b.ReportMetric(both.Seconds()/alone.Seconds(), "times")
		})
	}
}

func timeUnlocked(b *testing.B, sql string) time.Duration {
	var s session
	if c.Open("", &s.database) == c.StateError || c.Connect(s.database, &s.conn) == c.StateError {
		b.Fatal("DuckDB did not start")
	}
	defer s.stop()
	start := time.Now()
	if err := s.exec(context.Background(), sql); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}
