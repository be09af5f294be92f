package sparkfn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

func dateRules() []Rule {
	return []Rule{
		{Names: "current_date, curdate", Build: func(c *Call) Value { return c.sql(date, "current_date").named("current_date()") }},
		simple("current_timestamp, now", "", timestamp, "now()"),
		simple("current_timezone", "", text, "'UTC'"),
		{Names: "date_add, dateadd", Params: "any, any, any?", Build: func(c *Call) Value {
			if len(c.Args) == 3 {
				return c.call("timestampadd", c.Args...)
			}
			return c.as("date_add").by(simple("date_add", "date, small", date, "#1 + #2"))
		}},
		simple("date_sub", "date, small", date, "#1 - #2"),
		{Names: "datediff, date_diff", Params: "any, any, any?", Build: func(c *Call) Value {
			if len(c.Args) == 3 {
				return c.call("timestampdiff", c.Args...)
			}
			return c.by(simple(c.Name, "date, date", integer, "#1 - #2"))
		}},
		{Names: "timestampadd", Params: "string, long, timestamp", Build: func(c *Call) Value {
			return c.strict(timestamp, "#3 + to_"+c.unit()+"s(CAST(#2 AS "+map[bool]string{true: "BIGINT", false: "INTEGER"}[strings.HasSuffix(c.unit(), "second")]+"))")
		}},
		{Names: "timestampdiff", Params: "string, timestamp, timestamp", Build: unitsBetween},
		{Names: "from_utc_timestamp, to_utc_timestamp", Params: "timestamp, string", Build: shiftZone},
		{Names: "to_char, to_varchar", Params: "any, string", Build: func(c *Call) Value {
			if !c.Args[0].Type.IsDatetime() {
				c.unsupported("%s of anything but a date or a timestamp", c.Name)
			}
			return c.call("date_format", c.Args...)
		}},
		simple("add_months", "date, int", date, "#1 + to_months(#2)"),
		simple("last_day", "date", date, "last_day(#1)"),
		{Names: "months_between", Params: "timestamp, timestamp, bool?true", Build: monthsBetween},
		{Names: "next_day", Params: "date, string", Build: nextDay},
		{Names: "date_trunc", Params: "string, timestamp", Build: func(c *Call) Value { return c.truncated(c.Args[1], c.fixed(0, "unit"), len(truncations)) }},
		{Names: "trunc", Params: "date, string", Build: func(c *Call) Value { return c.truncated(c.Args[0], c.fixed(1, "unit"), dateTruncations) }},
		{Names: "unix_date", Params: "any", Build: only(date, integer, "#1 - DATE '1970-01-01'")},
		simple("date_from_unix_date", "int", date, "DATE '1970-01-01' + #1"),
		{Names: "unix_seconds", Params: "any", Build: only(timestamp, long, "floor(epoch(#1))")},
		{Names: "unix_millis", Params: "any", Build: only(timestamp, long, "epoch_us(date_trunc('millisecond', #1)) // 1000")},
		{Names: "unix_micros", Params: "any", Build: only(timestamp, long, "epoch_us(#1)")},
		{Names: "timestamp_seconds", Params: "numeric", Build: func(c *Call) Value { return c.Convert(c.Args[0], timestamp, false).named("") }},
		simple("timestamp_millis", "integral", timestamp, "make_timestamp(#1 * 1000::BIGINT)"),
		simple("timestamp_micros", "integral", timestamp, "make_timestamp(#1::BIGINT)"),
		{Names: "make_date", Params: "int, int, int", Build: func(c *Call) Value { return c.ifReal(c.strict(date, "make_date(#1, #2, #3)"), "false") }},
		{Names: "make_timestamp", Params: "int, int, int, int, int, double", Build: func(c *Call) Value {
			v := c.strict(timestamp, "make_timestamp(#1, #2, #3, #4, #5, 0) + to_microseconds(CAST(#6 * 1000000 AS BIGINT))")
			return c.ifReal(v, "#4 NOT BETWEEN 0 AND 23 OR #5 NOT BETWEEN 0 AND 59 OR #6 NOT BETWEEN 0 AND 60")
		}},
		{Names: "make_dt_interval", Params: "int?0, int?0, int?0, double?0.000000", Build: func(c *Call) Value {
			return c.summed(dayTime, "to_days(#1)", "to_hours(#2)", "to_minutes(#3)", "to_microseconds(CAST(#4 * 1000000 AS BIGINT))")
		}},
		{Names: "make_interval", Params: "int?0, int?0, int?0, int?0, int?0, int?0, double?0.000000", Build: func(c *Call) Value {
			v := c.summed(dayTime, "to_years(#1)", "to_months(#2)", "to_weeks(#3)", "to_days(#4)", "to_hours(#5)", "to_minutes(#6)", "to_microseconds(CAST(#7 * 1000000 AS BIGINT))")
			v.calendar = true
			return v
		}},
		{Names: "make_ym_interval", Params: "int?0, int?0", Build: func(c *Call) Value {
			return c.summed(spark.Interval(spark.Year, spark.Month), "to_years(#1)", "to_months(#2)")
		}},
	}
}

// by binds the call by a rule for one of its forms.
func (c *Call) by(rule Rule) Value { return rule.Apply(c) }

// only builds a function of one argument that Spark does not cast.
func only(takes, result spark.Type, template string) func(*Call) Value {
	return func(c *Call) Value {
		if v := c.Args[0]; v.Type.Kind != takes.Kind && v.Type.Kind != table.Null {
			c.Mismatch("UNEXPECTED_INPUT_TYPE", c.Name+"("+v.Name+")",
				fmt.Sprintf(`The first parameter requires the "%s" type, however "%s" has the type "%s".`, takes.SQL(), v.Name, v.Type.SQL()), "Convert it first, with to_"+takes.String()+".")
		}
		c.Args[0] = c.As(c.Args[0], takes)
		return c.strict(result, template)
	}
}

// summed adds a term for each argument but those that are written as 0.
func (c *Call) summed(result spark.Type, terms ...string) Value {
	var given []string
	for i, arg := range c.Args {
		if !arg.literal || arg.Name != "0" {
			given = append(given, terms[i])
		}
	}
	return c.strict(result, cmp.Or(strings.Join(given, " + "), "to_days(0)"))
}

// ifReal guards a value made of a year, a month and a day, and of further parts that are wrong under a condition.
func (c *Call) ifReal(v Value, wrong string) Value {
	bad := c.sql(boolean, "CASE WHEN #2 NOT BETWEEN 1 AND 12 OR "+wrong+" THEN true ELSE #3 NOT BETWEEN 1 AND day(last_day(make_date(#1, #2, 1))) END", c.Args...)
	if c.Legacy {
		return c.sql(v.Type.OrNull(true), "CASE WHEN NOT #1 THEN #2 END", bad, v)
	}
	return c.unless(v, spark.DateTime.Errorf("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "A part of the date or the time is out of its range.").Hintf("Check the order: year, month, day."), "#1", bad)
}

var timeUnits = strings.Fields("year quarter month week day hour minute second millisecond microsecond")

func (c *Call) unit() string {
	given := c.fixed(0, "unit")
	if given == nil || !slices.Contains(timeUnits, strings.ToLower(given.String(0))) {
		c.Fail(spark.Parse.Errorf("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "The unit of `%s` is invalid: %s.", c.Name, c.Args[0].Name).Hintf("Write one of %s.", strings.Join(timeUnits, ", ")))
	}
	return strings.ToLower(given.String(0))
}

func unitsBetween(c *Call) Value {
	months, ok := map[string]int{"year": 12, "quarter": 3, "month": 1}[c.unit()]
	if !ok {
		return c.strict(long, "date_sub('"+c.unit()+"', #2, #3)")
	}
	// To Java the 29th of February is less than a month after the 31st of January. Counting every month as 32 days says the same.
	const month = 32 * table.MicrosPerDay
	return c.strict(long, fmt.Sprintf("(date_diff('month', #2, #3) * %d + epoch_us(#3 - date_trunc('month', #3)) - epoch_us(#2 - date_trunc('month', #2))) // %d", month, month*int64(months)))
}

func monthsBetween(c *Call) Value {
	const intoMonth = "floor(epoch(#%d - date_trunc('month', #%[1]d)))"
	v := c.strict(double, "date_diff('month', #2, #1) + CASE WHEN day(#1) = day(#2) OR #1::DATE = last_day(#1) AND #2::DATE = last_day(#2) THEN 0"+
		" ELSE ("+fmt.Sprintf(intoMonth, 1)+" - "+fmt.Sprintf(intoMonth, 2)+") / (31 * 86400) END")
	if len(c.Args) > 2 {
		if rounds := c.fixed(2, "roundOff"); rounds == nil {
			return c.null(double)
		} else if !rounds.Bools()[0] {
			return v
		}
	}
	return c.sql(v.Type, "floor(#1 * 1e8 + 0.5) / 1e8", v)
}

func nextDay(c *Call) Value {
	given := c.fixed(1, "day")
	for day := time.Sunday; given != nil && day <= time.Saturday; day++ {
		if name := day.String(); slices.ContainsFunc([]string{name, name[:2], name[:3]}, func(form string) bool { return strings.EqualFold(form, given.String(0)) }) {
			return c.strict(date.OrNull(true), fmt.Sprintf("#1 + CAST((%d - dayofweek(#1)) %% 7 + 1 AS INTEGER)", day+6))
		}
	}
	if given == nil || c.Legacy {
		return c.null(date)
	}
	return c.unless(c.null(date), spark.IllegalArgument.Errorf("ILLEGAL_DAY_OF_WEEK", "Illegal input for day of week: %s.", given.String(0)).Hintf("Write Mon, Tue and so on."), "#1 IS NOT NULL", c.Args[0])
}

// truncations lists the spellings of each unit, DuckDB's first. A date takes only the first few.
var truncations = []string{"year yyyy yy", "quarter", "month mon mm", "week", "day dd", "hour", "minute", "second", "millisecond", "microsecond"}

const dateTruncations = 4

func (c *Call) truncated(v Value, unit *table.Column, units int) Value {
	for _, spellings := range truncations[:units] {
		if words := strings.Fields(spellings); unit != nil && slices.Contains(words, strings.ToLower(unit.String(0))) {
			return c.sql(v.Type.OrNull(true), "date_trunc('"+words[0]+"', #1)", v)
		}
	}
	return c.null(v.Type)
}

// datePart is a part of a date or a time: the functions that give it, its spellings in extract, and how it is read.
type datePart struct{ functions, fields, param, template string }

var dateParts = []datePart{
	{"year", "year y years yr yrs", "date", "year(#1)"},
	{"", "yearofweek", "date", "isoyear(#1)"},
	{"quarter", "quarter qtr", "date", "quarter(#1)"},
	{"month", "month mon mons months", "date", "month(#1)"},
	{"weekofyear", "week w weeks", "date", "week(#1)"},
	{"day, dayofmonth", "day d days", "date", "day(#1)"},
	{"dayofweek", "dayofweek dow", "date", "dayofweek(#1) + 1"},
	{"", "dayofweek_iso dow_iso", "date", "isodow(#1)"},
	{"weekday", "", "date", "isodow(#1) - 1"},
	{"dayofyear", "doy", "date", "dayofyear(#1)"},
	{"hour", "hour h hours hr hrs", "timestamp", "hour(#1)"},
	{"minute", "minute m min mins minutes", "timestamp", "minute(#1)"},
	{"second", "second s sec seconds secs", "timestamp", "second(#1)"},
}

func datePartRules() []Rule {
	all := []Rule{
		simple("dayname", "date", text, "strftime(#1, '%a')"),
		simple("monthname", "date", text, "strftime(#1, '%b')"),
		{Names: "date_part", Params: "string, any", Build: extract},
		{Names: "extract, datepart", Params: "string, any", Build: func(c *Call) Value {
			return extract(c).named("%s(%s FROM %s)", c.Name, c.Args[0].Name, c.Args[1].Name)
		}},
	}
	for _, part := range dateParts {
		if part.functions != "" {
			all = append(all, Rule{Names: part.functions, Params: "any", Build: func(c *Call) Value { return c.part(part, c.Args[0]) }})
		}
	}
	return all
}

func (c *Call) part(part datePart, v Value) Value {
	if v.Type.Kind != table.Timestamp { // DuckDB takes any part of one
		v = c.fit(v, part.param, c.Name+"("+v.Name+")", 0)
	}
	return c.sql(integer.OrNull(v.Type.Nullable), part.template, v)
}

func extract(c *Call) Value {
	field, v := c.setting(0, "field"), c.Args[1]
	if field == nil {
		return c.null(double)
	}
	seconds := spark.Decimal(8, 6).OrNull(v.Type.Nullable)
	for _, part := range dateParts {
		fields := strings.Fields(part.fields)
		if !slices.Contains(fields, strings.ToLower(field.String(0))) {
			continue
		}
		if v.Type.Kind != table.Interval && fields[0] == "second" {
			return c.sql(seconds, "microsecond(#1) * 0.000001", c.fit(v, "timestamp", c.Name, 1))
		} else if v.Type.Kind != table.Interval {
			return c.part(part, v)
		}
		unit, isUnit := intervalUnits[strings.ToUpper(fields[0])]
		switch length := c.lengthOf(v); {
		case !isUnit || fields[0] == "week" || unit.unit < v.Type.From || unit.unit > v.Type.To:
		case unit.unit == spark.Second:
			return c.sql(seconds, "#1 % 60000000 * 0.000001", length)
		case unit.unit == spark.Year || unit.unit == spark.Day:
			return c.sql(integer.OrNull(v.Type.Nullable), fmt.Sprint("#1 // ", unit.size), length)
		default:
			return c.sql(spark.Of(table.TinyInt).OrNull(v.Type.Nullable), fmt.Sprint("#1 % ", (unit.unit-1).Size(), " // ", unit.size), length)
		}
	}
	c.Fail(spark.Analysis.Errorf("INVALID_EXTRACT_FIELD", "Cannot extract `%s` from \"%s\".", field.String(0), v.Name).Hintf("For the seconds since 1970, use unix_timestamp."))
	return v
}
