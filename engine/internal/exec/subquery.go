package exec

import (
	"math"
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/order"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// perParams calls run once for each distinct row of args, with the rows that
// have it. It returns the number of each row's run.
func (e *env) perParams(query *plan.Query, params []*plan.Expr, args []*table.Column, rows int, run func(inner *env, query *plan.Query, rows []int32) error) ([]int32, error) {
	sorted := order.Sort(e.pool, rows, order.Keys(args...)...)
	edges := sorted.Starts(order.Partition)
	for i := range len(edges) - 1 {
		if err := e.pool.Err(); err != nil {
			return nil, err
		}
		inner, alike := e.inner(), sorted.Rows[edges[i]:edges[i+1]]
		for j, param := range params {
			inner.params[param] = args[j].Repeat(int(alike[0]), 1)
		}
		if err := run(inner, query, alike); err != nil {
			return nil, err
		}
	}
	runOf, _ := sorted.Ranks()
	return runOf, nil
}

func (b *batch) subquery(expr *plan.Expr, args []*table.Column) (*table.Column, error) {
	sub := expr.Subquery
	var scalars []*table.Column
	holds, unknown := make([]bool, b.rows), table.NewBitmap(b.rows)
	runOf, err := b.perParams(sub.Query, sub.Params, args[:len(sub.Params)], b.rows, func(inner *env, query *plan.Query, rows []int32) error {
		rel, err := inner.rowsOf(query.Node)
		if err != nil {
			return err
		}
		if sub.Kind == syntax.Exists {
			for _, row := range rows {
				holds[row] = rel.rows > 0
			}
			return nil
		}
		values, err := inner.value(rel, query.Outputs[0])
		switch {
		case err != nil:
			return err
		case sub.Kind == syntax.Any:
			return b.compareWithAny(sub.Op, args[len(args)-1].Take(rows), values, rows, holds, unknown)
		case rel.rows > 1:
			return diag.Invalidf(expr.Span, "This subquery stands for one value, but it gives %d rows.", rel.rows).
				Hintf("Aggregate them, add LIMIT 1, or compare with IN.")
		}
		scalars = append(scalars, values.Repeat(rel.rows-1, 1))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if sub.Kind == syntax.Scalar {
		return table.Concat(scalars...).Take(runOf), nil
	}
	return table.New(expr.Type, holds, unknown), nil
}

// anyTests compare a value with the least and the greatest of a set.
var anyTests = map[string]func(value, least, greatest int64) bool{
	"<>": func(value, least, greatest int64) bool { return value != least || value != greatest },
	"<":  func(value, _, greatest int64) bool { return value < greatest },
	"<=": func(value, _, greatest int64) bool { return value <= greatest },
	">":  func(value, least, _ int64) bool { return value > least },
	">=": func(value, least, _ int64) bool { return value >= least },
}

// compareWithAny answers "left op ANY (set)" for some rows.
func (e *env) compareWithAny(op string, left, set *table.Column, rows []int32, holds []bool, unknown table.Bitmap) error {
	if set.Len() == 0 {
		return nil
	}
	both := table.Concat(left, set)
	if both.Type().IsTuple() && slices.ContainsFunc(both.Fields(), func(field *table.Column) bool { return field.Nulls() != nil }) {
		return diag.Unsupportedf(diag.Span{}, "IN on several columns when some are NULL")
	}
	ranks, distinct := order.Sort(e.pool, both.Len(), order.Key{Column: both}).Ranks()
	inSet, least, greatest := table.NewBitmap(distinct), int64(math.MaxInt64), int64(-1)
	for i, rank := range ranks[left.Len():] {
		if !set.IsNull(i) {
			inSet.Set(int(rank))
			least, greatest = min(least, int64(rank)), max(greatest, int64(rank))
		}
	}
	test, ok := anyTests[op]
	if !ok {
		test = func(value, _, _ int64) bool { return inSet.Has(int(value)) }
	}
	for i, row := range rows {
		holds[row] = greatest >= 0 && test(int64(ranks[i]), least, greatest)
		if left.IsNull(i) || !holds[row] && set.Nulls() != nil {
			unknown.Set(int(row))
		}
	}
	return nil
}

// index finds the rows of a filter's input by the values that its conditions
// equate with parameters, so that a correlated subquery reads only its own rows.
type index struct {
	probes []*plan.Expr
	rows   map[string][]int32
}

// narrow drops most of the rows that a correlated filter would refuse.
func (e *env) narrow(node *plan.Filter, input *relation) (*relation, error) {
	if e.varies(node.Input) {
		return input, nil
	}
	found, ok := e.indexes[node]
	if !ok {
		var err error
		if found, err = e.newIndex(node, input); err != nil {
			return nil, err
		}
		e.indexes[node] = found
	}
	if found.probes == nil {
		return input, nil
	}
	probes, err := each(found.probes, e.single)
	if err != nil {
		return nil, err
	}
	return input.take(found.rows[string(rowKey(nil, probes, 0))]), nil
}

func (e *env) newIndex(node *plan.Filter, input *relation) (*index, error) {
	found := &index{rows: map[string][]int32{}}
	var keys []*plan.Expr
	for _, condition := range node.Conditions {
		if condition.Op != plan.Apply || condition.Name != "=" {
			continue
		}
		key, probe := condition.Args[0], condition.Args[1]
		if key.Has(plan.HasParam) {
			key, probe = probe, key
		}
		if probe.Contents == plan.HasParam && !key.Has(plan.HasParam|plan.HasSubquery|plan.HasVolatile) && key.Type.Equal(probe.Type) {
			keys, found.probes = append(keys, key), append(found.probes, probe)
		}
	}
	values, err := e.top.values(input, keys)
	if err != nil || keys == nil {
		return found, err
	}
	sorted := order.Sort(e.pool, input.rows, order.Keys(values...)...)
	edges := sorted.Starts(order.Partition)
	for i := range len(edges) - 1 {
		alike := sorted.Rows[edges[i]:edges[i+1]]
		found.rows[string(rowKey(nil, values, int(alike[0])))] = alike
	}
	return found, e.pool.Err()
}
