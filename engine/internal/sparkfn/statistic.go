package sparkfn

import (
	"cmp"
	"math"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// show() prints every digit of a double, so these aggregates take the rows in Spark's order, through Spark's formulas.
// A conversion around a product keeps the compiler from fusing it with the sum that follows.

// like gives one of the engine's aggregates another kernel. Explanations and verdicts still know it by its name.
func like(name string, result spark.Type, kernel func(in *window.Input, usual fn.FramedKernel) (*table.Column, error)) *fn.Func {
	own := fn.Func{Name: name, Class: fn.Aggregate}
	if known, ok := fn.Lookup(name); ok {
		own = *known
	}
	own.Traits &^= fn.Accumulates
	bind := own.Bind
	own.Bind = func(call fn.Call) (fn.Bound, error) {
		var usual fn.FramedKernel
		bound := fn.Bound{Result: result.Storage(), Framed: func(in *window.Input) (*table.Column, error) { return kernel(in.SkippingNulls(), usual) }}
		for _, arg := range call.Args {
			bound.Args = append(bound.Args, arg.Type)
		}
		if bind != nil {
			if known, err := bind(call); err == nil {
				usual, bound.Args = known.Framed, known.Args
			}
		}
		return bound, nil
	}
	return &own
}

// replay gives emit the state of each frame, made from its first row to its last. A frame that only grows carries on from the one before.
func replay[S any](in *window.Input, add func(state *S, rows window.Interval), emit func(frame int, state *S) error) error {
	var (
		state, none S
		done        window.Interval
	)
	if replayCost(in) > shareOf(mostSteps, in) {
		return tooMuchWork()
	}
	for i := range in.Frames.Len() {
		frame := in.Frames.Outer(i)
		if frame.Lo != done.Lo || frame.Hi < done.Hi {
			if state, done = none, (window.Interval{Lo: frame.Lo, Hi: frame.Lo}); in.Pool.Err() != nil {
				return in.Pool.Err()
			}
		}
		if done.Hi < frame.Hi {
			add(&state, window.Interval{Lo: done.Hi, Hi: frame.Hi})
			done.Hi = frame.Hi
		}
		if err := emit(i, &state); err != nil {
			return err
		}
	}
	return nil
}

// oneByOne adds the rows that are not skipped.
func oneByOne[S any](in *window.Input, add func(state *S, row int)) func(*S, window.Interval) {
	return func(state *S, rows window.Interval) {
		for row := rows.Lo; row < rows.Hi; row++ {
			if !in.Skip.Has(row) {
				add(state, row)
			}
		}
	}
}

// isDear reports whether replay would cost much more than the engine's own way, whose last digits may be others.
func isDear(in *window.Input) bool {
	const free, perRow = 1 << 25, 128
	return replayCost(in) > min(shareOf(free, in)+perRow*in.Rows, shareOf(mostSteps, in))
}

// shareOf is the part of a window's budget that falls to some of its rows.
func shareOf(steps int, in *window.Input) int { return int(float64(steps) * cmp.Or(in.Share, 1)) }

// mostSteps bounds replay for the aggregates that have no other way.
const mostSteps = 1 << 29

func tooMuchWork() error {
	return diag.Limitf(diag.Span{}, "These frames are too many and too large for this aggregate, which Spark computes anew for each.").Hintf("Use smaller frames or partitions.")
}

func replayCost(in *window.Input) (cost int) {
	start := -1
	for i := range in.Frames.Len() {
		if frame := in.Frames.Outer(i); frame.Lo != start {
			cost, start = cost+frame.Hi-frame.Lo, frame.Lo
		}
	}
	return cost
}

// moments is a count, a sum, a mean, and the sums of the second to fourth powers of the distances from it.
type moments struct{ n, sum, mean, m2, m3, m4 float64 }

// add leaves out the third and fourth powers. It gives the value's distance from the old mean, and how far the mean moved.
func (m *moments) add(x float64) (gap, step float64) {
	m.n, m.sum = m.n+1, m.sum+x
	gap = x - m.mean
	step = gap / m.n
	m.mean += step
	m.m2 += float64(gap * (gap - step))
	return gap, step
}

func addSpreads(in *window.Input, values [][]float64) func(*moments, window.Interval) {
	return func(m *moments, rows window.Interval) { m.addAll(values[0], in.Skip, rows) }
}

func (m *moments) addAll(values []float64, skip table.Bitmap, rows window.Interval) {
	for row := rows.Lo; row < rows.Hi; row++ {
		if !skip.Has(row) {
			m.add(values[row])
		}
	}
}

func addShapes(in *window.Input, values [][]float64) func(*moments, window.Interval) {
	return oneByOne(in, func(m *moments, row int) { m.addWithPowers(values[0][row]) })
}

func (m *moments) addWithPowers(x float64) {
	gap, step := m.add(x)
	gap2, step2 := float64(gap*gap), float64(step*step)
	m.m3 = m.m3 - float64(3*step*m.m2) + float64(gap*(gap2-step2))
	m.m4 = m.m4 - float64(4*step*m.m3) - float64(6*step2*m.m2) + float64(gap*(float64(gap*gap2)-float64(step*step2)))
}

// pairs is what is known of two values a and b: their means, and sums of squares and products of the distances from those.
type pairs struct {
	a, b       moments
	aa, bb, ab float64
}

func (p *pairs) add(a, b float64) {
	gapA, gapB := a-p.a.mean, b-p.b.mean
	p.a.add(a)
	p.b.add(b)
	p.aa += float64(gapA * (a - p.a.mean))
	p.bb += float64(gapB * (b - p.b.mean))
	p.ab += float64(gapA * (b - p.b.mean))
}

// adder gives the way to add rows of some arguments to a state.
type adder[S any] func(in *window.Input, values [][]float64) func(*S, window.Interval)

// statistic is an aggregate of doubles. Its finish is not asked about an empty frame, and reports false for NULL.
func statistic[S any](c *Call, name string, add adder[S], finish func(state *S, grouped bool) (float64, bool), args ...Value) Value {
	f := like(name, double, func(in *window.Input, usual fn.FramedKernel) (*table.Column, error) {
		if usual != nil && (in.Distinct || in.Frames.HasHoles() || isDear(in)) {
			return usual(in)
		}
		columns := make([][]float64, len(in.Args))
		for i, arg := range in.Args {
			doubles, err := fn.Cast(arg, double.Storage(), false)
			if err != nil {
				return nil, err
			}
			columns[i] = doubles.Floats()
		}
		values, nulls := make([]float64, in.Frames.Len()), window.Empty(in)
		err := replay(in, add(in, columns), func(frame int, state *S) error {
			var ok bool
			if values[frame], ok = finish(state, in.Layout == nil); !ok {
				nulls.Set(frame)
			}
			return nil
		})
		return table.New(double.Storage(), values, nulls), err
	})
	return c.framed(double.OrNull(true), Framed{Name: name, Func: f, Args: args})
}

type floatSum struct {
	sum float64
	n   int
}

// add takes a skipped row as zero, which changes no sum that starts from zero.
func (t *floatSum) add(values []float64, skip table.Bitmap, rows window.Interval) {
	sum, n := t.sum, t.n
	for row := rows.Lo; row < rows.Hi; row++ {
		counts := skip.Unless(row)
		sum, n = sum+math.Float64frombits(math.Float64bits(values[row])&counts), n+int(counts&1)
	}
	t.sum, t.n = sum, n
}

// summing builds sum or avg.
func (c *Call) summing(name string, v Value) Value {
	add := func(in *window.Input, values [][]float64) func(*floatSum, window.Interval) {
		return func(t *floatSum, rows window.Interval) { t.add(values[0], in.Skip, rows) }
	}
	if name == "avg" {
		return statistic(c, name, add, func(t *floatSum, _ bool) (float64, bool) { return t.sum / float64(t.n), true }, v)
	}
	return statistic(c, name, add, func(t *floatSum, _ bool) (float64, bool) { return t.sum, true }, v)
}

func ofMoments(names, name string, add adder[moments], finish func(m *moments) (float64, bool)) Rule {
	return Rule{Names: names, Params: "double", Build: func(c *Call) Value {
		_, isShared := fn.Lookup(name)
		if !isShared && c.Distinct {
			c.unsupported("DISTINCT in %s", c.Name)
		}
		v := statistic(c, name, add, func(m *moments, _ bool) (float64, bool) { return finish(m) }, c.Args...)
		if !isShared {
			v.Lacks = "Spark's " + name
		}
		return v
	}}
}

// ofPairs defines an aggregate of two values. If it is flipped, a is the second of them.
func ofPairs(name string, flipped bool, finish func(p *pairs) (float64, bool)) Rule {
	return Rule{Names: name, Params: "double, double", Build: func(c *Call) Value {
		a := map[bool]int{true: 1}[flipped]
		add := func(in *window.Input, values [][]float64) func(*pairs, window.Interval) {
			return oneByOne(in, func(p *pairs, row int) { p.add(values[a][row], values[1-a][row]) })
		}
		v := statistic(c, name, add, func(state *pairs, grouped bool) (float64, bool) {
			p := *state
			if grouped { // Spark merges a group's state into an empty one
				p.a.mean, p.b.mean = p.a.mean/p.a.n*p.a.n, p.b.mean/p.b.n*p.b.n
			}
			return finish(&p)
		}, c.Args...)
		if name != "corr" && name != "regr_slope" {
			return v
		}
		// Where a value does not vary, DuckDB gives NaN.
		known := v
		if known.SQL, known.level = "nullif("+v.SQL+", 'NaN')", atom; name == "regr_slope" || c.Legacy {
			return known
		}
		failure := spark.Arithmetic.Errorf("DIVIDE_BY_ZERO", "Division by zero.").Hintf("A correlation needs both values to vary. Use try_divide(covar_samp(a, b), stddev(a) * stddev(b)) to get NULL.")
		return c.unless(known, failure, "#1 IS NULL AND #2 > 1", v, c.aggregate(long, "regr_count", c.Args...))
	}}
}

func statisticRules() []Rule {
	meanOf := func(i int) func(c *Call) Value {
		return func(c *Call) Value { return c.call("avg", c.whereKnown(c.Args[i], c.Args[1-i])).named("") }
	}
	return []Rule{
		ofMoments("stddev, stddev_samp, std", "stddev_samp", addSpreads, func(m *moments) (float64, bool) { return math.Sqrt(m.m2 / (m.n - 1)), m.n > 1 }),
		ofMoments("stddev_pop", "stddev_pop", addSpreads, func(m *moments) (float64, bool) { return math.Sqrt(m.m2 / m.n), true }),
		ofMoments("variance, var_samp", "var_samp", addSpreads, func(m *moments) (float64, bool) { return m.m2 / (m.n - 1), m.n > 1 }),
		ofMoments("var_pop", "var_pop", addSpreads, func(m *moments) (float64, bool) { return m.m2 / m.n, true }),
		ofMoments("skewness", "skewness", addShapes, func(m *moments) (float64, bool) { return math.Sqrt(m.n) * m.m3 / math.Sqrt(m.m2*m.m2*m.m2), m.m2 != 0 }),
		ofMoments("kurtosis", "kurtosis", addShapes, func(m *moments) (float64, bool) { return m.n*m.m4/(m.m2*m.m2) - 3, m.m2 != 0 }),
		ofPairs("covar_samp", false, func(p *pairs) (float64, bool) { return p.ab / (p.a.n - 1), p.a.n > 1 }),
		ofPairs("covar_pop", false, func(p *pairs) (float64, bool) { return p.ab / p.a.n, true }),
		ofPairs("corr", false, func(p *pairs) (float64, bool) { return p.ab / math.Sqrt(p.aa*p.bb), p.aa*p.bb != 0 }),
		ofPairs("regr_slope", true, func(p *pairs) (float64, bool) { return p.ab / p.a.m2, p.a.m2 != 0 }),
		ofPairs("regr_intercept", true, func(p *pairs) (float64, bool) { return p.b.mean - float64(p.ab/p.a.m2*p.a.mean), p.a.m2 != 0 }),
		ofPairs("regr_r2", false, func(p *pairs) (float64, bool) {
			if r := p.ab / math.Sqrt(p.aa*p.bb); p.aa != 0 {
				return r * r, p.bb != 0
			}
			return 1, p.bb != 0
		}),
		ofPairs("regr_sxx", false, func(p *pairs) (float64, bool) { return p.b.m2, true }),
		ofPairs("regr_syy", false, func(p *pairs) (float64, bool) { return p.a.m2, true }),
		ofPairs("regr_sxy", false, func(p *pairs) (float64, bool) { return p.ab, true }),
		{Names: "regr_avgx", Params: "numeric, numeric", Build: meanOf(1)},
		{Names: "regr_avgy", Params: "numeric, numeric", Build: meanOf(0)},
		{Names: "regr_count", Params: "double, double", Build: func(c *Call) Value { return c.aggregate(long, c.Name, c.Args...) }},
	}
}
