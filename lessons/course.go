// Package lessons holds the course, as embedded Markdown and CSV, and its loader.
// docs/lessons.md describes the format.
package lessons

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
)

//go:embed course
var embedded embed.FS

// Builtin is the course that ships inside the program.
func Builtin() fs.FS {
	course, err := fs.Sub(embedded, "course")
	if err != nil {
		panic(err) // only an invalid path fails, and this one is a constant
	}
	return course
}

// Course is a parsed course. Nothing changes it after Load, so goroutines may share it.
type Course struct {
	Title string
	Intro string // safe HTML: what the contents say before the first part
	Parts []Part
}

// Part is a titled run of lessons.
type Part struct {
	Title   string
	Lessons []*Lesson
}

// Lesson is one Markdown file.
type Lesson struct {
	ID      string // the file's name without folder or extension; fit for a URL
	File    string // the path within the course
	Title   string
	Summary string // plain text: what the contents say after the link
	Blocks  []Block

	steps []Step
}

// Block is one part of a lesson. It is prose, a table, a cell or an exercise.
type Block struct {
	Prose    string       // safe HTML
	Markdown NotebookCell // the prose as written
	Table    *Table
	Cell     *Cell
	Exercise *Exercise
}

// Table is a data file that every cell of its lesson can query.
type Table struct {
	Name    string // the file's name without folder or extension
	File    string // the file's name without folder
	Content string // the file's bytes, whatever its format
	Options load.Options
	Columns []string
	Rows    [][]string // as read; an empty field is NULL
}

// Cell is a piece of code that a learner can edit and run.
type Cell struct {
	ID          string // unique in its lesson and fit for a URL; learners' edits are kept under it
	Unnamed     bool   // the source gave no id, so ID is made from the cell's position
	Language    cells.Language
	Dialect     cells.Dialect // of SQL; empty means DuckDB's
	Source      string
	Line        int // of the first line of Source, in the lesson's file
	Expect      Outcome
	Warnings    []string // the codes of the warnings that the cell is meant to raise
	Assertions  []Assertion
	Predictions []Prediction

	PySpark *Cell // the PySpark form of a SQL cell, under the same id, or nil
	Differs bool  // a PySpark form that is meant to give other rows than the SQL
}

// Form is the cell as it is written in a language. A cell of one form is that form in every language.
func (c *Cell) Form(language cells.Language) *Cell {
	if language == cells.PySpark && c.PySpark != nil {
		return c.PySpark
	}
	return c
}

// Forms lists the cell, and then its PySpark form if it has one.
func (c *Cell) Forms() []*Cell {
	if c.PySpark == nil {
		return []*Cell{c}
	}
	return []*Cell{c, c.PySpark}
}

// Outcome is how a cell is meant to end.
type Outcome string

// The outcomes that a cell can declare.
const (
	Agrees Outcome = ""       // both engines give the same result
	Ties   Outcome = "ties"   // tie order decides some value, so the engines may part ways
	Fails  Outcome = "error"  // both engines refuse it
	Single Outcome = "single" // DuckDB cannot run it, as with a Python UDF
)

// Lessons lists every lesson in reading order.
func (c *Course) Lessons() []*Lesson {
	var all []*Lesson
	for _, part := range c.Parts {
		all = append(all, part.Lessons...)
	}
	return all
}

// Lesson finds a lesson by its id, or returns nil.
func (c *Course) Lesson(id string) *Lesson {
	for _, lesson := range c.Lessons() {
		if lesson.ID == id {
			return lesson
		}
	}
	return nil
}

// Tables lists the lesson's tables in reading order.
func (l *Lesson) Tables() []*Table {
	var all []*Table
	for _, block := range l.Blocks {
		if block.Table != nil {
			all = append(all, block.Table)
		}
	}
	return all
}

// Cells lists the lesson's cells in reading order. One that has two forms is listed once, as SQL.
func (l *Lesson) Cells() []*Cell {
	var all []*Cell
	for _, block := range l.Blocks {
		if block.Cell != nil {
			all = append(all, block.Cell)
		}
	}
	return all
}

// Cell finds a cell by its id, or returns nil.
func (l *Lesson) Cell(id string) *Cell {
	for _, cell := range l.Cells() {
		if cell.ID == id {
			return cell
		}
	}
	return nil
}

// Fault is something wrong with a course, and its place.
type Fault struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (f Fault) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// Faults is the error of Load and LoadLesson: every fault found, not only the first.
type Faults []Fault

func (faults Faults) Error() string {
	lines := make([]string, len(faults))
	for i, fault := range faults {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "\n")
}
