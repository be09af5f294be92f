package crosscheck

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

// around puts a call (2) on the columns (1) of a source (3) further in.
var around = []string{
	"SELECT %[1]s, %[2]s FROM %[3]s",
	"SELECT %[1]s FROM %[3]s QUALIFY %[2]s IS NOT NULL",
	"SELECT %[1]s, %[2]s AS v FROM %[3]s QUALIFY row_number() OVER (PARTITION BY p ORDER BY o) <= 2",
	"SELECT %[1]s, %[2]s AS v FROM %[3]s LIMIT 3",
	"SELECT %[1]s, %[2]s AS v FROM %[3]s ORDER BY v DESC LIMIT 4 OFFSET 1",
	"SELECT %[1]s FROM %[3]s ORDER BY %[2]s LIMIT 2",
	"SELECT DISTINCT ON (p) %[1]s, %[2]s AS v FROM %[3]s ORDER BY p, o",
	"SELECT v, count(*), sum(o), list(o), first(p) FROM (SELECT %[1]s, %[2]s AS v FROM %[3]s) GROUP BY v",
	"WITH c AS (SELECT %[1]s, %[2]s AS v FROM %[3]s) SELECT c.v, t.id FROM c JOIN t ON t.id = c.o",
	"SELECT %[1]s, %[2]s AS v FROM %[3]s JOIN (VALUES (0), (1), (1), (3)) j(n) ON n = o",
	"SELECT o, lag(v) OVER (ORDER BY o) FROM (SELECT %[1]s, %[2]s AS v FROM %[3]s)",
	"SELECT id FROM t WHERE id IN (SELECT o FROM %[3]s QUALIFY %[2]s IS NULL)",
	"SELECT %[2]s FROM %[3]s UNION ALL (SELECT %[2]s FROM %[3]s LIMIT 1)",
}

// roundingSafe is how many of around, from the first, never sort or group by the call's value.
const roundingSafe = 3

// statedCauses are the reasons for which a tie may stay unproven.
var statedCauses = []string{
	"a longer ORDER BY would change which rows it excludes",
	"Some rows are alike in every column",
}

// judge runs a query whose ties are open, and names the verdict if it is one that two right engines may get.
func judge(t *testing.T, runner *cells.Runner, setup, sql string) (outcome string, err error) {
	response := runner.Run(t.Context(), cells.Request{Above: []cells.Cell{{Source: setup}}, Source: sql})
	if len(response.Results) != 1 {
		return "", fmt.Errorf("%d results", len(response.Results))
	}
	result := response.Results[0]
	notes := fmt.Sprint(result.Notes, result.Error)
	cause := slices.IndexFunc(statedCauses, func(cause string) bool { return strings.Contains(notes, cause) })
	switch {
	case result.Verdict == cells.Same || result.Verdict == cells.Ties:
		return string(result.Verdict), nil
	case result.Verdict == cells.Unproven && cause >= 0:
		return "unproven: " + statedCauses[cause], nil
	}
	return string(result.Verdict), fmt.Errorf("%s: %s", result.Verdict, notes)
}

func TestOpenTiesAreProved(t *testing.T) {
	t.Parallel()
	runner, outcomes := cells.NewRunner(startDuckDB(t)), newTally(t)
	eachTable(t, 8, func(seed uint64, d dice, s sample) {
		for range queriesPerTable {
			sql := drawer{d, s.relation, true}.tiedQuery()
			if outcome, err := judge(t, runner, s.script, sql); err != nil {
				outcomes.fail(seed, s, sql, err.Error())
			} else {
				outcomes.counts[outcome]++
			}
		}
	})
	if *seed == 1 && !testing.Short() && outcomes.counts["ties"] == 0 {
		t.Error("the engines never broke a tie differently, so nothing was proved")
	}
}

func (d drawer) tiedQuery() string {
	// Leaving out id and most columns makes rows that are alike in every column. Keys that can overflow go too.
	d.relation = slices.DeleteFunc(slices.Clone(d.relation[1:]), func(c *column) bool { return c.extreme && c.typ.IsInteger() })
	chosen := []*column{d.column(counts), d.column(tests), d.column(distance), d.column(0)}
	d.relation = kept(d.relation, func(c *column) bool { return slices.Contains(chosen, c) })
	source := pick(d.dice, "t", "(SELECT "+list(d.relation)+" FROM t) s")
	if d.oneIn(8) {
		if c := d.groupCall(); c.isExact() {
			return "SELECT p, " + c.head() + " FROM (FROM " + source + " ORDER BY o DESC LIMIT 30) GROUP BY p"
		}
	}
	for {
		c, templates := d.windowCall(), around
		if !c.isExact() {
			templates = around[:roundingSafe]
		}
		if (query{calls: []*call{c}}).exposedTo() == nil && !c.cancels() {
			return fmt.Sprintf(pick(d.dice, templates...), list(d.relation), c.inline(), source)
		}
	}
}

// TestCorpusTiesAreProved takes the public cases whose recorded rows are only one of several right answers.
func TestCorpusTiesAreProved(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("../../../shared/corpus/sql/*.jsonl")
	if absent := "the SQL corpus is not beside the checkout, in ../shared/corpus/sql"; len(files) == 0 && os.Getenv("CI") == "true" {
		t.Fatal(absent)
	} else if len(files) == 0 {
		t.Skip(absent)
	}
	runner, outcomes := cells.NewRunner(startDuckDB(t)), newTally(t)
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(content) {
			var c struct {
				ID, Setup, Query, Tier string
				Ties                   bool
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			if !c.Ties {
				continue
			}
			outcome, err := judge(t, runner, c.Setup, c.Query)
			if unsupported := c.Tier == "extended" && outcome == string(cells.Single); err != nil && !unsupported {
				t.Errorf("%s: %v\n%s", c.ID, err, c.Query)
			}
			outcomes.counts[outcome]++
		}
	}
}
