//go:build !linux

package worker

import (
	"context"
	"os"
	"os/exec"
)

func selfCommand(life context.Context, args []string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return exec.CommandContext(life, self, args...), nil
}

// introduce has nothing to tell these systems.
func introduce() {}

// scheduled lists what has a priority of its own.
func scheduled(pid int) []int { return []int{pid} }
