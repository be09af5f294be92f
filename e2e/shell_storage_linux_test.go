package e2e

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A limit on the size of the server's files stands in for a full disk, which takes privileges to make.
func TestAFullDiskGivesAMessage(t *testing.T) {
	s := startTestCourse(t)
	allow := func(bytes uint64) {
		if err := unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
	s.mustExchange(t, savedDraft, storedDraft{0, "before"}, new(any))
	allow(100_000)
	large := strings.Repeat("1\n", 1_000_000)
	writes := map[string]any{savedDraft: storedDraft{1, large}, "/api/uploads": []byte(strings.Repeat(large, 10))}
	for path, body := range writes {
		err := s.exchange(path, body, new(any))
		if answer, _ := errors.AsType[refused](err); answer.status != http.StatusInsufficientStorage || !strings.Contains(answer.body, "disk is full") {
			t.Errorf("%s gave %v", path, err)
		}
	}
	if got := s.draft(t); got != (storedDraft{1, "before"}) {
		t.Errorf("the draft is now %.50v", got)
	}
	allow(unix.RLIM_INFINITY)
	for path, body := range writes {
		s.mustExchange(t, path, body, new(any))
	}
}
