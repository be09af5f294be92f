package grade_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/lessons"
	"github.com/windownotebook/window-notebook/lessons/grade"
)

var sparkPython = flag.String("record", "", "record the course again with this Python, which must have pyspark")

// program is a PySpark cell or solution, or a cell in Spark's SQL.
type program struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Alone  bool   `json:"alone"` // it sees none of the lesson's cells

	request cells.Request
}

func programsOf(lesson *lessons.Lesson) (all []program) {
	for _, cell := range lesson.Cells() {
		id := lesson.ID + "/" + cell.ID
		if form := cell.Form(cells.PySpark); form.Language == cells.PySpark {
			all = append(all, program{id, form.Source, false, lesson.Request(form)})
		}
		if cell.Dialect == cells.SparkDialect {
			source := "spark.sql(" + strconv.Quote(cell.Source) + ").show()"
			all = append(all, program{id + "/sql", source, true, lesson.AnswerRequest(cells.Cell{Language: cells.PySpark, Source: source})})
		}
	}
	for _, exercise := range lesson.Exercises() {
		request := lesson.AnswerRequest(cells.Cell{Language: cells.PySpark, Source: exercise.Solutions[cells.PySpark].Source})
		all = append(all, program{lesson.ID + "/" + exercise.ID + "/solution", request.Above[0].Source + "\n" + request.Source, true, request})
	}
	return all
}

func respond(t *testing.T, runner grade.Runner, request cells.Request) cells.Response {
	t.Helper()
	request.Engine = cells.Native
	response, err := runner.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// tablesForSpark gives a lesson's tables as text, with the types that a PySpark cell finds them in.
func tablesForSpark(t *testing.T, runner grade.Runner, lesson *lessons.Lesson) (tables []map[string]any) {
	t.Helper()
	for _, table := range lesson.Tables() {
		source := fmt.Sprintf("for name, kind in %[1]s.dtypes: print(name, kind)", table.Name)
		var columns [][]string
		for line := range strings.Lines(respond(t, runner, lesson.AnswerRequest(cells.Cell{Language: cells.PySpark, Source: source})).Stdout) {
			columns = append(columns, strings.Fields(line))
		}
		all := lesson.AnswerRequest(cells.Cell{Source: `FROM "` + table.Name + `"`})
		all.Page.All = true
		tables = append(tables, map[string]any{"name": table.Name, "columns": columns, "rows": respond(t, runner, all).Results[0].Native.Values})
	}
	return tables
}

func recording(lesson *lessons.Lesson) string { return "testdata/spark/" + lesson.ID + ".txt" }

func record(t *testing.T, runner grade.Runner, course *lessons.Course) {
	t.Helper()
	var jobs []map[string]any
	for _, lesson := range course.Lessons() {
		jobs = append(jobs, map[string]any{"tables": tablesForSpark(t, runner, lesson), "programs": programsOf(lesson)})
	}
	input, err := json.Marshal(jobs)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), *sparkPython, "testdata/spark/record.py")
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	var printed map[string]string
	if err := cmp.Or(err, json.Unmarshal(output, &printed)); err != nil {
		t.Fatal(err, &stderr)
	}
	for _, lesson := range course.Lessons() {
		var text bytes.Buffer
		for _, p := range programsOf(lesson) {
			fmt.Fprintf(&text, "## %s\n%s", p.ID, printed[p.ID])
		}
		if err := os.WriteFile(recording(lesson), text.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

var operatorOrRow = regexp.MustCompile(`(?m)^(?:[ :+-]*(?:\*\(\d+\) )?(Window|WindowGroupLimit|Sort|Exchange)\b|(\|.*))`)

// settled is as much of an output as Spark promises. Of a plan, which is only our model of Spark's, that is its costly operators.
func settled(p program, printed string) []string {
	if strings.Contains(p.Source, ".explain(") {
		var kept []string
		for _, match := range operatorOrRow.FindAllStringSubmatch(printed, -1) {
			kept = append(kept, match[1]+match[2])
		}
		return kept
	}
	lines := strings.Split(printed, "\n")
	if p.Alone { // a solution need not order its rows
		slices.Sort(lines)
	}
	return lines
}

// TestCourseOnSpark holds all the course's Spark code to what real Spark printed, and to the class and condition of its errors.
func TestCourseOnSpark(t *testing.T) {
	course, err := lessons.Load(lessons.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	runner := realRunner(t)
	if *sparkPython != "" {
		record(t, runner, course)
	}
	for _, lesson := range course.Lessons() {
		recorded, err := os.ReadFile(recording(lesson))
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range programsOf(lesson) {
			_, rest, found := strings.Cut(string(recorded), "## "+p.ID+"\n")
			want, _, _ := strings.Cut(rest, "## "+lesson.ID+"/")
			if !found || want == "" {
				t.Errorf("%s is not recorded; see docs/architecture.md", p.ID)
				continue
			}
			response := respond(t, runner, p.request)
			got := response.Stdout
			if n := len(response.Results); n > 0 && response.Results[n-1].Error != nil {
				got += fmt.Sprintln("ERROR", response.Results[n-1].Error.Class, cmp.Or(response.Results[n-1].Error.Code, "-"))
			}
			if !slices.Equal(settled(p, got), settled(p, want)) {
				t.Errorf("%s printed\n%s\nand real Spark printed\n%s", p.ID, got, want)
			}
		}
	}
}
