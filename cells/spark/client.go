// Package spark is a client of Spark Connect. docs/spark.md describes what it does for a cell.
package spark

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Client talks to one cluster. It is safe for concurrent use, and runs one query at a time. Its errors
// are *diag.Error, and never hold the token.
type Client struct {
	address address
	turn    sync.Mutex
	version atomic.Value // a string, once the server has answered

	// There are two sessions, so that a local table never hides one of the cluster's from Query.
	bare, withTables atomic.Pointer[session]

	abandoned []string // sessions that were cut off, whose jobs may run on until the server can be told
}

// Connect reads a connection string, such as sc://host:15002/;token=x. The first query reaches for the server.
func Connect(connection string) (*Client, error) {
	address, err := parseAddress(connection)
	if err != nil {
		return nil, fmt.Errorf("the address of Spark cannot be used: %w", err)
	}
	return &Client{address: address}, nil
}

// Host is the cluster's host and port, which are safe to show.
func (c *Client) Host() string { return c.address.hostPort }

// Name is "Spark", with its version once that is known.
func (c *Client) Name() string {
	version, _ := c.version.Load().(string)
	return strings.TrimSpace("Spark " + version)
}

// Close ends the client's sessions and their jobs. It does not wait for a query in progress.
func (c *Client) Close() {
	var releasing sync.WaitGroup
	for _, place := range []*atomic.Pointer[session]{&c.bare, &c.withTables} {
		if s := place.Swap(nil); s != nil {
			releasing.Go(s.close)
		}
	}
	releasing.Wait()
}

// Query runs one statement of Spark SQL, in a session that has none of the local tables, and gives all its rows.
// It reports progress with cells.ReportProgress. Ending ctx interrupts the job.
func (c *Client) Query(ctx context.Context, sql string) (rows *table.Table, err error) {
	err = c.within(ctx, &c.bare, func(s *session) (err error) {
		rows, err = s.query(ctx, sql, 0)
		return err
	})
	return rows, err
}

// Run runs a query on local tables. The answer's time leaves out sending them.
func (c *Client) Run(ctx context.Context, query cells.SparkQuery) (answer cells.Answer, err error) {
	err = c.within(ctx, &c.withTables, func(s *session) (err error) {
		if s.legacy != query.Legacy {
			if err := s.configure(ctx, query.Legacy); err != nil {
				return err
			}
		}
		if err := s.hold(ctx, query.Relations); err != nil {
			return err
		}
		start := time.Now()
		answer.Table, err = s.query(ctx, query.SQL, query.MaxRows)
		answer.Types, answer.Elapsed = cells.TypeNames(answer.Table), time.Since(start)
		return err
	})
	return answer, err
}

// within does work in a session, and once more in a new one if the server has forgotten that.
func (c *Client) within(ctx context.Context, place *atomic.Pointer[session], work func(*session) error) error {
	c.turn.Lock()
	defer c.turn.Unlock()
	for retried := false; ; retried = true {
		s, err := c.open(ctx, place)
		started := err == nil
		if started {
			err = work(s)
		}
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil && started:
			return cells.Stopped(ctx)
		case s != nil && (!started || isForgotten(err) || isLost(err)):
			place.Store(nil)
			go s.close()
			if started {
				c.abandoned = append(c.abandoned, s.id)
			}
		}
		if ctx.Err() != nil {
			return cells.Stopped(ctx)
		}
		if retried || !isForgotten(err) {
			return c.address.explain(err, started)
		}
	}
}

func (c *Client) open(ctx context.Context, place *atomic.Pointer[session]) (*session, error) {
	if s := place.Load(); s != nil {
		return s, nil
	}
	connection, err := c.address.dial()
	if err != nil {
		return nil, err
	}
	s := &session{address: c.address, connection: connection, id: uuid.NewString()}
	place.Store(s)
	if err = s.start(ctx); err != nil {
		return s, err
	}
	c.version.Store(c.address.hide(s.version))
	for _, id := range c.abandoned {
		(&session{address: c.address, connection: connection, id: id}).release()
	}
	c.abandoned = nil
	return s, nil
}
