package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	system "github.com/shirou/gopsutil/v4/process"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

const megabyte = 1_000_000

// TestMain makes the test binary its own worker.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "worker" {
		if err := Serve((&actor{}).run); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	m.Run()
}

// actor misbehaves as a cell's source tells it to, and answers with its process id.
type actor struct{ held [][]byte }

func (a *actor) run(ctx context.Context, request cells.Request) cells.Response {
	verb, argument, _ := strings.Cut(request.Source, " ")
	amount, _ := strconv.Atoi(argument)
	if verb == "wait" || verb == "hang" || verb == "spin" {
		_ = os.WriteFile(argument, nil, 0o600) // tells the test that the cell has begun
	}
	switch verb {
	case "wait":
		<-ctx.Done()
	case "spin":
		for ctx.Err() == nil {
			runtime.Gosched()
		}
	case "hang":
		time.Sleep(time.Hour)
	case "crash":
		panic("a kernel is broken")
	case "hold": // in a single allocation, which RLIMIT_DATA would let through
		a.hold(amount)
		time.Sleep(time.Hour)
	case "grow": // by resident size, since the race detector multiplies what is allocated
		self := process{usage: system.Process{Pid: int32(os.Getpid())}}
		for goal := self.resident() + uint64(amount)*megabyte; self.resident() < goal; {
			a.hold(5)
		}
		time.Sleep(20 * sampleInterval)
	case "print":
		fmt.Println("a progress bar")
	case "env":
		return cells.Response{Stdout: strings.Join(os.Environ(), "\n")}
	case "text":
		return cells.Response{Stdout: strings.Repeat("x", amount*megabyte)}
	case "rows":
		return sampleResponse(6, 8, 1)
	}
	return cells.Response{Stdout: strconv.Itoa(os.Getpid())}
}

func (a *actor) hold(megabytes int) {
	block := make([]byte, megabytes*megabyte)
	for i := 0; i < len(block); i += 4096 {
		block[i] = 1
	}
	a.held = append(a.held, block)
}

func newPool(t testing.TB, adjust func(*Config)) *Pool {
	t.Helper()
	config := Config{
		Args: []string{"worker"}, Workers: 1, Queue: 64, Timeout: time.Minute, Memory: 2000 * megabyte,
		Log: slog.New(slog.NewTextHandler(io.Discard, nil)),
	}
	if adjust != nil {
		adjust(&config)
	}
	pool, err := NewPool(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

func mustRun(t testing.TB, pool *Pool, request cells.Request) cells.Response {
	t.Helper()
	response, err := pool.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// pidOf runs a cell that must succeed, and says which process ran it.
func pidOf(t testing.TB, pool *Pool, request cells.Request) int {
	t.Helper()
	response := mustRun(t, pool, request)
	pid, err := strconv.Atoi(response.Stdout)
	if err != nil {
		t.Fatalf("%q failed: %+v", request.Source, response.Results[0].Error)
	}
	return pid
}

func isAlive(pid int) bool {
	alive, _ := system.PidExists(int32(pid))
	return alive
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// occupy returns once a worker is inside a cell that waits or hangs.
func occupy(ctx context.Context, t *testing.T, pool *Pool, verb string) <-chan error {
	t.Helper()
	begun, ended := t.TempDir()+"/begun", make(chan error, 1)
	go func() {
		_, err := pool.Run(ctx, cells.Request{Source: verb + " " + begun})
		ended <- err
	}()
	eventually(t, "the cell begins", func() bool { _, err := os.Stat(begun); return err == nil })
	return ended
}

func TestBadCellIsEndedAndTheNextRuns(t *testing.T) {
	for _, test := range []struct {
		source, says string
		adjust       func(*Config)
	}{
		{"hang", "more than 1s and was stopped. To allow longer, start notebook with --timeout 6s", func(c *Config) { c.Timeout = time.Second }},
		{"hold 1000", "more than 200 MB of memory and was stopped. To allow more, start notebook with --memory 400MB", func(c *Config) { c.Memory = 200 * megabyte }},
		{"crash", "crashed", nil},
	} {
		t.Run(test.source, func(t *testing.T) {
			pool := newPool(t, test.adjust)
			before := pidOf(t, pool, cells.Request{})
			result := mustRun(t, pool, cells.Request{Source: test.source}).Results[0]
			if result.Verdict != cells.Rejected || result.Error.Kind != diag.Limit || !strings.Contains(result.Error.Message, test.says) {
				t.Errorf("got %s, %+v; want a limit that says %q", result.Verdict, result.Error, test.says)
			}
			if after := pidOf(t, pool, cells.Request{}); after == before || isAlive(before) {
				t.Errorf("worker %d was not replaced", before)
			}
		})
	}
}

func TestLeftoversDoNotCountAgainstTheNextCell(t *testing.T) {
	pool := newPool(t, func(c *Config) { c.Memory = 400 * megabyte })
	first := pidOf(t, pool, cells.Request{Source: "grow 220"})
	if second := pidOf(t, pool, cells.Request{Source: "grow 220"}); second == first {
		t.Error("one worker held 440 MB under a cap of 400 MB")
	}
}

func TestStop(t *testing.T) {
	for verb, survives := range map[string]bool{"wait": true, "hang": false} {
		t.Run(verb, func(t *testing.T) {
			pool := newPool(t, nil)
			before := pidOf(t, pool, cells.Request{})
			ctx, stop := context.WithCancel(t.Context())
			ended := occupy(ctx, t, pool, verb)
			stop()
			if err := <-ended; !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the context's error", err)
			}
			if after := pidOf(t, pool, cells.Request{}); (after == before) != survives {
				t.Errorf("worker %d was followed by %d; want survival = %v", before, after, survives)
			}
		})
	}
}

func TestDeathOfAnIdleWorkerCostsNoCell(t *testing.T) {
	pool := newPool(t, nil)
	victim := pidOf(t, pool, cells.Request{})
	if err := (&system.Process{Pid: int32(victim)}).Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "it is gone", func() bool { return !isAlive(victim) })
	pidOf(t, pool, cells.Request{})
}

func TestFullQueueIsBusyAndCloseEndsEverything(t *testing.T) {
	pool := newPool(t, func(c *Config) { c.Queue = 1 })
	pid := pidOf(t, pool, cells.Request{})
	running, waiting := occupy(t.Context(), t, pool, "hang"), make(chan error)
	go func() {
		_, err := pool.Run(t.Context(), cells.Request{})
		waiting <- err
	}()
	eventually(t, "the queue is full", func() bool { return waitingIn(pool) == 1 })
	if _, err := pool.Run(t.Context(), cells.Request{}); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want ErrBusy", err)
	}
	pool.Close()
	if isAlive(pid) {
		t.Error("a worker outlived Close")
	}
	errs := []error{<-running, <-waiting}
	_, err := pool.Run(t.Context(), cells.Request{})
	for i, err := range append(errs, err) {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("run %d: got %v, want ErrClosed", i, err)
		}
	}
}

// Where the kernel does not kill orphans, the end of the pipe is all that a worker has to go by.
func TestWorkerExitsMidCellWhenItsPipeCloses(t *testing.T) {
	pool := newPool(t, nil)
	worker := pool.schedule.idle[0]
	occupy(t.Context(), t, pool, "hang")
	worker.requests.Close()
	eventually(t, "it exits", func() bool { return !isAlive(int(worker.usage.Pid)) })
}

func TestAnotherPageGoesToTheWorkerThatRanTheCell(t *testing.T) {
	pool := newPool(t, func(c *Config) { c.Workers = 2 })
	ctx, stop := context.WithCancel(t.Context())
	ended := occupy(ctx, t, pool, "wait")
	ranIt := pidOf(t, pool, cells.Request{Source: "mine"})
	stop()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if next := pidOf(t, pool, cells.Request{Source: "another"}); next == ranIt {
		t.Fatal("the test needs the other worker to be next in line")
	}
	if got := pidOf(t, pool, cells.Request{Source: "mine", Page: cells.Page{Offset: 50, Turn: true}}); got != ranIt {
		t.Errorf("page two went to %d, but %d ran the cell", got, ranIt)
	}
}

func TestWorkerInheritsNoSecrets(t *testing.T) {
	t.Setenv("DATABASE_PASSWORD", "swordfish")
	env := mustRun(t, newPool(t, nil), cells.Request{Source: "env"}).Stdout
	if strings.Contains(env, "swordfish") || strings.Contains(env, "HOME=") || !strings.Contains(env, "TZ=UTC") {
		t.Errorf("the worker's environment is:\n%s", env)
	}
}

func TestPrintingDoesNotGarbleTheReply(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("replies share standard output on Windows")
	}
	pidOf(t, newPool(t, nil), cells.Request{Source: "print"})
}

func TestHugePageIsRefusedUnlessAllRowsWereAskedFor(t *testing.T) {
	pool := newPool(t, nil)
	if err := mustRun(t, pool, cells.Request{Source: "text 17"}).Results[0].Error; err.Kind != diag.Limit {
		t.Errorf("got %+v, want a limit", err)
	}
	if got := len(mustRun(t, pool, cells.Request{Source: "text 17", Page: cells.Page{All: true}}).Stdout); got != 17*megabyte {
		t.Errorf("got %d bytes", got)
	}
}

func TestWorkerThatCannotStartSaysWhy(t *testing.T) {
	_, err := NewPool(Config{Args: []string{"-no-such-flag"}, Workers: 2, Timeout: time.Second, Memory: megabyte})
	if err == nil || !strings.Contains(err.Error(), "no-such-flag") {
		t.Errorf("got %v", err)
	}
}

func TestCrashesAndStopsDoNotTouchOtherCells(t *testing.T) {
	pool := newPool(t, func(c *Config) { c.Workers = 3 })
	var clients sync.WaitGroup
	for client := range 8 {
		clients.Go(func() {
			for turn := range 20 {
				ctx, stop := context.WithTimeout(t.Context(), time.Duration(turn)*50*time.Microsecond)
				_, _ = pool.Run(ctx, cells.Request{Source: "wait"})
				stop()
				if turn == client {
					_, _ = pool.Run(t.Context(), cells.Request{Source: "crash"})
				}
				response, err := pool.Run(t.Context(), cells.Request{Source: "rows"})
				if err != nil || len(response.Results) != 1 || response.Results[0].Verdict != cells.Same {
					t.Errorf("got %+v, %v", response, err)
				}
			}
		})
	}
	clients.Wait()
}

func BenchmarkRoundTrip(b *testing.B) {
	pool := newPool(b, nil)
	request := cells.Request{Source: "rows", Tables: []cells.Table{{Name: "t", CSV: strings.Repeat("Electronics,Phone,1000\n", 7)}}}
	for b.Loop() {
		mustRun(b, pool, request)
	}
}
