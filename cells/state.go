package cells

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/load"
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

// content identifies a file's text and how it is read. The hash has a secret seed, so nobody can aim at another's table.
type content struct {
	hash    uint64
	length  int
	options string
}

func (s state) bytes() (bytes int) {
	for _, entry := range s.catalog.Entries() {
		bytes += bytesOf(entry.Table)
	}
	return bytes
}

// replay brings the run from its tables to the state that the request's cell starts from. The cells
// above always run on both engines, so that the choice of engine cannot change the tables.
func (r *run) replay(request Request) error {
	r.engine, r.replaying = Both, true
	defer func() { r.replaying = false }()
	withPython := needsPython(request)
	for _, cell := range request.Above {
		if cell.Language == PySpark && !withPython {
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

// remember gives the present state its identity, and caches it as what key leads to.
func (r *run) remember(key stateKey) {
	r.lastID++
	r.state.id = r.lastID
	r.states.put(key, r.state, r.state.bytes()+len(key.source))
}

func (r *run) loadTables(tables []Table) error {
	var key stateKey
	for _, source := range tables {
		if _, taken := r.state.catalog.Lookup(source.Name); taken {
			return diag.Invalidf(diag.Span{}, "Two tables are named %q.", source.Name)
		}
		if source.Name == "" || strings.ContainsRune(source.Name, 0) {
			return diag.Invalidf(diag.Span{}, "A table needs a name, with no NUL character in it.")
		}
		loaded, id, err := r.loadTable(source)
		if err != nil {
			return unreadable(source, err)
		}
		r.state.catalog = r.state.catalog.With(source.Name, loaded.table)
		for _, remark := range loaded.remarks {
			r.remarks = append(r.remarks, "In the table "+source.Name+", "+remark+".")
		}
		key.source += fmt.Sprintf("%q %v\n", source.Name, id)
	}
	if known, ok := r.states.get(key); ok {
		r.state = known
	} else {
		r.remember(key)
	}
	return nil
}

// file is a table as it was read, with what its reader warned of.
type file struct {
	table   *table.Table
	remarks []string
}

func (r *run) loadTable(source Table) (loaded file, id content, err error) {
	text := source.CSV
	if source.Path != "" {
		if text, err = readFile(source.Path); err != nil {
			return file{}, id, err
		}
	}
	id = content{maphash.String(r.seed, text), len(text), source.Options.String()}
	if loaded, known := r.tables.get(id); known {
		return loaded, id, nil
	}
	if loaded.table, loaded.remarks, err = load.CSV(text, source.Options); err == nil {
		r.tables.put(id, loaded, bytesOf(loaded.table))
	}
	return loaded, id, err
}

// withRemarks puts what the reader said of the tables on the first result.
func (r *run) withRemarks(response Response) Response {
	if len(response.Results) == 0 {
		response.Changes = slices.Concat(r.remarks, response.Changes)
		return response
	}
	for _, remark := range r.remarks {
		response.Results[0].Warnings = append(response.Results[0].Warnings, Warning{Code: "csv", Message: remark})
	}
	return response
}

func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if info.Size() > load.MaxBytes {
		return "", load.ErrTooLarge
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, err = io.Copy(&text, io.LimitReader(load.Decode(file), load.MaxBytes+1))
	return text.String(), err
}

func unreadable(source Table, err error) *diag.Error {
	failure := &diag.Error{Kind: diag.Invalid}
	if errors.Is(err, load.ErrTooLarge) {
		failure.Kind = diag.Limit
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if failure.Message = "The table " + source.Name + " cannot be read"; source.Path != "" {
		failure.Message += " from " + source.Path
	}
	failure.Message += ": " + err.Error() + "."
	return failure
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
