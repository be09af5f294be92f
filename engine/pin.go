package engine

import "github.com/windownotebook/window-notebook/engine/syntax"

// Pinning is a statement with its open orders pinned.
type Pinning struct {
	Open      bool       // the statement leaves some order open, so ties could explain a difference
	Obstacle  string     // if not empty, why some open order cannot be pinned, as a sentence
	Loose     string     // if not empty, why SQL still leaves an order open, so that only agreement proves anything
	SQL       string     // the statement with tie-breaks spliced in, for DuckDB
	Statement *Statement // the same tie-breaks, for this one
}

// Pin breaks every tie that the statement leaves open by the remaining columns.
// It never extends an order that defines peers, which would change rank and RANGE.
func (s *Statement) Pin() Pinning {
	pinning := s.pinning()
	if s.options.Dialect == syntax.Spark && pinning.Open && pinning.Obstacle == "" {
		edited, err := s.variant(pinning.SQL, true)
		if err != nil {
			return Pinning{Open: true, Obstacle: err.Error()}
		}
		pinning.SQL, _ = edited.Translation()
	}
	return pinning
}

// PinForSpark is Pin for real Spark: its SQL stays in the statement's own dialect, and avoids what Spark lacks.
func (s *Statement) PinForSpark() Pinning {
	portable := *s
	portable.config.PinForSpark = true
	return portable.pinning()
}

func (s *Statement) pinning() Pinning {
	pinned, err := s.pinned(syntax.Ascending)
	if err != nil {
		return Pinning{Open: true, Obstacle: err.Error()}
	}
	pins := pinned.facts.Pins
	return Pinning{Open: pins.Open, Obstacle: pins.Obstacle, Loose: pins.Loose, SQL: pins.Apply(s.config.Source, s.tree.Pos()), Statement: pinned}
}

func (s *Statement) pinned(direction syntax.Direction) (*Statement, error) {
	pinned := *s
	pinned.config.Pin = direction
	return &pinned, pinned.bind()
}

// TiesRemain reports, of the result of a pinned statement, whether rows that are alike in every column
// left an order open that could still change the result.
func (r *Result) TiesRemain() bool { return r.run != nil && r.run.TiesRemain }
