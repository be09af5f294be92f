// Package diag describes what is wrong with a piece of source text, and where.
package diag

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Span is a range of byte offsets into the source. The zero Span is no place.
type Span struct{ Start, End int }

// To spans from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Text is the part of source that s covers.
func (s Span) Text(source string) string { return source[s.Start:s.End] }

// Position gives the line and the column, in characters, of a byte offset. Both count from 1.
func Position(source string, offset int) (line, column int) {
	before := source[:min(max(offset, 0), len(source))]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// Kind says whose problem an error is.
type Kind string

// The kinds of error.
const (
	Invalid     Kind = "invalid"     // the source is at fault
	Unsupported Kind = "unsupported" // the engine lacks a feature
	Limit       Kind = "limit"       // too long, too large or too deep
)

// Error is a fault with its place and, where there is one, a way out.
type Error struct {
	Kind    Kind
	Class   string // in Python and in Spark's dialect, the class of the exception, such as "AnalysisException"
	Code    string // a stable name for the fault, such as "window-in-where"; may be empty
	Message string // the cause, as a sentence
	Hint    string // the way out, as a sentence; may be empty
	Span    Span
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return e.Message
	}
	return e.Message + " " + e.Hint
}

// Invalidf reports a mistake in the source.
func Invalidf(at Span, format string, args ...any) *Error {
	return &Error{Kind: Invalid, Span: at, Message: fmt.Sprintf(format, args...)}
}

// Unsupportedf reports a missing feature. The format names it, as in "PIVOT".
func Unsupportedf(at Span, format string, args ...any) *Error {
	feature := fmt.Sprintf(format, args...)
	return &Error{Kind: Unsupported, Span: at, Message: "The native engine does not support " + feature + "."}
}

// Limitf reports input past a limit.
func Limitf(at Span, format string, args ...any) *Error {
	return &Error{Kind: Limit, Span: at, Message: fmt.Sprintf(format, args...)}
}

// Hintf returns a copy of e with a way out.
func (e *Error) Hintf(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// Coded returns a copy of e with a code.
func (e *Error) Coded(code string) *Error {
	coded := *e
	coded.Code = code
	return &coded
}

// At gives a place to an *Error that has none. Kernels know values and not
// text, so their callers add the place. Other errors pass through.
func At(at Span, err error) error {
	if e, ok := errors.AsType[*Error](err); ok && e.Span == (Span{}) {
		return Move(at, err)
	}
	return err
}

// Move gives an *Error another place, for a fault whose own span lies in another text.
func Move(to Span, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		moved := *e
		moved.Span = to
		return &moved
	}
	return err
}

type bailout struct{ err error }

// Bail abandons a recursive descent; a deferred Catch at the package's edge
// turns it back into a value. Only parsers, binders and translators use the pair.
func Bail(err error) { panic(bailout{err}) }

// Catch stores the error of a Bail in *err. It must be deferred directly.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case bailout:
		*err = cause.err
	default:
		panic(cause)
	}
}
