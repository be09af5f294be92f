package fn_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/table"
)

// textSeeds are values and the formats or patterns that go with them.
var textSeeds = [][2]string{
	{"2024-02-29 13:45:30.25+02:30", "%Y-%m-%d %H:%M:%S.%f%z"},
	{"0044-03-15 (BC)", "%-d %b %y %j %U %V %G %p"},
	{"9 feb 2024 12:05 am", "%d %b %Y %I:%M %p"},
	{"-1 year 2.5 mons 3 days 04:05:06.789 ago", "%2$s %-5.2s %+,08.3f %x"},
	{" -1_000.50e-2 ", "{1:*^9} {0:.2s} {{}} {2:+,.1f}"},
	{"0x7F", `(\pL+)[^,]\1$`},
	{`[[1, NULL], ["a\"b", 'c'], []]`, `%a\_[!b-c]*?`},
	{"{a: 1, 'b': [x, y]}", "Europe/Paris"},
}

// readText reads a text as every type, and uses a format with every function that takes one.
func readText(t *testing.T, text, format string) {
	t.Helper()
	check := func(what any, err error) bool {
		if _, worded := errors.AsType[*diag.Error](err); err != nil && !worded {
			t.Errorf("%v of %q and %q gives %#v", what, text, format, err)
		}
		return err == nil
	}
	varchar := table.Varchar.Type()
	value, pattern := table.Value(varchar, text), table.Value(varchar, format)
	types := []table.Type{
		table.DecimalOf(4, 2), table.DecimalOf(38, 10), table.ListOf(table.ListOf(varchar)), table.ListOf(table.Date.Type()),
		table.StructOf(table.Field{Name: "a", Type: table.Integer.Type()}, table.Field{Name: "b", Type: table.ListOf(varchar)}),
	}
	for _, kind := range []table.Kind{
		table.Boolean, table.TinyInt, table.HugeInt, table.UBigInt, table.Float, table.Double,
		table.Date, table.Time, table.Timestamp, table.TimestampTZ, table.Interval,
	} {
		types = append(types, kind.Type())
	}
	calls := [][]*table.Column{
		{value, pattern}, {value, pattern, value},
		{pattern, value, table.Value(table.BigInt.Type(), int64(-42)), table.Value(table.Double.Type(), 1234.5)},
	}
	for _, to := range types {
		if read, err := fn.Cast(value, to, false); check(to, err) {
			_ = read.String(0)
			calls = append(calls, []*table.Column{read, pattern}, []*table.Column{pattern, read})
		}
	}
	for _, name := range strings.Fields("strftime strptime printf format LIKE GLOB regexp_replace regexp_extract_all regexp_split_to_array date_part date_trunc") {
		f, _ := fn.Lookup(name)
		for _, args := range calls {
			check(name, callOnConstants(f, args))
		}
	}
}

func callOnConstants(f *fn.Func, values []*table.Column) error {
	call := fn.Call{Func: f}
	for _, value := range values {
		call.Args = append(call.Args, fn.Arg{Type: value.Type(), Const: value})
	}
	bound, err := f.Bind(call)
	if err != nil {
		return err
	}
	args := make([]*table.Column, len(values))
	for i, value := range values {
		if args[i], err = fn.Cast(value, bound.Args[i], false); err != nil {
			return err
		}
	}
	_, err = bound.Scalar(1, args)
	return err
}

func FuzzValuesAndFormats(f *testing.F) {
	for _, seed := range textSeeds {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(readText)
}

func TestSplicedTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		a, b := textSeeds[random.IntN(len(textSeeds))], textSeeds[random.IntN(len(textSeeds))]
		splice := func(i int) string { return a[i][:random.IntN(len(a[i])+1)] + b[i][random.IntN(len(b[i])+1):] }
		readText(t, splice(0), splice(1))
	}
}
