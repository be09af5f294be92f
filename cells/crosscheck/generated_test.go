package crosscheck

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

var (
	queries = flag.Int("queries", 2500, "how many queries to generate; -short runs a tenth")
	seed    = flag.Uint64("seed", 1, "the seed of the first table; each later table takes the next")
)

const (
	queriesPerTable = 50
	mostFailures    = 25
)

// eachTable draws tables until a share of the queries asked for has been handed out.
func eachTable(t *testing.T, share int, visit func(seed uint64, d dice, s sample)) {
	if testing.Short() {
		share *= 10
	}
	for i := range uint64((*queries/share + queriesPerTable - 1) / queriesPerTable) {
		d := dice{rand.New(rand.NewPCG(*seed+i, 0))}
		visit(*seed+i, d, d.table(t, d.size()))
	}
}

func startDuckDB(t *testing.T) *duck.DB {
	t.Helper()
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

// tally counts outcomes, and ends the test once there are more failures than anyone would read.
type tally struct {
	t      *testing.T
	counts map[string]int
}

func newTally(t *testing.T) tally {
	counts := map[string]int{}
	t.Cleanup(func() {
		for _, outcome := range slices.Sorted(maps.Keys(counts)) {
			t.Logf("%7d %s", counts[outcome], outcome)
		}
	})
	return tally{t, counts}
}

func (y tally) fail(seed uint64, s sample, sql, problem string) {
	y.t.Errorf("-seed %d, %d rows: %.400s\n%s", seed, s.rows(), problem, sql)
	if *queries <= queriesPerTable {
		y.t.Log(s.script)
	}
	if y.counts["unexplained"]++; y.counts["unexplained"] == mostFailures {
		y.t.FailNow()
	}
}

// TestGeneratedQueries prints a failure's table when it is run with that seed and -queries 50.
func TestGeneratedQueries(t *testing.T) {
	t.Parallel()
	db, outcomes := startDuckDB(t), newTally(t)
	eachTable(t, 1, func(seed uint64, d dice, s sample) {
		for range queriesPerTable {
			q := drawer{dice: d, relation: s.relation}.query(pick(d, shapes...))
			if outcome, err := crossCheck(t, db, s, q); err != nil {
				outcomes.fail(seed, s, q.sql, err.Error())
			} else {
				outcomes.counts[outcome]++
			}
			if outcomes.counts["queries"]++; outcomes.counts["queries"]%10_000 == 0 {
				t.Log(outcomes.counts)
			}
		}
	})
}

// The native engine promises that ties fall in input order, so brute force can judge it where DuckDB cannot.
func TestOpenTiesFallInInputOrder(t *testing.T) {
	t.Parallel()
	outcomes := newTally(t)
	eachTable(t, 2, func(seed uint64, d dice, s sample) {
		for range queriesPerTable {
			q := drawer{d, s.relation, true}.query(pick(d, selected, selected, filtered, grouped, qualified, sortedBy))
			if _, err := checkNative(t, s, q); err != nil {
				outcomes.fail(seed, s, q.sql, err.Error())
			}
			outcomes.counts["queries"]++
		}
	})
}

func runNative(t *testing.T, catalog engine.Catalog, sql string, grain int) (*table.Table, error) {
	statement, err := engine.Prepare(catalog, sql, diag.Span{End: len(sql)}, engine.Options{Grain: grain})
	if err != nil {
		return nil, err
	}
	result, err := statement.Run(t.Context())
	if err != nil {
		return nil, err
	}
	return result.Table, nil
}

func runDuckDB(t *testing.T, db *duck.DB, catalog engine.Catalog, sql string) (*table.Table, error) {
	session := db.Open()
	defer session.Close()
	if err := session.Hold(t.Context(), catalog); err != nil {
		t.Fatal(err)
	}
	answer, err := session.Run(t.Context(), cells.PlainQuery(sql))
	return answer.Table, err
}

// checkNative runs the paths for large tables and then those for small ones, whose result it returns.
func checkNative(t *testing.T, s sample, q query) (got *table.Table, err error) {
	for _, grain := range []int{1, 0} {
		got, err = runNative(t, s.catalog, q.sql, grain)
		if err = q.check(got, err); err != nil {
			return nil, fmt.Errorf("the native engine, at grain %d: %w", grain, err)
		}
	}
	return got, nil
}

func crossCheck(t *testing.T, db *duck.DB, s sample, q query) (outcome string, err error) {
	ours, err := checkNative(t, s, q)
	if err != nil {
		return "", err
	}
	theirs, err := runDuckDB(t, db, s.catalog, q.sql)
	if err = q.check(theirs, err); err != nil {
		for _, known := range q.exposedTo() {
			if known.symptom.MatchString(err.Error()) {
				return "DuckDB is wrong: " + known.name, nil
			}
		}
		return "", fmt.Errorf("DuckDB: %w", err)
	}
	if ours == nil || theirs == nil {
		return "all three overflow", nil
	}
	switch diff := compare.Tables(ours, theirs, compare.Options{}); {
	case diff.Same():
		return "all three agree", nil
	case !diff.SameShape():
		return "", fmt.Errorf("the types are %v, and DuckDB's are %v", cells.TypeNames(ours), cells.TypeNames(theirs))
	case slices.ContainsFunc(q.calls, (*call).cancels):
		return "both are within rounding of a sum in which huge floats cancel", nil
	default:
		row, last := int(diff.Unequal[0]), slices.Index(diff.ColumnDiffers, true)
		return "", fmt.Errorf("the engines round apart: %s, and DuckDB has %s", ours.Columns[last].String(row), theirs.Columns[last].String(int(diff.Partner[row])))
	}
}

func (c *call) cancels() bool {
	return (c.name == "sum" || c.name == "avg") && c.args[0].extreme && c.args[0].typ.IsFloat()
}

var overflowed = regexp.MustCompile(`^Overflow in|is out of range for`)

// check holds what an engine gave to brute force.
func (q query) check(got *table.Table, err error) error {
	switch {
	case err != nil && q.want == nil && overflowed.MatchString(err.Error()):
		return nil
	case err != nil:
		return err
	case q.want == nil:
		return errors.New("no overflow")
	case got.Len() != q.want.rows() || len(got.Columns) != len(q.want):
		return fmt.Errorf("%d rows of %d columns, want %d of %d", got.Len(), len(got.Columns), q.want.rows(), len(q.want))
	}
	have, want := relation(mapped(got.Columns, func(c *table.Column) *column { return &column{values: valuesOf(c)} })), q.want
	if !q.ordered {
		have, want = have.byID(), want.byID()
	}
	for i, c := range want {
		for row, v := range c.values {
			if !fits(v, have[i].values[row]) {
				return fmt.Errorf("column %d of id %v is %v, want %v", i+1, want.id().values[row], have[i].values[row], v)
			}
		}
	}
	return nil
}

func (r relation) byID() relation { return r.take(ascending(r[:1]).sorted(upTo(r.rows()))) }
