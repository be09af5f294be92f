package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/windownotebook/window-notebook/engine/table"
)

func ints(values ...int64) *table.Column      { return table.New(table.BigInt.Type(), values, nil) }
func doubles(values ...float64) *table.Column { return table.New(table.Double.Type(), values, nil) }
func texts(values ...string) *table.Column    { return table.New(table.Varchar.Type(), values, nil) }
func of(columns ...*table.Column) *table.Table {
	return &table.Table{Names: make([]string, len(columns)), Columns: columns}
}

func list(items *table.Column) *table.Column {
	return table.NewLists(table.Lists{Extents: []table.Extent{{Hi: int32(items.Len())}}, Items: items}, nil)
}

func boxed(field *table.Column) *table.Column {
	return table.NewStructs(table.StructOf(table.Field{Name: "a", Type: field.Type()}), []*table.Column{field}, nil)
}

func TestSameness(t *testing.T) {
	nan, inf, noisy := math.NaN(), math.Inf(1), math.Nextafter(0.3, 1)
	huge := table.New(table.HugeInt.Type(), []table.Int128{{Hi: 1}, table.Wide(1)}, nil)
	for name, c := range map[string]struct {
		left, right *table.Table
		runs        []int32
		same        bool
	}{
		"any order":           {of(ints(1, 2, 3)), of(ints(3, 1, 2)), nil, true},
		"within runs":         {of(ints(1, 2, 3)), of(ints(2, 1, 3)), []int32{0, 2, 3}, true},
		"across runs":         {of(ints(1, 2, 3)), of(ints(1, 3, 2)), []int32{0, 2, 3}, false},
		"repeats count":       {of(ints(1, 1, 2)), of(ints(1, 2, 2)), nil, false},
		"rows stay whole":     {of(ints(1, 2), ints(1, 2)), of(ints(1, 2), ints(2, 1)), nil, false},
		"a lost row":          {of(ints(1)), of(ints(1, 1)), nil, false},
		"no rows":             {of(ints()), of(ints()), []int32{0}, true},
		"types":               {of(ints(1)), of(ints(1).As(table.Integer.Type())), nil, false},
		"a lost column":       {of(ints(1)), of(ints(1), ints(1)), nil, false},
		"NULL is not zero":    {of(ints(0)), of(table.Nulls(table.BigInt.Type(), 1)), nil, false},
		"large integers":      {of(ints(1e18)), of(ints(1e18 + 1)), nil, false},
		"wide and narrow":     {of(huge.Slice(1, 2)), of(ints(1).As(table.HugeInt.Type())), nil, true},
		"rounding":            {of(doubles(0.3, 1)), of(doubles(1, noisy)), nil, true},
		"past rounding":       {of(doubles(1)), of(doubles(1.000001)), nil, false},
		"NaN and zeros":       {of(doubles(nan, 0, inf)), of(doubles(inf, math.Copysign(0, -1), math.Copysign(nan, -1))), nil, true},
		"infinity":            {of(doubles(inf)), of(doubles(math.MaxFloat64)), nil, false},
		"noise near zero":     {of(doubles(100, 0, 7)), of(doubles(7, -1e-14, 100)), nil, true},
		"nothing but noise":   {of(doubles(2e-16)), of(doubles(-1e-15)), nil, true},
		"small numbers":       {of(doubles(1e-9)), of(doubles(2e-9)), nil, false},
		"tiny numbers":        {of(doubles(1e-30)), of(doubles(2e-30)), nil, false},
		"squared noise":       {of(doubles(0)), of(doubles(1.3e-34)), nil, true},
		"zero and tinier":     {of(doubles(0)), of(doubles(1e-50)), nil, false},
		"beside a huge value": {of(doubles(1e20, 1)), of(doubles(1e20, 0)), nil, false},
		"inside a list":       {of(list(boxed(doubles(0.3, 1)))), of(list(boxed(doubles(noisy, 1)))), nil, true},
		"order in a list":     {of(list(ints(1, 2))), of(list(ints(2, 1))), nil, false},
		"sorted by rounding":  {of(texts("a", "b"), doubles(0.3, noisy)), of(texts("b", "a"), doubles(0.3, noisy)), []int32{0, 1, 2}, true},
		"sorted wrongly":      {of(texts("a", "b"), doubles(0.3, 0.3)), of(texts("b", "a"), doubles(0.3, 0.3)), []int32{0, 1, 2}, false},
	} {
		if got := Tables(c.left, c.right, Options{Runs: c.runs}).Same(); got != c.same {
			t.Errorf("%s: Same is %v", name, got)
		}
	}
	if Identical(of(doubles(0.3)), of(doubles(noisy))) || !Identical(of(doubles(nan)), of(doubles(nan))) {
		t.Error("Identical must allow NaN and no rounding")
	}
}

func TestChairFacesChair(t *testing.T) {
	left := of(ints(1, 2, 3), ints(300, 600, 1200), texts("Chair", "Table", "Desk"))
	right := of(ints(3, 1, 2), ints(1200, 300, 600), texts("Desk", "Table", "Chair"))
	d := Tables(left, right, Options{Identifying: []int{2}})
	if !slices.Equal(d.Partner, []int32{2, 1, 0}) || !slices.Equal(d.Unequal, []int32{0, 1}) ||
		!slices.Equal(d.ColumnDiffers, []bool{true, true, false}) || !d.Differs(0, 0) || d.Differs(0, 2) || !d.Moved() {
		t.Errorf("got %+v", d)
	}
}

func randomTable(random *rand.Rand, rows, distinct int) *table.Table {
	a, b, c := make([]int64, rows), make([]string, rows), make([]float64, rows)
	for i := range rows {
		a[i], b[i] = int64(random.IntN(distinct)), fmt.Sprint(random.IntN(min(distinct, 1000)))
		c[i] = float64(random.IntN(distinct)) / 8
	}
	return of(ints(a...), texts(b...), doubles(c...))
}

// shuffled is t in another order, with rounding noise on its last column.
func shuffled(random *rand.Rand, t *table.Table) *table.Table {
	order := table.Sequence[int32](t.Len())
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	out := t.Take(order)
	for i, floats := 0, out.Columns[len(out.Columns)-1].Floats(); i < len(floats); i++ {
		floats[i] *= 1 + 1e-13*random.NormFloat64()
	}
	return out
}

func TestUnequalRowsMatchACountByHand(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		left, right := randomTable(random, random.IntN(30), 2), randomTable(random, random.IntN(30), 2)
		surplus, want := map[string]int{}, 0
		for side, rows := range []*table.Table{left, right} {
			for row := range rows.Len() {
				surplus[rows.Columns[0].String(row)+rows.Columns[1].String(row)+rows.Columns[2].String(row)] += 1 - 2*side
			}
		}
		for _, count := range surplus {
			want += max(count, 0)
		}
		d := Tables(left, shuffled(random, right), Options{})
		used := slices.DeleteFunc(slices.Concat(d.Partner, d.Extra), func(row int32) bool { return row < 0 })
		if slices.Sort(used); len(d.Unequal) != want || !slices.Equal(used, table.Sequence[int32](right.Len())) {
			t.Fatalf("%d rows differ, want %d; the right rows used are %v", len(d.Unequal), want, used)
		}
	}
}

func TestManyNoisyFloatsFindTheirPartners(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := make([]float64, 100_000)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	left := of(doubles(values...))
	if d := Tables(left, shuffled(random, left), Options{}); !d.Same() {
		t.Errorf("%d rows differ", len(d.Unequal))
	}
}

func BenchmarkMillionRows(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	left := randomTable(random, 1_000_000, 1_000_000)
	wrong := shuffled(random, left)
	wrong.Columns[2] = left.Columns[2]
	for name, right := range map[string]*table.Table{"in place": left, "shuffled": shuffled(random, left), "all differ": wrong} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Tables(left, right, Options{})
			}
		})
	}
}

func TestRowsWithIdsMatchACountByHand(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	build := func(rows int) (*table.Table, map[string]bool) {
		ids, words, lines := make([]int64, rows), make([]string, rows), map[string]bool{}
		for row, id := range random.Perm(rows + 3)[:rows] {
			ids[row], words[row] = int64(id-5), fmt.Sprint(random.IntN(2)+rows%2)
			lines[fmt.Sprint(ids[row], " ", words[row])] = true
		}
		var text table.TextBuilder
		for _, word := range words {
			text.Add(word)
		}
		return of(ints(ids...), text.Column(nil)), lines
	}
	for range 300 {
		left, ours := build(random.IntN(80))
		right, theirs := build(random.IntN(80))
		want := 0
		for line := range ours {
			if !theirs[line] {
				want++
			}
		}
		if d := Tables(left, right, Options{}); len(d.Unequal) != want {
			t.Fatalf("%d rows differ, want %d", len(d.Unequal), want)
		}
	}
}
