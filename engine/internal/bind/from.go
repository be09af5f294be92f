package bind

import (
	"errors"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/internal/plan"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// fromClause binds the sources of one FROM.
type fromClause struct {
	scope
	unnamed int // subqueries without an alias, so far
}

func (f *fromClause) source(source syntax.Source) (plan.Node, fields) {
	switch source := source.(type) {
	case *syntax.TableRef:
		return f.tableRef(source)
	case *syntax.Derived:
		name := "unnamed_subquery"
		if source.Alias.Name.Text == "" {
			if f.unnamed++; f.unnamed > 1 {
				name += itoa(f.unnamed)
			}
		}
		query := f.query(source.Query, f.setting)
		if _, isList := source.Query.Body.(*syntax.Values); isList {
			f.sparkAlias(source.Alias, query.Names, source.Span)
		}
		return named(query, name, source.Alias, source.Span)
	case *syntax.TableCall:
		return f.tableCall(source)
	}
	return f.join(source.(*syntax.Join))
}

// named makes a source of a query, under its alias if it has one.
func named(query *plan.Query, name string, alias syntax.Alias, at diag.Span) (plan.Node, fields) {
	if alias.Name.Text != "" {
		name = alias.Name.Text
	}
	if extra := alias.Columns[min(len(query.Outputs), len(alias.Columns)):]; len(extra) > 0 {
		fail(extra[0].Span, "%s has %s, but %d names are given.", name, plural(len(query.Outputs), "column"), len(alias.Columns))
	}
	node, columns := project(&plan.Query{Node: query.Node, Names: renamed(query.Names, alias.Columns), Outputs: query.Outputs}, at)
	listed := mapped(columns, func(column *plan.Expr) field { return field{table: name, name: column.Name, expr: column} })
	for i, written := range query.Names {
		if i >= len(alias.Columns) && written != listed[i].name {
			first := indexOfName(query.Names, written)
			if listed[i].repeats = written; query.Outputs[first] != query.Outputs[i] {
				listed[i].hiddenBy = columns[first]
			}
		}
	}
	return node, listed
}

func (f *fromClause) tableRef(ref *syntax.TableRef) (plan.Node, fields) {
	name := ref.Name.Text
	hasSchema := strings.HasSuffix(strings.TrimSpace(f.Source[ref.Span.Start:ref.Name.Span.Start]), ".")
	if c := f.ctes.find(name); c != nil && !hasSchema {
		return named(f.bindCTE(c), name, ref.Alias, ref.Span)
	}
	relation := f.relation(ref.Name, f.ctes)
	if relation.View != nil {
		return named(f.view(relation, ref), name, ref.Alias, ref.Span)
	}
	if !slices.Contains(f.Tables, relation.Name) {
		f.Tables = append(f.Tables, relation.Name)
	}
	rows := scan(relation.Table, ref.Span)
	for i := range relation.Types {
		rows.Outputs[i].Spark = &relation.Types[i]
	}
	return named(rows, name, ref.Alias, ref.Span)
}

func scan(stored *table.Table, at diag.Span) *plan.Query {
	node := &plan.Scan{Table: stored}
	for i, column := range stored.Columns {
		node.Columns = append(node.Columns, newColumn(stored.Names[i], column.Type(), at))
	}
	return &plan.Query{Node: node, Names: stored.Names, Outputs: node.Columns}
}

func (b *binder) relation(name syntax.Name, ctes *cte) Relation {
	relation, ok := b.Catalog.Relation(name.Text)
	if ok {
		return relation
	}
	known := b.Catalog.Names()
	for ; ctes != nil; ctes = ctes.setting.ctes {
		known = append(known, ctes.syntax.Name.Text)
	}
	err := diag.Invalidf(name.Span, "There is no table named %s.", name.Text).Coded("unknown-table")
	const mostListed = 12
	if len(known) > 0 && len(known) <= mostListed {
		err = err.Hintf("The tables are %s.", strings.Join(known, ", "))
	}
	if SameName(name.Text, "dual") {
		err = err.Hintf("A SELECT needs no table: leave out FROM.")
	}
	diag.Bail(err.Suggest(name.Text, known))
	return Relation{}
}

const maxViewUses = 1000

// view binds a view's query, which lies in another text than the statement.
func (b *binder) view(view Relation, ref *syntax.TableRef) *plan.Query {
	if slices.Contains(b.views, view.Name) {
		fail(ref.Span, "The view %s reads itself.", view.Name)
	}
	if b.expanded++; b.expanded > maxViewUses {
		diag.Bail(diag.Limitf(ref.Span, "This query reads views more than %d times.", maxViewUses))
	}
	config, edits, translation := b.Config, b.Pins.edits, b.Translation.edits
	b.Source, b.Dialect, b.Spark, b.views = view.Source, view.Dialect, view.Session, append(b.views, view.Name)
	b.Pins.edits, b.Translation.edits = nil, map[diag.Span]string{}
	query, err := func() (_ *plan.Query, err error) {
		defer diag.Catch(&err)
		return b.query(view.View.Query, setting{}), nil
	}()
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		diag.Bail(&diag.Error{Kind: fault.Kind, Class: fault.Class, Code: fault.Code, Message: "In the view " + view.Name + ": " + fault.Message, Hint: fault.Hint, Span: ref.Span})
	}
	query = &plan.Query{Node: query.Node, Names: renamed(query.Names, view.View.Aliases), Outputs: query.Outputs}
	inner := b.Pins
	b.Config, b.Pins.edits, b.Translation.edits, b.views = config, edits, translation, b.views[:len(b.views)-1]
	b.pinView(view, ref, inner, query.Names)
	node, columns := project(query, ref.Span)
	return &plan.Query{Node: &plan.Foreign{Input: node, Span: ref.Span}, Names: query.Names, Outputs: columns}
}

// tableCall binds range, generate_series and unnest, each as the items of a list.
func (f *fromClause) tableCall(call *syntax.TableCall) (plan.Node, fields) {
	if f.isSpark() {
		return f.sparkTable(call)
	}
	name, args := Fold(call.Name.Text), f.in(constants).exprs
	var list *plan.Expr
	switch {
	case name == "unnest" && len(call.Args) == 1:
		list = f.asList(args(call.Args)[0])
	case name == "range" || name == "generate_series":
		list = f.operate(name, call.Span, args(call.Args)...)
	default:
		unsupported(call.Span, "the table function %s", call.Name.Text)
	}
	node := &plan.Unnest{Input: oneRow(), Lists: []*plan.Expr{list}, Columns: []*plan.Expr{newColumn(name, list.Type.Item(), call.Span)}}
	query := &plan.Query{Node: node, Names: []string{name}, Outputs: node.Columns}
	if call.Ordinality {
		node.Ordinal = newColumn("ordinality", table.BigInt.Type(), call.Span)
		query.Names, query.Outputs = []string{name, "ordinality"}, []*plan.Expr{node.Columns[0], node.Ordinal}
	}
	alias := call.Alias
	namesColumn := alias.Name.Text != "" && alias.Columns == nil && !call.Ordinality && !SameName(alias.Name.Text, name)
	if namesColumn {
		alias.Columns = []syntax.Name{alias.Name}
	}
	projected, columns := named(query, name, alias, call.Span)
	if namesColumn {
		columns = append(columns, field{table: alias.Name.Text, name: name, expr: columns[0].expr, spare: true})
	}
	return projected, columns
}
