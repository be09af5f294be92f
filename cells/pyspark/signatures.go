package pyspark

import _ "embed"

// signatures declares the functions of pyspark.sql.functions that are one call in SQL.
//
//	a|b>c(…)   a and b are both SQL's c; without >, each is the SQL function of its own name
//	x          takes a Column or a column's name
//	x:n        also takes a number or another constant that is no string
//	x:v        takes a Column or a constant, so a string is text
//	x:c        takes only a constant
//	x:f        is a flag, written only if it is true
//	x:λ        takes a Python function of Columns
//	x=…        may be left out; what follows = is the SQL for it if a later argument is given
const signatures = `
	row_number|rank|dense_rank|percent_rank|cume_dist(); lag|lead(col, offset:c=1, default:c=);

	sum|avg|min|max|stddev|std|stddev_samp|stddev_pop|variance|var_samp|var_pop|skewness|kurtosis|product|median(col); mean>avg(col);
	collect_list|collect_set|array_agg|count_if|bool_and|bool_or|every|some|bit_and|bit_or|bit_xor|try_sum|try_avg|grouping(col);
	first|last(col, ignorenulls:f=); first_value|last_value|any_value(col, ignoreNulls:f=); max_by|min_by(col, ord); mode(col, deterministic:f=);
	corr|covar_pop|covar_samp(col1, col2); grouping_id(*cols); listagg|string_agg(col, delimiter:v=);
	regr_avgx|regr_avgy|regr_count|regr_intercept|regr_r2|regr_slope|regr_sxx|regr_sxy|regr_syy(y, x);
	approx_count_distinct|approxCountDistinct>approx_count_distinct(col, rsd:v=);
	percentile(col, percentage:v, frequency:v=); percentile_approx|approx_percentile(col, percentage:v, accuracy:v=);

	coalesce|greatest|least(*cols); isnull|isnotnull|isnan|typeof(col); ifnull|nvl|nullif|nanvl|equal_null(col1, col2); nvl2(col1, col2, col3);
	nullifzero|zeroifnull(col); monotonically_increasing_id|spark_partition_id|uuid(); rand|randn(seed:v=); hash|xxhash64(*cols); raise_error(errMsg:v);

	abs|sqrt|cbrt|exp|expm1|ln|log10|log2|log1p|sin|cos|tan|cot|sec|csc|asin|acos|atan|sinh|cosh|tanh|asinh|acosh|atanh(col);
	degrees|radians|sign|signum|rint|factorial|positive|bin|hex|bit_count(col); negative|negate>negative(col); e|pi();
	round|bround|ceil|ceiling|floor(col, scale:n=); pow|power>power(col1:n, col2:n); atan2|hypot(col1:n, col2:n); pmod(dividend:n, divisor:n);
	try_add|try_subtract|try_multiply|try_divide|try_mod(left, right); width_bucket(v, min, max, numBucket:n);
	shiftleft|shiftright|shiftrightunsigned(col, numBits:v); conv(col, fromBase:v, toBase:v);

	upper|lower|initcap|length|reverse|ascii|char|soundex|md5|sha|sha1|octet_length|bit_length(col); ucase|lcase|char_length|character_length(str);
	trim|ltrim|rtrim(col); btrim(str, trim=); concat(*cols); concat_ws(sep:v, *cols); format_string(format:v, *cols); printf(format, *cols);
	format_number(col, d:v); lpad|rpad(col, len:v, pad:v); repeat(col, n:n); substring(str, pos:n, len:n); substr(str, pos, len=); left|right(str, len);
	substring_index(str, delim:v, count:v); instr(str, substr:v); locate(substr:v, str, pos:v=); position(substr, str, start=); sha2(col, numBits:v);
	split(str, pattern:v, limit:n=); split_part(src, delimiter, partNum); replace(src, search, replace=); translate(srcCol, matching:v, replace:v);
	regexp_extract(str, pattern:v, idx:v); regexp_extract_all(str, regexp, idx:n=); regexp_replace(string, pattern:v, replacement:v);
	regexp_instr|regexp_like|regexp|rlike|regexp_count|regexp_substr(str, regexp); contains|levenshtein(left, right); startswith(str, prefix); endswith(str, suffix);
	overlay(src, replace, pos:n, len:n=); find_in_set(str, str_array); crc32(col); get_json_object(col, path:v); json_tuple(col, *fields:v);
	like|ilike(str, pattern); to_char|to_varchar|to_number|try_to_number(col, format);

	current_date|curdate|current_timezone|current_timestamp|now(); year|quarter|month|day|dayofmonth|dayofweek|dayofyear|weekday|weekofyear|hour|minute|second(col);
	dayname|monthname|unix_date|unix_seconds|unix_millis|unix_micros|timestamp_seconds|timestamp_millis|timestamp_micros(col); last_day(date);
	to_date|to_timestamp|try_to_date(col, format:v=); try_to_timestamp(col, format=); date_format(date, format:v); date_from_unix_date(days);
	unix_timestamp(timestamp=current_timestamp, format:v=); to_unix_timestamp(timestamp, format=); from_unixtime(timestamp, format:v=);
	datediff|date_diff(end, start); date_add|dateadd|date_sub(start, days:n); add_months(start, months:n); months_between(date1, date2, roundOff:v=);
	trunc(date, format:v); date_trunc(format:v, timestamp); next_day(date, dayOfWeek:v); date_part|datepart(field, source);
	make_date(year, month, day); make_timestamp(years, months, days, hours, mins, secs); from_utc_timestamp|to_utc_timestamp(timestamp, tz:v);
	make_dt_interval(days=0, hours=0, mins=0, secs=0); make_ym_interval(years=0, months=0);
	make_interval(years=0, months=0, weeks=0, days=0, hours=0, mins=0, secs=0);

	array|struct|named_struct|arrays_zip|stack(*cols); create_map>map(*cols);
	 size|array_size|cardinality|array_distinct|array_compact|array_min|array_max|flatten(col);
	explode|explode_outer|posexplode|posexplode_outer|inline|inline_outer(col); array_contains|array_position|array_append|array_prepend(col, value:v);
	array_remove(col, element:v); array_repeat(col, count:n); array_insert(arr, pos:n, value:v); array_join(col, delimiter:v, null_replacement:v=);
	array_union|array_intersect|array_except(col1, col2); arrays_overlap(a1, a2); sort_array(col, asc:v=); array_sort(col, comparator:λ=);
	element_at(col, extraction:v); try_element_at(col, extraction); get(col, index:n); slice(x, start:n, length:n); sequence(start, stop, step=);
	transform|filter|exists|forall(col, f:λ); aggregate|reduce(col, initialValue, merge:λ, finish:λ=); zip_with(left, right, f:λ)`

// sparkFunctions names all of pyspark.sql.functions. Those that are declared nowhere else are refused when called.
//
//go:embed spark_functions.txt
var sparkFunctions string
