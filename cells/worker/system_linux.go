package worker

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// selfCommand runs the very binary that is running, even after an upgrade has replaced its file.
func selfCommand(life context.Context, args []string) (*exec.Cmd, error) {
	command := exec.CommandContext(life, "/proc/self/exe", args...)
	command.Args[0] = os.Args[0]
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return command, nil
}

// introduce asks the kernel to list this worker under the program's name, not as "exe", and to kill it
// before the server if the machine runs out of memory. A worker does its job without either.
func introduce() {
	_ = os.WriteFile("/proc/self/comm", []byte(filepath.Base(os.Args[0])), 0)
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
}

// scheduled lists what has a priority of its own. On Linux that is each thread.
func scheduled(pid int) (ids []int) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid)) // none if it has died
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
