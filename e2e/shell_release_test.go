package e2e

import (
	"bytes"
	"debug/buildinfo"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// outputOf requires a command to succeed.
func outputOf(t *testing.T, name string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), name, args...)
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v", name, args, err)
	}
	return strings.TrimSpace(string(output))
}

func contentOf(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTheReleaseServesTheCourseElsewhere(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("a release compiles everything a second time; set CI=true to test it")
	}
	elsewhere := t.TempDir()
	archive := outputOf(t, "go", "run", "../cmd/notebook/release", "-o", t.TempDir())
	outputOf(t, "tar", "-xf", archive, "-C", elsewhere, "--strip-components", "1")
	binary := filepath.Join(elsewhere, "notebook"+outputOf(t, "go", "env", "GOEXE"))

	for _, page := range manualPages(t) {
		if !bytes.Equal(contentOf(t, elsewhere, page), contentOf(t, "..", page)) {
			t.Errorf("the archive has another %s", page)
		}
	}
	built, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	notices := string(contentOf(t, elsewhere, "NOTICES.txt"))
	wanted := []string{"Stichting DuckDB Foundation", "\nGo " + built.GoVersion + ": LICENSE\n"}
	for _, module := range built.Deps {
		wanted = append(wanted, "\n"+module.Path+" "+module.Version+": ")
	}
	for _, words := range wanted {
		if !strings.Contains(notices, words) {
			t.Errorf("the notices lack %q", words)
		}
	}
	if strings.Contains(notices, "github.com/chromedp/") {
		t.Error("the notices name a module that only tests use")
	}
	content := contentOf(t, binary)
	source := filepath.Join(filepath.Dir(outputOf(t, "go", "env", "GOMOD")), "cmd")
	for _, folder := range []string{source, outputOf(t, "go", "env", "GOMODCACHE")} {
		if bytes.Contains(content, []byte(filepath.ToSlash(folder)+"/")) {
			t.Errorf("the program holds the path %s", folder)
		}
	}

	s := startServerOf(t, binary)
	response, err := http.Get(s.URL + "/lessons/three-ways-to-rank")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK || !bytes.Contains(page, []byte("Both engines agree")) {
		t.Errorf("the lesson gave %s, %v: %.300s", response.Status, err, page)
	}
	answer, err := postJSON(t.Context(), s.URL+"/api/run",
		map[string]string{"lesson": "three-ways-to-rank", "source": "SELECT product, rank() OVER (ORDER BY sales) FROM products ORDER BY ALL"})
	if err != nil {
		t.Fatal(err)
	}
	if result := decodeResults(t, answer)[0]; result.Verdict != "same" || result.Native.RowCount == 0 {
		t.Errorf("a query on the lesson's table gave %.500s", answer)
	}
}

func TestVersionNamesBothEngines(t *testing.T) {
	built, err := buildinfo.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	duckDB := shell(t, "", "SELECT 'DuckDB ' || ltrim(version(), 'v') AS v", "run - --engine duckdb --format csv").stdout
	got := shell(t, "", "", "--version").stdout
	for _, want := range []string{"Native Go engine " + built.Main.Version, strings.TrimPrefix(duckDB, "v")} {
		if !strings.Contains(got, want) || want == "" {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
