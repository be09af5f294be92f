package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/sparkfn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

var mutations = flag.Int("mutations", 15_000, "how many statements TestMutatedStatements tries")

// fuzzSeeds run on the table of staff. Spaces part the pieces that are mutated.
var fuzzSeeds = []string{
	"SELECT name , rank ( ) OVER ( PARTITION BY dept ORDER BY pay DESC NULLS FIRST ) AS r FROM emp QUALIFY r <= 2 ORDER BY 1 LIMIT 3 OFFSET 1",
	"SELECT sum ( DISTINCT pay ) FILTER ( WHERE id > 1 ) OVER ( ORDER BY id ROWS BETWEEN 1 PRECEDING AND id FOLLOWING EXCLUDE TIES ) FROM emp",
	"SELECT avg ( pay ) OVER ( w RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW ) FROM emp WINDOW w AS ( ORDER BY hired )",
	"SELECT max ( name ) OVER ( ORDER BY pay RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING EXCLUDE GROUP ) FROM emp",
	"SELECT lag ( pay , 1 , 0 IGNORE NULLS ) OVER ( ORDER BY id ) , nth_value ( name , 2 ORDER BY pay ) OVER ( ORDER BY dept GROUPS 1 PRECEDING ) FROM emp",
	"SELECT dept , sum ( sum ( pay ) ) OVER ( ) , string_agg ( name , ',' ORDER BY id ) FROM emp GROUP BY dept HAVING count ( * ) > 0 ORDER BY ALL",
	"SELECT dept , id , count ( * ) , grouping ( dept ) FROM emp GROUP BY ROLLUP ( dept , id )",
	"SELECT * FROM emp a FULL JOIN emp b ON a.id = b.id + 1 AND a.pay < b.pay LEFT JOIN emp c ON c.dept = a.dept",
	"SELECT * EXCLUDE ( pay ) FROM emp SEMI JOIN ( SELECT id FROM emp ) USING ( id ) , LATERAL ( SELECT id + 1 AS n )",
	"SELECT ( SELECT max ( pay ) FROM emp b WHERE b.dept = a.dept ) , id IN ( SELECT id FROM emp ) FROM emp a WHERE EXISTS ( SELECT 1 WHERE a.id > 1 )",
	"SELECT DISTINCT ON ( dept ) id , pay FROM emp UNION ALL SELECT 1 , NULL EXCEPT SELECT id , pay FROM emp ORDER BY 1",
	"WITH RECURSIVE c ( n ) AS ( SELECT 1 UNION SELECT n + 1 FROM c WHERE n < 3 ) SELECT n , ntile ( 2 ) OVER ( ORDER BY n ) FROM c",
	"SELECT unnest ( [ id , 2 ] ) , { 'a' : name } , CASE WHEN pay > 50 THEN pay ELSE id END , CAST ( hired AS VARCHAR ) [ 1 : 4 ] FROM emp",
	"SELECT quantile_cont ( pay , [ 0.25 , 0.5 ] ) OVER ( ORDER BY id ) , list ( id ) OVER ( ) , corr ( id , pay ) OVER ( ) FROM emp",
	"SELECT * FROM ( VALUES ( 1 , 'a' ) , ( NULL , 'b' ) ) v ( n , s ) , generate_series ( 1 , 3 )",
	"SELECT abs ( id ) , coalesce ( pay , id ) , replace ( name , 'a' , dept ) , id BETWEEN 1 AND pay FROM emp WHERE name LIKE 'A%' OR id IN ( 2 , NULL )",
	"SELECT list_transform ( [ id , 2 ] , lambda x , i : x * i + pay ) , list_reduce ( list_filter ( [ id , 1 ] , lambda x : x > 1 ) , lambda s , x : s + x , 0 ) FROM emp",
	"CREATE TABLE t ( a INTEGER PRIMARY KEY , b VARCHAR DEFAULT 'x' CHECK ( a > 0 ) ) ; INSERT INTO t ( a ) SELECT id FROM emp ; CREATE VIEW v AS FROM t ; FROM v",
}

// sparkSeeds are those in Spark's dialect.
var sparkSeeds = []string{
	"SELECT lag ( pay , 1 , 0 ) IGNORE NULLS OVER w , percentile ( pay , 0.5 ) OVER w , collect_set ( dept ) OVER w FROM emp WINDOW w AS ( PARTITION BY dept ORDER BY id DESC )",
	"SELECT avg ( pay ) OVER ( ORDER BY hired RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW ) , stddev ( id ) OVER ( ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING ) FROM emp",
	"SELECT dept , corr ( id , pay ) , mode ( name ) , sum ( DISTINCT id ) , listagg ( name , ',' ) WITHIN GROUP ( ORDER BY id ) FROM emp GROUP BY dept WITH ROLLUP SORT BY 1 LIMIT 3",
	"SELECT transform ( array ( id , 1 ) , ( x , i ) -> x * i + pay ) , aggregate ( sequence ( 1 , 3 ) , 0 , ( s , x ) -> s + x , s -> s / 2 ) FROM emp",
	"SELECT round ( pay / 3 , 1 ) , date_format ( hired , 'yyyy' ) , substring ( name , 1 , 2 ) , CAST ( id AS string ) , if ( id > 1 , name , NULL ) FROM emp WHERE id BETWEEN 1 AND pay",
	"SELECT v , struct ( id , name AS n ) , id IN ( SELECT 1 ) , id div 1 , hired - 1 , hired + INTERVAL 1 DAY * 1 FROM emp LATERAL VIEW OUTER explode ( array ( id , NULL ) ) e AS v ORDER BY 2",
	"SELECT id , pay FROM emp LEFT SEMI JOIN VALUES 1 , 2 AS k ( id ) USING ( id ) UNION SELECT 1 , NULL",
	"SELECT abs ( id ) , sum ( pay ) OVER ( ) FROM emp",
	"SELECT CAST ( id AS string struct , if ( id > 1 , name , NULL ) FROM emp",
}

const oddSparkValues = `NULL 0 -1 1 2 1.5 -9223372036854775808 9223372036854775807 1e308 double('nan') 1F 1Y 99999999999999999999999999999999999999 .00000000000000000000000000000000000001
	'' 'é' '%s%' '(' 'day' true array() array(NULL) array(array(1)) array(1,NULL) array(struct(id)) struct(1) (1,NULL) int(NULL) now() INTERVAL'-1'MONTH INTERVAL'1'HOUR x->x (x,y)->y
	id name dept pay hired emp * (SELECT(1)) count(*) rank()OVER(ORDER/**/BY/**/id) sum(pay) explode(array(1))`

// oddValues hold no count that is large enough to fill the memory and small enough to be allowed.
const oddValues = `NULL 0 -1 1.5 -9223372036854775808 9223372036854775807 170141183460469231731687303715884105727 1e308 'nan'::DOUBLE 1::FLOAT
	'' 'é' true [] [NULL] [[1]] {'a':1} (1,2) NULL::INT NULL::INT[] 'infinity'::DATE '24:00'::TIME now() INTERVAL'-1month' 1::UBIGINT
	id name dept pay hired emp * (SELECT(1)) count(*) rank()OVER() sum(pay) unnest([1])`

// survives runs a script, and fails on a panic or on an error that could not be shown. It reports whether all of it ran.
func survives(t *testing.T, catalog engine.Catalog, dialect syntax.Dialect, sql string) bool {
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("%s\npanics: %v\n%s", sql, cause, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	for _, span := range dialect.Split(sql) {
		statement, err := engine.Prepare(catalog, sql, span, engine.Options{Grain: len(sql) % 3, Dialect: dialect, Spark: spark.Session{Legacy: len(sql)%5 == 0}})
		var result *engine.Result
		if err == nil {
			statement.Pin()
			statement.Translation()
			result, err = statement.Run(ctx)
		}
		if err != nil {
			fault, worded := errors.AsType[*diag.Error](err)
			if ctx.Err() == nil && (!worded || fault.Span.Start > fault.Span.End || fault.Span.End > len(sql)) {
				t.Errorf("%s\ngives %#v", sql, err)
			}
			return false
		}
		if catalog = result.Catalog; result.Table == nil {
			continue
		}
		result.OrderRuns()
		for _, column := range result.Table.Columns {
			for row := range min(result.Table.Len(), 20) {
				_ = column.String(row)
			}
		}
	}
	return true
}

func FuzzStatement(f *testing.F) {
	for _, sql := range slices.Concat(fuzzSeeds, sparkSeeds) {
		f.Add(sql)
	}
	// A large count may rightly take gigabytes, which it is a worker's job to cap.
	catalog, largeNumber := staff(f), regexp.MustCompile(`[0-9_]{5}|[0-9]\.?[eE]`)
	f.Fuzz(func(t *testing.T, sql string) {
		if !largeNumber.MatchString(sql) {
			survives(t, catalog, syntax.DuckDB, sql)
			survives(t, catalog, syntax.Spark, sql)
		}
	})
}

func TestMutatedStatements(t *testing.T) {
	t.Run("DuckDB", func(t *testing.T) { mutate(t, syntax.DuckDB, fuzzSeeds, oddValues, fn.Names(), *mutations) })
	t.Run("Spark", func(t *testing.T) { mutate(t, syntax.Spark, sparkSeeds, oddSparkValues, sparkfn.Names(), *mutations/3) })
}

// TestSparkFunctionsSurviveOddValues calls every function with arguments of every kind.
func TestSparkFunctionsSurviveOddValues(t *testing.T) {
	random, catalog, values := rand.New(rand.NewPCG(3, 4)), staff(t), strings.Fields(oddSparkValues)
	for _, name := range sparkfn.Names() {
		for range *mutations / 500 {
			args := make([]string, random.IntN(4))
			for i := range args {
				args[i] = values[random.IntN(len(values))]
			}
			survives(t, catalog, syntax.Spark, "SELECT "+name+"("+strings.Join(args, ", ")+")"+[]string{"", "", " OVER (ORDER BY id)"}[random.IntN(3)]+" FROM emp")
		}
	}
}

// mutate mostly swaps a value for a value and a function for a function, so that many mutants get past the parser.
func mutate(t *testing.T, dialect syntax.Dialect, seeds []string, odd string, funcs []string, count int) {
	random, catalog := rand.New(rand.NewPCG(1, 2)), staff(t)
	values, pieces := strings.Fields(odd), strings.Fields(strings.Join(seeds, " "))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	ran := 0
	for range count {
		words := strings.Fields(pick(seeds))
		for changes := 1 + random.IntN(3); changes > 0; changes-- {
			switch at := random.IntN(len(words)); {
			case slices.Contains(values, words[at]) || words[at][0] == '\'' || words[at][0] >= '0' && words[at][0] <= '9':
				words[at] = pick(values)
				if random.IntN(4) == 0 {
					args := []string{pick(values), pick(values), pick(values)}
					words[at] = pick(funcs) + "(" + strings.Join(args[random.IntN(3):], ",") + ")"
				}
			case slices.Contains(funcs, words[at]):
				words[at] = pick(funcs[:random.IntN(len(funcs))+1]) // window functions and aggregates come first
			case random.IntN(8) > 0:
				changes++
			case random.IntN(2) == 0:
				words[at] = pick(pieces)
			default:
				words = slices.Delete(words, at, at+1)
			}
		}
		if survives(t, catalog, dialect, strings.Join(words, " ")) {
			ran++
		}
	}
	if ran < count/20 {
		t.Errorf("only %d of %d mutants ran to the end", ran, count)
	}
}

func TestHugeStatementsMeetALimit(t *testing.T) {
	const n = 20_000
	nested := func(opening, core, closing string) string {
		return strings.Repeat(opening, n) + core + strings.Repeat(closing, n)
	}
	chain := func(format string, links int) string {
		var text strings.Builder
		for i := range links {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	for name, sql := range map[string]string{
		"parentheses": "SELECT " + nested("(", "1", ")"),
		"subqueries":  nested("FROM (", "SELECT 1", ")"),
		"CASE":        "SELECT " + nested("CASE WHEN true THEN ", "1", " END"),
		"NOT":         "SELECT " + nested("NOT ", "true", ""),
		"sums":        "SELECT " + nested("", "1", " + 1"),
		"casts":       "SELECT " + nested("", "1", "::INT"),
		"list types":  "SELECT NULL::" + nested("", "INT", "[]"),
		"joins":       "FROM " + nested("", "emp", " NATURAL JOIN emp"),
		"unions":      nested("", "SELECT 1", " UNION SELECT 1"),
		"aliases":     "SELECT id AS a0" + chain(", a%d + 1 AS a%d", n) + " FROM emp",
		"structs":     "SELECT id AS a0" + chain(", (a%[1]d, a%[1]d) AS a%[2]d", 40) + " FROM emp",
		"stars":       strings.Repeat("SELECT *, * FROM (", 40) + "SELECT 1" + strings.Repeat(")", 40),
		"windows":     "SELECT id" + chain(", rank() OVER (ORDER BY id + %d) AS r%d", n) + " FROM emp",
		"text":        "SELECT repeat('ab', 2000000000)",
		"list":        "SELECT range(10000000000)",
	} {
		_, err := engine.Exec(t.Context(), staff(t), sql)
		if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Kind != diag.Limit {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}
