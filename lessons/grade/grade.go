package grade

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/lessons"
)

// Grade is what became of an answer. In its sentences, code stands between backquotes.
type Grade struct {
	Passed  bool         `json:"passed"`
	Summary string       `json:"summary"`
	Notes   []string     `json:"notes,omitempty"`
	Error   *cells.Error `json:"error,omitempty"` // if the answer cannot be run, on the visible table or on the counterexample
	Slip    *Slip        `json:"slip,omitempty"`

	Counterexample *Counterexample `json:"counterexample,omitempty"`
}

// Grader grades answers. It is safe for concurrent use. Answers run on its Runner; the lessons' own solutions run in this process.
type Grader struct {
	runner    Runner
	preparing sync.Mutex
	suites    sync.Map // of each *lessons.Exercise, a func() (*suite, error)
}

// NewGrader returns a grader. It keeps the hidden tables of every exercise that it has met, so a course that is loaded again needs another.
func NewGrader(runner Runner) *Grader { return &Grader{runner: runner} }

// Prepare builds the hidden tables of a lesson's exercises, so that the first grade is as quick as the rest.
// Calls take turns, which leaves the other cores to learners.
func (g *Grader) Prepare(lesson *lessons.Lesson) {
	g.preparing.Lock()
	defer g.preparing.Unlock()
	for _, exercise := range lesson.Exercises() {
		_, _ = g.suiteOf(lesson, exercise) // Grade reports the same error
	}
}

// placed gives an exercise's own error as a lessons.Faults.
func placed(lesson *lessons.Lesson, exercise *lessons.Exercise, err error) error {
	return lessons.Faults{{File: lesson.File, Line: lineOf(exercise, err), Message: err.Error()}}
}

// lineOf is where an exercise's own error lies.
func lineOf(exercise *lessons.Exercise, err error) int {
	if own, ok := errors.AsType[fault](err); ok {
		return own.line
	}
	return exercise.Line
}

func (g *Grader) suiteOf(lesson *lessons.Lesson, exercise *lessons.Exercise) (*suite, error) {
	build, _ := g.suites.LoadOrStore(exercise, sync.OnceValues(func() (*suite, error) { return newSuite(lesson, exercise) }))
	return build.(func() (*suite, error))()
}

// Preview gives what a learner may see of an exercise before answering: the names of the tables that it reads, and its result on them.
// The error is a lessons.Faults.
func Preview(ctx context.Context, lesson *lessons.Lesson, exercise *lessons.Exercise) (tables []string, expected *cells.Rows, err error) {
	w, err := newWorld(lesson, exercise)
	if err != nil {
		return nil, nil, placed(lesson, exercise, err)
	}
	solution := exercise.Solutions[cells.SQL]
	result, err := query(ctx, w.catalog, solution.Source)
	if err != nil {
		return nil, nil, placed(lesson, exercise, fault{solution.Line, "The solution fails. " + err.Error()})
	}
	tables, _ = w.tablesOf(w.catalog)
	return tables, cells.RowsOf(result.Table), nil
}

// attempt is one answer on its way to a grade.
type attempt struct {
	*suite
	ctx     context.Context
	runner  Runner
	request cells.Request
}

func (g *Grader) attempt(ctx context.Context, lesson *lessons.Lesson, exercise *lessons.Exercise, answer cells.Cell) (*attempt, error) {
	s, err := g.suiteOf(lesson, exercise)
	return &attempt{s, ctx, g.runner, lesson.AnswerRequest(answer)}, err
}

// try runs the answer on some cases. It gives fewer results if the answer meets a limit, or if the first must run and does not.
func (a *attempt) try(cases []testCase, firstMustRun bool) ([]cells.Tried, error) {
	request := a.request
	for _, c := range cases {
		request.Trials = append(request.Trials, c.trial)
	}
	request.FirstMustRun = firstMustRun
	response, err := a.runner.Run(a.ctx, request)
	if err == nil && response.Tried == nil {
		return []cells.Tried{{Error: response.Results[0].Error}}, nil // the worker was stopped
	}
	return response.Tried, err
}

// Grade grades an answer in either language. The error is the runner's, or a lessons.Faults that says what is wrong with the exercise itself.
func (g *Grader) Grade(ctx context.Context, lesson *lessons.Lesson, exercise *lessons.Exercise, answer cells.Cell) (Grade, error) {
	a, err := g.attempt(ctx, lesson, exercise, answer)
	if err != nil {
		return Grade{}, placed(lesson, exercise, err)
	}
	return a.grade()
}

func (a *attempt) grade() (Grade, error) {
	tried, err := a.try(a.cases, true)
	if err != nil {
		return Grade{}, err
	}
	if last := tried[len(tried)-1]; last.Error != nil && (len(tried) == 1 || last.Error.Kind == diag.Limit) {
		return Grade{Summary: "Your answer could not be run.", Error: last.Error}, nil
	}
	if fault := a.misshapen(tried[0]); fault != "" {
		return Grade{Summary: fault}, nil
	}
	var failed []int
	for i, c := range a.cases {
		if !alike(c.expected, tried[i].Rows, c.runs) {
			failed = append(failed, i)
		}
	}
	if failed == nil {
		return a.pass(tried), nil
	}
	grade := Grade{Summary: "Not yet: your answer differs on the table that you can see.", Slip: a.slip(tried, failed)}
	if failed[0] > 0 {
		grade.Summary = "Not yet: your answer is right on the table that you can see, but not on every table that it could be."
	}
	smallest := slices.MinFunc(failed, func(i, j int) int { return rowsIn(a.cases[i].trial.Contents) - rowsIn(a.cases[j].trial.Contents) })
	c, given, err := a.shrink(a.cases[smallest], tried[smallest])
	grade.Error, grade.Counterexample = given.Error, a.counterexample(c, given.Rows)
	if a.onlyIfContrary(c) {
		grade.Notes = append(grade.Notes, "It relies on the order in which a window or a grouping hands on its rows, which no engine promises. "+
			"Here they came in another order, so as a cell it may be right by luck.")
	}
	return grade, err
}

// misshapen says what is wrong with an answer whatever its rows, or gives "".
func (a *attempt) misshapen(first cells.Tried) string {
	wanted := a.cases[0].expected.Columns
	switch {
	case first.Rows == nil && a.request.Language == cells.PySpark:
		return "Your answer gives no result. End it with `.show()`."
	case first.Rows == nil:
		return "Your answer gives no result. End it with a query."
	case len(first.Columns) != len(wanted):
		return fmt.Sprintf("Your answer has %s, and the exercise asks for %d: %s.", phrase.Count(len(first.Columns), "column"), len(wanted), phrase.Codes(wanted))
	case a.exercise.Named && !slices.EqualFunc(inOrderOf(a.cases[0].expected, first.Rows).Columns, wanted, strings.EqualFold):
		return "Here the names of the columns count. They are " + phrase.Codes(wanted) + "."
	case a.exercise.Ordered && first.Runs == nil && !first.OnDuckDB && a.request.Language != cells.PySpark:
		return "Here the order of the rows counts, and your query has no ORDER BY of its own. A window's order does not promise the result's."
	}
	return ""
}

var windowCall = regexp.MustCompile(`(?i)\bover\s*(\(|\w)`)

func (a *attempt) pass(tried []cells.Tried) Grade {
	grade := Grade{Passed: true, Summary: fmt.Sprintf("Right, on the table that you can see and on %d hidden ones, each in two orders.", a.hidden)}
	if !windowCall.MatchString(a.request.Source) && windowCall.MatchString(a.exercise.Solutions[cells.SQL].Source) {
		grade.Notes = append(grade.Notes, "You did it with no window function. Try it with one too: it is usually shorter, and reads the table once.")
	}
	if tried[len(tried)-1].OnDuckDB {
		grade.Notes = append(grade.Notes, "The native engine cannot run this answer, so it was graded on DuckDB.")
	}
	return grade
}

var writtenFrame = regexp.MustCompile(`(?i)\b(rows|range)(Between|\s+(between|unbounded|interval|current|\d))`)

// likelySlips orders the slips. On small tables a wide frame behaves like the default one, which is no explanation of an answer that writes a frame.
func (a *attempt) likelySlips() []string {
	if !writtenFrame.MatchString(a.request.Source) {
		return slipCodes
	}
	return append(slices.DeleteFunc(slices.Clone(slipCodes), func(code string) bool { return code == "default-frame" }), "default-frame")
}

// slip names the mistake that a wrong answer behaves like on every case, or gives nil.
func (a *attempt) slip(tried []cells.Tried, failed []int) *Slip {
	if failed[0] > 1 && !slices.ContainsFunc(tried, func(other cells.Tried) bool { return !alike(tried[0].Rows, other.Rows, nil) }) {
		return &Slip{"typed-in", "It gives the same rows whatever the table holds. Compute them from the table."}
	}
	// The cases that the answer fails come first, since most mutants already differ from it there.
	order := slices.Clone(failed)
	for i := range a.cases {
		if !slices.Contains(failed, i) {
			order = append(order, i)
		}
	}
	for _, code := range a.likelySlips() {
		for _, m := range a.mutants {
			if m.Code == code && !slices.ContainsFunc(order, func(i int) bool { return !alike(m.gives(a.ctx, a.cases[i]), tried[i].Rows, nil) }) {
				return &m.Slip
			}
		}
	}
	switch {
	case !slices.ContainsFunc(failed, func(i int) bool { return !alike(a.cases[i].expected, tried[i].Rows, nil) }):
		return &Slip{"row-order", "It has the right rows, but not in the order that is asked for."}
	case slices.ContainsFunc(failed, func(i int) bool {
		return tried[i].Rows != nil && tried[i^1].Rows != nil && !alike(tried[i].Rows, tried[i^1].Rows, nil)
	}):
		return &Slip{"tie-order", "Its result changes when the same rows are stored in another order, so some order in it leaves a tie open."}
	}
	return nil
}
