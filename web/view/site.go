// Package view draws the site's pages and the outcome of a cell. Run go generate after changing a .templ file.
package view

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/lessons"
)

//go:generate go tool templ generate

const productName = "Window Notebook"

// Site is what every page needs.
type Site struct {
	Course *lessons.Course
	Assets string // the URL path under which web/static is served

	JoinURL, JoinCode string // of a class; only the instructor's pages show them

	// Of a course that is loaded again when its files change:
	Version string         // tells this load from the next
	Faults  lessons.Faults // why Course is older than its files
}

// page is what the frame around a page must know of it.
type page struct {
	title    string
	url      string // marks its link in the contents
	hasCells bool
	script   string // its module in static/js, if it has one
	sheet    string // a style sheet in static/css that other pages must not have
}

var styleSheets = []string{"theme", "layout", "prose", "cell", "editor", "table", "why", "chart", "program", "exercise", "reference", "notebook", "work", "cluster"}

// modules are named in the page's head so that the browser fetches them at once, not one import after another.
var modules = []string{
	"assistant", "brackets", "cell", "completion", "dom", "draft", "editor", "highlight", "keys",
	"language", "markup", "mistakes", "relations", "run", "sql", "sql-scope", "sql-suggest", "sql-words", "tables",
	"controls", "grid", "morph", "panel", "pending", "rewrite", "why",
	"above", "forms", "python", "python-suggest", "python-words", "translation", "download",
	"exercise", "prediction", "progress", "reload",
	"choice", "outbox", "save-state", "saving", "actions", "cluster",
}

// imports are the modules that only one page's script needs.
var imports = map[string][]string{
	"lesson":   {"lesson-cells", "lesson-copy"},
	"present":  {"lesson-cells", "present-fit", "present-keys"},
	"notebook": {"entries", "entry", "files", "intake", "undo", "versions"},
	"follow":   {"follow-own", "follow-question", "follow-stream"},
	"shelf":    {"actions", "intake"},
}

// LessonURL is the path of a lesson's page.
func LessonURL(lesson *lessons.Lesson) string { return "/lessons/" + url.PathEscape(lesson.ID) }

func cellURL(base, id string) string { return base + "/cells/" + url.PathEscape(id) }

func exerciseURL(lesson *lessons.Lesson, exercise *lessons.Exercise) string {
	return LessonURL(lesson) + "/exercises/" + url.PathEscape(exercise.ID)
}

// exerciseIDs is what static/js/progress.js counts.
func exerciseIDs(lesson *lessons.Lesson) string {
	var ids []string
	for _, exercise := range lesson.Exercises() {
		ids = append(ids, exercise.ID)
	}
	return strings.Join(ids, " ")
}

// size says how much the course holds.
func (s Site) size() string {
	all, exercises := s.Course.Lessons(), 0
	for _, lesson := range all {
		exercises += len(lesson.Exercises())
	}
	if exercises == 0 {
		return count(len(all), "lesson")
	}
	return count(len(all), "lesson") + " · " + count(exercises, "exercise")
}

// neighbour is the lesson that many steps on in reading order, or nil.
func (s Site) neighbour(lesson *lessons.Lesson, steps int) *lessons.Lesson {
	all := s.Course.Lessons()
	if i := slices.Index(all, lesson) + steps; i >= 0 && i < len(all) {
		return all[i]
	}
	return nil
}

// place says where a lesson stands in the course, by its number on the front page, as in "Frames · Lesson 11 of 24".
func (s Site) place(lesson *lessons.Lesson) string {
	for _, part := range s.Course.Parts {
		if all := s.Course.Lessons(); slices.Contains(part.Lessons, lesson) {
			return part.Title + " · Lesson " + number(slices.Index(all, lesson)+1) + " of " + number(len(all))
		}
	}
	return ""
}

func problemTitle(status int) string {
	if status == http.StatusNotFound {
		return "Page not found"
	}
	return http.StatusText(status)
}
