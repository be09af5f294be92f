package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/lessons/grade"
	"github.com/windownotebook/window-notebook/web/room"
	"github.com/windownotebook/window-notebook/web/view"
)

// previewTime bounds an exercise's solution, which runs in this process.
const previewTime = 10 * time.Second

// routeExercises adds grading, and the help that a page holds only once it is asked for.
func (s *server) routeExercises(router chi.Router) {
	const exercise = "/lessons/{lesson}/exercises/{exercise}"
	router.Post(exercise+"/grade", s.handle(s.gradePage))
	router.Post(exercise+"/hints/{number}", s.handle(s.hint))
	router.Post(exercise+"/solution", s.handle(s.solution))
	router.Post("/api/grade", s.handle(s.gradeAPI))
}

func (s *server) findExercise(lessonID, id string) (*lessons.Lesson, *lessons.Exercise, error) {
	lesson, err := s.findLesson(lessonID)
	if err != nil {
		return nil, nil, err
	}
	if exercise := lesson.Exercise(id); exercise != nil {
		return lesson, exercise, nil
	}
	return nil, nil, refusef(http.StatusNotFound, "The lesson has no exercise named %q.", id)
}

func (s *server) exerciseOf(r *http.Request) (*lessons.Lesson, *lessons.Exercise, error) {
	return s.findExercise(chi.URLParam(r, "lesson"), chi.URLParam(r, "exercise"))
}

// preview is what an exercise shows before it is answered. One that is at fault says so in its own place.
func (s *server) preview(ctx context.Context, lesson *lessons.Lesson, exercise *lessons.Exercise) view.Preview {
	if kept, ok := s.previews.Load(exercise); ok {
		return kept.(view.Preview)
	}
	ctx, cancel := context.WithTimeout(ctx, previewTime)
	defer cancel()
	tables, expected, err := grade.Preview(ctx, lesson, exercise)
	preview := view.Preview{Tables: tables, Expected: expected}
	if preview.Faults, _ = errors.AsType[lessons.Faults](err); err == nil {
		s.previews.Store(exercise, preview)
	}
	return preview
}

// answerBody is an answer as a client gives it.
type answerBody struct {
	Language cells.Language `json:"language"`
	Dialect  cells.Dialect  `json:"dialect"`
	Source   *string        `json:"source"`
}

func (a answerBody) cell() cells.Cell {
	return cells.Cell{Language: cmp.Or(a.Language, cells.SQL), Dialect: a.Dialect, Source: *a.Source}
}

// grade is the one way to a grade, and so to the class's counts.
func (s *server) grade(r *http.Request, lesson *lessons.Lesson, exercise *lessons.Exercise, answer answerBody) (grade.Grade, error) {
	if answer.Source == nil {
		return grade.Grade{}, noSource()
	}
	if err := validate(lesson.AnswerRequest(answer.cell())); err != nil {
		return grade.Grade{}, err
	}
	given, err := s.grader.Grade(r.Context(), lesson, exercise, answer.cell())
	if err == nil && s.Room != nil && !isInstructor(r) {
		s.Room.Graded(room.Subject{Lesson: lesson.ID, ID: exercise.ID}, string(learnerOf(r)), given)
	}
	return given, err
}

// gradeAPI answers POST /api/grade with the grade as JSON.
func (s *server) gradeAPI(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		answerBody
		Lesson   string `json:"lesson"`
		Exercise string `json:"exercise"`
	}
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	if body.Lesson == "" || body.Exercise == "" {
		return refusef(http.StatusBadRequest, `The request needs a "lesson" and an "exercise": their ids.`)
	}
	lesson, exercise, err := s.findExercise(body.Lesson, body.Exercise)
	if err != nil {
		return err
	}
	given, err := s.grade(r, lesson, exercise, body.answerBody)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, given)
}

// gradePage answers a lesson's page with the drawn grade.
func (s *server) gradePage(w http.ResponseWriter, r *http.Request) error {
	lesson, exercise, err := s.exerciseOf(r)
	if err != nil {
		return err
	}
	var body answerBody
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	given, err := s.grade(r, lesson, exercise, body)
	if err != nil {
		return err
	}
	return writeHTML(w, r, http.StatusOK, view.Grade(lesson, exercise, body.cell(), given))
}

func (s *server) hint(w http.ResponseWriter, r *http.Request) error {
	_, exercise, err := s.exerciseOf(r)
	if err != nil {
		return err
	}
	number, err := strconv.Atoi(chi.URLParam(r, "number"))
	if err != nil || number < 1 || number > len(exercise.Hints) {
		return refusef(http.StatusNotFound, "The exercise has no such hint.")
	}
	return writeHTML(w, r, http.StatusOK, view.Hint(exercise, number))
}

// solution is the only route that gives a learner one.
func (s *server) solution(w http.ResponseWriter, r *http.Request) error {
	lesson, exercise, err := s.exerciseOf(r)
	if err != nil {
		return err
	}
	if s.Room != nil && !isInstructor(r) && s.Room.Withholds(room.Subject{Lesson: lesson.ID, ID: exercise.ID}) {
		return refusef(http.StatusForbidden, "The instructor has not released this solution yet.")
	}
	return writeHTML(w, r, http.StatusOK, view.Solution(exercise))
}
