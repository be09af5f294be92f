package crosscheck

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/table"
)

// use is what a column is fit for, besides being a key or being picked.
type use uint8

const (
	sums     use = 1 << iota
	moments      // product and the statistics
	means        // avg
	between      // interpolation
	distance     // a RANGE frame with an offset
	counts       // an offset: a small whole number, never NULL or negative
	joins        // string_agg
	tests        // a condition

	number = sums | moments | means | between | distance
)

// columnKinds are the columns of every table. Values are drawn from usual and, in some
// tables, from extreme too, which leaves the column fewer uses.
var columnKinds = []struct {
	name, typ         string
	uses, extremeUses use
	usual, extreme    string
}{
	{"g", "TINYINT", sums | means | between, sums | means, "1|2|3", "-128|127"},
	{"i", "INTEGER", number, sums | means | between | distance, "-7|-2|-1|0|1|2|3|4|5|8|9|20|21", "-2147483648|2147483647"},
	{"b", "BIGINT", sums | means | between | distance, sums | means | distance, "-3|0|1|2|6|5000000000|5000000001", "-9223372036854775808|9223372036854775807|9223372036854775806"},
	{"h", "HUGEINT", sums | means | distance, distance, "-1|0|2|18446744073709551616|18446744073709551615|-1000000000000000000000000000000", "170141183460469231731687303715884105727|-170141183460469231731687303715884105727"},
	{"u", "UBIGINT", sums | means | between, sums, "0|1|7|300", "18446744073709551615|9223372036854775808"},
	{"m", "DECIMAL(9,2)", number, sums | means | between, "-2.50|-0.25|0|0.25|1|1.25|1.50|2.75|3|12.75", "9999999.99|-9999999.99|0.01"},
	{"w", "DECIMAL(38,10)", sums | means | between | distance, 0, "-1.5|0|0.0000000001|1|2.5|12345678901234567890.0123456789", "9999999999999999999999999999.9999999999|-9999999999999999999999999999.9999999999"},
	{"x", "DOUBLE", number, sums | means | distance, "-3.5|-1|-0.0|0|0.125|0.5|1|1.5|2|4.25|10", "1e20|-1e20|0.1|5e-324|1e300"},
	{"f", "DOUBLE", number, number, "-2|-0.0|0|0.5|1|3", "nan|-nan|inf|-inf"},
	{"r", "FLOAT", number, number, "-1.5|0|0.25|1|2|6", "nan|inf|-inf|-0.0"},
	{"s", "VARCHAR", joins, joins, "a|b|B|ab|é|a long shared prefix 1|a long shared prefix 2", "| |a |NULL|日本|,"},
	{"d", "DATE", means | between | distance, distance, "2023-12-31|2024-01-29|2024-01-30|2024-01-31|2024-02-01|2024-02-28|2024-02-29|2024-03-01|2024-03-30|2024-03-31|2024-04-30|2025-02-28", "0001-01-01|1969-12-31|9999-12-31|infinity|-infinity"},
	{"ts", "TIMESTAMP", means | between | distance, distance, "2024-01-30 23:00:00|2024-01-31 01:00:00|2024-02-29 00:30:00|2024-02-29 12:00:00|2024-02-29 13:00:00|2024-03-29 18:00:00|2024-03-30 23:00:00|2024-03-31 01:00:00|2024-03-31 01:00:00.000001|2024-04-30 06:00:00", "1969-12-31 23:59:59.999999|9999-12-31 23:59:59|infinity|-infinity"},
	{"tz", "TIMESTAMPTZ", means | between | distance, distance, "2024-01-31 00:00:00+00|2024-01-31 02:00:00+02|2024-02-01 00:00:00+00|2024-02-29 10:00:00+00|2024-03-31 09:00:00+00", "infinity|-infinity"},
	{"tm", "TIME", means | between, 0, "00:00:00|09:30:00|09:30:00.5|23:59:59", "24:00:00"},
	{"iv", "INTERVAL", means | between | distance, distance, "-1 day|0 seconds|90 minutes|1 day|2 days|29 days|1 month|1 year", "1000 years|-1000 years"},
	{"p", "BOOLEAN", tests, tests, "true|false", "true"},
	{"l", "INTEGER[]", 0, 0, "[]|[1]|[1, 2]|[2]", "[NULL]|[1, NULL]"},
	{"st", "STRUCT(a INTEGER, z VARCHAR)", 0, 0, "{a: 1, z: x}|{a: 1, z: y}|{a: 2, z: x}", "{a: NULL, z: x}|{a: 1, z: NULL}"},
}

// column is an expression and its value on every row.
type column struct {
	sql     string
	typ     table.Type
	uses    use
	extreme bool
	values  []value
}

// relation is the rows that a SELECT's calls see. Its first column tells the rows apart.
type relation []*column

func (r relation) id() *column { return r[0] }
func (r relation) rows() int   { return len(r[0].values) }

func (r relation) take(rows []int) relation {
	return mapped(r, func(c *column) *column {
		taken := *c
		taken.values = mapped(rows, func(row int) value { return c.values[row] })
		return &taken
	})
}

// dice draws the choices.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// sample is a drawn table, t.
type sample struct {
	relation
	script  string
	catalog engine.Catalog
}

func (d dice) size() int {
	if d.oneIn(25) {
		return 65 + d.IntN(200) // more than one word of a bitmap, so that cores share the rows
	}
	return pick(d, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 24, 33, 40)
}

func (d dice) table(t testing.TB, size int) sample {
	t.Helper()
	// id is in no order, so that breaking ties by it is not the same as leaving them.
	rows := mapped(d.Perm(size), func(id int) string { return fmt.Sprintf("(%d, %d", id, pick(d, 0, 1, 2, 3, 5, size/2)) })
	s, definitions := sample{relation: relation{{sql: "id", uses: sums | distance}, {sql: "o", uses: counts}}}, "id INTEGER, o INTEGER"
	for _, kind := range columnKinds {
		c, pool := &column{sql: kind.name, uses: kind.uses}, strings.Split(kind.usual, "|")
		d.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		if d.oneIn(4) {
			pool = pool[:1+d.IntN(2)]
		}
		if c.extreme = d.oneIn(3); c.extreme {
			c.uses, pool = kind.extremeUses, append(pool, strings.Split(kind.extreme, "|")...)
		}
		nullShare := pick(d, 0, 0, 0, 0.1, 0.1, 0.2, 0.2, 0.3, 0.6, 1)
		for row := range rows {
			if d.Float64() < nullShare {
				rows[row] += ", NULL"
			} else {
				rows[row] += ", '" + pick(d, pool...) + "'"
			}
		}
		s.relation, definitions = append(s.relation, c), definitions+", "+kind.name+" "+kind.typ
	}
	if s.script = "CREATE TABLE t (" + definitions + ");"; size > 0 {
		s.script += "\nINSERT INTO t VALUES " + strings.Join(rows, "), ") + ");"
	}
	result, err := engine.Exec(t.Context(), engine.Catalog{}, s.script)
	if err != nil {
		t.Fatalf("%v\n%s", err, s.script)
	}
	s.catalog = result.Catalog
	entry, _ := s.catalog.Lookup("t")
	for i, stored := range entry.Table.Columns {
		s.relation[i].typ, s.relation[i].values = stored.Type(), valuesOf(stored)
	}
	return s
}

func (r relation) constant(n int) *column {
	return &column{sql: strconv.Itoa(n), values: slices.Repeat([]value{whole(n)}, r.rows())}
}
