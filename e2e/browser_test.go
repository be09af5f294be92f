package e2e

import "testing"

// The lesson that the tests work in, and its first three cells.
const (
	rankLesson = "/lessons/three-ways-to-rank"
	firstCell  = "#sql-three-ranks"
	secondCell = "#sql-slowest-by-luck"
	scratch    = "#sql-tie-break"
)

func TestBrowser(t *testing.T) {
	browser := startBrowser(t)
	server := startTestCourse(t, "--shared", "--timeout", "10m")
	t.Run("every built-in lesson opens", func(t *testing.T) { everyLessonOpens(newTab(t, browser, startServer(t, "--timeout", "10m").URL)) })
	for _, c := range []struct {
		name string
		test func(*tab)
	}{
		{"three ways to rank", threeWaysToRank},
		{"phone", phoneLayout},
		{"missing page", missingPage},
		{"edit and run", editAndRun},
		{"engine choice", engineChoice},
		{"reload and reset", reloadAndReset},
		{"two tabs", twoTabs},
		{"cells above", cellsAbove},
		{"stop", stopARun},
		{"late response", lateResponse},
		{"server away", serverAway},
		{"paging", paging},
		{"scrolling together", scrollingTogether},
		{"ranks switch", ranksSwitch},
		{"ties", tiesAreNoDisagreement},
		{"errors", errorsHaveAPlace},
		{"awkward values", awkwardValues},
		{"highlighting", highlighting},
		{"editor alignment", editorAlignment},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newTab(t, browser, server.URL)
			p.open(rankLesson)
			c.test(p)
		})
	}
}
