package lessons

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/windownotebook/window-notebook/engine/phrase"
)

// Rules is what the hidden versions of a table keep to. Whatever they do not forbid may happen: ties, repeats and gaps.
type Rules []Rule

// Rule is one line of a data comment.
type Rule struct {
	Kind    RuleKind
	Line    int
	Columns []string
	Others  []string // the groups of Consecutive; the columns that Decides decides; the table and column that Refers refers to
	SQL     string   // of Where and Never
}

// RuleKind is the form of a Rule.
type RuleKind string

// The forms.
const (
	Unique      RuleKind = "unique"      // unique shop, day
	Nulls       RuleKind = "null"        // null amount: no other column is ever NULL
	Consecutive RuleKind = "consecutive" // consecutive day per shop
	Decides     RuleKind = "decides"     // customer decides city
	Refers      RuleKind = "refers"      // customer refers to customers.name
	Where       RuleKind = "where"       // where ends > starts
	Never       RuleKind = "never"       // never SELECT …, a query that must give no rows; the task must say it in words
)

const columnList = `([\pL\d_]+(?:, *[\pL\d_]+)*)`

// ruleForms give each kind's columns, its others and its SQL, as far as it has them.
var ruleForms = []struct {
	kind    RuleKind
	pattern *regexp.Regexp
}{
	{Unique, regexp.MustCompile(`^unique ` + columnList + `()()$`)},
	{Nulls, regexp.MustCompile(`^null ` + columnList + `()()$`)},
	{Consecutive, regexp.MustCompile(`^consecutive ([\pL\d_]+)(?: per ` + columnList + `)?()$`)},
	{Decides, regexp.MustCompile(`^` + columnList + ` decides? ` + columnList + `()$`)},
	{Refers, regexp.MustCompile(`^([\pL\d_]+) refers to ([\pL\d_]+\.[\pL\d_]+)()$`)},
	{Where, regexp.MustCompile(`^where ()()(.+)$`)},
	{Never, regexp.MustCompile(`^never ()()(.+)$`)},
}

// addRules takes a data comment, whose rules replace any that its table had in into.
func (p *lessonParser) addRules(node ast.Node, into map[string]Rules) bool {
	lines, isData := p.comment(node, "data")
	if !isData {
		return false
	}
	name, first := strings.TrimSpace(lines[0]), p.line(node)
	columns := p.columnsOf(name)
	if columns == nil {
		p.faultf(first, "Write the name of a table that is linked above after the word data, and each rule on a line of its own.")
		return true
	}
	into[name] = Rules{}
	for i, written := range lines[1:] {
		if written = strings.TrimSpace(written); written == "" {
			continue
		}
		rule := parseRule(written)
		own := slices.Concat(rule.Columns, rule.Others)
		if rule.Kind == Refers && slices.Contains(p.columnsOf(rule.Others[0]), rule.Others[1]) && rule.Others[0] != name {
			own = rule.Columns
		}
		switch rule.Line = first + i + 1; {
		case rule.Kind == "":
			p.faultf(rule.Line, `This rule cannot be read. Write "unique a, b", "null a", "consecutive a per b", "a decides b", "a refers to t.b", "where SQL" or "never QUERY".`)
		case slices.ContainsFunc(own, func(column string) bool { return !slices.Contains(columns, column) }):
			p.faultf(rule.Line, "This rule names a column that is not there. %s has %s, and can refer only to a table that is linked above.", name, phrase.List(columns))
		default:
			into[name] = append(into[name], rule)
		}
	}
	return true
}

func (p *lessonParser) columnsOf(name string) []string {
	for _, table := range p.lesson.Tables() {
		if table.Name == name {
			return table.Columns
		}
	}
	return nil
}

func parseRule(written string) Rule {
	names := func(list string) []string {
		return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",. ", r) })
	}
	for _, form := range ruleForms {
		if match := form.pattern.FindStringSubmatch(written); match != nil {
			return Rule{Kind: form.kind, Columns: names(match[1]), Others: names(match[2]), SQL: match[3]}
		}
	}
	return Rule{}
}

// Of lists the rules of one kind.
func (rules Rules) Of(kind RuleKind) Rules {
	return slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool { return rule.Kind != kind })
}

// MayBeNull reports whether a column may hold NULL.
func (rules Rules) MayBeNull(column string) bool {
	return slices.ContainsFunc(rules.Of(Nulls), func(rule Rule) bool { return slices.Contains(rule.Columns, column) })
}

// Words tells a learner what the table may hold. Code stands between backquotes.
func (rules Rules) Words() string {
	var sentences []string
	for _, rule := range rules {
		switch columns := phrase.Codes(rule.Columns); rule.Kind {
		case Unique:
			sentences = append(sentences, "No two rows share "+map[bool]string{true: "the same "}[len(rule.Columns) > 1]+columns+".")
		case Nulls:
			sentences = append(sentences, columns+" may be NULL.")
		case Consecutive:
			sentences = append(sentences, strings.TrimSuffix(columns+" has no gaps or repeats within one "+phrase.Codes(rule.Others), " within one ")+".")
		case Decides:
			sentences = append(sentences, "Rows with the same "+columns+" have the same "+phrase.Codes(rule.Others)+".")
		case Refers:
			sentences = append(sentences, "Every "+columns+" is in "+phrase.Code(rule.Others[0])+".")
		case Where:
			sentences = append(sentences, "On every row, "+phrase.Code(rule.SQL)+".")
		}
	}
	if len(rules.Of(Nulls)) == 0 {
		sentences = append(sentences, "Nothing is NULL.")
	}
	return strings.Join(append(sentences, "Other values may tie, repeat or leave gaps, and rows come in any order."), " ")
}
