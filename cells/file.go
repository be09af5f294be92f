package cells

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	previewRows = 20
	quickBytes  = 1 << 20 // so small a file reports no progress
)

// FilePreview answers InspectFile.
type FilePreview struct {
	load.File
	Problem *load.Problem `json:"problem,omitempty"` // why the file is refused; then there are no rows
	Rows    Rows          `json:"rows"`              // the first ones, and the count of all
	Nulls   []int         `json:"nulls,omitempty"`   // by column
}

func (r *run) inspectFile(source Table) Response {
	loaded, _, err := r.loadTable(source)
	preview := &FilePreview{File: loaded}
	if err == nil {
		if column, problem := unusedType(source, []*table.Table{loaded.Table}); problem != nil {
			problem.Choices, err = []load.Choice{{Option: "type", Value: column + "=", Effect: "forget that type"}}, problem
		}
	}
	if err != nil {
		preview.Problem = problemOf(err)
	} else {
		t := preview.Table
		preview.Rows = Rows{Columns: t.Names, Types: TypeNames(t), RowCount: t.Len()}
		preview.Rows.Values = textOf(t, table.Sequence[int32](min(t.Len(), previewRows)), longestOnPage)
		for _, column := range t.Columns {
			preview.Rows.Numeric = append(preview.Rows.Numeric, column.Type().IsNumeric())
			preview.Nulls = append(preview.Nulls, column.Nulls().Count())
		}
	}
	return Response{Inspection: &Inspection{File: preview}}
}

// Progress says how far the reading of a table has come, or work on Spark.
type Progress struct {
	Table string  `json:"table"`
	Done  float64 `json:"done"` // from 0 to 1, and 1 at the end, however that comes

	OnSpark bool `json:"on_spark,omitempty"` // the table is being sent to Spark or, if none is named, a job is running there
}

type progressKey struct{}

// WithProgress has a run under the returned context report the reading of its files, from any goroutine.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ReportProgress tells whoever asked by WithProgress.
func ReportProgress(ctx context.Context, progress Progress) {
	if report, ok := ctx.Value(progressKey{}).(func(Progress)); ok {
		report(progress)
	}
}

// content identifies a file's bytes and how they are read. The hash has a secret seed, so nobody can aim at another's table.
type content struct {
	hash    uint64
	length  int
	digest  string
	reading string
}

// fileName is what the user calls the table's file, if anything.
func (t Table) fileName() string { return cmp.Or(t.File, t.Path) }

// concerns reports whether a request should hear what is wrong with a table. A notebook's upload has a preview that says it,
// so it concerns only the cells that name it, and those below one that makes something of it.
func (r *run) concerns(request Request, source Table) bool {
	if source.Digest == "" || request.Export == ExportSparkSession {
		return true
	}
	either := regexp.QuoteMeta(source.Name) + "|" + regexp.QuoteMeta(source.fileName())
	name := regexp.MustCompile(`(?i)(^|\W)(` + strings.ToValidUTF8(either, ".") + `)($|\W)`)
	return name.MatchString(request.Source) ||
		slices.ContainsFunc(request.Above, func(cell Cell) bool { return !r.onlyQueries(cell) && name.MatchString(cell.Source) })
}

func (r *run) loadTables(request Request) error {
	tables := request.Tables
	var key stateKey
	var all []*table.Table
	r.tables.together = len(tables)
	for _, source := range tables {
		if _, taken := r.state.catalog.Lookup(source.Name); taken {
			return diag.Invalidf(diag.Span{}, "Two tables are named %q.", source.Name)
		}
		if source.Name == "" || strings.ContainsRune(source.Name, 0) {
			return diag.Invalidf(diag.Span{}, "A table needs a name, with no NUL character in it.")
		}
		loaded, id, err := r.loadTable(source)
		if err != nil && !r.concerns(request, source) {
			continue
		} else if err != nil {
			return unreadable(source, err)
		}
		r.state.catalog, all = r.state.catalog.With(source.Name, loaded.Table), append(all, loaded.Table)
		_, base := filepath.Split(source.fileName())
		r.files = append(r.files, pyspark.File{
			Name: base, Table: source.Name, Format: string(loaded.Format), Nameless: source.Options.Header == load.NoHeader, Rows: loaded.Table,
		})
		if len(loaded.Warnings) > 0 && r.concerns(request, source) {
			for _, warning := range loaded.Warnings {
				r.remarks = append(r.remarks, "In the table "+source.Name+", "+source.describe(&warning)+".")
			}
		}
		key.source += fmt.Sprintf("%q %q %v\n", source.Name, source.fileName(), id)
	}
	for _, source := range tables { // one flag gives a type to the column of that name in any table
		if _, problem := unusedType(source, all); problem != nil && r.concerns(request, source) {
			return unreadable(source, problem)
		}
	}
	if known, ok := r.states.get(key); ok {
		r.state = known
	} else {
		r.remember(key)
	}
	return nil
}

// unusedType refuses a type for a column that none of the tables has.
func unusedType(source Table, tables []*table.Table) (column string, _ *load.Problem) {
	for _, column := range slices.Sorted(maps.Keys(source.Options.Types)) {
		var names []string
		for _, t := range tables {
			names = append(names, t.Names...)
		}
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, column) }) {
			return column, &load.Problem{Message: fmt.Sprintf("a type is given for the column %.40q, but the columns are %.300s", column, strings.Join(names, ", "))}
		}
	}
	return "", nil
}

func (r *run) loadTable(source Table) (loaded load.File, id content, err error) {
	id = content{digest: source.Digest, reading: strings.ToLower(filepath.Ext(source.fileName())) + source.Options.String()}
	if loaded, known := r.tables.get(id); known {
		return loaded, id, nil
	}
	data, err := source.bytes()
	if err != nil {
		return loaded, id, err
	}
	if source.Digest == "" {
		id.hash, id.length = maphash.Bytes(r.seed, data), len(data)
		if loaded, known := r.tables.get(id); known {
			return loaded, id, nil
		}
	}
	report := func(done float64) {
		if len(data) > quickBytes {
			ReportProgress(r.ctx, Progress{Table: source.Name, Done: done})
		}
	}
	defer report(1)
	if loaded, err = load.ReadReporting(source.fileName(), data, source.Options, report); err == nil {
		r.tables.put(id, loaded, 0, loaded.Table)
	}
	return loaded, id, err
}

func (t Table) bytes() ([]byte, error) {
	switch {
	case t.Data != nil:
		return t.Data, nil
	case t.Path == "":
		return []byte(t.CSV), nil
	}
	info, err := os.Stat(t.Path)
	if err == nil {
		err = load.CheckSize(info.Size())
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(t.Path)
}

// withRemarks puts what the reader said of the tables on the first result.
func (r *run) withRemarks(response Response) Response {
	if len(response.Results) == 0 {
		response.Changes = slices.Concat(r.remarks, response.Changes)
		return response
	}
	for _, remark := range r.remarks {
		response.Results[0].Warnings = append(response.Results[0].Warnings, Warning{Code: "file", Message: remark})
	}
	return response
}

// problemOf leaves out the path, which for an upload is the server's own.
func problemOf(err error) *load.Problem {
	if problem, ok := errors.AsType[*load.Problem](err); ok {
		return problem
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &load.Problem{Message: err.Error()}
}

// describe names flags, except for an upload, which has a Digest and is corrected in its preview.
func (t Table) describe(problem *load.Problem) string {
	if t.Digest != "" {
		return problem.Message
	}
	return problem.Error()
}

func unreadable(source Table, err error) *diag.Error {
	problem, failure := problemOf(err), &diag.Error{Kind: diag.Invalid}
	if problem.Limit {
		failure.Kind = diag.Limit
	}
	if failure.Message = "The table " + source.Name + " cannot be read"; source.fileName() != "" {
		failure.Message += " from " + source.fileName()
	}
	failure.Message += ": " + source.describe(problem) + "."
	return failure
}
