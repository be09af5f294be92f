package fn

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

func listFuncs() []*Func {
	element := slices.Concat(takes(kList, kBigInt).by(itemRule), takes(kText, kBigInt).keepsType(pure2(characterAt)))
	slice := slices.Concat(takes(kList, kAny, kAny).by(sliceRule(sliceLists)), takes(kText, kAny, kAny).by(sliceRule(lift3(sliceText))),
		takes(kAny, kAny, kAny, kAny).by(lacking("a step")))
	return []*Func{
		define("list_value, list_pack", "list_value(value, …)", "A list of values, also written [a, b].", "list_value(1, 2, 3)", takes().andMore(kAny).by(listValueRule)),
		define("[]", "value[n]", "The nth item of a list or character of a text, from 1, or from the end if negative. It also takes a field of a struct.",
			"[10, 20, 30][-1]", element, fieldSignatures()),
		define("[:]", "value[from:to]", "The items of a list, or the characters of a text, from one place to another, both included.", "[10, 20, 30][2:]", slice),
		define("list_extract, list_element, array_extract", "list_extract(list, n)", "The same as list[n].", "list_extract([10, 20], 1)", element, fieldSignatures()),
		define("list_slice, array_slice", "list_slice(list, from, to)", "The same as list[from:to].", "list_slice([10, 20, 30], 1, 2)", slice),
		define("array_length", "array_length(list)", "The number of items.", "array_length([10, 20])",
			takes(kList).gives(kBigInt, listLength), takes(kList, kBigInt).by(lacking("a dimension"))),
		define("list_contains, list_has, array_contains, array_has", "list_contains(list, value)", "Whether a list holds a value.", "list_contains([1, 2], 2)",
			takes(kList, kAny).by(searchRule(kBool, listContains))),
		define("list_has_any, array_has_any", "list_has_any(list, values)", "Whether a list holds any of the values of another, NULL aside.", "list_has_any([1, 2], [2, 3])",
			takes(kList, kList).by(overlapRule(true))),
		define("list_has_all, array_has_all", "list_has_all(list, values)", "Whether a list holds all of the values of another, NULL aside.", "list_has_all([1, 2], [2, 3])",
			takes(kList, kList).by(overlapRule(false))),
		define("list_position, list_indexof, array_position, array_indexof", "list_position(list, value)", "Where a value first occurs in a list, or NULL.",
			"list_position([10, 20], 20)", takes(kList, kAny).by(searchRule(kInt, listPosition))),
		define("list_concat, list_cat, array_concat, array_cat", "list_concat(list, …)", "Joins lists, leaving out those that are NULL.", "list_concat([1], [2, 3])",
			takes(kList).andMore(kList).by(listConcatRule(true))),
		define("list_append, array_append, array_push_back", "list_append(list, value)", "A list with a value added at the end.", "list_append([1, 2], 3)",
			takes(kList, kAny).by(extendRule(1))),
		define("list_prepend, array_prepend", "list_prepend(value, list)", "A list with a value added at the start.", "list_prepend(0, [1, 2])",
			takes(kAny, kList).by(extendRule(0))),
		define("list_reverse, array_reverse", "list_reverse(list)", "A list backwards.", "list_reverse([1, 2, 3])", takes(kList).keepsType(reverseLists)),
		define("list_sort, array_sort", "list_sort(list [, 'ASC' or 'DESC' [, 'NULLS FIRST' or 'NULLS LAST']])", "A list in order, with NULLs last unless told otherwise.",
			"list_sort([3, NULL, 1], 'DESC')", takes(kList).optionally(kText, kText).keepsType(body(sortLists).withDefaults(1, textValue("ASC"), textValue("NULLS LAST")))),
		define("list_reverse_sort, array_reverse_sort", "list_reverse_sort(list)", "A list in descending order.", "list_reverse_sort([1, 3, 2])",
			takes(kList).keepsType(body(sortLists).withDefaults(1, textValue("DESC"), textValue("NULLS LAST"))), takes(kList, kText).by(lacking("an order of NULLs"))),
		define("list_unique, array_unique", "list_unique(list)", "The number of different values in a list, NULL aside.", "list_unique([1, 1, 2, NULL])",
			takes(kList).gives(table.UBigInt, countUnique)),
		define("flatten", "flatten(list of lists)", "Joins the lists in a list.", "flatten([[1, 2], [3]])", takes(kList).by(flattenRule)),
		define("array_to_string", "array_to_string(list, separator)", "Joins the items of a list as text, leaving out NULLs.", "array_to_string([1, 2, 3], ' > ')",
			takes(kList, kText).by(func(Call, []table.Type) (Bound, error) {
				return body(joinItems).bound(kText.Type(), table.ListOf(kText.Type()), kText.Type()), nil
			})),
		define("range", "range([start,] stop [, step])", "The whole numbers or timestamps from start, which is 0 unless given, up to stop and without it. In FROM they are rows; elsewhere, a list.",
			"range(1, 10, 3)", series(false)),
		define("generate_series", "generate_series([start,] stop [, step])", "Like range, but with stop included.",
			"generate_series(DATE '2024-01-01', DATE '2024-01-03', INTERVAL 1 DAY)", series(true)),
		define("list_transform, list_apply, array_transform, array_apply, apply", "list_transform(list, lambda x [, i]: value)",
			"A value for each item x, whose place from 1 is i.", "list_transform([10, 20], lambda x, i: x * i)"),
		define("list_filter, array_filter, filter", "list_filter(list, lambda x [, i]: condition)", "The items for which a condition holds.", "list_filter([1, 2, 3], lambda x: x > 1)"),
		define("list_reduce, array_reduce, reduce", "list_reduce(list, lambda so_far, x [, i]: value [, start])",
			"Folds the items into one value, beginning with start or else with the first item.", "list_reduce([10, 20, 40], lambda mean, x: (mean + x) / 2)"),
		define("unnest", "unnest(list)", "One row for each item of a list.", "unnest([1, 2, 3])"),
	}
}

func lengthOf(extent table.Extent) int64 { return int64(extent.Hi - extent.Lo) }

func listLength(in batch) (*table.Column, error) {
	extents := in.args[0].Lists().Extents
	return eachRow(in, func(i int) (int64, error) { return lengthOf(extents[i]), nil })
}

func listValueRule(call Call, args []table.Type) (Bound, error) {
	item, err := Common(call.Args...)
	return body(listsOfArgs).bound(table.ListOf(item), slices.Repeat([]table.Type{item}, len(args))...), err
}

func listsOfArgs(in batch) (*table.Column, error) {
	items := table.Empty(in.result.Item())
	if len(in.args) > 0 {
		items = in.stacked()
	}
	return pickedLists(in.with(), items, func(picks []int32, i int) ([]int32, error) {
		for ; i < items.Len(); i += in.rows {
			picks = append(picks, int32(i))
		}
		return picks, nil
	})
}

// itemAt turns a place from 1, or from the end if negative, into one from 0.
func itemAt(n, length int64) (int64, bool) {
	if n < 0 {
		return length + n, n >= -length
	}
	return n - 1, n >= 1 && n <= length
}

func itemRule(_ Call, args []table.Type) (Bound, error) {
	return body(func(in batch) (*table.Column, error) {
		lists, nulls, picks := in.args[0].Lists(), in.nulls(), make([]int32, in.rows)
		for i, n := range in.args[1].Ints() {
			at, ok := itemAt(n, lengthOf(lists.Extents[i]))
			if picks[i] = -1; ok && !nulls.Has(i) {
				picks[i] = lists.Extents[i].Lo + int32(at)
			}
		}
		return lists.Items.Take(picks), nil
	}).bound(args[0].Item(), args...), nil
}

func characterAt(text string, n int64) string {
	if at, ok := itemAt(n, characters(text)); ok {
		return charRange(text, at, at+1)
	}
	return ""
}

func sliceRule(compute body) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		return compute.bound(args[0], args[0], kBigInt.Type(), kBigInt.Type()), nil
	}
}

// sliceBounds turns the ends of a slice into a range from 0.
func sliceBounds(from, to, length int64) (lo, hi int64) {
	lo, _ = itemAt(from, length)
	hi, _ = itemAt(to, length)
	lo = min(max(lo, 0), length)
	return lo, min(max(hi+1, lo), length)
}

func sliceText(text string, from, to int64) (string, error) {
	lo, hi := sliceBounds(from, to, characters(text))
	return charRange(text, lo, hi), nil
}

func sliceLists(in batch) (*table.Column, error) {
	lists, extents := in.args[0].Lists(), make([]table.Extent, in.rows)
	for i, extent := range lists.Extents {
		lo, hi := sliceBounds(in.args[1].Ints()[i], in.args[2].Ints()[i], lengthOf(extent))
		extents[i] = table.Extent{Lo: extent.Lo + int32(lo), Hi: extent.Lo + int32(hi)}
	}
	return table.NewLists(table.Lists{Extents: extents, Items: lists.Items}, in.nulls()), nil
}

func searchRule(result table.Kind, compute body) typeRule {
	return func(call Call, args []table.Type) (Bound, error) {
		item, err := Common(Arg{Type: args[0].Item()}, call.Args[1])
		return compute.bound(result.Type(), table.ListOf(item), item), err
	}
}

// finder gives the place, from 1, of each row's second argument in its first; or 0.
func finder(in batch) func(row int) int64 {
	lists := in.args[0].Lists()
	order := nullsLastOrder(lists.Items, in.args[1])
	return func(i int) int64 {
		for item := lists.Extents[i].Lo; item < lists.Extents[i].Hi; item++ {
			if order(int(item), i) == 0 {
				return int64(item-lists.Extents[i].Lo) + 1
			}
		}
		return 0
	}
}

func listContains(in batch) (*table.Column, error) {
	find := finder(in)
	return eachRow(in, func(i int) (bool, error) { return find(i) > 0, nil })
}

func listPosition(in batch) (*table.Column, error) {
	find := finder(in)
	return eachRow(in.with(in.args[0]), func(i int) (int64, error) {
		if place := find(i); place > 0 {
			return place, nil
		}
		return 0, errNull
	})
}

// overlapRule looks for a value of the second list that is in the first, or for one that is not.
func overlapRule(found bool) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		common, err := Common(Arg{Type: args[0]}, Arg{Type: args[1]})
		return body(func(in batch) (*table.Column, error) {
			lists, values := in.args[0].Lists(), in.args[1].Lists()
			within, across := valueOrder(lists.Items, lists.Items), valueOrder(lists.Items, values.Items)
			return eachRow(in, func(i int) (bool, error) {
				items := presentItems(lists, i)
				slices.SortFunc(items, func(a, b int32) int { return within(int(a), int(b)) })
				return found == slices.ContainsFunc(presentItems(values, i), func(value int32) bool {
					_, held := slices.BinarySearchFunc(items, value, func(a, b int32) int { return across(int(a), int(b)) })
					return held == found
				}), nil
			})
		}).bound(kBool.Type(), common, common), err
	}
}

func listConcatRule(skipsNulls bool) typeRule {
	return func(call Call, args []table.Type) (Bound, error) {
		lists := make([]Arg, len(args))
		for i, arg := range args {
			lists[i].Type = arg
		}
		result, err := Common(lists...)
		if err != nil {
			return Bound{}, NoMatch(call)
		}
		return body(func(in batch) (*table.Column, error) {
			return joinLists(in.strictIf(!skipsNulls), in.args)
		}).bound(result, slices.Repeat([]table.Type{result}, len(args))...), nil
	}
}

func joinLists(in batch, parts []*table.Column) (*table.Column, error) {
	all := table.Concat(parts...)
	lists := all.Lists()
	return pickedLists(in, lists.Items, func(picks []int32, i int) ([]int32, error) {
		for ; i < all.Len(); i += in.rows {
			if !all.IsNull(i) {
				picks = appendExtent(picks, lists.Extents[i])
			}
		}
		return picks, nil
	})
}

// extendRule joins a list with one value, which is the argument at valueAt.
func extendRule(valueAt int) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		item, err := Common(Arg{Type: args[1-valueAt].Item()}, Arg{Type: args[valueAt]})
		args[valueAt], args[1-valueAt] = item, table.ListOf(item)
		return body(func(in batch) (_ *table.Column, err error) {
			parts := slices.Clone(in.args)
			if parts[valueAt], err = listsOfArgs(in.with(parts[valueAt])); err != nil {
				return nil, err
			}
			return joinLists(in.with(), parts)
		}).bound(table.ListOf(item), args...), err
	}
}

func repeatList(in batch) (*table.Column, error) {
	lists := in.args[0].Lists()
	return pickedLists(in, lists.Items, func(picks []int32, i int) ([]int32, error) {
		times := min(max(in.args[1].Ints()[i], 0), maxListItems+1)
		if err := CheckListSize(times * lengthOf(lists.Extents[i])); err != nil {
			return nil, err
		}
		return append(picks, slices.Repeat(appendExtent(nil, lists.Extents[i]), int(times))...), nil
	})
}

func reverseLists(in batch) (*table.Column, error) {
	return rearranged(in, func(items []int32, _ int) error {
		slices.Reverse(items)
		return nil
	})
}

func sortLists(in batch) (*table.Column, error) {
	values := in.args[0].Lists().Items
	order := nullsLastOrder(values, values)
	signs := map[string]int{"ASC": 1, "ASCENDING": 1, "DESC": -1, "DESCENDING": -1}
	nullSigns := map[string]int{"NULLS LAST": 1, "NULLS FIRST": -1}
	return rearranged(in, func(items []int32, i int) error {
		sign, nullSign := signs[strings.ToUpper(in.args[1].String(i))], nullSigns[strings.ToUpper(in.args[2].String(i))]
		if sign == 0 || nullSign == 0 {
			return invalid("A list is sorted 'ASC' or 'DESC', with 'NULLS FIRST' or 'NULLS LAST'.")
		}
		slices.SortStableFunc(items, func(a, b int32) int {
			if values.IsNull(int(a)) || values.IsNull(int(b)) {
				return nullSign * order(int(a), int(b))
			}
			return sign * order(int(a), int(b))
		})
		return nil
	})
}

// presentItems is the items of a list that are not NULL.
func presentItems(lists table.Lists, row int) []int32 {
	return slices.DeleteFunc(appendExtent(nil, lists.Extents[row]), func(item int32) bool { return lists.Items.IsNull(int(item)) })
}

func countUnique(in batch) (*table.Column, error) {
	lists := in.args[0].Lists()
	order := valueOrder(lists.Items, lists.Items)
	return eachRow(in, func(i int) (int64, error) {
		items := presentItems(lists, i)
		slices.SortFunc(items, func(a, b int32) int { return order(int(a), int(b)) })
		return int64(len(slices.CompactFunc(items, func(a, b int32) bool { return order(int(a), int(b)) == 0 }))), nil
	})
}

func flattenRule(call Call, args []table.Type) (Bound, error) {
	if call.Args[0].Type.Kind == table.Null {
		return alwaysNull(call), nil
	}
	inner := paramType(args[0].Item(), kList)
	if kind := args[0].Item().Kind; kind != kList && kind != table.Null {
		return Bound{}, NoMatch(call)
	}
	return body(func(in batch) (*table.Column, error) {
		outer := in.args[0].Lists()
		lists := outer.Items.Lists()
		return pickedLists(in, lists.Items, func(picks []int32, i int) ([]int32, error) {
			for _, list := range presentItems(outer, i) {
				picks = appendExtent(picks, lists.Extents[list])
			}
			return picks, nil
		})
	}).bound(inner, table.ListOf(inner)), nil
}

// joinItems takes a NULL separator for a comma.
func joinItems(in batch) (*table.Column, error) {
	lists := in.args[0].Lists()
	return eachRow(in.with(in.args[0]), func(i int) (string, error) {
		var parts []string
		for _, item := range presentItems(lists, i) {
			parts = append(parts, lists.Items.String(int(item)))
		}
		if in.args[1].IsNull(i) {
			return joinChecked(parts, ",")
		}
		return joinChecked(parts, in.args[1].String(i))
	})
}
