package sparkfn

import (
	"fmt"
	"math"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func percentileRules() []Rule {
	return []Rule{
		{Names: "median", Params: "numeric", Frame: NoOrder, Build: func(c *Call) Value {
			q := percentiles{fractions: []float64{0.5}, between: true}
			return c.framed(double.OrNull(true), Framed{Name: "median", Func: like("median", double, q.compute), Args: []Value{c.As(c.Args[0], double)}})
		}},
		{Names: "percentile", Params: "numeric, any, integral?1", Build: func(c *Call) Value {
			if len(c.Args) > 2 && c.Args[2].Name != "1" {
				c.unsupported("percentile with frequencies")
			}
			return c.percentiles(percentiles{between: true}, c.As(c.Args[0], double), 1)
		}},
		{Names: "percentile_approx, approx_percentile", Params: "any, any, integral?10000", Build: func(c *Call) Value {
			q, v := percentiles{accuracy: 10000}, c.Args[0]
			if len(c.Args) > 2 {
				c.positive(2, "accuracy")
				q.accuracy = int(c.setting(2, "accuracy").Ints()[0])
			}
			if !v.Type.IsDatetime() {
				v = c.fit(v, "amount", c.Name, 0)
			}
			return c.percentiles(q, v, 1)
		}},
		{Names: "percentile_cont, percentile_disc", Params: "any", Frame: NoOrder, Within: true, Build: func(c *Call) Value {
			if len(c.Within) != 1 {
				c.Fail(spark.Analysis.Errorf("INVALID_WITHIN_GROUP_EXPRESSION."+map[bool]string{true: "WITHIN_GROUP_MISSING", false: "WRONG_NUM_ORDERINGS"}[c.Within == nil],
					"Invalid function `%s` with WITHIN GROUP. It takes one key.", c.Name).Hintf("Write %s(0.5) WITHIN GROUP (ORDER BY x).", c.Name))
			}
			key := c.Within[0]
			q := percentiles{between: c.Name == "percentile_cont", descending: key.Item.Direction == syntax.Descending}
			return c.percentiles(q, c.As(c.fit(key.Value, "numeric", c.Name, 0), double), 0).
				named("%s(%s) WITHIN GROUP (ORDER BY %s%s)", c.Name, c.Args[0].Name, key.Name, map[bool]string{true: " DESC"}[q.descending])
		}},
	}
}

// percentiles is a call of that family.
type percentiles struct {
	fractions  []float64
	asList     bool
	between    bool // it interpolates
	descending bool
	accuracy   int // of an approximate one
}

// percentiles binds a call whose argument i has the fractions.
func (c *Call) percentiles(q percentiles, v Value, i int) Value {
	result, wanted := v.Type.OrNull(true), double
	if q.asList = c.Args[i].Type.Kind == table.List; q.asList {
		result, wanted = spark.Array(v.Type.NotNull()).OrNull(true), spark.Array(double)
	}
	written := c.Args[i]
	c.Args[i] = c.As(written, wanted)
	given := c.setting(i, "percentage")
	if given != nil && q.asList {
		given = given.Lists().Items.Slice(int(given.Lists().Extents[0].Lo), int(given.Lists().Extents[0].Hi))
	}
	if given == nil || given.Nulls() != nil || given.Len() == 0 {
		c.Mismatch("UNEXPECTED_NULL", c.Name+"("+names(c.Args)+")", "The percentage must not be null.", "The median is 0.5.")
	}
	q.fractions = given.Floats()
	for _, fraction := range q.fractions {
		if !(fraction >= 0 && fraction <= 1) {
			c.Mismatch("VALUE_OUT_OF_RANGE", c.Name+"("+names(c.Args)+")", "The percentage must be between [0.0, 1.0].", "The 90th percentile is 0.9.")
		}
	}
	if c.Distinct || q.descending && q.asList {
		c.unsupported("this form of %s", c.Name)
	}
	if written.Type.Kind == table.Varchar {
		written = c.Args[i]
	}
	if q.descending { // DuckDB counts a negative fraction from the greatest value
		written = c.sql(double, "-greatest(#1, 1e-300)", c.Args[i])
	}
	name := map[bool]string{true: "quantile_cont", false: "quantile_disc"}[q.between]
	return c.framed(result, Framed{Name: name, Func: like(name, result, q.compute), Args: []Value{v, written}, Variant: fmt.Sprint(q.accuracy)})
}

// place gives where a fraction falls among n values, from 0.
func (q percentiles) place(fraction float64, n int) float64 {
	if q.between {
		return fraction * float64(n-1)
	}
	return max(math.Ceil(fraction*float64(n)), 1) - 1
}

func (q percentiles) compute(in *window.Input, _ fn.FramedKernel) (*table.Column, error) {
	values, each, frames := in.Args[0], len(q.fractions), in.Frames.Len()
	if q.accuracy > 0 {
		// Below this many values, Spark's sketch keeps them all.
		counts, err := window.Count(in)
		for _, count := range counts {
			if 2*count >= int64(q.accuracy) && count > 1 {
				err = diag.Unsupportedf(diag.Span{}, "an approximate percentile of as many values as half its accuracy").Hintf("Use percentile, which is exact, or give a higher accuracy.")
			}
		}
		if err != nil {
			return nil, err
		}
	}
	lows, mixed := make([]int32, frames*each), make([]float64, frames*each)
	err := window.Ranked(in, order.Key{Column: values, Desc: q.descending}, func(frame int, set *window.RankSet) {
		for i, fraction := range q.fractions {
			at, place := frame*each+i, q.place(fraction, set.Len())
			if lows[at] = set.Row(int(place)); !q.between || set.Len() == 0 {
				continue
			}
			low, high := values.Floats()[lows[at]], values.Floats()[set.Row(int(math.Ceil(place)))]
			if mixed[at] = low; low != high {
				mixed[at] = float64((math.Ceil(place)-place)*low) + float64((place-math.Floor(place))*high)
			}
		}
	})
	result := values.Take(lows)
	if q.between {
		result = table.New(values.Type(), mixed, result.Nulls())
	}
	if !q.asList {
		return result, err
	}
	extents := make([]table.Extent, frames)
	for i := range extents {
		extents[i] = table.Extent{Lo: int32(i * each), Hi: int32((i + 1) * each)}
	}
	return table.NewLists(table.Lists{Extents: extents, Items: result}, window.Empty(in)), err
}
