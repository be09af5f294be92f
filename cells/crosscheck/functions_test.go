package crosscheck

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

type trait uint8

const (
	positional  trait = 1 << iota // the order of its rows can change its value
	frameless                     // it sees the partition, unless its arguments have an ORDER BY
	skipsNulls                    // it takes IGNORE NULLS
	keepsNulls                    // an aggregate that sees rows whose argument is NULL
	amongEquals                   // it picks one of several equally good rows
)

// function is a definition by brute force: of an aggregate over its rows, or of a
// window function over the rows that it counts and the current one.
type function struct {
	name      string
	takes     []use
	traits    trait
	aggregate func(c *call, rows []int) value
	window    func(c *call, rows []int, p place) value
}

func (f function) is(t trait) bool { return f.traits&t != 0 }

type call struct {
	function
	args      []*column
	percents  []int  // of a quantile
	separator string // of string_agg
	distinct  bool
	order     ordering
	nulls     string
	filter    *column
	over      *window
}

var windowFunctions = []function{
	{name: "row_number", traits: frameless | positional, window: func(_ *call, rows []int, p place) value { return whole(slices.Index(rows, p.row()) + 1) }},
	{name: "rank", traits: frameless, window: func(c *call, rows []int, p place) value { return whole(c.countUpTo(-1, rows, p) + 1) }},
	{name: "dense_rank", traits: frameless, window: func(_ *call, _ []int, p place) value { return whole(p.group[p.at] + 1) }},
	{name: "percent_rank", traits: frameless, window: func(c *call, rows []int, p place) value {
		return float64(c.countUpTo(-1, rows, p)) / float64(max(len(rows)-1, 1))
	}},
	{name: "cume_dist", traits: frameless, window: func(c *call, rows []int, p place) value {
		return float64(c.countUpTo(0, rows, p)) / float64(len(rows))
	}},
	{name: "ntile", traits: frameless | positional, window: ntile},
	{name: "lag", takes: []use{0}, traits: frameless | positional | skipsNulls, window: shift(-1)},
	{name: "lead", takes: []use{0}, traits: frameless | positional | skipsNulls, window: shift(1)},
	{name: "first_value", takes: []use{0}, traits: positional | skipsNulls, window: func(c *call, rows []int, _ place) value { return c.nth(rows, 0) }},
	{name: "last_value", takes: []use{0}, traits: positional | skipsNulls, window: func(c *call, rows []int, _ place) value { return c.nth(rows, -1) }},
	{name: "nth_value", takes: []use{0}, traits: positional | skipsNulls, window: func(c *call, rows []int, p place) value {
		if n, ok := c.integer(1, p); ok && n > 0 {
			return c.nth(rows, n-1)
		}
		return nil
	}},
}

var aggregates = []function{
	{name: "count", aggregate: countRows},
	{name: "count", takes: []use{0}, aggregate: countRows},
	{name: "count_if", takes: []use{tests}, aggregate: ofValues(func(_ *call, all []value) value {
		return whole(len(kept(all, func(v value) bool { return v == true })))
	})},
	{name: "sum", takes: []use{sums}, aggregate: ofValues(sum)},
	{name: "avg", takes: []use{means}, aggregate: ofValues(mean)},
	{name: "product", takes: []use{moments}, aggregate: ofValues(product)},
	{name: "min", takes: []use{0}, aggregate: ofValues(func(_ *call, all []value) value { return slices.MinFunc(all, order) })},
	{name: "max", takes: []use{0}, aggregate: ofValues(func(_ *call, all []value) value { return slices.MaxFunc(all, order) })},
	{name: "first", takes: []use{0}, traits: positional | keepsNulls, aggregate: ofValues(func(_ *call, all []value) value { return all[0] })},
	{name: "last", takes: []use{0}, traits: positional | keepsNulls, aggregate: ofValues(func(_ *call, all []value) value { return all[len(all)-1] })},
	{name: "any_value", takes: []use{0}, traits: positional, aggregate: ofValues(func(_ *call, all []value) value { return all[0] })},
	{name: "arg_min", takes: []use{0, 0}, traits: positional | amongEquals, aggregate: argBest("")},
	{name: "arg_max", takes: []use{0, 0}, traits: positional | amongEquals, aggregate: argBest(" DESC")},
	{name: "median", takes: []use{between}, aggregate: ofValues(func(c *call, all []value) value { return interpolated(c, all, 50) })},
	{name: "median", takes: []use{joins}, aggregate: ofValues(func(c *call, all []value) value { return discrete(c, all, 50) })},
	{name: "quantile_cont", takes: []use{between}, aggregate: quantiles(interpolated)},
	{name: "quantile_disc", takes: []use{0}, aggregate: quantiles(discrete)},
	{name: "mode", takes: []use{0}, traits: positional | amongEquals, aggregate: ofValues(mode)},
	{name: "bool_and", takes: []use{tests}, aggregate: ofValues(func(_ *call, all []value) value { return !slices.Contains(all, false) })},
	{name: "bool_or", takes: []use{tests}, aggregate: ofValues(func(_ *call, all []value) value { return slices.Contains(all, true) })},
	{name: "string_agg", takes: []use{joins}, traits: positional, aggregate: ofValues(func(c *call, all []value) value {
		return strings.Join(mapped(all, func(v value) string { return v.(string) }), c.separator)
	})},
	{name: "list", takes: []use{0}, traits: positional | keepsNulls, aggregate: ofValues(func(_ *call, all []value) value { return all })},
}

// overWindow gives the call's value on every row.
func (c *call) overWindow(rows int) []value {
	out := make([]value, rows)
	c.over.eachPlace(rows, func(p place) {
		seen := p.rows
		if !c.is(frameless) || c.order != nil {
			seen = p.framed()
		}
		if c.aggregate != nil {
			out[p.row()] = c.overRows(seen)
		} else {
			out[p.row()] = c.window(c, c.order.sorted(seen), p)
		}
	})
	return out
}

func (c *call) overRows(rows []int) value {
	var counted []int
	byArgs := ascending(c.args)
	for _, row := range c.order.sorted(rows) {
		switch {
		case c.filter != nil && c.filter.values[row] != true:
		case !c.is(keepsNulls) && slices.ContainsFunc(c.args, func(arg *column) bool { return arg.values[row] == nil }):
		case c.distinct && slices.ContainsFunc(counted, func(earlier int) bool { return byArgs.compare(earlier, row) == 0 }):
		default:
			counted = append(counted, row)
		}
	}
	return c.aggregate(c, counted)
}

// countUpTo counts the rows that come before the current one (-1), or that do not come after it (0).
func (c *call) countUpTo(limit int, rows []int, p place) (count int) {
	by := c.order
	if by == nil {
		by = p.order
	}
	for _, row := range rows {
		count += oneIf(by.compare(row, p.row()) <= limit)
	}
	return count
}

func (c *call) integer(arg int, p place) (int, bool) {
	n, ok := c.args[arg].values[p.row()].(*big.Int)
	if !ok {
		return 0, false
	}
	return int(n.Int64()), true
}

func (c *call) ignores(row int) bool {
	return c.nulls == " IGNORE NULLS" && c.args[0].values[row] == nil
}

// nth counts from 0; -1 is the last.
func (c *call) nth(rows []int, n int) value {
	if rows = kept(rows, func(row int) bool { return !c.ignores(row) }); n >= len(rows) || rows == nil {
		return nil
	}
	return c.args[0].values[rows[(n+len(rows))%len(rows)]]
}

// ntile deals the rows out like cards to learn the buckets' sizes, and then fills them in order.
func ntile(c *call, rows []int, p place) value {
	buckets, _ := c.integer(0, p)
	sizes := make([]int, buckets)
	for card := range rows {
		sizes[card%buckets]++
	}
	bucket := 0
	for ahead := slices.Index(rows, p.row()); ahead >= 0; bucket++ {
		ahead -= sizes[bucket]
	}
	return whole(bucket)
}

func shift(direction int) func(*call, []int, place) value {
	return func(c *call, rows []int, p place) value {
		steps, step := 1, direction
		if len(c.args) > 1 {
			var known bool
			if steps, known = c.integer(1, p); !known {
				return nil
			}
		}
		if steps < 0 {
			steps, step = -steps, -step
		}
		for at := slices.Index(rows, p.row()); at >= 0 && at < len(rows); at += step {
			if rows[at] != p.row() && !c.ignores(rows[at]) {
				steps--
			}
			if steps == 0 {
				return c.args[0].values[rows[at]]
			}
		}
		if len(c.args) > 2 {
			return c.args[2].values[p.row()]
		}
		return nil
	}
}

func countRows(_ *call, rows []int) value { return whole(len(rows)) }

// ofValues defines an aggregate of one argument that is NULL over no rows.
func ofValues(define func(c *call, all []value) value) func(*call, []int) value {
	return func(c *call, rows []int) value {
		if len(rows) == 0 {
			return nil
		}
		return define(c, mapped(rows, func(row int) value { return c.args[0].values[row] }))
	}
}

const rounding = 1e-13

func sum(_ *call, all []value) value {
	if _, isFloat := all[0].(float64); isFloat {
		var total near
		for _, v := range all {
			total = near{total.number + float(v), total.slack + rounding*math.Abs(float(v))}
		}
		return total
	}
	total := new(big.Int)
	for _, v := range all {
		total.Add(total, v.(*big.Int))
	}
	return total
}

func mean(c *call, all []value) value {
	typ, n := c.args[0].typ, float64(len(all))
	total := sum(c, mapped(all, func(v value) value { return instant(typ, v) }))
	if total, ok := total.(near); ok {
		return near{total.number / n, total.slack/n + math.SmallestNonzeroFloat64}
	}
	if !typ.IsExact() {
		return near{float(total) / n, 1 + n*float64(oneIf(typ.Kind == table.Interval))} // microseconds; see "the mean of intervals" among the defects
	}
	number := float(total) / n / math.Pow10(typ.Scale)
	return near{number, rounding * math.Abs(number)}
}

func (c *column) float(v value) float64 { return float(v) / math.Pow10(c.typ.Scale) }

func product(c *call, all []value) value {
	number := 1.0
	for _, v := range all {
		number *= c.args[0].float(v)
	}
	return near{number, rounding * math.Abs(number)}
}

func argBest(direction string) func(*call, []int) value {
	return func(c *call, rows []int) value {
		return c.nth(ordering{{column: c.args[1], direction: direction}}.sorted(rows), 0)
	}
}

func mode(_ *call, all []value) value {
	tallies := groups(len(all), []*column{{values: all}})
	return all[slices.MaxFunc(tallies, func(a, b []int) int { return len(a) - len(b) })[0]]
}

func quantiles(at func(c *call, all []value, percent int) value) func(*call, []int) value {
	return ofValues(func(c *call, all []value) value {
		found := mapped(c.percents, func(percent int) value { return at(c, all, percent) })
		if len(found) == 1 {
			return found[0]
		}
		return found
	})
}

func discrete(_ *call, all []value, percent int) value {
	slices.SortFunc(all, order)
	at := 0
	for (at+1)*100 < percent*len(all) {
		at++
	}
	return all[at]
}

func interpolated(c *call, all []value, percent int) value {
	slices.SortFunc(all, order)
	typ, hundredths := c.args[0].typ, percent*(len(all)-1)
	low, high := float(instant(typ, all[hundredths/100])), float(instant(typ, all[(hundredths+99)/100]))
	slack := 1 + 1e-13*(math.Abs(low)+math.Abs(high)) // the last digit of a decimal, or a microsecond
	if typ.IsFloat() || typ.IsInteger() {
		slack = 1e-6 * (math.Abs(low) + math.Abs(high)) // FLOAT keeps seven digits
	}
	share := float64(hundredths%100) / 100
	if share == 0 {
		return near{low, slack}
	}
	return near{low*(1-share) + high*share, slack}
}

// spread is the textbook's two passes over the pairs (y, x).
type spread struct{ n, meanY, meanX, yy, xx, xy float64 }

func statistic(name string, arity int, define func(s spread) (float64, bool)) function {
	return function{name: name, takes: slices.Repeat([]use{moments}, arity), aggregate: func(c *call, rows []int) value {
		y, x, s := c.args[0], c.args[arity-1], spread{n: float64(len(rows))}
		for _, row := range rows {
			s.meanY, s.meanX = s.meanY+y.float(y.values[row]), s.meanX+x.float(x.values[row])
		}
		s.meanY, s.meanX = s.meanY/s.n, s.meanX/s.n
		for _, row := range rows {
			dy, dx := y.float(y.values[row])-s.meanY, x.float(x.values[row])-s.meanX
			s.yy, s.xx, s.xy = s.yy+dy*dy, s.xx+dx*dx, s.xy+dx*dy
		}
		if s.n == 1 { // even if it is not finite, a lone value has no variance
			s.xx, s.yy = 0, 0
		}
		if number, defined := define(s); defined && s.n > 0 {
			return near{number, 1e-10 * (1 + math.Abs(number))}
		}
		return nil
	}}
}

var statistics = []function{
	statistic("var_pop", 1, func(s spread) (float64, bool) { return s.xx / s.n, true }),
	statistic("var_samp", 1, func(s spread) (float64, bool) { return s.xx / (s.n - 1), s.n > 1 }),
	statistic("stddev_pop", 1, func(s spread) (float64, bool) { return math.Sqrt(s.xx / s.n), true }),
	statistic("stddev_samp", 1, func(s spread) (float64, bool) { return math.Sqrt(s.xx / (s.n - 1)), s.n > 1 }),
	statistic("covar_pop", 2, func(s spread) (float64, bool) { return s.xy / s.n, true }),
	statistic("covar_samp", 2, func(s spread) (float64, bool) { return s.xy / (s.n - 1), s.n > 1 }),
	statistic("corr", 2, func(s spread) (float64, bool) { return s.xy / math.Sqrt(s.xx*s.yy), true }),
	statistic("regr_slope", 2, func(s spread) (float64, bool) { return s.xy / s.xx, true }),
	statistic("regr_intercept", 2, func(s spread) (float64, bool) { return s.meanY - s.xy/s.xx*s.meanX, !math.IsNaN(s.xy / s.xx) }),
	statistic("regr_r2", 2, func(s spread) (float64, bool) {
		if s.yy == 0 {
			return 1, s.xx != 0
		}
		return s.xy * s.xy / (s.xx * s.yy), s.xx != 0
	}),
	statistic("regr_avgx", 2, func(s spread) (float64, bool) { return s.meanX, true }),
	statistic("regr_avgy", 2, func(s spread) (float64, bool) { return s.meanY, true }),
	statistic("regr_sxx", 2, func(s spread) (float64, bool) { return s.xx, true }),
	statistic("regr_syy", 2, func(s spread) (float64, bool) { return s.yy, true }),
	statistic("regr_sxy", 2, func(s spread) (float64, bool) { return s.xy, true }),
	{name: "regr_count", takes: []use{moments, moments}, aggregate: countRows},
}
