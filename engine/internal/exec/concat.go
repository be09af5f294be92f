package exec

import (
	"github.com/windownotebook/window-notebook/engine/table"
)

func concatEach(parts [][]*table.Column) []*table.Column {
	joined := make([]*table.Column, len(parts))
	for i, columns := range parts {
		joined[i] = table.Concat(columns...)
	}
	return joined
}

// stacked puts the rows of some columns under those of others.
func stacked(above, below []*table.Column) []*table.Column {
	both := make([]*table.Column, len(above))
	for i := range both {
		both[i] = table.Concat(above[i], below[i])
	}
	return both
}
