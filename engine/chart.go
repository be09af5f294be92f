package engine

import (
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Chart is a running or moving value beside its input, partition by partition.
type Chart struct {
	Key        string  `json:"key"`             // the name of what runs along the X axis
	Input      string  `json:"input,omitempty"` // empty if the call reads no numbers
	Output     string  `json:"output"`
	Panels     []Panel `json:"panels"`     // the partition asked about, and its neighbours
	Partitions int     `json:"partitions"` // how many there are in all
}

// Panel is one partition of a Chart.
type Panel struct {
	Name   string  `json:"name"`
	Rows   int     `json:"rows"`
	Points []Point `json:"points"` // every row, or of a long partition the highs and lows of each stretch
}

// Point is one row of a Panel. X is the window's key if all its values are numbers or times, and else the row's place.
type Point struct {
	Position int         `json:"position"`
	Row      int         `json:"row"` // of the result, or -1
	X        float64     `json:"x"`
	Label    string      `json:"label"`           // the key as text
	Input    *float64    `json:"input,omitempty"` // nil if NULL or not finite
	Output   *float64    `json:"output,omitempty"`
	Frame    *[2]float64 `json:"frame,omitempty"` // the X of its frame's first and last rows; nil if the frame is empty
	Current  bool        `json:"current,omitempty"`
}

const (
	mostPanels = 6
	mostPoints = 240 // of a panel
)

func isCharted(call *plan.Call, spec *plan.Spec) bool {
	readsValues := call.Func.Class == fn.Aggregate || familyOf(call).picks
	return readsValues && spec.Order != nil && call.Out.Type.IsNumeric()
}

// Chart draws the column that a question points at.
func (r *Result) Chart(q Question) (*Chart, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s, err := r.sceneOf(q)
	if err != nil {
		return nil, err
	}
	if !isCharted(s.Call, s.Spec) {
		return nil, diag.Invalidf(diag.Span{}, "A chart needs a window that has an ORDER BY and gives numbers.")
	}
	edges := s.Layout.Partitions.Edges()
	chart := &Chart{Key: s.Call.Over.OrderBy[0].Expr.Pos().Text(s.Spec.Source), Output: s.Call.Name, Partitions: len(edges) - 1}
	if s.Direct {
		chart.Output = r.Table.Names[q.Column]
	}
	if len(s.Call.Syntax.Args) > 0 && len(s.in.Args) > 0 && s.in.Args[0].Type().IsNumeric() {
		chart.Input = s.Call.Syntax.Args[0].Pos().Text(s.Spec.Source)
	}
	first := window.RunAt(edges, s.at) / mostPanels * mostPanels
	for run := first; run < min(first+mostPanels, chart.Partitions); run++ {
		panel, err := s.panel(int(edges[run]), int(edges[run+1]), chart.Input != "")
		if err != nil {
			return nil, err
		}
		chart.Panels = append(chart.Panels, panel)
	}
	return chart, nil
}

func (s scene) panel(lo, hi int, hasInput bool) (Panel, error) {
	keys, err := s.Values(s.Spec.Order[0].Expr)
	if err != nil {
		return Panel{}, err
	}
	xs, outputs := along(s.Spec, keys.Slice(lo, hi)), measures(s.values.Slice(lo, hi))
	if xs == nil || slices.ContainsFunc(xs, math.IsNaN) || xs[0] == xs[len(xs)-1] {
		xs = measures(table.New(table.BigInt.Type(), table.Sequence[int64](hi-lo), nil))
	}
	kept, inputs := outline(outputs), []float64(nil)
	if hasInput {
		inputs = measures(s.in.Args[0].Slice(lo, hi))
		kept = append(kept, outline(inputs)...)
	}
	if lo <= s.at && s.at < hi {
		kept = append(kept, s.at-lo)
	}
	slices.Sort(kept)
	panel := Panel{Rows: hi - lo}
	for _, i := range slices.Compact(kept) {
		point := Point{Position: lo + i, Row: int(s.rows[lo+i]), X: xs[i], Label: tickLabel(keys, lo+i), Input: finite(inputs, i), Output: finite(outputs, i), Current: lo+i == s.at}
		for _, piece := range s.family.reach(s.sceneAt(lo + i)) {
			if piece.Lo == piece.Hi {
				continue
			}
			if point.Frame == nil {
				point.Frame = &[2]float64{xs[piece.Lo-lo]}
			}
			point.Frame[1] = xs[piece.Hi-1-lo]
		}
		panel.Points = append(panel.Points, point)
	}
	panel.Name, err = keyValues(s.WindowRun, s.Spec.Partition, lo)
	return panel, err
}

func finite(values []float64, i int) *float64 {
	if values == nil || math.IsNaN(values[i]) {
		return nil
	}
	return new(values[i])
}

// outline picks the values that keep a series' shape: its ends, and the least and the greatest of each stretch.
func outline(values []float64) []int {
	kept, stretch := []int{0, len(values) - 1}, 1
	if len(values) > mostPoints {
		stretch = len(values)/(mostPoints/4) + 1
	}
	for start := 0; start < len(values); start += stretch {
		least, greatest := start, start
		for i := start; i < min(start+stretch, len(values)); i++ {
			if values[i] < values[least] || math.IsNaN(values[least]) {
				least = i
			}
			if values[i] > values[greatest] || math.IsNaN(values[greatest]) {
				greatest = i
			}
		}
		kept = append(kept, least, greatest)
	}
	return kept
}
