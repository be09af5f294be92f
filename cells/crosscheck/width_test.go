package crosscheck

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/engine"
)

// BenchmarkFrameWidth runs each kind of kernel over each kind of frame, narrow and then a hundred
// times as wide. A cost of rows times width would show as a "wide/narrow" of about 100.
// Per-row bounds cost the holistic kernels a root of the width, which shows as 10 to 20.
func BenchmarkFrameWidth(b *testing.B) {
	const rows, narrow, wide = 50_000, 100, 10_000
	created, err := engine.Exec(b.Context(), engine.Catalog{}, fmt.Sprintf(`CREATE TABLE t AS
		SELECT range AS id, range * 7919 %% 100003 AS n, n / 8 AS x, n::VARCHAR AS s, n %% 5 AS few, n * 1e20::HUGEINT AS h FROM range(%d)`, rows))
	if err != nil {
		b.Fatal(err)
	}
	frames := [][2]string{
		{"rows", "ORDER BY id ROWS BETWEEN $ PRECEDING AND $ FOLLOWING"},
		{"range", "ORDER BY x RANGE BETWEEN $ / 8 PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW"},
		{"groups", "ORDER BY id // ($ // 4) GROUPS BETWEEN 4 PRECEDING AND 4 FOLLOWING EXCLUDE TIES"},
		{"months", "ORDER BY TIMESTAMP '2024-01-01' + to_seconds(id * 2592000 // $) RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW"},
		{"per-row", "ORDER BY id ROWS BETWEEN n % $ PRECEDING AND n * n % $ FOLLOWING"},
		{"per-row-exclude", "ORDER BY id // ($ // 4) ROWS BETWEEN n % $ PRECEDING AND n * n % $ FOLLOWING EXCLUDE GROUP"},
	}
	calls := []string{
		"count(*)", "sum(n)", "sum(h)", "avg(x)", "product(x)", "bool_or(few = 0)", "max(s)", "arg_min(s, x)", "stddev(x)", "corr(x, id)",
		"median(x)", "quantile_disc(s, 0.9)", "mode(n)", "nth_value(s, 50)", "any_value(s ORDER BY x)", "rank(ORDER BY x)", "lag(s ORDER BY x)",
		"count(DISTINCT n)", "sum(DISTINCT x)", "median(DISTINCT x)", "list(DISTINCT few)", "string_agg(s) FILTER (WHERE id % 10000 = 0)",
	}
	for _, frame := range frames {
		for _, call := range calls {
			if ranksInFrame := strings.HasPrefix(call, "rank") || strings.HasPrefix(call, "lag"); ranksInFrame && strings.Contains(frame[1], "EXCLUDE") {
				continue
			}
			b.Run(frame[0]+"/"+call, func(b *testing.B) {
				var spent [2]time.Duration
				for b.Loop() {
					for i, width := range []int{narrow, wide} {
						start, over := time.Now(), strings.ReplaceAll(frame[1], "$", fmt.Sprint(width))
						if _, err := engine.Exec(b.Context(), created.Catalog, "SELECT "+call+" OVER ("+over+") FROM t"); err != nil {
							b.Fatal(err)
						}
						spent[i] += time.Since(start)
					}
				}
				b.ReportMetric(float64(spent[1])/float64(b.N*rows), "ns/wide-row")
				b.ReportMetric(float64(spent[1])/float64(spent[0]), "wide/narrow")
			})
		}
	}
}
