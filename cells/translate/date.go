package translate

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

var partNames = map[string]string{
	"y": "year", "yr": "year", "mon": "month", "w": "week", "weekofyear": "week", "d": "day", "dayofmonth": "day", "h": "hour", "hr": "hour",
	"m": "minute", "min": "minute", "sec": "second", "dow": "dayofweek", "weekday": "dayofweek", "doy": "dayofyear",
}

// part gives the part of a date that the first argument names.
func (u use) part() string {
	part := strings.TrimSuffix(fold(u.word(0)), "s")
	if full := partNames[part]; full != "" {
		return full
	}
	return part
}

func (u use) datePart() value {
	part, v := u.part(), u.args[1]
	if part == "epoch" {
		return use{u.translator, part, []value{v}, u.at}.epoch()
	}
	if !slices.Contains(strings.Fields("year quarter month week day dayofweek isodow dayofyear hour minute second"), part) || v.is(table.Interval) {
		refuse(u.at, "the part %s of this value", u.word(0))
	}
	return fill(templates[part+"/1"], v).with(typed(table.BigInt))
}

func (u use) dateTrunc() value {
	if !slices.Contains(strings.Fields("year quarter month week day hour minute second millisecond"), u.part()) || u.args[1].is(table.Interval) {
		refuse(u.at, "date_trunc of this value to %s", u.word(0))
	}
	u.usesClock = true
	return fill("F.date_trunc("+quote(u.part())+", $1)", u.args...).with(typed(table.Timestamp))
}

func (t *translator) asTimestamp(v value) value {
	if t.usesClock = true; v.isTimestamp() {
		return v
	}
	return v.cast("timestamp")
}

func (u use) epoch() value {
	v := u.args[0]
	if v.is(table.Interval) {
		return fill(`F.unix_micros(F.timestamp_seconds(F.lit(0)) + #0) / 1e6`, v).with(typed(table.Double))
	}
	if !v.typed {
		needTables(u.at, "epoch")
	}
	return fill("F.unix_micros($0) / 1e6", u.asTimestamp(v)).with(typed(table.Double))
}

// dateDiff counts the boundaries that lie between two moments, where Spark's own functions count whole units.
func (u use) dateDiff() value {
	count := map[string]string{
		"year": "F.year($0)", "quarter": "F.year($0) * 4 + F.quarter($0)", "month": "F.year($0) * 12 + F.month($0)",
		"hour": "F.floor(F.unix_seconds($0) / 3600)", "minute": "F.floor(F.unix_seconds($0) / 60)", "second": "F.unix_seconds($0)",
	}[u.part()]
	start, end := u.args[1], u.args[2]
	switch {
	case u.part() == "day":
		return fill("F.datediff($*)", end, start).with(typed(table.BigInt))
	case count == "":
		refuse(u.at, "date_diff in %s", u.word(0))
	case strings.Contains(count, "unix"):
		start, end = u.asTimestamp(start), u.asTimestamp(end)
	}
	return binary(fill(count, end), "-", fill(count, start)).with(typed(table.BigInt))
}

var patternLetters = map[string]string{
	"Y": "yyyy", "y": "yy", "m": "MM", "-m": "M", "d": "dd", "-d": "d", "H": "HH", "-H": "H", "I": "hh", "-I": "h", "M": "mm", "S": "ss",
	"p": "a", "a": "EEE", "A": "EEEE", "b": "MMM", "B": "MMMM", "j": "DDD", "f": "SSSSSS", "%": "%",
}

func (u use) strftime() value {
	if u.args[0].is(table.Varchar) {
		u.args[0], u.args[1] = u.args[1], u.args[0]
	}
	var pattern strings.Builder
	for format := u.word(1); format != ""; {
		text, rest, found := strings.Cut(format, "%")
		if strings.Trim(text, " -/:.,") != "" {
			text = "'" + strings.ReplaceAll(text, "'", "''") + "'"
		}
		if pattern.WriteString(text); !found {
			break
		}
		code := rest[:min(len(rest), len(rest)-len(strings.TrimPrefix(rest, "-"))+1)]
		letters := patternLetters[code]
		if letters == "" || text == "" && strings.HasSuffix(pattern.String(), letters[:1]) {
			refuse(u.at, "this format of strftime")
		}
		pattern.WriteString(letters)
		format = rest[len(code):]
	}
	return value{code: "F.date_format(" + list(u.args[0].arg(), quote(pattern.String())) + ")", facts: typed(table.Varchar)}
}
