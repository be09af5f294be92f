package query

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Options is how the engine must read what this package writes.
func (env *Env) Options() engine.Options {
	return engine.Options{Dialect: syntax.Spark, Spark: env.Session}
}

// prepare binds SQL that the program has not seen, so a place in it would mean nothing.
func (env *Env) prepare(catalog engine.Catalog, marked string) *engine.Statement {
	sql := plain(marked)
	statement, err := engine.Prepare(catalog, sql, diag.Span{End: len(sql)}, env.Options())
	if fault, ok := errors.AsType[*diag.Error](err); ok && stepHints[fault.Code] != "" {
		err = fault.Hintf("%s", stepHints[fault.Code])
	}
	if err != nil {
		env.Fail(diag.Move(diag.Span{}, err))
	}
	return statement
}

// stepHints replace the ways out that speak of SQL's clauses, by Spark's condition.
var stepHints = map[string]string{
	"MISSING_GROUP_BY":        "An aggregate makes one row of many. To keep every row, give it a window: .over(Window.partitionBy(…)). For a row for each group, write groupBy(…).agg(…).",
	"MISSING_AGGREGATION":     "Each column of agg must be a key of groupBy, or be inside an aggregate. To keep every row, use a window instead of groupBy.",
	"INVALID_WHERE_CONDITION": "Give the aggregate a column of its own first, with agg or over a window, and filter on that column.",
	"_LEGACY_ERROR_TEMP_1034": "A filter runs before windows do. Give the window a column of its own with withColumn, and filter on that column.",
	"NUM_COLUMNS_MISMATCH":    "Columns are matched by position. Select the same ones on both sides, or write unionByName(other, allowMissingColumns=True).",
}

// withStandIn adds an empty table of some columns.
func withStandIn(catalog engine.Catalog, name string, columns []*Column) engine.Catalog {
	rows, types := &table.Table{}, make([]spark.Type, len(columns))
	for i, c := range columns {
		rows.Names, rows.Columns, types[i] = append(rows.Names, c.Name), append(rows.Columns, table.Empty(c.Type.Storage())), c.Type
	}
	return catalog.WithTypes(name, rows, types)
}

func withUses(catalog engine.Catalog, e *Expr) engine.Catalog {
	for _, use := range e.uses {
		catalog = withStandIn(catalog, use.name, use.frame.Columns)
	}
	return catalog
}

// clauses is one step as a SELECT.
type clauses struct {
	items, keys, order []*Expr
	grouping           string
	where              *Expr
}

// bind has the engine check a step on f and name and type its items. It costs what the step
// does and not what f does: the step reads empty tables that have only the columns it names.
func (env *Env) bind(f *Frame, step clauses) []spark.Field {
	all := slices.Concat(step.items, step.keys, step.order)
	if step.where != nil {
		all = append(all, step.where)
	}
	if traitsOf(all)&updatesFields != 0 {
		env.Fail(diag.Unsupportedf(diag.Span{}, "withField or dropFields here").Hintf("Give the struct a column of its own first, with withColumn."))
	}
	var catalog engine.Catalog
	var tables [][]*Column // namesakes go to different ones
	tableOf, namesakes := map[*attr]int{}, map[string]int{}
	place := func(c *Column) {
		if _, ok := tableOf[c.id]; ok {
			return
		}
		key := strings.ToLower(c.Name)
		n := namesakes[key]
		if n == len(tables) {
			tables = append(tables, nil)
		}
		tableOf[c.id], namesakes[key], tables[n] = n, n+1, append(tables[n], c)
	}
	if traitsOf(all)&hasLooseName != 0 {
		for _, c := range f.Columns {
			place(c)
		}
	}
	for _, e := range all {
		e.walk(func(e *Expr) bool {
			if catalog = withUses(catalog, e); e.Kind == Ref {
				place(e.column)
			}
			return true
		})
	}
	if len(tables) == 0 {
		place(f.Columns[0])
	}
	from := make([]string, len(tables))
	for n, columns := range tables {
		from[n] = "stand_in_" + strconv.Itoa(n)
		catalog = withStandIn(catalog, from[n], columns)
	}
	w := &writer{
		binding: true,
		table:   func(use tableUse) string { return Quote(use.name) },
		taken:   func(name string) bool { return namesakes[name] > 0 },
		column: func(e *Expr) string {
			return pick(namesakes[strings.ToLower(e.column.Name)] > 1, from[tableOf[e.column.id]]+".", "") + Quote(e.column.Name)
		},
	}
	return env.prepare(catalog, step.sql(w, strings.Join(from, ", "))).Schema()
}

func (step clauses) sql(w *writer, from string) string {
	items := Map(step.items, func(e *Expr) string {
		if e.Kind == Alias && e.Parts[0] != "" {
			return w.expr(e) + " AS " + Quote(e.Parts[0])
		}
		return w.expr(e)
	})
	sql := "SELECT " + pick(len(items) == 0, "1", strings.Join(items, ", ")) + " FROM " + from
	if step.where != nil {
		sql += " WHERE " + w.expr(step.where)
	}
	if len(step.keys) > 0 {
		sql += " GROUP BY " + w.groupBy(step.keys, step.grouping)
	}
	if len(step.order) > 0 {
		sql += " ORDER BY " + w.list(step.order)
	}
	return sql
}
