package fn

import (
	"math"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// specialDate reads infinity, -infinity and epoch.
func specialDate(text string) (days int64, ok bool) {
	if text = strings.Trim(text, asciiSpaces); text == "" || isDigit(text[0]) {
		return 0, false
	}
	switch strings.ToLower(text) {
	case "infinity", "inf":
		return table.InfiniteDate, true
	case "-infinity", "-inf":
		return -table.InfiniteDate, true
	case "epoch", "-epoch":
		return 0, true
	}
	return 0, false
}

// date reads year, month and day, parted by one of - / \ or a space.
func (c *cursor) date() (days int64, ok bool) {
	c.all(isSpace)
	negative := c.eat("-")
	year, hasYear := c.number(9)
	separator := c.span(1, func(b byte) bool { return strings.IndexByte(`-/\ `, b) >= 0 })
	month, hasMonth := c.number(2)
	if !hasYear || separator == "" || !hasMonth || !c.eat(separator) {
		return 0, false
	}
	day, _ := c.number(2)
	switch beforeChrist := c.eat(" (BC)"); {
	case beforeChrist && (negative || year == 0):
		return 0, false
	case beforeChrist:
		year = 1 - year
	case negative:
		year = -year
	}
	return dateFrom(year, month, day)
}

// fraction reads the digits after a point as microseconds, dropping any beyond the sixth.
func (c *cursor) fraction() (micros int64) {
	place := int64(table.MicrosPerSecond)
	for _, digit := range c.all(isDigit) {
		place /= 10
		micros += int64(digit-'0') * place
	}
	return micros
}

// clock reads hours:minutes[:seconds[.fraction]]. The text may end after a colon.
// Without seconds, nothing but a timestamp's zone may follow.
func (c *cursor) clock(zoneMayFollow bool) (micros int64, ok bool) {
	c.all(isSpace)
	hours, ok := c.number(9)
	if !ok || !c.eat(":") {
		return 0, false
	}
	sixtieths := func() int64 {
		if *c == "" {
			return 0
		}
		n, found := c.number(2)
		ok = ok && found && n < 60
		return n
	}
	micros = hours*table.MicrosPerHour + sixtieths()*table.MicrosPerMinute
	if c.eat(":") {
		if micros += sixtieths() * table.MicrosPerSecond; c.eat(".") {
			micros += c.fraction()
		}
		return micros, ok
	}
	return micros, ok && (*c == "" || zoneMayFollow)
}

// offset reads a distance from UTC, as +hh, +hhmm, +hh:mm or +hh:mm:ss.
func (c *cursor) offset() (micros int64, ok bool) {
	sign := c.span(1, func(b byte) bool { return b == '+' || b == '-' })
	for _, unit := range [...]int64{table.MicrosPerHour, table.MicrosPerMinute, table.MicrosPerSecond} {
		colon := ok && c.eat(":")
		digits := c.span(2, isDigit)
		if len(digits) < 2 {
			ok = ok && !colon && digits == ""
			break
		}
		micros, ok = micros+unit*int64((digits[0]-'0')*10+digits[1]-'0'), true
	}
	if sign == "-" {
		micros = -micros
	}
	return micros, ok && sign != ""
}

// writtenMoment is a date with an optional time and zone, as it was written.
type writtenMoment struct {
	days, clock, offset int64
	zone                string
}

func parseMoment(text string) (m writtenMoment, ok bool) {
	if m.days, ok = specialDate(text); ok {
		return m, true
	}
	rest := cursor(text)
	if m.days, ok = rest.date(); !ok || rest == "" {
		return m, ok
	}
	if rest[0] != ' ' && rest[0] != 'T' {
		return m, false
	}
	rest = rest[1:]
	if m.clock, ok = rest.clock(true); !ok || m.clock > table.MicrosPerDay {
		return m, false
	}
	switch {
	case rest == "":
	case rest[0] == 'Z':
		rest = rest[1:]
	case rest.eat(" "):
		m.zone = rest.all(func(b byte) bool { return isLetter(b) || isDigit(b) || strings.IndexByte("_/+-:", b) >= 0 })
	default:
		m.offset, ok = rest.offset()
	}
	rest.all(isSpace)
	return m, ok && rest == ""
}

func parseDate(text string) (int64, error) {
	m, ok := parseMoment(strings.TrimRight(text, asciiSpaces))
	return orCastError(m.days, ok)
}

// parseTimestamp heeds a written offset or zone only if zoned.
func parseTimestamp(text string, zoned bool) (int64, error) {
	m, ok := parseMoment(text)
	if zoned {
		m.clock -= m.offset
	}
	stamp, inRange := stampAt(m.days, m.clock)
	if !ok || !inRange || !zoned || m.zone == "" {
		return orCastError(stamp, ok && inRange)
	}
	zone, err := loadZone(m.zone)
	if err != nil {
		return 0, err
	}
	return instantIn(stamp, zone)
}

// parseTime ignores what follows the clock, and takes the time of a whole timestamp.
func parseTime(text string) (int64, error) {
	rest := cursor(text)
	if micros, ok := rest.clock(false); ok {
		return orCastError(micros, micros <= table.MicrosPerDay)
	}
	stamp, err := parseTimestamp(text, false)
	return orCastError(floorMod(stamp, table.MicrosPerDay), err == nil && finiteStamp(stamp))
}

// parseInterval reads counts with their units, then a clock or "ago". A lone number is seconds.
func parseInterval(text string) (table.Duration, error) {
	var total table.Duration
	rest := cursor(text)
	rest.eat("@")
	for first := true; ; first = false {
		rest.all(isSpace)
		if !first && rest.eat("ago") {
			total, err := subtractIntervals(table.Duration{}, total)
			return orCastError(total, err == nil && strings.Trim(string(rest), asciiSpaces) == "")
		}
		if rest == "" {
			return orCastError(total, !first)
		}
		term, err := rest.intervalTerm(first)
		if err == nil {
			total, err = addIntervals(total, term)
		}
		if err != nil {
			return total, errCast
		}
	}
}

func (c *cursor) intervalTerm(first bool) (table.Duration, error) {
	sign := 1 - 2*oneIf(c.eat("-"))
	start := *c
	count, ok := c.number(len(*c))
	if !ok {
		return table.Duration{}, errCast
	}
	if c.eat(":") {
		micros, ok := start.clock(false)
		*c = "" // DuckDB reads nothing after a clock
		return orCastError(table.Duration{Micros: sign * micros}, ok)
	}
	var fraction float64
	if c.eat(".") {
		fraction, _ = strconv.ParseFloat("0."+c.all(isDigit), 64) // digits always parse
	}
	c.all(isSpace)
	name := strings.ToLower(c.all(isLetter))
	if name == "" && first && *c == "" {
		name = "second"
	}
	unit, ok := timeUnits[partNames[name]]
	whole, err := unit.times(sign * count)
	if !ok || err != nil {
		return whole, errCast
	}
	return addIntervals(whole, unit.part(float64(sign)*fraction))
}

// part is less than one unit, in the smaller units that DuckDB spills it into.
func (u timeUnit) part(fraction float64) table.Duration {
	months, spareMonths := math.Modf(fraction * float64(u.months))
	switch {
	case u.months >= 12:
		return table.Duration{Months: int32(math.Round(months + spareMonths))}
	case u.months > 1:
		return table.Duration{Months: int32(months), Days: int32(math.Round(spareMonths * daysPerMonth))}
	}
	days, spareDays := math.Modf(fraction*float64(u.days) + spareMonths*daysPerMonth)
	micros := math.Round(fraction*float64(u.micros) + spareDays*table.MicrosPerDay)
	if u.micros == 1 {
		micros = 0
	}
	return table.Duration{Months: int32(months), Days: int32(days), Micros: int64(micros)}
}
