package grade

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
	"github.com/windownotebook/window-notebook/lessons"
)

// This file draws hidden tables. Their values are the visible table's, and others that lie at
// the distances that the solution speaks of, since that is where a bound that is off by one shows.

// domain is the values that a column can be given.
type domain struct {
	name    string
	visible []string // distinct, and not NULL

	// A column of exact numbers or times also lies along a line.
	places    []int64 // of visible
	step      int64   // between neighbouring values
	distances []int64
	cycle     int64   // of a time: after it, the hour of the day or the month of the year comes round again
	moments   []int64 // that the solution names
	text      func(place int64) string
	isTime    bool
}

func domainOf(name string, column *table.Column, solution string) *domain {
	d, typ := &domain{name: name}, column.Type()
	onLine := typ.Layout() == table.IntLayout && !column.IsWide()
	for row := range column.Len() {
		if value := column.String(row); !column.IsNull(row) && !slices.Contains(d.visible, value) {
			if d.visible = append(d.visible, value); onLine {
				d.places = append(d.places, column.Ints()[row])
			}
		}
	}
	if d.places == nil {
		return d
	}
	d.step, d.isTime = 1, typ.IsTemporal()
	d.text = func(place int64) string { return table.Value(typ, place).String(0) }
	units, constants := []int64{int64(table.Pow10(typ.Scale).Lo)}, constantsOf(solution)
	switch all := func(holds func(int64) bool) bool {
		return !slices.ContainsFunc(d.places, func(place int64) bool { return !holds(place) })
	}; {
	case typ.Kind == table.Date && all(func(day int64) bool { return table.Midnight(day).Day() == 1 }):
		for i, day := range d.places {
			d.places[i] = int64(table.Midnight(day).Year())*12 + int64(table.Midnight(day).Month()) - 1
		}
		d.cycle = 12
		d.text = func(month int64) string {
			return time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		}
	case typ.Kind == table.Date && len(d.places) > 2 && all(func(day int64) bool { return (day-d.places[0])%7 == 0 }):
		d.step, d.cycle, units = 7, 52*7, []int64{1, 7}
	case typ.Kind == table.Date:
		d.cycle = 365
	case d.isTime:
		d.cycle = table.MicrosPerDay
		units = []int64{table.MicrosPerSecond, table.MicrosPerMinute, table.MicrosPerHour, table.MicrosPerDay}
		for _, unit := range units {
			if all(func(place int64) bool { return place%unit == 0 }) {
				d.step = unit
			}
		}
	}
	for _, constant := range constants {
		for _, unit := range units {
			if distance := int64(constant * float64(unit)); distance > 0 && distance%d.step == 0 && (distance <= 4*d.span() || len(units) == 1) {
				d.distances = append(d.distances, distance)
			}
		}
	}
	if d.isTime {
		d.moments = d.momentsOf(solution)
	}
	return d
}

var writtenMoment = regexp.MustCompile(`'(\d{4}-\d\d-\d\d[^']*)'`)

// momentsOf gives the first place at or after each date or time that a query has in it. Such texts sort as the times do.
func (d *domain) momentsOf(sql string) (places []int64) {
	reach := 4 * d.span() / d.step // in steps, to either side
	at := func(i int) int64 { return d.places[0] + (int64(i)-reach)*d.step }
	for _, match := range writtenMoment.FindAllStringSubmatch(sql, -1) {
		places = append(places, at(sort.Search(int(2*reach), func(i int) bool { return d.text(at(i)) >= match[1] })))
	}
	return places
}

func (d *domain) span() int64 { return slices.Max(d.places) - slices.Min(d.places) + d.step }

var leadingNumber = regexp.MustCompile(`^'?(\d{1,9}(\.\d+)?)($|[ '])`)

// constantsOf lists the numbers that a query has in it, those of its intervals too.
func constantsOf(sql string) (constants []float64) {
	for _, token := range syntax.Tokens(sql) {
		if match := leadingNumber.FindStringSubmatch(token.Span.Text(sql)); match != nil {
			constant, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
			constants = append(constants, constant)
		}
	}
	return constants
}

// dealer draws the values of one column of one hidden table, each table in a manner of its own.
type dealer struct {
	*domain
	random       *rand.Rand
	few          []string // the visible values that this table uses, so that they repeat
	fresh, null  float64  // how often a value is none of those, and how often NULL
	stride       int      // which kind of step is taken most
	climbs       bool     // each value is a short step up from the last
	leaps        bool     // some times lie a whole cycle on
	drawn        []int64
	mayOutnumber bool // it may go past the greatest visible value, as an id may
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func newDealer(d *domain, rules lessons.Rules, random *rand.Rand, climbs bool) *dealer {
	c := &dealer{domain: d, random: random, few: slices.Clone(d.visible), stride: random.IntN(4), climbs: climbs, leaps: random.IntN(5) == 0}
	random.Shuffle(len(c.few), func(i, j int) { c.few[i], c.few[j] = c.few[j], c.few[i] })
	if c.few = c.few[:min(pick(random, 1, 2, 2, 3, 4, len(c.few)), len(c.few))]; d.places != nil {
		c.fresh, c.drawn = pick(random, 0, 0.4, 0.8, 1, 1), []int64{pick(random, d.places...)}
	}
	if climbs {
		c.few = c.few[:min(1, len(c.few))] // one group holds the whole run
	}
	if rules.MayBeNull(d.name) {
		c.null = pick(random, 0, 0.15, 0.3, 0.5)
	}
	c.mayOutnumber = slices.ContainsFunc(rules.Of(lessons.Unique), func(rule lessons.Rule) bool { return slices.Equal(rule.Columns, []string{d.name}) })
	return c
}

// draw gives a value. After a clash with another row, it looks further afield.
func (c *dealer) draw(clashed bool) *string {
	switch {
	case c.random.Float64() < c.null || len(c.visible) == 0:
		return nil
	case c.places != nil && (clashed || c.climbs || c.random.Float64() < c.fresh):
		c.drawn = append(c.drawn, c.place())
		return new(c.text(c.drawn[len(c.drawn)-1]))
	case clashed:
		return new(pick(c.random, c.visible...))
	}
	return new(pick(c.random, c.few...))
}

// place steps from a value already drawn. A number stays within the visible ones, so that a rating or a flag is still one.
func (c *dealer) place() int64 {
	least, greatest := slices.Min(c.places), slices.Max(c.places)
	from, anywhere := pick(c.random, c.drawn[len(c.drawn)-1], pick(c.random, c.drawn...)), c.random.Int64N(c.span()/c.step)*c.step
	place := least + anywhere
	stride := pick(c.random, c.stride, c.stride, c.random.IntN(4))
	if c.climbs {
		from, stride = c.drawn[len(c.drawn)-1], pick(c.random, 0, 2)
	}
	switch {
	case stride == 0:
		place = from + c.step*pick[int64](c.random, 1, 1, 1, 2, 3)
	case stride == 1 && c.distances != nil:
		place = pick(c.random, from, from, from, 0) // from 0, the distance is a threshold
		if c.isTime {
			place = from
		}
		place += pick(c.random, c.distances...) + c.step*pick[int64](c.random, 0, 0, 1, -1)
	case stride == 3 && c.moments != nil && c.random.IntN(2) == 0:
		place = pick(c.random, c.moments...) + c.step*pick[int64](c.random, 0, 0, 1, -1)
	case stride == 2 && c.distances != nil:
		place = from + c.random.Int64N(pick(c.random, c.distances...)/c.step+1)*c.step
	}
	if c.leaps && c.random.IntN(4) == 0 {
		place += c.cycle
	}
	if !c.isTime && (place < least || place > greatest && !c.mayOutnumber) {
		return least + anywhere
	}
	return place
}

// source is a visible table, with what its hidden versions are drawn from.
type source struct {
	name    string
	rules   lessons.Rules
	domains []*domain
}

func (s *source) index(name string) int {
	return slices.IndexFunc(s.domains, func(d *domain) bool { return d.name == name })
}

// key is some of a row's values, as one text.
func (s *source) key(row []*string, columns []string) string {
	var key strings.Builder
	for _, name := range columns {
		if value := row[s.index(name)]; value != nil {
			key.WriteString(strconv.Quote(*value))
		}
		key.WriteByte(',')
	}
	return key.String()
}

// draw gives up to so many rows. valuesOf gives the values of a column of a table already drawn.
func (s *source) draw(random *rand.Rand, size int, valuesOf func(table, column string) []*string) (rows [][]*string) {
	const tries = 12
	columns := make([]*dealer, len(s.domains))
	climbs := random.IntN(8) == 0 // in every column at once, since chance alone seldom makes a long rising run
	for i, d := range s.domains {
		columns[i] = newDealer(d, s.rules, random, climbs)
	}
	for range size {
		row, redraw := make([]*string, len(columns)), []string(nil)
		for try := range tries {
			for i, c := range columns {
				if try == 0 || slices.Contains(redraw, c.name) {
					row[i] = c.draw(try > 0)
				}
			}
			for _, rule := range s.rules.Of(lessons.Refers) {
				if i, parents := s.index(rule.Columns[0]), valuesOf(rule.Others[0], rule.Others[1]); row[i] != nil && len(parents) > 0 {
					row[i] = pick(random, parents...)
				}
			}
			s.follow(row, rows)
			if redraw = s.clash(row, rows, try > tries/2); redraw == nil {
				rows = append(rows, row)
				break
			}
		}
	}
	return rows
}

// follow gives a row the values that earlier rows have decided for it.
func (s *source) follow(row []*string, earlier [][]*string) {
	for _, rule := range s.rules.Of(lessons.Decides) {
		if at := slices.IndexFunc(earlier, func(other []*string) bool { return s.key(other, rule.Columns) == s.key(row, rule.Columns) }); at >= 0 {
			for _, name := range rule.Others {
				row[s.index(name)] = earlier[at][s.index(name)]
			}
		}
	}
}

// clash gives the columns to draw again if a row repeats a key: at first only the key's last, so that groups grow.
func (s *source) clash(row []*string, earlier [][]*string, desperate bool) []string {
	for _, rule := range s.rules.Of(lessons.Unique) {
		isNumbered := slices.ContainsFunc(s.rules.Of(lessons.Consecutive), func(run lessons.Rule) bool { return slices.Contains(rule.Columns, run.Columns[0]) })
		if isNumbered || !slices.ContainsFunc(earlier, func(other []*string) bool { return s.key(other, rule.Columns) == s.key(row, rule.Columns) }) {
			continue
		}
		if desperate {
			return rule.Columns
		}
		return rule.Columns[len(rule.Columns)-1:]
	}
	return nil
}

// number fills in the columns that have no gaps. A count of numbers starts where the visible one does.
func (s *source) number(rows [][]*string, random *rand.Rand) {
	for _, rule := range s.rules.Of(lessons.Consecutive) {
		i, next := s.index(rule.Columns[0]), map[string]int64{}
		d := s.domains[i]
		for _, row := range rows {
			group := s.key(row, rule.Others)
			if _, begun := next[group]; !begun && d.isTime {
				next[group] = pick(random, slices.Min(d.places), pick(random, d.places...))
			} else if !begun {
				next[group] = slices.Min(d.places)
			}
			row[i], next[group] = new(d.text(next[group])), next[group]+d.step
		}
	}
}
