package worker

import (
	"os"

	"golang.org/x/sys/windows"
)

const libraryPathVariable = "PATH"

// takeStdout gives standard output for replies. If DuckDB prints to it, the parent sees a crash and replaces the worker.
func takeStdout() (*os.File, error) { return os.Stdout, nil }

// lowerPriority is a courtesy to other cells, so a failure is ignored.
func lowerPriority(pid int) {
	for _, id := range scheduled(pid) {
		if handle, err := windows.OpenProcess(windows.PROCESS_SET_INFORMATION, false, uint32(id)); err == nil {
			_, _ = windows.SetPriorityClass(handle, windows.IDLE_PRIORITY_CLASS), windows.CloseHandle(handle)
		}
	}
}
