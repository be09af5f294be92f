package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func repeated(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// salesAs writes rows of sales in a format that takes an id, a shop, a day of the month and an amount.
func salesAs(format string, rows int) string {
	return repeated(rows, func(i int) string { return fmt.Sprintf(format, i, i*31%1009, i%28+1, i*15485863%100003) })
}

func salesCSV(rows int) string {
	return "id,shop,day,amount\n" + salesAs("%d,shop %d,2026-01-%02d,%d", rows)
}

// longNotebook has a change in every tenth cell, and else queries.
func longNotebook(count int) string {
	return "```sql\n" + sixRows + "\n```\n" + repeated(count-1, func(i int) string {
		if i%10 == 5 {
			return fmt.Sprintf("\n```sql\nCREATE OR REPLACE VIEW v AS "+sixRowSQL+"\n```", i)
		}
		return fmt.Sprintf("\n```sql\n"+sixRowSQL+"\n```", i)
	})
}

// BenchmarkCommand times "notebook run" at a usual size and at ten times that. Its CPU time includes the worker's.
func BenchmarkCommand(b *testing.B) {
	const (
		ranked = "SELECT *, rank() OVER (PARTITION BY shop ORDER BY amount) AS place FROM sales"
		total  = "SELECT sum(amount) FROM sales"
		onCSV  = "- --table sales=input.csv --format "
	)
	for _, c := range []struct {
		name, arguments, sql, file string
		usual                      int
		content                    func(size int) string
		want                       string // on standard error or, failing that, at the end of the output
	}{
		{"load-csv", onCSV + "csv", total, "input.csv", 100_000, salesCSV, "same:"},
		{"load-jsonl", "- --table sales=input.jsonl", total, "input.jsonl", 100_000, func(rows int) string {
			return salesAs(`{"id":%d,"shop":"shop %d","day":"2026-01-%02d","amount":%d}`, rows)
		}, "same:"},
		{"print-csv", onCSV + "csv", ranked, "input.csv", 100_000, salesCSV, "same:"},
		{"print-table", onCSV + "table", ranked, "input.csv", 100_000, salesCSV, "same:"},
		{"print-json", onCSV + "json", ranked, "input.csv", 100_000, salesCSV, `"warnings":[]`},
		{"warning", onCSV + "csv", "SELECT *, sum(amount) OVER (PARTITION BY shop ORDER BY day) FROM sales", "input.csv", 100_000, salesCSV, "peers-in-total"},
		{"ties", onCSV + "csv", "SELECT *, row_number() OVER (PARTITION BY shop ORDER BY day) FROM sales", "input.csv", 100_000, salesCSV, "ties:"},
		{"inserts", "input.sql", "", "input.sql", 500, func(rows int) string {
			return "CREATE TABLE sales (id INTEGER, shop TEXT, day DATE, amount INTEGER);\n" +
				salesAs("INSERT INTO sales VALUES (%d, 'shop %d', '2026-01-%02d', %d);", rows) + total
		}, "same:"},
		{"queries", "input.sql", "", "input.sql", 200, func(count int) string {
			return sixRows + ";\n" + repeated(count, func(i int) string { return fmt.Sprintf(sixRowSQL+";", i) })
		}, "same:"},
		{"notebook", "input.md", "", "input.md", 100, longNotebook, "same:"},
	} {
		for _, size := range []int{c.usual, 10 * c.usual} {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				dir := b.TempDir()
				if err := os.WriteFile(filepath.Join(dir, c.file), []byte(c.content(size)), 0o600); err != nil {
					b.Fatal(err)
				}
				var cpu time.Duration
				for b.Loop() {
					var stdout, stderr ending
					command := exec.Command(program, strings.Fields("run "+c.arguments)...)
					command.Dir, command.Stdin, command.Stdout, command.Stderr = dir, strings.NewReader(c.sql), &stdout, &stderr
					if err := command.Run(); err != nil || !strings.Contains(string(stderr)+string(stdout), c.want) {
						b.Fatalf("got %v:\n%s\n%s", err, stdout, stderr)
					}
					cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
				}
				b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms")
			})
		}
	}
}

// ending keeps the end of what is written to it.
type ending []byte

func (e *ending) Write(text []byte) (int, error) {
	const kept = 4096
	all := append(*e, text[max(len(text)-kept, 0):]...)
	*e = all[max(len(all)-kept, 0):]
	return len(text), nil
}

// BenchmarkLongNotebookInABrowser gives the times from the start of the page's loading to its first result and to its last.
func BenchmarkLongNotebookInABrowser(b *testing.B) {
	browser, server := startBrowser(b), startTestCourse(b)
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				p := newTab(b, browser, server.URL)
				p.open("/notebooks")
				p.leaving(func() { p.drop("long.md", longNotebook(count)) })
				for _, end := range []string{"first", "last"} {
					for p.eval(fmt.Sprintf(`$(".entry:%s-child .cell")?.dataset.state`, end)) != "fresh" {
						time.Sleep(100 * time.Millisecond)
					}
					var ms float64
					if _, err := fmt.Sscan(p.eval("performance.now()"), &ms); err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(ms, "ms/"+end)
				}
			}
		})
	}
}
