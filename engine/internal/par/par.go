// Package par spreads loops over the cores. Small inputs stay on the caller's
// goroutine, and a panic in any worker is handed back to the caller.
package par

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// defaultGrain rows of a few columns fit in a core's own cache.
const defaultGrain = 16384

// Pool says how one query's loops are cut up. The zero value is ready to use.
type Pool struct {
	ctx   context.Context
	grain int
}

// New returns a pool whose Err follows ctx. A grain of 0 picks the default;
// tests lower it to reach the paths for large inputs with few rows.
func New(ctx context.Context, grain int) Pool { return Pool{ctx, grain} }

// Grain is the number of rows that is not worth splitting.
func (p Pool) Grain() int {
	if p.grain > 0 {
		return p.grain
	}
	return defaultGrain
}

// Err is non-nil once the query is cancelled.
func (p Pool) Err() error {
	if p.ctx == nil {
		return nil
	}
	return p.ctx.Err()
}

// Range is the rows from Lo up to, and not including, Hi.
type Range struct{ Lo, Hi int }

// Chunks cuts n rows into ranges of about one grain. Every range starts at a
// multiple of 64, so that no two share a word of a null bitmap.
func (p Pool) Chunks(n int) []Range { return cut(n, p.Grain()) }

// Shares cuts n rows into one range per core, aligned as Chunks are. It suits
// loops that pay a cost to start.
func (p Pool) Shares(n int) []Range { return p.SharesOf(n, n) }

// SharesOf is Shares for n items, such as groups, that have so many rows between them.
func (p Pool) SharesOf(n, rows int) []Range {
	cores := runtime.GOMAXPROCS(0)
	return cut(n, max(p.Grain()*n/max(rows, n, 1), (n+cores-1)/cores, 1))
}

func cut(n, size int) []Range {
	size = (size + 63) &^ 63
	ranges := make([]Range, 0, (n+size-1)/size)
	for lo := 0; lo < n; lo += size {
		ranges = append(ranges, Range{lo, min(lo+size, n)})
	}
	return ranges
}

// For runs body over all chunks of n rows. It is for single passes, which are
// too short to be worth cancelling.
func (p Pool) For(n int, body func(lo, hi int)) {
	if n <= p.Grain() {
		if n > 0 {
			body(0, n)
		}
		return
	}
	chunks := p.Chunks(n)
	Each(len(chunks), func(i int) { body(chunks[i].Lo, chunks[i].Hi) })
}

// Try runs body over the ranges until one fails or the query is cancelled, and
// returns the error of the earliest range that failed.
func (p Pool) Try(ranges []Range, body func(i int, r Range) error) error {
	errs := make([]error, len(ranges))
	var failed atomic.Int64
	failed.Store(int64(len(ranges)))
	Each(len(ranges), func(i int) {
		if int64(i) > failed.Load() {
			return
		}
		if errs[i] = p.Err(); errs[i] == nil {
			errs[i] = body(i, ranges[i])
		}
		if errs[i] != nil {
			failed.Store(int64(i))
		}
	})
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Each calls task(0) to task(n-1) on all cores and waits for them.
func Each(n int, task func(i int)) {
	if n == 1 {
		task(0)
		return
	}
	EachWith(n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) { task(i) })
}

// EachWith is Each for tasks that need scratch space, which is made once for each core.
func EachWith[S any](n int, newScratch func() S, task func(scratch S, i int)) {
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		workers  sync.WaitGroup
	)
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.CompareAndSwap(nil, &cause)
			}
		}()
		scratch := newScratch()
		for i := int(next.Add(1)) - 1; i < n && panicked.Load() == nil; i = int(next.Add(1)) - 1 {
			task(scratch, i)
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}
