package sparkfn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file makes arrays and structs, and takes them apart.

func nestedRules() []Rule {
	return []Rule{
		{Names: "array", Params: "any*", Build: array},
		{Names: "map", Params: "any*", Build: writtenMap},
		{Names: "struct, row", Params: "any, any*", Build: func(c *Call) Value {
			fields := make([]string, len(c.Args))
			for i, arg := range c.Args {
				fields[i] = cmp.Or(arg.Label, fmt.Sprint("col", i+1))
			}
			v := c.structOf(fields, c.Args)
			if c.Name == "row" { // it was written (a, b)
				for i, arg := range c.Args {
					fields[i] += ", " + arg.Name
				}
				v.Name = "named_struct(" + strings.Join(fields, ", ") + ")"
			}
			return v
		}},
		{Names: "named_struct", Params: "any, any, any*", Build: namedStruct},
		{Names: "struct_extract", Params: "any, string", Build: func(c *Call) Value { return c.Field(c.Args[0], c.Args[1].Name) }},
		{Names: "explode", Params: "array", Build: func(c *Call) Value { return c.explode(c.Args[0]) }},
		{Names: "explode_outer", Params: "array", Build: func(c *Call) Value {
			return c.explode(c.orOneNull(c.Args[0]))
		}},
		// array_to_vector is pyspark.ml's, and vector_to_array its way back.
		{Names: "array_to_vector", Params: "array", Build: func(c *Call) Value {
			v := c.As(c.Args[0], spark.Array(double.OrNull(true)))
			v.Type.Vector, v.Type.Nullable = true, true
			return v.named("")
		}},
		{Names: "vector_to_array", Params: "any", Build: func(c *Call) Value {
			if !c.Args[0].Type.Vector {
				c.Mismatch("UNEXPECTED_INPUT_TYPE", c.Name, "The parameter requires a vector.", "Make one with VectorAssembler.")
			}
			return c.sql(spark.Array(double), "#1", c.Args[0])
		}},
	}
}

func array(c *Call) Value {
	items, common := c.unify("array("+names(c.Args)+")", c.Args...)
	v := c.sql(spark.Array(common.OrNull(anyNullable(items...))), "["+holes(1, len(items))+"]", items...)
	v.listed = true
	return v
}

// itemType is that of an array's item at a place. Spark knows it not to be NULL only if it sees the items.
func (c *Call) itemType(list, place Value) spark.Type {
	return list.Type.Item().OrNull(!list.listed || c.Legacy || place.Type.Nullable)
}

func namedStruct(c *Call) Value {
	var fields []string
	var values []Value
	for pair := range slices.Chunk(c.Args, 2) {
		name := c.constant(pair[0])
		if len(pair) < 2 || name == nil || pair[0].Type.Kind != table.Varchar {
			c.Mismatch("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", c.Name, "Each value needs a name before it.", "Write named_struct('a', 1, 'b', 2).")
		}
		fields, values = append(fields, name.String(0)), append(values, pair[1])
	}
	return c.structOf(fields, values)
}

func (c *Call) structOf(names []string, values []Value) Value {
	fields, parts := make([]spark.Field, len(names)), make([]string, len(names))
	for i, name := range names {
		if slices.ContainsFunc(names[:i], func(earlier string) bool { return strings.EqualFold(earlier, name) }) || name == "" {
			c.unsupported("a struct with two fields of one name")
		}
		fields[i], parts[i], values[i] = spark.Field{Name: name, Type: values[i].Type}, fmt.Sprintf("%s: #%d", syntax.QuoteString(name), i+1), c.Firm(values[i])
	}
	return c.sql(spark.Struct(fields...), "{"+strings.Join(parts, ", ")+"}", values...)
}

// Field takes a field of a struct.
func (c *Call) Field(v Value, name string) Value {
	c.refuseUnstorable(v)
	if v.Type.Kind == table.List && v.Type.Item().Kind == table.Struct {
		return c.mapItems(v, func(item Value) Value { return c.Field(item, name) }).named("%s.%s", v.Name, name)
	}
	if v.Type.Kind != table.Struct {
		c.Fail(spark.Analysis.Errorf("INVALID_EXTRACT_BASE_FIELD_TYPE", `Can't extract a value from "%s", which is "%s".`, v.Name, v.Type.SQL()).
			Hintf("A dot takes a field of a struct. For a column whose name has a dot, write the name between backquotes."))
	}
	var known []string
	for _, field := range v.Type.Fields {
		if known = append(known, field.Name); strings.EqualFold(field.Name, name) {
			taken := c.sql(field.Type.OrNull(v.Type.Nullable), "#1["+syntax.QuoteString(field.Name)+"]", v)
			return taken.named("%s.%s", v.Name, name)
		}
	}
	c.Fail(spark.Analysis.Errorf("FIELD_NOT_FOUND", "No such struct field `%s` in `%s`.", name, strings.Join(known, "`, `")).Suggest(name, known))
	return v
}

// subscript binds x[i], which counts from 0, and x['field'].
func (c *Call) subscript(v, index Value) Value {
	if v.entries != nil {
		return c.valueAt(v, index).named("%s[%s]", v.Name, index.Name)
	}
	if field := c.constant(index); v.Type.Kind != table.List || field != nil && index.Type.Kind == table.Varchar && v.Type.Item().Kind == table.Struct {
		return c.Field(v, index.Name)
	}
	name := v.Name + "[" + index.Name + "]"
	index = c.fit(index, "int", name, 1)
	item := c.sql(c.itemType(v, index), "CASE WHEN #2 >= 0 THEN #1[#2 + 1] END", v, index)
	if place := c.constant(index); place != nil && place.Ints()[0] >= 0 {
		item = c.sql(item.Type, "#1[#2]", v, c.whole(place.Ints()[0]+1))
	}
	if !c.Legacy {
		failure := spark.ArrayIndex.Errorf("INVALID_ARRAY_INDEX", "An index is out of bounds.").Hintf("Arrays count from 0. Use get to have NULL for an index that is past the end.")
		item = c.unless(item, failure, "#1 IS NOT NULL AND (#2 < 0 OR #2 >= len(#1))", v, index)
	}
	return item.named("%s", name)
}

// Generate binds a function in FROM. It gives an array for each column, with the column's name as its Label.
func (c *Call) Generate() []Value {
	labelled := func(label string, v Value) Value {
		v = c.Firm(v)
		v.Label = label
		return v
	}
	const mostBounds = 3 // a fourth argument of range is a number of partitions
	name, isOuter := strings.CutSuffix(c.Name, "_outer")
	if c.Name == "range" {
		return []Value{labelled("id", c.by(Rule{Params: "long, long?, long?, int?", Build: func(c *Call) Value {
			return c.sql(spark.Array(long), "range("+holes(1, min(len(c.Args), mostBounds))+")", c.Args...)
		}}))}
	}
	if name != "explode" && name != "posexplode" {
		c.unsupported("the table function %s", c.Name)
	}
	items := c.by(Rule{Params: "array", Build: func(c *Call) Value { return c.Args[0] }})
	columns := []Value{labelled("col", items)}
	if name == "posexplode" {
		columns = slices.Insert(columns, 0, labelled("pos", c.sql(spark.Array(integer), "range(len(#1))", items)))
	}
	for i := 0; isOuter && i < len(columns); i++ {
		columns[i] = labelled(columns[i].Label, c.orOneNull(columns[i]))
	}
	return columns
}

func (c *Call) orOneNull(list Value) Value {
	return c.sql(spark.Array(list.Type.Item().OrNull(true)), "CASE WHEN len(#1) > 0 THEN #1 ELSE [NULL] END", list)
}

func (c *Call) explode(list Value) Value {
	return Value{Type: list.Type.Item(), Expr: c.Unnest(c.Firm(list).Expr), Name: "col", SQL: "unnest(" + list.SQL + ")", Lacks: list.Lacks}
}
