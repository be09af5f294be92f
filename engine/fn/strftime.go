package fn

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/table"
)

func dateTextFuncs() []*Func {
	return []*Func{
		define("strftime", "strftime(value, format)", "A date or timestamp as text. The format has codes such as %Y, %m, %d, %H, %M, %S, %a and %b; %-d drops the leading zero.",
			"strftime(DATE '2024-02-09', '%a %-d %b %Y')", forKinds(momentKinds, func(k table.Kind) signatures {
				return eitherOrder(k, kText, kText, formatMoments)
			})),
		define("strptime", "strptime(text, format)", "Reads a timestamp by a format of strftime's codes, or by the first of a list of formats that fits.",
			"strptime('09/02/2024', '%d/%m/%Y')", scanning(false)),
		define("try_strptime", "try_strptime(text, format)", "Like strptime, but NULL where the text does not fit.", "try_strptime('soon', '%d/%m/%Y')", scanning(true)),
	}
}

// timeCode is one % code of a format: a number of some digits, or else a name.
type timeCode struct {
	digits      int
	least, most int64
	number      func(t time.Time) int
	names       []string // numbered from least
}

func dayNames(length int) []string {
	return shortened("Sunday Monday Tuesday Wednesday Thursday Friday Saturday", length)
}

func monthNames(length int) []string {
	return shortened("January February March April May June July August September October November December", length)
}

func shortened(words string, length int) []string {
	names := strings.Fields(words)
	for i, name := range names {
		names[i] = name[:min(length, len(name))]
	}
	return names
}

func monthNumber(t time.Time) int   { return int(t.Month()) }
func weekdayNumber(t time.Time) int { return int(t.Weekday()) }

var timeCodes = map[byte]timeCode{
	'Y': {digits: 4, most: 9999, number: time.Time.Year},
	'G': {digits: 4, most: 9999, number: isoYear},
	'y': {digits: 2, most: 99, number: func(t time.Time) int { return max(t.Year(), -t.Year()) % 100 }},
	'm': {digits: 2, least: 1, most: 12, number: monthNumber},
	'd': {digits: 2, least: 1, most: 31, number: time.Time.Day},
	'j': {digits: 3, least: 1, most: 366, number: time.Time.YearDay},
	'H': {digits: 2, most: 23, number: time.Time.Hour},
	'I': {digits: 2, least: 1, most: 12, number: func(t time.Time) int { return (t.Hour()+11)%12 + 1 }},
	'M': {digits: 2, most: 59, number: time.Time.Minute},
	'S': {digits: 2, most: 59, number: time.Time.Second},
	'g': {digits: 3, most: 999, number: func(t time.Time) int { return t.Nanosecond() / 1e6 }},
	'f': {digits: 6, most: 999_999, number: func(t time.Time) int { return t.Nanosecond() / 1e3 }},
	'n': {digits: 9, most: 999_999_999, number: time.Time.Nanosecond},
	'w': {digits: 1, most: 6, number: weekdayNumber},
	'u': {digits: 1, least: 1, most: 7, number: isoWeekday},
	'V': {digits: 2, least: 1, most: 53, number: isoWeek},
	'U': {digits: 2, most: 53, number: func(t time.Time) int { return (t.YearDay() + 6 - weekdayNumber(t)) / 7 }},
	'W': {digits: 2, most: 53, number: func(t time.Time) int { return (t.YearDay() + 7 - isoWeekday(t)) / 7 }},
	'a': {names: dayNames(3), number: weekdayNumber},
	'A': {names: dayNames(9), number: weekdayNumber},
	'b': {names: monthNames(3), least: 1, number: monthNumber},
	'B': {names: monthNames(9), least: 1, number: monthNumber},
	'p': {names: []string{"AM", "PM"}, number: func(t time.Time) int { return t.Hour() / 12 }},
	'z': {names: []string{"+00"}, number: func(time.Time) int { return 0 }},
	'Z': {names: []string{"UTC"}, number: func(time.Time) int { return 0 }},
}

// timeToken is text to copy, and then a code, unless its letter is 0.
type timeToken struct {
	before   string
	letter   byte
	unpadded bool
	timeCode
}

func parseTimeFormat(format string) ([]timeToken, error) {
	shorthands := strings.NewReplacer("%%", "%%", "%c", "%Y-%m-%d %H:%M:%S", "%x", "%Y-%m-%d", "%X", "%H:%M:%S", "%T", "%H:%M:%S", "%h", "%b")
	if format == "" {
		return nil, invalid("The format of a date cannot be empty.")
	}
	var tokens []timeToken
	for rest := cursor(shorthands.Replace(format)); rest != ""; {
		token := timeToken{before: rest.all(func(b byte) bool { return b != '%' })}
		if rest.eat("%%") {
			token.before += "%"
		} else if rest.eat("%") {
			token.unpadded = rest.eat("-")
			token.letter = (string(rest) + "\x00")[0]
			token.timeCode = timeCodes[token.letter]
			if token.number == nil || token.unpadded && strings.IndexByte("dmyHIMSj", token.letter) < 0 {
				return nil, invalid("The format %s has a %% that starts no known code.", excerpt(format)).
					Hintf("The usual codes are %%Y, %%m, %%d, %%H, %%M and %%S.")
			}
			rest = rest[1:]
		}
		tokens = append(tokens, token)
	}
	return tokens, nil
}

func formatMoments(in batch) (*table.Column, error) {
	readsClock := func(token timeToken) bool { return strings.IndexByte("HIMSgfnp", token.letter) >= 0 }
	tokens, _ := parseTimeFormat(in.args[1].Text().At(0))
	return body(formatEach).byDayIf(in.args[0].Type().Kind == kDate || !slices.ContainsFunc(tokens, readsClock), 0)(in)
}

func formatEach(in batch) (*table.Column, error) {
	parse, at, formats := remembering(parseTimeFormat), momentsOf(in.args[0]), in.args[1].Text()
	zoned := in.args[0].Type().Kind == kStampTZ
	return eachText(in, func(out []byte, i int) ([]byte, error) {
		tokens, err := parse(formats.At(i))
		m := at(i)
		if err != nil || !m.finite() {
			return in.args[0].Append(out, i), err
		}
		t := table.Midnight(m.days).Add(time.Duration(m.clock) * time.Microsecond)
		for _, token := range tokens {
			if out = append(out, token.before...); token.letter != 0 && (token.letter != 'Z' || zoned) {
				out = token.append(out, int64(token.number(t)))
			}
		}
		return out, nil
	})
}

func (token timeToken) append(out []byte, n int64) []byte {
	if token.names != nil {
		return append(out, token.names[n-token.least]...)
	}
	digits := strconv.AppendInt(make([]byte, 0, 20), n, 10)
	for i := len(digits); i < token.digits && n >= 0 && !token.unpadded; i++ {
		out = append(out, '0')
	}
	return append(out, digits...)
}

func scanning(try bool) signatures {
	rule := func(call Call, args []table.Type) (Bound, error) {
		if call.Args[1].isNull() {
			return always(table.Nulls(kStamp.Type(), 1)).bound(kStamp.Type(), args...), nil
		}
		formats, result, err := scanFormats(call)
		return lift1(func(text string) (int64, error) {
			for _, tokens := range formats {
				if stamp, ok := scanMoment(text, tokens); ok {
					return stamp, nil
				}
			}
			if try {
				return 0, errNull
			}
			return 0, invalid("The text %s does not fit the format %s.", excerpt(text), excerpt(call.Args[1].Const.String(0))).
				Coded("conversion").Hintf("Use try_strptime to get NULL for such text.")
		}).bound(result.Type(), args...), err
	}
	return slices.Concat(takes(kText, kText).by(rule), takes(kText, kList).by(rule))
}

// scanFormats parses the formats of a call, and gives the kind that they read.
func scanFormats(call Call) (formats [][]timeToken, result table.Kind, err error) {
	written, result := call.Args[1].Const, kStamp
	if written == nil {
		return nil, result, invalid("The format of %s must be a constant.", call.Func.Name)
	}
	if written.Type().Kind == kList {
		lists := written.Lists()
		written = lists.Items.Slice(int(lists.Extents[0].Lo), int(lists.Extents[0].Hi))
	}
	for i := range written.Len() {
		tokens, err := parseTimeFormat(written.String(i))
		if err != nil {
			return nil, result, err
		}
		for _, token := range tokens {
			if strings.IndexByte("GVUWnZ", token.letter) >= 0 {
				return nil, result, unsupported("the code %%%c in %s", token.letter, call.Func.Name)
			}
			if token.letter == 'z' {
				result = kStampTZ
			}
		}
		formats = append(formats, tokens)
	}
	return formats, result, nil
}

// scannedFields holds what each code read, by its letter.
type scannedFields [128]int64

func scanMoment(text string, tokens []timeToken) (int64, bool) {
	fields := scannedFields{'Y': 1900, 'm': 1, 'd': 1, 'p': -1}
	if days, ok := specialDate(text); ok {
		return stampAt(days, 0)
	}
	rest := cursor(strings.TrimLeft(text, asciiSpaces))
	for _, token := range tokens {
		if !rest.literal(token.before) {
			return 0, false
		}
		if token.letter != 0 {
			n, ok := token.scan(&rest)
			if !ok {
				return 0, false
			}
			fields.set(token.letter, n)
		}
	}
	stamp, ok := fields.stamp()
	return stamp, ok && strings.Trim(string(rest), asciiSpaces) == ""
}

// literal reads a format's own text, in which a run of spaces matches any run of spaces.
func (c *cursor) literal(text string) bool {
	for want := cursor(text); want != ""; {
		if want.all(isSpace) != "" {
			if c.all(isSpace) == "" {
				return false
			}
			continue
		}
		if *c == "" || (*c)[0] != want[0] {
			return false
		}
		*c, want = (*c)[1:], want[1:]
	}
	return true
}

func (token timeToken) scan(c *cursor) (int64, bool) {
	if token.letter == 'z' {
		return c.offset()
	}
	if token.names != nil {
		at := slices.IndexFunc(token.names, c.eat)
		return token.least + int64(at), at >= 0
	}
	before := len(*c)
	n, ok := c.number(token.digits)
	if token.letter == 'f' || token.letter == 'g' { // a fraction, so it is padded on the right
		n *= int64(table.Pow10(token.digits - before + len(*c)).Lo)
	}
	return n, ok && n >= token.least && n <= token.most
}

func (f *scannedFields) set(letter byte, n int64) {
	const firstOf1900s = 69
	switch letter {
	case 'y':
		f['Y'] = 1900 + n + 100*oneIf(n < firstOf1900s)
	case 'b', 'B':
		f['m'] = n
	case 'I':
		f['H'] = n
	case 'g':
		f['f'] = n * 1000
	default:
		f[letter] = n
	}
}

func (f *scannedFields) stamp() (int64, bool) {
	days, ok := dateFrom(f['Y'], f['m'], f['d'])
	if f['j'] > 0 {
		days = daysFrom(f['Y'], 1, f['j'])
	}
	hour := f['H']
	if f['p'] >= 0 {
		hour, ok = hour%12+12*f['p'], ok && hour <= 12
	}
	stamp, inRange := stampAt(days, ((hour*60+f['M'])*60+f['S'])*table.MicrosPerSecond+f['f']-f['z'])
	return stamp, ok && inRange
}
