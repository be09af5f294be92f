package cells

import (
	"context"

	"github.com/windownotebook/window-notebook/cells/translate"
	"github.com/windownotebook/window-notebook/engine/diag"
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
	if j.isSpark() {
		t.Spark, t.DuckDB, t.Lacks = j.typed.Span.Text(j.typed.Source), j.Source, j.lacks
	} else if !request.Translate {
		return nil
	}
	var err error
	switch {
	case request.Translate && o.origin != nil:
		t.Script, err = guarded(func() (string, error) { return j.script() })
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

func (j job) script() (string, error) {
	if j.lacks != "" {
		return "", &diag.Error{Kind: diag.Unsupported, Message: "SQL has nothing for " + j.lacks + "."}
	}
	return script(needed(j.catalog, j.Source), j.Source), nil
}
