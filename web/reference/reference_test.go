package reference_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/reference"
)

func TestEveryFunctionHasAPageOfItsOwn(t *testing.T) {
	for _, f := range fn.All() {
		if found, _ := reference.Function(reference.Slug(f.Name)); found != f || reference.Slug(f.Name) == "" {
			t.Errorf("%s is not at %s", f.Name, reference.URL(f))
		}
	}
	if groups := reference.Groups(); groups[0].Functions[0].Class != fn.Window || groups[1].Functions[0].Class != fn.Aggregate {
		t.Errorf("the reference starts with %s and %s", groups[0].Title, groups[1].Title)
	}
}

func newIndex(t testing.TB) reference.Index {
	t.Helper()
	course, err := lessons.Load(fstest.MapFS{
		"README.md": {Data: []byte("# C\n\n## P\n\n1. [Otters](otters.md): River life.\n")},
		"otters.md": {Data: []byte("# Otters\n\nThey lag & <dive>.\n\n## Holts\n\nA *holt* is a den. Éclairs are not.\n\n```sql id=a\nSELECT whiskers\n```\n\n" +
			"## Holts\n\n" + strings.Repeat("reed ", 100) + "heron " + strings.Repeat("reed ", 100) + "\n\n" +
			"### Count\n\n<!-- exercise id=e -->\n\nCount the cubs.\n\n> **Hint.** Secretive.\n\n```sql solution\nSELECT secretive\n```\n\nSecretive.\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return reference.NewIndex(course, func(l *lessons.Lesson) string { return "/" + l.ID })
}

func TestSearch(t *testing.T) {
	index := newIndex(t)
	for _, c := range []struct{ query, url, snippet string }{
		{"LAG()", "/functions/lag", "|lag|(value"},
		{"dense rank", "/functions/dense_rank", "|dense|_|rank|()"},
		{"array_agg", "/functions/list", "Also |array_agg|."},
		{"//", "/functions/slash-slash", "a |//| b"},
		{"dive", "/otters", "River life. They lag & <|dive|>."},
		{"éclair holt", "/otters#on-holts", "A |holt| is a den. |Éclair|s"},
		{"whiskers", "/otters#on-holts", "SELECT |whiskers|"},
		{"heron", "/otters#on-holts--2", "… " + strings.Repeat("reed ", 11) + "|heron|"},
		{"cubs", "/otters#exercise-e", "Count the |cubs|."},
		{"secretive", "", ""},
		{"eron", "", ""},
		{"heron cubs", "", ""},
		{" ", "", ""},
	} {
		hits, _ := index.Search(c.query)
		best := append(hits, reference.Hit{})[0]
		if snippet := strings.Join(best.Snippet, "|"); best.URL != c.url || !strings.Contains(snippet, c.snippet) {
			t.Errorf("%q: got %s %q, want %s %q", c.query, best.URL, snippet, c.url, c.snippet)
		}
	}
}

func FuzzSearch(f *testing.F) {
	index := newIndex(f)
	for _, query := range []string{"a", "İ ß", "\xff(", "reed re", "<>"} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		hits, total := index.Search(query)
		if len(hits) != min(total, reference.MaxHits) {
			t.Errorf("%d hits of %d", len(hits), total)
		}
		for _, hit := range hits {
			if len(hit.Snippet)%2 == 0 {
				t.Errorf("a mark is left open in %q", hit.Snippet)
			}
		}
	})
}
