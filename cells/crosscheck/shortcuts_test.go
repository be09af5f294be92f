package crosscheck

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// The engine has ways round a sort that only larger tables take: heads, numbered groups, an order used twice, and pieces.

const shortcutTable = `SELECT i AS id, (hash(i, $SEED) % 7)::INTEGER AS g, (i // 400)::INTEGER AS clustered,
  CASE WHEN hash(i, $SEED + 1) % 9 > 0 THEN (hash(hash(i, $SEED + 2) % 12)::HUGEINT - 9223372036854775808)::BIGINT END AS wide,
  CASE WHEN hash(i, $SEED + 3) % 9 > 0 THEN 'a shared start ' || hash(i, $SEED + 4) % 5 END AS word,
  md5((hash(i, $SEED + 5) % 2000)::VARCHAR) AS digest,
  CASE WHEN hash(i, $SEED + 6) % 4 > 0 THEN (hash(i, $SEED + 7) % 300)::INTEGER - 100 END AS x,
  CASE WHEN hash(i, $SEED + 8) % 20 > 0 THEN hash(i, $SEED + 9) / 1e17 END::DOUBLE AS f,
  to_hours((hash(i, $SEED + 10) % 900)::INTEGER) AS span
FROM range(3000) t(i)`

// In a pattern, {name} is drawn once for the query and {a|b} anew each time.
var (
	shortcutWords = map[string][]string{
		"keys":  {"g", "wide", "word", "clustered", "g, word", "f > 90", "x"},
		"by":    {"", "PARTITION BY {keys}", "PARTITION BY {keys}"},
		"order": {"x", "x DESC NULLS FIRST", "f DESC", "digest", "span, word DESC", "wide, f", "id DESC"},
		"rank":  {"rank() OVER ({by} ORDER BY {order})", "dense_rank() OVER ({by} ORDER BY {order})", "row_number() OVER ({by} ORDER BY {order}, id)"},
		"top":   {"r <= {1|2|5}", "r = {1|3}", "r < 3", "4 > r", "r BETWEEN 2 AND 3", "x > 0 AND r::INTEGER <= 2", "r <= 0", "r >= 2", "r = 1 OR id = 7"},
		"total": {"sum(x)", "avg(f)", "count(x)", "min(digest)", "max(span)", "stddev_samp(f)", "sum(f) FILTER (WHERE x > 0)", "count(DISTINCT x)", "sum(wide)", "median(x)"},
	}
	shortcutPatterns = []string{
		"SELECT id, {rank} AS r FROM t QUALIFY {top}",
		"SELECT * FROM (SELECT id, x, upper(word) AS u, {rank} {AS|AS|AS|% 100 AS} r FROM t) WHERE {top}",
		"SELECT id, r, s, l FROM (SELECT id, {rank} AS r, {total} OVER ({by}) AS s, lead(x, {1|2|-1|5000}) OVER ({by} ORDER BY {order}, id) AS l FROM t) WHERE r <= 2",
		"SELECT id, x FROM t ORDER BY {order}, id LIMIT {0|1|7} OFFSET {0|3}",
		"SELECT id, {rank} AS r FROM t ORDER BY id DESC LIMIT 5",
		"SELECT {keys}, {total}, count(*) FROM t GROUP BY ALL",
		"SELECT count(s), min(s), max(s), sum(x) FROM (SELECT x, {total} OVER ({by}) AS s FROM t)",
		"SELECT g, count(s), min(s), sum(r) FROM (SELECT g, {total} OVER ({by}) AS s, {max(id)|count(*)} OVER (PARTITION BY g) * x AS r FROM t) GROUP BY g",
		"SELECT id, sum(step) OVER ({by} ORDER BY {order}, id {ASC|ASC|DESC}) FROM (SELECT *, x - lag(x) OVER ({by} ORDER BY {order}, id) AS step FROM t)",
		"SELECT * FROM (SELECT id, x, {avg(x)|max(x)|count(*)} OVER ({by}) AS s FROM t) WHERE {x > s|x < s AND id > 9|id >= 0}",
		"SELECT id, (SELECT {total} FROM t AS u WHERE u.g = t.g - 2 AND u.clustered = t.clustered) FROM t",
		"SELECT id, step FROM (SELECT id, f - lag(f) OVER ({by} ORDER BY {order}, id) AS step FROM t) WHERE step > 50",
	}
	placeholder = regexp.MustCompile(`\{[^{}]*\}`)
)

func drawShortcut(d dice) string {
	sql, drawn := pick(d, shortcutPatterns...), map[string]string{}
	for placeholder.MatchString(sql) {
		sql = placeholder.ReplaceAllStringFunc(sql, func(written string) string {
			name := strings.Trim(written, "{}")
			if shortcutWords[name] == nil {
				return pick(d, strings.Split(name, "|")...)
			}
			if _, known := drawn[name]; !known {
				drawn[name] = pick(d, shortcutWords[name]...)
			}
			return drawn[name]
		})
	}
	return sql
}

func TestShortcutsGiveDuckDBsAnswerAndTheWholeExplanation(t *testing.T) {
	t.Parallel()
	db, tables := startDuckDB(t), uint64(max(*queries/500, 1))
	if testing.Short() {
		tables = 1
	}
	for seed := *seed; tables > 0; seed, tables = seed+1, tables-1 {
		rows, err := runDuckDB(t, db, engine.Catalog{}, strings.ReplaceAll(shortcutTable, "$SEED", fmt.Sprint(seed*16)))
		if err != nil {
			t.Fatal(err)
		}
		catalog, d := engine.Catalog{}.With("t", rows), dice{rand.New(rand.NewPCG(seed, 9))}
		for range queriesPerTable {
			var plain *engine.Result
			sql := drawShortcut(d)
			want, err := runDuckDB(t, db, catalog, sql)
			if err != nil {
				t.Fatal(sql, err)
			}
			for _, grain := range []int{0, pick(d, 8, 64, 700)} {
				statement, err := engine.Prepare(catalog, sql, diag.Span{End: len(sql)}, engine.Options{Grain: grain})
				if err != nil {
					t.Fatal(sql, err)
				}
				result, err := statement.Run(t.Context())
				if err != nil || !compare.Tables(result.Table, want, compare.Options{Runs: result.OrderRuns()}).Same() {
					t.Fatalf("-seed %d, grain %d: not DuckDB's answer (%v)\n%s", seed, grain, err, sql)
				}
				if grain == 0 {
					plain = result
				} else if result.Table.Names[0] == "id" && !slices.Equal(result.Table.Columns[0].Ints(), plain.Table.Columns[0].Ints()) {
					t.Fatalf("-seed %d, grain %d: the rows come in another order than without shortcuts\n%s", seed, grain, sql)
				} else if got, explained := placeOfLastValue(result), placeOfLastValue(plain); got != explained {
					t.Fatalf("-seed %d, grain %d: the last value is explained as %s, but without shortcuts as %s\n%s", seed, grain, got, explained, sql)
				}
			}
		}
	}
}

func placeOfLastValue(result *engine.Result) string {
	e, err := result.Explain(engine.Question{Row: result.Table.Len() - 1, Column: len(result.Table.Columns) - 1})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("row %d of %d, made from %d", e.Position, e.Positions, e.RowCount)
}
