package stdlib

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	py "github.com/windownotebook/window-notebook/cells/python"
)

const (
	microsPerSecond = 1_000_000
	microsPerDay    = 86400 * microsPerSecond
	maxDays         = 999_999_999
)

// TimeDelta is a datetime.timedelta: Micros is from zero to just under a day.
type TimeDelta struct{ Days, Micros int }

// NewTimeDelta carries whole days over from micros.
func NewTimeDelta(days, micros int) TimeDelta {
	days, micros = days+micros/microsPerDay, micros%microsPerDay
	if micros < 0 {
		days, micros = days-1, micros+microsPerDay
	}
	if days < -maxDays || days > maxDays {
		py.Raise(py.OverflowError, "days=%d; must have magnitude <= %d", days, maxDays)
	}
	return TimeDelta{days, micros}
}

// ratio gives an int, a float or a Decimal exactly.
func ratio(v py.Value) *big.Rat {
	if n, ok := py.AsBig(v); ok {
		return new(big.Rat).SetInt(n)
	}
	py.Whole(v, "trunc") // raises unless it is a finite number
	if d, ok := v.(Decimal); ok {
		r, _ := new(big.Rat).SetString(d.D.Text('f'))
		return r
	}
	return new(big.Rat).SetFloat64(v.(float64))
}

func roundedDelta(micros *big.Rat) TimeDelta {
	days, rest := new(big.Int).DivMod(py.RoundRat(micros), big.NewInt(microsPerDay), new(big.Int))
	return NewTimeDelta(py.ToInt(py.Big(days)), int(rest.Int64()))
}

func isPlainNumber(v py.Value) bool {
	return py.TypeOf(v).Is(py.IntType) || py.TypeOf(v) == py.FloatType
}

var deltaUnits = []struct {
	name   string
	micros int64
}{{"days", microsPerDay}, {"seconds", 1e6}, {"microseconds", 1}, {"milliseconds", 1e3}, {"minutes", 60e6}, {"hours", 3600e6}, {"weeks", 7 * microsPerDay}}

// timeDeltaType is the class timedelta.
var timeDeltaType = &py.Type{
	Name: "timedelta", Module: "datetime", Native: true,
	New: py.Def("timedelta(days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)", func(_ *py.Interp, a []py.Value) py.Value {
		total := new(big.Rat)
		for i, unit := range deltaUnits {
			if !isPlainNumber(a[i]) {
				py.Raise(py.TypeError, "unsupported type for timedelta %s component: %s", unit.name, py.TypeName(a[i]))
			}
			if a[i] != 0 {
				total.Add(total, new(big.Rat).Mul(ratio(a[i]), big.NewRat(unit.micros, 1)))
			}
		}
		return roundedDelta(total)
	}),
	Methods: py.Methods(py.Def("total_seconds(self)", func(in *py.Interp, a []py.Value) py.Value {
		return in.Binary("/", a[0].(TimeDelta).total(in), microsPerSecond)
	})),
	Attrs: map[string]py.Value{"min": TimeDelta{-maxDays, 0}, "max": TimeDelta{maxDays, microsPerDay - 1}, "resolution": TimeDelta{0, 1}},
}

// total is d in microseconds.
func (d TimeDelta) total(in *py.Interp) py.Value {
	return in.Binary("+", in.Binary("*", d.Days, microsPerDay), d.Micros)
}

func (d TimeDelta) parts() py.Tuple {
	return py.Tuple{d.Days, d.Micros / microsPerSecond, d.Micros % microsPerSecond}
}

func (d TimeDelta) negated() TimeDelta { return NewTimeDelta(-d.Days, -d.Micros) }

// Type implements [py.Object].
func (TimeDelta) Type() *py.Type { return timeDeltaType }

// Truth implements [py.Truther].
func (d TimeDelta) Truth(*py.Interp) bool { return d != TimeDelta{} }

// Hash implements [py.Hasher].
func (d TimeDelta) Hash(in *py.Interp) int { return in.Hash(d.parts()) }

// Attr implements [py.Attributer].
func (d TimeDelta) Attr(_ *py.Interp, name string) (py.Value, bool) {
	for i, part := range d.parts() {
		if deltaUnits[i].name == name {
			return part, true
		}
	}
	return nil, false
}

// Repr implements [py.Reprer].
func (d TimeDelta) Repr(*py.Interp) string {
	var args []string
	for i, part := range d.parts() {
		if part != 0 {
			args = append(args, fmt.Sprintf("%s=%d", deltaUnits[i].name, part))
		}
	}
	return "datetime.timedelta(" + pick(args == nil, "0", strings.Join(args, ", ")) + ")"
}

// Str implements [py.Stringer].
func (d TimeDelta) Str(*py.Interp) string {
	clock := strings.TrimPrefix(isoClock(time.UnixMicro(int64(d.Micros)).UTC(), "auto"), "0")
	if d.Days == 0 {
		return clock
	}
	return fmt.Sprintf("%d %s, %s", d.Days, pick(d.Days == 1 || d.Days == -1, "day", "days"), clock)
}

// Compare implements [py.Comparer].
func (d TimeDelta) Compare(in *py.Interp, op py.Op, other py.Value) py.Value {
	if o, ok := other.(TimeDelta); ok {
		return in.Compare(op, d.parts(), o.parts())
	}
	return py.NotImplemented
}

// Unary implements [py.UnaryOperand].
func (d TimeDelta) Unary(_ *py.Interp, op py.Op) py.Value {
	if op == "-" || op == "abs" && d.Days < 0 {
		return d.negated()
	}
	return pick[py.Value](op == "~", py.NotImplemented, d)
}

// Binary implements [py.BinaryOperand].
func (d TimeDelta) Binary(in *py.Interp, op py.Op, other py.Value, reflected bool) py.Value {
	o, both := other.(TimeDelta)
	switch {
	case op == "*" && isPlainNumber(other):
		return roundedDelta(new(big.Rat).Mul(ratio(d.total(in)), ratio(other)))
	case reflected:
	case both && op == "+":
		return NewTimeDelta(d.Days+o.Days, d.Micros+o.Micros)
	case both && op == "-":
		return NewTimeDelta(d.Days-o.Days, d.Micros-o.Micros)
	case both && (op == "/" || op == "//"):
		return in.Binary(op, d.total(in), o.total(in))
	case both && op == "%":
		return roundedDelta(ratio(in.Binary(op, d.total(in), o.total(in))))
	case both && op == "divmod":
		return py.Tuple{d.Binary(in, "//", o, false), d.Binary(in, "%", o, false)}
	case op == "/" && isPlainNumber(other) && in.Truth(other):
		return roundedDelta(new(big.Rat).Quo(ratio(d.total(in)), ratio(other)))
	case op == "/" && isPlainNumber(other):
		return in.Binary("//", 1, 0) // raises
	case op == "//" && py.TypeOf(other).Is(py.IntType):
		return roundedDelta(ratio(in.Binary(op, d.total(in), other)))
	}
	return py.NotImplemented
}

// Zone is a datetime.timezone.
type Zone struct{ Offset time.Duration }

// UTC is timezone.utc.
var UTC = &Zone{}

func newZone(offset time.Duration) *Zone {
	forbid(offset.Abs() >= 24*time.Hour, "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24).")
	if offset%time.Minute != 0 {
		py.Refuse("A time zone offset with seconds")
	}
	return pick(offset == 0, UTC, &Zone{offset})
}

var zoneType = &py.Type{
	Name: "timezone", Module: "datetime", Native: true, Lacks: "*", Attrs: map[string]py.Value{"utc": UTC},
	New: py.Def("timezone(offset, name=...)", func(_ *py.Interp, a []py.Value) py.Value {
		d, ok := a[0].(TimeDelta)
		if !ok {
			py.Raise(py.TypeError, "timezone() argument 1 must be datetime.timedelta, not %s", py.TypeName(a[0]))
		}
		if a[1] != py.Absent {
			py.Refuse("A time zone with a name")
		}
		return newZone(time.Duration(max(min(d.Days, 2), -2)*microsPerDay+d.Micros) * time.Microsecond)
	}),
}

func toZone(v py.Value) *Zone {
	z, ok := v.(*Zone)
	if !ok && v != nil {
		py.Raise(py.TypeError, "tzinfo argument must be None or of a tzinfo subclass, not type '%s'", py.TypeName(v))
	}
	return z
}

func (z *Zone) offset() time.Duration {
	if z == nil {
		return 0
	}
	return z.Offset
}

func (z *Zone) delta() TimeDelta { return NewTimeDelta(0, int(z.offset().Microseconds())) }

// suffix is +HH:MM, and empty for no zone.
func (z *Zone) suffix() string {
	if z == nil {
		return ""
	}
	return pick(z.Offset < 0, "-", "+") + time.Time{}.Add(z.Offset.Abs()).Format("15:04")
}

func (z *Zone) name() string {
	return pick(z == nil, "", "UTC") + pick(z.offset() == 0, "", z.suffix())
}

// Type implements [py.Object].
func (*Zone) Type() *py.Type { return zoneType }

// Str implements [py.Stringer].
func (z *Zone) Str(*py.Interp) string { return z.name() }

// Repr implements [py.Reprer].
func (z *Zone) Repr(in *py.Interp) string {
	return "datetime.timezone" + pick(z.Offset == 0, ".utc", "("+z.delta().Repr(in)+")")
}

// Hash implements [py.Hasher].
func (z *Zone) Hash(in *py.Interp) int { return z.delta().Hash(in) }

// Compare implements [py.Comparer].
func (z *Zone) Compare(_ *py.Interp, op py.Op, other py.Value) py.Value {
	if o, ok := other.(*Zone); ok && (op == "==" || op == "!=") {
		return (z.Offset == o.Offset) == (op == "==")
	}
	return py.NotImplemented
}
