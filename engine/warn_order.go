package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/bind"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the traps that lie in an ORDER BY.

// sortKey is a key as written, with its values.
type sortKey struct {
	syntax.OrderItem
	values *table.Column
}

// sortKeys lists the keys of every window and of every query's own ORDER BY.
func (in *inspection) sortKeys() (keys []sortKey) {
	add := func(item syntax.OrderItem, values func() (*table.Column, error)) {
		_, isAll := item.Expr.(*syntax.Star)
		if isAll || slices.ContainsFunc(keys, func(key sortKey) bool { return key.Span == item.Span }) {
			return
		}
		if column, err := values(); err == nil {
			keys = append(keys, sortKey{item, column})
		}
	}
	for _, c := range in.calls {
		for i, item := range c.Call.Over.OrderBy {
			add(item, func() (*table.Column, error) { return c.Values(c.Spec.Order[i].Expr) })
		}
	}
	for _, sort := range in.statement.facts.Sorts {
		if _, ran := in.run.RowCount(sort.Node); !ran {
			continue
		}
		for i, item := range sort.Items {
			add(item, func() (*table.Column, error) {
				rows, err := in.run.Table(&plan.Query{Node: sort.Node.Input, Outputs: []*plan.Expr{sort.Node.Keys[i].Expr}})
				if err != nil {
					return nil, err
				}
				return rows.Columns[0], nil
			})
		}
	}
	return keys
}

func (in *inspection) nullOrders() (suspects []suspect) {
	for _, key := range in.sortKeys() {
		nulls := key.values.Nulls().Count()
		if key.Nulls != syntax.NoNullOrder || nulls == 0 || nulls == key.values.Len() {
			continue
		}
		here, elsewhere, engines := "LAST", "FIRST", "DuckDB puts them last; Spark puts them first here"
		if key.Direction == syntax.Descending {
			engines = "DuckDB and Spark put them last; PostgreSQL puts them first here"
		} else if in.statement.options.Dialect == syntax.Spark {
			here, elsewhere, engines = elsewhere, here, "Spark puts them first; the SQL of DuckDB and PostgreSQL puts them last"
		}
		end := diag.Span{Start: key.Span.End, End: key.Span.End}
		suspects = append(suspects, suspect{
			Warning{
				Span: key.Span, Rewrite: "Write NULLS " + here, Edits: []syntax.Edit{{Span: end, Text: " NULLS " + here}},
				Message: phrase.Code(key.Expr.Pos().Text(in.source)) + " is NULL on " + phrase.Count(nulls, "row") +
					", and nothing says where NULLs go. " + engines + ", and would answer otherwise.",
			},
			[]probe{in.edited(syntax.Edit{Span: end, Text: " NULLS " + elsewhere})},
		})
	}
	return suspects
}

// disguises are what text may really be. In a cast, $ stands for the key.
var disguises = []struct {
	pattern    *regexp.Regexp
	noun, cast string
}{
	{regexp.MustCompile(`^\s*[-+]?\d{1,18}\s*$`), "numbers", "CAST($ AS BIGINT)"},
	{regexp.MustCompile(`^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$`), "numbers", "CAST($ AS DOUBLE)"},
	{regexp.MustCompile(`^\d{4}[-/]\d\d?[-/]\d\d?$`), "dates", "CAST($ AS DATE)"},
	{regexp.MustCompile(`^\d{4}[-/]\d\d?[-/]\d\d?([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?)?$`), "times", "CAST($ AS TIMESTAMP)"},
	{regexp.MustCompile(`^\d{4}-\d\d?$`), "months", "strptime($, '%Y-%m')"},
	{regexp.MustCompile(`^(0?\d|1[0-2])/\d\d?/\d{4}$`), "dates", "strptime($, '%m/%d/%Y')"},
	{regexp.MustCompile(`^\d\d?/\d\d?/\d{4}$`), "dates", "strptime($, '%d/%m/%Y')"},
	{regexp.MustCompile(`^\d\d?\.\d\d?\.\d{4}$`), "dates", "strptime($, '%d.%m.%Y')"},
}

func (in *inspection) textOrders() (suspects []suspect) {
	for _, key := range in.sortKeys() {
		if _, isPlace := key.Expr.(*syntax.Literal); isPlace || key.values.Type().Kind != table.Varchar || key.values.Nulls().Count() == key.values.Len() {
			continue
		}
		for _, disguise := range disguises {
			if !allMatch(key.values, disguise.pattern) {
				continue
			}
			text := key.Expr.Pos().Text(in.source)
			edit := syntax.Edit{Span: key.Expr.Pos(), Text: strings.Replace(disguise.cast, "$", text, 1)}
			suspects = append(suspects, suspect{
				Warning{
					Span: key.Span, Rewrite: "Order them as " + disguise.noun, Edits: []syntax.Edit{edit},
					Message: phrase.Code(text) + " holds " + disguise.noun + " as text, which is ordered character by character, so that `10` comes before `9`.",
				},
				[]probe{in.edited(edit)},
			})
			break
		}
	}
	return suspects
}

func allMatch(column *table.Column, pattern *regexp.Regexp) bool {
	text := column.Text()
	tried := table.NewBitmap(len(text.Dict))
	for row, code := range text.Codes {
		if column.IsNull(row) || tried.Has(int(code)) {
			continue
		}
		if tried.Set(int(code)); !pattern.MatchString(text.Dict[code]) {
			return false
		}
	}
	return true
}

func (c placedCall) hasTies() bool { return len(c.Layout.Peers.Edges())-1 < c.Layout.Rows }

// followsTies reports whether the order of tied rows can change the call's values.
func (c placedCall) followsTies() bool {
	frame := c.Call.Frame
	return c.hasTies() && (c.Call.Func.Is(fn.FollowsOrder) || frame != nil && frame.Unit == syntax.Rows && !frame.IsWholePartition())
}

// tiedRows lists the positions of the first runs of ties, enough to judge a tie-break by, and which run each is in.
func tiedRows(edges []int32) (positions []int32, runs []int64) {
	const enough = 50_000
	for run := 0; run+1 < len(edges) && len(positions) < enough; run++ {
		for position := edges[run]; edges[run+1]-edges[run] > 1 && position < min(edges[run+1], edges[run]+enough); position++ {
			positions, runs = append(positions, position), append(runs, int64(run))
		}
	}
	return positions, runs
}

// firstTie names the window's first rows that tie.
func (c placedCall) firstTie() string {
	if c.Spec.Order == nil {
		return "With no ORDER BY, all rows of a partition tie"
	}
	positions, _ := tiedRows(c.Layout.Peers.Edges())
	_, peers := c.Around(int(positions[0]))
	tied := peers.Hi - peers.Lo
	names, err := rowNames(c.WindowRun, positions[:min(tied, 4)])
	key, _ := keyValues(c.WindowRun, plan.KeyExprs(c.Spec.Order), peers.Lo) // the sort has read these keys
	if err != nil || len(slices.Compact(slices.Clone(names))) < len(names) {
		return phrase.Count(tied, "row") + " tie at " + phrase.Code(key)
	}
	return phrase.Few(tied, func(i int) string { return names[i] }) + " tie at " + phrase.Code(key)
}

// tieBreak picks few columns of the window's input that tell its tied rows apart.
func (c placedCall) tieBreak() (keys []OrderKey) {
	positions, runs := tiedRows(c.Layout.Peers.Edges())
	columns := slices.DeleteFunc(slices.Clone(c.Spec.Input.Outputs), func(column *plan.Expr) bool { return c.block.SQL(column, c.dialect) == "" })
	values, err := c.Sample(positions, columns...)
	if err != nil {
		return nil
	}
	for _, i := range tellApart(c.Pool(), runs, values) {
		keys = append(keys, OrderKey{Expr: c.block.SQL(columns[i], c.dialect)})
		if values[i].Nulls() != nil {
			keys[len(keys)-1].Nulls = "LAST"
		}
	}
	return keys
}

// tellApart picks columns, the most telling first, until no further one would tell more rows of a run apart.
func tellApart(pool par.Pool, runs []int64, columns []*table.Column) (picked []int) {
	keys := []*table.Column{table.New(table.BigInt.Type(), runs, nil)}
	distinct := func(keys ...*table.Column) int {
		return len(order.Sort(pool, len(runs), order.Keys(keys...)...).Starts(order.Partition)) - 1
	}
	for most := distinct(keys...); most < len(runs); {
		best := -1
		for i, column := range columns {
			if n := distinct(append(slices.Clip(keys), column)...); n > most {
				best, most = i, n
			}
			if most == len(runs) {
				break
			}
		}
		if best < 0 {
			break
		}
		picked, keys = append(picked, best), append(keys, columns[best])
	}
	return picked
}

// openTies is one suspect for the whole statement, tried with every open order pinned one way and then the other.
func (in *inspection) openTies() []suspect {
	pinning := in.statement.Pin()
	if !pinning.Open || pinning.Statement == nil {
		return nil
	}
	found := perWindow(func(c placedCall, form WindowForm) *mending {
		if !c.followsTies() {
			return nil
		}
		keys := c.tieBreak()
		form.OrderBy = slices.Concat(form.OrderBy, keys)
		return &mending{form: form, rewrite: breakBy(keys), certain: true,
			message: c.firstTie() + ", and " + c.head() + " depends on which comes first. Another engine, or another run, may choose otherwise."}
	})(in)
	var s suspect
	if found != nil {
		s.Warning = in.merge("", found)
	} else if s.Warning = in.openElsewhere(pinning); s.Message == "" {
		return nil
	}
	for _, direction := range []syntax.Direction{syntax.Descending, syntax.Ascending} {
		s.probes = append(s.probes, func() (*Statement, error) { return in.statement.pinned(direction) })
	}
	return []suspect{s}
}

func breakBy(keys []OrderKey) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = phrase.Code(key.Expr)
	}
	if len(keys) == 0 {
		return ""
	}
	return "Break the tie by " + phrase.List(names)
}

// openElsewhere words an open order that is no window's: that of LIMIT, DISTINCT ON or an aggregate such as list.
func (in *inspection) openElsewhere(pinning Pinning) Warning {
	for _, place := range pinning.Statement.facts.Pins.Places() {
		if slices.ContainsFunc(in.calls, func(c placedCall) bool {
			return c.Call.Syntax.Span.Start <= place.Start && place.End <= c.Call.Syntax.Span.End
		}) {
			continue
		}
		for _, sort := range in.statement.facts.Sorts {
			if last := sort.Items[len(sort.Items)-1]; last.Span.End == place.Start {
				warning := Warning{Span: sort.Items[0].Span.To(last.Span), Message: "Some rows tie on this ORDER BY, so which of them are kept is a matter of chance."}
				if keys := in.endingTieBreak(sort); keys != nil {
					warning.Rewrite, warning.Edits = breakBy(keys), []syntax.Edit{{Span: place, Text: ", " + strings.Join(WindowForm{OrderBy: keys}.text().OrderBy, ", ")}}
				}
				return warning
			}
		}
		return Warning{Span: place, Message: "The result depends on the order in which rows arrive here, and no ORDER BY fixes it."}
	}
	return Warning{}
}

// endingTieBreak picks few outputs of a query that tell apart the rows that tie on its ORDER BY.
func (in *inspection) endingTieBreak(sort bind.Sort) (keys []OrderKey) {
	sorted := &plan.Query{Node: sort.Node, Names: sort.Query.Names, Outputs: sort.Query.Outputs}
	if _, ran := in.run.RowCount(sort.Node); !ran {
		return nil
	}
	rows, err := in.run.Table(sorted)
	if err != nil {
		return nil
	}
	positions, runs := tiedRows(in.run.OrderRuns(sorted))
	values := make([]*table.Column, len(rows.Columns))
	for i, column := range rows.Columns {
		values[i] = column.Take(positions)
	}
	for _, i := range tellApart(in.run.Pool(), runs, values) {
		keys = append(keys, OrderKey{Expr: in.statement.options.Dialect.Identifier(rows.Names[i])})
	}
	return keys
}
