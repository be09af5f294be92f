package load

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	maxStrays   = 2  // so many misfits still look like slips, and not like a column of text
	maxWarnings = 20 // each takes a pass over the file to number its lines
)

// columnWarning says what a user might not expect of how a column was read, if anything.
func (g *grid) columnWarning(i int, column *table.Column) string {
	v := g.column(i)
	switch column.Type().Kind {
	case table.Varchar:
		return g.whyText(i)
	case table.Date, table.Timestamp, table.TimestampTZ:
		for row := range v.rows {
			if d, ok := cutDate(trim(v.at(row))); ok {
				if !d.hasShortYear() {
					break
				}
				return fmt.Sprintf("%s, which is read as %s: a year of two digits comes last and lies from 1969 to 2068", g.cite(i, row), column.String(row))
			}
		}
	}
	return ""
}

// whyText names the values that keep a column of numbers or dates from being one.
func (g *grid) whyText(i int) string {
	v := g.column(i)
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
					return "" // a code such as 007, so the others are codes too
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
		cause := "unlike the " + c.plural + " on its other lines"
		switch {
		case len(strays) > maxStrays || fitting <= len(strays):
			continue
		case len(strays) == 0 && min(only[0], only[1]) < 0:
			continue
		case len(strays) == 0:
			strays, cause = []int{min(only[0], only[1]), max(only[0], only[1])}, c.plural+" written in two ways"
		}
		where := g.cite(i, strays[0])
		for _, row := range strays[1:] {
			where += fmt.Sprintf(" and line %d has %.40q", g.line(row), trim(v.at(row)))
		}
		return fmt.Sprintf("%s, %s, so the column is text and sorts as text; correct the file, or add %s", where, cause, g.textAdvice(i))
	}
	return ""
}

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)

// layoutWarnings name the lines that were left out, and a last line that perhaps should be.
func (g *grid) layoutWarnings() (warnings []string) {
	if g.titled {
		warnings = append(warnings, fmt.Sprintf("line %d names the columns, and the lines above it are left out", lineAt(g.text, g.start)))
	}
	if v := g.column(0); v.rows > 1 && totalLabel.MatchString(trim(v.at(v.rows-1))) {
		warnings = append(warnings, g.cite(0, v.rows-1)+" and counts as a row like any other; if it holds totals, delete it")
	}
	return warnings
}
