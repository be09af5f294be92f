package cells_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
)

func asking(source string, row int, column string) cells.Request {
	return cells.Request{Tables: traps, Source: source, Ask: &cells.Ask{Question: engine.Question{Row: row}, Name: column}}
}

func explained(t *testing.T, runner *cells.Runner, request cells.Request) *cells.Explanation {
	t.Helper()
	result := only(t, runner, request)
	if result.Explanation == nil {
		t.Fatalf("%s\nis not explained: %s %s", request.Source, dump(result.Unanswered), dump(result.Error))
	}
	return result.Explanation
}

// roles writes each shown row's role as a letter; the current row's is a capital.
func roles(e *cells.Explanation) (letters string) {
	for _, line := range e.Partition.Lines {
		letter := string(line.Role[:1])
		if line.Current {
			letter = strings.ToUpper(letter)
		} else if line.Elided > 0 {
			letter = "(" + letter + ")"
		}
		letters += letter
	}
	return letters
}

func TestEachFamilyIsExplained(t *testing.T) {
	runner := newRunner(t)
	for _, c := range []struct {
		call        string // over x = 10, 20, 20, 40, NULL
		row         int
		text, roles string
	}{
		{"sum(x) OVER (ORDER BY x)", 1, "10 + 20 + 20 = 50", "cCcoo"},
		{"sum(-x) OVER (ORDER BY x)", 4, "(-10) + (-20) + (-20) + (-40) = -90", "ccccD"},
		{"avg(x) OVER (ORDER BY id ROWS 1 PRECEDING)", 3, "(20 + 40) / 2 = 30.0", "oocCo"},
		{"count(*) OVER ()", 0, "5 rows in the frame = 5", "Ccccc"},
		{"count(DISTINCT x) OVER ()", 0, "3 distinct values in the frame = 3", "Ccdcd"},
		{"sum(x) FILTER (id > 1) OVER (ORDER BY x RANGE 10 PRECEDING EXCLUDE TIES)", 1, "20 = 20", "dCdoo"},
		{"sum(x) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 3 PRECEDING)", 3, "no values in the frame = NULL", "oooOo"},
		{"quantile_cont(x, 0.5) OVER (ORDER BY id ROWS 1 PRECEDING)", 1, "quantile_cont(10, 20) = 15.0", "cCooo"},
		{"rank() OVER (ORDER BY x)", 3, "3 rows ahead + 1 = 4", "cccOo"},
		{"dense_rank() OVER (ORDER BY x)", 3, "2 distinct values ahead + 1 = 3", "ccdOo"},
		{"row_number() OVER (ORDER BY x, id)", 2, "2 rows before it + 1 = 3", "ccOoo"},
		{"percent_rank() OVER (ORDER BY x)", 2, "(2 - 1) / (5 - 1) = 0.25", "coOoo"},
		{"cume_dist() OVER (ORDER BY x)", 1, "3 / 5 = 0.6", "cCcoo"},
		{"ntile(2) OVER (ORDER BY id)", 3, "row 4 of 5 falls in bucket 2", "oooCc"},
		{"lag(x, 2) OVER (ORDER BY id)", 2, "2 rows back = 10", "soOoo"},
		{"lag(x, 1, 0) OVER (ORDER BY id)", 0, "nothing 1 row back, so the default = 0", "Ooooo"},
		{"lead(nullif(x, 20) IGNORE NULLS) OVER (ORDER BY id)", 0, "1 non-NULL value ahead = 40", "Oddso"},
		{"last_value(x) OVER (ORDER BY x)", 1, "last of 3 rows in the frame = 20", "cCsoo"},
		{"nth_value(x, 3) OVER (ORDER BY id)", 1, "number 3 of 2 rows in the frame = NULL", "cCooo"},
		{"rank(ORDER BY id DESC) OVER (ORDER BY id ROWS 1 PRECEDING)", 1, "rank among 2 rows in the frame = 1", "cCooo"},
	} {
		e := explained(t, runner, asking("SELECT "+c.call+" AS v FROM (VALUES (1, 10), (2, 20), (3, 20), (4, 40), (5, NULL)) t(id, x)", c.row, "v"))
		if e.Text != c.text || roles(e) != c.roles {
			t.Errorf("%s: got %q and %s, want %q and %s", c.call, e.Text, roles(e), c.text, c.roles)
		}
	}
}

func TestAWindowIsFoundWhereverItStands(t *testing.T) {
	runner, total := newRunner(t), "sum(sales) OVER (PARTITION BY category ORDER BY sales)"
	for source, formula := range map[string]string{
		"SELECT " + total + " AS v FROM products QUALIFY product = 'Chair'":                                                   "",
		"SELECT round(100 * sales / " + total + ") AS v FROM products QUALIFY product = 'Chair'":                              "round(100 * 300 / 600) = 50.0",
		"WITH c AS (SELECT *, " + total + " AS t FROM products) SELECT t - sales AS v FROM c ORDER BY product":                "600 - 300 = 300",
		"SELECT v FROM (SELECT product, 1 + " + total + " AS v FROM products) JOIN products USING (product) ORDER BY product": "",
		"CREATE VIEW w AS SELECT *, " + total + " AS v FROM products; FROM w ORDER BY product":                                "",
	} {
		e := explained(t, runner, asking(source, 0, "V"))
		if e.Text != "300 + 300 = 600" || e.Formula != formula || dump(e.Values) != `[["Furniture","Chair","300"],["Furniture","Table","300"]]` ||
			dump(e.Columns) != `["category","product","sales"]` || !e.Written[len(e.Written)-3].Implied {
			t.Errorf("%s\ngave %s", source, dump(e))
		}
	}
}

func TestALongFrameIsElided(t *testing.T) {
	request := asking("SELECT sum(i) OVER (ORDER BY i RANGE 5000 PRECEDING) v FROM range(20000) t(i)", 9000, "v")
	request.Ask.Chart = true
	e := explained(t, newRunner(t), request)
	if e.Text != "4000 + 4001 + 4002 + … 4,995 more … + 8998 + 8999 + 9000 = 32506500" || roles(e) != "oo(o)oocc(c)ccCoo(o)oo" || e.RowCount != 5001 ||
		e.Axis.From.Label != "4000" || len(e.Chart.Panels[0].Points) > 250 {
		t.Errorf("got %q, %s, %d rows, %s", e.Text, roles(e), e.RowCount, dump(e.Axis))
	}
}

func TestWhatCannotBeExplainedSaysWhy(t *testing.T) {
	runner := newRunner(t)
	for want, request := range map[string]cells.Request{
		"does not come from a window": asking(threeRanks, 0, "sales"),
		"no column named `totl`":      asking(threeRanks, 0, "totl"),
		"has 6 rows, so there is no":  asking(threeRanks, 6, "total"),
		"outer join":                  asking("SELECT r FROM (SELECT 1) LEFT JOIN ("+threeRanks+") ON false", 0, "r"),
		"native engine has run":       asking("PIVOT products ON category", 0, "sales"),
	} {
		if got := only(t, runner, request).Unanswered; got == nil || !strings.Contains(got.Message, want) {
			t.Errorf("%s: got %s, want %q", request.Source, dump(got), want)
		}
	}
}

func TestStepsCanBeShownAndExplained(t *testing.T) {
	runner := newRunner(t)
	request := asking(`WITH best AS (SELECT category, sales, sum(sum(sales)) OVER (PARTITION BY category) AS whole FROM products WHERE sales < 1500
		GROUP BY category, sales QUALIFY sales > 300) SELECT max(whole) FROM best`, 3, "whole")
	request.Page.Step = 4
	result := only(t, runner, request)
	var steps []string
	for _, step := range result.Steps {
		steps = append(steps, fmt.Sprint(step.Within, ":", step.Clause, ":", step.Rows))
	}
	if got := strings.Join(steps, " "); got != "best:FROM:6 best:WHERE:5 best:GROUP BY:4 best:Windows:4 best:QUALIFY:3 best:Result:3 :FROM:3 :GROUP BY:1" {
		t.Errorf("the steps are %s", got)
	}
	if result.Native.RowCount != 4 || result.DuckDB != nil || result.Explanation.Text != "600 + 600 = 1200" {
		t.Errorf("the step is %s", dump(result))
	}
}

func TestControlsRewriteTheWindow(t *testing.T) {
	runner := newRunner(t)
	for want, change := range map[string]func(*engine.WindowForm){
		"w AS (ORDER BY sales DESC)": func(form *engine.WindowForm) { form.PartitionBy, form.OrderBy[0].Desc = nil, true },
		"OVER (w GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES) AS total": func(form *engine.WindowForm) {
			form.Frame = form.Implied
			form.Frame.Unit, form.Frame.Start, form.Frame.Exclude = "GROUPS", engine.BoundForm{Offset: "1", Kind: "PRECEDING"}, "EXCLUDE TIES"
		},
	} {
		request := asking(threeRanks, 0, "total")
		request.Ask.Form = explained(t, runner, request).Form
		change(request.Ask.Form)
		edit := only(t, runner, request).Edit
		source := threeRanks[:edit.Start] + edit.Text + threeRanks[edit.End:]
		if !strings.Contains(source, want) || only(t, runner, asking(source, 0, "total")).Verdict == cells.Rejected {
			t.Errorf("got %s, want %s in it", source, want)
		}
	}
}

// The value shown is held to DuckDB by the verdict, and the explained rows are aggregated here by a plain loop.
func TestAggregatingTheExplainedRowsGivesTheValue(t *testing.T) {
	runner, random := newRunner(t), rand.New(rand.NewPCG(4, 0))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	aggregates := map[string]func(xs []int) int{
		"count": func(xs []int) int { return len(xs) }, "min": slices.Min[[]int], "max": slices.Max[[]int],
		"sum": func(xs []int) (sum int) {
			for _, x := range xs {
				sum += x
			}
			return sum
		},
	}
	for range 150 {
		csv, rows := "id,g,k,x\n0,0,0,0\n", 1+random.IntN(40)
		for id := 1; id < rows; id++ {
			csv += fmt.Sprintf("%d,%d,%s,%s\n", id, random.IntN(2), pick("", "1", "2", "2", "3", "7", "9"), pick("", "-4", "1", "5", "5", "12"))
		}
		name, distinct, unit := pick("count", "min", "max", "sum", "sum"), pick("", "", "DISTINCT "), pick("ROWS", "RANGE", "GROUPS")
		order := "k " + pick("", "DESC") + pick("", " NULLS FIRST") + map[string]string{"ROWS": ", id"}[unit]
		bounds := pick("UNBOUNDED PRECEDING AND CURRENT ROW", "2 PRECEDING AND 1 FOLLOWING", "3 PRECEDING AND 1 PRECEDING", "CURRENT ROW AND UNBOUNDED FOLLOWING",
			"1 FOLLOWING AND 4 FOLLOWING", "id % 3 PRECEDING AND CURRENT ROW", "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING", "1 PRECEDING AND 2 PRECEDING")
		call := fmt.Sprintf("%s(%sx) %s OVER (%s ORDER BY %s %s BETWEEN %s %s)", name, distinct, pick("", "", "FILTER (id % 3 > 0)"), pick("", "PARTITION BY g"),
			order, unit, bounds, pick("", "", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"))
		request := cells.Request{
			Tables: []cells.Table{{Name: "t", CSV: csv}}, Ask: &cells.Ask{Name: "v"},
			Source: "SELECT id, " + call + " AS v FROM t " + pick("", "QUALIFY id % 2 = 0", "ORDER BY x, id"),
		}
		result := only(t, runner, request)
		for row, shown := range result.Native.Values {
			request.Ask.Row, request.Page.Turn = row, true
			var xs []int
			for _, values := range explained(t, runner, request).Values {
				if values[3] == nil {
					continue
				}
				if x, _ := strconv.Atoi(*values[3]); distinct == "" || !slices.Contains(xs, x) {
					xs = append(xs, x)
				}
			}
			var want *string
			if xs != nil || name == "count" {
				want = new(strconv.Itoa(aggregates[name](xs)))
			}
			if dump(shown[1]) != dump(want) || result.Verdict != cells.Same {
				t.Fatalf("%s\non\n%s\nrow %d is %s (%s), but its rows give %s", request.Source, csv, row, dump(shown[1]), result.Verdict, dump(want))
			}
		}
	}
}

func BenchmarkExplainAMillionRows(b *testing.B) {
	runner := newRunner(b)
	for _, call := range []string{"sum(i)", "lag(i)", "count(DISTINCT i % 1000)", "dense_rank()"} {
		request := asking("SELECT i, "+call+" OVER (ORDER BY i * 7919 % 1000003) v FROM range(1000000) t(i)", 900_000, "v")
		request.Engine, request.Extras, request.Page.Turn, request.Ask.Chart = cells.Native, cells.QuickExtras, true, true
		runner.Run(b.Context(), request)
		b.Run(call, func(b *testing.B) {
			for b.Loop() {
				runner.Run(b.Context(), request)
			}
		})
	}
}
