// Notebook serves lessons on SQL window functions, and runs SQL on two engines to compare their answers.
// docs/command.md describes it.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/mattn/go-colorable"

	"github.com/windownotebook/window-notebook/cmd/notebook/internal/report"
)

const description = `Learn window functions in a notebook that runs each query on two engines, a native Go one and DuckDB, and compares their answers.

` + serveExamples + `
  notebook run query.sql --table t=data.csv   cross-check a query on a file
  echo 'SELECT 42' | notebook run -           read SQL from standard input
  notebook check                              test every cell of the course`

const serveExamples = `Examples:

  notebook                                    serve the lessons
  notebook --addr 127.0.0.1:9000              serve them on another port
  notebook --class                            teach a room from this machine
  notebook --lessons my-course                serve a course of your own
  notebook --timeout 1m --memory 8GB          allow heavier cells
  notebook --spark sc://localhost:15002       run cells on real Spark too`

// Help is the longer text of "serve --help".
func (*serveCommand) Help() string { return serveExamples }

type commandLine struct {
	Serve     serveCommand     `cmd:"" default:"withargs" help:"Serve the lessons to a browser. This is the default."`
	Run       runCommand       `cmd:"" help:"Run a SQL script, a PySpark program or a Markdown notebook, and compare the engines."`
	Translate translateCommand `cmd:"" help:"Write SQL as PySpark, or PySpark as SQL."`
	Export    exportCommand    `cmd:"" help:"Write a notebook as an HTML page, a Jupyter notebook or Markdown."`
	Check     checkCommand     `cmd:"" help:"Run every cell of a course on both engines, and test the numbers that it quotes."`
	Worker    workerCommand    `cmd:"" hidden:""`
	Version   kong.VersionFlag `help:"Print the versions of the program and of both engines."`
}

// exitStatus ends the program with a status, once the command has itself said why.
type exitStatus int

// The exit statuses.
const (
	allWell       exitStatus = 0
	enginesDiffer exitStatus = 1
	inputAtFault  exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	err := execute(os.Args[1:])
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "notebook:", report.PrintableLines(err.Error()))
		os.Exit(int(inputAtFault))
	}
}

func execute(args []string) error {
	defer colorable.EnableColorsStdout(nil)() // a Windows console must be told to obey the colours of the QR code
	parser, err := kong.New(&commandLine{}, kong.Name("notebook"), kong.Description(description),
		kong.Groups{"files": "How files are read (for every table, or for one as in --sheet sales:Q1):"},
		kong.Vars{"version": versions()})
	if err != nil {
		return err
	}
	if len(args) > 0 && (args[0] == "help" || args[0] == "version") { // as git and go have them
		args = slices.Concat(args[1:], []string{"--" + args[0]})
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, advice(parser.Model, args))
	}
	return command.Run()
}

// advice follows the complaint about a command line. Only a command's own help lists its flags.
func advice(program *kong.Application, args []string) string {
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	switch {
	case slices.ContainsFunc(program.Children, func(command *kong.Node) bool { return command.Name == first }):
		return "See notebook " + first + " --help"
	case strings.HasPrefix(first, "-"):
		return "See notebook serve --help, or notebook --help for the other commands"
	case slices.Contains([]string{".sql", ".py", ".md"}, strings.ToLower(filepath.Ext(first))):
		return "To run it: notebook run " + first
	}
	return "See notebook --help"
}
