package worker

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
	system "github.com/shirou/gopsutil/v4/process"

	"github.com/windownotebook/window-notebook/cells"
)

const (
	startTimeout = 30 * time.Second
	stopGrace    = 200 * time.Millisecond // how long a cancelled cell has to end by itself

	// The cap is on resident memory, sampled from outside. RLIMIT_DATA would count thread stacks and heap
	// that Go has given back, yet let one huge Go allocation through, and only Linux honours it.
	sampleInterval = 5 * time.Millisecond
)

// Why a worker was killed.
var (
	errTimeout = errors.New("past the deadline")
	errMemory  = errors.New("past the memory cap")
	errCrowded = errors.New("the largest of workers that hold too much together")
	errUnfit   = errors.New("the worker was at fault, not the cell")
)

// outOfMemory matches the last words of a Go or C++ program that the system refused memory.
var outOfMemory = regexp.MustCompile(`out of memory|cannot allocate memory|bad_alloc`)

// process is the parent's end of one worker.
type process struct {
	requests   io.WriteCloser
	replies    *bufio.Reader
	kill       context.CancelFunc
	usage      system.Process
	fresh      uint64        // resident bytes before the first cell
	held       atomic.Uint64 // resident bytes when last sampled
	lowered    bool          // its priority, which only an administrator could raise again
	workedFrom float64       // processor seconds when the running cell was first in the way
	kept       uint64        // resident bytes after the last cell that was long enough to sample

	gone   chan struct{} // closed once the process has been reaped; then the fields below may be read
	exit   error
	stderr head
}

// start returns a worker that is ready for a cell. It lives no longer than life, and counts in children until reaped.
func start(life context.Context, config Config, children *sync.WaitGroup) (*process, error) {
	p := &process{gone: make(chan struct{})}
	life, p.kill = context.WithCancel(life)
	started := make(chan error)
	children.Go(func() {
		// Linux kills the child when the thread that started it ends, so hold this one.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.gone)
		defer p.kill()
		command, err := p.launch(life, config)
		started <- err
		if err == nil {
			p.exit = command.Wait()
		}
	})
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start a worker: %w", err)
	}
	defer time.AfterFunc(startTimeout, p.kill).Stop()
	if _, err := readFrame(p.replies, 0); err != nil {
		err = p.postMortem()
		return nil, fmt.Errorf("start a worker: %w %s", err, strings.TrimSpace(string(p.stderr))) // it has seen no cell yet
	}
	p.fresh = p.resident()
	return p, nil
}

func (p *process) launch(life context.Context, config Config) (*exec.Cmd, error) {
	command, err := selfCommand(life, config.Args)
	if err != nil {
		return nil, err
	}
	command.Env = append(environment(config.Memory), config.Env...)
	command.Stderr = &p.stderr
	if p.requests, err = command.StdinPipe(); err != nil {
		return nil, err
	}
	if config.Farewell > 0 {
		command.Cancel, command.WaitDelay = p.requests.Close, config.Farewell
	}
	replies, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.replies = bufio.NewReaderSize(replies, pipeBuffer)
	if err := command.Start(); err != nil {
		return nil, err
	}
	p.usage.Pid = int32(command.Process.Pid)
	return command, nil
}

// environment is all that a worker inherits. The parent's may hold secrets.
func environment(memory uint64) []string {
	// Go collects garbage harder near its limit, which leaves DuckDB some room under the cap.
	env := []string{"TZ=UTC", fmt.Sprintf("GOMEMLIMIT=%d", min(memory/4*3, 1<<62))}
	for _, name := range []string{"GOMAXPROCS", "GOCOVERDIR", libraryPathVariable} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// resident is the worker's memory, or 0 once it has died, which the next read from it reports.
func (p *process) resident() uint64 {
	info, err := p.usage.MemoryInfo()
	if err != nil {
		return 0
	}
	p.held.Store(info.RSS)
	return info.RSS
}

// giveWay lets other cells have the processors first, once the running one proves to be busy and not merely waiting for them.
func (p *process) giveWay() {
	const busy = 0.1 // seconds
	if p.lowered {
		return
	}
	times, err := p.usage.Times()
	if err != nil {
		return // it has died
	}
	worked := times.User + times.System
	if p.workedFrom = cmp.Or(p.workedFrom, worked); worked-p.workedFrom >= busy {
		p.lowered = true
		lowerPriority(int(p.usage.Pid))
	}
}

// machineMemory is the machine's memory, or the limit of this program's container if that is less.
func machineMemory() (uint64, error) {
	machine, err := mem.VirtualMemory()
	if err != nil {
		return 0, err
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		return min(limit, machine.Total), nil
	}
	return machine.Total, nil
}

// postMortem ends a worker that has stopped answering and says why it did.
func (p *process) postMortem() error {
	p.kill()
	<-p.gone
	if outOfMemory.Match(p.stderr) {
		return errMemory
	}
	return fmt.Errorf("%v: %s", p.exit, crashPlaces(p.stderr)) //nolint:errorlint // exit may be nil
}

var stackPlace = regexp.MustCompile(`(?m)^\t\S*?([\w.@-]+/\w+\.go:\d+) \+0x`)

// crashPlaces keeps only the files and lines of a crash's stack. Its message may quote a learner's code, which no log may hold.
func crashPlaces(stderr []byte) string {
	var places []string
	for _, found := range stackPlace.FindAllSubmatch(stderr, -1) {
		places = append(places, string(found[1]))
	}
	return strings.Join(places, " ")
}

// run gives the worker one cell and watches it. After an error the worker is dead.
func (p *process) run(ctx context.Context, request cells.Request, config Config, check func() error) (cells.Response, error) {
	p.workedFrom = 0
	var response cells.Response
	sent, done := make(chan struct{}), make(chan error, 1)
	go func() {
		if err := writeRequest(p.requests, request); err != nil {
			done <- fmt.Errorf("%w: %w", errUnfit, p.postMortem()) // it died while idle
			return
		}
		close(sent)
		err := relayProgress(ctx, p.replies)
		if err == nil {
			response, err = readResponse(p.replies, config.Memory)
		}
		if err != nil {
			err = p.postMortem()
		}
		done <- err
	}()
	err := p.watch(ctx, config, check, sent, done)
	if err == nil {
		return response, nil
	}
	p.kill()
	if errors.Is(err, errMemory) && p.kept > p.fresh+config.Memory/8 {
		err = fmt.Errorf("%w: %w", errUnfit, err) // what earlier cells left behind took part of this one's share
	}
	return cells.Response{}, err
}

// watch waits for the exchange to end, or for a reason to end it.
func (p *process) watch(ctx context.Context, config Config, check func() error, sent <-chan struct{}, done <-chan error) error {
	deadline, samples := time.NewTimer(config.Timeout), time.NewTicker(sampleInterval)
	defer deadline.Stop()
	defer samples.Stop()
	var (
		cancelled = ctx.Done()
		canStop   <-chan struct{} // set once cancelled; a stop must not cut into the request
		sampled   bool
	)
	for {
		select {
		case err := <-done:
			if err == nil && sampled {
				p.kept = p.resident()
			}
			return err
		case <-deadline.C:
			return errTimeout
		case <-samples.C:
			if err := check(); err != nil {
				return err
			}
			sampled = true
		case <-cancelled:
			cancelled, canStop = nil, sent
			deadline.Reset(stopGrace + config.Farewell)
		case <-canStop:
			canStop = nil
			if err := writeFrame(p.requests, nil); err != nil {
				return err
			}
		}
	}
}

// head keeps the start of what is written to it, which is where a crash names its cause.
type head []byte

func (h *head) Write(text []byte) (int, error) {
	const keep = 4 << 10
	*h = append(*h, text[:min(len(text), keep-len(*h))]...)
	return len(text), nil
}
