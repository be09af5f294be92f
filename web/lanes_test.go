package web_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/web"
)

func TestAFloodWaitsForItselfAlone(t *testing.T) {
	for _, c := range []struct {
		name, path, body string
		atOnce           int64
	}{
		{"runs", "/api/run", `{"source": "slow"}`, 8},
		{"large bodies", "/api/run", `{"source": "slow"` + strings.Repeat(" ", 1<<20) + "}", 1},
		{"downloads", "/api/run", `{"source": "slow", "download": "csv"}`, 1},
		{"inspections", "/lessons/one/cells/a/inspect", `{"source": "slow"}`, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			var running, busy atomic.Int64
			s := openSchool(t, web.Config{Runner: runnerFunc(func(ctx context.Context, request cells.Request) (cells.Response, error) {
				if request.Source == "slow" {
					running.Add(1)
					time.Sleep(time.Minute)
				}
				return echo(ctx, request)
			})}, false)
			ann, bob := s.learner(), s.learner()
			var flood sync.WaitGroup
			for range 30 {
				flood.Go(func() {
					if got := s.ask(ann, "POST", c.path, c.body); got.Code == 503 && strings.Contains(got.Body.String(), "busy") {
						busy.Add(1)
					}
				})
			}
			synctest.Wait()
			began := time.Now()
			if got := s.ask(bob, "POST", c.path, strings.Replace(c.body, "slow", "fast", 1)); got.Code == 503 || time.Since(began) > 0 {
				t.Errorf("%s: another learner got %d after %v", c.name, got.Code, time.Since(began))
			}
			flood.Wait()
			if running.Load() != c.atOnce || busy.Load() != 30-c.atOnce {
				t.Errorf("%s: %d ran, and %d were told busy", c.name, running.Load(), busy.Load())
			}
		})
	}
}

// oneCaller is a listener with a single connection, in memory so that its deadlines follow the test's clock.
type oneCaller chan net.Conn

func (l oneCaller) Accept() (net.Conn, error) {
	if connection, ok := <-l; ok {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (oneCaller) Close() error   { return nil }
func (oneCaller) Addr() net.Addr { return &net.TCPAddr{} }

func TestSlowClientsAreDroppedAndSteadyOnesAreNot(t *testing.T) {
	const run = `{"source": "slow"}`
	post := func(path string, length int) string {
		return fmt.Sprintf("POST %s HTTP/1.1\r\nContent-Length: %d", path, length)
	}
	for _, c := range []struct {
		name, head, piece string // a piece follows every ten seconds
		pieces            int
		answer            string // "" for a client that never reads
	}{
		{"stalled", post("/api/run", 100), "", 0, "408"},
		{"trickling", post("/api/uploads", 1000), "x", 1000, "408"},
		{"unread body", post("/nothing", 100), "", 0, "404"},
		{"steady", post("/api/uploads", 20*200_000), strings.Repeat("x", 200_000), 20, "201"},
		{"long run", post("/api/run", len(run)), run, 1, "200"},
		{"not reading", "GET /functions HTTP/1.1", "", 0, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := openSchool(t, web.Config{Runner: runnerFunc(func(ctx context.Context, _ cells.Request) (cells.Response, error) {
				time.Sleep(2 * time.Minute)
				return cells.Response{}, ctx.Err()
			})}, false)
			client, served := net.Pipe()
			defer client.Close()
			listener, closed := make(oneCaller, 1), make(chan struct{})
			listener <- served
			close(listener)
			server := http.Server{Handler: s.site, ConnState: func(_ net.Conn, state http.ConnState) {
				if state == http.StateClosed {
					close(closed)
				}
			}}
			_ = server.Serve(listener)
			var sending sync.WaitGroup
			defer sending.Wait()
			sending.Go(func() {
				_, err := fmt.Fprintf(client, "%s\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\n\r\n", c.head, s.Door.Code())
				for i := 0; i < c.pieces && err == nil; i++ {
					time.Sleep(10 * time.Second)
					_, err = io.WriteString(client, c.piece)
				}
			})
			_ = client.SetDeadline(time.Now().Add(5 * time.Minute))
			if c.answer != "" {
				if got, _ := io.ReadAll(client); !strings.HasPrefix(string(got), "HTTP/1.1 "+c.answer) {
					t.Errorf("%s: the answer is %.200q", c.name, got)
				}
			}
			select {
			case <-closed:
			case <-time.After(2 * time.Minute):
				t.Errorf("%s: the connection is still held", c.name)
			}
		})
	}
}

func TestABodyOfEndlessValuesIsRefusedAndTextIsNot(t *testing.T) {
	s := openSchool(t, web.Config{}, false)
	ann := s.learner()
	s.expect(413, ann, "POST", "/notebooks", `{"title": "\\", "cells": [`+strings.Repeat("{},", 250_000)+"{}]}")
	s.expect(200, ann, "POST", "/api/run", `{"source": "\"`+strings.Repeat("1,", 250_000)+`"}`)
}

func TestALearnersExportIsRationed(t *testing.T) {
	s := openSchool(t, web.Config{Runner: runnerFunc(func(ctx context.Context, request cells.Request) (cells.Response, error) {
		response, err := echo(ctx, request)
		response.Stdout = strings.Repeat("x", 11_000_000)
		return response, err
	})}, false)
	ann := s.learner()
	digest := regexp.MustCompile(`\w{64}`).FindString(s.expect(201, ann, "POST", "/api/uploads", strings.Repeat("1\n", 8_000_000)))
	book := regexp.MustCompile(`/notebooks/\w+`).FindString(s.expect(201, ann, "POST", "/notebooks",
		`{"title": "T", "cells": [{"kind": "sql", "source": "x"}], "tables": [{"name": "t", "file": "t.csv", "digest": "`+digest+`"}]}`))
	for format, words := range map[string]string{"md": "files may hold 15 MB", "html": "results may hold 20 MB"} {
		if got := s.expect(422, ann, "GET", "/api"+book+"/export/"+format, ""); !strings.Contains(got, words) {
			t.Errorf("%s: %s", format, got)
		}
	}
}
