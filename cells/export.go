package cells

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/cells/download"
	"github.com/windownotebook/window-notebook/cells/translate"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Export is a file that a request asks for. It comes as Response.File, unless a result says why not.
type Export string

// The files.
const (
	ExportCSV     Export = "csv"     // every row of the result that Page names
	ExportParquet Export = "parquet" // the same

	ExportSparkSession Export = "spark-session" // Python that gives real Spark the request's tables, for the cells in Above
	ExportSparkCell    Export = "spark-cell"    // Python that does, in that session, what the request's SQL does
)

var exports = []Export{"", ExportCSV, ExportParquet, ExportSparkSession, ExportSparkCell}

// rows gives the native result or, if there is none, the reference's.
func (o *outcome) rows() *table.Table {
	for _, side := range []*attempt{o.native, o.reference} {
		if side.hasRows() {
			return side.table
		}
	}
	return nil
}

// download writes a whole result.
func (r report) download(request Request) (Response, error) {
	var rows *table.Table
	if request.Page.Result < len(r.outcomes) {
		rows = r.outcomes[request.Page.Result].rows()
	}
	switch {
	case rows == nil && len(r.outcomes) > 0 && r.outcomes[len(r.outcomes)-1].lead != nil:
		return Response{}, r.outcomes[len(r.outcomes)-1].lead
	case rows == nil:
		return Response{}, diag.Invalidf(diag.Span{}, "The cell has no such result.")
	case request.Export == ExportCSV:
		return Response{File: download.CSV(rows)}, nil
	}
	file, err := download.Parquet(rows)
	return Response{File: file}, err
}

var readsFiles = regexp.MustCompile(`\.\s*read\b`)

// sparkSession prepares real Spark for some cells.
func (r *run) sparkSession(cells []Cell) (Response, error) {
	pieces := []string{translate.Session}
	for _, entry := range r.state.catalog.Entries() {
		piece, err := translate.AddTable(entry.Name, entry.Table)
		if err != nil {
			return Response{}, err
		}
		pieces = append(pieces, piece)
	}
	if slices.ContainsFunc(cells, func(cell Cell) bool { return cell.Language == PySpark && readsFiles.MatchString(cell.Source) }) {
		var byTable, byName []translate.File
		for _, file := range r.files {
			served := translate.File{Name: file.Table, Table: file.Table, IsCSV: file.Format == "csv", HasNames: !file.Nameless}
			byTable = append(byTable, served)
			served.Name = file.Name
			byName = append(byName, served)
		}
		pieces = append(pieces, translate.ServeFiles(append(byTable, byName...)))
	}
	return Response{File: []byte(strings.Join(pieces, "\n\n"))}, nil
}

// sparkCell runs a SQL cell's statements, and writes each as PySpark. What has no translation is given as its rows, and says so.
func (r *run) sparkCell(request Request) (Response, error) {
	if err := r.replay(request); err != nil {
		return Response{}, err
	}
	var pieces []string
	dialect := request.Dialect.syntax()
	for _, span := range statementsOf(request.Cell()) {
		before, typed := r.state.catalog, Statement{Source: request.Source, Span: span}
		o, sql := r.statement(typed, engine.Options{Dialect: dialect}), span.Text(request.Source)
		if o.verdict == Rejected {
			pieces = append(pieces, translate.Comment(sql+"\n\nThis statement fails, so the rest of its cell is left out: "+o.lead.Message))
			break
		}
		var code string
		var err error
		switch isQuery := o.target == "" && o.rows() != nil && len(changesBetween(before, r.state.catalog)) == 0; {
		case isQuery && dialect == syntax.Spark:
			pieces = append(pieces, translate.SparkQuery(sql))
			continue
		case isQuery:
			code, err = r.sparkQuery(typed, o.rows())
		default:
			code, err = r.sparkChanges(before, typed, dialect)
		}
		if err != nil {
			return Response{}, err
		}
		pieces = append(pieces, translate.Comment(sql)+code)
	}
	return Response{File: []byte(cmp.Or(strings.Join(pieces, "\n\n"), translate.Comment(request.Source), "\n"))}, r.ctx.Err()
}

func (r *run) sparkQuery(typed Statement, rows *table.Table) (string, error) {
	why := "The query follows " + r.state.obstacle + ", which only DuckDB has."
	if r.state.alone == nil {
		code, err := guarded(func() (string, error) {
			return translate.Query(r.ctx, r.state.catalog, typed.Source, typed.Span, syntax.DuckDB)
		})
		if err == nil {
			return translate.Scoped(code), nil
		}
		why = explain(r.ctx, err).Message
	}
	code, err := translate.ShowRows(rows)
	return translate.Comment("\n"+why+" These are the rows that it gave when the notebook was exported.") + code, err
}

// sparkChanges brings Spark's tables from before to what they are now.
func (r *run) sparkChanges(before engine.Catalog, typed Statement, dialect syntax.Dialect) (string, error) {
	var pieces []string
	after := r.state.catalog
	if r.state.alone != nil {
		return translate.Comment("\nOnly DuckDB can run this."), nil
	}
	for _, entry := range before.Entries() {
		if _, kept := after.Lookup(entry.Name); !kept {
			pieces = append(pieces, translate.DropTable(entry.Name))
		}
	}
	changed := func(entry engine.Entry) bool {
		old, existed := before.Lookup(entry.Name)
		if old.Table == nil || entry.Table == nil {
			return !existed || old.Table != entry.Table || old.SQL != entry.SQL
		}
		same := old.Table == entry.Table || slices.Equal(old.Table.Names, entry.Table.Names) && compare.Identical(old.Table, entry.Table)
		return !same
	}
	for _, entry := range after.Entries() {
		// A DataFrame does not follow a table that is replaced, so a view of one is made again.
		if !changed(entry) && (entry.Table != nil || !slices.ContainsFunc(needed(after, entry.SQL), changed)) {
			continue
		}
		piece, err := r.sparkRelation(before, typed, dialect, entry, changed(entry))
		if err != nil {
			return "", err
		}
		pieces = append(pieces, piece)
	}
	return strings.Join(pieces, "\n\n"), nil
}

func (r *run) sparkRelation(before engine.Catalog, typed Statement, dialect syntax.Dialect, entry engine.Entry, isTarget bool) (string, error) {
	if isTarget && creates(typed.Span.Text(typed.Source)) {
		code, err := guarded(func() (string, error) {
			return translate.Create(r.ctx, before, typed.Source, typed.Span, dialect, entry.Name)
		})
		if err == nil {
			return code, nil
		}
	}
	rows := entry.Table
	if rows == nil {
		if rows = r.statement(PlainQuery("FROM "+syntax.QuoteName(entry.Name)), engine.Options{}).rows(); rows == nil {
			return translate.Comment("\nThe view " + phrase.Code(entry.Name) + " cannot be read."), nil
		}
	}
	code, err := translate.AddTable(entry.Name, rows)
	return translate.Comment("\nThese are the rows that "+phrase.Code(entry.Name)+" had here when the notebook was exported.") + code, err
}
