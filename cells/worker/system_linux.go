package worker

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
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
