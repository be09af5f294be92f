package sparkfn

import "math"

// Java's sine, cosine and tangent come from the processor's maker, and are nearly always the nearest double. So these are
// computed with twice the digits, and rounded. Their inverses follow fdlibm; see power.go.

// twofold is a number held as the sum of two doubles.
type twofold struct{ high, low float64 }

func exactSum(a, b float64) twofold {
	high := a + b
	part := high - a
	return twofold{high, (a - (high - part)) + (b - part)}
}

func (a twofold) plus(b twofold) twofold {
	s := exactSum(a.high, b.high)
	return exactSum(s.high, s.low+a.low+b.low)
}

func (a twofold) times(b twofold) twofold {
	high := float64(a.high * b.high)
	return exactSum(high, math.FMA(a.high, b.high, -high)+a.high*b.low+a.low*b.high)
}

func (a twofold) over(b twofold) twofold {
	high := a.high / b.high
	return exactSum(high, a.plus(b.times(twofold{high: -high})).high/b.high)
}

// π/2 is the sum of these, of which the last lies past the digits of a twofold.
const halfPi, halfPiLow, halfPiLeast = 1.57079632679489655800e+00, 6.12323399573676603587e-17, -1.4973849048591698e-33

// sine is that of x plus so many quarter turns, by Taylor's series.
func sine(x float64, quarters int64) twofold {
	const lastPower = 23
	turns := math.Round(x / halfPi)
	r := twofold{high: x}
	for _, part := range []float64{halfPi, halfPiLow, halfPiLeast} {
		r = r.plus(twofold{high: -turns}.times(twofold{high: part}))
	}
	quarters += int64(turns)
	term, power := r, 1.0
	if quarters&1 == 1 {
		term, power = twofold{high: 1}, 0
	}
	total, square := term, r.times(r)
	for ; power < lastPower; power += 2 {
		term = term.times(square).over(twofold{high: -(power + 1) * (power + 2)})
		total = total.plus(term)
	}
	return total.times(twofold{high: float64(1 - quarters&2)})
}

// precisely computes an angle's function the slow way, where that can reduce the angle.
func precisely(x float64, usual func(float64) float64, slow func() twofold) float64 {
	if x == 0 || !(math.Abs(x) < 1<<50) {
		return usual(x)
	}
	return slow().high
}

func sin(x float64) float64 { return precisely(x, math.Sin, func() twofold { return sine(x, 0) }) }
func cos(x float64) float64 { return precisely(x, math.Cos, func() twofold { return sine(x, 1) }) }
func tan(x float64) float64 {
	return precisely(x, math.Tan, func() twofold { return sine(x, 0).over(sine(x, 1)) })
}

func hypot(a, b float64) float64 {
	a, b = max(math.Abs(a), math.Abs(b)), min(math.Abs(a), math.Abs(b))
	switch {
	case !(a < 0x1p500 && b > 0x1p-500):
		return math.Hypot(a, b)
	case a-b > b:
		return math.Sqrt(head(a)*head(a) - (b*-b - (a-head(a))*(a+head(a))))
	}
	return math.Sqrt(head(2*a)*head(b) - ((a-b)*(b-a) - (head(2*a)*(b-head(b)) + (2*a-head(2*a))*b)))
}

// arcRatio is asin(x)/x - 1, where z is the square of a small x.
func arcRatio(z float64) float64 {
	return z * horner(z, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01, -4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05) /
		horner(z, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

func asin(x float64) float64 {
	size := math.Abs(x)
	z := (1 - size) / 2
	root, short := math.Sqrt(z), head(math.Sqrt(z))
	switch {
	case size < 0.5:
		return x + x*arcRatio(x*x)
	case head(size) >= head(0.975):
		return math.Copysign(halfPi-(2*(root+root*arcRatio(z))-halfPiLow), x)
	}
	return math.Copysign(halfPi/2-(2*root*arcRatio(z)-(halfPiLow-2*((z-short*short)/(root+short)))-(halfPi/2-2*short)), x)
}

func acos(x float64) float64 {
	z := (1 - math.Abs(x)) / 2
	root, short := math.Sqrt(z), head(math.Sqrt(z))
	switch {
	case x == 1:
		return 0
	case math.Abs(x) < 0.5:
		return halfPi - (x - (halfPiLow - x*arcRatio(x*x)))
	case x < 0:
		return math.Pi - 2*(root+(arcRatio(z)*root-halfPiLow))
	}
	return 2 * (short + (arcRatio(z)*root + (z-short*short)/(root+short)))
}

func atan(x float64) float64 {
	var known twofold // an angle nearby; t is the tangent of the way from there
	t := math.Abs(x)
	switch {
	case t < 7.0/16:
	case t < 11.0/16:
		known, t = twofold{4.63647609000806093515e-01, 2.26987774529616870924e-17}, (2*t-1)/(2+t)
	case t < 19.0/16:
		known, t = twofold{halfPi / 2, halfPiLow / 2}, (t-1)/(t+1)
	case t < 39.0/16:
		known, t = twofold{9.82793723247329054082e-01, 1.39033110312309984516e-17}, (t-1.5)/(1+1.5*t)
	default:
		known, t = twofold{halfPi, halfPiLow}, -1/t
	}
	z := t * t
	series := z*horner(z*z, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02, 6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02) +
		z*z*horner(z*z, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02, -5.83357013379057348645e-02, -3.65315727442169155270e-02)
	return math.Copysign(known.high-(t*series-known.low-t), x)
}

func atan2(y, x float64) float64 {
	if y == 0 || x == 0 || math.IsNaN(x*0+y*0) {
		return math.Atan2(y+0, x+0) // Spark has no negative zero here
	}
	angle := atan(math.Abs(y / x))
	if x < 0 {
		angle = math.Pi - (angle - 2*halfPiLow)
	}
	return math.Copysign(angle, y)
}
