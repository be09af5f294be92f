package crosscheck

import (
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// Joins, subqueries and functions have ways that only many rows take: numbered keys, a table of days, shared constants.

const everydayTable = `SELECT i AS id,
  CASE WHEN hash(i, 1) % 9 > 0 THEN (hash(i, 2) % 200)::INTEGER - 50 END AS near,
  CASE WHEN hash(i, 3) % 9 > 0 THEN (hash(hash(i, 4) % 90)::HUGEINT - 9223372036854775808)::BIGINT END AS far,
  CASE WHEN hash(i, 5) % 9 > 0 THEN repeat('é', (hash(i, 6) % 60)::INTEGER) || i % 3 END AS word,
  CASE WHEN hash(i, 7) % 9 > 0 THEN TIMESTAMP '1969-12-20' + to_minutes((hash(i, 8) % 110000)::BIGINT) END AS ts,
  CASE WHEN i = 599 THEN DATE 'infinity' WHEN hash(i, 9) % 9 > 0 THEN DATE '2024-01-25' + (hash(i, 10) % 40)::INTEGER END AS day,
  CASE WHEN hash(i, 11) % 9 > 0 THEN ((hash(i, 12) % 4000)::INTEGER * 0.005 - 10)::DECIMAL(6, 3) END AS price
FROM range(600) t(i)`

// Each pattern is run with each of its words in place of the $.
var everydayCases = []struct{ pattern, words string }{
	{"SELECT id, $(ts), $(day) FROM t", "year|week|dayofweek|hour|minute|dayname|last_day|epoch"},
	{"SELECT id, date_trunc('$', ts), date_trunc('$', day), date_diff('$', ts, day), date_diff('$', DATE '2024-02-01', day) FROM t", "year|quarter|month|week|day|hour"},
	{"SELECT id, date_diff('$', ts, TIMESTAMP '1970-01-02 03:04:05'), time_bucket(INTERVAL 7 $, ts) FROM t", "minute|hour|day|month"},
	{"SELECT id, greatest($), least($) FROM t", "near, 50|near, far, NULL|price / 3, near, CASE WHEN id % 4 = 0 THEN 'NaN'::DOUBLE END"},
	{"SELECT id, round(price / (id % 9), $) FROM t", "2|-1|400|-400|near % 3"},
	{"SELECT id, EXISTS (FROM t WHERE $ = a.$ AND id < 30) FROM t a", "near|far|word"},
	{"SELECT id, (SELECT count(*) FROM t WHERE id = a.id % 5 AND $) FROM t a", "near > 0|false|near > 0 AND far < a.far"},
	{"SELECT id, strftime(ts, '$'), strftime(day, '$'), day::VARCHAR FROM t", "%Y-%m-%d|%a %-d %b|%x %H|%c|%p"},
	{"SELECT id, ts + INTERVAL '$', ts - INTERVAL '$', day + INTERVAL '$' FROM t", "1 month|-13 months 2 days 5 hours"},
	{"SELECT id, $ FROM t", "round(price)|round(price, 2)|round(price, 5)|round(price, -1)|trunc(price, 1)|floor(price)|ceil(price)|price::DECIMAL(5, 2)|price::INTEGER"},
	{"SELECT id, concat_ws('$', word, near, word, price), concat(word, '$', ts) FROM t", "|, "},
	{"SELECT id, CASE WHEN id % 5 = 0 THEN NULL WHEN id % 3 = 0 THEN $ WHEN id = 7 THEN $ END, coalesce(CASE WHEN id > 99 THEN $ END, $) FROM t", "near|price / 3|word|[near]|far::HUGEINT * id"},
	{"SELECT a.id, b.id FROM t a FULL JOIN t b ON a.$ = b.$ AND a.id % 2 = b.id % 2", "near|far|word"},
	{"SELECT a.id, b.id FROM t a LEFT JOIN t b ON a.$ IS NOT DISTINCT FROM b.$", "id|near|far|word"},
	{"SELECT a.id, b.id FROM t a JOIN t b ON a.$ = b.$ AND b.price BETWEEN a.price - 2 AND a.near", "near|far"},
	{"SELECT a.id FROM t a $ JOIN t b ON a.near = b.near + 90", "SEMI|ANTI"},
	{"SELECT a.id FROM t a $ JOIN t b ON a.far = b.far AND (a.id + b.id) % 11 = 0", "SEMI|ANTI"},
	{"SELECT id, $ IN (SELECT $ FROM t WHERE id < 40), $ > ANY (SELECT $ FROM t WHERE id < 9 AND $ IS NOT NULL) FROM t", "id|near|far|word"},
	{"SELECT id, (SELECT sum(price) FROM t WHERE $ = a.$), (SELECT id FROM t WHERE $ = a.$ ORDER BY id LIMIT 1) FROM t a", "near|far|word"},
	{"SELECT sum(a.id * b.id) FROM t a, t b WHERE b.id < $", "1|70"},
}

func TestEverydaySQLOnManyRowsGivesDuckDBsAnswer(t *testing.T) {
	t.Parallel()
	db := startDuckDB(t)
	rows, err := runDuckDB(t, db, engine.Catalog{}, everydayTable)
	if err != nil {
		t.Fatal(err)
	}
	catalog := engine.Catalog{}.With("t", rows)
	for _, c := range everydayCases {
		for word := range strings.SplitSeq(c.words, "|") {
			sql := strings.ReplaceAll(c.pattern, "$", word)
			want, err := runDuckDB(t, db, catalog, sql)
			if err != nil {
				t.Fatal(sql, err)
			}
			for _, grain := range []int{0, 8, 256} {
				statement, err := engine.Prepare(catalog, sql, diag.Span{End: len(sql)}, engine.Options{Grain: grain})
				if err != nil {
					t.Fatal(sql, err)
				}
				if result, err := statement.Run(t.Context()); err != nil || !compare.Tables(result.Table, want, compare.Options{}).Same() {
					t.Errorf("grain %d: not DuckDB's answer (%v)\n%s", grain, err, sql)
				}
			}
		}
	}
}
