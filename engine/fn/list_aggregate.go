package fn

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

// overLists gives the aggregates that can be applied to a list.
func overLists() []*Func {
	const names = "count,sum,avg,product,min,max,median,first,last,any_value,bool_and,bool_or,stddev_samp,stddev_pop,var_samp,var_pop"
	return slices.DeleteFunc(aggregates(), func(f *Func) bool { return !listed(names, f.Name) })
}

// listAggregates applies those aggregates to the items of each list.
func listAggregates() []*Func {
	var funcs []*Func
	for _, aggregate := range overLists() {
		name := "list_" + aggregate.Name
		funcs = append(funcs, define(name, name+"(list)", "The aggregate "+aggregate.Name+" over the items of a list.",
			name+exampleList(name), takes(kList).by(overItems(aggregate))))
	}
	return append(funcs, define("list_aggregate, list_aggr, array_aggregate, array_aggr, aggregate", "list_aggregate(list, name)",
		"The aggregate of this name over the items of a list.", "list_aggregate([3, NULL, 1], 'sum')",
		takes(kList, kText).by(namedAggregate), takes(kList, kText, kAny).andMore(kAny).by(lacking("more arguments"))))
}

func namedAggregate(call Call, args []table.Type) (Bound, error) {
	name, err := constantArg[string](call, 1, kText, "name")
	if err != nil {
		return Bound{}, err
	}
	offered := overLists()
	at := slices.IndexFunc(offered, func(f *Func) bool { return strings.EqualFold(f.Name, name) })
	if at < 0 {
		return Bound{}, unsupported("%s with %s", call.Func.Name, excerpt(name))
	}
	bound, err := overItems(offered[at])(call, args)
	if err == nil {
		bound.Args = []table.Type{bound.Args[0], kText.Type()}
	}
	return bound, err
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
