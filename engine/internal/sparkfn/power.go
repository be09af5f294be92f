package sparkfn

import "math"

// show() prints every digit, and Go's exponentials and logarithms round otherwise than Java's. Java specifies its own as
// the methods of fdlibm, so these follow those methods, with their constants and their order of operations.

// ln 2 in two parts, of which the first has so few bits that its multiples are exact.
const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10

// horner computes the polynomial with these coefficients, the constant one first.
func horner(x float64, coefficients ...float64) (sum float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = coefficients[i] + float64(x*sum)
	}
	return sum
}

// head is a value without the low 32 bits of its fraction.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 32 << 32) }

// topBits are the first 20 bits of a value's fraction.
func topBits(x float64) uint64 { return math.Float64bits(x) >> 32 & 0xfffff }

// expRemainder is what exp's rational approximation needs of a small r.
func expRemainder(r float64) float64 {
	square := r * r
	return r - square*horner(square, 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05, -1.65339022054652515390e-06, 4.13813679705723846039e-08)
}

func exp(x float64) float64 {
	if size := math.Abs(x); !(size < 746) || size < 0x1p-28 {
		return math.Exp(x)
	}
	k := math.Trunc(x*math.Log2E + math.Copysign(0.5, x))
	high, low := x-k*ln2High, k*ln2Low
	r := high - low
	c := expRemainder(r)
	return math.Ldexp(1-(low-r*c/(2-c)-high), int(k))
}

func log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 0) {
		return math.Log(x)
	}
	fraction, exponent := math.Frexp(x)
	top := topBits(fraction)
	if top < 0x6a09c { // below the square root of a half
		fraction, exponent = 2*fraction, exponent-1
	}
	f, k := fraction-1, float64(exponent)
	if (top+2)&0xfffff < 3 {
		return k*ln2High - (f*f*(0.5-0.33333333333333333*f) - k*ln2Low - f)
	}
	s := f / (2 + f)
	z := s * s
	r := z*horner(z*z, 6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01) +
		z*z*horner(z*z, 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01)
	if half := 0.5 * f * f; top >= 0x6147a && top <= 0x6b851 {
		return k*ln2High - (half - (s*(half+r) + k*ln2Low) - f)
	}
	return k*ln2High - (s*(f-r) - k*ln2Low - f)
}

func log10(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = 2*fraction, exponent-1
	}
	k := float64(exponent)
	return k*3.69423907715893078616e-13 + math.Log10E*log(fraction) + k*3.01029995663611771306e-01
}

func pow(x, y float64) float64 {
	switch isFinite := !math.IsNaN(x*0 + y*0); {
	case y == 2:
		return x * x
	case y == -1:
		return 1 / x
	case math.Abs(x) == 1 && !isFinite:
		return math.NaN()
	case !isFinite, x == 0, y == 0, y == 1, y == 0.5, math.Abs(y) > 1<<31, x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	case x < 0:
		return pow(-x, y) * math.Pow(-1, y)
	}
	high, low := log2Parts(x)
	return exp2Parts(head(y)*high, (y-head(y))*high+y*low)
}

// log2Parts gives the logarithm to base 2 as a sum of two doubles, of which the first is short.
func log2Parts(x float64) (high, low float64) {
	const scale, scaleHigh, scaleLow = 9.61796693925975554329e-01, 9.61796700954437255859e-01, -7.02846165095275826516e-09 // 2 / (3 ln 2)
	fraction, exponent := math.Frexp(x)
	top, m, n := topBits(fraction), 2*fraction, float64(exponent-1)
	centre, centreHigh, centreLow := 1.0, 0.0, 0.0 // with its logarithm
	if top >= 0xbb67a {
		m, n = fraction, n+1
	} else if top > 0x3988e {
		centre, centreHigh, centreLow = 1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08
	}
	gap, inverse := m-centre, 1/(m+centre)
	s := gap * inverse
	sumHigh := math.Float64frombits((math.Float64bits(m)>>33 | 0x20000000 + 0x80000 + uint64(centre*2-2)<<18) << 32)
	sHigh := head(s)
	sLow := inverse * (gap - sHigh*sumHigh - sHigh*(m-(sumHigh-centre)))
	r := s * s * (s * s) * horner(s*s, 5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01, 2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01)
	r += sLow * (sHigh + s)
	tHigh := head(3 + sHigh*sHigh + r)
	u, v := sHigh*tHigh, sLow*tHigh+(r-(tHigh-3-sHigh*sHigh))*s
	pHigh := head(u + v)
	zHigh, zLow := scaleHigh*pHigh, scaleLow*pHigh+(v-(pHigh-u))*scale+centreLow
	high = head(zHigh + zLow + centreHigh + n)
	return high, zLow - (high - n - centreHigh - zHigh)
}

// exp2Parts raises 2 to the sum of two doubles.
func exp2Parts(high, low float64) float64 {
	const shortLn2, restOfLn2 = 6.93147182464599609375e-01, -1.90465429995776804525e-09
	if math.Abs(high+low) > 1100 {
		return math.Exp2(high + low)
	}
	n := 0.0
	if math.Abs(head(high+low)) > 0.5 {
		n = math.Round(high + low)
	}
	high -= n
	t := head(low + high)
	u, v := t*shortLn2, (low-(t-high))*math.Ln2+t*restOfLn2
	z := u + v
	w, c := v-(z-u), expRemainder(z)
	return math.Ldexp(1-(z*c/(c-2)-(w+z*w)-z), int(n))
}

func cbrt(x float64) float64 {
	size := math.Abs(x)
	if !(size >= 0x1p-1022 && size <= math.MaxFloat64) {
		return math.Cbrt(x)
	}
	t := math.Float64frombits((math.Float64bits(size)>>32/3 + 715094163) << 32) // a third of the exponent
	s := 19.0/35 + t*t/size*t
	t *= 5.0/14 + 45.0/28/(s+99.0/70-864.0/1225/s)
	t = math.Float64frombits(math.Float64bits(head(t)) + 1<<32) // short, and a little too large
	r := size / (t * t)
	return math.Copysign(t+t*((r-t)/(t+t+r)), x)
}

// pastExp is where e to the power of -x no longer counts beside that of x.
const pastExp = 22

func sinh(x float64) float64 {
	half, size := math.Copysign(0.5, x), math.Abs(x)
	switch t := math.Expm1(size); {
	case size < 1:
		return half * (2*t - t*t/(t+1))
	case size < pastExp:
		return half * (t + t/(t+1))
	}
	return half * 2 * cosh(x)
}

func cosh(x float64) float64 {
	size := math.Abs(x)
	if t := math.Expm1(size); size < math.Ln2/2 {
		return 1 + t*t/(2*(1+t))
	}
	if t := exp(size); !math.IsInf(t, 0) {
		return 0.5*t + 0.5/t
	}
	return 0.5 * exp(size/2) * exp(size/2)
}

func tanh(x float64) float64 {
	if math.Abs(x) >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*math.Abs(x))+2), x)
	}
	t := math.Expm1(-2 * math.Abs(x))
	return math.Copysign(t/(t+2), x)
}
