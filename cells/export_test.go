package cells

import (
	"context"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Misread makes the native engine compute one piece of SQL as if it were another, as a wrong kernel would.
// The pinned text that DuckDB gets stays right.
func (r *Runner) Misread(written, computed string) {
	honest := map[*engine.Statement]*engine.Statement{}
	r.native.prepare = func(catalog engine.Catalog, source string, span diag.Span, options engine.Options) (*engine.Statement, error) {
		sql := strings.ReplaceAll(span.Text(source), written, computed)
		wrong, err := engine.Prepare(catalog, sql, diag.Span{End: len(sql)}, options)
		honest[wrong], _ = engine.Prepare(catalog, source, span, options)
		return wrong, err
	}
	r.native.pin = func(wrong *engine.Statement) engine.Pinning {
		pinning := honest[wrong].Pin()
		if pinning.Statement = wrong.Pin().Statement; pinning.Statement == nil {
			pinning.Statement = wrong
		}
		return pinning
	}
}

// Spoil passes each of the native engine's query results through change.
func (r *Runner) Spoil(change func(*table.Table) *table.Table) {
	r.native.run = func(statement *engine.Statement, ctx context.Context) (*engine.Result, error) {
		result, err := statement.Run(ctx)
		if err == nil && result.Table != nil {
			result.Table = change(result.Table)
		}
		return result, err
	}
}

// Obstruct makes every open order one that cannot be pinned.
func (r *Runner) Obstruct(obstacle string) {
	r.native.pin = func(*engine.Statement) engine.Pinning { return engine.Pinning{Open: true, Obstacle: obstacle} }
}

// AsIfLarge makes the native engine take the paths for large tables with any.
func (r *Runner) AsIfLarge() *Runner {
	r.native.prepare = func(catalog engine.Catalog, source string, span diag.Span, options engine.Options) (*engine.Statement, error) {
		options.Grain = 1
		return engine.Prepare(catalog, source, span, options)
	}
	return r
}
