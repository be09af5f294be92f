package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
)

const tieOrder = "tie-order"

// shownWarning is a warning as it stands among a result's other remarks.
type shownWarning struct {
	cells.Warning
	sign sign
	lead string // the words before its message
}

// isAdvice reports a warning that is about speed on a cluster, and not about any value.
func isAdvice(warning cells.Warning) bool { return warning.Code == cells.OnePartition }

// remarksOf gives a result's notes and warnings, so that none repeats another.
func (r Run) remarksOf(result cells.Result) (notes []cells.Note, warnings []shownWarning) {
	notes = result.Notes
	var leads []string
	for _, warning := range slices.DeleteFunc(slices.Clone(result.Warnings), isAdvice) {
		shown := shownWarning{warning, sign{tone: "trap", glyph: "!"}, "Warning: "}
		if slices.Contains(r.Intended, warning.Code) {
			shown.sign.tone, shown.lead = "plain", "On purpose in this lesson: "
		}
		if lead, rest, found := strings.Cut(warning.Message, "`, and "); found && strings.Contains(lead, " tie at `") {
			if slices.Contains(leads, lead) {
				shown.Message = "With the same tie, " + rest
			}
			leads = append(leads, lead)
		}
		if warning.Code == tieOrder {
			shown.sign = markSigns[cells.Tie]
			if result.Verdict == cells.Ties {
				notes = slices.DeleteFunc(slices.Clone(notes), func(note cells.Note) bool { return note.Mark == cells.Tie })
				shown.Message += " Here the engines did choose differently, and with the order fixed they agree."
			}
		}
		warnings = append(warnings, shown)
	}
	if i := slices.IndexFunc(result.Warnings, isAdvice); i >= 0 { // once, and last
		warnings = append(warnings, shownWarning{result.Warnings[i], markSigns[cells.Unmarked], "On a cluster: "})
	}
	return notes, warnings
}

// warningsOn lists the codes of the warnings that concern a native row.
func warningsOn(result cells.Result, row int) string {
	var codes []string
	for _, warning := range result.Warnings {
		if slices.Contains(warning.Rows, int32(row)) {
			codes = append(codes, warning.Code)
		}
	}
	return strings.Join(codes, " ")
}

// spanIn gives a place as the page's scripts read it.
func spanIn(source string, place cells.Place) templ.Attributes {
	return templ.Attributes{
		"data-start": strconv.Itoa(browserOffset(source, place.Start)),
		"data-end":   strconv.Itoa(browserOffset(source, max(place.Start, place.End))),
	}
}

// stepName is a step as its button says it.
func stepName(step engine.Step) string {
	if step.Clause == "Result" {
		return step.Within
	}
	return step.Clause
}

// stepTitle is the caption of a step's table.
func stepTitle(step engine.Step) string {
	title := "After " + strings.Replace(step.Clause, "Windows", "the windows", 1)
	switch {
	case step.Clause == "Result":
		return "The table " + step.Within
	case step.Within != "":
		return title + " in " + step.Within
	}
	return title
}
