package cells

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	python "github.com/windownotebook/window-notebook/cells/python/syntax"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Inspect asks about a cell instead of running it.
type Inspect string

// What can be asked.
const (
	// InspectText finds the cell's mistakes and the names that it can use. No statement is executed, not even above it.
	InspectText Inspect = "text"
	// InspectTables runs the cells above and lists what they leave, with sample rows.
	InspectTables Inspect = "tables"
	// InspectFile reads the request's one table, and says what was understood or which choice is open.
	InspectFile Inspect = "file"
)

const (
	maxSuspects = 10 // statements of one cell that DuckDB is asked about
	sampleRows  = 3
	viewTime    = time.Second // for counting the rows of all the views
)

// Inspection answers Request.Inspect.
type Inspection struct {
	Mistakes  []Mistake  `json:"mistakes,omitempty"` // at most one for each statement, in order
	Relations []Relation `json:"relations,omitempty"`
	Notes     []string   `json:"notes,omitempty"` // why the relations may not be all

	File *FilePreview `json:"file,omitempty"`
}

// Mistake is a fault for which both engines refuse a statement.
type Mistake struct {
	Error
	Statement  diag.Span `json:"statement"`
	Unfinished bool      `json:"unfinished,omitempty"` // writing the rest of the statement may mend it
}

// Relation is a table or a view. Its Rows have no values and no count unless it is Sampled.
type Relation struct {
	Rows
	Name    string `json:"name"`
	View    bool   `json:"view,omitempty"`
	Sampled bool   `json:"sampled,omitempty"`
}

func (r *run) inspect(request Request) (Response, error) {
	inspect := r.inspectText
	if request.Inspect == InspectTables {
		inspect = r.inspectTables
	}
	inspection, err := inspect(request)
	return Response{Inspection: &inspection}, err
}

func (r *run) inspectText(request Request) (found Inspection, err error) {
	catalog, followed := r.sketchAbove(request.Above)
	if request.Language == PySpark {
		found.Mistakes = pythonMistakes(request.Source)
	}
	named, suspects := catalog, 0 // named keeps what the cell drops, since its earlier statements can use that
	for _, span := range statementsOf(request.Cell()) {
		typed := Statement{Source: request.Source, Span: span}
		after, err := r.dryRun(catalog, typed, request.Dialect)
		if err == nil {
			if catalog = after; creates(span.Text(typed.Source)) {
				named = catalog
			}
			continue
		}
		if r.ctx.Err() != nil {
			return found, r.ctx.Err()
		}
		if fault := explain(r.ctx, err); followed && fault.Kind == diag.Invalid && fault.Span != (diag.Span{}) && suspects < maxSuspects {
			if suspects++; request.Dialect == SparkDialect || r.referenceRefuses(catalog, typed) {
				found.Mistakes = append(found.Mistakes, Mistake{*placeError(fault, typed.Source), span, unfinished(fault, span.Text(typed.Source))})
			}
		}
		followed = followed && !mayChangeState(span.Text(typed.Source))
	}
	for _, entry := range named.Entries() {
		found.Relations = append(found.Relations, r.outline(named, entry))
	}
	return found, nil
}

// pythonMistakes finds a program's first syntax error. Its other faults show only when it runs.
func pythonMistakes(source string) []Mistake {
	_, err := python.Parse(source)
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok || fault.Kind != diag.Invalid {
		return nil
	}
	at := min(fault.Span.Start, len(source))
	line, _, _ := strings.Cut(source[at:], "\n")
	mistake := Mistake{*placeError(fault, source), diag.Span{Start: strings.LastIndexByte(source[:at], '\n') + 1, End: at + len(line)}, true}
	switch {
	case strings.Contains(fault.Message, "never closed"), strings.Contains(fault.Message, "unterminated triple"):
		mistake.Statement.End = len(source)
	case !strings.Contains(fault.Message, "unterminated") && !strings.Contains(fault.Message, "expected an indented"):
		mistake.Unfinished = strings.TrimSpace(line) == ""
	}
	return []Mistake{mistake}
}

// sketchAbove gives the catalog after some cells, from the cache as far as they have been run and by dry runs
// from there. It is not followed if it may lack something that they make.
func (r *run) sketchAbove(above []Cell) (catalog engine.Catalog, followed bool) {
	for ; len(above) > 0; above = above[1:] {
		if known, ok := r.states.get(stateKey{r.state.id, above[0].key()}); ok {
			r.state = known
		} else if len(changingStatements(above[0])) > 0 || above[0].Language == PySpark {
			break
		}
	}
	catalog, followed = r.state.catalog, r.state.alone == nil
	for _, cell := range above {
		followed = followed && !needsPython(Request{Above: []Cell{cell}})
		for _, typed := range changingStatements(cell) {
			if after, err := r.dryRun(catalog, typed, cell.Dialect); err == nil {
				catalog = after
			} else {
				followed = false
			}
		}
	}
	return catalog, followed
}

func changingStatements(cell Cell) (statements []Statement) {
	for _, span := range statementsOf(cell) {
		if mayChangeState(span.Text(cell.Source)) {
			statements = append(statements, Statement{Source: cell.Source, Span: span})
		}
	}
	return statements
}

func (r *run) dryRun(catalog engine.Catalog, typed Statement, dialect Dialect) (engine.Catalog, error) {
	if err := r.ctx.Err(); err != nil {
		return catalog, err
	}
	return guarded(func() (engine.Catalog, error) {
		statement, err := engine.Prepare(catalog, typed.Source, typed.Span, engine.Options{Dialect: dialect.syntax()})
		if err != nil {
			return catalog, err
		}
		_, after, err := statement.DryRun()
		return after, err
	})
}

// referenceRefuses has DuckDB plan a statement, since the native engine can take SQL that it does not know for a mistake.
func (r *run) referenceRefuses(catalog engine.Catalog, typed Statement) bool {
	if r.hold(catalog) != nil {
		return false
	}
	// With the options written out, a text that starts with ANALYZE cannot ask to be executed.
	_, err := r.session.Run(r.ctx, PlainQuery("EXPLAIN (FORMAT text) "+typed.Span.Text(typed.Source)))
	if err == nil {
		return false
	}
	refusal := explain(r.ctx, err)
	return refusal.Kind == diag.Invalid && refusal.Code != CodeFileAccess
}

// definedBy gives, for each kind of unknown name, the clause that comes later in a query and would define it.
var definedBy = map[string]string{"unknown-column": "from", "unknown-table": "from", "unknown-window": "window"}

func unfinished(fault *diag.Error, sql string) bool {
	if clause, ok := definedBy[fault.Code]; ok {
		return !slices.Contains(wordsOf(sql), clause)
	}
	return strings.Contains(fault.Message, "never closed") || strings.Contains(fault.Message, "ends here")
}

func (r *run) inspectTables(request Request) (found Inspection, err error) {
	if err := r.replay(request); err != nil {
		return found, err
	}
	ctx, cancel := context.WithTimeout(r.ctx, viewTime)
	defer cancel()
	for _, entry := range r.state.catalog.Entries() {
		relation, rows := r.outline(r.state.catalog, entry), entry.Table
		if relation.View {
			if result, err := guarded(func() (*engine.Result, error) { return engine.Exec(ctx, r.state.catalog, allOf(entry)) }); err == nil {
				rows = result.Table
			}
		}
		if rows != nil {
			relation.Values = textOf(rows, table.Sequence[int32](min(rows.Len(), sampleRows)), longestOnPage)
			relation.RowCount, relation.Sampled = rows.Len(), true
		}
		found.Relations = append(found.Relations, relation)
	}
	if r.state.failure != "" {
		found.Notes = append(found.Notes, "A cell above did not finish, so its tables may be missing: "+r.state.failure)
	}
	if r.state.alone != nil {
		found.Notes = append(found.Notes, "Only DuckDB can hold "+r.state.obstacle+", so later changes are not listed.")
	}
	return found, nil
}

func allOf(entry engine.Entry) string { return "FROM " + syntax.QuoteName(entry.Name) }

// outline describes an entry without its rows. A view that no longer binds has no columns.
func (r *run) outline(catalog engine.Catalog, entry engine.Entry) Relation {
	relation, shape := Relation{Name: entry.Name, View: entry.Table == nil}, entry.Table
	if relation.View && r.ctx.Err() == nil {
		shape, _ = guarded(func() (*table.Table, error) {
			sql := allOf(entry)
			statement, err := engine.Prepare(catalog, sql, diag.Span{End: len(sql)}, engine.Options{})
			if err != nil {
				return nil, err
			}
			rows, _, err := statement.DryRun()
			return rows, err
		})
	}
	if shape != nil {
		relation.Columns, relation.Types = shape.Names, TypeNames(shape)
		for _, column := range shape.Columns {
			relation.Numeric = append(relation.Numeric, column.Type().IsNumeric())
		}
	}
	return relation
}
