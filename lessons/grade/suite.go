package grade

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/lessons"
)

const (
	usualTables = 16   // hidden tables that every exercise has
	mostDraws   = 2000 // in search of a table that catches each slip
	doubtDraws  = 96   // while a slip that is declared equivalent survives, since another of its kind may not be
	suiteTime   = 20 * time.Second
)

// sizes are the numbers of rows that hidden tables are drawn with, in turn.
var sizes = []int{2, 3, 4, 5, 6, 8, 1, 10, 3, 12, 4, 16, 6, 20, 8, 26}

// suite is the tables that an exercise is graded on. It depends on nothing but the lesson's text.
type suite struct {
	*world
	exercise *lessons.Exercise
	// cases are in pairs, the second with its rows reversed. The first pair is the visible tables.
	cases     []testCase
	hidden    int      // how many different tables the other pairs hold
	mutants   []mutant // those that some case catches
	survivors []mutant
}

type testCase struct {
	trial    cells.Trial
	catalog  engine.Catalog
	expected *cells.Rows
	runs     []int32 // nil unless the order of the rows counts
}

// caseOf runs the solution on a trial. It reports false if the trial breaks a rule.
func (s *suite) caseOf(ctx context.Context, trial cells.Trial) (c testCase, ok bool, err error) {
	c.trial = trial
	if c.catalog, ok = s.admit(ctx, trial.Contents); !ok {
		return c, false, nil
	}
	solution := s.exercise.Solutions[cells.SQL]
	result, err := c.query(ctx, solution.Source)
	if err != nil {
		return c, false, fault{solution.Line, "The solution fails on tables that keep to the rules. " + err.Error() + "\n" + s.setup(c.catalog)}
	}
	if c.expected = cells.RowsOf(result.Table); s.exercise.Ordered {
		c.runs = result.OrderRuns()
	}
	return c, true, nil
}

// pairOf gives the cases of some tables in both orders, or none. Reversing a table does not reach a window that reads the sorted rows
// of another, but a contrary run does. It turns that other's ties back again, so some pairs need it and some must go without.
func (s *suite) pairOf(ctx context.Context, rows cells.Contents, contrary bool) (pair []testCase, err error) {
	for _, trial := range []cells.Trial{{Contents: rows}, {Contents: reversed(rows), Contrary: contrary}} {
		c, ok, err := s.caseOf(ctx, trial)
		if !ok {
			return nil, err
		}
		pair = append(pair, c)
	}
	return pair, nil
}

// gives runs a mutant. It is nil if the mutant fails.
func (m mutant) gives(ctx context.Context, c testCase) *cells.Rows {
	result, err := c.query(ctx, m.sql)
	if err != nil {
		return nil
	}
	return cells.RowsOf(result.Table)
}

func newSuite(lesson *lessons.Lesson, exercise *lessons.Exercise) (*suite, error) {
	ctx, cancel := context.WithTimeout(context.Background(), suiteTime)
	defer cancel()
	w, err := newWorld(lesson, exercise)
	if err != nil {
		return nil, err
	}
	if broken, err := w.broken(ctx, w.catalog); err != nil {
		return nil, err
	} else if broken != nil {
		return nil, fault{broken.line, "The visible table breaks its rules. This gives a row: " + broken.query}
	}
	s := &suite{world: w, exercise: exercise}
	if s.cases, err = s.pairOf(ctx, w.visible(), false); s.cases == nil {
		return nil, orFault(err, exercise.Line, "A table that the solution reads has no rows.")
	}
	s.survivors = s.suspects()
	var telling []testCase // the pairs that were first to catch a slip
	if s.catch(ctx, s.cases) {
		telling = slices.Clone(s.cases)
	}

	seed := fnv.New64a()
	_, _ = seed.Write([]byte(lesson.ID + "/" + exercise.ID)) // a hash takes everything
	random := rand.New(rand.NewPCG(seed.Sum64(), 0))
	for draw := 0; draw < mostDraws && (s.hidden < usualTables || s.uncaught() != nil || draw < doubtDraws && len(s.survivors) > 0); draw++ {
		pair, err := s.pairOf(ctx, w.draw(ctx, random, sizes[draw%len(sizes)]), draw%4 >= 2)
		if err != nil {
			return nil, err
		}
		// A table with an empty result shows little, so only every fourth is kept.
		caught := s.catch(ctx, pair)
		if caught || pair != nil && s.hidden < usualTables && (pair[0].expected.RowCount > 0 || draw%4 == 0) {
			s.cases, s.hidden = append(s.cases, pair...), s.hidden+1
		}
		if caught {
			telling = append(telling, pair...)
		}
	}
	// A tie may be rare, and an answer that leaves it open may meet its rows in another order than the solution does.
	for _, c := range telling {
		twin, _, err := s.caseOf(ctx, cells.Trial{Contents: c.trial.Contents, Contrary: !c.trial.Contrary})
		if err != nil {
			return nil, err
		}
		s.cases = append(s.cases, twin)
	}
	if s.hidden < usualTables {
		return nil, orFault(ctx.Err(), exercise.Line, "Too few hidden tables keep to the rules. Loosen a never or a where rule.")
	}
	return s, nil
}

func orFault(err error, line int, message string) error {
	if err != nil {
		return err
	}
	return fault{line, message}
}

// suspects lists the mutants that are valid queries, and the exercise's wrong answers in SQL, for which tables are sought too.
func (s *suite) suspects() []mutant {
	all := mutantsOf(s.exercise.Solutions[cells.SQL].Source)
	for _, sample := range s.exercise.Samples {
		if !sample.Right && sample.Language == cells.SQL {
			all = append(all, mutant{sql: sample.Source})
		}
	}
	return slices.DeleteFunc(all, func(m mutant) bool {
		_, err := prepare(s.catalog, m.sql, engine.Options{})
		return err != nil
	})
}

// catch moves the survivors that some cases show to be wrong, and reports whether there were any.
func (s *suite) catch(ctx context.Context, cases []testCase) bool {
	before := len(s.survivors)
	s.survivors = slices.DeleteFunc(s.survivors, func(m mutant) bool {
		caught := slices.ContainsFunc(cases, func(c testCase) bool { return !alike(c.expected, m.gives(ctx, c), c.runs) })
		if caught && m.Code != "" {
			s.mutants = append(s.mutants, m)
		}
		return caught
	})
	return len(s.survivors) < before
}

// uncaught lists the survivors that are not declared equivalent.
func (s *suite) uncaught() (mutants []mutant) {
	for _, m := range s.survivors {
		if !slices.Contains(s.exercise.Equivalent, m.Code) {
			mutants = append(mutants, m)
		}
	}
	return mutants
}

// setup writes the SQL that puts a case's rows in the exercise's tables.
func (s *suite) setup(catalog engine.Catalog) (sql string) {
	names, tables := s.tablesOf(catalog)
	for i, name := range names {
		sql += cells.Replacing(name, tables[i])
	}
	return sql
}
