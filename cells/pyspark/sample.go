package pyspark

import (
	"math/rand/v2"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	"github.com/windownotebook/window-notebook/cells/pyspark/internal/value"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// Spark's samplers draw for each row the number that rand(seed) gives it.

func defineSampling() {
	steps{
		"sample(withReplacement=None, fraction=None, seed=None)": (*Session).sample,
		"sampleBy(col, fractions, seed=None)":                    (*Session).sampleBy,
	}.add()
	methods[*dataFrame]{"randomSplit(weights, seed=None)": (*Session).randomSplit}.addTo(dataFrameType)
}

// drawn is f with a last column of random numbers.
func (s *Session) drawn(f *query.Frame, seed py.Value) *query.Frame {
	if seed == nil {
		seed = int(rand.Int32()) //nolint:gosec // it is no secret
	} else if !f.IsOnePartition() {
		py.Refuse("a seeded sample after a union, or after a repartition into several partitions")
	}
	return s.env.Select(f, append(f.Refs(), query.Call("rand", s.lit(whole("seed", seed))).As("draw")))
}

// between keeps the rows of a drawn frame whose number is at least low and below high.
func (s *Session) between(drawn *query.Frame, low float64, high *query.Expr) *query.Frame {
	refs := drawn.Refs()
	last := len(refs) - 1
	condition := operators["<"].of(refs[last], high)
	if low > 0 {
		condition = query.All(operators[">="].of(refs[last], s.lit(low)), condition)
	}
	return s.env.Select(s.env.Filter(drawn, condition), refs[:last])
}

func (s *Session) sample(f *query.Frame, a []py.Value) *query.Frame {
	if _, ok := a[0].(float64); ok {
		a = []py.Value{nil, a[0], pick(a[1] == nil, a[2], a[1])}
	}
	fraction, ok := a[1].(float64)
	if !ok || a[0] != nil && py.TypeOf(a[0]) != py.BoolType {
		value.WrongType("NOT_BOOL_OR_FLOAT_OR_INT", "fraction", "a float", a[1], "Write sample(fraction=0.1, seed=1).")
	}
	if a[0] == true {
		py.Refuse("sample with replacement")
	}
	if !(fraction >= 0 && fraction <= 1) {
		value.Raise(spark.IllegalArgument.Errorf("", "requirement failed: Sampling fraction (%v) must be on interval [0, 1] without replacement", fraction).Hintf("For a number of rows, write limit(n)."))
	}
	return s.between(s.drawn(f, a[2]), 0, s.lit(fraction))
}

func (s *Session) sampleBy(f *query.Frame, a []py.Value) *query.Frame {
	var cases []*query.Expr
	for stratum, given := range dictOf("fractions", a[1]).All() {
		fraction := s.in.Call(py.Builtins()["float"], given).(float64)
		if !(fraction >= 0 && fraction <= 1) {
			value.Raise(spark.IllegalArgument.Errorf("", "requirement failed: Fractions must be in [0, 1], but got %v.", fraction).Hintf("Each is the share of its rows to keep."))
		}
		if (py.TypeOf(stratum) == py.StrType) == query.IsFixedSize(s.env.Describe(f, s.named(a[0]))[0].Type) {
			py.Refuse("sampleBy with keys of another type than the column's")
		}
		cases = append(cases, query.Equal(s.named(a[0]), s.lit(stratum)), s.lit(fraction))
	}
	if cases == nil {
		return s.env.Limit(f, 0)
	}
	return s.between(s.drawn(f, a[2]), 0, query.Case(cases...))
}

// randomSplit sorts the rows first, so that each part sees them in the same order.
func (s *Session) randomSplit(df *dataFrame, a []py.Value) py.Value {
	total := 0.0
	weights := query.Map(s.in.Collect(a[0]), func(v py.Value) float64 {
		weight, ok := v.(float64)
		if !ok {
			py.Refuse("weights of randomSplit that are not floats")
		}
		if total += weight; weight < 0 {
			value.Raise(value.ValueError.Errorf("VALUE_NOT_POSITIVE", "Value for `weights` must be positive, got '%v'.", weight).Hintf("Each is the share of one part."))
		}
		return weight
	})
	if !(total > 0) {
		value.Raise(spark.IllegalArgument.Errorf("", "requirement failed: Sum of weights must be positive.").Hintf("Each is the share of one part."))
	}
	drawn, low, parts := s.drawn(s.env.Sort(df.frame, df.frame.Refs(), true), a[1]), 0.0, &py.List{}
	for _, weight := range weights {
		high := low + weight/total
		parts.Items, low = append(parts.Items, &dataFrame{frame: s.between(drawn, low, s.lit(high))}), high
	}
	return parts
}
