package fn

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// habits are functions of other dialects and of data frame libraries, with what DuckDB's SQL has instead.
var habits = []struct{ names, instead string }{
	{"nvl,isnull", "coalesce(value, fallback)"},
	{"nvl2", "CASE WHEN value IS NOT NULL THEN … ELSE … END"},
	{"zeroifnull", "coalesce(value, 0)"},
	{"iif,iff", "if(condition, a, b), or a CASE"},
	{"safe_divide,try_divide,div0", "a / nullif(b, 0)"},
	{"convert,to_number,to_varchar,str,int,float", "CAST(value AS type)"},
	{"getdate,getutcdate,sysdate,systimestamp,sysdatetime", "now()"},
	{"curdate", "current_date"},
	{"dateadd,adddate,timestampadd,timestamp_add", "value + INTERVAL 7 DAYS"},
	{"subdate,timestamp_sub", "value - INTERVAL 7 DAYS"},
	{"add_months", "value + INTERVAL 3 MONTHS"},
	{"timestampdiff,timestamp_diff,months_between", "date_diff('month', start, end), with the part that you want"},
	{"to_char,date_format,format_date,format_timestamp,datename", "strftime(value, '%Y-%m-%d')"},
	{"to_date,str_to_date,parse_date", "CAST(text AS DATE), or strptime(text, '%d/%m/%Y') for another form"},
	{"eomonth", "last_day(value)"},
	{"unix_timestamp", "epoch(value)"},
	{"from_unixtime", "to_timestamp(seconds)"},
	{"charindex,locate", "strpos(text, part)"},
	{"substring_index", "split_part(text, separator, n)"},
	{"regexp_like,rlike,regexp_contains", "regexp_matches(text, pattern)"},
	{"regexp_substr", "regexp_extract(text, pattern)"},
	{"rand", "random()"},
	{"average", "avg(value)"},
	{"stdev,std", "stddev_samp(value)"},
	{"percentile,percentile_approx,approx_percentile", "quantile_cont(value, 0.5)"},
	{"count_distinct,countdistinct,nunique", "count(DISTINCT value)"},
	{"collect_list", "list(value)"},
	{"collect_set", "list(DISTINCT value)"},
	{"explode", "unnest(list)"},
	{"size", "len(list)"},
	{"rownum", "row_number() OVER (ORDER BY …)"},
	{"shift", "lag(value) OVER (ORDER BY …)"},
	{"cumsum,csum,running_sum", "sum(value) OVER (ORDER BY … ROWS UNBOUNDED PRECEDING)"},
	{"ratio_to_report", "value / sum(value) OVER (…)"},
}

// Instead gives DuckDB's way to write another dialect's function, or "".
func Instead(name string) string {
	for _, habit := range habits {
		if listed(habit.names, strings.ToLower(name)) {
			return habit.instead
		}
	}
	return ""
}

// Unknown is the error for a name that Lookup does not find.
func Unknown(name string) error {
	if Lacks(name) {
		return unsupported("the function %s", name)
	}
	err := invalid("There is no function named %s.", name).Coded("unknown-function")
	if instead := Instead(name); instead != "" {
		return err.Hintf("In DuckDB's SQL, write %s.", instead)
	}
	return err.Suggest(name, Names())
}

// IsDatePart reports whether a word names a part of a date, as date_trunc takes it.
func IsDatePart(word string) bool {
	_, err := partNamed(word)
	return err == nil
}

// NoMatch is the error for a call whose arguments are of the wrong number or types.
func NoMatch(call Call) error {
	types := make([]string, len(call.Args))
	for i, arg := range call.Args {
		types[i] = strings.ReplaceAll(arg.Type.String(), table.Null.Type().String(), "NULL")
	}
	f, subject := call.Func, call.Func.Name
	if f.isOperator() {
		subject = "The operator " + subject
	}
	var err *diag.Error
	switch last := len(types) - 1; {
	case last < 0:
		err = invalid("%s needs an argument.", subject)
	case f.Usage == f.Name+"()":
		err = invalid("%s takes no arguments.", subject)
	case last == 0:
		err = invalid("%s cannot be used with one argument of the type %s.", subject, types[0])
	default:
		err = invalid("%s cannot be used with %s and %s.", subject, strings.Join(types[:last], ", "), types[last])
	}
	return err.Coded("no-matching-function").Hintf("%s", wayToCall(call))
}

// wayToCall guesses what a call that matches nothing was meant to do.
func wayToCall(call Call) string {
	f, given := call.Func, len(call.Args)
	has := func(kind table.Kind) bool {
		return slices.ContainsFunc(call.Args, func(arg Arg) bool { return arg.Type.Kind == kind })
	}
	switch bare := f.Usage == f.Name+"()"; {
	case bare && f.Class == Window:
		return "What to order by goes in the window: " + f.Usage + " OVER (ORDER BY …)."
	case bare, given == 0:
		return "Write " + f.Usage + "."
	case f.Name == "+" && given == 2 && call.Args[0].Type.Kind == kText && call.Args[1].Type.Kind == kText:
		return "Join texts with ||. To add numbers that are stored as text, CAST them."
	case f.Name == "count":
		return "To count different combinations, put them in parentheses: count(DISTINCT (a, b))."
	case f.Name == "date_sub" && has(kInterval):
		return "To go back in time, write value - INTERVAL 7 DAYS."
	case f.Name == "date_diff":
		return "Write date_diff('day', start, end), and a date as DATE '2024-01-31'."
	case f.isOperator():
		return "It is written " + f.Usage + ". CAST a value that has the wrong type."
	}
	return "It is written " + f.Usage + ". Check the number and order of the arguments, and CAST one that has the wrong type."
}

var textForms = map[table.Kind]string{
	kDate: "2024-01-31", kTime: "13:45:00", kStamp: "2024-01-31 13:45:00",
	kStampTZ: "2024-01-31 13:45:00+02", kInterval: "2 days 3 hours", kList: "[1, 2]", table.Struct: "{a: 1}",
}

// unreadable is the error for text that is no value of a type. Most such casts are ones that nobody wrote.
func unreadable(text string, to table.Type) error {
	err := invalid("The text %s cannot be read as %s.", excerpt(text), to).Coded("conversion")
	if form, ok := textForms[to.Kind]; ok {
		return err.Hintf("Write it like '%s', or use TRY_CAST to get NULL for such text.", form)
	}
	if to.Kind == kBool {
		return err.Hintf("As text it is 'true' or 'false'. Each side of AND and OR is a whole condition: x = 'a' OR x = 'b'.")
	}
	return err.Hintf("Write a number, or use TRY_CAST to get NULL for such text. Beside numbers, as in a CASE or in lag's default, text is read as a number even without a CAST.")
}

func inconvertible(from, to table.Type) error {
	err := invalid("A value of the type %s cannot be converted to %s.", from, to).Coded("conversion")
	switch {
	case from.Kind == kInterval && to.IsNumeric():
		return err.Hintf("epoch(interval) gives its seconds. In a frame, an interval needs RANGE: ROWS and GROUPS take a count.")
	case from.Kind == kStampTZ && to.Kind == kTime:
		return err.Hintf("Go by way of TIMESTAMP: value::TIMESTAMP::TIME.")
	}
	return err.Hintf("Give a value of the type %s here, or NULL.", to)
}

func incomparable(a, b table.Type) error {
	err := invalid("A value of the type %s cannot be compared with one of the type %s.", a, b).Coded("type-mismatch")
	if a.IsTemporal() && b.IsInteger() || a.IsInteger() && b.IsTemporal() {
		return err.Hintf("Write a date in quotes, '2024-01-31': without them it is a subtraction. To compare a year, use year(value).")
	}
	return err.Hintf("CAST one of them to the type of the other.")
}
