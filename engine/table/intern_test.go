package table

import (
	"strconv"
	"testing"
)

func TestRowsKeepTheirText(t *testing.T) {
	const rows = 2 * trialSize
	for _, distinct := range []int{10, rows} {
		var b TextBuilder
		for row := range rows {
			b.Add(strconv.Itoa(row % distinct))
		}
		text := b.Column(nil).Text()
		for row := range rows {
			if text.At(row) != strconv.Itoa(row%distinct) || len(text.Dict) != distinct {
				t.Fatalf("row %d is %q, among %d strings", row, text.At(row), len(text.Dict))
			}
		}
	}
}
