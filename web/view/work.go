package view

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/web/store"
)

// Reader is the learner for whom a page is drawn.
type Reader struct {
	Learner store.Learner
	Items   func() []store.Item // called once for a whole page, and never for a fragment
}

type readerKey struct{}

// WithReader makes a context in which to draw a learner's pages.
func WithReader(ctx context.Context, reader Reader) context.Context {
	return context.WithValue(ctx, readerKey{}, reader)
}

func readerOf(ctx context.Context) Reader {
	if reader, ok := ctx.Value(readerKey{}).(Reader); ok {
		return reader
	}
	return Reader{Items: func() []store.Item { return nil }}
}

// Holding is what a learner has stored, and how they get back to it: by one of Folder and RecoveryLink.
type Holding struct {
	store.Holdings
	Folder, RecoveryLink string
}

func holdings(h store.Holdings) string {
	parts := []string{count(h.Notebooks, "notebook"), count(h.Drafts, "draft"), count(h.Passed, "exercise") + " passed"}
	if h.Uploads > 0 {
		parts = append(parts, count(h.Uploads, "file")+" ("+humanize.Bytes(uint64(h.UploadBytes))+")")
	}
	return strings.Join(parts, " · ")
}

// listedDraft is a draft on the page "Your work", which is the only way to one whose cell has left the course.
type listedDraft struct {
	place, url, source string // url is "" if the cell is gone
}

func (s Site) drafts(items []store.Item) (drafts []listedDraft) {
	for _, item := range items {
		subject, isDraft := strings.CutPrefix(item.Key, "draft:")
		var draft struct{ Source string }
		if isDraft && item.Value != nil && json.Unmarshal([]byte(*item.Value), &draft) == nil {
			place, link := s.locate(subject)
			drafts = append(drafts, listedDraft{place, link, draft.Source})
		}
	}
	return drafts
}

// locate names a draft's cell, from a subject such as /lessons/ranks/cells/top#pyspark.
func (s Site) locate(subject string) (place, link string) {
	path, _, _ := strings.Cut(subject, "#")
	steps := strings.Split(path, "/")
	if len(steps) < 5 || steps[0] != "" {
		return subject, ""
	}
	section, page, id := steps[1], steps[2], steps[4]
	page, _ = url.PathUnescape(page)
	if section == "functions" {
		return "Function reference · " + page, "/functions/" + url.PathEscape(page)
	}
	lesson := s.Course.Lesson(page)
	switch {
	case lesson == nil:
		return page + " · " + id, ""
	case slices.ContainsFunc(lesson.Cells(), func(c *lessons.Cell) bool { return c.ID == id }):
		link = LessonURL(lesson) + "#cell-" + id
	case slices.ContainsFunc(lesson.Exercises(), func(e *lessons.Exercise) bool { return e.ID == id }):
		link = LessonURL(lesson) + "#exercise-" + id
	}
	return lesson.Title + " · " + id, link
}
