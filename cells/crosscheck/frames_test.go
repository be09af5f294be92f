package crosscheck

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/windownotebook/window-notebook/engine/table"
)

type sortKey struct {
	*column
	direction, nulls string // as written
}

func (k sortKey) compare(a, b value) int {
	if a == nil || b == nil {
		return order(a, b) * (1 - 2*oneIf(k.nulls == " NULLS FIRST"))
	}
	return order(a, b) * k.sign()
}

func (k sortKey) sign() int { return 1 - 2*oneIf(k.direction == " DESC") }

type ordering []sortKey

func (o ordering) compare(a, b int) int {
	for _, key := range o {
		if c := key.compare(key.values[a], key.values[b]); c != 0 {
			return c
		}
	}
	return 0
}

func (o ordering) sorted(rows []int) []int {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, o.compare)
	return rows
}

func ascending(columns []*column) ordering {
	return mapped(columns, func(c *column) sortKey { return sortKey{column: c} })
}

// groups gathers the rows that are equal in all the keys.
func groups(rows int, keys []*column) (all [][]int) {
	by := ascending(keys)
	for row := range rows {
		at := slices.IndexFunc(all, func(group []int) bool { return by.compare(group[0], row) == 0 })
		if at < 0 {
			at, all = len(all), append(all, nil)
		}
		all[at] = append(all[at], row)
	}
	return all
}

// offset is how far a bound lies from the current row: (units + months + micros), times perRow if that is set.
type offset struct {
	sql            string
	units          float64
	months, micros int64
	perRow         *column
}

// bound is an end of a frame. side is -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING; no offset means UNBOUNDED.
type bound struct {
	side   int
	offset *offset
}

type frame struct {
	unit       string
	start, end bound
	exclude    string
}

type window struct {
	partition []*column
	order     ordering
	frame     *frame // nil if none is written
}

// overflow is what brute force panics with where SQL must fail.
type overflow struct{}

// place is one row in its sorted partition.
type place struct {
	*window
	rows, group []int // the partition in order, and the number of each position's peer group
	at          int
}

func (p place) row() int { return p.rows[p.at] }

func (w *window) eachPlace(rows int, visit func(place)) {
	for _, members := range groups(rows, w.partition) {
		p := place{window: w, rows: w.order.sorted(members), group: make([]int, len(members))}
		for at := 1; at < len(members); at++ {
			p.group[at] = p.group[at-1] + oneIf(w.order.compare(p.rows[at-1], p.rows[at]) != 0)
		}
		for p.at = range members {
			visit(p)
		}
	}
}

// framed asks of each row of the partition whether it is in the frame.
func (p place) framed() (rows []int) {
	f := cmp.Or(p.frame, &frame{unit: "RANGE", start: bound{side: -1}})
	fromStart, fromEnd := p.against(f.unit, f.start), p.against(f.unit, f.end)
	for at, row := range p.rows {
		self, peer := at == p.at, p.group[at] == p.group[p.at]
		excluded := f.exclude == "CURRENT ROW" && self || f.exclude == "GROUP" && peer || f.exclude == "TIES" && peer && !self
		if !excluded && fromStart(at) >= 0 && fromEnd(at) <= 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// against tells whether a position lies before a bound, on it or after it.
func (p place) against(unit string, b bound) func(at int) int {
	var by offset
	times := int64(b.side)
	if b.offset != nil {
		if by = *b.offset; by.perRow != nil {
			times *= by.perRow.values[p.row()].(*big.Int).Int64()
		}
	}
	steps := int(times) * int(by.units)
	switch {
	case b.offset == nil && b.side != 0:
		return func(int) int { return -b.side }
	case unit == "ROWS":
		return func(at int) int { return at - p.at - steps }
	case unit == "GROUPS" || b.side == 0:
		return func(at int) int { return p.group[at] - p.group[p.at] - steps }
	}
	key := p.order[0]
	target := by.move(key.typ, key.values[p.row()], times*int64(key.sign()))
	return func(at int) int { return key.compare(instant(key.typ, key.values[p.rows[at]]), target) }
}

// instant turns a date into microseconds, and leaves all else.
func instant(typ table.Type, v value) value {
	if v == nil || typ.Kind != table.Date {
		return v
	}
	days := v.(*big.Int).Int64()
	if days == math.MaxInt32 || days == -math.MaxInt32 {
		return whole(days / math.MaxInt32 * math.MaxInt64)
	}
	return whole(days * microsPerDay)
}

var integerBits = map[table.Kind]int{table.Integer: 31, table.BigInt: 63, table.HugeInt: 127}

func (o offset) move(typ table.Type, key value, times int64) value {
	switch {
	case key == nil:
		return nil
	case typ.IsFloat():
		return key.(float64) + o.units*float64(times)
	case typ.IsExact():
		moved := new(big.Int).Add(key.(*big.Int), whole(int64(o.units*math.Pow10(typ.Scale))*times))
		if bits, limited := integerBits[typ.Kind]; limited && moved.BitLen() > bits && new(big.Int).Not(moved).BitLen() > bits {
			panic(overflow{})
		}
		return moved
	}
	micros := instant(typ, key).(*big.Int).Int64()
	switch {
	case micros == math.MaxInt64 || micros == -math.MaxInt64:
		return whole(micros)
	case typ.Kind == table.Interval:
		micros += o.months * times * microsPerMonth
	default:
		// A day that the month lacks becomes its last.
		from := time.UnixMicro(micros).UTC()
		to := from.AddDate(0, int(o.months*times), 0)
		if to.Day() != from.Day() {
			to = to.AddDate(0, 0, -to.Day())
		}
		micros = to.UnixMicro()
	}
	return whole(micros + (o.micros+int64(o.units)*microsPerDay)*times)
}
