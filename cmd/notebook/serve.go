package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web"
	"github.com/windownotebook/window-notebook/web/room"
	"github.com/windownotebook/window-notebook/web/store"
)

const (
	serverWorkers = 4 // so that a runaway cell or two leave room for the next
	serverQueue   = 256
	shutdownGrace = 2 * time.Second
)

type serveCommand struct {
	Addr     string    `placeholder:"HOST:PORT" help:"Where to listen; port 0 picks a free one (default: 127.0.0.1:8080, or every network with --class). Beyond loopback, a code is asked."`
	Class    bool      `help:"Teach a class: listen on the network, and print a join link for learners and a secret link for the instructor."`
	NewClass bool      `help:"As --class, but with a new code, a new secret link and no results. Everyone's work is kept."`
	URL      publicURL `placeholder:"URL" help:"The address of a reverse proxy in front of the server, such as https://class.example.org. A code is asked."`
	Lessons  string    `type:"existingdir" placeholder:"DIR" help:"Serve the course in this folder, and load it again whenever it is saved."`
	DataDir  string    `type:"path" env:"NOTEBOOK_DATA_DIR" placeholder:"DIR" help:"Keep notebooks, uploads, drafts and progress in this folder (default: window-notebook in your data folder)."`
	Shared   bool      `help:"Tell learners apart by a cookie even on loopback, with no code."`
	Quota    quota     `default:"500MB" placeholder:"SIZE" help:"The files that one learner may keep; all together may keep 20 times as much (default: ${default})."`
	Verbose  bool      `help:"Log every request."`
	Limits   limits    `embed:"" set:"timeout=10s" set:"memory=2GB"`
	Cluster  cluster   `embed:""`
}

type quota int64

// UnmarshalText reads a size such as 50MB.
func (q *quota) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes < humanize.MByte || bytes > humanize.TByte {
		return fmt.Errorf("expected a size from 1MB to 1TB, such as 500MB, but got %q", text)
	}
	*q = quota(bytes)
	return nil
}

func (c *serveCommand) Run(line *kong.Context) error {
	c.Class = c.Class || c.NewClass
	listener, host, err := listen(cmp.Or(c.Addr, ":8080"), c.Class && c.URL.origin == "")
	if err != nil {
		return err
	}
	defer listener.Close()
	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	guarded := c.Class || c.URL.origin != "" || !bound.Addr().IsLoopback()
	slog.SetDefault(c.logger(guarded))
	work, err := openStore(c.DataDir)
	if err != nil {
		return err
	}
	defer work.Close()
	work.Quota = store.QuotaOf(int64(c.Quota))
	pool, err := c.Cluster.startPools(line, c.Limits, serverWorkers, serverQueue)
	if err != nil {
		return err
	}
	defer pool.Close()
	config := web.Config{Runner: pool, Store: work, Shared: c.Shared, Hosts: []string{host, c.URL.host}, PublicURL: c.URL.origin, Cluster: pool.host}
	var ways reach
	if guarded {
		networks, err := localNetworks()
		if err != nil {
			return fmt.Errorf("cannot list this machine's networks: %w", err)
		}
		ways = reachOf(bound, host, c.URL, networks)
		if config.Door, err = room.OpenDoor(context.Background(), work, ways.learners, c.NewClass); err != nil {
			return err
		}
	}
	if c.Class {
		if config.Room, err = room.New(context.Background(), work, slog.Default(), c.NewClass); err != nil {
			return err
		}
		defer config.Room.Close()
	}
	site, err := c.site(config)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           site,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	if c.Class {
		server.RegisterOnShutdown(config.Room.Close)
	}
	interrupted, stopTrapping := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopTrapping()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	address := "http://" + listener.Addr().String()
	if bound.Addr().IsUnspecified() {
		address = ways.own
	}
	fmt.Printf("Window Notebook is ready at %s\nWork is saved in %s\n", address, work.Dir())
	if pool.host != "" {
		fmt.Printf("Cells can run on Spark at %s\n", pool.host)
	}
	if guarded {
		if err := announce(os.Stdout, config.Door, ways); err != nil {
			return err
		}
	}
	fmt.Println("Press Ctrl+C to stop it.")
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

// logger is quiet for one person on loopback, unless something fails.
func (c *serveCommand) logger(guarded bool) *slog.Logger {
	level := slog.LevelWarn
	if c.Verbose {
		level = slog.LevelDebug
	} else if guarded {
		level = slog.LevelInfo
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

func listen(addr string, forClassroom bool) (listener net.Listener, host string, err error) {
	protocol, host, port, err := placeToListen(addr, forClassroom)
	if err != nil {
		return nil, "", err
	}
	listener, err = net.Listen(protocol, net.JoinHostPort(host, port))
	if err != nil {
		return nil, "", fmt.Errorf("%w\nChoose another address with --addr; --addr :0 picks a free port", err)
	}
	return listener, host, nil
}

// placeToListen reads a missing host, as in ":9000", as loopback, except for a classroom.
func placeToListen(addr string, forClassroom bool) (protocol, host, port string, err error) {
	if host, port, err = net.SplitHostPort(addr); err != nil {
		return "", "", "", fmt.Errorf("--addr takes a host and a port, such as 127.0.0.1:8080, but got %q", addr)
	}
	switch {
	case host == "0.0.0.0", host == "" && forClassroom:
		return "tcp4", "0.0.0.0", port, nil // "tcp" would add IPv6, by which a laptop is often open to the internet
	case host == "":
		host = "127.0.0.1"
	}
	return "tcp", host, port, nil
}
