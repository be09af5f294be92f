package room

import (
	"strconv"

	"github.com/windownotebook/window-notebook/cells/download"
	"github.com/windownotebook/window-notebook/engine/table"
)

// CSV gives every question's counts, one count to a row.
func (r *Room) CSV() []byte {
	names := []string{"question", "lesson", "id", "title", "kind", "count", "name", "detail", "learners"}
	texts := make([][]string, len(names))
	for i, t := range r.Tallies() {
		kind := "exercise"
		if t.Prediction != nil {
			kind = "prediction"
		}
		add := func(count, name, detail string, learners int) {
			for column, value := range []string{strconv.Itoa(i + 1), t.Subject.Lesson, t.Subject.ID, t.Title, kind, count, name, detail, strconv.Itoa(learners)} {
				texts[column] = append(texts[column], value)
			}
		}
		add("tried", "", "", t.Tried)
		if t.Prediction == nil || t.Closed {
			add("passed", "", "", t.Passed)
		}
		for _, slip := range t.Slips {
			add("slip", slip.Code, slip.Words, slip.Learners)
		}
		for blank, guesses := range t.Guesses {
			for _, guess := range guesses {
				add(map[bool]string{true: "right guess", false: "wrong guess"}[guess.Right], t.Prediction.Blanks[blank].Name, guess.Value, guess.Learners)
			}
		}
	}
	results := &table.Table{Names: names}
	for _, text := range texts {
		results.Columns = append(results.Columns, table.New(table.Varchar.Type(), text, nil))
	}
	return download.CSV(results)
}
