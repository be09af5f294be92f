// Package syntax parses Python 3.12 and works out the scope of each name.
package syntax

import "github.com/windownotebook/window-notebook/engine/diag"

// The limits on a source.
const (
	MaxSource  = 4 << 20 // bytes
	MaxNesting = 200     // brackets and blocks within one another
	MaxHeight  = 2500    // of the tree, which chains of operators and calls raise too
	MaxDigits  = 4300    // of an int written in decimal, as in CPython
)

// Kind says what a Node is, and so which of its fields are set.
type Kind uint8

// The kinds of node. A question mark follows a field that may be nil.
const (
	Const     Kind = iota // Value: nil, bool, *big.Int, float64 or string
	Ellipsis              //
	Name                  // Text
	FString               // List of Const and Field
	Field                 // {A!Text:B?}
	Tuple                 // List
	List                  // List
	Set                   // List
	Dict                  // List of Pair and StarStar
	Pair                  // A: B
	Star                  // *A
	StarStar              // **A
	Keyword               // Text=A
	ListComp              // A, List of Clause, Scope
	SetComp               // likewise
	DictComp              // likewise, and A is a Pair
	GenExpr               // likewise
	Clause                // for A in B, List of conditions
	Attribute             // A.Text
	Subscript             // A[B]
	Slice                 // A?:B?:C?
	Call                  // A(List)
	Unary                 // Text A
	Binary                // A Text B
	Logic                 // A Text B, for and and or
	Compare               // A, List of Operand
	Operand               // Text A
	Ternary               // B if A else C
	Lambda                // List of Param, Body, Scope
	Param                 // Text: B? = A?, and Value is its ParamKind
	Walrus                // A := B
	Yield                 // A?
	YieldFrom             // A

	Module    // Body, Scope
	ExprStmt  // A
	Assign    // List of targets = A
	AugAssign // A Text= B
	AnnAssign // A: B = C?
	Delete    // A
	Pass      //
	Break     //
	Continue  //
	Return    // A?
	Raise     // A? from B?
	Assert    // A, B?
	Global    // List of Name
	Nonlocal  // List of Name
	Import    // List of Alias
	From      // Text, List of Alias
	Alias     // Text as A?; A is nil only for *, and Value is true after an as
	If        // A, Body, Else
	While     // A, Body, Else
	For       // A in B, Body, Else
	Try       // Body, List of Handler, Else
	Handler   // except A? as B?, Body
	Finally   // try Body finally Else
	With      // A as B?, Body
	Class     // Text, Else of bases, Body, Scope; only in a Def
	Def       // A is the name, B a Lambda or a Class, C? the result's annotation; List of decorators
)

// ParamKind says how a parameter takes its argument.
type ParamKind uint8

// The kinds of parameter.
const (
	Positional ParamKind = iota
	PositionalOnly
	KeywordOnly
	VarArgs
	VarKeywords
)

// Node is an expression or a statement.
type Node struct {
	Kind             Kind
	Parens           bool // it stands in parentheses, which Span leaves out
	Span             diag.Span
	Text             string
	Value            any
	A, B, C          *Node
	List, Body, Else []*Node
	Scope            *Scope
}

// Parse gives a Module with its scopes resolved. Its error is a *diag.Error; if
// the source is invalid, its Code is the class that CPython raises.
func Parse(source string) (module *Node, err error) {
	defer diag.Catch(&err)
	if len(source) > MaxSource {
		diag.Bail(diag.Limitf(diag.Span{}, "A program may be at most %d bytes long.", MaxSource))
	}
	p := &parser{source: source, tokens: tokenize(source)}
	root := &Node{Kind: Module}
	for p.peek().kind != endToken {
		root.Body = append(root.Body, p.statement()...)
	}
	resolve(root)
	return root, nil
}

func fail(at diag.Span, format string, args ...any) { failAs("SyntaxError", at, format, args...) }

func failAs(class string, at diag.Span, format string, args ...any) {
	diag.Bail(diag.Invalidf(at, format, args...).Coded(class))
}

func refuse(at diag.Span, feature string) { diag.Bail(diag.Unsupportedf(at, "%s", feature)) }

func tooDeep(at diag.Span) {
	diag.Bail(diag.Limitf(at, "The program nests more than %d levels deep.", MaxNesting))
}
