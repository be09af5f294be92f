package table

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// String is the text of one value, as DuckDB's CAST(value AS VARCHAR) gives it, or "NULL".
func (c *Column) String(row int) string {
	if c.typ.Kind == Varchar && !c.IsNull(row) {
		return c.Text().At(row)
	}
	return string(c.Append(nil, row))
}

// Append appends what String returns.
func (c *Column) Append(out []byte, row int) []byte {
	if c.IsNull(row) {
		return append(out, "NULL"...)
	}
	switch c.typ.Kind {
	case Boolean:
		return strconv.AppendBool(out, c.Bools()[row])
	case Float:
		return appendFloat(out, c.Floats()[row], 32)
	case Double:
		return appendFloat(out, c.Floats()[row], 64)
	case Varchar:
		return append(out, c.Text().At(row)...)
	case Date:
		return appendDate(out, c.Ints()[row])
	case Time:
		return appendClock(out, uint64(c.Ints()[row]))
	case Timestamp:
		return appendTimestamp(out, c.Ints()[row], "")
	case TimestampTZ:
		return appendTimestamp(out, c.Ints()[row], "+00")
	case Interval:
		return appendInterval(out, c.Intervals()[row])
	case List:
		return c.appendList(out, row)
	case Struct:
		return c.appendStruct(out, row)
	default:
		return c.appendExact(out, row)
	}
}

func (c *Column) appendExact(out []byte, row int) []byte {
	if c.typ.Scale == 0 && !c.IsWide() {
		return strconv.AppendInt(out, c.Ints()[row], 10)
	}
	digits := make([]byte, 0, 40)
	if c.IsWide() {
		digits = c.Wides()[row].Big().Append(digits, 10)
	} else {
		digits = strconv.AppendInt(digits, c.Ints()[row], 10)
	}
	scale := c.typ.Scale
	if scale == 0 {
		return append(out, digits...)
	}
	if digits[0] == '-' {
		out, digits = append(out, '-'), digits[1:]
	}
	whole := max(len(digits)-scale, 0)
	if out = append(out, digits[:whole]...); whole == 0 && c.typ.Width > scale {
		out = append(out, '0')
	}
	out = append(out, '.')
	for range scale - len(digits) {
		out = append(out, '0')
	}
	return append(out, digits[whole:]...)
}

func appendFloat(out []byte, value float64, size int) []byte {
	if math.Signbit(value) {
		out = append(out, '-')
	}
	switch value = math.Abs(value); {
	case math.IsNaN(value):
		return append(out, "nan"...)
	case math.IsInf(value, 0):
		return append(out, "inf"...)
	case value >= 1e16, value != 0 && value < 1e-4 && (size == 64 || float32(value) < 1e-4):
		return strconv.AppendFloat(out, value, 'e', -1, size)
	}
	start := len(out)
	if out = strconv.AppendFloat(out, value, 'f', -1, size); bytes.IndexByte(out[start:], '.') < 0 {
		out = append(out, ".0"...)
	}
	return out
}

func appendInfinity(out []byte, sign int64) []byte {
	if sign < 0 {
		out = append(out, '-')
	}
	return append(out, "infinity"...)
}

func appendPadded(out []byte, value uint64, width int) []byte {
	for limit := uint64(10); width > 1; width, limit = width-1, limit*10 {
		if value < limit {
			out = append(out, '0')
		}
	}
	return strconv.AppendUint(out, value, 10)
}

func appendDate(out []byte, days int64) []byte {
	if days == InfiniteDate || days == -InfiniteDate {
		return appendInfinity(out, days)
	}
	year, month, day := Midnight(days).Date()
	era := ""
	if year <= 0 {
		year, era = 1-year, " (BC)"
	}
	out = append(appendPadded(out, uint64(year), 4), '-')
	out = append(appendPadded(out, uint64(month), 2), '-')
	return append(appendPadded(out, uint64(day), 2), era...)
}

func appendClock(out []byte, micros uint64) []byte {
	out = append(appendPadded(out, micros/MicrosPerHour, 2), ':')
	out = append(appendPadded(out, micros/MicrosPerMinute%60, 2), ':')
	out = appendPadded(out, micros/MicrosPerSecond%60, 2)
	if fraction := micros % MicrosPerSecond; fraction != 0 {
		out = bytes.TrimRight(appendPadded(append(out, '.'), fraction, 6), "0")
	}
	return out
}

func appendTimestamp(out []byte, micros int64, zone string) []byte {
	if micros == InfiniteTimestamp || micros == -InfiniteTimestamp {
		return appendInfinity(out, micros)
	}
	days, clock := micros/MicrosPerDay, micros%MicrosPerDay
	if clock < 0 {
		days, clock = days-1, clock+MicrosPerDay
	}
	return append(appendClock(append(appendDate(out, days), ' '), uint64(clock)), zone...)
}

func appendInterval(out []byte, d Duration) []byte {
	start := len(out)
	for _, part := range [...]struct {
		count int32
		unit  string
	}{{d.Months / 12, "year"}, {d.Months % 12, "month"}, {d.Days, "day"}} {
		switch part.count {
		case 0:
		case 1, -1:
			out = fmt.Appendf(out, "%d %s ", part.count, part.unit)
		default:
			out = fmt.Appendf(out, "%d %ss ", part.count, part.unit)
		}
	}
	switch {
	case d.Micros < 0:
		return appendClock(append(out, '-'), -uint64(d.Micros))
	case d.Micros > 0 || len(out) == start:
		return appendClock(out, uint64(d.Micros))
	}
	return out[:len(out)-1]
}

func (c *Column) appendList(out []byte, row int) []byte {
	lists := c.Lists()
	extent := lists.Extents[row]
	out = append(out, '[')
	for item := extent.Lo; item < extent.Hi; item++ {
		if item > extent.Lo {
			out = append(out, ", "...)
		}
		out = lists.Items.appendNested(out, int(item))
	}
	return append(out, ']')
}

func (c *Column) appendStruct(out []byte, row int) []byte {
	opening, closing := "{", "}"
	if c.typ.IsTuple() {
		if opening, closing = "(", ")"; len(c.typ.Fields) == 1 {
			closing = ",)"
		}
	}
	out = append(out, opening...)
	for i, field := range c.Fields() {
		if i > 0 {
			out = append(out, ", "...)
		}
		if !c.typ.IsTuple() {
			out = append(appendQuoted(out, c.typ.Fields[i].Name), ": "...)
		}
		out = field.appendNested(out, row)
	}
	return append(out, closing...)
}

// appendNested quotes a value whose text would be misread inside a list or a struct.
func (c *Column) appendNested(out []byte, row int) []byte {
	if c.IsNull(row) || c.typ.Kind == List || c.typ.Kind == Struct {
		return c.Append(out, row)
	}
	text := c.String(row)
	if text == "" || strings.EqualFold(text, "null") || strings.ContainsAny(text, `"'(),:=[]{}`) ||
		strings.Trim(text, " \t\n\v\f\r") != text {
		return appendQuoted(out, text)
	}
	return append(out, text...)
}

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '\'')
	for _, char := range []byte(text) {
		if char == '\'' || char == '\\' {
			out = append(out, '\\')
		}
		out = append(out, char)
	}
	return append(out, '\'')
}
