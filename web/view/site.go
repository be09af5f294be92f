// Package view draws the site's pages and the outcome of a cell. Run go generate after changing a .templ file.
package view

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/windownotebook/window-notebook/lessons"
)

//go:generate go tool templ generate

const productName = "Window Notebook"

// Site is what every page needs.
type Site struct {
	Course *lessons.Course
	Assets string // the URL path under which web/static is served
}

var styleSheets = []string{"theme", "layout", "prose", "cell", "editor", "table", "why", "chart", "program"}

// modules are named in the page's head so that the browser fetches them at once, not one import after another.
var modules = []string{
	"assistant", "brackets", "cell", "completion", "dom", "draft", "editor", "highlight", "keys",
	"language", "markup", "mistakes", "relations", "run", "sql", "sql-scope", "sql-suggest", "sql-words", "tables",
	"controls", "grid", "morph", "panel", "pending", "rewrite", "why",
	"above", "forms", "python", "python-suggest", "python-words", "translation",
}

func lessonURL(lesson *lessons.Lesson) string { return "/lessons/" + url.PathEscape(lesson.ID) }

func cellURL(lesson *lessons.Lesson, cell *lessons.Cell) string {
	return lessonURL(lesson) + "/cells/" + url.PathEscape(cell.ID)
}

// neighbour is the lesson that many steps on in reading order, or nil.
func (s Site) neighbour(lesson *lessons.Lesson, steps int) *lessons.Lesson {
	all := s.Course.Lessons()
	if i := slices.Index(all, lesson) + steps; i >= 0 && i < len(all) {
		return all[i]
	}
	return nil
}

// place says where a lesson stands in the course, as in "Windows · Lesson 4 of 5".
func (s Site) place(lesson *lessons.Lesson) string {
	for _, part := range s.Course.Parts {
		if i := slices.Index(part.Lessons, lesson); i >= 0 {
			return part.Title + " · Lesson " + number(i+1) + " of " + number(len(part.Lessons))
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
