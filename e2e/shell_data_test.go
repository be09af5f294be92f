package e2e

import (
	"strings"
	"testing"
)

func TestFlagsCorrectOneTableOrAll(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"eu.csv":   "day;who\n01/02/2024;\xcf\xb8\xf2\xf0\n",
		"us.jsonl": `{"day": "01/02/2024", "zip": 501}`,
		"notes.md": "[eu](eu.csv \"encoding=windows-1251; dates=dmy\")\n\n```sql\nFROM eu\n```\n",
	})
	const both = "run - --format csv --table eu=eu.csv --table us=us.jsonl --encoding eu:windows-1251 --dates dmy"
	for args, want := range map[string]string{
		both + " --dates us:mdy --type zip=double": "2024-02-01,Пётр,2024-01-02,501.0\n",
		both + " --text zpi":                       `the column "zpi"`,
		"run - --table eu=eu.csv":                  `--encoding windows-1251 to read "Пётр"`,
		"run notes.md --format csv":                "2024-02-01,Пётр\n",
	} {
		if got := shell(t, dir, "FROM eu, us", args); !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("%s: got %+v, want %q", args, got, want)
		}
	}
}
