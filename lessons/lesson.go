package lessons

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// LoadLesson parses one Markdown file and reads the tables that it links to.
// If what the file says is at fault, the error is a Faults.
func LoadLesson(fsys fs.FS, file string) (*Lesson, error) {
	doc, err := readDocument(fsys, file)
	if err != nil {
		return nil, err
	}
	return parseLesson(doc, fsys)
}

func parseLesson(doc *document, fsys fs.FS) (*Lesson, error) {
	p := lessonParser{document: doc, fsys: fsys, lesson: Lesson{ID: stem(doc.file), File: doc.file}, ids: map[string]bool{}, tables: map[string]bool{}, anchors: map[string]int{}, rules: map[string]Rules{}}
	p.pieces = []piece{{anchor: "start"}}
	for node := doc.root.FirstChild(); node != nil; node = node.NextSibling() {
		if last := p.addExercise(node); last != nil {
			node = last
		} else if last := p.addEmbeddedTable(node); last != nil {
			node = last
		} else {
			p.add(node)
		}
	}
	p.endProse()
	if len(doc.faults) > 0 {
		return nil, doc.faults
	}
	p.pieces[0].title = cmp.Or(p.lesson.Title, p.lesson.ID)
	p.lesson.steps = cutSteps(p.pieces)
	return &p.lesson, nil
}

type lessonParser struct {
	*document
	fsys      fs.FS // nil if there are no other files
	lesson    Lesson
	prose     strings.Builder // since the last table or cell
	markdown  strings.Builder // that prose as written
	proseID   string
	pieces    []piece // what the steps are cut from
	lastCell  *Cell
	lastFence ast.Node // of lastCell
	ids       map[string]bool
	tables    map[string]bool  // by name in lower case
	anchors   map[string]int   // how often each was made
	rules     map[string]Rules // by table, for the exercises below
}

// add takes one top-level node. What has no special meaning is prose.
func (p *lessonParser) add(node ast.Node) {
	var taken bool
	switch node := node.(type) {
	case *ast.Heading:
		if taken = node.Level == 1 && p.lesson.Title == ""; taken {
			p.lesson.Title = p.words(node)
		}
		node.SetAttributeString("id", p.anchor(p.words(node)))
	case *ast.FencedCodeBlock:
		taken = p.addCell(node) || p.addFencedProse(node)
	case *ast.Paragraph:
		taken = p.fsys != nil && p.addTable(node)
	case *ast.HTMLBlock:
		taken = p.addBoundary(node) || p.addComment(node)
	}
	if !taken {
		p.refuseNestedCells(node)
		html := p.html(node)
		p.prose.WriteString(html)
		p.addProsePiece(node, html)
		p.markdown.Write(p.written(node))
	}
}

var notInAnchor = regexp.MustCompile(`[^\pL\d]+`)

// anchor makes a heading's id. Its prefix keeps it apart from the ids of the page around the lesson.
func (p *lessonParser) anchor(heading string) string {
	id := "on-" + strings.Trim(notInAnchor.ReplaceAllString(strings.ToLower(heading), "-"), "-")
	if p.anchors[id]++; p.anchors[id] > 1 {
		return fmt.Sprintf("%s--%d", id, p.anchors[id])
	}
	return id
}

func (p *lessonParser) endProse() {
	if p.markdown.Len() > 0 || p.proseID != "" {
		written := NotebookCell{ID: p.proseID, Kind: MarkdownCell, Source: trimProse(p.markdown.String())}
		p.lesson.Blocks = append(p.lesson.Blocks, Block{Prose: p.prose.String(), Markdown: written})
		p.prose, p.markdown, p.proseID = strings.Builder{}, strings.Builder{}, ""
	}
}

func (p *lessonParser) addBlock(block Block) {
	p.endProse()
	p.lesson.Blocks = append(p.lesson.Blocks, block)
	p.pieces = append(p.pieces, pieceOf(block))
}

// comment gives the lines of a comment whose first word is keyword, without that word, and reports whether the node is one.
func (p *lessonParser) comment(node ast.Node, keyword string) ([]string, bool) {
	block, isHTML := node.(*ast.HTMLBlock)
	if !isHTML {
		return nil, false
	}
	body, opens := strings.CutPrefix(strings.TrimSpace(htmlBlockText(block, p.source)), "<!--")
	body, closes := strings.CutSuffix(body, "-->")
	if words := strings.Fields(body); !opens || len(words) == 0 || words[0] != keyword {
		return nil, false
	}
	if !closes {
		p.faultf(p.line(block), "End this comment with -->, and put nothing after it on that line.")
	}
	return strings.Split(strings.Replace(body, keyword, "", 1), "\n"), true
}

// addComment takes the comments that mean something. Any other stays on the page as text,
// where a misspelt "assert" is noticed.
func (p *lessonParser) addComment(block *ast.HTMLBlock) bool {
	if p.addNotes(block) || p.addRules(block, p.rules) {
		return true
	}
	if _, isExercise := p.comment(block, "exercise"); isExercise {
		p.faultf(p.line(block), "An exercise comment stands straight under the exercise's heading.")
		return true
	}
	for keyword, add := range map[string]func(string, int){"assert": p.addAssertions, "predict": p.addPredictions} {
		if lines, ok := p.comment(block, keyword); ok && p.lastCell == nil {
			p.faultf(p.line(block), "%s speaks of the cell above it, and there is none.", map[string]string{"assert": "An assertion", "predict": "A prediction"}[keyword])
			return true
		} else if ok {
			add(strings.Join(lines, "\n"), p.line(block))
			return true
		}
	}
	return false
}
