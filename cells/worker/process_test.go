package worker

import "testing"

func TestACrashIsLoggedWithoutItsMessage(t *testing.T) {
	const stderr = "panic: cannot read \"SELECT swordfish\"\n\ngoroutine 1 [running]:\nexample.org/cells.run({0xc000012345, 0x10})\n" +
		"\t/src/cells/runner.go:42 +0x1d\nmain.main()\n\t/src/cmd/notebook/main.go:7 +0x2f\n"
	if got := crashPlaces([]byte(stderr)); got != "cells/runner.go:42 notebook/main.go:7" {
		t.Errorf("got %q", got)
	}
}
