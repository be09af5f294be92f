// Package stdlib is the part of Python's standard library that needs no files,
// network or processes.
package stdlib

import (
	"math"
	"strings"
	"time"

	py "github.com/windownotebook/window-notebook/cells/python"
)

// Modules gives the modules by name, for python.Config. The caller must not change them.
func Modules() map[string]*py.Module { return modules }

var modules = byName(
	datetimeModule, decimalModule, mathModule, statisticsModule, functoolsModule, itertoolsModule, collectionsModule,
	operatorModule, reModule, randomModule, jsonModule, sysModule, osModule, timeModule, typingModule, stringModule, warningsModule,
	loggingModule, pprintModule, textwrapModule, py.Dataclasses(), py.ABC(),
	py.NewModule("__future__", each("annotations print_function division absolute_import unicode_literals", py.Hint{})),
	py.NewModule("builtins", py.Builtins()),
)

func byName(list ...*py.Module) map[string]*py.Module {
	all := map[string]*py.Module{}
	for _, m := range list {
		all[m.Name] = m
	}
	return all
}

func each(names string, v py.Value) map[string]py.Value {
	all := map[string]py.Value{}
	for name := range strings.FieldsSeq(names) {
		all[name] = v
	}
	return all
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// forbid raises ValueError if something is wrong.
func forbid(wrong bool, format string, args ...any) {
	if wrong {
		py.Raise(py.ValueError, format, args...)
	}
}

func intOr(v py.Value, otherwise int) int {
	if v == nil || v == py.Absent {
		return otherwise
	}
	return py.ToInt(v)
}

func nothing(*py.Interp, []py.Value) py.Value { return nil }

var typingModule = py.NewModule("typing", each(`Any Callable Dict FrozenSet Generator Iterable Iterator List Literal Mapping
	Optional Sequence Set Tuple Type Union`, py.Hint{}))

var warningsModule = py.NewModule("warnings", nil,
	py.Def("filterwarnings(action, *args, **options)", quieten), py.Def("simplefilter(action, *args, **options)", quieten),
	py.Def("warn(message, *args, **options)", nothing),
)

func quieten(_ *py.Interp, a []py.Value) py.Value {
	if a[0] == "error" {
		py.Refuse("Turning warnings into errors")
	}
	return nil
}

const (
	lowercase   = "abcdefghijklmnopqrstuvwxyz"
	uppercase   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
)

var stringModule = py.NewModule("string", map[string]py.Value{
	"ascii_lowercase": lowercase, "ascii_uppercase": uppercase, "ascii_letters": lowercase + uppercase,
	"digits": "0123456789", "hexdigits": "0123456789abcdefABCDEF", "punctuation": punctuation, "whitespace": " \t\n\r\v\f",
}, py.Def("capwords(s)", func(in *py.Interp, a []py.Value) py.Value {
	return in.Join(" ", in.Collect(callMethod(in, a[0], "split")), func(word py.Value) string { return in.Str(callMethod(in, word, "capitalize")) })
}))

func callMethod(in *py.Interp, v py.Value, name string, args ...py.Value) py.Value {
	return in.Call(in.Attr(v, name), args...)
}

func builtin(in *py.Interp, name string, args ...py.Value) py.Value {
	return in.Call(py.Builtins()[name], args...)
}

// stream is sys.stdout, or sys.stderr, which is not shown.
type stream struct{ shown bool }

var streamType = &py.Type{Name: "TextIOWrapper", Lacks: "*", Methods: py.Methods(
	py.Def("flush(self)", nothing),
	py.Def("write(self, text, /)", func(in *py.Interp, a []py.Value) py.Value {
		if text := py.ToString(a[1]); a[0].(stream).shown {
			in.Print(text)
		}
		return in.Len(a[1])
	}),
)}

func (stream) Type() *py.Type { return streamType }

// withOwn gives a module a value that each interpreter has its own copy of.
func withOwn(m *py.Module, name string, create func() py.Value) *py.Module {
	m.Lookup = func(in *py.Interp, wanted string) (py.Value, bool) { return py.State(in, m, create), wanted == name }
	return m
}

var sysModule = withOwn(py.NewModule("sys",
	map[string]py.Value{"maxsize": math.MaxInt, "stdout": stream{true}, "stderr": stream{}, "executable": "python"},
	py.Def("exit(*status)", func(_ *py.Interp, a []py.Value) py.Value {
		panic(&py.Exception{Class: py.SystemExit, Args: a[0].(py.Tuple)})
	}),
), "argv", func() py.Value { return py.NewList([]string{""}) })

var osModule = withOwn(py.NewModule("os", nil,
	py.Def("getenv(key, default=None)", func(in *py.Interp, a []py.Value) py.Value {
		return callMethod(in, in.Attr(in.Import("os"), "environ"), "get", a...)
	}),
), "environ", func() py.Value { return &py.Dict{} })

var started = time.Now()

func elapsed(*py.Interp, []py.Value) py.Value { return time.Since(started).Seconds() }

var timeModule = py.NewModule("time", nil,
	py.Def("time()", func(*py.Interp, []py.Value) py.Value { return float64(time.Now().UnixMicro()) / 1e6 }),
	py.Def("perf_counter()", elapsed), py.Def("monotonic()", elapsed),
)
