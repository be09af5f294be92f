package cells

import (
	"slices"
	"strings"
	"testing"
)

func TestTheTablesThatAQueryReads(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT * FROM a, b.c x JOIN `d``.e`.f ON x.i IN (1, 2), g WHERE j IN (1, k) ORDER BY l, m": "a b.c `d``.e`.f g",
		"SELECT extract(day FROM d), trim(BOTH 'x' FROM s), a IS DISTINCT FROM b FROM t":            "t",
		"WITH a AS (SELECT * FROM a), b (x, y) AS (SELECT * FROM a, c) SELECT * FROM b, a":          "a c",
		"WITH RECURSIVE a AS (SELECT 1 UNION ALL SELECT * FROM a) SELECT * FROM a":                  "",
		"SELECT (SELECT max(x) FROM a), t.from FROM (b JOIN c USING (i, j)), (SELECT p, q FROM d)":  "a b c d",
		"SELECT * FROM range(3), VALUES (1), (2)":                                                   "",
		"SELECT * FROM a LATERAL VIEW posexplode(l) v AS p, x":                                      "a",
		"SELECT 'FROM x' /* FROM y */ FROM -- z\n a . b WINDOW w AS (), v AS ()":                    "a.b",
		"(TABLE a) UNION FROM b SELECT x, y":                                                        "a b",
		"SELECT * FROM cluster.t, sort ORDER BY a, b":                                               "cluster.t sort",
		"INSERT INTO a SELECT * FROM b":                                                             "",
	} {
		var got []string
		for _, m := range mentionsIn(sql) {
			got = append(got, m.name.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\nreads %q, want %s", sql, got, want)
		}
	}
}

func FuzzClusterNames(f *testing.F) {
	f.Add("a`.b", "SELECT rank() OVER (PARTITION BY t.k) FROM d.t")
	f.Add("x; DROP --", "WITH ) FROM `")
	f.Fuzz(func(t *testing.T, part, sql string) {
		_, _ = planSample(sql)
		name := ClusterName{part, part}
		if found := mentionsIn("SELECT * FROM " + name.quoted()); part != "" && (len(found) != 1 || !slices.Equal(found[0].name, name)) {
			t.Errorf("%q was read back as %v", name, found)
		}
	})
}

func TestTheKeysOfASample(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT rank() OVER (PARTITION BY o.a, b % 2 ORDER BY c) FROM d.t o":                          "a|b % 2",
		"SELECT sum(x) OVER (PARTITION BY a, b), sum(x) OVER w FROM t WINDOW w AS (PARTITION BY `B`)": "b",
		"SELECT sum(x) OVER (PARTITION BY a, b) FROM (SELECT t.a AS a, b + 1 AS b, x FROM t)":         "a",
		"SELECT x FROM t ORDER BY sum(x) OVER (PARTITION BY a)":                                       "a",
		"SELECT x FROM t": "no window",
		"SELECT sum(x) OVER (PARTITION BY a), sum(x) OVER () FROM t":                               "no PARTITION BY",
		"SELECT sum(x) OVER (PARTITION BY a), sum(x) OVER (PARTITION BY b) FROM t":                 "share no PARTITION BY key",
		"WITH u AS (SELECT a % 2 AS a FROM t) SELECT count(*) OVER (PARTITION BY a) FROM u":        "computed earlier",
		"SELECT count(*) OVER (PARTITION BY a) FROM (SELECT b, a FROM t) AS u (a, b)":              "renames columns",
		"SELECT count(*) OVER (PARTITION BY a) FROM (SELECT a FROM t UNION ALL SELECT 1)":          "a",
		"SELECT sum(x) OVER (PARTITION BY a) FROM t WHERE x > (SELECT avg(x) FROM t)":              "in 2 places",
		"SELECT count(*) OVER (PARTITION BY a) FROM (SELECT a FROM t ORDER BY x LIMIT 10)":         "LIMIT before",
		"SELECT * FROM (SELECT count(*) OVER (PARTITION BY a) AS n FROM t LIMIT 10) ORDER BY n":    "a",
		"SELECT count(*) OVER (PARTITION BY a) FROM (SELECT a FROM t GROUP BY ROLLUP (a, b)) AS u": "has ROLLUP",
	} {
		s, err := planSample(sql)
		if got := strings.Join(s.keys, "|"); err == nil && got != want || err != nil && (len(want) < 8 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s\ngave %q, %v; want %s", sql, got, err, want)
		}
	}
}
