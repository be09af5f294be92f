package translate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// templates has DuckDB's functions of one row, by name and number of arguments. See fill.
var templates = map[string]string{
	"abs/1": "F.abs($0)", "sign/1": "F.signum($0)", "sqrt/1": "F.sqrt($0)", "cbrt/1": "F.cbrt($0)", "exp/1": "F.exp($0)", "pow/2": "F.pow($*)",
	"sin/1": "F.sin($0)", "cos/1": "F.cos($0)", "tan/1": "F.tan($0)", "asin/1": "F.asin($0)", "acos/1": "F.acos($0)", "atan/1": "F.atan($0)",
	"atan2/2": "F.atan2($*)", "sinh/1": "F.sinh($0)", "cosh/1": "F.cosh($0)", "tanh/1": "F.tanh($0)", "degrees/1": "F.degrees($0)",
	"radians/1": "F.radians($0)", "pi/0": "F.pi()", "random/0": "F.rand()", "floor/1": "F.floor($0)", "ceil/1": "F.ceil($0)",
	"isnan/1": "F.when(#0.isNotNull(), F.isnan($0))", "xor/2": "#0.bitwiseXOR(?1)", "nullif/2": "F.nullif($*)",

	"lower/1": "F.lower($0)", "upper/1": "F.upper($0)", "strlen/1": "F.octet_length($0)", "bit_length/1": "F.bit_length($0)", "reverse/1": "F.reverse($0)",
	"trim/1": "F.trim($0)", "ltrim/1": "F.ltrim($0)", "rtrim/1": "F.rtrim($0)", "trim/2": "F.btrim($*)", "replace/3": "F.replace($*)",
	"lpad/3": "F.lpad($0, ?1, ?2)", "rpad/3": "F.rpad($0, ?1, ?2)", "strpos/2": "F.instr($0, ?1)", "ascii/1": "F.ascii($0)",
	"starts_with/2": "#0.startswith(?1)", "ends_with/2": "#0.endswith(?1)", "md5/1": "F.md5($0)", "sha1/1": "F.sha1($0)", "sha256/1": "F.sha2($0, 256)",

	"now/0": "F.current_timestamp()", "today/0": "F.current_date()", "year/1": "F.year($0)", "quarter/1": "F.quarter($0)", "month/1": "F.month($0)",
	"week/1": "F.weekofyear($0)", "day/1": "F.dayofmonth($0)", "dayofweek/1": "F.dayofweek($0) - 1", "isodow/1": "F.weekday($0) + 1",
	"dayofyear/1": "F.dayofyear($0)", "hour/1": "F.hour($0)", "minute/1": "F.minute($0)", "second/1": "F.second($0)", "last_day/1": "F.last_day($0)",
	"dayname/1": `F.date_format($0, "EEEE")`, "monthname/1": `F.date_format($0, "MMMM")`, "days_in_month/1": "F.dayofmonth(F.last_day($0))",
	"make_date/3": "F.make_date($*)", "to_timestamp/1": "F.timestamp_seconds($0)", "epoch_us/1": `F.unix_micros(#0.cast("timestamp"))`,
	"to_days/1": "F.make_dt_interval(days=#0)", "to_weeks/1": "F.make_dt_interval(days=#0 * 7)", "to_hours/1": "F.make_dt_interval(hours=#0)",
	"to_minutes/1": "F.make_dt_interval(mins=#0)", "to_seconds/1": "F.make_dt_interval(secs=#0)",
	"to_months/1": "F.make_ym_interval(months=#0)", "to_years/1": "F.make_ym_interval(years=#0)",

	"array_length/1": "F.size($0)", "list_reverse/1": "F.reverse($0)", "list_sort/1": "F.array_sort($0)", "list_reverse_sort/1": "F.sort_array($0, asc=False)",
	"list_min/1": "F.array_min($0)", "list_max/1": "F.array_max($0)", "array_to_string/2": "F.array_join($0, ?1)",
	"list_contains/2": "F.array_contains(F.array_compact($0), ?1)", "list_unique/1": "F.size(F.array_distinct(F.array_compact($0)))",
	"list_count/1": "F.size(F.array_compact($0))",
}

// operators are the functions that are other names for one.
var operators = map[string]string{"add": "+", "subtract": "-", "multiply": "*", "divide": "//", "mod": "%", "date_add": "+", "list_extract": "[]", "struct_extract": "[]", "list_slice": "[:]"}

// total are the functions that give NULL only for a NULL.
const total = `abs round floor ceil lower upper length trim year quarter month week day dayofweek isodow dayofyear hour minute second
	date_trunc date_part date_diff strftime substring left right epoch`

// use is a call of a function of one row.
type use struct {
	*translator
	name string
	args []value
	at   diag.Span
}

// canonical is the name under which the tables have a function.
func (t *translator) canonical(c *syntax.Call) string {
	name := fold(c.Name.Text)
	if f, ok := fn.Lookup(name); ok && !t.isSpark() && operators[name] == "" {
		return f.Name
	}
	return name
}

func (s scope) call(e *syntax.Call) value {
	if e.Over != nil || s.isAggregate(e) {
		return s.summary(e)
	}
	if slices.ContainsFunc(e.Args, isA[*syntax.Lambda]) {
		return s.higherOrder(e)
	}
	name, args := s.canonical(e), mapped(e.Args, s.expr)
	if op := operators[name]; op != "" && !s.isSpark() && len(args) == 2+strings.Count(op, ":") {
		return s.operate(op, args, e.Span)
	}
	v := s.infer(value{}, args, func(args []string) string {
		for i, name := range e.ArgNames {
			if name != "" {
				args[i] = s.dialect.Identifier(name) + " := " + args[i]
			}
		}
		return call(map[bool]string{true: name, false: syntax.QuoteName(name)}[s.isSpark() || name == "coalesce"])(args)
	})
	if v.constant != "" && v.is(table.Interval) && !s.isSpark() {
		return s.constant(v.constant, e.Span)
	}
	u := use{s.translator, name, args, e.Span}
	var made value
	switch {
	case name == "struct_pack" || name == "row" || name == "struct":
		made, v.spark = structOf(e, args), ""
	case slices.ContainsFunc(e.ArgNames, func(name string) bool { return name != "" }):
		refuse(e.Span, "named arguments in %s", name)
	case s.isSpark():
		made = u.sparkCall()
	case slices.Contains([]string{"coalesce", "ifnull", "greatest", "least", "list_value"}, name):
		made = s.choice(u)
	case name == "if" && len(args) == 3:
		results, _ := s.unify(args[1:], e.Span)
		made = value{code: "F"}.method("when", s.asBoolean(args[0]).code, results[0].operand(comparison)).method("otherwise", results[1].operand(comparison))
	default:
		made = u.translate()
	}
	if !v.typed {
		v.typ, v.typed = made.typ, made.typed
	}
	v.code, v.level, v.positive = made.code, made.level, made.positive
	v.notNull = made.notNull || slices.Contains(strings.Fields(total), name) && !slices.ContainsFunc(args, func(v value) bool { return !v.notNull })
	v.nonzero = name == "nullif" && len(args) == 2 && args[1].literal == "0"
	return v
}

func (s scope) choice(u use) value {
	args, known := s.unify(u.args, u.at)
	switch name := map[string]string{"ifnull": "coalesce", "list_value": "array"}[u.name]; {
	case name == "array":
		return fill("F.array($*)", args...)
	case len(args) == 1:
		return args[0]
	case name != "":
		u.name = name
	}
	known.notNull = slices.ContainsFunc(args, func(v value) bool { return v.notNull })
	return fill("F."+u.name+"($*)", args...).with(known)
}

func structOf(e *syntax.Call, args []value) value {
	fields := make([]string, len(args))
	for i, arg := range args {
		name := "col" + strconv.Itoa(i+1)
		if e.ArgNames != nil && e.ArgNames[i] != "" {
			name = e.ArgNames[i]
		} else if fold(e.Name.Text) != "row" && isA[*syntax.Column](e.Args[i]) {
			name = hintOf(e.Args[i])
		}
		fields[i] = arg.as(name)
	}
	return value{code: "F.struct(" + list(fields...) + ")"}
}

func (u use) key() string { return u.name + "/" + strconv.Itoa(len(u.args)) }

// translate writes one of DuckDB's functions.
func (u use) translate() value {
	if write := map[string]func(use) value{
		"round/1": use.round, "round/2": use.round, "trunc/1": use.trunc, "ln/1": use.logarithm, "log/1": use.logarithm, "log10/1": use.logarithm, "log2/1": use.logarithm,
		"length/1": use.length, "contains/2": use.contains, "substring/2": use.substring, "substring/3": use.substring, "left/2": use.end, "right/2": use.end,
		"split_part/3": use.splitPart, "repeat/2": use.repeat,
		"date_part/2": use.datePart, "date_trunc/2": use.dateTrunc, "date_diff/3": use.dateDiff, "epoch/1": use.epoch, "strftime/2": use.strftime,
	}[u.key()]; write != nil {
		return write(u)
	}
	template := templates[u.key()]
	switch {
	case u.name == "concat" && !slices.ContainsFunc(u.args, func(v value) bool { return v.is(table.List) }):
		return fill(`F.concat_ws("", $*)`, u.texts(u.args)...)
	case u.name == "concat_ws" && len(u.args) > 1:
		return value{code: "F.concat_ws(" + list(quote(u.word(0)), fill("$*", u.texts(u.args[1:])...).code) + ")"}
	case template == "":
		refuse(u.at, "the function %s", u.name)
	case slices.ContainsFunc(u.args, func(v value) bool { return v.is(table.Interval) }) && u.name != "nullif":
		refuse(u.at, "%s of an interval", u.name)
	case u.name == "array_to_string":
		u.args[0] = fill(`#0.cast("array<string>")`, u.args[0])
		u.word(1)
	}
	return fill(template, u.amongFloats(u.args)...)
}

func (u use) texts(args []value) []value {
	return mapped(args, func(v value) value { return u.asText(v, u.at) })
}

// word gives an argument that must be a constant text.
func (u use) word(i int) string {
	if arg := u.args[i]; arg.constant == "" || !arg.is(table.Varchar) || !arg.notNull {
		refuse(u.at, "%s with an argument %d that is not a constant text", u.name, i+1)
	}
	return u.evaluate(u.args[i].constant, u.at).String(0)
}

func (u use) round() value {
	v, places := u.args[0], int64(0)
	if len(u.args) > 1 {
		places = u.whole(u.args[1], "a number of places", u.at)
	}
	switch {
	case places == 0:
		return fill("F.round($0)", v)
	case v.isFloat() && places > 0 && places < 19:
		return roundFloat(v, places)
	case !v.typed:
		u.note("The tables were not given. F.round takes a double such as 1.005 by its digits, and rounds it up; DuckDB rounds it down.")
	}
	return fill("F.round($0, ?1)", v, number(places))
}

// roundFloat rounds as DuckDB does, by scaling. Spark goes by the shortest digits, and so makes 1.01 of 1.005 where DuckDB makes 1.0.
func roundFloat(v value, places int64) value {
	if places == 0 || places > 18 {
		return fill("F.round($0, ?1)", v, number(places))
	}
	scale := number(int64(math.Pow10(int(places))))
	return binary(fill("F.round($0)", binary(v, "*", scale)), "/", scale)
}

func (u use) trunc() value {
	return fill("F.when(#0 < 0, F.ceil($0)).otherwise(F.floor($0))", u.args...)
}

// logarithm keeps DuckDB's values where Spark gives NULL.
func (u use) logarithm() value {
	log := map[string]string{"ln": "F.log($0)", "log": "F.log10($0)", "log10": "F.log10($0)", "log2": "F.log2($0)"}[u.name]
	if !u.args[0].positive {
		log = `F.when(#0 == 0, float("-inf")).when(#0 < 0, float("nan")).otherwise(` + log + ")"
	}
	return fill(log, u.args...)
}

func (u use) length() value {
	return fill(map[bool]string{true: "F.size($0)", false: "F.length($0)"}[u.args[0].is(table.List)], u.args...).with(typed(table.BigInt))
}

func (u use) contains() value {
	return fill(map[bool]string{true: templates["list_contains/2"], false: "#0.contains(?1)"}[u.args[0].is(table.List)], u.args...)
}

func (u use) substring() value {
	if !u.args[1].positive || len(u.args) == 3 && !u.args[2].positive {
		refuse(u.at, "substring with a start or a length that may be below 1")
	}
	if len(u.args) == 2 {
		return fill("F.substr($*)", u.args...)
	}
	return fill("F.substring($0, ?1, ?2)", u.args...)
}

// end is left or right, which with a negative count give all but that many.
func (u use) end() value {
	if !u.args[1].positive {
		u.args[1] = fill("F.when(#1 < 0, F.length($0) + #1).otherwise(#1)", u.args...)
	}
	return fill("F."+u.name+"($*)", u.args...)
}

func (u use) splitPart() value {
	if u.word(1) == "" || u.whole(u.args[2], "a part's number", u.at) == 0 {
		refuse(u.at, "split_part with no separator or the part 0")
	}
	return fill("F.split_part($*)", u.args...)
}

func (u use) repeat() value {
	if u.args[0].is(table.List) {
		refuse(u.at, "repeat of a list")
	}
	return fill("F.repeat($0, ?1)", u.args...)
}
