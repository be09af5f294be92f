package table

import (
	"math"
	"time"
)

// Units of stored times.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// The stored values of 'infinity'. Their negations are '-infinity'.
const (
	InfiniteDate      = math.MaxInt32
	InfiniteTimestamp = math.MaxInt64
)

// Duration is the value of an INTERVAL. Its parts stay apart because months
// differ in length.
type Duration struct {
	Months, Days int32
	Micros       int64
}

// Length is what orders intervals: microseconds, with a month taken as 30 days.
func (d Duration) Length() Int128 {
	length, _ := Wide(int64(d.Months)*30 + int64(d.Days)).Mul(Wide(MicrosPerDay))
	length, _ = length.Add(Wide(d.Micros))
	return length
}

// Midnight is when a stored DATE begins, in UTC.
func Midnight(days int64) time.Time { return time.Unix(days*(MicrosPerDay/MicrosPerSecond), 0).UTC() }
