// Release builds the archive that is handed to users: the program for this system, its manual,
// and the licence notices of everything linked into it. docs/install.md describes it.
package main

import (
	"debug/buildinfo"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const programPackage = "./cmd/notebook"

func main() {
	folder := flag.String("o", "dist", "write the archive into this `folder`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	archive, err := release(*folder)
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
	fmt.Println(archive)
}

// release gives the path of the archive that it wrote.
func release(folder string) (string, error) {
	tool, err := findToolchain()
	if err != nil {
		return "", err
	}
	stage, err := os.MkdirTemp("", "notebook-release-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	program := filepath.Join(stage, "notebook"+tool.GOEXE)
	if _, err := tool.run("build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", program, programPackage); err != nil {
		return "", err
	}
	built, err := buildinfo.ReadFile(program)
	if err != nil {
		return "", err
	}
	linked, err := tool.components(built)
	if err != nil {
		return "", err
	}
	text, err := notices(linked)
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(stage, "NOTICES.txt"), text, 0o644); err != nil {
		return "", err
	}
	if err := copyManual(stage, os.DirFS(tool.source())); err != nil {
		return "", err
	}
	name := strings.Join([]string{"window-notebook", strings.Trim(built.Main.Version, "()"), tool.GOOS, tool.GOARCH}, "-")
	return writeArchive(folder, name, tool.GOOS, os.DirFS(stage))
}

// copyManual takes the docs, the pages at the top of the source, and the project's own licence if it has one.
func copyManual(stage string, source fs.FS) error {
	top, err := fs.ReadDir(source, ".")
	if err != nil {
		return err
	}
	for _, entry := range top {
		if filepath.Ext(entry.Name()) != ".md" && !isNotice(entry) {
			continue
		}
		page, err := fs.ReadFile(source, entry.Name())
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(stage, entry.Name()), page, 0o644); err != nil {
			return err
		}
	}
	docs, err := fs.Sub(source, "docs")
	if err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(stage, "docs"), docs)
}
