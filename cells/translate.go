package cells

import (
	"context"
	"strings"

	"github.com/windownotebook/window-notebook/cells/translate"
)

// translated gives the outcome's query in the other dialect and, if that is asked for, in the other language.
func (o *outcome) translated(ctx context.Context, request Request) *Translation {
	if o.translation == nil {
		if request.Translate && o.verdict == Single && o.native != nil && o.native.err != nil {
			return &Translation{Untranslated: placeError(o.native.err, request.Source)}
		}
		return nil
	}
	j, t := o.translation.query, &Translation{}
	switch {
	case o.reference != nil && o.reference.onSpark != "":
		if j.isSpark() {
			t.Spark = j.typed.Span.Text(j.typed.Source)
		}
		if !j.isSpark() || !o.isAsTyped() {
			t.OnSpark = o.reference.sql
		}
	case j.isSpark():
		t.Spark, t.DuckDB, t.Lacks = j.typed.Span.Text(j.typed.Source), j.Source, j.lacks
	case !request.Translate:
		return nil
	}
	var err error
	switch {
	case request.Translate && o.origin != nil:
		t.Script, err = guarded(func() (string, error) { return (&scriptWriter{dialect: request.Dialect}).next(j) })
	case request.Translate:
		t.PySpark, err = guarded(func() (string, error) {
			return translate.Query(ctx, j.catalog, j.typed.Source, j.typed.Span, j.options.Dialect)
		})
	}
	if err != nil {
		failure := *explain(ctx, err)
		failure.Span = o.sourceOf(failure.Span)
		t.Untranslated = placeError(&failure, request.Source)
	}
	return t
}

// AsPySpark writes a request's SQL script as a whole PySpark program. It loads the tables, and runs none of the queries.
func AsPySpark(ctx context.Context, request Request) (string, *Error) {
	r := &run{Runner: NewRunner(nil), ctx: ctx}
	program, err := guarded(func() (string, error) {
		if err := r.loadTables(request); err != nil {
			return "", err
		}
		return translate.Script(ctx, r.state.catalog, request.Source, request.Dialect.syntax())
	})
	if err != nil {
		return "", placeError(explain(ctx, err), request.Source)
	}
	return program, nil
}

// asScript joins the queries of a whole program's actions into one script, if that is asked for and each has a translation.
func (r report) asScript(request Request) string {
	if !request.Translate || !request.Script || r.unshown > 0 {
		return ""
	}
	writer, parts := &scriptWriter{dialect: request.Dialect}, make([]string, len(r.outcomes))
	for i, o := range r.outcomes {
		if o.origin == nil || o.translation == nil {
			return ""
		}
		part, err := guarded(func() (string, error) { return writer.next(o.translation.query) })
		if err != nil {
			return ""
		}
		parts[i] = part
	}
	return strings.Join(parts, "\n")
}
