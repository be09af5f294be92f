// Bench times queries on the native engine and on DuckDB, and checks that their answers agree.
//
//	go run ./cmd/notebook/bench [-suite NAME|DIR] [-rows N] [-only NAME[,NAME]] [-runs N] [-memory] [-cpuprofile FILE]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/cells/worker"
)

type options struct {
	rows, runs           int
	suite, only, profile string
	memory               bool
}

func main() {
	var o options
	flag.StringVar(&o.suite, "suite", "events", "a built-in suite (events, varied, unseen or everyday), or a `folder` with a table.sql and a queries.sql like theirs")
	flag.IntVar(&o.rows, "rows", 1_000_000, "rows in the table")
	flag.IntVar(&o.runs, "runs", 5, "runs of each query on each engine; the best counts")
	flag.StringVar(&o.only, "only", "", "run only the queries with these `names`, separated by commas")
	flag.BoolVar(&o.memory, "memory", false, "measure peak memory instead, in a new process for each query")
	flag.StringVar(&o.profile, "cpuprofile", "", "write a profile to this `file`")
	flag.Parse()
	worker.PaceCollector() // as wherever a cell runs
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.rows < 0 || o.runs < 1 {
		return errors.New("-rows cannot be negative, and -runs must be at least 1")
	}
	s, err := readSuite(o)
	if err != nil {
		return err
	}
	if o.memory {
		return comparePeaks(ctx, o, s)
	}
	b, err := newBench(ctx, s)
	if err != nil {
		return err
	}
	defer b.closeDuckDB()
	if err := b.copyTable(ctx); err != nil {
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
	return compareTimes(ctx, o, b, s.queries)
}

func compareTimes(ctx context.Context, o options, b *bench, queries []query) error {
	fmt.Printf("%d rows, %d cores, best of %d, DuckDB %s\n\n", o.rows, runtime.GOMAXPROCS(0), o.runs, duck.Version())
	fmt.Printf("%-24s %10s %10s %7s\n", "query", "DuckDB ms", "native ms", "ratio")
	logSum, failures := 0.0, 0
	for _, q := range queries {
		reference, native, err := b.bestTimes(ctx, q, o.runs)
		if err != nil {
			fmt.Printf("%-24s FAILED: %v\n", q.name, err)
			failures++
			continue
		}
		ratio := float64(reference) / float64(native)
		logSum += math.Log(ratio)
		fmt.Printf("%-24s %10.1f %10.1f %7.2f\n", q.name, milliseconds(reference), milliseconds(native), ratio)
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d queries failed", failures, len(queries))
	}
	fmt.Printf("%-46s %7.2f\n", "geometric mean", math.Exp(logSum/float64(len(queries))))
	return nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
