package cells

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/table"
)

// state is what the statements so far have left behind.
type state struct {
	id      uint64 // new each time that a state is built, since random() can build another from the same text
	catalog engine.Catalog

	// Once DuckDB holds something that a catalog cannot, it carries on alone.
	alone    []string // the statements that it has run on top of the catalog
	obstacle string   // what it holds, such as "the macro `f`"

	failure string // why the latest cell that failed to make its changes did
}

// stateKey is a cell run on a state. The first state has parent 0, and its tables' contents for a source.
type stateKey struct {
	parent uint64
	source string
}

// entryBytes is about what a catalog takes for each table or view, beside its rows.
const entryBytes = 256

func (s state) tables() (tables []*table.Table) {
	for _, entry := range s.catalog.Entries() {
		tables = append(tables, entry.Table)
	}
	return tables
}

// replay brings the run from its tables to the state that the request's cell starts from. The cells
// above always run on both engines, so that the choice of engine cannot change the tables.
func (r *run) replay(request Request) error {
	r.engine, r.replaying = Both, true
	defer func() { r.replaying = false }()
	withPython := needsPython(request)
	for _, cell := range request.Above {
		if cell.Language == PySpark && !withPython || r.onlyQueries(cell) {
			continue
		}
		if known, ok := r.states.get(stateKey{r.state.id, cell.key()}); ok {
			r.state, r.caughtUp = known, false
		} else if r.cell(cell); r.ctx.Err() != nil {
			return r.ctx.Err()
		}
	}
	return nil
}

// onlyQueries reports whether a cell surely changes nothing. It remembers, since every cell below asks.
func (r *Runner) onlyQueries(cell Cell) bool {
	only, known := r.queries.get(cell)
	if !known {
		only = cell.Language != PySpark &&
			!slices.ContainsFunc(statementsOf(cell), func(span diag.Span) bool { return mayChangeState(span.Text(cell.Source)) })
		r.queries.put(cell, only, len(cell.Source))
	}
	return only
}

// remember gives the present state its identity, and caches it as what key leads to.
func (r *run) remember(key stateKey) {
	r.lastID++
	r.state.id = r.lastID
	tables := r.state.tables()
	r.states.put(key, r.state, entryBytes*len(tables)+len(key.source), tables...)
}

// catchUp makes the session hold the state.
func (r *run) catchUp() error {
	if r.caughtUp && r.state.alone != nil {
		return nil
	}
	if err := r.hold(r.state.catalog); err != nil {
		return err
	}
	for _, sql := range r.state.alone {
		if _, err := r.session.Run(r.ctx, Statement{Source: sql, Span: diag.Span{End: len(sql)}}); err != nil {
			return notGiven(r.ctx, err)
		}
	}
	r.caughtUp = true
	return nil
}

func (r *run) hold(catalog engine.Catalog) error {
	if err := r.session.Hold(r.ctx, catalog); err != nil {
		return notGiven(r.ctx, err)
	}
	return nil
}

// follow takes in a change that only DuckDB has made: by reading its tables back if
// the native engine can hold them, and else by leaving DuckDB to carry on alone.
func (r *run) follow(sql string) {
	r.state.alone, r.caughtUp = append(slices.Clip(r.state.alone), sql), true
	if r.engine == DuckDB {
		return
	}
	entries, obstacle, err := r.session.Dump(r.ctx)
	if err != nil {
		obstacle = "tables that could not be read back"
	}
	var catalog engine.Catalog
	if obstacle == "" {
		catalog, obstacle = r.catalogOf(entries)
	}
	if r.state.obstacle = obstacle; obstacle == "" {
		r.state.catalog, r.state.alone = catalog, nil
		r.session.Adopt(catalog)
	}
}

// catalogOf has the native engine run each definition, so that constraints and defaults hold there too.
func (r *run) catalogOf(entries []engine.Entry) (catalog engine.Catalog, obstacle string) {
	for _, entry := range entries {
		result, err := guarded(func() (*engine.Result, error) { return engine.Exec(r.ctx, catalog, entry.SQL) })
		if err != nil {
			return catalog, "the definition of " + phrase.Code(entry.Name)
		}
		if catalog = result.Catalog; entry.Table != nil {
			catalog = catalog.WithRows(entry.Name, entry.Table)
		}
	}
	return catalog, ""
}
