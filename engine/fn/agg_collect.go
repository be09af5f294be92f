package fn

import (
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/table"
)

func collectAggregates() []*Func {
	return []*Func{
		{
			Name: "list", Aliases: []string{"array_agg"}, Traits: FollowsOrder, Usage: "list(value [ORDER BY …])", Bind: bindCollect,
			Doc: "The values as a list, NULLs included. Over a window it shows exactly what is in the frame.", Example: runningExample("list(x)"),
		},
		{
			Name: "string_agg", Aliases: []string{"group_concat", "listagg"}, Traits: FollowsOrder, Usage: "string_agg(text [, separator] [ORDER BY …])", Bind: bindStringAgg,
			Doc: "The values joined by a separator, a comma by default, leaving out NULLs.", Example: runningExample("string_agg(x, ' > ')"),
		},
	}
}

func bindCollect(call Call) (Bound, error) {
	bound, err := bindSameType(call, func(in *window.Input) (*table.Column, error) {
		rows, extents, err := window.Members(in)
		if err != nil {
			return nil, err
		}
		return table.NewLists(table.Lists{Extents: extents, Items: in.Args[0].Take(rows)}, window.Empty(in)), nil
	})
	bound.Result = table.ListOf(bound.Result)
	return bound, err
}

func bindStringAgg(call Call) (Bound, error) {
	text := table.Varchar.Type()
	bound, separator := Bound{Args: []table.Type{text}, Result: text}, ","
	switch len(call.Args) {
	case 1:
	case 2:
		given := call.Args[1]
		if !castsImplicitly(given, text) {
			return Bound{}, NoMatch(call)
		}
		if given.Const == nil {
			return Bound{}, diag.Invalidf(diag.Span{}, "The separator of string_agg must be a constant, such as ', '.")
		}
		bound.Args, separator = append(bound.Args, text), given.Const.String(0)
	default:
		return Bound{}, NoMatch(call)
	}
	bound.Framed = func(in *window.Input) (*table.Column, error) { return joinFrames(in.SkippingNulls(), separator) }
	return bound, nil
}

// joinFrames joins all members once; each frame's text is a substring of that.
func joinFrames(in *window.Input, separator string) (*table.Column, error) {
	rows, extents, err := window.Members(in)
	if err != nil {
		return nil, err
	}
	var joined strings.Builder
	values, offsets := in.Args[0].Text(), make([]int, len(rows)+1)
	for i, row := range rows {
		joined.WriteString(values.At(int(row)))
		joined.WriteString(separator)
		offsets[i+1] = joined.Len()
	}
	texts, nulls := window.Each(in, func(frame int) (string, bool) {
		extent := extents[frame]
		if extent.Lo == extent.Hi {
			return "", false
		}
		return joined.String()[offsets[extent.Lo] : offsets[extent.Hi]-len(separator)], true
	})
	return table.New(table.Varchar.Type(), texts, nulls), nil
}
