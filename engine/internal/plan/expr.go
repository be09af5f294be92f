// Package plan is a query with its names resolved, its types settled and every
// default written out.
//
// Expressions are shared: two that are written alike are one pointer. A column
// is an expression too, of Op Column, so a set of rows is a map from expressions
// to their values, and an expression that is already there is not computed again.
package plan

import (
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
	"slices"
)

// Op is the form of an expression.
type Op uint8

// The forms.
const (
	Column   Op = iota // a value that some node provides
	Param              // a value of the enclosing query, constant for one run of a subquery
	Const              // Value
	Apply              // Kernel, of Args
	Case               // Args are condition, value, condition, value, …, and last the ELSE
	Coalesce           // the first of Args that is not NULL
	Among              // whether the one argument is in Set
	Nested             // Subquery; Args are the values of its Params, then the left side of ANY

	// These have a lambda. Args are a list and the lambda's body, in which Variables stand for what it is given.
	Transform // the body's value for each item; the variables are the item and its place
	Select    // the items for which the body is true; likewise
	Reduce    // the last value of the body; the variables are its value so far, the item and its place. A third of Args is the value to start from
	Variable
)

// Contents says what occurs anywhere in an expression.
type Contents uint8

// What an expression may contain.
const (
	HasColumn Contents = 1 << iota
	HasParam
	HasAggregate
	HasWindow
	HasUnnest
	HasSubquery
	HasVolatile
)

// Expr is a typed expression.
type Expr struct {
	Op       Op
	Type     table.Type
	Span     diag.Span // of its first occurrence
	Contents Contents
	Name     string // of a column, or of the function applied
	Args     []*Expr
	Value    *table.Column // one row
	Literal  bool          // see fn.Arg
	Set      *table.Column
	Kernel   fn.Kernel
	Subquery *Subquery
	Spark    *spark.Type // of a column or an output in Spark's dialect

	Variables []*Expr // that the expression's own lambda sets
	Free      []*Expr // the variables in it that a lambda around it must set
}

// Has reports whether the expression contains any of some things.
func (e *Expr) Has(contents Contents) bool { return e.Contents&contents != 0 }

// Visit calls visit once on each distinct part of the expressions, going into
// the parts of those for which it returns true.
func Visit(exprs []*Expr, visit func(*Expr) bool) {
	seen := map[*Expr]bool{}
	var walk func([]*Expr)
	walk = func(exprs []*Expr) {
		for _, e := range exprs {
			if e != nil && !seen[e] {
				if seen[e] = true; visit(e) {
					walk(e.Args)
				}
			}
		}
	}
	walk(exprs)
}

// Subquery is a query that is run once for each distinct set of values of its Params.
type Subquery struct {
	Kind    syntax.SubqueryKind // never All, which is bound as NOT ANY
	Op      string              // the comparison of Any
	ByField bool                // Any compares rows column by column, so that a NULL in one can leave the answer unknown
	Query   *Query
	Params  []*Expr
}

// SortKey is one key of an order.
type SortKey struct {
	Expr             *Expr
	Desc, NullsFirst bool
}

// KeyExprs lists the expressions of keys.
func KeyExprs(keys []SortKey) []*Expr {
	exprs := make([]*Expr, len(keys))
	for i, key := range keys {
		exprs[i] = key.Expr
	}
	return exprs
}

// Call is a call of an aggregate or of a window function.
type Call struct {
	Out         *Expr // the column that holds its values
	Func        *fn.Func
	Name        string // to show: that of Func, or of the function of Spark's that it stands for
	Kernel      fn.FramedKernel
	Combine     fn.FramedKernel // may be nil
	Args        []*Expr
	Filter      *Expr
	Order       []SortKey // among the arguments
	Distinct    bool
	IgnoreNulls bool
	Frame       *Frame // nil under GROUP BY, and for a function that ignores its frame

	Syntax *syntax.Call
	Over   *syntax.Window // with named windows written out
}

// Inputs lists the expressions that the call reads, besides its window's keys.
func (c *Call) Inputs() []*Expr {
	inputs := append(append([]*Expr{c.Filter}, c.Args...), KeyExprs(c.Order)...)
	if c.Frame != nil {
		inputs = append(inputs, c.Frame.Start.Value, c.Frame.End.Value)
	}
	return inputs
}

// Reads lists the Inputs that are there and not constant, and the key that a RANGE frame is measured on.
func (c *Call) Reads() []*Expr {
	inputs := c.Inputs()
	if c.Frame != nil {
		inputs = append(inputs, c.Frame.Start.Key, c.Frame.End.Key)
	}
	return slices.DeleteFunc(inputs, func(e *Expr) bool { return e == nil || e.Op == Const })
}

// Frame is a frame clause. Equal frames compare equal once their spans are cleared.
type Frame struct {
	Unit       syntax.FrameUnit
	Start, End Bound
	Exclude    syntax.Exclusion
}

// IsWholePartition reports whether every row's frame is its whole partition.
func (f *Frame) IsWholePartition() bool {
	return f.Start.Kind == syntax.UnboundedPreceding && f.End.Kind == syntax.UnboundedFollowing && f.Exclude == syntax.ExcludeNoOthers
}

// Bound is one end of a Frame; see window.Bound for Value and Key.
type Bound struct {
	Kind       syntax.BoundKind
	Value, Key *Expr
	Span       diag.Span
}
