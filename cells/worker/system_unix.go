//go:build unix

package worker

import (
	"os"

	"golang.org/x/sys/unix"
)

const libraryPathVariable = "LD_LIBRARY_PATH"

// takeStdout keeps standard output for replies. What DuckDB prints, such as a progress bar, goes to standard error.
func takeStdout() (*os.File, error) {
	replies, err := unix.Dup(unix.Stdout)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(replies), "replies"), unix.Dup2(unix.Stderr, unix.Stdout)
}

// lowerPriority is a courtesy to other cells, so a failure is ignored.
func lowerPriority(pid int) {
	const lowest = 19
	for _, id := range scheduled(pid) {
		_ = unix.Setpriority(unix.PRIO_PROCESS, id, lowest)
	}
}
