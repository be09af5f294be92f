package fn

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/table"
)

// byDay is for a body that reads only the date of one argument, and is NULL where that is.
// If the other arguments are constant and the rows span few days, it runs once for each day.
func (compute body) byDay(at int) body {
	return func(in batch) (*table.Column, error) {
		days, picks := daysSpanned(in, at)
		if days == nil {
			return compute(in)
		}
		entries, err := compute(in.over(at, days))
		if err != nil {
			return compute(in) // the day at fault may be unused
		}
		return entries.Take(picks).WithNulls(in.args[at].Nulls()), nil
	}
}

func (compute body) byDayIf(onlyDate bool, at int) body {
	if onlyDate {
		return compute.byDay(at)
	}
	return compute
}

// daysSpanned gives the midnights from an argument's first day to its last, and which is each row's; or nil if they are too many.
func daysSpanned(in batch, at int) (days *table.Column, picks []int32) {
	source := in.args[at]
	kind := source.Type().Kind
	for i, arg := range in.args {
		if i != at && !arg.IsConst() || !slices.Contains(momentKinds, kind) {
			return nil, nil
		}
	}
	first, last := order.Extremes(par.Pool{}, source.Ints(), source.Nulls())
	unit := int64(1)
	if kind != kDate {
		if first < -tame || last > tame {
			return nil, nil
		}
		first, last, unit = dateOfStamp(first), dateOfStamp(last), table.MicrosPerDay
	}
	if first > last || !finiteDate(first) || !finiteDate(last) || last-first >= int64(in.rows/2) {
		return nil, nil
	}
	midnights := make([]int64, last-first+1)
	for i := range midnights {
		midnights[i] = (first + int64(i)) * unit
	}
	picks = make([]int32, in.rows)
	start, most := midnights[0], uint64(last-first) // which bounds what lies under a NULL
	if kind == kDate {
		for i, day := range source.Ints() {
			picks[i] = int32(min(uint64(day-start), most))
		}
	} else {
		for i, stamp := range source.Ints() {
			picks[i] = int32(min(uint64(stamp-start)/table.MicrosPerDay, most))
		}
	}
	return table.New(source.Type(), midnights, nil), picks
}

// ofDay makes a body of a function of the date alone. It is NULL for infinity.
func ofDay[R table.Scalar](f func(days int64) R) body {
	return ofMoment(func(m moment) R { return f(m.days) }).byDay(0)
}

// tameStamps reports whether columns are timestamps that need no check for infinity or overflow.
func tameStamps(columns ...*table.Column) bool {
	return !slices.ContainsFunc(columns, func(c *table.Column) bool {
		return !slices.Contains(stampKinds, c.Type().Kind) || !allWithin(c.Ints(), -tame, tame)
	})
}

// floorStamps moves tame timestamps back to a whole number of steps from an origin.
func floorStamps(stamps []int64, origin, step int64) []int64 {
	out := make([]int64, len(stamps))
	for i, stamp := range stamps {
		out[i] = stamp - floorMod(stamp-origin, step)
	}
	return out
}
