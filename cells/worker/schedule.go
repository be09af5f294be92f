package worker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// Cells are scheduled by learner. A free worker goes to the learner with the fewest cells running, and then to the one
// who was served longest ago. A cell that outlasts quickRun is long. Long cells may use every worker, but once a quick
// one has to wait they keep only half: the others are stopped and wait again, which is safe since a run changes nothing.

const (
	quickRun       = 300 * time.Millisecond
	rememberedRuns = 1024
)

// errYield is why a long cell is stopped to make way.
var errYield = errors.New("a quick cell needs the worker")

type learnerKey struct{}

// ForLearner names whose cells are run with the context. Those with no name count as one learner's.
func ForLearner(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, learnerKey{}, name)
}

// turn is one cell's claim to a worker.
type turn struct {
	learner   string
	key       uint64 // see Pool.fingerprint
	turnsPage bool
	long      bool
	shared    bool   // another learner's cell has started while it ran
	yield     func() // nil once it has been called

	answered chan struct{} // closed once worker is set, or the turn is refused and it never will be
	worker   *process
	ageing   *time.Timer
}

// schedule gives workers to turns.
type schedule struct {
	places   int // for turns, running or waiting
	longRuns int

	mu               sync.Mutex
	idle             []*process // last used last
	waiting, running []*turn    // oldest first
	served           map[string]int
	clock            int
	ranOn            map[uint64]*process
}

func newSchedule(workers, queue int) *schedule {
	return &schedule{places: workers + queue, longRuns: max(workers/2, 1), served: map[string]int{}, ranOn: map[uint64]*process{}}
}

// change makes a change, and then starts or stops whatever it calls for.
func (s *schedule) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	for len(s.idle) > 0 {
		next := s.next()
		if next == nil {
			break
		}
		s.start(next)
	}
	if len(s.waiting) == 0 {
		clear(s.served)
	}
	s.makeWay()
}

// enter queues a turn. A full queue refuses the newest turn of the learner who has the most in it.
func (s *schedule) enter(t *turn) {
	t.answered = make(chan struct{})
	s.change(func() {
		if s.waiting = append(s.waiting, t); len(s.waiting)+len(s.running) > s.places {
			refused := greediest(s.waiting)
			s.waiting = without(s.waiting, refused)
			close(refused.answered)
		}
	})
}

// leave ends a turn, waiting or running. If it has a worker that is fit, that is idle again.
func (s *schedule) leave(t *turn, fit bool) {
	s.change(func() {
		s.waiting, s.running = without(s.waiting, t), without(s.running, t)
		if t.worker != nil {
			if t.ageing.Stop(); fit {
				s.idle = append(s.idle, t.worker)
			}
		}
	})
}

// offer adds a new worker.
func (s *schedule) offer(worker *process) { s.change(func() { s.idle = append(s.idle, worker) }) }

// next is the waiting turn that should run first, or nil if none may.
func (s *schedule) next() (best *turn) {
	running, longMayStart := countByLearner(s.running), len(s.long()) < s.longRuns
	for _, t := range s.waiting {
		if t.long && !longMayStart {
			continue
		}
		if best == nil || cmp.Or(running[t.learner]-running[best.learner], s.served[t.learner]-s.served[best.learner]) < 0 {
			best = t
		}
	}
	return best
}

// start gives a turn a worker: to turn a page, the one that holds the result; otherwise the one last used, whose caches are warmest.
func (s *schedule) start(t *turn) {
	if t.worker = s.ranOn[t.key]; !t.turnsPage || !slices.Contains(s.idle, t.worker) {
		t.worker = s.idle[len(s.idle)-1]
	}
	if len(s.ranOn) == rememberedRuns {
		clear(s.ranOn)
	}
	for _, other := range s.running {
		other.shared = other.shared || other.learner != t.learner
	}
	s.clock++
	s.ranOn[t.key], s.served[t.learner] = t.worker, s.clock
	s.idle, s.waiting, s.running = without(s.idle, t.worker), without(s.waiting, t), append(s.running, t)
	t.ageing = time.AfterFunc(quickRun, func() { s.change(func() { t.long = true }) })
	close(t.answered)
}

// isInTheWay reports whether a turn is long, and has run beside another learner's.
func (s *schedule) isInTheWay(t *turn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return t.long && t.shared
}

// long lists the long cells that are running and have not been asked to stop.
func (s *schedule) long() []*turn {
	return slices.DeleteFunc(slices.Clone(s.running), func(t *turn) bool { return !t.long || t.yield == nil })
}

// makeWay stops the long cells beyond their share if a quick one waits.
func (s *schedule) makeWay() {
	if !slices.ContainsFunc(s.waiting, func(t *turn) bool { return !t.long }) {
		return
	}
	for long := s.long(); len(long) > s.longRuns; long = s.long() {
		t := greediest(long)
		t.yield()
		t.yield = nil
	}
}

// largest finds the worker that holds the most memory, if all of them together hold more than a budget.
// An idle one is taken out of the schedule, for the caller to replace.
func (s *schedule) largest(budget uint64) (worker *process, wasIdle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, total := slices.Clone(s.idle), uint64(0)
	for _, t := range s.running {
		all = append(all, t.worker)
	}
	for _, p := range all {
		total += p.held.Load()
	}
	if total <= budget {
		return nil, false
	}
	worker = slices.MaxFunc(all, func(a, b *process) int { return cmp.Compare(a.held.Load(), b.held.Load()) })
	wasIdle = slices.Contains(s.idle, worker)
	s.idle = without(s.idle, worker)
	return worker, wasIdle
}

// greediest is the newest turn of the learner who has the most of them.
func greediest(turns []*turn) *turn {
	counts, found := countByLearner(turns), turns[0]
	for _, t := range turns {
		if counts[t.learner] >= counts[found.learner] {
			found = t
		}
	}
	return found
}

func countByLearner(turns []*turn) map[string]int {
	counts := map[string]int{}
	for _, t := range turns {
		counts[t.learner]++
	}
	return counts
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}
