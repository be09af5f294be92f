package exec

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// stream computes some columns of one relation a piece at a time, on every core. What they are made from, such as gathered
// arguments, frames and window values, lives only as long as its piece, and so stays in the cache. A piece holds whole
// partitions, so a kernel's passes need not be parallel themselves unless a partition is huge.
type stream struct {
	env     *env
	rows    int
	window  *WindowRun             // whose calls are among the columns, if any are
	gathers map[*column]gathering  // with their sources computed
	reads   map[*CallRun][]*column // of plan.Call.Reads
}

// streams reports whether a relation is worth computing in pieces. Inside a subquery it may be read many times, so all is kept.
func (e *env) streams(rows int) bool { return e == e.top && rows > e.pool.Grain() }

// open does all that the pieces cannot do side by side.
func (e *env) open(rows int, columns []*column) (*stream, error) {
	s := &stream{env: e, rows: rows, gathers: map[*column]gathering{}, reads: map[*CallRun][]*column{}}
	opened := map[*column]bool{}
	var gathered []*column
	for todo := slices.Clone(columns); len(todo) > 0; todo = todo[1:] {
		c := todo[0].quickest()
		if opened[c] || c.value != nil {
			continue
		}
		var err error
		switch opened[c] = true; {
		case c.picks != nil:
			gathered = append(gathered, c)
		case c.derive != nil:
			todo = append(todo, c.from...)
		case c.call != nil && (s.window == nil || s.window == c.call.WindowRun):
			s.window, err = c.call.WindowRun, c.call.Sort()
			s.reads[c.call] = c.call.env.columns(c.call.rows, c.call.Call.Reads())
			todo = append(todo, s.reads[c.call]...)
		default:
			_, err = c.get()
		}
		if err != nil {
			return nil, err
		}
	}
	if err := e.settleSources(gathered); err != nil {
		return nil, err
	}
	for _, c := range gathered {
		var err error
		if s.gathers[c], err = c.gathering(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// settleSources computes what some columns are gathered from. Those that share their picks are of one relation, and share a pass.
func (e *env) settleSources(gathered []*column) error {
	var inOrder []*selection
	sources := map[*selection][]*column{}
	for _, c := range gathered {
		source, picks := c.source()
		if sources[picks] == nil {
			inOrder = append(inOrder, picks)
		}
		sources[picks] = append(sources[picks], source)
	}
	for _, picks := range inOrder {
		if err := e.settle(sources[picks]); err != nil {
			return err
		}
	}
	return nil
}

// settle computes and keeps some columns of one relation.
func (e *env) settle(columns []*column) error {
	var gathered, streamed []*column
	for _, c := range columns {
		switch c = c.quickest(); {
		case c.value != nil || slices.Contains(streamed, c):
		case c.picks != nil:
			gathered = append(gathered, c)
		case (c.derive != nil && c.from != nil || c.call != nil) && e.streams(c.rows):
			streamed = append(streamed, c)
		}
	}
	if err := e.settleSources(gathered); err != nil {
		return err
	}
	if _, err := each(gathered, (*column).get); err != nil {
		return err
	}
	if streamed != nil {
		values, err := e.inPieces(streamed)
		if err != nil {
			return err
		}
		for i, c := range streamed {
			c.value = values[i]
		}
	}
	_, err := each(columns, (*column).get)
	return err
}

// inPieces computes the whole of some columns.
func (e *env) inPieces(columns []*column) ([]*table.Column, error) {
	s, err := e.open(columns[0].rows, columns)
	if err != nil {
		return nil, err
	}
	return s.collect(s.pieces(), func(p *piece) ([]*table.Column, error) { return each(columns, p.get) })
}

func (s *stream) pieces() []par.Range {
	if s.window != nil {
		return s.window.sorted.Pieces()
	}
	return s.env.pool.Chunks(s.rows)
}

// collect joins end to end the columns that work gives for each of some ranges.
func (s *stream) collect(ranges []par.Range, work func(*piece) ([]*table.Column, error)) ([]*table.Column, error) {
	parts := make([][]*table.Column, len(ranges))
	err := s.env.pool.Try(ranges, func(i int, rows par.Range) (err error) {
		parts[i], err = work(&piece{stream: s, number: i, Range: rows, known: map[*column]*table.Column{}})
		return err
	})
	if err != nil {
		return nil, err
	}
	columns := make([]*table.Column, len(parts[0]))
	for i := range columns {
		ofColumn := make([]*table.Column, len(parts))
		for j, part := range parts {
			ofColumn[j], part[i] = part[i], nil // so that only one column at a time is held twice
		}
		if columns[i], err = joined(ofColumn); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// piece is some rows of a stream. It belongs to one goroutine.
type piece struct {
	par.Range
	stream *stream
	number int
	known  map[*column]*table.Column
	window *WindowRun // of these rows alone
}

func (p *piece) get(c *column) (value *table.Column, err error) {
	c = c.quickest()
	if value = p.known[c]; value != nil {
		return value, nil
	}
	switch {
	case c.value != nil:
		value = c.value.Slice(p.Lo, p.Hi)
	case c.picks != nil:
		value = p.stream.gathers[c].part(p.Lo, p.Hi)
	case c.call != nil:
		value, err = p.call(c.call)
	default:
		var from []*column
		if from, err = p.columns(c.from); err == nil {
			value, err = c.derive(p.Hi-p.Lo, from)
		}
	}
	p.known[c] = value
	return value, err
}

func (p *piece) columns(whole []*column) ([]*column, error) {
	return each(whole, func(c *column) (*column, error) {
		value, err := p.get(c)
		return &column{value: value}, err
	})
}

// relation is the piece's rows of some expressions that were opened over a relation.
func (p *piece) relation(exprs []*plan.Expr, whole []*column) (*relation, error) {
	rel := newRelation(p.Hi - p.Lo)
	columns, err := p.columns(whole)
	for i, c := range columns {
		rel.columns[exprs[i]] = c
	}
	rel.share = float64(rel.rows) / float64(max(p.stream.rows, 1))
	return rel, err
}

func (p *piece) call(whole *CallRun) (value *table.Column, err error) {
	if p.window == nil {
		p.window = &WindowRun{Spec: whole.Spec, env: whole.env}
		p.window.setSorted(whole.sorted.Part(p.Lo, p.Hi))
	}
	if p.window.rows, err = p.relation(whole.Call.Reads(), p.stream.reads[whole]); err != nil {
		return nil, err
	}
	return (&CallRun{WindowRun: p.window, Call: whole.Call}).atOnce()
}
