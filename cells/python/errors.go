package python

import (
	"errors"
	"fmt"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// NewExceptionType declares an exception class. A host may add Methods before
// using it; their receiver is an *[Exception].
func NewExceptionType(module, name string, bases ...*Type) *Type {
	return &Type{Name: name, Module: module, Bases: bases}
}

// The built-in exception classes that Go code raises or extends.
var (
	BaseException       = NewExceptionType("", "BaseException")
	SystemExit          = NewExceptionType("", "SystemExit", BaseException)
	ExceptionType       = NewExceptionType("", "Exception", BaseException)
	ArithmeticError     = NewExceptionType("", "ArithmeticError", ExceptionType)
	ZeroDivisionError   = NewExceptionType("", "ZeroDivisionError", ArithmeticError)
	OverflowError       = NewExceptionType("", "OverflowError", ArithmeticError)
	AssertionError      = NewExceptionType("", "AssertionError", ExceptionType)
	AttributeError      = NewExceptionType("", "AttributeError", ExceptionType)
	ImportError         = NewExceptionType("", "ImportError", ExceptionType)
	LookupError         = NewExceptionType("", "LookupError", ExceptionType)
	IndexError          = NewExceptionType("", "IndexError", LookupError)
	KeyError            = NewExceptionType("", "KeyError", LookupError)
	NameError           = NewExceptionType("", "NameError", ExceptionType)
	UnboundLocalError   = NewExceptionType("", "UnboundLocalError", NameError)
	RuntimeError        = NewExceptionType("", "RuntimeError", ExceptionType)
	RecursionError      = NewExceptionType("", "RecursionError", RuntimeError)
	NotImplementedError = NewExceptionType("", "NotImplementedError", RuntimeError)
	StopIteration       = NewExceptionType("", "StopIteration", ExceptionType)
	TypeError           = NewExceptionType("", "TypeError", ExceptionType)
	ValueError          = NewExceptionType("", "ValueError", ExceptionType)
	Warning             = NewExceptionType("", "Warning", ExceptionType)
)

// Exception is an instance of an exception class.
type Exception struct {
	Class *Type
	Args  Tuple
	Attrs map[string]Value // further attributes
	Err   error            // the host's own account, which [Error] unwraps to
	Place *Place           // where it was first raised; filled in if nil
}

// Type implements [Object].
func (e *Exception) Type() *Type { return e.Class }

// Raise throws e.
func (e *Exception) Raise() Value { panic(e) }

// Str implements [Stringer].
func (e *Exception) Str(in *Interp) string {
	switch {
	case len(e.Args) == 0:
		return ""
	case len(e.Args) > 1:
		return in.Repr(e.Args)
	case e.Class.Is(KeyError):
		return in.Repr(e.Args[0])
	}
	return in.Str(e.Args[0])
}

// Repr implements [Reprer].
func (e *Exception) Repr(in *Interp) string { return e.Class.Name + "(" + in.Reprs(e.Args) + ")" }

// Attr implements [Attributer].
func (e *Exception) Attr(_ *Interp, name string) (Value, bool) {
	if v, ok := e.Attrs[name]; ok {
		return v, true
	}
	switch {
	case name == "args":
		return e.Args, true
	case name == "__cause__":
		return nil, true
	case name == "code" && e.Class == SystemExit, name == "value" && e.Class == StopIteration:
		if len(e.Args) == 0 {
			return nil, true
		}
		return e.Args[0], true
	}
	return nil, false
}

// SetAttr implements [AttrSetter].
func (e *Exception) SetAttr(_ *Interp, name string, v Value) {
	if e.Attrs == nil {
		e.Attrs = map[string]Value{}
	}
	e.Attrs[name] = v
}

// Raise throws an exception. Like [Refuse] and [Throw] it never returns, and
// has a result only so that it can end a function.
func Raise(class *Type, format string, args ...any) Value {
	panic(NewException(class, format, args...))
}

// NewException makes an exception with a message. To panic with it is to raise it.
func NewException(class *Type, format string, args ...any) *Exception {
	return &Exception{Class: class, Args: Tuple{fmt.Sprintf(format, args...)}}
}

// Refuse ends the program for want of the feature that the format names.
// Python code cannot catch it.
func Refuse(format string, args ...any) Value {
	return Throw(diag.Unsupportedf(diag.Span{}, format, args...))
}

// Exceed ends the program at a limit. Python code cannot catch it.
func Exceed(format string, args ...any) Value {
	return Throw(diag.Limitf(diag.Span{}, format, args...))
}

// Throw resumes the unwinding that an edge returned as err. Any other Go error
// ends the program, and Python code cannot catch it.
func Throw(err error) Value {
	var earlier *Error
	if errors.As(err, &earlier) && earlier.Exception != nil {
		panic(earlier.Exception)
	}
	panic(fatal{err})
}

type fatal struct{ err error }

// Error is how a program failed. It unwraps to a *diag.Error, of kind Invalid
// for exceptions and syntax errors, Unsupported or Limit; or else to the error
// given to [Throw], such as the context's.
type Error struct {
	Class     string // "ValueError", "SyntaxError"; empty for refusals, limits and thrown errors
	Message   string
	Place     Place      // the failing expression, perhaps in an earlier source
	Statement Place      // the top-level statement that was running
	Exception *Exception // nil unless Python code could have caught it
	causes    []error
}

func (e *Error) Error() string {
	if e.Class == "" || e.Message == "" {
		return e.Class + e.Message
	}
	return e.Class + ": " + e.Message
}

func (e *Error) Unwrap() []error { return e.causes }

// failure turns what a panic carried into an error. Go's own panics go on.
func (in *Interp) failure(thrown any) *Error {
	e := &Error{Place: *in.at, Statement: *in.statement}
	switch thrown := thrown.(type) {
	case *Exception:
		if thrown.Place == nil {
			thrown.Place = in.at
		}
		e.Class, e.Place, e.Exception = thrown.Class.Name, *thrown.Place, thrown
		e.Message = in.message(thrown)
		kind := diag.Invalid
		if thrown.Class == RecursionError {
			kind = diag.Limit
		}
		e.causes = []error{&diag.Error{Kind: kind, Code: e.Class, Message: e.Error(), Span: e.Place.Span}}
		if thrown.Err != nil {
			e.causes = append(e.causes, thrown.Err)
		}
	case fatal:
		var earlier *Error
		if errors.As(thrown.err, &earlier) {
			return earlier
		}
		e.Message, e.causes = thrown.err.Error(), []error{diag.At(e.Place.Span, thrown.err)}
	default:
		panic(thrown)
	}
	return e
}

// message is str(e), which can itself fail.
func (in *Interp) message(e *Exception) (text string) {
	defer func() {
		if recover() != nil {
			text = "<exception str() failed>"
		}
	}()
	return e.Str(in)
}
