package store

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

func draft(t *testing.T, s *Store, learner Learner, name string, bytes int) error {
	t.Helper()
	item := Item{Key: "draft:" + name, Value: new(strings.Repeat("x", bytes))}
	for _, stored := range must(s.Items(t.Context(), learner, name)) {
		item.Revision = stored.Revision
	}
	return failure(s.SaveItem(t.Context(), learner, item))
}

func refusedWith(t *testing.T, err error, words string) {
	t.Helper()
	if !isInvalid(err) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, not a refusal that says %q", err, words)
	}
}

func TestEveryKindOfTextCountsTowardsTheQuota(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	s.Quota.Text = 10_000
	large := notebookOf(strings.Repeat("x", 6000))
	token := must(s.Share(ctx, Owner, must(s.CreateNotebook(ctx, Owner, large)).ID))
	var archive bytes.Buffer
	check(s.Export(ctx, Owner, &archive))
	n, small := must(s.CreateNotebook(ctx, ann, large)), must(s.CreateNotebook(ctx, ann, notebookOf("x")))
	for _, err := range []error{
		draft(t, s, ann, "a", 6000), failure(s.CreateNotebook(ctx, ann, large)), failure(s.SaveNotebook(ctx, ann, small.ID, 1, large)),
		failure(s.Share(ctx, ann, n.ID)), failure(s.Fork(ctx, ann, token)), failure(s.Import(ctx, ann, &archive, false)),
	} {
		refusedWith(t, err, "may keep 10 kB")
	}
	check(draft(t, s, bob, "a", 6000))

	s.Quota.Text = 1000 // one who is past the quota can still shrink
	must(s.SaveNotebook(ctx, ann, n.ID, 1, notebookOf(strings.Repeat("x", 5000))))
	check(s.DeleteNotebook(ctx, ann, n.ID))
	check(draft(t, s, ann, "a", 100))
}

func TestManyLearnersCannotFillTheDisk(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	s.Quota = Quota{Files: 10_000, AllFiles: 25_000, Text: 10_000, AllText: 15_000, SureText: 1000}
	file := func(learner Learner, bytes int) error {
		return failure(s.AddUpload(ctx, learner, strings.NewReader(strings.Repeat(string(learner[:1]), bytes))))
	}
	refusedWith(t, file(ann, 10_001), "may hold 10 kB")
	check(file(ann, 9000))
	refusedWith(t, file(ann, 2000), "may keep 10 kB")

	// A file that is still arriving takes its room.
	arriving, send := io.Pipe()
	done := make(chan error)
	go func() { done <- failure(s.AddUpload(ctx, bob, arriving)) }()
	must(send.Write(make([]byte, 8999)))
	must(send.Write(make([]byte, 1)))
	refusedWith(t, file("cyd", 9000), "no more room")
	check(send.Close())
	check(<-done)
	refusedWith(t, file("cyd", 9000), "no more room")
	check(file("cyd", 5000))
	check(file(Owner, 50_000))

	check(draft(t, s, ann, "a", 9000))
	refusedWith(t, draft(t, s, bob, "a", 9000), "no more room")
	check(draft(t, s, bob, "a", 5500))
	check(draft(t, s, "cyd", "a", 800))

	s.Quota = DefaultQuota()
	s.Quota.Reserve = 1 << 60
	refusedWith(t, file("dee", 10), "no more room")
	refusedWith(t, draft(t, s, "dee", "a", 10), "no more room")
	if left := filesIn(s, incomingDir); left > 0 || s.arriving.Load() != 0 {
		t.Errorf("%d files and %d bytes are still arriving", left, s.arriving.Load())
	}
}

func TestAnArchiveOfEndlessEntriesIsNotListed(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := range 200 {
		must(archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i), Comment: strings.Repeat("x", 50_000)}))
	}
	check(archive.Close())
	refusedWith(t, failure(openIn(t, t.TempDir()).Import(t.Context(), ann, &packed, false)), "may hold 5000 notebooks")
}

func TestTheMigrationMeasuresOldWorkAndSettingsLast(t *testing.T) {
	learner, _ := LearnerOf(fixtureKey)
	s, ctx := openIn(t, copyOfFixture(t, 1)), t.Context()
	if got := must(s.TextBytes(ctx, learner)); got < int64(len(fixtureDraft)) {
		t.Errorf("the old work measures %d bytes", got)
	}
	s = openIn(t, copyOfFixture(t, 2))
	if got := must(s.Setting(ctx, "fixture")); string(got) != "kept" {
		t.Errorf("the setting is %q", got)
	}
	check(s.SaveSetting(ctx, "fixture", nil))
	if got := must(s.Setting(ctx, "fixture")); got != nil {
		t.Errorf("a removed setting is %q", got)
	}
}
