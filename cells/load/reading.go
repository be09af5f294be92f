package load

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// convention is something that countries write in two ways.
type convention struct {
	plural  string // what the values are
	flag    string
	ways    [2]string // the flag's values
	respell func(way int, first string) respelling
	parse   func(values) *table.Column
	fits    func(respelled string) bool
}

const (
	numbers = iota
	dates
)

var conventions = [...]convention{
	numbers: {
		plural: "numbers", flag: "--decimal", ways: [2]string{string(Point), string(Comma)}, parse: asNumbers,
		respell: func(way int, first string) respelling {
			marks := [2]string{".", ","}
			return plainNumber(marks[way], marks[1-way], currencyOf(first))
		},
		fits: func(value string) bool { _, ok := parseNumeral(mantissaOf(value)); return ok && isFloat(value) },
	},
	dates: {
		plural: "dates", flag: "--dates", ways: [2]string{string(DayFirst), string(MonthFirst)}, parse: asTimes,
		respell: func(way int, _ string) respelling { return isoDate([2]DateOrder{DayFirst, MonthFirst}[way]) },
		fits:    func(value string) bool { _, kind := parseTime(value); return kind != table.Null },
	},
}

// isValueOf reports whether a value is a number, or a date, in either way of writing them.
func (c *convention) isValueOf(value string) bool {
	return c.fits(c.respell(0, value)(value)) || c.fits(c.respell(1, value)(value))
}

func isValue(value string) bool {
	return conventions[numbers].isValueOf(value) || conventions[dates].isValueOf(value)
}

// reading is what a column can be on its own evidence.
type reading struct {
	column *table.Column // nil while both ways are open

	convention int
	ways       [2]*table.Column // by way, if the way matters; nil for one that some value rules out
	row        int              // the first at which two open ways part
}

// read gives a column the first type that all its values fit. Each attempt stops at its first misfit.
func read(v values) reading {
	if column := asNumbers(v); column != nil {
		r := reading{column: column, convention: numbers}
		if kind := column.Type().Kind; kind != table.Decimal && kind != table.Double {
			return r
		}
		r.ways[0] = column
		return r.compare(v)
	}
	for _, attempt := range [...]func(values) *table.Column{asTimes, asBoolean} {
		if column := attempt(v); column != nil {
			return reading{column: column}
		}
	}
	if !allCodes(v) {
		for i := range conventions {
			r, c := reading{convention: i}, &conventions[i]
			r.ways[0] = c.parse(v.respelled(c.respell(0, v.first())))
			if r = r.compare(v); r.ways[0] != nil || r.ways[1] != nil || r.column != nil {
				return r
			}
		}
	}
	return reading{column: asText(v)}
}

// compare tries the second way beside the first.
func (r reading) compare(v values) reading {
	c, first := &conventions[r.convention], v.first()
	one, other := v.respelled(c.respell(0, first)), v.respelled(c.respell(1, first))
	r.ways[1] = c.parse(other)
	for way, column := range r.ways {
		if r.ways[1-way] == nil {
			r.column = column
			return r
		}
	}
	for row := range v.rows {
		if one.at(row) != other.at(row) {
			r.column, r.row = nil, row
			return r
		}
	}
	return reading{column: r.ways[0]}
}

func (v values) first() string {
	for row := range v.rows {
		if value := trim(v.at(row)); !isMissing(value) {
			return value
		}
	}
	return ""
}

// groupedCode matches phone numbers, IP addresses and footnote marks that would pass for numbers.
var groupedCode = regexp.MustCompile(`^(\d{3}( \d{3}){2,}|[12]?\d?\d(\.[12]\d\d){3}|\(\d\))$`)

func allCodes(v values) bool {
	for row := range v.rows {
		if value := trim(v.at(row)); !isMissing(value) && !groupedCode.MatchString(value) {
			return false
		}
	}
	return true
}

// settle closes each open reading: by the options, or else by the file's other columns if they agree.
func (g *grid) settle(readings []reading, options Options) error {
	chosen := [...]string{numbers: string(options.Decimal), dates: string(options.Dates)}
	var shown [len(conventions)][2]bool
	for _, r := range readings {
		for way, column := range r.ways {
			if column != nil && r.column != nil {
				shown[r.convention][way] = true
			}
		}
	}
	for i, r := range readings {
		if r.column != nil {
			continue
		}
		c, evidence, value := &conventions[r.convention], shown[r.convention], trim(g.column(i).at(r.row))
		if _, plain := parseNumeral(value); plain && g.separator == ',' && g.width > 1 {
			evidence[0] = true // 1.234 between commas is how every program writes a fraction
		}
		way := slices.Index(c.ways[:], chosen[r.convention])
		if way < 0 && evidence[0] != evidence[1] {
			way = slices.Index(evidence[:], true)
		}
		if way < 0 {
			return fmt.Errorf("%s, and nothing in the file settles what that means; add %s %s for %s, %s %s for %s, or %s",
				g.cite(i, r.row), c.flag, c.ways[0], r.ways[0].String(r.row), c.flag, c.ways[1], r.ways[1].String(r.row), g.textAdvice(i))
		}
		readings[i].column = r.ways[way]
	}
	return nil
}

func (g *grid) line(row int) int { return lineAt(g.text, int(g.starts[row*len(g.header)])) }

func (g *grid) cite(column, row int) string {
	return fmt.Sprintf("line %d has %.40q in the column %.40q", g.line(row), trim(g.column(column).at(row)), g.name(column))
}

func (g *grid) textAdvice(column int) string {
	name := g.name(column)
	if strings.ContainsFunc(name, func(char rune) bool { return char < '0' || strings.ContainsRune(":;<>?[\\]`{|}~", char) }) {
		name = "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return "--text " + cmp.Or(name, "column0") + " to keep the column as text"
}
