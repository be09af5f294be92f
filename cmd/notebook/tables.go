package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-isatty"

	"github.com/windownotebook/window-notebook/cells"
)

// tableFlags name the data files of a command, and correct how they are read.
type tableFlags struct {
	Tables    []string `name:"table" sep:"none" placeholder:"NAME=FILE" help:"Load a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file as a table. Repeat it for more tables."`
	Separator []string `group:"files" sep:"none" placeholder:"CHAR|tab" help:"What stands between the values of a line."`
	Header    []string `group:"files" sep:"none" placeholder:"LINE|none" help:"The line that names the columns, from 1."`
	Encoding  []string `group:"files" sep:"none" placeholder:"NAME" help:"The encoding of text that is not Unicode, such as windows-1251 or gbk."`
	Sheet     []string `group:"files" sep:"none" placeholder:"NAME" help:"The sheet of a workbook, or the key of a JSON object that holds the rows."`
	Dates     []string `group:"files" sep:"none" placeholder:"dmy|mdy" help:"Whether 01/02/2024 has the day or the month first."`
	Decimal   []string `group:"files" sep:"none" placeholder:"point|comma" help:"Which mark starts the fraction in 1.234 or 1,234."`
	Ragged    []string `group:"files" sep:"none" placeholder:"keep|drop" help:"Fill rows that are too short with NULL, or leave out rows that are too short or too long."`
	Totals    []string `group:"files" sep:"none" placeholder:"keep|drop" help:"Whether a last row of totals counts as a row."`
	Type      []string `group:"files" sep:"none" placeholder:"COLUMN=TYPE" help:"Read a column as text, number, double, date, timestamp or boolean."`
	Text      []string `group:"files" sep:"none" placeholder:"COLUMN" help:"Short for --type COLUMN=text."`
}

// tables gives a notebook's own tables, unless a flag replaces them, and those of the flags, all corrected.
func (f *tableFlags) tables(own []cells.Table, script string, memory byteSize) ([]cells.Table, error) {
	var given []cells.Table
	for _, flag := range f.Tables {
		table, err := readTable(flag, script, memory)
		if err == nil && slices.ContainsFunc(given, named(table.Name)) {
			err = errors.New("that name is already taken by another --table")
		}
		if err != nil {
			return nil, fmt.Errorf("--table %s: %w", flag, err)
		}
		given, own = append(given, table), slices.DeleteFunc(own, named(table.Name))
	}
	tables := slices.Concat(own, given)
	return tables, f.correct(tables)
}

// correct applies each flag to every table or, if its value starts with TABLE:, to that one.
func (f *tableFlags) correct(tables []cells.Table) error {
	types := slices.Clone(f.Type)
	for _, column := range f.Text {
		types = append(types, column+"=text")
	}
	for _, flag := range []struct {
		option string
		values []string
	}{
		{"separator", f.Separator}, {"header", f.Header}, {"encoding", f.Encoding}, {"sheet", f.Sheet}, {"dates", f.Dates},
		{"decimal", f.Decimal}, {"ragged", f.Ragged}, {"totals", f.Totals}, {"type", types},
	} {
		for _, value := range flag.values {
			targets := tables
			if name, rest, found := strings.Cut(value, ":"); found {
				if at := slices.IndexFunc(tables, named(name)); at >= 0 {
					targets, value = tables[at:at+1], rest
				}
			}
			if len(targets) == 0 {
				return fmt.Errorf("--%s corrects how a file is read, but there is no --table", flag.option)
			}
			for i := range targets {
				var err error
				if targets[i].Options, err = targets[i].Options.With(flag.option, value); err != nil {
					return fmt.Errorf("--%s: %w", flag.option, err)
				}
			}
		}
	}
	return nil
}

func named(name string) func(cells.Table) bool {
	return func(table cells.Table) bool { return strings.EqualFold(table.Name, name) }
}

// readTable leaves an ordinary file to the worker. A pipe or standard input only this process can read.
func readTable(flag, script string, memory byteSize) (cells.Table, error) {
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
	case isStdin && script == "-":
		return cells.Table{}, errors.New("standard input already holds the SQL")
	case info.Mode().IsRegular() && !isStdin:
		return cells.Table{Name: name, Path: path}, nil
	}
	limit := int64(memory / 4) // the worker holds the request, the file and the table at once
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		err = fmt.Errorf("%s is longer than the limit of %s", path, humanize.Bytes(uint64(limit)))
	}
	return cells.Table{Name: name, File: path, Data: data}, err
}

// showingProgress has a terminal show how far a long read has come, on a line that is erased at its end.
func showingProgress(ctx context.Context) (_ context.Context, erase func()) {
	const quick = 300 * time.Millisecond
	if !isatty.IsTerminal(os.Stderr.Fd()) {
		return ctx, func() {}
	}
	start, width := time.Now(), 0
	show := func(line string) {
		if width = max(width, len(line)); width > 0 {
			fmt.Fprintf(os.Stderr, "%-*s\r", width, line)
		}
	}
	return cells.WithProgress(ctx, func(p cells.Progress) {
		if p.Done == 1 {
			show("")
		} else if time.Since(start) > quick {
			show(fmt.Sprintf("%s: %.0f%%", activityOf(p), 100*p.Done))
		}
	}), func() { show("") }
}

func activityOf(p cells.Progress) string {
	switch {
	case !p.OnSpark:
		return fmt.Sprintf("Reading %.40q", p.Table)
	case p.Table != "":
		return fmt.Sprintf("Sending %.40q to Spark", p.Table)
	}
	return "Running on Spark"
}
