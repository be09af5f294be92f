package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/a-h/templ"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/worker"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/room"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

// maxStageBytes is less than a run may hold, since the text goes to every follower at every key.
const maxStageBytes = 1 << 20

// scene is a stage with its place in the course.
type scene struct {
	room.Stage
	lesson *lessons.Lesson // nil while nothing is shown
	step   lessons.Step
}

// sceneOf finds a stage's step, which decides its cell or exercise. With an error it gives the empty scene.
func (s *server) sceneOf(stage room.Stage) (scene, error) {
	if stage.Lesson == "" && stage.Step == "" {
		return scene{Stage: room.Stage{Source: stage.Source}}, nil
	}
	lesson, err := s.findLesson(stage.Lesson)
	if err != nil {
		return scene{}, err
	}
	id := cmp.Or(stage.Step, stage.Cell, stage.Exercise)
	at := slices.IndexFunc(lesson.Steps(), func(step lessons.Step) bool { return step.ID == id })
	if at < 0 {
		return scene{}, refusef(http.StatusNotFound, "The lesson has no step named %q. Reload the page.", id)
	}
	step := lesson.Steps()[at]
	stage.Step, stage.Cell, stage.Exercise, stage.Language = id, "", "", cmp.Or(stage.Language, cells.SQL)
	stage.Revealed = stage.Revealed || step.Recap // its prose tells the result
	if cell := step.Cell(); cell != nil {
		stage.Cell = cell.ID
	} else if exercise := step.Exercise(); exercise != nil {
		stage.Exercise = exercise.ID
	}
	return scene{stage, lesson, step}, nil
}

func (c scene) hasCell() bool { return c.Subject().ID != "" }

func (c scene) request(source string) cells.Request {
	request := cells.Request{Language: c.Language, Dialect: c.Dialect, Source: source, Above: c.Above, Engine: c.Engine}
	if c.lesson != nil {
		request.Tables = lessons.Inputs(c.lesson.Tables())
	}
	return request
}

// shown is the run whose result followers may see, or nil.
func (c scene) shown() *cells.Request {
	if !c.hasCell() || !c.Revealed || c.Ran == "" {
		return nil
	}
	request := c.request(c.Ran)
	request.AllRanks, request.Extras = c.AllRanks, cells.AllExtras
	request.Page = cells.Page{Result: c.Page.Result, Offset: c.Page.Offset, Step: c.Page.Step}
	request.Page.Turn = c.Engine == cells.Spark // the instructor has just run it, and a cluster's job is dear
	return &request
}

// shows reports whether followers see a question. A closed prediction belongs with the result that it was about.
func (c scene) shows(q room.Question) bool {
	return !q.Closed || c.Revealed && c.Ran == q.Prediction.Source
}

// unaskable says why the scene cannot be put to the room, or gives nil.
func (c scene) unaskable() error {
	switch cell := c.step.Cell(); {
	case c.Exercise != "":
		return nil
	case cell == nil || len(cell.Form(c.Language).Predictions) == 0:
		return refusef(http.StatusConflict, "This step has no prediction or exercise to put to the room.")
	case c.Revealed:
		return refusef(http.StatusConflict, "The result is on show, so there is nothing to predict. Hide it first.")
	}
	return nil
}

// director draws the stage for the feed: each part once for all followers, and only when it changes.
// Text goes out at once; a result follows when its run ends.
type director struct {
	*server
	running sync.Mutex // one run at a time, so that a sliding frame skips the rows that it has passed

	mu           sync.Mutex
	scene        scene
	result       *shownResult // nil while none is on show
	hasPublished bool
}

// shownResult is a run on the stage, and how much of it the feed has.
type shownResult struct {
	request   cells.Request
	ctx       context.Context // ends when it leaves the stage
	cancel    context.CancelFunc
	drawn     bool
	explained *cells.Ask
}

func (d *director) setStage(w http.ResponseWriter, r *http.Request) error {
	var stage room.Stage
	if err := readJSONUpTo(w, r, &stage, maxStageBytes, "the cell that is shown to a class, with the cells above it,"); err != nil {
		return err
	}
	scene, err := d.sceneOf(stage)
	if err != nil {
		return err
	}
	request := scene.request(scene.Source)
	request.Page = scene.Page
	if err := validate(request); err != nil {
		return err
	}
	d.Room.SetStage(scene.Stage)
	return d.announce(w, nil)
}

// show brings the feed up to date with the room. static/js/follow.js lists the fields.
func (d *director) show() {
	d.mu.Lock()
	defer d.mu.Unlock()
	now, _ := d.sceneOf(d.Room.Stage()) // a step that has left the course leaves the stage empty
	before := d.scene
	fields := map[string]string{
		room.SourceField: now.Source, "language": string(now.Language), "dialect": string(now.Dialect),
		"edited": flag(now.Source != now.Ran), "withheld": flag(d.Room.Withholds(now.Subject())), "question": "",
	}
	if !d.hasPublished || now.lesson != before.lesson || now.Step != before.Step {
		d.drawStep(now, fields)
	}
	if question := d.Room.Asked(now.Subject()); question != nil && now.shows(*question) {
		fields["question"] = d.draw(view.FollowedQuestion(*question))
	}

	request := now.shown()
	isNew := request == nil || d.result == nil || !reflect.DeepEqual(*request, d.result.request)
	if isNew && d.result != nil {
		d.result.cancel()
		d.result = nil
	}
	if request == nil || now.Subject() != before.Subject() {
		fields["result"], fields["why"] = "", ""
	}
	if isNew && request != nil {
		ctx, cancel := context.WithCancel(actingAs(context.Background(), identity{learner: store.Owner}))
		d.result = &shownResult{request: *request, ctx: ctx, cancel: cancel}
	}
	if request != nil && (isNew || !reflect.DeepEqual(now.Ask, before.Ask)) {
		go d.drawResult(d.result)
	}
	d.scene, d.hasPublished = now, true
	d.Room.Feed.Publish(fields)
}

func flag(set bool) string { return map[bool]string{true: "yes"}[set] }

func (d *director) drawStep(c scene, fields map[string]string) {
	fields["step"], fields["own"] = d.draw(view.Waiting()), ""
	if c.lesson != nil {
		fields["step"] = d.draw(view.FollowedStep(c.lesson, c.step))
	}
	var preview view.Preview
	if exercise := c.step.Exercise(); exercise != nil {
		preview = d.preview(context.Background(), c.lesson, exercise)
		go d.grader.Prepare(c.lesson)
	}
	if c.hasCell() {
		fields["own"] = d.draw(view.OwnCell(c.lesson, c.step, preview))
	}
}

// drawResult publishes what the feed lacks of a result and of the value that is chosen by now.
func (d *director) drawResult(result *shownResult) {
	d.running.Lock()
	defer d.running.Unlock()
	d.mu.Lock()
	ask, cell := d.scene.Ask, d.scene.step.Cell()
	d.mu.Unlock()
	if result.ctx.Err() != nil || result.drawn && reflect.DeepEqual(ask, result.explained) {
		return
	}
	fields := map[string]string{"why": ""}
	if !result.drawn {
		run := d.runShown(result.ctx, result.request)
		if cell != nil {
			run = run.InLesson(cell.Form(run.Language))
		}
		fields["result"] = d.draw(view.Outcome(run))
	}
	if ask != nil {
		request := result.request
		request.Ask, request.Page.Turn, request.Extras = ask, true, cells.QuickExtras
		fields["why"] = d.draw(view.FollowedAnswer(d.runShown(result.ctx, request), *ask))
	}
	result.drawn, result.explained = true, ask
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.result == result {
		d.Room.Feed.Publish(fields)
	}
}

// runShown waits out a busy server, since nobody is there to press Run again.
func (d *director) runShown(ctx context.Context, request cells.Request) view.Run {
	response, err := d.Runner.Run(ctx, request)
	for errors.Is(err, worker.ErrBusy) && ctx.Err() == nil {
		time.Sleep(250 * time.Millisecond)
		response, err = d.Runner.Run(ctx, request)
	}
	if err != nil {
		response = cells.Failure(cells.Both, diag.Limit, "The notebook server could not run the instructor’s cell for you. Its result is on the projector.")
	}
	return view.Run{Cell: request.Cell(), AllRanks: request.AllRanks, Response: response}
}

func (d *director) draw(component templ.Component) string {
	html, err := view.HTML(context.Background(), component)
	if err != nil {
		d.Log.Error("drawing the stage failed", "error", err)
	}
	return html
}
