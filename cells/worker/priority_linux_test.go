package worker

import (
	"context"
	"errors"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/windownotebook/window-notebook/cells"
)

func TestABusyCellGivesWayToOtherLearnersAndItsWorkerIsReplaced(t *testing.T) {
	pool := newPool(t, func(c *Config) { c.Workers = 2 })
	spinner := pidOf(t, pool, cells.Request{})
	ctx, stop := context.WithCancel(ForLearner(t.Context(), "a"))
	defer stop()
	ended := occupy(ctx, t, pool, "spin")
	other := pidOf(t, pool, cells.Request{})
	isLowest := func(id int) bool {
		priority, _ := unix.Getpriority(unix.PRIO_PROCESS, id) // 20 less its niceness
		return priority == 1
	}
	eventually(t, "its last thread has the lowest priority", func() bool {
		threads := scheduled(spinner)
		return isLowest(threads[len(threads)-1])
	})
	if stop(); !errors.Is(<-ended, context.Canceled) {
		t.Error("the cell did not run on")
	}
	eventually(t, "the worker is gone", func() bool { return !isAlive(spinner) })
	if !isAlive(other) {
		t.Error("the other worker went too")
	}
}
