package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/windownotebook/window-notebook/cmd/notebook/internal/report"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/lessons/grade"
)

type checkCommand struct {
	Dir    string        `arg:"" optional:"" help:"A folder that holds a course. The default is the built-in one."`
	Format report.Format `default:"text" enum:"text,json" help:"How to print the findings: text or json."`
	Limits limits        `embed:"" set:"timeout=10s" set:"memory=2GB"`
}

// Help is the longer text of "check --help".
func (*checkCommand) Help() string {
	return `The exit status is 0 if all is well, 1 if every failure is the engines differing, and 2 if there is any other.

Examples:

  notebook check
  notebook check my-course --format json`
}

func (c *checkCommand) Run() error {
	course := lessons.Builtin()
	if c.Dir != "" {
		course = os.DirFS(c.Dir)
	}
	pool, err := c.Limits.startPool(1, 0)
	if err != nil {
		return err
	}
	defer pool.Close()
	findings, err := grade.Check(context.Background(), course, pool)
	if err != nil {
		return err
	}
	for i, failure := range findings.Failures {
		findings.Failures[i].File = filepath.Join(c.Dir, failure.File)
	}
	if err := c.print(findings); err != nil {
		return err
	}
	switch len(findings.Failures) {
	case 0:
		return allWell
	case findings.Disagreements:
		return enginesDiffer
	}
	return inputAtFault
}

func (c *checkCommand) print(findings grade.Findings) error {
	if c.Format == report.JSON {
		return json.NewEncoder(os.Stdout).Encode(findings)
	}
	for _, failure := range findings.Failures {
		fmt.Println(report.PrintableLines(failure.String()))
	}
	_, err := fmt.Printf("Checked %s, %s, %s and %s: %s.\n", phrase.Count(findings.Lessons, "lesson"),
		phrase.Count(findings.Cells, "cell"), phrase.Count(findings.Assertions, "assertion"), phrase.Count(findings.Exercises, "exercise"),
		phrase.Count(len(findings.Failures), "failure"))
	return err
}
