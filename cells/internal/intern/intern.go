// Package intern builds text columns that store each distinct string once.
package intern

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	// trialSize distinct strings, if few rows repeat them, mark a column of unique text. Looking that up saves nothing.
	trialSize = 1 << 16
	slabSize  = 1 << 16
)

// Builder collects a column's strings. The zero value is ready to use.
type Builder struct {
	text   table.Text
	codes  map[string]uint32
	unique bool // the trial found few repeats, so codes is given up
	slab   strings.Builder
}

// Reserve makes room for more rows.
func (b *Builder) Reserve(rows int) { b.text.Codes = slices.Grow(b.text.Codes, rows) }

// Add appends a row. It keeps a copy of value, never value itself.
func (b *Builder) Add(value string) {
	if b.codes == nil && !b.unique {
		b.codes = map[string]uint32{}
	}
	code, known := b.codes[value]
	if !known {
		code, value = uint32(len(b.text.Dict)), b.keep(value)
		b.text.Dict = append(b.text.Dict, value)
		if code == trialSize && len(b.text.Codes) < trialSize+trialSize/100 {
			b.codes, b.unique = nil, true
		} else if !b.unique {
			b.codes[value] = code
		}
	}
	b.text.Codes = append(b.text.Codes, code)
}

// keep copies value into a slab, so that a million strings are not a million allocations.
func (b *Builder) keep(value string) string {
	if b.slab.Cap()-b.slab.Len() < len(value) {
		size := max(len(value), min(2*b.slab.Cap()+64, slabSize))
		b.slab.Reset()
		b.slab.Grow(size)
	}
	b.slab.WriteString(value)
	return b.slab.String()[b.slab.Len()-len(value):]
}

// Column is the rows added so far.
func (b *Builder) Column(nulls table.Bitmap) *table.Column { return table.NewText(b.text, nulls) }
