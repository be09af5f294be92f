package main

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"
)

// filesNamed gives each file the text "text of NAME".
func filesNamed(names ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte("text of " + name + "\n")}
	}
	return files
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	wanted := []string{"LICENSE.txt", "NOTICE", "PATENTS", "SQLITE-LICENSE", "LICENSE-3RD-PARTY.md", "borrowed/COPYING", "borrowed/deep/licence"}
	others := []string{"README.md", "license.go", "license_test.go", "unused/LICENSE", "borrowed/deep/deep.go"}
	text, err := notices([]component{{"example.org/m", "v1.0.0", filesNamed(append(others, wanted...)...), []string{"./borrowed/deep"}}})
	if err != nil {
		t.Fatal(err)
	}
	for want, names := range [][]string{others, wanted} {
		for _, name := range names {
			if got := bytes.Count(text, []byte("text of "+name+"\n")); got != want {
				t.Errorf("%s is there %d times, want %d", name, got, want)
			}
		}
	}
}

func TestAModuleWithoutALicenceIsRefused(t *testing.T) {
	bare := component{"example.org/bare", "v1.0.0", filesNamed("NOTICE", "license.go", "part/LICENSE"), []string{"./part"}}
	if _, err := notices([]component{bare}); err == nil || !strings.Contains(err.Error(), "example.org/bare v1.0.0: it has no licence") {
		t.Errorf("got %v", err)
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	path, err := writeArchive(t.TempDir(), "top", "windows", filesNamed("notebook.exe", "docs/install.md"))
	if err != nil || filepath.Base(path) != "top.zip" {
		t.Fatal(path, err)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for _, name := range []string{"notebook.exe", "docs/install.md"} {
		if text, err := fs.ReadFile(archive, "top/"+name); string(text) != "text of "+name+"\n" {
			t.Errorf("%s holds %q, %v", name, text, err)
		}
	}
}

// "go install" builds from a module zip of the files that git tracks, and obeys no replace or exclude.
func TestGoInstallGetsAllThatItNeeds(t *testing.T) {
	tool, err := findToolchain()
	if err != nil {
		t.Fatal(err)
	}
	source := os.DirFS(tool.source())
	text, err := fs.ReadFile(source, "go.mod")
	if err != nil {
		t.Fatal(err)
	}
	declared, err := modfile.Parse("go.mod", text, nil)
	if err != nil || len(declared.Replace)+len(declared.Exclude) > 0 {
		t.Fatalf("go.mod is at fault, or has a replace or exclude directive: %v", err)
	}
	if err := module.CheckPath(declared.Module.Mod.Path); err != nil {
		t.Error(err)
	}
	if _, err := fs.Stat(source, ".git"); err != nil {
		t.Skip("the source is not a git checkout")
	}
	listing, err := exec.Command("git", "-C", tool.source(), "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		t.Fatal(err)
	}
	var files []modzip.File
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listing), "\x00"), "\x00") {
		if _, err := fs.Lstat(source, name); err == nil { // git lists a deleted file until the deletion is staged
			files = append(files, sourceFile{source, name})
		}
	}
	zipped, err := modzip.CheckFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	const inputs = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}}
{{end}}{{range .CgoFiles}}{{$.ImportPath}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}}
{{end}}{{end}}`
	needed, err := tool.run("list", "-deps", "-f", inputs, programPackage)
	if err != nil || !bytes.Contains(needed, []byte("/lessons/course/README.md")) {
		t.Fatalf("go list gave %s, %v", needed, err)
	}
	for line := range strings.Lines(string(needed)) {
		if name := strings.TrimPrefix(strings.TrimSpace(line), declared.Module.Mod.Path+"/"); !slices.Contains(zipped.Valid, name) {
			t.Errorf("the build needs %s, which a module zip would lack", name)
		}
	}
}

// sourceFile implements modzip.File.
type sourceFile struct {
	source fs.FS
	name   string
}

func (f sourceFile) Path() string                 { return f.name }
func (f sourceFile) Lstat() (fs.FileInfo, error)  { return fs.Lstat(f.source, f.name) }
func (f sourceFile) Open() (io.ReadCloser, error) { return f.source.Open(f.name) }
