package room

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/windownotebook/window-notebook/lessons/grade"
)

// maxAnswers bounds the learners whom one question counts, since a new cookie makes a new learner.
const maxAnswers = MaxStreams

// ErrNotAsked refuses a guess that comes after the reveal, or for no question.
var ErrNotAsked = errors.New("the question is no longer open")

// Question is a prediction or an exercise that was put to the room.
type Question struct {
	ID         string
	Subject    Subject
	Title      string
	Prediction *Prediction // nil for an exercise
	Closed     bool        // a prediction's result was revealed
}

type question struct {
	Question
	Answers map[string]*answer // by learner
	Slips   []Slip
}

// answer is what one learner has done about a question.
type answer struct {
	Passed  bool     `json:",omitempty"`
	Slips   []int    `json:",omitempty"` // each that they have made, as an index into the question's
	Guesses []string `json:",omitempty"` // for each blank; "" if it may not be shown
}

// Slip is a named mistake, with a counterexample that holds no learner's words.
type Slip struct {
	grade.Slip
	Example  *grade.Counterexample
	Number   int `json:"-"` // its place among the question's
	Learners int `json:"-"`
}

// Tally is a question's counts, all of learners and none of attempts.
type Tally struct {
	Question
	Tried, Passed int
	Slips         []Slip    // the commonest first
	Guesses       [][]Guess // for each blank, the commonest first
}

// latest is the last question about a subject, or nil. The caller holds r.mu.
func (r *Room) latest(subject Subject) *question {
	for _, q := range slices.Backward(r.state.Questions) {
		if q.Subject == subject {
			return q
		}
	}
	return nil
}

// Ask puts a question to the room, unless one about its subject is open. It is saved before it returns.
func (r *Room) Ask(ctx context.Context, asked Question) error {
	r.mu.Lock()
	if q := r.latest(asked.Subject); q == nil || q.Closed {
		asked.ID = rand.Text()
		r.state.Questions = append(r.state.Questions, &question{Question: asked, Answers: map[string]*answer{}})
	}
	r.mu.Unlock()
	return r.save(ctx)
}

// Asked is the last question about a subject, or nil.
func (r *Room) Asked(subject Subject) *Question {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q := r.latest(subject); q != nil {
		return new(q.Question)
	}
	return nil
}

// answerOf is the learner's answer, or one that is kept nowhere if the question counts no more learners.
func (q *question) answerOf(learner string) *answer {
	a := q.Answers[learner]
	if a == nil {
		if a = new(answer); len(q.Answers) < maxAnswers {
			q.Answers[learner] = a
		}
	}
	return a
}

// Graded counts the server's grade of a learner's answer, if the exercise was put to the room. A pass stays a pass.
func (r *Room) Graded(exercise Subject, learner string, given grade.Grade) {
	r.mu.Lock()
	defer r.mu.Unlock()
	q := r.latest(exercise)
	if q == nil || q.Prediction != nil {
		return
	}
	defer r.changed()
	a := q.answerOf(learner)
	a.Passed = a.Passed || given.Passed
	if given.Slip == nil || given.Counterexample == nil {
		return
	}
	i := slices.IndexFunc(q.Slips, func(s Slip) bool { return s.Slip == *given.Slip })
	if i < 0 {
		i, q.Slips = len(q.Slips), append(q.Slips, Slip{Slip: *given.Slip, Example: neutral(given.Counterexample)})
	}
	if !slices.Contains(a.Slips, i) {
		a.Slips = append(a.Slips, i)
	}
}

// Guessed judges and counts a learner's guesses, by the names of their blanks. They replace any earlier ones.
func (r *Room) Guessed(id, learner string, guesses map[string]string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.state.Questions, func(q *question) bool { return q.ID == id && q.Prediction != nil && !q.Closed })
	if i < 0 {
		return ErrNotAsked
	}
	q := r.state.Questions[i]
	*q.answerOf(learner) = q.Prediction.judge(guesses)
	r.changed()
	return nil
}

// Tally counts the last question about a subject, or gives nil.
func (r *Room) Tally(subject Subject) *Tally {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q := r.latest(subject); q != nil {
		return new(q.tally())
	}
	return nil
}

// Tallies counts every question, in the order in which they were asked.
func (r *Room) Tallies() (all []Tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, q := range r.state.Questions {
		all = append(all, q.tally())
	}
	return all
}

// tally keeps an open prediction's guesses and passes to itself, since the desk is on the projector.
func (q *question) tally() Tally {
	t := Tally{Question: q.Question, Tried: len(q.Answers), Slips: slices.Clone(q.Slips)}
	if q.Prediction != nil && !q.Closed {
		return t
	}
	for _, a := range q.Answers {
		if a.Passed {
			t.Passed++
		}
		for _, i := range a.Slips {
			t.Slips[i].Number = i
			t.Slips[i].Learners++
		}
	}
	t.Slips = slices.DeleteFunc(t.Slips, func(s Slip) bool { return s.Learners == 0 })
	slices.SortStableFunc(t.Slips, func(a, b Slip) int { return cmp.Compare(b.Learners, a.Learners) })
	if q.Prediction != nil {
		t.Guesses = q.Prediction.count(q.Answers)
	}
	return t
}
