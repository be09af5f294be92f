package translate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// frame is a DataFrame.
type frame struct {
	code    string
	columns []*column
	open    []*column // one for each table whose columns are not known, with no name
	spare   []string  // columns of the DataFrame that the SQL does not have
	joined  bool

	names      map[string]int // how many columns are held under each name; see count
	subqueries map[*syntax.Subquery]value
}

// column is a column under its name in SQL, and that which the DataFrame holds it under.
type column struct {
	facts
	table, name string
	alias       *alias
	held        string
	merged      bool // by USING: it is reached only with its table's name
}

func (f *frame) then(method string, args ...string) {
	f.code += "." + method + "(" + list(args...) + ")"
}

// count gives the number of columns that the DataFrame is known to hold under a name.
func (f *frame) count(name string) int {
	if f.names == nil {
		f.names = map[string]int{}
		for _, c := range f.columns {
			if !c.merged {
				f.names[fold(c.held)]++
			}
		}
		for _, spare := range f.spare {
			f.names[fold(spare)]++
		}
	}
	return f.names[fold(name)]
}

// reserve finds a name that no column has, by numbering as DuckDB does: x, x_1, x_2.
func (f *frame) reserve(base string) string {
	name := base
	for n := 1; f.count(name) > 0; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	f.names[fold(name)]++
	return name
}

func (f *frame) add(name string, known facts) *column {
	c := &column{facts: known, name: name, held: f.reserve(name)}
	f.columns = append(f.columns, c)
	return c
}

// addSpare makes room for a column that is dropped later. Beside columns that are not known, its name is an unlikely one.
func (f *frame) addSpare(name string, known facts) *column {
	if f.open != nil {
		name = "_" + name
	}
	c := &column{facts: known, held: f.reserve(name)}
	f.spare = append(f.spare, c.held)
	return c
}

// reference writes a name so that F.col takes it whole.
func reference(name string) string {
	if name == "*" || name == "" || strings.ContainsAny(name, ".`") {
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return name
}

func (c *column) value(qualified bool) value {
	name, text := reference(c.held), syntax.Spark.Identifier(c.held)
	if qualified && c.alias != nil {
		c.alias.used, name, text = true, reference(c.alias.name)+"."+name, syntax.Spark.Identifier(c.alias.name)+"."+text
	}
	return value{facts: c.facts, code: "F.col(" + quote(name) + ")", name: quote(name), spark: text}
}

// as writes a value as an output of this name.
func (v value) as(name string) string {
	if bare := quote(reference(name)); v.name == bare || !strings.Contains(v.name, "`") && strings.HasSuffix(v.name, "."+bare[1:]) {
		return v.name
	}
	return v.method("alias", quote(name)).code
}

// rename gives the first columns new names.
func (f frame) rename(names []syntax.Name) frame {
	if names == nil {
		return f
	}
	if f.open != nil {
		needTables(names[0].Span, "a list of column names")
	}
	out, changed := frame{code: f.code}, false
	for i, c := range f.columns {
		name := c.held
		if i < len(names) {
			name = names[i].Text
		}
		changed = out.add(name, c.facts).held != c.held || changed
	}
	if changed {
		out.then("toDF", mapped(out.columns, func(c *column) string { return quote(c.held) })...)
	}
	return out
}

// find looks up a column among those that are known.
func (f *frame) find(tableName, name string, at diag.Span) (found *column) {
	for _, c := range f.columns {
		if strings.EqualFold(c.name, name) && (tableName == "" && !c.merged || tableName != "" && strings.EqualFold(c.table, tableName)) {
			if found != nil {
				diag.Bail(diag.Invalidf(at, "More than one table has a column named %s.", name))
			}
			found = c
		}
	}
	return found
}

// guess takes a name for a column of a table whose columns are not known.
func (f *frame) guess(tableName, name string) *column {
	i := slices.IndexFunc(f.open, func(c *column) bool { return tableName == "" || strings.EqualFold(c.table, tableName) })
	if i < 0 {
		return nil
	}
	c := &column{name: name, held: name}
	if tableName != "" {
		c.alias = f.open[i].alias
	}
	return c
}

func (f *frame) hasTable(name string) bool {
	return slices.ContainsFunc(slices.Concat(f.columns, f.open), func(c *column) bool { return strings.EqualFold(c.table, name) })
}
