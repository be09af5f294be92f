package cells

import (
	"context"
	"fmt"
	"time"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// nativeEngine is the seam through which tests break the native engine on purpose.
type nativeEngine struct {
	prepare func(engine.Catalog, string, diag.Span, engine.Options) (*engine.Statement, error)
	pin     func(*engine.Statement) engine.Pinning
	run     func(*engine.Statement, context.Context) (*engine.Result, error)
}

func realEngine() nativeEngine {
	return nativeEngine{engine.Prepare, (*engine.Statement).Pin, (*engine.Statement).Run}
}

// attempt is what one engine made of one statement.
type attempt struct {
	err     *diag.Error
	table   *table.Table // a query's result, or the rows that a statement stored
	types   []string
	elapsed time.Duration

	result *engine.Result // of the native engine
	now    time.Time      // of the reference engine

	// These are of real Spark.
	onSpark   string   // its name and version
	sql       string   // what it was given
	asRows    []string // see shipment
	conformed bool     // the table has the native types where it can, and types has Spark's
}

func attemptOf(ctx context.Context, answer Answer, err error) *attempt {
	if err != nil {
		return &attempt{err: explain(ctx, err), elapsed: answer.Elapsed, now: answer.Now}
	}
	return &attempt{table: answer.Table, types: answer.Types, elapsed: answer.Elapsed, now: answer.Now}
}

// runBoth runs the engines one after the other, so that neither slows the other's timing.
func (r *run) runBoth(j job) *outcome {
	o := &outcome{reference: r.runReference(j)}
	if j.Clock && !o.reference.now.IsZero() {
		var err error
		if j.statement, err = j.bind(o.reference.now); err != nil {
			o.native = attemptOf(r.ctx, Answer{}, err)
			return o
		}
	}
	if o.native = r.runNative(j); j.Target != "" && o.native.err == nil && o.reference.err == nil {
		r.readStored(o, j)
	}
	if r.engine == Spark && !j.isSpark() && !o.failed() {
		o.reference.conform(o.native.table)
	}
	return o
}

func (r *run) runReference(j job) *attempt {
	if r.engine == Spark {
		return r.runOnSpark(j)
	}
	if j.lacks != "" {
		return &attempt{err: &diag.Error{Kind: diag.Unsupported, Message: "DuckDB cannot run this as Spark would, because it has nothing for " + j.lacks + "."}}
	}
	if err := r.hold(j.catalog); err != nil {
		return attemptOf(r.ctx, Answer{}, err)
	}
	answer, err := r.session.Run(r.ctx, j.Statement)
	if j.isSpark() {
		err = Unplaced(err) // it lies in the translation
	}
	return attemptOf(r.ctx, answer, j.placed(err))
}

func (r *run) runNative(j job) *attempt {
	start := time.Now()
	result, err := guarded(func() (*engine.Result, error) { return r.native.run(j.statement, r.ctx) })
	done := attemptOf(r.ctx, Answer{Elapsed: j.prepared + time.Since(start)}, j.placed(err))
	if err == nil {
		done.result, done.table, done.types = result, result.Table, TypeNames(result.Table)
	}
	return done
}

// placed drops the place of an error that does not lie in the cell's own text.
func (j job) placed(err error) error {
	if j.rewritten {
		return Unplaced(err)
	}
	return err
}

// readStored gives both attempts the rows that the statement stored, for comparing.
func (r *run) readStored(o *outcome, j job) {
	entry, _ := o.native.result.Catalog.Lookup(j.Target)
	if entry.Table == nil {
		return
	}
	first := 0
	if old, _ := j.catalog.Lookup(j.Target); old.Table != nil && !creates(j.Span.Text(j.Source)) {
		first = min(old.Table.Len(), entry.Table.Len())
	}
	stored := &table.Table{Names: entry.Table.Names}
	for _, column := range entry.Table.Columns {
		stored.Columns = append(stored.Columns, column.Slice(first, column.Len()))
	}
	o.native.table, o.native.types = stored, TypeNames(stored)

	answer, err := r.session.Run(r.ctx, PlainQuery(fmt.Sprintf("FROM %s OFFSET %d", syntax.QuoteName(entry.Name), first)))
	answer.Elapsed = o.reference.elapsed
	o.reference = attemptOf(r.ctx, answer, Unplaced(err))
}

// TypeNames names the type of each column. A nil table has none.
func TypeNames(t *table.Table) (names []string) {
	if t == nil {
		return nil
	}
	for _, column := range t.Columns {
		names = append(names, column.Type().String())
	}
	return names
}
