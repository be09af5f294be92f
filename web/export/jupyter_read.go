package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

func readJupyter(name string, content []byte) (lessons.Notebook, lessons.Files, error) {
	var book ipynb
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\uFEFF")), &book); err != nil {
		return lessons.Notebook{}, nil, fmt.Errorf("the file is not a Jupyter notebook: %s", jsonFault(err))
	}
	language := strings.ToLower(book.Metadata.Kernel.Language)
	switch {
	case book.Major != 4:
		return lessons.Notebook{}, nil, errors.New("the file is not in version 4 of Jupyter's format; open it in Jupyter and save it again")
	case language != "" && language != "sql" && !strings.Contains(language, "python"):
		return lessons.Notebook{}, nil, fmt.Errorf("the notebook is in %.40s, and only Python and SQL can be run", language)
	}
	title := cmp.Or(book.Metadata.Title, strings.TrimSuffix(path.Base(name), path.Ext(name)))
	notebook, files := lessons.Notebook{Title: title, Cells: []lessons.NotebookCell{}, Tables: []lessons.NotebookTable{}}, lessons.Files{}
	for _, table := range book.Metadata.Tables {
		if files.Add(table.Content) != table.Digest {
			return lessons.Notebook{}, nil, fmt.Errorf("the table %.40s is damaged: its bytes do not match their digest", table.Name)
		}
		notebook.Tables = append(notebook.Tables, table.NotebookTable)
	}
	for _, cell := range book.Cells {
		switch from := cell.Metadata.Origin; {
		case from == nil || from.Written != digestOf(cell.Source):
			notebook.Cells = append(notebook.Cells, cell.asTyped(language == "sql"))
		case from.Cell != nil:
			notebook.Cells = append(notebook.Cells, *from.Cell)
		}
	}
	notebook.NameCells()
	return notebook, files, nil
}

// few is a list that is not decoded any further than a notebook could use.
type few[T any] []T

// UnmarshalJSON reads a list, and stops soon past the limit on cells.
func (f *few[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*[]T)(f))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for *f = nil; err == nil && decoder.More() && len(*f) <= 2*lessons.MaxNotebookCells; {
		var item T
		err = decoder.Decode(&item)
		*f = append(*f, item)
	}
	return err
}

// jsonFault says what is wrong in the file's terms, and not in Go's.
func jsonFault(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "it"), mismatch.Value)
	}
	return err.Error()
}

// sqlMagic is the line with which Jupyter's extensions, and Databricks, start a cell of SQL.
var sqlMagic = regexp.MustCompile(`^\s*(%%sql|%%sparksql|%sql)\b[ \t]*\r?\n?`)

func (c ipynbCell) asTyped(inSQL bool) lessons.NotebookCell {
	cell := lessons.NotebookCell{ID: c.ID, Kind: lessons.PySparkCell, Source: string(c.Source)}
	switch magic := sqlMagic.FindStringSubmatch(cell.Source); {
	case c.Type != "code":
		cell.Kind = lessons.MarkdownCell
	case magic != nil:
		if cell.Kind, cell.Source = lessons.SQLCell, cell.Source[len(magic[0]):]; magic[1] != "%%sql" {
			cell.Dialect = cells.SparkDialect
		}
	case inSQL:
		cell.Kind = lessons.SQLCell
	}
	return cell
}
