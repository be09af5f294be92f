package syntax

import (
	"errors"
	"reflect"
	"testing"

	"github.com/windownotebook/window-notebook/engine/diag"
)

func parseAll(source string) (Statement, error) { return Parse(source, diag.Span{End: len(source)}) }

func kindOf(err error) diag.Kind {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return fault.Kind
	}
	return ""
}

// plainSelect is the SELECT that a statement is, or an empty one.
func plainSelect(statement Statement) *Select {
	if q, ok := statement.(*Query); ok {
		if s, ok := q.Body.(*Select); ok {
			return s
		}
	}
	return &Select{}
}

// columnNames names the items of a plain SELECT, up to the first star.
func columnNames(statement Statement) []string {
	s := plainSelect(statement)
	var names []string
	for _, item := range s.Items {
		if _, star := item.Expr.(*Star); star {
			break
		}
		name := item.Alias.Text
		if name == "" {
			name = ColumnName(item.Expr, windowResolver(s.Windows))
		}
		names = append(names, name)
	}
	return names
}

// checkSpans holds every node to its promise: it lies inside its parent, its
// brackets balance, and an expression's text parses alone to the same expression.
func checkSpans(t *testing.T, source string, statement Statement) {
	t.Helper()
	var visit func(v reflect.Value, parent diag.Span)
	visit = func(v reflect.Value, parent diag.Span) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			if !v.IsNil() {
				visit(v.Elem(), parent)
			}
		case reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i), parent)
			}
		case reflect.Struct:
			if node, ok := v.Interface().(interface{ Pos() diag.Span }); ok && node.Pos() != (diag.Span{}) {
				span := node.Pos()
				_, isName := node.(Name) // a column's constraint names the column, which stands before it
				if !isName && (span.Start < parent.Start || span.End > parent.End) || !balanced(span.Text(source)) {
					t.Fatalf("%s has the span %q inside %q", v.Type(), span.Text(source), parent.Text(source))
				}
				parent = span
			}
			for field, value := range v.Fields() {
				if field.IsExported() && !field.Anonymous || field.Name == "Create" {
					visit(value, parent)
				}
			}
		default:
		}
	}
	visit(reflect.ValueOf(statement), diag.Span{End: len(source)})
	checkItemsAlone(t, source, statement)
}

func checkItemsAlone(t *testing.T, source string, statement Statement) {
	t.Helper()
	for _, item := range plainSelect(statement).Items {
		span := item.Expr.Pos()
		if span == (diag.Span{}) {
			continue
		}
		p := &parser{source: source, tokens: DuckDB.significantTokens(source, span)}
		if alone, err := run(p, p.expression); err != nil || exprText(alone) != exprText(item.Expr) {
			t.Fatalf("%q alone is not %s: %v", span.Text(source), exprText(item.Expr), err)
		}
	}
}

func balanced(text string) bool {
	depth := 0
	for _, t := range Tokens(text) {
		switch t.Span.Text(text) {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth < 0 || t.Unclosed {
			return false
		}
	}
	return depth == 0 && text != ""
}
