package duck

import (
	"unsafe"

	c "github.com/duckdb/duckdb-go-bindings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// storage is how DuckDB lays out the values of one flat type.
type storage struct {
	kind   table.Kind
	reader func(typ table.Type) *reader
	write  func(vector c.Vector, column *table.Column)
}

var storages = map[c.Type]storage{
	c.TypeSQLNull:     {table.Null, readInts[int32], writeInts[int32]},
	c.TypeBoolean:     {table.Boolean, readSame[bool], writeSame[bool]},
	c.TypeTinyInt:     {table.TinyInt, readInts[int8], writeInts[int8]},
	c.TypeSmallInt:    {table.SmallInt, readInts[int16], writeInts[int16]},
	c.TypeInteger:     {table.Integer, readInts[int32], writeInts[int32]},
	c.TypeBigInt:      {table.BigInt, readSame[int64], writeSame[int64]},
	c.TypeHugeInt:     {table.HugeInt, readSame[table.Int128], writeSame[table.Int128]},
	c.TypeUTinyInt:    {table.UTinyInt, readInts[uint8], writeInts[uint8]},
	c.TypeUSmallInt:   {table.USmallInt, readInts[uint16], writeInts[uint16]},
	c.TypeUInteger:    {table.UInteger, readInts[uint32], writeInts[uint32]},
	c.TypeUBigInt:     {table.UBigInt, readUnsigned, writeUnsigned},
	c.TypeFloat:       {table.Float, readSingles, writeSingles},
	c.TypeDouble:      {table.Double, readSame[float64], writeSame[float64]},
	c.TypeVarchar:     {table.Varchar, readText, writeText},
	c.TypeDate:        {table.Date, readInts[int32], writeInts[int32]},
	c.TypeTime:        {table.Time, readSame[int64], writeSame[int64]},
	c.TypeTimestamp:   {table.Timestamp, readSame[int64], writeSame[int64]},
	c.TypeTimestampTZ: {table.TimestampTZ, readSame[int64], writeSame[int64]},
	c.TypeInterval:    {table.Interval, readSame[table.Duration], writeSame[table.Duration]},
}

// storageOf finds the storage of a flat type. A DECIMAL is stored as the narrowest integer that holds it.
func storageOf(logical c.LogicalType) (storage, bool) {
	id := c.GetTypeId(logical)
	if id == c.TypeDecimal {
		id = c.DecimalInternalType(logical)
	}
	found, ok := storages[id]
	return found, ok
}

type narrowInt interface {
	int8 | int16 | int32 | uint8 | uint16 | uint32
}

// listEntry is duckdb_list_entry.
type listEntry struct{ offset, length uint64 }

// stringEntry is duckdb_string_t: a short string lies in place, a longer one behind a pointer.
type stringEntry struct {
	length uint32
	inline [12]byte
}

// view is the string, in DuckDB's memory.
func (e *stringEntry) view() string {
	if int(e.length) <= len(e.inline) {
		return unsafe.String(&e.inline[0], e.length)
	}
	return unsafe.String(*(**byte)(unsafe.Pointer(&e.inline[4])), e.length)
}

// data is a vector's first n values, in DuckDB's memory.
func data[T any](vector c.Vector, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(c.VectorGetData(vector)), n)
}

// validity has a bit set for each row that is not NULL. It is nil if all rows are valid.
func validity(vector c.Vector, n int) table.Bitmap {
	mask := c.VectorGetValidity(vector)
	if mask == nil {
		return nil
	}
	return unsafe.Slice((*uint64)(mask), (n+63)/64)
}
