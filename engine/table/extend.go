package table

import (
	"slices"
	"sync/atomic"
)

// extensible is a vector that can be appended to, in place if it has the capacity.
type extensible interface {
	vector
	extend(more *Column) extensible
	clip() extensible
}

// Extend is Concat for a column that grows a little at a time. It leaves room after the rows, which
// the first to extend the result takes; any other must copy. So no column ever sees a value change.
func (c *Column) Extend(more *Column) *Column {
	data, ok := c.data.(extensible)
	if !ok || more.rows > c.rows/4 || c.IsWide() != more.IsWide() {
		return Concat(c, more)
	}
	if data = data.clip(); c.room != nil {
		if roomy := c.room.Swap(nil); roomy != nil {
			data = *roomy
		}
	}
	data = data.extend(more)
	var nulls Bitmap
	if c.nulls != nil || more.nulls != nil {
		nulls = NewBitmap(c.rows + more.rows)
		copy(nulls, c.nulls)
		nulls.paste(c.rows, more.nulls)
	}
	extended := newColumn(c.typ, c.rows+more.rows, nulls, data.clip())
	extended.room = new(atomic.Pointer[extensible])
	extended.room.Store(&data)
	return extended
}

func (f flat[T]) clip() extensible { return slices.Clip(f) }

func (f flat[T]) extend(more *Column) extensible { return append(f, more.data.(flat[T])...) }

func (t Text) clip() extensible { return Text{slices.Clip(t.Codes), slices.Clip(t.Dict)} }

func (t Text) extend(more *Column) extensible {
	text, offset := trimmed(more, more.rows).Text(), uint32(len(t.Dict))
	for _, code := range text.Codes {
		t.Codes = append(t.Codes, code+offset)
	}
	return Text{t.Codes, append(t.Dict, text.Dict...)}
}
