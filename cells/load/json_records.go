package load

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	sampleRecords = 1000    // from which the number of the rest is guessed
	halvedBytes   = 1 << 20 // a longer text is read in two halves at once
)

// allRecords reads the objects of a whole text. If its first half is whole values, a line that starts with a brace is a
// true place to part it. If not, or at any fault, it is read in one go, which finds the first fault.
func (r *reader) allRecords(text string) (*objects, []int, error) {
	middle := len(text) / 2
	if gap := strings.Index(text[middle:], "\n{"); gap >= 0 && len(text) > halvedBytes && text[0] == '{' {
		var (
			other      sync.WaitGroup
			rest       *objects
			restStarts []int
			restErr    error
		)
		other.Go(func() { rest, restStarts, restErr = records(text, middle+gap, len(text), func(float64) {}) })
		rows, starts, err := records(text, 0, middle+gap, r.progress)
		if other.Wait(); err == nil && restErr == nil && rows.extend(rest) == nil {
			return rows, append(starts, restStarts...), nil
		}
	}
	return records(text, 0, len(text), r.progress)
}

// records reads the objects in part of a text, and gives where each starts.
func records(text string, from, to int, progress func(float64)) (rows *objects, starts []int, err error) {
	rows = &objects{}
	part := text[from:to]
	decoder := jsontext.NewDecoder(strings.NewReader(part))
	for {
		kind, depth := decoder.PeekKind(), decoder.StackDepth()
		at := to - len(strings.TrimLeft(part[decoder.InputOffset():], " \t\r\n,"))
		switch {
		case kind == '{':
			if starts, err = append(starts, at), rows.add(decoder, part); rows.count%(1<<14) == 0 {
				progress(0.7 * float64(at) / float64(to))
			} else if rows.count == sampleRecords {
				starts = slices.Grow(starts, rows.reserve(at-from, len(text)-at))
			}
		case kind == '[' && depth == 0 || kind == ']' || kind == 0:
			_, err = decoder.ReadToken()
		default:
			return nil, nil, problemAt(lineAt(text, at), `has %.20q where a row must stand, as an object such as {"day": 1}`, text[at:min(to, at+20)])
		}
		if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return nil, nil, problemAt(lineAt(text, min(from+int(fault.ByteOffset), to)), "is not JSON: %v", fault.Err)
		}
		if errors.Is(err, io.EOF) {
			return rows, starts, nil
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

// reserve makes room for the objects in the bytes that are left, if they are like those read, and gives their number.
func (o *objects) reserve(read, left int) int {
	const leastBytes = 5 // of a key with its value; this bounds the room where most objects lack most keys
	more := min(left/max(read/o.count, 1)*17/16, left/leastBytes/max(len(o.names), 1))
	for i := range o.values {
		o.values[i] = slices.Grow(o.values[i], more)
	}
	return more
}

// extend adds the objects that come after these.
func (o *objects) extend(rest *objects) error {
	for _, key := range rest.written {
		o.indexOf(key)
	}
	if err := checkShape(o.count+rest.count, len(o.names)); err != nil {
		return err
	}
	for from, name := range rest.names {
		to := o.index[name]
		o.values[to] = append(o.column(to), rest.values[from]...)
	}
	o.count += rest.count
	return nil
}
