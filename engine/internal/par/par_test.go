package par

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryRowIsCoveredOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		rows, pool := random.IntN(2000)>>random.IntN(8), New(t.Context(), random.IntN(200))
		for _, ranges := range [][]Range{pool.Chunks(rows), pool.Shares(rows)} {
			next := 0
			for _, r := range ranges {
				if r.Lo != next || r.Lo%64 != 0 || r.Hi <= r.Lo {
					t.Fatalf("%d rows at grain %d are cut as %v", rows, pool.Grain(), ranges)
				}
				next = r.Hi
			}
			if next != rows {
				t.Fatalf("%v ends short of %d rows", ranges, rows)
			}
		}
		visits := make([]int, rows)
		pool.For(rows, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				visits[row]++
			}
		})
		if slices.ContainsFunc(visits, func(n int) bool { return n != 1 }) {
			t.Fatalf("at grain %d the visits are %v", pool.Grain(), visits)
		}
	}
}

func TestTryGivesTheEarliestError(t *testing.T) {
	pool := New(t.Context(), 1)
	for first := range 40 {
		err := pool.Try(pool.Chunks(40*64), func(i int, _ Range) error {
			if i >= first {
				return fmt.Errorf("%d", i)
			}
			return nil
		})
		if fmt.Sprint(err) != fmt.Sprint(first) {
			t.Errorf("the error is %v, want %d", err, first)
		}
	}
}

func TestTryStartsNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	pool := New(ctx, 1)
	err := pool.Try(pool.Chunks(1000), func(int, Range) error { return errors.New("it ran") })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Each(100, func(i int) {
		if i == 57 {
			panic("broken")
		}
	})
}
