package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// stubbornSQL keeps DuckDB inside one function call, where it does not notice a cancellation.
const stubbornSQL = "SELECT levenshtein(repeat('ab', 400000), repeat('ba', 400000))"

// postSQL sends a cell to the API. Any answer but 200 is returned as its text too.
func postSQL(ctx context.Context, s *server, engine, source string) (string, error) {
	return postJSON(ctx, s.URL+"/api/run", map[string]string{"language": "sql", "source": source, "engine": engine})
}

func postJSON(ctx context.Context, url string, fields any) (string, error) {
	body, err := json.Marshal(fields)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

func apiResult(t *testing.T, s *server, engine, source string) jsonResult {
	t.Helper()
	text, err := postSQL(t.Context(), s, engine, source)
	if err != nil {
		t.Fatal(err)
	}
	return decodeResults(t, text)[0]
}

func checkNextCellRuns(t *testing.T, s *server) {
	t.Helper()
	result := apiResult(t, s, "both", "SELECT sum(x) OVER (ORDER BY x) FROM (VALUES (1), (2)) t(x) ORDER BY x")
	if result.Verdict != "same" || !reflect.DeepEqual(result.Native.Rows, [][]any{{"1"}, {"3"}}) {
		t.Errorf("the next cell gave %s, %+v", result.Verdict, result.Native)
	}
}

func workersOf(t *testing.T, s *server) []*process.Process {
	t.Helper()
	workers, err := (&process.Process{Pid: int32(s.Process.Pid)}).Children()
	if err != nil || len(workers) == 0 {
		t.Fatalf("found no worker: %v", err)
	}
	return workers
}

// hasExited is true of a zombie too: in a container, nothing may be there to reap an orphan.
func hasExited(worker *process.Process) bool {
	status, err := worker.Status()
	exists, _ := process.PidExists(worker.Pid)
	return !exists || err == nil && slices.Contains(status, process.Zombie)
}

func pollUntil(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// runStubbornCell returns the worker that is stuck in it.
func runStubbornCell(ctx context.Context, t *testing.T, s *server) (stuck *process.Process) {
	t.Helper()
	workers := workersOf(t, s)
	go func() { _, _ = postSQL(ctx, s, "duckdb", stubbornSQL) }()
	pollUntil(t, "a worker is busy", func() bool {
		return slices.ContainsFunc(workers, func(worker *process.Process) bool {
			times, err := worker.Times()
			stuck = worker
			return err == nil && times.User > 0.5
		})
	})
	return stuck
}

func TestServerSurvivesBadQueries(t *testing.T) {
	dir := folderOf(t, map[string]string{"private.csv": "word\nswordfish\n"})
	private, written := filepath.Join(dir, "private.csv"), filepath.Join(dir, "written")
	hasty, lean := startServer(t, "--timeout", "1s"), startServer(t, "--memory", "300MB", "--timeout", "1m")
	for _, test := range []struct {
		name                 string
		server               *server
		engine, source, says string
	}{
		{"endless", hasty, "duckdb", endlessSQL, "--timeout"},
		{"deaf to cancellation", hasty, "duckdb", stubbornSQL, "--timeout"},
		{"huge text", lean, "duckdb", "SELECT length(repeat('x', 2000000000))", "--memory"},
		{"huge list", lean, "duckdb", "SELECT len(range(300000000))", "--memory"},
		{"huge native table", lean, "native", "SELECT rank() OVER (ORDER BY -range) FROM range(50000000)", "--memory"},
		{"huge page", lean, "duckdb", "SELECT " + strings.Repeat("repeat('x', 19000), ", 20) + "1 FROM range(50)", "too large"},
		{"endless rows", lean, "both", "FROM range(1000000000000)", ""},
		{"deep brackets", lean, "both", "SELECT " + strings.Repeat("(", 20000) + "1" + strings.Repeat(")", 20000), ""},
		{"deep subqueries", lean, "both", strings.Repeat("SELECT * FROM (", 3000) + "SELECT 1" + strings.Repeat(")", 3000), ""},
		{"long chain", lean, "both", "SELECT 1" + strings.Repeat("+1", 30000), ""},
		{"read a file", lean, "both", "FROM read_csv('" + private + "')", "file"},
		{"read a file by name", lean, "both", "FROM '" + private + "'", "file"},
		{"write a file", lean, "both", "COPY (SELECT 1) TO '" + written + "'", "file"},
		{"attach a file", lean, "both", "ATTACH '" + written + "'", ""},
		{"unlock files", lean, "both", "SET enable_external_access = true", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := apiResult(t, test.server, test.engine, test.source)
			output := result.DuckDB
			if test.engine == "native" {
				output = result.Native
			}
			if result.Verdict != "rejected" || output.Error == nil || !strings.Contains(output.Error.Message, test.says) {
				t.Fatalf("got %s and %+v, want an error that says %q", result.Verdict, output.Error, test.says)
			}
			if strings.HasPrefix(test.says, "--") && output.Error.Kind != "limit" || strings.Contains(output.Error.Message, "crashed") {
				t.Errorf("got %+v", output.Error)
			}
			checkNextCellRuns(t, test.server)
		})
	}
	if _, err := os.Stat(written); err == nil {
		t.Error("a query wrote a file")
	}
}

func TestServerStopEndsTheRun(t *testing.T) {
	s := startServer(t, "--timeout", "10m")
	ctx, stop := context.WithCancel(t.Context())
	stuck := runStubbornCell(ctx, t, s)
	checkNextCellRuns(t, s) // beside it
	stop()
	pollUntil(t, "the stuck worker is gone", func() bool { return hasExited(stuck) })
	checkNextCellRuns(t, s)
}

func TestServerLeavesNoWorkerBehind(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			if runtime.GOOS == "windows" && signal != os.Kill {
				t.Skip("Windows cannot send this signal")
			}
			s := startServer(t, "--timeout", "10m")
			workers := workersOf(t, s)
			runStubbornCell(t.Context(), t, s)
			if err := s.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if err := s.Wait(); err != nil && signal != os.Kill {
				t.Errorf("the server did not exit cleanly: %v", err)
			}
			for _, worker := range workers {
				pollUntil(t, "every worker is gone", func() bool { return hasExited(worker) })
			}
		})
	}
}

func TestServerSaysWhenThePortIsTaken(t *testing.T) {
	addr := strings.TrimPrefix(startServer(t).URL, "http://")
	got := shell(t, "", "", "--addr "+addr)
	if got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, addr) || !strings.Contains(got.stderr, "--addr") {
		t.Errorf("got %+v", got)
	}
}

func TestServerReadsAMissingHostAsLoopback(t *testing.T) {
	checkNextCellRuns(t, startServer(t, "--addr", ":0")) // startServer accepts only a loopback address
}

func TestServerGradesAsJSON(t *testing.T) {
	s := startTestCourse(t)
	for source, want := range map[string]string{rankedDensely: `{"passed":true,`, rankedWithGaps: `"slip":{"code":"function"`} {
		got, err := postJSON(t.Context(), s.URL+"/api/grade", map[string]string{"lesson": "practice", "exercise": "classes", "source": source})
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, %v", source, got, err)
		}
	}
}
