package web

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/windownotebook/window-notebook/web/store"
)

// Paths, queries, headers and bodies hold secrets and learners' code, so none is ever logged: a request is named by its route.

// watch is middleware that gives a request its deadlines, and logs it once it is answered.
func (s *server) watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		answer, r := withDeadlines(w, r)
		defer func() {
			answer.allowWrite() // of what is still in the buffer
			if cause := recover(); cause != nil {
				if cause != http.ErrAbortHandler { //nolint:errorlint // it is panicked with as it is
					s.Log.Error("a request panicked", "route", routeOf(r), "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
				}
				panic(http.ErrAbortHandler) // which net/http does not log, as it would the value
			}
			level, message := slog.LevelDebug, "request"
			if r.Context().Err() == nil && (answer.status == http.StatusServiceUnavailable || answer.status == http.StatusTooManyRequests) {
				level, message = slog.LevelInfo, "a request was turned away as one too many"
			}
			if s.Log.Enabled(r.Context(), level) {
				s.Log.Log(r.Context(), level, message, "route", routeOf(r), "status", cmp.Or(answer.status, http.StatusOK),
					"ms", time.Since(began).Milliseconds(), learnerAttr(answer.learner), "address", addressOf(r))
			}
		}()
		next.ServeHTTP(answer, r)
	})
}

// routeOf is a request's method and pattern, as in "GET /shared/{token}", also before it has been routed.
func routeOf(r *http.Request) string {
	if pattern := chi.RouteContext(r.Context()).Routes.Find(chi.NewRouteContext(), r.Method, r.URL.Path); pattern != "" {
		return r.Method + " " + pattern
	}
	return "none"
}

func noteLearner(w http.ResponseWriter, learner store.Learner) {
	if answer, ok := w.(*pacedWriter); ok {
		answer.learner = learner
	}
}

// learnerAttr is enough of a learner's id to tell them from the others. The id is a hash, and opens nothing.
func learnerAttr(learner store.Learner) slog.Attr {
	return slog.String("learner", fmt.Sprintf("%.8s", learner))
}

// withoutSecrets is an error's text, less any token of the request's path that it quotes.
func withoutSecrets(r *http.Request, err error) string {
	text := err.Error()
	for _, name := range []string{"code", "secret", "token", "key"} {
		if value := chi.URLParam(r, name); value != "" {
			text = strings.ReplaceAll(text, value, "{"+name+"}")
		}
	}
	return text
}
