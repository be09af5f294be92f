package stdlib

import (
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
)

// logPart is a logger, a handler or a formatter. Logs go to sys.stderr, which is not shown, so none has anything to do.
type logPart struct{ class *py.Type }

func (p logPart) Type() *py.Type { return p.class }

func doingNothing(names string) (all []*py.Builtin) {
	for name := range strings.FieldsSeq(names) {
		all = append(all, py.Def(name+"(*args, **kwargs)", nothing))
	}
	return all
}

func onlyStderr(target py.Value) {
	if target != nil && target != (stream{}) {
		py.Refuse("Logging to anything but sys.stderr")
	}
}

var loggingModule = func() *py.Module {
	const writers = "debug info warning warn error exception critical log"
	maker := func(declaration, class, methods string) *py.Builtin {
		part := logPart{&py.Type{Name: class, Module: "logging", Lacks: "*", Methods: py.Methods(doingNothing(methods)...)}}
		return py.Def(declaration, func(_ *py.Interp, a []py.Value) py.Value {
			if class == "StreamHandler" {
				onlyStderr(a[0])
			}
			return part
		})
	}
	return py.NewModule("logging", map[string]py.Value{"NOTSET": 0, "DEBUG": 10, "INFO": 20, "WARN": 30, "WARNING": 30, "ERROR": 40, "CRITICAL": 50},
		append(py.NewList(doingNothing(writers+" disable")).Items,
			maker("getLogger(name=None)", "Logger", writers+" setLevel addHandler"),
			maker("StreamHandler(stream=None)", "StreamHandler", "setLevel setFormatter"),
			maker("Formatter(*args, **kwargs)", "Formatter", ""),
			py.Def("basicConfig(*, stream=None, filename=None, **options)", func(_ *py.Interp, a []py.Value) py.Value {
				onlyStderr(a[0])
				onlyStderr(a[1])
				return nil
			}))...)
}()
