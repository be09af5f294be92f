package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// tally keeps how long each kind of thing took, and how it failed.
type tally struct {
	mu       sync.Mutex
	times    map[string][]time.Duration
	failures map[string]int
}

// add counts what the end of the class cut short as no failure, with the time that it had taken.
func (t *tally) add(ctx context.Context, what string, start time.Time, err error) {
	took := time.Since(start)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.times == nil {
		t.times, t.failures = map[string][]time.Duration{}, map[string]int{}
	}
	if err != nil && ctx.Err() == nil {
		t.failures[what+": "+err.Error()]++
	} else {
		t.times[what] = append(t.times[what], took)
	}
}

func (t *tally) print() (failures int) {
	fmt.Printf("%-24s %8s %10s %10s %10s %10s\n", "", "count", "median ms", "95%", "99%", "worst")
	for _, what := range slices.Sorted(maps.Keys(t.times)) {
		times := slices.Sorted(slices.Values(t.times[what]))
		fmt.Printf("%-24s %8d", what, len(times))
		for _, percent := range []int{50, 95, 99, 100} {
			fmt.Printf(" %10.1f", times[(len(times)*percent-1)/100].Seconds()*1000)
		}
		fmt.Println()
	}
	for _, failure := range slices.Sorted(maps.Keys(t.failures)) {
		fmt.Printf("%d failed: %s\n", t.failures[failure], failure)
		failures += t.failures[failure]
	}
	fmt.Println(failures, "failures")
	return failures
}
