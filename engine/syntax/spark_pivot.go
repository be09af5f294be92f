package syntax

import (
	"slices"

	"github.com/windownotebook/window-notebook/engine/diag"
)

// Pivot is Spark's PIVOT or UNPIVOT with the source before it. It is no part of a tree:
// its columns depend on those of the source, so a caller puts a table in its place.
type Pivot struct {
	Node
	With       []CTE // that the source can read, outermost first
	Source     Source
	Aggregates []SelectItem // nil for UNPIVOT
	Value      Name         // the column that UNPIVOT fills
	For        Name
	In         []SelectItem
	KeepsNulls bool
}

// FirstPivot gives the first Pivot of a Spark statement, whose source has none. It is nil if there is none before an error.
func FirstPivot(source string) (*Pivot, error) {
	p := &parser{source: source, tokens: Spark.significantTokens(source, diag.Span{End: len(source)}), spark: true}
	_, err := run(p, p.statement)
	if p.pivot == nil || p.pivot.In != nil {
		return p.pivot, nil
	}
	return nil, err
}

// notePivot reads a PIVOT or an UNPIVOT for FirstPivot, and refuses it.
func (p *parser) notePivot(source Source) {
	keyword := p.peek()
	if keyword.key != "PIVOT" && keyword.key != "UNPIVOT" {
		return
	}
	if p.spark {
		p.pivot = &Pivot{With: slices.Clone(p.visible), Source: source}
		p.pivotClause(p.pivot)
	}
	unsupported(keyword.Span, keyword.key)
}

func (p *parser) pivotClause(pivot *Pivot) {
	isUnpivot := p.next().key == "UNPIVOT"
	if isUnpivot && (p.word(0) == "INCLUDE" || p.word(0) == "EXCLUDE") {
		pivot.KeepsNulls = upper(p.text(p.next())) == "INCLUDE"
		p.expect("NULLS")
	}
	column := func() Name {
		p.refuse("several columns at once in PIVOT or UNPIVOT", "(")
		return p.label()
	}
	opening := p.open("(")
	if isUnpivot {
		pivot.Value = column()
	} else {
		pivot.Aggregates = list(p, p.selectItem)
	}
	p.expect("FOR")
	pivot.For = column()
	p.expect("IN")
	values := parenthesizedList(p, p.selectItem)
	p.close(opening)
	p.notInSpark(!isUnpivot && (p.is("AS") || p.peek().isName()), "PIVOT takes no name. Put the query in parentheses, and name that.")
	pivot.Node, pivot.In = p.from(pivot.Source.Pos().Start), values
}
