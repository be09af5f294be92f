package e2e

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells/spark/sparktest"
)

// sparkResult gives the verdict and Spark's output of a response's first result.
func sparkResult(t *testing.T, text string) (string, jsonOutput) {
	t.Helper()
	var response struct {
		Results []struct {
			Verdict string     `json:"verdict"`
			Spark   jsonOutput `json:"spark"`
		} `json:"results"`
	}
	if err := json.Unmarshal([]byte(text), &response); err != nil || len(response.Results) == 0 || strings.Contains(text, `"duckdb":{`) {
		t.Fatalf("no result of Spark's in %.1000q: %v", text, err)
	}
	return response.Results[0].Verdict, response.Results[0].Spark
}

func TestShellRunsBesideSpark(t *testing.T) {
	flags := " --engine spark --format json --spark " + sparktest.Address(t)
	dir := folderOf(t, map[string]string{"products.csv": productsCSV})

	// This job takes every core of the cluster, so the next ends only if it was interrupted.
	got := shell(t, dir, "SELECT max(hash(id)), sentences('a') FROM range(0, 100000000000000, 1, 64)", "run - --dialect spark --timeout 6s"+flags)
	if got.status != 2 || !strings.Contains(got.stdout, "more than 6s") {
		t.Errorf("past its time limit, a cell gave %+v", got)
	}
	got = shell(t, dir, threeRanks, "run - --table products=products.csv"+flags)
	if verdict, output := sparkResult(t, got.stdout); got.status != 0 || verdict != "same" && verdict != "ties" || len(output.Rows) != 6 || output.Types[1] != "INTEGER" {
		t.Errorf("got %+v", got)
	}
}

func TestShellSaysWhatIsWrongWithSpark(t *testing.T) {
	closed, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = closed.Close()
	for flags, want := range map[string]string{
		"":                                       "needs a Spark Connect server",
		"--spark http://localhost/;token=SECRET": "must look like sc://HOST:PORT",
		"--spark sc://" + closed.Addr().String() + "/;token=SECRET": "Spark at " + closed.Addr().String() + " cannot be reached",
	} {
		got := shell(t, t.TempDir(), "SELECT 1", "run - --engine spark "+flags)
		if got.status != 2 || !strings.Contains(got.stderr, want) || strings.Contains(got.stdout+got.stderr, "SECRET") {
			t.Errorf("%q gave %+v", flags, got)
		}
	}
}

func TestSilentSparkHoldsUpNoOtherCell(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	site := startTestCourse(t, "--spark", "sc://"+silent.Addr().String())
	run := func(body string) string {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, site.URL+"/api/run", strings.NewReader(body))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return string(text)
	}
	const workers = 4
	answers, waiting := make(chan string, workers), []net.Conn{}
	for range workers {
		go func() { answers <- run(`{"source": "SELECT 1", "engine": "spark"}`) }()
		connection, err := silent.Accept()
		if err != nil {
			t.Fatal(err)
		}
		waiting = append(waiting, connection)
	}
	if results := decodeResults(t, run(`{"source": "SELECT 1"}`)); results[0].Verdict != "same" {
		t.Errorf("another cell gave %+v", results[0])
	}
	_ = silent.Close()
	for _, connection := range waiting {
		_ = connection.Close()
	}
	for range workers {
		if verdict, output := sparkResult(t, <-answers); verdict != "single" || output.Error == nil || !strings.Contains(output.Error.Message, "cannot be reached") {
			t.Errorf("got %s, %+v", verdict, output.Error)
		}
	}
}
