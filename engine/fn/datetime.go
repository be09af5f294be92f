package fn

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

func dateFuncs() []*Func {
	twoMoments := func(count body) signatures {
		return forKinds([]table.Kind{kDate, kStamp, kStampTZ, kTime}, func(k table.Kind) signatures {
			return takes(kText, k, k).gives(kBigInt, count)
		})
	}
	return []*Func{
		define("now, current_timestamp, get_current_timestamp, transaction_timestamp", "now()", "The moment at which the query started.", "now() = current_timestamp", present(kStampTZ)),
		define("today, current_date", "today()", "Today's date in UTC.", "today() = current_date", present(kDate)),
		define("current_localtimestamp, localtimestamp", "current_localtimestamp()", "now() as a TIMESTAMP in UTC.", "current_localtimestamp() = now()", present(kStamp)),
		define("date_trunc, datetrunc", "date_trunc(part, value)", "The start of the year, month, week, day or other part that a value lies in. Weeks start on Monday.",
			"date_trunc('month', "+exampleStamp+")",
			takes(kText, kDate).gives(kStamp, truncateMoments), takes(kText, kStamp).gives(kStamp, truncateMoments),
			takes(kText, kStampTZ).gives(kStampTZ, truncateMoments), takes(kText, kInterval).gives(kInterval, prepared2(unitNamed, truncateInterval).flipped())),
		define("time_bucket", "time_bucket(width, value [, origin or offset])", "The start of the bucket that a value lies in. Buckets count from 2000-01-03, or from 2000-01-01 if they are months.",
			"time_bucket(INTERVAL 15 MINUTES, "+exampleStamp+")", bucketing()),
		define("date_diff, datediff", "date_diff(part, start, end)", "How many boundaries of a part lie between two values.",
			"date_diff('month', DATE '2024-01-31', DATE '2024-02-01')", twoMoments(countBoundaries)),
		define("date_sub, datesub", "date_sub(part, start, end)", "How many whole parts fit between two values.",
			"date_sub('month', DATE '2024-01-31', DATE '2024-02-01')", twoMoments(countingUnits(wholeUnitsBetween))),
		define("date_add", "date_add(value, interval)", "The same as value + interval.", "date_add(DATE '2024-01-31', INTERVAL 1 MONTH)", temporalSums()),
		define("age", "age([end,] start)", "The years, months, days and time from start to end, which is today unless given.", "age(DATE '2024-03-01', DATE '1990-06-15')",
			forKinds(stampKinds, func(k table.Kind) signatures {
				return slices.Concat(takes(k, k).gives(kInterval, lift2(age)), takes(k).by(ageToday))
			})),
		define("make_date", "make_date(year, month, day)", "The date of these parts.", "make_date(2024, 2, 29)",
			takes(kBigInt, kBigInt, kBigInt).gives(kDate, lift3(makeDate)), takes(kInt).gives(kDate, lift1(func(days int64) (int64, error) { return addDays(0, days) }))),
		define("make_time", "make_time(hour, minute, seconds)", "The time of these parts.", "make_time(13, 45, 30.25)", takes(kBigInt, kBigInt, kDouble).gives(kTime, lift3(makeTime))),
		define("make_timestamp", "make_timestamp(year, month, day, hour, minute, seconds)", "The timestamp of these parts, or of one count of microseconds since 1970 began.",
			"make_timestamp(2024, 2, 29, 13, 45, 30)", takes(kBigInt, kBigInt, kBigInt, kBigInt, kBigInt, kDouble).gives(kStamp, makeTimestamp),
			takes(kBigInt).gives(kStamp, lift1(func(micros int64) (int64, error) { return momentOfStamp(micros).stamp() }))),
		define("to_timestamp", "to_timestamp(seconds)", "The moment some seconds after 1970 began.", "to_timestamp(1700000000)",
			takes(kDouble).gives(kStampTZ, lift1(func(seconds float64) (int64, error) { return wholeMicros(seconds*table.MicrosPerSecond, kStampTZ) }))),
		define("timezone", "timezone(zone, timestamp)", "Also written AT TIME ZONE. It gives a zone's clock time at a TIMESTAMPTZ, or the TIMESTAMPTZ of a zone's clock time.",
			"timezone('Asia/Tokyo', TIMESTAMPTZ '2024-01-01 00:00:00+00')",
			takes(kText, kStampTZ).gives(kStamp, prepared2(loadZone, wallClockIn).flipped()), takes(kText, kStamp).gives(kStampTZ, prepared2(loadZone, instantIn).flipped()),
			takes(kText, kDate).by(lacking("a DATE; CAST it to TIMESTAMP"))),
	}
}

func intervalFuncs() []*Func {
	var funcs []*Func
	for _, plural := range strings.Fields("millennia centuries decades years quarters months weeks days hours minutes seconds milliseconds microseconds") {
		name, unit := "to_"+plural, timeUnits[partNames[plural]]
		form := takes(kBigInt).gives(kInterval, lift1(unit.times))
		if plural == "seconds" || plural == "milliseconds" {
			form = takes(kDouble).gives(kInterval, lift1(func(count float64) (table.Duration, error) {
				micros, err := wholeMicros(count*float64(unit.micros), kInterval)
				return table.Duration{Micros: micros}, err
			}))
		}
		funcs = append(funcs, define(name, name+"(n)", "An interval of n "+plural+".", name+"(3)", form))
	}
	return funcs
}

func wholeMicros(micros float64, result table.Kind) (int64, error) {
	if math.Abs(micros) < 0x1p63 {
		return int64(math.RoundToEven(micros)), nil
	}
	return 0, outOfRange(result.Type())
}

func present(kind table.Kind) signatures {
	return takes().by(func(call Call, _ []table.Type) (Bound, error) {
		value, err := Cast(table.Value(kStampTZ.Type(), call.Now.UnixMicro()), kind.Type(), false)
		return always(value).bound(kind.Type()), err
	})
}

func (m moment) stamp() (int64, error) { return checkedStamp(m.days, m.clock) }

// unitNamed is the unit that a part stands for in truncating and counting.
func unitNamed(spelling string) (timeUnit, error) {
	name, err := partNamed(spelling)
	switch name {
	case "dayofweek", "isodow", "dayofyear", "julian":
		name = "day"
	case "yearweek":
		name = "week"
	case "epoch":
		name = "second"
	}
	unit, ok := timeUnits[name]
	if err == nil && !ok {
		err = unsupported("the part %s here", name)
	}
	return unit, err
}

// monthsSinceZero counts months from the start of the year 0.
func monthsSinceZero(days int64) int64 {
	year, month, _ := yearMonthDay(days)
	return year*12 + month - 1
}

// period numbers the quarters, years and so on. Decades and longer count towards the year 0, as DuckDB's do.
func (u timeUnit) period(days int64) int64 {
	if u.months <= 12 {
		return floorDiv(monthsSinceZero(days), u.months)
	}
	return floorDiv(monthsSinceZero(days), 12) / (u.months / 12)
}

func (u timeUnit) truncate(m moment) moment {
	const firstMonday = 4 // 1970-01-05
	switch {
	case u.months > 0:
		return moment{days: daysFrom(0, u.period(m.days)*u.months+1, 1)}
	case u.days > 0:
		return moment{days: m.days - floorMod(m.days-firstMonday, u.days)}
	}
	return moment{m.days, m.clock - m.clock%u.micros}
}

// constantUnit is the unit that all rows name, or else the zero unit.
func constantUnit(parts *table.Column) timeUnit {
	if !parts.IsConst() || parts.IsNull(0) {
		return timeUnit{}
	}
	unit, _ := unitNamed(parts.String(0))
	return unit
}

func truncateMoments(in batch) (*table.Column, error) {
	unit := constantUnit(in.args[0])
	if unit.micros > 0 && tameStamps(in.args[1]) {
		return table.New(in.result, floorStamps(in.args[1].Ints(), 0, unit.micros), in.nulls()), nil
	}
	return body(truncateEach).byDayIf(unit.months > 0 || unit.days > 0, 1)(in)
}

func truncateEach(in batch) (*table.Column, error) {
	unitOf, parts, at := remembering(unitNamed), in.args[0].Text(), momentsOf(in.args[1])
	return eachRow(in, func(i int) (int64, error) {
		unit, err := unitOf(parts.At(i))
		m := at(i)
		if err != nil || !m.finite() {
			infinity, _ := stampAt(m.days, 0)
			return infinity, err
		}
		return unit.truncate(m).stamp()
	})
}

func truncateInterval(d table.Duration, unit timeUnit) (table.Duration, error) {
	switch {
	case unit.months > 0:
		return table.Duration{Months: d.Months - d.Months%int32(unit.months)}, nil
	case unit.days > 0:
		return table.Duration{Months: d.Months, Days: d.Days - d.Days%int32(unit.days)}, nil
	}
	d.Micros -= d.Micros % unit.micros
	return d, nil
}

type unitCounter func(unit timeUnit, from, to moment) int64

func countingUnits(count unitCounter) body {
	return func(in batch) (*table.Column, error) {
		unitOf, parts, starts, ends := remembering(unitNamed), in.args[0].Text(), momentsOf(in.args[1]), momentsOf(in.args[2])
		t := in.args[1].Type()
		return eachRow(in, func(i int) (int64, error) {
			unit, err := unitOf(parts.At(i))
			from, to := starts(i), ends(i)
			switch {
			case err != nil || !from.finite() || !to.finite():
				return 0, cmp.Or(err, errNull)
			case t.Kind == kStampTZ && unit.days > 1 && strings.EqualFold(parts.At(i), "yearweek"):
				return 0, unsupported("counting in yearweek between values of TIMESTAMPTZ")
			case t.Kind == kTime && unit.micros == 0:
				return 0, noSuchPart(t, parts.At(i))
			case unit.micros == 1 && max(to.days-from.days, from.days-to.days) >= math.MaxInt64/table.MicrosPerDay:
				return 0, outOfRange(in.result)
			}
			return count(unit, from, to), nil
		})
	}
}

// countBoundaries subtracts the numbers of the two ends' periods, where it can.
func countBoundaries(in batch) (*table.Column, error) {
	unit := constantUnit(in.args[0])
	if unit.micros > 0 && tameStamps(in.args[1:]...) {
		out, ends := make([]int64, in.rows), in.args[2].Ints()
		for i, start := range in.args[1].Ints() {
			out[i] = floorDiv(ends[i], unit.micros) - floorDiv(start, unit.micros)
		}
		return table.New(in.result, out, in.nulls()), nil
	}
	if unit.months == 0 && unit.days != 1 || in.args[1].Type().Kind == kTime {
		return countingUnits(boundariesBetween)(in)
	}
	number := ofDay(func(days int64) int64 { return boundariesBetween(unit, moment{}, moment{days: days}) })
	var ends [2]*table.Column
	for i, end := range in.args[1:] {
		if ends[i] = end; unit.days != 1 || end.Type().Kind != kDate || !allWithin(end.Ints(), 1-table.InfiniteDate, table.InfiniteDate-1) {
			ends[i], _ = number(in.with(end)) // it cannot fail
		}
	}
	out := make([]int64, in.rows)
	subtractInts(out, ends[1].Ints(), ends[0].Ints())
	return table.New(in.result, out, ends[0].Nulls().Or(ends[1].Nulls())), nil
}

func boundariesBetween(unit timeUnit, from, to moment) int64 {
	switch {
	case unit.months == 3: // DuckDB counts quarters towards the year 0
		return monthsSinceZero(to.days)/3 - monthsSinceZero(from.days)/3
	case unit.months > 0:
		return unit.period(to.days) - unit.period(from.days)
	case unit.days > 0:
		return (to.days - from.days) / unit.days
	}
	return (to.days-from.days)*(table.MicrosPerDay/unit.micros) + to.clock/unit.micros - from.clock/unit.micros
}

func wholeUnitsBetween(unit timeUnit, from, to moment) int64 {
	if to.before(from) {
		return -wholeUnitsBetween(unit, to, from)
	}
	if unit.months > 0 {
		months := monthsSinceZero(to.days) - monthsSinceZero(from.days)
		return (months - oneIf(to.before(moment{addMonths(from.days, months), from.clock}))) / unit.months
	}
	span, _ := to.micros().Sub(from.micros())
	count, _ := quoRem(span, table.Wide(unit.days*table.MicrosPerDay+unit.micros))
	return int64(count.Lo)
}

// age subtracts field by field, and borrows the days of the earlier month.
func age(end, start int64) (table.Duration, error) {
	if !finiteStamp(end) || !finiteStamp(start) {
		return table.Duration{}, errNull
	}
	from, to := momentOfStamp(min(start, end)), momentOfStamp(max(start, end))
	year, month, fromDay := yearMonthDay(from.days)
	_, _, toDay := yearMonthDay(to.days)
	months, days := monthsSinceZero(to.days)-monthsSinceZero(from.days), toDay-fromDay-oneIf(to.clock < from.clock)
	if days < 0 {
		months, days = months-1, days+monthLength(year, month)
	}
	span := table.Duration{Months: int32(months), Days: int32(days), Micros: floorMod(to.clock-from.clock, table.MicrosPerDay)}
	return scaleInterval(span, int64(cmp.Compare(end, start)))
}

func ageToday(call Call, args []table.Type) (Bound, error) {
	today := dateOfStamp(call.Now.UnixMicro()) * table.MicrosPerDay
	return lift1(func(start int64) (table.Duration, error) { return age(today, start) }).bound(kInterval.Type(), args...), nil
}

func makeDate(year, month, day int64) (int64, error) {
	days, ok := dateFrom(year, month, day)
	if !ok {
		return 0, invalid("The calendar has no day %d of month %d in the year %d.", day, month, year)
	}
	return days, nil
}

func makeTime(hour, minute int64, seconds float64) (int64, error) {
	micros := hour*table.MicrosPerHour + minute*table.MicrosPerMinute + int64(math.Round(seconds*table.MicrosPerSecond))
	if hour < 0 || hour > 24 || minute < 0 || minute > 59 || !(seconds >= 0 && seconds < 61) || hour == 24 && micros > table.MicrosPerDay {
		return 0, invalid("A day has no time %d:%d:%g.", hour, minute, seconds)
	}
	return micros, nil
}

func makeTimestamp(in batch) (*table.Column, error) {
	return eachRow(in, func(i int) (int64, error) {
		part := func(n int) int64 { return in.args[n].Ints()[i] }
		days, dateErr := makeDate(part(0), part(1), part(2))
		clock, timeErr := makeTime(part(3), part(4), in.args[5].Floats()[i])
		if err := cmp.Or(dateErr, timeErr); err != nil {
			return 0, err
		}
		return checkedStamp(days, clock)
	})
}

func bucketing() signatures {
	return slices.Concat(
		forKinds(momentKinds, func(k table.Kind) signatures {
			return slices.Concat(takes(kInterval, k).optionally(k).gives(k, timeBuckets), takes(kInterval, k, kInterval).gives(k, timeBuckets))
		}),
		takes(kInterval, kStampTZ, kText).by(lacking("a time zone")),
		takes(kInterval, kTime).optionally(kAny).by(lacking("a TIME")),
	)
}

const monday2000 = 10_959 // 2000-01-03

// timeBuckets shifts the values back by an offset, if there is one, and their buckets forward again.
func timeBuckets(in batch) (*table.Column, error) {
	widths, values := in.args[0].Intervals(), momentsOf(in.args[1])
	if width := widths[0]; len(in.args) == 2 && in.args[0].IsConst() && width.Months == 0 && tameStamps(in.args[1]) {
		if step, fits := width.Length().Int64(); fits && step > 0 && step <= tame {
			return table.New(in.result, floorStamps(in.args[1].Ints(), monday2000*table.MicrosPerDay, step), in.nulls()), nil
		}
	}
	origins, offsets := func(int) *moment { return nil }, make([]table.Duration, in.rows)
	if last := in.args[len(in.args)-1]; last.Type().Kind == kInterval {
		offsets = last.Intervals()
	} else if len(in.args) > 2 {
		at := momentsOf(last)
		origins = func(i int) *moment { return new(at(i)) }
	}
	stamps, err := eachRow(batch{kStamp.Type(), in.rows, in.args}, func(i int) (int64, error) {
		value, inRange := stampAt(values(i).days, values(i).clock)
		back, err := scaleInterval(offsets[i], -1)
		if err != nil || !inRange {
			return 0, outOfRange(kStamp.Type())
		}
		if value, err = shiftStamp(value, back); err != nil {
			return 0, err
		}
		if value, err = bucketOf(widths[i], value, origins(i)); err != nil {
			return 0, err
		}
		return shiftStamp(value, offsets[i])
	})
	if err != nil {
		return nil, err
	}
	return Cast(stamps, in.result, false)
}

func bucketOf(width table.Duration, stamp int64, origin *moment) (int64, error) {
	from := *cmp.Or(origin, &moment{days: monday2000})
	step, fits := width.Length().Int64()
	switch {
	case !from.finite():
		return 0, errNull
	case step <= 0 || !fits || width.Months != 0 && (width.Days != 0 || width.Micros != 0):
		return 0, invalid("The width of a bucket must be positive, and cannot mix months with days or time.")
	case !finiteStamp(stamp):
		return stamp, nil
	case width.Months != 0:
		months := monthsSinceZero(dateOfStamp(stamp))
		return checkedStamp(daysFrom(0, months-floorMod(months-monthsSinceZero(from.days), int64(width.Months))+1, 1), 0)
	}
	start, err := from.stamp()
	if err != nil {
		return 0, err
	}
	return shiftStamp(stamp, table.Duration{Micros: -floorMod(floorMod(stamp, step)-floorMod(start, step), step)})
}
