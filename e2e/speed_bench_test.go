package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	jupyterPython = flag.String("jupyter", "", "a Python that has ipykernel, jupyter_client and duckdb, to time beside the notebook")
	sparkPython   = flag.String("pyspark", "", "a Python that has pyspark, to time beside the notebook")
)

// The cells take a number, so that no text is run twice and no cache of results can help.
const (
	sixRows = `CREATE TABLE sales AS SELECT * FROM (VALUES ('a', 'x', 1500), ('b', 'x', 1200), ('c', 'x', 1200),
		('d', 'y', 900), ('e', 'y', 900), ('f', 'y', 400)) t(product, category, amount)`
	sixRowSQL     = "SELECT *, rank() OVER (PARTITION BY category ORDER BY amount DESC) + %d AS place FROM sales"
	sixRowPySpark = `from pyspark.sql import Window, functions as F
rows = [("a", "x", 1500), ("b", "x", 1200), ("c", "x", 1200), ("d", "y", 900), ("e", "y", 900), ("f", "y", 400)]
sales = spark.createDataFrame(rows, "product string, category string, amount int")
window = Window.partitionBy("category").orderBy(F.desc("amount"))
sales.withColumn("place", F.rank().over(window) + %d).show()`
)

// BenchmarkBesidePeers gives the median times of the notebook and, if its flag is set, of a peer. The two take turns.
func BenchmarkBesidePeers(b *testing.B) {
	b.Run("sql", func(b *testing.B) {
		s := startServer(b)
		kernel := startPeer(b, *jupyterPython, "jupyter")
		kernel.time("import duckdb; duckdb.sql('''"+sixRows+"''')", "")
		race(b, 100, func(n int) time.Duration {
			return timeCell(b, s, n, map[string]any{"above": []string{sixRows}, "source": fmt.Sprintf(sixRowSQL, n)})
		}, func(n int) time.Duration {
			return kernel.time("duckdb.sql('"+fmt.Sprintf(sixRowSQL, n)+"').show()", lastPlace(n))
		})
	})
	b.Run("pyspark", func(b *testing.B) {
		s := startServer(b)
		spark := startPeer(b, *sparkPython, "spark")
		race(b, 20, func(n int) time.Duration {
			return timeCell(b, s, n, map[string]any{"language": "pyspark", "source": fmt.Sprintf(sixRowPySpark, n)})
		}, func(n int) time.Duration {
			return spark.time(fmt.Sprintf(sixRowPySpark, n), lastPlace(n))
		})
	})
	b.Run("launch", func(b *testing.B) {
		launcher := startPeer(b, *jupyterPython, "launch")
		race(b, 1, func(int) time.Duration { return timeLaunch(b) }, func(n int) time.Duration {
			return launcher.time("import duckdb; duckdb.sql('''"+sixRows+"'''); duckdb.sql('"+fmt.Sprintf(sixRowSQL, n)+"').show()", lastPlace(n))
		})
	})
}

// lastPlace is the greatest value that the cell of a number gives.
func lastPlace(n int) string { return fmt.Sprint(n + 3) }

// race leaves out the first rounds, which warm both up. A peer that is absent takes no time.
func race(b *testing.B, warmUps int, notebook, peer func(n int) time.Duration) {
	var ours, theirs []time.Duration
	round := func() {
		n := 10_000 + 10*len(ours)
		ours, theirs = append(ours, notebook(n)), append(theirs, peer(n))
	}
	for range warmUps {
		round()
	}
	for b.Loop() {
		round()
	}
	median := func(times []time.Duration) float64 {
		times = slices.Sorted(slices.Values(times[warmUps:]))
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	if b.ReportMetric(median(ours), "ms/notebook"); median(theirs) > 0 {
		b.ReportMetric(median(theirs), "ms/peer")
		b.ReportMetric(median(theirs)/median(ours), "times-as-fast")
	}
}

func timeCell(b *testing.B, s *server, n int, cell map[string]any) time.Duration {
	start := time.Now()
	text, err := postJSON(b.Context(), s.URL+"/api/run", cell)
	elapsed := time.Since(start)
	if err != nil || !strings.Contains(text, `"verdict":"same"`) || !strings.Contains(text, `"`+lastPlace(n)+`"`) {
		b.Fatalf("got %s, %v", text, err)
	}
	return elapsed
}

// timeLaunch runs from the start of the program, on an empty data folder, to the last byte of a lesson with its results.
func timeLaunch(b *testing.B) time.Duration {
	start := time.Now()
	s := startServer(b)
	response, err := http.Get(s.URL + "/lessons/three-ways-to-rank")
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	elapsed := time.Since(start)
	if err != nil || !strings.Contains(string(page), "Both engines agree") {
		b.Fatalf("the lesson has no results: status %d, %v", response.StatusCode, err)
	}
	_ = s.Process.Kill()
	_ = s.Wait()
	return elapsed
}

// peer is testdata/peer.py, which runs cells and times them itself. A nil peer was not asked for.
type peer struct {
	b       *testing.B
	cells   io.Writer
	answers *bufio.Reader
}

func startPeer(b *testing.B, python, kind string) *peer {
	if python == "" {
		return nil
	}
	command := exec.Command(python, "testdata/peer.py", kind)
	command.Env = append(os.Environ(), "PYSPARK_PYTHON="+python, "SPARK_LOCAL_IP=127.0.0.1")
	var stderr strings.Builder
	command.Stderr = &stderr
	cells, _ := command.StdinPipe() // these fail only once the command has started
	answers, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = cells.Close()
		if err := command.Wait(); err != nil {
			b.Errorf("the peer failed: %v\n%s", err, &stderr)
		}
	})
	return &peer{b, cells, bufio.NewReader(answers)}
}

// time runs a cell, whose output must hold want.
func (p *peer) time(code, want string) time.Duration {
	if p == nil {
		return 0
	}
	fmt.Fprintf(p.cells, "%q\n", code)
	var (
		elapsed time.Duration
		output  string
	)
	if _, err := fmt.Fscanf(p.answers, "%d %q\n", &elapsed, &output); err != nil || !strings.Contains(output, want) {
		p.b.Fatalf("the peer gave %q, %v", output, err)
	}
	return elapsed
}
