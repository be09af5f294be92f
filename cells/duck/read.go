package duck

import (
	"context"
	"math/bits"
	"slices"

	c "github.com/duckdb/duckdb-go-bindings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// reader builds one column from DuckDB's vectors.
type reader struct {
	typ   table.Type
	rows  int
	nulls table.Bitmap

	reserve func(rows int) // may be nil
	values  func(vector c.Vector, n int, valid table.Bitmap)
	build   func(nulls table.Bitmap) *table.Column
}

// describe gives a result's column names, and a reader for each column whose type we have.
func describe(result *c.Result) (names []string, readers []*reader) {
	for i := range c.ColumnCount(result) {
		names = append(names, c.ColumnName(result, i))
		readers = append(readers, readerOnce(c.ColumnLogicalType(result, i)))
	}
	return names, readers
}

func read(ctx context.Context, result *c.Result, names []string, readers []*reader) (*table.Table, error) {
	expected := int(c.ResultChunkCount(*result)) //nolint:staticcheck // deprecated, but nothing else tells the size in advance
	for first := true; ; first = false {
		if ctx.Err() != nil {
			return nil, cells.Stopped(ctx)
		}
		chunk := c.FetchChunk(*result)
		if chunk.Ptr == nil {
			break
		}
		n := int(c.DataChunkGetSize(chunk))
		for i, reader := range readers {
			if first && reader.reserve != nil {
				reader.reserve(n * expected)
			}
			reader.add(c.DataChunkGetVector(chunk, c.IdxT(i)), n)
		}
		if c.DestroyDataChunk(&chunk); readers[0].rows > table.MaxRows {
			return nil, diag.Limitf(diag.Span{}, "The result has more than %d rows.", table.MaxRows)
		}
	}
	// Fetching ends in the same way whether the rows or the memory ran out.
	if message := c.ResultError(result); message != "" {
		return nil, parseFault(message).explain("")
	}
	return &table.Table{Names: names, Columns: finishAll(readers)}, nil
}

// readerOnce is newReader for a type that is needed no further.
func readerOnce(logical c.LogicalType) *reader {
	defer c.DestroyLogicalType(&logical)
	return newReader(logical)
}

// newReader is nil for a type that we lack.
func newReader(logical c.LogicalType) *reader {
	if c.LogicalTypeGetAlias(logical) != "" {
		return nil // JSON, or a type of the user's
	}
	stored, flat := storageOf(logical)
	switch id := c.GetTypeId(logical); {
	case id == c.TypeDecimal:
		return stored.reader(table.DecimalOf(int(c.DecimalWidth(logical)), int(c.DecimalScale(logical))))
	case flat:
		return stored.reader(stored.kind.Type())
	case id == c.TypeList:
		return readLists(readerOnce(c.ListTypeChildType(logical)))
	case id == c.TypeStruct:
		return readStructs(logical)
	}
	return nil
}

func (r *reader) add(vector c.Vector, n int) {
	valid := validity(vector, n)
	for word, mask := range valid {
		for missing := ^mask; missing != 0; missing &= missing - 1 {
			if row := word*64 + bits.TrailingZeros64(missing); row < n {
				r.coverNulls(r.rows + n)
				r.nulls.Set(r.rows + row)
			}
		}
	}
	r.values(vector, n, valid)
	r.rows += n
}

func (r *reader) coverNulls(rows int) {
	for len(r.nulls)*64 < rows {
		r.nulls = append(r.nulls, 0)
	}
}

func (r *reader) finish() *table.Column {
	if r.nulls != nil {
		r.coverNulls(r.rows)
	}
	return r.build(r.nulls)
}

func finishAll(readers []*reader) []*table.Column {
	columns := make([]*table.Column, len(readers))
	for i, reader := range readers {
		columns[i] = reader.finish()
	}
	return columns
}

// readFlat reads values stored as From. Under a NULL lies whatever was in memory, which is zeroed.
func readFlat[From any, To table.Scalar](typ table.Type, convert func(to []To, from []From)) *reader {
	var values []To
	return &reader{
		typ:     typ,
		reserve: func(rows int) { values = slices.Grow(values, rows) },
		values: func(vector c.Vector, n int, valid table.Bitmap) {
			values = slices.Grow(values, n)[:len(values)+n]
			added := values[len(values)-n:]
			if convert(added, data[From](vector, n)); valid == nil {
				return
			}
			for row := range added {
				if !valid.Has(row) {
					clear(added[row : row+1])
				}
			}
		},
		build: func(nulls table.Bitmap) *table.Column { return table.New(typ, values, nulls) },
	}
}

func readSame[T table.Scalar](typ table.Type) *reader {
	return readFlat(typ, func(to, from []T) { copy(to, from) })
}

func readInts[T narrowInt](typ table.Type) *reader { return readFlat(typ, convert[T, int64]) }

func readSingles(typ table.Type) *reader { return readFlat(typ, convert[float32, float64]) }

func convert[From, To narrowInt | int64 | float32 | float64](to []To, from []From) {
	for i, value := range from {
		to[i] = To(value)
	}
}

func readUnsigned(typ table.Type) *reader {
	return readFlat(typ, func(to []table.Int128, from []uint64) {
		for i, value := range from {
			to[i] = table.Int128{Lo: value}
		}
	})
}

func readText(typ table.Type) *reader {
	var text table.TextBuilder
	return &reader{
		typ:     typ,
		reserve: text.Reserve,
		values: func(vector c.Vector, n int, valid table.Bitmap) {
			entries := data[stringEntry](vector, n)
			for row := range entries {
				if valid == nil || valid.Has(row) {
					text.Add(entries[row].view())
				} else {
					text.Add("")
				}
			}
		},
		build: text.Column,
	}
}

func readLists(items *reader) *reader {
	if items == nil {
		return nil
	}
	var extents []table.Extent
	return &reader{
		typ: table.ListOf(items.typ),
		values: func(vector c.Vector, n int, valid table.Bitmap) {
			for row, entry := range data[listEntry](vector, n) {
				var extent table.Extent
				if valid == nil || valid.Has(row) {
					extent.Lo = int32(items.rows) + int32(entry.offset)
					extent.Hi = extent.Lo + int32(entry.length)
				}
				extents = append(extents, extent)
			}
			items.add(c.ListVectorGetChild(vector), int(c.ListVectorGetSize(vector)))
		},
		build: func(nulls table.Bitmap) *table.Column {
			return table.NewLists(table.Lists{Extents: extents, Items: items.finish()}, nulls)
		},
	}
}

func readStructs(logical c.LogicalType) *reader {
	var (
		fields  []table.Field
		readers []*reader
	)
	for i := range c.StructTypeChildCount(logical) {
		field := readerOnce(c.StructTypeChildType(logical, i))
		if field == nil {
			return nil
		}
		fields = append(fields, table.Field{Name: c.StructTypeChildName(logical, i), Type: field.typ})
		readers = append(readers, field)
	}
	if len(fields) == 0 {
		return nil
	}
	typ := table.StructOf(fields...)
	return &reader{
		typ: typ,
		values: func(vector c.Vector, n int, _ table.Bitmap) {
			for i, field := range readers {
				field.add(c.StructVectorGetChild(vector, c.IdxT(i)), n)
			}
		},
		build: func(nulls table.Bitmap) *table.Column { return table.NewStructs(typ, finishAll(readers), nulls) },
	}
}
