package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/view"
)

// runBody is what a client may say about a run. It is not a cells.Request, whose tables can name files on this machine.
type runBody struct {
	Language cells.Language `json:"language"`
	Source   *string        `json:"source"`
	Above    []string       `json:"above"` // the text of the cells above, top first
	Engine   cells.Engine   `json:"engine"`
	AllRanks bool           `json:"all_ranks"`
	Extras   cells.Extras   `json:"extras"`
	Ask      *cells.Ask     `json:"ask"`
	Page     struct {
		Result int  `json:"result"`
		Offset int  `json:"offset"`
		Step   int  `json:"step"`
		Size   int  `json:"size"`
		Turn   bool `json:"turn"`
	} `json:"page"`
}

// runAPI answers POST /api/run with the JSON result.
func (s *server) runAPI(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		runBody
		Lesson string `json:"lesson"` // whose tables the source may query
	}
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	var tables []cells.Table
	if body.Lesson != "" {
		lesson, err := s.findLesson(body.Lesson)
		if err != nil {
			return err
		}
		tables = lessons.Inputs(lesson.Tables())
	}
	response, err := s.run(r, body.runBody, tables)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, response)
}

// runCell answers a lesson's page with the drawn outcome of one cell, or with the answer to a question about it.
func (s *server) runCell(w http.ResponseWriter, r *http.Request) error {
	lesson, err := s.findLesson(chi.URLParam(r, "lesson"))
	if err != nil {
		return err
	}
	cell := lesson.Cell(chi.URLParam(r, "cell"))
	if cell == nil {
		return refusef(http.StatusNotFound, "The lesson no longer has this cell. Copy your text, then reload the page.")
	}
	var body runBody
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	response, err := s.run(r, body, lessons.Inputs(lesson.Tables()))
	if err != nil {
		return err
	}
	run := view.Run{Source: *body.Source, AllRanks: body.AllRanks, Intended: cell.Warnings, PageSize: body.Page.Size, Timed: true, Response: response}
	if body.Ask != nil {
		return writeHTML(w, r, http.StatusOK, view.Answer(run, *body.Ask))
	}
	return writeHTML(w, r, http.StatusOK, view.Outcome(run))
}

// run runs a cell for as long as the client waits: closing the request is how a run is stopped.
func (s *server) run(r *http.Request, body runBody, tables []cells.Table) (cells.Response, error) {
	if body.Source == nil {
		return cells.Response{}, refusef(http.StatusBadRequest, `The request has no "source": the text to run.`)
	}
	request := cells.Request{
		Tables: tables, Language: body.Language, Source: *body.Source, Engine: body.Engine, AllRanks: body.AllRanks,
		Extras: body.Extras, Ask: body.Ask,
		Page: cells.Page{Result: body.Page.Result, Offset: body.Page.Offset, Step: body.Page.Step, Size: body.Page.Size, Turn: body.Page.Turn},
	}
	for _, source := range body.Above {
		request.Above = append(request.Above, cells.Cell{Language: body.Language, Source: source})
	}
	if err := request.Validate(); err != nil {
		return cells.Response{}, refusef(http.StatusBadRequest, "The request cannot be run: %v.", err)
	}
	return s.Runner.Run(r.Context(), request)
}
