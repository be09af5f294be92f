package fn

import (
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

func structFuncs() []*Func {
	return []*Func{
		define("struct_pack", "struct_pack(name := value, …)", "A struct of named values, also written {'name': value}.", "struct_pack(x := 1, y := 'a')",
			takes().andMore(kAny).by(packRule(true))),
		define("row", "row(value, …)", "A struct whose fields have no names, also written (a, b).", "row(1, 'a')", takes().andMore(kAny).by(packRule(false))),
		define("struct_extract", "struct_extract(struct, name)", "A field of a struct, also written struct.name. A field with no name is taken by its place, from 1.",
			"struct_extract({'x': 1, 'y': 2}, 'y')", fieldSignatures()),
	}
}

// maxStructParts stops aliases that double a struct at each step.
const maxStructParts = 10_000

func partsOf(t table.Type) (parts int) {
	for _, field := range t.Fields {
		parts += 1 + partsOf(field.Type)
	}
	return parts
}

func packRule(named bool) typeRule {
	return func(call Call, args []table.Type) (Bound, error) {
		if len(args) == 0 {
			return Bound{}, unsupported("a struct with no fields")
		}
		fields := make([]table.Field, len(args))
		for i, arg := range call.Args {
			if fields[i].Type = arg.Type; named {
				fields[i].Name = arg.Name
			}
			if named && arg.Name == "" {
				return Bound{}, invalid("Every value of struct_pack needs a name.").Hintf("Write it as %s.", call.Func.Usage)
			}
		}
		result := table.StructOf(fields...)
		if partsOf(result) > maxStructParts {
			return Bound{}, diag.Limitf(diag.Span{}, "This struct would have more than %d fields, counting those inside others.", maxStructParts)
		}
		return body(func(in batch) (*table.Column, error) {
			return table.NewStructs(result, slices.Clone(in.args), nil), nil
		}).bound(result, args...), distinctFields(result)
	}
}

func fieldSignatures() signatures {
	return slices.Concat(takes(table.Struct, kText).by(fieldRule), takes(table.Struct, kBigInt).by(fieldRule))
}

func fieldRule(call Call, args []table.Type) (Bound, error) {
	if call.Args[0].Type.Kind == table.Null {
		return alwaysNull(call), nil
	}
	at, err := chosenField(call, args[0], args[1].Kind == kText)
	if err != nil {
		return Bound{}, err
	}
	return body(func(in batch) (*table.Column, error) {
		return in.args[0].Fields()[at].WithNulls(in.args[0].Nulls()), nil
	}).bound(args[0].Fields[at].Type, args...), nil
}

func chosenField(call Call, t table.Type, byName bool) (int, error) {
	key := call.Args[1]
	if key.Const == nil || key.isNull() {
		return 0, invalid("The field of a struct must be chosen by a constant.")
	}
	written := key.Const.String(0)
	if t.IsTuple() {
		if place := numberOr(written, 0); !byName && place >= 1 && place <= len(t.Fields) {
			return place - 1, nil
		}
		return 0, invalid("This struct's fields have no names, and are numbered from 1 to %d.", len(t.Fields))
	}
	if at := fieldIndex(t, written); byName && at >= 0 {
		return at, nil
	}
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	return 0, invalid("The struct has no field named %s.", excerpt(written)).Hintf("Its fields are %s.", strings.Join(names, ", ")).Suggest(written, names)
}
