package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// This file has the generators that give several columns. Each explodes an array of structs, and selects their fields.

// GivesColumns reports whether e is such a generator.
func (e *Expr) GivesColumns() bool {
	call := e.bare()
	name := strings.TrimSuffix(call.Func, "_outer")
	return len(call.Args) == 1 && (name == "posexplode" || name == "inline" || name == "explode" && call.Args[0].Func == "map") || call.Func == "stack" || call.Func == "json_tuple" && len(call.Args) > 1
}

// generate is a select whose item i gives several columns.
func (env *Env) generate(f *Frame, items []*Expr, i int) *Frame {
	item, call := items[i], items[i].bare()
	name, isOuter := strings.CutSuffix(call.Func, "_outer")
	var structs *Expr
	switch name {
	case "posexplode":
		value, position := NewVariable(), NewVariable()
		structs = Call("transform", call.Args[0], NewLambda([]*Expr{value, position}, Call("struct", position.As("pos"), value.As("col"))))
	case "stack":
		structs = env.stacked(f, call.Args)
	case "json_tuple":
		structs = env.jsonFields(call.Args[0], call.Args[1:])
	case "explode":
		structs = env.entries(call.Args[0].Args)
	default:
		structs = call.Args[0]
	}
	items[i] = Call(pick(isOuter, "explode_outer", "explode"), structs).As(pick(name == "posexplode", "pair", "item"))
	exploded := env.Select(f, items)
	refs, t := exploded.Refs(), exploded.Columns[i].Type
	if t.Kind != table.Struct {
		env.Fail(spark.Analysis.Errorf("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "The parameter of %s requires an array of structs.", call.Func).Hintf("For other arrays, write explode."))
	}
	if item.Kind == Alias && len(item.Parts) != len(t.Fields) {
		env.Fail(spark.Analysis.Errorf("UDTF_ALIAS_NUMBER_MISMATCH", "The number of aliases does not match the number of columns: expected %d, but got %d.", len(t.Fields), len(item.Parts)).
			Hintf(`%s gives several columns. Name them all in select: .alias("a", "b").`, call.Func))
	}
	fields := make([]*Expr, len(t.Fields))
	for n, field := range t.Fields {
		if fields[n] = withFields(refs[i], []string{field.Name}).As(field.Name); item.Kind == Alias {
			fields[n] = fields[n].As(item.Parts[n])
		}
	}
	spread := env.Select(exploded, slices.Replace(refs, i, i+1, fields...))
	for _, c := range spread.Columns[i : i+len(fields)] {
		c.Type.Nullable = c.Type.Nullable || name == "stack"
	}
	return spread
}

var plainKey = regexp.MustCompile(`^'\w+'$`)

// jsonFields is an array of one struct, with some fields of a JSON object.
func (env *Env) jsonFields(object *Expr, keys []*Expr) *Expr {
	fields := make([]*Expr, len(keys))
	for i, key := range keys {
		if key.Kind != Form || len(key.Args) > 0 || !plainKey.MatchString(key.Parts[0]) {
			env.Fail(diag.Unsupportedf(diag.Span{}, "json_tuple with a key that is not a plain word"))
		}
		fields[i] = Call("get_json_object", object, Literal("'$."+key.Parts[0][1:])).As("c" + strconv.Itoa(i))
	}
	return Call("array", Call("struct", fields...))
}

// entries is a map that is written out, as an array of structs.
func (env *Env) entries(args []*Expr) *Expr {
	var structs []*Expr
	seen := map[string]bool{"NULL": true}
	for pair := range slices.Chunk(args, 2) {
		key := pair[0]
		if len(pair) < 2 || key.Kind != Form || len(key.Args) > 0 || seen[key.Parts[0]] {
			env.Fail(diag.Unsupportedf(diag.Span{}, "a map whose keys are not distinct constants"))
		}
		structs, seen[key.Parts[0]] = append(structs, Call("struct", key.As("key"), pair[1].As("value"))), true
	}
	return Call("array", structs...)
}

// stacked deals the values of stack(n, …) into n structs.
func (env *Env) stacked(f *Frame, args []*Expr) *Expr {
	rows := 0
	if len(args) > 1 {
		rows, _ = args[0].position()
	}
	if rows < 1 || rows >= len(args) {
		env.Fail(diag.Unsupportedf(diag.Span{}, "stack without a number of rows and a value for each"))
	}
	values := args[1:]
	width := (len(values) + rows - 1) / rows
	cells, types := make([]*Expr, rows*width), make([]string, width)
	for i := range cells {
		cells[i] = Literal("NULL")
	}
	for i, field := range env.Describe(f, values...) {
		if cells[i] = values[i]; field.Type.Kind == table.Null {
			continue
		}
		if known := types[i%width]; known != "" && known != field.Type.String() {
			env.Fail(spark.Analysis.Errorf("DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES", "Column %d of stack has both the types %s and %s.", i%width+1, known, field.Type.String()).
				Hintf("Cast them to one type."))
		}
		types[i%width] = field.Type.String()
	}
	var structs []*Expr
	for row := range slices.Chunk(cells, width) {
		for i, cell := range row {
			row[i] = cell.As("col" + strconv.Itoa(i))
		}
		structs = append(structs, Call("struct", row...))
	}
	return Call("array", structs...)
}
