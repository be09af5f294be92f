package python_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/diag"
)

func TestRefusalsAndLimitsCannotBeCaught(t *testing.T) {
	for kind, cases := range map[diag.Kind]map[string]string{
		diag.Unsupported: {
			"class A(dict): pass": "extends dict", "class A:\n  def __eq__(a, b): pass": "__eq__", "class A:\n  __x = 1": "private",
			"import logging, sys; logging.basicConfig(stream=sys.stdout)": "Logging", "async def f(): pass": "async", "match x:\n  case 1: pass": "match", "import pandas as pd": "pandas",
			"open('f')": "open", "eval('1')": "eval", "import os; os.system": "os.system", "b'x'": "bytes", "(-8) ** 0.5": "complex",
			"'a'.encode()": "str.encode", "import re; re.match('(?=a)', 'a')": "regular expression", "len.__self__": "__self__",
		},
		diag.Limit: {
			"while True: pass": "steps", "sum(range(10 ** 12))": "steps", "'a' * 10 ** 10": "string", "[0] * 10 ** 9": "collection",
			"9 ** 9 ** 9": "bits", "1 << 10 ** 20": "bits", "f'{1:999999999}'": "string", "list(range(10 ** 12))": "collection",
			"t = ()\n for _ in range(99): t = t, t\n hash(t)": "steps", "import itertools; -1 in itertools.count()": "steps",
			strings.Repeat("(", 5000): "nests", strings.Repeat("-", 5000) + "1": "nests", "1" + strings.Repeat("+1", 5000): "chains",
		},
	} {
		for source, word := range cases {
			_, err := runCells(t.Context(), python.Config{Steps: 100_000}, "try:\n "+source+"\nexcept BaseException: pass")
			var fault *diag.Error
			if !errors.As(err, &fault) || fault.Kind != kind || !strings.Contains(fault.Message, word) {
				t.Errorf("%.40s: got %v, want %s about %q", source, err, kind, word)
			}
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in := newInterp(python.Config{})
	in.SetGlobal("cancel", python.Def("cancel()", func(*python.Interp, []python.Value) python.Value {
		cancel()
		return nil
	}))
	if _, err := in.Run(ctx, "cell", "cancel()\nwhile True:\n try: pass\n except: pass"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if v, err := in.Run(t.Context(), "next", "1 + 1"); v != 2 {
		t.Errorf("afterwards got %v, %v", v, err)
	}
}

func TestGeneratorsLeaveNoGoroutines(t *testing.T) {
	before := runtime.NumGoroutine()
	_, err := runCells(t.Context(), python.Config{}, "def g():\n while True: yield 1\nits = [g() for _ in range(3000)]\nsum(map(next, its))", "next(its[-1])")
	if err == nil || !strings.Contains(err.Error(), "earlier cell") {
		t.Errorf("got %v", err)
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines became %d", before, after)
	}
}

// symbol is a host value that spells out what is done to it.
type symbol string

var symbolType = &python.Type{Name: "Symbol"}

func (symbol) Type() *python.Type                  { return symbolType }
func (s symbol) Repr(*python.Interp) string        { return string(s) }
func (s symbol) Enter(*python.Interp) python.Value { return s }
func (symbol) Exit(_ *python.Interp, e *python.Exception) bool {
	return e != nil && e.Class == python.KeyError
}

func (s symbol) Compare(in *python.Interp, op python.Op, other python.Value) python.Value {
	return s.Binary(in, op, other, false)
}

func (s symbol) Binary(in *python.Interp, op python.Op, other python.Value, reflected bool) python.Value {
	if reflected {
		return symbol("(" + in.Repr(other) + op + string(s) + ")")
	}
	return symbol("(" + string(s) + op + in.Repr(other) + ")")
}

func TestHostValues(t *testing.T) {
	here := python.Def("here(prefix='@')", func(in *python.Interp, a []python.Value) python.Value {
		return python.ToString(a[0]) + in.Here().Name + " " + in.Here().Span.Text(in.Here().Source.Text)
	})
	config := python.Config{
		Modules:  []map[string]*python.Module{{"a.b.c": python.NewModule("a.b.c", nil, here, symbolType)}},
		Fallback: func(_ *python.Interp, name string) (python.Value, bool) { return symbol(name), name == "x" },
	}
	got, err := runCells(t.Context(), config,
		"import a.b.c\nfrom a.b import c as m\nfrom a.b.c import *\ndef f(): return m.here(prefix=str(1))",
		"with (x as y, x,): {}[0]\n1 - y, 2 < x, [1] * x, isinstance(x, Symbol), f(), a.b.c.here()")
	if want := "((1-x), (x>2), ([1]*x), True, '1here m.here(prefix=str(1))', '@here a.b.c.here()')\n"; got != want {
		t.Errorf("got %s%v, want %s", got, err, want)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		newInterp(python.Config{})
	}
}

func BenchmarkHundredThousandCalls(b *testing.B) {
	in := newInterp(python.Config{})
	fn, err := in.Run(b.Context(), "cell", "lambda x: 'high' if x * 1.2 > 5000 else 'low' if x % 2 else None")
	for err == nil && b.Loop() {
		err = in.Do(b.Context(), func() {
			for i := range 100_000 {
				in.Call(fn, i)
			}
		})
	}
	if err != nil {
		b.Fatal(err)
	}
}
