package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strconv"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

const (
	keystroke        = 250 * time.Millisecond
	keystrokesToStep = 20
	// endless keeps every core busy, and holds little.
	endless = "SELECT sum(hash(i)) FROM range(1000000000000) AS t(i)"
)

var (
	verdicts = regexp.MustCompile(`data-verdict="\w+"`)
	typedAt  = regexp.MustCompile(`typed at (\d+)`)
)

// cell is one form of a cell of the course.
type cell struct {
	lesson, step, id string
	request          cells.Request
	verdicts         string // as it gave them before the class came
}

func (c cell) path() string { return "/lessons/" + c.lesson + "/cells/" + c.id }

// edited is the cell's text with a remark, which no cache has seen.
func (c cell) edited(remark string) string {
	if c.request.Language == cells.PySpark {
		return "# " + remark + "\n" + c.request.Source
	}
	return "-- " + remark + "\n" + c.request.Source
}

// run asks as a lesson's page does.
func (c cell) run(ctx context.Context, v *visitor, source string) (string, error) {
	page, err := v.exchange(ctx, c.path(), map[string]any{
		"language": c.request.Language, "dialect": c.request.Dialect, "source": source, "above": c.request.Above, "extras": cells.QuickExtras,
	})
	return fmt.Sprintf("%s", verdicts.FindAll(page, -1)), err
}

type class struct {
	instructor *visitor
	cells      []cell
	tally      tally
}

func newClass(ctx context.Context, s *server, course *lessons.Course) (c *class, err error) {
	c = &class{}
	if c.instructor, err = arrive(ctx, s.instructorLink); err != nil {
		return nil, err
	}
	for _, lesson := range course.Lessons() {
		seen := map[*lessons.Cell]bool{nil: true} // a cell may stay for several steps
		for _, step := range lesson.Steps() {
			if seen[step.Cell()] {
				continue
			}
			seen[step.Cell()] = true
			for _, form := range step.Cell().Forms() {
				next := cell{lesson: lesson.ID, step: step.ID, id: step.Cell().ID, request: lesson.Request(form)}
				if next.verdicts, err = next.run(ctx, c.instructor, form.Source); err != nil {
					return nil, err
				}
				c.cells = append(c.cells, next)
			}
		}
	}
	return c, nil
}

// teach types into one cell after another, with its result shown.
func (c *class) teach(ctx context.Context) {
	for key := 0; sleep(ctx, keystroke); key++ {
		shown, start := c.cells[key/keystrokesToStep%len(c.cells)], time.Now()
		_, err := c.instructor.exchange(ctx, "/api/class/stage", map[string]any{
			"lesson": shown.lesson, "step": shown.step, "cell": shown.id, "language": shown.request.Language, "dialect": shown.request.Dialect,
			"source": shown.edited(fmt.Sprint("typed at ", start.UnixMicro())), "ran": shown.request.Source, "above": shown.request.Above, "revealed": true,
		})
		c.tally.add(ctx, "the instructor's edit", start, err)
	}
}

func (c *class) follow(ctx context.Context, v *visitor) {
	const what = "an edit to a follower"
	opened := time.Now()
	events, err := v.open(ctx, "/api/class/events", nil)
	if err == nil {
		defer events.Close()
		lines := bufio.NewScanner(events)
		for lines.Buffer(nil, 16<<20); lines.Scan(); {
			if found := typedAt.FindSubmatch(lines.Bytes()); found != nil {
				if micros, _ := strconv.ParseInt(string(found[1]), 10, 64); micros > opened.UnixMicro() {
					c.tally.add(ctx, what, time.UnixMicro(micros), nil)
				}
			}
		}
		err = errors.Join(io.EOF, lines.Err())
	}
	if ctx.Err() == nil {
		c.tally.add(ctx, what, opened, err)
	}
}

// work times each run from when it was due, so that a slow answer cannot hide the runs that it delays.
func (c *class) work(ctx context.Context, v *visitor, number int, every time.Duration) {
	random := rand.New(rand.NewPCG(uint64(number), 0))
	due := time.Now().Add(time.Duration(random.Int64N(int64(every))))
	for turn := 0; sleep(ctx, time.Until(due)); turn, due = turn+1, due.Add(every) {
		chosen := c.cells[random.IntN(len(c.cells))]
		source := chosen.edited(fmt.Sprint("learner ", number, ", run ", turn))
		got, err := chosen.run(ctx, v, source)
		if err == nil && got != chosen.verdicts {
			err = fmt.Errorf("%s gave %s, and %s before", chosen.path(), got, chosen.verdicts)
		}
		c.tally.add(ctx, "a cell in "+string(chosen.request.Language), due, err)

		start := time.Now()
		_, err = v.exchange(ctx, "/api/items?key=draft:/load", map[string]any{"revision": turn, "value": source})
		c.tally.add(ctx, "saving a draft", start, err)
	}
}

func (c *class) runAway(ctx context.Context, v *visitor) {
	for sleep(ctx, keystroke) {
		_, _ = v.exchange(ctx, "/api/run", map[string]any{"source": endless}) // it can only time out, or be told that the server is busy
	}
}
