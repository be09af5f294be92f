package load

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// A respelling rewrites a value in plain digits or in ISO form. It gives unreadable if it cannot.
type respelling func(value string) string

const unreadable = "?"

func (v values) respelled(respell respelling) values {
	return values{v.rows, func(row int) string {
		value := trim(v.at(row))
		if isMissing(value) {
			return ""
		}
		return respell(value)
	}}
}

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// currencyOf gives the currency sign in a value, if any.
func currencyOf(value string) string {
	for _, char := range value {
		switch char {
		case '$', '€', '£', '¥', '₹', '₽', '￥':
			return string(char)
		}
	}
	return ""
}

func cutMinus(value string) (body string, negative bool) {
	for _, sign := range [...][2]string{{"-", ""}, {"−", ""}, {"(", ")"}, {"", "-"}} {
		if len(value) > 1 && strings.HasPrefix(value, sign[0]) && strings.HasSuffix(value, sign[1]) {
			return value[len(sign[0]) : len(value)-len(sign[1])], true
		}
	}
	return value, false
}

// plainNumber respells numbers such as -1.234,50 or ($1,234.50). The only currency sign it takes is the given one.
func plainNumber(point, thousands, currency string) respelling {
	groupMarks := []string{thousands, " ", "\u00A0", "\u202F", "'", "’"}
	return func(value string) string {
		if strings.Contains(value, "\xEF\xBC") { // how full-width digits start
			value = width.Fold.String(value)
		}
		body, negative := cutMinus(value)
		if currency != "" {
			body = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(body, currency), currency), " \u00A0\u202F")
			if !negative {
				body, negative = cutMinus(body)
			}
		}
		plain := make([]byte, 0, 48)
		if negative {
			plain = append(plain, '-')
		} else if strings.HasPrefix(body, "+") {
			plain, body = append(plain, '+'), body[1:]
		}
		group, rest := cutDigits(body)
		plain = append(plain, group...)
		if i := slices.IndexFunc(groupMarks, func(mark string) bool { return strings.HasPrefix(rest, mark) }); i >= 0 {
			mark, ok := groupMarks[i], len(group) >= 1 && len(group) <= 3 && group[0] != '0'
			for ok && strings.HasPrefix(rest, mark) {
				before := len(group)
				group, rest = cutDigits(rest[len(mark):])
				plain = append(plain, group...)
				ok = len(group) == 3 || len(group) == 2 && before <= 2 && mark == "," && strings.HasPrefix(rest, mark) // 12,34,567 in India
			}
			if !ok {
				return unreadable
			}
		}
		if strings.HasPrefix(rest, point) {
			if group, rest = cutDigits(rest[1:]); group == "" {
				return unreadable
			}
			plain = append(append(plain, '.'), group...)
		}
		if group == "" || rest != "" && rest[0] != 'e' && rest[0] != 'E' {
			return unreadable
		}
		return string(append(plain, rest...))
	}
}

// fromPercent respells 12.5% as 0.125, which is how a spreadsheet holds it.
func fromPercent(plain respelling) respelling {
	return func(value string) string {
		body, marked := strings.CutSuffix(value, "%")
		number := plain(strings.TrimRight(body, " \u00A0\u202F"))
		if _, ok := parseNumeral(number); !ok || !marked {
			return unreadable
		}
		digits := strings.TrimLeft(number, "+-")
		whole, fraction, _ := strings.Cut(digits, ".")
		whole = strings.Repeat("0", max(0, 3-len(whole))) + whole
		return number[:len(number)-len(digits)] + whole[:len(whole)-2] + "." + whole[len(whole)-2:] + fraction
	}
}

// writtenDate is the three parts of a date in their written order, and what follows them.
type writtenDate struct {
	parts [3]string
	mark  byte // after the first part
	clock string
}

func cutDate(value string) (d writtenDate, ok bool) {
	rest := value
	for i := range d.parts {
		if d.parts[i], rest = cutDigits(rest); d.parts[i] == "" {
			end := 0
			for end < len(rest) && rest[end]|0x20-'a' < 26 {
				end++
			}
			d.parts[i], rest = rest[:end], rest[end:]
		}
		if d.parts[i] == "" {
			return d, false
		}
		if i == 2 {
			break
		}
		after := strings.TrimLeft(rest, "/-., ")
		gap := rest[:len(rest)-len(after)]
		if gap == "" || len(gap) > 2 {
			return d, false
		}
		if i == 0 {
			d.mark = gap[0]
		} else if d.isNumeric() && (gap[0] != d.mark || d.mark == ' ' || d.mark == ',') {
			return d, false
		}
		rest = after
	}
	d.clock = rest
	return d, true
}

func (d writtenDate) isNumeric() bool { return isDigit(d.parts[0][0]) && isDigit(d.parts[1][0]) }

func (d writtenDate) startsWithYear() bool { return len(d.parts[0]) == 4 && isDigit(d.parts[0][0]) }

func (d writtenDate) hasShortYear() bool { return !d.startsWithYear() && len(d.parts[2]) == 2 }

// isoDate respells dates such as 2/23/2024 1:05 PM, 23 Feb 2024 or 2024/02/23.
// The order applies only to those that start with two numbers and end with the year.
func isoDate(order DateOrder) respelling {
	return func(value string) string {
		if strings.Contains(value, "年") {
			value = strings.NewReplacer("年", "-", "月", "-", "日", "").Replace(value)
		}
		d, ok := cutDate(value)
		if !ok {
			return unreadable
		}
		day, month, year := d.parts[0], d.parts[1], d.parts[2]
		switch {
		case d.startsWithYear():
			year, day = day, year
		case !isDigit(day[0]) || d.isNumeric() && order == MonthFirst:
			day, month = month, day
		}
		version := d.mark == '.' && len(d.parts[2]) < 4 && len(day)+len(month) < 4 // 1.2.10, 2024.1.5
		if d.isNumeric() && (version || d.mark == '-' && d.hasShortYear()) {       // 10-11-12 is as likely a bank's code
			return unreadable
		}
		if d.hasShortYear() {
			century := "20"
			if year >= "69" { // as POSIX has it
				century = "19"
			}
			year = century + year
		}
		return year + "-" + twoDigits(monthNumber(month)) + "-" + twoDigits(day) + isoClock(d.clock)
	}
}

func twoDigits(number string) string {
	if len(number) == 1 {
		return "0" + number
	}
	return number
}

// monthNumber turns an English month, or its first three letters or more, into digits.
func monthNumber(month string) string {
	for m := time.January; m <= time.December && len(month) >= 3; m++ {
		if name := m.String(); len(month) <= len(name) && strings.EqualFold(name[:len(month)], month) {
			return strconv.Itoa(int(m))
		}
	}
	return month
}

// isoClock respells what follows a date, such as ", 1:05 PM".
func isoClock(clock string) string {
	if clock == "" {
		return ""
	}
	hour, rest := cutDigits(strings.TrimLeft(clock, ", T"))
	if half := strings.ToUpper(rest[max(0, len(rest)-2):]); half == "AM" || half == "PM" {
		h, _ := strconv.Atoi(hour)
		if h < 1 || h > 12 {
			return unreadable
		}
		if h %= 12; half == "PM" {
			h += 12
		}
		hour, rest = strconv.Itoa(h), strings.TrimRight(rest[:len(rest)-2], " \u202F")
	}
	return " " + twoDigits(hour) + rest
}
