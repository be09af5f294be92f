package plan

import (
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Node is an operator that gives a set of rows.
type Node interface {
	// Reads lists the nodes and the expressions that the operator reads. Some expressions may be nil.
	Reads() ([]Node, []*Expr)
}

// Query is a node with the expressions that make its result.
type Query struct {
	Node
	Names   []string
	Outputs []*Expr
}

type (
	// Scan reads a stored table.
	Scan struct {
		Table   *table.Table
		Columns []*Expr
	}

	// Values is rows written out. With no columns it is the one row of a SELECT without FROM.
	Values struct {
		Rows    [][]*Expr
		Columns []*Expr
	}

	// Project gives a query's outputs new columns, and drops all else.
	Project struct {
		Query   *Query
		Columns []*Expr
	}

	// Filter keeps the rows that meet every condition. A later condition sees only rows that met the earlier.
	Filter struct {
		Input      Node
		Conditions []*Expr
	}

	// Aggregate gives one row per group, with its Keys and its Calls. With Sets, it
	// groups by each set in turn, and the Keys that a set lacks are NULL.
	Aggregate struct {
		AsTheyCome bool // groups are in the order of their first rows, and not of their keys

		Input     Node
		Keys      []*Expr
		Calls     []*Call
		Sets      [][]*Expr
		Groupings []Grouping
	}

	// Grouping is a call of grouping(): a bit for each of Keys that a row's set lacks, the last one lowest.
	Grouping struct {
		Out  *Expr
		Keys []*Expr
	}

	// Window adds the values of window calls. Its rows come in the order of its first Spec.
	Window struct {
		Input Node
		Specs []*Spec
		// Fragile says that the calls' open orders were pinned apart from each
		// other, so that rows alike in every column can still be paired in several ways.
		Fragile bool
		// InTurn has each Spec sort what the one before it gave, as Spark does: the last
		// decides the order of the rows, and a call can read those of earlier Specs.
		InTurn bool
	}

	// Unnest repeats each row once per item of its longest list.
	Unnest struct {
		Input   Node
		Lists   []*Expr
		Columns []*Expr
		Ordinal *Expr // the item's number, from 1; may be nil
	}

	// Distinct keeps the first row of each value of Keys.
	Distinct struct {
		Input Node
		Keys  []*Expr
	}

	// Sort orders rows. TieBreak is set only in a pinned plan.
	Sort struct {
		Input          Node
		Keys, TieBreak []SortKey
	}

	// Limit keeps a range of rows. Either expression may be nil.
	Limit struct {
		Input         Node
		Count, Offset *Expr
	}

	// Join pairs the rows that meet every condition. A lateral join runs Right
	// once for each distinct set of Args, which are the values of its Params.
	Join struct {
		Kind         syntax.JoinKind
		Left, Right  Node
		RightColumns []*Expr
		Conditions   []*Expr
		Params, Args []*Expr
		Span         diag.Span
	}

	// InnerJoins joins its inputs in an order that is settled as it runs, by following the steps from First.
	InnerJoins struct {
		Inputs     []Node
		Conditions []*Expr
		First      *JoinStep
	}

	// JoinStep is some inputs of InnerJoins joined. Next gives the ways to add one more, each a Join; none after the last.
	JoinStep struct {
		Node Node
		Next func() []*JoinStep
	}

	// SetOp is UNION, INTERSECT or EXCEPT.
	SetOp struct {
		Op      string
		All     bool
		Inputs  []*Query // two, but for a UNION
		Columns []*Expr
	}

	// Recursive runs Step on the rows that the step before gave, until there are none.
	Recursive struct {
		Seed, Step *Query
		Previous   *Previous
		All        bool
		Columns    []*Expr
	}

	// Foreign is a view. The spans inside it belong to another text, so its faults are placed at Span.
	Foreign struct {
		Input Node
		Span  diag.Span
	}

	// Previous is the rows that the last step of a Recursive gave.
	Previous struct{ Columns []*Expr }
)

// Spec is a partitioning and an order, with all the calls that share them.
type Spec struct {
	Partition       []*Expr
	Order, TieBreak []SortKey
	Calls           []*Call

	Depth     int  // how many windows deep its calls' inputs are
	NullsLead bool // the partition of NULLs comes first

	Input  *Query // the columns that the window sees, by name
	Source string // the text that its calls' spans lie in
}

// Inputs lists the expressions that the spec and its calls read.
func (s *Spec) Inputs() []*Expr {
	inputs := append(append(KeyExprs(s.Order), s.Partition...), KeyExprs(s.TieBreak)...)
	for _, call := range s.Calls {
		inputs = append(inputs, call.Inputs()...)
	}
	return inputs
}

// Reads implements Node.
func (q *Query) Reads() ([]Node, []*Expr) { return []Node{q.Node}, q.Outputs }

// Reads implements Node.
func (*Scan) Reads() ([]Node, []*Expr) { return nil, nil }

// Reads implements Node.
func (*Previous) Reads() ([]Node, []*Expr) { return nil, nil }

// Reads implements Node.
func (n *Values) Reads() (_ []Node, exprs []*Expr) {
	for _, row := range n.Rows {
		exprs = append(exprs, row...)
	}
	return nil, exprs
}

// Reads implements Node.
func (n *Project) Reads() ([]Node, []*Expr) { return n.Query.Reads() }

// Reads implements Node.
func (n *Filter) Reads() ([]Node, []*Expr) { return []Node{n.Input}, n.Conditions }

// Reads implements Node.
func (n *Aggregate) Reads() ([]Node, []*Expr) {
	return []Node{n.Input}, (&Spec{Partition: n.Keys, Calls: n.Calls}).Inputs()
}

// Reads implements Node.
func (n *Window) Reads() (_ []Node, exprs []*Expr) {
	for _, spec := range n.Specs {
		exprs = append(exprs, spec.Inputs()...)
	}
	return []Node{n.Input}, exprs
}

// Reads implements Node.
func (n *Unnest) Reads() ([]Node, []*Expr) { return []Node{n.Input}, n.Lists }

// Reads implements Node.
func (n *Distinct) Reads() ([]Node, []*Expr) { return []Node{n.Input}, n.Keys }

// Reads implements Node.
func (n *Sort) Reads() ([]Node, []*Expr) {
	return []Node{n.Input}, append(KeyExprs(n.Keys), KeyExprs(n.TieBreak)...)
}

// Reads implements Node.
func (n *Limit) Reads() ([]Node, []*Expr) { return []Node{n.Input}, []*Expr{n.Count, n.Offset} }

// Reads implements Node.
func (n *Join) Reads() ([]Node, []*Expr) {
	return []Node{n.Left, n.Right}, append(append([]*Expr(nil), n.Conditions...), n.Args...)
}

// Reads implements Node.
func (n *SetOp) Reads() (inputs []Node, _ []*Expr) {
	for _, input := range n.Inputs {
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// Reads implements Node.
func (n *Recursive) Reads() ([]Node, []*Expr) { return []Node{n.Seed, n.Step}, nil }

// Reads implements Node.
func (n *InnerJoins) Reads() ([]Node, []*Expr) { return n.Inputs, n.Conditions }

// Reads implements Node.
func (n *Foreign) Reads() ([]Node, []*Expr) { return []Node{n.Input}, nil }
