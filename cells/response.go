package cells

import (
	"cmp"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
)

// Verdict is how the engines' results compare. docs/verdicts.md defines each.
type Verdict string

// The verdicts.
const (
	Same     Verdict = "same"
	Ties     Verdict = "ties"
	Unproven Verdict = "unproven"
	Differ   Verdict = "differ"
	Single   Verdict = "single"
	Rejected Verdict = "rejected"
)

// IsDoubtful reports whether the engines differ in a way that has not been shown to be allowed.
func (v Verdict) IsDoubtful() bool { return v == Differ || v == Unproven }

// Response is what a cell gave: a result for each query, and one for a statement that
// failed, which ends the script, or that changed a table differently on the two engines.
type Response struct {
	Stdout  string   `json:"stdout"`
	Results []Result `json:"results"`
	Changes []string `json:"changes,omitempty"` // a sentence for each table or view that the cell changed

	Inspection *Inspection `json:"inspection,omitempty"` // answers Request.Inspect, unless a result says why not

	// One of these answers Request.Cluster, unless a result says why not.
	Listing *Listing `json:"listing,omitempty"`
	Sample  *Sample  `json:"sample,omitempty"`

	File []byte `json:"-"` // answers Request.Export, unless a result says why not

	// Script answers Request.Translate with Request.Script: one SQL script for all of a program's actions. It is empty if one is missing.
	Script string  `json:"script,omitempty"`
	Tried  []Tried `json:"tried,omitempty"` // for each of Request.Trials
}

// Result is one statement's outcome on the engines. In its sentences, code and
// values from the data stand between backquotes.
type Result struct {
	Verdict  Verdict   `json:"verdict"`
	Summary  string    `json:"summary"`          // the verdict in words
	Native   *Output   `json:"native,omitempty"` // nil if that engine was not asked
	DuckDB   *Output   `json:"duckdb,omitempty"`
	Spark    *Output   `json:"spark,omitempty"` // in DuckDB's place
	Error    *Error    `json:"error,omitempty"` // the error to lead with; set only if the verdict is Rejected
	Warnings []Warning `json:"warnings"`
	Notes    []Note    `json:"notes,omitempty"`
	Repro    string    `json:"repro,omitempty"` // for Differ, a self-contained script that shows it

	Cluster *OnCluster `json:"cluster,omitempty"` // set if the rows stay on a cluster

	Translation *Translation `json:"translation,omitempty"` // of a PySpark action, or a query in Spark's dialect
	Action      *Place       `json:"action,omitempty"`      // the call, such as show, that a PySpark result comes from

	Offset       int    `json:"offset"`                  // the page's first line, from 0
	LineCount    int    `json:"line_count"`              // the lines on all pages
	Lines        []Line `json:"lines,omitempty"`         // the page
	LinedUp      bool   `json:"lined_up,omitempty"`      // DuckDB's rows were moved to face the native ones
	OrderColumns []int  `json:"order_columns,omitempty"` // the columns that hold the window's ORDER BY keys
	CanAddRanks  bool   `json:"can_add_ranks,omitempty"` // Request.AllRanks adds, or has added, columns here

	WindowColumns []int         `json:"window_columns,omitempty"` // the columns whose values can be explained
	ChartColumns  []int         `json:"chart_columns,omitempty"`  // those of them that have a chart
	Steps         []engine.Step `json:"steps,omitempty"`
	Step          int           `json:"step,omitempty"`    // the step that is shown, from 1, on the native engine alone; 0 is the result
	Pending       bool          `json:"pending,omitempty"` // QuickExtras left the extras out; turn the page with AllExtras for them

	// At most one of these answers Request.Ask.
	Explanation *Explanation `json:"explanation,omitempty"`
	Edit        *Edit        `json:"edit,omitempty"`
	Unanswered  *Error       `json:"unanswered,omitempty"`
}

// Reference is the output that stands beside the native one: DuckDB's, Spark's or nil.
func (r Result) Reference() *Output { return cmp.Or(r.DuckDB, r.Spark) }

// Translation is a query in both dialects.
type Translation struct {
	Spark  string `json:"spark"`           // what the native engine ran
	DuckDB string `json:"duckdb"`          // what DuckDB ran
	Lacks  string `json:"lacks,omitempty"` // if not empty, what DuckDB has nothing for, so that it ran nothing

	OnSpark string `json:"on_spark,omitempty"` // what real Spark ran, if that is not the cell's own text

	// One of these answers Request.Translate. A query in DuckDB's dialect has nothing else.
	PySpark      string `json:"pyspark,omitempty"`      // a SQL query as a PySpark cell, which reads its tables with spark.table
	Script       string `json:"script,omitempty"`       // a PySpark action as a SQL script that makes its own tables, in Request.Dialect
	Untranslated *Error `json:"untranslated,omitempty"` // why there is neither

	query *job // what they are made from; never in a Response
}

// Explanation says why a value is what it is.
type Explanation struct {
	*engine.Explanation
	Column  int           `json:"column"`  // of the result
	Columns []string      `json:"columns"` // of the window's input
	Types   []string      `json:"types"`
	Values  [][]*string   `json:"rows"` // the input rows that the value is made from: a page of them, or all
	Chart   *engine.Chart `json:"chart,omitempty"`
}

// Edit replaces a stretch of the cell's source.
type Edit struct {
	Place
	Text string `json:"text"`
}

// Output is what one engine gave: an error, or else rows.
type Output struct {
	Engine    string  `json:"engine"` // its name for a caption, such as "DuckDB 2.0.0"
	Error     *Error  `json:"error,omitempty"`
	*Rows             // nil after an error, and for a statement that gives no rows
	ElapsedMS float64 `json:"elapsed_ms"`
}

// Rows is the part of a table that a page shows.
type Rows struct {
	Columns  []string    `json:"columns"`
	Types    []string    `json:"types"`
	Numeric  []bool      `json:"numeric"` // the columns to align right
	Values   [][]*string `json:"rows"`    // nil is NULL
	RowCount int         `json:"row_count"`
	Packed   Packed      `json:"-"` // in place of Values, if Page.Packed asks for it
}

// Line is one line of the two tables side by side.
type Line struct {
	// Native and DuckDB index each side's Values; DuckDB stands for Result.Reference. -1 is no row: that side is absent, or lacks this row.
	Native int `json:"native"`
	DuckDB int `json:"duckdb"`

	StartsPartition bool   `json:"starts_partition,omitempty"` // the line above is in another partition
	TiesAbove       bool   `json:"ties_above,omitempty"`       // the line above is a peer
	TiesBelow       bool   `json:"ties_below,omitempty"`       // the line below is a peer
	Marks           []Mark `json:"marks,omitempty"`            // by column, for both sides; nil if no value is marked

	Lights map[int]engine.Light `json:"lights,omitempty"` // by column
}

// Mark is why a value or a note stands out.
type Mark string

// The marks. A difference between the engines outranks Parted.
const (
	Unmarked Mark = ""
	Parted   Mark = "parted" // ranking functions part ways: amber
	Tie      Mark = "tie"    // the engines differ because tie order decides: violet
	Mismatch Mark = "differ" // the engines disagree: red
)

// Note is a sentence on a result. An Unmarked one is plain information.
type Note struct {
	Mark Mark   `json:"mark,omitempty"`
	Text string `json:"text"`
}

// Place is a stretch of the cell's source. Lines and columns count characters from 1,
// and the end is exclusive. The zero Place is no place.
type Place struct {
	Line      int `json:"line,omitempty"`
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
	Start     int `json:"start,omitempty"` // the same stretch, in bytes from 0
	End       int `json:"end,omitempty"`
}

// Error is why an engine gave no result.
type Error struct {
	Kind    diag.Kind `json:"kind"`
	Class   string    `json:"class,omitempty"` // of the Python exception
	Code    string    `json:"code,omitempty"`  // in Spark, its error condition
	Message string    `json:"message"`
	Hint    string    `json:"hint,omitempty"`
	Place
}

// Warning is a trap that a query falls into on this data.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Place
	Rows     []int32  `json:"rows,omitempty"` // the first of the native rows that it affects, from 0
	RowCount int      `json:"row_count"`
	Rewrite  *Rewrite `json:"rewrite,omitempty"`
	Window   string   `json:"window,omitempty"` // on a PySpark cell: the mended window, as an expression
}

// Rewrite is a way out of a trap.
type Rewrite struct {
	Label string `json:"label"`
	Edit
}

// Failure is the response for a cell that no engine could finish, such as one stopped at its deadline.
func Failure(engine Engine, kind diag.Kind, message string) Response {
	err := &Error{Kind: kind, Message: message}
	result := Result{Verdict: Rejected, Summary: "The cell could not be run", Error: err, Warnings: []Warning{}}
	if engine != DuckDB {
		result.Native = &Output{Engine: nativeName, Error: err}
	}
	if engine == Spark {
		result.Spark = &Output{Engine: "Spark", Error: err}
	} else if engine != Native {
		result.DuckDB = &Output{Engine: "DuckDB", Error: err}
	}
	return Response{Results: []Result{result}}
}

const nativeName = "Native Go"
