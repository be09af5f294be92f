package load

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// fields are columns of text that have yet to be typed, whatever format they came from.
type fields struct {
	names   []string
	columns []values

	unit         string // what line counts: "line" or "row"
	line         func(row int) int
	pointIsUsual bool // commas separate the values, so 1.234 is likely a fraction
	hasNumbers   bool // the format stores numbers, and 1.234 is how one of those is spelled here
}

func (f *fields) problemAt(line int, says string) *Problem {
	return &Problem{Line: line, Message: fmt.Sprintf("%s %d %s", f.unit, line, says)}
}

func (f *fields) cite(column, row int, remark string) *Problem {
	return f.problemAt(f.line(row), fmt.Sprintf("has %.40q in the column %.40q%s", trim(f.columns[column].at(row)), f.names[column], remark))
}

// typed gives each column the type that the options name, or else the narrowest that all its values fit.
func (r *reader) typed(f *fields) ([]*table.Column, error) {
	readings, misfits := make([]reading, len(f.columns)), make([][]int, len(f.columns))
	r.eachColumn(len(f.columns), 0.3, func(i int) {
		readings[i], misfits[i] = readAs(r.options.typeOf(f.names[i]), f.columns[i])
	})
	for i, reading := range readings {
		if typ := r.options.typeOf(f.names[i]); !reading.found() {
			if len(misfits[i]) == 0 {
				return nil, problemf("the column %.40q cannot be of the type %s, as its values are written in more than one way", f.names[i], typ).offerText(f.names[i])
			}
			return nil, f.cite(i, misfits[i][0], fmt.Sprintf(", and the column cannot be of the type %s", typ)).offerText(f.names[i])
		}
	}
	if err := f.settle(readings, &r.Understood); err != nil {
		return nil, err
	}
	columns := make([]*table.Column, len(readings))
	for i, reading := range readings {
		typ := r.options.typeOf(f.names[i])
		switch columns[i] = widened(reading.column, typ); {
		case len(r.Warnings) == maxWarnings:
		case typ == "":
			r.warn(f.columnWarning(i, columns[i]))
		case len(misfits[i]) > 0:
			r.warn(f.cite(i, misfits[i][0], fmt.Sprintf(", which is no %s and is read as NULL, like every such value (%d in all)", typ, len(misfits[i]))))
		}
	}
	return columns, nil
}

// retype types again, from their text, the columns of a typed file that the options or doubtful pick out.
func (r *reader) retype(f fields, doubtful func(column int) bool) error {
	var picked []int
	for i, column := range r.Table.Columns {
		if r.options.typeOf(r.Table.Names[i]) != "" || doubtful(i) {
			picked, f.names = append(picked, i), append(f.names, r.Table.Names[i])
			f.columns = append(f.columns, values{column.Len(), func(row int) string {
				if column.IsNull(row) {
					return ""
				}
				return column.String(row)
			}})
		}
	}
	f.hasNumbers = true
	columns, err := r.typed(&f)
	for at, column := range columns {
		if old := &r.Table.Columns[picked[at]]; column.Type().Kind != table.Varchar || (*old).Type().Kind != table.Varchar {
			*old = column // text stays as it was, where empty is not NULL
		}
	}
	return err
}

// forcings say how a column is made to have a type. Respell runs before the convention's own respelling.
var forcings = map[ColumnType]struct {
	convention int
	respell    respelling
	empty      table.Kind
}{
	Number:    {numbers, withoutLeadingZeros, table.Integer},
	Double:    {numbers, withoutLeadingZeros, table.Double},
	Date:      {dates, fromDayNumber, table.Date},
	Timestamp: {dates, fromDayNumber, table.Timestamp},
}

var truths = map[string]string{
	"true": "true", "t": "true", "yes": "true", "y": "true", "1": "true", "false": "false", "f": "false", "no": "false", "n": "false", "0": "false",
}

// readAs reads a column as a type, if one is given. The rows that do not fit become NULL.
func readAs(typ ColumnType, v values) (r reading, misfits []int) {
	forcing := forcings[typ]
	c := &conventions[forcing.convention]
	fits := func(value string) bool {
		return c.isValueOf(value) || c.fits(value) || forcing.convention == numbers && isFloat(value)
	}
	switch typ {
	case "":
		return read(v), nil
	case Text:
		return reading{column: asText(v)}, nil
	case Boolean:
		forcing.respell, forcing.empty = func(value string) string { return cmp.Or(truths[strings.ToLower(value)], unreadable) }, table.Boolean
		fits = func(value string) bool { return value != unreadable }
	}
	respelled, left := v.respelled(forcing.respell), table.NewBitmap(v.rows)
	for row := range v.rows {
		if value := respelled.at(row); value != "" && !fits(value) {
			misfits = append(misfits, row)
			left.Set(row)
		}
	}
	fitting := values{v.rows, func(row int) string {
		if left.Has(row) {
			return ""
		}
		return respelled.at(row)
	}}
	if v.first() == "" {
		return reading{column: table.Nulls(forcing.empty.Type(), v.rows)}, nil
	}
	if r = read(fitting); r.column != nil && r.column.Type().Kind == table.Varchar {
		r = readBy(forcing.convention, fitting) // it looks like codes, or nothing fits
	}
	return r, misfits
}

func withoutLeadingZeros(value string) string {
	for value = strings.TrimPrefix(value, "+"); len(value) > 1 && value[0] == '0' && isDigit(value[1]); {
		value = value[1:]
	}
	return value
}

// fromDayNumber respells 20240131, or a spreadsheet's serial date such as 45322.5, and leaves other values as they are.
func fromDayNumber(value string) string {
	const lastSerial = 2_958_465 // the end of 9999
	if digits, rest := cutDigits(value); len(digits) == 8 && rest == "" {
		return value[:4] + "-" + value[4:6] + "-" + value[6:]
	}
	serial, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64)
	if err != nil || !(serial >= 1 && serial <= lastSerial) {
		return value
	}
	return fromSerial(serial, false)
}

// widened turns the narrowest type of a family into the one that was asked for.
func widened(column *table.Column, typ ColumnType) *table.Column {
	kind := column.Type().Kind
	switch {
	case typ == Double && kind != table.Double:
		floats := make([]float64, column.Len())
		for row := range floats {
			floats[row], _ = strconv.ParseFloat(column.String(row), 64) // fails only on NULL
		}
		return table.New(table.Double.Type(), floats, column.Nulls())
	case typ == Timestamp && kind == table.Date:
		return mapped(column, table.Timestamp, func(days int64) int64 { return days * table.MicrosPerDay })
	case typ == Date && kind != table.Date:
		return mapped(column, table.Date, func(micros int64) int64 { return floorDivide(micros, table.MicrosPerDay) })
	}
	return column
}

func mapped(column *table.Column, kind table.Kind, convert func(int64) int64) *table.Column {
	converted := slices.Clone(column.Ints())
	for row, value := range converted {
		converted[row] = convert(value)
	}
	return table.New(kind.Type(), converted, column.Nulls())
}

func floorDivide(n, by int64) int64 {
	if n%by < 0 {
		return n/by - 1
	}
	return n / by
}

// checkNames refuses names that SQL could not tell apart, or not write.
func checkNames(names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		switch {
		case name == "" || firstFault(name) >= 0:
			return problemf("a column is named %.40q, which SQL cannot write", name)
		case seen[strings.ToLower(name)]:
			return problemf("two columns are named %.40q, as SQL ignores letter case", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}
