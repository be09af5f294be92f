package table

import (
	"slices"
	"unsafe"
)

const (
	// trialSize distinct strings, if few rows repeat them, mark a column of unique text. Looking that up saves nothing.
	trialSize = 1 << 16
	slabSize  = 1 << 16
)

// TextBuilder collects a column's strings, and stores each distinct one once. The zero value is ready to use.
type TextBuilder struct {
	text   Text
	codes  map[string]uint32
	unique bool // the trial found few repeats, so codes is given up
	slab   Slab
}

// Reserve makes room for more rows.
func (b *TextBuilder) Reserve(rows int) { b.text.Codes = slices.Grow(b.text.Codes, rows) }

// Add appends a row. It keeps a copy of value, never value itself.
func (b *TextBuilder) Add(value string) {
	if b.codes == nil && !b.unique {
		b.codes = map[string]uint32{}
	}
	code, known := b.codes[value]
	if !known {
		code, value = uint32(len(b.text.Dict)), b.slab.Keep(value)
		b.text.Dict = append(b.text.Dict, value)
		if code == trialSize && len(b.text.Codes) < trialSize+trialSize/100 {
			b.codes, b.unique = nil, true
		} else if !b.unique {
			b.codes[value] = code
		}
	}
	b.text.Codes = append(b.text.Codes, code)
}

// Slab holds strings end to end, so that a million are not a million allocations. The zero value is ready to use.
type Slab struct{ bytes []byte }

// Keep gives a copy of value.
func (s *Slab) Keep(value string) string { return s.Adopt(append(s.Spare(len(value)), value...)) }

// Spare is an empty slice to append the next string to, with at least so much room.
func (s *Slab) Spare(room int) []byte {
	if cap(s.bytes)-len(s.bytes) < room {
		s.bytes = make([]byte, 0, max(room, min(2*cap(s.bytes)+64, slabSize)))
	}
	return s.bytes[len(s.bytes):]
}

// Adopt gives what was appended to Spare as a string. The caller must not write to it again.
func (s *Slab) Adopt(text []byte) string {
	s.bytes = s.bytes[:min(len(s.bytes)+len(text), cap(s.bytes))] // if it outgrew the slab, that is spent
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Column is the rows added so far.
func (b *TextBuilder) Column(nulls Bitmap) *Column { return NewText(b.text, nulls) }

// Compact is the table with each repeated string stored once. Text that is computed has an entry for every row,
// which all that reads it would pay for.
func (t *Table) Compact() *Table {
	const fewEntries = 1024
	compact := &Table{t.Names, slices.Clone(t.Columns)}
	for i, c := range t.Columns {
		if text, ok := c.data.(Text); ok && len(text.Dict) > fewEntries {
			var b TextBuilder
			for row := 0; row < c.rows && !b.unique; row++ {
				b.Add(text.At(row))
			}
			if !b.unique {
				compact.Columns[i] = b.Column(c.nulls).As(c.typ)
			}
		}
	}
	return compact
}
