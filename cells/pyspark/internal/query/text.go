package query

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// While SQL is put together it holds marks, each a NUL and a letter. A program's own NULs are refused.
const (
	mark      = "\x00"
	openMark  = mark + "(" // then the number of an origin, and a space
	closeMark = mark + ")"
	breakMark = mark + "n" // a line break within quotes, which indenting must leave alone
	holeMark  = mark + "h"
)

// Span ties a part of a query to where it was written.
type Span struct {
	SQL    diag.Span
	Origin Origin
}

// unmark takes the marks out of SQL, and gives the spans that they enclosed.
func unmark(marked string, origins []Origin) (string, []Span) {
	var sql strings.Builder
	var open, spans []Span
	for {
		before, after, found := strings.Cut(marked, mark)
		if sql.WriteString(before); !found {
			return sql.String(), spans
		}
		switch marked = after[1:]; mark + after[:1] {
		case breakMark:
			sql.WriteByte('\n')
		case openMark:
			var number string
			number, marked, _ = strings.Cut(marked, " ")
			span := Span{SQL: diag.Span{Start: sql.Len()}}
			if n, _ := strconv.Atoi(number); n < len(origins) {
				span.Origin = origins[n]
			}
			open = append(open, span)
		case closeMark:
			span := open[len(open)-1]
			span.SQL.End = sql.Len()
			open, spans = open[:len(open)-1], append(spans, span)
		}
	}
}

func plain(marked string) string {
	if !strings.Contains(marked, mark) {
		return marked
	}
	sql, _ := unmark(marked, nil)
	return sql
}

// Quote writes a name as SQL.
func Quote(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(syntax.Spark.Identifier(name), mark, "\uFFFD"), "\n", breakMark)
}

func indent(text, by string) string { return strings.ReplaceAll(text, "\n", "\n"+by) }

// writer writes expressions as SQL.
type writer struct {
	origins   *[]Origin             // nil if places are not wanted
	column    func(*Expr) string    // writes a Ref or a stored column
	table     func(tableUse) string // writes a table of a subquery
	taken     func(string) bool     // whether a column has the name, which a variable must then avoid
	binding   bool                  // frames are written as Spark's column names and errors have them
	windows   map[string]string     // names, by definition
	variables map[*Column]string
}

func (w *writer) placed(at Origin, sql string) string {
	if w.origins == nil || at.Cell == nil {
		return sql
	}
	*w.origins = append(*w.origins, at)
	return openMark + strconv.Itoa(len(*w.origins)-1) + " " + sql + closeMark
}

func (w *writer) list(exprs []*Expr) string { return strings.Join(Map(exprs, w.expr), ", ") }

func (w *writer) expr(e *Expr) string { return w.placed(e.At, w.unplaced(e)) }

func (w *writer) unplaced(e *Expr) string {
	switch e.Kind {
	case Ref, stored:
		return w.column(e)
	case Name:
		return strings.Join(Map(e.Parts, Quote), ".")
	case Star:
		return strings.Join(append(Map(e.Parts, Quote), "*"), ".")
	case Alias:
		return w.expr(e.Args[0])
	case SortKey:
		return w.expr(e.Args[0]) + e.direction(e.nullsStated)
	case Over:
		definition := w.window(e.window())
		if name, ok := w.windows[plain(definition)]; ok {
			definition = name
		}
		return w.operand(e.Args[0], Atom) + " OVER " + definition
	case Lambda:
		return w.lambda(e.Args[:len(e.Args)-1], e.Args[len(e.Args)-1])
	case Variable:
		return w.variables[e.column]
	case subquery:
		return weave(e.Parts, Map(e.uses, w.table))
	}
	if e.Func == "struct" {
		return w.structure(e.Args)
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = w.operand(arg, pick(i == 0, e.first, e.rest))
	}
	return weave(e.Parts, args)
}

func (w *writer) operand(e *Expr, least Level) string {
	if e = e.bare(); e.Kind == Form && e.level < least {
		return "(" + w.expr(e) + ")"
	}
	return w.expr(e)
}

func (e *Expr) direction(withNulls bool) string {
	text := pick(e.descending, " DESC", "")
	if withNulls || e.nullsFirst == e.descending {
		text += pick(e.nullsFirst, " NULLS FIRST", " NULLS LAST")
	}
	return text
}

// structure writes a struct, whose fields keep their names however its columns are written.
func (w *writer) structure(fields []*Expr) string {
	texts := Map(fields, w.expr)
	for i, field := range fields {
		if field.Kind == Alias && plain(texts[i]) != Quote(field.Parts[0]) {
			texts[i] += " AS " + Quote(field.Parts[0])
		}
	}
	return "struct(" + strings.Join(texts, ", ") + ")"
}

func (w *writer) lambda(variables []*Expr, body *Expr) string {
	if w.variables == nil {
		w.variables = map[*Column]string{}
	}
	var names []string
	for n := len(w.variables); len(names) < len(variables); n++ {
		name := string("xyz"[n%3]) + pick(n < 3, "", strconv.Itoa(n/3+1))
		inUse := w.taken(name)
		for _, other := range w.variables {
			inUse = inUse || other == name
		}
		if !inUse {
			w.variables[variables[len(names)].column], names = name, append(names, name)
		}
	}
	text := w.expr(body)
	for _, variable := range variables {
		delete(w.variables, variable.column)
	}
	return pick(len(names) == 1, names[0], "("+strings.Join(names, ", ")+")") + " -> " + text
}

func (w *writer) window(window Window) string {
	frame := ""
	if b := window.Bounds; b != nil && (w.binding || !b.isDefault(len(window.Order) > 0)) {
		frame = b.sql(w.binding)
	}
	return windowText(Map(window.Partition, w.expr), Map(window.Order, w.expr), frame)
}

func windowText(partition, order []string, frame string) string {
	return syntax.WindowText{PartitionBy: partition, OrderBy: order, Frame: frame}.String()
}

func (b *Bounds) isDefault(ordered bool) bool {
	return b.Start == math.MinInt64 && pick(ordered, b.Range && b.End == 0, b.End == math.MaxInt64)
}

// sql writes a frame. Spark itself holds each offset as one that follows, and those of RANGE as BIGINT.
func (b *Bounds) sql(asSparkHolds bool) string {
	if b.text != "" {
		return b.text
	}
	bound := func(offset int64) string {
		switch text := strconv.FormatInt(offset, 10); {
		case offset == math.MinInt64:
			return "UNBOUNDED PRECEDING"
		case offset == math.MaxInt64:
			return "UNBOUNDED FOLLOWING"
		case offset == 0:
			return "CURRENT ROW"
		case asSparkHolds || offset > 0:
			return text + pick(asSparkHolds && b.Range, "L", "") + " FOLLOWING"
		default:
			return text[1:] + " PRECEDING"
		}
	}
	return pick(b.Range, "RANGE", "ROWS") + " BETWEEN " + bound(b.Start) + " AND " + bound(b.End)
}

// groupBy writes a GROUP BY's list. A bare whole number there would be a position.
func (w *writer) groupBy(keys []*Expr, grouping string) string {
	list := w.list(Map(keys, func(key *Expr) *Expr {
		_, isPosition := key.position()
		return pick(isPosition, Cast(key, "INT"), key)
	}))
	return pick(grouping == "", list, grouping+" ("+list+")")
}

// position is the value of a bare whole number.
func (e *Expr) position() (int, bool) {
	if e.Kind != Form || len(e.Parts) != 1 {
		return 0, false
	}
	n, err := strconv.ParseInt(e.Parts[0], 10, 32)
	return int(n), err == nil
}

// names hands out names that differ, whatever their case.
type names map[string]int

func (n names) has(name string) bool { return n[strings.ToLower(name)] > 0 }

func (n names) add(all ...string) {
	for _, name := range slices.DeleteFunc(slices.Clone(all), n.has) {
		n[strings.ToLower(name)] = 1
	}
}

func (n names) fresh(wish string) string {
	name, key := wish, strings.ToLower(wish)
	for n.has(name) {
		n[key]++
		name = wish + "_" + strconv.Itoa(n[key])
	}
	n[strings.ToLower(name)] = 1
	return name
}
