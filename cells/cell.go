package cells

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// run is one request on its way through the cells.
type run struct {
	*Runner
	ctx     context.Context
	session Session
	cluster *clusterRun // nil unless the request uses Spark

	engine    Engine
	allRanks  bool
	script    bool
	replaying bool // nobody sees the results
	contrary  bool // see Trial

	python        *pyspark.Session // nil until a PySpark cell runs
	pythonFailure string           // why the latest PySpark cell that failed did
	actions       []*outcome       // of the PySpark cell that is running
	unshown       int              // its actions past maxActions

	files     []pyspark.File
	remarks   []string // of the reader, on the tables
	state     state
	caughtUp  bool          // the session has run state.alone
	noCluster *diag.Error   // why Spark could not be asked, which the cell's later queries need not wait to learn again
	shrinking time.Duration // spent so far on scripts for disagreements
}

// report is all that a cell gave, before any of it is turned into text.
type report struct {
	outcomes []*outcome
	changes  []string
	stdout   string
	unshown  int // actions past maxActions
}

// cutShort reports whether the cell met a limit, which another run might not.
func (r report) cutShort() bool {
	return slices.ContainsFunc(r.outcomes, func(o *outcome) bool {
		sparkFailed := o.reference != nil && o.reference.onSpark != "" && o.reference.err != nil
		return o.lead != nil && o.lead.Kind == diag.Limit || sparkFailed && o.reference.err.Kind == diag.Limit
	})
}

func (r report) tables() (tables []*table.Table) {
	for _, o := range r.outcomes {
		for _, side := range []*attempt{o.native, o.reference} {
			if side != nil {
				tables = append(tables, side.table)
			}
		}
	}
	return tables
}

// statementsOf finds the statements of a SQL cell. A PySpark cell has none.
func statementsOf(cell Cell) []diag.Span {
	if cell.Language == PySpark {
		return nil
	}
	return cell.Dialect.syntax().Split(cell.Source)
}

// cell runs a program, or a script until a statement is rejected.
func (r *run) cell(cell Cell) (done report) {
	if cell.Language == PySpark {
		return r.program(cell.Source)
	}
	source, before, spans, lastChange := cell.Source, r.state, statementsOf(cell), -1
	for i, span := range spans {
		if mayChangeState(span.Text(source)) {
			lastChange = i
		}
	}
	if r.replaying {
		spans = spans[:lastChange+1]
	}
	for i, span := range spans {
		o := r.statement(Statement{Source: source, Span: span}, engine.Options{Dialect: cell.Dialect.syntax()})
		if o.shown() {
			done.outcomes = append(done.outcomes, o)
		} else if o.verdict == Single && r.checksChanges() && o.native.err != nil {
			line, _ := diag.Position(source, span.Start)
			done.changes = append(done.changes, fmt.Sprintf("Only DuckDB ran the statement on line %d.", line))
		}
		if o.verdict != Rejected {
			continue
		}
		if before.failure != "" {
			o.note(Unmarked, "A cell above did not finish, so its tables may be missing: "+before.failure)
		}
		if i <= lastChange {
			r.state.failure = o.lead.Message
		}
		break
	}
	if lastChange >= 0 && r.checksChanges() && r.ctx.Err() == nil {
		r.remember(stateKey{before.id, cell.key()})
	}
	done.changes = append(done.changes, changesBetween(before.catalog, r.state.catalog)...)
	return done
}

// checksChanges reports whether statements that change tables run on the native engine and on DuckDB.
func (r *run) checksChanges() bool { return r.engine == Both || r.engine == Spark }

// statement runs one statement on the chosen engines and moves the state on.
func (r *run) statement(typed Statement, options engine.Options) *outcome {
	if r.engine == Spark {
		return r.besideSpark(typed, options)
	}
	j, err := r.plan(r.state.catalog, typed, options)
	if r.state.alone != nil {
		err = diag.Unsupportedf(diag.Span{}, "%s, which an earlier statement left", r.state.obstacle)
	}
	switch {
	case err != nil && options.Dialect == syntax.Spark: // there is nothing to translate
		return byChoice(&outcome{native: &attempt{err: explain(r.ctx, err)}})
	case err != nil:
		return r.withoutNative(typed, explain(r.ctx, err))
	case r.engine == DuckDB && j.Target != "" && options.Dialect == syntax.DuckDB:
		return r.withoutNative(typed, nil)
	}
	o := r.outcomeOf(j)
	if j.Target != "" && o.verdict != Rejected {
		r.commit(o, j)
	}
	return o
}

// outcomeOf runs a statement that the native engine has bound.
func (r *run) outcomeOf(j job) (o *outcome) {
	j, canAddRanks := r.withRanks(j)
	switch {
	case r.engine == Native, j.Target != "" && j.isSpark():
		o = byChoice(&outcome{native: r.runNative(j), target: j.Target})
	case r.engine == DuckDB:
		o = byChoice(&outcome{reference: r.runReference(j)})
	case r.engine == Spark:
		o = r.judge(j)
		o.noteViewsAsRows()
	default:
		if o = r.judge(j); o.verdict == Differ && !r.replaying {
			r.addRepro(o, j)
		}
	}
	if o.canAddRanks, o.rewritten = canAddRanks, j.rewritten; j.Target == "" {
		o.translation = &Translation{query: &j}
	}
	return o
}

// withRanks adds to a query the ranking functions that it lacks, if that is asked for, and reports whether it could.
func (r *run) withRanks(j job) (job, bool) {
	if j.Target != "" {
		return j, false
	}
	fuller, err := guarded(func() (string, error) {
		sql, _ := j.statement.AllRanks()
		return sql, nil
	})
	if err != nil || fuller == "" || !r.allRanks {
		return j, fuller != ""
	}
	ranked, err := r.plan(j.catalog, PlainQuery(fuller), j.options)
	if err != nil {
		return j, false
	}
	ranked.rewritten, ranked.isAction = true, j.isAction
	return ranked, true
}

// commit keeps a change. The native table is the one that both engines get, or
// else a legal difference in tie order would show as a mismatch further on.
func (r *run) commit(o *outcome, j job) {
	if o.native.err != nil {
		r.follow(j.Span.Text(j.Source))
		return
	}
	r.state.catalog = o.native.result.Catalog
	if o.verdict != Same {
		return
	}
	ours, theirs := o.native.table, o.reference.table
	if ours == nil || slices.Equal(ours.Names, theirs.Names) && compare.Identical(ours, theirs) {
		r.session.Adopt(r.state.catalog) // no need to load it again
	}
}

// withoutNative runs a statement that the native engine cannot, or is not asked to.
func (r *run) withoutNative(typed Statement, why *diag.Error) *outcome {
	o := &outcome{}
	if r.engine != DuckDB {
		o.native = &attempt{err: why}
	}
	if r.engine == Native {
		return byChoice(o)
	}
	var answer Answer
	err := r.catchUp()
	if err == nil {
		answer, err = r.session.Run(r.ctx, typed)
	}
	o.reference = attemptOf(r.ctx, answer, err)
	switch sql := typed.Span.Text(typed.Source); {
	case err != nil:
		r.caughtUp = false // a failure inside a transaction spoils it
	case mayChangeState(sql):
		r.follow(sql)
	case r.state.alone == nil:
		r.session.Adopt(r.state.catalog)
	}
	if r.engine == DuckDB {
		return byChoice(o)
	}
	r.judgeErrors(o, job{Statement: typed})
	return o
}

// job is a statement that the native engine has bound.
type job struct {
	Statement // what the reference engine gets: typed, or its translation
	typed     Statement
	options   engine.Options
	lacks     string // if not empty, what the reference engine cannot do as Spark does
	catalog   engine.Catalog
	statement *engine.Statement
	prepared  time.Duration // how long binding took
	rewritten bool          // typed is not the cell's text, so errors have no place in it
	isAction  bool          // typed is what a PySpark action came to

	// bind makes statement again for the moment that the reference engine calls now.
	bind func(now time.Time) (*engine.Statement, error)
}

func (j job) isSpark() bool { return j.options.Dialect == syntax.Spark }

func (r *run) plan(catalog engine.Catalog, typed Statement, options engine.Options) (job, error) {
	j := job{Statement: typed, typed: typed, options: options, catalog: catalog}
	j.bind = func(now time.Time) (*engine.Statement, error) {
		options.Now, options.Contrary = now, r.contrary
		return guarded(func() (*engine.Statement, error) { return r.native.prepare(catalog, typed.Source, typed.Span, options) })
	}
	start := time.Now()
	statement, err := j.bind(time.Time{})
	if err != nil {
		return j, err
	}
	j.statement, j.prepared, j.Plain, j.Target = statement, time.Since(start), true, statement.Target()
	sql, lacks := statement.Translation()
	if j.lacks = lacks; j.isSpark() {
		j.Source, j.Span = sql, diag.Span{End: len(sql)}
	}
	j.Clock = readsClock(sql) ||
		slices.ContainsFunc(catalog.Entries(), func(entry engine.Entry) bool { return readsClock(entry.SQL) })
	return j, nil
}

// changesBetween says what became of each table and view.
func changesBetween(before, after engine.Catalog) (changes []string) {
	for _, entry := range before.Entries() {
		if _, kept := after.Lookup(entry.Name); !kept {
			changes = append(changes, "Dropped "+phrase.Code(entry.Name)+".")
		}
	}
	for _, entry := range after.Entries() {
		switch old, existed := before.Lookup(entry.Name); {
		case old == entry:
		case entry.Table == nil:
			changes = append(changes, "The view "+phrase.Code(entry.Name)+" is ready.")
		case !existed:
			changes = append(changes, fmt.Sprintf("Created the table %s, with %s.", phrase.Code(entry.Name), phrase.Count(entry.Table.Len(), "row")))
		case old.Table == nil || !compare.Identical(old.Table, entry.Table):
			changes = append(changes, fmt.Sprintf("Changed the table %s, which now has %s.", phrase.Code(entry.Name), phrase.Count(entry.Table.Len(), "row")))
		}
	}
	return changes
}
