package query

import (
	"slices"
	"strconv"
	"strings"
)

// lineWidth is the length past which a list goes on a line for each item.
const lineWidth = 80

// selectWriter writes one block.
type selectWriter struct {
	writer
	*block
	shadowed  map[string]bool // names that mean something else among the outputs
	afterward bool            // the clause sees the outputs
	qualified bool            // a column has been written with its table
}

// query writes a block over lines.
func (p *printer) query(b *block) string {
	if b.text != "" {
		return b.text
	}
	w := &selectWriter{block: b, shadowed: map[string]bool{}}
	w.writer = writer{origins: &p.origins, column: w.stored, table: p.use, taken: func(name string) bool { return b.inFrom(name) > 0 }}
	definitions := w.nameWindows()
	head := pick(b.distinct, "SELECT DISTINCT ", "SELECT ")
	first := clause(head, w.outputList(), ",")
	var lines []string
	if b.where != nil {
		lines = append(lines, w.conditions("WHERE ", b.where))
	}
	if len(b.keys) > 0 {
		lines = append(lines, "GROUP BY "+w.groupBy(b.keys, b.grouping))
	}
	w.afterward = true
	if b.having != nil {
		lines = append(lines, w.conditions("HAVING ", b.having))
	}
	if definitions != nil {
		lines = append(lines, clause("WINDOW ", definitions, ","))
	}
	if b.order != nil {
		lines = append(lines, "ORDER BY "+strings.Join(Map(b.order, w.sortKey), ", "))
	}
	if b.limit >= 0 {
		lines = append(lines, w.placed(b.at, "LIMIT "+strconv.Itoa(b.limit)))
	}
	if b.offset > 0 {
		lines = append(lines, w.placed(b.at, "OFFSET "+strconv.Itoa(b.offset)))
	}
	w.afterward = false
	return strings.Join(slices.Concat([]string{first}, Map(b.from, w.fromLine), lines), "\n")
}

// inFrom counts the columns that have a name, which is in lower case.
func (b *block) inFrom(name string) (count int) {
	for _, t := range b.from {
		count += t.names[name]
	}
	return count
}

// clause writes a list on one line if it is short.
func clause(head string, items []string, separator string) string {
	if line := head + strings.Join(items, separator+" "); len(plain(line)) <= lineWidth {
		return line
	}
	return head + indent(strings.Join(items, separator+"\n"), strings.Repeat(" ", len(head)))
}

func (w *selectWriter) conditions(head string, all []*Expr) string {
	return clause(head, Map(all, func(e *Expr) string { return w.operand(e, pick(len(all) > 1, And, Any)) }), " AND")
}

func (w *selectWriter) stored(c *Expr) string {
	key := strings.ToLower(c.Parts[0])
	if w.inFrom(key) > 1 || w.afterward && w.shadowed[key] {
		w.qualified = true
		return Quote(c.table.label) + "." + Quote(c.Parts[0])
	}
	return Quote(c.Parts[0])
}

func (w *selectWriter) fromLine(t *fromTable) string {
	name := t.sql
	if label := Quote(t.label); label != name && (w.qualified || len(w.from) > 1) {
		name += " AS " + label
	}
	switch {
	case t.join == "":
		return "FROM " + name
	case t.on != nil:
		return t.join + " " + name + " ON " + w.expr(t.on)
	}
	return pick(t.join == innerJoin, "CROSS JOIN "+name, t.join+" "+name+" ON TRUE")
}

// nameWindows names the windows that are used more than once, and gives their definitions.
func (w *selectWriter) nameWindows() (definitions []string) {
	uses := map[string]int{}
	var firsts []string
	for _, it := range w.items {
		eachWindow(it.expr, func(over *Expr) {
			definition := w.window(over.window())
			if uses[plain(definition)]++; uses[plain(definition)] == 1 {
				firsts = append(firsts, w.placed(over.At, definition))
			}
		})
	}
	w.windows = map[string]string{}
	for _, definition := range firsts {
		if key := plain(definition); uses[key] > 1 && key != "()" {
			name := "w" + pick(definitions == nil, "", strconv.Itoa(len(definitions)+1))
			w.windows[key], definitions = name, append(definitions, name+" AS "+definition)
		}
	}
	return definitions
}

// outputList writes the items, with plain columns that follow each other as one.
func (w *selectWriter) outputList() (list []string) {
	star, covered := w.star()
	if covered > 0 {
		list = append(list, star)
	}
	afterColumn := false
	for _, it := range w.items[covered:] {
		sql, isColumn := w.expr(it.expr), it.expr.Kind == stored && it.expr.Parts[0] == it.name
		if !isColumn {
			w.shadowed[strings.ToLower(it.name)] = true
			if call := plain(sql); call != it.name || functionTraits[it.expr.Func]&hasAggregate == 0 {
				sql += " AS " + Quote(it.name)
			}
			sql = w.placed(it.at, sql)
		}
		if last := len(list) - 1; isColumn && afterColumn && len(list[last])+len(sql) < lineWidth {
			list[last] += ", " + sql
		} else {
			list = append(list, sql)
		}
		afterColumn = isColumn
	}
	return list
}

// star writes the first items as * or * EXCEPT where that is shorter, and says how many it covers.
func (w *selectWriter) star() (sql string, covered int) {
	if len(w.from) > 1 || w.grouped {
		return "", 0
	}
	var left []string
	for _, c := range w.from[0].columns {
		if covered < len(w.items) && w.items[covered].expr == c && w.items[covered].name == c.Parts[0] {
			covered++
		} else {
			left = append(left, Quote(c.Parts[0]))
		}
	}
	switch {
	case left == nil:
		return "*", covered
	case covered > 2*len(left)+1:
		return "* EXCEPT (" + strings.Join(left, ", ") + ")", covered
	}
	return "", 0
}

// sortKey writes a key of ORDER BY, by its name if it is an output.
func (w *selectWriter) sortKey(key *Expr) string {
	i := slices.IndexFunc(w.items, func(it item) bool { return it.expr == key.Args[0] })
	if i < 0 {
		return w.expr(key)
	}
	name := Quote(w.items[i].name)
	if slices.ContainsFunc(w.items, func(it item) bool { return strings.EqualFold(it.name, w.items[i].name) && it.expr != key.Args[0] }) {
		name = strconv.Itoa(i + 1)
	}
	return w.placed(key.At, name+key.direction(key.nullsStated))
}
