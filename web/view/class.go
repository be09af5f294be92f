package view

import (
	"context"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/lessons/grade"
	"github.com/windownotebook/window-notebook/web/room"
)

// ClassURL is the path of the page that follows the instructor.
const ClassURL = "/class"

// Desk is what the instructor's bar shows.
type Desk struct {
	Followers             int
	Askable               string      // the words of the button that puts the step to the room, if it can be
	Tally                 *room.Tally // of the step's question
	Exercise              room.Subject
	Withheld, AllWithheld bool
}

var guessWords = map[bool]string{true: "right:", false: "wrong:"}

var slipNames = map[string]string{
	"no-partition": "No PARTITION BY", "no-order": "No ORDER BY", "no-tie-break": "No tie-break",
	"direction": "Wrong direction", "null-order": "NULLs at the wrong end", "default-frame": "Default frame",
	"rows-for-range": "ROWS frame", "range-for-rows": "RANGE frame", "off-by-one": "Off by one", "respects-nulls": "No IGNORE NULLS",
	"boundary": "Boundary", "no-condition": "Condition left out", "typed-in": "Typed-in rows", "row-order": "Row order", "tie-order": "Open tie",
}

func slipName(slip grade.Slip) string {
	if pieces := splitCode(slip.Words); slip.Code == "function" && len(pieces) > 1 {
		return "Behaves like " + pieces[1] // the function, since one exercise can have several such slips
	}
	if name, ok := slipNames[slip.Code]; ok {
		return name
	}
	return slip.Code
}

// commonest is as many of a sorted list as the desk has room for.
func commonest[T any](sorted []T) []T { return sorted[:min(len(sorted), 4)] }

// joinAddress is the least that must be typed to reach the form for the code.
func (s Site) joinAddress() string {
	return strings.TrimPrefix(strings.TrimSuffix(s.JoinURL, "/"+s.JoinCode), "http://")
}

// ownForm is a learner's copy of a lesson's cell, away from the cells above it. It has no result, which could be the answer to a prediction.
func ownForm(lesson *lessons.Lesson, form *lessons.Cell) cellView {
	request := lesson.Request(form)
	return cellView{
		Cell: request.Cell(), above: request.Above, name: "Your cell",
		id: string(form.Language) + "-" + form.ID, url: cellURL(LessonURL(lesson), form.ID),
	}
}

func stepPlace(lesson *lessons.Lesson, step lessons.Step) string {
	at := slices.IndexFunc(lesson.Steps(), func(other lessons.Step) bool { return other.ID == step.ID })
	return "Step " + number(at+1) + " of " + number(len(lesson.Steps()))
}

// Predict makes a question of a run's values, or gives nil if the run has none of them.
func Predict(ctx context.Context, lesson *lessons.Lesson, run Run, predictions []lessons.Prediction) (*room.Prediction, error) {
	guesses := guessesOf(run, predictions)
	if guesses == nil {
		return nil, nil
	}
	p := &room.Prediction{Source: run.Source, Known: room.ValuesOf(run.Results[len(run.Results)-1].Native.Rows)}
	for _, t := range lesson.Tables() {
		for _, row := range t.Rows[:min(len(t.Rows), cells.MaxPageSize)] {
			p.Known = append(p.Known, row...)
		}
	}
	slices.Sort(p.Known)
	p.Known = slices.Compact(p.Known)
	for _, g := range guesses {
		p.Blanks = append(p.Blanks, room.Blank{Name: g.name(), Place: g.place(), Value: g.value})
	}
	var err error
	if p.Form, err = HTML(ctx, blankedResult(run, guesses)); err == nil {
		p.Key, err = HTML(ctx, guessList(guesses))
	}
	return p, err
}

// HTML draws a component as text.
func HTML(ctx context.Context, component templ.Component) (string, error) {
	html, err := templ.ToGoHTML(ctx, component)
	return string(html), err
}
