// Package query is a DataFrame without Python: a tree of steps, each bound by the
// engine as it is added, that prints as one query in Spark's SQL.
package query

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// Origin is where something was written. Cell tells one source from another.
type Origin struct {
	Cell any
	Span diag.Span
}

// Kind is the form of an Expr.
type Kind uint8

// The kinds of expression.
const (
	Form     Kind = iota // Parts with Args between them: a literal, a call, an operator
	Name                 // Parts is a dotted name
	Ref                  // a Column of a frame
	Star                 // Parts is what stands before it
	Alias                // Args[0] under the name Parts[0]
	SortKey              // Args[0] with a direction
	Over                 // Args is the call, its partition keys and its sort keys
	Lambda               // Args is the variables and then the body
	Variable             // of a Lambda
	subquery             // Parts with tables between them
	stored               // the column Parts[0] of a table in FROM
)

// Level is how tightly an operator binds.
type Level uint8

// The levels, loosest first.
const (
	Any Level = iota
	Or
	And
	Not
	Compare
	Bits
	Add
	Multiply
	Atom
)

type traits uint8

const (
	hasWindow traits = 1 << iota
	nestsWindows
	hasAggregate
	hasGenerator
	hasVolatile
	hasLooseName  // which the engine resolves: a lateral alias, or a name in a subquery
	needsOrder    // an aggregate that sees the order of its rows
	updatesFields // see WithField
)

// Expr is an expression. It does not change once it is made.
type Expr struct {
	Kind  Kind
	Func  string // of a Form, the function or operator, as a Column's repr names it
	Parts []string
	Args  []*Expr
	At    Origin
	Size  int // of the tree, with shared parts counted each time

	level, first, rest Level // of a Form, and the least that its operands need to go without parentheses
	has                traits
	column             *Column
	from               *Frame // that a Ref was taken from; nil if it is known to be of the step's input
	descending         bool
	nullsFirst         bool
	nullsStated        bool // by the program, so the SQL keeps it even if it is the default
	partitions         int
	bounds             *Bounds
	uses               []tableUse
	table              *fromTable
	tree               *syntax.Query // of a subquery
	source             string        // that the spans of tree are in
	path               []string      // of the field that WithField names
}

var functionTraits = func() map[string]traits {
	all := map[string]traits{}
	for has, names := range map[traits]string{
		hasAggregate: `any approx_count_distinct approx_percentile avg bit_and bit_or bit_xor bool_and bool_or corr count count_if covar_pop
			covar_samp every grouping grouping_id kurtosis max mean median min percentile percentile_approx percentile_cont percentile_disc
			product regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy skewness some std stddev
			stddev_pop stddev_samp sum try_avg try_sum var_pop var_samp variance`,
		hasAggregate | needsOrder: "any_value array_agg collect_list collect_set first first_value last last_value listagg max_by min_by mode string_agg",
		hasGenerator:              "explode explode_outer inline inline_outer json_tuple posexplode posexplode_outer stack",
		updatesFields:             updateFields,
		hasVolatile:               "monotonically_increasing_id rand randn random shuffle uuid",
	} {
		for _, name := range strings.Fields(names) {
			all[name] = has
		}
	}
	return all
}()

// built works out what an expression has from its parts.
func built(e Expr) *Expr {
	e.Size, e.has = 1, 0
	for i, arg := range e.Args {
		e.Size += arg.Size
		if e.Kind != Over || i > 0 {
			e.has |= arg.has
			continue
		}
		e.has |= hasWindow
		for _, inner := range arg.Args {
			e.has |= inner.has
		}
	}
	if e.Kind == Over && traitsOf(e.Args)&hasWindow != 0 {
		e.has |= nestsWindows
	}
	if e.has |= functionTraits[e.Func]; e.Kind == Name || e.Kind == subquery {
		e.has |= hasLooseName
	}
	return &e
}

// Placed is e as written at a place.
func (e *Expr) Placed(at Origin) *Expr {
	placed := *e
	placed.At = at
	return &placed
}

// mapArgs is e with each argument changed.
func (e *Expr) mapArgs(change func(*Expr) *Expr) *Expr {
	if len(e.Args) == 0 {
		return e
	}
	changed := *e
	changed.Args = Map(e.Args, change)
	return built(changed)
}

// walk visits e and, where visit says so, its arguments.
func (e *Expr) walk(visit func(*Expr) bool) {
	if visit(e) {
		for _, arg := range e.Args {
			arg.walk(visit)
		}
	}
}

// Map gives what f makes of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

func traitsOf(exprs []*Expr) (has traits) {
	for _, e := range exprs {
		if e != nil {
			has |= e.has
		}
	}
	return has
}

// Literal is a constant, given as SQL.
func Literal(sql string) *Expr { return built(Expr{Parts: []string{sql}, level: Atom}) }

// Template is SQL that closes itself, such as a CAST, with an operand at each §.
func Template(name, sql string, args ...*Expr) *Expr {
	return built(Expr{Func: name, Parts: strings.SplitN(sql, "§", len(args)+1), Args: args, level: Atom})
}

// Operator is SQL with an operand at each §, which binds at a level and from the left.
func Operator(name, sql string, level Level, args ...*Expr) *Expr {
	e := Template(name, sql, args...)
	e.level, e.first, e.rest = level, level, min(level+1, Atom)
	if level == Compare || level == Bits || level == Not {
		e.first, e.rest = Add, Add // the dialects rank these differently, and readers do not know how
	}
	return e
}

// Call is a call of a function.
func Call(name string, args ...*Expr) *Expr {
	return Template(strings.ToLower(name), name+"("+Holes(len(args))+")", args...)
}

// Holes is a list of n operands, for a template.
func Holes(n int) string { return strings.TrimSuffix(strings.Repeat("§, ", n), ", ") }

// All joins conditions with AND.
func All(conditions ...*Expr) *Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	e := Operator("and", "§"+strings.Repeat(" AND §", len(conditions)-1), And, conditions...)
	e.rest = And
	return e
}

// Equal is a = b.
func Equal(a, b *Expr) *Expr { return Operator("=", "§ = §", Compare, a, b) }

// Cast is a cast to a type that is given as SQL.
func Cast(e *Expr, to string) *Expr { return Template("cast", "CAST(§ AS "+to+")", e) }

// Case is a CASE of conditions and values in turn, and perhaps a last value for ELSE.
func Case(args ...*Expr) *Expr {
	return Template("when", "CASE"+strings.Repeat(" WHEN § THEN §", len(args)/2)+strings.Repeat(" ELSE §", len(args)%2)+" END", args...)
}

// As is e under a name.
func (e *Expr) As(name string) *Expr {
	return built(Expr{Kind: Alias, Parts: []string{name}, Args: []*Expr{e.bare()}, At: e.At})
}

// AsSeveral is a generator under a name for each of its columns.
func (e *Expr) AsSeveral(names []string) *Expr {
	return built(Expr{Kind: Alias, Parts: names, Args: []*Expr{e.bare()}, At: e.At})
}

// bare is e without its alias.
func (e *Expr) bare() *Expr {
	if e.Kind == Alias {
		return e.Args[0]
	}
	return e
}

// Sorted is e as a sort key.
func (e *Expr) Sorted(descending, nullsFirst bool) *Expr {
	if e.Kind == SortKey {
		e = e.Args[0]
	}
	return built(Expr{Kind: SortKey, Args: []*Expr{e}, descending: descending, nullsFirst: nullsFirst, At: e.At})
}

// NullsStated is a sort key whose order of NULLs the program has, or has not, spelled out.
func (e *Expr) NullsStated(stated bool) *Expr {
	key := *e
	key.nullsStated = stated
	return &key
}

func asSortKey(e *Expr) *Expr {
	if e.Kind == SortKey {
		return e
	}
	return e.Sorted(false, true)
}

// NewVariable makes a variable for NewLambda.
func NewVariable() *Expr { return built(Expr{Kind: Variable, column: &Column{}}) }

// NewLambda is a function of some variables.
func NewLambda(variables []*Expr, body *Expr) *Expr {
	return built(Expr{Kind: Lambda, Args: append(slices.Clip(variables), body)})
}

// Window is what a WindowSpec holds.
type Window struct {
	Partition, Order []*Expr
	Bounds           *Bounds
}

// Bounds is a window's frame. The least and the greatest int64 are unbounded.
type Bounds struct {
	Range      bool
	Start, End int64
	text       string // instead, as it was written in SQL
}

// Over is e over a window.
func (e *Expr) Over(w Window) *Expr {
	return built(Expr{Kind: Over, Args: slices.Concat([]*Expr{e}, w.Partition, Map(w.Order, asSortKey)), partitions: len(w.Partition), bounds: w.Bounds})
}

func (e *Expr) window() Window {
	return Window{Partition: e.Args[1 : 1+e.partitions], Order: e.Args[1+e.partitions:], Bounds: e.bounds}
}

// String writes e as the repr of a Column does.
func (e *Expr) String() string {
	args := Map(e.Args, (*Expr).String)
	switch e.Kind {
	case Ref:
		return e.column.Name
	case Name:
		return strings.Join(e.Parts, ".")
	case Star:
		return strings.Join(append(slices.Clip(e.Parts), "*"), ".")
	case Alias:
		return args[0] + " AS " + e.Parts[0]
	case SortKey:
		return args[0] + pick(e.descending, " DESC", " ASC") + pick(e.nullsFirst, " NULLS FIRST", " NULLS LAST")
	case Over:
		frame := ""
		if e.bounds != nil {
			frame = strings.NewReplacer("UNBOUNDED FOLLOWING", "UNBOUNDED FOLLOWING", "L FOLLOWING", "", " FOLLOWING", "").Replace(e.bounds.sql(true))
		}
		return args[0] + " OVER " + windowText(args[1:1+e.partitions], args[1+e.partitions:], frame)
	case Lambda:
		return "(" + strings.Join(args[:len(args)-1], ", ") + ") -> " + args[len(args)-1]
	case Variable:
		return "x"
	}
	if (e.Func == "lag" || e.Func == "lead") && e.first != Atom && len(args) <= 3 {
		return e.Func + "(" + strings.Join(append(args, []string{"1", "NULL", "false"}[max(len(args)-1, 0):]...), ", ") + ")"
	}
	if e.level != Atom && e.Func != "" {
		return e.Func + "(" + strings.Join(args, ", ") + ")"
	}
	if e.Kind == subquery {
		args = Map(e.uses, func(use tableUse) string { return use.name })
	} else if len(args) == 0 && e.Func == "" && strings.ContainsAny(e.Parts[0][:1], "-0123456789") {
		return strings.TrimRight(e.Parts[0], "BDL")
	}
	return plain(weave(e.Parts, args))
}

// weave puts fillings between parts.
func weave(parts, fillings []string) string {
	var text strings.Builder
	for i, part := range parts {
		if text.WriteString(part); i < len(fillings) {
			text.WriteString(fillings[i])
		}
	}
	return text.String()
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
