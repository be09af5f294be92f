// Package worker runs cells in child processes of this program, under a deadline and a memory cap.
//
// One short query can take gigabytes inside DuckDB or ignore cancellation, and only killing a process
// is sure to end that. So a whole cell runs in a child, which the parent watches, kills and replaces.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// The errors of Run that are no fault of the cell.
var (
	ErrBusy   = errors.New("the server is busy with other cells; run this one again in a moment")
	ErrClosed = errors.New("the server is shutting down")
)

const restartDelay = time.Second // after a worker fails to start

// Config describes a pool.
type Config struct {
	Args    []string      // the arguments that make this program call Serve
	Workers int           // how many cells run at once
	Queue   int           // how many more may wait
	Timeout time.Duration // for one cell, from when it starts
	Memory  uint64        // resident bytes for one worker
	Log     *slog.Logger  // hears of crashes; nil means slog.Default

	TotalMemory uint64 // resident bytes for all workers together; 0 means most of the machine's

	Env      []string      // more variables for the workers, as NAME=VALUE
	Farewell time.Duration // if not 0, a worker that is to end has this long to undo what it began elsewhere, once Serve returns
}

// Pool is a set of warm workers. It is safe for concurrent use.
type Pool struct {
	config   Config
	life     context.Context // ends with Close, and takes every worker with it
	end      context.CancelFunc
	schedule *schedule
	seed     maphash.Seed

	mu       sync.Mutex // keeps children from growing once life has ended
	children sync.WaitGroup
}

// NewPool starts the workers and returns once all are ready for a cell.
func NewPool(config Config) (*Pool, error) {
	if config.Workers < 1 || config.Queue < 0 || config.Timeout <= 0 || config.Memory == 0 {
		return nil, errors.New("a pool needs a worker, a timeout and a memory cap")
	}
	if config.Log == nil {
		config.Log = slog.Default()
	}
	if config.TotalMemory == 0 {
		machine, err := machineMemory()
		if err != nil {
			return nil, fmt.Errorf("find how much memory the machine has: %w", err)
		}
		config.TotalMemory = machine / 4 * 3 // the rest is for the server, a browser and the system
	}
	p := &Pool{config: config, schedule: newSchedule(config.Workers, config.Queue), seed: maphash.MakeSeed()}
	p.life, p.end = context.WithCancel(context.Background())
	failures := make([]error, config.Workers)
	var starting sync.WaitGroup
	for i := range failures {
		starting.Go(func() { failures[i] = p.add() })
	}
	starting.Wait()
	for _, err := range failures {
		if err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

// Close kills the workers and waits until they are gone. Runs in progress return ErrClosed.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.children.Wait()
}

// Run runs a cell in a worker. A cell that overruns a limit or crashes its worker gets a normal response,
// with an error of kind limit. The error is ErrBusy, ErrClosed or that of ctx.
func (p *Pool) Run(ctx context.Context, request cells.Request) (cells.Response, error) {
	learner, _ := ctx.Value(learnerKey{}).(string)
	key, long := p.fingerprint(request), false
	for unfit := 0; ; {
		response, err := p.take(ctx, &turn{learner: learner, key: key, turnsPage: request.Page.Turn, long: long}, request)
		switch {
		case ctx.Err() != nil:
			return cells.Response{}, ctx.Err()
		case err == nil || errors.Is(err, ErrBusy):
			return response, err
		case p.life.Err() != nil:
			return cells.Response{}, ErrClosed
		case errors.Is(err, errYield):
			long = true
		case errors.Is(err, errUnfit) && unfit < p.config.Workers:
			unfit++
		default:
			return cells.Failure(request.Engine, diag.Limit, p.explain(err)), nil
		}
	}
}

// take waits for a turn, and runs the cell in it.
func (p *Pool) take(ctx context.Context, t *turn, request cells.Request) (response cells.Response, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t.yield = func() { stop(errYield) }
	p.schedule.enter(t)
	if err := p.wait(ctx, t); err != nil {
		p.schedule.leave(t, true)
		return response, err
	}
	response, err = t.worker.run(ctx, request, p.config, func() error {
		if p.schedule.isInTheWay(t) {
			t.worker.giveWay()
		}
		return p.checkMemory(t.worker)
	})
	fit := err == nil && !t.worker.lowered
	if p.schedule.leave(t, fit); !fit {
		p.replace(t.worker)
	}
	return response, cmp.Or(context.Cause(ctx), err)
}

func (p *Pool) wait(ctx context.Context, t *turn) error {
	select {
	case <-t.answered:
		if t.worker == nil {
			return ErrBusy
		}
	case <-ctx.Done():
	case <-p.life.Done():
	case <-time.After(p.config.Timeout + 2*restartDelay): // long enough to outlast the runaways that are running now
		return ErrBusy
	}
	return cmp.Or(ctx.Err(), p.life.Err())
}

// checkMemory gives the reason to end a running worker, if there is one. When all are too large together, the largest goes.
func (p *Pool) checkMemory(worker *process) error {
	if worker.resident() > p.config.Memory {
		return errMemory
	}
	largest, wasIdle := p.schedule.largest(p.config.TotalMemory)
	if wasIdle {
		p.replace(largest)
	} else if largest == worker {
		return errCrowded
	}
	return nil
}

// explain tells a learner why the cell was ended.
func (p *Pool) explain(err error) string {
	switch {
	case errors.Is(err, errTimeout):
		return fmt.Sprintf("The cell ran for more than %v and was stopped. To allow longer, start notebook with --timeout %v.",
			duration(p.config.Timeout), duration(6*p.config.Timeout))
	case errors.Is(err, errMemory):
		return fmt.Sprintf("The cell needed more than %s of memory and was stopped. To allow more, start notebook with --memory %s.",
			size(p.config.Memory, " "), size(2*p.config.Memory, ""))
	case errors.Is(err, errCrowded):
		return fmt.Sprintf("The machine has %s of memory for all the cells that are running. This one needed the most, and was stopped.", size(p.config.TotalMemory, " "))
	}
	p.config.Log.Error("a worker crashed", "error", err)
	return "The cell crashed the process that ran it. Other cells are not affected; a smaller or simpler query may work."
}

// duration writes 1m0s as 1m.
func duration(d time.Duration) string { return strings.Replace(d.String(), "m0s", "m", 1) }

func size(bytes uint64, gap string) string {
	value, prefix := humanize.ComputeSI(float64(bytes))
	return humanize.FtoaWithDigits(value, 1) + gap + prefix + "B"
}

// fingerprint is the same for every page of one run. A collision only costs a second run.
func (p *Pool) fingerprint(request cells.Request) uint64 {
	var hash maphash.Hash
	hash.SetSeed(p.seed)
	for _, table := range request.Tables {
		maphash.WriteComparable(&hash, [...]string{table.Name, table.CSV, table.Path, table.File, table.Options.String()})
		hash.Write(table.Data)
	}
	for _, cell := range request.Above {
		maphash.WriteComparable(&hash, cell)
	}
	maphash.WriteComparable(&hash, request.Cell())
	maphash.WriteComparable(&hash, request.Engine)
	maphash.WriteComparable(&hash, request.AllRanks)
	return hash.Sum64()
}

// add starts one worker and makes it idle.
func (p *Pool) add() error {
	worker, err := start(p.life, p.config, &p.children)
	if err == nil {
		p.schedule.offer(worker)
	}
	return err
}

// replace ends a worker and starts its successor, in the background.
func (p *Pool) replace(dead *process) {
	dead.kill()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return
	}
	p.children.Go(func() {
		<-dead.gone // so that the pool never holds more than its memory
		for err := p.add(); err != nil && p.life.Err() == nil; err = p.add() {
			p.config.Log.Error("a worker did not start", "error", err)
			select {
			case <-time.After(restartDelay):
			case <-p.life.Done():
			}
		}
	})
}
