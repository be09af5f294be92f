package query

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Select is the frame of some expressions. With an aggregate among them, it has one row.
func (env *Env) Select(f *Frame, items []*Expr) *Frame {
	s := &scope{env: env, frame: f}
	items = s.list(items)
	env.placeRows(s.frame, items)
	env.spellFields(s.frame, items)
	s.frame = env.bucketed(s.frame, items)
	has := traitsOf(items)
	if has&hasGenerator != 0 {
		if i := slices.IndexFunc(items, (*Expr).GivesColumns); i >= 0 {
			return env.generate(s.frame, items, i)
		}
	}
	if has&hasAggregate != 0 {
		return env.group(s.frame, nil, items, "")
	}
	isBound := func(e *Expr) bool { return has&hasLooseName != 0 || e.bare().Kind != Ref }
	var fields []spark.Field
	var bound []*Expr
	for _, e := range items {
		if isBound(e) {
			bound = append(bound, e)
		}
	}
	if len(bound) > 0 {
		fields = env.bindItems(s.frame, clauses{items: bound})
	}
	columns := Map(items, func(e *Expr) *Column {
		own := fields
		if isBound(e) {
			fields = fields[1:]
		}
		switch {
		case e.Kind == Ref:
			return e.column
		case isBound(e):
			return columnOf(e, own[0])
		}
		return columnOf(e, e.bare().column.Field)
	})
	return env.add(Frame{step: project, items: items, Columns: columns}, s.frame)
}

func (env *Env) bindItems(f *Frame, step clauses) []spark.Field {
	fields := env.bind(f, step)
	if len(fields) != len(step.items) {
		env.Fail(diag.Unsupportedf(diag.Span{}, "a function that gives several columns"))
	}
	return fields
}

func columnOf(e *Expr, field spark.Field) *Column {
	switch e.Kind {
	case Ref:
		return newColumn(spark.Field{Name: e.column.Name, Type: field.Type}, e.column.id, e.column.qualifier)
	case Alias:
		field.Name = e.Parts[0]
	}
	return newColumn(field, &attr{}, "")
}

// Describe gives the names and types of expressions on f.
func (env *Env) Describe(f *Frame, exprs ...*Expr) []spark.Field {
	return env.Select(f, exprs).Fields()
}

// WithColumns replaces the columns that have the aliases of some items, and adds the other items.
func (env *Env) WithColumns(f *Frame, added []*Expr) *Frame {
	if extended := env.extend(f, added); extended != nil {
		return extended
	}
	items, seen := f.Refs(), names{}
	for _, e := range added {
		name, isNew := e.Parts[0], true
		if seen.fresh(name) != name {
			env.Fail(spark.Analysis.Errorf("COLUMN_ALREADY_EXISTS", "The column `%s` already exists. Choose another name or rename the existing column.", strings.ToLower(name)))
		}
		for i, c := range f.Columns {
			if strings.EqualFold(c.Name, name) {
				items[i], isNew = e, false
			}
		}
		if isNew {
			items = append(items, e)
		}
	}
	return env.Select(f, items)
}

// Drop is f without the columns that some expressions name. Those that name none are ignored.
func (env *Env) Drop(f *Frame, dropped []*Expr) *Frame {
	items := f.Refs()
	for _, e := range dropped {
		c := e.column
		if e.Kind == Name {
			var fields []string
			if c, fields = env.match(f, e.Parts); len(fields) > 0 {
				continue
			}
		}
		items = slices.DeleteFunc(items, func(item *Expr) bool { return c != nil && item.column.id == c.id })
	}
	return env.Select(f, items)
}

// Unread gives the columns of f that none of some expressions read.
func (env *Env) Unread(f *Frame, exprs []*Expr) []*Expr {
	read := refsIn((&scope{env: env, frame: f}).list(exprs)...)
	return slices.DeleteFunc(f.Refs(), func(ref *Expr) bool { return read[ref.column.id] })
}

// Group is the frame of the keys and some aggregates. grouping is ROLLUP, CUBE or empty.
func (env *Env) Group(f *Frame, keys, aggregates []*Expr, grouping string) *Frame {
	s := &scope{env: env, frame: f}
	keys, aggregates = s.list(keys), s.list(aggregates)
	env.placeRows(s.frame, keys)
	env.placeRows(s.frame, aggregates)
	env.spellFields(s.frame, aggregates)
	s.frame = env.inSessions(env.bucketed(s.frame, keys), keys)
	for i, e := range aggregates {
		aggregates[i] = withKeys(e, keys)
	}
	items := slices.Concat(keys, aggregates)
	if len(keys) == 0 && traitsOf(items)&hasAggregate == 0 {
		// Without an aggregate, SQL would give a row for each row.
		counted := env.group(s.frame, nil, append(items, CountAll()), "")
		return env.Select(counted, counted.Refs()[:len(items)])
	}
	return env.group(s.frame, Map(keys, func(key *Expr) *Expr { return env.byPosition(key, items, "GROUP").bare() }), items, grouping)
}

// withKeys is e with the keys written out if it is grouping_id(), under the name that it had.
func withKeys(e *Expr, keys []*Expr) *Expr {
	if e.Kind == Alias {
		return e.mapArgs(func(call *Expr) *Expr { return withKeys(call, keys).bare() })
	}
	if e.Func == "grouping_id" && len(e.Args) == 0 && len(keys) > 0 {
		return Call(e.Func, Map(keys, (*Expr).bare)...).As("grouping_id()")
	}
	return e
}

// byPosition is the item that a key stands for if it is a whole number, even one made with lit; else the key.
func (env *Env) byPosition(key *Expr, items []*Expr, clause string) *Expr {
	n, ok := key.position()
	if !ok {
		return key
	}
	if n < 1 || n > len(items) {
		env.Fail(spark.Analysis.Errorf(clause+"_BY_POS_OUT_OF_RANGE", "%s BY position %d is not in select list (valid range is [1, %d]).", clause, n, len(items)).
			Hintf("Spark takes a whole number here for the position of a column."))
	}
	return items[n-1]
}

// CountAll is count(*).
func CountAll() *Expr { return Template("count", "count(*)") }

// CountsStar reports whether e has a CountAll in it. One that was read from SQL does not count, since Spark reads that as count(1).
func (e *Expr) CountsStar() bool {
	return e.Func == "count" && e.Parts[0] == "count(*)" && e.first != Atom || slices.ContainsFunc(e.Args, (*Expr).CountsStar)
}

func (env *Env) group(f *Frame, keys, items []*Expr, grouping string) *Frame {
	columns := make([]*Column, len(items))
	for i, field := range env.bindItems(f, clauses{items: items, keys: keys, grouping: grouping}) {
		columns[i] = columnOf(items[i], field)
	}
	return env.add(Frame{step: group, keys: keys, items: items, word: grouping, Columns: columns}, f)
}

// lend gives a grouped frame a column for each aggregate in e, and is e in terms of those columns.
func (s *scope) lend(e *Expr) *Expr {
	if s.frame.step != group || e.has&hasAggregate == 0 || e.Kind == Over {
		return e
	}
	if functionTraits[e.Func]&hasAggregate == 0 {
		return e.mapArgs(s.lend)
	}
	old := s.frame
	below := &scope{env: s.env, frame: old.inputs[0]}
	items := append(slices.Clip(old.items), below.expr(e))
	s.frame = s.env.group(below.frame, old.keys, items, old.word)
	copy(s.frame.Columns, old.Columns)
	return s.frame.Columns[len(old.Columns)].ref
}

// narrowed takes away the columns that a step has borrowed.
func (env *Env) narrowed(wide, like *Frame) *Frame {
	if len(wide.Columns) == len(like.Columns) {
		return wide
	}
	return env.Select(wide, like.Refs())
}

// Filter is the rows where a condition holds.
func (env *Env) Filter(f *Frame, condition *Expr) *Frame {
	s := &scope{env: env, frame: f, deep: true}
	condition = s.expr(s.lend(condition))
	env.bind(s.frame, clauses{where: condition})
	return env.narrowed(env.add(Frame{step: filter, keys: []*Expr{condition}, Columns: s.frame.Columns}, s.frame), f)
}

// Sort is f in order. There is one partition, so sorting within partitions differs only in the plan.
func (env *Env) Sort(f *Frame, keys []*Expr, withinPartitions bool) *Frame {
	s := &scope{env: env, frame: f, deep: true}
	keys = Map(keys, func(key *Expr) *Expr {
		key = asSortKey(key).mapArgs(func(value *Expr) *Expr { return env.byPosition(value, f.Refs(), "ORDER") })
		return s.sortKey(s.lend(env.beforeDoubled(f, key)))
	})
	keys = slices.DeleteFunc(keys, func(key *Expr) bool {
		value := key.Args[0].bare()
		return value.Kind == Form && value.Func == "" && len(value.Args) == 0 // a constant
	})
	if len(keys) == 0 {
		return f
	}
	if traitsOf(keys)&hasAggregate != 0 {
		env.Fail(spark.Analysis.Errorf("UNSUPPORTED_EXPR_FOR_OPERATOR", "A query operator contains one or more unsupported expressions.").
			Hintf("Give the aggregate a column of its own, and order by that."))
	}
	env.bind(s.frame, clauses{order: keys})
	return env.narrowed(env.add(Frame{step: sort, keys: keys, word: pick(withinPartitions, "within", ""), Columns: s.frame.Columns}, s.frame), f)
}

// beforeDoubled reads a name that a select has given to several columns as Spark's sort does: as the one column that had it before.
func (env *Env) beforeDoubled(f *Frame, e *Expr) *Expr {
	if e.Kind == Name && f.step == project && len(e.Parts) == 1 && len(refsIn(Map(f.namesakes(e.Parts[0]), (*Column).Ref)...)) > 1 {
		return env.Col(f.inputs[0], Quote(e.Parts[0])).Placed(e.At)
	}
	return e.mapArgs(func(arg *Expr) *Expr { return env.beforeDoubled(f, arg) })
}

// Called gives the columns that have a name, which is taken as it stands.
func (env *Env) Called(f *Frame, name string) []*Column {
	found := slices.DeleteFunc(slices.Clone(f.Columns), func(c *Column) bool { return !strings.EqualFold(c.Name, name) })
	if len(found) == 0 {
		env.Fail(spark.Analysis.Errorf("_LEGACY_ERROR_TEMP_1201", `Cannot resolve column name "%s" among (%s).`, name, strings.Join(f.Names(), ", ")).Suggest(name, f.Names()))
	}
	return found
}

// Dedupe is the first row for each value of some columns.
func (env *Env) Dedupe(f *Frame, keys []*Column) *Frame {
	deduped := env.add(Frame{step: dedupe, keys: Map(keys, (*Column).Ref), Columns: f.Columns}, f)
	for _, c := range f.Columns {
		if !slices.Contains(keys, c) && !IsFixedSize(c.Type) {
			// Spark cannot hold such a value in a hash table, so it sorts.
			return env.add(Frame{step: sort, keys: Map(deduped.keys, asSortKey), word: "implied", Columns: f.Columns}, deduped)
		}
	}
	return deduped
}

// IsFixedSize reports whether all values of a type take the same room.
func IsFixedSize(t spark.Type) bool { return t.IsAtomic() && t.Kind != table.Varchar }

// Only is e with each of its aggregates restricted to the rows where a condition holds.
func (e *Expr) Only(condition *Expr) *Expr {
	if functionTraits[e.Func]&hasAggregate == 0 {
		return e.mapArgs(func(arg *Expr) *Expr { return arg.Only(condition) })
	}
	filtered := *e
	last := len(e.Parts) - 1
	filtered.Parts = append(slices.Clone(e.Parts[:last]), e.Parts[last]+" FILTER (WHERE ", ")")
	filtered.Args = append(slices.Clip(e.Args), condition)
	return built(filtered)
}

// HasAggregate reports whether an aggregate is anywhere in e, and not over a window.
func (e *Expr) HasAggregate() bool { return e.has&hasAggregate != 0 }

// IsAggregate reports whether e is one call of an aggregate, with or without an alias.
func (e *Expr) IsAggregate() bool { return functionTraits[e.bare().Func]&hasAggregate != 0 }
