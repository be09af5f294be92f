package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/worker"
	"github.com/windownotebook/window-notebook/cmd/notebook/internal/report"
	"github.com/windownotebook/window-notebook/lessons"
)

type runCommand struct {
	File    string        `arg:"" help:"A .sql script, a .py program in PySpark, a .md notebook, or - for SQL on standard input."`
	Data    tableFlags    `embed:""`
	Engine  cells.Engine  `default:"both" enum:"both,native,duckdb,spark" help:"Which engines run it: both, native, duckdb, or spark for real Spark beside the native one."`
	Dialect cells.Dialect `default:"duckdb" enum:"duckdb,spark" help:"Whose SQL it is: duckdb or spark."`
	Format  report.Format `default:"table" enum:"table,csv,json" help:"How to print results: table, csv or json."`
	Explain *valueAt      `placeholder:"ROW:COLUMN" help:"Say why a window value of the last result is what it is. Rows count from 1; columns go by name."`
	Limits  limits        `embed:"" set:"timeout=2m" set:"memory=4GB"`
	Cluster cluster       `embed:""`
}

// valueAt is the value of --explain.
type valueAt cells.Ask

// UnmarshalText reads ROW:COLUMN.
func (v *valueAt) UnmarshalText(text []byte) error {
	number, name, _ := strings.Cut(string(text), ":")
	row, err := strconv.Atoi(number)
	if err != nil || row < 1 || name == "" {
		return fmt.Errorf("%q must be a row, from 1, a colon and a column's name, such as 4:total", text)
	}
	v.Row, v.Name, v.Last = row-1, name, true
	return nil
}

// Help is the longer text of "run --help".
func (*runCommand) Help() string {
	return `The exit status is 0 if all is well, 1 if the engines differ or a tie could not be proved, and 2 if the code, a file or a flag is at fault.

Examples:

  notebook run query.sql --table sales=sales.csv
  notebook run query.sql --table sales=sales.csv --format csv > result.csv
  notebook run query.sql --table sales=sales.csv --explain 4:total
  notebook run job.py
  notebook run job.py --engine spark --spark sc://localhost:15002
  echo 'SELECT 1 / 3' | notebook run - --engine duckdb --format json`
}

func (c *runCommand) Run(line *kong.Context) error {
	notebook, err := readNotebook(c.File)
	if err != nil {
		return err
	}
	tables, err := c.Data.tables(lessons.Inputs(notebook.Tables()), c.File, c.Limits.Memory)
	if err != nil {
		return err
	}
	pool, err := c.startPool(line)
	if err != nil {
		return err
	}
	defer pool.Close()
	printer := report.NewPrinter(c.Format, os.Stdout, os.Stderr)
	status := allWell
	for i, cell := range notebook.Cells() {
		request := notebook.Request(cell)
		request.Tables = tables
		// What a program shows is in what it prints, so only JSON needs its rows.
		request.Engine, request.Page.All = c.Engine, cell.Language != cells.PySpark || c.Format == report.JSON
		request.Page.Packed, request.Page.Once = request.Page.All, request.Page.All && c.Format != report.JSON
		if request.Script = strings.EqualFold(filepath.Ext(c.File), ".py"); c.Dialect == cells.SparkDialect {
			request.Dialect = c.Dialect
			for above := range request.Above {
				request.Above[above].Dialect = c.Dialect
			}
		}
		if c.Explain != nil && i == len(notebook.Cells())-1 {
			request.Ask = (*cells.Ask)(c.Explain)
		}
		response, err := runInterruptibly(pool, request)
		if err != nil {
			return err
		}
		if len(tables) == 0 {
			hintAtTableFlag(response)
		}
		printer.Print(report.Source{File: notebook.File, Line: cell.Line, Text: cell.Source, IsProgram: cell.Language == cells.PySpark}, response)
		if request.Ask != nil && len(response.Results) == 0 {
			return errors.New("--explain needs a query, and there is none")
		}
		for _, result := range response.Results {
			status = max(status, statusOf(result, cell))
		}
	}
	if err := printer.Close(); err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return status
}

func (c *runCommand) startPool(line *kong.Context) (*worker.Pool, error) {
	if c.Engine != cells.Spark {
		return c.Limits.startPool(1, 0)
	}
	pool, _, err := c.Cluster.startPool(line, c.Limits, 1, 0)
	return pool, err
}

// runInterruptibly turns Ctrl+C into a stop for a cell on Spark, whose job would outlive this program.
func runInterruptibly(pool *worker.Pool, request cells.Request) (cells.Response, error) {
	ctx, erase := showingProgress(context.Background())
	defer erase()
	if request.UsesSpark() {
		var stopTrapping func()
		ctx, stopTrapping = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stopTrapping()
	}
	response, err := pool.Run(ctx, request)
	if ctx.Err() != nil {
		return response, errors.New("the cell was stopped")
	}
	return response, err
}

func hintAtTableFlag(response cells.Response) {
	for _, result := range response.Results {
		if err := result.Error; err != nil && err.Code == "unknown-table" && err.Hint == "" {
			err.Hint = "Give a file as a table with --table NAME=FILE."
		}
	}
}

func statusOf(result cells.Result, cell *lessons.Cell) exitStatus {
	switch {
	case result.Unanswered != nil, result.Spark != nil && result.Spark.Error != nil && result.Spark.Error.Code == cells.CodeNoCluster:
		return inputAtFault
	case result.Verdict.IsDoubtful():
		return enginesDiffer
	case result.Verdict == cells.Rejected && cell.Expect != lessons.Fails:
		return inputAtFault
	}
	return allWell
}
