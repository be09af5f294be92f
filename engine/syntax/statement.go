package syntax

import "github.com/windownotebook/window-notebook/engine/diag"

// Statement is a *Query, *CreateTable, *CreateView, *Insert or *Drop.
type Statement interface {
	Pos() diag.Span
	statement()
}

// Body is a *Select, *Values, *SetOp, or a *Query that stood in parentheses.
type Body interface {
	Pos() diag.Span
	body()
}

// Source is an item of FROM: a *TableRef, *Derived, *TableCall or *Join.
type Source interface {
	Pos() diag.Span
	source()
}

// Query is a whole query. Its span leaves out any parentheses around it.
type Query struct {
	Node
	With          []CTE
	Recursive     bool
	Body          Body
	OrderBy       []OrderItem
	Limit, Offset Expr // FETCH FIRST n ROWS ONLY is a Limit

	Distribute Distribution
}

// Distribution is Spark's DISTRIBUTE BY. The zero value stands for none.
type Distribution struct {
	Node
	Keys []Expr
}

// CTE is one query of a WITH clause.
type CTE struct {
	Node
	Name    Name
	Columns []Name
	Query   *Query

	hint string // MATERIALIZED or NOT MATERIALIZED, which changes no result
}

// Select is one SELECT. A query of FROM alone has one *Star with no span.
type Select struct {
	Node
	Distinct   bool
	DistinctOn []Expr
	Items      []SelectItem
	From       Source // nil without FROM; commas are cross joins
	Where      Expr
	GroupBy    []Expr
	GroupByAll bool
	Sets       [][]int // of ROLLUP, CUBE and GROUPING SETS, expanded: indexes into GroupBy
	Having     Expr
	Windows    []NamedWindow
	Qualify    Expr

	AsDuckDB []Edit // what gives Spark's own clauses the form that DuckDB has for them
}

// SelectItem is an expression with its alias, if it has one.
type SelectItem struct {
	Node
	Expr  Expr
	Alias Name
}

// NamedWindow is one definition of a WINDOW clause.
type NamedWindow struct {
	Name   Name
	Window *Window
}

// Values is a VALUES list. DEFAULT in an INSERT is a nil Expr.
type Values struct {
	Node
	Rows [][]Expr
	Bare bool // each row is one value, with no parentheses
}

// SetOp is UNION, INTERSECT or EXCEPT, which Op spells.
type SetOp struct {
	Node
	Op          string
	All, ByName bool
	Left, Right Body
}

// Alias renames a source and its first columns.
type Alias struct {
	Name    Name
	Columns []Name
}

// TableRef names a table, a view or a CTE.
type TableRef struct {
	Node
	Name  Name
	Alias Alias
}

// Derived is a subquery or a VALUES list in FROM, with or without LATERAL.
type Derived struct {
	Node
	Query *Query
	Alias Alias
}

// TableCall is a function in FROM, such as range(3).
type TableCall struct {
	Node
	Name       Name
	Args       []Expr
	Ordinality bool
	View       bool // it is a LATERAL VIEW, and its span begins with those words
	Alias      Alias
}

// JoinKind is the kind of a Join.
type JoinKind uint8

// The kinds of join. A cross join is an inner join with no condition.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Join is two sources joined.
type Join struct {
	Node
	Kind          JoinKind
	Left, Right   Source
	On            Expr
	Using         []Name
	Natural       bool
	Unconditional bool // JOIN with no condition, which only Spark allows

	comma bool // written as a comma, not as CROSS JOIN
}

// Create is what CREATE TABLE and CREATE VIEW have in common. TEMP is dropped.
type Create struct {
	Node
	Name        Name
	OrReplace   bool
	IfNotExists bool
	Query       *Query // nil in a CREATE TABLE that defines its columns
	Aliases     []Name // new names for the columns of Query
}

// CreateTable is CREATE TABLE. Constraints on one column are listed with the table's.
type CreateTable struct {
	Create
	Columns     []ColumnDef
	Constraints []Constraint
}

// CreateView is CREATE VIEW.
type CreateView struct{ Create }

// ColumnDef defines a column.
type ColumnDef struct {
	Name    Name
	Type    TypeName
	Default Expr
}

// ConstraintKind is the kind of a Constraint.
type ConstraintKind uint8

// The kinds of constraint.
const (
	NotNull ConstraintKind = iota
	Unique
	PrimaryKey
	Check
	ForeignKey
)

// Constraint is a rule for a table's rows.
type Constraint struct {
	Node
	Kind       ConstraintKind
	Columns    []Name
	Check      Expr
	References Name   // the table of a ForeignKey
	Referenced []Name // its columns; none means its primary key
}

// Insert is INSERT INTO.
type Insert struct {
	Node
	Table   Name
	Columns []Name
	ByName  bool
	Query   *Query
}

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Node
	Name     Name
	View     bool
	IfExists bool
}

func (*Query) statement()       {}
func (*CreateTable) statement() {}
func (*CreateView) statement()  {}
func (*Insert) statement()      {}
func (*Drop) statement()        {}

func (*Query) body()  {}
func (*Select) body() {}
func (*Values) body() {}
func (*SetOp) body()  {}

func (*TableRef) source()  {}
func (*Derived) source()   {}
func (*TableCall) source() {}
func (*Join) source()      {}
