package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

// The engines really disagree here: DuckDB 2.0.0 rounds a NULL to 0. Of the rows, one shows it.
const defectiveRound = `CREATE TABLE unused AS SELECT 1 AS n;
	CREATE TABLE t AS SELECT CASE WHEN range <> 70 THEN 2.5 END AS x FROM range(100);
	SELECT round(x, -40) FROM t`

func TestShellGivesEveryVerdict(t *testing.T) {
	const tied = "CREATE TABLE t AS SELECT range * 7 % 3000 AS id, range * 31 % 5 AS k FROM range(3000);"
	for _, test := range []struct {
		verdict, sql string
		status       int
	}{
		{"same", tied + "SELECT id, rank() OVER (ORDER BY k) FROM t", 0},
		{"ties", tied + "SELECT id, row_number() OVER (ORDER BY k) FROM t", 0},
		{"unproven", tied + "SELECT id, sum(id) OVER (ORDER BY k ROWS 100 PRECEDING EXCLUDE TIES) FROM t", 1},
		{"differ", defectiveRound, 1},
		{"single", "SELECT version()", 0},
		{"rejected", "SELECT rank()", 2},
	} {
		got := shell(t, t.TempDir(), test.sql, "run - --format json")
		if verdict := decodeResults(t, got.stdout)[0].Verdict; verdict != test.verdict || got.status != test.status {
			t.Errorf("%s: got %s with status %d, want %s with %d", test.sql, verdict, got.status, test.verdict, test.status)
		}
	}
}

func TestShellReproStandsAlone(t *testing.T) {
	var response struct{ Results []struct{ Repro string } }
	if err := json.Unmarshal([]byte(shell(t, t.TempDir(), defectiveRound, "run - --format json").stdout), &response); err != nil {
		t.Fatal(err)
	}
	repro := response.Results[0].Repro
	again := decodeResults(t, shell(t, t.TempDir(), repro, "run - --format json").stdout)[0]
	if again.Verdict != "differ" || again.Native.RowCount != 1 || strings.Contains(repro, "unused") {
		t.Errorf("%s\ngives %+v", repro, again)
	}
}
