package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// server is a notebook that this program started, with a data folder of its own.
type server struct {
	command                  *exec.Cmd
	folder                   string
	joinLink, instructorLink string
}

func startServer(ctx context.Context, program string) (_ *server, err error) {
	s := &server{}
	if s.folder, err = os.MkdirTemp("", "notebook-load-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.stop()
		}
	}()
	if program == "" {
		program = filepath.Join(s.folder, "notebook")
		build := exec.CommandContext(ctx, "go", "build", "-o", program, "github.com/windownotebook/window-notebook/cmd/notebook")
		if output, err := build.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("build the notebook: %w\n%s", err, output)
		}
	}
	command := exec.CommandContext(ctx, program, "--class", "--addr", "127.0.0.1:0", "--data-dir", filepath.Join(s.folder, "data"))
	printed, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	s.command = command
	for lines := bufio.NewScanner(printed); s.joinLink == "" || s.instructorLink == ""; {
		if !lines.Scan() {
			return nil, errors.New("the notebook ended before it printed its links")
		}
		for start, link := range map[string]*string{"Learners join at ": &s.joinLink, "Instructor's link": &s.instructorLink} {
			if line := lines.Text(); strings.HasPrefix(line, start) {
				*link = line[strings.LastIndex(line, " ")+1:]
			}
		}
	}
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	return s, nil
}

func (s *server) stop() {
	if s.command != nil {
		_ = s.command.Process.Kill() // its workers end with it
		_ = s.command.Wait()
	}
	_ = os.RemoveAll(s.folder)
}

// memory adds up the resident megabytes of the server and its workers. The program's own code counts once for each.
func (s *server) memory() (megabytes float64) {
	parent := &process.Process{Pid: int32(s.command.Process.Pid)}
	children, _ := parent.Children() // a worker may be between lives
	for _, p := range append(children, parent) {
		if info, err := p.MemoryInfo(); err == nil {
			megabytes += float64(info.RSS) / 1e6
		}
	}
	return megabytes
}
