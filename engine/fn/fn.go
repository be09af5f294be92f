// Package fn defines every function and operator once: its names, its type rule,
// its documentation and its kernel. The binder, the executor and the reference
// all read these definitions. Casts live here too, as functions' type rules need them.
package fn

import (
	"time"

	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Class says where a function may stand.
type Class uint8

// The classes.
const (
	Scalar    Class = iota // a function or an operator of one row
	Aggregate              // over a group, or over a frame with OVER
	Window                 // only with OVER
)

// Trait is a fact about a function that the binder or the verdicts need.
type Trait uint16

// The traits.
const (
	Volatile     Trait = 1 << iota // may answer differently each time, so it is never folded
	FollowsOrder                   // the order of its input rows, ties included, can change its value
	IgnoresFrame                   // reads the whole partition, unless its arguments have an ORDER BY
	SkipsNulls                     // takes IGNORE NULLS
	NoArgOrder                     // refuses an ORDER BY among its arguments
	Accumulates                    // its kernel takes window.Scattered frames, so a group's rows need not be brought together
)

// Func is the definition of a function. An operator's Name is its syntax.Operator.Op.
type Func struct {
	Name    string
	Aliases []string
	Class   Class
	Traits  Trait

	Group   string // the heading that the reference lists it under
	Usage   string // such as "lag(value [, offset [, default]])"
	Doc     string // one or two sentences
	Example string // a whole query that needs no table

	// Bind is the type rule. Its errors are *diag.Error with no span.
	Bind func(Call) (Bound, error)
}

// Is reports whether the function has a trait.
func (f *Func) Is(trait Trait) bool { return f.Traits&trait != 0 }

// Call is what a type rule knows of a call.
type Call struct {
	Func *Func
	Args []Arg
	Now  time.Time // the moment that now() and current_date give
}

// Arg is what is known of an argument before the query runs.
type Arg struct {
	Type    table.Type
	Name    string        // the a of a := 1, or the name of a bare column
	Const   *table.Column // one row, if the argument is constant
	Literal bool          // written as a bare integer or string, which adapts to the type asked for
}

// Bound is a call with its types settled.
type Bound struct {
	Args   []table.Type // the binder casts each argument to these
	Result table.Type
	Scalar Kernel       // of a Scalar function
	Framed FramedKernel // of an Aggregate or a Window function
	// Combine, if set, makes an Aggregate's value from its values for the parts of a group.
	Combine FramedKernel
}

// Kernel computes a function over a batch of rows. Every argument has that many
// rows, and there is at least one row. It is called from several goroutines at
// once, and never fails because of what lies under a NULL. Its errors are
// *diag.Error with no span.
type Kernel func(rows int, args []*table.Column) (*table.Column, error)

// FramedKernel computes one value for each frame of the input.
type FramedKernel func(in *window.Input) (*table.Column, error)
