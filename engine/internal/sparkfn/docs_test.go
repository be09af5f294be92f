package sparkfn_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
)

func TestDocsListEveryFunction(t *testing.T) {
	page, err := os.ReadFile("../../../docs/spark-sql.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Functions\n")
	section, _, _ = strings.Cut(section, "\n## ")
	listed := []string{"row", "struct_extract"} // the parser's names for (a, b) and for a dot
	for _, match := range regexp.MustCompile("`([a-z0-9_ ]+)`").FindAllStringSubmatch(section, -1) {
		listed = append(listed, strings.Fields(match[1])...)
	}
	defined := sparkfn.Names()
	for _, name := range slices.Concat(listed, defined) {
		if isDefined := slices.Contains(defined, name); isDefined != slices.Contains(listed, name) {
			t.Errorf("%s: defined is %t, and listed is %t", name, isDefined, !isDefined)
		}
	}
}
