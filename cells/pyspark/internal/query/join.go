package query

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/spark"
)

// The kinds of join, as SQL.
const (
	innerJoin = "JOIN"
	leftJoin  = "LEFT JOIN"
	rightJoin = "RIGHT JOIN"
	fullJoin  = "FULL JOIN"
	semiJoin  = "LEFT SEMI JOIN"
	antiJoin  = "LEFT ANTI JOIN"
)

var joinKinds = map[string]string{
	"inner": innerJoin, "cross": innerJoin, "outer": fullJoin, "full": fullJoin, "fullouter": fullJoin, "left": leftJoin, "leftouter": leftJoin,
	"right": rightJoin, "rightouter": rightJoin, "semi": semiJoin, "leftsemi": semiJoin, "anti": antiJoin, "leftanti": antiJoin,
}

func (env *Env) joinKind(how string) string {
	kind, ok := joinKinds[strings.ReplaceAll(strings.ToLower(how), "_", "")]
	if !ok {
		env.Fail(spark.Analysis.Errorf("UNSUPPORTED_JOIN_TYPE", "Unsupported join type '%s'.", how).Hintf("Write inner, left, right, full, semi, anti or cross."))
	}
	return kind
}

// apart is right with a copy in place of each column that left has too.
func (env *Env) apart(left, right *Frame) *Frame {
	columns := Map(right.Columns, func(c *Column) *Column {
		if left.find(c.id) == nil {
			return c
		}
		return newColumn(c.Field, &attr{twin: c.id, side: right}, c.qualifier)
	})
	if slices.Equal(columns, right.Columns) {
		return right
	}
	return env.add(Frame{step: project, items: right.Refs(), Columns: columns}, right)
}

// Join joins two frames on a condition, which may be nil.
func (env *Env) Join(left, right *Frame, on *Expr, how string) *Frame {
	kind := env.joinKind(how)
	right = env.apart(left, right)
	var keys []*Expr
	if on != nil {
		s := &scope{env: env, frame: &Frame{step: join, Columns: slices.Concat(left.Columns, right.Columns)}}
		keys = []*Expr{s.expr(env.acrossSides(on, left, right))}
		env.bind(s.frame, clauses{where: keys[0]})
	}
	padded := func(f *Frame, isPadded bool) []*Column {
		return Map(f.Columns, func(c *Column) *Column {
			return newColumn(spark.Field{Name: c.Name, Type: c.Type.OrNull(isPadded)}, c.id, c.qualifier)
		})
	}
	columns := padded(left, kind == rightJoin || kind == fullJoin)
	if kind != semiJoin && kind != antiJoin {
		columns = append(columns, padded(right, kind == leftJoin || kind == fullJoin)...)
	}
	return env.add(Frame{step: join, word: kind, keys: keys, Columns: columns}, left, right)
}

// acrossSides reads df.x == df.x as Spark does: as one side's x against the other's.
func (env *Env) acrossSides(e *Expr, left, right *Frame) *Expr {
	if (e.Func == "=" || e.Func == "<=>") && e.Args[0].Kind == Ref && e.Args[1].Kind == Ref && e.Args[0].column.id == e.Args[1].column.id {
		name := []string{e.Args[0].column.Name}
		a, _ := env.match(left, name)
		if b, _ := env.match(right, name); a != nil && b != nil {
			across := *e
			across.Args = []*Expr{a.ref, b.ref}
			return built(across)
		}
	}
	return e.mapArgs(func(arg *Expr) *Expr { return env.acrossSides(arg, left, right) })
}

// JoinUsing joins two frames on the columns of some names, which then come first, once each.
func (env *Env) JoinUsing(left, right *Frame, using []string, how string) *Frame {
	if len(using) == 0 {
		return env.Join(left, right, nil, how)
	}
	right = env.apart(left, right)
	key := func(f *Frame, side, name string) *Column {
		i := slices.IndexFunc(f.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
		if i < 0 {
			env.Fail(spark.Analysis.Errorf("UNRESOLVED_USING_COLUMN_FOR_JOIN", "USING column `%s` cannot be resolved on the %s side of the join. The %[2]s-side columns: [`%s`].",
				name, side, strings.Join(slices.Sorted(slices.Values(f.Names())), "`, `")).Hintf("To join columns of different names, give a condition: a.x == b.y."))
		}
		return f.Columns[i]
	}
	equalities := Map(using, func(name string) *Expr { return Equal(key(left, "left", name).ref, key(right, "right", name).ref) })
	joined := env.Join(left, right, All(equalities...), how)
	var keys []*Expr
	rest := joined.Refs()
	for _, equality := range equalities {
		a, b := equality.Args[0].column.id, equality.Args[1].column.id
		rest = slices.DeleteFunc(rest, func(e *Expr) bool { return e.column.id == a || e.column.id == b })
		kept := joined.find(pick(joined.word == rightJoin, b, a)).ref
		if joined.word == fullJoin {
			kept = Call("coalesce", kept, joined.find(b).ref).As(kept.column.Name)
		}
		keys = append(keys, kept)
	}
	f := env.Select(joined, append(keys, rest...))
	f.using = true
	return f
}

// Combine applies a set operation, such as UNION ALL, by position.
func (env *Env) Combine(left, right *Frame, operation string) *Frame {
	catalog := engine.Catalog{}
	for name, f := range map[string]*Frame{"first_side": left, "second_side": right} {
		fields := f.Fields()
		for i, unique := range uniqueNames(f.Names()) {
			fields[i].Name = unique
		}
		catalog = withStandIn(catalog, name, newColumns(fields))
	}
	columns := make([]*Column, len(left.Columns))
	for i, field := range env.prepare(catalog, "SELECT * FROM first_side "+operation+" SELECT * FROM second_side").Schema() {
		c := left.Columns[i]
		if strings.HasPrefix(operation, "EXCEPT") {
			field.Type.Nullable = c.Type.Nullable
		} else if strings.HasPrefix(operation, "INTERSECT") {
			field.Type.Nullable = c.Type.Nullable && right.Columns[i].Type.Nullable
		}
		columns[i] = newColumn(spark.Field{Name: c.Name, Type: field.Type}, c.id, c.qualifier)
	}
	return env.add(Frame{step: combine, word: operation, Columns: columns}, left, right)
}
