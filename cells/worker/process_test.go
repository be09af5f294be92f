package worker

import (
	"bytes"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

func TestACrashIsLoggedWithoutItsMessage(t *testing.T) {
	const stderr = "panic: cannot read \"SELECT swordfish\"\n\ngoroutine 1 [running]:\nexample.org/cells.run({0xc000012345, 0x10})\n" +
		"\t/src/cells/runner.go:42 +0x1d\nmain.main()\n\t/src/cmd/notebook/main.go:7 +0x2f\n"
	if got := crashPlaces([]byte(stderr)); got != "cells/runner.go:42 notebook/main.go:7" {
		t.Errorf("got %q", got)
	}
}

func TestAFilePastItsLimitStaysInTheWorker(t *testing.T) {
	for limit, handedOver := range map[int]bool{0: true, 9: true, 8: false} {
		frames, err := reply(cells.Request{Export: cells.ExportCSV, MaxFileBytes: limit}, cells.Response{File: []byte("swordfish")})
		if err != nil || bytes.Contains(bytes.Join(frames, nil), []byte("swordfish")) != handedOver {
			t.Errorf("with the limit %d, got %q, %v", limit, frames, err)
		}
	}
}
