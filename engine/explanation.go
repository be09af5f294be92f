package engine

import "github.com/windownotebook/window-notebook/engine/table"

// Question points at a window value. Everything in it counts from 0.
type Question struct {
	Row    int `json:"row"`
	Column int `json:"column"`
	Call   int `json:"call,omitempty"` // which window call, if the column is computed from several
	// Position, if set, stands instead of Row: a place in the window's order. It reaches the rows
	// that QUALIFY or LIMIT removed from the result.
	Position *int `json:"position,omitempty"`
}

// Explanation says why a window value is what it is. In its sentences, code and
// values from the data stand between backquotes.
type Explanation struct {
	Title   string   `json:"title"`             // the question in words
	Text    string   `json:"text"`              // the arithmetic, such as "300 + 300 = 600"
	Formula string   `json:"formula,omitempty"` // if the column is computed from the value: that sum, with the numbers filled in
	Notes   []string `json:"notes,omitempty"`
	Written []Piece  `json:"written"`         // the call, with every default written out
	Calls   []string `json:"calls,omitempty"` // the text of each window call in the column, if there are several

	Value     string `json:"value"`     // of the call, as text
	Row       int    `json:"row"`       // of the result; -1 if this row did not reach it
	Position  int    `json:"position"`  // in the window's order
	Positions int    `json:"positions"` // the window's rows, in all partitions

	Partition Partition   `json:"partition"`
	Axis      *Axis       `json:"axis,omitempty"` // of a RANGE frame along numbers or times
	Form      *WindowForm `json:"form,omitempty"` // nil if the window is not in the statement's own text
	HasChart  bool        `json:"has_chart,omitempty"`

	// Rows gives the rows of the window's input that the value is made from, in window order: its frame
	// without what EXCLUDE and FILTER drop, the rows that a ranking counts, or the row that lag or lead reads.
	// A limit below 0 gives them all.
	Rows     func(limit int) (*table.Table, error) `json:"-"`
	RowCount int                                   `json:"row_count"`
}

// Piece is a stretch of SQL.
type Piece struct {
	Text    string `json:"text"`
	Implied bool   `json:"implied,omitempty"` // it is a default that was not written
}

// Partition is the partition of an explained value, in window order. Long stretches are left out.
type Partition struct {
	Name    string         `json:"name"` // the values of its keys; empty without PARTITION BY
	Start   int            `json:"start"`
	End     int            `json:"end"`     // the Position after its last row
	Columns []ShownColumn  `json:"columns"` // a name for each row, the order's keys, the arguments, and last the call's value
	Lines   []PartitionRow `json:"lines"`
}

// ShownColumn is a column of a Partition.
type ShownColumn struct {
	Name    string `json:"name"`
	Numeric bool   `json:"numeric,omitempty"`
	Orders  bool   `json:"orders,omitempty"` // it is a key of the window's ORDER BY
}

// Role is the part that a row plays in a value.
type Role string

// The roles.
const (
	Outside Role = "outside"
	Counted Role = "counted" // in the frame, or counted by a ranking function
	Dropped Role = "dropped" // within the bounds, but left out by EXCLUDE, FILTER, DISTINCT or a NULL
	Source  Role = "source"  // the value is taken from this row
)

// PartitionRow is a row of a partition, or a stretch of rows that is left out.
type PartitionRow struct {
	Position  int       `json:"position"`
	Elided    int       `json:"elided,omitempty"` // if not 0, the line stands for so many rows and has no Values
	Values    []*string `json:"values,omitempty"` // nil is NULL
	Row       int       `json:"row"`              // of the result, or -1
	Role      Role      `json:"role"`
	Words     string    `json:"words"` // the role in words
	Current   bool      `json:"current,omitempty"`
	TiesAbove bool      `json:"ties_above,omitempty"`
	TiesBelow bool      `json:"ties_below,omitempty"`
}

// Axis places rows and the ends of a RANGE frame along the window's key. X grows in window order.
type Axis struct {
	Key   string `json:"key"`
	From  *Tick  `json:"from,omitempty"` // nil if unbounded
	To    *Tick  `json:"to,omitempty"`
	Ticks []Tick `json:"ticks"` // the frame's rows and their neighbours
}

// Tick is a value on an Axis.
type Tick struct {
	X        float64 `json:"x"`
	Label    string  `json:"label"`
	Position int     `json:"position"`
	Role     Role    `json:"role,omitempty"`
	Current  bool    `json:"current,omitempty"`
}

// Light is what to light up when a window value is pointed at.
type Light struct {
	Position int      `json:"position"`        // of the value's own row, in its window's order; -1 if it has none
	Frame    [][2]int `json:"frame,omitempty"` // the positions that it is made from: each pair is a first and one past the last
}
