package cells

import (
	"errors"
	"fmt"
	"slices"

	"github.com/windownotebook/window-notebook/engine/table"
)

// ClusterTask is something that is asked of a cluster in place of a cell's result. It needs the engine Spark.
type ClusterTask struct {
	Do   ClusterVerb `json:"do"`
	Name ClusterName `json:"name,omitempty"`
}

// ClusterVerb is the kind of a ClusterTask.
type ClusterVerb string

// The tasks.
const (
	ListTables  ClusterVerb = "tables"  // of the database Name; with no name, of the current one, and the databases too
	ListColumns ClusterVerb = "columns" // of the table Name
	TakeSample  ClusterVerb = "sample"  // of the cluster's table that the result named by Page reads
)

// MaxListed bounds the databases and the tables of a Listing.
const MaxListed = 1000

func (t *ClusterTask) validate(engine Engine) error {
	switch {
	case t == nil:
	case engine != Spark:
		return fmt.Errorf("only the engine %q has a cluster", Spark)
	case t.Do != ListTables && t.Do != ListColumns && t.Do != TakeSample:
		return fmt.Errorf("the task is %q, but it must be %q, %q or %q", t.Do, ListTables, ListColumns, TakeSample)
	case t.Do == ListColumns && len(t.Name) == 0, slices.Contains(t.Name, ""):
		return errors.New("a name is missing")
	}
	return nil
}

// Listing is one level of a cluster's catalog.
type Listing struct {
	Databases []ClusterName   `json:"databases,omitempty"`
	Tables    []ClusterName   `json:"tables,omitempty"`
	Columns   []ClusterColumn `json:"columns,omitempty"`
	Cut       bool            `json:"cut,omitempty"` // a list had more than MaxListed
}

// ClusterColumn is a column with Spark's name for its type.
type ClusterColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// list reads the catalog alone, so it starts no job.
func (r *run) list(task ClusterTask) (Response, error) {
	listing := &Listing{}
	each := func(sql string, take func(row []*string)) error {
		rows, err := r.spark.Query(r.ctx, sql)
		if err != nil {
			return err
		}
		for _, row := range allText(rows) {
			take(row)
		}
		return nil
	}
	addTable := func(row []*string) { // its database, its name, and whether it is one of the session's own views
		if *row[2] != "true" {
			listing.Tables = append(listing.Tables, append(slices.Clip(task.Name), *row[1]))
		}
	}
	var err error
	switch {
	case task.Do == ListColumns:
		err = each("DESCRIBE QUERY SELECT * FROM "+task.Name.quoted(), func(row []*string) {
			listing.Columns = append(listing.Columns, ClusterColumn{*row[0], *row[1]})
		})
	case len(task.Name) > 0:
		err = each("SHOW TABLES IN "+task.Name.quoted(), addTable)
	default:
		if err = each("SHOW TABLES", addTable); err == nil {
			err = each("SHOW NAMESPACES", func(row []*string) {
				name, _ := dottedName(lexemesOf(*row[0])) // Spark quotes those that need it
				listing.Databases = append(listing.Databases, name)
			})
		}
	}
	listing.Cut = max(len(listing.Databases), len(listing.Tables)) > MaxListed
	listing.Databases, listing.Tables = listed(listing.Databases), listed(listing.Tables)
	return Response{Listing: listing}, err
}

func listed(all []ClusterName) []ClusterName { return all[:min(len(all), MaxListed)] }

func allText(t *table.Table) [][]*string {
	return textOf(t, table.Sequence[int32](t.Len()), wholeValues)
}
