package sparkfn

import (
	"fmt"
	"slices"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Inside a struct or an array, a NULL is the least of values to Spark and the greatest to DuckDB.

// HasNullParts reports whether values of a type need Call.SortKey to be put in Spark's order.
func HasNullParts(t spark.Type) bool {
	return slices.ContainsFunc(t.Fields, func(field spark.Field) bool { return field.Type.Nullable || HasNullParts(field.Type) })
}

// SortKey is a value that DuckDB orders as Spark orders another: before each part that may be NULL, it says whether it is.
func (c *Call) SortKey(v Value) Value {
	if !HasNullParts(v.Type) {
		return v
	}
	if v = c.Firm(v); v.Type.Kind == table.List {
		return c.mapItems(v, func(item Value) Value { return c.flagged(item) })
	}
	known, parts := v, make([]Value, len(v.Type.Fields))
	known.Type.Nullable = false
	for i, field := range v.Type.Fields {
		parts[i] = c.Field(known, field.Name)
	}
	return c.whereKnown(c.flagged(parts...), v)
}

func (c *Call) flagged(parts ...Value) Value {
	var keys []Value
	for _, part := range parts {
		if part.Type.Nullable {
			keys = append(keys, *c.known(part))
		}
		keys = append(keys, c.SortKey(part))
	}
	return c.tuple(keys...)
}

func (c *Call) tuple(values ...Value) Value {
	names := make([]string, len(values))
	for i := range names {
		names[i] = fmt.Sprint("k", i+1)
	}
	return c.structOf(names, values)
}

// mapItems computes a value of each item of an array.
func (c *Call) mapItems(list Value, compute func(item Value) Value) Value {
	item := c.variable(unused("item", []Value{list}), list.Type.Item())
	value := c.Firm(compute(item))
	return c.sql(spark.Array(value.Type).OrNull(list.Type.Nullable), "list_transform(#1, lambda "+item.SQL+": #2)", c.Firm(list), value)
}

// sorted sorts an array. Its NULL items come first or last.
func (c *Call) sorted(list Value, direction, nulls string) Value {
	template := "list_sort(#1, '" + direction + "', 'NULLS " + nulls + "')"
	if !HasNullParts(list.Type.Item()) {
		return c.sql(list.Type, template, list)
	}
	keyed := c.mapItems(list, func(item Value) Value { return c.whereKnown(c.tuple(c.SortKey(item), item), item) })
	return c.sql(list.Type, "#1", c.mapItems(c.sql(keyed.Type, template, keyed), func(pair Value) Value { return c.Field(pair, "k2") }))
}

// extremeItem is the least or the greatest item of an array that is not NULL.
func (c *Call) extremeItem(list Value, which string) Value {
	item := list.Type.Item().OrNull(true)
	if HasNullParts(item) {
		return c.sql(item, "#1[1]", c.sorted(list, map[string]string{"min": "ASC", "max": "DESC"}[which], "LAST"))
	}
	return c.sql(item, "list_"+which+"(#1)", list)
}
