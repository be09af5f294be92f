package value

import (
	"slices"
	"strings"

	py "github.com/windownotebook/window-notebook/cells/python"
)

// Row is a pyspark.sql.Row. One without names makes rows that have its values as their names.
type Row struct {
	Names  []string
	Values py.Tuple
}

// RowType is the class Row.
var RowType = &py.Type{Name: "Row", Module: "pyspark.sql.types", Bases: []*py.Type{py.TupleType}}

func defineRow() {
	RowType.New = py.Def("Row(*args, **kwargs)", func(_ *py.Interp, a []py.Value) py.Value {
		row := &Row{Values: slices.Clone(a[0].(py.Tuple))}
		if len(row.Values) > 0 && a[1].(*py.Dict).Len() > 0 {
			Raise(ValueError.Errorf("CANNOT_SET_TOGETHER", "args and kwargs should not be set together."))
		}
		for name, v := range a[1].(*py.Dict).All() {
			row.Names, row.Values = append(row.Names, name.(string)), append(row.Values, v)
		}
		return row
	})
	RowType.Methods = py.Methods(py.Def("Row.asDict(self, recursive=False)", func(in *py.Interp, a []py.Value) py.Value {
		return a[0].(*Row).asDict(in, in.Truth(a[1]))
	}))
}

func (r *Row) asDict(in *py.Interp, recursive bool) *py.Dict {
	if r.Names == nil {
		Raise(TypeError.Errorf("CANNOT_CONVERT_TYPE", "Cannot convert Row into dict."))
	}
	var plain func(v py.Value) py.Value
	plain = func(v py.Value) py.Value {
		in.Descend()
		defer in.Ascend()
		if row, ok := v.(*Row); ok && recursive {
			return row.asDict(in, true)
		}
		if list, ok := v.(*py.List); ok && recursive {
			return &py.List{Items: mapped(list.Items, plain)}
		}
		return v
	}
	dict := &py.Dict{}
	for i, v := range r.Values {
		dict.Set(in, r.Names[i], plain(v))
	}
	return dict
}

// Type implements python.Object.
func (*Row) Type() *py.Type { return RowType }

// Tuple implements python.TupleLike.
func (r *Row) Tuple() py.Tuple { return r.Values }

func (r *Row) field(name string) (py.Value, bool) {
	if i := slices.Index(r.Names, name); i >= 0 && i < len(r.Values) {
		return r.Values[i], true
	}
	return nil, false
}

// Attr implements python.Attributer.
func (r *Row) Attr(_ *py.Interp, name string) (py.Value, bool) {
	if name == "__fields__" && r.Names != nil {
		return py.NewList(r.Names), true
	}
	v, ok := r.field(name)
	if !ok && name != "count" && name != "index" && !strings.HasPrefix(name, "__") {
		NoAttribute(name, r.Names)
	}
	return v, ok
}

// SetAttr implements python.AttrSetter.
func (*Row) SetAttr(*py.Interp, string, py.Value) {
	Raise(runtimeError.Errorf("READ_ONLY", "Row is read-only.").Hintf("Change a copy: row.asDict()."))
}

// Item implements python.Indexer.
func (r *Row) Item(in *py.Interp, key py.Value) py.Value {
	name, ok := key.(string)
	if !ok {
		return in.Item(r.Values, key)
	}
	v, ok := r.field(name)
	if !ok {
		Raise(ValueError.Errorf("", "%s", name).Hintf("The row's fields are %s.", strings.Join(r.Names, ", ")))
	}
	return v
}

// Contains implements python.Container.
func (r *Row) Contains(in *py.Interp, v py.Value) bool {
	if r.Names == nil {
		return in.Contains(r.Values, v)
	}
	name, ok := v.(string)
	return ok && slices.Contains(r.Names, name)
}

// Call implements python.Callable.
func (r *Row) Call(in *py.Interp, args py.Args) py.Value {
	if len(args.Kw) > 0 {
		py.Raise(py.TypeError, "Row.__call__() got an unexpected keyword argument '%s'", args.Kw[0].Name)
	}
	if len(args.Pos) > len(r.Values) {
		Raise(ValueError.Errorf("TOO_MANY_VALUES", "Expected %d values for `fields`, got %d.", len(r.Values), len(args.Pos)))
	}
	return &Row{Names: mapped(r.Values, in.Str), Values: slices.Clone(args.Pos)}
}

// Repr implements python.Reprer.
func (r *Row) Repr(in *py.Interp) string {
	if r.Names == nil {
		return "<Row(" + in.Reprs(r.Values) + ")>"
	}
	fields := make([]string, len(r.Values))
	for i, v := range r.Values {
		fields[i] = r.Names[i] + "=" + in.Repr(v)
	}
	return "Row(" + strings.Join(fields, ", ") + ")"
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
