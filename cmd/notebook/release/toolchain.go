package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// toolchain holds settings of the go command, under the names that "go env" gives them.
type toolchain struct {
	GOMOD, GOROOT, GOOS, GOARCH, GOEXE string
	Cgo                                string `json:"CGO_ENABLED"`
}

func findToolchain() (tool toolchain, err error) {
	settings, err := tool.run("env", "-json")
	if err != nil {
		return tool, err
	}
	if err := json.Unmarshal(settings, &tool); err != nil {
		return tool, err
	}
	if tool.Cgo != "1" {
		return tool, errors.New("DuckDB needs cgo, which is off: install a C and C++ compiler, and build on the system that the archive is for")
	}
	return tool, nil
}

// source is the top folder of the project.
func (t toolchain) source() string { return filepath.Dir(t.GOMOD) }

// run gives what the go command prints. Its complaints go to standard error.
func (t toolchain) run(args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = t.source(), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return output, nil
}

// components are Go and the modules that a built program says it holds.
func (t toolchain) components(built *debug.BuildInfo) ([]component, error) {
	listing, err := t.run("list", "-deps", "-f", "{{with .Module}}{{.Path}}\t{{.Dir}}\t{{$.ImportPath}}{{end}}", programPackage)
	if err != nil {
		return nil, err
	}
	roots, packages := map[string]string{}, map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 {
			module := fields[0]
			roots[module] = fields[1]
			packages[module] = append(packages[module], "."+strings.TrimPrefix(fields[2], module))
		}
	}
	linked := []component{{name: "Go", version: built.GoVersion, files: os.DirFS(t.GOROOT)}}
	for _, module := range built.Deps {
		linked = append(linked, component{module.Path, module.Version, os.DirFS(roots[module.Path]), packages[module.Path]})
	}
	return linked, nil
}
