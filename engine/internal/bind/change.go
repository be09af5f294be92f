package bind

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Definition binds a CREATE TABLE that lists its columns, and gives its empty table. In Spark's dialect it gives Spark's types too.
func Definition(config Config, create *syntax.CreateTable) (_ *table.Table, types []spark.Type, err error) {
	defer diag.Catch(&err)
	b, empty := newBinder(config), &table.Table{}
	for _, column := range create.Columns {
		if indexOfName(empty.Names, column.Name.Text) >= 0 {
			fail(column.Name.Span, "The table has two columns named %s.", column.Name.Text)
		}
		var typ table.Type
		if b.isSpark() {
			types = append(types, must(spark.ParseType(column.Type.Name))(column.Type.Span))
			if typ = types[len(types)-1].Storage(); column.Default != nil || create.Constraints != nil {
				unsupported(create.Span, "defaults and constraints in Spark SQL")
			}
		} else {
			typ = must(fn.ResolveType(column.Type))(column.Type.Span)
		}
		empty.Names, empty.Columns = append(empty.Names, column.Name.Text), append(empty.Columns, table.Empty(typ))
		b.defaultOf(create, len(empty.Names)-1, typ)
	}
	b.rules(Relation{Name: create.Name.Text, Table: empty, Define: create, Source: config.Source}, empty)
	return empty, types, nil
}

// Stored gives the column names of a table or a view made from a query.
func Stored(query *plan.Query, create syntax.Create) ([]string, error) {
	if len(create.Aliases) > len(query.Names) {
		return nil, diag.Invalidf(create.Span, "The query has %s, but %d names are given.", plural(len(query.Names), "column"), len(create.Aliases))
	}
	return renamed(query.Names, create.Aliases), nil
}

func (b *binder) defaultOf(create *syntax.CreateTable, column int, typ table.Type) *plan.Expr {
	if create == nil || create.Columns[column].Default == nil {
		return b.null(typ, diag.Span{})
	}
	return b.cast(scope{binder: b}.withoutSubquery(create.Columns[column].Default), typ)
}

// withoutSubquery binds a default or a check.
func (s scope) withoutSubquery(e syntax.Expr) *plan.Expr {
	bound := s.in(constants).expr(e)
	if bound.Has(plan.HasSubquery) {
		fail(e.Pos(), "A DEFAULT or a CHECK cannot hold a subquery.")
	}
	return bound
}

// Insert binds an INSERT as a query that gives the new rows, in the table's own columns.
func Insert(config Config, insert *syntax.Insert) (_ *plan.Query, _ Facts, err error) {
	defer diag.Catch(&err)
	b := newBinder(config)
	target := b.relation(insert.Table, nil)
	if target.Table == nil {
		fail(insert.Table.Span, "%s is a view, and rows can be inserted only into a table.", target.Name)
	}
	stored := target.Table
	places := columnPlaces(stored, target.Name, insert.Columns)
	if insert.Columns == nil {
		places = mapped(table.Sequence[int32](len(stored.Names)), func(i int32) int { return int(i) })
	}
	checkWidth := func(given int) {
		if given != len(places) {
			diag.Bail(diag.Invalidf(insert.Query.Span, "Each row needs %s for %s, and has %d.", plural(len(places), "value"), target.Name, given).
				Hintf("Give one for each column, or list the columns to fill: INSERT INTO t (a, b) …."))
		}
	}
	fit := func(place int, value *plan.Expr) *plan.Expr {
		if value == nil {
			return b.defaultOf(target.Define, place, stored.Columns[place].Type())
		}
		if b.isSpark() {
			value, _ = b.sparkCast(value, "", spark.TypeOf(stored.Columns[place].Type()), insert.Span)
		}
		return b.typed(b.cast(value, stored.Columns[place].Type()))
	}
	var given *plan.Query
	q := insert.Query
	if list, ok := q.Body.(*syntax.Values); ok && q.With == nil && q.OrderBy == nil && q.Limit == nil && q.Offset == nil && !insert.ByName {
		checkWidth(len(list.Rows[0]))
		given = b.values(list, setting{}, func(column int, value *plan.Expr) *plan.Expr { return fit(places[column], value) })
	} else if given = b.query(q, setting{}); insert.ByName {
		places = columnPlaces(stored, target.Name, mapped(given.Names, func(name string) syntax.Name { return syntax.Name{Node: q.Node, Text: name} }))
	}
	checkWidth(len(given.Outputs))
	rows := &plan.Query{Node: given.Node, Names: stored.Names}
	for place := range stored.Names {
		var value *plan.Expr
		if i := slices.Index(places, place); i >= 0 {
			value = given.Outputs[i]
		}
		rows.Outputs = append(rows.Outputs, fit(place, value))
	}
	return rows, b.Facts, nil
}

func columnPlaces(stored *table.Table, tableName string, names []syntax.Name) (places []int) {
	for _, name := range names {
		place := indexOfName(stored.Names, name.Text)
		if place < 0 {
			diag.Bail(diag.Invalidf(name.Span, "%s has no column named %s.", tableName, name.Text).Suggest(name.Text, stored.Names))
		}
		if slices.Contains(places, place) {
			fail(name.Span, "The column %s is named twice.", name.Text)
		}
		places = append(places, place)
	}
	return places
}

// Rule is a constraint, as a query for the rows that break it.
type Rule struct {
	Broken *plan.Query
	Cause  string // what is wrong with such a row
}

// Rules binds the constraints of a table that holds its new rows already. The catalog has it as it was before them.
func Rules(config Config, target Relation, added *table.Table) (_ []Rule, err error) {
	defer diag.Catch(&err)
	config.Source = target.Source
	return newBinder(config).rules(target, added), nil
}

func (b *binder) rules(target Relation, added *table.Table) (rules []Rule) {
	if target.Define == nil {
		return nil
	}
	for _, constraint := range target.Define.Constraints {
		at := constraint.Span
		places := columnPlaces(added, target.Name, constraint.Columns)
		node, columns := named(scan(added, at), target.Name, syntax.Alias{}, at)
		keys := mapped(places, func(place int) *plan.Expr { return columns[place].expr })
		report := func(node plan.Node, shown []*plan.Expr, cause string) {
			names := mapped(shown, func(e *plan.Expr) string { return e.Name })
			rules = append(rules, Rule{&plan.Query{Node: node, Names: names, Outputs: shown}, cause})
		}
		if constraint.Kind == syntax.NotNull || constraint.Kind == syntax.PrimaryKey {
			for _, key := range keys {
				report(filtered(node, []*plan.Expr{b.operate("IS NULL", at, key)}), []*plan.Expr{key}, "leaves out a value that must not be NULL")
			}
		}
		switch constraint.Kind {
		case syntax.Unique, syntax.PrimaryKey:
			repeated, shown := b.repeatedKeys(target.Table, added, places, at)
			report(repeated, shown, "repeats a key that must be unique")
		case syntax.Check:
			holds := b.truth(scope{binder: b, fields: columns}.withoutSubquery(constraint.Check))
			report(filtered(node, []*plan.Expr{b.operate("NOT", at, holds)}), columns.exprs(), "breaks "+at.Text(b.Source))
		case syntax.ForeignKey:
			report(b.orphans(target, constraint, b.complete(node, keys, at), keys), keys, "refers to no row of "+constraint.References.Text)
		case syntax.NotNull:
		}
	}
	return rules
}

// complete keeps the rows in which no key is NULL.
func (b *binder) complete(node plan.Node, keys []*plan.Expr, at diag.Span) plan.Node {
	return filtered(node, mapped(keys, func(key *plan.Expr) *plan.Expr { return b.operate("IS NOT NULL", at, key) }))
}

func (b *binder) repeatedKeys(stored, added *table.Table, places []int, at diag.Span) (plan.Node, []*plan.Expr) {
	all := scan(stored, at)
	keys := mapped(places, func(place int) *plan.Expr { return all.Outputs[place] })
	count := b.function(syntax.Name{Text: "count"})
	bound, _ := b.settle(count, nil, nil, at)
	rows := &plan.Call{Out: newColumn(count.Name, bound.Result, at), Func: count, Kernel: bound.Framed}
	suspects := b.complete(all.Node, keys, at)
	if added.Len() == 1 { // only its own key can be repeated, and comparing is quicker than grouping
		suspects = filtered(all.Node, mapped(places, func(place int) *plan.Expr {
			return b.operate("=", at, all.Outputs[place], b.constant(added.Columns[place].Repeat(0, 1), false, at))
		}))
	}
	groups := &plan.Aggregate{Input: suspects, Keys: keys, Calls: []*plan.Call{rows}}
	return filtered(groups, []*plan.Expr{b.operate(">", at, rows.Out, b.constant(table.Value(bound.Result, int64(1)), false, at))}), keys
}

// orphans finds the rows whose foreign key is in no row of the table that it refers to.
func (b *binder) orphans(target Relation, constraint syntax.Constraint, rows plan.Node, keys []*plan.Expr) plan.Node {
	parent, referenced := target, constraint.Referenced
	if old, exists := b.Catalog.Relation(target.Name); !SameName(constraint.References.Text, target.Name) || exists && old.Define == target.Define {
		// A row cannot refer to one that the same statement adds.
		parent = b.relation(constraint.References, nil)
	}
	isKey := false
	if parent.Define != nil {
		for _, other := range parent.Define.Constraints {
			if other.Kind == syntax.PrimaryKey && referenced == nil {
				referenced = other.Columns
			}
			isKey = isKey || (other.Kind == syntax.PrimaryKey || other.Kind == syntax.Unique) &&
				slices.EqualFunc(other.Columns, referenced, func(a, b syntax.Name) bool { return SameName(a.Text, b.Text) })
		}
	}
	if !isKey || len(referenced) != len(keys) {
		fail(constraint.Span, "A foreign key must refer to a primary key or to unique columns of %s.", parent.Name)
	}
	parents := scan(parent.Table, constraint.Span)
	join := &plan.Join{Kind: syntax.AntiJoin, Left: rows, Right: parents.Node, RightColumns: parents.Outputs}
	for i, place := range columnPlaces(parent.Table, parent.Name, referenced) {
		if typ := parents.Outputs[place].Type; !typ.Equal(keys[i].Type) {
			fail(constraint.Span, "A foreign key must have the type of the column that it refers to, but %s is %s and not %s.", keys[i].Name, keys[i].Type, typ)
		}
		join.Conditions = append(join.Conditions, b.operate("=", constraint.Span, keys[i], parents.Outputs[place]))
	}
	return join
}
