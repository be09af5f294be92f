package cells

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Language is what a cell is written in.
type Language string

// The languages.
const (
	SQL     Language = "sql"
	PySpark Language = "pyspark"
)

// Dialect is whose SQL a SQL cell is written in.
type Dialect string

// The dialects.
const (
	DuckDBDialect Dialect = "duckdb"
	SparkDialect  Dialect = "spark"
)

func (d Dialect) syntax() syntax.Dialect {
	if d == SparkDialect {
		return syntax.Spark
	}
	return syntax.DuckDB
}

// Engine says which engines run a cell.
type Engine string

// The choices of engine.
const (
	Both   Engine = "both"
	Native Engine = "native"
	DuckDB Engine = "duckdb"
	Spark  Engine = "spark" // the native engine, with real Spark in DuckDB's place
)

// The sizes of a page, in rows.
const (
	DefaultPageSize = 50
	MaxPageSize     = 1000
)

// Request is one cell to run, with all that its result depends on.
type Request struct {
	Tables   []Table  `json:"tables,omitempty"`
	Above    []Cell   `json:"above,omitempty"`    // the cells above this one, top first
	Language Language `json:"language,omitempty"` // empty means SQL
	Dialect  Dialect  `json:"dialect,omitempty"`  // of SQL; empty means DuckDB's
	Script   bool     `json:"script,omitempty"`   // PySpark runs as python runs a file: spark is not defined beforehand, and a last expression is not shown
	Source   string   `json:"source"`
	Engine   Engine   `json:"engine,omitempty"`    // empty means Both
	AllRanks bool     `json:"all_ranks,omitempty"` // add the ranking functions that a query lacks
	Page     Page     `json:"page,omitzero"`
	Extras   Extras   `json:"extras,omitempty"`
	Ask      *Ask     `json:"ask,omitempty"`
	Inspect  Inspect  `json:"inspect,omitempty"` // if set, the cell is not run

	Export Export `json:"export,omitempty"` // if set, the answer is this file

	MaxFileBytes int `json:"max_file_bytes,omitempty"` // if set, a worker refuses to hand over a larger file

	Cluster *ClusterTask `json:"cluster,omitempty"` // if set, the answer is Response.Listing or Response.Sample

	// Trials, if set, has the cell run once on each instead, and answers with Response.Tried.
	Trials       []Trial `json:"trials,omitempty"`
	FirstMustRun bool    `json:"first_must_run,omitempty"` // no further trial is made if the first fails

	// Translate adds to each result's Translation its PySpark, for a SQL cell, or its Script, for a PySpark cell.
	Translate bool `json:"translate,omitempty"`
}

// Extras says how much is worked out beside the rows.
type Extras string

// The amounts.
const (
	OnlyWarnings Extras = ""
	AllExtras    Extras = "all"   // warnings, and what pointing at each window value lights up
	QuickExtras  Extras = "quick" // all of them on small tables; on large ones none, and the result is Pending
)

// Ask is a question about one value of the result and the step that Page names.
type Ask struct {
	engine.Question
	Name  string             `json:"name,omitempty"`  // if set, the column by its name
	Last  bool               `json:"last,omitempty"`  // it is about the last result, whatever Page names
	Chart bool               `json:"chart,omitempty"` // add the column's chart, if it has one
	Form  *engine.WindowForm `json:"form,omitempty"`  // instead of an explanation, give the Edit that makes the value's window this one
}

// Table is a named file, given by one of CSV, Data and Path.
// Path reads the server's disk, so neither it nor Digest may ever come from a browser.
type Table struct {
	Name   string `json:"name"`
	File   string `json:"file,omitempty"`   // the name that the user knows it by, whose extension gives the format; empty means Path, or CSV
	CSV    string `json:"csv,omitempty"`    // the contents, if they are UTF-8 text
	Data   []byte `json:"data,omitempty"`   // the contents, whatever they are
	Path   string `json:"path,omitempty"`   // where the contents lie
	Digest string `json:"digest,omitempty"` // if set, a hash of the contents, which saves reading them again

	Options load.Options `json:"options,omitzero"`
}

// Cell is the text of a cell.
type Cell struct {
	Language Language `json:"language,omitempty"`
	Dialect  Dialect  `json:"dialect,omitempty"`
	Source   string   `json:"source"`
}

// key identifies the cell among others.
func (c Cell) key() string {
	return strconv.FormatBool(c.Language == PySpark) + strconv.FormatBool(c.Dialect == SparkDialect) + strconv.Itoa(len(c.Source)) + " " + c.Source
}

// Cell is the cell that is to run.
func (r Request) Cell() Cell { return Cell{r.Language, r.Dialect, r.Source} }

// UsesSpark reports whether the request needs the cluster.
func (r Request) UsesSpark() bool { return r.Engine == Spark }

// Page says which rows come back as text. The zero value is the first page of every result.
type Page struct {
	Result int  `json:"result,omitempty"` // the result, from 0, that Offset applies to; the others start at 0
	Offset int  `json:"offset,omitempty"` // the first line, from 0
	Step   int  `json:"step,omitempty"`   // if not 0, show this one of that result's steps, from 1, instead of its rows
	Size   int  `json:"size,omitempty"`   // 0 means DefaultPageSize
	All    bool `json:"all,omitempty"`    // every row of every result, and no Lines
	Packed bool `json:"packed,omitempty"` // with All: they come as Rows.Packed, and not as Rows.Values
	Once   bool `json:"once,omitempty"`   // with All: DuckDB's are left out where the native rows can stand for both
	Turn   bool `json:"turn,omitempty"`   // only the page changed: reuse the last run of this cell, if it is still kept
	Count  bool `json:"count,omitempty"`  // count the rows of that result although they stay on a cluster, which takes a job
}

// Validate reports whether the request is well formed. It does not look at the code.
func (r Request) Validate() error {
	for _, cell := range append([]Cell{r.Cell()}, r.Above...) {
		if cell.Language != "" && cell.Language != SQL && cell.Language != PySpark {
			return fmt.Errorf("the language is %q, but it must be %q or %q", cell.Language, SQL, PySpark)
		}
		if cell.Dialect != "" && cell.Dialect != DuckDBDialect && cell.Dialect != SparkDialect {
			return fmt.Errorf("the dialect is %q, but it must be %q or %q", cell.Dialect, DuckDBDialect, SparkDialect)
		}
	}
	switch {
	case r.Engine != "" && r.Engine != Both && r.Engine != Native && r.Engine != DuckDB && r.Engine != Spark:
		return fmt.Errorf("the engine is %q, but it must be %q, %q, %q or %q", r.Engine, Both, Native, DuckDB, Spark)
	case r.Extras != OnlyWarnings && r.Extras != AllExtras && r.Extras != QuickExtras:
		return fmt.Errorf("the extras are %q, but they must be %q or %q", r.Extras, AllExtras, QuickExtras)
	case r.Inspect != "" && r.Inspect != InspectText && r.Inspect != InspectTables && r.Inspect != InspectFile:
		return fmt.Errorf("the inspection is %q, but it must be %q, %q or %q", r.Inspect, InspectText, InspectTables, InspectFile)
	case r.Inspect == InspectFile && len(r.Tables) != 1:
		return errors.New("a file is inspected as the only table")
	case !slices.Contains(exports, r.Export):
		return fmt.Errorf("there is no export as %q", r.Export)
	case r.Page.Result < 0 || r.Page.Offset < 0 || r.Page.Step < 0:
		return errors.New("a page cannot start before the first row")
	case (r.Page.Packed || r.Page.Once) && !r.Page.All:
		return errors.New("only all of the rows can be packed or given once")
	case r.Page.Size < 0 || r.Page.Size > MaxPageSize:
		return fmt.Errorf("a page holds from 1 to %d rows", MaxPageSize)
	}
	return r.Cluster.validate(r.Engine)
}
