package view

import (
	"slices"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

func TestOutputIsFoldedOnlyIfTheTablesSayItAll(t *testing.T) {
	const shown = "+---+\n|  x|\n+---+\n|  1|\n+---+\n"
	for _, test := range []struct {
		stdout  string
		results int
		more    bool
	}{
		{"", 0, false},
		{shown + "\n", 1, false},
		{shown + "only showing top 1 row\n" + shown + "\n", 2, false},
		{shown + "only showing top 1 row" + "done\n", 1, true},
		{"Before\n" + shown, 1, true},
		{shown + shown, 1, true},
		{"|a|\n", 1, true},
	} {
		run := Run{Response: cells.Response{Stdout: test.stdout, Results: make([]cells.Result, test.results)}}
		if run.printsMore() != test.more {
			t.Errorf("%q with %d results: want %t", test.stdout, test.results, test.more)
		}
	}
}

func TestAdviceIsSaidOnceAndLast(t *testing.T) {
	advice := cells.Warning{Code: cells.OnePartition}
	_, warnings := Run{}.remarksOf(cells.Result{Warnings: []cells.Warning{advice, advice, {Code: "null-order"}}})
	if len(warnings) != 2 || warnings[0].lead != "Warning: " || warnings[1].lead != "On a cluster: " {
		t.Errorf("got %+v", warnings)
	}
}

func TestOnlySparksCodesAreNamed(t *testing.T) {
	if names := errorNames(&cells.Error{Code: "unknown-column"}); names != nil {
		t.Errorf("got %q", names)
	}
	err := &cells.Error{Class: "AnalysisException", Code: "MISSING_GROUP_BY", Message: "[MISSING_GROUP_BY] Group."}
	if names := errorNames(err); !slices.Equal(names, []string{err.Class, err.Code}) || causeOf(err) != "Group." {
		t.Errorf("got %q and %q", names, causeOf(err))
	}
}
