package query

import (
	"slices"
	"strconv"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// All rows are in one partition here. This file has what a program can see of a repartition into more.

// spreadOf says whether a repartition may have left f's rows in several partitions.
func spreadOf(f *Frame) bool {
	switch {
	case f.step == shuffle && f.count == 1, f.step == sort && f.word == "":
		return false
	case f.step == shuffle && f.word != "coalesce" && f.count > 1:
		return true
	}
	return slices.ContainsFunc(f.inputs, func(input *Frame) bool { return input.spread })
}

func (f *Frame) isRepartitioned() bool {
	return f.step == shuffle && f.word == "repartition" && f.count > 0
}

// Partitions is how many Spark has, or false if that is not known.
func (f *Frame) Partitions() (int, bool) {
	if f.isRepartitioned() {
		return f.count, true
	}
	for at := f; len(at.inputs) > 0; at = at.inputs[0] {
		if len(at.inputs) > 1 {
			return 0, false
		}
	}
	return 1, !f.spread
}

// IsOnePartition reports whether Spark too has f's rows in one partition.
func (f *Frame) IsOnePartition() bool {
	for at := f; len(at.inputs) > 0 && (at.step != shuffle || at.count != 1) && (at.step != sort || at.word != ""); at = at.inputs[0] {
		if at.word == "UNION ALL" {
			return false
		}
	}
	return !f.spread
}

// placeRows makes an item that is spark_partition_id() the partition that a repartition by keys has chosen.
// It refuses whatever else would show how rows are spread.
func (env *Env) placeRows(f *Frame, items []*Expr) {
	for i := 0; f.spread && i < len(items); i++ {
		if item := items[i]; item.bare().Func == "spark_partition_id" && f.isRepartitioned() && len(f.keys) > 0 {
			place := Call("coalesce", Call("pmod", Call("hash", f.keys...), Literal(strconv.Itoa(f.count))), Literal("0"))
			items[i] = place.As(pick(item.Kind == Alias, item.Parts[0], "SPARK_PARTITION_ID()"))
		}
		items[i].walk(func(e *Expr) bool {
			if e.Func == "spark_partition_id" || e.Func == "monotonically_increasing_id" {
				env.Fail(diag.Unsupportedf(diag.Span{}, "%s after a repartition into several partitions", e.Func).Hintf("Call it before the repartition, or after an orderBy."))
			}
			return true
		})
	}
}
