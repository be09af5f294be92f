package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/lessons"
)

const maxScriptBytes = 64 * humanize.MByte

// readNotebook reads the file that run was given. A script is a notebook of one cell.
func readNotebook(file string) (*lessons.Lesson, error) {
	language := cells.SQL
	switch strings.ToLower(filepath.Ext(file)) {
	case ".py":
		language = cells.PySpark
	case ".md":
		return readMarkdown(file)
	}
	if load.FormatOf(file) != "" {
		return nil, fmt.Errorf("cannot run %s: run takes a .sql script, a .py program or a .md notebook, and data comes in by --table NAME=FILE", file)
	}
	source, name := os.Stdin, "<stdin>"
	if file != "-" {
		var err error
		if source, err = os.Open(file); err != nil {
			return nil, err
		}
		defer source.Close()
		name = file
	}
	text, err := readText(source, maxScriptBytes)
	if err != nil {
		return nil, err
	}
	cell := &lessons.Cell{Language: language, Source: text, Line: 1}
	return &lessons.Lesson{File: name, Blocks: []lessons.Block{{Cell: cell}}}, nil
}

func readMarkdown(file string) (*lessons.Lesson, error) {
	notebook, err := lessons.LoadLesson(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	if err != nil {
		return nil, err
	}
	if len(notebook.Cells()) == 0 {
		return nil, fmt.Errorf("%s has no cell to run: a cell is a fenced block that starts with ```sql or ```python", file)
	}
	notebook.File = file
	return notebook, nil
}

func readText(file *os.File, limit byteSize) (string, error) {
	content, err := io.ReadAll(io.LimitReader(load.Decode(file), int64(limit)+1))
	switch {
	case err != nil:
		return "", err
	case byteSize(len(content)) > limit:
		return "", fmt.Errorf("%s is longer than the limit of %s", file.Name(), humanize.Bytes(uint64(limit)))
	case !utf8.Valid(content):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", file.Name())
	}
	return string(content), nil
}
