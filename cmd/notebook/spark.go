package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/spark"
	"github.com/windownotebook/window-notebook/cells/worker"
)

const (
	sparkVariable = "NOTEBOOK_SPARK"
	sparkTimeout  = 10 * time.Minute
	sparkFarewell = 1500 * time.Millisecond // for a worker to end its job on the cluster
)

// networkVariables say whom TLS trusts and which proxy to use.
var networkVariables = []string{"SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"}

// cluster is the flag that names Spark.
type cluster struct {
	Spark string `env:"NOTEBOOK_SPARK" placeholder:"sc://HOST:PORT" help:"A Spark Connect server. Cells on it may take 10m, unless --timeout is given. Put a string with a token in the variable, where ps does not show it."`
}

// startPool starts workers that can reach the cluster, and gives its host and port.
func (c cluster) startPool(line *kong.Context, l limits, workers, queue int) (_ *worker.Pool, host string, err error) {
	if c.Spark == "" {
		return nil, "", errors.New("--engine spark needs a Spark Connect server: add --spark sc://HOST:PORT, or set " + sparkVariable)
	}
	client, err := spark.Connect(c.Spark)
	if err != nil {
		return nil, "", err
	}
	if !slices.ContainsFunc(line.Path, func(part *kong.Path) bool { return part.Flag != nil && part.Flag.Name == "timeout" }) {
		l.Timeout = sparkTimeout
	}
	env := []string{sparkVariable + "=" + c.Spark}
	for _, name := range networkVariables {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	pool, err := l.start(worker.Config{Workers: workers, Queue: queue, Env: env, Farewell: sparkFarewell})
	return pool, client.Host(), err
}

// pools gives cells on Spark workers of their own, so that a slow cluster holds up no others.
type pools struct {
	local, spark *worker.Pool // spark is nil without a cluster
	host         string
}

func (c cluster) startPools(line *kong.Context, l limits, workers, queue int) (p pools, err error) {
	if c.Spark != "" {
		if p.spark, p.host, err = c.startPool(line, l, workers, queue); err != nil {
			return p, err
		}
	}
	if p.local, err = l.startPool(workers, queue); err != nil {
		p.Close()
	}
	return p, err
}

// Run runs a cell in the pool that it belongs to.
func (p pools) Run(ctx context.Context, request cells.Request) (cells.Response, error) {
	if p.spark != nil && request.UsesSpark() {
		return p.spark.Run(ctx, request)
	}
	return p.local.Run(ctx, request)
}

// Close ends all the workers.
func (p pools) Close() {
	for _, pool := range []*worker.Pool{p.local, p.spark} {
		if pool != nil {
			pool.Close()
		}
	}
}
