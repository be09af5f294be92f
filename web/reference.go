package web

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/reference"
	"github.com/windownotebook/window-notebook/web/view"
)

// exampleID names the one cell of a function's page.
const exampleID = "example"

// routeReference adds the pages for looking things up.
func (s *server) routeReference(router chi.Router) {
	index := sync.OnceValue(func() reference.Index { return reference.NewIndex(s.Course, view.LessonURL) })
	router.Get("/search", s.handle(s.search(index)))
	router.Get("/cheat-sheet", s.handle(s.page(view.CheatSheet)))
	router.Get("/functions", s.handle(s.page(view.Functions)))
	router.Get("/functions/{function}", s.handle(s.function))
	s.routeCells(router, "/functions/{function}")
}

func (s *server) search(index func() reference.Index) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		query := strings.TrimSpace(strings.ToValidUTF8(r.URL.Query().Get("q"), " "))
		if utf8.RuneCountInString(query) > reference.MaxQuery {
			return refusef(http.StatusBadRequest, "A search may be %d characters long.", reference.MaxQuery)
		}
		hits, total := index().Search(query)
		return writeHTML(w, r, http.StatusOK, view.Search(s.site, query, hits, total))
	}
}

func findFunction(slug string) (*fn.Func, error) {
	if f, found := reference.Function(slug); found {
		return f, nil
	}
	return nil, refusef(http.StatusNotFound, "The reference has no function named %q.", slug)
}

func (s *server) function(w http.ResponseWriter, r *http.Request) error {
	f, err := findFunction(chi.URLParam(r, "function"))
	if err != nil {
		return err
	}
	example, err := s.example(r.Context(), f)
	if err != nil {
		return err
	}
	return writeHTML(w, r, http.StatusOK, view.Function(s.site, f, example, s.open(w, r, lessonOfOne(example.Cell))))
}

func lessonOfOne(cell *lessons.Cell) *lessons.Lesson {
	return &lessons.Lesson{ID: "functions", Blocks: []lessons.Block{{Cell: cell}}}
}

func sqlExample(f *fn.Func) *lessons.Cell {
	return &lessons.Cell{ID: exampleID, Language: cells.SQL, Source: reference.Example(f)}
}

// example is a function's example as a cell, with its translation as its PySpark form.
func (s *server) example(ctx context.Context, f *fn.Func) (view.Example, error) {
	if kept, ok := s.examples.Load(f); ok {
		return kept.(view.Example), nil
	}
	example := view.Example{Cell: sqlExample(f)}
	response, err := s.Runner.Run(ctx, cells.Request{Source: example.Cell.Source, Translate: true})
	if err != nil || len(response.Results) == 0 || response.Results[0].Translation == nil {
		return example, err
	}
	translation := response.Results[0].Translation
	if example.Untranslated = translation.Untranslated; translation.PySpark != "" {
		example.Cell.PySpark = &lessons.Cell{ID: exampleID, Language: cells.PySpark, Source: strings.TrimSpace(translation.PySpark)}
	}
	s.examples.Store(f, example)
	return example, nil
}

// cellsOf finds the lesson whose cell a request is about. A function's page is a lesson of one cell.
func (s *server) cellsOf(r *http.Request) (*lessons.Lesson, error) {
	slug := chi.URLParam(r, "function")
	if slug == "" {
		return s.findLesson(chi.URLParam(r, "lesson"))
	}
	f, err := findFunction(slug)
	if err != nil {
		return nil, err
	}
	return lessonOfOne(sqlExample(f)), nil
}
