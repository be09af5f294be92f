package worker

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"syscall"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// maxPageBytes keeps a few huge values from moving a worker's memory problem into the server.
const maxPageBytes = 16_000_000

// warmUp makes both engines load what a first cell would wait for.
const warmUp = "SELECT x, rank() OVER (ORDER BY x), sum(x) OVER (ORDER BY x) FROM (VALUES (1), (2)) t(x)"

// RunFunc runs one cell inside a worker.
type RunFunc func(context.Context, cells.Request) cells.Response

// Serve is the life of a worker: it answers the requests of the Pool that started this process.
// It returns as soon as the parent is gone, even in the middle of a cell; the caller must then exit at once.
func Serve(run RunFunc) error {
	// Ctrl+C reaches the whole process group. The parent decides what it means.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	introduce()
	PaceCollector()
	stdout, err := takeStdout()
	if err != nil {
		return err
	}
	jobs, ended := make(chan job, 1), make(chan error, 2)
	go func() { ended <- listen(bufio.NewReaderSize(os.Stdin, pipeBuffer), jobs) }()
	go func() { ended <- answer(bufio.NewWriterSize(stdout, pipeBuffer), jobs, run) }()
	if err := <-ended; !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

type job struct {
	ctx     context.Context
	request cells.Request
}

// listen keeps reading while a cell runs, so it sees a stop, or the parent's death, at once.
func listen(requests *bufio.Reader, jobs chan<- job) error {
	stop := func() {}
	for {
		frame, err := readFrame(requests, math.MaxUint64)
		stop()
		if err != nil {
			return err
		}
		if len(frame) == 0 {
			continue
		}
		var next job
		if err := json.Unmarshal(frame, &next.request); err != nil {
			return err
		}
		next.ctx, stop = context.WithCancel(context.Background())
		jobs <- next
	}
}

func answer(replies *bufio.Writer, jobs <-chan job, run RunFunc) error {
	run(context.Background(), cells.Request{Source: warmUp})
	for frames := [][]byte{nil}; ; {
		for _, frame := range frames {
			if err := writeFrame(replies, frame); err != nil {
				return err
			}
		}
		if err := replies.Flush(); err != nil {
			return err
		}
		next := <-jobs
		var err error
		if frames, err = reply(next.request, run(sendingProgress(next.ctx, replies), next.request)); err != nil {
			return err
		}
	}
}

func reply(request cells.Request, response cells.Response) ([][]byte, error) {
	if request.MaxFileBytes > 0 && len(response.File) > request.MaxFileBytes {
		response = cells.Failure(request.Engine, diag.Limit, fmt.Sprintf(
			"On a shared server a download may hold %s. Select fewer rows or columns.", size(uint64(request.MaxFileBytes), " ")))
	}
	frames, err := encodeResponse(response)
	total := 0
	for _, frame := range frames {
		total += len(frame)
	}
	if total > maxPageBytes && !request.Page.All && request.Export == "" {
		return encodeResponse(cells.Failure(request.Engine, diag.Limit, fmt.Sprintf(
			"The result is too large to show: a page holds %s of text. Select shorter values, or print it with notebook run.",
			size(maxPageBytes, " "))))
	}
	return frames, err
}
