package web

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/web/export"
	"github.com/windownotebook/window-notebook/web/room"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

// maxGuessBytes bounds a learner's guess for one blank.
const maxGuessBytes = 1000

// routeRoom adds following, and the instructor's desk. With no class there is neither.
func (s *server) routeRoom(router chi.Router) {
	if s.Room == nil {
		return
	}
	if s.Door != nil {
		s.site.JoinURL, s.site.JoinCode = s.Door.JoinURL(), s.Door.Code()
	}
	d := &director{server: s}
	d.show()

	router.Get(view.ClassURL, s.handle(s.page(view.Follow)))
	router.Get("/api/class/events", s.handle(s.events))
	router.Post("/api/class/guess", s.handle(s.guess))

	instructor := router.With(s.onlyInstructor)
	instructor.Post("/api/class/stage", s.handle(d.setStage))
	instructor.Post("/api/class/ask", s.handle(d.ask))
	instructor.Post("/api/class/withhold", s.handle(d.withhold))
	instructor.Get("/api/class/desk", s.handle(s.desk))
	instructor.Get("/api/class/slips/{number}", s.handle(s.projectSlip))
	instructor.Get("/class/results.csv", s.handle(s.results))
}

func (s *server) events(w http.ResponseWriter, r *http.Request) error {
	if r.Method == http.MethodHead {
		w.Header().Set("Content-Type", "text/event-stream")
		return nil
	}
	if err := s.Room.Feed.Serve(r.Context(), w, string(learnerOf(r))); err != nil {
		w.Header().Set("Retry-After", "5")
		return refusef(http.StatusServiceUnavailable, "You cannot follow just now: %v.", err)
	}
	return nil
}

// guess counts a learner's prediction, and says nothing of whether it is right.
func (s *server) guess(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Question string            `json:"question"`
		Guesses  map[string]string `json:"guesses"`
	}
	if err := readJSONUpTo(w, r, &body, 1<<20, "a prediction"); err != nil {
		return err
	}
	for _, guess := range body.Guesses {
		if len(guess) > maxGuessBytes {
			return refusef(http.StatusRequestEntityTooLarge, "Not counted: a guess may hold %d bytes.", maxGuessBytes)
		}
	}
	if isInstructor(r) {
		return refusef(http.StatusConflict, "Not counted: you are the instructor.")
	}
	if err := s.Room.Guessed(body.Question, string(learnerOf(r)), body.Guesses); errors.Is(err, room.ErrNotAsked) {
		return refusef(http.StatusConflict, "Not counted: %v.", err)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *server) desk(w http.ResponseWriter, r *http.Request) error {
	scene, _ := s.sceneOf(s.Room.Stage()) // a step that has left the course has nothing to ask
	subject := scene.Subject()
	desk := view.Desk{
		Followers: s.Room.Feed.Followers(string(store.Owner)), Tally: s.Room.Tally(subject), AllWithheld: s.Room.Withholds(room.Subject{}),
	}
	if scene.Exercise != "" {
		desk.Exercise, desk.Withheld = subject, s.Room.Withholds(subject)
	}
	switch {
	case scene.unaskable() != nil:
	case desk.Tally == nil:
		desk.Askable = "Ask the room"
	case desk.Tally.Closed:
		desk.Askable = "Ask again"
	}
	return writeHTML(w, r, http.StatusOK, view.DeskState(desk))
}

// projectSlip draws a slip of the exercise on the stage.
func (s *server) projectSlip(w http.ResponseWriter, r *http.Request) error {
	if tally := s.Room.Tally(s.Room.Stage().Subject()); tally != nil {
		for _, slip := range tally.Slips {
			if strconv.Itoa(slip.Number) == chi.URLParam(r, "number") {
				return writeHTML(w, r, http.StatusOK, view.ProjectedSlip(*tally, slip))
			}
		}
	}
	return refusef(http.StatusNotFound, "Nobody has made such a slip in this step.")
}

func (s *server) results(w http.ResponseWriter, _ *http.Request) error {
	writeDownload(w, export.File{Name: "class-results.csv", Type: "text/csv; charset=utf-8", Content: s.Room.CSV()})
	return nil
}

// ask puts the stage's exercise to the room, or the prediction of its cell as the instructor has it now.
func (d *director) ask(w http.ResponseWriter, r *http.Request) error {
	scene, err := d.sceneOf(d.Room.Stage())
	if err == nil {
		err = scene.unaskable()
	}
	if err != nil {
		return err
	}
	question := room.Question{Subject: scene.Subject(), Title: scene.step.Title}
	if cell := scene.step.Cell(); cell != nil {
		request := scene.request(scene.Source)
		response, err := d.Runner.Run(r.Context(), request)
		if err != nil {
			return err
		}
		run := view.Run{Cell: request.Cell(), Response: response}
		if question.Prediction, err = view.Predict(r.Context(), scene.lesson, run, cell.Form(scene.Language).Predictions); err != nil {
			return err
		} else if question.Prediction == nil {
			return refusef(http.StatusConflict, "Not asked: as it is now, the cell does not give the values to predict. Mend it, or reset it.")
		}
	}
	return d.announce(w, d.Room.Ask(r.Context(), question))
}

// withhold withholds or releases the solution of the exercise that the body names, or all if it names none.
func (d *director) withhold(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Lesson   string `json:"lesson"`
		Exercise string `json:"exercise"`
		Withheld *bool  `json:"withheld"`
	}
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	if body.Withheld == nil {
		return refusef(http.StatusBadRequest, `The request needs "withheld": true or false.`)
	}
	subject := room.Subject{Lesson: body.Lesson, ID: body.Exercise}
	if subject != (room.Subject{}) {
		if _, _, err := d.findExercise(subject.Lesson, subject.ID); err != nil {
			return err
		}
	}
	return d.announce(w, d.Room.Withhold(r.Context(), subject, *body.Withheld))
}

// announce tells followers of a change, which holds even if it could not be saved.
func (d *director) announce(w http.ResponseWriter, saving error) error {
	d.show()
	if saving == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return saving
}
