package grade

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
	"github.com/windownotebook/window-notebook/lessons"
)

// world is the tables that an exercise reads, and the rules that any version of them keeps to.
type world struct {
	catalog engine.Catalog // all the lesson's tables, as they are shown
	sources []*source
	bans    []ban
}

// ban is a query that gives a row if a rule is broken.
type ban struct {
	line  int
	query string
}

// fault is something wrong with an exercise itself, at a line of its lesson.
type fault struct {
	line    int
	message string
}

func (f fault) Error() string { return f.message }

func newWorld(lesson *lessons.Lesson, exercise *lessons.Exercise) (*world, error) {
	w, solution := &world{}, exercise.Solutions[cells.SQL]
	for _, visible := range lesson.Tables() {
		file, err := load.Read(visible.File, []byte(visible.Content), visible.Options)
		if err != nil {
			return nil, fault{exercise.Line, fmt.Sprintf("The table %s cannot be read: %v.", visible.Name, err)}
		}
		w.catalog = w.catalog.With(visible.Name, file.Table)
	}
	statement, err := prepare(w.catalog, solution.Source, engine.Options{})
	if err != nil {
		return nil, fault{solution.Line, "The solution must be one query that the native engine can run. " + err.Error()}
	}
	var add func(name string, depth int)
	add = func(name string, depth int) {
		if depth > len(lesson.Tables()) || slices.ContainsFunc(w.sources, func(s *source) bool { return s.name == name }) {
			return
		}
		s := &source{name: name, rules: exercise.Rules[name]}
		for _, rule := range s.rules.Of(lessons.Refers) {
			add(rule.Others[0], depth+1) // a table is drawn after those that it refers to
		}
		entry, _ := w.catalog.Lookup(name)
		for i, column := range entry.Table.Columns {
			s.domains = append(s.domains, domainOf(entry.Table.Names[i], column, solution.Source))
		}
		w.sources = append(w.sources, s)
	}
	for _, name := range statement.Tables() {
		add(name, 0)
	}
	if w.sources == nil {
		return nil, fault{solution.Line, "The solution reads none of the lesson's tables, so a typed-in result would pass."}
	}
	for _, s := range w.sources {
		if err := w.addBans(s, exercise.Line); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func prepare(catalog engine.Catalog, sql string, options engine.Options) (*engine.Statement, error) {
	spans := syntax.Split(sql)
	if len(spans) != 1 {
		return nil, fmt.Errorf("it has %d statements", len(spans))
	}
	statement, err := engine.Prepare(catalog, sql, spans[0], options)
	if err == nil && statement.Target() != "" {
		return nil, fmt.Errorf("it changes %s", statement.Target())
	}
	return statement, err
}

func query(ctx context.Context, catalog engine.Catalog, sql string) (*engine.Result, error) {
	return testCase{catalog: catalog}.query(ctx, sql)
}

func (c testCase) query(ctx context.Context, sql string) (*engine.Result, error) {
	statement, err := prepare(c.catalog, sql, engine.Options{Contrary: c.trial.Contrary})
	if err != nil {
		return nil, err
	}
	return statement.Run(ctx)
}

func quoted(names []string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = syntax.QuoteName(name)
	}
	return strings.Join(all, ", ")
}

func (w *world) addBans(s *source, exerciseLine int) error {
	from := "SELECT 1 FROM " + syntax.QuoteName(s.name)
	for _, d := range s.domains {
		if !s.rules.MayBeNull(d.name) {
			w.bans = append(w.bans, ban{exerciseLine, from + " WHERE " + syntax.QuoteName(d.name) + " IS NULL"})
		}
	}
	for _, rule := range s.rules {
		columns, sql := quoted(rule.Columns), rule.SQL
		switch rule.Kind {
		case lessons.Nulls:
			continue
		case lessons.Unique:
			sql = from + " GROUP BY " + columns + " HAVING count(*) > 1"
		case lessons.Decides:
			sql = from + " GROUP BY " + columns + " HAVING count(DISTINCT row(" + quoted(rule.Others) + ")) > 1"
		case lessons.Refers:
			sql = from + " WHERE " + columns + " NOT IN (SELECT " + quoted(rule.Others[1:]) + " FROM " + quoted(rule.Others[:1]) + ")"
		case lessons.Where:
			sql = from + " WHERE NOT (" + rule.SQL + ")"
		case lessons.Consecutive:
			step, ok := s.domains[s.index(rule.Columns[0])].stepSQL()
			if !ok {
				return fault{rule.Line, "Only whole numbers, dates and times can be consecutive."}
			}
			over := syntax.WindowText{OrderBy: []string{columns}}
			if len(rule.Others) > 0 {
				over.PartitionBy = []string{quoted(rule.Others)}
			}
			sql = from + " QUALIFY lag(" + columns + ") OVER " + over.String() + " + " + step + " <> " + columns
		}
		w.bans = append(w.bans, ban{rule.Line, sql})
	}
	return nil
}

// stepSQL writes what lies between one value and the next.
func (d *domain) stepSQL() (string, bool) {
	if d.places == nil {
		return "", false
	}
	first, second := d.text(d.places[0]), d.text(d.places[0]+d.step)
	switch {
	case strings.Contains(first, ":"):
		return fmt.Sprintf("to_microseconds(%d)", d.step), true
	case d.isTime && d.step == 1 && strings.HasSuffix(first, "-01") && strings.HasSuffix(second, "-01"):
		return "INTERVAL 1 MONTH", true
	}
	return fmt.Sprint(d.step), !strings.Contains(first, ".")
}

// broken gives the first ban that some tables break, or nil.
func (w *world) broken(ctx context.Context, catalog engine.Catalog) (*ban, error) {
	for i, b := range w.bans {
		result, err := query(ctx, catalog, b.query)
		if err != nil {
			return nil, fault{b.line, "This rule cannot be run. " + err.Error()}
		}
		if result.Table.Len() > 0 {
			return &w.bans[i], nil
		}
	}
	return nil, nil
}

// admit gives the catalog of a trial, and reports whether the trial keeps to the rules and has rows in every table.
func (w *world) admit(ctx context.Context, trial cells.Contents) (engine.Catalog, bool) {
	catalog, err := trial.Apply(w.catalog)
	if err != nil || slices.ContainsFunc(w.sources, func(s *source) bool { return len(trial[s.name]) == 0 }) {
		return catalog, false
	}
	broken, err := w.broken(ctx, catalog)
	return catalog, broken == nil && err == nil
}

// visible is the tables as the lesson shows them.
func (w *world) visible() cells.Contents {
	trial := cells.Contents{}
	for _, s := range w.sources {
		entry, _ := w.catalog.Lookup(s.name)
		trial[s.name] = cells.RowsOf(entry.Table).Values
	}
	return trial
}

// draw makes a hidden version of each table, with about so many rows. It may yet break a rule.
func (w *world) draw(ctx context.Context, random *rand.Rand, size int) cells.Contents {
	trial := cells.Contents{}
	valuesOf := func(name, column string) (values []*string) {
		parent := w.sources[slices.IndexFunc(w.sources, func(s *source) bool { return s.name == name })]
		for _, row := range trial[name] {
			values = append(values, row[parent.index(column)])
		}
		return values
	}
	for i, s := range w.sources {
		rows := size
		if i < len(w.sources)-1 {
			rows = 1 + random.IntN(size)
		}
		conditions := s.rules.Of(lessons.Where)
		trial[s.name] = s.draw(random, rows*(1+len(conditions)), valuesOf)
		for _, rule := range conditions {
			if catalog, err := trial.Apply(w.catalog); err == nil {
				if kept, err := query(ctx, catalog, "FROM "+syntax.QuoteName(s.name)+" WHERE ("+rule.SQL+") IS NOT FALSE"); err == nil {
					trial[s.name] = cells.RowsOf(kept.Table).Values
				}
			}
		}
		s.number(trial[s.name], random)
		random.Shuffle(len(trial[s.name]), func(a, b int) { trial[s.name][a], trial[s.name][b] = trial[s.name][b], trial[s.name][a] })
	}
	return trial
}

func reversed(trial cells.Contents) cells.Contents {
	other := maps.Clone(trial)
	for name, rows := range other {
		other[name] = slices.Clone(rows)
		slices.Reverse(other[name])
	}
	return other
}

func rowsIn(trial cells.Contents) (rows int) {
	for _, values := range trial {
		rows += len(values)
	}
	return rows
}

// tablesOf gives the exercise's tables from a catalog.
func (w *world) tablesOf(catalog engine.Catalog) (names []string, tables []*table.Table) {
	for _, s := range w.sources {
		entry, _ := catalog.Lookup(s.name)
		names, tables = append(names, s.name), append(tables, entry.Table)
	}
	return names, tables
}
