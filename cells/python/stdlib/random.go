package stdlib

import (
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"sort"

	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/cells/python/internal/precise"
)

const twisterWords = 624

// twister is the Mersenne Twister MT19937, seeded and drawn from as in CPython.
type twister struct {
	state      [twisterWords]uint32
	at         int
	spareGauss py.Value
}

func (t *twister) seed(seed py.Value) *twister {
	if seed == nil {
		seed = rand.Int()
	} else if !py.TypeOf(seed).Is(py.IntType) {
		py.Refuse("A random seed that is not an int")
	}
	var key []uint32
	for n := new(big.Int).Abs(py.ToBig(seed)); key == nil || n.Sign() > 0; n.Rsh(n, 32) {
		key = append(key, uint32(n.Uint64()))
	}
	*t = twister{at: twisterWords}
	s, i := &t.state, 1
	stirred := func() uint32 { return s[i-1] ^ s[i-1]>>30 }
	for s[0] = 19650218; i < twisterWords; i++ {
		s[i] = 1812433253*stirred() + uint32(i)
	}
	i = 1
	mix := func(factor, extra uint32) {
		s[i] = s[i] ^ stirred()*factor + extra
		if i++; i == twisterWords {
			s[0], i = s[twisterWords-1], 1
		}
	}
	for k := range max(twisterWords, len(key)) {
		mix(1664525, key[k%len(key)]+uint32(k%len(key)))
	}
	for range twisterWords - 1 {
		mix(1566083941, uint32(-i))
	}
	s[0] = 1 << 31
	return t
}

func (t *twister) word() uint32 {
	s, i := &t.state, t.at%twisterWords
	y := s[i]&(1<<31) | s[(i+1)%twisterWords]&^(1<<31)
	s[i], t.at = s[(i+397)%twisterWords]^y>>1^y&1*0x9908b0df, i+1
	y = s[i] ^ s[i]>>11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

func (t *twister) float() float64 {
	high := float64(t.word() >> 5)
	return (high*(1<<26) + float64(t.word()>>6)) / (1 << 53)
}

func (t *twister) below(n int) int {
	for k := bits.Len(uint(n)); ; {
		r := int(t.word() >> max(0, 32-k))
		if k > 32 {
			r |= int(t.word()>>(64-k)) << 32
		}
		if r < n {
			return r
		}
	}
}

func (t *twister) inRange(in *py.Interp, bounds ...py.Value) py.Value {
	r := in.Call(py.RangeType, bounds...)
	forbid(in.Len(r) == 0 && len(bounds) == 1, "empty range for randrange()")
	forbid(in.Len(r) == 0, "empty range in randrange(%s)", in.Reprs(bounds))
	return in.Item(r, t.below(in.Len(r)))
}

func (t *twister) sample(in *py.Interp, a []py.Value) py.Value {
	if _, indexed := a[0].(py.Indexer); py.TypeOf(a[0]).Is(py.DictType) || !indexed && py.TypeOf(a[0]) == py.SetType {
		py.Raise(py.TypeError, "Population must be a sequence.  For dicts or sets, use sorted(d).")
	}
	n, k := in.Len(a[0]), py.ToInt(a[1])
	forbid(k < 0 || k > n, "Sample larger than population or is negative")
	in.SpendItems(k)
	result, poolLimit := make([]py.Value, k), 21
	if k > 5 {
		poolLimit += 1 << (2 * int(math.Ceil(math.Log2(float64(3*k))/2)))
	}
	if n <= poolLimit {
		pool := in.Collect(a[0])
		for i := range result {
			j := t.below(n - i)
			result[i], pool[j] = pool[j], pool[n-i-1]
		}
		return py.NewList(result)
	}
	for taken := map[int]bool{}; len(taken) < k; {
		if j := t.below(n); !taken[j] {
			result[len(taken)] = in.Item(a[0], j)
			taken[j] = true
		}
	}
	return py.NewList(result)
}

func (t *twister) choices(in *py.Interp, a []py.Value) py.Value {
	n, k, total := in.Len(a[0]), max(py.ToInt(a[2]), 0), 0.0
	in.SpendItems(k)
	draw := func() int { return int(t.float() * float64(n)) }
	if a[1] != nil {
		edges := floats(in, a[1])
		forbid(len(edges) != n, "The number of weights does not match the population")
		for i, weight := range edges {
			total += weight
			edges[i] = total
		}
		forbid(total <= 0, "Total of weights must be greater than zero")
		draw = func() int {
			x := t.float() * total
			return sort.Search(n-1, func(i int) bool { return x < edges[i] })
		}
	}
	result := make([]py.Value, k)
	for i := range result {
		result[i] = in.Item(a[0], draw())
	}
	return py.NewList(result)
}

func (t *twister) gauss() (z py.Value) {
	if z, t.spareGauss = t.spareGauss, nil; z == nil {
		angle := t.float() * (2 * math.Pi)
		radius := math.Sqrt(-2 * precise.Log(1-t.float()))
		z, t.spareGauss = precise.Cos(angle)*radius, precise.Sin(angle)*radius
	}
	return z
}

func (t *twister) normal() float64 {
	const reach = 1.7155277699214135 // of Kinderman and Monahan's method
	for {
		u, v := t.float(), 1-t.float()
		if z := reach * (u - 0.5) / v; z*z/4 <= -precise.Log(v) {
			return z
		}
	}
}

func scaled(in *py.Interp, offset, factor, x py.Value) py.Value {
	return in.Binary("+", offset, in.Binary("*", factor, x))
}

var draws = map[string]func(t *twister, in *py.Interp, a []py.Value) py.Value{
	"seed(a=None)": func(t *twister, in *py.Interp, a []py.Value) py.Value {
		in.Spend(100)
		t.seed(a[0])
		return nil
	},
	"random()": func(t *twister, _ *py.Interp, _ []py.Value) py.Value { return t.float() },
	"uniform(a, b)": func(t *twister, in *py.Interp, a []py.Value) py.Value {
		return scaled(in, a[0], in.Binary("-", a[1], a[0]), t.float())
	},
	"randint(a, b)": func(t *twister, in *py.Interp, a []py.Value) py.Value {
		return t.inRange(in, a[0], in.Binary("+", a[1], 1))
	},
	"randrange(*bounds)":           func(t *twister, in *py.Interp, a []py.Value) py.Value { return t.inRange(in, a[0].(py.Tuple)...) },
	"gauss(mu=0, sigma=1)":         func(t *twister, in *py.Interp, a []py.Value) py.Value { return scaled(in, a[0], a[1], t.gauss()) },
	"normalvariate(mu=0, sigma=1)": func(t *twister, in *py.Interp, a []py.Value) py.Value { return scaled(in, a[0], a[1], t.normal()) },
	"expovariate(lambd=1)": func(t *twister, in *py.Interp, a []py.Value) py.Value {
		return in.Binary("/", -precise.Log(1-t.float()), a[0])
	},
	"sample(population, k)":                     (*twister).sample,
	"choices(population, weights=None, *, k=1)": (*twister).choices,
	"choice(seq)": func(t *twister, in *py.Interp, a []py.Value) py.Value {
		if in.Len(a[0]) == 0 {
			py.Raise(py.IndexError, "Cannot choose from an empty sequence")
		}
		return in.Item(a[0], t.below(in.Len(a[0])))
	},
	"shuffle(x)": func(t *twister, in *py.Interp, a []py.Value) py.Value {
		list, ok := a[0].(*py.List)
		if !ok {
			py.Raise(py.TypeError, "'%s' object does not support item assignment", py.TypeName(a[0]))
		}
		in.Spend(len(list.Items))
		for i := len(list.Items) - 1; i > 0; i-- {
			j := t.below(i + 1)
			list.Items[i], list.Items[j] = list.Items[j], list.Items[i]
		}
		return nil
	},
}

// drawing declares the draws as functions on the twister that source gives.
func drawing(source func(*py.Interp) *twister) (list []py.Value) {
	for declaration, draw := range draws {
		list = append(list, py.Def(declaration, func(in *py.Interp, a []py.Value) py.Value { return draw(source(in), in, a) }))
	}
	return list
}

var randomModule = py.NewModule("random", nil, append(
	drawing(func(in *py.Interp) *twister {
		return py.State(in, (*twister)(nil), func() *twister { return new(twister).seed(nil) })
	}),
	py.Def("Random(x=None)", func(in *py.Interp, a []py.Value) py.Value {
		in.Spend(500)
		own := new(twister).seed(a[0])
		return py.NewModule("random.Random", nil, drawing(func(*py.Interp) *twister { return own })...)
	}),
)...)
