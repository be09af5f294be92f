// Package sparktest finds the Spark Connect server that tests run against.
package sparktest

import (
	"fmt"
	"os"
	"testing"
)

// Address gives the server's connection string. Without one the test is skipped, or fails under CI=true.
func Address(t testing.TB) string {
	t.Helper()
	const missing = "there is no Spark: set NOTEBOOK_TEST_SPARK to sc://HOST:PORT, as docs/spark.md shows"
	address := os.Getenv("NOTEBOOK_TEST_SPARK")
	switch {
	case testing.Short():
		t.Skip("SKIPPED: -short leaves out real Spark")
	case address == "" && os.Getenv("CI") == "true":
		t.Fatal(missing)
	case address == "":
		// go test hides what a passing package prints, so tell the terminal itself, if there is one.
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			_, _ = fmt.Fprintf(terminal, "SKIPPED %s: %s\n", t.Name(), missing)
			_ = terminal.Close()
		}
		t.Skip("SKIPPED: " + missing)
	}
	return address
}
