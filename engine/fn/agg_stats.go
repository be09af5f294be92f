package fn

import (
	"math"

	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// spread is a count, a mean and a sum of squared distances from that mean.
// Merging two, by Chan's formula, loses no precision to large values.
type spread struct{ n, mean, squares float64 }

func (a spread) merge(b spread) spread {
	if a.n == 0 {
		return b
	}
	if b.n == 0 {
		return a
	}
	n, gap := a.n+b.n, b.mean-a.mean
	step := gap * (b.n / n) // so the division does not wait for the last mean
	mean := a.mean + step
	if math.IsNaN(mean) { // an infinite mean stays so, unless it meets its opposite
		mean = a.mean + b.mean
	}
	return spread{n, mean, a.squares + b.squares + gap*step*a.n}
}

// spreadOf one value; its squares are NaN if the value is not finite.
func spreadOf(value float64) spread { return spread{1, value, value * 0} }

func (r *floatRows) scanSpreads(spreads []spread, state spread, row, step int) {
	for i := range spreads {
		if !r.skip.Has(row) {
			state = state.merge(spreadOf(r.values[row]))
		}
		spreads[i], row = state, row+step
	}
}

func (r *floatRows) dealSpreads(spreads []spread, first int, numbers []int32) {
	for i, number := range numbers {
		if !r.skip.Has(first + i) {
			spreads[number] = spreads[number].merge(spreadOf(r.values[first+i]))
		}
	}
}

// population is the variance of all the values, which for a single one is 0.
func (a spread) population() float64 {
	if a.n == 1 {
		return 0
	}
	return a.squares / a.n
}

// pairSpread is the spreads of y and x, and the sum of the products of their distances.
type pairSpread struct {
	y, x     spread
	products float64
}

func (a pairSpread) merge(b pairSpread) pairSpread {
	products := a.products + b.products
	if a.x.n > 0 && b.x.n > 0 {
		products += (b.x.mean - a.x.mean) * (b.y.mean - a.y.mean) * a.x.n * b.x.n / (a.x.n + b.x.n)
	}
	return pairSpread{a.y.merge(b.y), a.x.merge(b.x), products}
}

func (a pairSpread) covariance() float64 { return a.products / a.x.n }

func (a pairSpread) slope() float64 {
	if a.x.population() == 0 {
		return math.NaN()
	}
	return a.covariance() / a.x.population()
}

func (a pairSpread) correlation() float64 {
	scale := math.Sqrt(a.x.population()) * math.Sqrt(a.y.population())
	if scale == 0 {
		return math.NaN()
	}
	return a.covariance() / scale
}

func statAggregates() []*Func {
	count := func(in *window.Input) (*table.Column, error) {
		counts, err := countValues(in)
		return counts.As(table.UInteger.Type()), err
	}
	return []*Func{
		spreadFunc("stddev_samp", "The standard deviation of a sample. It is NULL for a single value.",
			func(s spread) (float64, bool) { return math.Sqrt(s.squares / (s.n - 1)), s.n > 1 }, "stddev"),
		spreadFunc("stddev_pop", "The standard deviation of a whole population.",
			func(s spread) (float64, bool) { return math.Sqrt(s.population()), s.n > 0 }),
		spreadFunc("var_samp", "The variance of a sample. It is NULL for a single value.",
			func(s spread) (float64, bool) { return s.squares / (s.n - 1), s.n > 1 }, "variance"),
		spreadFunc("var_pop", "The variance of a whole population.",
			func(s spread) (float64, bool) { return s.population(), s.n > 0 }),
		pairFunc("covar_samp", "The covariance of a sample.",
			func(p pairSpread) (float64, bool) { return p.products / (p.x.n - 1), p.x.n > 1 }),
		pairFunc("covar_pop", "The covariance of a whole population.",
			func(p pairSpread) (float64, bool) { return p.covariance(), true }),
		pairFunc("corr", "The correlation coefficient, from -1 to 1.",
			func(p pairSpread) (float64, bool) { return p.correlation(), true }),
		pairFunc("regr_slope", "The slope of the least-squares line.",
			func(p pairSpread) (float64, bool) { return p.slope(), true }),
		pairFunc("regr_intercept", "Where the least-squares line crosses x = 0.",
			func(p pairSpread) (float64, bool) { return p.y.mean - p.slope()*p.x.mean, !math.IsNaN(p.slope()) }),
		pairFunc("regr_r2", "The share of y's variance that the least-squares line explains.", func(p pairSpread) (float64, bool) {
			if p.y.population() == 0 {
				return 1, p.x.population() != 0
			}
			return p.correlation() * p.correlation(), p.x.population() != 0
		}),
		pairFunc("regr_avgx", "The mean of x.", func(p pairSpread) (float64, bool) { return p.x.mean, true }),
		pairFunc("regr_avgy", "The mean of y.", func(p pairSpread) (float64, bool) { return p.y.mean, true }),
		pairFunc("regr_sxx", "The sum of the squared distances of x from its mean.",
			func(p pairSpread) (float64, bool) { return p.x.population() * p.x.n, true }),
		pairFunc("regr_syy", "The sum of the squared distances of y from its mean.",
			func(p pairSpread) (float64, bool) { return p.y.population() * p.y.n, true }),
		pairFunc("regr_sxy", "The sum of the products of the distances of x and y from their means.",
			func(p pairSpread) (float64, bool) { return p.products, true }),
		{
			Name: "regr_count", Group: "Statistics", Usage: "regr_count(y, x)", Bind: framedOver(table.UInteger, count, table.Double, table.Double),
			Doc: "The number of rows where neither value is NULL.", Example: runningExample("regr_count(x, id)"),
		},
	}
}

func spreadFunc(name, doc string, finish func(spread) (float64, bool), aliases ...string) *Func {
	kernel := func(in *window.Input) (*table.Column, error) {
		in = in.SkippingNulls()
		rows := &floatRows{in.Args[0].Floats(), in.Skip}
		return foldTo(in, table.Double.Type(), window.Monoid[spread]{Scan: rows.scanSpreads, Deal: rows.dealSpreads, Merge: spread.merge}, finish)
	}
	return &Func{
		Name: name, Aliases: aliases, Traits: Accumulates, Group: "Statistics", Usage: name + "(number)", Doc: doc,
		Example: runningExample(name + "(x)"), Bind: framedOver(table.Double, kernel, table.Double),
	}
}

func pairFunc(name, doc string, finish func(pairSpread) (float64, bool)) *Func {
	kernel := func(in *window.Input) (*table.Column, error) {
		in = in.SkippingNulls()
		y, x := in.Args[0].Floats(), in.Args[1].Floats()
		ofRow := func(row int) pairSpread { return pairSpread{spreadOf(y[row]), spreadOf(x[row]), 0*x[row] + 0*y[row]} }
		return foldTo(in, table.Double.Type(), rowByRow(in, ofRow, pairSpread.merge), func(p pairSpread) (float64, bool) {
			value, ok := finish(p)
			return value, ok && p.x.n > 0
		})
	}
	return &Func{
		Name: name, Traits: Accumulates, Group: "Statistics", Usage: name + "(y, x)", Doc: doc + " Rows where either value is NULL are left out.",
		Example: runningExample(name + "(x, id)"), Bind: framedOver(table.Double, kernel, table.Double, table.Double),
	}
}
