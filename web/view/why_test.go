package view

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/engine"
)

func TestTicksAreRound(t *testing.T) {
	for span, want := range map[[2]float64]string{
		{0, 3300}: "0 1000 2000 3000 4000", {-450, 600}: "-500 0 500 1000", {0.1, 0.4}: "0.1 0.2 0.3 0.4",
		{7, 7}: "7", {0, 48e6}: "0 10,000,000 20,000,000 30,000,000 40,000,000 50,000,000",
	} {
		var got []string
		for _, tick := range roundTicks(span[0], span[1]) {
			got = append(got, tickText(tick))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v: got %v, want %s", span, got, want)
		}
	}
}

func TestEveryPointLiesInItsDrawing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		centre := []float64{0, 1, -1e15, 1e300}[random.IntN(4)]
		spread := []float64{0, 5e-324, 1e-9, 1, 1e6, math.MaxFloat64 / 1.1}[random.IntN(6)]
		number := func() float64 { return centre + spread*(float64(random.IntN(21)-10)/10) }
		panel := engine.Panel{}
		for range 1 + random.IntN(12) {
			panel.Points = append(panel.Points, engine.Point{X: number(), Output: new(number()), Label: "key"})
		}
		slices.SortFunc(panel.Points, func(a, b engine.Point) int { return cmp.Compare(a.X, b.X) })
		plots, labels := plotsOf(&engine.Chart{Panels: []engine.Panel{panel}})
		if len(labels) == 0 || len(labels) > 8 {
			t.Fatalf("%d ticks around %g ± %g", len(labels), centre, spread)
		}
		edge := 0.0
		for i, target := range plots[0].targets() {
			x, y := plots[0].x.at(panel.Points[i].X), plots[0].y.at(*panel.Points[i].Output)
			if inside := x >= 0 && x <= 100 && y > -0.1 && y < 100.1; !inside || math.Abs(target.left-edge) > 1e-6 {
				t.Fatalf("around %g ± %g, a point is at %g, %g, with the target %v after %g", centre, spread, x, y, target, edge)
			}
			edge = target.right
		}
		if math.Abs(edge-100) > 1e-6 {
			t.Fatalf("the targets end at %g", edge)
		}
	}
}

func TestALineBreaksAtNull(t *testing.T) {
	p := plot{x: scale{0, 3, 0, 30}, y: scale{0, 1, 0, 10}}
	p.Points = []engine.Point{{X: 0, Output: new(0.0)}, {X: 1, Output: new(1.0)}, {X: 2}, {X: 3, Output: new(1.0)}}
	if got, want := p.path(outputOf), "M0.00 0.00L0.00 0.00L10.00 10.00M30.00 10.00L30.00 10.00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRemarksDoNotRepeatEachOther(t *testing.T) {
	const lead = "`a` and `b` tie at `3`, and "
	result := cells.Result{
		Verdict:  cells.Ties,
		Notes:    []cells.Note{{Mark: cells.Parted, Text: "amber"}, {Mark: cells.Tie, Text: "violet"}},
		Warnings: []cells.Warning{{Code: "peers-in-total", Message: lead + "one."}, {Code: tieOrder, Message: lead + "two."}},
	}
	notes, warnings := Run{Intended: []string{"peers-in-total"}}.remarksOf(result)
	if len(notes) != 1 || notes[0].Text != "amber" || !strings.HasPrefix(warnings[0].lead, "On purpose") || warnings[1].lead != "Warning: " ||
		warnings[0].Message != lead+"one." || !strings.HasPrefix(warnings[1].Message, "With the same tie, two.") {
		t.Errorf("got %v and %+v", notes, warnings)
	}
	result.Verdict = cells.Unproven // its note says why there is no proof, which no warning does
	if notes, _ := (Run{}).remarksOf(result); len(notes) != 2 {
		t.Errorf("got %v", notes)
	}
}

func TestAQuestionToAFailedCellGetsItsError(t *testing.T) {
	var page strings.Builder
	run := Run{Response: cells.Failure(cells.Both, "limit", "Out of time.")}
	if err := Answer(run, cells.Ask{}).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	wantAll(t, page.String(), `<p class="refusal">Out of time.</p>`)
}
