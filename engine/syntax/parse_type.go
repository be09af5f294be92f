package syntax

// intervalUnit is a unit of INTERVAL 3 DAYS and of EXTRACT.
type intervalUnit struct {
	part     string // its name for date_part
	function string // that makes an interval of it
	whole    string // the type that an amount is truncated to, or "" if fractions count
}

var intervalUnits = func() map[string]intervalUnit {
	units := map[string]intervalUnit{}
	for _, u := range []struct{ one, many, whole string }{
		{"MILLENNIUM", "MILLENNIA", "INTEGER"}, {"CENTURY", "CENTURIES", "INTEGER"}, {"DECADE", "DECADES", "INTEGER"},
		{"YEAR", "YEARS", "INTEGER"}, {"QUARTER", "QUARTERS", "INTEGER"}, {"MONTH", "MONTHS", "INTEGER"},
		{"WEEK", "WEEKS", "INTEGER"}, {"DAY", "DAYS", "INTEGER"}, {"HOUR", "HOURS", "BIGINT"},
		{"MINUTE", "MINUTES", "BIGINT"}, {"SECOND", "SECONDS", ""},
		{"MILLISECOND", "MILLISECONDS", ""}, {"MICROSECOND", "MICROSECONDS", "BIGINT"},
	} {
		unit := intervalUnit{part: u.one, function: "to_" + lower(u.many), whole: u.whole}
		if u.one == "MILLISECOND" || u.one == "MICROSECOND" {
			unit.part = u.many
		}
		units[u.one], units[u.many] = unit, unit
	}
	return units
}()

func (t *token) isUnit() bool { return intervalUnits[t.key].function != "" }

// interval reads INTERVAL '3 days', INTERVAL 3 DAYS or INTERVAL (n) DAYS.
func (p *parser) interval() Expr {
	start := p.next().Span.Start
	var amount Expr
	if p.is("(") {
		amount = parenthesized(p, p.expression)
	} else {
		amount = p.primary()
	}
	if !p.peek().isUnit() {
		return p.castTo(start, amount, "INTERVAL")
	}
	unit := intervalUnits[p.next().key]
	if p.is("TO") {
		invalid(p.peek().Span, "An interval cannot name a range of units.", "Name each unit in the text: INTERVAL '1 year 2 months'.")
	}
	amount = p.castTo(start, amount, "DOUBLE")
	if unit.whole != "" {
		amount = p.castTo(start, p.builtin(start, "trunc", amount), unit.whole)
	}
	return p.builtin(start, unit.function, amount)
}

// checkIntervalAmount explains INTERVAL n DAY and INTERVAL -1 DAY, which other dialects allow.
func (p *parser) checkIntervalAmount() {
	first, last := p.ahead(1), 1
	if first.key == "-" {
		last++
	}
	if amount := p.ahead(last); (amount.isName() || amount.Kind == NumberToken) && p.ahead(last+1).isUnit() {
		at := first.Span.To(amount.Span)
		invalid(at, "The amount of this interval needs parentheses.",
			"Write INTERVAL ("+shorten(at.Text(p.source))+") "+p.ahead(last+1).key+".")
	}
}

// keywordTypes are the types that are keywords, with the names DuckDB prints
// for them. It prints other types as they were typed.
var keywordTypes = map[string]string{
	"INT": "INTEGER", "INTEGER": "INTEGER", "SMALLINT": "SMALLINT", "BIGINT": "BIGINT", "BOOLEAN": "BOOLEAN",
	"REAL": "FLOAT", "FLOAT": "FLOAT", "DOUBLE PRECISION": "DOUBLE",
	"DEC": "DECIMAL", "DECIMAL": "DECIMAL", "NUMERIC": "DECIMAL", "BIT": "BIT",
	"CHAR": "VARCHAR", "CHARACTER": "VARCHAR", "NCHAR": "VARCHAR", "NATIONAL": "VARCHAR", "VARCHAR": "VARCHAR",
	"TIME": "TIME", "TIMESTAMP": "TIMESTAMP", "INTERVAL": "INTERVAL", "ROW": "STRUCT", "STRUCT": "STRUCT", "TUPLE": "TUPLE",
}

var (
	varyingTypes   = words("CHAR CHARACTER NCHAR BIT")
	parameterless  = words("INT INTEGER SMALLINT BIGINT BOOLEAN REAL INTERVAL")
	composingTypes = words("MAP UNION ENUM")
)

func (t *token) isTypeName() bool {
	return t.isLabel() && !reserved[t.key] && (!columnOnly[t.key] || keywordTypes[t.key] != "")
}

func (p *parser) typeName() TypeName {
	if p.spark {
		return p.sparkType()
	}
	defer p.endSubtree(p.subtree())
	start := p.start()
	t := p.itemType()
	t.Node = p.branch(start)
	for p.is("[") || p.is("ARRAY") {
		p.accept("ARRAY")
		if p.accept("[") {
			if p.peek().Kind == NumberToken {
				unsupported(p.peek().Span, "arrays of a fixed size")
			}
			p.expect("]")
		}
		t = TypeName{Node: p.branch(start), Name: "LIST", Fields: []FieldDef{{Type: t}}}
	}
	return t
}

// itemType reads a type up to any [].
func (p *parser) itemType() TypeName {
	first := p.peek()
	if composingTypes[first.key] {
		unsupported(first.Span, "the type "+first.key)
	}
	if !first.isTypeName() {
		p.fail("a type such as INTEGER or VARCHAR")
	}
	if p.accept("NATIONAL") && !varyingTypes[p.peek().key] {
		p.fail("CHARACTER after NATIONAL")
	}
	key, name := p.peek().key, p.unqualified(p.takeName())
	if key == "DOUBLE" && p.accept("PRECISION") {
		key, name.Text = "DOUBLE PRECISION", "DOUBLE PRECISION"
	}
	t := TypeName{Name: upper(name.Text), spelling: keywordTypes[key]}
	if t.spelling == "" {
		t.spelling = name.Text
		if name.Quoted && reserved[t.Name] {
			t.spelling = QuoteName(name.Text)
		}
	}
	if varyingTypes[key] && p.accept("VARYING") {
		t.Name += " VARYING"
	}
	switch {
	case key == "INTERVAL" && p.peek().isUnit():
		if p.next(); p.is("TO") && p.ahead(1).isUnit() {
			p.at += 2
		}
	case !p.is("(") || parameterless[key]:
	case t.spelling == "STRUCT" || t.spelling == "TUPLE":
		t.Name, t.Fields = t.spelling, p.fields(t.spelling == "STRUCT")
	case !p.accept("(", ")"):
		t.Params = parenthesizedList(p, func() int { return p.wholeNumber("a whole number for the type's size") })
	}
	if key == "TIME" || key == "TIMESTAMP" {
		if p.accept("WITH", "TIME", "ZONE") {
			if t.Params != nil {
				invalid(p.from(first.Span.Start).Span, key+" WITH TIME ZONE takes no precision.", "Remove the number and its parentheses.")
			}
			t.Name += " WITH TIME ZONE"
			t.spelling = t.Name
		} else if p.accept("WITHOUT", "TIME", "ZONE") {
			t.Name += " WITHOUT TIME ZONE"
		}
	}
	return t
}

func (p *parser) fields(named bool) []FieldDef {
	if p.accept("(", ")") {
		return nil
	}
	return parenthesizedList(p, func() (field FieldDef) {
		if named {
			field.Name = p.name("the name of a field")
		}
		field.Type = p.typeName()
		return field
	})
}
