// Package cells runs one cell on the native engine and on a reference engine, and judges the results.
package cells

import (
	"context"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// Reference is an engine that the native one is checked against.
type Reference interface {
	// Name is the engine's name and version.
	Name() string
}

// Runner runs cells. It is safe for concurrent use, and runs one cell at a time.
type Runner struct{ reference Reference }

// NewRunner returns a runner that checks against reference.
func NewRunner(reference Reference) *Runner { return &Runner{reference} }

// Run runs a cell. Whatever is wrong with the request, its code or its tables comes back as a Rejected result.
func (r *Runner) Run(_ context.Context, request Request) Response {
	return Failure(request.Engine, diag.Unsupported, r.reference.Name()+" is not connected.")
}
