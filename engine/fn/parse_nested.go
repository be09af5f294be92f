package fn

import (
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// splitOutside splits text at a separator that is outside quotes and brackets, into limit parts at most.
func splitOutside(text string, separator byte, limit int) (parts []string, ok bool) {
	var (
		closers []byte
		quote   byte
		start   int
	)
	for i := 0; i < len(text); i++ {
		switch char, opener := text[i], strings.IndexByte("[{(", text[i]); {
		case char == '\\' && (quote != 0 || i+1 < len(text) && isQuote(text[i+1])):
			i++
		case quote != 0:
			if char == quote {
				quote = 0
			}
		case isQuote(char):
			quote = char
		case opener >= 0:
			closers = append(closers, "]})"[opener])
		case len(closers) > 0:
			if char == closers[len(closers)-1] {
				closers = closers[:len(closers)-1]
			}
		case char == separator && len(parts)+1 < limit:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:]), quote == 0 && len(closers) == 0
}

func isQuote(char byte) bool { return char == '"' || char == '\'' }

// bracketed gives the comma-separated parts between a pair of brackets.
func bracketed(text, opening, closing string) ([]string, bool) {
	text, opens := strings.CutPrefix(strings.Trim(text, asciiSpaces), opening)
	text, closes := strings.CutSuffix(text, closing)
	if !opens || !closes || strings.Trim(text, asciiSpaces) == "" {
		return nil, opens && closes
	}
	return splitOutside(text, ',', math.MaxInt)
}

// unquoteItem drops an item's quotes and escapes. A nested value keeps them for its own parser.
func unquoteItem(item string) string {
	if item = strings.Trim(item, asciiSpaces); item == "" || strings.IndexByte("[{(", item[0]) >= 0 {
		return item
	}
	var (
		out   []byte
		quote byte
	)
	for i := 0; i < len(item); i++ {
		switch char := item[i]; {
		case char == '\\' && i+1 < len(item) && (quote != 0 || isQuote(item[i+1])):
			i++
			out = append(out, item[i])
		case quote == 0 && isQuote(char):
			quote = char
		case quote != 0 && char == quote:
			quote = 0
		default:
			out = append(out, char)
		}
	}
	return string(out)
}

// castItems converts items as they were written.
func (c casting) castItems(items []string, to table.Type) (*table.Column, error) {
	nulls := table.NewBitmap(len(items))
	for i, item := range items {
		if strings.EqualFold(strings.Trim(item, asciiSpaces), "null") {
			nulls.Set(i)
		}
		items[i] = unquoteItem(item)
	}
	return Cast(table.New(kText.Type(), items, nulls), to, c.try)
}

// splitRows runs split on each row's text, and gives the rows that end up NULL.
func (c casting) splitRows(split func(row int, text string) bool) (table.Bitmap, error) {
	parsed, err := eachRow(batch{kBool.Type(), c.from.Len(), []*table.Column{c.from}}, func(i int) (bool, error) {
		if !split(i, c.from.String(i)) {
			return false, c.failure(i)
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	return parsed.Nulls(), nil
}

func (c casting) parseLists() (*table.Column, error) {
	var items []string
	lists := table.Lists{Extents: make([]table.Extent, c.from.Len())}
	nulls, err := c.splitRows(func(row int, text string) bool {
		parts, ok := bracketed(text, "[", "]")
		lists.Extents[row] = table.Extent{Lo: int32(len(items)), Hi: int32(len(items) + len(parts))}
		items = append(items, parts...)
		return ok
	})
	if err != nil {
		return nil, err
	}
	if lists.Items, err = c.castItems(items, c.to.Item()); err != nil {
		return nil, err
	}
	return table.NewLists(lists, nulls), nil
}

func (c casting) parseStructs() (*table.Column, error) {
	items := make([][]string, len(c.to.Fields))
	for i := range items {
		items[i] = slices.Repeat([]string{"NULL"}, c.from.Len())
	}
	nulls, err := c.splitRows(func(row int, text string) bool {
		return splitStruct(text, c.to, func(field int, item string) { items[field][row] = item })
	})
	if err != nil {
		return nil, err
	}
	fields := make([]*table.Column, len(items))
	for i := range fields {
		if fields[i], err = c.castItems(items[i], c.to.Fields[i].Type); err != nil {
			return nil, err
		}
	}
	return table.NewStructs(c.to, fields, nulls), nil
}

// splitStruct reads (1, 2) or {a: 1, b: 2}.
func splitStruct(text string, t table.Type, set func(field int, item string)) bool {
	if parts, ok := bracketed(text, "(", ")"); ok && len(parts) <= len(t.Fields) {
		for i, part := range parts {
			set(i, part)
		}
		return true
	}
	parts, ok := bracketed(text, "{", "}")
	for _, part := range parts {
		pair, _ := splitOutside(part, ':', 2)
		field := fieldIndex(t, unquoteItem(pair[0]))
		if len(pair) != 2 || field < 0 {
			return false
		}
		set(field, pair[1])
	}
	return ok
}
