package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/cells/spark"
	"github.com/windownotebook/window-notebook/cells/worker"
)

// workerCommand is what the pool starts. People never type it.
type workerCommand struct{}

func (workerCommand) Run() error {
	// It is never closed: closing would wait for a runaway query, and the database is only in memory.
	reference, err := duck.New()
	if err != nil {
		return err
	}
	runner := cells.NewRunner(reference)
	if address := os.Getenv(sparkVariable); address != "" {
		cluster, err := spark.Connect(address)
		if err != nil {
			return err
		}
		defer cluster.Close()
		runner.WithSpark(cluster)
	}
	return worker.Serve(runner.Run)
}

// limits are the flags that bound a cell. Each command sets its own defaults.
type limits struct {
	Timeout time.Duration `default:"${timeout}" placeholder:"D" help:"Stop a cell that runs longer than this, such as 30s or 5m (default: ${timeout})."`
	Memory  byteSize      `default:"${memory}" placeholder:"SIZE" help:"Stop a cell that needs more memory than this, such as 500MB or 8GB (default: ${memory})."`
}

func (l limits) startPool(workers, queue int) (*worker.Pool, error) {
	return l.start(worker.Config{Workers: workers, Queue: queue})
}

func (l limits) start(config worker.Config) (*worker.Pool, error) {
	if l.Timeout <= 0 {
		return nil, errors.New("--timeout must be longer than zero, such as 30s")
	}
	config.Args, config.Timeout, config.Memory = []string{"worker"}, l.Timeout, uint64(l.Memory)
	return worker.NewPool(config)
}

type byteSize uint64

// UnmarshalText reads a size such as 2GB or 512MiB.
func (s *byteSize) UnmarshalText(text []byte) error {
	const least = 100 * humanize.MByte // the two engines take most of this before any cell runs
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes < least {
		return fmt.Errorf("expected a size of at least %s, such as 500MB or 8GB, but got %q", humanize.Bytes(least), text)
	}
	*s = byteSize(bytes)
	return nil
}
