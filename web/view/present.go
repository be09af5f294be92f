package view

import (
	"context"
	"net/url"
	"slices"

	"github.com/windownotebook/window-notebook/lessons"
)

// PresentURL is the path of a lesson's presenter view.
func PresentURL(lesson *lessons.Lesson) string { return "/present/" + url.PathEscape(lesson.ID) }

func mayPresent(ctx context.Context) bool {
	role := RoleOf(ctx)
	return !role.InClass || role.Instructor
}

func cellName(lesson *lessons.Lesson, cell *lessons.Cell) string {
	return "Cell " + number(slices.Index(lesson.Cells(), cell)+1)
}

// stepKind names what a step holds, in a list of steps.
func stepKind(step lessons.Step) string {
	switch cell := step.Cell(); {
	case step.Exercise() != nil:
		return "Exercise"
	case step.Recap:
		return "Its result"
	case cell != nil && len(cell.Predictions) > 0:
		return "Prediction"
	case cell != nil:
		return "Cell"
	case slices.ContainsFunc(step.Blocks, func(block lessons.Block) bool { return block.Table != nil }):
		return "Table"
	}
	return "Text"
}

// presenterKeys is the list that ? shows. static/js/present-keys.js binds them.
var presenterKeys = []struct {
	keys []string
	does string
}{
	{[]string{"PgDn", "→", "Space"}, "Scroll, reveal, then go on"},
	{[]string{"PgUp", "←"}, "Go back"},
	{[]string{"G"}, "Go to a step"},
	{[]string{"R"}, "Reveal or hide the result"},
	{[]string{"W"}, "Pick a window value"},
	{[]string{"↓", "↑"}, "Slide its frame"},
	{[]string{"P"}, "Play the slide"},
	{[]string{"D"}, "Details of the value"},
	{[]string{"C"}, "Chart"},
	{[]string{"E"}, "Edit the code"},
	{[]string{"Esc"}, "Leave the code or value"},
	{[]string{"T"}, "The cell’s tables"},
	{[]string{"H"}, "Hint, then solution"},
	{[]string{"L"}, "SQL or PySpark"},
	{[]string{"N"}, "Speaker notes"},
	{[]string{"B", "."}, "Blank the screen"},
	{[]string{"F", "F5"}, "Full screen"},
	{[]string{"+", "−"}, "Larger or smaller type"},
}
