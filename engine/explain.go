package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/exec"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// subject is a window call behind a column of a result, with what explaining any of its values needs.
type subject struct {
	exec.Origin
	family  family
	in      *window.Input // what its kernel read, frames included
	values  *table.Column
	sources *table.Column // for a function that takes its value from a row, that row's position
	rows    []int32       // of the result, for each position
}

// scene is one value of a subject.
type scene struct {
	*subject
	at               int
	partition, peers window.Interval
}

func (s *subject) sceneAt(position int) scene {
	partition, peers := s.Around(position)
	return scene{s, position, partition, peers}
}

// subjectOf finds, once, one of the window calls behind a column.
func (r *Result) subjectOf(column, call int) (*subject, error) {
	if known := r.subjects[[2]int{column, call}]; known != nil {
		return known, nil
	}
	if r.Table == nil || column < 0 || column >= len(r.Table.Columns) {
		return nil, diag.Invalidf(diag.Span{}, "The result has no column %d.", column+1)
	}
	origins, err := r.run.Trace(r.query, column)
	if err != nil {
		return nil, err
	}
	if call < 0 || call >= len(origins) {
		return nil, diag.Invalidf(diag.Span{}, "%s does not come from a window function, row for row, so it has no frame to show.", phrase.Code(r.Table.Names[column])).
			Coded("not-a-window-value").Hintf("If a window runs before a GROUP BY or a UNION, ask about its value in that step.")
	}
	s := &subject{Origin: origins[call], family: familyOf(origins[call].Call)}
	if s.in, err = s.Input(); err != nil {
		return nil, err
	}
	if s.values, err = s.Result(); err != nil {
		return nil, err
	}
	if s.rows, err = s.Rows(); err != nil {
		return nil, err
	}
	if s.family.picks && s.in.Rows > 0 {
		if s.sources, err = sourcesOf(s.Call, s.in); err != nil {
			return nil, err
		}
	}
	if r.subjects == nil {
		r.subjects = map[[2]int]*subject{}
	}
	r.subjects[[2]int{column, call}] = s
	return s, nil
}

// sourcesOf has the call's own kernel pick from row numbers, so that the row shown is the row that was read.
func sourcesOf(call *plan.Call, in *window.Input) (*table.Column, error) {
	numbered := *in
	numbered.Args = slices.Clone(in.Args[:min(len(in.Args), 2)]) // without a default
	numbered.Args[0] = table.New(table.BigInt.Type(), table.Sequence[int64](in.Rows), nil)
	bound, err := call.Func.Bind(fn.Call{Func: call.Func, Args: slices.Repeat([]fn.Arg{{Type: table.BigInt.Type()}}, len(numbered.Args))})
	if err != nil {
		return nil, err
	}
	return bound.Framed(&numbered)
}

// source is the position that the value is taken from, or -1.
func (s scene) source() int {
	if s.sources == nil || s.sources.IsNull(s.at) {
		return -1
	}
	return int(s.sources.Ints()[s.at])
}

func (r *Result) sceneOf(q Question) (scene, error) {
	s, err := r.subjectOf(q.Column, q.Call)
	if err != nil {
		return scene{}, err
	}
	if q.Position != nil {
		if *q.Position < 0 || *q.Position >= s.in.Rows {
			return scene{}, diag.Invalidf(diag.Span{}, "The window has %s, so there is no row %d.", phrase.Count(s.in.Rows, "row"), *q.Position+1)
		}
		return s.sceneAt(*q.Position), nil
	}
	if q.Row < 0 || q.Row >= r.Table.Len() {
		return scene{}, diag.Invalidf(diag.Span{}, "The result has %s, so there is no row %d.", phrase.Count(r.Table.Len(), "row"), q.Row+1)
	}
	position, err := s.Position(q.Row)
	if err == nil && position < 0 {
		err = diag.Invalidf(diag.Span{}, "An outer join found no match for this row, so no window gave it a value.")
	}
	if err != nil {
		return scene{}, err
	}
	return s.sceneAt(position), nil
}

// Explain says why a window value is what it is. It reads what the run has kept, and does not run the query again.
func (r *Result) Explain(q Question) (*Explanation, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s, err := r.sceneOf(q)
	if err != nil {
		return nil, err
	}
	members := s.members()
	told := s.family.tell(s, members)
	e := &Explanation{
		Text: told.text, Notes: append(told.notes, s.frameNotes()...), Written: writtenOut(s.Call, s.Spec),
		Value: s.values.String(s.at), Row: int(s.rows[s.at]), Position: s.at, Positions: s.in.Rows,
		Form: r.formOf(s.Origin), HasChart: isCharted(s.Call, s.Spec), RowCount: len(members),
	}
	if q.Position == nil {
		e.Row = q.Row // a join may have repeated the window's row
	}
	e.Rows = func(limit int) (*table.Table, error) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if limit < 0 || limit > len(members) {
			limit = len(members)
		}
		columns, err := s.Sample(members[:limit], s.Spec.Input.Outputs...)
		return &table.Table{Names: s.Spec.Input.Names, Columns: columns}, err
	}
	origins, err := r.run.Trace(r.query, q.Column)
	if err != nil {
		return nil, err
	}
	if len(origins) > 1 {
		for _, origin := range origins {
			e.Calls = append(e.Calls, origin.Call.Syntax.Span.Text(origin.Spec.Source))
		}
	}
	if e.Partition, err = s.partitionShown(told); err != nil {
		return nil, err
	}
	if e.Axis, err = s.axis(e.Partition.Lines); err != nil {
		return nil, err
	}
	return e, r.entitle(e, s, q.Column)
}

// entitle words the question, and says how the column follows from the call's value.
func (r *Result) entitle(e *Explanation, s scene, column int) error {
	name, value := r.Table.Names[column], e.Value
	if e.Row >= 0 {
		value = r.Table.Columns[column].String(e.Row)
	} else {
		e.Notes = append(e.Notes, "This row is not in the result, but the window saw it: rows are removed only afterwards.")
		if !s.Direct {
			name = s.Call.Name
		}
	}
	names, err := rowNames(s.WindowRun, []int32{int32(s.at)})
	if err != nil {
		return err
	}
	e.Title = fmt.Sprintf("Why is %s %s for %s?", phrase.Code(name), phrase.Code(value), names[0])
	if s.Direct || e.Row < 0 {
		return nil
	}
	if e.Formula, err = r.formula(column, e.Row); e.Formula == "" {
		e.Notes = append(e.Notes, phrase.Code(name)+" is computed from this window's value.")
	}
	return err
}

// formula writes an output's expression with the values of one row in it. It is empty if the expression stands in an inner query.
func (r *Result) formula(column, row int) (string, error) {
	for _, block := range r.statement.facts.Selects {
		if !block.Gives(r.query) {
			continue
		}
		whole, operands := block.Operands(r.statement.config.Source, column)
		var edits []syntax.Edit
		for _, operand := range operands {
			value, err := r.run.Peek(r.query.Node, operand.Expr, row)
			if err != nil || operand.Span == whole {
				return "", err
			}
			if value != nil {
				edits = append(edits, syntax.Edit{Span: operand.Span, Text: term(value, 0)})
			}
		}
		if edits != nil {
			text := strings.Fields(syntax.Splice(r.statement.config.Source, whole, edits))
			return strings.Join(text, " ") + " = " + plain(r.Table.Columns[column], row), nil
		}
	}
	return "", nil
}

// members lists the positions that the value is made from.
func (s scene) members() []int32 {
	members := []int32{}
	for _, piece := range s.family.reach(s) {
		for position := piece.Lo; position < piece.Hi; position++ {
			if s.Call.Filter == nil || !s.in.Skip.Has(position) {
				members = append(members, int32(position))
			}
		}
	}
	return members
}

// Lights gives, for each row from lo up to hi, what pointing at its value in a column lights up.
func (r *Result) Lights(column, lo, hi int) ([]Light, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s, err := r.subjectOf(column, 0)
	if err != nil {
		return nil, err
	}
	lights := make([]Light, hi-lo)
	for i := range lights {
		light := &lights[i]
		if light.Position, err = s.Position(lo + i); err != nil {
			return nil, err
		}
		if light.Position < 0 {
			continue
		}
		for _, piece := range s.family.reach(s.sceneAt(light.Position)) {
			if piece.Lo < piece.Hi {
				light.Frame = append(light.Frame, [2]int{piece.Lo, piece.Hi})
			}
		}
	}
	return lights, nil
}

// writtenOut gives a call with its window in full.
func writtenOut(call *plan.Call, spec *plan.Spec) []Piece {
	source := spec.Source
	head := diag.Span{Start: call.Syntax.Span.Start, End: call.Syntax.Over.Span.Start}
	pieces, form := []Piece{{Text: strings.Join(strings.Fields(head.Text(source)), " ") + " ("}}, formOfWindow(call.Over, source)
	add := func(text string, implied bool) { pieces = append(pieces, Piece{text, implied}) }
	if form.PartitionBy != nil {
		add("\n  PARTITION BY "+strings.Join(form.PartitionBy, ", "), false)
	}
	for i, key := range form.OrderBy {
		add([]string{"\n  ORDER BY ", ", "}[min(i, 1)]+key.Expr, false)
		add(" "+key.direction(), call.Over.OrderBy[i].Direction == syntax.NoDirection)
		add(" NULLS "+map[bool]string{true: "FIRST", false: "LAST"}[spec.Order[i].NullsFirst], key.Nulls == "")
	}
	if form.Frame != nil {
		add("\n  "+form.Frame.String(), false)
	} else if call.Frame != nil {
		add("\n  "+impliedFrame(call).String(), true)
	}
	if len(pieces) > 1 {
		add("\n", false)
	}
	add(")", false)
	return pieces
}

// frameNotes says what the window's clauses mean for this row.
func (s scene) frameNotes() (notes []string) {
	switch frame, tied := s.Call.Frame, s.peers.Hi-s.peers.Lo > 1; {
	case frame == nil && s.Call.Over.Frame != nil:
		notes = append(notes, phrase.Code(s.Call.Name)+" ignores the frame that is written, and looks at the whole partition.")
	case frame == nil:
	case s.Call.Over.Frame == nil && s.Spec.Order == nil:
		notes = append(notes, "With no ORDER BY and no frame, the frame is the whole partition.")
	case s.Call.Over.Frame == nil:
		notes = append(notes, "No frame is written, so the default applies: from the start of the partition to the last row that ties with this one.")
	case frame.Unit == syntax.Rows && tied && !frame.IsWholePartition():
		notes = append(notes, "ROWS counts rows, so the order among rows that tie decides which are in the frame.")
	case frame.Unit == syntax.Range && (frame.Start.Value != nil || frame.End.Value != nil):
		notes = append(notes, "RANGE measures distance along the key, however many rows lie in it.")
	case frame.Unit == syntax.Groups:
		notes = append(notes, "GROUPS counts runs of tied rows, each as one step.")
	}
	return notes
}
