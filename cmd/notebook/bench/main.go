// Bench times window queries on the native engine and on DuckDB, and checks that their answers agree.
//
//	go run ./cmd/notebook/bench [-rows N] [-only NAME[,NAME]] [-runs N] [-queries FILE] [-cpuprofile FILE]
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/compare"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/table"
)

var (
	//go:embed events.sql
	eventsSQL string
	//go:embed queries.sql
	queriesSQL string
)

type options struct {
	rows, runs             int
	only, queries, profile string
}

type query struct {
	name, sql string
	want      cells.Answer // DuckDB's, with its best time
}

func main() {
	var o options
	flag.IntVar(&o.rows, "rows", 1_000_000, "rows in the table")
	flag.IntVar(&o.runs, "runs", 3, "runs of each query on each engine; the best counts")
	flag.StringVar(&o.only, "only", "", "run only the queries with these `names`, separated by commas")
	flag.StringVar(&o.queries, "queries", "", "read the queries from this `file`, written like queries.sql")
	flag.StringVar(&o.profile, "cpuprofile", "", "write a profile of the native engine to this `file`")
	flag.Parse()
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.rows < 0 || o.runs < 1 {
		return errors.New("-rows cannot be negative, and -runs must be at least 1")
	}
	queries, err := choose(o)
	if err != nil {
		return err
	}
	catalog, err := runDuckDB(ctx, o, queries)
	if err != nil {
		return err
	}
	if o.profile != "" {
		file, err := os.Create(o.profile)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	fmt.Printf("%d rows, %d cores, best of %d, DuckDB %s\n\n", o.rows, runtime.GOMAXPROCS(0), o.runs, duck.Version())
	fmt.Printf("%-20s %10s %10s %7s\n", "query", "DuckDB ms", "native ms", "ratio")
	logSum, failures := 0.0, 0
	for _, q := range queries {
		fmt.Printf("%-20s %10.1f ", q.name, q.want.Elapsed.Seconds()*1000)
		elapsed, err := runNative(ctx, catalog, q, o.runs)
		if err != nil {
			fmt.Println("FAILED:", err)
			failures++
			continue
		}
		ratio := float64(q.want.Elapsed) / float64(elapsed)
		logSum += math.Log(ratio)
		fmt.Printf("%10.1f %7.2f\n", elapsed.Seconds()*1000, ratio)
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d queries failed", failures, len(queries))
	}
	fmt.Printf("%-42s %7.2f\n", "geometric mean", math.Exp(logSum/float64(len(queries))))
	return nil
}

func choose(o options) (queries []query, err error) {
	text := []byte(queriesSQL)
	if o.queries != "" {
		if text, err = os.ReadFile(o.queries); err != nil {
			return nil, err
		}
	}
	for _, section := range strings.Split(string(text), "-- name: ")[1:] {
		name, sql, _ := strings.Cut(section, "\n")
		if name = strings.TrimSpace(name); o.only == "" || slices.Contains(strings.Split(o.only, ","), name) {
			queries = append(queries, query{name: name, sql: strings.TrimRight(sql, "; \r\n")})
		}
	}
	if len(queries) == 0 || o.only != "" && len(queries) <= strings.Count(o.only, ",") {
		return nil, fmt.Errorf("no query has the name that is asked for: %q", o.only)
	}
	return queries, nil
}

// runDuckDB builds the table, fills in each query's answer, and returns the table for the native engine.
func runDuckDB(ctx context.Context, o options, queries []query) (catalog engine.Catalog, err error) {
	db, err := duck.New()
	if err != nil {
		return catalog, err
	}
	defer db.Close()
	session := db.Open()
	defer session.Close()

	create := cells.PlainQuery(strings.ReplaceAll(eventsSQL, "$ROWS", strconv.Itoa(o.rows)))
	create.Target = "events"
	if _, err := session.Run(ctx, create); err != nil {
		return catalog, err
	}
	for i, q := range queries {
		for run := range o.runs {
			answer, err := session.Run(ctx, cells.PlainQuery(q.sql))
			if err != nil {
				return catalog, fmt.Errorf("%s: %w", q.name, err)
			}
			if run == 0 || answer.Elapsed < queries[i].want.Elapsed {
				queries[i].want = answer
			}
		}
	}
	events, err := session.Run(ctx, cells.PlainQuery("FROM events"))
	if err != nil {
		return catalog, err
	}
	return catalog.With("events", events.Table), nil
}

// runNative checks every run's answer, and returns the best time.
func runNative(ctx context.Context, catalog engine.Catalog, q query, runs int) (time.Duration, error) {
	best := time.Duration(math.MaxInt64)
	for range runs {
		runtime.GC() // the last check's garbage is not this query's
		start := time.Now()
		result, err := engine.Exec(ctx, catalog, q.sql)
		if best = min(best, time.Since(start)); err != nil {
			return 0, err
		}
		if result.Table == nil || q.want.Table == nil {
			return 0, errors.New("it is not a query")
		}
		diff := compare.Tables(result.Table, q.want.Table, compare.Options{Runs: result.OrderRuns()})
		if !diff.Same() {
			return 0, fmt.Errorf("got %s, but DuckDB gives %s", firstRow(result.Table), firstRow(q.want.Table))
		}
	}
	return best, nil
}

func firstRow(t *table.Table) string {
	var values []string
	for i := 0; t.Len() > 0 && i < len(t.Columns); i++ {
		values = append(values, t.Columns[i].String(0)+" "+t.Columns[i].Type().String())
	}
	return fmt.Sprintf("(%s) as the first of %d rows", strings.Join(values, ", "), t.Len())
}
