package load

import (
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// convention is something that countries write in two ways.
type convention struct {
	plural  string // what the values are
	option  string
	ways    [2]string // the option's values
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
		plural: "numbers", option: "decimal", ways: [2]string{string(Point), string(Comma)}, parse: asNumbers,
		respell: func(way int, first string) respelling {
			marks := [2]string{".", ","}
			if strings.HasSuffix(first, "%") {
				return fromPercent(plainNumber(marks[way], marks[1-way], ""))
			}
			return plainNumber(marks[way], marks[1-way], currencyOf(first))
		},
		fits: func(value string) bool { _, ok := parseNumeral(mantissaOf(value)); return ok && isFloat(value) },
	},
	dates: {
		plural: "dates", option: "dates", ways: [2]string{string(DayFirst), string(MonthFirst)}, parse: asTimes,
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
			if r := readBy(i, v); r.found() {
				return r
			}
		}
	}
	return reading{column: asText(v)}
}

// readBy reads a column in both ways of a convention.
func readBy(convention int, v values) reading {
	r, c := reading{convention: convention}, &conventions[convention]
	r.ways[0] = c.parse(v.respelled(c.respell(0, v.first())))
	return r.compare(v)
}

func (r reading) found() bool { return r.ways[0] != nil || r.ways[1] != nil || r.column != nil }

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
// It notes in the options what the columns agree on.
func (f *fields) settle(readings []reading, options *Options) error {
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
		if f.hasNumbers && r.convention == numbers && r.ways[0] == nil && r.ways[1] != nil && options.Decimal != Comma {
			if err := f.doubtPoints(i); err != nil {
				return err
			}
		}
		if r.column != nil {
			continue
		}
		c, evidence, value := &conventions[r.convention], shown[r.convention], trim(f.columns[i].at(r.row))
		_, plain := parseNumeral(value)
		evidence[0] = evidence[0] || plain && f.pointIsUsual
		way := slices.Index(c.ways[:], chosen[r.convention])
		if plain && f.hasNumbers {
			way = 0
		}
		if way < 0 && evidence[0] != evidence[1] {
			way = slices.Index(evidence[:], true)
		}
		if way < 0 {
			problem := f.cite(i, r.row, ", and nothing in the file settles what that means")
			for way, column := range r.ways {
				problem = problem.offer(c.option, c.ways[way], "read it as "+column.String(r.row))
			}
			return problem.offerText(f.names[i])
		}
		readings[i].column = r.ways[way]
	}
	for i, evidence := range shown {
		if c := &conventions[i]; chosen[i] == "" && evidence[0] != evidence[1] {
			*options, _ = options.With(c.option, c.ways[slices.Index(evidence[:], true)])
		}
	}
	return nil
}

// doubtPoints refuses 1.234 among decimal commas, where it may be a stored fraction and not typed-in thousands.
func (f *fields) doubtPoints(column int) error {
	for row := range f.columns[column].rows {
		if n, ok := parseNumeral(trim(f.columns[column].at(row))); ok && n.places > 0 {
			return f.cite(column, row, ", among text with decimal commas").offer("decimal", string(Comma), "take its point for a thousands mark").offerText(f.names[column])
		}
	}
	return nil
}
