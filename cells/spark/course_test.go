package spark_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/duck"
	"github.com/windownotebook/window-notebook/cells/spark"
	"github.com/windownotebook/window-notebook/cells/spark/sparktest"
	"github.com/windownotebook/window-notebook/lessons"
)

var (
	queries = flag.Int("queries", 20, "how many queries to generate, of six window calls each")
	seed    = flag.Uint64("seed", 1, "the seed of the generated table and queries")
)

func connect(t testing.TB, address string) *spark.Client {
	t.Helper()
	client, err := spark.Connect(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func runnerOn(t testing.TB, address string) *cells.Runner {
	t.Helper()
	db, err := duck.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return cells.NewRunner(db).WithSpark(connect(t, address))
}

func describe(result cells.Result) string {
	result.Lines, result.Steps, result.Warnings = nil, nil, nil
	notes, _ := json.Marshal(result.Notes)
	text, _ := json.Marshal(result)
	return fmt.Sprintf("%s %.3000s", notes, text)
}

func TestEveryLessonCellOnSpark(t *testing.T) {
	address := sparktest.Address(t)
	course, err := lessons.Load(lessons.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	waiting := make(chan *lessons.Lesson, len(course.Lessons()))
	for _, lesson := range course.Lessons() {
		waiting <- lesson
	}
	close(waiting)
	var (
		running sync.WaitGroup
		mutex   sync.Mutex
		counts  = map[cells.Verdict]int{}
	)
	for range 3 {
		runner := runnerOn(t, address)
		running.Go(func() {
			for lesson := range waiting {
				t.Run(lesson.ID, func(t *testing.T) {
					for _, cell := range lesson.Cells() {
						for _, form := range cell.Forms() {
							request := lesson.Request(form)
							request.Engine = cells.Spark
							for _, result := range runner.Run(t.Context(), request).Results {
								checkLessonResult(t, form, result)
								mutex.Lock()
								counts[result.Verdict]++
								mutex.Unlock()
							}
						}
					}
				})
			}
		})
	}
	running.Wait()
	if t.Log(counts); counts[cells.Single] > counts[cells.Same]/5 {
		t.Errorf("too few cells went to Spark: %v", counts)
	}
}

// checkLessonResult lets a cell stay away from Spark only if the notebook says beforehand what cannot go.
func checkLessonResult(t *testing.T, form *lessons.Cell, result cells.Result) {
	t.Helper()
	switch {
	case result.Verdict == cells.Same, result.Verdict == cells.Ties:
	case result.Verdict == cells.Rejected && form.Expect == lessons.Fails:
	case result.Verdict == cells.Single && result.Spark.Error != nil && result.Spark.Error.Code == "untranslatable":
		t.Logf("%s (%s): %s", form.ID, form.Language, result.Spark.Error.Message)
	default:
		t.Errorf("%s (%s): %s", form.ID, form.Language, describe(result))
	}
}

type dice struct{ *rand.Rand }

func (d dice) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[d.IntN(len(all))]
}

func (d dice) table() string {
	rows := make([]string, 40)
	for i, id := range d.Perm(len(rows)) {
		rows[i] = fmt.Sprintf("(%d, %s, %s, %s, %s, %s, %s)", id, d.pick("1|2|3|NULL"), d.pick("-7|-1|0|1|2|3|5|20|2147483000|NULL"), d.pick("-2.50|0.00|0.25|1.25|12.75|NULL"),
			d.pick("-3.5D|0D|0.125D|1D|10D|NULL"), d.pick("'a'|'b'|'B'|'é'|''|NULL"), d.pick("DATE '2024-01-31'|DATE '2024-02-01'|DATE '2024-02-29'|DATE '2024-03-02'|NULL"))
	}
	return "CREATE TABLE t (id INT, g TINYINT, i INT, m DECIMAL(9,2), x DOUBLE, s STRING, d DATE);\nINSERT INTO t VALUES " + strings.Join(rows, ", ")
}

// call draws a window call. Its order is left open half the time, unless Spark could not be told how to settle it.
func (d dice) call() string {
	const anything, numbers = "i|m|x|s|d", "g|i|m|x"
	key, ending := d.pick(anything), d.pick("| DESC| NULLS LAST| DESC NULLS FIRST")
	closed := key + ending + ", id"
	order, frame := d.pick(key+ending+"|"+closed), ""
	bounds := "BETWEEN " + d.pick("UNBOUNDED PRECEDING|3 PRECEDING|1 PRECEDING|CURRENT ROW") + " AND " + d.pick("CURRENT ROW|1 FOLLOWING|2 FOLLOWING|UNBOUNDED FOLLOWING")
	var head string
	switch d.IntN(6) {
	case 0:
		head = d.pick("row_number()|rank()|dense_rank()|percent_rank()|cume_dist()|ntile(3)")
	case 1:
		head = d.pick("lag(|lead(") + d.pick(anything) + d.pick(")|, 2)|, 1) IGNORE NULLS")
	case 2:
		head = d.pick("first_value(%s)|last_value(%s)|nth_value(%s, 2)")
		head, order, frame = fmt.Sprintf(head, d.pick(anything))+d.pick("| IGNORE NULLS"), closed, d.pick("| ROWS "+bounds)
	case 3:
		head, order, frame = d.pick("sum(|avg(|count(|max(")+d.pick(numbers)+")", d.pick("i|m|x|d")+ending, " RANGE "+bounds
	case 4:
		head, frame = d.pick("min(|max(|count(")+d.pick(anything)+")", d.pick("| ROWS "+bounds)
	default:
		head, frame = d.pick("sum(|avg(|stddev_samp(|var_pop(")+d.pick("g|m|x")+")", d.pick("| ROWS "+bounds)
	}
	return head + " OVER (" + d.pick("|PARTITION BY g |PARTITION BY s ") + "ORDER BY " + order + frame + ")"
}

func TestGeneratedQueriesOnSpark(t *testing.T) {
	runner, d := runnerOn(t, sparktest.Address(t)), dice{rand.New(rand.NewPCG(*seed, 0))}
	above, counts := []cells.Cell{{Dialect: cells.SparkDialect, Source: d.table()}}, map[cells.Verdict]int{}
	for range *queries {
		sql := "SELECT id"
		for i := range 6 {
			sql += fmt.Sprintf(",\n  %s AS c%d", d.call(), i)
		}
		sql += "\nFROM t"
		result := only(t, runner, cells.Request{Above: above, Dialect: cells.SparkDialect, Source: sql})
		if counts[result.Verdict]++; result.Verdict != cells.Same && result.Verdict != cells.Ties {
			t.Errorf("-seed %d:\n%s\n%s", *seed, sql, describe(result))
		}
	}
	t.Log(counts)
}

// only runs a request on Spark that must give one result.
func only(t *testing.T, runner *cells.Runner, request cells.Request) cells.Result {
	t.Helper()
	request.Engine = cells.Spark
	results := runner.Run(t.Context(), request).Results
	if len(results) != 1 {
		t.Fatalf("%s\ngave %d results", request.Source, len(results))
	}
	return results[0]
}
