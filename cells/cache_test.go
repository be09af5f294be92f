package cells

import (
	"testing"

	"github.com/windownotebook/window-notebook/engine/table"
)

func TestACacheStaysWithinItsBounds(t *testing.T) {
	c := cache[string, int]{maxItems: 2, maxBytes: 10}
	expect := func(want string) {
		t.Helper()
		got := ""
		for item := c.order.Front(); item != nil; item = item.Next() {
			got += item.Value.(*cached[string, int]).key
		}
		if got != want {
			t.Errorf("it holds %q, want %q", got, want)
		}
	}
	c.put("a", 1, 1)
	c.put("b", 2, 1)
	c.get("a")
	c.put("c", 3, 1)
	expect("ac")
	c.put("d", 4, 50)
	expect("d")
	c.makeRoom("e")
	expect("")
	c.together = 2
	c.put("f", 5, 50)
	c.put("g", 6, 50)
	expect("fg")
	c.put("h", 7, 50)
	expect("gh")

	tableOf := func(rows int) *table.Table {
		return &table.Table{Columns: []*table.Column{table.New(table.BigInt.Type(), make([]int64, rows), nil)}}
	}
	c = cache[string, int]{maxItems: 9, maxBytes: 100}
	shared, huge := tableOf(10), tableOf(100)
	c.put("i", 8, 1, shared)
	c.put("j", 9, 1, shared)
	expect("ij")
	c.put("k", 10, 1, tableOf(10))
	expect("k")
	c.put("l", 11, 1, huge)
	c.put("m", 12, 1, huge)
	expect("lm")
}
