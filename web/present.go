package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/web/view"
)

// routePresenter adds the presenter view. In a class it is the instructor's, since the notes hold the answers.
func (s *server) routePresenter(router chi.Router) {
	if s.Room != nil {
		router = router.With(s.onlyInstructor)
	}
	router.Get("/present", s.handle(s.page(view.PresentIndex)))
	router.Get("/present/{lesson}", s.handle(s.present))
	router.Get("/present/{lesson}/notes", s.handle(s.speakerNotes))
}

func (s *server) present(w http.ResponseWriter, r *http.Request) error {
	lesson, err := s.linkedLesson(w, r, view.PresentURL)
	if lesson == nil {
		return err
	}
	opening := s.open(w, r, lesson)
	go s.grader.Prepare(lesson)
	return writeHTML(w, r, http.StatusOK, view.Present(s.site, lesson, opening))
}

func (s *server) speakerNotes(w http.ResponseWriter, r *http.Request) error {
	lesson, err := s.findLesson(chi.URLParam(r, "lesson"))
	if err != nil {
		return err
	}
	return writeHTML(w, r, http.StatusOK, view.SpeakerNotes(s.site, lesson))
}
