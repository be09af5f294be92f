package fn

import (
	_ "embed" // for duckFunctions
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

type catalogue struct {
	funcs  []*Func
	byName map[string]*Func // in lower case
	names  []string
}

// registry is built on first use.
var registry = sync.OnceValue(func() catalogue {
	all := catalogue{byName: map[string]*Func{}}
	all.funcs = slices.Concat(windowFuncs(), aggregates(), scalarFuncs())
	for _, f := range all.funcs {
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			all.byName[strings.ToLower(name)] = f
			if !f.isOperator() {
				all.names = append(all.names, name)
			}
		}
	}
	return all
})

func scalarFuncs() []*Func {
	return slices.Concat(
		section("Arithmetic operators", arithmeticOperators(), bitOperators()),
		section("Comparisons and logic", comparisonOperators(), logicOperators()),
		section("NULLs and choices", conditionalFuncs()),
		section("Numbers", roundingFuncs(), mathFuncs()),
		section("Text", textFuncs(), formatFuncs()),
		section("Patterns", likeFuncs(), regexpFuncs()),
		section("Dates and times", dateFuncs(), dateTextFuncs(), intervalFuncs()),
		section("Parts of dates and times", datePartFuncs()),
		section("Lists and structs", listFuncs(), listAggregates(), structFuncs()),
		section("Other functions", utilityFuncs()),
	)
}

func section(heading string, lists ...[]*Func) []*Func {
	funcs := slices.Concat(lists...)
	for _, f := range funcs {
		f.Group = heading
	}
	return funcs
}

// Lookup finds a function or an operator by its name or an alias, in any case.
func Lookup(name string) (*Func, bool) {
	f, ok := registry().byName[strings.ToLower(name)]
	return f, ok
}

// All lists every definition, in the order of the reference.
func All() []*Func { return slices.Clone(registry().funcs) }

// Names lists the names and aliases that can be called; operators are left out.
func Names() []string { return slices.Clone(registry().names) }

// duckFunctions names DuckDB's functions, one a line. A test keeps it current.
//
//go:embed duckdb_functions.txt
var duckFunctions string

// Lacks reports whether DuckDB has a function of this name and this engine does not.
func Lacks(name string) bool {
	_, has := Lookup(name)
	name = strings.ToLower(name)
	return !has && (slices.Contains(strings.Fields(duckFunctions), name) || name == "current_time" || name == "localtime")
}

// isOperator relies on operators being symbols or capitals.
func (f *Func) isOperator() bool { return f.Name[0] < 'a' || f.Name[0] > 'z' }

func invalid(format string, args ...any) *diag.Error {
	return diag.Invalidf(diag.Span{}, format, args...)
}

func unsupported(format string, args ...any) *diag.Error {
	return diag.Unsupportedf(diag.Span{}, format, args...)
}

func outOfRange(t table.Type) *diag.Error {
	return invalid("The result is out of range for %s.", t).Coded("overflow")
}

// excerpt quotes a user's text for a message, cut to a readable length.
func excerpt(text string) string {
	const most = 60
	if cut := fmt.Sprintf("%.*s", most, text); cut != text {
		text = cut + "…"
	}
	return "'" + text + "'"
}
