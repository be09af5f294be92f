package store

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
)

func fixtureArchive(version int) []byte {
	return must(os.ReadFile(fmt.Sprintf("testdata/archive-v%d.zip", version)))
}

func entriesOf(archive []byte) map[string]string {
	entries := map[string]string{}
	for _, file := range must(zip.NewReader(bytes.NewReader(archive), int64(len(archive)))).File {
		entries[file.Name] = string(must(io.ReadAll(must(file.Open()))))
	}
	return entries
}

func zipOf(entries map[string]string, more ...*zip.FileHeader) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, content := range entries {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: name})), content))
	}
	for _, header := range more {
		must(w.CreateRaw(header))
	}
	check(w.Close())
	return archive.Bytes()
}

func exported(t *testing.T, s *Store, learner Learner) []byte {
	t.Helper()
	var archive bytes.Buffer
	check(s.Export(t.Context(), learner, &archive))
	return archive.Bytes()
}

func TestEveryArchiveVersionImports(t *testing.T) {
	for version := 1; version <= archiveVersion; version++ {
		s := openIn(t, t.TempDir())
		must(s.Import(t.Context(), ann, bytes.NewReader(fixtureArchive(version)), false))
		if holdsFixture(t, s, ann).ShareToken != "" {
			t.Error("an imported notebook is shared")
		}
		again := exported(t, s, ann)
		if version == archiveVersion && !maps.Equal(entriesOf(again), entriesOf(fixtureArchive(version))) {
			t.Errorf("the archive changed, but not its version: %v", entriesOf(again))
		}
		must(s.Import(t.Context(), bob, bytes.NewReader(again), false))
		holdsFixture(t, s, bob)
	}
}

func TestImportOverwritesNothingUnasked(t *testing.T) {
	s, ctx := openIn(t, copyOfFixture(t, 1)), t.Context()
	archive := exported(t, s, Owner)
	imports := func(replace bool, want Imported) {
		t.Helper()
		if got := must(s.Import(ctx, Owner, bytes.NewReader(archive), replace)); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	imports(false, Imported{})
	n := holdsFixture(t, s, Owner)
	must(s.SaveNotebook(ctx, Owner, n.ID, n.Revision, notebookOf("newer")))
	draft := must(s.Items(ctx, Owner, "/lessons/ranks/cells/top"))[0]
	draft.Value = new("newer")
	draft = must(s.SaveItem(ctx, Owner, draft))
	imports(false, Imported{Notebooks: 1, Differing: 1})
	imports(false, Imported{Differing: 1})
	if got := must(s.Notebook(ctx, Owner, n.ID)).Document; !reflect.DeepEqual(got, notebookOf("newer")) {
		t.Errorf("the notebook is now %v", got)
	}
	imports(true, Imported{Items: 1})
	check(s.DeleteNotebook(ctx, Owner, n.ID))
	holdsFixture(t, s, Owner)

	// Tabs that were open before the import.
	imports(false, Imported{Notebooks: 1})
	for _, err := range []error{failure(s.SaveItem(ctx, Owner, draft)), failure(s.SaveNotebook(ctx, Owner, n.ID, 1, notebookOf("old tab")))} {
		if !errors.Is(err, ErrConflict) {
			t.Errorf("a save over what was imported gave %v", err)
		}
	}
}

func TestABadArchiveChangesNothing(t *testing.T) {
	s := openIn(t, copyOfFixture(t, 1))
	sound, file := entriesOf(fixtureArchive(1)), uploadsFolder+fixtureNotebook().Tables[0].Digest
	with := func(name, content string) []byte {
		entries := maps.Clone(sound)
		if entries[name] = content; content == "" {
			delete(entries, name)
		}
		return zipOf(entries)
	}
	for want, archive := range map[string][]byte{
		"not a zip file":         fixtureArchive(1)[:300],
		"no sound archive.json":  with(manifestEntry, ""),
		"newer release":          with(manifestEntry, `{"format": "window-notebook-archive", "version": 99}`),
		"has no items.jsonl":     with(itemsEntry, ""),
		"invalid character":      with(itemsEntry, sound[itemsEntry]+"oops\n"),
		"KIND:SUBJECT":           with(itemsEntry, `{"key": ""}`),
		"title cannot be empty":  with(notebooksFolder+"x.json", `{"document": {}}`),
		"do not match its name":  with(file, "other bytes"),
		"not among your uploads": with(file, ""), // although another learner has it
		"may unpack to":          zipOf(sound, &zip.FileHeader{Name: uploadsFolder + strings.Repeat("0", 64), UncompressedSize64: 1<<64 - 1}),
	} {
		if err := failure(s.Import(t.Context(), bob, bytes.NewReader(archive), true)); !isInvalid(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got, err := s.Holdings(t.Context(), bob); !errors.Is(err, ErrNotFound) || filesIn(s, incomingDir) > 0 {
		t.Errorf("left behind: %+v and %d files", got, filesIn(s, incomingDir))
	}
}

func FuzzImport(f *testing.F) {
	s, sound := openIn(f, f.TempDir()), entriesOf(fixtureArchive(1))
	f.Add("", fixtureArchive(1))
	for name, content := range sound {
		f.Add(name, []byte(content))
	}
	// The bytes are one entry of a sound archive or, with no name, the whole of it.
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		if _, known := sound[name]; known {
			entries := maps.Clone(sound)
			entries[name] = string(content)
			content = zipOf(entries)
		}
		learner := Learner(NewKey())
		if _, err := s.Import(t.Context(), learner, bytes.NewReader(content), true); err == nil {
			must(s.Import(t.Context(), Learner(NewKey()), bytes.NewReader(exported(t, s, learner)), true))
		} else if !isInvalid(err) {
			t.Error(err)
		}
	})
}
