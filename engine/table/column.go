package table

import (
	"sync/atomic"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// MaxRows is the most rows that a column can have: rows are numbered in 32 bits,
// and two columns joined end to end must still fit.
const MaxRows = 1_000_000_000

// CheckRows refuses more than MaxRows.
func CheckRows(rows int) error {
	if rows > MaxRows {
		return diag.Limitf(diag.Span{}, "This needs more than a billion rows, which is the most that the native engine holds.")
	}
	return nil
}

// Table is named columns of equal length.
type Table struct {
	Names   []string
	Columns []*Column
}

// Len is the number of rows.
func (t *Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Len()
}

// Take is the table of the given rows; see Column.Take.
func (t *Table) Take(rows []int32) *Table {
	return &Table{t.Names, takeAll(t.Columns, rows)}
}

// Column is a sequence of values of one type. What is stored under a NULL is
// arbitrary, but safe to read.
type Column struct {
	typ      Type
	rows     int
	nulls    Bitmap
	data     vector
	constant bool
	room     *atomic.Pointer[extensible] // see Extend
}

// Text is a column's strings: row i holds Dict[Codes[i]]. The dictionary may
// have repeated and unused entries, in any order.
type Text struct {
	Codes []uint32
	Dict  []string
}

// At is the string in a row.
func (t Text) At(row int) string { return t.Dict[t.Codes[row]] }

// Extent is the items from Lo up to, and not including, Hi.
type Extent struct{ Lo, Hi int32 }

// Lists is a column's lists, as extents of one column of items. Extents may overlap.
type Lists struct {
	Extents []Extent
	Items   *Column
}

// Scalar is a Go type that holds one value.
type Scalar interface {
	bool | int64 | Int128 | float64 | string | Duration
}

// New makes a column of values, which must suit the layout of typ. Wide values
// that all fit 64 bits are stored narrow.
func New[T Scalar](typ Type, values []T, nulls Bitmap) *Column {
	var data vector = flat[T](values)
	switch values := any(values).(type) {
	case []string:
		data = NewText(Text{Codes: Sequence[uint32](len(values)), Dict: values}, nil).data
	case []Int128:
		if narrow, ok := narrowed(values, nulls); ok {
			data = flat[int64](narrow)
		}
	}
	return newColumn(typ, len(values), nulls, data)
}

// NewText makes a VARCHAR column. Rows that are NULL may keep the code 0.
func NewText(text Text, nulls Bitmap) *Column {
	if len(text.Dict) == 0 {
		text.Dict = []string{""}
	}
	return newColumn(Varchar.Type(), len(text.Codes), nulls, text)
}

// NewLists makes a column of lists.
func NewLists(lists Lists, nulls Bitmap) *Column {
	return newColumn(ListOf(lists.Items.typ), len(lists.Extents), nulls, lists)
}

// NewStructs makes a column of structs from one column per field.
func NewStructs(typ Type, fields []*Column, nulls Bitmap) *Column {
	return newColumn(typ, fields[0].rows, nulls, structs(fields))
}

// Value makes a constant column of one row.
func Value[T Scalar](typ Type, value T) *Column { return New(typ, []T{value}, nil).Repeat(0, 1) }

// Nulls makes a constant column of n NULLs.
func Nulls(typ Type, n int) *Column { return Empty(typ).Repeat(-1, n) }

// Empty makes a column with no rows.
func Empty(typ Type) *Column {
	var data vector
	switch typ.Layout() {
	case IntLayout:
		data = flat[int64]{}
	case BoolLayout:
		data = flat[bool]{}
	case FloatLayout:
		data = flat[float64]{}
	case TextLayout:
		return NewText(Text{}, nil)
	case IntervalLayout:
		data = flat[Duration]{}
	case ListLayout:
		data = Lists{Items: Empty(typ.Item())}
	case StructLayout:
		fields := make(structs, len(typ.Fields))
		for i, field := range typ.Fields {
			fields[i] = Empty(field.Type)
		}
		data = fields
	}
	return newColumn(typ, 0, nil, data)
}

func newColumn(typ Type, rows int, nulls Bitmap, data vector) *Column {
	return &Column{typ: typ, rows: rows, nulls: nulls.nilIfEmpty(), data: data}
}

func narrowed(values []Int128, nulls Bitmap) ([]int64, bool) {
	narrow := make([]int64, len(values))
	for i, value := range values {
		var fits bool
		if narrow[i], fits = value.Int64(); !fits && !nulls.Has(i) {
			return nil, false
		}
	}
	return narrow, true
}

// Sequence is 0, 1, … n-1.
func Sequence[T int32 | uint32 | int64](n int) []T {
	numbers := make([]T, n)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}

// Fill sets every item. It doubles what it has written, since copy is quicker than a loop.
func Fill[T any](items []T, value T) {
	const byHand = 16
	for i := range items[:min(len(items), byHand)] {
		items[i] = value
	}
	for done := byHand; done < len(items); done *= 2 {
		copy(items[done:], items[:done])
	}
}

// Type is the column's type.
func (c *Column) Type() Type { return c.typ }

// Len is the number of rows.
func (c *Column) Len() int { return c.rows }

// Nulls marks the rows that are NULL. It is nil when there are none.
func (c *Column) Nulls() Bitmap { return c.nulls }

// IsNull reports whether a row is NULL.
func (c *Column) IsNull(row int) bool { return c.nulls.Has(row) }

// IsConst reports whether all rows are known to hold the same value, so that a
// kernel may prepare once from the first. The rows are all there regardless.
func (c *Column) IsConst() bool { return c.constant && c.rows > 0 }

// IsWide reports whether the column is stored in 128 bits. Only a HUGEINT, a
// UBIGINT or a DECIMAL of over 18 digits ever is, and only when its values ask for it.
func (c *Column) IsWide() bool {
	_, wide := c.data.(flat[Int128])
	return wide
}

// Ints reads a column of IntLayout that is not wide.
func (c *Column) Ints() []int64 { return c.data.(flat[int64]) }

// Wides reads any column of IntLayout, widening a copy if it is narrow.
func (c *Column) Wides() []Int128 {
	if c.IsWide() {
		return c.data.(flat[Int128])
	}
	wide := make([]Int128, c.rows)
	for i, value := range c.Ints() {
		wide[i] = Wide(value)
	}
	return wide
}

// Bools reads a column of BoolLayout.
func (c *Column) Bools() []bool { return c.data.(flat[bool]) }

// Floats reads a column of FloatLayout.
func (c *Column) Floats() []float64 { return c.data.(flat[float64]) }

// Intervals reads a column of IntervalLayout.
func (c *Column) Intervals() []Duration { return c.data.(flat[Duration]) }

// Text reads a column of TextLayout.
func (c *Column) Text() Text { return c.data.(Text) }

// Lists reads a column of ListLayout.
func (c *Column) Lists() Lists { return c.data.(Lists) }

// Fields reads a column of StructLayout. A field of a NULL struct is arbitrary.
func (c *Column) Fields() []*Column { return c.data.(structs) }

// Values reads a column as a slice of T, for generic kernels. Strings, and the
// Int128s of a narrow column, are copied.
func Values[T Scalar](c *Column) []T {
	var values []T
	switch out := any(&values).(type) {
	case *[]Int128:
		*out = c.Wides()
	case *[]string:
		text := c.Text()
		*out = make([]string, c.rows)
		for i := range *out {
			(*out)[i] = text.At(i)
		}
	default:
		return c.data.(flat[T])
	}
	return values
}

// As gives the same stored values another type of the same layout.
func (c *Column) As(typ Type) *Column {
	retyped := *c
	retyped.typ = typ
	return &retyped
}

// WithNulls is the column with the marked rows NULL as well.
func (c *Column) WithNulls(nulls Bitmap) *Column {
	if nulls == nil {
		return c
	}
	return newColumn(c.typ, c.rows, c.nulls.Or(nulls), c.data)
}

// Repeat is a constant column of n copies of one row, or of n NULLs if row is negative.
func (c *Column) Repeat(row, n int) *Column {
	one := c.Take([]int32{int32(row)})
	repeated := newColumn(c.typ, n, nil, one.data.repeat(n))
	if one.IsNull(0) {
		repeated.nulls = Bitmap(nil).Not(n).nilIfEmpty()
	}
	repeated.constant = true
	return repeated
}

// Slice is the rows from lo up to hi. It shares the column's storage.
func (c *Column) Slice(lo, hi int) *Column {
	if lo == 0 && hi == c.rows {
		return c
	}
	part := newColumn(c.typ, hi-lo, c.nulls.Slice(lo, hi), c.data.slice(lo, hi))
	part.constant = c.constant
	return part
}
