package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web"
)

const (
	serverWorkers = 4 // so that a runaway cell or two leave room for the next
	serverQueue   = 256
	shutdownGrace = 2 * time.Second
)

type serveCommand struct {
	Addr    string `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen; port 0 picks a free one (default: ${default})."`
	Lessons string `type:"existingdir" placeholder:"DIR" help:"Serve the course in this folder, and load it again whenever it is saved."`
	DataDir string `type:"path" env:"NOTEBOOK_DATA_DIR" placeholder:"DIR" help:"Keep notebooks, uploads, drafts and progress in this folder (default: window-notebook in your data folder)."`
	Shared  bool   `help:"Tell learners apart by a cookie even on loopback, as behind a proxy. On any other address this is always so."`
	Limits  limits `embed:"" set:"timeout=10s" set:"memory=2GB"`
}

func (c *serveCommand) Run() error {
	listener, host, err := listen(c.Addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	work, err := openStore(c.DataDir)
	if err != nil {
		return err
	}
	defer work.Close()
	pool, err := c.Limits.startPool(serverWorkers, serverQueue)
	if err != nil {
		return err
	}
	defer pool.Close()
	site, err := c.site(web.Config{Runner: pool, Store: work, Shared: c.Shared || !isLoopback(listener), Hosts: []string{host}})
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           site,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	interrupted, stopTrapping := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopTrapping()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Printf("Window Notebook is ready at http://%s\nWork is saved in %s\nPress Ctrl+C to stop it.\n", listener.Addr(), work.Dir())
	go sweep(interrupted, work)
	select {
	case err := <-failed:
		return err
	case <-interrupted.Done():
	}
	pool.Close() // first, so that running cells answer at once and do not hold up the shutdown
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func (c *serveCommand) site(config web.Config) (site http.Handler, err error) {
	if c.Lessons != "" {
		return web.Live(config, os.DirFS(c.Lessons)), nil
	}
	if config.Course, err = lessons.Load(lessons.Builtin()); err != nil {
		return nil, err
	}
	return web.New(config), nil
}

// listen reads a missing host, as in ":9000", as loopback. To Go it would mean every network.
func listen(addr string) (listener net.Listener, host string, err error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, "", fmt.Errorf("--addr takes a host and a port, such as 127.0.0.1:8080, but got %q", addr)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	listener, err = net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, "", fmt.Errorf("%w\nChoose another address with --addr; --addr 127.0.0.1:0 picks a free port", err)
	}
	if !isLoopback(listener) {
		fmt.Fprintf(os.Stderr, "Warning: anyone who can reach %s can run queries on this machine.\n", listener.Addr())
	}
	return listener, host, nil
}

func isLoopback(listener net.Listener) bool {
	bound, ok := listener.Addr().(*net.TCPAddr)
	return ok && bound.IP.IsLoopback()
}
