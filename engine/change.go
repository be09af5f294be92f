package engine

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/bind"
	"github.com/windownotebook/window-notebook/engine/internal/exec"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// change is what a statement does to the catalog, given the rows of its query.
type change struct {
	target syntax.Name
	apply  func(run *exec.Run, rows *table.Table) (Catalog, error)
}

func (s *Statement) bind() (err error) {
	switch tree := s.tree.(type) {
	case *syntax.Query:
		s.query, s.facts, err = bind.Query(s.config, tree)
	case *syntax.CreateTable:
		err = s.create(tree.Create, bind.Relation{Define: tree})
	case *syntax.CreateView:
		err = s.create(tree.Create, bind.Relation{View: tree})
	case *syntax.Insert:
		s.change = change{tree.Table, s.insert}
		s.query, s.facts, err = bind.Insert(s.config, tree)
	case *syntax.Drop:
		err = s.drop(tree)
	}
	return err
}

// becomes makes the statement one that gives a known catalog.
func (s *Statement) becomes(catalog Catalog) {
	s.query, s.apply = nil, func(*exec.Run, *table.Table) (Catalog, error) { return catalog, nil }
}

var kindNames = map[bool]string{false: "table", true: "view"}

func (s *Statement) create(create syntax.Create, made bind.Relation) (err error) {
	s.target, made.Name, made.Source = create.Name, create.Name.Text, s.config.Source
	made.Dialect, made.Session = s.options.Dialect, s.options.Spark
	if old, exists := s.catalog.relations.Relation(made.Name); exists {
		if create.IfNotExists {
			s.becomes(s.catalog)
			return nil
		}
		if !create.OrReplace || (old.View == nil) != (made.View == nil) {
			return diag.Invalidf(create.Name.Span, "There is already a %s named %s.", kindNames[old.View != nil], old.Name).Coded("name-taken").
				Hintf("Drop it first, write CREATE OR REPLACE, or choose another name.")
		}
		if err := s.checkUnreferenced(create.Name); err != nil {
			return err
		}
	}
	if create.Query == nil {
		if made.Table, made.Types, err = bind.Definition(s.config, made.Define); made.Dialect == syntax.Spark {
			made.Define = nil // DuckDB gets a definition made from the columns
		}
		s.becomes(s.catalog.put(made))
		return err
	}
	if s.query, s.facts, err = bind.Query(s.config, create.Query); err != nil {
		return err
	}
	names, err := bind.Stored(s.query, create)
	s.apply = func(_ *exec.Run, rows *table.Table) (Catalog, error) {
		stored := bind.Relation{Name: made.Name, Table: &table.Table{Names: names, Columns: rows.Compact().Columns}}
		for _, field := range s.Schema() {
			if made.Dialect == syntax.Spark {
				stored.Types = append(stored.Types, field.Type.AllNullable())
			}
		}
		return s.catalog.put(stored), nil
	}
	if made.View != nil {
		if sql, lacks := s.Translation(); lacks != "" {
			// Whatever reads the view lacks the same, so DuckDB needs only its name.
			made.Translation = "CREATE VIEW " + syntax.QuoteName(made.Name) + " AS SELECT NULL"
		} else if made.Dialect == syntax.Spark {
			made.Translation = sql
		}
		s.becomes(s.catalog.put(made))
	}
	return err
}

func (s *Statement) drop(drop *syntax.Drop) error {
	s.target = drop.Name
	s.becomes(s.catalog.Without(drop.Name.Text))
	old, exists := s.catalog.relations.Relation(drop.Name.Text)
	switch {
	case !exists && !drop.IfExists:
		return diag.Invalidf(drop.Name.Span, "There is no %s named %s.", kindNames[drop.View], drop.Name.Text).Coded("unknown-table").
			Suggest(drop.Name.Text, s.catalog.relations.Names())
	case exists && drop.View != (old.View != nil) && s.options.Dialect == syntax.DuckDB:
		kind := kindNames[!drop.View]
		return diag.Invalidf(drop.Name.Span, "%s is a %s.", old.Name, kind).Hintf("Write DROP %s.", strings.ToUpper(kind))
	}
	return s.checkUnreferenced(drop.Name)
}

// checkUnreferenced refuses to remove a table that another's foreign key needs.
func (s *Statement) checkUnreferenced(name syntax.Name) error {
	refers := func(c syntax.Constraint) bool { return bind.SameName(c.References.Text, name.Text) }
	for _, other := range s.catalog.relations {
		if !bind.SameName(other.Name, name.Text) && other.Define != nil && slices.ContainsFunc(other.Define.Constraints, refers) {
			return diag.Invalidf(name.Span, "A foreign key of %s refers to %s.", other.Name, name.Text).Hintf("Drop %s first.", other.Name)
		}
	}
	return nil
}

func (s *Statement) insert(run *exec.Run, added *table.Table) (Catalog, error) {
	target, _ := s.catalog.relations.Relation(s.target.Text)
	if err := table.CheckRows(target.Table.Len() + added.Len()); err != nil {
		return Catalog{}, diag.At(s.target.Span, err)
	}
	added = added.Compact()
	grown := &table.Table{Names: target.Table.Names}
	for i, column := range target.Table.Columns {
		grown.Columns = append(grown.Columns, column.Extend(added.Columns[i]))
	}
	target.Table = grown
	rules, err := bind.Rules(s.config, target, added)
	for i := 0; i < len(rules) && err == nil; i++ {
		var broken *table.Table
		if broken, err = run.Table(rules[i].Broken); err == nil && broken.Len() > 0 {
			return Catalog{}, diag.Invalidf(s.target.Span, "A row for %s %s: %s.", target.Name, rules[i].Cause, describeRow(broken, 0)).Coded("constraint")
		}
	}
	// A constraint's own spans lie in the text of its CREATE TABLE.
	return s.catalog.WithRows(target.Name, grown), diag.Move(s.target.Span, err)
}

func describeRow(t *table.Table, row int) string {
	parts := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		parts[i] = t.Names[i] + " = " + column.String(row)
	}
	return strings.Join(parts, ", ")
}
