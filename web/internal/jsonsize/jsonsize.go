// Package jsonsize bounds how many values a JSON text holds. Its length is no bound on memory: "{}," decodes to a hundred bytes.
package jsonsize

import (
	"fmt"
	"io"
)

// MaxValues is far above what the largest notebook needs.
const MaxValues = 200_000

// ErrTooManyValues ends a text that has more than MaxValues commas between values.
var ErrTooManyValues = fmt.Errorf("it holds more than %d values", MaxValues)

// Limit passes a JSON text on, or fails with ErrTooManyValues.
func Limit(text io.Reader) io.Reader { return &counter{text: text} }

type counter struct {
	text              io.Reader
	commas            int
	inString, escaped bool
}

// Read implements io.Reader.
func (c *counter) Read(into []byte) (int, error) {
	n, err := c.text.Read(into)
	for _, b := range into[:n] {
		switch {
		case c.escaped:
			c.escaped = false
		case b == '\\':
			c.escaped = true
		case b == '"':
			c.inString = !c.inString
		case b == ',' && !c.inString:
			c.commas++
		}
	}
	if c.commas > MaxValues {
		return 0, ErrTooManyValues
	}
	return n, err
}
