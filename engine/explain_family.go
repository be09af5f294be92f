package engine

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/internal/window"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/table"
)

// family is how some functions are explained.
type family struct {
	reach func(scene) window.Frame // the rows that a value is made from
	tell  func(s scene, members []int32) telling
	picks bool // the value is taken from one row
}

// telling is a value's arithmetic, and the part that each row plays in it.
type telling struct {
	text  string
	notes []string
	role  func(position int) (Role, string)
}

var families = map[string]family{
	"row_number":   {reach: func(s scene) window.Frame { return only(s.partition.Lo, s.at) }, tell: tellRowNumber},
	"rank":         {reach: ahead, tell: tellRank},
	"dense_rank":   {reach: ahead, tell: tellDenseRank},
	"percent_rank": {reach: ahead, tell: tellPercentRank},
	"cume_dist":    {reach: func(s scene) window.Frame { return only(s.partition.Lo, s.peers.Hi) }, tell: tellCumeDist},
	"ntile":        {reach: bucket, tell: tellNtile},
	"lag":          {reach: sourceRow, tell: tellShift, picks: true},
	"lead":         {reach: sourceRow, tell: tellShift, picks: true},
	"first_value":  {reach: frameOf, tell: tellPick, picks: true},
	"last_value":   {reach: frameOf, tell: tellPick, picks: true},
	"nth_value":    {reach: frameOf, tell: tellPick, picks: true},
}

func familyOf(call *plan.Call) family {
	f, known := families[call.Func.Name]
	switch {
	case !known:
		return family{reach: frameOf, tell: tellAggregate}
	case call.Order != nil && call.Func.Is(fn.IgnoresFrame):
		return family{reach: frameOf, tell: tellReordered, picks: f.picks}
	}
	return f
}

func only(lo, hi int) window.Frame { return window.Frame{{Lo: lo, Hi: hi}} }
func ahead(s scene) window.Frame   { return only(s.partition.Lo, s.peers.Lo) }
func frameOf(s scene) window.Frame { return s.in.Frames.At(s.at) }

func sourceRow(s scene) window.Frame {
	if s.source() < 0 {
		return window.Frame{}
	}
	return only(s.source(), s.source()+1)
}

// bucket is the rows around this one that ntile numbers alike.
func bucket(s scene) window.Frame {
	differs := func(position int) bool { return s.values.String(position) != s.values.String(s.at) }
	before := sort.Search(s.at-s.partition.Lo, func(i int) bool { return differs(s.at - i - 1) })
	return only(s.at-before, s.at+sort.Search(s.partition.Hi-s.at, func(i int) bool { return differs(s.at + i) }))
}

func (s scene) size() int     { return s.partition.Hi - s.partition.Lo }
func (s scene) value() string { return plain(s.values, s.at) }

// plain is a value as it stands in arithmetic.
func plain(column *table.Column, row int) string {
	const longest = 40
	text := phrase.Clip(column.String(row), longest)
	if column.Type().Kind == table.Varchar && !column.IsNull(row) {
		return "'" + text + "'"
	}
	return text
}

// term is a value as an operand: a negative one stands in parentheses.
func term(column *table.Column, row int) string {
	text := plain(column, row)
	if strings.HasPrefix(text, "-") {
		return "(" + text + ")"
	}
	return text
}

// standingRole words a row's place before, among or after the current row's peers.
func (s scene) standingRole(before, tied, after string) func(int) (Role, string) {
	counted := s.family.reach(s)
	return func(position int) (Role, string) {
		role, words := Outside, tied
		if counted.Has(position) {
			role = Counted
		}
		switch {
		case position == s.at:
			words = ""
		case position < s.peers.Lo:
			words = before
		case position >= s.peers.Hi:
			words = after
		}
		return role, words
	}
}

func (s scene) tieNote(consequence string) []string {
	if others := s.peers.Hi - s.peers.Lo - 1; others > 0 {
		return []string{"This row ties with " + phrase.Count(others, "other") + ", " + consequence + "."}
	}
	return nil
}

const openOrder = "and nothing in the query says which comes first"

func tellRowNumber(s scene, before []int32) telling {
	return telling{phrase.Count(len(before), "row") + " before it + 1 = " + s.value(), s.tieNote(openOrder), s.standingRole("before it", "ties with it", "after it")}
}

func tellRank(s scene, before []int32) telling {
	return telling{phrase.Count(len(before), "row") + " ahead + 1 = " + s.value(), s.tieNote("and rows that tie share a rank"), s.standingRole("ahead", "ties with it", "behind")}
}

func tellDenseRank(s scene, _ []int32) telling {
	edges, standing := s.Layout.Peers.Edges(), s.standingRole("", "ties with it", "behind")
	number := func(position int) int { return window.RunAt(edges, position) - window.RunAt(edges, s.partition.Lo) + 1 }
	return telling{
		text: phrase.Count(number(s.at)-1, "distinct value") + " ahead + 1 = " + s.value(), notes: s.tieNote("and rows that tie share a rank"),
		role: func(position int) (Role, string) {
			if position >= s.peers.Lo {
				return standing(position)
			}
			if _, peers := s.Around(position); peers.Lo < position {
				return Dropped, "ahead, but a repeat"
			}
			return Counted, "ahead, distinct value " + phrase.Number(number(position))
		},
	}
}

func tellPercentRank(s scene, before []int32) telling {
	told := telling{
		text:  fmt.Sprintf("(%d - 1) / (%d - 1) = %s", len(before)+1, s.size(), s.value()),
		notes: []string{"`percent_rank` is (rank - 1) / (rows in the partition - 1): the share of the other rows that are ahead."},
		role:  s.standingRole("ahead", "ties with it", "behind"),
	}
	if s.size() == 1 {
		told.text = "no other row in the partition = " + s.value()
	}
	return told
}

func tellCumeDist(s scene, counted []int32) telling {
	return telling{
		text:  fmt.Sprintf("%d / %d = %s", len(counted), s.size(), s.value()),
		notes: []string{"`cume_dist` counts the rows ahead, this row and its ties, and divides by the rows in the partition."},
		role:  s.standingRole("ahead", "ties with it", "behind"),
	}
}

func tellNtile(s scene, _ []int32) telling {
	own := bucket(s)
	told := telling{text: "NULL buckets = NULL", notes: s.tieNote(openOrder), role: func(position int) (Role, string) {
		if own.Has(position) {
			return Counted, "bucket " + s.values.String(position)
		}
		return Outside, "bucket " + s.values.String(position)
	}}
	if s.values.IsNull(s.at) {
		return told
	}
	buckets := int(min(s.in.Args[0].Ints()[s.at], int64(s.size())))
	small, larger := s.size()/buckets, s.size()%buckets
	sizes := phrase.Count(buckets-larger, "bucket") + " of " + phrase.Number(small)
	if larger > 0 {
		sizes = phrase.Count(larger, "bucket") + " of " + phrase.Number(small+1) + " and then " + sizes
	}
	told.text = fmt.Sprintf("row %d of %d falls in bucket %s", s.at-s.partition.Lo+1, s.size(), s.value())
	told.notes = append([]string{"The partition's rows are dealt into " + sizes + "."}, told.notes...)
	return told
}

func tellShift(s scene, _ []int32) telling {
	offset := int64(1)
	if len(s.in.Args) > 1 {
		offset = max(min(s.in.Args[1].Ints()[s.at], table.MaxRows), -table.MaxRows)
	}
	way, noun := " ahead", "row"
	if (s.Call.Func.Name == "lag") == (offset > 0) {
		way = " back"
	}
	if s.Call.IgnoreNulls {
		noun = "non-NULL value"
	}
	distance, source := phrase.Count(int(max(offset, -offset)), noun)+way, s.source()
	told := telling{text: distance + " = " + s.value(), notes: s.tieNote(openOrder)}
	switch {
	case len(s.in.Args) > 1 && s.in.Args[1].IsNull(s.at):
		told.text = "a NULL offset = NULL"
	case source < 0 && len(s.in.Args) > 2:
		told.text = "nothing " + distance + ", so the default = " + s.value()
	case source < 0:
		told.text = "nothing " + distance + " = NULL"
	case s.values.IsNull(s.at) && len(s.in.Args) > 2:
		told.notes = append(told.notes, "The default stands in only for a missing row. This row exists, and holds NULL.")
	}
	told.role = func(position int) (Role, string) {
		switch {
		case position == source:
			return Source, distance + ": the value comes from here"
		case source >= 0 && position != s.at && (position < source) != (position < s.at) && s.in.Skip.Has(position):
			return Dropped, "skipped by IGNORE NULLS"
		}
		return Outside, ""
	}
	return told
}

// frameRole words a row's place in or around the frame. dropped says why a row in the frame does not count, if it does not.
func (s scene) frameRole(dropped func(position int) string) func(int) (Role, string) {
	outer, frame := s.in.Frames.Outer(s.at), frameOf(s)
	return func(position int) (Role, string) {
		role, words := Counted, []string{}
		if position != s.at && s.Spec.Order != nil && s.peers.Lo <= position && position < s.peers.Hi {
			words = append(words, "ties with it")
		}
		switch why := dropped(position); {
		case outer.Lo == outer.Hi:
			role, words = Outside, append(words, "the frame is empty")
		case position < outer.Lo:
			role, words = Outside, append(words, "before the frame")
		case position >= outer.Hi:
			role, words = Outside, append(words, "after the frame")
		case !frame.Has(position):
			role, words = Dropped, append(words, "dropped by "+s.Call.Frame.Exclude.String())
		case s.in.Skip.Has(position) && s.Call.Filter != nil:
			role, words = Dropped, append(words, "dropped by FILTER")
		case s.in.Skip.Has(position):
			role, words = Dropped, append(words, "skipped by IGNORE NULLS")
		case why != "":
			role, words = Dropped, append(words, why)
		case position == s.source():
			role, words = Source, append(words, "the value comes from here")
		case position == outer.Lo && outer.Hi-outer.Lo > 1:
			words = append(words, "frame start")
		case position == outer.Hi-1 && outer.Hi-outer.Lo > 1:
			words = append(words, "frame end")
		default:
			words = append(words, "in the frame")
		}
		return role, strings.Join(words, ", ")
	}
}

func noneDropped(int) string { return "" }

func tellPick(s scene, members []int32) telling {
	which, noun := strings.TrimSuffix(s.Call.Func.Name, "_value")+" of ", "row"
	if len(s.in.Args) > 1 {
		which = "number " + s.in.Args[1].String(s.at) + " of "
	}
	if s.Call.IgnoreNulls {
		members, noun = slices.DeleteFunc(slices.Clone(members), func(position int32) bool { return s.in.Skip.Has(int(position)) }), "non-NULL value"
	}
	return telling{which + phrase.Count(len(members), noun) + " in the frame = " + s.value(), s.reorderNote(), s.frameRole(noneDropped)}
}

func tellReordered(s scene, members []int32) telling {
	return telling{s.Call.Func.Name + " among " + phrase.Count(len(members), "row") + " in the frame = " + s.value(), s.reorderNote(), s.frameRole(noneDropped)}
}

func (s scene) reorderNote() []string {
	if s.Call.Order == nil {
		return nil
	}
	return []string{"The ORDER BY among the arguments sorts the frame's rows again before the function reads them."}
}

// keepsNulls lists the aggregates to which a NULL is a value like any other.
var keepsNulls = []string{"list", "arg_min_null", "arg_max_null"}

// arithmetic is how an aggregate's terms are joined. The others are written as a call.
var arithmetic = map[string]string{"sum": " + ", "avg": " + ", "product": " × ", "bool_and": " AND ", "bool_or": " OR "}

func tellAggregate(s scene, members []int32) telling {
	name, nulls := s.Call.Func.Name, table.Bitmap(nil)
	var args []*table.Column // without settings, such as a quantile's fraction
	for i, arg := range s.in.Args {
		if i > 0 && s.Call.Args[i].Op == plan.Const {
			continue
		}
		if written, err := s.Values(asWritten(s.Call, i)); err == nil {
			arg = written
		}
		if args = append(args, arg); i > 0 || !slices.Contains(keepsNulls, name) {
			nulls = nulls.Or(arg.Nulls())
		}
	}
	terms := slices.DeleteFunc(slices.Clone(members), func(position int32) bool { return nulls.Has(int(position)) })
	if s.Call.Distinct {
		terms = s.distinct(terms, args)
	}
	told := telling{notes: s.reorderNote(), role: s.frameRole(func(position int) string {
		if nulls.Has(position) {
			return "NULL, so it is skipped"
		}
		if _, counts := slices.BinarySearch(terms, int32(position)); !counts {
			return "a repeat, dropped by DISTINCT"
		}
		return ""
	})}
	operator, isArithmetic := arithmetic[name]
	switch {
	case name == "count" && s.Call.Distinct:
		told.text = phrase.Count(len(terms), "distinct value") + " in the frame"
	case name == "count" && args == nil:
		told.text = phrase.Count(len(terms), "row") + " in the frame"
	case name == "count":
		told.text = phrase.Count(len(terms), "non-NULL value") + " in the frame"
	case len(terms) == 0:
		told.text = "no values in the frame"
	case name == "avg":
		told.text = fmt.Sprintf("(%s) / %d", joined(terms, operator, args, term), len(terms))
	case isArithmetic:
		told.text = joined(terms, operator, args, term)
	default:
		told.text = s.Call.Name + "(" + joined(terms, ", ", args, plain) + ")"
	}
	told.text += " = " + s.value()
	return told
}

// distinct keeps the first position of each value.
func (s scene) distinct(positions []int32, args []*table.Column) []int32 {
	values := make([]*table.Column, len(args))
	for i, arg := range args {
		values[i] = arg.Take(positions)
	}
	firsts := order.Sort(s.in.Pool, len(positions), order.Keys(values...)...).Firsts()
	for i, first := range firsts {
		firsts[i] = positions[first]
	}
	return firsts
}

// joined writes the arguments' values at some positions, leaving out the middle of a long list.
func joined(positions []int32, separator string, args []*table.Column, write func(*table.Column, int) string) string {
	const most, ends = 10, 3
	if n := len(positions); n > most {
		gap := "… " + phrase.Number(n-2*ends) + " more …"
		return strings.Join([]string{joined(positions[:ends], separator, args, write), gap, joined(positions[n-ends:], separator, args, write)}, separator)
	}
	terms := make([]string, len(positions))
	for i, position := range positions {
		values := make([]string, len(args))
		for j, arg := range args {
			values[j] = write(arg, int(position))
		}
		if terms[i] = strings.Join(values, ", "); len(args) > 1 {
			terms[i] = "(" + terms[i] + ")"
		}
	}
	return strings.Join(terms, separator)
}
