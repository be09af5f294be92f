package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
)

// writeJSON writes what encoding/json would if no rows were packed, but never holds the text of those that are.
func writeJSON(out *bufio.Writer, response cells.Response) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(response); err != nil {
		return err
	}
	// Inside a string these quotes would be escaped, so this is found only where an output has no Values.
	const before, after = `"rows":`, `,"row_count":`
	rest := buffer.String()
	writeText := func(text string) {
		if isPlain(text) && strings.IndexByte(text, '"') < 0 && strings.IndexByte(text, '\\') < 0 {
			_, _ = out.Write(append(append(append(out.AvailableBuffer(), '"'), text...), '"'))
			return
		}
		buffer.Reset()
		_ = encoder.Encode(text) // any string can be encoded
		_, _ = out.Write(buffer.Bytes()[:buffer.Len()-1])
	}
	for _, result := range response.Results {
		for _, output := range outputs(result) {
			if output.Rows != nil && output.Values == nil {
				var head string
				head, rest, _ = strings.Cut(rest, before+"null"+after)
				out.WriteString(head + before)
				writeJSONRows(out, output.Rows, writeText)
				out.WriteString(after)
			}
		}
	}
	out.WriteString(rest)
	return nil
}

func writeJSONRows(out *bufio.Writer, rows *cells.Rows, writeText func(string)) {
	out.WriteByte('[')
	opening := "["
	for row := range rows.All() {
		out.WriteString(opening)
		for i, value := range row {
			if i > 0 {
				out.WriteByte(',')
			}
			if value == nil {
				out.WriteString("null")
			} else {
				writeText(*value)
			}
		}
		out.WriteByte(']')
		opening = ",["
	}
	out.WriteByte(']')
}
