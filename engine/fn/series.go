package fn

import (
	"cmp"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

func series(inclusive bool) signatures {
	numbers := body(func(in batch) (*table.Column, error) {
		starts, stops, steps := in.args[0].Ints(), in.args[1].Ints(), in.args[2].Ints()
		return valueLists(in, in.result.Item(), func(items []int64, i int) ([]int64, error) {
			return appendSeries(items, starts[i], stops[i], steps[i], inclusive)
		})
	})
	stamps := func(in batch) (*table.Column, error) {
		starts, stops, steps := in.args[0].Ints(), in.args[1].Ints(), in.args[2].Intervals()
		return valueLists(in, in.result.Item(), func(items []int64, i int) ([]int64, error) {
			return appendStampSeries(items, starts[i], stops[i], steps[i], inclusive)
		})
	}
	result := table.ListOf(kBigInt.Type())
	return slices.Concat(
		takes(kBigInt).givesType(result, func(in batch) (*table.Column, error) {
			return numbers(in.with(intValue(0).Repeat(0, in.rows), in.args[0], intValue(1).Repeat(0, in.rows)))
		}),
		takes(kBigInt, kBigInt).optionally(kBigInt).givesType(result, numbers.withDefaults(2, intValue(1))),
		forKinds(stampKinds, func(k table.Kind) signatures { return takes(k, k, kInterval).givesType(table.ListOf(k.Type()), stamps) }),
	)
}

func appendSeries(items []int64, start, stop, step int64, inclusive bool) ([]int64, error) {
	if step == 0 || cmp.Compare(start, stop) == cmp.Compare(step, 0) {
		return items, nil
	}
	span, stride := uint64(max(start, stop)-min(start, stop)), uint64(max(step, -step))
	count := int64(min(span/stride, maxListItems+1)) + oneIf(inclusive || span%stride != 0)
	if err := CheckListSize(int64(len(items)) + count); err != nil {
		return nil, err
	}
	items = slices.Grow(items, int(count))
	for i := range count {
		items = append(items, start+i*step)
	}
	return items, nil
}

func appendStampSeries(items []int64, start, stop int64, step table.Duration, inclusive bool) (_ []int64, err error) {
	parts := []int64{int64(step.Months), int64(step.Days), step.Micros}
	length, fits := step.Length().Int64()
	switch {
	case step == table.Duration{}:
		return items, nil
	case !finiteStamp(start) || !finiteStamp(stop):
		return nil, invalid("A series cannot start or stop at infinity.")
	case slices.Min(parts) < 0 && slices.Max(parts) > 0:
		return nil, invalid("The step of a series cannot have both positive and negative parts.")
	case step.Months == 0 && fits:
		return appendSeries(items, start, stop, length, inclusive)
	}
	// Each step starts from the last, so a series that meets a short month keeps its day.
	for forwards := slices.Max(parts) > 0; start != stop && (start < stop) == forwards || inclusive && start == stop; {
		items = append(items, start)
		if start, err = shiftStamp(start, step); err != nil {
			return nil, err
		}
	}
	return items, nil
}
