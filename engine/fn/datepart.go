package fn

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/table"
)

// datePart reads one field. Of ofDate and ofClock one is set; an interval's clock is its microseconds.
type datePart struct {
	name, aliases, doc string
	ofDate             func(t time.Time) int
	ofClock            func(micros int64) int64
	ofInterval         func(d table.Duration) int32 // of a part of the date, if intervals have it
}

func isoYear(t time.Time) int {
	year, _ := t.ISOWeek()
	return year
}

func isoWeek(t time.Time) int {
	_, week := t.ISOWeek()
	return week
}

func isoWeekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

// ordinalPeriod numbers periods of some years as centuries are: from the year 1, with no period 0.
func ordinalPeriod(years int) func(time.Time) int {
	return func(t time.Time) int {
		if t.Year() > 0 {
			return (t.Year()-1)/years + 1
		}
		return t.Year()/years - 1
	}
}

func wholePeriods(months int32) func(table.Duration) int32 {
	return func(d table.Duration) int32 { return d.Months / months }
}

func ofMinute(unit int64) func(int64) int64 {
	return func(micros int64) int64 { return micros % table.MicrosPerMinute / unit }
}

var dateParts = []datePart{
	{name: "year", doc: "The year.", ofDate: time.Time.Year, ofInterval: wholePeriods(12)},
	{
		name: "quarter", doc: "The quarter, from 1 to 4.", ofDate: func(t time.Time) int { return (int(t.Month()) + 2) / 3 },
		ofInterval: func(d table.Duration) int32 { return d.Months%12/3 + 1 },
	},
	{
		name: "month", doc: "The month, from 1 to 12.", ofDate: func(t time.Time) int { return int(t.Month()) },
		ofInterval: func(d table.Duration) int32 { return d.Months % 12 },
	},
	{name: "week", aliases: ", weekofyear", doc: "The ISO week, from 1 to 53.", ofDate: isoWeek},
	{name: "day", aliases: ", dayofmonth", doc: "The day of the month.", ofDate: time.Time.Day, ofInterval: func(d table.Duration) int32 { return d.Days }},
	{name: "dayofweek", aliases: ", weekday", doc: "The day of the week, from Sunday, 0, to Saturday, 6.", ofDate: func(t time.Time) int { return int(t.Weekday()) }},
	{name: "isodow", doc: "The day of the week, from Monday, 1, to Sunday, 7.", ofDate: isoWeekday},
	{name: "dayofyear", doc: "The day of the year, from 1.", ofDate: time.Time.YearDay},
	{name: "isoyear", doc: "The year that the ISO week belongs to.", ofDate: isoYear},
	{name: "yearweek", doc: "The ISO year and week as one number, such as 202405.", ofDate: func(t time.Time) int {
		if isoYear(t) > 0 {
			return isoYear(t)*100 + isoWeek(t)
		}
		return isoYear(t)*100 - isoWeek(t)
	}},
	{name: "decade", doc: "The year without its last digit.", ofDate: func(t time.Time) int { return t.Year() / 10 }, ofInterval: wholePeriods(120)},
	{name: "century", doc: "The century; the 21st starts in 2001.", ofDate: ordinalPeriod(100), ofInterval: wholePeriods(1200)},
	{name: "millennium", doc: "The millennium; the third starts in 2001.", ofDate: ordinalPeriod(1000), ofInterval: wholePeriods(12_000)},
	{name: "era", doc: "1 from the year 1 on, and 0 before it.", ofDate: func(t time.Time) int { return int(oneIf(t.Year() > 0)) }},
	{name: "hour", doc: "The hour.", ofClock: func(micros int64) int64 { return micros / table.MicrosPerHour }},
	{name: "minute", doc: "The minute.", ofClock: func(micros int64) int64 { return micros / table.MicrosPerMinute % 60 }},
	{name: "second", doc: "The whole seconds.", ofClock: ofMinute(table.MicrosPerSecond)},
	{name: "millisecond", doc: "The milliseconds since the minute began.", ofClock: ofMinute(1000)},
	{name: "microsecond", doc: "The microseconds since the minute began.", ofClock: ofMinute(1)},
}

var (
	momentKinds = []table.Kind{kDate, kStamp, kStampTZ}
	timeKinds   = []table.Kind{kDate, kStamp, kStampTZ, kTime, kInterval}
)

const exampleStamp = "TIMESTAMP '2024-02-29 13:45:30.25'"

func datePartFuncs() []*Func {
	funcs := []*Func{
		define("date_part, datepart", "date_part(part, value)",
			"One part of a date, time, timestamp or interval, also written extract(part FROM value). The parts are epoch and the functions from year to microsecond.",
			"date_part('month', "+exampleStamp+")",
			forKinds(timeKinds, func(k table.Kind) signatures {
				return slices.Concat(takes(kText, k).by(datePartRule), takes(kList, k).by(lacking("a list of parts")))
			})),
	}
	for _, part := range dateParts {
		funcs = append(funcs, define(part.name+part.aliases, part.name+"(value)", part.doc, part.name+"("+exampleStamp+")",
			ofKinds(timeKinds, kBigInt, part.read)))
	}
	return append(funcs,
		define("epoch", "epoch(value)", "The seconds since 1970 began, or the seconds in a time or an interval.", "epoch("+exampleStamp+")",
			ofKinds(timeKinds, kDouble, epochSeconds)),
		define("epoch_ms", "epoch_ms(value)", "Like epoch, in whole milliseconds. Of a number, it is the timestamp that many milliseconds into 1970.",
			"epoch_ms("+exampleStamp+")", ofKinds(timeKinds, kBigInt, epochIn(1000)),
			takes(kBigInt).gives(kStamp, lift1(func(millis int64) (int64, error) {
				return checkedStamp(floorDiv(millis, secondsPerDay*1000), floorMod(millis, secondsPerDay*1000)*1000)
			}))),
		define("epoch_us", "epoch_us(value)", "Like epoch, in microseconds.", "epoch_us("+exampleStamp+")", ofKinds(timeKinds, kBigInt, epochIn(1))),
		define("dayname", "dayname(date)", "The day of the week, in English.", "dayname(DATE '2024-02-29')",
			ofKinds(momentKinds, kText, ofDay(func(days int64) string { return table.Midnight(days).Weekday().String() }))),
		define("monthname", "monthname(date)", "The month, in English.", "monthname(DATE '2024-02-29')",
			ofKinds(momentKinds, kText, ofDay(func(days int64) string { return table.Midnight(days).Month().String() }))),
		define("last_day", "last_day(date)", "The last day of the month.", "last_day(DATE '2024-02-10')",
			ofKinds(momentKinds, kDate, ofDay(func(days int64) int64 {
				year, month, _ := yearMonthDay(days)
				return daysFrom(year, month+1, 0)
			}))),
		define("days_in_month", "days_in_month(date)", "The number of days in the month.", "days_in_month(DATE '2024-02-10')",
			ofKinds(momentKinds, kBigInt, ofDay(func(days int64) int64 {
				year, month, _ := yearMonthDay(days)
				return monthLength(year, month)
			}))),
	)
}

func ofKinds(kinds []table.Kind, result table.Kind, compute body) signatures {
	return forKinds(kinds, func(k table.Kind) signatures { return takes(k).gives(result, compute) })
}

// moment is a date, a time or a timestamp, taken apart.
type moment struct{ days, clock int64 }

func (m moment) finite() bool { return finiteDate(m.days) }

func (m moment) before(other moment) bool {
	return m.days < other.days || m.days == other.days && m.clock < other.clock
}

func (m moment) micros() table.Int128 {
	start, _ := table.Wide(m.days).Mul(table.Wide(table.MicrosPerDay))
	sum, _ := start.Add(table.Wide(m.clock))
	return sum
}

func momentOfStamp(stamp int64) moment {
	return moment{dateOfStamp(stamp), floorMod(stamp, table.MicrosPerDay)}
}

func momentsOf(c *table.Column) func(row int) moment {
	values := c.Ints()
	switch c.Type().Kind {
	case kDate:
		return func(i int) moment { return moment{days: values[i]} }
	case kTime:
		return func(i int) moment { return moment{clock: values[i]} }
	default:
		return func(i int) moment { return momentOfStamp(values[i]) }
	}
}

// ofMoment makes a body that is NULL for infinity.
func ofMoment[R table.Scalar](f func(moment) R) body {
	return func(in batch) (*table.Column, error) {
		at := momentsOf(in.args[0])
		return eachRow(in, func(i int) (result R, err error) {
			if m := at(i); m.finite() {
				return f(m), nil
			}
			return result, errNull
		})
	}
}

func (p datePart) read(in batch) (*table.Column, error) {
	switch t := in.args[0].Type(); {
	case t.Kind == kInterval && p.ofClock != nil:
		return pure1(func(d table.Duration) int64 { return p.ofClock(d.Micros) })(in)
	case t.Kind == kInterval && p.ofInterval != nil:
		return pure1(func(d table.Duration) int64 { return int64(p.ofInterval(d)) })(in)
	case p.ofClock != nil && tameStamps(in.args[0]):
		out := make([]int64, in.rows)
		for i, stamp := range in.args[0].Ints() {
			out[i] = p.ofClock(floorMod(stamp, table.MicrosPerDay))
		}
		return table.New(in.result, out, in.nulls()), nil
	case p.ofClock != nil:
		return ofMoment(func(m moment) int64 { return p.ofClock(m.clock) })(in)
	case t.Kind == kInterval, t.Kind == kTime:
		return eachRow(in, func(int) (int64, error) { return 0, noSuchPart(t, p.name) })
	}
	return ofDay(func(days int64) int64 { return int64(p.ofDate(table.Midnight(days))) })(in)
}

func noSuchPart(t table.Type, name string) error {
	return invalid("A value of the type %s has no %s.", t, name)
}

func partNamed(spelling string) (string, error) {
	name, ok := partNames[strings.ToLower(spelling)]
	if !ok {
		return "", invalid("%s is not a part of a date or time.", excerpt(spelling)).
			Hintf("Use a part such as 'year', 'month', 'day' or 'hour'.").Suggest(spelling, slices.Sorted(maps.Keys(partNames)))
	}
	return name, nil
}

func partReader(spelling string) (body, table.Kind, error) {
	name, err := partNamed(spelling)
	switch at := slices.IndexFunc(dateParts, func(p datePart) bool { return p.name == name }); {
	case err != nil:
		return nil, 0, err
	case name == "epoch":
		return epochSeconds, kDouble, nil
	case at < 0:
		return nil, 0, unsupported("the date part %s", name)
	default:
		return dateParts[at].read, kBigInt, nil
	}
}

// datePartRule gives a constant part its own type. A part that varies is a DOUBLE, read row by row.
func datePartRule(call Call, args []table.Type) (Bound, error) {
	if part := call.Args[0]; part.Const != nil && !part.isNull() {
		read, result, err := partReader(part.Const.String(0))
		return body(func(in batch) (*table.Column, error) { return read(in.with(in.args[1])) }).bound(result.Type(), args...), err
	}
	return body(func(in batch) (*table.Column, error) {
		return eachRow(in, func(i int) (float64, error) {
			read, result, err := partReader(in.args[0].String(i))
			if err != nil {
				return 0, err
			}
			value, err := read(batch{result.Type(), 1, []*table.Column{in.args[1].Slice(i, i+1)}})
			switch {
			case err != nil || value.IsNull(0):
				return 0, cmp.Or(err, errNull)
			case result == kDouble:
				return value.Floats()[0], nil
			}
			return float64(value.Ints()[0]), nil
		})
	}).bound(kDouble.Type(), args...), nil
}

func epochSeconds(in batch) (*table.Column, error) {
	if tameStamps(in.args[0]) {
		return pure1(func(stamp int64) float64 { return float64(stamp) / table.MicrosPerSecond })(in)
	}
	if in.args[0].Type().Kind != kInterval {
		return ofMoment(func(m moment) float64 { return m.micros().Float64() / table.MicrosPerSecond })(in)
	}
	return pure1(func(d table.Duration) float64 {
		const daysPerYear = 365.25
		days := float64(d.Months/12)*daysPerYear + float64(d.Months%12*daysPerMonth) + float64(d.Days)
		return days*secondsPerDay + float64(d.Micros)/table.MicrosPerSecond
	})(in)
}

// epochIn counts in a unit of some microseconds.
func epochIn(unit int64) body {
	count := func(micros table.Int128) table.Int128 { return divideRounding(micros, table.Wide(unit), halfAway) }
	return func(in batch) (*table.Column, error) {
		read := ofMoment(func(m moment) table.Int128 { return count(m.micros()) })
		if in.args[0].Type().Kind == kInterval {
			read = pure1(func(d table.Duration) table.Int128 { return count(d.Length()) })
		}
		counts, err := read(batch{table.HugeInt.Type(), in.rows, in.args})
		if err != nil {
			return nil, err
		}
		return Cast(counts, in.result, false)
	}
}
