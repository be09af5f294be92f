package load

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/windownotebook/window-notebook/engine/table"
)

func (r *reader) parquet(content []byte) (err error) {
	defer recoverDamage(Parquet, &err)
	if err := checkFooter(content); err != nil {
		return err
	}
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged(Parquet, err)
	}
	if err := checkMetadata(file.Metadata()); err != nil {
		return err
	}
	nodes, err := leavesOf(file.Root())
	if err != nil {
		return err
	}
	leaves, errs := make(leaves, len(nodes)), make([]error, len(nodes))
	r.eachColumn(len(nodes), 0, func(i int) { leaves[i], errs[i] = readLeaf(nodes[i], int(file.NumRows())) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	r.Table = &table.Table{}
	if r.Table.Names, r.Table.Columns, err = leaves.children(file.Root(), scope{}); err != nil {
		return err
	}
	for i, leaf := range leaves {
		if leaf.truncated {
			r.warn(problemf("the column %.40q has nanoseconds, which are cut to microseconds", strings.Join(nodes[i].Path(), ".")))
		}
	}
	if slices.ContainsFunc(r.Table.Columns, func(column *table.Column) bool { return int64(column.Len()) != file.NumRows() }) {
		return damaged(Parquet, "its columns differ in length")
	}
	if err := checkNames(r.Table.Names); err != nil {
		return err
	}
	return r.retype(fields{unit: "row", line: func(row int) int { return row + 1 }}, func(int) bool { return false })
}

// checkFooter refuses a footer that claims to be longer than the file, for which the library would make room.
func checkFooter(content []byte) error {
	end := len(content) - len("sizePAR1")
	if end < 0 || !bytes.HasSuffix(content, []byte("PAR1")) || int(binary.LittleEndian.Uint32(content[end:])) > end {
		return damaged(Parquet, "it does not end as Parquet does")
	}
	return nil
}

func checkMetadata(file *format.FileMetaData) error {
	var unpacked, values uint64
	for _, group := range file.RowGroups {
		for _, chunk := range group.Columns {
			unpacked += min(uint64(chunk.MetaData.TotalUncompressedSize), MaxUnpacked+1)
			values += min(uint64(chunk.MetaData.NumValues), MaxValues+1)
		}
	}
	if file.NumRows < 0 || values < uint64(file.NumRows) {
		return damaged(Parquet, "it has fewer values than rows")
	}
	if values > MaxValues {
		return checkShape(MaxRows, MaxColumns)
	}
	return cmp.Or(checkShape(int(file.NumRows), 1), checkUnpacked(unpacked))
}

// leavesOf lists the columns that hold values, in the order of their indexes.
func leavesOf(node *parquet.Column) (found []*parquet.Column, err error) {
	switch {
	case node.Depth() > 2*MaxDepth: // a list takes two levels
		return nil, tooDeep()
	case node.Leaf() && node.Depth() > 0:
		return []*parquet.Column{node}, nil
	case len(node.Columns()) == 0:
		return nil, problemf("the file has no columns in %.40q", node.Name())
	}
	for _, child := range node.Columns() {
		more, err := leavesOf(child)
		if found = append(found, more...); err != nil {
			return nil, err
		}
	}
	return found, checkShape(0, len(found))
}

// leaves put lists and structs together again from the levels of their values.
type leaves []leaf

// scope is the levels of the innermost list around a node; the zero scope is the file's rows.
type scope struct{ repetition, definition int }

// starts reports whether an entry of a leaf is the first for one of the scope's items.
func (s scope) starts(l leaf, entry int) bool {
	return int(l.repetitions[entry]) <= s.repetition && int(l.definitions[entry]) >= s.definition
}

func (ls leaves) first(node *parquet.Column) leaf {
	for !node.Leaf() {
		node = node.Columns()[0]
	}
	return ls[node.Index()]
}

func (ls leaves) children(node *parquet.Column, in scope) (names []string, columns []*table.Column, err error) {
	for _, child := range node.Columns() {
		var column *table.Column
		if child.Repeated() {
			column, err = ls.lists(child, child, in, nil)
		} else {
			column, err = ls.column(child, in)
		}
		if err != nil {
			return nil, nil, err
		}
		names, columns = append(names, strings.Clone(child.Name())), append(columns, column)
	}
	return names, columns, nil
}

// column gives a node's value for each item of the scope. A map is a list of keys and values.
func (ls leaves) column(node *parquet.Column, in scope) (*table.Column, error) {
	first := ls.first(node)
	if node.Leaf() && node.MaxRepetitionLevel() == 0 {
		return first.values, nil
	}
	entries := []int32{}
	for entry := range first.definitions {
		if in.starts(first, entry) {
			entries = append(entries, int32(entry))
		}
	}
	if node.Leaf() {
		return first.values.Take(entries), nil
	}
	nulls := table.NewBitmap(len(entries))
	for row, entry := range entries {
		if int(first.definitions[entry]) < node.MaxDefinitionLevel() {
			nulls.Set(row)
		}
	}
	if repeated := node.Columns()[0]; len(node.Columns()) == 1 && repeated.Repeated() && node.Type().LogicalType() != nil {
		item := repeated
		if inner := repeated.Columns(); len(inner) == 1 && !inner[0].Repeated() && repeated.Name() != "array" && repeated.Name() != node.Name()+"_tuple" {
			item = inner[0]
		}
		return ls.lists(repeated, item, in, nulls)
	}
	names, columns, err := ls.children(node, in)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(columns, func(column *table.Column) bool { return column.Len() != len(entries) }) {
		return nil, damaged(Parquet, "the fields of a struct differ in length")
	}
	return structsOf(names, columns, nulls)
}

func (ls leaves) lists(repeated, item *parquet.Column, in scope, nulls table.Bitmap) (*table.Column, error) {
	first, inner := ls.first(repeated), scope{repeated.MaxRepetitionLevel(), repeated.MaxDefinitionLevel()}
	items, err := ls.column(item, inner)
	if err != nil {
		return nil, err
	}
	var extents []table.Extent
	var count int32
	for entry := range first.definitions {
		if in.starts(first, entry) {
			extents = append(extents, table.Extent{Lo: count, Hi: count})
		}
		if inner.starts(first, entry) {
			count++
			extents[len(extents)-1].Hi = count
		}
	}
	return table.NewLists(table.Lists{Extents: extents, Items: items}, nulls), nil
}
