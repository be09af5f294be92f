package exec

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file compares values with sets, for IN, ANY and ALL.

// answers is the truth of a test, row by row.
type answers struct {
	holds   []bool
	unknown table.Bitmap
}

func newAnswers(rows int) answers { return answers{make([]bool, rows), table.NewBitmap(rows)} }

func (a answers) column() *table.Column { return table.New(table.Boolean.Type(), a.holds, a.unknown) }

// record notes, for some rows, how their values compare with a set that is not empty.
func (a answers) record(left, set *table.Column, rows []int32, holds func(i int) bool) {
	nulls, doubtful := left.Nulls(), set.Nulls() != nil
	note := func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := rows[i]
			if a.holds[row] = holds(i); nulls.Has(i) || doubtful && !a.holds[row] {
				a.unknown.Set(int(row))
			}
		}
	}
	if len(rows) == len(a.holds) { // so chunks share no word of the bitmap
		par.Pool{}.For(len(rows), note)
	} else {
		note(0, len(rows))
	}
}

// anyTests compare a value with the least and the greatest of a set.
var anyTests = map[string]func(value, least, greatest int64) bool{
	"<>": func(value, least, greatest int64) bool { return value != least || value != greatest },
	"<":  func(value, _, greatest int64) bool { return value < greatest },
	"<=": func(value, _, greatest int64) bool { return value <= greatest },
	">":  func(value, least, _ int64) bool { return value > least },
	">=": func(value, least, _ int64) bool { return value >= least },
}

// compareWithAny answers "left op ANY (set)" for some rows.
func (e *env) compareWithAny(op string, left, set *table.Column, rows []int32, answers answers) {
	if set.Len() == 0 {
		return
	}
	of, count := e.number(sideOf(left), sideOf(set))
	ranks, inSet, least, greatest := of[0], table.NewBitmap(count), int64(math.MaxInt64), int64(-1)
	for i, rank := range of[1] {
		if !set.IsNull(i) {
			inSet.Set(int(rank))
			least, greatest = min(least, int64(rank)), max(greatest, int64(rank))
		}
	}
	holds := func(i int) bool { return inSet.Has(int(ranks[i])) }
	if test, ok := anyTests[op]; ok {
		holds = func(i int) bool { return greatest >= 0 && test(int64(ranks[i]), least, greatest) }
	}
	answers.record(left, set, rows, holds)
}

// compareRows is compareWithAny for rows of several columns. Two rows that agree
// wherever both have a value may be equal, so the answer is then unknown.
func (e *env) compareRows(op string, left, set *table.Column, rows []int32, answers answers) error {
	leftKinds, setKinds := e.byNulls(left), e.byNulls(set)
	for _, ours := range leftKinds {
		for _, theirs := range setKinds {
			var probes, keys []*table.Column
			for i, field := range left.Fields() {
				if other := set.Fields()[i]; !field.IsNull(int(ours[0])) && !other.IsNull(int(theirs[0])) {
					probes, keys = append(probes, field.Take(ours)), append(keys, other.Take(theirs))
				}
			}
			complete := len(probes) == len(left.Fields())
			if op != "=" && (!complete || len(leftKinds)*len(setKinds) > 1) {
				return diag.Unsupportedf(diag.Span{}, "ANY or ALL on several columns when some are NULL")
			} else if op != "=" {
				e.compareWithAny(op, left, set, rows, answers)
				return nil
			}
			of, count := e.number(side{len(ours), probes}, side{len(theirs), keys})
			ranks, inSet := of[0], marked(of[1], count)
			for i, row := range pick(rows, ours) {
				// Rows without NULLs come first on both sides, so a sure answer is known before a doubt.
				if found := inSet.Has(int(ranks[i])); found && complete {
					answers.holds[row] = true
				} else if found && !answers.holds[row] {
					answers.unknown.Set(int(row))
				}
			}
			if err := e.pool.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// byNulls groups rows by which of their fields are NULL.
func (e *env) byNulls(rows *table.Column) (kinds [][]int32) {
	var keys []order.Key
	for _, field := range rows.Fields() {
		isNull := make([]bool, field.Len())
		for _, row := range field.Nulls().Rows() {
			isNull[row] = true
		}
		keys = append(keys, order.Key{Column: table.New(table.Boolean.Type(), isNull, nil)})
	}
	sorted := order.Sort(e.pool, rows.Len(), keys...)
	edges := sorted.Starts(order.Partition)
	for i := range len(edges) - 1 {
		kinds = append(kinds, sorted.Rows[edges[i]:edges[i+1]])
	}
	return kinds
}
