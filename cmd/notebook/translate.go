package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/cmd/notebook/internal/report"
)

type translateCommand struct {
	File    string        `arg:"" help:"A .sql script, a .py program in PySpark, or - for SQL on standard input."`
	Data    tableFlags    `embed:""`
	Dialect cells.Dialect `default:"duckdb" enum:"duckdb,spark" help:"Whose SQL is read or written: duckdb or spark."`
	Limits  limits        `embed:"" set:"timeout=2m" set:"memory=4GB"`
}

// Help is the longer text of "translate --help".
func (*translateCommand) Help() string {
	return `SQL becomes a PySpark program that shows each query. A PySpark program is run, and becomes a SQL script with one query for each action.
The exit status is 2 if something has no translation.

Examples:

  notebook translate query.sql --table sales=sales.csv > job.py
  notebook translate job.py | notebook run -`
}

func (c *translateCommand) Run() error {
	if strings.EqualFold(filepath.Ext(c.File), ".md") || load.FormatOf(c.File) != "" {
		return fmt.Errorf("cannot translate %s: translate takes a .sql script or a .py program", c.File)
	}
	notebook, err := readNotebook(c.File)
	if err != nil {
		return err
	}
	request := notebook.Request(notebook.Cells()[0])
	if request.Tables, err = c.Data.tables(nil, c.File, c.Limits.Memory); err != nil {
		return err
	}
	request.Dialect = c.Dialect
	source := report.Source{File: notebook.File, Line: 1, Text: request.Source}
	translate := c.toPySpark
	if request.Language == cells.PySpark {
		translate = c.toSQL
	}
	text, fault, err := translate(request)
	if err != nil {
		return err
	}
	if fault != nil {
		printer := report.NewPrinter(report.CSV, os.Stdout, os.Stderr)
		printer.Print(source, cells.Response{Results: []cells.Result{{Verdict: cells.Rejected, Error: fault}}})
		_ = printer.Close() // it wrote to standard error alone
		return inputAtFault
	}
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fmt.Errorf("cannot write the translation: %w", err)
	}
	return nil
}

func (c *translateCommand) toPySpark(request cells.Request) (string, *cells.Error, error) {
	ctx, cancel := context.WithTimeout(context.Background(), c.Limits.Timeout)
	defer cancel()
	program, fault := cells.AsPySpark(ctx, request)
	return program, fault, nil
}

func (c *translateCommand) toSQL(request cells.Request) (string, *cells.Error, error) {
	pool, err := c.Limits.startPool(1, 0)
	if err != nil {
		return "", nil, err
	}
	defer pool.Close()
	request.Script, request.Translate, request.Engine, request.Page.Size = true, true, cells.Native, 1
	response, err := pool.Run(context.Background(), request)
	if err != nil || response.Script != "" {
		return response.Script, nil, err
	}
	for _, result := range response.Results {
		if result.Error != nil {
			return "", result.Error, nil
		}
		if result.Translation != nil && result.Translation.Untranslated != nil {
			return "", result.Translation.Untranslated, nil
		}
	}
	if len(response.Results) == 0 {
		return "", nil, fmt.Errorf("%s has no action, such as show or collect, so there is no query to write", c.File)
	}
	return "", nil, fmt.Errorf("%s has more than %d actions, which is too many to translate", c.File, len(response.Results))
}
