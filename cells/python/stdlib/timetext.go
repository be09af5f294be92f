package stdlib

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	py "github.com/windownotebook/window-notebook/cells/python"
)

var timespecs = map[string]string{
	"hours": "15", "minutes": "15:04", "seconds": "15:04:05", "milliseconds": "15:04:05.000", "microseconds": "15:04:05.000000",
}

func isoClock(t time.Time, timespec string) string {
	if timespec == "auto" {
		timespec = pick(t.Nanosecond() == 0, "seconds", "microseconds")
	}
	forbid(timespecs[timespec] == "", "Unknown timespec value")
	return t.Format(timespecs[timespec])
}

func (d DateTime) iso(separator, timespec string) string {
	return d.T.Format(time.DateOnly) + separator + isoClock(d.T, timespec) + d.Zone.suffix()
}

var (
	directive = regexp.MustCompile(`(?s)%-?.`)
	// layouts are the directives that package time has.
	layouts = map[string]string{
		"a": "Mon", "A": "Monday", "b": "Jan", "h": "Jan", "B": "January", "c": time.ANSIC, "d": "02", "e": "_2", "D": "01/02/06",
		"x": "01/02/06", "F": time.DateOnly, "H": "15", "I": "03", "j": "002", "m": "01", "M": "04", "p": "PM", "S": "05",
		"T": time.TimeOnly, "X": time.TimeOnly, "R": "15:04", "y": "06", "Y": "2006", "n": "\n", "t": "\t", "%": "%",
	}
)

// Format implements [py.Formatter] as strftime.
func (d DateTime) Format(in *py.Interp, format string) string {
	in.Spend(len(format))
	return directive.ReplaceAllStringFunc(format, func(found string) string {
		letter, bare := strings.CutPrefix(found[1:], "-")
		text := d.directive(letter)
		if bare && text != "" {
			return strings.TrimLeft(text[:len(text)-1], "0 ") + text[len(text)-1:]
		}
		return text
	})
}

func (d DateTime) directive(letter string) string {
	if layout, ok := layouts[letter]; ok {
		return d.T.Format(layout)
	}
	year, week := d.T.ISOWeek()
	text, ok := map[string]string{
		"f": fmt.Sprintf("%06d", d.T.Nanosecond()/1000), "s": strconv.FormatInt(d.T.Unix(), 10),
		"w": strconv.Itoa(int(d.T.Weekday())), "u": strconv.Itoa(weekday(d.T) + 1), "G": strconv.Itoa(year), "V": fmt.Sprintf("%02d", week),
		"U": fmt.Sprintf("%02d", (d.T.YearDay()+6-int(d.T.Weekday()))/7), "W": fmt.Sprintf("%02d", (d.T.YearDay()+6-weekday(d.T))/7),
		"z": strings.ReplaceAll(d.Zone.suffix(), ":", ""), "Z": d.Zone.name(),
	}[letter]
	if !ok {
		py.Refuse("The strftime directive %%%s", letter)
	}
	return text
}

const (
	monthNames = "january|february|march|april|may|june|july|august|september|october|november|december"
	shortNames = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	isoDay     = `^(?P<Y>\d{4})-?(?P<m>\d\d)-?(?P<d>\d\d)`
)

var (
	patterns = map[string]string{
		"Y": `\d{4}`, "y": `\d\d`, "m": `1[0-2]|0[1-9]|[1-9]`, "d": `3[01]|[12]\d|0[1-9]|[1-9]| [1-9]`, "H": `2[0-3]|[01]\d|\d`,
		"I": `1[0-2]|0[1-9]|[1-9]`, "M": `[0-5]\d|\d`, "S": `6[01]|[0-5]\d|\d`, "f": `\d{1,6}`, "p": `am|pm`, "B": monthNames, "b": shortNames,
		"a": `mon|tue|wed|thu|fri|sat|sun`, "A": `(?:mon|tues|wednes|thurs|fri|satur|sun)day`, "z": `[-+]\d\d:?[0-5]\d|(?-i:Z)`,
	}
	isoDate     = regexp.MustCompile(isoDay + `$`)
	isoDateTime = regexp.MustCompile(isoDay + `(?:.(?P<H>\d\d)(?::?(?P<M>\d\d)(?::?(?P<S>\d\d)(?:[.,](?P<f>\d+))?)?)?(?P<z>Z|[-+]\d\d(?::?\d\d)?)?)?$`)
	blanks      = regexp.MustCompile(`\s+`)
)

func fromISO(v py.Value, pattern *regexp.Regexp) DateTime {
	text, ok := v.(string)
	if !ok {
		py.Raise(py.TypeError, "fromisoformat: argument must be str")
	}
	found := pattern.FindStringSubmatch(text)
	if found == nil && strings.Contains(text, "-W") {
		py.Refuse("An ISO week date")
	}
	forbid(found == nil || (text[4] == '-') != (text[7] == '-'), "Invalid isoformat string: %s", py.Quote(text))
	return assemble(pattern, found)
}

func strptime(in *py.Interp, a []py.Value) py.Value {
	for i, arg := range a {
		if py.TypeOf(arg) != py.StrType {
			py.Raise(py.TypeError, "strptime() argument %d must be str, not %s", i+1, pick(arg == nil, "None", py.TypeName(arg)))
		}
	}
	text, format := a[0].(string), a[1].(string)
	pattern := compiled(in, "strptime "+format, func() string {
		return "(?i)^" + directive.ReplaceAllStringFunc(blanks.ReplaceAllLiteralString(regexp.QuoteMeta(format), `\s+`), func(found string) string {
			if found == "%%" {
				return "%"
			} else if patterns[found[1:]] == "" {
				py.Refuse("The strptime directive %s", found)
			}
			return "(?P<" + found[1:] + ">" + patterns[found[1:]] + ")"
		})
	})
	found := pattern.FindStringSubmatch(text)
	if found == nil {
		py.Raise(py.ValueError, "time data %s does not match format %s", py.Quote(text), py.Quote(format))
	}
	forbid(found[0] != text, "unconverted data remains: %s", text[len(found[0]):])
	return assemble(pattern, found)
}

// assemble builds a datetime from groups named after strptime's directives.
func assemble(pattern *regexp.Regexp, found []string) DateTime {
	parts, twelveHours, afternoon := py.Tuple{1900, 1, 1, 0, 0, 0, 0}, false, false
	var zone *Zone
	for i, letter := range pattern.SubexpNames() {
		text := strings.ToLower(strings.TrimSpace(found[i]))
		if letter == "" || text == "" {
			continue
		}
		switch n, _ := strconv.Atoi(text); letter {
		case "Y", "m", "d", "H", "M", "S":
			parts[strings.Index("YmdHMS", letter)] = n
		case "y":
			parts[0] = n + pick(n < 69, 2000, 1900)
		case "I":
			parts[3], twelveHours = n%12, true
		case "p":
			afternoon = text == "pm"
		case "b", "B":
			parts[1] = strings.Index(shortNames, text[:3])/4 + 1
		case "f":
			parts[6], _ = strconv.Atoi((text + "00000")[:6])
		case "z":
			offset, _ := strconv.Atoi((strings.ReplaceAll(text, ":", "") + "0000")[:5]) // Z reads as 0
			zone = newZone(time.Duration(offset/100*60+offset%100) * time.Minute)
		}
	}
	if twelveHours && afternoon {
		parts[3] = parts[3].(int) + 12
	}
	return DateTime{fromFields(parts), zone}
}
