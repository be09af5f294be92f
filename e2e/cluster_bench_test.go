package e2e

import (
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/windownotebook/window-notebook/cells/spark/sparktest"
)

// BenchmarkWindowOnTheCluster runs a window over 50 million rows that stay on Spark, and watches the resident
// memory of the server and its workers. The ORDER BY has Spark compute every value.
func BenchmarkWindowOnTheCluster(b *testing.B) {
	const rows, accounts = 50_000_000, 10_007
	view := func(rows int) string {
		return "SELECT id, id % " + strconv.Itoa(accounts) + " AS account, id % 97 AS amount FROM range(" + strconv.Itoa(rows) + ")"
	}
	database := newDatabase(b, map[string]string{"few": view(1000), "all": view(rows)})
	query := func(table string) string {
		return "SELECT id, sum(amount) OVER (PARTITION BY account ORDER BY id) AS total FROM " + database + "." + table + " ORDER BY total DESC, id"
	}
	s := startServer(b, "--spark", sparktest.Address(b))
	api := clusterAPI{b, s.URL}
	api.page(query("few"), nil)

	own := &process.Process{Pid: int32(s.Process.Pid)}
	megabytes := func(processes ...*process.Process) (total float64) {
		for _, p := range processes {
			if memory, err := p.MemoryInfo(); err == nil {
				total += float64(memory.RSS) / 1e6
			}
		}
		return total
	}
	measure := func() [2]float64 {
		workers, _ := own.Children() // none shows as no memory
		return [2]float64{megabytes(own), megabytes(workers...)}
	}
	before, done, peaks := measure(), make(chan struct{}), make(chan [2]float64, 1)
	go func() {
		var peak [2]float64
		for {
			select {
			case <-done:
				peaks <- peak
				return
			case <-time.After(250 * time.Millisecond):
				now := measure()
				peak = [2]float64{max(peak[0], now[0]), max(peak[1], now[1])}
			}
		}
	}()
	var greatest string
	for b.Loop() {
		greatest = *api.page(query("all"), nil).Spark.Values[0][1]
	}
	close(done)
	for when, memory := range map[string][2]float64{"before": before, "peak": <-peaks, "after": measure()} {
		b.ReportMetric(memory[0], "server-MB-"+when)
		b.ReportMetric(memory[1], "workers-MB-"+when)
	}

	totals, want := make([]int, accounts), 0
	for id := range rows {
		totals[id%accounts] += id % 97
		want = max(want, totals[id%accounts])
	}
	if greatest != strconv.Itoa(want) {
		b.Errorf("the greatest total is %s, want %d", greatest, want)
	}
}
