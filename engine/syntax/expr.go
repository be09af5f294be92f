package syntax

import "github.com/windownotebook/window-notebook/engine/diag"

// Node is embedded in every part of the tree. Its span covers all of the part's
// text, and is balanced: cut out, the text is that part and nothing else.
type Node struct{ Span diag.Span }

// Pos is the node's span.
func (n Node) Pos() diag.Span { return n.Span }

// Expr is an expression.
type Expr interface {
	Pos() diag.Span
	expr()
}

// Name is an identifier, without its quotes and in the case that was typed.
// The zero Name stands for one that was left out.
type Name struct {
	Node
	Text   string
	Quoted bool
}

// LiteralKind is the form of a Literal.
type LiteralKind uint8

// The forms of literal.
const (
	NullLiteral   LiteralKind = iota
	BoolLiteral               // Text is "true" or "false"
	NumberLiteral             // Text has no underscores; a minus sign directly before the number is part of it
	StringLiteral             // Text is the value, with quotes and escapes resolved

	// These are only Spark's, whose numbers may also end in a suffix such as L.
	DateLiteral      // Text is what stands in the quotes
	TimestampLiteral // likewise
	IntervalLiteral  // Text is the words after INTERVAL, in capitals and without quotes
)

type (
	// Literal is a constant.
	Literal struct {
		Node
		Kind LiteralKind
		Text string

		spelling string // of a number, as typed
	}

	// Column is a dotted name: x, t.x, or t.x.field.
	Column struct {
		Node
		Parts []Name
	}

	// Positional is #n, the nth column of FROM.
	Positional struct {
		Node
		Index int
	}

	// Star is * or t.*, with its modifiers.
	Star struct {
		Node
		Table   Name
		Exclude []*Column
		Replace []SelectItem
		Rename  []SelectItem // each Expr is a *Column
	}

	// Operator is any operator whose meaning is a function of its operands. Op
	// is in capitals and has one spelling: + - * / // % ** || & | ~ << >> = <>
	// < <= > >= AND, OR, NOT, IS NULL, IS NOT NULL, IS DISTINCT FROM, IS NOT
	// DISTINCT FROM, LIKE and ILIKE (an ESCAPE is a third operand), GLOB, SIMILAR
	// TO, BETWEEN, IN (the value, then the list), [] (subscript), [:] (slice;
	// an end left out becomes 1 or -1). NOT LIKE, NOT IN and the like are a NOT
	// around the plain form.
	Operator struct {
		Node
		Op   string
		Args []Expr

		spelling string // where DuckDB names the column by it: ^, NOT LIKE, NOT ILIKE
	}

	// Call is a function call. Special forms such as EXTRACT, SUBSTRING … FROM,
	// TRIM, POSITION, [1, 2], {'a': 1}, (1, 2), x.field on an expression and
	// INTERVAL 3 DAYS become the calls and casts that DuckDB makes of them.
	// count(*) has the name count and one *Star.
	Call struct {
		Node
		Name     Name
		Args     []Expr
		ArgNames []string // nil, or one per argument: "" or the a of a := 1
		Distinct bool
		OrderBy  []OrderItem // inside the parentheses, or WITHIN GROUP
		Within   bool        // OrderBy came from WITHIN GROUP
		Nulls    NullTreatment
		Filter   Expr
		Over     *Window
		ArgsEnd  int // the offset just past the last argument or OrderBy item, or of ")" if there is none

		form   callForm
		schema []Name // the main of main.f(x)
	}

	// Cast is CAST, TRY_CAST, :: or a typed literal such as DATE '2024-01-01'.
	Cast struct {
		Node
		Expr Expr
		Type TypeName
		Try  bool
	}

	// Case is a CASE expression. Operand and Else may be nil.
	Case struct {
		Node
		Operand Expr
		Whens   []When
		Else    Expr
	}

	// Lambda is a function written as a call's argument: lambda x: x + 1, or in Spark x -> x + 1.
	Lambda struct {
		Node
		Params []Name
		Body   Expr
	}

	// Subquery is a query used as a value.
	Subquery struct {
		Node
		Kind  SubqueryKind
		Query *Query
		Left  Expr   // of Any and All
		Op    string // their comparison; x IN (query) is x = ANY (query)
	}
)

// callForm is how a Call was written, where that shows in its column name.
type callForm uint8

const (
	plainForm  callForm = iota
	methodForm          // column.f(y)
	fieldForm           // (x).field
	arrayForm           // ARRAY[x, y]
	prefixForm          // x ^@ y
)

// When is one branch of a Case.
type When struct{ If, Then Expr }

// SubqueryKind is how a Subquery's rows become a value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	Scalar SubqueryKind = iota
	Exists
	Any
	All
)

// NullTreatment is IGNORE NULLS or RESPECT NULLS.
type NullTreatment uint8

// The treatments of NULLs.
const (
	NoTreatment NullTreatment = iota
	RespectNulls
	IgnoreNulls
)

// TypeName is a type as written. Name is in capitals, with single spaces between
// its words. T[] has the Name "LIST" and one unnamed field.
type TypeName struct {
	Node
	Name   string
	Params []int
	Fields []FieldDef

	spelling string // of Name, in a column name
}

// FieldDef is a field of a struct type.
type FieldDef struct {
	Name Name
	Type TypeName
}

// Direction is ASC or DESC.
type Direction uint8

// The directions.
const (
	NoDirection Direction = iota
	Ascending
	Descending
)

// NullOrder is NULLS FIRST or NULLS LAST.
type NullOrder uint8

// The places of NULLs.
const (
	NoNullOrder NullOrder = iota
	NullsFirst
	NullsLast
)

// OrderItem is one key of an ORDER BY. ORDER BY ALL is one item whose Expr is a *Star.
type OrderItem struct {
	Node
	Expr      Expr
	Direction Direction
	Nulls     NullOrder
}

// Window is what follows OVER, or AS in a WINDOW clause. Its span includes the
// parentheses. Names are resolved by the binder.
type Window struct {
	Node
	Base        Name // the named window that this one refines
	Bare        bool // OVER w, with no parentheses
	PartitionBy []Expr
	OrderBy     []OrderItem
	Frame       *Frame
}

// FrameUnit is ROWS, RANGE or GROUPS.
type FrameUnit uint8

// The units.
const (
	Range FrameUnit = iota
	Rows
	Groups
)

// String is the unit as SQL.
func (u FrameUnit) String() string { return [...]string{"RANGE", "ROWS", "GROUPS"}[u] }

// BoundKind is where a frame starts or ends. The kinds are in the order of the rows.
type BoundKind uint8

// The kinds of bound.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// String is the kind as SQL, without any offset.
func (k BoundKind) String() string {
	return [...]string{"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"}[k]
}

// Exclusion is a frame's EXCLUDE clause.
type Exclusion uint8

// The exclusions.
const (
	ExcludeNoOthers Exclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// String is the whole clause as SQL, such as "EXCLUDE TIES".
func (e Exclusion) String() string {
	return "EXCLUDE " + [...]string{"NO OTHERS", "CURRENT ROW", "GROUP", "TIES"}[e]
}

// Frame is a frame clause. Without BETWEEN, End is CURRENT ROW and has no span.
type Frame struct {
	Node
	Unit       FrameUnit
	Start, End Bound
	Exclude    Exclusion
}

// Bound is one end of a Frame.
type Bound struct {
	Node
	Kind   BoundKind
	Offset Expr // of Preceding and Following
}

func (*Literal) expr()    {}
func (*Column) expr()     {}
func (*Positional) expr() {}
func (*Star) expr()       {}
func (*Operator) expr()   {}
func (*Call) expr()       {}
func (*Cast) expr()       {}
func (*Case) expr()       {}
func (*Lambda) expr()     {}
func (*Subquery) expr()   {}
