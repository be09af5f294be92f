package load

import (
	"fmt"
	"strings"
	"testing"
)

func TestLongJSONLinesKeepTheirRowsAndFaults(t *testing.T) {
	const count = 30_000
	var text strings.Builder
	for i := range count {
		key := [...]string{"early", "late"}[i*2/count]
		fmt.Fprintf(&text, "{\"%s\": %d, \"id\": %d, \"inner\": {\"a\": 1}}\n", key, -i, i)
	}
	// In the second text, most lines that start with a brace are inside a row.
	for _, content := range []string{text.String(), strings.ReplaceAll(text.String(), ": {", ":\n{")} {
		file, err := Read("long.jsonl", []byte(content), Options{})
		if err != nil || len(content) <= halvedBytes || file.Table.Len() != count || fmt.Sprint(file.Table.Names) != "[early id inner late]" {
			t.Fatalf("got %v", err)
		}
		for row := range count {
			filled, empty := file.Table.Columns[row*2/count*3], file.Table.Columns[3-row*2/count*3]
			if file.Table.Columns[1].String(row) != fmt.Sprint(row) || filled.String(row) != fmt.Sprint(-row) || !empty.IsNull(row) {
				t.Fatalf("row %d is wrong", row)
			}
		}
	}
	if _, err := Read("long.jsonl", []byte(text.String()+"{]"), Options{}); err == nil || !strings.Contains(err.Error(), "30001") {
		t.Errorf("got %v", err)
	}
}
