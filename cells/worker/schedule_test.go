package worker

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/windownotebook/window-notebook/cells"
)

func waitingIn(pool *Pool) (n int) {
	pool.schedule.change(func() { n = len(pool.schedule.waiting) })
	return n
}

func scheduleOf(workers, queue int) *schedule {
	s := newSchedule(workers, queue)
	for range workers {
		s.offer(&process{})
	}
	return s
}

// enterAll queues a turn for each letter, which names its learner.
func enterAll(s *schedule, learners string) (turns []*turn) {
	for _, learner := range learners {
		t := &turn{learner: string(learner), yield: func() {}}
		s.enter(t)
		turns = append(turns, t)
	}
	return turns
}

// drain ends every turn as it starts, and spells the order of their learners.
func drain(s *schedule) (order string) {
	for len(s.running) > 0 {
		order += s.running[0].learner
		s.leave(s.running[0], true)
	}
	return order
}

func TestLearnersTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := scheduleOf(1, 64)
		enterAll(s, "xaaaabbc")
		if got, want := drain(s), "xabcabaa"; got != want {
			t.Errorf("ran %s, want %s", got, want)
		}
	})
}

func TestFullQueueRefusesWhoeverFilledIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := scheduleOf(1, 3)
		enterAll(s, "xaaaabc")
		if got, want := drain(s), "xabc"; got != want {
			t.Errorf("ran %s, want %s", got, want)
		}
	})
}

func TestLongCellsKeepHalfTheWorkersOnceAQuickOneWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := scheduleOf(4, 8)
		turns := enterAll(s, "aaab")
		stopped := func() (places []int) {
			synctest.Wait()
			s.mu.Lock()
			defer s.mu.Unlock()
			for i, turn := range turns {
				if turn.yield == nil {
					places = append(places, i)
				}
			}
			return places
		}
		if time.Sleep(2 * quickRun); stopped() != nil {
			t.Fatalf("stopped %v while nobody waited", stopped())
		}
		if enterAll(s, "c"); !slices.Equal(stopped(), []int{1, 2}) {
			t.Errorf("stopped %v, want the two newest of the learner who has three", stopped())
		}
	})
}

// Whatever comes and goes, no worker serves two turns or is lost, and none idles while a quick turn waits.
func TestScheduleLosesNoWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers = 4
		random, s := rand.New(rand.NewPCG(8, 8)), scheduleOf(workers, 6)
		for range 5000 {
			switch all := slices.Concat(s.running, s.waiting); random.IntN(3) {
			case 0:
				s.enter(&turn{learner: "abc"[:random.IntN(4)], long: random.IntN(4) == 0, yield: func() {}})
			case 1:
				time.Sleep(quickRun / 3)
			default:
				if len(all) > 0 {
					s.leave(all[random.IntN(len(all))], true)
				}
			}
			synctest.Wait()
			s.mu.Lock()
			seen := map[*process]bool{}
			for _, worker := range s.idle {
				seen[worker] = true
			}
			for _, turn := range s.running {
				seen[turn.worker] = true
			}
			quickWaits := slices.ContainsFunc(s.waiting, func(t *turn) bool { return !t.long })
			if len(seen) != workers || len(s.idle)+len(s.running) != workers || quickWaits && (len(s.idle) > 0 || len(s.long()) > workers/2) {
				t.Fatalf("%d workers, %d idle, %d running, %d long; a quick turn waits: %v", len(seen), len(s.idle), len(s.running), len(s.long()), quickWaits)
			}
			s.mu.Unlock()
		}
	})
}

func TestRunawaysOnEveryWorkerMakeWayAndRunAgain(t *testing.T) {
	for _, verb := range []string{"wait", "hang"} {
		t.Run(verb, func(t *testing.T) {
			pool := newPool(t, func(c *Config) { c.Workers = 2 })
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			first, second := occupy(ForLearner(ctx, "a"), t, pool, verb), occupy(ForLearner(t.Context(), "b"), t, pool, verb)
			pidOf(t, pool, cells.Request{})
			eventually(t, "the stopped cell waits again", func() bool { return waitingIn(pool) == 1 })
			if stop(); !errors.Is(<-first, context.Canceled) {
				t.Error("the older cell did not run until it was stopped")
			}
			eventually(t, "the stopped cell runs again", func() bool { return waitingIn(pool) == 0 })
			if pool.Close(); !errors.Is(<-second, ErrClosed) {
				t.Error("the cell that made way did not carry on")
			}
		})
	}
}

func TestWorkersTogetherStayInsideTheMachine(t *testing.T) {
	pool := newPool(t, func(c *Config) { c.Workers, c.TotalMemory = 2, 500*megabyte })
	ctx, stop := context.WithCancel(t.Context())
	ended := occupy(ctx, t, pool, "wait")
	hoarder := pidOf(t, pool, cells.Request{Source: "grow 300"})
	stop()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if next := pidOf(t, pool, cells.Request{Source: "grow 200"}); next == hoarder {
		t.Fatal("the test needs the other worker to be next in line")
	}
	eventually(t, "the idle worker that held the most is gone", func() bool { return !isAlive(hoarder) })
	if err := mustRun(t, pool, cells.Request{Source: "hold 700"}).Results[0].Error; !strings.Contains(err.Message, "500 MB of memory for all") {
		t.Errorf("got %+v", err)
	}
}
