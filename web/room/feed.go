package room

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
)

// The bounds on a Feed's streams. A browser allows six connections to a host, and cells need some of them.
const (
	MaxStreams        = 2000
	MaxLearnerStreams = 3
)

// Why a Feed takes no further stream.
var (
	ErrFull   = errors.New("the class has as many followers as it can hold")
	ErrClosed = errors.New("the server is stopping")
)

var errReplaced = errors.New("the learner opened newer streams")

// SourceField is in every event, changed or not.
const SourceField = "source"

// Feed sends a JSON object to listeners as server-sent events: first all of it, and then the fields that changed.
// Nothing is queued. A listener that is behind gets the newest value of each field, which is encoded once for all.
type Feed struct {
	beat     time.Duration // between heartbeats
	patience time.Duration // for one write

	mu       sync.Mutex
	fields   []field // replaced and never changed, so that listeners read it without the lock
	version  int
	changed  chan struct{} // closed at the next change
	streams  map[string][]*stream
	open     int
	isClosed bool
}

type field struct {
	name    string
	encoded []byte // "name":value
	version int    // of the feed, when it last changed
}

type stream struct{ end context.CancelCauseFunc }

func newFeed() *Feed {
	return &Feed{beat: 5 * time.Second, patience: 5 * time.Second, changed: make(chan struct{}), streams: map[string][]*stream{}}
}

// Publish changes some fields at once. It never waits for a listener.
func (f *Feed) Publish(values map[string]string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	fields, next := slices.Clone(f.fields), f.version+1
	for name, value := range values {
		fresh := field{name, encodeField(name, value), next}
		switch i := slices.IndexFunc(fields, func(old field) bool { return old.name == name }); {
		case i < 0:
			fields, f.version = append(fields, fresh), next
		case !bytes.Equal(fields[i].encoded, fresh.encoded):
			fields[i], f.version = fresh, next
		}
	}
	if f.version == next {
		close(f.changed)
		f.fields, f.changed = fields, make(chan struct{})
	}
}

func encodeField(name, value string) []byte {
	out := bytes.NewBuffer(fmt.Appendf(nil, "%q:", name))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false) // it would double the size of a table
	_ = encoder.Encode(value)    // a string always can be
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Followers counts the learners who have a stream, but for one.
func (f *Feed) Followers(except string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.streams) - min(len(f.streams[except]), 1)
}

// Serve streams to a learner until they leave, fall behind or open too many newer streams, or the feed closes.
// It gives an error only if it has written nothing.
func (f *Feed) Serve(ctx context.Context, w http.ResponseWriter, learner string) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	own := &stream{end}
	if err := f.join(learner, own); err != nil {
		return err
	}
	defer f.leave(learner, own)

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store, no-transform")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	control := http.NewResponseController(w)
	send := func(pieces ...[]byte) bool {
		err := control.SetWriteDeadline(time.Now().Add(f.patience))
		for _, piece := range pieces {
			if err == nil {
				_, err = w.Write(piece)
			}
		}
		return err == nil && control.Flush() == nil
	}
	beats := time.NewTicker(f.beat)
	defer beats.Stop()
	for seen, alive := 0, true; alive; {
		f.mu.Lock()
		fields, version, changed := f.fields, f.version, f.changed
		f.mu.Unlock()
		if version > seen && !send(eventOf(fields, seen)...) {
			break
		}
		seen = version
		select {
		case <-changed:
		case <-beats.C:
			alive = send([]byte("event: beat\ndata: {}\n\n"))
		case <-ctx.Done():
			if alive = false; errors.Is(context.Cause(ctx), errReplaced) {
				send([]byte("event: replaced\ndata: {}\n\n"))
			}
		}
	}
	return nil
}

// eventOf gives the pieces of the event for a listener who has seen a version.
func eventOf(fields []field, seen int) [][]byte {
	pieces, comma := [][]byte{[]byte("event: stage\ndata: {")}, []byte(",")
	for _, f := range fields {
		if f.version > seen || f.name == SourceField {
			pieces = append(pieces, f.encoded, comma)
		}
	}
	pieces[len(pieces)-1] = []byte("}\n\n")
	return pieces
}

// join makes way by ending the learner's oldest stream, which may be a dead connection that nobody has noticed.
func (f *Feed) join(learner string, s *stream) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	own := f.streams[learner]
	switch {
	case f.isClosed:
		return ErrClosed
	case len(own) == MaxLearnerStreams:
		own[0].end(errReplaced)
		own = own[1:]
	case f.open == MaxStreams:
		return ErrFull
	default:
		f.open++
	}
	f.streams[learner] = append(own, s)
	return nil
}

func (f *Feed) leave(learner string, s *stream) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := slices.Index(f.streams[learner], s); i >= 0 {
		f.open--
		if f.streams[learner] = slices.Delete(f.streams[learner], i, i+1); len(f.streams[learner]) == 0 {
			delete(f.streams, learner)
		}
	}
}

func (f *Feed) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.isClosed = true
	for _, own := range f.streams {
		for _, s := range own {
			s.end(ErrClosed)
		}
	}
}
