package view

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// Drawings are laid out in percent of their box, so that they fit any width while their text keeps its size.

// scale maps the values from lo to hi onto the percentages from start to end.
type scale struct{ lo, hi, start, end float64 }

func (s scale) at(value float64) float64 {
	share := (value/2 - s.lo/2) / (s.hi/2 - s.lo/2) // in halves, since the whole span may overflow
	if math.IsNaN(share) || math.IsInf(share, 0) {
		share = 0.5
	}
	return s.start + share*(s.end-s.start)
}

func coordinate(at float64) string { return strconv.FormatFloat(at, 'f', 2, 64) }
func percent(at float64) string    { return coordinate(at) + "%" }

// label is a tick on an axis.
type label struct {
	at     float64
	text   string
	anchor string
	spare  bool // it shows only in a wide drawing
}

// roundTicks gives about five multiples of 1, 2 or 5 times a power of ten, which reach from lo to hi or just beyond.
func roundTicks(lo, hi float64) []float64 {
	rough := hi/4 - lo/4
	if rough <= max(-lo, hi)*1e-12 || rough < 1e-300 || max(-lo, hi) > 1e307 {
		return slices.Compact([]float64{lo, hi})
	}
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	steps := []float64{power, 2 * power, 5 * power, 10 * power}
	step := steps[slices.IndexFunc(steps, func(step float64) bool { return step*1.3 >= rough })]
	var ticks []float64
	for n := math.Floor(lo / step); n <= math.Ceil(hi/step); n++ {
		ticks = append(ticks, n*step)
	}
	return ticks
}

// tickText writes a number shortly, without the noise that multiplying floats leaves.
func tickText(value float64) string {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 14, 64), 64)
	switch size := math.Abs(value); {
	case size == 0:
		return "0"
	case size >= 1e12 || size < 1e-4:
		return strconv.FormatFloat(value, 'g', -1, 64)
	case size < 1e4:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return humanize.Commaf(value)
}

// spaceOut keeps the labels that fit beside each other on a phone, and then spare ones that fit in a wide drawing.
// Earlier ones have the first claim.
func spaceOut(labels []label) (kept []label) {
	const gap, overhang = 3.0, 6.5
	for pass, charWidth := range []float64{2.2, 1.4} { // in percent of the drawing's width
		for _, l := range labels {
			l.anchor, l.spare = "middle", pass > 0
			if own := l.extent(charWidth); own.left < -overhang {
				l.anchor = "start"
			} else if own.right > 100+overhang {
				l.anchor = "end"
			}
			own := l.extent(charWidth)
			if !slices.ContainsFunc(kept, func(other label) bool {
				taken := other.extent(charWidth)
				return own.left < taken.right+gap && taken.left < own.right+gap
			}) {
				kept = append(kept, l)
			}
		}
	}
	return kept
}

func (l label) extent(charWidth float64) band {
	width := charWidth * float64(utf8.RuneCountInString(l.text))
	left := l.at - width*map[string]float64{"middle": 0.5, "end": 1}[l.anchor]
	return band{left, left + width}
}
