package cells

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
)

// codePanic marks a fault in the native engine itself.
const codePanic = "internal"

// duckDefects match the errors with which DuckDB refuses valid SQL. docs/duckdb-defects.md lists them.
var duckDefects = []*regexp.Regexp{
	regexp.MustCompile(`^window ".*" does not exist`),          // a named window used in the final ORDER BY
	regexp.MustCompile(`^Cannot copy BoundSubqueryExpression`), // a subquery as the key of a RANGE with an offset
}

// Stopped is the error for work that ended because ctx did.
func Stopped(ctx context.Context) *diag.Error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return diag.Limitf(diag.Span{}, "The cell ran out of time.").Hintf("Ask for fewer rows, or raise the limit with --timeout.")
	}
	return diag.Limitf(diag.Span{}, "The cell was stopped.")
}

// Unplaced drops the place of an error in SQL that the user did not write.
func Unplaced(err error) error {
	e, ok := errors.AsType[*diag.Error](err)
	if !ok {
		return err
	}
	bare := *e
	bare.Span = diag.Span{}
	return &bare
}

// explain turns any error into one that can be shown.
func explain(ctx context.Context, err error) *diag.Error {
	if ctx.Err() != nil {
		return Stopped(ctx)
	}
	if e, ok := errors.AsType[*diag.Error](err); ok {
		return e
	}
	return broken(err)
}

func broken(cause any) *diag.Error {
	return &diag.Error{
		Kind: diag.Unsupported, Code: codePanic,
		Message: fmt.Sprintf("The native engine broke down: %v.", cause), Hint: "The fault is the engine's, not the query's.",
	}
}

func isBroken(err error) bool {
	e, ok := errors.AsType[*diag.Error](err)
	return ok && e.Code == codePanic
}

// guarded calls into the native engine, and turns a panic into an error.
func guarded[T any](call func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = broken(cause)
		}
	}()
	return call()
}

// notGiven is the error for a state that DuckDB could not be brought to, which is no fault of the statement.
func notGiven(ctx context.Context, err error) error {
	cause := explain(ctx, err)
	if cause.Kind == diag.Limit {
		return Unplaced(cause)
	}
	return &diag.Error{Kind: diag.Unsupported, Message: "DuckDB could not be given the tables: " + cause.Message}
}

// judgeErrors gives the verdict on a statement that at least one engine failed to run.
func (r *run) judgeErrors(o *outcome, j job) {
	ours, theirs := o.native.err, o.reference.err
	switch {
	case r.ctx.Err() != nil:
		o.reject(Stopped(r.ctx))
	case o.reference.onSpark != "":
		o.judgeSparkErrors(j)
	case ours != nil && j.isSpark(): // the translation leaves Spark's errors to the native engine
		o.reference = nil
		o.reject(ours)
	case ours != nil && theirs != nil:
		o.reject(leading(ours, theirs))
	case ours != nil:
		o.verdict, o.summary, o.native.err = Single, "Only DuckDB ran this", asOurGap(ours, j.Source)
	case theirs.Kind != diag.Invalid || j.isSpark() || theirs.Code == CodeFileAccess || j.statement.Volatile() != "":
		o.verdict, o.summary = Single, "Only the native engine ran this"
	case slices.ContainsFunc(duckDefects, func(defect *regexp.Regexp) bool { return defect.MatchString(theirs.Message) }):
		o.verdict, o.summary = Single, "Only the native engine ran this"
		o.reference.err = &diag.Error{
			Kind: diag.Unsupported, Span: theirs.Span,
			Message: "DuckDB refuses this valid query, which is a known defect.", Hint: "It says: " + theirs.Message,
		}
	default:
		o.verdict, o.summary = Differ, "The engines disagree: DuckDB rejects what the native engine ran"
	}
}

// leading picks the error that says most. The native engine's teach, unless they only report a gap of its own.
func leading(ours, theirs *diag.Error) *diag.Error {
	if ours.Kind == diag.Unsupported || theirs.Code == CodeFileAccess || theirs.Kind == diag.Limit && ours.Kind != diag.Limit {
		return theirs
	}
	return ours
}

// asOurGap rewords a complaint about SQL that DuckDB has run: the mistake is not the learner's.
func asOurGap(err *diag.Error, source string) *diag.Error {
	switch {
	case err.Kind != diag.Invalid:
		return err
	case err.Span.Start < err.Span.End && err.Span.End <= len(source):
		return diag.Unsupportedf(err.Span, "%s as it is used here", phrase.Code(err.Span.Text(source))).Hintf("It is valid in DuckDB.")
	}
	return diag.Unsupportedf(diag.Span{}, "this statement").Hintf("It is valid in DuckDB.")
}
