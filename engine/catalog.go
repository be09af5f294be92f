package engine

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/internal/bind"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Catalog is an immutable set of tables and views. The zero value is empty. Names ignore case.
type Catalog struct{ relations relations }

// relations is a catalog as the binder reads it, oldest first.
type relations []bind.Relation

func (rs relations) index(name string) int {
	return slices.IndexFunc(rs, func(r bind.Relation) bool { return bind.SameName(r.Name, name) })
}

func (rs relations) Relation(name string) (bind.Relation, bool) {
	if i := rs.index(name); i >= 0 {
		return rs[i], true
	}
	return bind.Relation{}, false
}

func (rs relations) Names() []string {
	names := make([]string, len(rs))
	for i, r := range rs {
		names[i] = r.Name
	}
	return names
}

func (c Catalog) put(r bind.Relation) Catalog {
	return Catalog{append(slices.Clip(c.Without(r.Name).relations), r)}
}

// With is the catalog with a table added or replaced.
func (c Catalog) With(name string, t *table.Table) Catalog {
	return c.put(bind.Relation{Name: name, Table: t})
}

// WithTypes is With for a table whose columns have Spark types, each of which the column must be stored as.
func (c Catalog) WithTypes(name string, t *table.Table, types []spark.Type) Catalog {
	return c.put(bind.Relation{Name: name, Table: t, Types: types})
}

// WithRows is the catalog with the rows of a table replaced. Its constraints and defaults stay.
func (c Catalog) WithRows(name string, t *table.Table) Catalog {
	i := c.relations.index(name)
	if i < 0 || c.relations[i].Table == nil || !slices.Equal(c.relations[i].Table.Names, t.Names) {
		return c.With(name, t)
	}
	changed := slices.Clone(c.relations)
	changed[i].Table = t
	return Catalog{changed}
}

// Without is the catalog with a table or a view removed.
func (c Catalog) Without(name string) Catalog {
	if i := c.relations.index(name); i >= 0 {
		return Catalog{slices.Delete(slices.Clone(c.relations), i, i+1)}
	}
	return c
}

// Entry is a table or a view.
type Entry struct {
	Name  string
	Table *table.Table // nil for a view
	SQL   string       // the CREATE statement of a view, or of a table that lists its columns; else empty
}

func entryOf(r bind.Relation) Entry {
	entry := Entry{Name: r.Name, Table: r.Table}
	switch {
	case r.Translation != "":
		entry.SQL = r.Translation
	case r.Define != nil:
		entry.SQL = r.Define.Span.Text(r.Source)
	case r.View != nil:
		entry.SQL = r.View.Span.Text(r.Source)
	}
	return entry
}

// Entries lists the catalog, oldest first.
func (c Catalog) Entries() []Entry {
	entries := make([]Entry, len(c.relations))
	for i, r := range c.relations {
		entries[i] = entryOf(r)
	}
	return entries
}

// Lookup finds a table or a view.
func (c Catalog) Lookup(name string) (Entry, bool) {
	r, ok := c.relations.Relation(name)
	return entryOf(r), ok
}

// ViewQuery gives the query of a view, and the options with which it was written.
func (c Catalog) ViewQuery(name string) (sql string, options Options) {
	view, _ := c.relations.Relation(name)
	if view.View == nil {
		return "", options
	}
	return view.View.Query.Span.Text(view.Source), Options{Dialect: view.Dialect, Spark: view.Session}
}
