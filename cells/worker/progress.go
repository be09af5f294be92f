package worker

import (
	"bufio"
	"context"
	"encoding/json"
	"sync"

	"github.com/windownotebook/window-notebook/cells"
)

// Before a response, the child may report progress: an empty frame, and then a cells.Progress as JSON.

// sendingProgress drops errors, since the response that follows meets them again.
func sendingProgress(ctx context.Context, replies *bufio.Writer) context.Context {
	var turn sync.Mutex
	return cells.WithProgress(ctx, func(progress cells.Progress) {
		turn.Lock()
		defer turn.Unlock()
		if report, err := json.Marshal(progress); err == nil {
			_, _, _ = writeFrame(replies, nil), writeFrame(replies, report), replies.Flush()
		}
	})
}

// relayProgress passes on the reports that come before a response.
func relayProgress(ctx context.Context, replies *bufio.Reader) error {
	const longest = 1 << 20
	for {
		if next, err := replies.Peek(1); err != nil || next[0] != 0 {
			return err
		}
		_, _ = replies.Discard(1) // it is in the buffer
		var progress cells.Progress
		report, err := readFrame(replies, longest)
		if err == nil {
			err = json.Unmarshal(report, &progress)
		}
		if err != nil {
			return err
		}
		cells.ReportProgress(ctx, progress)
	}
}
