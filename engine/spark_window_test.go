package engine_test

import (
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// The trial for alias-shadowed writes such a window when a column is replaced by its own lag.
func TestASparkWindowThatReadsItselfIsRefused(t *testing.T) {
	const sql = "SELECT lag(id) OVER w FROM range(3) WINDOW w AS (ORDER BY lag(id) OVER w)"
	_, err := engine.Prepare(engine.Catalog{}, sql, diag.Span{End: len(sql)}, engine.Options{Dialect: syntax.Spark})
	if err == nil || !strings.Contains(err.Error(), "in terms of itself") {
		t.Error(err)
	}
}
