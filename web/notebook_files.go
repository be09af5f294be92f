package web

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/export"
	"github.com/windownotebook/window-notebook/web/view"
)

// upload stores the request's body as one of the learner's files. A notebook then names it by its digest.
func (s *server) upload(w http.ResponseWriter, r *http.Request) error {
	tooLarge := refusef(http.StatusRequestEntityTooLarge, "A file may hold 2 GB.")
	if r.ContentLength > load.MaxBytes {
		return tooLarge
	}
	upload, err := s.Store.AddUpload(r.Context(), learnerOf(r), http.MaxBytesReader(w, r.Body, load.MaxBytes))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge
	} else if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, map[string]string{"digest": upload.Digest})
}

// readFile answers with what is understood of a table's file, after one more correction if the body has one.
func (s *server) readFile(w http.ResponseWriter, r *http.Request) error {
	b, err := s.bookOf(r)
	if err != nil {
		return err
	}
	var body struct {
		Table  lessons.NotebookTable `json:"table"`
		Option string                `json:"option"`
		Value  string                `json:"value"`
	}
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	table := body.Table
	upload, err := b.upload(table.Digest)
	if err != nil {
		return err
	}
	if err = table.Options.Validate(); body.Option != "" {
		table.Options, err = table.Options.With(body.Option, body.Value)
	}
	if err != nil {
		return refusef(http.StatusBadRequest, "The file cannot be read that way: %v.", err)
	}
	input := table.Input(func(string) string { return upload.Path })
	response, err := s.Runner.Run(r.Context(), cells.Request{Tables: []cells.Table{input}, Inspect: cells.InspectFile})
	if err != nil {
		return err
	}
	reading := view.Reading{Given: table.Options, ReadOnly: b.ReadOnly}
	if response.Inspection != nil {
		reading.FilePreview = response.Inspection.File
	} else { // the worker met its limit of time or memory
		failure := response.Results[0].Error
		reading.FilePreview = &cells.FilePreview{Problem: &load.Problem{Message: strings.TrimSpace(failure.Message + " " + failure.Hint)}}
	}
	return writeHTML(w, r, http.StatusOK, view.FileReading(reading))
}

func (s *server) createWithFiles(w http.ResponseWriter, r *http.Request, document lessons.Notebook, files lessons.Files) error {
	for _, content := range files {
		if _, err := s.Store.AddUpload(r.Context(), learnerOf(r), bytes.NewReader(content)); err != nil {
			return err
		}
	}
	return s.create(w, r, document)
}

// importNotebook makes a notebook of the request's body. The query's file is its name.
func (s *server) importNotebook(w http.ResponseWriter, r *http.Request) error {
	limit := int64(export.MaxBytes)
	if !isInstructor(r) {
		limit = learnerImport
	}
	content, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return err
	}
	if !isInstructor(r) && len(content) > learnerImport {
		drain(r)
		return refusef(http.StatusRequestEntityTooLarge, "Not imported: on a shared server the file may hold %d MB. Add large tables as files of their own.", limit/1_000_000)
	}
	document, files, err := export.Read(path.Base(r.URL.Query().Get("file")), content, nil)
	if err != nil {
		return refusef(http.StatusUnprocessableEntity, "Not imported: %v.", err)
	}
	return s.createWithFiles(w, r, document, files)
}

func (s *server) exportNotebook(w http.ResponseWriter, r *http.Request) error {
	b, err := s.bookOf(r)
	if err != nil {
		return err
	}
	locate, err := b.locate()
	if err != nil {
		return err
	}
	format := export.Format(chi.URLParam(r, "format"))
	if err := checkEmbedded(r, b, format); err != nil {
		return err
	}
	file, err := export.Write(r.Context(), s.exportRunner(r), b.Document, locate, format)
	if refused, ok := errors.AsType[export.Refusal](err); ok {
		return refusef(http.StatusUnprocessableEntity, "Not exported: %s.", refused)
	} else if err != nil {
		return err
	}
	writeDownload(w, file)
	return nil
}
