package syntax

import (
	"strconv"
	"strings"
)

// ColumnName is the name that DuckDB gives a select item without an alias: a
// column's own name, or else the expression in DuckDB's spelling. For a window
// that names another, window gives the full definition; it may be nil.
func ColumnName(e Expr, window func(*Window) *Window) string {
	if column, ok := e.(*Column); ok {
		return column.Parts[len(column.Parts)-1].Text
	}
	p := &printer{resolve: window}
	p.expr(e)
	return p.String()
}

func exprText(e Expr) string {
	p := &printer{}
	p.expr(e)
	return p.String()
}

// maxExpandedName is the length past which a name no longer repeats the operand
// of a CASE or the definition of a window, which could make it grow without end.
const maxExpandedName = 1 << 14

type printer struct {
	strings.Builder
	resolve func(*Window) *Window
}

func (p *printer) mayExpand() bool { return p.Len() < maxExpandedName }

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (p *printer) writeIf(condition bool, text string) {
	if condition {
		p.WriteString(text)
	}
}

// around writes e between two texts, or nothing if e is nil.
func (p *printer) around(before string, e Expr, after string) {
	if e != nil {
		p.write(before)
		p.expr(e)
		p.write(after)
	}
}

// each writes items with commas between two texts, or nothing if there are none.
func each[T any](p *printer, before string, items []T, write func(T), after string) {
	for _, item := range items {
		p.write(before)
		write(item)
		before = ", "
	}
	p.writeIf(len(items) > 0, after)
}

func (p *printer) exprs(items []Expr) { each(p, "", items, p.expr, "") }
func (p *printer) name(name Name)     { p.write(QuoteName(name.Text)) }

func dotted(parts []Name) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = QuoteName(part.Text)
	}
	return strings.Join(quoted, ".")
}

func (p *printer) expr(e Expr) {
	switch e := e.(type) {
	case nil:
		p.write("DEFAULT")
	case *Literal:
		p.literal(e)
	case *Column:
		p.write(dotted(e.Parts))
	case *Positional:
		p.write("#", strconv.Itoa(e.Index))
	case *Star:
		p.star(e)
	case *Operator:
		p.operator(e)
	case *Call:
		p.call(e)
	case *Cast:
		p.writeIf(e.Try, "TRY_")
		p.around("CAST(", e.Expr, " AS ")
		p.typeName(e.Type)
		p.write(")")
	case *Case:
		p.caseExpr(e)
	case *Lambda:
		each(p, "(lambda ", e.Params, p.name, ": ")
		p.around("", e.Body, ")")
	case *Subquery:
		p.subquery(e)
	}
}

func (p *printer) literal(e *Literal) {
	switch {
	case e.Kind == NullLiteral:
		p.write("NULL")
	case e.Kind == StringLiteral:
		p.write(QuoteString(e.Text))
	case e.spelling != "":
		p.write(e.spelling)
	default:
		p.write(e.Text)
	}
}

func (p *printer) star(e *Star) {
	if e.Table.Text != "" {
		p.write(QuoteName(e.Table.Text), ".")
	}
	p.write("*")
	each(p, " EXCLUDE (", e.Exclude, func(c *Column) { p.expr(c) }, ")")
	each(p, " REPLACE (", e.Replace, p.selectItem, ")")
	each(p, " RENAME (", e.Rename, p.selectItem, ")")
}

// operatorSymbols are DuckDB's spellings, where they are not an Operator's Op.
var operatorSymbols = map[string]string{"<>": "!=", "LIKE": "~~", "ILIKE": "~~*", "GLOB": "~~~"}

func symbol(op string) string {
	if spelled, ok := operatorSymbols[op]; ok {
		return spelled
	}
	return op
}

func (p *printer) infix(args []Expr, op string) {
	p.around("(", args[0], " "+op)
	p.around(" ", args[1], ")")
}

func (p *printer) operator(e *Operator) {
	first := e.Args[0]
	switch e.Op {
	case "NOT":
		if like, ok := first.(*Operator); ok && e.spelling != "" {
			p.infix(like.Args, e.spelling)
		} else {
			p.around("(NOT ", first, ")")
		}
	case "AND", "OR":
		p.write("(")
		p.conjunction(e, e.Op)
		p.write(")")
	case "IS NULL", "IS NOT NULL":
		p.around("(", first, " "+e.Op+")")
	case "BETWEEN":
		p.around("(", first, " BETWEEN ")
		p.around("", e.Args[1], " AND ")
		p.around("", e.Args[2], ")")
	case "IN":
		p.around("(", first, " IN (")
		each(p, "", e.Args[1:], p.expr, "))")
	case "[]", "[:]":
		p.around("", first, "[")
		for i, end := range e.Args[1:] {
			p.writeIf(i > 0, ":")
			if leftOut := end.Pos().End == 0; !leftOut {
				p.expr(end)
			}
		}
		p.write("]")
	case "SIMILAR TO":
		each(p, "regexp_full_match(", e.Args, p.expr, ")")
	default:
		switch {
		case len(e.Args) == 1:
			p.around("("+e.Op+"(", first, "))")
		case len(e.Args) > 2:
			each(p, lower(e.Op)+"_escape(", e.Args, p.expr, ")")
		case e.spelling != "":
			p.infix(e.Args, e.spelling)
		default:
			p.infix(e.Args, symbol(e.Op))
		}
	}
}

// conjunction writes nested ANDs, or nested ORs, as one list.
func (p *printer) conjunction(e Expr, op string) {
	same, ok := e.(*Operator)
	if !ok || same.Op != op {
		p.expr(e)
		return
	}
	for i, arg := range same.Args {
		p.writeIf(i > 0, " "+op+" ")
		p.conjunction(arg, op)
	}
}

func (p *printer) caseExpr(e *Case) {
	p.write("CASE ")
	for i, when := range e.Whens {
		if e.Operand != nil && (i == 0 || p.mayExpand()) {
			p.write(" WHEN (")
			p.infix([]Expr{e.Operand, when.If}, "=")
			p.write(")")
		} else {
			p.around(" WHEN (", when.If, ")")
		}
		p.around(" THEN (", when.Then, ")")
	}
	p.writeIf(e.Else == nil, " ELSE NULL")
	p.around(" ELSE ", e.Else, "")
	p.write(" END")
}

func (p *printer) typeName(t TypeName) {
	if t.Name == "LIST" && len(t.Fields) == 1 {
		p.typeName(t.Fields[0].Type)
		p.write("[]")
		return
	}
	p.write(t.spelling)
	p.writeIf(t.spelling == "", t.Name)
	each(p, "(", t.Params, func(n int) { p.write(strconv.Itoa(n)) }, ")")
	each(p, "(", t.Fields, func(field FieldDef) {
		if field.Name.Text != "" {
			p.write(QuoteName(field.Name.Text), " ")
		}
		p.typeName(field.Type)
	}, ")")
}

func (p *printer) call(e *Call) {
	name, args, argNames := functionName(e), e.Args, e.ArgNames
	switch e.form {
	case fieldForm:
		p.around("(", args[0], ").")
		if field, ok := args[1].(*Literal); ok {
			p.write(QuoteName(field.Text))
		}
		return
	case arrayForm:
		p.write("(ARRAY[")
		p.exprs(args)
		p.write("])")
		return
	case prefixForm:
		p.infix(args, "^@")
		return
	case methodForm:
		p.around("", args[0], ".")
		args, argNames = args[1:], argNames[min(1, len(argNames)):]
	case plainForm:
		if e.schema != nil {
			p.write(dotted(e.schema), ".")
		}
	}
	if onlyStar(e) {
		args = nil
	}
	p.write(name, "(")
	p.writeIf(e.Distinct, "DISTINCT ")
	for i, arg := range args {
		p.writeIf(i > 0, ", ")
		if i < len(argNames) && argNames[i] != "" {
			p.write(QuoteName(argNames[i]), " := ")
		}
		p.expr(arg)
	}
	p.writeIf(len(args) == 0 && e.OrderBy != nil && e.Over == nil, ") WITHIN GROUP (")
	each(p, " ORDER BY ", e.OrderBy, p.orderItem, "")
	p.writeIf(e.Nulls == IgnoreNulls, " IGNORE NULLS")
	p.write(")")
	p.around(" FILTER (WHERE ", e.Filter, ")")
	if e.Over != nil {
		p.window(e.Over)
	}
}

// onlyStar reports whether a call's one argument is a bare *, which DuckDB drops.
func onlyStar(e *Call) bool {
	if len(e.Args) != 1 {
		return false
	}
	star, ok := e.Args[0].(*Star)
	return ok && star.Table.Text == "" && star.Exclude == nil && star.Replace == nil
}

func functionName(e *Call) string {
	name := lower(e.Name.Text)
	switch {
	case name == "coalesce":
		return "COALESCE"
	case name == "grouping", name == "grouping_id":
		return "GROUPING"
	case name == "count" && e.Over == nil && (len(e.Args) == 0 || onlyStar(e)):
		return "count_star"
	case (name == "first" || name == "last") && e.Over != nil:
		return name + "_value"
	case e.Over != nil:
		return name
	case e.Within:
		name = orderedAggregates[name].plainName
	}
	return QuoteName(name)
}

func (p *printer) orderItem(item OrderItem) {
	if _, all := item.Expr.(*Star); all {
		p.write("COLUMNS(*)")
	} else {
		p.expr(item.Expr)
	}
	p.write([...]string{"", " ASC", " DESC"}[item.Direction], [...]string{"", " NULLS FIRST", " NULLS LAST"}[item.Nulls])
}

func (p *printer) window(w *Window) {
	p.write(" OVER (")
	start := p.Len()
	space := func() string {
		if p.Len() > start {
			return " "
		}
		return ""
	}
	if w.Base.Text != "" {
		if p.resolve != nil && p.mayExpand() {
			w = p.resolve(w)
		} else {
			p.name(w.Base)
		}
	}
	each(p, space()+"PARTITION BY ", w.PartitionBy, p.expr, "")
	each(p, space()+"ORDER BY ", w.OrderBy, p.orderItem, "")
	if f := w.Frame; f != nil && !f.isDefault() {
		unit := f.Unit
		if f.Start.Kind == UnboundedPreceding && f.End.Kind == UnboundedFollowing {
			unit = Rows
		}
		p.write(space(), unit.String(), " BETWEEN ")
		p.bound(f.Start)
		p.write(" AND ")
		p.bound(f.End)
		p.writeIf(f.Exclude != ExcludeNoOthers, " "+f.Exclude.String())
	}
	p.write(")")
}

func (f *Frame) isDefault() bool {
	return f.Unit == Range && f.Start.Kind == UnboundedPreceding && f.End.Kind == CurrentRow && f.Exclude == ExcludeNoOthers
}

func (p *printer) bound(b Bound) {
	p.around("", b.Offset, " ")
	p.write(b.Kind.String())
}
