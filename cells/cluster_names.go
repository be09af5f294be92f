package cells

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
)

// ClusterName is the name of a database or a table in a cluster's catalog: its parts, without quotes.
type ClusterName []string

// String is the name as a person would type it in Spark SQL.
func (n ClusterName) String() string { return n.join(syntax.Spark.Identifier) }

// quoted is the name for SQL that we write: a cluster may reserve words that we do not know of.
func (n ClusterName) quoted() string {
	return n.join(func(part string) string { return "`" + strings.ReplaceAll(part, "`", "``") + "`" })
}

func (n ClusterName) join(write func(string) string) string {
	parts := make([]string, len(n))
	for i, part := range n {
		parts[i] = write(part)
	}
	return strings.Join(parts, ".")
}

// mention is a place where a query reads a table.
type mention struct {
	name ClusterName
	span diag.Span
}

// lexeme is a token of Spark SQL. Its key is a symbol, or a word in lower case; a quoted name and a value have none.
type lexeme struct {
	span      diag.Span
	key, name string
}

func lexemesOf(sql string) (all []lexeme) {
	for _, token := range syntax.Spark.Tokens(sql) {
		l, text := lexeme{span: token.Span}, token.Span.Text(sql)
		switch {
		case token.Kind == syntax.CommentToken:
			continue
		case token.Kind == syntax.WordToken:
			l.key, l.name = strings.ToLower(text), text
		case token.Kind == syntax.SymbolToken:
			l.key = text
		case token.Kind == syntax.QuotedNameToken && !token.Unclosed:
			l.name = strings.ReplaceAll(text[1:len(text)-1], "``", "`")
		}
		all = append(all, l)
	}
	return all
}

// dottedName reads the name that some lexemes begin with, and says how many it takes.
func dottedName(from []lexeme) (name ClusterName, length int) {
	for at := 0; at < len(from) && from[at].name != "" && (at == 0 || from[at-1].key == "."); at += 2 {
		name, length = append(name, from[at].name), at+1
	}
	return name, length
}

var (
	sparkQueryOpeners = []string{"select", "with", "from", "table", "values", "("}
	opensQuery        = []string{"select", "with", "values", "lateral"}
	callsWithFrom     = []string{"extract", "trim", "substring", "substr", "overlay"}
	endsOfFrom        = []string{
		"where", "group", "having", "window", "qualify", "order", "sort", "cluster", "distribute",
		"limit", "offset", "union", "intersect", "except", "minus",
	}
)

// nesting is what is known inside one pair of parentheses.
type nesting struct {
	inCall    bool // of a function that has FROM among its arguments
	inFrom    bool
	inWith    bool   // between WITH and its query
	recursive bool   // a CTE can read itself
	defining  string // the CTE that is being read
}

// mentionsIn finds the tables that a query reads. It goes by tokens, since a cluster takes SQL that the native engine cannot parse.
func mentionsIn(sql string) (found []mention) {
	all, ctes := lexemesOf(sql), map[string]bool{}
	if len(all) == 0 || !slices.Contains(sparkQueryOpeners, all[0].key) {
		return nil
	}
	stack, wantsTable := []nesting{{}}, false
	for i, l := range all {
		here, wanted := &stack[len(stack)-1], wantsTable
		wantsTable = false
		switch {
		case l.key == "(":
			stack, wantsTable = append(stack, nesting{inCall: i > 0 && slices.Contains(callsWithFrom, all[i-1].key), inFrom: wanted}), wanted
		case l.key == ")" && len(stack) > 1:
			stack = stack[:len(stack)-1]
		case i > 0 && all[i-1].key == ".":
		case l.key == "from" && !here.inCall && (i == 0 || all[i-1].key != "distinct"), l.key == "join",
			l.key == "table" && !here.inFrom, l.key == "," && here.inFrom:
			here.inFrom, wantsTable = true, true
		case slices.Contains(opensQuery, l.key), slices.Contains(endsOfFrom, l.key) && !wanted:
			ctes[here.defining] = true
			here.inFrom, here.inWith = false, l.key == "with"
		case here.inWith && l.key == "recursive":
			here.recursive = true
		case here.inWith && l.name != "" && l.key != "as":
			ctes[here.defining], here.defining = true, strings.ToLower(l.name)
			ctes[here.defining] = ctes[here.defining] || here.recursive
		case wanted && l.name != "":
			name, length := dottedName(all[i:])
			isCall := i+length < len(all) && all[i+length].key == "("
			if !isCall && (len(name) > 1 || !ctes[strings.ToLower(name[0])]) {
				found = append(found, mention{name, diag.Span{Start: l.span.Start, End: all[i+length-1].span.End}})
			}
		}
	}
	return found
}

// foreignTo keeps the mentions of tables that a catalog lacks.
func foreignTo(catalog engine.Catalog, mentions []mention) []mention {
	return slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool {
		_, local := catalog.Lookup(m.name[0])
		return local && len(m.name) == 1
	})
}
