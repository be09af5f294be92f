package lessons

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// contentsFile lists a course's parts and lessons. Git hosts show it as the folder's front page.
const contentsFile = "README.md"

// idPattern admits what needs no escaping in a URL, an HTML id or a CSS selector.
var idPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// Load parses the course whose contents are README.md in fsys. If the course is at fault, the error is a Faults.
func Load(fsys fs.FS) (*Course, error) {
	doc, err := readDocument(fsys, contentsFile)
	if err != nil {
		return nil, Faults{{File: contentsFile, Line: 1, Message: "The course's contents cannot be read: " + cause(err) +
			". A course is a folder whose README.md lists its lessons."}}
	}
	contents := contentsParser{document: doc, fsys: fsys}
	for node := doc.root.FirstChild(); node != nil; node = node.NextSibling() {
		contents.add(node)
	}
	if len(doc.faults) == 0 && len(contents.course.Lessons()) == 0 {
		doc.faultf(1, "The contents name no lesson. Write a ## heading for a part, then a list of links to lessons.")
	}
	if len(doc.faults) > 0 {
		return nil, doc.faults
	}
	return &contents.course, nil
}

type contentsParser struct {
	*document
	fsys   fs.FS
	course Course
}

func (p *contentsParser) add(node ast.Node) {
	heading, isHeading := node.(*ast.Heading)
	switch {
	case isHeading && heading.Level == 1:
		p.course.Title = p.words(heading)
	case isHeading:
		p.course.Parts = append(p.course.Parts, Part{Title: p.words(heading)})
	case len(p.course.Parts) == 0:
		p.course.Intro += p.html(node)
	case node.Kind() == ast.KindList:
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			p.addLesson(item)
		}
	default:
		p.faultf(p.line(node), "A part holds only a list of links to lessons.")
	}
}

func (p *contentsParser) addLesson(item ast.Node) {
	line := p.line(item)
	var link *ast.Link
	if item.HasChildren() {
		link, _ = item.FirstChild().FirstChild().(*ast.Link)
	}
	if link == nil {
		p.faultf(line, "Start this item with a link to a lesson, as in [Partitions](partitions.md).")
		return
	}
	file := path.Clean(string(link.Destination))
	lesson, err := LoadLesson(p.fsys, file)
	if faults, ok := errors.AsType[Faults](err); ok {
		p.faults = append(p.faults, faults...)
		return
	}
	switch {
	case err != nil:
		p.faultf(line, "The lesson %s cannot be read: %s.", file, cause(err))
	case !idPattern.MatchString(lesson.ID):
		p.faultf(line, "The file name %q becomes part of a URL: use letters, digits, - and _.", lesson.ID)
	case p.course.Lesson(lesson.ID) != nil:
		p.faultf(line, "Two lessons are named %s.", lesson.ID)
	default:
		p.readEmbeddedRows(lesson, line)
		if lesson.Title == "" {
			lesson.Title = p.words(link)
		}
		lesson.Summary = strings.TrimLeft(strings.TrimPrefix(p.words(item), p.words(link)), ":–— ")
		part := &p.course.Parts[len(p.course.Parts)-1]
		part.Lessons = append(part.Lessons, lesson)
	}
}

// readEmbeddedRows reads the files inside a lesson for its page. A notebook leaves that to a worker.
func (p *contentsParser) readEmbeddedRows(lesson *Lesson, line int) {
	for _, table := range lesson.Tables() {
		if table.Columns != nil {
			continue
		}
		if err := table.readRows(); err != nil {
			p.faultf(line, "The table %s in %s cannot be read: %v.", table.Name, lesson.File, err)
		}
	}
}

// cause is why a file could not be read, without the file's name.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}

// stem is a file's name without folder or extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
