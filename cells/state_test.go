package cells_test

import (
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
)

func TestAFileIsReadAgainWithOtherOptions(t *testing.T) {
	runner := newRunner(t)
	for want, options := range map[string]load.Options{
		"2024-02-01": {Dates: load.DayFirst},
		"2024-01-02": {Dates: load.MonthFirst},
		"01/02/2024": {Dates: load.MonthFirst, Types: map[string]load.ColumnType{"day": load.Text}},
	} {
		request := cells.Request{Tables: []cells.Table{{Name: "t", CSV: "day\n01/02/2024\n", Options: options}}, Source: "FROM t"}
		if result := only(t, runner, request); result.Verdict != cells.Same || values(result.DuckDB) != want {
			t.Errorf("%+v: got %s", options, dump(result))
		}
	}
}
