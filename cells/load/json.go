package load

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/windownotebook/window-notebook/engine/table"
)

// json reads an array of objects, a sequence of them, or such an array inside one object.
func (r *reader) json(content []byte) error {
	text, err := r.text(content)
	if err != nil {
		return err
	}
	rows, starts, err := r.allRecords(text)
	if err != nil {
		return err
	}
	if rows.count == 1 && strings.HasPrefix(strings.TrimSpace(text), "{") && !slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(path.Ext(r.name))) {
		if rows, starts, err = r.unwrap(text, rows, starts); err != nil {
			return err
		}
	}
	if len(rows.names) == 0 {
		return problemf("the file has no object with a key, and so no columns")
	}
	r.Table = &table.Table{Names: rows.names, Columns: make([]*table.Column, len(rows.names))}
	errs := make([]error, len(rows.names))
	r.eachColumn(len(rows.names), 0.7, func(i int) { r.Table.Columns[i], errs[i] = jsonColumn(rows.column(i), 1) })
	if err := cmp.Or(cmp.Or(errs...), checkNames(rows.names)); err != nil {
		return err
	}
	f := fields{unit: "line", line: func(row int) int { return lineAt(text, starts[row]) }}
	return r.retype(f, func(i int) bool { // dates in any spelling, and numbers with "N/A" among them
		column := r.Table.Columns[i]
		if column.Type().Kind != table.Varchar {
			return false
		}
		v, name := values{column.Len(), column.Text().At}, r.Table.Names[i]
		mixed := len(kindsOf(rows.column(i))) > 1
		if !mixed && asNumbers(v) != nil {
			r.warn(problemf("the column %.40q has its numbers in quotes, so it is text and sorts as text", name).
				offer("type", name+"="+string(Number), "read them as numbers").offerText(name))
		}
		return mixed || conventions[dates].isValueOf(v.first())
	})
}

// unwrap takes the rows from an array of objects in the file's one object, if it has any. Each such key is a sheet.
func (r *reader) unwrap(text string, outer *objects, starts []int) (*objects, []int, error) {
	for i, name := range outer.names {
		if inside, isArray := strings.CutPrefix(outer.column(i)[0], "["); isArray && strings.HasPrefix(strings.TrimSpace(inside), "{") {
			r.Sheets = append(r.Sheets, name)
		}
	}
	candidates, err := r.Sheets, error(nil)
	if len(candidates) > 0 && r.options.Sheet != "" {
		candidates, err = r.namedSheet()
	}
	if len(candidates) == 0 {
		return outer, starts, err
	}
	if r.Understood.Sheet = candidates[0]; len(outer.names) > 1 && r.options.Sheet == "" {
		r.warn(offerSheets(problemf("the rows come from the key %.40q, and the keys beside it are left out", candidates[0]), candidates[1:]))
	}
	array := outer.column(outer.index[candidates[0]])[0]
	start := strings.Index(text, array)
	return records(text, start, start+len(array), r.progress)
}

// objects holds the JSON text of each key's values. A key that an object lacks has "".
type objects struct {
	count   int
	names   []string
	index   map[string]int
	written []string // each name as the file first has it, with its quotes
	values  [][]string
}

// add takes the object at which a decoder of text stands.
func (o *objects) add(decoder *jsontext.Decoder, text string) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for i := 0; decoder.PeekKind() != '}'; i++ {
		key, err := nextValue(decoder, text)
		if err != nil {
			return err
		}
		if i >= len(o.names) || o.written[i] != key {
			i = o.indexOf(key)
		}
		if err := checkShape(o.count+1, len(o.names)); err != nil {
			return err
		}
		value, err := nextValue(decoder, text)
		if err != nil {
			return err
		}
		o.values[i] = append(o.column(i), value)
	}
	o.count++
	_, err := decoder.ReadToken()
	return err
}

func (o *objects) indexOf(key string) int {
	name := cmp.Or(unquoted(key), "column0")
	i, known := o.index[name]
	if !known {
		if i, name = len(o.names), strings.Clone(name); o.index == nil {
			o.index = map[string]int{}
		}
		o.index[name], o.names, o.written, o.values = i, append(o.names, name), append(o.written, key), append(o.values, nil)
	}
	return i
}

func (o *objects) column(i int) []string {
	o.values[i] = append(o.values[i], make([]string, max(0, o.count-len(o.values[i])))...)
	return o.values[i][:o.count]
}

func nextValue(decoder *jsontext.Decoder, text string) (string, error) {
	value, err := decoder.ReadValue()
	end := int(decoder.InputOffset())
	if err != nil {
		return "", err
	}
	return text[end-len(value) : end], nil
}

// unquoted is a string's text, nothing for null, and any other value as it is written.
func unquoted(value string) string {
	switch {
	case isNull(value):
		return ""
	case value[0] != '"':
		return value
	case !strings.Contains(value, `\`):
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value) // the decoder has checked it
	return string(text)
}

func isNull(value string) bool { return value == "" || value == "null" }

// kindsOf gives a character for each kind of value that occurs: one of { [ " t 0.
func kindsOf(written []string) (kinds string) {
	for _, value := range written {
		if isNull(value) {
			continue
		}
		kind := value[:1]
		if kind == "f" {
			kind = "t"
		} else if kind == "-" || isDigit(kind[0]) {
			kind = "0"
		}
		if kind != kinds && !strings.Contains(kinds, kind) {
			kinds += kind
		}
	}
	return kinds
}

// jsonColumn types values by their kind. Values of several kinds are text.
func jsonColumn(written []string, depth int) (column *table.Column, err error) {
	if depth > MaxDepth {
		return nil, tooDeep()
	}
	v, nulls := values{len(written), func(row int) string { return unquoted(written[row]) }}, table.NewBitmap(len(written))
	for row, value := range written {
		if isNull(value) {
			nulls.Set(row)
		}
	}
	switch kindsOf(written) {
	case "0":
		column = asNumbers(v)
	case "t":
		column = asBoolean(v)
	case `"`:
		column = asTimes(v)
	case "[":
		column, err = jsonLists(written, nulls, depth)
	case "{":
		column, err = jsonStructs(written, nulls, depth)
	}
	if column != nil || err != nil {
		return column, err
	}
	var text table.TextBuilder
	for row := range written {
		text.Add(v.at(row))
	}
	return text.Column(nulls), nil
}

func tooDeep() *Problem {
	return pastLimit("the file nests values deeper than the limit of %d levels", MaxDepth)
}

func jsonLists(written []string, nulls table.Bitmap, depth int) (*table.Column, error) {
	var items []string
	var decoder jsontext.Decoder
	extents := make([]table.Extent, len(written))
	for row, array := range written {
		if isNull(array) {
			continue
		}
		decoder.Reset(strings.NewReader(array))
		_, err := decoder.ReadToken()
		for extents[row].Lo = int32(len(items)); err == nil && decoder.PeekKind() != ']'; {
			items = append(items, "")
			items[len(items)-1], err = nextValue(&decoder, array)
		}
		if extents[row].Hi = int32(len(items)); err != nil {
			return nil, err
		}
	}
	column, err := jsonColumn(items, depth+1)
	if err != nil {
		return nil, err
	}
	return table.NewLists(table.Lists{Extents: extents, Items: column}, nulls), nil
}

// jsonStructs gives no column for objects that are all empty, which no struct can be.
func jsonStructs(written []string, nulls table.Bitmap, depth int) (*table.Column, error) {
	var rows objects
	var decoder jsontext.Decoder
	for _, object := range written {
		if isNull(object) {
			rows.count++
			continue
		}
		decoder.Reset(strings.NewReader(object))
		if err := rows.add(&decoder, object); err != nil {
			return nil, err
		}
	}
	columns := make([]*table.Column, len(rows.names))
	for i := range columns {
		var err error
		if columns[i], err = jsonColumn(rows.column(i), depth+1); err != nil {
			return nil, err
		}
	}
	if len(columns) == 0 {
		return nil, nil //nolint:nilnil // the caller keeps them as text
	}
	return structsOf(rows.names, columns, nulls)
}

func structsOf(names []string, columns []*table.Column, nulls table.Bitmap) (*table.Column, error) {
	parts := make([]table.Field, len(names))
	for i, name := range names {
		parts[i] = table.Field{Name: name, Type: columns[i].Type()}
	}
	return table.NewStructs(table.StructOf(parts...), columns, nulls), checkNames(names)
}
