package lessons

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSteps(t *testing.T) {
	long := strings.Repeat("word ", 100) + "\n\n"
	lesson, err := LoadLesson(courseOf("# Title\n\n"+long+long+long+
		"## Ask\n\n> **Predict.** What?\n\n~~~sql id=a\nSELECT 1\n~~~\n\nThe answer.\n\n<!-- notes\n  Ask first.\n-->\n\n"+
		"> Again?\n\n~~~sql id=b\nSELECT 2\n~~~\n\n## Exercises\n\n"+
		"### Task\n\n<!-- exercise id=c -->\n\nDo it.\n\n<!-- notes Give them a minute. -->\n\n~~~sql solution\nSELECT 3\n~~~\n"), "one.md")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range lesson.Steps() {
		got = append(got, fmt.Sprintf("%s|%s|%d|%s", step.ID, step.Title, len(step.Blocks), step.Notes))
	}
	want := []string{
		"start.1|Title|2|", "start.2|Title|1|",
		"a|Ask|2|Ask first.", "a.result|Ask|2|Ask first.", "b|Ask|2|", "c|Task|1|Give them a minute.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestAnEmptyLessonHasAStep(t *testing.T) {
	for _, source := range []string{"", "# Title", "<!-- notes Hello. -->"} {
		lesson, err := LoadLesson(courseOf(source), "one.md")
		if err != nil || len(lesson.Steps()) != 1 || lesson.Steps()[0].Title == "" {
			t.Errorf("%q gave %+v, %v", source, lesson, err)
		}
	}
}

func TestStepsHoldAllOfTheCourseOnce(t *testing.T) {
	course, err := Load(Builtin())
	if err != nil {
		t.Fatal(err)
	}
	// spell writes blocks out, with each line of prose that is no heading.
	spell := func(blocks []Block) (parts []string) {
		for _, b := range blocks {
			if b.Prose == "" {
				parts = append(parts, fmt.Sprintf("%p %p %p", b.Table, b.Cell, b.Exercise))
			}
			parts = slices.AppendSeq(parts, strings.Lines(b.Prose))
		}
		return slices.DeleteFunc(parts, func(line string) bool { return strings.Contains(line, ` id="on-`) })
	}
	for _, lesson := range course.Lessons() {
		var blocks []Block
		ids := map[string]bool{}
		for _, step := range lesson.Steps() {
			if ids[step.ID] {
				t.Errorf("%s has two steps named %s", lesson.ID, step.ID)
			}
			ids[step.ID] = true
			if blocks = append(blocks, step.Blocks...); step.Recap {
				blocks = blocks[:len(blocks)-1]
			}
		}
		if !slices.Equal(spell(blocks), spell(lesson.Blocks)) {
			t.Errorf("the steps of %s are not its blocks in order", lesson.ID)
		}
	}
}
