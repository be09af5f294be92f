package exec

import (
	"cmp"
	"slices"
	"sync"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/par"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/table"
)

// column gives the values of an expression over a relation, and keeps them there.
func (e *env) column(rel *relation, expr *plan.Expr) *column {
	if c, ok := rel.columns[expr]; ok {
		return c
	}
	inputs, from := rel.inputsOf(expr)
	shared := &constants{}
	c := derived(rel.rows, from, func(rows int, from []*column) (*table.Column, error) {
		if rows == 0 {
			return table.Empty(expr.Type), nil
		}
		if expr.Op == plan.Const {
			return expr.Value.Repeat(0, rows), nil
		}
		parts, err := inBatches(e, rows, inputs, from, shared, expr.Has(unsplit), func(b *batch, _ int) (*table.Column, error) { return b.eval(expr) })
		if err != nil {
			return nil, err
		}
		return table.Concat(parts...), nil
	})
	if expr.Op == plan.Apply && expr.Name == "CAST" && len(from) == 1 {
		c.casts, c.widens = expr.Args[0].Op == plan.Column && expr.Spark != nil, expr.Uncast() == inputs[0]
	}
	if expr.Has(unsplit) {
		c.derive = nil
	}
	// A relation may be shared by the runs of a subquery, whose parameters differ.
	if rel.owner == nil || rel.owner == e || !dependsOnEnv(expr) {
		rel.columns[expr] = c
	}
	return c
}

func (e *env) value(rel *relation, expr *plan.Expr) (*table.Column, error) {
	if expr == nil {
		return nil, nil
	}
	values, err := e.values(rel, []*plan.Expr{expr})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

func (e *env) values(rel *relation, exprs []*plan.Expr) ([]*table.Column, error) {
	// Where nothing streams, each is computed before the next is looked at, which can then use it.
	columns, err := each(exprs, func(expr *plan.Expr) (c *column, err error) {
		if c = e.column(rel, expr); expr.Has(unsplit) || !e.streams(rel.rows) && c.picks == nil {
			_, err = c.get()
		}
		return c, err
	})
	if err == nil {
		err = e.settle(columns)
	}
	if err != nil {
		return nil, err
	}
	return each(columns, (*column).get)
}

func (e *env) columns(rel *relation, exprs []*plan.Expr) []*column {
	columns := make([]*column, len(exprs))
	for i, expr := range exprs {
		columns[i] = e.column(rel, expr)
	}
	return columns
}

// single computes an expression that reads no columns.
func (e *env) single(expr *plan.Expr) (*table.Column, error) {
	if expr != nil && expr.Op == plan.Const {
		return expr.Value, nil
	}
	return e.value(newRelation(1), expr)
}

func each[T, U any](items []T, convert func(T) (U, error)) ([]U, error) {
	out := make([]U, len(items))
	for i, item := range items {
		var err error
		if out[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// inputsOf finds the largest parts of some expressions that the relation holds.
func (r *relation) inputsOf(exprs ...*plan.Expr) (inputs []*plan.Expr, columns []*column) {
	plan.Visit(exprs, func(part *plan.Expr) bool {
		// A part that is not computed yet may be one that a CASE guards.
		c, held := r.columns[part]
		if held = held && part.Op != plan.Const && (part.Op == plan.Column || c.isSettled()); held {
			inputs, columns = append(inputs, part), append(columns, c)
		}
		return !held
	})
	return inputs, columns
}

// isSettled reports whether reading the column evaluates no expression anew.
func (c *column) isSettled() bool {
	for c.value == nil && c.picks != nil {
		c = c.from[0]
	}
	return c.value != nil
}

const unsplit = plan.HasSubquery | plan.HasVolatile

// inBatches runs work on all cores, over pieces of the rows that fit the cache.
// Subqueries use the Run and a seeded series counts the rows, so they take all the rows at once, on one goroutine.
func inBatches[T any](e *env, rows int, inputs []*plan.Expr, from []*column, shared *constants, atOnce bool, work func(b *batch, first int) (T, error)) ([]T, error) {
	values, err := each(from, (*column).get)
	if err != nil {
		return nil, err
	}
	pieces := e.pool.Chunks(rows)
	if rows > 0 && (atOnce || rows < 2*e.pool.Grain()) {
		pieces = []par.Range{{Hi: rows}}
	}
	results := make([]T, len(pieces))
	return results, e.pool.Try(pieces, func(i int, piece par.Range) (err error) {
		b := &batch{env: e, constants: shared, rows: piece.Hi - piece.Lo, known: make(map[*plan.Expr]*table.Column, len(inputs))}
		for j, input := range inputs {
			b.known[input] = values[j].Slice(piece.Lo, piece.Hi)
		}
		results[i], err = work(b, piece.Lo)
		return err
	})
}

// batch is at least one row, with the values computed for them so far.
type batch struct {
	*env
	constants *constants
	rows      int
	known     map[*plan.Expr]*table.Column
	parent    *batch  // if set, this batch is some of the parent's rows:
	picks     []int32 // these
	// variables are those that a lambda sets for these rows. The parent's values that read them are another lambda's.
	variables []*plan.Expr
}

// constants maps a value to a column of it, which the batches of one expression share.
type constants = sync.Map

func (b *batch) repeated(value *table.Column) *table.Column {
	if grain := b.pool.Grain(); b.rows < grain/64 || b.rows > 2*grain {
		return value.Repeat(0, b.rows)
	}
	if known, ok := b.constants.Load(value); ok && known.(*table.Column).Len() >= b.rows {
		return known.(*table.Column).Slice(0, b.rows)
	}
	column := value.Repeat(0, b.rows)
	b.constants.Store(value, column)
	return column
}

// only is the batch of some rows, in order.
func (b *batch) only(rows []int32) *batch {
	if len(rows) == b.rows {
		return b
	}
	return &batch{env: b.env, constants: b.constants, rows: len(rows), known: map[*plan.Expr]*table.Column{}, parent: b, picks: rows}
}

func (b *batch) lookUp(expr *plan.Expr) *table.Column {
	value := b.known[expr]
	if value == nil && b.parent != nil && !slices.ContainsFunc(expr.Free, b.sets) {
		if value = b.parent.lookUp(expr); value != nil {
			value = value.Take(b.picks)
			b.known[expr] = value
		}
	}
	return value
}

func (b *batch) eval(expr *plan.Expr) (*table.Column, error) {
	if expr.Op == plan.Const {
		return b.repeated(expr.Value), nil
	}
	if value := b.lookUp(expr); value != nil {
		return value, nil
	}
	value, err := b.compute(expr)
	if err != nil {
		return nil, diag.At(expr.Span, err)
	}
	b.known[expr] = value
	return value, nil
}

func (b *batch) compute(expr *plan.Expr) (*table.Column, error) {
	switch expr.Op {
	case plan.Param:
		e := b.env
		for e.params[expr] == nil {
			e = e.outer
		}
		return e.params[expr].Repeat(0, b.rows), nil
	case plan.Case:
		return b.branch(expr, len(expr.Args)/2, func(open *batch, i int) (taken table.Bitmap, value *plan.Expr, err error) {
			holds, err := open.eval(expr.Args[2*i])
			if err != nil {
				return nil, nil, err
			}
			return trueRows(holds), expr.Args[2*i+1], nil
		})
	case plan.Coalesce:
		return b.branch(expr, len(expr.Args)-1, func(open *batch, i int) (taken table.Bitmap, value *plan.Expr, err error) {
			candidate, err := open.eval(expr.Args[i])
			if err != nil {
				return nil, nil, err
			}
			return candidate.Nulls().Not(open.rows), expr.Args[i], nil
		})
	case plan.Transform, plan.Select:
		return b.eachItem(expr)
	case plan.Reduce:
		return b.reduce(expr)
	default:
	}
	args, err := each(expr.Args, b.eval)
	if err != nil {
		return b.shortCircuit(expr, err)
	}
	switch expr.Op {
	case plan.Nested:
		return b.subquery(expr, args)
	case plan.Among:
		answers := newAnswers(b.rows)
		b.compareWithAny("=", args[0], expr.Set, span(0, b.rows), answers)
		return answers.column(), nil
	default:
		return expr.Kernel(b.rows, args)
	}
}

// shortCircuit tries a failed AND or OR again, with its right side computed only
// where its left side leaves the answer open.
func (b *batch) shortCircuit(expr *plan.Expr, failure error) (*table.Column, error) {
	if expr.Name != "AND" && expr.Name != "OR" || len(expr.Args) != 2 || b.known[expr.Args[0]] == nil {
		return nil, failure
	}
	left := b.known[expr.Args[0]]
	open, sources := []int32{}, make([]int32, b.rows)
	for row, value := range left.Bools() {
		if sources[row] = -1; left.IsNull(row) || value == (expr.Name == "AND") {
			sources[row], open = int32(len(open)), append(open, int32(row))
		}
	}
	if len(open) == 0 {
		return left, nil
	}
	if len(open) == b.rows {
		return nil, failure
	}
	right, err := b.only(open).eval(expr.Args[1])
	if err != nil {
		return nil, err
	}
	return expr.Kernel(b.rows, []*table.Column{left, right.Take(sources)})
}

// branch gives each row the value of the first of some tests that takes it, or
// else the expression's last argument. A value is computed only for its own rows.
func (b *batch) branch(expr *plan.Expr, tests int, test func(open *batch, i int) (table.Bitmap, *plan.Expr, error)) (*table.Column, error) {
	var (
		parts []table.Part
		open  = b
		rows  []int32 // of b, that open holds, unless it is b
	)
	inBatch := func(picks []int32) []int32 {
		if open == b {
			return picks
		}
		return pick(rows, picks)
	}
	for i := 0; ; i++ {
		taken, value := table.Bitmap(nil).Not(open.rows), expr.Args[len(expr.Args)-1]
		if i < tests {
			var err error
			if taken, value, err = test(open, i); err != nil {
				return nil, err
			}
		}
		switch taken.Count() {
		case 0:
			continue
		case b.rows:
			return b.eval(value)
		}
		picks := taken.Rows()
		part := table.Part{Values: cmp.Or(value.Value, b.known[value]), Rows: inBatch(picks)}
		if part.Values == nil {
			var err error
			if part.Values, err = open.only(picks).eval(value); err != nil {
				return nil, err
			}
		}
		if parts = append(parts, part); len(picks) == open.rows {
			return table.Interleave(b.rows, parts), nil
		}
		rest := taken.Not(open.rows).Rows()
		rows = inBatch(rest)
		open = open.only(rest)
	}
}

// trueRows marks the rows that are neither false nor NULL.
func trueRows(conditions *table.Column) table.Bitmap {
	values, nulls := conditions.Bools(), conditions.Nulls()
	marks := table.NewBitmap(len(values))
	for i := range marks {
		var block [64]bool
		copy(block[:], values[i*64:])
		if marks[i] = table.Pack(&block); nulls != nil {
			marks[i] &^= nulls[i]
		}
	}
	return marks
}
