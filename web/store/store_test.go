package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/windownotebook/window-notebook/lessons"
)

const ann, bob Learner = "ann", "bob"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func failure[T any](_ T, err error) error { return err }

func isInvalid(err error) bool {
	_, ok := errors.AsType[*Invalid](err)
	return ok
}

func openIn(t testing.TB, dir string) *Store {
	t.Helper()
	s := must(Open(dir))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func notebookOf(source string, files ...Upload) lessons.Notebook {
	doc := lessons.Notebook{Title: "Notes", Cells: []lessons.NotebookCell{{ID: "a", Kind: lessons.SQLCell, Source: source}}}
	for i, file := range files {
		doc.Tables = append(doc.Tables, lessons.NotebookTable{Name: fmt.Sprint("t", i), File: "t.csv", Digest: file.Digest})
	}
	return doc
}

func upload(t testing.TB, s *Store, learner Learner, content string) Upload {
	t.Helper()
	return must(s.AddUpload(t.Context(), learner, strings.NewReader(content)))
}

func filesIn(s *Store, dir string) int { return len(must(os.ReadDir(filepath.Join(s.dir, dir)))) }

func TestOneOfManySavesOnARevisionWins(t *testing.T) {
	dir, ctx := filepath.Join(t.TempDir(), "a #1 100%?"), t.Context()
	stores := []*Store{openIn(t, dir), openIn(t, dir)} // as two servers on one folder
	n := must(stores[0].CreateNotebook(ctx, ann, notebookOf("first")))
	var notebooks, items atomic.Int32
	var wait sync.WaitGroup
	for i := range 16 {
		wait.Go(func() {
			s, text := stores[i%2], fmt.Sprint(i)
			for won, err := range map[*atomic.Int32]error{
				&notebooks: failure(s.SaveNotebook(ctx, ann, n.ID, n.Revision, notebookOf(text))),
				&items:     failure(s.SaveItem(ctx, ann, Item{Key: "draft:x", Value: &text})),
			} {
				if err == nil {
					won.Add(1)
				} else if !errors.Is(err, ErrConflict) {
					t.Error(err)
				}
			}
		})
	}
	wait.Wait()
	if notebooks.Load() != 1 || items.Load() != 1 {
		t.Errorf("%d saves of the notebook and %d of the draft won", notebooks.Load(), items.Load())
	}
	if _, err := os.Stat(filepath.Join(dir, databaseFile)); err != nil {
		t.Error(err)
	}
}

func TestRevisions(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	for i, step := range []struct {
		value      *string
		base, want int64
		err        error
	}{
		{new("a\x00é"), 0, 1, nil},
		{new("a\x00é"), 0, 1, nil}, // repeated, since its reply was lost
		{new("b"), 0, 1, ErrConflict},
		{new("b"), 7, 1, ErrConflict},
		{nil, 1, 2, nil},
		{new("c"), 0, 2, ErrConflict}, // clearing it did not start its revisions again
		{new(""), 2, 3, nil},
	} {
		got, err := s.SaveItem(ctx, ann, Item{Key: "draft:x", Value: step.value, Revision: step.base})
		if got.Revision != step.want || !errors.Is(err, step.err) {
			t.Errorf("step %d gave revision %d, %v", i, got.Revision, err)
		}
	}
	must(s.SaveItem(ctx, ann, Item{Key: "last:lesson", Value: new("one")}))
	if got := must(s.SaveItem(ctx, ann, Item{Key: "last:lesson", Value: new("two")})); *got.Value != "two" || got.Revision != 2 {
		t.Errorf("stale progress gave %v", got)
	}
	for _, item := range []Item{{Key: "x"}, {Key: "draft:"}, {Key: "draft:a\nb"}, {Key: "draft:big", Value: new(strings.Repeat("x", MaxItemBytes+1))}} {
		if err := failure(s.SaveItem(ctx, ann, item)); !isInvalid(err) {
			t.Errorf("%q gave %v", item.Key, err)
		}
	}

	n := must(s.CreateNotebook(ctx, ann, notebookOf("one")))
	must(s.SaveNotebook(ctx, ann, n.ID, 1, notebookOf("two")))
	if again := must(s.SaveNotebook(ctx, ann, n.ID, 1, notebookOf("two"))); again.Revision != 2 {
		t.Errorf("a repeated save gave revision %d", again.Revision)
	}
	if got, err := s.SaveNotebook(ctx, ann, n.ID, 1, notebookOf("three")); !errors.Is(err, ErrConflict) || !reflect.DeepEqual(got.Document, notebookOf("two")) {
		t.Errorf("a stale save gave %v, %v", got, err)
	}
}

func TestNoLearnerReachesAnothersWork(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	file := upload(t, s, ann, "secret\n")
	n := must(s.CreateNotebook(ctx, ann, notebookOf("mine", file)))
	must(s.SaveItem(ctx, ann, Item{Key: "passed:x", Value: new("yes")}))
	token := must(s.Share(ctx, ann, n.ID))
	for name, err := range map[string]error{
		"read":   failure(s.Notebook(ctx, bob, n.ID)),
		"save":   failure(s.SaveNotebook(ctx, bob, n.ID, 1, notebookOf("theirs"))),
		"delete": s.DeleteNotebook(ctx, bob, n.ID),
		"share":  failure(s.Share(ctx, bob, n.ID)),
		"revoke": s.Revoke(ctx, bob, n.ID),
		"file":   failure(s.Upload(ctx, bob, file.Digest)),
		"path":   failure(s.Upload(ctx, ann, "../"+databaseFile)),
		"fork":   failure(s.Fork(ctx, bob, n.ID)),
	} {
		if !errors.Is(err, ErrNotFound) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	own := must(s.CreateNotebook(ctx, bob, notebookOf("own")))
	if !isInvalid(failure(s.CreateNotebook(ctx, bob, notebookOf("", file)))) || !isInvalid(failure(s.SaveNotebook(ctx, bob, own.ID, 1, notebookOf("", file)))) {
		t.Error("a notebook may name another learner's file")
	}
	upload(t, s, bob, "secret\n")
	check(s.RemoveUnused(ctx, bob))
	if list := must(s.Notebooks(ctx, bob)); len(list) != 1 || len(must(s.Items(ctx, bob, ""))) != 0 {
		t.Errorf("bob lists %v", list)
	}
	want := []Summary{{ID: n.ID, Title: "Notes", Cells: 1, Tables: 1, Updated: n.Updated, Shared: true}}
	if got := must(s.Notebooks(ctx, ann)); !reflect.DeepEqual(got, want) {
		t.Errorf("ann lists %v", got)
	}
	must(os.Stat(must(s.SharedUpload(ctx, token, file.Digest)).Path))
}

func TestSharesAreCopiesThatCanBeRevoked(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	public, private := upload(t, s, ann, "public\n"), upload(t, s, ann, "private\n")
	n := must(s.CreateNotebook(ctx, ann, notebookOf("shared", public)))
	token := must(s.Share(ctx, ann, n.ID))
	must(s.SaveNotebook(ctx, ann, n.ID, 1, notebookOf("later", private)))
	check(s.RemoveUnused(ctx, ann))
	fork := must(s.Fork(ctx, bob, token))
	if !reflect.DeepEqual(fork.Document, n.Document) || failure(s.SharedUpload(ctx, token, private.Digest)) == nil || failure(s.Upload(ctx, bob, private.Digest)) == nil {
		t.Error("a later edit reached the share")
	}
	if must(s.Share(ctx, ann, n.ID)) != token || must(s.Shared(ctx, token)).Document.Cells[0].Source != "later" {
		t.Error("sharing again did not renew the copy")
	}
	check(s.Revoke(ctx, ann, n.ID))
	second := must(s.Share(ctx, ann, n.ID))
	ended := func(token string) {
		for _, err := range []error{failure(s.Shared(ctx, token)), failure(s.SharedUpload(ctx, token, private.Digest)), failure(s.Fork(ctx, bob, token))} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("an ended share gave %v", err)
			}
		}
	}
	ended(token)
	check(s.DeleteNotebook(ctx, ann, n.ID))
	ended(second)
	check(s.RemoveUnused(ctx, ann))
	if got := must(os.ReadFile(must(s.Upload(ctx, bob, public.Digest)).Path)); string(got) != "public\n" || filesIn(s, uploadsDir) != 1 {
		t.Errorf("the fork's file holds %q, among %d", got, filesIn(s, uploadsDir))
	}
}

func TestSweepTakesOnlyWhatIsLongUnused(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	used, dropped, never := upload(t, s, ann, "used"), upload(t, s, ann, "dropped"), upload(t, s, ann, "never")
	n := must(s.CreateNotebook(ctx, ann, notebookOf("", used, dropped)))
	halfSent := must(s.receive(strings.NewReader("half"), 10))
	rowless, foreign := s.pathOf(halfSent.Digest), s.pathOf("photo.jpg")
	check(errors.Join(os.WriteFile(rowless, nil, 0o600), os.WriteFile(foreign, nil, 0o600)))

	s.now = func() time.Time { return time.Now().Add(2 * unusedGrace) }
	must(s.SaveNotebook(ctx, ann, n.ID, 1, notebookOf("", used)))
	check(s.Sweep(ctx))
	for path, want := range map[string]bool{used.Path: true, dropped.Path: true, foreign: true, never.Path: false, halfSent.Path: false, rowless: false} {
		if got := failure(os.Stat(path)) == nil; got != want {
			t.Errorf("%s is there: %v", path, got)
		}
	}
}

func TestAnUploadThatFailsLeavesNothing(t *testing.T) {
	s := openIn(t, t.TempDir())
	cut := io.MultiReader(strings.NewReader("a,b\n1,"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if err := failure(s.AddUpload(t.Context(), ann, cut)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a broken upload gave %v", err)
	}
	if err := failure(s.receive(strings.NewReader("12345"), 4)); !isInvalid(err) {
		t.Errorf("a file past the limit gave %v", err)
	}
	held := upload(t, s, ann, "held")
	must(s.writer.Exec(`UPDATE uploads SET size = ? WHERE digest = ?`, s.Quota.Files, held.Digest))
	if err := failure(s.AddUpload(t.Context(), ann, strings.NewReader("more"))); !isInvalid(err) {
		t.Errorf("a file past the learner's limit gave %v", err)
	}
	if filesIn(s, incomingDir) != 0 || filesIn(s, uploadsDir) != 1 {
		t.Error("files were left")
	}
}

func TestAFullDatabaseKeepsWhatItHas(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	n := must(s.CreateNotebook(ctx, ann, notebookOf("small")))
	large := notebookOf(strings.Repeat("x", 100_000))
	must(s.writer.Exec(`PRAGMA max_page_count = 1`))
	if err := failure(s.SaveNotebook(ctx, ann, n.ID, 1, large)); !errors.Is(err, ErrFull) {
		t.Errorf("got %v", err)
	}
	if got := must(s.Notebook(ctx, ann, n.ID)); !reflect.DeepEqual(got, n) {
		t.Errorf("the notebook is now %v", got)
	}
	must(s.writer.Exec(`PRAGMA max_page_count = 10000`))
	must(s.SaveNotebook(ctx, ann, n.ID, 1, large))
}

func BenchmarkSaveDraft(b *testing.B) {
	s, item := openIn(b, b.TempDir()), Item{Key: "draft:x"}
	for b.Loop() {
		item.Value = new(fmt.Sprint(strings.Repeat("x", 1000), item.Revision))
		item = must(s.SaveItem(b.Context(), ann, item))
	}
}
