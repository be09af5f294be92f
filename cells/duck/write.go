package duck

import (
	"context"
	"unsafe"

	c "github.com/duckdb/duckdb-go-bindings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// append adds rows to a table, a vector at a time or, if singly is set, one by one.
func (s *session) append(ctx context.Context, name string, rows *table.Table, singly bool) error {
	var appender c.Appender
	defer c.AppenderDestroy(&appender)
	failure := func() error {
		defer c.AppenderClear(appender)
		return parseFault(c.AppenderError(appender)).explain("")
	}
	if c.AppenderCreate(s.conn, "", name, &appender) == c.StateError {
		return failure()
	}
	types := make([]c.LogicalType, c.AppenderColumnCount(appender))
	for i := range types {
		types[i] = c.AppenderColumnType(appender, c.IdxT(i))
		defer c.DestroyLogicalType(&types[i])
	}
	if !fits(rows, types) {
		return &diag.Error{Kind: diag.Unsupported, Message: "DuckDB gives the columns of " + name + " other types than the native engine does."}
	}
	chunk := c.CreateDataChunk(types)
	defer c.DestroyDataChunk(&chunk)
	step := int(c.VectorSize())
	if singly {
		step = 1
	}
	for lo := 0; lo < rows.Len(); lo += step {
		if ctx.Err() != nil {
			return cells.Stopped(ctx)
		}
		hi := min(lo+step, rows.Len())
		c.DataChunkReset(chunk)
		for i, column := range rows.Columns {
			write(c.DataChunkGetVector(chunk, c.IdxT(i)), column.Slice(lo, hi))
		}
		c.DataChunkSetSize(chunk, c.IdxT(hi-lo))
		if c.AppendDataChunk(appender, chunk) == c.StateError ||
			(singly || hi == rows.Len()) && c.AppenderFlush(appender) == c.StateError {
			return failure()
		}
	}
	return nil
}

// fits guards DuckDB's memory: write trusts that each vector has its column's type.
func fits(rows *table.Table, types []c.LogicalType) bool {
	if len(types) != len(rows.Columns) {
		return false
	}
	for i, column := range rows.Columns {
		if theirs := newReader(types[i]); theirs == nil || !theirs.typ.Equal(column.Type()) {
			return false
		}
	}
	return true
}

func write(vector c.Vector, column *table.Column) {
	switch column.Type().Layout() {
	case table.ListLayout:
		writeLists(vector, column)
	case table.StructLayout:
		for i, field := range column.Fields() {
			write(c.StructVectorGetChild(vector, c.IdxT(i)), field.WithNulls(column.Nulls()))
		}
	default:
		logical := c.VectorGetColumnType(vector)
		stored, _ := storageOf(logical)
		c.DestroyLogicalType(&logical)
		stored.write(vector, column)
	}
	if nulls := column.Nulls(); nulls != nil {
		c.VectorEnsureValidityWritable(vector)
		valid := validity(vector, column.Len())
		for word := range valid {
			valid[word] = ^nulls[word]
		}
	}
}

func writeSame[T table.Scalar](vector c.Vector, column *table.Column) {
	copy(data[T](vector, column.Len()), table.Values[T](column))
}

func writeInts[T narrowInt](vector c.Vector, column *table.Column) {
	convert(data[T](vector, column.Len()), column.Ints())
}

func writeSingles(vector c.Vector, column *table.Column) {
	convert(data[float32](vector, column.Len()), column.Floats())
}

func writeUnsigned(vector c.Vector, column *table.Column) {
	out := data[uint64](vector, column.Len())
	for row, value := range column.Wides() {
		out[row] = value.Lo
	}
}

// writeText writes short strings in place, which saves a call into C for each.
func writeText(vector c.Vector, column *table.Column) {
	text, entries := column.Text(), data[stringEntry](vector, column.Len())
	for row := range entries {
		entries[row] = stringEntry{}
		switch value := text.At(row); {
		case column.IsNull(row):
		case len(value) <= len(entries[row].inline):
			entries[row].length = uint32(copy(entries[row].inline[:], value))
		default:
			c.UnsafeVectorAssignStringElementLen(vector, c.IdxT(row), unsafe.Slice(unsafe.StringData(value), len(value)))
		}
	}
}

func writeLists(vector c.Vector, column *table.Column) {
	lists, entries := column.Lists(), data[listEntry](vector, column.Len())
	var items []int32
	for row, extent := range lists.Extents {
		if column.IsNull(row) {
			extent = table.Extent{}
		}
		entries[row] = listEntry{uint64(len(items)), uint64(extent.Hi - extent.Lo)}
		for item := extent.Lo; item < extent.Hi; item++ {
			items = append(items, item)
		}
	}
	if c.ListVectorReserve(vector, c.IdxT(len(items))) == c.StateError {
		panic("duck: no memory for a list's items")
	}
	write(c.ListVectorGetChild(vector), lists.Items.Take(items))
	c.ListVectorSetSize(vector, c.IdxT(len(items)))
}
