package stdlib

import (
	"slices"
	"strings"
	"unicode/utf8"

	py "github.com/windownotebook/window-notebook/cells/python"
)

var pprintModule = py.NewModule("pprint", nil,
	py.Def("pformat(object, *rest, width=80, sort_dicts=True, **options)", func(in *py.Interp, a []py.Value) py.Value { return pformat(in, a) }),
	py.Def("pprint(object, *rest, width=80, sort_dicts=True, **options)", func(in *py.Interp, a []py.Value) py.Value {
		in.Print(pformat(in, a) + "\n")
		return nil
	}),
)

func pformat(in *py.Interp, a []py.Value) string {
	if in.Len(a[1])+in.Len(a[4]) > 0 {
		py.Refuse("pprint with options other than width and sort_dicts")
	}
	return pretty{in, py.ToInt(a[2]), in.Truth(a[3])}.fitted(a[0], 0, 0)
}

type pretty struct {
	in     *py.Interp
	width  int
	sorted bool
}

// container writes a list, a tuple or a dict with a separator, or reports that v is none.
// item is told how long the label before a value is, and what follows the value on its line.
func (p pretty) container(v py.Value, separator string, item func(v py.Value, label int, closer string) string) (string, bool) {
	opener, closer := "[", "]"
	switch v := v.(type) {
	case *py.List:
	case py.Tuple:
		opener, closer = "(", pick(len(v) == 1, ",)", ")")
	case *py.Dict:
		opener, closer = "{", "}"
	default:
		return "", false
	}
	p.in.Descend()
	defer p.in.Ascend()
	items := p.in.Collect(v)
	if opener == "{" && p.sorted && p.in.Catch(py.TypeError, func() { items = p.in.Collect(builtin(p.in, "sorted", v)) }) != nil {
		py.Refuse("pprint of a dict whose keys have no order")
	}
	left := len(items)
	return opener + p.in.Join(separator, items, func(each py.Value) string {
		label := ""
		if left--; opener == "{" {
			label, each = p.flat(each)+": ", p.in.Item(v, each)
		}
		return label + item(each, utf8.RuneCountInString(label), pick(left == 0, closer, ""))
	}) + closer, true
}

func (p pretty) flat(v py.Value) string {
	if text, ok := p.container(v, ", ", func(v py.Value, _ int, _ string) string { return p.flat(v) }); ok {
		return text
	}
	return p.in.Repr(v)
}

// fitted writes v from a column on, leaving room for what follows it.
func (p pretty) fitted(v py.Value, column, room int) string {
	flat := p.flat(v)
	if utf8.RuneCountInString(flat) <= p.width-column-room {
		return flat
	}
	text, ok := p.container(v, ",\n"+strings.Repeat(" ", column+1), func(v py.Value, label int, closer string) string {
		return p.fitted(v, column+1+label, pick(closer == "", 1, room+len(closer)))
	})
	if ok {
		return text
	}
	_, isDict := v.(py.DictLike)
	_, isInstance := v.(*py.Instance)
	if s, _ := v.(string); isDict || isInstance || len(strings.Fields(s)) > 1 || slices.Contains([]string{"set", "frozenset", "deque"}, py.TypeOf(v).Name) {
		py.Refuse("pprint of a %s that does not fit its line", py.TypeName(v))
	}
	return flat
}
