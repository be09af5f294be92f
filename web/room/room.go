package room

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/web/store"
)

const (
	roomSetting = "room"
	// saveDelay gathers keystrokes and answers into one write. It is also the most that a kill can lose of them.
	saveDelay = 2 * time.Second
)

// Stage is what the instructor shows.
type Stage struct {
	Lesson   string `json:"lesson"`
	Step     string `json:"step"`
	Cell     string `json:"cell"`
	Exercise string `json:"exercise"`

	Language cells.Language `json:"language"`
	Dialect  cells.Dialect  `json:"dialect"`
	Source   string         `json:"source"` // the editor's text now
	Ran      string         `json:"ran"`    // the text whose result is shown
	Above    []cells.Cell   `json:"above"`
	Engine   cells.Engine   `json:"engine"`
	AllRanks bool           `json:"all_ranks"`
	Page     cells.Page     `json:"page"`
	Revealed bool           `json:"revealed"`
	Ask      *cells.Ask     `json:"ask"` // the chosen value
}

// Subject names the stage's cell or exercise.
func (s Stage) Subject() Subject { return Subject{s.Lesson, s.Cell + s.Exercise} }

// Subject is a cell or an exercise of a lesson.
type Subject struct{ Lesson, ID string }

func (s Subject) key() string { return s.Lesson + "/" + s.ID }

// state is all that outlasts the server.
type state struct {
	Stage       Stage
	Questions   []*question
	WithholdAll bool
	Withheld    map[string]bool // by Subject.key; it overrides WithholdAll
}

// Room is a class under way: the stage, the questions put to it, and which solutions are withheld. It is safe for concurrent use.
type Room struct {
	Feed *Feed

	store  *store.Store
	log    *slog.Logger
	saving sync.Mutex // keeps writes in order

	mu       sync.Mutex
	state    state
	due      *time.Timer // not nil while a change waits to be saved
	isClosed bool
}

// New returns the room as it was last saved or, if fresh, an empty one in its place.
func New(ctx context.Context, kept *store.Store, log *slog.Logger, fresh bool) (*Room, error) {
	r := &Room{Feed: newFeed(), store: kept, log: log, state: state{Withheld: map[string]bool{}}}
	if fresh {
		return r, r.save(ctx)
	}
	saved, err := kept.Setting(ctx, roomSetting)
	if err == nil && saved != nil {
		if err = json.Unmarshal(saved, &r.state); err != nil {
			err = fmt.Errorf("the saved class cannot be read, so start another with --new-class: %w", err)
		}
	}
	return r, err
}

// Close ends the streams and saves what is waiting. The store must still be open.
func (r *Room) Close() {
	r.Feed.close()
	r.mu.Lock()
	r.isClosed = true
	r.mu.Unlock()
	r.saveOrLog()
}

// changed has the state saved soon. The caller holds r.mu.
func (r *Room) changed() {
	if r.due == nil && !r.isClosed {
		r.due = time.AfterFunc(saveDelay, r.saveOrLog)
	}
}

func (r *Room) saveOrLog() {
	if err := r.save(context.Background()); err != nil {
		r.log.Error("saving the class failed", "error", err)
	}
}

func (r *Room) save(ctx context.Context) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.mu.Lock()
	if r.due != nil {
		r.due.Stop()
		r.due = nil
	}
	encoded, err := json.Marshal(r.state)
	r.mu.Unlock()
	if err == nil {
		err = r.store.SaveSetting(context.WithoutCancel(ctx), roomSetting, encoded)
	}
	if err != nil {
		r.mu.Lock()
		r.changed()
		r.mu.Unlock()
	}
	return err
}

// Stage is what the instructor last showed.
func (r *Room) Stage() Stage {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state.Stage
}

// SetStage takes what the instructor shows now. To reveal a cell's result ends the guessing about it.
func (r *Room) SetStage(stage Stage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state.Stage = stage
	if q := r.latest(stage.Subject()); q != nil && q.Prediction != nil && stage.Revealed {
		q.Closed = true
	}
	r.changed()
}

// Withholds reports whether learners are refused an exercise's solution. For the zero Subject it gives the rule for all.
func (r *Room) Withholds(exercise Subject) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if withheld, own := r.state.Withheld[exercise.key()]; own {
		return withheld
	}
	return r.state.WithholdAll
}

// Withhold withholds or releases one solution or, for the zero Subject, all. It is saved before it returns.
func (r *Room) Withhold(ctx context.Context, exercise Subject, withheld bool) error {
	r.mu.Lock()
	if exercise == (Subject{}) {
		r.state.WithholdAll = withheld
		clear(r.state.Withheld)
	} else {
		r.state.Withheld[exercise.key()] = withheld
	}
	r.mu.Unlock()
	return r.save(ctx)
}
