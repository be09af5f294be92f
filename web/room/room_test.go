package room

import (
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/lessons/grade"
	"github.com/windownotebook/window-notebook/web/store"
)

func openRoom(t *testing.T, kept *store.Store, fresh bool) *Room {
	t.Helper()
	r, err := New(t.Context(), kept, slog.New(slog.DiscardHandler), fresh)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func roomStore(t *testing.T) *store.Store {
	t.Helper()
	kept, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = kept.Close() })
	return kept
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRoomOutlastsAKill(t *testing.T) {
	kept, subject := roomStore(t), Subject{"l", "e"}
	r := openRoom(t, kept, false)
	must(t, r.Ask(t.Context(), Question{Subject: subject, Title: "=1+1"}))
	must(t, r.Withhold(t.Context(), Subject{}, true))
	must(t, r.Withhold(t.Context(), subject, false))
	read := func() *Room { // as after a kill: r is not closed, and this one never writes
		again, err := New(t.Context(), kept, nil, false)
		must(t, err)
		return again
	}
	if again := read(); again.Asked(subject) == nil || again.Withholds(subject) || !again.Withholds(Subject{"l", "other"}) {
		t.Fatal("a question or the withholding was not saved at once")
	}

	slip := grade.Grade{Slip: &grade.Slip{Code: "function", Words: "Like `rank`."}, Counterexample: &grade.Counterexample{}}
	for _, given := range []grade.Grade{slip, slip, {Passed: true}, {}} {
		r.Graded(subject, "a", given)
	}
	r.Graded(subject, "b", slip)
	r.Graded(Subject{"l", "unasked"}, "b", slip)
	r.SetStage(Stage{Lesson: "l", Source: "SELECT 1"})
	for deadline := time.Now().Add(time.Minute); read().Stage().Source == ""; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the stage was never saved")
		}
	}
	again := read()
	again.isClosed = true
	again.Graded(subject, "b", slip) // still the same learner
	const want = "question,lesson,id,title,kind,count,name,detail,learners\r\n" +
		"1,l,e,'=1+1,exercise,tried,\"\",\"\",2\r\n1,l,e,'=1+1,exercise,passed,\"\",\"\",1\r\n1,l,e,'=1+1,exercise,slip,function,Like `rank`.,2\r\n"
	if got := string(again.CSV()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if openRoom(t, kept, true); read().Asked(subject) != nil || read().Withholds(Subject{}) {
		t.Error("a new class keeps the old one's state")
	}
}

func TestGuessesShowOnlyAfterTheRevealAndWithoutWords(t *testing.T) {
	r, subject := openRoom(t, roomStore(t), false), Subject{"l", "c"}
	must(t, r.Ask(t.Context(), Question{Subject: subject, Prediction: &Prediction{Blanks: []Blank{{Name: "n[1]", Value: "1200"}}, Known: []string{"Bo"}}}))
	id := r.Asked(subject).ID
	must(t, r.Guessed(id, "a", map[string]string{"n[1]": "7"}))
	for i, guess := range []string{"1,200", "1200.0", "3", "3.00", "+3", "'bo'", "null", "2024-01-31", "rude", "3 rude", "=1+1", ""} {
		must(t, r.Guessed(id, string(rune('a'+i)), map[string]string{"n[1]": guess}))
	}
	if open := r.Tally(subject); open.Tried != 12 || open.Passed != 0 || open.Guesses != nil || strings.Contains(string(r.CSV()), "1200") {
		t.Errorf("an open prediction shows %+v", open)
	}
	r.SetStage(Stage{Lesson: "l", Cell: "c", Revealed: true})
	if err := r.Guessed(id, "late", nil); !errors.Is(err, ErrNotAsked) {
		t.Errorf("a guess after the reveal gave %v", err)
	}
	want := [][]Guess{{{"3", false, 3}, {"1200", true, 2}, {"2024-01-31", false, 1}, {"Bo", false, 1}, {"NULL", false, 1}}}
	if got := r.Tally(subject); got.Tried != 12 || got.Passed != 2 || !reflect.DeepEqual(got.Guesses, want) {
		t.Errorf("got %+v", got)
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		guess, value string
		want         bool
	}{
		{"633.33", "633.3333333333334", true}, {"633.3", "633.3333333333334", false}, {".5", "0.5", true}, {"−2", "-2", true},
		{"null", "NULL", true}, {"", "NULL", false}, {"0", "NULL", false}, {"0", "", false}, {"2024-01-31", "2024-01-31 00:00:00", true},
		{"1,5", "15", false}, {"1e3", "1000", true}, {"[1,2]", "[1, 2]", true},
	} {
		if got := matches(c.guess, c.value); got != c.want {
			t.Errorf("%q for %q: %v", c.guess, c.value, got)
		}
	}
}
