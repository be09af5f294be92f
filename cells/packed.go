package cells

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"sync"
	"unsafe"

	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Packed is rows of text in a fraction of the memory that Rows.Values takes: the number of rows as a varint, then
// each value as a varint, 0 for NULL and else its length plus one, followed by its bytes. It is never changed once made.
type Packed []byte

// ErrGarbled says that some bytes are not Packed rows of the width asked for.
var ErrGarbled = errors.New("the rows are garbled")

// Pack packs rows of text.
func Pack(rows [][]*string) Packed {
	size := 0 // growing as it goes would leave several times as much behind
	for _, row := range rows {
		for _, value := range row {
			if size++; value != nil {
				size += len(*value)
			}
		}
	}
	packed := binary.AppendUvarint(make([]byte, 0, size+size/64+binary.MaxVarintLen64), uint64(len(rows)))
	for _, row := range rows {
		for _, value := range row {
			if value == nil {
				packed = append(packed, 0)
			} else {
				packed = appendValue(packed, *value)
			}
		}
	}
	return packed
}

func appendValue[T string | []byte](packed []byte, value T) []byte {
	return append(binary.AppendUvarint(packed, uint64(len(value))+1), value...)
}

// packRows turns some rows of a table into text, a piece at a time on all cores.
func packRows(t *table.Table, rows []int32, longest int) Packed {
	const pieceRows = 1 << 14
	pieces := make([][]byte, 1+(len(rows)+pieceRows-1)/pieceRows)
	pieces[0] = binary.AppendUvarint(nil, uint64(len(rows)))
	var others sync.WaitGroup
	for i := len(pieces) - 1; i > 0; i-- {
		work := func() { pieces[i] = packPiece(t, rows[(i-1)*pieceRows:min(i*pieceRows, len(rows))], longest) }
		if i > 1 {
			others.Go(work)
		} else {
			work()
		}
	}
	others.Wait()
	return slices.Concat(pieces...)
}

func packPiece(t *table.Table, rows []int32, longest int) (packed []byte) {
	const sample = 64 // rows, from which the size of the rest is guessed
	columns := make([]*table.Column, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = column.Take(rows)
	}
	var text []byte
	for row := range rows {
		if row == sample {
			packed = slices.Grow(packed, min(len(packed)*len(rows)/sample*9/8, 4<<20))
		}
		for _, column := range columns {
			if column.IsNull(row) {
				packed = append(packed, 0)
			} else if text = column.Append(text[:0], row); len(text) > longest {
				packed = appendValue(packed, phrase.Clip(string(text), longest))
			} else {
				packed = appendValue(packed, text)
			}
		}
	}
	return packed
}

// textOf turns some rows of a table into text.
func textOf(t *table.Table, rows []int32, longest int) [][]*string {
	values, _ := packRows(t, rows, longest).Unpack(len(t.Columns)) // just packed, so not garbled
	return values
}

// Unpack gives the rows with few allocations: their text stays where it is.
func (p Packed) Unpack(width int) ([][]*string, error) {
	count, rest, err := p.open(width)
	if err != nil {
		return nil, err
	}
	texts, values := make([]string, count*width), make([]*string, count*width)
	if _, err := rest.read(texts, values); err != nil {
		return nil, err
	}
	rows := make([][]*string, count)
	for i := range rows {
		rows[i] = values[i*width : (i+1)*width : (i+1)*width]
	}
	return rows, nil
}

// Each calls yield with each row, which is valid only during the call, until it returns false.
func (p Packed) Each(width int, yield func([]*string) bool) error {
	count, rest, err := p.open(width)
	texts, row := make([]string, width), make([]*string, width)
	for ; err == nil && count > 0; count-- {
		if rest, err = rest.read(texts, row); err == nil && !yield(row) {
			break
		}
	}
	return err
}

func (p Packed) open(width int) (rows int, rest Packed, err error) {
	count, size := binary.Uvarint(p)
	if size <= 0 || width > 0 && count > uint64(len(p)/width) || count > table.MaxRows {
		return 0, nil, ErrGarbled
	}
	return int(count), p[size:], nil
}

// read fills texts, and points each of values at its text or at nothing.
func (p Packed) read(texts []string, values []*string) (rest Packed, err error) {
	for i := range texts {
		tag, size := binary.Uvarint(p)
		if size <= 0 || tag > uint64(len(p)-size)+1 {
			return nil, ErrGarbled
		}
		if p, values[i] = p[size:], nil; tag > 0 {
			texts[i], values[i], p = unsafe.String(unsafe.SliceData(p), tag-1), &texts[i], p[tag-1:]
		}
	}
	return p, nil
}

// All gives each row in turn, whether or not they are packed. A row is valid only until the next.
func (r *Rows) All() iter.Seq[[]*string] {
	if r.Packed == nil {
		return slices.Values(r.Values)
	}
	return func(yield func([]*string) bool) { _ = r.Packed.Each(len(r.Columns), yield) } // checked when it crossed the pipe
}
