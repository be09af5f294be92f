package worker

import "os"

const libraryPathVariable = "PATH"

// takeStdout gives standard output for replies. If DuckDB prints to it, the parent sees a crash and replaces the worker.
func takeStdout() (*os.File, error) { return os.Stdout, nil }
