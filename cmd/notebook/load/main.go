// Load starts a class on loopback, fills it with learners, and reports how it held. It ends by itself.
//
//	go run ./cmd/notebook/load [-learners N] [-for D] [-every D] [-runaways N] [-notebook FILE]
//
// Each learner follows the instructor and, at every interval, saves a draft and runs a cell of the course that is drawn at random.
// The exit status is 1 if anything failed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/windownotebook/window-notebook/lessons"
)

const (
	mostLearners = 1000 // the door admits no more at once
	longest      = 30 * time.Minute
	reports      = 10 // of memory
)

type options struct {
	learners, runaways int
	length, every      time.Duration
	notebook           string
}

func main() {
	var o options
	flag.IntVar(&o.learners, "learners", 200, "learners in the class")
	flag.IntVar(&o.runaways, "runaways", 1, "further learners whose cells never end")
	flag.DurationVar(&o.length, "for", time.Minute, "how long the class lasts")
	flag.DurationVar(&o.every, "every", 4*time.Second, "how often each learner runs a cell")
	flag.StringVar(&o.notebook, "notebook", "", "the program to start; by default it is built from this checkout")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.learners < 1 || o.runaways < 0 || o.learners+o.runaways > mostLearners || o.length < time.Second || o.length > longest || o.every < 100*time.Millisecond {
		return fmt.Errorf("a class has 1 to %d learners, lasts from 1s to %v, and runs cells at most every 100ms", mostLearners, longest)
	}
	course, err := lessons.Load(lessons.Builtin())
	if err != nil {
		return err
	}
	s, err := startServer(ctx, o.notebook)
	if err != nil {
		return err
	}
	defer s.stop()
	empty := s.memory()
	c, err := newClass(ctx, s, course)
	if err != nil {
		return err
	}
	learners := make([]*visitor, o.learners+o.runaways)
	for i := range learners {
		if learners[i], err = arrive(ctx, s.joinLink); err != nil {
			return fmt.Errorf("learner %d could not join: %w", i+1, err)
		}
	}

	lesson, end := context.WithTimeout(ctx, o.length)
	defer end()
	var everyone sync.WaitGroup
	everyone.Go(func() { c.teach(lesson) })
	for i, learner := range learners {
		everyone.Go(func() { c.follow(lesson, learner) })
		if i < o.learners {
			everyone.Go(func() { c.work(lesson, learner, i, o.every) })
		} else {
			everyone.Go(func() { c.runAway(lesson, learner) })
		}
	}
	fmt.Printf("%d learners, %d running away, %d cells. Memory of the server and its workers, in MB, from %.0f:", o.learners, o.runaways, len(c.cells), empty)
	most := 0.0
	for range reports {
		if !sleep(ctx, o.length/reports) {
			break
		}
		now := s.memory()
		most = max(most, now)
		fmt.Printf(" %.0f", now)
	}
	everyone.Wait()
	fmt.Printf("\nAt the most, %.1f MB for each learner, of which %.1f MB came with the class.\n\n", most/float64(o.learners), (most-empty)/float64(o.learners))
	if failures := c.tally.print(); failures > 0 {
		return errors.New("the class did not hold")
	}
	return ctx.Err()
}

// sleep reports whether the time passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
