package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
)

// comparePeaks prints the most that a process holds, its table included, while each engine runs a query.
// Allocators keep what an earlier query used, so each query gets a process of its own.
func comparePeaks(ctx context.Context, o options, s suite) error {
	if len(s.queries) == 1 {
		return printPeaks(ctx, s)
	}
	self, err := os.Executable()
	for _, q := range s.queries {
		if err != nil {
			break
		}
		child := exec.CommandContext(ctx, self, "-memory", "-suite", o.suite, "-rows", strconv.Itoa(o.rows), "-only", q.name)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		err = child.Run()
	}
	return err
}

// printPeaks measures DuckDB first. Whatever it does not give back counts against the native engine.
func printPeaks(ctx context.Context, s suite) error {
	b, err := newBench(ctx, s)
	if err != nil {
		return err
	}
	defer b.closeDuckDB()
	q := s.queries[0]
	var want cells.Answer
	referenceIdle, reference := residentAround(func() { want, err = b.session.Run(ctx, cells.PlainQuery(q.sql)) })
	if err == nil {
		err = b.copyTable(ctx)
	}
	if err != nil {
		return err
	}
	b.closeDuckDB()
	var result *engine.Result
	nativeIdle, native := residentAround(func() { result, err = engine.Exec(ctx, b.catalog, q.sql) })
	if err != nil {
		return err
	}
	fmt.Printf("%-24s DuckDB %5d MB, from %4d; native %5d MB, from %4d\n", q.name, reference, referenceIdle, native, nativeIdle)
	return check(result, want.Table)
}

// residentAround gives the process's megabytes before some work, and the most during it.
func residentAround(work func()) (before, peak uint64) {
	self := process.Process{Pid: int32(os.Getpid())}
	resident := func() uint64 {
		info, err := self.MemoryInfo()
		if err != nil {
			panic(err) // a process can always read its own
		}
		return info.RSS / 1e6
	}
	debug.FreeOSMemory()
	before = resident()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for {
		select {
		case <-done:
			return before, max(peak, resident())
		case <-time.After(time.Millisecond):
			peak = max(peak, resident())
		}
	}
}
