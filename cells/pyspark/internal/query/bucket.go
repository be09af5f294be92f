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
	if t := env.Describe(f, args[0])[0].Type; !t.IsDatetime() && t.Kind != table.Varchar {
		env.Fail(spark.Analysis.Errorf("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "The first parameter of window requires a timestamp, and has the type %s.", t.SQL()).
			Hintf("For seconds since 1970, write timestamp_seconds(column)."))
	}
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
	f = env.Select(f, append(f.Refs(), buckets.As("bucket")))
	added := f.Columns[len(f.Columns)-1]
	added.Type = spark.Struct(Map(added.Type.Fields, func(field spark.Field) spark.Field {
		return spark.Field{Name: field.Name, Type: field.Type.OrNull(true)}
	})...).OrNull(slide < length)
	items[i] = added.Ref().As(pick(items[i].Kind == Alias, items[i].Parts[0], "window"))
	return f
}
