package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/worker"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/web/view"
)

// Typing must not crowd out runs, so few inspections wait for a worker, and not for long.
const (
	inspectionsAtOnce = 4
	inspectionTime    = 3 * time.Second
)

// routeCells adds what the cells of a page ask for: runs, and help while they are being written.
func (s *server) routeCells(router chi.Router, page string) {
	router.With(streamProgress).Post(page+"/cells/{cell}", s.handle(s.runCell))
	router.Post(page+"/cells/{cell}/inspect", s.handle(s.inspectText(s.inspections)))
	router.Post(page+"/cells/{cell}/tables", s.handle(s.listTables))
}

func (s *server) readInspection(w http.ResponseWriter, r *http.Request, what cells.Inspect) (cells.Request, error) {
	tables, err := s.tablesOf(r)
	if err != nil {
		return cells.Request{}, err
	}
	var body written
	if err := readJSON(w, r, &body); err != nil {
		return cells.Request{}, err
	}
	request := body.request(tables)
	request.Inspect = what
	return request, validate(request)
}

// inspectText answers with a cell's mistakes and names. Nobody asked for it, so a busy server says nothing: 204.
func (s *server) inspectText(places chan struct{}) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		request, err := s.readInspection(w, r, cells.InspectText)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(r.Context(), inspectionTime)
		defer cancel()
		var response cells.Response
		select {
		case places <- struct{}{}:
			response, err = s.Runner.Run(ctx, request)
			<-places
		case <-ctx.Done():
		}
		switch {
		case response.Inspection != nil:
			return writeJSON(w, http.StatusOK, view.NewInsight(request.Cell(), response.Inspection))
		case err == nil || ctx.Err() != nil || errors.Is(err, worker.ErrBusy) || errors.Is(err, worker.ErrClosed):
			w.WriteHeader(http.StatusNoContent)
			return nil
		}
		return err
	}
}

// listTables answers with the drawn list of the tables that a cell can use.
func (s *server) listTables(w http.ResponseWriter, r *http.Request) error {
	request, err := s.readInspection(w, r, cells.InspectTables)
	if err != nil {
		return err
	}
	response, err := s.Runner.Run(r.Context(), request)
	if err != nil {
		return err
	}
	if response.Inspection == nil {
		return refusef(http.StatusUnprocessableEntity, "The tables cannot be listed. %s", response.Results[0].Error.Message)
	}
	return writeHTML(w, r, http.StatusOK, view.Relations(request.Cell(), response.Inspection))
}

// functions serves a list that changes only with the program, so a browser keeps it and asks by its ETag.
func functions(list func() ([]byte, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, err := list()
		if err == nil {
			w.Header().Set("Cache-Control", "no-cache")
			w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(body)))
			http.ServeContent(w, r, "functions.json", time.Time{}, bytes.NewReader(body))
		}
		return err
	}
}

func functionsJSON() ([]byte, error) {
	type function struct {
		Name    string   `json:"name"`
		Aliases []string `json:"aliases,omitempty"`
		Kind    string   `json:"kind"`
		Usage   string   `json:"usage"`
		Doc     string   `json:"doc"`
	}
	kinds := map[fn.Class]string{fn.Scalar: "function", fn.Aggregate: "aggregate", fn.Window: "window function"}
	var list []function
	callable := fn.Names()
	for _, f := range fn.All() {
		if slices.Contains(callable, f.Name) {
			list = append(list, function{f.Name, f.Aliases, kinds[f.Class], f.Usage, f.Doc})
		}
	}
	return json.Marshal(list)
}
