package web

import (
	"context"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/static"
	"github.com/windownotebook/window-notebook/web/view"
)

// page serves a page that depends on nothing in the request.
func (s *server) page(draw func(view.Site) templ.Component) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		return writeHTML(w, r, http.StatusOK, draw(s.site))
	}
}

func (s *server) lesson(w http.ResponseWriter, r *http.Request) error {
	lesson, err := s.linkedLesson(w, r, view.LessonURL)
	if lesson == nil {
		return err
	}
	opening := s.open(w, r, lesson)
	go s.grader.Prepare(lesson)
	return writeHTML(w, r, http.StatusOK, view.Lesson(s.site, lesson, opening))
}

// linkedLesson is the lesson that a request names. Lessons link to each other by their files, as on a git host:
// such a request is sent on to the lesson's address, and then there is neither a lesson nor an error.
func (s *server) linkedLesson(w http.ResponseWriter, r *http.Request, address func(*lessons.Lesson) string) (*lessons.Lesson, error) {
	id, isFile := strings.CutSuffix(chi.URLParam(r, "lesson"), ".md")
	lesson, err := s.findLesson(id)
	if err == nil && isFile {
		http.Redirect(w, r, address(lesson), http.StatusFound)
		return nil, nil
	}
	return lesson, err
}

// open gathers what a page of cells opens with.
func (s *server) open(w http.ResponseWriter, r *http.Request, lesson *lessons.Lesson) view.Opening {
	w.Header().Set("Vary", "Cookie")
	opening := view.Opening{Language: chosenLanguage(r), Runs: map[*lessons.Cell]view.Run{}, Previews: map[*lessons.Exercise]view.Preview{}}
	for _, cell := range lesson.Cells() {
		for _, form := range cell.Forms() {
			text := cells.Cell{Language: form.Language, Dialect: form.Dialect, Source: form.Source}
			opening.Runs[form] = view.Run{Cell: text, Response: s.openingResponse(r.Context(), lesson, form)}.InLesson(form)
		}
	}
	for _, exercise := range lesson.Exercises() {
		opening.Previews[exercise] = s.preview(r.Context(), lesson, exercise)
	}
	return opening
}

// chosenLanguage reads the cookie that the page's switch sets, so that a page never opens in the wrong language.
func chosenLanguage(r *http.Request) cells.Language {
	if cookie, err := r.Cookie("notebook-language"); err == nil && cells.Language(cookie.Value) == cells.PySpark {
		return cells.PySpark
	}
	return cells.SQL
}

func (s *server) findLesson(id string) (*lessons.Lesson, error) {
	if lesson := s.Course.Lesson(id); lesson != nil {
		return lesson, nil
	}
	return nil, refusef(http.StatusNotFound, "There is no lesson named %q.", id)
}

// openingResponse is the result that a cell shows when its lesson opens. A cell that cannot be run
// says so in its own place, and the rest of the lesson can still be read.
func (s *server) openingResponse(ctx context.Context, lesson *lessons.Lesson, cell *lessons.Cell) cells.Response {
	if kept, ok := s.opening.Load(cell); ok {
		return kept.(cells.Response)
	}
	request := lesson.Request(cell)
	request.Extras = cells.AllExtras
	response, err := s.Runner.Run(ctx, request)
	if err != nil {
		if ctx.Err() == nil {
			s.Log.Error("running a lesson's cell failed", "lesson", lesson.ID, "cell", cell.ID, "error", err)
		}
		return cells.Failure(cells.Both, diag.Limit, "The notebook server could not run this cell. Press Run to try again.")
	}
	if !slices.ContainsFunc(response.Results, metLimit) {
		s.opening.Store(cell, response)
	}
	return response
}

// metLimit reports a result that may be different the next time, on a machine that is less busy.
func metLimit(result cells.Result) bool {
	return slices.ContainsFunc([]*cells.Output{result.Native, result.Reference()}, func(output *cells.Output) bool {
		return output != nil && output.Error != nil && output.Error.Kind == diag.Limit
	})
}

func asset(w http.ResponseWriter, r *http.Request) error {
	name := chi.URLParam(r, "*")
	if info, err := fs.Stat(static.Files, name); err != nil || info.IsDir() {
		return notFound(w, r)
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("Content-Type", static.TypeOf(name))
	http.ServeFileFS(w, r, static.Files, name)
	return nil
}
