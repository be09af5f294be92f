package pyspark

import (
	"regexp"
	"strings"

	"github.com/windownotebook/window-notebook/cells/pyspark/internal/query"
	py "github.com/windownotebook/window-notebook/cells/python"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// This file has the global temporary views, which are read as global_temp.name.

const globalDatabase = "global_temp"

func defineGlobalViews() {
	viewer := func(replace bool) func(*Session, *dataFrame, []py.Value) py.Value {
		return func(s *Session, df *dataFrame, a []py.Value) py.Value {
			s.createGlobalView(s.tableName(a[0]), df.frame, replace)
			return nil
		}
	}
	methods[*dataFrame]{"createGlobalTempView(name)": viewer(false), "createOrReplaceGlobalTempView(name)": viewer(true)}.addTo(dataFrameType)
	methods[object]{"dropGlobalTempView(viewName)": func(s *Session, _ object, a []py.Value) py.Value {
		key := strings.ToLower(s.tableName(a[0]))
		defer delete(s.globalViews, key)
		return s.globalViews[key] != nil
	}}.addTo(catalogType)
}

func (s *Session) createGlobalView(name string, f *query.Frame, replace bool) {
	key := strings.ToLower(name)
	s.checkView(name, f, s.globalViews[key] != nil && !replace)
	s.globalViews[key] = f
}

func (s *Session) globalView(name string) *query.Frame {
	f := s.globalViews[strings.ToLower(name)]
	if f == nil {
		s.fail(spark.Analysis.Errorf("TABLE_OR_VIEW_NOT_FOUND", "The table or view `%s`.`%s` cannot be found.", globalDatabase, name).
			Hintf("Make it with df.createGlobalTempView(%q).", name))
	}
	return f
}

// tableOrGlobal is what spark.table reads.
func (s *Session) tableOrGlobal(v py.Value) *query.Frame {
	if name, ok := strings.CutPrefix(text("tableName", v), globalDatabase+"."); ok {
		return s.env.Alias(s.globalView(s.tableName(name)), name)
	}
	if f := s.reachTable(text("tableName", v)); f != nil {
		return f
	}
	return s.env.Table(s.tableName(v))
}

var createGlobal = regexp.MustCompile(`(?i)^(\s*CREATE\s+(?:OR\s+REPLACE\s+)?)GLOBAL\s+(TEMP)`)

// withoutGlobal takes that word out of a CREATE VIEW, and reports whether it was there.
func withoutGlobal(source string) (string, bool) {
	return createGlobal.ReplaceAllString(source, "$1$2"), createGlobal.MatchString(source)
}

// withGlobalViews leaves out each "global_temp." and adds the view to frames, under its own name unless that is in use.
func (s *Session) withGlobalViews(source string, frames map[string]*query.Frame) string {
	if !strings.Contains(strings.ToLower(source), globalDatabase) {
		return source
	}
	tokens := syntax.Spark.Tokens(source)
	word := func(i int) string {
		return strings.ToLower(strings.Trim(tokens[max(0, min(i, len(tokens)-1))].Span.Text(source), "`"))
	}
	if word(0) == "drop" || word(0) == "insert" {
		return source
	}
	standsAlone := map[string]bool{}
	for i := range tokens {
		standsAlone[word(i)] = standsAlone[word(i)] || word(i-1) != "." && word(i+1) != "."
	}
	var edits []syntax.Edit
	for i := 0; i+2 < len(tokens); i++ {
		if name := word(i + 2); word(i) == globalDatabase && word(i+1) == "." {
			name = pick(standsAlone[name], globalDatabase+"_", "") + name
			frames[name] = s.globalView(word(i + 2))
			edits = append(edits, syntax.Edit{Span: diag.Span{Start: tokens[i].Span.Start, End: tokens[i+2].Span.End}, Text: query.Quote(name)})
		}
	}
	return syntax.Splice(source, diag.Span{End: len(source)}, edits)
}
