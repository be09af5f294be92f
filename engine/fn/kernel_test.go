package fn_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

const batchRows = 70 // past one word of a bitmap

// samples gives, for several types, values that take kernels down their slow and failing paths.
func samples(t testing.TB) (pools []*table.Column) {
	for _, sample := range [][2]string{
		{"BOOLEAN", "true;false"},
		{"INTEGER", "0;1;-1;3;2147483647;-2147483648"},
		{"BIGINT", "0;2;-1;9223372036854775807;-9223372036854775808"},
		{"HUGEINT", "0;-7;170141183460469231731687303715884105727"},
		{"DECIMAL(18,2)", "0;2.55;-9999999999999999.99"},
		{"DOUBLE", "0;-2.5;1e300;nan;inf"},
		{"VARCHAR", `;a;é,b;(;%d;day;12;2024-02-29;[1];\`},
		{"DATE", "2024-02-29;2023-12-31;infinity"},
		{"TIMESTAMP", "2024-01-31 13:45:30.25;2023-12-31;-infinity"},
		{"INTERVAL", "0 days;1 month;-25 hours;2147483647 days"},
		{"INTEGER[]", "[];[3, NULL, 1];[2147483647]"},
		{"VARCHAR[]", "[a];[1, 2]"},
		{"STRUCT(a VARCHAR)", "{a: x};{a: 1}"},
	} {
		pool, err := fn.Cast(table.New(table.Varchar.Type(), strings.Split(sample[1], ";"), nil), typeNamed(t, sample[0]), false)
		if err != nil {
			t.Fatal(err)
		}
		pools = append(pools, pool)
	}
	return pools
}

func typeNamed(t testing.TB, name string) table.Type {
	t.Helper()
	sql := "SELECT CAST(NULL AS " + name + ")"
	parsed, err := syntax.Parse(sql, diag.Span{End: len(sql)})
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := fn.ResolveType(parsed.(*syntax.Query).Body.(*syntax.Select).Items[0].Expr.(*syntax.Cast).Type)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

// draw makes a batch from a pool: a constant, or mixed values with some NULLs over them.
func draw(random *rand.Rand, pool *table.Column) *table.Column {
	if random.IntN(3) == 0 {
		return pool.Repeat(random.IntN(pool.Len()), batchRows)
	}
	rows, nulls := make([]int32, batchRows), table.NewBitmap(batchRows)
	for i := range rows {
		if rows[i] = random.Int32N(int32(pool.Len())); random.IntN(8) == 0 {
			nulls.Set(i)
		}
	}
	return pool.Take(rows).WithNulls(nulls)
}

// checkBatch holds a batch to its rows computed one at a time. Rows that fail
// alone are made NULL, with the values that failed left under the NULLs.
func checkBatch(t *testing.T, name string, kernel fn.Kernel, args []*table.Column, result table.Type) {
	t.Helper()
	alone := func(row int) (*table.Column, error) {
		one := make([]*table.Column, len(args))
		for i, arg := range args {
			if one[i] = arg.Take([]int32{int32(row)}); arg.IsNull(row) {
				one[i] = table.Nulls(arg.Type(), 1)
			}
		}
		return kernel(1, one)
	}
	failing := table.NewBitmap(batchRows)
	for row := range batchRows {
		if _, err := alone(row); err != nil {
			failing.Set(row)
		}
	}
	if failing.Count() > 0 {
		if _, err := kernel(batchRows, args); err == nil {
			t.Errorf("%s: a batch passes with a row that fails alone", name)
		}
		for i := range args {
			args[i] = args[i].WithNulls(failing)
		}
	}
	got, err := kernel(batchRows, args)
	if err != nil || !got.Type().Equal(result) || got.Len() != batchRows {
		t.Errorf("%s: no batch of %s: %v", name, result, err)
		return
	}
	for row := range batchRows {
		if want, err := alone(row); err != nil || got.String(row) != want.String(0) {
			t.Errorf("%s: row %d is %s in a batch, and not so alone (%v)", name, row, got.String(row), err)
			return
		}
	}
}

// argumentLists gives every choice of one to three pools.
func argumentLists(pools []*table.Column) (lists [][]*table.Column) {
	for _, a := range pools {
		lists = append(lists, []*table.Column{a})
		for _, b := range pools {
			lists = append(lists, []*table.Column{a, b})
			for _, c := range pools {
				lists = append(lists, []*table.Column{a, b, c})
			}
		}
	}
	return lists
}

func TestBatchesMatchSingleRows(t *testing.T) {
	random, lists := rand.New(rand.NewPCG(1, 2)), argumentLists(samples(t))
	for _, f := range fn.All() {
		if f.Class != fn.Scalar || f.Bind == nil || f.Is(fn.Volatile) {
			continue
		}
		tried := 0
		for _, pools := range lists {
			call := fn.Call{Func: f}
			for i, pool := range pools {
				call.Args = append(call.Args, fn.Arg{Type: pool.Type(), Name: fmt.Sprint("c", i)})
			}
			bound, err := f.Bind(call)
			if err != nil {
				continue
			}
			if tried++; tried > 100 && random.IntN(20) > 0 { // some functions take every type
				continue
			}
			for range 3 {
				args := make([]*table.Column, len(pools))
				for i, pool := range pools {
					if args[i], err = fn.Cast(draw(random, pool), bound.Args[i], true); err != nil {
						t.Fatal(err)
					}
				}
				checkBatch(t, fmt.Sprint(f.Name, bound.Args), bound.Scalar, args, bound.Result)
			}
		}
	}
}

func TestCastsOfBatchesMatchSingleRows(t *testing.T) {
	random, pools := rand.New(rand.NewPCG(3, 4)), samples(t)
	for _, from := range pools {
		for _, target := range pools {
			to := target.Type()
			if empty, err := fn.Cast(from.Slice(0, 0), to, false); err != nil || empty.Len() != 0 || !empty.Type().Equal(to) {
				t.Errorf("no rows of %s to %s: %v", from.Type(), to, err)
			}
			for round := range 8 {
				cast := func(_ int, args []*table.Column) (*table.Column, error) { return fn.Cast(args[0], to, round%2 == 0) }
				checkBatch(t, fmt.Sprint(from.Type(), " to ", to), cast, []*table.Column{draw(random, from)}, to)
			}
		}
	}
}

// FuzzTextToValue checks that no text breaks a parser, and that what is read survives being printed and read again.
func FuzzTextToValue(f *testing.F) {
	for _, seed := range []string{"-1_0.5e1", "0x1F", "2024-01-02 10:00:00.5+02:30", "1.5 months 1:30", `[a, "b,\"", NULL]`, "{a: 1, b: [2]}", "nan"} {
		f.Add(seed)
	}
	var types []table.Type
	for name := range strings.SplitSeq("BOOLEAN;TINYINT;HUGEINT;UBIGINT;DECIMAL(38,10);FLOAT;DOUBLE;DATE;TIME;TIMESTAMP;TIMESTAMPTZ;INTERVAL;VARCHAR[];STRUCT(a INT, b INT[])", ";") {
		types = append(types, typeNamed(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, to := range types {
			value, err := fn.Cast(table.Value(table.Varchar.Type(), text), to, false)
			if err != nil {
				continue
			}
			printed := value.String(0)
			if to.Kind == table.Interval && len(printed) > 15 || to.Kind == table.List && strings.Contains(printed, `\`) {
				continue // DuckDB does not read these back either: ten digits of hours, escapes inside brackets
			}
			again, err := fn.Cast(table.Value(table.Varchar.Type(), printed), to, false)
			if err != nil || again.Len() != 1 || to.Kind != table.List && again.String(0) != printed {
				t.Errorf("%q as %s prints as %q, which does not read back: %v", text, to, printed, err)
			}
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	const rows = 16384
	random, numbers := rand.New(rand.NewPCG(5, 6)), make([]int64, rows)
	text := table.Text{Codes: make([]uint32, rows), Dict: strings.Fields("alpha beta gamma delta")}
	for i := range numbers {
		numbers[i], text.Codes[i] = 1+random.Int64N(1_000_000), random.Uint32N(4)
	}
	ints, texts := table.New(table.BigInt.Type(), numbers, nil), table.NewText(text, nil)
	floats, _ := fn.Cast(ints, table.Double.Type(), false)
	stamps, pattern := ints.As(table.Timestamp.Type()), table.Value(table.Varchar.Type(), "%ta").Repeat(0, rows)
	hours := table.Value(table.Interval.Type(), table.Duration{Micros: table.MicrosPerHour}).Repeat(0, rows)
	bools := table.Value(table.Boolean.Type(), true).Repeat(0, rows)
	for _, c := range []struct {
		op   string
		a, b *table.Column
	}{
		{"+", ints, ints}, {"*", ints, ints}, {"%", ints, ints}, {"<", ints, ints}, {"*", floats, floats}, {"<", floats, floats},
		{"-", stamps, stamps}, {"-", stamps, hours}, {">", hours, hours}, {"AND", bools, bools}, {"=", texts, pattern}, {"LIKE", texts, pattern},
	} {
		f, _ := fn.Lookup(c.op)
		bound, err := f.Bind(fn.Call{Func: f, Args: []fn.Arg{{Type: c.a.Type()}, {Type: c.b.Type()}}})
		b.Run(fmt.Sprint(c.a.Type(), c.op, c.b.Type()), func(b *testing.B) {
			for err == nil && b.Loop() {
				_, err = bound.Scalar(rows, []*table.Column{c.a, c.b})
			}
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}
