package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// Edit replaces a span of the source, or inserts at an empty one.
type Edit struct {
	Span diag.Span
	Text string
}

// Splice gives a part of the source with the edits that lie in it. An edit
// inside one that replaces more is dropped, and so is a repeated one.
func Splice(source string, part diag.Span, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	var out strings.Builder
	at := part.Start
	for _, edit := range slices.Compact(edits) {
		if edit.Span.Start >= at && edit.Span.End <= part.End {
			out.WriteString(source[at:edit.Span.Start] + edit.Text)
			at = edit.Span.End
		}
	}
	return out.String() + source[at:part.End]
}

// WindowText is the clauses of a window, each part as SQL.
type WindowText struct {
	PartitionBy, OrderBy []string
	Frame                string
}

// String writes the window in its parentheses.
func (w WindowText) String() string {
	var clauses []string
	if len(w.PartitionBy) > 0 {
		clauses = append(clauses, "PARTITION BY "+strings.Join(w.PartitionBy, ", "))
	}
	if len(w.OrderBy) > 0 {
		clauses = append(clauses, "ORDER BY "+strings.Join(w.OrderBy, ", "))
	}
	if w.Frame != "" {
		clauses = append(clauses, w.Frame)
	}
	return "(" + strings.Join(clauses, " ") + ")"
}
