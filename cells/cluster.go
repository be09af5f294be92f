package cells

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file runs the queries that read a table of the cluster's catalog. Spark runs them
// alone, and each page of rows is a job of its own. See docs/cluster.md.

// OnCluster says what is known of a result whose rows stay on the cluster.
// Until it has a Count, the result's other counts cover only what has been seen.
type OnCluster struct {
	Tables []string `json:"tables"`          // those of the cluster's that the query reads
	More   bool     `json:"more"`            // rows follow this page
	Count  *int     `json:"count,omitempty"` // of all rows: known on the last page, or once Page.Count has asked
}

// remote is a query on the cluster, with the rows of it that were fetched last.
type remote struct {
	SparkQuery
	tables []string

	sent   string // the SQL that fetched them
	offset int
	rows   *attempt
	more   bool // others follow them
	count  *int
}

// clusterRun is what a request that uses Spark adds to its run.
type clusterRun struct {
	offset, size int                          // the rows to fetch first, of the cell's first result
	standIns     map[*table.Table]ClusterName // see cluster_program.go
}

func newClusterRun(request Request) *clusterRun {
	if !request.UsesSpark() {
		return nil
	}
	c := &clusterRun{standIns: map[*table.Table]ClusterName{}}
	if request.Cluster == nil && request.Export == "" { // else the query only has to be checked
		c.offset, c.size = request.Page.onCluster(0)
	}
	return c
}

// onCluster is the rows to show of a result. Even Page.All gets one page of them.
func (p Page) onCluster(result int) (offset, size int) {
	if p.All {
		return 0, MaxPageSize
	}
	if p.Result == result {
		offset = p.Offset
	}
	return offset, cmp.Or(p.Size, DefaultPageSize)
}

// onCluster runs a query of the cluster's tables, and gives nil for any other statement. unbound is why the native engine could not bind it.
func (r *run) onCluster(typed Statement, options engine.Options, unbound error) *outcome {
	if unbound == nil || r.state.alone != nil {
		return nil
	}
	sql := typed.Span.Text(typed.Source)
	foreign, ours := foreignTo(r.state.catalog, mentionsIn(sql)), explain(r.ctx, unbound)
	lacksTable := ours.Code == "unknown-table" || ours.Code == codeNoTable || strings.Contains(ours.Message, "schemas other than")
	switch isSpark := options.Dialect == syntax.Spark; {
	case isSpark && len(foreign) > 0:
	case lacksTable && len(foreign) > 0:
		return refusedHere(ours, "To read a table of the cluster’s catalog, choose the dialect Spark SQL.")
	case lacksTable && isSpark && creates(sql):
		return refusedHere(ours, "CREATE runs here, so it cannot read a table of the cluster’s catalog. Name the query with WITH instead.")
	default:
		return nil
	}
	o := r.startRemote(sql, options, r.state.catalog, foreign, r.cluster.size)
	if o.lead != nil && o.lead.Code == codeNoTable && ours.Code == codeNoTable && len(foreign) == 1 {
		return refusedHere(ours, "The cluster’s catalog has no such table either.") // ours has a place, and knows the local names
	}
	return o
}

const codeNoTable = "TABLE_OR_VIEW_NOT_FOUND"

func refusedHere(err *diag.Error, note string) *outcome {
	o := byChoice(&outcome{native: &attempt{err: err}})
	o.note(Unmarked, note)
	return o
}

func (r *run) startRemote(sql string, options engine.Options, catalog engine.Catalog, foreign []mention, size int) *outcome {
	shipped, err := r.ship(catalog, sql, options)
	q := &remote{SparkQuery: shipped.SparkQuery}
	for _, m := range foreign {
		if name := m.name.String(); !slices.Contains(q.tables, name) {
			q.tables = append(q.tables, name)
		}
	}
	if err == nil {
		err = r.fetch(q, r.cluster.offset, size)
	}
	r.cluster.offset = 0
	if err != nil {
		o := &outcome{reference: attemptOf(r.ctx, Answer{}, Unplaced(err))}
		o.reference.onSpark = r.spark.Name()
		o.reject(o.reference.err)
		return o
	}
	return &outcome{verdict: Single, summary: "Run on Spark alone, where the table is", reference: q.rows, remote: q}
}

// around is the query inside another. A line break ends any comment that it ends with.
func (q *remote) around(before, after string) SparkQuery {
	outer := q.SparkQuery
	outer.SQL = before + " FROM (\n" + q.SQL + "\n)" + after
	return outer
}

// fetch brings some rows unless they are here, and one more to learn whether they are the last.
func (r *run) fetch(q *remote, offset, size int) error {
	if q.rows != nil && offset >= q.offset && (offset+size <= q.offset+q.rows.rowCount() || !q.more) {
		return nil
	}
	bounds := " LIMIT " + strconv.Itoa(size+min(size, 1))
	if offset > 0 {
		bounds += " OFFSET " + strconv.Itoa(offset)
	}
	query := q.around("SELECT *", bounds)
	answer, err := r.spark.Run(r.ctx, query)
	if err != nil {
		return err
	}
	got := answer.Table.Len()
	answer.Table = answer.Table.Take(table.Sequence[int32](min(got, size)))
	q.sent, q.offset, q.rows, q.more = query.SQL, offset, attemptOf(r.ctx, answer, nil), got > size || size == 0
	q.rows.onSpark = r.spark.Name()
	if !q.more && (got > 0 || offset == 0) {
		q.count = new(offset + got)
	}
	return nil
}

func (r *run) countRows(q *remote) error {
	answer, err := r.spark.Run(r.ctx, q.around("SELECT count(*)", ""))
	if err == nil {
		q.count = new(int(answer.Table.Columns[0].Ints()[0]))
	}
	return err
}

// turnOnCluster fetches what a page lacks of the results that stay on the cluster.
func (r *run) turnOnCluster(found report, request Request) error {
	for i, o := range found.outcomes {
		switch {
		case o.remote == nil:
			continue
		case request.Export != "" && i == request.Page.Result:
			return diag.Limitf(diag.Span{}, "The rows of this result stay on the cluster, so it cannot be downloaded.").Hintf("Bring a sample home, and download that.")
		case request.Export != "":
			continue
		}
		offset, size := request.Page.onCluster(i)
		err := r.fetch(o.remote, offset, size)
		if err == nil && request.Page.Count && i == request.Page.Result && o.remote.count == nil {
			err = r.countRows(o.remote)
		}
		if err != nil {
			return Unplaced(err)
		}
	}
	return nil
}

// clusterResult is the page that turnOnCluster has fetched.
func (o *outcome) clusterResult(request Request) Result {
	q := o.remote
	offset, size := request.Page.onCluster(request.Page.Result)
	lo := min(offset-q.offset, q.rows.rowCount())
	hi := min(lo+size, q.rows.rowCount())
	known := &OnCluster{Tables: q.tables, More: q.more || hi < q.rows.rowCount(), Count: q.count}
	result := Result{
		Verdict: o.verdict, Summary: o.summary, Warnings: []Warning{}, Cluster: known, Offset: offset, LineCount: offset + hi - lo,
		Spark:       q.rows.output(q.rows.onSpark, "", table.Sequence[int32](hi)[lo:], request.Page),
		Translation: &Translation{OnSpark: q.sent}, Notes: q.notes(request.Page, known),
	}
	if o.origin != nil {
		result.Action = new(placeOf(o.origin.At, request.Source))
	}
	if request.Ask != nil {
		result.Unanswered = &Error{Kind: diag.Unsupported, Message: "A value that Spark alone computed cannot be explained.", Hint: "Bring a sample home first."}
	}
	if result.Spark.RowCount = hi - lo; request.Page.All {
		return result
	}
	for row := range hi - lo {
		result.Lines = append(result.Lines, Line{Native: -1, DuckDB: row})
	}
	if known.Count != nil {
		result.LineCount, result.Spark.RowCount = *known.Count, *known.Count
	} else if known.More {
		result.LineCount++
	}
	return result
}

func (q *remote) notes(page Page, known *OnCluster) []Note {
	names := make([]string, len(q.tables))
	for i, name := range q.tables {
		names[i] = phrase.Code(name)
	}
	notes := []Note{{Text: "The rows of " + phrase.List(names) + " stay on the cluster, so the native engine cannot check this result or explain it."}}
	switch {
	case page.All && known.More:
		notes = append(notes, Note{Text: fmt.Sprintf("These are only the first %s; the rest stay on the cluster.", phrase.Count(MaxPageSize, "row"))})
	case (known.More || q.offset > 0) && !isOrdered(q.SQL):
		notes = append(notes, Note{Text: "Each page runs the query again. With no ORDER BY, two pages may repeat or skip rows."})
	}
	return notes
}

// isOrdered reports whether a query has an ORDER BY outside all parentheses.
func isOrdered(sql string) bool {
	depth, before := 0, ""
	return slices.ContainsFunc(lexemesOf(sql), func(l lexeme) bool {
		depth += strings.Count(l.key, "(") - strings.Count(l.key, ")")
		found := depth == 0 && before == "order" && l.key == "by"
		before = l.key
		return found
	})
}
