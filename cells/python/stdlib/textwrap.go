package stdlib

import (
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
)

var textwrapModule = py.NewModule("textwrap", nil, py.Def("dedent(text)", func(_ *py.Interp, a []py.Value) py.Value {
	text, ok := a[0].(string)
	if !ok {
		py.Raise(py.TypeError, "expected string or bytes-like object, got '%s'", py.TypeName(a[0]))
	}
	return dedent(text)
}))

func dedent(text string) string {
	lines, margin, isFirst := strings.Split(text, "\n"), "", true
	for i, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		if rest == "" {
			lines[i] = ""
			continue
		}
		if isFirst {
			margin, isFirst = line[:len(line)-len(rest)], false
		}
		shared := 0
		for shared < len(margin) && margin[shared] == line[shared] {
			shared++
		}
		margin = margin[:shared]
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}
