package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// printProgram prints what a PySpark program printed, and all else on standard error.
func (p *Printer) printProgram(source Source, response cells.Response) {
	p.out.WriteString(response.Stdout)
	for _, change := range response.Changes {
		p.toStderr(Printable(change) + "\n")
	}
	for _, result := range response.Results {
		if result.Error != nil {
			p.printWarnings(source, result)
			p.printException(source, result.Error)
			continue
		}
		words := result.Summary + "."
		for _, output := range outputs(result) {
			if output.Error != nil {
				words += " " + output.Error.Message
			}
		}
		for _, note := range result.Notes {
			if note.Mark != cells.Parted {
				words += " " + note.Text
			}
		}
		p.toStderr(Printable(fmt.Sprintf("%s:%d: %s: %s", source.File, source.Line+max(result.Action.Line, 1)-1, result.Verdict, words)) + "\n")
		if p.printWarnings(source, result); result.Unanswered != nil {
			p.complain(source, cells.Place{}, "--explain", result.Unanswered.Message, result.Unanswered.Hint)
		} else if result.Explanation != nil {
			p.toStderr(explanationText(result.Explanation))
		}
	}
}

// ownClasses name the failures that are the notebook's and not the program's.
var ownClasses = map[diag.Kind]string{diag.Unsupported: "NotImplementedError", diag.Limit: "RuntimeError", diag.Invalid: "RuntimeError"}

// printException ends as Python's traceback does, with the class and the message on the last line.
func (p *Printer) printException(source Source, err *cells.Error) {
	if err.Line > 0 {
		p.toStderr(fmt.Sprintf("%s:%d:%d:\n%s", Printable(source.File), source.Line+err.Line-1, err.Column, excerpt(source, err.Place)))
	}
	line := cmp.Or(err.Class, ownClasses[err.Kind]) + ": " + err.Message
	if err.Class != "" && !strings.Contains(err.Message, err.Code) {
		line += " [" + err.Code + "]"
	}
	p.toStderr(Printable(strings.Join(strings.Fields(line+" "+err.Hint), " ")) + "\n")
}
