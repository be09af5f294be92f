package pyspark

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/stdlib"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Session runs the cells of one notebook, top first. Their variables carry on. It is for one goroutine.
type Session struct {
	ctx    context.Context //nolint:containedctx // the engine calls UDFs without one
	host   Host
	in     *py.Interp
	env    *query.Env
	cell   Cell
	number int // of the running cell
	spark  *sparkSession
	conf   map[string]string
	udfs   udfState

	views        map[string]*view        // the temporary ones that PySpark cells have made, by name in lower case
	globalViews  map[string]*query.Frame // likewise; only PySpark cells see them
	viewsMade    int
	viewsChanged bool // since they were last exported
}

// New starts a session, which must be closed.
func New(ctx context.Context, host Host) *Session {
	s := &Session{ctx: ctx, host: host, spark: &sparkSession{}, conf: map[string]string{}, views: map[string]*view{}, globalViews: map[string]*query.Frame{}}
	s.env = &query.Env{Views: map[string]*query.Frame{}, Fail: s.fail, Here: s.step}
	s.in = py.New(py.Config{Stdout: io.Discard, Modules: []map[string]*py.Module{modules(), stdlib.Modules()}, Fallback: s.predefined, Host: s})
	return s
}

// Close ends the session. Views that call its UDFs cannot be read afterwards.
func (s *Session) Close() {
	s.udfs.mutex.Lock()
	defer s.udfs.mutex.Unlock()
	s.udfs.closed = true
}

// Cell is a cell to run.
type Cell struct {
	Source  string
	Catalog engine.Catalog // its tables and views are spark.table's, and stand in for variables that are not defined
	Files   []File
	Cluster Cluster   // nil without real Spark
	Stdout  io.Writer // nil while a cell is replayed, so that show has nothing to do
	// Notebook has spark defined beforehand, and shows a DataFrame that is the cell's last expression. A script has neither.
	Notebook bool
}

// Run runs a cell, and gives the catalog with the views and tables that it has made or dropped, also if it fails.
// Its error is a *diag.Error with Python's class and a span in the cell's source.
func (s *Session) Run(cell Cell) (engine.Catalog, error) {
	s.cell, s.env.Catalog = cell, cell.Catalog
	s.number++
	s.forgetChangedViews()
	s.in.SetStdout(s.stdout())
	last, err := s.in.Run(s.ctx, s.cellName(), cell.Source)
	if err == nil && cell.Notebook && cell.Stdout != nil && last != nil {
		err = s.in.Do(s.ctx, func() { s.display(last) })
	}
	if exportErr := s.in.Do(s.ctx, s.exportViews); err == nil {
		err = exportErr
	}
	return s.env.Catalog, s.report(err)
}

func (s *Session) cellName() string { return "cell " + strconv.Itoa(s.number) }

func (s *Session) stdout() io.Writer {
	if s.cell.Stdout == nil {
		return io.Discard
	}
	return s.cell.Stdout
}

// display shows a cell's last expression, as a notebook does.
func (s *Session) display(v py.Value) {
	if df, ok := v.(*dataFrame); ok {
		s.show(df.frame, defaultRows, defaultLength, false)
	} else {
		s.in.Print(s.in.Repr(v) + "\n")
	}
}

func session(in *py.Interp) *Session { return in.Host().(*Session) }

// predefined gives what a notebook has ready: spark, display, and a DataFrame for each table.
func (s *Session) predefined(_ *py.Interp, name string) (py.Value, bool) {
	switch {
	case s.cell.Notebook && name == "spark":
		return s.spark, true
	case s.cell.Notebook && name == "display":
		return displayFunction, true
	}
	if entry, ok := s.env.Catalog.Lookup(name); ok && entry.Name == name {
		return &dataFrame{frame: s.env.Table(name)}, true
	}
	return nil, false
}

var displayFunction = py.Def("display(value)", func(in *py.Interp, a []py.Value) py.Value {
	session(in).display(a[0])
	return nil
})

// fromName narrows a call in a chain to its own name and arguments.
func fromName(place py.Place) py.Place {
	if place.NameSpan != (diag.Span{}) {
		place.Span.Start = place.NameSpan.Start
	}
	return place
}

func originOf(place py.Place) query.Origin {
	if place.Source == nil {
		return query.Origin{}
	}
	return query.Origin{Cell: place.Source.Name, Span: place.Span}
}

// step is where the method that is running was called.
func (s *Session) step() query.Origin { return originOf(fromName(s.in.Here())) }

func (s *Session) isCurrent(place py.Place) bool {
	return place.Source != nil && place.Source.Name == s.cellName()
}

// action is the call that is running or, if an earlier cell has that, the statement that led to it.
func (s *Session) action() diag.Span {
	for _, place := range []py.Place{fromName(s.in.Here()), s.in.Statement()} {
		if s.isCurrent(place) {
			return place.Span
		}
	}
	return diag.Span{}
}

// fail raises an error of the step that is being added. If the error lies in a string of that step, it points there.
func (s *Session) fail(err error) {
	place := fromName(s.in.Here())
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Span != (diag.Span{}) && s.spark.sql != "" && place.Source != nil {
		if at := strings.Index(place.Source.Text, s.spark.sql); at >= 0 && fault.Span.End <= len(s.spark.sql) {
			place.Span = diag.Span{Start: at + fault.Span.Start, End: at + fault.Span.End}
		}
	}
	s.raiseAt(place, err)
}

func (s *Session) raiseAt(place py.Place, err error) {
	if exception := value.Exception(err); exception != nil {
		exception.Place = &place
		exception.Raise()
	}
	if !s.isCurrent(place) {
		place.Span = s.action()
	}
	py.Throw(diag.Move(place.Span, err))
}

// report turns how a program failed into the error that Run promises.
func (s *Session) report(err error) error {
	failure, ok := errors.AsType[*py.Error](err)
	fault, isFault := errors.AsType[*diag.Error](err)
	if !ok || !isFault {
		return cmp.Or(s.ctx.Err(), err)
	}
	reported := *fault
	if failure.Class != "" {
		reported.Class, reported.Code, reported.Message, reported.Span = failure.Class, "", failure.Message, failure.Place.Span
	}
	if failure.Exception != nil {
		if failure.Exception.Class == py.SystemExit && (failure.Message == "" || failure.Message == "0") {
			return nil
		}
		if own, ok := errors.AsType[*diag.Error](failure.Exception.Err); ok {
			reported.Code, reported.Hint = own.Code, own.Hint
		}
		reported.Hint = cmp.Or(reported.Hint, hintFor(failure))
	}
	if !s.isCurrent(failure.Place) && s.isCurrent(failure.Statement) {
		reported.Span = failure.Statement.Span
	}
	return &reported
}

// hintFor gives the way out of the errors that Python itself raises when a function of Spark's was meant.
func hintFor(failure *py.Error) string {
	name := failure.Place.Name
	if failure.Class == "NameError" {
		name = failure.Place.Span.Text(failure.Place.Source.Text)
	}
	_, isFunction := modules()["pyspark.sql.functions"].Attrs[name]
	switch {
	case failure.Class == "NameError" && name == "F":
		return "Import it first: from pyspark.sql import functions as F."
	case failure.Class == "NameError" && isFunction:
		return "Import it first: from pyspark.sql.functions import " + name + "."
	case failure.Class == "NameError" && modules()["pyspark.sql"].Attrs[name] != nil:
		return "Import it first: from pyspark.sql import " + name + "."
	case failure.Class == "TypeError" && strings.Contains(failure.Message, "'Column' object is not callable"):
		return "A Column has no method " + name + ". Check its spelling; most functions are in pyspark.sql.functions, and take the column as an argument."
	case failure.Class == "TypeError" && strings.Contains(failure.Message, "keyword argument 'ascending'"):
		return "Only a DataFrame's orderBy takes ascending. For a window, write orderBy(F.desc(\"x\"))."
	case failure.Class == "TypeError" && (name == "rowsBetween" || name == "rangeBetween"):
		return "A bound is a whole number, or Window.unboundedPreceding, Window.currentRow or Window.unboundedFollowing."
	case failure.Class == "AssertionError" && name == "":
		return "This condition is false. Print its parts to see why."
	case failure.Class == "TypeError" && isFunction && slices.Contains(pythonsOwn, name):
		return ownFunctionHint(name)
	case failure.Class == "AttributeError" && strings.Contains(failure.Message, "'str' object has no attribute"):
		return "This is a string and not a Column. Write col(\"x\"), and take max, min and sum from pyspark.sql.functions."
	case strings.Contains(failure.Message, "'builtin_function_or_method'"):
		return "A function stands where its result should. Add its parentheses, as in row_number(). For a column that has a method's name, write df[\"count\"]."
	case failure.Class == "AttributeError" && strings.Contains(failure.Message, "'NoneType' object has no attribute"):
		return "If the value came from show(), note that show returns None: assign the DataFrame first, and show it afterwards."
	}
	return ""
}

// pythonsOwn are the builtins that have namesakes in pyspark.sql.functions.
var pythonsOwn = []string{"sum", "min", "max", "round", "abs", "pow", "filter"}

func ownFunctionHint(name string) string {
	return "This may be Python's own " + name + ". For a column, write F." + name + "(…), after: from pyspark.sql import functions as F."
}

// run gives all of a frame's rows.
func (s *Session) run(f *query.Frame) *table.Table { return s.runFirst(f, math.MaxInt) }

// runFirst hands a frame's query to the host, for an action that reads at most so many rows.
func (s *Session) runFirst(f *query.Frame, most int) *table.Table {
	if s.udfs.running {
		py.Raise(py.RuntimeError, "a UDF cannot use a DataFrame or the SparkSession")
	}
	printed := s.env.Print(s.ctx, s.env.InSparksOrder(query.WithoutUnusedWindows(f)), "")
	q := Query{SQL: printed.SQL, Catalog: printed.Catalog, Session: printed.Session, At: s.action(), Most: most}
	for _, span := range printed.Spans {
		if span.Origin.Cell == s.cellName() {
			q.Places = append(q.Places, Place{span.SQL, span.Origin.Span})
		}
	}
	rows, err := s.host(q)
	if err != nil {
		place := py.Place{Source: &py.Source{Name: s.cellName(), Text: s.cell.Source}, Span: q.At}
		if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Span != (diag.Span{}) {
			place.Span = q.Source(fault.Span)
		}
		s.raiseAt(place, err)
	}
	return s.env.NullKeysLast(f, rows)
}
