package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
)

// Run is a cell's response, with as much of its request as drawing it takes.
type Run struct {
	cells.Response
	cells.Cell
	AllRanks bool
	Intended []string // the codes of the warnings that the lesson means the cell to raise
	PageSize int      // 0 means cells.DefaultPageSize
	Timed    bool     // show the engines' times; those of a lesson's first, cold run would mislead

	meantToFail bool
}

// InLesson is the run as one of a lesson's cell, which may be there to raise a warning or, until it is edited, to fail.
func (r Run) InLesson(form *lessons.Cell) Run {
	r.Intended = form.Warnings
	r.meantToFail = form.Expect == lessons.Fails && r.Source == form.Source && (r.Dialect == cells.SparkDialect) == (form.Dialect == cells.SparkDialect)
	return r
}

// sign is how a verdict or a mark shows. Colour never stands alone: a glyph and words go with it.
type sign struct {
	tone  string // a class that gives the colour
	glyph string
	words string // for a screen reader, after a marked value
}

var markSigns = map[cells.Mark]sign{
	cells.Unmarked: {"plain", "i", ""},
	cells.Parted:   {"parted", "◆", "ranking functions part ways"},
	cells.Tie:      {"tie", "⇅", "tie order decides"},
	cells.Mismatch: {"differ", "≠", "the engines disagree"},
	wrongValue:     {"differ", "≠", "differs"},
}

var verdictSigns = map[cells.Verdict]sign{
	cells.Same:     {tone: "same", glyph: "✓"},
	cells.Single:   {tone: "plain", glyph: "◐"},
	cells.Ties:     markSigns[cells.Tie],
	cells.Unproven: {tone: "tie", glyph: "?"},
	cells.Differ:   markSigns[cells.Mismatch],
	cells.Rejected: {tone: "differ", glyph: "✕"},
}

var mildestFirst = []cells.Verdict{cells.Same, cells.Single, cells.Ties, cells.Unproven, cells.Differ, cells.Rejected}

// headline is the verdict on the whole cell: that of its gravest result.
func (r Run) headline() (cells.Verdict, string) {
	switch {
	case len(r.Results) == 0 && r.Language == cells.PySpark:
		return cells.Single, "Ran, with no DataFrame to compare"
	case len(r.Results) == 0 && len(r.Changes) == 0:
		return cells.Single, "No query to show"
	case len(r.Results) == 0:
		return cells.Same, "Done"
	}
	gravest := slices.MaxFunc(r.Results, func(a, b cells.Result) int {
		return slices.Index(mildestFirst, a.Verdict) - slices.Index(mildestFirst, b.Verdict)
	})
	if r.meantToFail && gravest.Verdict == cells.Rejected {
		return cells.Rejected, "This fails on purpose"
	}
	return gravest.Verdict, gravest.Summary
}

// spoken is what a screen reader says when the run ends.
func (r Run) spoken() string {
	sentences := slices.Clone(r.Changes)
	if r.printsMore() {
		sentences = append(sentences, "Printed "+count(strings.Count(strings.TrimSuffix(r.Stdout, "\n"), "\n")+1, "line"))
	}
	for i, result := range r.Results {
		sentences = append(sentences, result.Summary)
		if result.Error != nil {
			sentences = append(sentences, result.Error.Message, result.Error.Hint)
		} else if len(sidesOf(result)) > 0 {
			sentences = append(sentences, r.pager(i).label)
		}
		if traps := slices.DeleteFunc(slices.Clone(result.Warnings), isAdvice); len(traps) > 0 {
			sentences = append(sentences, count(len(traps), "warning"))
		}
	}
	var speech []string
	for _, sentence := range sentences {
		if sentence != "" {
			speech = append(speech, strings.TrimSuffix(plainText(sentence), ".")+".")
		}
	}
	_, headline := r.headline()
	return cmp.Or(strings.Join(speech, " "), headline)
}

// pager is the buttons that turn the pages of a result.
type pager struct {
	label         string
	step          int
	before, after []turn // both empty if there is one page
}

type turn struct {
	name, glyph string
	offset      int
	disabled    bool
}

func (r Run) pager(index int) pager {
	result, size := r.Results[index], cmp.Or(r.PageSize, cells.DefaultPageSize)
	start, end, total := result.Offset, result.Offset+len(result.Lines), result.LineCount
	atStart, atEnd := start == 0, end >= total
	if atStart && atEnd {
		return pager{label: count(total, "row")}
	}
	p := pager{
		step:   result.Step,
		label:  "Rows " + number(min(start+1, end)) + "–" + number(end) + " of " + number(total),
		before: []turn{{"First page", "«", 0, atStart}, {"Previous page", "‹", max(start-size, 0), atStart}},
		after:  []turn{{"Next page", "›", end, atEnd}, {"Last page", "»", (total - 1) / size * size, atEnd}},
	}
	if result.Cluster != nil { // to reach a far page, Spark would gather every row before it
		p.after = p.after[:1]
		if result.Cluster.Count == nil {
			p.label = "Rows " + number(min(start+1, end)) + "–" + number(end) + ", and more"
		}
	}
	return p
}

// failures lists the engines that refused a statement, but for those whose words the result leads with.
func failures(result cells.Result) []*cells.Output {
	return slices.DeleteFunc([]*cells.Output{result.Native, result.Reference()}, func(output *cells.Output) bool {
		return output == nil || output.Error == nil || result.Error != nil && output.Error.Message == result.Error.Message
	})
}

func hasPartitions(result cells.Result) bool {
	return len(result.Lines) > 1 && slices.ContainsFunc(result.Lines[1:], func(l cells.Line) bool { return l.StartsPartition })
}

func hasTies(result cells.Result) bool {
	return slices.ContainsFunc(result.Lines, func(l cells.Line) bool { return l.TiesAbove || l.TiesBelow })
}
