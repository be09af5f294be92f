// Package report prints what cells gave, for a terminal or a pipe.
package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/windownotebook/window-notebook/cells"
)

// Format is a way to print results.
type Format string

// The formats.
const (
	Table Format = "table"
	CSV   Format = "csv"
	JSON  Format = "json"
)

// Source is the text of a cell, and where it stands.
type Source struct {
	File string
	Line int // of the first line of Text
	Text string
	// IsProgram is set for PySpark, whose standard output is what the program prints and nothing else.
	IsProgram bool
}

// Printer prints responses. Errors and warnings go to standard error, and under CSV so do verdicts.
// A failed write is reported by Close.
type Printer struct {
	format  Format
	out     *bufio.Writer
	stderr  io.Writer
	started bool           // some rows have been printed
	all     cells.Response // for JSON, which is one object however many cells ran
}

// NewPrinter returns a printer that must be closed.
func NewPrinter(format Format, stdout, stderr io.Writer) *Printer {
	return &Printer{format: format, out: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr, all: cells.Response{Results: []cells.Result{}}}
}

// Print prints what one cell gave. It may change the response.
func (p *Printer) Print(source Source, response cells.Response) {
	if p.format == JSON {
		p.collect(source, response)
		return
	}
	if source.IsProgram {
		p.printProgram(source, response)
		return
	}
	if len(response.Changes) == 0 && len(response.Results) == 0 {
		p.toStderr(fmt.Sprintf("%s:%d: There is no query here, so there is nothing to show.\n", Printable(source.File), source.Line))
	}
	for _, change := range response.Changes {
		p.remark(change)
	}
	for _, result := range response.Results {
		p.printResult(source, result)
	}
}

// Close finishes the output.
func (p *Printer) Close() error {
	if p.format == JSON {
		if err := writeJSON(p.out, p.all); err != nil {
			return err
		}
	}
	return p.out.Flush()
}

// collect adds a response to the JSON, with lines counted from the top of the file.
func (p *Printer) collect(source Source, response cells.Response) {
	for _, result := range response.Results {
		places := map[*cells.Place]bool{} // a set, since a result and its outputs may share an error
		for _, output := range append(outputs(result), &cells.Output{Error: result.Error}) {
			if output.Error != nil {
				places[&output.Error.Place] = true
			}
		}
		for i := range result.Warnings {
			places[&result.Warnings[i].Place] = true
			if rewrite := result.Warnings[i].Rewrite; rewrite != nil {
				places[&rewrite.Place] = true
			}
		}
		for place := range places {
			if place.Line > 0 {
				place.Line += source.Line - 1
				place.EndLine += source.Line - 1
			}
		}
	}
	p.all.Stdout += response.Stdout
	p.all.Results = append(p.all.Results, response.Results...)
	p.all.Changes = append(p.all.Changes, response.Changes...)
}

func outputs(result cells.Result) []*cells.Output {
	var asked []*cells.Output
	for _, output := range []*cells.Output{result.Native, result.Reference()} {
		if output != nil {
			asked = append(asked, output)
		}
	}
	return asked
}

func (p *Printer) printResult(source Source, result cells.Result) {
	defer p.printWarnings(source, result) // last, and after an error too, which one may explain
	if result.Error != nil {
		p.complain(source, result.Error.Place, cmp.Or(result.Error.Class, "error"), result.Error.Message, result.Error.Hint)
		return
	}
	// One table stands for both engines, unless they disagree and there is room to show both.
	showBoth := p.format == Table && result.Verdict.IsDoubtful()
	var facts []string
	for _, output := range outputs(result) {
		if output.Rows == nil {
			continue
		}
		if facts == nil {
			facts = []string{humanize.Comma(int64(output.RowCount)) + " " + english.PluralWord(output.RowCount, "row", "")}
			p.printRows(output, showBoth)
		} else if showBoth {
			p.printRows(output, true)
		}
		facts = append(facts, fmt.Sprintf("%s %.2f ms", output.Engine, output.ElapsedMS))
	}
	if facts != nil {
		p.remark(strings.Join(facts, " · "))
	}
	p.remark(string(result.Verdict) + ": " + result.Summary)
	for _, note := range result.Notes {
		p.remark(note.Text)
	}
	if result.Repro != "" {
		p.remark(`With --format json, "repro" holds a short script that shows the difference.`)
	}
	for _, output := range outputs(result) {
		if err := output.Error; err != nil {
			p.complain(source, err.Place, output.Engine, err.Message, err.Hint)
		}
	}
	if err := result.Unanswered; err != nil {
		p.complain(source, cells.Place{}, "--explain", err.Message, err.Hint)
	} else if result.Explanation != nil {
		p.tell(explanationText(result.Explanation))
	}
}

func (p *Printer) printWarnings(source Source, result cells.Result) {
	for _, warning := range result.Warnings {
		hint := ""
		if rewrite := warning.Rewrite; rewrite != nil {
			hint = rewrite.Label + ": " + rewritten(source.Text, rewrite.Edit)
		} else if warning.Window != "" {
			hint = "Use " + warning.Window
		}
		p.complain(source, warning.Place, "warning "+warning.Code, warning.Message, hint)
	}
}

// rewritten gives the words around an edit as they would read after it, on one line.
func rewritten(source string, edit cells.Edit) string {
	const around, space = 3, " \t\r\n" // words
	before, after := source[:edit.Start], source[edit.End:]
	start, end := len(before), strings.IndexAny(after, space)
	for range around {
		start = strings.LastIndexAny(strings.TrimRight(before[:start], space), space) + 1
	}
	if end < 0 {
		end = len(after)
	}
	return "… " + strings.Join(strings.Fields(before[start:]+edit.Text+after[:end]), " ")
}

func (p *Printer) printRows(output *cells.Output, captioned bool) {
	if p.started {
		p.out.WriteByte('\n')
	}
	p.started = true
	if captioned {
		p.remark(output.Engine)
	}
	if p.format == CSV {
		writeCSV(p.out, output.Rows)
	} else {
		writeTable(p.out, output.Rows)
	}
}

// remark prints a sentence for a person.
func (p *Printer) remark(text string) { p.tell(Printable(text) + "\n") }

// tell prints lines for a person, where they cannot spoil the data.
func (p *Printer) tell(lines string) {
	if p.format == CSV {
		p.toStderr(lines)
	} else {
		p.out.WriteString(lines)
	}
}

func (p *Printer) complain(source Source, place cells.Place, label, message, hint string) {
	where := source.File
	if place.Line > 0 {
		where += fmt.Sprintf(":%d:%d", source.Line+place.Line-1, place.Column)
	}
	text := PrintableLines(where+": "+label+": "+message) + "\n" + excerpt(source, place)
	if hint != "" {
		text += PrintableLines(hint) + "\n"
	}
	p.toStderr(text)
}

func (p *Printer) toStderr(text string) {
	_ = p.out.Flush() // keeps the two streams in order on a terminal; the writer remembers an error for Close
	_, _ = io.WriteString(p.stderr, text)
}
