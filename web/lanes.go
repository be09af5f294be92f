package web

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/windownotebook/window-notebook/web/store"
)

const (
	// lanePatience is how long a request waits for a place before it is told "busy".
	lanePatience = 15 * time.Second
	// waitingEach is how many requests of one learner may be in a lane or wait for it.
	waitingEach = 128
	// largeBytes is the size from which a body, or a learner's saved text, takes memory that counts.
	largeBytes = 1 << 20
)

// lanes bound the work that the server's own process does for learners. The workers have their own schedule.
type lanes struct {
	requests *lane // every request but a stream of events
	streams  *lane
	large    *lane // a large body, or a page for a learner who has saved much
	bulk     *lane // files that are made or read in memory
	files    *lane // files that go straight to or from the disk
	routes   map[string]*lane
}

func newLanes() *lanes {
	l := &lanes{requests: newLane(8, 0), streams: newLane(16, 0), large: newLane(1, 4), bulk: newLane(1, 2), files: newLane(2, 0)}
	drawing, inspecting := newLane(1, 3), newLane(1, 0)
	l.routes = map[string]*lane{
		"POST /api/uploads":                             l.files,
		"POST /api/archive":                             l.files,
		"GET /work/archive.zip":                         l.files,
		"POST /api/import":                              l.bulk,
		"GET /api/notebooks/{notebook}/export/{format}": l.bulk,
		"GET /api/shared/{token}/export/{format}":       l.bulk,
		"POST /api/markdown":                            drawing,
		"GET /notebooks/{notebook}":                     drawing,
		"GET /shared/{token}":                           drawing,
	}
	for _, page := range []string{"/lessons/{lesson}", "/functions/{function}", "/notebooks/{notebook}", "/shared/{token}"} {
		l.routes["POST "+page+"/cells/{cell}/inspect"] = inspecting
	}
	return l
}

// keepInLane is middleware that makes a learner's requests wait for each other, not for other learners'.
func (s *server) keepInLane(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		if !isPublic(r) && !isInstructor(r) {
			for _, l := range s.lanesOf(r) {
				leave, err := l.enter(r.Context(), learnerOf(r))
				if err != nil {
					return err
				}
				defer leave()
			}
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// lanesOf lists a request's lanes in the one order in which all requests enter them.
func (s *server) lanesOf(r *http.Request) []*lane {
	asRouted := *r
	if r.Method == http.MethodHead {
		asRouted.Method = http.MethodGet
	}
	route := routeOf(&asRouted)
	if route == "GET /api/class/events" {
		return []*lane{s.lanes.streams}
	}
	needed := []*lane{s.lanes.requests}
	own := s.lanes.routes[route]
	if own != nil {
		needed = append(needed, own)
	}
	large := r.ContentLength < 0 || r.ContentLength > largeBytes
	if asRouted.Method == http.MethodGet { // a page carries its reader's drafts
		saved, _ := s.Store.TextBytes(r.Context(), learnerOf(r)) // the handler will meet the same failure
		large = saved > largeBytes
	}
	if large && own != s.lanes.bulk && own != s.lanes.files {
		needed = append(needed, s.lanes.large)
	}
	return needed
}

// lane has a few places for each learner, and perhaps a bound on all together.
type lane struct {
	each int
	all  chan struct{} // nil for no bound

	mu       sync.Mutex
	learners map[store.Learner]*places
}

type places struct {
	taken   chan struct{}
	wanting int // hold one or wait for one
}

func newLane(each, all int) *lane {
	l := &lane{each: each, learners: map[store.Learner]*places{}}
	if all > 0 {
		l.all = make(chan struct{}, all)
	}
	return l
}

// enter waits for a place. The Owner needs none.
func (l *lane) enter(ctx context.Context, learner store.Learner) (leave func(), err error) {
	if learner == store.Owner {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lanePatience)
	defer cancel()
	own, wanting := l.count(learner, +1)
	var held []chan struct{}
	leave = func() {
		for _, place := range held {
			<-place
		}
		l.count(learner, -1)
	}
	for _, place := range []chan struct{}{own, l.all} {
		if place == nil {
			continue
		}
		if wanting > waitingEach || !take(ctx, place) {
			leave()
			if place == own {
				return nil, refusef(http.StatusServiceUnavailable, "The server is busy with your earlier requests. Try again when they are done.")
			}
			return nil, refusef(http.StatusServiceUnavailable, "The server is busy with other learners’ large requests. Try again in a moment.")
		}
		held = append(held, place)
	}
	return leave, nil
}

func take(ctx context.Context, place chan struct{}) bool {
	select {
	case place <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// count notes that a learner wants one place more or less, and forgets one who wants none.
func (l *lane) count(learner store.Learner, change int) (taken chan struct{}, wanting int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.learners[learner]
	if own == nil {
		own = &places{taken: make(chan struct{}, l.each)}
		l.learners[learner] = own
	}
	if own.wanting += change; own.wanting == 0 {
		delete(l.learners, learner)
	}
	return own.taken, own.wanting
}
