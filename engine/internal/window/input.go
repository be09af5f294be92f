package window

// Input is what a framed kernel reads.
type Input struct{}
