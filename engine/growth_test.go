package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine"
)

// series joins n pieces of SQL, in which {i} counts from 1 and {h} is one less.
func series(n int, piece, separator string) string {
	pieces := make([]string, n)
	for i := range pieces {
		pieces[i] = strings.NewReplacer("{i}", fmt.Sprint(i+1), "{h}", fmt.Sprint(i)).Replace(piece)
	}
	return strings.Join(pieces, separator)
}

// BenchmarkGrowth runs each shape of SQL at two sizes, ten times apart.
func BenchmarkGrowth(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		tables, err := engine.Exec(b.Context(), engine.Catalog{}, fmt.Sprintf(`
			CREATE TABLE t AS SELECT i AS id, i * 7919 %% %[1]d AS other, i %% 100 AS few, i // 10 AS many, 'name' || i AS name FROM range(%[1]d) r(i)`, n))
		if err != nil {
			b.Fatal(err)
		}
		for _, shape := range [][2]string{
			{"join", "SELECT sum(q.few) FROM t p JOIN t q ON p.other = q.id"},
			{"join-text", "SELECT sum(q.few) FROM t p JOIN t q USING (name)"},
			{"join-commas", "SELECT count(*) FROM t p, t q, t r, t s WHERE q.id = s.other AND p.other = r.id AND r.other = s.id"},
			{"join-cycle", "SELECT count(*) FROM t p, t q, t r WHERE p.few = q.few AND r.id = p.other AND r.other = q.id"},
			{"join-band", "SELECT count(*) FROM t p JOIN t q ON q.id BETWEEN p.id - 3 AND p.id"},
			{"join-band-left", "SELECT count(*) FROM t p LEFT JOIN t q ON p.few = q.few AND p.id >= q.id AND p.id < q.id + 300"},
			{"semi", "SELECT count(*) FROM t p SEMI JOIN t q ON p.few = q.few AND p.id <> q.id"},
			{"anti", "SELECT count(*) FROM t p ANTI JOIN t q ON p.few = q.few AND p.id < q.id"},
			{"not-in", "SELECT count(*) FROM t WHERE id NOT IN (SELECT many FROM t)"},
			{"exists", "SELECT count(*) FROM t p WHERE EXISTS (FROM t WHERE few = p.few AND id <> p.id)"},
			{"lookup", "SELECT max((SELECT name FROM t WHERE id = p.other)) FROM t p"},
			{"aggregate", "SELECT count(*) FROM t p WHERE other > (SELECT avg(other) FROM t WHERE many = p.many)"},
			{"correlated-limit", "SELECT max((SELECT name FROM t WHERE many = p.many ORDER BY name LIMIT 1)) FROM t p"},
			{"correlated-join", "SELECT sum((SELECT count(DISTINCT r.name) FROM t q JOIN t r USING (name) WHERE q.many = p.many)) FROM t p"},
			{"correlated-in", "SELECT count(*) FROM t p WHERE name IN (SELECT name FROM t WHERE many = p.many AND id IN (SELECT other FROM t))"},
			{"correlated-text", "SELECT count(*) FROM t p WHERE name IN (SELECT CASE WHEN few > 3 THEN name ELSE upper(name) END FROM t WHERE many = p.many)"},
			{"recursion-text", "WITH RECURSIVE c AS (SELECT 0::BIGINT AS next, '' AS s UNION SELECT id + 10, coalesce(nullif(name, 'name10'), 'x') FROM c JOIN t ON id = c.next) SELECT max(s) FROM c"},
			{"lateral", "SELECT max(l.name) FROM t p, LATERAL (SELECT name || '!' AS name FROM t WHERE many = p.many ORDER BY other LIMIT 2) l"},
			{"recursion", "WITH RECURSIVE c AS (SELECT 0::BIGINT AS next, '' AS name UNION ALL SELECT id + 10, t.name FROM t JOIN c ON id = c.next) SELECT max(name) FROM c"},
			{"case-text", "SELECT max(CASE WHEN few > 3 THEN name ELSE 'x' END), max(len(CASE WHEN few > 3 THEN l ELSE ['x'] END)) FROM (SELECT *, [name] AS l FROM t)"},
			{"cube", "SELECT sum(s) FROM (SELECT sum(other) s FROM t GROUP BY CUBE (few, many))"},
			{"in-list", "SELECT count(*) FROM t WHERE other IN (" + series(n/100, "{i}", ",") + ")"},
			{"inserts", "CREATE TABLE u (id INT PRIMARY KEY, name TEXT NOT NULL);" + series(n/200, "INSERT INTO u VALUES ({i}, 'n{i}')", ";")},
			{"unions", series(n/2000, "SELECT {i}, 'n{i}'", " UNION ALL ")},
			{"ctes", "WITH c0 AS (SELECT 1 AS k)," + series(n/5000, "c{i} AS (SELECT k FROM c{h} p JOIN c{h} q USING (k))", ",") + fmt.Sprint(" FROM c", n/5000)},
			{"nested", series(n/5000, "SELECT k + 1 AS k FROM (", "") + "SELECT 1 AS k" + series(n/5000, ")", "")},
		} {
			b.Run(fmt.Sprint(shape[0], "/", n), func(b *testing.B) {
				for b.Loop() {
					if _, err := engine.Exec(b.Context(), tables.Catalog, shape[1]); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
