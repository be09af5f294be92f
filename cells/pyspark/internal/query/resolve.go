package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// scope finds the columns that a step's expressions name.
type scope struct {
	env   *Env
	frame *Frame // the step's input, which gains the dropped columns that the step turns out to need
	given *Frame // the input before that
	deep  bool   // as for filter and orderBy, any column that an earlier select has dropped will do
}

// search asks the frame for a column, and then the frames below it that may lend one.
func (s *scope) search(mayBeHidden bool, find func(*Frame) *Column) *Column {
	s.given = cmp.Or(s.given, s.frame)
	if c := find(s.given); c != nil {
		return c
	}
	for f := s.given; (s.deep || mayBeHidden) && slices.Contains([]step{project, filter, sort, limit, offset, dedupe, shuffle}, f.step); f = f.inputs[0] {
		if !s.deep && !f.using {
			continue
		}
		if c := find(f.inputs[0]); c != nil {
			s.frame = s.frame.widened(c)
			return c
		}
	}
	return nil
}

// widened is f with a column that one of the steps below it has dropped.
func (f *Frame) widened(c *Column) *Frame {
	if f.find(c.id) != nil {
		return f
	}
	wider := *f
	wider.inputs, wider.Columns = []*Frame{f.inputs[0].widened(c)}, append(slices.Clip(f.Columns), c)
	if f.step == project {
		wider.items, wider.kept, wider.roster = append(slices.Clip(f.allItems()), c.ref), 0, nil
	}
	return &wider
}

// match finds the column that a dotted name starts with, and gives the parts that are left.
func (env *Env) match(f *Frame, parts []string) (*Column, []string) {
	for n := min(len(parts), 2); n > 0; n-- {
		var found []*Column
		for _, c := range f.namesakes(parts[n-1]) {
			named := n == 1 || strings.EqualFold(c.qualifier, parts[0])
			if named && (found == nil || found[0].id != c.id) {
				found = append(found, c)
			}
		}
		if len(found) > 1 {
			choices := Map(found, func(c *Column) string { return pick(c.qualifier == "", "", "`"+c.qualifier+"`.") + "`" + c.Name + "`" })
			slices.Sort(choices)
			env.Fail(spark.Analysis.Errorf("AMBIGUOUS_REFERENCE", "Reference `%s` is ambiguous, could be: [%s].", strings.Join(parts, "`.`"), strings.Join(choices, ", ")).
				Hintf(`Say which side is meant: name each with alias, and write "a.%s". Joining on a list of names keeps one copy.`, parts[n-1]))
		}
		if found == nil {
			continue
		}
		if c := found[0]; c.Name != parts[n-1] {
			return newColumn(spark.Field{Name: parts[n-1], Type: c.Type}, c.id, c.qualifier), parts[n:]
		}
		return found[0], parts[n:]
	}
	return nil, nil
}

func withFields(e *Expr, fields []string) *Expr {
	for _, field := range fields {
		e = Operator(".", "§."+Quote(field), Atom, e)
	}
	return e
}

// Col is df[name]: a column that is tied to its frame.
func (env *Env) Col(f *Frame, name string) *Expr {
	e := env.Named(name)
	if e.Kind == Star {
		e.from = f
		return e
	}
	c, fields := env.match(f, e.Parts)
	if c == nil {
		env.bind(f, clauses{items: []*Expr{e}})
		return e
	}
	tied := withFields(built(Expr{Kind: Ref, column: c, from: f}), fields)
	if len(fields) > 0 {
		env.bind(f, clauses{items: []*Expr{tied}})
		return tied.As(fields[len(fields)-1])
	}
	return tied
}

// list resolves expressions, with the columns of each star in its place.
func (s *scope) list(exprs []*Expr) []*Expr {
	resolved := make([]*Expr, 0, len(exprs))
	for _, e := range exprs {
		if e.Kind == Star {
			resolved = append(resolved, s.star(e)...)
		} else {
			resolved = append(resolved, s.expr(e))
		}
	}
	return resolved
}

// expr resolves the names that are columns. The others are left for the engine to resolve or to refuse.
func (s *scope) expr(e *Expr) *Expr {
	switch {
	case e.Kind == Name:
		var fields []string
		c := s.search(len(e.Parts) > 1, func(f *Frame) (c *Column) {
			c, fields = s.env.match(f, e.Parts)
			return c
		})
		if c != nil {
			return withFields(c.ref, fields).Placed(e.At)
		}
	case e.Kind == Ref && e.from != nil:
		return s.tied(e)
	case e.Kind == SortKey:
		s.env.Fail(spark.Analysis.Errorf("UNSUPPORTED_EXPR_FOR_OPERATOR", `The sort order "%s" is not a value.`, e).
			Hintf("asc and desc belong in orderBy, around the whole key."))
	case e.Kind == Over:
		w, call := e.window(), s.expr(e.Args[0].bare())
		s.checkWindowed(call)
		return call.Over(Window{s.list(w.Partition), Map(w.Order, s.sortKey), w.Bounds}).Placed(e.At)
	case e.Func == "struct":
		return Call("struct", Map(s.list(e.Args), func(field *Expr) *Expr {
			if field.Kind == Ref {
				return field.As(field.column.Name)
			}
			return field
		})...).Placed(e.At)
	case e.Kind == Form && slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Kind == Star }):
		return s.spread(e)
	}
	return e.mapArgs(s.expr)
}

// checkWindowed refuses what SQL could not even write before OVER, and an aggregate that is wrapped in something else.
func (s *scope) checkWindowed(e *Expr) {
	const hint = "Only an aggregate or a window function takes a window. Put .over(w) straight on that function, and compute with the result afterwards."
	if e.has&hasAggregate != 0 && !e.IsAggregate() && !slices.Contains([]string{"lag", "lead", "nth_value"}, e.Func) {
		s.env.Fail(spark.Analysis.Errorf("MISSING_GROUP_BY", "The query does not include a GROUP BY clause. Add GROUP BY or turn it into the window functions using OVER clauses.").Hintf(hint))
	}
	if e.Kind != Form || e.level != Atom || slices.Contains([]string{"", ".", "cast", "try_cast", "when"}, e.Func) {
		s.env.Fail(spark.Analysis.Errorf("UNSUPPORTED_EXPR_FOR_WINDOW", `Expression "%s" not supported within a window function.`, e).Hintf(hint))
	}
}

func (s *scope) sortKey(key *Expr) *Expr { return asSortKey(key).mapArgs(s.expr) }

// spread resolves a call that has stars among its arguments.
func (s *scope) spread(call *Expr) *Expr {
	wide := *call
	wide.Parts, wide.Args = call.Parts[:1:1], nil
	for i, arg := range call.Args {
		args := s.list([]*Expr{arg})
		wide.Args = append(wide.Args, args...)
		wide.Parts = append(append(wide.Parts, slices.Repeat([]string{", "}, max(len(args)-1, 0))...), call.Parts[i+1])
	}
	return built(wide)
}

// tied finds a column that was taken from a frame, as df.x is.
func (s *scope) tied(e *Expr) *Expr {
	id := e.column.id
	for _, c := range s.frame.Columns {
		if c.id.twin == id && c.id.side.reads(e.from, map[*Frame]bool{}) {
			s.env.Fail(spark.Analysis.Errorf("_LEGACY_ERROR_TEMP_1182", "Column %s are ambiguous. Both sides of a join have it from the same DataFrame.", e.column.Name).
				Hintf(`Name the sides, as in df.alias("a").join(df.alias("b"), …), and write col("a.%s").`, e.column.Name))
		}
	}
	c := s.search(true, func(f *Frame) *Column { return f.find(id) })
	if c == nil {
		sameName := slices.Contains(s.frame.Names(), e.column.Name)
		s.env.Fail(spark.Analysis.Errorf("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_"+pick(sameName, "APPEAR_IN_OPERATION", "MISSING_FROM_INPUT"),
			`Resolved attribute(s) "%s" missing from "%s".`, e.column.Name, strings.Join(s.frame.Names(), `", "`)).
			Hintf(`The column was taken from another DataFrame, or from this one before a step replaced or dropped it. col(%q) means the column that has the name now.`, e.column.Name))
	}
	return newColumn(spark.Field{Name: e.column.Name, Type: c.Type}, id, c.qualifier).ref.Placed(e.At)
}

// Matching is a star without the columns that a regular expression between backquotes does not match. Other text is a name.
func (env *Env) Matching(f *Frame, text string) *Expr {
	if len(text) < 2 || text[0] != '`' || !strings.HasSuffix(text, "`") {
		return env.Col(f, text)
	}
	pattern, err := regexp.Compile("(?i)^(?:" + text[1:len(text)-1] + ")$")
	if err != nil {
		env.Fail(diag.Unsupportedf(diag.Span{}, "the regular expression %s", text))
	}
	others := slices.DeleteFunc(f.Refs(), func(ref *Expr) bool { return pattern.MatchString(ref.column.Name) })
	return built(Expr{Kind: Star, from: f, Args: others})
}

// reads reports whether other is f or lies below it.
func (f *Frame) reads(other *Frame, seen map[*Frame]bool) bool {
	if f == other || seen[f] {
		return f == other
	}
	seen[f] = true
	return slices.ContainsFunc(f.inputs, func(input *Frame) bool { return input.reads(other, seen) })
}

func (s *scope) star(e *Expr) []*Expr {
	var refs []*Expr
	switch {
	case e.from != nil && len(e.Parts) == 0:
		refs = Map(e.from.Columns, func(c *Column) *Expr { return s.tied(built(Expr{Kind: Ref, column: c, from: e.from})) })
	case len(e.Parts) == 0:
		refs = cmp.Or(s.given, s.frame).Refs()
	default:
		refs = s.qualifiedStar(e.Parts)
	}
	for _, except := range Map(e.Args, s.expr) {
		if except.Kind != Ref {
			s.env.bind(s.frame, clauses{items: []*Expr{except}})
			s.env.Fail(diag.Unsupportedf(diag.Span{}, "a struct's field in EXCEPT"))
		}
		refs = slices.DeleteFunc(refs, func(ref *Expr) bool { return ref.Kind == Ref && ref.column.id == except.column.id })
	}
	return refs
}

// qualifiedStar gives the columns of an alias, or the fields of a struct.
func (s *scope) qualifiedStar(parts []string) (refs []*Expr) {
	s.given = cmp.Or(s.given, s.frame)
	for _, c := range pick(s.given.using, s.given.inputs, []*Frame{s.given})[0].Columns {
		if len(parts) == 1 && strings.EqualFold(c.qualifier, parts[0]) {
			s.frame, refs = s.frame.widened(c), append(refs, c.ref)
		}
	}
	if refs != nil {
		return refs
	}
	whole := s.expr(built(Expr{Kind: Name, Parts: parts}))
	if whole.Kind != Name {
		if t := s.env.bind(s.frame, clauses{items: []*Expr{whole}})[0].Type; t.Kind == table.Struct {
			return Map(t.Fields, func(field spark.Field) *Expr { return withFields(whole, []string{field.Name}).As(field.Name) })
		}
	}
	s.env.Fail(spark.Analysis.Errorf("CANNOT_RESOLVE_STAR_EXPAND", "Cannot resolve `%s`.* given input columns `%s`.", strings.Join(parts, "`.`"), strings.Join(s.frame.Names(), "`, `")).
		Hintf("What stands before .* must be a struct, or a name given with alias."))
	return nil
}
