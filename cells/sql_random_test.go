package cells_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

// joinGrammar makes queries over three tables of the columns k, v and w. A <word> stands for any of its forms.
var joinGrammar = map[string][]string{
	"query": {
		"SELECT * FROM <table> p <join> <table> q ON <pq>",
		"SELECT * FROM <table> p <join> <table> q ON <pq> WHERE <p>",
		"SELECT * FROM <table> p <outer> <table> q ON <pq> <join> <table> r ON <qr> WHERE <p> AND <q>",
		"SELECT * FROM <table> p <outer> <table> q USING (k) <outer> <table> r USING (k) WHERE <pq>",
		"SELECT * FROM <table> p, <table> r, <table> q WHERE <qr> AND <pq>",
		"SELECT * FROM <table> q, <table> p, <table> r WHERE <qr> AND <pq> AND r.k <op> p.v",
		"SELECT * FROM <table> r, <table> p <outer> <table> q ON <pq> WHERE <qr>",
		"SELECT *, <test> AS t FROM <table> p",
		"SELECT * FROM <table> p WHERE <test> AND <test>",
		"SELECT *, (SELECT <aggregate> <inner>) AS t FROM <table> p",
		"SELECT *, (SELECT q.v <inner> ORDER BY q.v DESC LIMIT 1) AS t FROM <table> p",
		"SELECT * FROM <table> p LEFT JOIN LATERAL (SELECT q.w, <aggregate> AS t <inner> GROUP BY q.w) l ON true",
		"WITH RECURSIVE p AS (FROM small UNION SELECT q.* FROM <step> ON <pq>) FROM p",
		"SELECT q.k, q.w, grouping(q.w, q.k), <aggregate> FROM <table> q GROUP BY <sets> (q.k, q.w)",
		"FROM <table> p WHERE <p> <setop> FROM <table> q WHERE <q>",
	},
	"table": {"small", "large", "large", "wide", "(FROM large WHERE k > 1)"},
	"step":  {"p JOIN <table> q", "<table> q JOIN p", "<table> q SEMI JOIN p"},
	"outer": {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"},
	"join":  {"<outer>", "<outer>", "SEMI JOIN", "ANTI JOIN"},
	"inner": {"FROM <table> q WHERE <pq>", "FROM <table> q WHERE <pq>", "FROM <table> q <join> <table> r ON <qr> WHERE <pq>"},
	"test": {
		"EXISTS (<inner>)", "NOT EXISTS (<inner>)", "p.v IN (SELECT q.v <inner>)", "p.v NOT IN (SELECT q.v <inner>)",
		"p.v <op> ALL (SELECT q.v <inner>)", "(p.k, p.w) IN (SELECT q.k, q.w FROM <table> q WHERE <q>)",
	},
	"pq": {
		"p.k = q.k", "p.k = q.k AND <pq>", "q.w = p.w AND <pq>", "p.v IS NOT DISTINCT FROM q.k", "p.v <op> q.v", "q.k <op> p.v + 1 AND q.k <op> p.k",
		"p.v BETWEEN q.k AND q.v", "q.v BETWEEN p.k AND p.v", "p.w <op> q.w", "<pq> AND <q>", "<pq> AND <p>", "(<pq> OR <pq>)",
	},
	"qr":        {"q.v = r.k", "q.w = r.w AND q.k <op> r.v", "r.k = q.k AND r.v > 2"},
	"p":         {"p.k <op> 3", "p.w IS NULL", "coalesce(p.v, 0) < 4"},
	"q":         {"q.k <op> 3", "q.v IS NULL", "coalesce(q.w, 'a') = 'a'"},
	"op":        {"<", "<=", ">", ">=", "=", "<>"},
	"aggregate": {"count(*)", "sum(q.v)", "max(q.w)", "count(DISTINCT q.v)", "median(q.v)"},
	"sets":      {"ROLLUP", "CUBE", "GROUPING SETS"},
	"setop":     {"UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL"},
}

var placeholder = regexp.MustCompile(`<\w+>`)

func expand(random *rand.Rand, text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(word string) string {
		forms := joinGrammar[strings.Trim(word, "<>")]
		return expand(random, forms[random.IntN(len(forms))])
	})
}

func TestSQLRandomJoins(t *testing.T) {
	t.Parallel()
	const seeds, queries = 4, 60
	runner := newRunner(t)
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		value := func(format string, values int) string {
			if random.IntN(6) == 0 {
				return "NULL"
			}
			return fmt.Sprintf(format, 10+random.IntN(values))
		}
		var tables string
		for _, table := range []struct {
			name, kind string
			rows       int
		}{{"small", "INT", 3}, {"large", "INT", 20}, {"wide", "DOUBLE", 8}} {
			tables += fmt.Sprintf("CREATE TABLE %s (k %s, v INT, w TEXT);", table.name, table.kind)
			for range table.rows {
				tables += fmt.Sprintf("INSERT INTO %s VALUES (%s, %s, %s);", table.name, value("%d - 10", 6), value("%d - 10", 7), value("'%x'", 3))
			}
		}
		for range queries {
			query := expand(random, "<query>")
			if problem := unmet(' ', runner.Run(t.Context(), cells.Request{Above: []cells.Cell{{Source: tables}}, Source: query})); problem != "" {
				t.Errorf("seed %d: %s\n%s", seed, query, problem)
			}
		}
	}
}
