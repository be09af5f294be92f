package load

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/windownotebook/window-notebook/engine/table"
)

// ErrTooLarge refuses a file of more than MaxBytes.
var ErrTooLarge = errors.New("the file is larger than the limit of 2 GB")

// Decode turns a file that starts with a byte order mark into UTF-8 without one, and leaves any other as it is.
func Decode(file io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(file, 1<<16), unicode.BOMOverride(transform.Nop))
}

// CSV reads a table from UTF-8 text, as docs/csv.md describes. Each column gets the narrowest type that
// all its values fit. Each warning is a clause on something that the user might not expect.
func CSV(text string, options Options) (loaded *table.Table, warnings []string, err error) {
	if len(text) > MaxBytes {
		return nil, nil, ErrTooLarge
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	if err := checkEncoding(text); err != nil {
		return nil, nil, err
	}
	cells, err := split(text, layoutOf(text), math.MaxInt)
	if err != nil {
		return nil, nil, err
	}
	cells.dropSpacers()

	readings := cells.readColumns(options)
	if err := cells.settle(readings, options); err != nil {
		return nil, nil, err
	}
	loaded, warnings = &table.Table{}, cells.layoutWarnings()
	for i, r := range readings {
		loaded.Names, loaded.Columns = append(loaded.Names, cells.name(i)), append(loaded.Columns, r.column)
		if len(warnings) < maxWarnings && !options.keepsText(cells.name(i)) {
			if warning := cells.columnWarning(i, r.column); warning != "" {
				warnings = append(warnings, warning)
			}
		}
	}
	loaded, err = named(loaded, lineAt(text, int(cells.header[0])))
	return loaded, warnings, err
}

func (o Options) keepsText(column string) bool {
	return o.typeOf(cmp.Or(column, "column0")) == Text
}

func (g *grid) readColumns(options Options) []reading {
	readings := make([]reading, g.width)
	var workers sync.WaitGroup
	for first, step := 0, runtime.GOMAXPROCS(0); first < min(step, g.width); first++ {
		workers.Go(func() {
			for i := first; i < g.width; i += step {
				if options.keepsText(g.name(i)) {
					readings[i].column = asText(g.column(i))
				} else {
					readings[i] = read(g.column(i))
				}
			}
		})
	}
	workers.Wait()
	return readings
}

func checkEncoding(text string) error {
	at := strings.IndexByte(text, 0) // half the bytes of UTF-16 text are NULs
	if at < 0 && utf8.ValidString(text) {
		return nil
	}
	for i, char := range text {
		if char == 0 || char == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			at = i
			break
		}
	}
	return fmt.Errorf(`line %d is not UTF-8 text; save the file as "CSV UTF-8"`, lineAt(text, at))
}

func lineAt(text string, offset int) int {
	before := text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

// named checks the header. It drops columns with neither a name nor a value, as spreadsheets
// leave them, and names a nameless first column, as data frames write their index.
func named(t *table.Table, line int) (*table.Table, error) {
	kept, seen, anyWord := &table.Table{}, map[string]bool{}, false
	for i, name := range t.Names {
		switch column := t.Columns[i]; {
		case name == "" && column.Nulls().Count() == column.Len():
			continue
		case name == "" && i > 0:
			return nil, fmt.Errorf("line %d must name every column, but column %d has no name", line, i+1)
		}
		anyWord = anyWord || name != "" && typeOf(name).Kind == table.Varchar
		if name = cmp.Or(name, "column0"); seen[strings.ToLower(name)] {
			return nil, fmt.Errorf("line %d has two columns named %q", line, name)
		}
		seen[strings.ToLower(name)] = true
		kept.Names, kept.Columns = append(kept.Names, name), append(kept.Columns, t.Columns[i])
	}
	if !anyWord || looksLikeData(kept) {
		return nil, fmt.Errorf("line %d holds values, but it must name the columns; add a line of names above it", line)
	}
	return kept, nil
}

// looksLikeData reports whether the header is just another row: each column of numbers
// or dates is named by a number or a date, and not all of those names are years.
func looksLikeData(t *table.Table) bool {
	data := false
	for i, column := range t.Columns {
		if column.Type().Kind == table.Varchar {
			continue
		}
		name := typeOf(t.Names[i])
		if name.Kind == table.Varchar || name.IsNumeric() != column.Type().IsNumeric() {
			return false
		}
		data = data || !year.MatchString(t.Names[i])
	}
	return data
}

var year = regexp.MustCompile(`^(19|20)\d\d$`)

func typeOf(value string) table.Type {
	r := read(values{rows: 1, at: func(int) string { return value }})
	return cmp.Or(r.column, r.ways[0]).Type()
}
