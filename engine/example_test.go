package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Build a table from Go slices, rank its rows, and read the result as slices.
func Example() {
	products := &table.Table{
		Names: []string{"product", "sales"},
		Columns: []*table.Column{
			table.New(table.Varchar.Type(), []string{"Chair", "Desk", "Table"}, nil),
			table.New(table.BigInt.Type(), []int64{300, 600, 300}, nil),
		},
	}
	catalog := engine.Catalog{}.With("products", products)

	result, err := engine.Exec(context.Background(), catalog,
		"SELECT product, rank() OVER (ORDER BY sales DESC) AS place FROM products ORDER BY place, product")
	if err != nil {
		log.Fatal(err)
	}
	names, places := table.Values[string](result.Table.Columns[0]), table.Values[int64](result.Table.Columns[1])
	for row := range result.Table.Len() {
		fmt.Println(places[row], names[row])
	}
	// Output:
	// 1 Desk
	// 2 Chair
	// 2 Table
}

// A bitmap marks the NULLs of a column. String gives any value as DuckDB prints it.
func Example_nulls() {
	missing := table.NewBitmap(3)
	missing.Set(0)
	missing.Set(2)
	readings := &table.Table{
		Names: []string{"minute", "level"},
		Columns: []*table.Column{
			table.New(table.BigInt.Type(), []int64{1, 2, 3}, nil),
			table.New(table.Double.Type(), []float64{0, 1.5, 0}, missing),
		},
	}
	result, err := engine.Exec(context.Background(), engine.Catalog{}.With("readings", readings),
		"SELECT last_value(level IGNORE NULLS) OVER (ORDER BY minute) FROM readings ORDER BY minute")
	if err != nil {
		log.Fatal(err)
	}
	filled := result.Table.Columns[0]
	for row := range filled.Len() {
		if filled.IsNull(row) {
			fmt.Println("no reading yet")
		} else {
			fmt.Println(filled.Type(), filled.String(row))
		}
	}
	// Output:
	// no reading yet
	// DOUBLE 1.5
	// DOUBLE 1.5
}

// An error has a kind, a place in the source, a cause and usually a way out.
func ExampleExec_error() {
	const sql = "SELECT n FROM range(5) AS t(n)\nWHERE rank() OVER (ORDER BY n) = 1"
	_, err := engine.Exec(context.Background(), engine.Catalog{}, sql)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		line, column := diag.Position(sql, fault.Span.Start)
		fmt.Printf("%d:%d %s %s: %s\n", line, column, fault.Kind, fault.Code, fault.Span.Text(sql))
		fmt.Println(fault.Hint)
	}
	// Output:
	// 2:7 invalid window-in-where: rank() OVER (ORDER BY n)
	// Filter with QUALIFY instead, or compute the window in a subquery and filter outside it.
}

// Run a script a statement at a time. Each result carries the catalog for the next.
func ExamplePrepare() {
	const script = `CREATE TABLE t AS SELECT n FROM range(1, 4) AS r(n);
		SELECT sum(n) OVER (ORDER BY n) AS running FROM t ORDER BY n DESC LIMIT 1`
	var catalog engine.Catalog
	for _, span := range syntax.Split(script) {
		statement, err := engine.Prepare(catalog, script, span, engine.Options{})
		if err != nil {
			log.Fatal(err)
		}
		result, err := statement.Run(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		if catalog = result.Catalog; result.Table == nil {
			fmt.Println("made", statement.Target())
		} else {
			fmt.Println(result.Table.Names[0], result.Table.Columns[0].String(0))
		}
	}
	// Output:
	// made t
	// running 6
}
