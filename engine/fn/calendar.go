package fn

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // zones must not depend on the machine having them

	"github.com/windownotebook/window-notebook/engine/table"
)

const (
	secondsPerDay = table.MicrosPerDay / table.MicrosPerSecond
	daysPerMonth  = 30 // where an interval's months must become days
	maxYear       = 5_881_580
)

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// floorMod takes a positive b.
func floorMod(a, b int64) int64 {
	rest := a % b
	return rest + rest>>63&b
}

func finiteDate(days int64) bool { return days > -table.InfiniteDate && days < table.InfiniteDate }

func finiteStamp(stamp int64) bool {
	return stamp > -table.InfiniteTimestamp && stamp < table.InfiniteTimestamp
}

// daysFrom counts days since 1970. A month or a day past the end carries over.
func daysFrom(year, month, day int64) int64 {
	return time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
}

func monthLength(year, month int64) int64 {
	return daysFrom(year, month+1, 1) - daysFrom(year, month, 1)
}

func yearMonthDay(days int64) (year, month, day int64) {
	y, m, d := table.Midnight(days).Date()
	return int64(y), int64(m), int64(d)
}

// dateFrom is the date, if the calendar has it.
func dateFrom(year, month, day int64) (int64, bool) {
	if year < -maxYear || year > maxYear || month < 1 || month > 12 || day < 1 || day > 28 && day > monthLength(year, month) {
		return 0, false
	}
	days := daysFrom(year, month, day)
	return days, finiteDate(days)
}

// mulAdd is a×b + c, and whether it fits.
func mulAdd(a, b, c int64) (int64, bool) {
	product, _ := table.Wide(a).Mul(table.Wide(b))
	sum, _ := product.Add(table.Wide(c))
	return sum.Int64()
}

// stampAt is the timestamp some microseconds into a date, and whether it is in range.
func stampAt(days, micros int64) (int64, bool) {
	const lastDay = table.InfiniteTimestamp / table.MicrosPerDay
	switch days {
	case table.InfiniteDate:
		return table.InfiniteTimestamp, true
	case -table.InfiniteDate:
		return -table.InfiniteTimestamp, true
	}
	start := days * table.MicrosPerDay
	stamp := start + micros
	return stamp, days >= -lastDay && days <= lastDay && (start^stamp)&(micros^stamp) >= 0 && finiteStamp(stamp)
}

func dateOfStamp(stamp int64) int64 {
	if !finiteStamp(stamp) {
		return int64(cmp.Compare(stamp, 0)) * table.InfiniteDate
	}
	return floorDiv(stamp, table.MicrosPerDay)
}

// addMonths keeps the day of the month, or takes the last day of a shorter month.
func addMonths(days, months int64) int64 {
	year, month, day := yearMonthDay(days)
	if day > 28 {
		day = min(day, monthLength(year, month+months))
	}
	return daysFrom(year, month+months, day)
}

// shiftStamp adds an interval: first its months, then its days, then the rest.
func shiftStamp(stamp int64, by table.Duration) (int64, error) {
	if !finiteStamp(stamp) {
		return stamp, nil
	}
	days := floorDiv(stamp, table.MicrosPerDay)
	clock := stamp - days*table.MicrosPerDay + by.Micros%table.MicrosPerDay
	if by.Months != 0 {
		days = addMonths(days, int64(by.Months))
	}
	days += int64(by.Days) + by.Micros/table.MicrosPerDay + floorDiv(clock, table.MicrosPerDay)
	return checkedStamp(days, floorMod(clock, table.MicrosPerDay))
}

// checkedStamp is stampAt for a computed day, which may not land on infinity.
func checkedStamp(days, micros int64) (int64, error) {
	stamp, ok := stampAt(days, micros)
	if !ok || !finiteDate(days) {
		return 0, outOfRange(kStamp.Type())
	}
	return stamp, nil
}

// durationFrom is the interval of these parts, if they fit.
func durationFrom(months, days int64, micros table.Int128) (table.Duration, error) {
	narrow, fits := micros.Int64()
	if !fits || months != int64(int32(months)) || days != int64(int32(days)) {
		return table.Duration{}, outOfRange(kInterval.Type())
	}
	return table.Duration{Months: int32(months), Days: int32(days), Micros: narrow}, nil
}

// timeUnit is a unit that intervals are counted in. One of its fields is set.
type timeUnit struct{ months, days, micros int64 }

func (u timeUnit) times(count int64) (table.Duration, error) {
	micros, _ := table.Wide(count).Mul(table.Wide(u.micros))
	count = min(max(count, -1<<32), 1<<32) // still too large for months and days, but safe to multiply
	return durationFrom(count*u.months, count*u.days, micros)
}

var timeUnits = map[string]timeUnit{
	"millennium": {months: 12_000}, "century": {months: 1200}, "decade": {months: 120}, "year": {months: 12},
	"quarter": {months: 3}, "month": {months: 1}, "week": {days: 7}, "day": {days: 1},
	"hour": {micros: table.MicrosPerHour}, "minute": {micros: table.MicrosPerMinute},
	"second": {micros: table.MicrosPerSecond}, "millisecond": {micros: 1000}, "microsecond": {micros: 1},
}

// partNames maps each spelling of a part of a date to its usual name.
var partNames = func() map[string]string {
	names := map[string]string{}
	for _, spellings := range []string{
		"millennium millenniums millennia millenium mil mils", "century centuries cent c", "decade decades dec decs",
		"year years yr yrs y", "quarter quarters", "month months mon mons", "week weeks w weekofyear",
		"day days d dayofmonth", "hour hours hr hrs h", "minute minutes min mins m", "second seconds sec secs s",
		"millisecond milliseconds ms msec msecs msecond mseconds",
		"microsecond microseconds us usec usecs usecond useconds",
		"dayofweek dow weekday", "isodow", "dayofyear doy", "isoyear", "yearweek", "era", "epoch", "julian jd",
		"timezone", "timezone_hour", "timezone_minute",
	} {
		all := strings.Fields(spellings)
		for _, spelling := range all {
			names[spelling] = all[0]
		}
	}
	return names
}()

// loadZone finds a time zone by its name in the IANA database.
func loadZone(name string) (*time.Location, error) {
	if strings.EqualFold(name, "UTC") {
		return time.UTC, nil
	}
	// Zones without a region, such as EST and CET, differ between databases.
	zone, err := time.LoadLocation(name)
	if err != nil || !strings.Contains(name, "/") && name != "GMT" {
		return nil, unsupported("the time zone %s", excerpt(name)).Hintf("Name a zone like 'Europe/Paris'.")
	}
	return zone, nil
}

func zoneOffset(stamp int64, zone *time.Location) int64 {
	_, seconds := time.UnixMicro(stamp).In(zone).Zone()
	return int64(seconds) * table.MicrosPerSecond
}

// wallClockIn is what the clocks of a zone show at an instant.
func wallClockIn(instant int64, zone *time.Location) (int64, error) {
	return shiftStamp(instant, table.Duration{Micros: zoneOffset(instant, zone)})
}

// instantIn is when the clocks of a zone show a time. Of a time shown twice it
// is the later; a skipped time is read by the offset from before the change.
func instantIn(wall int64, zone *time.Location) (int64, error) {
	offset := zoneOffset(wall+table.MicrosPerDay, zone)
	if zoneOffset(wall-offset, zone) != offset {
		offset = zoneOffset(wall-table.MicrosPerDay, zone)
	}
	return shiftStamp(wall, table.Duration{Micros: -offset})
}
