// Package precise computes elementary functions with twice a float's
// precision and rounds once. The C library beneath CPython rounds correctly in
// all but rare cases, whereas package math is often off in the last digit, which
// Python prints.
package precise

import "math"

// pair is the unevaluated sum hi + lo.
type pair struct{ hi, lo float64 }

var (
	one    = pair{1, 0}
	ln2    = pair{0.6931471805599453, 2.3190468138462996e-17}
	halfPi = pair{1.5707963267948966, 6.123233995736766e-17}
)

func of(x float64) pair { return pair{x, 0} }

func sum(a, b float64) pair {
	s := a + b
	v := s - a
	return pair{s, (a - (s - v)) + (b - v)}
}

func (a pair) add(b pair) pair {
	s, t := sum(a.hi, b.hi), sum(a.lo, b.lo)
	s = sum(s.hi, s.lo+t.hi)
	return sum(s.hi, s.lo+t.lo)
}

func (a pair) sub(b pair) pair { return a.add(pair{-b.hi, -b.lo}) }

func (a pair) mul(b pair) pair {
	p := float64(a.hi * b.hi)
	return sum(p, math.FMA(a.hi, b.hi, -p)+a.hi*b.lo+a.lo*b.hi)
}

func (a pair) div(b pair) pair {
	q := a.hi / b.hi
	return sum(q, a.sub(b.mul(of(q))).hi/b.hi)
}

// exp gives e**x as a fraction and a power of two.
func exp(x pair) (pair, int) {
	const halvings = 6
	k := math.Round(x.hi / ln2.hi)
	r := x.sub(ln2.mul(of(k))).mul(of(1.0 / (1 << halvings)))
	// Past the fourth term of the series, plain floats are precise enough.
	tail := 1.0 + r.hi/5*(1+r.hi/6*(1+r.hi/7*(1+r.hi/8*(1+r.hi/9*(1+r.hi/10)))))
	m := of(24).add(r.mul(of(12).add(r.mul(of(4).add(r.mul(of(tail))))))).mul(r).div(of(24))
	for range halvings {
		m = m.mul(m.add(of(2)))
	}
	return m.add(one), int(k)
}

func log(x float64) pair {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = 2*m, e-1
	}
	y := math.Log(m)
	back, k := exp(of(-y))
	return of(y).add(back.mul(of(math.Ldexp(m, k))).sub(one)).add(ln2.mul(of(float64(e))))
}

func ordinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// Exp is e**x.
func Exp(x float64) float64 {
	if !ordinary(x) || math.Abs(x) > 800 {
		return math.Exp(x)
	}
	m, k := exp(of(x))
	return math.Ldexp(m.hi, k)
}

// Log is the natural logarithm.
func Log(x float64) float64 {
	if !ordinary(x) || x < 0 {
		return math.Log(x)
	}
	return log(x).hi
}

// Log2 is the binary logarithm.
func Log2(x float64) float64 {
	if !ordinary(x) || x < 0 {
		return math.Log2(x)
	}
	return log(x).div(ln2).hi
}

// Log10 is the decimal logarithm. It splits off the exponent and rounds at each
// step, as the GNU C library does.
func Log10(x float64) float64 {
	if !ordinary(x) || x < 0 {
		return math.Log10(x)
	}
	const log2Hi, log2Lo = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	m, e := math.Frexp(x)
	if e > 0 {
		m, e = 2*m, e-1
	}
	y := float64(e)
	return float64(y*log2Lo) + float64(math.Log10E*Log(m)) + float64(y*log2Hi)
}

// Pow is x**y.
func Pow(x, y float64) float64 {
	if y == 2 {
		return x * x
	}
	rough := math.Pow(x, y)
	if !ordinary(rough) || !ordinary(x) || !ordinary(y) || y == 0.5 || y == 1 || math.Abs(x) == 1 {
		return rough
	}
	m, k := exp(log(math.Abs(x)).mul(of(y)))
	return math.Copysign(math.Ldexp(m.hi, k), rough)
}

func sincos(x float64) (sin, cos pair) {
	k := math.Round(x / halfPi.hi)
	const halfPiRest = -1.4973849048591698e-33
	r := of(x).sub(of(k).mul(of(halfPi.hi))).sub(of(k).mul(pair{halfPi.lo, halfPiRest}))
	square := r.mul(r)
	sin, cos = one, one
	for n := 22.0; n > 0; n -= 2 {
		sin, cos = one.sub(sin.mul(square).div(of(n*(n+1)))), one.sub(cos.mul(square).div(of(n*(n-1))))
	}
	sin = sin.mul(r)
	for range int(k) & 3 {
		sin, cos = cos, of(0).sub(sin)
	}
	return sin, cos
}

func circular(rough func(float64) float64, from func(sin, cos pair) pair) func(float64) float64 {
	return func(x float64) float64 {
		if !ordinary(x) || math.Abs(x) > 1e15 {
			return rough(x)
		}
		return from(sincos(x)).hi
	}
}

// The circular functions.
var (
	Sin = circular(math.Sin, func(sin, _ pair) pair { return sin })
	Cos = circular(math.Cos, func(_, cos pair) pair { return cos })
	Tan = circular(math.Tan, pair.div)
)

// angle improves an estimate of the angle of the point (x, y) by a step of Newton's method.
func angle(rough float64, y, x pair) float64 {
	if !ordinary(rough) || !ordinary(y.hi) || !ordinary(x.hi) {
		return rough
	}
	sin, cos := sincos(rough)
	return rough + y.mul(cos).sub(x.mul(sin)).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

func (a pair) sqrt() pair {
	r := math.Sqrt(a.hi)
	if !ordinary(r) {
		return of(r)
	}
	return sum(r, a.sub(of(r).mul(of(r))).hi/(2*r))
}

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 { return angle(math.Atan2(y, x), of(y), of(x)) }

// Asin is the inverse sine.
func Asin(x float64) float64 { return angle(math.Asin(x), of(x), one.sub(of(x).mul(of(x))).sqrt()) }

// Acos is the inverse cosine.
func Acos(x float64) float64 { return angle(math.Acos(x), one.sub(of(x).mul(of(x))).sqrt(), of(x)) }

// Hypot is the length of a vector.
func Hypot(xs []float64) float64 {
	rough := 0.0
	for _, x := range xs {
		rough = math.Hypot(rough, x)
	}
	if !ordinary(rough) {
		return rough
	}
	_, scale := math.Frexp(rough)
	var total pair
	for _, x := range xs {
		part := of(math.Ldexp(x, -scale))
		total = total.add(part.mul(part))
	}
	return math.Ldexp(total.sqrt().hi, scale)
}
