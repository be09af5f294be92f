package table

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExtendingAColumnTwiceKeepsEachBranchApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, source := range []*Column{
		New(BigInt.Type(), []int64{1, 2, 3, 4}, Bitmap{2}),
		New(Varchar.Type(), []string{"a", "b", "c", "d"}, Bitmap{4}),
	} {
		columns, picked := []*Column{Empty(source.Type())}, [][]int32{nil}
		for range 400 {
			from, rows := max(len(columns)-1-random.IntN(5)/3, 0), []int32{random.Int32N(4), random.Int32N(4)}[random.IntN(3):]
			columns, picked = append(columns, columns[from].Extend(source.Take(rows))), append(picked, slices.Concat(picked[from], rows))
		}
		for i, column := range columns {
			if column.Len() != len(picked[i]) {
				t.Fatalf("column %d has %d rows, not %d", i, column.Len(), len(picked[i]))
			}
			for row, from := range picked[i] {
				if got, want := column.String(row), source.String(int(from)); got != want {
					t.Fatalf("column %d has %s in row %d, not %s", i, got, row, want)
				}
			}
		}
	}
}
