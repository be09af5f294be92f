package sparkfn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file writes and reads times by Java's patterns, such as yyyy-MM-dd.

const usualPattern = "yyyy-MM-dd HH:mm:ss"

func patternRules() []Rule {
	return []Rule{
		{Names: "date_format", Params: "timestamp, string", Build: func(c *Call) Value { return c.writeTime(c.Args[0]) }},
		{Names: "from_unixtime", Params: "long, string?" + usualPattern, Build: func(c *Call) Value {
			v := c.writeTime(c.As(c.Args[0], timestamp))
			v.Type.Nullable = true
			return v
		}},
		{Names: "to_timestamp, try_to_timestamp", Params: "any, string?", Build: toTime(timestamp)},
		{Names: "to_date, try_to_date", Params: "any, string?", Build: toTime(date)},
		{Names: "unix_timestamp, to_unix_timestamp", Params: "any?current_timestamp(), string?" + usualPattern, Build: func(c *Call) Value {
			at := c.readTime(c.arg(0, c.sql(timestamp, "TIMESTAMP 'epoch'")), c.Legacy)
			if len(c.Args) == 0 {
				at = c.call("now")
			}
			return c.sql(long.OrNull(at.Type.Nullable || c.Legacy), "trunc(epoch(#1))", at)
		}},
	}
}

func toTime(result spark.Type) func(*Call) Value {
	return func(c *Call) Value {
		try := strings.HasPrefix(c.Name, "try_")
		if len(c.Args) == 1 {
			return c.Convert(c.Args[0], result, try).named("")
		}
		return c.As(c.readTime(c.Args[0], try || c.Legacy), result).named("")
	}
}

// timeField is a run of one letter in a pattern, or plain text.
type timeField struct {
	letters string
	duck    string // its code in strftime, if it has one
	shape   string // a regular expression for what it reads, if it can be read
	write   func(time.Time) string
}

func byLayout(layout string) func(time.Time) string {
	return func(at time.Time) string { return at.Format(layout) }
}

func byNumber(width int, of func(time.Time) int) func(time.Time) string {
	return func(at time.Time) string { return fmt.Sprintf("%0*d", width, of(at)) }
}

func quarterOf(at time.Time) int { return (int(at.Month()) + 2) / 3 }

const oneOrTwo, two = `\d\d?`, `\d\d`

var timeFields = []timeField{
	{"y", "%Y", `\d{1,4}`, byNumber(1, time.Time.Year)}, {"yy", "%y", two, byLayout("06")},
	{"yyy", "%Y", `\d{3,4}`, byNumber(3, time.Time.Year)}, {"yyyy", "%Y", `\d{4}`, byNumber(4, time.Time.Year)},
	{"M", "%-m", oneOrTwo, byLayout("1")}, {"MM", "%m", two, byLayout("01")}, {"MMM", "%b", `[a-z]{3}`, byLayout("Jan")}, {"MMMM", "%B", `[a-z]+`, byLayout("January")},
	{"d", "%-d", oneOrTwo, byLayout("2")}, {"dd", "%d", two, byLayout("02")},
	{"D", "%-j", "", byNumber(1, time.Time.YearDay)}, {"DD", "", "", byNumber(2, time.Time.YearDay)}, {"DDD", "%j", "", byNumber(3, time.Time.YearDay)},
	{"E", "%a", "", byLayout("Mon")}, {"EE", "%a", "", byLayout("Mon")}, {"EEE", "%a", "", byLayout("Mon")}, {"EEEE", "%A", "", byLayout("Monday")},
	{"Q", "", "", byNumber(1, quarterOf)}, {"QQ", "", "", byNumber(2, quarterOf)}, {"q", "", "", byNumber(1, quarterOf)},
	{"QQQ", "", "", func(at time.Time) string { return fmt.Sprint("Q", quarterOf(at)) }},
	{"H", "%-H", oneOrTwo, byNumber(1, time.Time.Hour)}, {"HH", "%H", two, byLayout("15")},
	{"h", "%-I", oneOrTwo, byLayout("3")}, {"hh", "%I", two, byLayout("03")}, {"a", "%p", `[ap]m`, byLayout("PM")},
	{"m", "%-M", oneOrTwo, byLayout("4")}, {"mm", "%M", two, byLayout("04")},
	{"s", "%-S", oneOrTwo, byLayout("5")}, {"ss", "%S", two, byLayout("05")},
	{"XXX", "", `Z|[-+]\d\d:\d\d`, byLayout("Z07:00")}, {"X", "", `Z|[-+]\d\d(?:\d\d)?`, byLayout("Z07")}, {"Z", "", `[-+]\d{4}`, byLayout("-0700")},
}

var patternPart = regexp.MustCompile(`(?s)'(?:[^']|'')*'|y+|M+|d+|D+|E+|Q+|q+|H+|h+|a+|m+|s+|S+|X+|Z+|.`)

// pattern reads the call's second argument. It reports false for NULL.
func (c *Call) pattern() (written string, fields []timeField, ok bool) {
	if written = usualPattern; len(c.Args) > 1 {
		given := c.fixed(1, "pattern")
		if given == nil {
			return "", nil, false
		}
		written = given.String(0)
	}
	const mostDigits = 9
	for _, part := range patternPart.FindAllString(written, -1) {
		at := slices.IndexFunc(timeFields, func(field timeField) bool { return field.letters == part })
		switch letter := part[0] | ' '; {
		case at >= 0:
			fields = append(fields, timeFields[at])
		case part[0] == 'S' && len(part) <= mostDigits:
			fields = append(fields, timeField{part, map[string]string{"SSS": "%g", "SSSSSS": "%f"}[part], fmt.Sprintf(`\d{1,%d}`, len(part)),
				func(at time.Time) string { return fmt.Sprintf("%09d", at.Nanosecond())[:len(part)] }})
		case strings.ContainsAny(part[:1], "YwWu"):
			c.Fail(spark.Upgrade.Errorf("INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", "Fail to recognize '%s' pattern in the DateTimeFormatter.", written).
				Hintf("Spark has no letters for weeks. The year is yyyy; for the week, use weekofyear."))
		case letter >= 'a' && letter <= 'z', len(part) == 1 && strings.ContainsAny(part, "[]{}#'"):
			c.unsupported("%s in the pattern of a time", part)
		default:
			if part[0] == '\'' {
				part = cmp.Or(strings.ReplaceAll(part[1:len(part)-1], "''", "'"), "'")
			}
			fields = append(fields, timeField{duck: strings.ReplaceAll(part, "%", "%%"), shape: regexp.QuoteMeta(part), write: func(time.Time) string { return part }})
		}
	}
	return written, fields, true
}

// duckPattern is the template that gives a function of DuckDB's the pattern in its own codes.
func duckPattern(function string, fields []timeField) string {
	var codes strings.Builder
	for _, field := range fields {
		if codes.WriteString(field.duck); field.duck == "" {
			return "!" + field.letters + " in the pattern of a time"
		}
	}
	return function + "(#1, " + syntax.QuoteString(codes.String()) + ")"
}

func (c *Call) writeTime(v Value) Value {
	written, fields, ok := c.pattern()
	if !ok {
		return c.null(text)
	}
	return c.kernel(text.OrNull(v.Type.Nullable), "date_format "+written, eachRow(text, func(args []*table.Column, row int) (string, bool, error) {
		var out strings.Builder
		for _, field := range fields {
			out.WriteString(field.write(time.UnixMicro(args[0].Ints()[row]).UTC()))
		}
		return out.String(), true, nil
	}), duckPattern("strftime", fields), v)
}

// readTime reads text by the call's pattern. A date or a timestamp needs no reading.
func (c *Call) readTime(v Value, try bool) Value {
	if v.Type.IsDatetime() {
		return c.As(v, timestamp)
	}
	written, fields, ok := c.pattern()
	if v = c.fit(v, "string", c.Name, 0); !ok {
		return c.null(timestamp)
	}
	expression, duck := "", duckPattern(map[bool]string{true: "try_"}[try]+"strptime", fields)
	for _, field := range fields {
		if expression += "(" + field.shape + ")"; field.shape == "" {
			c.unsupported("%s in the pattern of a time that is read", field.letters)
		}
		if field.letters == "yy" || strings.HasPrefix(field.letters, "S") || !strings.Contains(written, "y") {
			duck = "!Java's way of reading " + written
		}
	}
	shape, err := regexp.Compile("(?i)^" + expression + "$")
	if err != nil {
		c.unsupported("a pattern this long")
	}
	if try && duck[0] != '!' { // DuckDB reads more spellings
		duck = "CASE WHEN regexp_full_match(#1, " + syntax.QuoteString(expression) + ", 'i') THEN " + duck + " END"
	}
	return c.kernel(timestamp.OrNull(v.Type.Nullable || try), fmt.Sprint("to_timestamp ", try, written), eachRow(timestamp, func(args []*table.Column, row int) (int64, bool, error) {
		at, ok := timeOf(fields, shape.FindStringSubmatch(args[0].String(row)))
		if !ok && !try {
			return 0, false, spark.DateTime.Errorf("CANNOT_PARSE_TIMESTAMP", "Text '%.100s' could not be parsed.", args[0].String(row)).
				Hintf("It must have the form %s exactly. Use try_to_timestamp to get NULL.", written)
		}
		return at.UnixMicro(), ok, nil
	}), duck, v)
}

// timeOf puts together the parts of a text, which follow the whole match. It reports false if they are no time.
func timeOf(fields []timeField, match []string) (time.Time, bool) {
	if match == nil {
		return time.Time{}, false
	}
	parts, ahead := map[byte]int{'y': 1970, 'M': 1, 'd': 1}, 0
	for i, field := range fields {
		if field.letters == "" {
			continue
		}
		letter, written := field.letters[0], strings.ToUpper(match[i+1])
		n, _ := strconv.Atoi(written)
		switch {
		case field.letters == "yy":
			n += 2000
		case letter == 'S':
			n, _ = strconv.Atoi((written + "00000")[:6])
		case written == "PM":
			n = 12
		case letter == 'h' && (n < 1 || n > 12):
			return time.Time{}, false
		case letter == 'X' || letter == 'Z':
			n, _ = strconv.Atoi((strings.ReplaceAll(written, ":", "") + "0000")[:5])
			ahead = n/100*60 + n%100
		case strings.HasPrefix(field.letters, "MMM"):
			month, err := time.Parse(field.write(time.Time{}), written) // the zero time is in January, as a layout is
			if n = int(month.Month()); err != nil {
				return time.Time{}, false
			}
		}
		parts[letter] = n
	}
	hour, isGiven := parts['H']
	if !isGiven {
		hour = parts['h']%12 + parts['a']
	}
	at := time.Date(parts['y'], time.Month(parts['M']), parts['d'], hour, parts['m'], parts['s'], parts['S']*1000, time.UTC)
	isReal := int(at.Month()) == parts['M'] && at.Day() == parts['d'] && at.Hour() == hour && at.Minute() == parts['m']
	return at.Add(-time.Duration(ahead) * time.Minute), isReal
}
