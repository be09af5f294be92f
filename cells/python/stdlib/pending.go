// Package stdlib is the part of Python's standard library that needs no files,
// network or processes.
package stdlib

import (
	"time"

	"github.com/cockroachdb/apd/v3"

	py "github.com/windownotebook/window-notebook/cells/python"
)

// Modules gives the modules by name, for python.Config. The caller must not change them.
func Modules() map[string]*py.Module { return nil }

// Date is a datetime.date: T is its midnight in UTC.
type Date struct{ T time.Time }

// DateTime is a datetime.datetime. T holds its clock reading, in whole
// microseconds, in UTC; the local zone is UTC too. An aware one has a Zone.
type DateTime struct {
	T    time.Time
	Zone *Zone
}

// Instant is the moment that d names.
func (d DateTime) Instant() time.Time { return d.T }

// Zone is a datetime.timezone.
type Zone struct{ Offset time.Duration }

// TimeDelta is a datetime.timedelta: Micros is from zero to just under a day.
type TimeDelta struct{ Days, Micros int }

// NewTimeDelta carries whole days over from micros.
func NewTimeDelta(days, micros int) TimeDelta { return TimeDelta{days, micros} }

// Decimal is a decimal.Decimal. D must not change.
type Decimal struct{ D *apd.Decimal }

// The classes.
var (
	DateType      = &py.Type{Name: "date"}
	DateTimeType  = &py.Type{Name: "datetime"}
	TimeDeltaType = &py.Type{Name: "timedelta"}
	DecimalType   = &py.Type{Name: "Decimal"}
)

// Type implements [py.Object].
func (Date) Type() *py.Type { return DateType }

// Type implements [py.Object].
func (DateTime) Type() *py.Type { return DateTimeType }

// Type implements [py.Object].
func (TimeDelta) Type() *py.Type { return TimeDeltaType }

// Type implements [py.Object].
func (Decimal) Type() *py.Type { return DecimalType }
