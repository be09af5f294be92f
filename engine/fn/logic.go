package fn

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

func logicOperators() []*Func {
	connective := func(decisive bool) signatures {
		return takes(kAny, kAny).andMore(kAny).by(onBooleans(func(in batch) (*table.Column, error) {
			result := in.args[0]
			for _, arg := range in.args[1:] {
				result = connect(result, arg, decisive)
			}
			return result, nil
		}))
	}
	return []*Func{
		define("AND", "a AND b", "True if both are true, false if either is false, and otherwise NULL.", "true AND NULL", connective(false)),
		define("OR", "a OR b", "True if either is true, false if both are false, and otherwise NULL.", "true OR NULL", connective(true)),
		define("NOT", "NOT a", "The opposite of a. NOT NULL is NULL.", "NOT true",
			takes(kAny).by(onBooleans(pure1(func(v bool) bool { return !v })))),
		define("IS NULL", "a IS NULL", "Whether a is NULL.", "NULL IS NULL", takes(kAny).gives(kBool, nullTest(true))),
		define("IS NOT NULL", "a IS NOT NULL", "Whether a has a value.", "1 IS NOT NULL", takes(kAny).gives(kBool, nullTest(false))),
	}
}

func onBooleans(compute body) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		return compute.bound(kBool.Type(), slices.Repeat([]table.Type{kBool.Type()}, len(args))...), nil
	}
}

// connect is OR if the decisive value is true, and AND if it is false.
func connect(a, b *table.Column, decisive bool) *table.Column {
	x, y, out := a.Bools(), b.Bools(), make([]bool, a.Len())
	// Counting, unlike && and ||, leaves no branch to mispredict.
	needed := 2 - oneIf(decisive)
	for i := range out {
		out[i] = oneIf(x[i])+oneIf(y[i]) >= needed
	}
	unknown := a.Nulls().Or(b.Nulls())
	nulls := make(table.Bitmap, len(unknown))
	forMarked(unknown, func(i int) {
		if out[i] = decisive; (a.IsNull(i) || x[i] != decisive) && (b.IsNull(i) || y[i] != decisive) {
			nulls.Set(i)
		}
	})
	return table.New(kBool.Type(), out, nulls)
}

func nullTest(null bool) body {
	return func(in batch) (*table.Column, error) {
		out := slices.Repeat([]bool{!null}, in.rows)
		forMarked(in.nulls(), func(i int) { out[i] = null })
		return table.New(in.result, out, nil), nil
	}
}

func conditionalFuncs() []*Func {
	return []*Func{
		define("coalesce", "coalesce(value, …)", "The first value that is not NULL.", "coalesce(NULL, 2, 3)"),
		define("ifnull", "ifnull(value, fallback)", "The value, or the fallback if it is NULL.", "ifnull(NULL, 0)"),
		define("nullif", "nullif(a, b)", "NULL if a equals b, and otherwise a.", "10 / nullif(0, 0)"),
		define("if", "if(condition, a, b)", "a if the condition is true, and otherwise b.", "if(2 > 1, 'yes', 'no')"),
		define("greatest", "greatest(value, …)", "The largest of the values that are not NULL.", "greatest(3, NULL, 7)", extremeOfArgs(1)),
		define("least", "least(value, …)", "The smallest of the values that are not NULL.", "least(3, NULL, 7)", extremeOfArgs(-1)),
	}
}

// extremeOfArgs picks the greatest argument if direction is 1, and the least if it is -1.
func extremeOfArgs(direction int) signatures {
	compute := body(func(in batch) (*table.Column, error) {
		switch layout := in.result.Layout(); {
		case layout == table.IntLayout && !slices.ContainsFunc(in.args, (*table.Column).IsWide):
			return extremeNumbers[int64](in, direction > 0), nil
		case layout == table.FloatLayout:
			return extremeNumbers[float64](in, direction > 0), nil
		}
		all, picks := in.stacked(), table.Sequence[int32](in.rows)
		order := valueOrder(all, all)
		for i := range picks {
			for next := i + in.rows; next < all.Len(); next += in.rows {
				if best := int(picks[i]); !all.IsNull(next) && (all.IsNull(best) || order(next, best)*direction > 0) {
					picks[i] = int32(next)
				}
			}
		}
		return all.Take(picks), nil
	})
	return takes(kAny).andMore(kAny).by(func(call Call, args []table.Type) (Bound, error) {
		common, err := Common(call.Args...)
		return compute.bound(common, slices.Repeat([]table.Type{common}, len(args))...), err
	})
}

func extremeNumbers[T int64 | float64](in batch, greatest bool) *table.Column {
	best := in.args[0]
	for _, next := range in.args[1:] {
		beats := comparison{less: true, swap: greatest}.values(next, best)
		unknown := table.NewBitmap(in.rows)
		forMarked(best.Nulls().Or(next.Nulls()), func(i int) {
			if beats[i] = best.IsNull(i); beats[i] && next.IsNull(i) {
				unknown.Set(i)
			}
		})
		out, old, candidates := make([]T, in.rows), table.Values[T](best), table.Values[T](next)
		for i := range out {
			out[i] = [2]T{old[i], candidates[i]}[oneIf(beats[i])] // with no branch to mispredict
		}
		best = table.New(in.result, out, unknown)
	}
	return best
}
