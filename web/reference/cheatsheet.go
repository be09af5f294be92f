package reference

// Snippet is one expression in both languages. Both give the same values.
type Snippet struct {
	Purpose, SQL, PySpark string
}

// Section is snippets under a heading.
type Section struct {
	Title    string
	Snippets []Snippet
}

// What the cheat sheet's snippets take for granted, and one whole query that uses it.
const (
	SheetSQL = `SELECT *, sum(amount) OVER w AS so_far
FROM sales
WINDOW s AS (PARTITION BY shop),
       w AS (s ORDER BY day),
       best AS (s ORDER BY amount DESC)`

	SheetPySpark = `from pyspark.sql import Window, functions as F
s = Window.partitionBy("shop")
w = s.orderBy("day")
best = s.orderBy(F.desc("amount"))
sales.withColumn("so_far", F.sum("amount").over(w))`
)

// Filters are the snippets that are whole queries. In SQL, the windows of SheetSQL are written out.
func Filters() []Snippet {
	return []Snippet{{
		"The latest row of each shop",
		"SELECT * FROM sales QUALIFY row_number()\n  OVER (PARTITION BY shop ORDER BY day DESC) = 1",
		"n = F.row_number().over(s.orderBy(F.desc(\"day\")))\nsales.withColumn(\"n\", n).where(\"n = 1\").drop(\"n\")",
	}}
}

// CheatSheet lists the snippets that are expressions over sales(shop, day, amount).
func CheatSheet() []Section {
	return []Section{
		{"The whole partition", []Snippet{
			{"The shop’s total", `sum(amount) OVER s`, `F.sum("amount").over(s)`},
			{"Share of that total", `amount / sum(amount) OVER s`, `F.col("amount") / F.sum("amount").over(s)`},
		}},
		{"Ranks", []Snippet{
			{"1, 2, 3, 4", `row_number() OVER w`, `F.row_number().over(w)`},
			{"1, 2, 2, 4", `rank() OVER best`, `F.rank().over(best)`},
			{"1, 2, 2, 3", `dense_rank() OVER best`, `F.dense_rank().over(best)`},
			{"(rank − 1) / (rows − 1)", `percent_rank() OVER best`, `F.percent_rank().over(best)`},
			{"Share at or ahead", `cume_dist() OVER best`, `F.cume_dist().over(best)`},
			{"Four even buckets", `ntile(4) OVER w`, `F.ntile(4).over(w)`},
		}},
		{"Other rows", []Snippet{
			{"The row before", `lag(amount) OVER w`, `F.lag("amount").over(w)`},
			{"Two ahead, or 0", `lead(amount, 2, 0) OVER w`, `F.lead("amount", 2, 0).over(w)`},
			{"The first", `first_value(amount) OVER w`, `F.first("amount").over(w)`},
			{"The last", "last_value(amount) OVER (w ROWS BETWEEN\n  CURRENT ROW AND UNBOUNDED FOLLOWING)", "F.last(\"amount\").over(\n  w.rowsBetween(0, Window.unboundedFollowing))"},
			{"Fill NULLs forward", `last_value(amount IGNORE NULLS) OVER w`, `F.last("amount", ignorenulls=True).over(w)`},
		}},
		{"Frames", []Snippet{
			{"Running total, row by row", `sum(amount) OVER (w ROWS UNBOUNDED PRECEDING)`, "F.sum(\"amount\").over(\n  w.rowsBetween(Window.unboundedPreceding, 0))"},
			{"The last 3 rows", `avg(amount) OVER (w ROWS 2 PRECEDING)`, `F.avg("amount").over(w.rowsBetween(-2, 0))`},
			{"A row to each side", "avg(amount) OVER (w ROWS\n  BETWEEN 1 PRECEDING AND 1 FOLLOWING)", `F.avg("amount").over(w.rowsBetween(-1, 1))`},
			{"The last 7 days", "sum(amount) OVER (w RANGE\n  INTERVAL 6 DAYS PRECEDING)", "F.sum(\"amount\").over(\n  s.orderBy(F.unix_date(\"day\")).rangeBetween(-6, 0))"},
			{"Only some rows", "count(*) FILTER (amount > 20) OVER w", `F.count(F.when(F.col("amount") > 20, 1)).over(w)`},
		}},
		{"Patterns", []Snippet{
			{"Days since the last row", `day - lag(day) OVER w`, `F.datediff("day", F.lag("day").over(w))`},
			{"A key for each streak", `day - (row_number() OVER w)::INT`, `F.date_sub("day", F.row_number().over(w))`},
		}},
	}
}

// Traps are the sheet's warnings. Code stands between backquotes.
func Traps() []string {
	return []string{
		"With `ORDER BY` and no frame, a window runs from the first row to the last that ties with this one. With neither, it is the whole partition.",
		"`row_number`, `lag` and `ROWS` put tied rows in any order. Add a key that breaks the tie.",
		"`ROWS` counts rows and `RANGE` measures values. A missing day tells them apart.",
		"Windows run after `WHERE` and `GROUP BY`, so they never see rows that were filtered out.",
		"In ascending order, DuckDB puts NULLs last and Spark puts them first. Write `NULLS FIRST` or `NULLS LAST`.",
		"A window’s order is not the result’s. In Spark, a window with no `partitionBy` runs in one task.",
	}
}
