package cells

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// sampling is how to bring whole partitions of a query's one table home.
type sampling struct {
	table  ClusterName
	keys   []string // expressions over the table that every window is partitioned by
	filter string   // the query's own condition on the table's rows, or ""
	local  string   // the name of the sample
	query  string   // the query, reading the sample
}

func noSample(format string, args ...any) *diag.Error {
	return diag.Invalidf(diag.Span{}, format, args...)
}

// planSample works out a query's sampling from its text, or says why it has none.
func planSample(sql string) (sampling, error) {
	mentions := mentionsIn(sql)
	if len(mentions) != 1 {
		return sampling{}, noSample("The query reads tables in %d places, and a sample is taken of one table that is read once.", len(mentions)).
			Hintf("Put the join in a view on the cluster, and query the view.")
	}
	s := sampling{table: mentions[0].name}
	last := s.table[len(s.table)-1]
	s.local = sampleName(last)
	reading := func(text string) string {
		return syntax.Splice(sql, diag.Span{End: len(sql)}, []syntax.Edit{{Span: mentions[0].span, Text: text}})
	}
	s.query = reading(s.local)
	parsed, err := syntax.Spark.Parse(s.query, diag.Span{End: len(s.query)})
	query, isQuery := parsed.(*syntax.Query)
	if err != nil || !isQuery {
		return s, noSample("The native engine cannot read this query, so it could not explain a sample. %v", err)
	}
	shape := queryShape{source: s.query, local: s.local, qualifiers: []string{strings.ToLower(last)}}
	shape.query(query)
	if s.keys, err = shape.commonKeys(); err != nil {
		return s, err
	}
	s.filter = shape.filter
	if !shape.aliased && shape.qualifies(last) {
		s.query = reading(s.local + " AS " + syntax.Spark.Identifier(last))
	}
	return s, nil
}

func sampleName(table string) string {
	plain := []rune(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(table)))
	return "sample_of_" + string(plain[:min(len(plain), 50)])
}

// queryShape is what a sampling needs to know of a query.
type queryShape struct {
	source, local string
	qualifiers    []string // the names that may stand before a column, in lower case
	aliased       bool     // the table has an alias
	filter        string
	mixer         string // a step so far whose rows depend on other partitions, or which hides what a key is
	windows       []placedWindow
	selects       []*syntax.Select
}

type placedWindow struct {
	keys  []syntax.Expr
	in    *syntax.Select
	mixer string // that comes before it
}

func (q *queryShape) query(query *syntax.Query) {
	for _, cte := range query.With {
		q.qualifiers = append(q.qualifiers, strings.ToLower(cte.Name.Text))
		q.query(cte.Query)
		q.renames(cte.Columns)
	}
	q.body(query.Body)
	if in, ok := query.Body.(*syntax.Select); ok {
		for _, item := range query.OrderBy {
			q.expr(item.Expr, in)
		}
	}
	if query.Limit != nil || query.Offset != nil {
		q.mixer = "has a LIMIT"
	}
}

func (q *queryShape) renames(columns []syntax.Name) {
	if len(columns) > 0 {
		q.mixer = "renames columns by their position"
	}
}

func (q *queryShape) body(body syntax.Body) {
	switch body := body.(type) {
	case *syntax.Query:
		q.query(body)
	case *syntax.SetOp:
		q.body(body.Left)
		q.body(body.Right)
	case *syntax.Select:
		q.from(body.From)
		if q.selects = append(q.selects, body); body.Sets != nil {
			q.mixer = "has ROLLUP, CUBE or GROUPING SETS"
		}
		for _, item := range body.Items {
			q.expr(item.Expr, body)
		}
		for _, e := range []syntax.Expr{body.Where, body.Having, body.Qualify} {
			q.expr(e, body)
		}
		if ref, ok := body.From.(*syntax.TableRef); ok && ref.Name.Text == q.local && body.Where != nil && !hasSubquery(body.Where) {
			q.filter = q.unqualified(body.Where)
		}
	}
}

func (q *queryShape) from(source syntax.Source) {
	switch source := source.(type) {
	case *syntax.TableRef:
		q.aliased = q.aliased || source.Name.Text == q.local && source.Alias.Name.Text != ""
		q.qualifiers = append(q.qualifiers, strings.ToLower(source.Alias.Name.Text))
		q.renames(source.Alias.Columns)
	case *syntax.Derived:
		q.qualifiers = append(q.qualifiers, strings.ToLower(source.Alias.Name.Text))
		q.query(source.Query)
		q.renames(source.Alias.Columns)
	case *syntax.Join:
		q.from(source.Left)
		q.from(source.Right)
	}
}

func (q *queryShape) expr(e syntax.Expr, in *syntax.Select) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Subquery:
			q.query(e.Query)
		case *syntax.Call:
			if e.Over != nil {
				q.windows = append(q.windows, placedWindow{partitionOf(e.Over, in), in, q.mixer})
			}
		}
		return true
	})
}

// partitionOf follows a window's names to its keys.
func partitionOf(w *syntax.Window, in *syntax.Select) []syntax.Expr {
	for range in.Windows { // no more steps than that, even if the names go round
		at := slices.IndexFunc(in.Windows, func(named syntax.NamedWindow) bool { return strings.EqualFold(named.Name.Text, w.Base.Text) })
		if at < 0 || len(w.PartitionBy) > 0 {
			break
		}
		w = in.Windows[at].Window
	}
	return w.PartitionBy
}

func hasSubquery(e syntax.Expr) (found bool) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		_, is := e.(*syntax.Subquery)
		found = found || is
		return !found
	})
	return found
}

func columnsIn(e syntax.Expr) (columns [][]syntax.Name) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		if column, ok := e.(*syntax.Column); ok {
			columns = append(columns, column.Parts)
		}
		return true
	})
	return columns
}

func (q *queryShape) isQualified(parts []syntax.Name) bool {
	return len(parts) > 1 && slices.Contains(q.qualifiers, strings.ToLower(parts[0].Text))
}

// qualifies reports whether a name stands before a dot.
func (q *queryShape) qualifies(name string) bool {
	all := lexemesOf(q.source)
	for i, l := range all[1:] {
		if l.key == "." && strings.EqualFold(all[i].name, name) {
			return true
		}
	}
	return false
}

// unqualified is an expression's text without the tables' names before its columns.
func (q *queryShape) unqualified(e syntax.Expr) string {
	var edits []syntax.Edit
	for _, parts := range columnsIn(e) {
		if q.isQualified(parts) {
			edits = append(edits, syntax.Edit{Span: diag.Span{Start: parts[0].Span.Start, End: parts[1].Span.Start}})
		}
	}
	return syntax.Splice(q.source, e.Pos(), edits)
}

// computedIn names a column of a key that another SELECT of the query makes. The table's column of that name, if any, is another one.
func (q *queryShape) computedIn(key syntax.Expr, in *syntax.Select) string {
	for _, parts := range columnsIn(key) {
		name := parts[0].Text
		if q.isQualified(parts) {
			name = parts[1].Text
		}
		for _, inner := range q.selects[:slices.Index(q.selects, in)] {
			if slices.ContainsFunc(inner.Items, func(item syntax.SelectItem) bool {
				return strings.EqualFold(item.Alias.Text, name) && !sameExpression(q.unqualified(item.Expr), syntax.Spark.Identifier(name))
			}) {
				return name
			}
		}
	}
	return ""
}

// sameExpression goes by tokens, so that space, quotes and the case of names do not count.
func sameExpression(a, b string) bool {
	return slices.EqualFunc(lexemesOf(a), lexemesOf(b), func(x, y lexeme) bool {
		return x.name != "" && strings.EqualFold(x.name, y.name) || x.span.Text(a) == y.span.Text(b)
	})
}

// commonKeys gives the keys that all windows have: rows that agree on those hold whole partitions of every one.
func (q *queryShape) commonKeys() (common []string, err error) {
	if len(q.windows) == 0 {
		return nil, noSample("The query has no window, so it has no partitions to bring home.")
	}
	for i, w := range q.windows {
		if len(w.keys) == 0 {
			return nil, noSample("A window has no PARTITION BY, so its one partition is the whole table.").Hintf("Give it a key, such as a customer or a day.")
		}
		if w.mixer != "" {
			return nil, noSample("The query %s before a window, so whole partitions cannot be picked from the table.", w.mixer)
		}
		var keys []string
		computed := ""
		for _, key := range w.keys {
			if name := q.computedIn(key, w.in); name != "" {
				computed = name
			} else {
				keys = append(keys, q.unqualified(key))
			}
		}
		if len(keys) == 0 {
			return nil, noSample("The key %s is computed earlier in the query, so its rows cannot be picked from the table.", phrase.Code(computed)).
				Hintf("Write its expression in PARTITION BY itself.")
		}
		if i == 0 {
			common = keys
		}
		before := strings.Join(common, ", ")
		common = slices.DeleteFunc(slices.Clone(common), func(key string) bool {
			return !slices.ContainsFunc(keys, func(other string) bool { return sameExpression(key, other) })
		})
		if len(common) == 0 {
			return nil, noSample("The windows share no PARTITION BY key: one has %s and another %s. No piece of the table holds whole partitions of both.",
				phrase.Code(before), phrase.Code(strings.Join(keys, ", "))).Hintf("Take a sample for one window at a time.")
		}
	}
	return common, nil
}
