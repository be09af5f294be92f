package view

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
)

// mostMarkers is the number of points above which a series is a bare line.
const mostMarkers = 40

// plot is one partition of a chart, ready to draw.
type plot struct {
	engine.Panel
	x, y    scale
	current int // index of Points, or -1
}

// plotsOf gives all partitions one Y axis, so that they can be compared.
func plotsOf(c *engine.Chart) (plots []plot, yLabels []label) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, panel := range c.Panels {
		for _, point := range panel.Points {
			for _, value := range []*float64{point.Input, point.Output} {
				if value != nil {
					lo, hi = min(lo, *value), max(hi, *value)
				}
			}
		}
	}
	if lo > hi {
		lo, hi = 0, 0
	}
	ticks := roundTicks(lo, hi)
	y := scale{ticks[0], ticks[len(ticks)-1], 100, 0}
	for _, tick := range ticks {
		yLabels = append(yLabels, label{at: y.at(tick), text: tickText(tick)})
	}
	for _, panel := range c.Panels {
		x := scale{panel.Points[0].X, panel.Points[len(panel.Points)-1].X, 5, 95}
		plots = append(plots, plot{panel, x, y, slices.IndexFunc(panel.Points, func(p engine.Point) bool { return p.Current })})
	}
	return plots, yLabels
}

// labelRoom is the width, in characters, that the labels of a Y axis need.
func labelRoom(labels []label) string {
	longest := 0
	for _, l := range labels {
		longest = max(longest, len(l.text))
	}
	return strings.Repeat("0", longest)
}

func inputOf(p engine.Point) *float64  { return p.Input }
func outputOf(p engine.Point) *float64 { return p.Output }

// path joins a series' points, and breaks where one is NULL.
func (p plot) path(series func(engine.Point) *float64) string {
	var path strings.Builder
	drawing := false
	for _, point := range p.Points {
		value := series(point)
		if value != nil {
			place := coordinate(p.x.at(point.X)) + " " + coordinate(p.y.at(*value))
			if !drawing {
				path.WriteString("M" + place)
			}
			path.WriteString("L" + place)
		}
		drawing = value != nil
	}
	return path.String()
}

func (p plot) marked() []engine.Point {
	if len(p.Points) <= mostMarkers {
		return p.Points
	}
	return p.Points[max(p.current, 0) : p.current+1]
}

// xLabels are round numbers along many numeric keys, and else the keys of the rows themselves.
func (p plot) xLabels() []label {
	var labels []label
	first, last := p.Points[0], p.Points[len(p.Points)-1]
	from, _ := strconv.ParseFloat(first.Label, 64)
	to, _ := strconv.ParseFloat(last.Label, 64)
	if sign := math.Copysign(1, to-from); len(p.Points) > 8 && from*sign == first.X && to*sign == last.X {
		for _, tick := range roundTicks(first.X, last.X) {
			if at := p.x.at(tick); at >= 0 && at <= 100 {
				labels = append(labels, label{at: at, text: tickText(tick * sign)})
			}
		}
		return spaceOut(labels)
	}
	for _, point := range slices.Concat([]engine.Point{first, last, p.Points[len(p.Points)/2]}, p.Points) {
		labels = append(labels, label{at: p.x.at(point.X), text: point.Label})
	}
	return spaceOut(labels)
}

// band is a stretch of a drawing's width.
type band struct{ left, right float64 }

// widened takes in the markers on its edges, so that a frame of one row shows too.
func (b band) widened() band {
	const margin = 1.5
	return band{max(b.left-margin, 0), min(b.right+margin, 100)}
}

// targets gives each point the strip that is nearest to it. Points that tie share theirs out.
func (p plot) targets() []band {
	bands, left := make([]band, 0, len(p.Points)), 0.0
	for start, end := 0, 0; start < len(p.Points); start = end {
		for end < len(p.Points) && p.Points[end].X == p.Points[start].X {
			end++
		}
		right := 100.0
		if end < len(p.Points) {
			right = (p.x.at(p.Points[start].X) + p.x.at(p.Points[end].X)) / 2
		}
		width := (right - left) / float64(end-start)
		for range end - start {
			bands, left = append(bands, band{left, left + width}), left+width
		}
	}
	return bands
}

// frame is the picked point's frame. It is empty if there is none.
func (p plot) frame() band {
	if p.current < 0 || p.Points[p.current].Frame == nil {
		return band{}
	}
	frame := p.Points[p.current].Frame
	return band{p.x.at(frame[0]), p.x.at(frame[1])}.widened()
}

// reading is a point in words.
func reading(c *engine.Chart, point engine.Point) string {
	words := c.Key + " " + point.Label
	if point.Input != nil {
		words += ", " + c.Input + " " + tickText(*point.Input)
	}
	if point.Output != nil {
		words += ", " + c.Output + " " + tickText(*point.Output)
	}
	return words
}

// ruler is a RANGE frame along its key, ready to draw.
type ruler struct {
	frame band
	keys  []label
	dots  []dot
}

type dot struct {
	engine.Tick
	at    float64
	level int // rows that tie are stacked
}

func rulerOf(axis *engine.Axis) ruler {
	const mostLevels = 3
	x := scale{axis.Ticks[0].X, axis.Ticks[len(axis.Ticks)-1].X, 7, 93}
	for _, end := range []*engine.Tick{axis.From, axis.To} {
		if end != nil {
			x.lo, x.hi = min(x.lo, end.X), max(x.hi, end.X)
		}
	}
	r := ruler{frame: band{0, 100}}
	if axis.From != nil {
		r.frame.left = x.at(axis.From.X)
	}
	if axis.To != nil {
		r.frame.right = x.at(axis.To.X)
	}
	if r.frame.left <= r.frame.right {
		r.frame = r.frame.widened()
	}
	for i, tick := range axis.Ticks {
		d := dot{Tick: tick, at: x.at(tick.X)}
		if i > 0 && axis.Ticks[i-1].X == tick.X {
			d.level = min(r.dots[i-1].level+1, mostLevels-1)
		}
		r.dots = append(r.dots, d)
		if key := (label{at: d.at, text: tick.Label}); tick.Current {
			r.keys = slices.Insert(r.keys, 0, key)
		} else {
			r.keys = append(r.keys, key)
		}
	}
	r.keys = spaceOut(r.keys)
	return r
}

// reach says between which keys a RANGE frame lies.
func reach(axis *engine.Axis) string {
	from, to := "the start", "the end"
	if axis.From != nil {
		from = axis.From.Label
	}
	if axis.To != nil {
		to = axis.To.Label
	}
	return "from " + from + " to " + to
}
