package translate

import (
	"maps"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/syntax"
)

// sparkForms has those of Spark's functions that PySpark has under the same name. Each letter
// is an argument: c is a column, and k a constant. A last * repeats the one before it.
var sparkForms = map[string]string{
	"c": `abs sqrt cbrt exp ln log10 log2 floor ceil round bround signum sign sin cos tan asin acos atan degrees radians isnan isnull isnotnull lower upper length trim ltrim
		rtrim reverse initcap ascii md5 sha1 year quarter month weekofyear day dayofmonth dayofweek weekday dayofyear hour minute second last_day to_date
		to_timestamp unix_date unix_timestamp unix_seconds unix_millis unix_micros timestamp_seconds from_unixtime size array_sort sort_array array_distinct
		array_min array_max array_compact flatten explode`,
	"":    "current_date current_timestamp rand pi",
	"cc":  "pow power atan2 datediff date_diff date_add date_sub add_months months_between nullif nvl ifnull try_divide pmod left right array_union array_intersect array_except sequence",
	"ck":  "round bround date_format to_date to_timestamp unix_timestamp from_unixtime trunc split array_join array_contains element_at sort_array instr format_number",
	"kc":  "date_trunc",
	"ccc": "make_date replace split_part sequence",
	"ckk": "substring lpad rpad regexp_extract regexp_replace slice",
	"c*":  "coalesce greatest least concat array",
	"kc*": "concat_ws format_string",
}

// sparkCall writes one of Spark's own functions: by its name in F if that takes these arguments, and else as SQL.
func (u use) sparkCall() value {
	if strings.Contains(u.name, "vector") {
		refuse(u.at, "%s, which stands for pyspark.ml", u.name)
	}
	if u.name == "if" && len(u.args) == 3 {
		return fill("F.when(#0, ?1).otherwise(?2)", u.args...)
	}
	for _, form := range []string{"", "c", "cc", "ck", "kc", "ccc", "ckk", "c*", "kc*"} {
		kinds := strings.TrimSuffix(form, "*")
		if kinds != form {
			kinds += strings.Repeat("c", max(len(u.args)-len(kinds), 0))
		}
		if len(kinds) != len(u.args) || !slices.Contains(strings.Fields(sparkForms[form]), u.name) {
			continue
		}
		args := mapped(u.args, value.arg)
		for i, kind := range kinds {
			if kind == 'k' {
				args[i] = u.args[i].literal
			}
		}
		if !slices.Contains(args, "") {
			return value{code: "F." + call(u.name)(args)}
		}
	}
	texts := mapped(u.args, func(v value) string { return v.spark })
	if len(u.args) == 3 && slices.Contains(strings.Fields("timestampdiff timestampadd datediff date_diff dateadd date_add timediff"), u.name) {
		name := map[bool]string{true: "F.timestamp_add(", false: "F.timestamp_diff("}[strings.HasSuffix(u.name, "add")]
		return value{code: name + list(quote(u.word(0)), u.args[1].arg(), u.args[2].arg()) + ")"}
	}
	if !slices.Contains(texts, "") {
		return value{code: "F.expr(" + quote(call(syntax.Spark.Identifier(u.name))(texts)) + ")"}
	}
	return value{code: "F.call_function(" + list(quote(u.name), fill("$*", u.args...).code) + ")"}
}

// higherOrder writes one of Spark's functions that take a lambda.
func (s scope) higherOrder(e *syntax.Call) value {
	name := fold(e.Name.Text)
	if !s.isSpark() || !among("transform filter aggregate reduce exists forall zip_with array_sort", name) {
		refuse(e.Span, "%s with a lambda", name)
	}
	return value{code: "F." + call(name)(mapped(e.Args, func(arg syntax.Expr) string {
		lambda, ok := arg.(*syntax.Lambda)
		if !ok {
			return s.expr(arg).arg()
		}
		in := s
		in.params = map[string]value{}
		maps.Copy(in.params, s.params)
		names := mapped(lambda.Params, func(param syntax.Name) string {
			in.params[fold(param.Text)] = value{code: s.identifier(param.Text)}
			return in.params[fold(param.Text)].code
		})
		return "lambda " + list(names...) + ": " + in.expr(lambda.Body).code
	}))}
}
