package python

import (
	"container/list"
	"context"
	"io"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// The limits on a program.
const (
	DefaultSteps = 50_000_000 // for each Run
	MaxDepth     = 1000       // calls within calls, as in CPython
	MaxItems     = 5_000_000  // in one list, tuple, dict or set
	MaxText      = 32 << 20   // bytes in one string
	MaxIntBits   = 1 << 18

	pollEvery    = 4096 // steps between looks at the context
	bytesPerStep = 16   // what is built costs steps too, which bounds memory
)

// Config sets up an interpreter. Its zero value will do.
type Config struct {
	Stdout io.Writer // where print writes; its error ends the program
	// Modules are searched in order, by dotted name. A package that only holds
	// others need not be listed. See stdlib.Modules.
	Modules []map[string]*Module
	// Fallback is asked for a name that is neither a global nor a builtin.
	Fallback func(in *Interp, name string) (Value, bool)
	Steps    int // zero means DefaultSteps
	Host     any // for the host's builtins, through [Interp.Host]
}

// Source is the text of one Run.
type Source struct{ Name, Text string }

// Place is an expression or a statement in a source.
type Place struct {
	Source   *Source
	Span     diag.Span
	Name     string    // of a call: f in f(x) and in a.b.f(x)
	NameSpan diag.Span // of that name
}

// Position gives the line and the column where p starts, both from 1.
func (p Place) Position() (line, column int) { return diag.Position(p.Source.Text, p.Span.Start) }

// Interp holds the globals of a series of programs. It serves one goroutine at
// a time and needs no closing.
type Interp struct {
	config  Config
	core    *core
	globals map[string]*variable
	added   map[addedMethod]*Function // to open classes
	state   map[any]any

	ctx           context.Context
	fuel, reserve int // steps until the next poll, and after it
	depth         int
	instances     int // made so far
	at, statement *Place
	handling      *Exception // what a bare raise raises
	suspended     list.List  // of *generator, oldest first
	printing      []Value    // the containers that repr is inside
	indexed       string     // the string last indexed, and its characters unless it is ASCII
	indexedRunes  []rune
}

type addedMethod struct {
	class *Type
	name  string
}

type variable struct{ value Value }

// New makes an interpreter.
func New(config Config) *Interp {
	if config.Stdout == nil {
		config.Stdout = io.Discard
	}
	if config.Steps == 0 {
		config.Steps = DefaultSteps
	}
	nowhere := &Place{Source: &Source{}}
	in := &Interp{config: config, core: theCore, globals: map[string]*variable{}, added: map[addedMethod]*Function{}, at: nowhere, statement: nowhere}
	in.SetGlobal("__name__", "__main__")
	return in
}

// Run runs a program, and gives the value of its last statement if that is an
// expression. The name comes back in every [Place] within this text.
func (in *Interp) Run(ctx context.Context, name, text string) (last Value, err error) {
	err = in.Do(ctx, func() { last = in.run(&Source{name, text}) })
	return last, err
}

// Do is the edge for Go code that uses the interpreter between runs, with a
// fresh allowance of steps. Within a run it is [Interp.Try].
func (in *Interp) Do(ctx context.Context, f func()) error {
	if in.ctx == nil {
		in.ctx, in.fuel, in.reserve = ctx, 0, in.config.Steps
		defer func() {
			in.dropGenerators(0)
			in.ctx = nil
		}()
	}
	return in.Try(f)
}

// Try calls f within a run and returns what it raised, as an *[Error].
func (in *Interp) Try(f func()) (err error) {
	depth, at, handling, printing := in.depth, in.at, in.handling, in.printing
	defer func() {
		if thrown := recover(); thrown != nil {
			in.depth, in.handling, in.printing = depth, handling, printing
			err = in.failure(thrown)
		}
		in.at = at
	}()
	f()
	return nil
}

// Catch calls f and returns the exception of the given class that it raised, if any.
func (in *Interp) Catch(class *Type, f func()) *Exception {
	e := in.guard(f)
	if e != nil && !e.Class.Is(class) {
		panic(e)
	}
	return e
}

func (in *Interp) guard(f func()) (raised *Exception) {
	depth, at, handling, printing := in.depth, in.at, in.handling, in.printing
	done := false
	var thrown any
	func() {
		defer func() {
			if !done {
				thrown = recover()
			}
		}()
		f()
		done = true
	}()
	if done {
		return nil
	}
	// Panicking again out here, with the stack unwound, keeps nested guards linear.
	raised, ok := thrown.(*Exception)
	if !ok {
		panic(thrown)
	}
	if raised.Place == nil {
		raised.Place = in.at
	}
	in.depth, in.at, in.handling, in.printing = depth, at, handling, printing
	in.Spend(50)
	return raised
}

// Context is the context of the current run.
func (in *Interp) Context() context.Context { return in.ctx }

// Host is Config.Host.
func (in *Interp) Host() any { return in.config.Host }

// Here is the call or operator now executing.
func (in *Interp) Here() Place { return *in.at }

// Statement is the top-level statement now executing.
func (in *Interp) Statement() Place { return *in.statement }

// SetStdout redirects what is printed from now on.
func (in *Interp) SetStdout(w io.Writer) { in.config.Stdout = w }

// Print writes to the program's standard output.
func (in *Interp) Print(text string) {
	in.SpendText(len(text))
	if _, err := io.WriteString(in.config.Stdout, text); err != nil {
		Throw(err)
	}
}

// State gives in's own value for a key, made on first use. Shared modules keep
// what they change here.
func State[T any](in *Interp, key any, create func() T) T {
	if in.state == nil {
		in.state = map[any]any{}
	}
	if _, ok := in.state[key]; !ok {
		in.state[key] = create()
	}
	return in.state[key].(T)
}

// SetGlobal assigns a global variable.
func (in *Interp) SetGlobal(name string, v Value) { in.global(name).value = v }

func (in *Interp) global(name string) *variable {
	g := in.globals[name]
	if g == nil {
		g = &variable{Absent}
		in.globals[name] = g
	}
	return g
}

// Spend counts steps, and ends the program when they run out or its context is done.
func (in *Interp) Spend(steps int) {
	if in.fuel -= steps; in.fuel < 0 {
		in.poll()
	}
}

func (in *Interp) poll() {
	if err := in.ctx.Err(); err != nil {
		Throw(err)
	}
	in.reserve += in.fuel
	in.fuel = max(0, min(in.reserve, pollEvery))
	if in.reserve -= in.fuel; in.reserve < 0 {
		Exceed("The program took more than %d steps.", in.config.Steps)
	}
}

// SpendItems pays for a collection of n items before it is built.
func (in *Interp) SpendItems(n int) {
	checkItems(n)
	in.Spend(n)
}

func checkItems(n int) {
	if n > MaxItems {
		Exceed("A collection may hold at most %d items.", MaxItems)
	}
}

// SpendText pays for building or scanning a string of n bytes.
func (in *Interp) SpendText(n int) {
	checkText(n)
	in.Spend(n / bytesPerStep)
}

func checkText(n int) {
	if n > MaxText {
		Exceed("A string may hold at most %d bytes.", MaxText)
	}
}

// Descend counts a level of recursion, until [Interp.Ascend] or an exception.
func (in *Interp) Descend() {
	in.Spend(1)
	if in.depth++; in.depth >= MaxDepth {
		Raise(RecursionError, "maximum recursion depth exceeded")
	}
}

// Ascend undoes [Interp.Descend].
func (in *Interp) Ascend() { in.depth-- }
