package load

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	maxStrays   = 2  // so many misfits still look like slips, and not like a column of text
	maxWarnings = 20 // each takes a pass over the file to number its lines
)

// datedName matches names such as order_date, ShipDate, created_at or Дата.
var datedName = regexp.MustCompile(`(?i:(^|[^a-z])(date|day|datum|fecha|dt|ts|timestamp)($|[^a-z])|_(at|on)$|дата|日期)|[a-z]Date`)

// columnWarning says what a user might not expect of how a column was read, if anything.
func (f *fields) columnWarning(i int, column *table.Column) *Problem {
	v := f.columns[i]
	row := 0
	for row < v.rows && column.IsNull(row) {
		row++
	}
	switch typ := column.Type(); {
	case row == v.rows:
	case typ.Kind == table.Varchar:
		return f.whyText(i)
	case typ.IsNumeric() && strings.HasSuffix(trim(v.at(row)), "%"):
		return f.cite(i, row, ", which is read as "+column.String(row)).offerText(f.names[i])
	case typ.IsNumeric() && datedName.MatchString(f.names[i]) && looksDated(v):
		return f.cite(i, row, ", which is read as a number but may be a date").
			offer("type", f.names[i]+"="+string(Date), "read it as "+fromDayNumber(trim(v.at(row))))
	case typ.IsTemporal():
		for ; row < v.rows; row++ {
			if d, ok := cutDate(trim(v.at(row))); ok {
				if !d.hasShortYear() {
					break
				}
				return f.cite(i, row, ", which is read as "+column.String(row)+": a year of two digits comes last and lies from 1969 to 2068")
			}
		}
	}
	return nil
}

// looksDated reports whether all values are numbers of days that fall from 1950 to 2099.
func looksDated(v values) bool {
	days := v.respelled(fromDayNumber)
	for row := range v.rows {
		if day := days.at(row); day != "" && (len(day) < len(time.DateOnly) || day < "1950" || day > "2100") {
			return false
		}
	}
	return true
}

// whyText names the values that keep a column of numbers or dates from being one.
func (f *fields) whyText(i int) *Problem {
	v := f.columns[i]
	for _, c := range conventions {
		ways := [2]respelling{c.respell(0, v.first()), c.respell(1, v.first())}
		var strays []int
		fitting, only := 0, [2]int{-1, -1} // the first row that fits one way alone
		for row := 0; row < v.rows && len(strays) <= maxStrays; row++ {
			value := trim(v.at(row))
			if isMissing(value) {
				continue
			}
			fits := [2]bool{c.fits(ways[0](value)), c.fits(ways[1](value))}
			if !fits[0] && !fits[1] {
				if _, rest := cutDigits(strings.TrimPrefix(value, "+")); rest == "" && c.plural == conventions[numbers].plural {
					return nil // a code such as 007, so the others are codes too
				}
				strays = append(strays, row)
				continue
			}
			fitting++
			for way := range only {
				if only[way] < 0 && !fits[1-way] {
					only[way] = row
				}
			}
		}
		cause, mixed := "unlike the "+c.plural+" on its other "+f.unit+"s", len(strays) == 0
		switch {
		case len(strays) > maxStrays || fitting <= len(strays):
			continue
		case len(strays) == 0 && min(only[0], only[1]) < 0:
			continue
		case len(strays) == 0:
			strays, cause = []int{min(only[0], only[1]), max(only[0], only[1])}, c.plural+" written in two ways"
		}
		warning := f.cite(i, strays[0], "")
		for _, row := range strays[1:] {
			warning.Message += fmt.Sprintf(" and %s %d has %.40q", f.unit, f.line(row), trim(v.at(row)))
		}
		if warning.Message += ", " + cause + ", so the column is text and sorts as text"; !mixed {
			warning = warning.offer("type", f.names[i]+"="+strings.TrimSuffix(c.plural, "s"), "read such values as NULL")
		}
		return warning.offerText(f.names[i])
	}
	return nil
}
