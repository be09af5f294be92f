package fn

import (
	"strings"

	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// listAggregates applies some of the aggregates to the items of each list.
func listAggregates() []*Func {
	var funcs []*Func
	for _, aggregate := range aggregates() {
		if name := "list_" + aggregate.Name; listed("count,sum,avg,min,max,median,first,last,bool_and,bool_or", aggregate.Name) {
			funcs = append(funcs, define(name, name+"(list)", "The aggregate "+aggregate.Name+" over the items of a list.",
				name+exampleList(name), takes(kList).by(overItems(aggregate))))
		}
	}
	return funcs
}

func exampleList(name string) string {
	if strings.Contains(name, "bool") {
		return "([true, NULL, false])"
	}
	return "([3, NULL, 1])"
}

func overItems(aggregate *Func) typeRule {
	return func(call Call, args []table.Type) (Bound, error) {
		if call.Args[0].Type.Kind == table.Null {
			return alwaysNull(call), nil
		}
		inner, err := aggregate.Bind(Call{Func: call.Func, Args: []Arg{{Type: args[0].Item()}}})
		if err != nil {
			return Bound{}, err
		}
		return body(func(in batch) (*table.Column, error) {
			lists, err := usedItems(in.args[0])
			if err != nil {
				return nil, err
			}
			values, err := inner.Framed(&window.Input{Rows: lists.Items.Len(), Frames: window.Extents(lists.Extents), Args: []*table.Column{lists.Items}})
			if err != nil {
				return nil, err
			}
			return values.WithNulls(in.nulls()), nil
		}).bound(inner.Result, table.ListOf(inner.Args[0])), nil
	}
}
