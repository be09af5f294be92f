package web

import (
	"bytes"
	"encoding/json"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/export"
	"github.com/windownotebook/window-notebook/web/view"
)

// written is a cell and the cells above it, as a client gives them.
type written struct {
	Language cells.Language `json:"language"`
	Dialect  cells.Dialect  `json:"dialect"`
	Source   *string        `json:"source"`
	Above    []cellAbove    `json:"above"` // top first
}

// cellAbove is an object like a cells.Cell, or only the text of one in the request's own language and dialect.
type cellAbove struct {
	cells.Cell
	onlyText bool
}

// UnmarshalJSON reads either form.
func (c *cellAbove) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if c.onlyText = data[0] != '{'; c.onlyText {
		return decoder.Decode(&c.Source)
	}
	return decoder.Decode(&c.Cell)
}

func (w written) request(tables []cells.Table) cells.Request {
	request := cells.Request{Tables: tables, Language: w.Language, Dialect: w.Dialect}
	if w.Source != nil {
		request.Source = *w.Source
	}
	for _, above := range w.Above {
		if above.onlyText {
			above.Language, above.Dialect = w.Language, w.Dialect
		}
		request.Above = append(request.Above, above.Cell)
	}
	return request
}

func noSource() error {
	return refusef(http.StatusBadRequest, `The request has no "source": the text to run.`)
}

func validate(request cells.Request) error {
	if err := request.Validate(); err != nil {
		return refusef(http.StatusBadRequest, "The request cannot be run: %v.", err)
	}
	return nil
}

// runBody is what a client may say about a run. It is not a cells.Request, whose tables can name files on this machine.
type runBody struct {
	written
	Engine    cells.Engine  `json:"engine"`
	AllRanks  bool          `json:"all_ranks"`
	Extras    cells.Extras  `json:"extras"`
	Translate bool          `json:"translate"`
	Ask       *cells.Ask    `json:"ask"`
	Download  export.Format `json:"download"` // answer with every row of the result that Page names, as this kind of file
	Sample    bool          `json:"sample"`   // answer with a new notebook that holds a sample of the cluster's table behind that result
	Page      struct {
		Result int  `json:"result"`
		Offset int  `json:"offset"`
		Step   int  `json:"step"`
		Size   int  `json:"size"`
		Turn   bool `json:"turn"`
		Count  bool `json:"count"`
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
	if body.Download != "" {
		return s.download(w, r, body.runBody, tables)
	}
	if body.Sample {
		return s.sample(w, r, body.runBody, tables)
	}
	response, err := s.run(r, body.runBody, tables)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, response)
}

// lessonCell is the cell of a lesson that a request is about, or nil for an answer or a notebook's cell.
func (s *server) lessonCell(r *http.Request) (*lessons.Cell, error) {
	if isAboutBook(r) {
		return nil, nil
	}
	lesson, err := s.cellsOf(r)
	if err != nil {
		return nil, err
	}
	cell := lesson.Cell(chi.URLParam(r, "cell"))
	if cell == nil && lesson.Exercise(chi.URLParam(r, "cell")) == nil {
		return nil, refusef(http.StatusNotFound, "The lesson no longer has this cell. Copy your text, then reload the page.")
	}
	return cell, nil
}

// runCell answers a page with the drawn outcome of one cell, or with its translation, or the answer to a question about it.
func (s *server) runCell(w http.ResponseWriter, r *http.Request) error {
	cell, err := s.lessonCell(r)
	if err != nil {
		return err
	}
	tables, err := s.tablesOf(r)
	if err != nil {
		return err
	}
	var body runBody
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	if body.Download != "" {
		return s.download(w, r, body, tables)
	}
	if body.Sample {
		return s.sample(w, r, body, tables)
	}
	response, err := s.run(r, body, tables)
	if err != nil {
		return err
	}
	run := view.Run{
		Cell: body.request(nil).Cell(), AllRanks: body.AllRanks, PageSize: body.Page.Size, Timed: true, Response: response,
	}
	if cell != nil {
		run = run.InLesson(cell.Form(body.Language))
	}
	if body.Translate {
		return writeHTML(w, r, http.StatusOK, view.InPySpark(run))
	}
	if body.Ask != nil {
		return writeHTML(w, r, http.StatusOK, view.Answer(run, *body.Ask))
	}
	return writeHTML(w, r, http.StatusOK, view.Outcome(run))
}

// run runs a cell for as long as the client waits: closing the request is how a run is stopped.
func (s *server) run(r *http.Request, body runBody, tables []cells.Table) (cells.Response, error) {
	request, err := body.asRun(tables)
	if err != nil {
		return cells.Response{}, err
	}
	return s.Runner.Run(r.Context(), request)
}

func (body runBody) asRun(tables []cells.Table) (cells.Request, error) {
	if body.Source == nil {
		return cells.Request{}, noSource()
	}
	request := body.request(tables)
	request.Engine, request.AllRanks, request.Extras, request.Ask = body.Engine, body.AllRanks, body.Extras, body.Ask
	request.Translate = body.Translate
	request.Page = cells.Page{Result: body.Page.Result, Offset: body.Page.Offset, Step: body.Page.Step, Size: body.Page.Size, Turn: body.Page.Turn, Count: body.Page.Count}
	return request, validate(request)
}
