package lessons

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/windownotebook/window-notebook/cells"
)

// Exercise is a question whose answer is graded.
type Exercise struct {
	ID    string // unique among the lesson's cells and exercises
	Title string
	Line  int
	Task  string // safe HTML, as are Hints and Reasoning

	Markdown string // the heading and the task as written

	// Nothing below may reach a page before the learner asks for it, except Starters and Rules.
	Hints     []string
	Reasoning string
	Solutions map[cells.Language]Code
	Starters  map[cells.Language]Code
	Samples   []Sample // further answers, with which notebook check tests the grading

	Ordered    bool     // the order of the rows counts
	Named      bool     // the names of the columns count
	Equivalent []string // the slips that do not change this solution's result
	Rules      map[string]Rules
}

// Code is the text of a fenced block, and the line on which it starts.
type Code struct {
	Language cells.Language
	Source   string
	Line     int
}

// Sample is an answer that is known to be right or wrong.
type Sample struct {
	Code
	Right bool
	Slip  string // of a wrong one, the slip that must be named; may be empty
}

// Exercises lists the lesson's exercises in reading order.
func (l *Lesson) Exercises() []*Exercise {
	var all []*Exercise
	for _, block := range l.Blocks {
		if block.Exercise != nil {
			all = append(all, block.Exercise)
		}
	}
	return all
}

// Exercise finds an exercise by its id, or returns nil.
func (l *Lesson) Exercise(id string) *Exercise {
	for _, exercise := range l.Exercises() {
		if exercise.ID == id {
			return exercise
		}
	}
	return nil
}

// prelude is what stands above an answer in PySpark.
const prelude = "from pyspark.sql import Window, functions as F"

// AboveAnswer lists the cells that an answer in a language runs after.
func AboveAnswer(language cells.Language) []cells.Cell {
	if language != cells.PySpark {
		return nil
	}
	return []cells.Cell{{Language: cells.PySpark, Source: prelude}}
}

// Standalone is an answer with what it runs after, as one cell of a notebook.
func Standalone(answer cells.Cell) string {
	var text string
	for _, above := range AboveAnswer(answer.Language) {
		text += above.Source + "\n\n"
	}
	return text + answer.Source
}

// AnswerRequest is the run of an answer. It has the lesson's tables, and nothing that the lesson's cells make.
func (l *Lesson) AnswerRequest(answer cells.Cell) cells.Request {
	return cells.Request{
		Tables: Inputs(l.Tables()), Above: AboveAnswer(answer.Language),
		Language: answer.Language, Dialect: answer.Dialect, Source: answer.Source,
	}
}

// addExercise takes a heading with an exercise comment under it, and all up to the next heading. It gives the last node taken, or nil.
func (p *lessonParser) addExercise(heading ast.Node) (last ast.Node) {
	settings, isExercise := p.comment(heading.NextSibling(), "exercise")
	if !isExercise || heading.Kind() != ast.KindHeading {
		return nil
	}
	last = heading.NextSibling()
	e := &Exercise{Title: p.words(heading), Line: p.line(last), Solutions: map[cells.Language]Code{}, Starters: map[cells.Language]Code{}, Rules: maps.Clone(p.rules)}
	e.Markdown = string(p.written(heading)) + "\n"
	p.setExercise(e, strings.Fields(strings.Join(settings, " ")))
	p.addBlock(Block{Exercise: e})
	for node := last.NextSibling(); node != nil && node.Kind() != ast.KindHeading; node = node.NextSibling() {
		last = node
		p.addToExercise(e, node)
	}
	if _, solved := e.Solutions[cells.SQL]; !solved || e.Task == "" {
		p.faultf(e.Line, "An exercise needs a task in words, and then a block that starts with ```sql solution.")
	}
	return last
}

func (p *lessonParser) setExercise(e *Exercise, settings []string) {
	for _, setting := range settings {
		switch key, value, _ := strings.Cut(setting, "="); {
		case key == "id" && idPattern.MatchString(value):
			e.ID = value
		case key == "equivalent" && value != "":
			e.Equivalent = strings.Split(value, ",")
		case setting == "ordered":
			e.Ordered = true
		case setting == "named":
			e.Named = true
		default:
			p.faultf(e.Line, "%q is not a setting. An exercise takes id=NAME, ordered, named and equivalent=SLIP,SLIP.", setting)
		}
	}
	if e.ID == "" || p.ids[e.ID] {
		p.faultf(e.Line, "Give this exercise an id=NAME that no cell or other exercise of the lesson has.")
	}
	p.ids[e.ID] = true
}

func (p *lessonParser) addToExercise(e *Exercise, node ast.Node) {
	if p.addNotes(node) || p.addRules(node, e.Rules) {
		return
	}
	if fence, ok := node.(*ast.FencedCodeBlock); ok && fence.Info != nil && p.addAnswer(e, fence) {
		return
	}
	switch {
	case node.Kind() == ast.KindBlockquote && strings.HasPrefix(p.words(node), "Hint."):
		if lead := node.FirstChild().FirstChild(); lead.Kind() == ast.KindEmphasis {
			lead.Parent().RemoveChild(lead.Parent(), lead)
		}
		hint := ""
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			hint += p.html(child)
		}
		e.Hints = append(e.Hints, hint)
	case len(e.Solutions) > 0:
		e.Reasoning += p.html(node)
	default:
		e.Task += p.html(node)
		e.Markdown += string(p.written(node))
	}
}

// addAnswer takes a solution, a starter or a sample.
func (p *lessonParser) addAnswer(e *Exercise, fence *ast.FencedCodeBlock) bool {
	words := strings.Fields(string(fence.Info.Value(p.source)))
	language, isCode := fenceLanguages[strings.ToLower(words[0])]
	if !isCode || slices.Contains(words, "static") {
		return false
	}
	code := Code{language, strings.TrimRight(string(fence.Lines().Value(p.source)), "\n"), p.line(fence) + 1}
	role, slip, _ := strings.Cut(strings.Join(words[1:], " "), "=")
	switch into := map[string]map[cells.Language]Code{"solution": e.Solutions, "starter": e.Starters}[role]; {
	case into != nil && into[language] == (Code{}):
		into[language] = code
	case role == "right" || role == "wrong":
		e.Samples = append(e.Samples, Sample{code, role == "right", slip})
	default:
		p.faultf(p.line(fence), "In an exercise, a block is marked solution or starter (one of each in each language), right, wrong, wrong=SLIP or static.")
	}
	return true
}
