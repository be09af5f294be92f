package python

import (
	"math"
	"math/big"
)

// Big gives n as a Value: an int where it fits.
func Big(n *big.Int) Value {
	if n.IsInt64() {
		return int(n.Int64())
	}
	checkBits(n.BitLen())
	return n
}

func checkBits(bits int) {
	if bits > MaxIntBits {
		Exceed("An int may hold at most %d bits.", MaxIntBits)
	}
}

// AsInt gives the value of an int that fits, or of a bool.
func AsInt(v Value) (int, bool) {
	switch v := v.(type) {
	case int:
		return v, true
	case bool:
		return pick(v, 1, 0), true
	}
	return 0, false
}

// AsBig gives the value of any int or bool. The caller must not change it.
func AsBig(v Value) (*big.Int, bool) {
	if n, ok := AsInt(v); ok {
		return big.NewInt(int64(n)), true
	}
	n, ok := v.(*big.Int)
	return n, ok
}

// asFloat gives the value of a float, an int or a bool.
func asFloat(v Value) (float64, bool) {
	switch v := v.(type) {
	case float64:
		return v, true
	case *big.Int:
		f, _ := v.Float64()
		if math.IsInf(f, 0) {
			Raise(OverflowError, "int too large to convert to float")
		}
		return f, true
	}
	n, ok := AsInt(v)
	return float64(n), ok
}

// AsSequence gives the items of a list, a tuple or a [TupleLike], without copying.
func AsSequence(v Value) ([]Value, bool) {
	switch v := Plain(v).(type) {
	case *List:
		return v.Items, true
	case Tuple:
		return v, true
	}
	return nil, false
}

// ToBig is [AsBig] or a TypeError.
func ToBig(v Value) *big.Int {
	n, ok := AsBig(v)
	if !ok {
		Raise(TypeError, "'%s' object cannot be interpreted as an integer", TypeName(v))
	}
	return n
}

// ToInt is [AsInt] or an exception.
func ToInt(v Value) int {
	n, ok := AsInt(v)
	if !ok {
		ToBig(v)
		Raise(OverflowError, "Python int too large to convert to C ssize_t")
	}
	return n
}

// ToFloat gives the value of any real number, or raises TypeError.
func ToFloat(v Value) float64 {
	if f, ok := asFloat(v); ok {
		return f
	}
	r, ok := v.(Real)
	if !ok {
		Raise(TypeError, "must be real number, not %s", TypeName(v))
	}
	return r.Float()
}

// ToString gives a str, or raises TypeError.
func ToString(v Value) string {
	s, ok := v.(string)
	if !ok {
		Raise(TypeError, "must be str, not %s", TypeName(v))
	}
	return s
}

// Whole gives an int from a real number by "trunc", "floor", "ceil" or "round".
func Whole(v Value, how string) Value {
	if r, ok := v.(Real); ok {
		return r.Whole(how)
	}
	if n, ok := AsBig(v); ok {
		return Big(n)
	}
	f := roundings[how](ToFloat(v))
	switch {
	case math.IsNaN(f):
		Raise(ValueError, "cannot convert float NaN to integer")
	case math.IsInf(f, 0):
		Raise(OverflowError, "cannot convert float infinity to integer")
	case math.Abs(f) < 1<<62:
		return int(f)
	}
	n, _ := big.NewFloat(f).Int(nil)
	return Big(n)
}

var roundings = map[string]func(float64) float64{"trunc": math.Trunc, "floor": math.Floor, "ceil": math.Ceil, "round": math.RoundToEven}
