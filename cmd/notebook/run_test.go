package main

import (
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// No query is meant to make the engines differ, so the shell tests cannot reach every status.
func TestStatusOfEachVerdict(t *testing.T) {
	for verdict, want := range map[cells.Verdict]exitStatus{
		cells.Same: 0, cells.Ties: 0, cells.Single: 0, cells.Unproven: 1, cells.Differ: 1, cells.Rejected: 2,
	} {
		if got := statusOf(cells.Result{Verdict: verdict}, &lessons.Cell{}); got != want {
			t.Errorf("%s: got %d, want %d", verdict, got, want)
		}
	}
}
