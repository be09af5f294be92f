package e2e

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// manualPages are named from the top of the project.
func manualPages(t *testing.T) []string {
	t.Helper()
	pages, err := fs.Glob(os.DirFS(".."), "docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no docs: %v", err)
	}
	return append(pages, "README.md", "CHANGELOG.md")
}

// example is a fenced block.
type example struct {
	page, language, text string
	line                 int
}

// manualPage is what can be tested of a page.
type manualPage struct {
	examples              []example
	anchors, links, spans []string // spans are of code in a sentence
}

func readManualPage(t *testing.T, name string) (page manualPage) {
	t.Helper()
	source := contentOf(t, "..", name)
	notInAnchor := regexp.MustCompile(`[^\pL\pN _-]`)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			line := strings.Count(string(source[:node.Lines().At(0).Start]), "\n")
			page.examples = append(page.examples, example{name, string(node.Language(source)), string(node.Lines().Value(source)), line})
		case *ast.Heading:
			words := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			page.anchors = append(page.anchors, strings.ReplaceAll(words, " ", "-"))
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		case *ast.CodeSpan:
			page.spans = append(page.spans, string(node.FirstChild().(*ast.Text).Value(source)))
		}
		return ast.WalkContinue, nil
	})
	return page
}

func TestTheManualsLinksResolve(t *testing.T) {
	linked := map[string]bool{"README.md": true}
	for _, name := range manualPages(t) {
		for _, link := range readManualPage(t, name).links {
			address, err := url.Parse(link)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if address.IsAbs() {
				continue
			}
			target := name
			if address.Path != "" {
				target = path.Join(path.Dir(name), address.Path)
				linked[target] = true
			}
			if _, err := os.Stat("../" + target); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if address.Fragment != "" && !slices.Contains(readManualPage(t, target).anchors, address.Fragment) {
				t.Errorf("%s links to %s, which is no heading", name, link)
			}
		}
	}
	for _, name := range manualPages(t) {
		if !linked[name] {
			t.Errorf("no page links to %s", name)
		}
	}
}

func matchesOf(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// helpTexts gives what --help prints for each command, and under "" for the program.
func helpTexts(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{"": shell(t, "", "", "--help").stdout}
	_, commands, _ := strings.Cut(texts[""], "\nCommands:\n")
	for _, command := range matchesOf(`(?m)^  (\w+)`, commands) {
		texts[command] = shell(t, "", "", command+" --help").stdout
	}
	if texts["serve"] == "" {
		t.Fatalf("found no commands in %s", texts[""])
	}
	return texts
}

func TestTheManualAndHelpNameTheSameFlags(t *testing.T) {
	const flag = `(?:^|[\s\[|])(--[a-z][a-z-]*)`
	var offered []string
	for _, help := range helpTexts(t) {
		offered = append(offered, matchesOf(`(?m)^ +(?:-\w, )?(--[a-z-]+)`, help)...)
	}
	documented := map[string]string{}
	for _, name := range manualPages(t) {
		page := readManualPage(t, name)
		for _, e := range page.examples {
			if e.language == "text" {
				page.spans = append(page.spans, e.text)
			}
		}
		for _, span := range page.spans {
			if regexp.MustCompile(`^(--|notebook |serve |run |translate |export |check )`).MatchString(span) {
				for _, flag := range matchesOf(flag, span) {
					documented[flag] = fmt.Sprintf("%s has %.60q", name, span)
				}
			}
		}
	}
	for _, flag := range offered {
		if documented[flag] == "" {
			t.Errorf("%s is not in the manual", flag)
		}
	}
	for flag, place := range documented {
		if !slices.Contains(offered, flag) {
			t.Errorf("%s, but no --help has %s", place, flag)
		}
	}
}

func TestAWrongCommandLinePointsTheWay(t *testing.T) {
	for commandLine, want := range map[string]string{
		"run q.sql --tabel t": "See notebook run --help", "--clas": "See notebook serve --help",
		"q.sql": "notebook run q.sql", "dance": "See notebook --help",
	} {
		if got := shell(t, "", "", commandLine); got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s gave %+v, want %q", commandLine, got, want)
		}
	}
	for word, flag := range map[string]string{"help": "--help", "help run": "run --help", "version": "--version"} {
		if got := shell(t, "", "", word); got.status != 0 || got != shell(t, "", "", flag) {
			t.Errorf("%s gave %+v, unlike %s", word, got, flag)
		}
	}
}
