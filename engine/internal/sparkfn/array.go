package sparkfn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

func arrayRules() []Rule {
	return []Rule{
		{Names: "size, cardinality, array_size", Params: "array", Build: func(c *Call) Value {
			if list := c.Args[0].anyOrder(); !c.Legacy || c.Name == "array_size" {
				return c.sql(integer.OrNull(list.Type.Nullable), "len(#1)", list)
			}
			return c.sql(integer, "coalesce(len(#1), -1)", c.Args[0].anyOrder())
		}},
		{Names: "element_at, try_element_at", Params: "map, any", Build: elementOrValue},
		{Names: "get", Params: "array, int", Build: func(c *Call) Value { return c.lenient().subscript(c.Args[0], c.Args[1]).named("") }},
		{Names: "slice", Params: "array, int, int", Build: slice},
		{Names: "sequence", Params: "any, any, any?", Build: sequence},
		{Names: "sort_array", Params: "array, bool?true", Build: func(c *Call) Value {
			if ascending := c.setting(1, "ascendingOrder"); ascending != nil && !ascending.Bools()[0] {
				return c.sorted(c.Args[0].anyOrder(), "DESC", "LAST")
			}
			return c.sorted(c.Args[0].anyOrder(), "ASC", "FIRST")
		}},
		{Names: "array_sort", Params: "array, lambda?", Build: func(c *Call) Value {
			if len(c.Args) > 1 {
				return sortedBy(c)
			}
			const comparator = "lambdafunction((IF(((@ IS NULL) AND (@ IS NULL)), 0, (IF((@ IS NULL), 1, (IF((@ IS NULL), -1, (IF((@ < @), -1, (IF((@ > @), 1, 0)))))))))), @, @)"
			return c.sorted(c.Args[0].anyOrder(), "ASC", "LAST").named("array_sort(%s, %s)", c.Args[0].Name, strings.ReplaceAll(comparator, "@", variableName))
		}},
		{Names: "array_min, array_max", Params: "array", Build: func(c *Call) Value {
			return c.extremeItem(c.Args[0].anyOrder(), strings.TrimPrefix(c.Name, "array_"))
		}},
		{Names: "array_contains", Params: "array, any", Build: func(c *Call) Value {
			list, value := c.withItem(c.Args[0].anyOrder(), false)
			if !list.Type.Item().Nullable {
				return c.sql(boolean.OrNull(anyNullable(list, value)), "list_contains(#1, #2)", list, value)
			}
			return c.sql(boolean.OrNull(true), "CASE WHEN list_contains(#1, #2) OR list_count(#1) = len(#1) THEN list_contains(#1, #2) END", list, value)
		}},
		{Names: "array_position", Params: "array, any", Build: func(c *Call) Value {
			list, value := c.withItem(c.Args[0], false)
			return c.whereKnown(c.sql(long, "coalesce(list_position(#1, #2), 0)", list, value), list, value)
		}},
		{Names: "array_remove", Params: "array, any", Build: func(c *Call) Value {
			list, value := c.withItem(c.Args[0], false)
			return c.whereKnown(c.sql(list.Type, "list_filter(#1, lambda $item: $item IS DISTINCT FROM #2)", list, value), value)
		}},
		{Names: "array_append, array_prepend", Params: "array, any", Build: func(c *Call) Value {
			list, value := c.withItem(c.Args[0], true)
			template := map[string]string{"array_append": "#1 || [#2]", "array_prepend": "[#2] || #1"}[c.Name]
			return c.sql(spark.Array(list.Type.Item().OrNull(true)).OrNull(list.Type.Nullable), template, list, value)
		}},
		{Names: "array_insert", Params: "array, small, any", Build: insertItem},
		{Names: "array_compact", Params: "array", Build: func(c *Call) Value {
			return c.strict(spark.Array(c.Args[0].Type.Item().NotNull()), "list_filter(#1, lambda $item: $item IS NOT NULL)")
		}},
		{Names: "array_distinct", Params: "array", Build: func(c *Call) Value { return c.distinctItems(c.Args[0]) }},
		{Names: "array_union", Params: "array, array", Build: func(c *Call) Value { return c.distinctItems(c.call("concat", c.alike()...)) }},
		{Names: "array_intersect, array_except", Params: "array, array", Build: sift},
		{Names: "arrays_overlap", Params: "array, array", Build: func(c *Call) Value {
			both := c.alike()
			if !both[0].Type.Item().Nullable && !both[1].Type.Item().Nullable {
				return c.sql(boolean.OrNull(anyNullable(both...)), "list_has_any(#1, #2)", both...)
			}
			return c.sql(boolean.OrNull(true), "CASE WHEN list_has_any(#1, #2) OR len(#1) * len(#2) = list_count(#1) * list_count(#2) THEN list_has_any(#1, #2) END", both...)
		}},
		{Names: "array_join", Params: "array, string, string?", Build: func(c *Call) Value {
			list := c.As(c.Args[0], spark.Array(text.OrNull(true)))
			if len(c.Args) > 2 {
				list = c.sql(list.Type, "list_transform(#1, lambda $item: coalesce($item, #2))", list, c.Args[2])
			}
			return c.whereKnown(c.joinItems(list, c.Args[1]), c.Args...)
		}},
		{Names: "flatten", Params: "array", Build: func(c *Call) Value {
			inner := c.Args[0].Type.Item()
			if inner.Kind != table.List {
				c.fit(c.Args[0], "int", "flatten("+c.Args[0].Name+")", 0)
			}
			if inner.Nullable {
				return c.strict(inner, "CASE WHEN list_count(#1) = len(#1) THEN flatten(#1) END")
			}
			return c.strict(inner, "flatten(#1)")
		}},
		{Names: "arrays_zip", Params: "array, array*", Build: func(c *Call) Value {
			fields := make([]string, len(c.Args))
			for i, arg := range c.Args {
				fields[i] = cmp.Or(arg.Label, fmt.Sprint(i))
			}
			return c.zipped(fields, c.Args)
		}},
		{Names: "array_repeat", Params: "any, int", Build: func(c *Call) Value {
			return c.sql(spark.Array(c.Args[0].Type).OrNull(c.Args[1].Type.Nullable), "repeat([#1], #2)", c.Firm(c.Args[0]), c.atLeast(c.Args[1], 0))
		}},
	}
}

// lenient is the call with ANSI mode off.
func (c *Call) lenient() *Call {
	off := *c
	off.Legacy = true
	return &off
}

// whereKnown makes a value NULL wherever one of some others is.
func (c *Call) whereKnown(v Value, others ...Value) Value {
	if known := c.known(others...); known != nil {
		return c.sql(v.Type.OrNull(true), "CASE WHEN #1 THEN #2 END", *known, v)
	}
	return v
}

// atLeast raises a whole number to a floor.
func (c *Call) atLeast(v Value, floor int64) Value {
	if known := c.constant(v); known != nil {
		return c.whole(max(known.Ints()[0], floor))
	}
	return c.sql(v.Type, "CASE WHEN #1 < #2 THEN #2 ELSE #1 END", v, c.whole(floor))
}

// joinItems joins the texts that are not NULL. Where there are none, DuckDB gives NULL.
func (c *Call) joinItems(list, separator Value) Value {
	duck := "coalesce(array_to_string(#1, #2), '')"
	if separator.Expr.Value == nil {
		duck = "!a separator that is not a constant"
	}
	return c.kernel(text, "join", eachRow(text, func(args []*table.Column, row int) (string, bool, error) {
		var parts []string
		for lists, item := args[0].Lists(), args[0].Lists().Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
			if !lists.Items.IsNull(int(item)) {
				parts = append(parts, lists.Items.String(int(item)))
			}
		}
		return strings.Join(parts, args[1].String(row)), true, nil
	}), duck, list, separator)
}

func (c *Call) refuseItems(a, b spark.Type) {
	c.Mismatch("ARRAY_FUNCTION_DIFF_TYPES", c.Name+"("+names(c.Args)+")", fmt.Sprintf(`the items and the value should have one type, but they are "%s" and "%s".`, a.SQL(), b.SQL()), "Cast the value to the type of the items.")
}

// withItem casts an array and the call's second argument so that the one could hold the other.
func (c *Call) withItem(list Value, takesNull bool) (_, value Value) {
	item, value := list.Type.Item(), c.Args[1]
	if value.Type.Kind == table.Null && !takesNull {
		c.Mismatch("NULL_TYPE", c.Name+"("+names(c.Args)+")", "Null typed values cannot be used as arguments of `"+c.Name+"`.", "To look for a NULL, write exists(items, x -> x IS NULL).")
	}
	common, ok := widerType(item, value.Type, c.Legacy)
	if !ok || mixesText(item, value.Type) {
		c.refuseItems(item, value.Type)
	}
	return c.As(list, spark.Array(common.NotNull().OrNull(item.Nullable))), c.As(value, common)
}

func mixesText(a, b spark.Type) bool {
	return (a.Kind == table.Varchar) != (b.Kind == table.Varchar) && a.Kind != table.Null && b.Kind != table.Null
}

// alike casts the call's two arrays to one type.
func (c *Call) alike() []Value {
	a, b := c.Args[0], c.Args[1]
	common, ok := widerType(a.Type.Item(), b.Type.Item(), c.Legacy)
	if !ok || mixesText(a.Type.Item(), b.Type.Item()) {
		c.Mismatch("BINARY_ARRAY_DIFF_TYPES", c.Name+"("+names(c.Args)+")", "the two arrays should have one type of item.", "Cast one of them.")
	}
	return []Value{c.As(a, spark.Array(common.NotNull().OrNull(a.Type.Item().Nullable))), c.As(b, spark.Array(common.NotNull().OrNull(b.Type.Item().Nullable)))}
}

func elementAt(c *Call) Value {
	list, place := c.Args[0], c.Args[1]
	v := c.sql(c.itemType(list, place).OrNull(c.Name != "element_at"), "#1[#2]", list, place)
	if !c.Legacy && c.Name == "element_at" {
		v = c.unless(v, spark.ArrayIndex.Errorf("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "An index is out of bounds.").
			Hintf("Use try_element_at to have NULL for a place that is past the end."), "abs(#2::BIGINT) > len(#1)", list, place)
	}
	return c.unless(v, spark.Runtime.Errorf("INVALID_INDEX_OF_ZERO", "The index 0 is invalid.").Hintf("element_at counts from 1, or from -1 at the end."), "#2 = 0 AND #1 IS NOT NULL", list, place)
}

// insertItem pads with NULLs where the place lies outside the array. The place -1 is the end.
func insertItem(c *Call) Value {
	place, pair := c.Args[1], *c
	pair.Args = []Value{c.Args[0], c.Args[2]}
	list, item := pair.withItem(c.Args[0], true)
	const padding = "list_transform(range(abs(#2) - 1 - len(#1)), lambda $place: CASE WHEN false THEN #3 END)"
	v := c.sql(spark.Array(list.Type.Item().OrNull(true)).OrNull(anyNullable(list, place)), "CASE WHEN #1 IS NULL THEN NULL"+
		" WHEN #2 > 0 THEN #1[1:#2 - 1] || "+padding+" || [#3] || #1[#2:]"+
		" WHEN #2 < -len(#1) THEN [#3] || "+padding+" || #1"+
		" WHEN #2 < 0 THEN #1[1:len(#1) + #2 + 1] || [#3] || #1[len(#1) + #2 + 2:] END", list, place, item)
	return c.unless(v, spark.Runtime.Errorf("INVALID_INDEX_OF_ZERO", "The index 0 is invalid.").Hintf("array_insert counts from 1, or from -1 at the end."), "#2 = 0 AND #1 IS NOT NULL", list, place)
}

func slice(c *Call) Value {
	template := "CASE WHEN #2 < -len(#1) THEN #1[1:0] WHEN #2 < 0 THEN #1[#2:len(#1) + #2 + #3] ELSE #1[#2:#2::BIGINT + #3 - 1] END"
	if start := c.constant(c.Args[1]); start != nil && start.Ints()[0] > 0 {
		template = "#1[#2:#2::BIGINT + #3 - 1]"
	}
	v := c.strict(c.Args[0].Type, template)
	v = c.unless(v, spark.Runtime.Errorf("INVALID_PARAMETER_VALUE.LENGTH", "The length of `slice` must be 0 or more."), "#3 < 0 AND #1 IS NOT NULL", c.Args...)
	return c.unless(v, spark.Runtime.Errorf("INVALID_PARAMETER_VALUE.START", "The start of `slice` cannot be 0.").Hintf("It counts from 1, or from -1 at the end."), "#2 = 0 AND #1 IS NOT NULL", c.Args...)
}

func sequence(c *Call) Value {
	name := "sequence(" + names(c.Args) + ")"
	ends, item := c.unify(name, c.Args[:2]...)
	from, to := c.Firm(ends[0]), c.Firm(ends[1])
	up, down, zero := "1", "-1", "0"
	if item.IsDatetime() {
		up, down, zero = "INTERVAL 1 DAY", "INTERVAL (-1) DAY", "INTERVAL 0 DAYS"
	}
	step := c.arg(2, Value{Type: map[bool]spark.Type{true: dayTime, false: item}[item.IsDatetime()]})
	if item.IsDatetime() != (step.Type.Kind == table.Interval) || !item.IsDatetime() && (!item.IsIntegral() || !step.Type.IsIntegral()) {
		c.Mismatch("SEQUENCE_WRONG_INPUT_TYPES", name, "`sequence` takes whole numbers, or two dates or timestamps and an interval.", "Cast the ends, or give the step as INTERVAL 1 DAY.")
	}
	if item.IsIntegral() {
		item, _ = widerType(item, step.Type, false)
	}
	result := spark.Array(item.NotNull()).OrNull(anyNullable(c.Args...))
	switch {
	case len(c.Args) == 2:
		return c.sql(result, "generate_series(#1, #2, CASE WHEN #1 <= #2 THEN "+up+" ELSE "+down+" END)", from, to)
	case item.Kind == table.Date && step.Type.To > spark.Day:
		c.unsupported("a sequence of dates with a step in hours or less")
	}
	template := "generate_series(#1, #2, #3)"
	if step.Type.IsMonths() {
		// Spark adds each multiple of the step to the start, so the 31st comes back after a short month.
		template = "list_filter(list_transform(range(len(generate_series(#1, #2, #3))), lambda $n: #1 + #3 * $n), lambda $day: $day BETWEEN least(#1, #2) AND greatest(#1, #2))"
	}
	failure := spark.IllegalArgument.Errorf("", "Illegal sequence boundaries.").Hintf("The step must lead from the start to the stop.")
	v := c.sql(result, "CASE WHEN #1 = #2 AND #3 = "+zero+" THEN [#1] ELSE "+template+" END", from, to, step)
	if known := c.constant(c.sql(boolean, "#1 <> "+zero, step)); known != nil && known.Bools()[0] {
		v = c.sql(result, template, from, to, step)
	}
	return c.unless(v, failure, "#1 < #2 AND #3 <= "+zero+" OR #1 > #2 AND #3 >= "+zero, from, to, step)
}

// zipped pairs the items of arrays by their places, as structs.
func (c *Call) zipped(names []string, lists []Value) Value {
	fields, parts, sizes := make([]spark.Field, len(lists)), make([]string, len(lists)), make([]string, len(lists))
	for i, list := range lists {
		if slices.Contains(names[:i], names[i]) {
			c.unsupported("a struct with two fields of one name")
		}
		fields[i] = spark.Field{Name: names[i], Type: list.Type.Item().OrNull(true)}
		parts[i], sizes[i] = fmt.Sprintf("%s: #%d[$n]", syntax.QuoteString(names[i]), i+1), fmt.Sprintf("len(#%d)", i+1)
	}
	template := "list_transform(generate_series(1, greatest(" + strings.Join(sizes, ", ") + ")), lambda $n: {" + strings.Join(parts, ", ") + "})"
	return c.whereKnown(c.sql(spark.Array(spark.Struct(fields...)), template, lists...), lists...)
}

const firstOfEach = "list_filter(#1, lambda $item, $n: list_position(#1, $item) = $n"

func (c *Call) distinctItems(list Value) Value {
	return c.kernel(list.Type, "distinct", sifting(false), firstOfEach+")", list)
}

func sift(c *Call) Value {
	both, shared := c.alike(), c.Name == "array_intersect"
	item := both[0].Type.Item()
	item.Nullable = item.Nullable && (!shared || both[1].Type.Item().Nullable)
	duck := firstOfEach + " AND list_position(#2, $item) IS " + map[bool]string{true: "NOT "}[shared] + "NULL)"
	return c.whereKnown(c.kernel(spark.Array(item).OrNull(anyNullable(both...)), c.Name, sifting(shared), duck, both...), both[1])
}

// sifting keeps the first of each value in an array, if its being in a second array is as asked. Without a second, none is.
func sifting(shared bool) fn.Kernel {
	return func(rows int, args []*table.Column) (*table.Column, error) {
		lists := table.Concat(args...).Lists()
		ranks, count := order.Sort(par.Pool{}, lists.Items.Len(), order.Keys(lists.Items)...).Ranks()
		// Each holds, for a value, the last row from 1 that had it.
		inSecond, taken := make([]int, count+1), make([]int, count+1)
		extents := make([]table.Extent, rows)
		var picks []int32
		for row := range rows {
			if len(args) > 1 && !args[1].IsNull(row) {
				for _, rank := range ranks[lists.Extents[rows+row].Lo:lists.Extents[rows+row].Hi] {
					inSecond[rank] = row + 1
				}
			}
			extents[row].Lo = int32(len(picks))
			for item := lists.Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
				if rank := ranks[item]; taken[rank] <= row && (inSecond[rank] > row) == shared {
					taken[rank], picks = row+1, append(picks, item)
				}
			}
			extents[row].Hi = int32(len(picks))
		}
		return table.NewLists(table.Lists{Extents: extents, Items: lists.Items.Take(picks)}, args[0].Nulls()), nil
	}
}
