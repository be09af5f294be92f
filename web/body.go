package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/windownotebook/window-notebook/web/internal/jsonsize"
)

// MaxRequestBytes bounds a request's body, and so the text of a cell together with the cells above it.
const MaxRequestBytes = 4 << 20

// readJSON decodes the body whatever its Content-Type, so that a plain curl -d works.
func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	return readJSONUpTo(w, r, into, MaxRequestBytes, "a cell and the cells above it")
}

func readJSONUpTo(w http.ResponseWriter, r *http.Request, into any, limit int64, what string) error {
	decoder := json.NewDecoder(jsonsize.Limit(http.MaxBytesReader(w, r.Body, limit)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errors.New("more follows the object")
		}
	}
	if _, ok := errors.AsType[*refusal](err); ok {
		return err
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusef(http.StatusRequestEntityTooLarge, "The request is too large: %s may hold %d MiB of text.", what, limit>>20)
	}
	if errors.Is(err, jsonsize.ErrTooManyValues) {
		drain(r)
		return refusef(http.StatusRequestEntityTooLarge, "The request is too large: %v.", err)
	}
	cause := strings.TrimPrefix(err.Error(), "json: ")
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause = "it is a JSON " + mismatch.Value
		if mismatch.Field != "" {
			key := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:] // the path holds Go's names too
			cause = strconv.Quote(key) + " cannot be a JSON " + mismatch.Value
		}
	} else if errors.Is(err, io.EOF) {
		cause = "it is empty"
	}
	return refusef(http.StatusBadRequest, `The body must be a JSON object such as {"source": "SELECT 1"}, but: %s.`, cause)
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		write(w, status, "application/json", append(body, '\n'))
	}
	return err
}

// writeHTML draws the whole component first, so that a failure can still change the status.
func writeHTML(w http.ResponseWriter, r *http.Request, status int, component templ.Component) error {
	var body bytes.Buffer
	err := component.Render(context.WithoutCancel(r.Context()), &body)
	if err == nil {
		write(w, status, "text/html; charset=utf-8", body.Bytes())
	}
	return err
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Cache-Control", "no-cache")
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the client has gone
}
