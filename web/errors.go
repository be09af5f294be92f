package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/cells/worker"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/store"
	"github.com/windownotebook/window-notebook/web/view"
)

// handler is an HTTP handler that leaves its errors to fail.
type handler func(http.ResponseWriter, *http.Request) error

// refusal is an error that is the request's fault, in words for whoever sent it.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refusef(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func (s *server) handle(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := h(w, r); err != nil {
			s.fail(w, r, err)
		}
	}
}

// fail is the one place where an error becomes an HTTP response: a page for a reader, JSON for a script.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	refused, ok := errors.AsType[*refusal](err)
	faults, atFault := errors.AsType[lessons.Faults](err)
	invalid, isInvalid := errors.AsType[*store.Invalid](err)
	switch {
	case ok:
	case isInvalid && invalid.TooLarge:
		drain(r)
		refused = &refusal{http.StatusRequestEntityTooLarge, invalid.Message}
	case isInvalid:
		refused = &refusal{http.StatusUnprocessableEntity, invalid.Message}
	case errors.Is(err, store.ErrNotFound):
		refused = &refusal{http.StatusNotFound, "There is no such notebook, file or link among yours. It may have been deleted or revoked."}
	case errors.Is(err, store.ErrFull):
		s.Log.Error("saving failed", "error", err)
		drain(r)
		refused = &refusal{http.StatusInsufficientStorage, "Not saved: the server’s disk is full or refuses to be written. Make room on it; what was saved before is safe."}
	case atFault:
		refused = &refusal{http.StatusUnprocessableEntity, "The course is at fault, not your answer. " + faults.Error()}
	case errors.Is(err, worker.ErrBusy), errors.Is(err, worker.ErrClosed):
		refused = &refusal{http.StatusServiceUnavailable, "The cell was not run: " + err.Error() + "."}
	case r.Context().Err() != nil:
		refused = &refusal{http.StatusServiceUnavailable, "The run was stopped before it finished."}
	default:
		s.Log.Error("request failed", "route", routeOf(r), "error", withoutSecrets(r, err))
		refused = &refusal{http.StatusInternalServerError, "The notebook server failed, and its log says why. Try again."}
	}

	adviseOn(w, refused.status)
	// A page lists the course, which neither a stranger nor a foreign site may read.
	switch stranger := learnerOf(r) == ""; {
	case isPage(r) && !stranger:
		err = writeHTML(w, r, refused.status, view.Problem(s.site, refused.status, refused.message))
	case isPage(r) && refused.status == http.StatusUnauthorized:
		err = s.askForCode(w, r, refused.status, "", r.URL.RequestURI(), "")
	default:
		err = writeJSON(w, refused.status, map[string]any{"error": map[string]string{"message": refused.message}})
	}
	if err != nil {
		s.Log.Error("reporting a failure failed", "error", err)
	}
}

// drain is for a refused upload: a browser reads no answer until it has sent all.
func drain(r *http.Request) { _, _ = io.CopyN(io.Discard, r.Body, store.MaxUploadBytes) }

// adviseOn tells a script what to do about a status.
func adviseOn(w http.ResponseWriter, status int) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	return refusef(http.StatusNotFound, "There is nothing at %s.", r.URL.Path)
}

func wrongMethod(routes chi.Routes) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		methods := slices.DeleteFunc([]string{http.MethodGet, http.MethodPost}, func(method string) bool {
			return !routes.Match(chi.NewRouteContext(), method, r.URL.Path)
		})
		if len(methods) == 0 {
			return notFound(w, r)
		}
		w.Header().Set("Allow", strings.Join(methods, ", "))
		return refusef(http.StatusMethodNotAllowed, "%s takes %s, not %s.", r.URL.Path, strings.Join(methods, " or "), r.Method)
	}
}
