package exec

import (
	"github.com/windownotebook/window-notebook/engine/table"
)

// joined puts the results of pieces end to end, unless their lists hold too much together.
func joined(parts []*table.Column) (*table.Column, error) {
	items := 0
	for _, part := range parts {
		if part.Type().Layout() == table.ListLayout {
			items += part.Lists().Items.Len()
		}
	}
	if err := table.CheckRows(items); err != nil {
		return nil, err
	}
	return table.Concat(parts...), nil
}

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
