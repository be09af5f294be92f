package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// program is the Python that has been written so far.
type program struct {
	statements []statement
	variables  map[string]string // by their code
	taken      map[string]bool
	repeats    map[string]int // of each name
	aliases    []*alias
	notes      []string
	usesClock  bool // some value is a timestamp, so the session's time zone matters
}

// statement gives a variable a value. With no code, it shows the variable.
type statement struct{ variable, code string }

// alias is a table's name in a join. Its call of alias() is written only if some column needs it.
type alias struct {
	name string
	used bool
}

// aliasMark stands for an alias in code. No string literal has a raw NUL.
var aliasMark = regexp.MustCompile("\x00[0-9]+\x00")

func (p *program) newAlias(name string) (_ *alias, mark string) {
	p.aliases = append(p.aliases, &alias{name: name})
	return p.aliases[len(p.aliases)-1], "\x00" + strconv.Itoa(len(p.aliases)-1) + "\x00"
}

// reserved are Python's keywords and the names that a program itself uses.
const reserved = `and as assert async await break class continue def del elif else except finally for from global if import in is
	lambda nonlocal not or pass raise return try while with yield float print spark date datetime timezone divide item result`

// define gives code a variable, or finds the one that it has.
func (p *program) define(hint, code string) string {
	if p.variables[code] == "" {
		p.variables[code] = p.identifier(hint)
		p.statements = append(p.statements, statement{p.variables[code], code})
	}
	return p.variables[code]
}

// identifier finds a name that nothing has yet.
func (p *program) identifier(hint string) string {
	base := slug(hint)
	if among(reserved, base) {
		base += "_"
	}
	name := base
	for p.taken[name] {
		p.repeats[base]++
		name = base + strconv.Itoa(p.repeats[base]+1)
	}
	p.taken[name] = true
	return name
}

func (p *program) show(code string) {
	p.statements = append(p.statements, statement{"result", code}, statement{variable: "result"})
}

// note puts a comment at the head of the program.
func (p *program) note(text string) {
	if !slices.Contains(p.notes, text) {
		p.notes = append(p.notes, text)
	}
}

const divideFunction = `def divide(a, b):
    """Divide as DuckDB does: by zero it gives infinity, not an error."""
    return F.when(b == 0, a * float("inf")).otherwise(a / b)
`

// units are the lengths of time that frames are written in, longest first.
var units = []struct {
	name, code string
	micros     int64
}{{"DAY", "86_400_000_000", microsInDay}, {"HOUR", "3_600_000_000", 3600e6}, {"MINUTE", "60_000_000", 60e6}, {"SECOND", "1_000_000", 1e6}}

// text writes the program. A whole one starts its own session.
func (p *program) text(whole bool) string {
	var body layout
	used, wasLong := map[string]bool{"SparkSession": whole}, false
	for i, s := range p.statements {
		if s.code == "" {
			body.line(0, s.variable+".show()")
			wasLong = true
			continue
		}
		code := aliasMark.ReplaceAllStringFunc(s.code, func(mark string) string {
			if n, _ := strconv.Atoi(mark[1 : len(mark)-1]); p.aliases[n].used {
				return ".alias(" + quote(p.aliases[n].name) + ")"
			}
			return ""
		})
		mentioned(code, used)
		isLong := !fits(0, s.variable+" = "+code)
		if i > 0 && (isLong || wasLong) {
			body.line(0, "")
		}
		body.assign(s.variable, code)
		wasLong = isLong
	}
	return p.head(used, whole) + body.String()
}

func (p *program) head(used map[string]bool, whole bool) string {
	imports := func(module string, names ...string) string {
		if names = slices.DeleteFunc(names, func(name string) bool { return !used[strings.TrimPrefix(name, "functions as ")] }); len(names) == 0 {
			return ""
		}
		return "from " + module + " import " + list(names...) + "\n"
	}
	var notes, setup layout
	for _, note := range p.notes {
		notes.comment(note)
	}
	if whole {
		setup.line(0, "spark = SparkSession.builder.getOrCreate()")
	}
	if p.usesClock {
		setup.line(0, `spark.conf.set("spark.sql.session.timeZone", "UTC")`)
	}
	for _, unit := range units {
		if used[unit.name] {
			setup.line(0, unit.name+" = "+unit.code+"  # in microseconds")
		}
	}
	paragraphs := []string{notes.String(), imports("datetime", "date", "datetime", "timezone") + imports("decimal", "Decimal"),
		imports("pyspark.sql", "SparkSession", "Window") + imports("pyspark.sql", "functions as F"), setup.String()}
	if used["divide"] {
		paragraphs = append(paragraphs, "\n"+divideFunction+"\n")
	}
	return strings.Join(append(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), ""), "\n")
}
