package cells

import (
	"fmt"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Trial is one run of a cell on other rows.
type Trial struct {
	Contents Contents `json:"contents"`
	Contrary bool     `json:"contrary,omitempty"` // see engine.Options
}

// Contents is rows for some of a request's tables, by name. A value is its text, or nil for NULL.
type Contents map[string][][]*string

// Tried is the last result of a cell in one Trial. It has no Rows and no Error if the cell gave no result.
type Tried struct {
	*Rows
	Error    *Error  `json:"error,omitempty"`
	Runs     []int32 `json:"runs,omitempty"` // see engine.Result.OrderRuns; only the native engine knows them
	OnDuckDB bool    `json:"on_duckdb,omitempty"`
}

// maxTriedRows bounds the rows that a trial sends back. RowCount still counts them all.
const maxTriedRows = 2000

// Apply gives the catalog with these rows in its tables.
func (c Contents) Apply(catalog engine.Catalog) (engine.Catalog, error) {
	for name, rows := range c {
		entry, _ := catalog.Lookup(name)
		if entry.Table == nil {
			return catalog, fmt.Errorf("a trial has rows for %s, which is not a table", name)
		}
		filled := &table.Table{Names: entry.Table.Names}
		for i, like := range entry.Table.Columns {
			texts, nulls := make([]string, len(rows)), table.NewBitmap(len(rows))
			for row, values := range rows {
				if i >= len(values) || values[i] == nil {
					nulls.Set(row)
				} else {
					texts[row] = *values[i]
				}
			}
			column, err := fn.Cast(table.New(table.Varchar.Type(), texts, nulls), like.Type(), false)
			if err != nil {
				return catalog, err
			}
			filled.Columns = append(filled.Columns, column)
		}
		catalog = catalog.WithRows(name, filled)
	}
	return catalog, nil
}

// RowsOf gives the first rows of a table as text.
func RowsOf(t *table.Table) *Rows {
	return (&attempt{table: t, types: TypeNames(t)}).triedRows()
}

func (a *attempt) triedRows() *Rows {
	return a.output("", "", table.Sequence[int32](min(a.table.Len(), maxTriedRows)), Page{}).Rows
}

// tryAll runs the cell once for each trial, on one engine: DuckDB if that is asked for, or from the first trial that only it can run.
// It stops after a first trial that fails, and at any limit.
func (r *run) tryAll(request Request) (response Response, err error) {
	tables, chosen := r.state.catalog, Native
	if request.Engine == DuckDB {
		chosen = DuckDB
	}
	for i, trial := range request.Trials {
		catalog, err := trial.Contents.Apply(tables)
		if err != nil {
			return response, diag.Invalidf(diag.Span{}, "The request is malformed: %v", err)
		}
		r.contrary = trial.Contrary
		tried := r.try(request, catalog, chosen)
		if failure := tried.Error; failure != nil && failure.Kind != diag.Limit && chosen == Native && request.Language != PySpark && request.Dialect != SparkDialect {
			if second := r.try(request, catalog, DuckDB); second.Error == nil || failure.Kind == diag.Unsupported {
				tried, chosen = second, DuckDB
			}
		}
		if response.Tried = append(response.Tried, tried); tried.Error != nil && (i == 0 && request.FirstMustRun || tried.Error.Kind == diag.Limit) {
			break
		}
	}
	return response, nil
}

func (r *run) try(request Request, catalog engine.Catalog, chosen Engine) (tried Tried) {
	r.lastID++
	one := &run{Runner: r.Runner, ctx: r.ctx, session: r.session, contrary: r.contrary, state: state{id: r.lastID, catalog: catalog}}
	defer one.close()
	if err := one.replay(request); err != nil {
		return Tried{Error: placeError(explain(r.ctx, err), "")}
	}
	one.engine = chosen
	outcomes := one.cell(request.Cell()).outcomes
	if len(outcomes) == 0 {
		return tried
	}
	switch last := outcomes[len(outcomes)-1]; {
	case last.verdict == Rejected:
		tried.Error = placeError(last.lead, request.Source)
	case chosen == DuckDB:
		tried.Rows, tried.OnDuckDB = last.reference.triedRows(), true
	default:
		tried.Rows, tried.Runs = last.native.triedRows(), last.native.result.OrderRuns()
		tried.Runs = tried.Runs[:min(len(tried.Runs), maxTriedRows)]
	}
	return tried
}

// Replacing writes the SQL that gives a table these rows in place of its own.
func Replacing(name string, t *table.Table) string {
	return "CREATE OR REPLACE" + Definition(engine.Entry{Name: name, Table: t})[len("CREATE"):] + ";\n" + insert(name, t)
}
