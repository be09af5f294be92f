package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/windownotebook/window-notebook/cells"
)

const jsonLines = "application/x-ndjson"

// streamProgress is middleware for a run that accepts JSON Lines. It is answered with a line for each
// report of progress, and a last one that holds the status and the body that it would have had.
func streamProgress(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Accept") != jsonLines {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", jsonLines)
		w.Header().Set("X-Accel-Buffering", "no")
		var turn sync.Mutex
		ended := false
		send := func(line map[string]any, last bool) {
			turn.Lock()
			defer turn.Unlock()
			if !ended { // the writes fail only if the client has gone
				_, _, ended = json.NewEncoder(w).Encode(line), http.NewResponseController(w).Flush(), last
			}
		}
		answer := &heldAnswer{header: http.Header{}}
		next.ServeHTTP(answer, r.WithContext(cells.WithProgress(r.Context(), func(progress cells.Progress) {
			send(map[string]any{"progress": progress}, false)
		})))
		send(map[string]any{"status": cmp.Or(answer.status, http.StatusOK), "body": answer.String()}, true)
	})
}

// heldAnswer is a response that is kept in memory.
type heldAnswer struct {
	bytes.Buffer
	header http.Header
	status int
}

// Header implements http.ResponseWriter.
func (a *heldAnswer) Header() http.Header { return a.header }

// WriteHeader implements http.ResponseWriter.
func (a *heldAnswer) WriteHeader(status int) { a.status = status }
