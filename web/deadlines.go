package web

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/windownotebook/window-notebook/web/store"
)

// A client may stall for stallTime, and over longer times must move slowestBytes in each. A large file may thus take as long as it needs.
const (
	stallTime    = 30 * time.Second
	slowestBytes = 256 << 10
)

// withDeadlines keeps a client that sends or reads too slowly from holding a request open.
func withDeadlines(w http.ResponseWriter, r *http.Request) (*pacedWriter, *http.Request) {
	connection := http.NewResponseController(w)
	if r.ContentLength != 0 {
		_ = connection.SetReadDeadline(time.Now().Add(stallTime)) // for a body that the handler leaves to net/http to drain
		paced := *r
		paced.Body = &pacedBody{ReadCloser: r.Body, connection: connection, credit: stallTime}
		r = &paced
	}
	return &pacedWriter{ResponseWriter: w, connection: connection}, r
}

type pacedBody struct {
	io.ReadCloser
	connection *http.ResponseController
	credit     time.Duration // waiting spends it, and bytes earn it back
	ended      error
}

// Read implements io.Reader.
func (b *pacedBody) Read(into []byte) (int, error) {
	if b.ended != nil { // a deadline set now would cancel the request while it runs
		return 0, b.ended
	}
	began := time.Now()
	_ = b.connection.SetReadDeadline(began.Add(b.credit))
	n, err := b.ReadCloser.Read(into)
	b.credit = min(stallTime, b.credit-time.Since(began)+time.Duration(n)*(stallTime/slowestBytes))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = refusef(http.StatusRequestTimeout, "The request arrived too slowly. Check the network and try again.")
	}
	b.ended = err
	return n, err
}

// pacedWriter also remembers what the log says of a request.
type pacedWriter struct {
	http.ResponseWriter
	connection  *http.ResponseController
	ownDeadline bool // the handler sets its own

	status  int
	learner store.Learner
}

func (w *pacedWriter) allowWrite() {
	if !w.ownDeadline {
		_ = w.connection.SetWriteDeadline(time.Now().Add(stallTime))
	}
}

// WriteHeader implements http.ResponseWriter.
func (w *pacedWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Write implements http.ResponseWriter.
func (w *pacedWriter) Write(data []byte) (written int, err error) {
	for err == nil && written < len(data) {
		w.allowWrite()
		var n int
		n, err = w.ResponseWriter.Write(data[written:min(len(data), written+slowestBytes)])
		written += n
	}
	return written, err
}

// SetWriteDeadline serves http.ResponseController.
func (w *pacedWriter) SetWriteDeadline(deadline time.Time) error {
	w.ownDeadline = !deadline.IsZero()
	return w.connection.SetWriteDeadline(deadline)
}

// Unwrap serves http.ResponseController.
func (w *pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
