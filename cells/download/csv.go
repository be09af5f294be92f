// Package download writes a whole table as a file for other programs. docs/export.md describes the formats.
package download

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/table"
)

// CSV writes a table so that a spreadsheet takes no value for a formula. NULL is nothing, and empty text is "".
func CSV(t *table.Table) []byte {
	var out []byte
	for i, name := range t.Names {
		out = appendEnd(appendText(out, name), i == len(t.Names)-1)
	}
	for row := range t.Len() {
		for i, column := range t.Columns {
			switch kind := column.Type().Kind; {
			case column.IsNull(row):
			case kind == table.Varchar:
				out = appendText(out, column.Text().At(row))
			case kind == table.List || kind == table.Struct:
				out = appendText(out, column.String(row))
			default: // the engine's own spelling, which holds nothing to quote or to call
				out = column.Append(out, row)
			}
			out = appendEnd(out, i == len(t.Columns)-1)
		}
	}
	// Excel needs the mark to read UTF-8, and ASCII is better off without it.
	if bytes.ContainsFunc(out, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return slices.Insert(out, 0, []byte("\uFEFF")...)
	}
	return out
}

func appendEnd(out []byte, endsRow bool) []byte {
	if endsRow {
		return append(out, "\r\n"...)
	}
	return append(out, ',')
}

func appendText(out []byte, text string) []byte {
	if startsFormula(text) {
		text = "'" + text
	}
	if text != "" && text == strings.TrimSpace(text) && !strings.ContainsAny(text, "\",;\t\r\n") {
		return append(out, text...)
	}
	return append(append(append(out, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

var signedNumber = regexp.MustCompile(`^ *[-+](\d[\d.,]*|\.\d+)([eE][-+]?\d+)?%? *$`)

// startsFormula reports whether some spreadsheet would compute the text. Some skip blanks first, and some take full-width signs.
func startsFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }))
	return strings.ContainsRune("=+-@＝＋－＠", first) && !signedNumber.MatchString(text) || strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r")
}
