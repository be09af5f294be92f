// Package translate writes SQL as PySpark.
package translate

import (
	"context"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Query writes the query at span as a PySpark cell.
func Query(_ context.Context, _ engine.Catalog, _ string, span diag.Span, _ syntax.Dialect) (string, error) {
	return "", diag.Unsupportedf(span, "translation to PySpark")
}
