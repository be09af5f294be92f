package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/windownotebook/window-notebook/"

// listed gives, for each package that matches a pattern, the words that a "go list" template prints for it.
func listed(t *testing.T, template string, args ...string) map[string][]string {
	t.Helper()
	command := exec.Command("go", append([]string{"list", "-f", "{{.ImportPath}} " + template}, args...)...)
	command.Dir, command.Env = "../..", append(command.Environ(), "CGO_ENABLED=1")
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	layers := []string{"engine", "cells", "lessons", "web", "cmd", "e2e"}
	layer := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, top)
	}
	for path, imports := range listed(t, `{{join .Imports " "}}`, "./...") {
		if layer(path) < 0 {
			t.Errorf("%s is outside the folders %v", path, layers)
		}
		for _, imported := range imports {
			switch {
			case strings.HasPrefix(imported, module) && layer(imported) > layer(path):
				t.Errorf("%s imports %s, which stands above it", path, imported)
			case (imported == module+"cells/duck" || imported == module+"cells/spark") && !strings.HasPrefix(path, module+"cmd/"):
				t.Errorf("%s imports %s; it should take a cells.Reference from cmd", path, imported)
			case strings.HasPrefix(imported, "github.com/duckdb/") && path != module+"cells/duck":
				t.Errorf("%s imports %s; only cells/duck may", path, imported)
			}
		}
	}
}

func TestEngineIsPureGo(t *testing.T) {
	for path, cgoFiles := range listed(t, `{{if not .Standard}}{{join .CgoFiles " "}}{{end}}`, "-deps", "./engine/...") {
		if len(cgoFiles) > 0 || strings.Contains(path, "duckdb") {
			t.Errorf("the engine depends on %s, which is DuckDB or needs cgo", path)
		}
	}
}
