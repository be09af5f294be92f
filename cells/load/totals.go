package load

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/windownotebook/window-notebook/engine/table"
)

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|totale|totaal|sum|summe|gesamt|итого|всего|合计|总计|合計)[:：]?$`)

// typeWithoutTotals makes the table. A last row that is labelled as totals and holds a column's sum
// is left out. One with only the label, or only the sum under an empty first value, is the user's choice.
func (r *reader) typeWithoutTotals(f fields) error {
	last := f.columns[0].rows - 1
	label := -1
	if last > 0 && r.options.Totals != Keep && slices.ContainsFunc(f.columns, func(v values) bool { return conventions[numbers].isValueOf(trim(v.at(last))) }) {
		if first := slices.IndexFunc(f.columns, func(v values) bool { return trim(v.at(last)) != "" }); totalLabel.MatchString(trim(f.columns[first].at(last))) {
			label = first
		}
	}
	body := f
	if label >= 0 {
		body.columns = slices.Clone(f.columns)
		for i := range body.columns {
			body.columns[i].rows--
		}
	}
	columns, err := r.typed(&body)
	if r.Table = (&table.Table{Names: f.names, Columns: columns}); err != nil {
		return err
	}
	unlabelled := label < 0 && last > 2 && r.options.Totals != Keep && columns[0].IsNull(last) && columns[0].Nulls().Count() == 1
	if label < 0 && !unlabelled {
		return nil
	}
	summed := f.summedColumn(columns, last)
	switch {
	case unlabelled && summed < 0:
		return nil
	case r.options.Totals == Drop && unlabelled:
		r.Table = r.Table.Take(table.Sequence[int32](last))
	case r.options.Totals == Drop:
	case unlabelled:
		return offerTotals(f.cite(summed, last, ", which is the sum of the values above it"))
	case summed < 0:
		return offerTotals(f.cite(label, last, ", but no value there is the sum of its column"))
	default:
		r.warn(f.problemAt(f.line(last), "holds totals, and is left out").offer("totals", string(Keep), "read it as a row"))
	}
	r.Understood.Totals = Drop
	return nil
}

func offerTotals(problem *Problem) *Problem {
	return problem.offer("totals", string(Drop), "leave it out as totals").offer("totals", string(Keep), "read it as a row")
}

// summedColumn finds a column whose value in the last row is the sum of those above, to within rounding, or gives -1.
func (f *fields) summedColumn(columns []*table.Column, last int) int {
	for i, column := range columns {
		if !column.Type().IsNumeric() {
			continue
		}
		sum, written := 0.0, trim(f.columns[i].at(last))
		for row := range last {
			value, _ := strconv.ParseFloat(column.String(row), 64) // 0 for NULL
			sum += value
		}
		for way := range 2 {
			total, err := strconv.ParseFloat(conventions[numbers].respell(way, written)(written), 64)
			if err == nil && total != 0 && math.Abs(total-sum) <= 1e-9*math.Abs(sum) {
				return i
			}
		}
	}
	return -1
}
