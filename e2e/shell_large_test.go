package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestShellCrossChecksAMillionRows(t *testing.T) {
	type sale struct{ id, shop, amount, rank, total int }
	random := rand.New(rand.NewPCG(1, 2))
	sales := make([]sale, 1_000_000)
	var csv strings.Builder
	csv.WriteString("id,shop,amount\n")
	for id := range sales {
		sales[id] = sale{id: id, shop: random.IntN(1000), amount: random.IntN(500)}
		fmt.Fprintf(&csv, "%d,shop %d,%d\n", id, sales[id].shop, sales[id].amount)
	}

	// The expected values, by a plain loop.
	sorted := slices.Clone(sales)
	slices.SortFunc(sorted, func(a, b sale) int { return cmp.Or(a.shop-b.shop, a.amount-b.amount, a.id-b.id) })
	var previous sale
	position := 0
	for i, s := range sorted {
		if i == 0 || s.shop != previous.shop {
			previous, position = sale{amount: -1}, 0
		}
		position++
		if s.rank = position; s.amount == previous.amount {
			s.rank = previous.rank
		}
		s.total = previous.total + s.amount
		sales[s.id], previous = s, s
	}

	got := shell(t, folderOf(t, map[string]string{"sales.csv": csv.String()}), `
		SELECT id, rank() OVER (PARTITION BY shop ORDER BY amount) AS place,
		       sum(amount) OVER (PARTITION BY shop ORDER BY amount, id) AS total
		FROM sales ORDER BY id`, "run - --table sales=sales.csv --format csv")
	lines := strings.Split(strings.TrimSuffix(got.stdout, "\n"), "\n")[1:]
	if got.status != 0 || !strings.Contains(got.stderr, "\nsame: ") || len(lines) != len(sales) {
		t.Fatalf("got status %d, %d rows and %q", got.status, len(lines), got.stderr)
	}
	for id, s := range sales {
		if want := fmt.Sprintf("%d,%d,%d", id, s.rank, s.total); lines[id] != want {
			t.Fatalf("got %s, want %s", lines[id], want)
		}
	}
}
