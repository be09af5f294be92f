package stdlib

import (
	"math"
	"slices"
	"time"

	py "github.com/windownotebook/window-notebook/cells/python"
)

var datetimeModule = py.NewModule("datetime", map[string]py.Value{"UTC": UTC, "MINYEAR": 1, "MAXYEAR": 9999},
	DateType, dateTimeType, timeType, timeDeltaType, zoneType)

// Date is a datetime.date: T is its midnight in UTC.
type Date struct{ T time.Time }

// DateTime is a datetime.datetime. T holds its clock reading, in whole
// microseconds, in UTC; the local zone is UTC too. An aware one has a Zone.
type DateTime struct {
	T    time.Time
	Zone *Zone
}

// clock is a datetime.time, held on the first day of 1900.
type clock struct{ t time.Time }

// Instant is the moment that d names.
func (d DateTime) Instant() time.Time { return d.T.Add(-d.Zone.offset()) }

func (d DateTime) date() Date { return Date{d.T.Truncate(24 * time.Hour)} }

// moment reads a date or a time as a datetime, so that they share their methods.
func moment(v py.Value) DateTime {
	switch v := v.(type) {
	case Date:
		return DateTime{T: v.T}
	case clock:
		return DateTime{T: v.t}
	case DateTime:
		return v
	}
	panic(py.NewException(py.TypeError, "must be a date or a time, not %s", py.TypeName(v)))
}

var (
	fieldNames  = []string{"year", "month", "day", "hour", "minute", "second", "microsecond"}
	clockLimits = []int{23, 59, 59, 999999}
	clockDay    = py.Tuple{1900, 1, 1}
	midnight    = py.Tuple{0, 0, 0, 0}
)

func fields(t time.Time) py.Tuple {
	return py.Tuple{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}
}

func fromFields(parts ...py.Tuple) time.Time {
	var n [7]int
	for i, v := range slices.Concat(parts...) {
		n[i] = py.ToInt(v)
	}
	forbid(n[0] < 1 || n[0] > 9999, "year %d is out of range", n[0])
	forbid(n[1] < 1 || n[1] > 12, "month must be in 1..12")
	forbid(n[2] < 1 || n[2] > time.Date(n[0], time.Month(n[1]+1), 0, 0, 0, 0, 0, time.UTC).Day(), "day is out of range for month")
	for i, limit := range clockLimits {
		forbid(n[3+i] < 0 || n[3+i] > limit, "%s must be in 0..%d", fieldNames[3+i], limit)
	}
	return time.Date(n[0], time.Month(n[1]), n[2], n[3], n[4], n[5], n[6]*1000, time.UTC)
}

// replaced gives t with the fields from first on replaced by those that are given.
func replaced(t py.Value, first int, with []py.Value) time.Time {
	all := fields(moment(t).T)
	for i, v := range with {
		all[first+i] = pick(v == py.Absent, all[first+i], v)
	}
	return fromFields(all)
}

func field(t time.Time, name string, first, end int) (py.Value, bool) {
	if i := slices.Index(fieldNames[first:end], name); i >= 0 {
		return fields(t)[first+i], true
	}
	return nil, false
}

func momentMethod(declaration string, body func(d DateTime) py.Value) *py.Builtin {
	return py.Def(declaration, func(_ *py.Interp, a []py.Value) py.Value { return body(moment(a[0])) })
}

func weekday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

var firstDay = time.Time{}

var strftimeMethod = py.Def("strftime(self, /, format)", func(in *py.Interp, a []py.Value) py.Value {
	return moment(a[0]).Format(in, py.ToString(a[1]))
})

var isoCalendar = namedTupleType("datetime.IsoCalendarDate", []string{"year", "week", "weekday"})

// DateType is the class date.
var DateType = &py.Type{
	Name: "date", Module: "datetime", Native: true, Lacks: "timetuple fromisocalendar resolution",
	New: py.Def("date(year, month, day)", func(_ *py.Interp, a []py.Value) py.Value { return Date{fromFields(a)} }),
	Attrs: with(map[string]py.Value{"min": Date{firstDay}, "max": Date{fromFields(py.Tuple{9999, 12, 31})}},
		py.Def("today()", func(*py.Interp, []py.Value) py.Value { return now(nil).date() }),
		py.Def("fromtimestamp(timestamp, /)", func(_ *py.Interp, a []py.Value) py.Value { return fromTimestamp(a[0], nil).date() }),
		py.Def("fromordinal(ordinal, /)", func(_ *py.Interp, a []py.Value) py.Value { return fromOrdinal(a[0]).date() }),
		py.Def("fromisoformat(text, /)", func(_ *py.Interp, a []py.Value) py.Value { return fromISO(a[0], isoDate).date() }),
	),
	Methods: py.Methods(
		strftimeMethod,
		py.Def("replace(self, /, year=..., month=..., day=...)", func(_ *py.Interp, a []py.Value) py.Value { return Date{replaced(a[0], 0, a[1:])} }),
		momentMethod("isoformat(self)", func(d DateTime) py.Value { return d.T.Format(time.DateOnly) }),
		momentMethod("ctime(self)", func(d DateTime) py.Value { return d.T.Format(time.ANSIC) }),
		momentMethod("weekday(self)", func(d DateTime) py.Value { return weekday(d.T) }),
		momentMethod("isoweekday(self)", func(d DateTime) py.Value { return weekday(d.T) + 1 }),
		momentMethod("toordinal(self)", func(d DateTime) py.Value { return between(firstDay, d.T).Days + 1 }),
		momentMethod("isocalendar(self)", func(d DateTime) py.Value {
			year, week := d.T.ISOWeek()
			return &namedTuple{isoCalendar, py.Tuple{year, week, weekday(d.T) + 1}}
		}),
	),
}

func with(constants map[string]py.Value, named ...py.Value) map[string]py.Value {
	return py.NewModule("", constants, named...).Attrs
}

// dateTimeType is the class datetime.
var dateTimeType = &py.Type{
	Name: "datetime", Module: "datetime", Native: true, Bases: []*py.Type{DateType}, Lacks: "fold dst timetz utctimetuple",
	New: py.Def("datetime(year, month, day, hour=0, minute=0, second=0, microsecond=0, tzinfo=None)", func(_ *py.Interp, a []py.Value) py.Value {
		return DateTime{fromFields(a[:7]), toZone(a[7])}
	}),
	Attrs: with(map[string]py.Value{"min": DateTime{T: firstDay}, "max": DateTime{T: fromFields(py.Tuple{9999, 12, 31, 23, 59, 59, 999999})}},
		py.Def("now(tz=None)", func(_ *py.Interp, a []py.Value) py.Value { return now(toZone(a[0])) }),
		py.Def("utcnow()", func(*py.Interp, []py.Value) py.Value { return now(nil) }),
		py.Def("today()", func(*py.Interp, []py.Value) py.Value { return now(nil) }),
		py.Def("fromtimestamp(timestamp, tz=None)", func(_ *py.Interp, a []py.Value) py.Value { return fromTimestamp(a[0], toZone(a[1])) }),
		py.Def("utcfromtimestamp(timestamp, /)", func(_ *py.Interp, a []py.Value) py.Value { return fromTimestamp(a[0], nil) }),
		py.Def("fromordinal(ordinal, /)", func(_ *py.Interp, a []py.Value) py.Value { return fromOrdinal(a[0]) }),
		py.Def("fromisoformat(text, /)", func(_ *py.Interp, a []py.Value) py.Value { return fromISO(a[0], isoDateTime) }),
		py.Def("strptime(text, format, /)", strptime),
		py.Def("combine(date, time, tzinfo=None)", func(_ *py.Interp, a []py.Value) py.Value {
			if _, ok := a[1].(clock); !ok {
				py.Raise(py.TypeError, "combine() argument 2 must be datetime.time, not %s", py.TypeName(a[1]))
			}
			return DateTime{replaced(a[0], 3, fields(moment(a[1]).T)[3:]), toZone(a[2])}
		}),
	),
	Methods: py.Methods(
		py.Def("replace(self, /, year=..., month=..., day=..., hour=..., minute=..., second=..., microsecond=..., tzinfo=...)", func(_ *py.Interp, a []py.Value) py.Value {
			if a[8] == py.Absent {
				return DateTime{replaced(a[0], 0, a[1:8]), moment(a[0]).Zone}
			}
			return DateTime{replaced(a[0], 0, a[1:8]), toZone(a[8])}
		}),
		py.Def("isoformat(self, /, sep='T', timespec='auto')", func(_ *py.Interp, a []py.Value) py.Value {
			return moment(a[0]).iso(py.ToString(a[1]), py.ToString(a[2]))
		}),
		py.Def("astimezone(self, /, tz=None)", func(_ *py.Interp, a []py.Value) py.Value {
			if a[1] == nil {
				py.Refuse("astimezone() without a zone")
			}
			return inZone(moment(a[0]).Instant(), toZone(a[1]))
		}),
		momentMethod("date(self)", func(d DateTime) py.Value { return d.date() }),
		momentMethod("time(self)", func(d DateTime) py.Value { return clock{replaced(d, 0, clockDay)} }),
		momentMethod("timestamp(self)", func(d DateTime) py.Value { return float64(d.Instant().UnixMicro()) / microsPerSecond }),
		momentMethod("utcoffset(self)", func(d DateTime) py.Value { return pick[py.Value](d.Zone == nil, nil, d.Zone.delta()) }),
		momentMethod("tzname(self)", func(d DateTime) py.Value { return pick[py.Value](d.Zone == nil, nil, d.Zone.name()) }),
	),
}

var timeType = &py.Type{
	Name: "time", Module: "datetime", Native: true, Lacks: "*",
	New: py.Def("time(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)", func(_ *py.Interp, a []py.Value) py.Value {
		if a[4] != nil {
			py.Refuse("A time of day with a zone")
		}
		return clock{fromFields(clockDay, a[:4])}
	}),
	Attrs: map[string]py.Value{"min": clock{fromFields(clockDay, midnight)}, "max": clock{fromFields(clockDay, py.Tuple{23, 59, 59, 999999})}},
	Methods: py.Methods(
		strftimeMethod,
		py.Def("isoformat(self, /, timespec='auto')", func(_ *py.Interp, a []py.Value) py.Value { return isoClock(moment(a[0]).T, py.ToString(a[1])) }),
	),
}

func inZone(instant time.Time, zone *Zone) DateTime {
	return DateTime{fromFields(fields(instant.UTC().Add(zone.offset()))), zone}
}

func now(zone *Zone) DateTime { return inZone(time.Now(), zone) }

func fromTimestamp(v py.Value, zone *Zone) DateTime {
	if !isPlainNumber(v) {
		py.ToInt(v) // raises
	}
	seconds, fraction := math.Modf(py.ToFloat(v))
	return inZone(time.Unix(int64(py.ToInt(py.Whole(seconds, "trunc"))), int64(math.RoundToEven(fraction*1e6))*1000), zone)
}

func fromOrdinal(v py.Value) DateTime {
	forbid(py.ToInt(v) < 1, "ordinal must be >= 1")
	return inZone(firstDay.AddDate(0, 0, min(py.ToInt(v), maxDays)-1), nil)
}

func between(from, to time.Time) TimeDelta {
	return NewTimeDelta(0, int(to.UnixMicro()-from.UnixMicro()))
}

func shifted(t time.Time, d TimeDelta) time.Time {
	t = t.AddDate(0, 0, d.Days).Add(time.Duration(d.Micros) * time.Microsecond)
	if t.Year() < 1 || t.Year() > 9999 {
		py.Raise(py.OverflowError, "date value out of range")
	}
	return t
}

// clockFields leaves out the seconds and microseconds that repr does.
func clockFields(t time.Time) py.Tuple {
	return fields(t)[:pick(t.Nanosecond() != 0, 7, pick(t.Second() != 0, 6, 5))]
}

// Type implements [py.Object].
func (Date) Type() *py.Type { return DateType }

// Attr implements [py.Attributer].
func (d Date) Attr(_ *py.Interp, name string) (py.Value, bool) { return field(d.T, name, 0, 3) }

// Repr implements [py.Reprer].
func (d Date) Repr(in *py.Interp) string { return "datetime.date" + in.Repr(fields(d.T)[:3]) }

// Str implements [py.Stringer].
func (d Date) Str(*py.Interp) string { return d.T.Format(time.DateOnly) }

// Format implements [py.Formatter].
func (d Date) Format(in *py.Interp, spec string) string { return moment(d).Format(in, spec) }

// Hash implements [py.Hasher].
func (d Date) Hash(in *py.Interp) int { return moment(d).Hash(in) }

// Compare implements [py.Comparer].
func (d Date) Compare(_ *py.Interp, op py.Op, other py.Value) py.Value {
	if o, ok := other.(Date); ok {
		return py.Ordered(op, d.T.Compare(o.T))
	}
	return py.NotImplemented
}

// Binary implements [py.BinaryOperand].
func (d Date) Binary(in *py.Interp, op py.Op, other py.Value, reflected bool) py.Value {
	switch o := other.(type) {
	case Date:
		return moment(d).Binary(in, op, moment(o), reflected)
	case TimeDelta:
		if result, ok := moment(d).Binary(in, op, TimeDelta{Days: o.Days}, reflected).(DateTime); ok {
			return result.date()
		}
	}
	return py.NotImplemented
}

// Type implements [py.Object].
func (DateTime) Type() *py.Type { return dateTimeType }

// Attr implements [py.Attributer].
func (d DateTime) Attr(_ *py.Interp, name string) (py.Value, bool) {
	if name == "tzinfo" {
		return pick[py.Value](d.Zone == nil, nil, d.Zone), true
	}
	return field(d.T, name, 0, 7)
}

// Repr implements [py.Reprer].
func (d DateTime) Repr(in *py.Interp) string {
	args := in.Reprs(clockFields(d.T))
	if d.Zone != nil {
		args += ", tzinfo=" + d.Zone.Repr(in)
	}
	return "datetime.datetime(" + args + ")"
}

// Str implements [py.Stringer].
func (d DateTime) Str(*py.Interp) string { return d.iso(" ", "auto") }

// Hash implements [py.Hasher].
func (d DateTime) Hash(in *py.Interp) int { return in.Hash(py.Tuple{int(d.Instant().UnixMicro())}) }

// Compare implements [py.Comparer].
func (d DateTime) Compare(_ *py.Interp, op py.Op, other py.Value) py.Value {
	o, ok := other.(DateTime)
	_, isDate := other.(Date)
	switch {
	case ok && (d.Zone == nil) == (o.Zone == nil):
		return py.Ordered(op, d.Instant().Compare(o.Instant()))
	case op == "==" || op == "!=":
	case ok:
		py.Raise(py.TypeError, "can't compare offset-naive and offset-aware datetimes")
	case isDate:
		py.Raise(py.TypeError, "can't compare datetime.datetime to datetime.date")
	}
	return py.NotImplemented
}

// Binary implements [py.BinaryOperand].
func (d DateTime) Binary(_ *py.Interp, op py.Op, other py.Value, reflected bool) py.Value {
	delta, isDelta := other.(TimeDelta)
	o, both := other.(DateTime)
	switch {
	case op == "+" && isDelta:
		return DateTime{shifted(d.T, delta), d.Zone}
	case op != "-" || reflected:
	case isDelta:
		return DateTime{shifted(d.T, delta.negated()), d.Zone}
	case both && (d.Zone == nil) != (o.Zone == nil):
		py.Raise(py.TypeError, "can't subtract offset-naive and offset-aware datetimes")
	case both:
		return between(o.Instant(), d.Instant())
	}
	return py.NotImplemented
}

func (clock) Type() *py.Type                                    { return timeType }
func (c clock) Attr(_ *py.Interp, name string) (py.Value, bool) { return field(c.t, name, 3, 7) }
func (c clock) Repr(in *py.Interp) string                       { return "datetime.time" + in.Repr(clockFields(c.t)[3:]) }
func (c clock) Str(*py.Interp) string                           { return isoClock(c.t, "auto") }
func (c clock) Format(in *py.Interp, spec string) string        { return moment(c).Format(in, spec) }
func (c clock) Hash(in *py.Interp) int                          { return moment(c).Hash(in) }

func (c clock) Compare(_ *py.Interp, op py.Op, other py.Value) py.Value {
	if o, ok := other.(clock); ok {
		return py.Ordered(op, c.t.Compare(o.t))
	}
	return py.NotImplemented
}
