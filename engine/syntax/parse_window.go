package syntax

import "github.com/windownotebook/window-notebook/engine/diag"

var frameUnits = map[string]FrameUnit{"ROWS": Rows, "RANGE": Range, "GROUPS": Groups}

var (
	windowWords     = words("PARTITION ROWS RANGE GROUPS")
	exclusionStarts = words("CURRENT GROUP TIES NO")
	sparkClauses    = map[string]string{"SORT": "ORDER", "DISTRIBUTE": "PARTITION"}
)

func (t *token) isFrameUnit() bool {
	_, ok := frameUnits[t.key]
	return ok
}

// over reads what follows the OVER of a function.
func (p *parser) over(function Name) *Window {
	keyword := p.tokens[p.at-1].Span
	if p.inWindow && !p.spark {
		diag.Bail(diag.Invalidf(function.Span, "A window function cannot be used inside the definition of a window.").Coded("nested-window").
			Hintf("Compute %s in a subquery or a WITH clause first, and use its column here.", shorten(function.Text)))
	}
	if p.is("(") {
		return p.window()
	}
	if !p.peek().isName() || p.is("PARTITION", "BY") {
		invalid(keyword, "OVER needs a window in parentheses.", "Write OVER (PARTITION BY … ORDER BY …), or OVER () for all rows.")
	}
	name := p.takeName()
	return &Window{Node: name.Node, Base: name, Bare: true}
}

func (p *parser) namedWindow(in *Select) NamedWindow {
	name := p.name("a name for the window")
	if p.expect("AS"); p.spark && p.peek().isName() {
		base := p.takeName()
		in.AsDuckDB = append(in.AsDuckDB, Edit{base.Span, "(" + DuckDB.Identifier(base.Text) + ")"})
		return NamedWindow{Name: name, Window: &Window{Node: base.Node, Base: base}}
	}
	return NamedWindow{Name: name, Window: p.window()}
}

func (p *parser) window() *Window {
	defer p.endSubtree(p.subtree())
	opening := p.open("(")
	outer := p.inWindow
	p.inWindow = true
	w := &Window{}
	if t := p.peek(); t.isName() && (p.ahead(1).key == ")" || !windowWords[t.key]) {
		if t.key == "EXCLUDE" && exclusionStarts[p.ahead(1).key] {
			p.checkWindowEnd()
		}
		w.Base = p.takeName()
		if word := upper(w.Base.Text); windowWords[word] && !p.is(")") {
			invalid(t.Span, "A window named "+word+" cannot be refined.", "Give the window another name.")
		}
	}
	if p.accept("PARTITION") {
		p.by("PARTITION")
		w.PartitionBy = p.expressions()
	}
	if p.is("ORDER") {
		w.OrderBy = p.orderBy()
		if star, all := w.OrderBy[0].Expr.(*Star); all {
			invalid(star.Span, "A window cannot be ordered by ALL.", "Name the columns to order by.")
		}
	}
	if p.peek().isFrameUnit() {
		w.Frame = p.frame()
	}
	p.checkWindowEnd()
	if !p.is(")") && p.peek().Kind != endToken && w.Frame == nil {
		p.fail(w.missingClauses() + `a frame or ")" in the window`)
	}
	p.inWindow = outer
	p.close(opening)
	w.Node = p.branch(opening.Span.Start)
	return w
}

// missingClauses lists what could still stand before the frame.
func (w *Window) missingClauses() string {
	switch {
	case w.OrderBy != nil:
		return ""
	case w.PartitionBy != nil:
		return "ORDER BY, "
	default:
		return "PARTITION BY, ORDER BY, "
	}
}

// checkWindowEnd explains a clause that has no place here.
func (p *parser) checkWindowEnd() {
	switch t := p.peek(); t.key {
	case "PARTITION", "ORDER":
		invalid(t.Span, t.key+" BY is out of place in this window.", "The order is PARTITION BY, ORDER BY, then the frame, each at most once.")
	case "GROUP":
		invalid(t.Span, "A window has no GROUP BY.", "Write PARTITION BY.")
	case "WHERE":
		invalid(t.Span, "A window has no WHERE.", "Put FILTER (WHERE …) before OVER.")
	case "LIMIT":
		invalid(t.Span, "A window has no LIMIT.", "To look at a few rows, write a frame: ROWS 2 PRECEDING. To keep the top rows, write QUALIFY row_number() OVER (…) <= 3.")
	case "ASC", "DESC":
		invalid(t.Span, t.key+" belongs straight after a key of ORDER BY.", "Write PARTITION BY a ORDER BY b "+t.key+".")
	case "BY":
		if previous := &p.tokens[p.at-1]; sparkClauses[previous.key] != "" {
			invalid(previous.Span.To(t.Span), "A window has no "+previous.key+" BY.", "Write "+sparkClauses[previous.key]+" BY.")
		}
	case "EXCLUDE":
		invalid(t.Span, "EXCLUDE needs a frame before it.", "Write ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW EXCLUDE ….")
	}
}

// by takes the BY of PARTITION BY, ORDER BY or GROUP BY.
func (p *parser) by(keyword string) {
	if p.accept("BY") {
		return
	}
	t, hint := &p.tokens[p.at-1], "Write "+keyword+" BY and then the columns."
	if p.tokens[p.at-2].key == "," {
		hint = p.quotingHint(t)
	}
	invalid(t.Span, keyword+" must be followed by BY.", hint)
}

func (p *parser) frame() *Frame {
	start := p.start()
	f := &Frame{Unit: frameUnits[p.next().key], End: Bound{Kind: CurrentRow}}
	between := p.accept("BETWEEN")
	f.Start = p.bound()
	if between {
		p.expect("AND")
		f.End = p.bound()
	} else if p.is("AND") {
		invalid(p.peek().Span, "A frame with two ends needs BETWEEN.", "Write "+f.Unit.String()+" BETWEEN … AND ….")
	}
	if p.is("EXCLUDE") {
		f.Exclude = p.exclusion()
	}
	f.Node = p.from(start)
	switch {
	case p.spark: // whose offsets may be negative
	case f.Start.Kind == UnboundedFollowing:
		invalid(f.Start.Span, "A frame cannot start at UNBOUNDED FOLLOWING.", "To reach the last row, write BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING.")
	case f.End.Kind == UnboundedPreceding:
		invalid(f.End.Span, "A frame cannot end at UNBOUNDED PRECEDING.", "To reach the first row, write BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW.")
	case f.Start.Kind > f.End.Kind && !between:
		invalid(f.Start.Span, "A frame without BETWEEN ends at the current row, so it cannot start after it.", "Write BETWEEN CURRENT ROW AND … FOLLOWING.")
	case f.Start.Kind > f.End.Kind:
		invalid(f.Start.Span.To(f.End.Span), "This frame ends before it starts.", "Swap its ends: the earlier one comes first.")
	}
	return f
}

func (p *parser) bound() Bound {
	start := p.start()
	if p.accept("CURRENT", "ROW") {
		return Bound{Node: p.from(start), Kind: CurrentRow}
	}
	if p.accept("UNBOUNDED", "PRECEDING") {
		return Bound{Node: p.from(start), Kind: UnboundedPreceding}
	}
	if p.accept("UNBOUNDED", "FOLLOWING") {
		return Bound{Node: p.from(start), Kind: UnboundedFollowing}
	}
	if p.peek().Kind == NumberToken && p.ahead(1).key == "AND" {
		p.next()
		p.failBound()
	}
	b := Bound{Kind: Preceding, Offset: p.expression()}
	if p.accept("FOLLOWING") {
		b.Kind = Following
	} else if !p.accept("PRECEDING") {
		p.failBound()
	}
	b.Node = p.from(start)
	return b
}

func (p *parser) failBound() {
	previous, t := &p.tokens[p.at-1], p.peek()
	if previous.key == "CURRENT" {
		invalid(previous.Span, "CURRENT must be followed by ROW.", "Write CURRENT ROW, under RANGE and GROUPS too.")
	}
	if t.key == "AND" || t.key == ")" && previous.Kind == NumberToken {
		invalid(previous.Span, "This end of the frame has no direction.", "Write PRECEDING after it to look back, or FOLLOWING to look ahead.")
	}
	if previous.Kind == NumberToken && t.isUnit() {
		invalid(previous.Span.To(t.Span), "A length of time is written with INTERVAL.", "Write INTERVAL "+shorten(p.text(previous))+" "+t.key+".")
	}
	p.fail("PRECEDING or FOLLOWING" + p.afterPrevious())
}

func (p *parser) exclusion() Exclusion {
	for e := ExcludeNoOthers; e <= ExcludeTies; e++ {
		if p.acceptPhrase(e.String()) {
			return e
		}
	}
	p.next()
	p.fail("CURRENT ROW, GROUP, TIES or NO OTHERS after EXCLUDE")
	return ExcludeNoOthers
}

func (p *parser) orderBy() []OrderItem {
	p.expect("ORDER")
	p.by("ORDER")
	if all := p.peek(); p.accept("ALL") {
		return []OrderItem{p.ordered(all.Span.Start, &Star{Node: Node{all.Span}})}
	}
	return list(p, func() OrderItem {
		start := p.start()
		return p.ordered(start, p.expression())
	})
}

// ordered reads the direction and the place of NULLs after a key.
func (p *parser) ordered(start int, key Expr) OrderItem {
	item := OrderItem{Expr: key}
	if p.accept("ASC") || p.accept("ASCENDING") {
		item.Direction = Ascending
	} else if p.accept("DESC") || p.accept("DESCENDING") {
		item.Direction = Descending
	}
	if p.accept("NULLS") {
		switch {
		case p.accept("FIRST"):
			item.Nulls = NullsFirst
		case p.accept("LAST"):
			item.Nulls = NullsLast
		default:
			p.fail("FIRST or LAST after NULLS")
		}
	}
	item.Node = p.from(start)
	return item
}
