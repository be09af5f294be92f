package load

import (
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/table"
)

// isMissing reports whether a value stands for NULL among numbers, dates or booleans.
// Among text only the empty value does: NA is also Namibia.
func isMissing(value string) bool {
	switch value {
	case "", "NULL", "null", "NA", "N/A", "n/a", "#N/A", `\N`:
		return true
	}
	return false
}

// parseAll parses every value that is not missing. It reports false if one does not fit.
func parseAll[T any](v values, parse func(row int, value string) (T, bool)) (parsed []T, nulls table.Bitmap, ok bool) {
	nulls = table.NewBitmap(v.rows)
	for row := range v.rows {
		value := trim(v.at(row))
		if isMissing(value) {
			nulls.Set(row)
			continue
		}
		item, ok := parse(row, value)
		if !ok {
			return nil, nil, false
		}
		if parsed == nil {
			parsed = make([]T, v.rows)
		}
		parsed[row] = item
	}
	return parsed, nulls, parsed != nil
}

func asText(v values) *table.Column {
	var text table.TextBuilder
	text.Reserve(v.rows)
	nulls := table.NewBitmap(v.rows)
	for row := range v.rows {
		value := v.at(row)
		if text.Add(value); value == "" {
			nulls.Set(row)
		}
	}
	return text.Column(nulls)
}

func asBoolean(v values) *table.Column {
	parsed, nulls, ok := parseAll(v, func(_ int, value string) (bool, bool) {
		truth := strings.EqualFold(value, "true")
		return truth, truth || strings.EqualFold(value, "false")
	})
	if !ok {
		return nil
	}
	return table.New(table.Boolean.Type(), parsed, nulls)
}

// asTimes reads ISO dates and timestamps. Dates among timestamps are midnights, but
// times with and without a zone do not mix, since that would take a guess.
func asTimes(v values) *table.Column {
	seen := map[table.Kind]bool{}
	last := table.Null
	micros, nulls, ok := parseAll(v, func(_ int, value string) (int64, bool) {
		micros, kind := parseTime(value)
		if kind != last {
			seen[kind], last = true, kind
		}
		return micros, kind != table.Null
	})
	switch {
	case !ok || seen[table.TimestampTZ] && len(seen) > 1:
		return nil
	case seen[table.Timestamp]:
		last = table.Timestamp
	case last == table.Date:
		for row := range micros {
			micros[row] /= table.MicrosPerDay
		}
	}
	return table.New(last.Type(), micros, nulls)
}

// parseTime reads YYYY-MM-DD[ hh:mm[:ss[.ffffff]][zone]]. Its kind is Null if that fails.
func parseTime(value string) (micros int64, kind table.Kind) {
	c := cursor{rest: value}
	year, month, day := c.number("", 4, 9999), c.number("-", 2, 12), c.number("-", 2, 31)
	midnight := time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
	c.failed = c.failed || month == 0 || day == 0 || day > 28 && int64(midnight.Day()) != day
	micros, kind = midnight.UnixMicro(), table.Date
	if c.skip(" ") || c.skip("T") {
		micros, kind = micros+c.clock(), table.Timestamp
		if c.rest != "" {
			micros, kind = micros-c.zone(), table.TimestampTZ
		}
	}
	if c.failed || c.rest != "" {
		return 0, table.Null
	}
	return micros, kind
}

type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) skip(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

// number reads a prefix and then exactly so many digits.
func (c *cursor) number(prefix string, digits int, most int64) (n int64) {
	if !c.skip(prefix) || len(c.rest) < digits {
		c.failed = true
		return 0
	}
	for _, char := range []byte(c.rest[:digits]) {
		n, c.failed = n*10+int64(char-'0'), c.failed || !isDigit(char)
	}
	c.rest, c.failed = c.rest[digits:], c.failed || n > most
	return n
}

func (c *cursor) clock() int64 {
	micros := c.number("", 2, 23)*table.MicrosPerHour + c.number(":", 2, 59)*table.MicrosPerMinute
	if !c.skip(":") {
		return micros
	}
	if micros += c.number("", 2, 59) * table.MicrosPerSecond; c.skip(".") {
		for unit := int64(table.MicrosPerSecond / 10); c.rest != "" && isDigit(c.rest[0]); unit /= 10 {
			digit := c.number("", 1, 9)
			micros, c.failed = micros+digit*unit, c.failed || unit == 0 && digit != 0 // finer than a TIMESTAMP holds
		}
	}
	return micros
}

func (c *cursor) zone() int64 {
	sign := int64(1)
	switch {
	case c.skip("Z") || c.skip(" UTC"):
		return 0
	case c.skip("-"):
		sign = -1
	case !c.skip("+"):
		c.failed = true
	}
	offset := c.number("", 2, 15) * table.MicrosPerHour
	if c.skip(":") || c.rest != "" {
		offset += c.number("", 2, 59) * table.MicrosPerMinute
	}
	return sign * offset
}
