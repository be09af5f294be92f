package fn

import (
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// eitherOrder makes the signatures of a commutative operator.
func eitherOrder(a, b, result table.Kind, compute body) signatures {
	return slices.Concat(takes(a, b).gives(result, compute), takes(b, a).gives(result, compute.flipped()))
}

func temporalSums() signatures {
	return slices.Concat(
		eitherOrder(kDate, kInt, kDate, lift2(addDays)),
		eitherOrder(kDate, kInterval, kStamp, shiftDates(1)),
		eitherOrder(kDate, kTime, kStamp, lift2(func(days, clock int64) (int64, error) {
			if stamp, ok := stampAt(days, clock); ok {
				return stamp, nil
			}
			return 0, outOfRange(kStamp.Type())
		})),
		eitherOrder(kTime, kInterval, kTime, shiftTimes(1)),
		eitherOrder(kStamp, kInterval, kStamp, shiftStamps(1)),
		eitherOrder(kStampTZ, kInterval, kStampTZ, shiftStamps(1)),
		takes(kInterval, kInterval).keepsType(lift2(addIntervals)),
	)
}

func temporalDifferences() signatures {
	return slices.Concat(
		takes(kDate, kDate).gives(kBigInt, exactOp{"-", subtractInts, table.Int128.Sub}.run),
		takes(kDate, kInt).keepsType(lift2(func(days, n int64) (int64, error) { return addDays(days, -n) })),
		takes(kDate, kInterval).gives(kStamp, shiftDates(-1)),
		takes(kTime, kInterval).keepsType(shiftTimes(-1)),
		forKinds(stampKinds, func(k table.Kind) signatures {
			return slices.Concat(takes(k, kInterval).keepsType(shiftStamps(-1)), takes(k, k).gives(kInterval, subtractStamps))
		}),
		takes(kInterval, kInterval).keepsType(lift2(subtractIntervals)),
		takes(kInterval).keepsType(lift1(func(d table.Duration) (table.Duration, error) { return scaleInterval(d, -1) })),
	)
}

func intervalProducts() signatures {
	return slices.Concat(
		eitherOrder(kInterval, kBigInt, kInterval, lift2(scaleInterval)),
		eitherOrder(kInterval, kDouble, kInterval, lift2(stretchInterval)),
	)
}

func addDays(days, n int64) (int64, error) {
	switch {
	case !finiteDate(days):
		return days, nil
	case !finiteDate(days + n):
		return 0, outOfRange(kDate.Type())
	}
	return days + n, nil
}

func shiftTimes(sign int64) body {
	return pure2(func(clock int64, by table.Duration) int64 {
		return floorMod(clock+sign*(by.Micros%table.MicrosPerDay), table.MicrosPerDay)
	})
}

func shiftDates(sign int64) body {
	shift := shiftStamps(sign)
	return func(in batch) (*table.Column, error) {
		stamps, err := Cast(in.args[0], in.result, false)
		if err != nil {
			return nil, err
		}
		return shift(in.with(stamps, in.args[1]))
	}
}

// tame bounds the timestamps that can be added and subtracted without a check.
const tame = 1 << 61

func shiftStamps(sign int64) body {
	general := lift2(func(stamp int64, by table.Duration) (int64, error) {
		by, err := scaleInterval(by, sign)
		if err != nil {
			return 0, err
		}
		return shiftStamp(stamp, by)
	})
	return func(in batch) (*table.Column, error) {
		stamps, by := in.args[0].Ints(), in.args[1].Intervals()[0]
		step, fits := by.Length().Int64()
		if !in.args[1].IsConst() || !fits || step > tame || step < -tame || !allWithin(stamps, -tame, tame) {
			return general(in)
		}
		if by.Months != 0 {
			return shiftByDay(in, general)
		}
		out := make([]int64, in.rows)
		for i, stamp := range stamps {
			out[i] = stamp + sign*step
		}
		return table.New(in.result, out, in.nulls()), nil
	}
}

// shiftByDay shifts each day's midnight, since the rest of the day moves with it.
func shiftByDay(in batch, shift body) (*table.Column, error) {
	days, picks := daysSpanned(in, 0)
	if days == nil {
		return shift(in)
	}
	moved, err := shift(in.over(0, days))
	if err != nil || !allWithin(moved.Ints(), -tame, tame) {
		return shift(in)
	}
	out, from, to := make([]int64, in.rows), days.Ints(), moved.Ints()
	for i, stamp := range in.args[0].Ints() {
		out[i] = stamp - from[picks[i]] + to[picks[i]]
	}
	return table.New(in.result, out, in.nulls()), nil
}

func subtractStamps(in batch) (*table.Column, error) {
	a, b := in.args[0].Ints(), in.args[1].Ints()
	inDays := func(micros int64) table.Duration {
		return table.Duration{Days: int32(micros / table.MicrosPerDay), Micros: micros % table.MicrosPerDay}
	}
	if allWithin(a, -tame, tame) && allWithin(b, -tame, tame) {
		out := make([]table.Duration, in.rows)
		for i := range out {
			out[i] = inDays(a[i] - b[i])
		}
		return table.New(in.result, out, in.nulls()), nil
	}
	return eachRow(in, func(i int) (table.Duration, error) {
		micros, fits := mulAdd(b[i], -1, a[i])
		switch {
		case !finiteStamp(a[i]) || !finiteStamp(b[i]):
			return table.Duration{}, invalid("Infinite timestamps cannot be subtracted.")
		case !fits:
			return table.Duration{}, outOfRange(in.result)
		}
		return inDays(micros), nil
	})
}

func addIntervals(a, b table.Duration) (table.Duration, error) {
	micros, _ := table.Wide(a.Micros).Add(table.Wide(b.Micros))
	return durationFrom(int64(a.Months)+int64(b.Months), int64(a.Days)+int64(b.Days), micros)
}

func subtractIntervals(a, b table.Duration) (table.Duration, error) {
	micros, _ := table.Wide(a.Micros).Sub(table.Wide(b.Micros))
	return durationFrom(int64(a.Months)-int64(b.Months), int64(a.Days)-int64(b.Days), micros)
}

func scaleInterval(d table.Duration, factor int64) (table.Duration, error) {
	if factor == 1 {
		return d, nil
	}
	if factor != int64(int32(factor)) {
		return d, outOfRange(kInterval.Type())
	}
	micros, _ := table.Wide(d.Micros).Mul(table.Wide(factor))
	return durationFrom(int64(d.Months)*factor, int64(d.Days)*factor, micros)
}

func divideInterval(d table.Duration, divisor float64) (table.Duration, error) {
	if divisor == 0 {
		return d, divisionByZero()
	}
	return stretchInterval(d, 1/divisor)
}

// stretchInterval scales each part. Fractions of months spill into days, and of days into time, each rounded to six places.
func stretchInterval(d table.Duration, factor float64) (table.Duration, error) {
	sixPlaces := func(v float64) float64 { return math.RoundToEven(v*1e6) / 1e6 }
	scale := func(part int32) (whole, spare float64) {
		whole = math.Trunc(float64(part) * factor)
		return whole, math.FMA(float64(part), factor, -whole)
	}
	months, spareMonths := scale(d.Months)
	days, spareDays := scale(d.Days)
	monthDays, spareMonthDays := math.Modf(sixPlaces(spareMonths * daysPerMonth))
	seconds := sixPlaces((spareDays + spareMonthDays) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	days += monthDays + carried
	micros := math.RoundToEven(float64(float64(d.Micros)*factor) + float64((seconds-carried*secondsPerDay)*table.MicrosPerSecond))
	if size := max(math.Abs(months), math.Abs(days), math.Abs(micros)); size < 0x1p63 {
		return durationFrom(int64(months), int64(days), table.Wide(int64(micros)))
	}
	return d, outOfRange(kInterval.Type())
}
