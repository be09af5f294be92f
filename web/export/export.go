// Package export reads and writes whole notebooks as files: Markdown, Jupyter's .ipynb and HTML. docs/export.md describes them.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/lessons"
)

// The limits of a notebook's file.
const (
	MaxDataBytes = 100_000_000 // of the tables' files that it embeds
	MaxBytes     = 400_000_000 // of the whole. An .ipynb holds each table twice, in base64.
)

// Format is a kind of file, and its extension.
type Format string

// The formats.
const (
	Markdown Format = "md"
	Jupyter  Format = "ipynb"
	HTML     Format = "html"
	CSV      Format = Format(cells.ExportCSV)     // of one result
	Parquet  Format = Format(cells.ExportParquet) // of one result
)

var mediaTypes = map[Format]string{
	Markdown: "text/markdown; charset=utf-8", Jupyter: "application/x-ipynb+json", HTML: "text/html; charset=utf-8",
	CSV: "text/csv; charset=utf-8", Parquet: "application/vnd.apache.parquet",
}

// Runner runs cells.
type Runner interface {
	Run(ctx context.Context, request cells.Request) (cells.Response, error)
}

// File is a file to hand over.
type File struct {
	Name    string // fit for any file system
	Type    string // its media type
	Content []byte
}

// Refusal is an error that is the input's fault: a clause for whoever gave it.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Read reads a .md or an .ipynb file. Tables that Markdown links to are read from beside, which may be nil.
func Read(name string, content []byte, beside fs.FS) (notebook lessons.Notebook, files lessons.Files, err error) {
	switch format := Format(strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))); {
	case format != Markdown && format != Jupyter:
		err = errors.New("a notebook's name must end in .md or .ipynb")
	case len(content) > MaxBytes:
		err = fmt.Errorf("the file is larger than the limit of %s", humanize.Bytes(MaxBytes))
	case !utf8.Valid(content):
		err = errors.New("the file is not UTF-8 text; save it as UTF-8")
	case format == Markdown:
		notebook, files, err = lessons.ReadMarkdown(name, content, beside)
	default:
		notebook, files, err = readJupyter(name, content)
	}
	if faults, ok := errors.AsType[lessons.Faults](err); ok {
		err = fmt.Errorf("line %d is at fault. %s", faults[0].Line, strings.TrimSuffix(faults[0].Message, "."))
	} else if err == nil {
		err = notebook.Validate()
	}
	if err != nil {
		return lessons.Notebook{}, nil, Refusal(err.Error())
	}
	return notebook, files, nil
}

// Write writes a valid notebook as Markdown, Jupyter or HTML. The last two run its cells.
func Write(ctx context.Context, runner Runner, notebook lessons.Notebook, locate lessons.Locate, format Format) (File, error) {
	e := exporter{notebook, runner, locate}
	write, known := map[Format]func(context.Context) ([]byte, error){Markdown: e.markdown, Jupyter: e.jupyter, HTML: e.html}[format]
	if !known {
		return File{}, refusef("a notebook is exported as %s, %s or %s", Markdown, Jupyter, HTML)
	}
	content, err := write(ctx)
	if err == nil && len(content) > MaxBytes {
		err = refusef("the file would be larger than the limit of %s", humanize.Bytes(MaxBytes))
	}
	return File{fileName(notebook.Title, format), mediaTypes[format], content}, err
}

// Result writes every row of the result that a request's page names, as CSV or Parquet.
func Result(ctx context.Context, runner Runner, request cells.Request, format Format) (File, error) {
	if format != CSV && format != Parquet {
		return File{}, refusef("a result is downloaded as %s or %s", CSV, Parquet)
	}
	content, err := fileOf(ctx, runner, request, cells.Export(format))
	return File{fileName("result", format), mediaTypes[format], content}, err
}

func fileOf(ctx context.Context, runner Runner, request cells.Request, export cells.Export) ([]byte, error) {
	request.Export = export
	response, err := runner.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	if failure := failureOf(response); failure != nil {
		return nil, Refusal(strings.TrimSuffix(failure.Message, "."))
	}
	return response.File, nil
}

func failureOf(response cells.Response) *cells.Error {
	for _, result := range response.Results {
		if result.Error != nil {
			return result.Error
		}
	}
	return nil
}

// fileName makes a name of a title's words.
func fileName(title string, format Format) string {
	const longest = 50 // characters, of up to four bytes each
	words := strings.FieldsFunc(phrase.Clip(title, longest), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) })
	return cmp.Or(strings.ToLower(strings.Join(words, "-")), "notebook") + "." + string(format)
}

type exporter struct {
	lessons.Notebook
	runner Runner
	locate lessons.Locate
}

func (e exporter) markdown(context.Context) ([]byte, error) {
	files, err := e.files()
	if err != nil {
		return nil, err
	}
	return e.Markdown(files)
}

// files reads the tables' files, if they are few enough bytes to embed.
func (e exporter) files() (lessons.Files, error) {
	var total int64
	for _, table := range e.Tables {
		info, err := os.Stat(e.locate(table.Digest))
		if err != nil {
			return nil, err
		}
		total += info.Size()
	}
	if total > MaxDataBytes {
		return nil, refusef("the tables' files hold %s, and an exported notebook holds at most %s of them", humanize.Bytes(uint64(total)), humanize.Bytes(MaxDataBytes))
	}
	files := lessons.Files{}
	for _, table := range e.Tables {
		content, err := os.ReadFile(e.locate(table.Digest))
		if err != nil {
			return nil, err
		}
		files[table.Digest] = content
	}
	return files, nil
}

// within says where a refusal lies, and leaves any other error as it is.
func within(place string, err error) error {
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return refusef("%s. %s", place, refusal)
	}
	return err
}
