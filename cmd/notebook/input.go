package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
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
	case ".csv":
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

func (c *runCommand) readTables() ([]cells.Table, error) {
	var tables []cells.Table
	for _, flag := range c.Tables {
		table, err := c.readTable(flag)
		if err == nil && slices.ContainsFunc(tables, sameName(table)) {
			err = errors.New("that name is already taken by another --table")
		}
		if err != nil {
			return nil, fmt.Errorf("--table %s: %w", flag, err)
		}
		tables = append(tables, table)
	}
	return tables, nil
}

// readTable leaves an ordinary file to the worker. A pipe or standard input only this process can read.
func (c *runCommand) readTable(flag string) (cells.Table, error) {
	name, path, _ := strings.Cut(flag, "=")
	if name == "" || path == "" {
		return cells.Table{}, errors.New("expected NAME=FILE, such as sales=sales.csv")
	}
	file, err := os.Open(path)
	if err != nil {
		return cells.Table{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return cells.Table{}, err
	}
	stdin, _ := os.Stdin.Stat()
	switch isStdin := os.SameFile(info, stdin); {
	case isStdin && c.File == "-":
		return cells.Table{}, errors.New("standard input already holds the SQL")
	case info.Mode().IsRegular() && !isStdin:
		return cells.Table{Name: name, Path: path}, nil
	}
	text, err := readText(file, c.Limits.Memory/4) // the worker holds the request, its text and the table at once
	return cells.Table{Name: name, CSV: text}, err
}

// without drops the tables that a flag replaces.
func without(tables, replacements []cells.Table) []cells.Table {
	return slices.DeleteFunc(tables, func(table cells.Table) bool { return slices.ContainsFunc(replacements, sameName(table)) })
}

func sameName(table cells.Table) func(cells.Table) bool {
	return func(other cells.Table) bool { return strings.EqualFold(table.Name, other.Name) }
}
