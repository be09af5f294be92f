package lessons

import (
	"regexp"
	"strconv"
	"strings"
)

// Prediction is a value of a cell's last result that the learner is asked for before it is shown.
type Prediction struct {
	Column string
	Row    int // from 1, in the native engine's order
	Line   int
}

var predictionPattern = regexp.MustCompile(`^([^\[]+)\[([1-9]\d?)\]$`)

// addPredictions gives the values that a predict comment lists to both forms of the last cell.
func (p *lessonParser) addPredictions(body string, line int) {
	for written := range strings.SplitSeq(body, ",") {
		match := predictionPattern.FindStringSubmatch(strings.TrimSpace(written))
		if match == nil {
			p.faultf(line, "List the values to predict as column[row], with commas between them.")
			return
		}
		row, _ := strconv.Atoi(match[2]) // the pattern admits only numbers
		for _, form := range p.lastCell.Forms() {
			form.Predictions = append(form.Predictions, Prediction{match[1], row, line})
		}
	}
}
