// Package e2e tests the built program, from a shell, over HTTP and in a browser.
package e2e

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// program is the path of the built notebook. TestMain sets it before any test runs.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "notebook-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	program = filepath.Join(dir, "notebook.exe")                   // Windows needs the suffix, and no other system minds it
	_ = os.Setenv("NOTEBOOK_DATA_DIR", filepath.Join(dir, "data")) // so that no test can reach the real one
	status := 1
	if output, err := exec.Command("go", "build", "-o", program, "../cmd/notebook").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "cannot build the program: %v\n%s", err, output)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// watchSources has "go test" run these tests again after any change to the program.
// Its cache knows only of files that a running test has looked at, and listing a folder counts.
func watchSources() {
	for _, dir := range []string{"../cells", "../cmd", "../engine", "../lessons", "../web", "testdata"} {
		_ = filepath.WalkDir(dir, func(string, fs.DirEntry, error) error { return nil })
	}
	_, _ = os.Stat("../go.mod")
}

// server is a running "notebook serve".
type server struct {
	URL     string // such as http://127.0.0.1:41234, with no slash at the end
	Process *os.Process
	Wait    func() error // blocks until it has exited; may be called many times
}

// startTestCourse serves testdata/course, which stays the same while the built-in lessons are rewritten.
func startTestCourse(t testing.TB, flags ...string) *server {
	t.Helper()
	course, err := filepath.Abs("testdata/course")
	if err != nil {
		t.Fatal(err)
	}
	return startServer(t, append(flags, "--lessons", course)...)
}

// startServer serves on a free loopback port until the test ends. Flags follow "serve".
func startServer(t testing.TB, flags ...string) *server {
	t.Helper()
	return startServerOf(t, program, flags...)
}

func startServerOf(t testing.TB, binary string, flags ...string) *server {
	t.Helper()
	watchSources()
	command := exec.Command(binary, append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)
	command.Dir = t.TempDir()
	command.Env = append(command.Environ(), "NOTEBOOK_DATA_DIR="+t.TempDir())
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	s := &server{Process: command.Process, Wait: sync.OnceValue(command.Wait)}
	kill := func() { _ = s.Process.Kill() }
	t.Cleanup(func() {
		kill()
		_ = s.Wait()
		if t.Failed() && stderr.Len() > 0 {
			t.Logf("the server's log:\n%s", &stderr)
		}
	})
	defer time.AfterFunc(time.Minute, kill).Stop()
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	if s.URL = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(greeting); s.URL == "" {
		t.Fatalf("the server printed no address: %q, %v", greeting, err)
	}
	return s
}
