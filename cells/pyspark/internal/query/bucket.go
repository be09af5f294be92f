package query

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has window(time, length, slide, offset), which puts rows in buckets of time and is no window function.

var (
	durationText  = regexp.MustCompile(`(?i)^'\s*(?:interval\s+)?(\d{1,4})\s+([a-z]+?)s?\s*'$`)
	durationUnits = map[string]time.Duration{
		"millisecond": time.Millisecond, "second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour, "week": 7 * 24 * time.Hour,
	}
)

// maxOverlap bounds the buckets that one row is in.
const maxOverlap = 10_000

func (env *Env) microseconds(e *Expr) int64 {
	var match []string
	if len(e.Args) == 0 && e.Kind == Form {
		match = durationText.FindStringSubmatch(e.Parts[0])
	}
	if match == nil || durationUnits[strings.ToLower(match[2])] == 0 {
		env.Fail(diag.Unsupportedf(diag.Span{}, "window with the duration %s; write a number and a unit from milliseconds to weeks", e))
	}
	n, _ := strconv.ParseInt(match[1], 10, 64)
	return n * durationUnits[strings.ToLower(match[2])].Microseconds()
}

func isBucket(e *Expr) bool { return e.bare().Func == "window" && len(e.bare().Args) > 1 }

// bucketed gives f a row for each bucket that a row is in, if one of the resolved items is a call of window, and makes that item the bucket.
func (env *Env) bucketed(f *Frame, items []*Expr) *Frame {
	i := slices.IndexFunc(items, isBucket)
	if i < 0 {
		return f
	}
	args := items[i].bare().Args
	durations := Map(args[1:], env.microseconds)
	length, slide, offset := durations[0], append(durations, durations[0])[1], append(durations, 0, 0)[2]
	env.checkTime(f, args[0])
	if slide == 0 || slide > length || offset >= slide || length/slide > maxOverlap || slices.ContainsFunc(items[i+1:], isBucket) {
		env.Fail(diag.Unsupportedf(diag.Span{}, "window unless it stands once, with an offset below its slide, and a length of 1 to %d slides", maxOverlap))
	}
	micros := Call("unix_micros", Cast(args[0], "TIMESTAMP"))
	last := Operator("-", fmt.Sprintf("§ - pmod(§%s, %dL)", pick(offset == 0, "", fmt.Sprintf(" - %dL", offset)), slide), Add, micros, micros)
	bucket := func(start *Expr) *Expr {
		return Call("struct", Call("timestamp_micros", start).As("start"), Call("timestamp_micros", Operator("+", fmt.Sprintf("§ + %dL", length), Add, start)).As("end"))
	}
	buckets, start := bucket(last), NewVariable()
	if slide < length {
		starts := Template("sequence", fmt.Sprintf("sequence(§, § - %dL, -%dL)", length-1, slide), last, micros)
		buckets = Call("explode", Call("transform", starts, NewLambda([]*Expr{start}, bucket(start))))
	}
	f = env.Filter(f, Operator("isNotNull", "§ IS NOT NULL", Compare, micros))
	return env.withBucket(f, buckets, items[i:], slide < length)
}

// withBucket adds a column of buckets to f, and puts it in place of the first of some items.
func (env *Env) withBucket(f *Frame, buckets *Expr, items []*Expr, nullable bool) *Frame {
	f = env.Select(f, append(f.Refs(), buckets.As("bucket")))
	added := f.Columns[len(f.Columns)-1]
	added.Type = spark.Struct(Map(added.Type.Fields, func(field spark.Field) spark.Field {
		return spark.Field{Name: field.Name, Type: field.Type.OrNull(true)}
	})...).OrNull(nullable)
	items[0] = added.Ref().As(pick(items[0].Kind == Alias, items[0].Parts[0], items[0].Func))
	return f
}

func (env *Env) checkTime(f *Frame, e *Expr) {
	if t := env.Describe(f, e)[0].Type; !t.IsDatetime() && t.Kind != table.Varchar {
		env.Fail(spark.Analysis.Errorf("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "The first parameter of window requires a timestamp, and has the type %s.", t.SQL()).
			Hintf("For seconds since 1970, write timestamp_seconds(column)."))
	}
}

// inSessions is bucketed for session_window(time, gap) among the keys of a group. A session ends when no row follows within the gap.
func (env *Env) inSessions(f *Frame, keys []*Expr) *Frame {
	i := slices.IndexFunc(keys, func(key *Expr) bool { return key.bare().Func == "session_window" && len(key.bare().Args) == 2 })
	if i < 0 {
		return f
	}
	args, others := keys[i].bare().Args, Map(slices.Delete(slices.Clone(keys), i, i+1), (*Expr).bare)
	gap := env.microseconds(args[1])
	if env.checkTime(f, args[0]); gap == 0 || len(others) == 0 {
		env.Fail(diag.Unsupportedf(diag.Span{}, "session_window with no gap or no other key"))
	}
	add := func(name string, e *Expr) *Expr {
		f = env.Select(f, append(f.Refs(), e.As(name)))
		return f.Columns[len(f.Columns)-1].ref
	}
	at := add("micros", Call("unix_micros", Cast(args[0], "TIMESTAMP")))
	f = env.Filter(f, Operator("isNotNull", "§ IS NOT NULL", Compare, at))
	inTime := Window{Partition: others, Order: []*Expr{at}}
	starts := add("starts", Template("if", fmt.Sprintf("if(§ - § > %dL, 1, 0)", gap), at, Call("lag", at).Over(inTime)))
	whole := Window{Partition: append(slices.Clip(others), add("session", Call("sum", starts).Over(inTime)))}
	end := Operator("+", fmt.Sprintf("§ + %dL", gap), Add, Call("max", at).Over(whole))
	return env.withBucket(f, Call("struct", Call("timestamp_micros", Call("min", at).Over(whole)).As("start"), Call("timestamp_micros", end).As("end")), keys[i:], false)
}
