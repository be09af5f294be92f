package fn

import (
	"errors"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// batch is the input of one run of a scalar kernel.
type batch struct {
	result table.Type
	rows   int
	args   []*table.Column
}

// body is a kernel that is told its result type, so that one serves many signatures.
type body func(in batch) (*table.Column, error)

// errNull is what a function of one row returns to make that row NULL.
var errNull = errors.New("the value is NULL")

// bound is the call that casts its arguments to args and runs the body.
func (compute body) bound(result table.Type, args ...table.Type) Bound {
	return Bound{Args: args, Result: result, Scalar: func(rows int, columns []*table.Column) (*table.Column, error) {
		return compute.viaDictionary(batch{result, rows, columns})
	}}
}

// viaDictionary runs the body once per dictionary entry, in place of once per
// row, when all that varies is one column of text with few entries.
func (compute body) viaDictionary(in batch) (*table.Column, error) {
	varies := func(c *table.Column) bool { return !c.IsConst() }
	at := slices.IndexFunc(in.args, varies)
	if at < 0 || in.args[at].Type().Kind != kText || slices.ContainsFunc(in.args[at+1:], varies) {
		return compute(in)
	}
	source := in.args[at]
	text := source.Text()
	if len(text.Dict) >= in.rows/2 {
		return compute(in)
	}
	// NULL joins the dictionary as its last entry, since not every function passes it through.
	null := len(text.Dict)
	nulls := table.NewBitmap(null + 1)
	nulls.Set(null)
	entries, err := compute(in.over(at, table.New(source.Type(), append(slices.Clip(text.Dict), ""), nulls)))
	if err != nil {
		return compute(in) // the entry at fault may be unused
	}
	picks := make([]int32, in.rows)
	for i, code := range text.Codes {
		if picks[i] = int32(code); source.IsNull(i) {
			picks[i] = int32(null)
		}
	}
	return entries.Take(picks), nil
}

// over is the shorter batch that has some entries for one argument. The others are constant.
func (in batch) over(at int, entries *table.Column) batch {
	small := batch{in.result, entries.Len(), make([]*table.Column, len(in.args))}
	for i, arg := range in.args {
		small.args[i] = arg.Slice(0, small.rows)
	}
	small.args[at] = entries
	return small
}

// nulls marks the rows where any argument is NULL.
func (in batch) nulls() table.Bitmap {
	var nulls table.Bitmap
	for _, arg := range in.args {
		nulls = nulls.Or(arg.Nulls())
	}
	return nulls
}

// with is the batch with other arguments.
func (in batch) with(args ...*table.Column) batch { return batch{in.result, in.rows, args} }

// flipped is a body of two arguments that takes them in the other order.
func (compute body) flipped() body {
	return func(in batch) (*table.Column, error) { return compute(in.with(in.args[1], in.args[0])) }
}

// withDefaults fills in the last arguments, of which the call may have given some.
func (compute body) withDefaults(required int, defaults ...*table.Column) body {
	return func(in batch) (*table.Column, error) {
		args := slices.Clone(in.args)
		for _, value := range defaults[len(args)-required:] {
			args = append(args, value.Repeat(0, in.rows))
		}
		return compute(in.with(args...))
	}
}

func textValue(text string) *table.Column { return table.Value(kText.Type(), text) }

func intValue(n int64) *table.Column { return table.Value(kBigInt.Type(), n) }

func firstArg(in batch) (*table.Column, error) { return in.args[0].As(in.result), nil }

// eachRow computes the rows where no argument is NULL.
func eachRow[R table.Scalar](in batch, at func(row int) (R, error)) (*table.Column, error) {
	values, nulls := make([]R, in.rows), in.nulls()
	var more table.Bitmap
	for i := range values {
		if nulls.Has(i) {
			continue
		}
		value, err := at(i)
		switch {
		case err == nil:
			values[i] = value
		case !errors.Is(err, errNull):
			return nil, err
		default:
			if more == nil {
				more = table.NewBitmap(in.rows)
			}
			more.Set(i)
		}
	}
	return table.New(in.result, values, nulls.Or(more)), nil
}

// eachText is eachRow for a function that appends its text to out.
func eachText(in batch, write func(out []byte, row int) ([]byte, error)) (*table.Column, error) {
	const usualSize = 64
	var slab table.Slab
	return eachRow(in, func(i int) (string, error) {
		text, err := write(slab.Spare(usualSize), i)
		return slab.Adopt(text), err
	})
}

// lift1, lift2 and lift3 make a body of a function of one row that may fail.
func lift1[A, R table.Scalar](f func(A) (R, error)) body {
	return func(in batch) (*table.Column, error) {
		a := table.Values[A](in.args[0])
		return eachRow(in, func(i int) (R, error) { return f(a[i]) })
	}
}

func lift2[A, B, R table.Scalar](f func(A, B) (R, error)) body {
	return func(in batch) (*table.Column, error) {
		a, b := table.Values[A](in.args[0]), table.Values[B](in.args[1])
		return eachRow(in, func(i int) (R, error) { return f(a[i], b[i]) })
	}
}

func lift3[A, B, C, R table.Scalar](f func(A, B, C) (R, error)) body {
	return func(in batch) (*table.Column, error) {
		a, b, c := table.Values[A](in.args[0]), table.Values[B](in.args[1]), table.Values[C](in.args[2])
		return eachRow(in, func(i int) (R, error) { return f(a[i], b[i], c[i]) })
	}
}

// pure1 and pure2 make a body of a function that is safe on any value, so NULLs need no test.
func pure1[A, R table.Scalar](f func(A) R) body {
	return func(in batch) (*table.Column, error) {
		out := make([]R, in.rows)
		if ofText, ok := any(f).(func(string) R); ok { // which spares a copy of the strings
			text := in.args[0].Text()
			for i := range out {
				out[i] = ofText(text.At(i))
			}
		} else {
			for i, a := range table.Values[A](in.args[0]) {
				out[i] = f(a)
			}
		}
		return table.New(in.result, out, in.nulls()), nil
	}
}

func pure2[A, B, R table.Scalar](f func(A, B) R) body {
	return func(in batch) (*table.Column, error) {
		out, b := make([]R, in.rows), table.Values[B](in.args[1])
		for i, a := range table.Values[A](in.args[0]) {
			out[i] = f(a, b[i])
		}
		return table.New(in.result, out, in.nulls()), nil
	}
}

// remembering wraps a costly preparation, such as compiling a pattern, for the rows of one batch.
func remembering[T any](prepare func(string) (T, error)) func(string) (T, error) {
	const most = 256
	var (
		known   = map[string]T{}
		lastKey string
		last    T
	)
	return func(key string) (T, error) {
		if key == lastKey && len(known) > 0 {
			return last, nil
		}
		value, ok := known[key]
		if !ok {
			var err error
			if value, err = prepare(key); err != nil {
				return value, err
			}
			if len(known) < most {
				known[key] = value
			}
		}
		lastKey, last = key, value
		return value, nil
	}
}

// prepared2 makes a body of a function whose second argument is text to prepare.
func prepared2[A, R table.Scalar, P any](prepare func(string) (P, error), f func(A, P) (R, error)) body {
	return func(in batch) (*table.Column, error) {
		prepare := remembering(prepare)
		return lift2(func(a A, source string) (result R, err error) {
			prepared, err := prepare(source)
			if err != nil {
				return result, err
			}
			return f(a, prepared)
		})(in)
	}
}

// stacked is the arguments end to end. Large dictionaries are left behind, or every batch would copy them.
func (in batch) stacked() *table.Column {
	parts := slices.Clone(in.args)
	for i, part := range parts {
		if part.Type().Kind == kText && len(part.Text().Dict) > in.rows {
			parts[i] = table.New(part.Type(), table.Values[string](part), part.Nulls())
		}
	}
	return table.Concat(parts...)
}
