// Package reference holds what the site offers for looking things up: the functions, the cheat sheet and search.
package reference

import (
	"regexp"
	"strings"

	"github.com/windownotebook/window-notebook/engine/fn"
)

// Group is the functions under one heading.
type Group struct {
	Title     string
	Functions []*fn.Func
}

// Groups lists every function and operator, window functions and aggregates first.
func Groups() (groups []Group) {
	for _, f := range fn.All() {
		if len(groups) == 0 || groups[len(groups)-1].Title != f.Group {
			groups = append(groups, Group{Title: f.Group})
		}
		last := &groups[len(groups)-1]
		last.Functions = append(last.Functions, f)
	}
	return groups
}

var (
	signWords = strings.NewReplacer(
		"+", " plus ", "-", " minus ", "*", " star ", "/", " slash ", "%", " percent ", "&", " ampersand ", "|", " bar ", "~", " tilde ",
		"<", " less ", ">", " greater ", "=", " equals ", "!", " bang ", "^", " caret ", "[", " bracket ", ":", " colon ", ".", " dot ", "@", " at ",
	)
	notInSlug = regexp.MustCompile(`[^a-z0-9_]+`)
)

// Slug is a function's name or a heading as it stands in a URL. An operator's signs are spelt out.
func Slug(name string) string {
	return strings.Trim(notInSlug.ReplaceAllString(signWords.Replace(strings.ToLower(name)), "-"), "-")
}

// URL is the path of a function's page.
func URL(f *fn.Func) string { return "/functions/" + Slug(f.Name) }

// Function finds a function by its slug, its name or an alias.
func Function(slug string) (*fn.Func, bool) {
	for _, f := range fn.All() {
		if Slug(f.Name) == slug {
			return f, true
		}
	}
	return fn.Lookup(slug)
}

// Title is what a function is called in a heading: its name or, for an operator, its usage.
func Title(f *fn.Func) string {
	if strings.HasPrefix(f.Usage, f.Name+"(") {
		return f.Name
	}
	return f.Usage
}

// Example is a function's example, laid out for a cell.
func Example(f *fn.Func) string {
	return strings.NewReplacer(") FROM (VALUES", ") AS result\nFROM (VALUES", " FROM (VALUES", "\nFROM (VALUES").Replace(f.Example) + ";"
}
