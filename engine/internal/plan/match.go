package plan

import "slices"

// Side says which inputs of a join an expression reads.
type Side uint8

// The sides. An expression that reads neither is 0.
const (
	LeftSide Side = 1 << iota
	RightSide
)

// SideOf finds the inputs that an expression reads.
func (n *Join) SideOf(e *Expr) (side Side) {
	Visit([]*Expr{e}, func(part *Expr) bool {
		if part.Op == Column && slices.Contains(n.RightColumns, part) {
			side |= RightSide
		} else if part.Op == Column {
			side |= LeftSide
		}
		return true
	})
	return side
}

// ParamSide sees a correlated filter as a join of its parameters, on the left, with its input.
func ParamSide(e *Expr) (side Side) {
	if e.Has(HasParam | HasSubquery) {
		side |= LeftSide
	}
	if e.Has(HasColumn) {
		side |= RightSide
	}
	return side
}

// IsEquality reports whether a condition holds only where its two arguments sort as equal.
func (e *Expr) IsEquality() bool {
	return e.Op == Apply && (e.Name == "=" || e.Name == "IS NOT DISTINCT FROM") && !e.Has(HasVolatile) && e.Args[0].Type.Equal(e.Args[1].Type)
}

// Match is what the conditions of a join say about where a left row's partners lie among the right rows.
type Match struct {
	Probes, Keys []*Expr // the left and the right side of each equality
	NullsMatch   []bool  // for each equality
	Bands        []Band  // at most a lower and an upper one, of the same Key
	Rest         []*Expr // all the conditions but the equalities
}

// Band bounds a value of the right rows by a value of the left row.
type Band struct {
	Key, Edge     *Expr
	Upper, Strict bool
}

// NewMatch reads conditions.
func NewMatch(conditions []*Expr, sideOf func(*Expr) Side) *Match {
	m := &Match{}
	var bands []Band
	for _, condition := range conditions {
		if condition.IsEquality() {
			probe, key := condition.Args[0], condition.Args[1]
			if sideOf(probe) == RightSide {
				probe, key = key, probe
			}
			if sideOf(probe) == LeftSide && sideOf(key) == RightSide {
				m.Probes, m.Keys, m.NullsMatch = append(m.Probes, probe), append(m.Keys, key), append(m.NullsMatch, condition.Name != "=")
				continue
			}
		}
		m.Rest = append(m.Rest, condition)
		for _, band := range bandsOf(condition) {
			if sideOf(band.Key) == LeftSide {
				band = Band{Key: band.Edge, Edge: band.Key, Upper: !band.Upper, Strict: band.Strict}
			}
			if sideOf(band.Key) == RightSide && sideOf(band.Edge) == LeftSide && band.Key.Type.Equal(band.Edge.Type) && band.Key.Type.Fields == nil {
				bands = append(bands, band)
			}
		}
	}
	m.Bands = bands[:min(len(bands), 1)]
	for _, band := range bands {
		if i := slices.IndexFunc(bands, func(other Band) bool { return other.Key == band.Key && other.Upper != band.Upper }); i >= 0 {
			m.Bands = []Band{band, bands[i]}
			break
		}
	}
	return m
}

// Uncast is the expression without any casts from one type of integer to another.
func (e *Expr) Uncast() *Expr {
	for e.Op == Apply && e.Name == "CAST" && e.Type.IsInteger() && e.Args[0].Type.IsInteger() {
		e = e.Args[0]
	}
	return e
}

// Ceiling reads a condition that holds only where an integer is at most some constant. Otherwise the integer is nil.
func (e *Expr) Ceiling() (integer *Expr, most int64) {
	bands := bandsOf(e)
	if e.IsEquality() {
		bands = []Band{{Key: e.Args[0], Edge: e.Args[1], Upper: e.Args[1].Op == Const}}
	}
	for _, band := range bands {
		if !band.Upper {
			band.Key, band.Edge = band.Edge, band.Key
		}
		if edge := band.Edge.Value; band.Edge.Op == Const && edge.Type().IsInteger() && !edge.IsWide() && !edge.IsNull(0) {
			return band.Key.Uncast(), edge.Ints()[0]
		}
	}
	return nil, 0
}

func bandsOf(condition *Expr) []Band {
	if condition.Op != Apply || condition.Has(HasVolatile) {
		return nil
	}
	switch name, args := condition.Name, condition.Args; name {
	case "<", "<=", ">", ">=":
		return []Band{{Key: args[0], Edge: args[1], Upper: name[0] == '<', Strict: len(name) == 1}}
	case "BETWEEN":
		return []Band{{Key: args[0], Edge: args[1]}, {Key: args[0], Edge: args[2], Upper: true}}
	}
	return nil
}
