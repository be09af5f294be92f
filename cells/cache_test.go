package cells

import "testing"

func TestACacheStaysWithinItsBounds(t *testing.T) {
	c := cache[string, int]{maxItems: 2, maxBytes: 10}
	expect := func(want string) {
		t.Helper()
		got := ""
		for _, item := range c.items {
			got += item.key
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
}
