package syntax

// Walk calls visit on e and, where visit returns true, on the expressions inside
// it, parents first. That takes in a call's ORDER BY, FILTER and window and the
// left side of a subquery, but not the subquery's own query. A nil e is skipped.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	walk := func(children ...Expr) {
		for _, child := range children {
			Walk(child, visit)
		}
	}
	walkKeys := func(items []OrderItem) {
		for _, item := range items {
			walk(item.Expr)
		}
	}
	switch e := e.(type) {
	case *Star:
		for _, item := range e.Replace {
			walk(item.Expr)
		}
	case *Operator:
		walk(e.Args...)
	case *Cast:
		walk(e.Expr)
	case *Lambda:
		walk(e.Body)
	case *Subquery:
		walk(e.Left)
	case *Case:
		walk(e.Operand)
		for _, when := range e.Whens {
			walk(when.If, when.Then)
		}
		walk(e.Else)
	case *Call:
		walk(e.Args...)
		walkKeys(e.OrderBy)
		walk(e.Filter)
		if w := e.Over; w != nil {
			walk(w.PartitionBy...)
			walkKeys(w.OrderBy)
			if w.Frame != nil {
				walk(w.Frame.Start.Offset, w.Frame.End.Offset)
			}
		}
	}
}
