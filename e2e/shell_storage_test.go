package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	_ "modernc.org/sqlite"
)

const savedDraft = "/api/items?key=draft:/lessons/a/cells/b"

var killCount = flag.Int("kills", 15, "how often the server is killed during saves and uploads")

func (s *server) kill() {
	_ = s.Process.Kill()
	_ = s.Wait()
}

// refused is an answer other than success. Any other error of exchange is a server that has gone.
type refused struct {
	status int
	body   string
}

func (r refused) Error() string { return fmt.Sprint(r.status, " ", r.body) }

// exchange posts a body, as JSON unless it is bytes, or with no body gets. It decodes the answer likewise.
func (s *server) exchange(path string, body, answer any) error {
	method := http.MethodPost
	content, isRaw := body.([]byte)
	if body == nil {
		method = http.MethodGet
	} else if !isRaw {
		content, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if content, err = io.ReadAll(response.Body); err != nil {
		return err
	} else if response.StatusCode >= 300 {
		return refused{response.StatusCode, string(content)}
	} else if raw, ok := answer.(*[]byte); ok {
		*raw = content
		return nil
	}
	return json.Unmarshal(content, answer)
}

func (s *server) mustExchange(t testing.TB, path string, body, answer any) {
	t.Helper()
	if err := s.exchange(path, body, answer); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
}

type storedDraft struct {
	Revision int64  `json:"revision"`
	Value    string `json:"value"`
}

// draft is the learner's first item, which is their draft if they have one.
func (s *server) draft(t testing.TB) storedDraft {
	t.Helper()
	var items []storedDraft
	s.mustExchange(t, "/api/items?under=/", nil, &items)
	return append(items, storedDraft{})[0]
}

// The content of each revision follows from its number, so whatever a crash leaves can be checked.
func draftAt(revision int64) string { return strings.Repeat(fmt.Sprint(revision, " "), 3000) }

func tableAt(revision int64) []byte {
	return append([]byte("n\n"), bytes.Repeat(fmt.Appendln(nil, revision), 40_000)...)
}

func digestOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func notebookAt(revision int64) map[string]any {
	return map[string]any{
		"title":  fmt.Sprint(revision),
		"cells":  []any{map[string]string{"id": "a", "kind": "sql", "source": draftAt(revision)}},
		"tables": []any{map[string]string{"name": "t", "file": "t.csv", "digest": digestOf(tableAt(revision))}},
	}
}

// archivedRevision checks that the one notebook and its table are whole and of one revision, and gives that.
func archivedRevision(t *testing.T, s *server) (revision int64) {
	t.Helper()
	var packed []byte
	s.mustExchange(t, "/work/archive.zip", nil, &packed)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil || len(archive.File) != 4 {
		t.Fatalf("the archive is not of one notebook and one file: %v", err)
	}
	read := func(file *zip.File) []byte {
		entry, _ := file.Open()
		content, _ := io.ReadAll(entry)
		return content
	}
	var notebook struct {
		Document struct {
			Title int64 `json:",string"`
			Cells []struct{ Source string }
		}
	}
	err = json.Unmarshal(read(archive.File[2]), &notebook)
	revision = notebook.Document.Title
	if err != nil || notebook.Document.Cells[0].Source != draftAt(revision) || !bytes.Equal(read(archive.File[3]), tableAt(revision)) {
		t.Fatalf("revision %d is not whole: %v", revision, err)
	}
	return revision
}

func TestKillingTheServerLosesNothingAcknowledged(t *testing.T) {
	kills := *killCount
	data, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	s := startTestCourse(t, "--data-dir", data)
	var created struct{ URL string }
	s.mustExchange(t, "/api/uploads", tableAt(1), new(any))
	s.mustExchange(t, "/notebooks", notebookAt(1), &created)
	draft, notebook, uploaded := int64(0), int64(1), int64(1) // the last that were acknowledged

	for kill := range kills {
		var running, warm sync.WaitGroup
		repeat := func(step func() error) {
			warm.Add(1)
			running.Go(func() {
				err := step()
				for warm.Done(); err == nil; {
					err = step()
				}
				if _, answered := errors.AsType[refused](err); answered {
					t.Errorf("before kill %d: %v", kill, err)
				}
			})
		}
		save := func(path string, revision *int64, value any) error {
			err := s.exchange(path, map[string]any{"revision": *revision, "value": value}, new(any))
			if err == nil {
				*revision++
			}
			return err
		}
		repeat(func() error { return save(savedDraft, &draft, draftAt(draft+1)) })
		repeat(func() error {
			// An upload is sent once, so the save after it fails if the upload was lost.
			if uploaded <= notebook {
				if err := s.exchange("/api/uploads", tableAt(notebook+1), new(any)); err != nil {
					return err
				}
				uploaded = notebook + 1
			}
			return save(created.URL, &notebook, notebookAt(notebook+1))
		})
		warm.Wait()
		time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
		s.kill()
		running.Wait()

		// The save that was under way may have landed too.
		s = startTestCourse(t, "--data-dir", data)
		gotDraft, gotNotebook := s.draft(t), archivedRevision(t, s)
		if gotDraft.Revision < draft || gotDraft.Value != draftAt(gotDraft.Revision) || gotNotebook < notebook {
			t.Fatalf("kill %d left draft %d and notebook %d, after %d and %d were acknowledged", kill, gotDraft.Revision, gotNotebook, draft, notebook)
		}
		draft, notebook = gotDraft.Revision, gotNotebook
	}
	s.kill()
	t.Logf("%d kills among %d saves of a draft, and %d uploads and saves of a notebook", kills, draft, notebook)

	files, _ := filepath.Glob(filepath.Join(data, "uploads", "*"))
	for _, file := range files {
		if content, err := os.ReadFile(file); err != nil || digestOf(content) != filepath.Base(file) {
			t.Errorf("%s is half written: %v", file, err)
		}
	}
	if got := askDatabase(t, data, "PRAGMA integrity_check"); got != "ok" || len(files) < int(notebook) {
		t.Errorf("the database is %s, with %d files", got, len(files))
	}
}

func askDatabase(t *testing.T, data, query string) (answer string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(data, "notebook.db"))
	if err == nil {
		err = errors.Join(db.QueryRow(query).Scan(&answer), db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestAFolderFromANewerReleaseIsRefused(t *testing.T) {
	data := t.TempDir()
	startTestCourse(t, "--data-dir", data).kill()
	askDatabase(t, data, "PRAGMA user_version = 999; SELECT 1")
	before, _ := os.ReadFile(filepath.Join(data, "notebook.db"))
	command := exec.CommandContext(t.Context(), program, "serve", "--addr", "127.0.0.1:0", "--data-dir", data)
	output, _ := command.CombinedOutput()
	after, _ := os.ReadFile(filepath.Join(data, "notebook.db"))
	if command.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "newer release") || !bytes.Equal(before, after) {
		t.Errorf("%v; untouched: %v\n%s", command.ProcessState, bytes.Equal(before, after), output)
	}
}
