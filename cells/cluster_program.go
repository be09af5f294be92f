package cells

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/phrase"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// A DataFrame is bound as it is defined, so a program that reads a table of the cluster is lent a
// stand-in: a table with its columns and no rows. An action that reads a stand-in goes to Spark alone.

// maxCollected bounds the rows that an action hands to Python.
const maxCollected = 10_000

// programCluster is a run as a pyspark.Cluster.
type programCluster struct{ *run }

func (r *run) forProgram() pyspark.Cluster {
	if r.cluster == nil {
		return nil
	}
	return programCluster{r}
}

// Reach implements pyspark.Cluster.
func (p programCluster) Reach(catalog engine.Catalog, sql string, isView func(string) bool) (engine.Catalog, string, error) {
	var edits []syntax.Edit
	for _, m := range foreignTo(p.cluster.withoutStandIns(catalog), mentionsIn(sql)) {
		if len(m.name) == 1 && isView(m.name[0]) || len(m.name) == 2 && isLocalPlace(p.cluster.withoutStandIns(catalog), m.name) {
			continue
		}
		local := m.name[len(m.name)-1]
		for entry, taken := catalog.Lookup(local); isView(local) || taken && !slices.Equal(p.cluster.standIns[entry.Table], m.name); entry, taken = catalog.Lookup(local) {
			local += "_on_cluster"
		}
		if _, lent := catalog.Lookup(local); !lent {
			shape, types, err := p.shapeOf(m.name)
			if err != nil {
				return catalog, sql, err
			}
			catalog, p.cluster.standIns[shape] = catalog.WithTypes(local, shape, types), m.name
		}
		edits = append(edits, syntax.Edit{Span: m.span, Text: syntax.Spark.Identifier(local)})
	}
	return catalog, syntax.Splice(sql, diag.Span{End: len(sql)}, edits), nil
}

// shapeOf gives a table of the cluster without its rows. A type that the native engine lacks is that in which its values come.
func (p programCluster) shapeOf(name ClusterName) (shape *table.Table, types []spark.Type, err error) {
	described, err := p.list(ClusterTask{Do: ListColumns, Name: name})
	if err == nil {
		shape, err = p.spark.Query(p.ctx, "SELECT * FROM "+name.quoted()+" LIMIT 0")
	}
	if err != nil {
		return nil, nil, err
	}
	for _, column := range shape.Columns {
		types = append(types, spark.TypeOf(column.Type()).AllNullable())
	}
	for i, column := range described.Listing.Columns[:min(len(types), len(described.Listing.Columns))] {
		sql := "SELECT CAST(NULL AS " + column.Type + ")"
		statement, err := engine.Prepare(engine.Catalog{}, sql, diag.Span{End: len(sql)}, engine.Options{Dialect: syntax.Spark})
		if err == nil && statement.Schema()[0].Type.Storage().Equal(shape.Columns[i].Type()) {
			types[i] = statement.Schema()[0].Type
		}
	}
	return shape, types, nil
}

// isLocalPlace reports whether a name in two parts means one of the program's own tables or views.
func isLocalPlace(catalog engine.Catalog, name ClusterName) bool {
	_, found := catalog.Lookup(name[1])
	return strings.EqualFold(name[0], "global_temp") || strings.EqualFold(name[0], "default") && found
}

// Reads implements pyspark.Cluster.
func (p programCluster) Reads(catalog engine.Catalog, sql string) bool {
	return len(p.cluster.standInsOf(catalog, sql)) > 0
}

// standInsOf finds where a query reads stand-ins, and gives the cluster's names for them.
func (c *clusterRun) standInsOf(catalog engine.Catalog, sql string) (found []mention) {
	if c == nil || len(c.standIns) == 0 {
		return nil
	}
	for _, m := range mentionsIn(sql) {
		if entry, _ := catalog.Lookup(m.name[0]); c.standIns[entry.Table] != nil {
			found = append(found, mention{c.standIns[entry.Table], m.span})
		}
	}
	return found
}

// withoutStandIns keeps them from SQL cells, which would take them for empty tables.
func (c *clusterRun) withoutStandIns(catalog engine.Catalog) engine.Catalog {
	for _, entry := range catalog.Entries() {
		if c != nil && c.standIns[entry.Table] != nil {
			catalog = catalog.Without(entry.Name)
		}
	}
	return catalog
}

// actionOnCluster runs an action that reads stand-ins. Python gets all the rows that it asks for, or an error.
func (r *run) actionOnCluster(query pyspark.Query, reads []mention) (*table.Table, error) {
	edits := make([]syntax.Edit, len(reads))
	for i, m := range reads {
		edits[i] = syntax.Edit{Span: m.span, Text: m.name.String()}
		local, next := m.span.Text(query.SQL), append(lexemesOf(query.SQL[m.span.End:]), lexeme{})[0]
		if hasAlias := next.key == "as" || next.name != "" && syntax.Spark.Identifier(next.name) == next.name; !hasAlias && local != syntax.Spark.Identifier(m.name[len(m.name)-1]) {
			edits[i].Text += " AS " + local
		}
	}
	sql := syntax.Splice(query.SQL, diag.Span{End: len(query.SQL)}, edits)
	r.cluster.offset = 0
	o := r.startRemote(sql, engine.Options{Dialect: syntax.Spark, Spark: query.Session}, r.cluster.withoutStandIns(query.Catalog), reads, max(min(query.Most, maxCollected), r.cluster.size))
	switch {
	case o.verdict == Rejected:
		return nil, o.lead
	case query.Most > maxCollected && o.remote.more:
		return nil, diag.Limitf(diag.Span{}, "This would bring more than %s from the cluster.", phrase.Count(maxCollected, "row")).
			Hintf("Use show or take, or add a limit.")
	case r.replaying || len(r.actions) >= maxActions:
		r.unshown++
	default:
		o.origin = &query
		r.actions = append(r.actions, o)
	}
	return o.reference.table, nil
}
