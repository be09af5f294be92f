package lessons

import (
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
)

// Assertion is one claim about the last result of a cell.
type Assertion struct {
	Line   int
	Claim  Claim
	Column string   // for ColumnIs and ValueIs
	Number int      // the row, from 1, for ValueIs; the count for RowsAre
	Values []string // the values, with NULL as "NULL"; for ErrorSays and Printed, the words
}

// Claim is the form of an assertion.
type Claim int

// The forms of an assertion.
const (
	ColumnIs  Claim = iota // rank = 1, 1, 3
	ValueIs                // total[4] = 600
	RowsAre                // 6 rows
	ErrorSays              // error: some words of the message
	Printed                // printed: some words of what a program prints
)

var (
	valuesPattern  = regexp.MustCompile(`^([^=\[]*[^=\[\s])\s*(?:\[([1-9]\d{0,8})\])?\s*=\s*(.+)$`)
	rowsPattern    = regexp.MustCompile(`^(\d{1,9}) rows?$`)
	printedPattern = regexp.MustCompile(`^printed:\s*(.+)$`)
	formPattern    = regexp.MustCompile(`^([ \t]*(sql|python))(?:\s*$|\s*\n|\s+[^=\[\s])`) // and not a column of that name
	errorPattern   = regexp.MustCompile(`^error:\s*(.+)$`)
)

func parseAssertion(written string) (Assertion, error) {
	if match := errorPattern.FindStringSubmatch(written); match != nil {
		return Assertion{Claim: ErrorSays, Values: match[1:]}, nil
	}
	if match := printedPattern.FindStringSubmatch(written); match != nil {
		return Assertion{Claim: Printed, Values: match[1:]}, nil
	}
	if match := rowsPattern.FindStringSubmatch(written); match != nil {
		count, err := strconv.Atoi(match[1])
		return Assertion{Claim: RowsAre, Number: count}, err
	}
	match := valuesPattern.FindStringSubmatch(written)
	if match == nil {
		return Assertion{}, errors.New(`write "column = 1, 2, 3", "column[2] = 2", "3 rows", "error: words" or "printed: words"`)
	}
	reader := csv.NewReader(strings.NewReader(match[3]))
	reader.TrimLeadingSpace = true
	values, err := reader.Read()
	if err != nil || match[2] == "" {
		return Assertion{Claim: ColumnIs, Column: match[1], Values: values}, err
	}
	if len(values) > 1 {
		return Assertion{}, errors.New("one row has one value; quote a value that holds a comma")
	}
	row, err := strconv.Atoi(match[2])
	return Assertion{Claim: ValueIs, Column: match[1], Number: row, Values: values}, err
}

// addAssertions gives each claim to the forms of the last cell that it speaks of.
func (p *lessonParser) addAssertions(body string, firstLine int) {
	forms := p.lastCell.Forms()
	if match := formPattern.FindStringSubmatch(body); match != nil {
		body = body[len(match[1]):]
		forms = slices.DeleteFunc(forms, func(form *Cell) bool { return form.Language != fenceLanguages[match[2]] })
		if len(forms) == 0 {
			p.faultf(firstLine, "The cell above has no %s form.", match[2])
		}
	}
	for i, written := range strings.Split(body, "\n") {
		if written = strings.TrimSpace(written); written == "" {
			continue
		}
		assertion, err := parseAssertion(written)
		if err != nil {
			p.faultf(firstLine+i, "This assertion cannot be read: %v.", err)
			continue
		}
		assertion.Line = firstLine + i
		for _, form := range forms {
			if assertion.Claim != Printed || form.Language == cells.PySpark || len(forms) == 1 {
				form.Assertions = append(form.Assertions, assertion)
			}
		}
	}
}
