package report

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
)

func TestPackedRowsAreWrittenAsEncodingJSONWould(t *testing.T) {
	const decoy = `"rows":null,"row_count":`
	values := [][]*string{{nil, new("")}, {new(decoy), new(`a\<b>`)}, {new("表\x00\xff\n\u2028"), new("1.5")}}
	build := func(packed bool) (response cells.Response) {
		for height := range len(values) + 1 {
			rows := &cells.Rows{Columns: []string{decoy, "b"}, Values: values[:height], RowCount: height}
			if packed {
				rows.Values, rows.Packed = nil, cells.Pack(rows.Values)
			}
			response.Results = append(response.Results, cells.Result{Native: &cells.Output{Rows: rows}, DuckDB: &cells.Output{Rows: rows}},
				cells.Result{Native: &cells.Output{Error: &cells.Error{Message: decoy}}, Warnings: []cells.Warning{{RowCount: 1}}})
		}
		return response
	}
	var got, want strings.Builder
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	out := bufio.NewWriter(&got)
	if encoder.Encode(build(false)) != nil || writeJSON(out, build(true)) != nil || out.Flush() != nil || got.String() != want.String() {
		t.Errorf("got  %swant %s", &got, &want)
	}
}
