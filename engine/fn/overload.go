package fn

import (
	"math"
	"slices"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// Short names for the kinds that signatures use most.
const (
	kAny      table.Kind = math.MaxUint8 // takes an argument as it is
	kBool                = table.Boolean
	kInt                 = table.Integer
	kBigInt              = table.BigInt
	kDouble              = table.Double
	kText                = table.Varchar
	kDate                = table.Date
	kTime                = table.Time
	kStamp               = table.Timestamp
	kStampTZ             = table.TimestampTZ
	kInterval            = table.Interval
	kList                = table.List
)

var (
	signedKinds  = []table.Kind{table.TinyInt, table.SmallInt, kInt, kBigInt, table.HugeInt}
	integerKinds = slices.Concat(signedKinds, []table.Kind{table.UTinyInt, table.USmallInt, table.UInteger, table.UBigInt})
	exactKinds   = slices.Concat(integerKinds, []table.Kind{table.Decimal})
	floatKinds   = []table.Kind{table.Float, kDouble}
	stampKinds   = []table.Kind{kStamp, kStampTZ}
)

// typeRule finishes binding once a signature is chosen. It is given the types
// that the signature asks of the arguments, and may change them.
type typeRule func(call Call, args []table.Type) (Bound, error)

// signature is one way to call a scalar function. A parameter of the kind
// Decimal, List or Struct takes any type of that kind.
type signature struct {
	params   []table.Kind
	required int  // the parameters after these may be left out
	repeats  bool // the last parameter takes any number of arguments
	rule     typeRule
}

type signatures []signature

// define makes a scalar function. Aliases follow the name, after commas; the example is one expression.
func define(names, usage, doc, example string, forms ...signatures) *Func {
	all := strings.Split(names, ", ")
	f := &Func{Name: all[0], Aliases: all[1:], Usage: usage, Doc: doc, Example: "SELECT " + example}
	if len(forms) > 0 {
		f.Bind = slices.Concat(forms...).bind
	}
	return f
}

// takes starts a signature.
func takes(params ...table.Kind) signatures {
	return signatures{{params: params, required: len(params)}}
}

// optionally adds parameters that may be left out.
func (s signatures) optionally(params ...table.Kind) signatures {
	s[0].params = slices.Concat(s[0].params, params)
	return s
}

// andMore adds any number of parameters of a kind.
func (s signatures) andMore(kind table.Kind) signatures {
	s[0].repeats = true
	return s.optionally(kind)
}

// by completes a signature with its rule.
func (s signatures) by(rule typeRule) signatures {
	s[0].rule = rule
	return s
}

// gives completes a signature whose result does not depend on the call.
func (s signatures) gives(result table.Kind, compute body) signatures {
	return s.givesType(result.Type(), compute)
}

func (s signatures) givesType(result table.Type, compute body) signatures {
	return s.by(func(_ Call, args []table.Type) (Bound, error) { return compute.bound(result, args...), nil })
}

// keepsType completes a signature whose result has the type of its first argument.
func (s signatures) keepsType(compute body) signatures {
	return s.by(func(call Call, args []table.Type) (Bound, error) {
		if call.Args[0].Type.Kind == table.Null && args[0].Kind == kList {
			return alwaysNull(call), nil
		}
		return compute.bound(args[0], args...), nil
	})
}

// lacking is the rule of a signature that DuckDB has and this engine does not.
func lacking(feature string) typeRule {
	return func(call Call, _ []table.Type) (Bound, error) {
		return Bound{}, unsupported("%s with %s", call.Func.Name, feature)
	}
}

// forKinds makes signatures for each of several kinds.
func forKinds(kinds []table.Kind, form func(table.Kind) signatures) signatures {
	var all signatures
	for _, kind := range kinds {
		all = append(all, form(kind)...)
	}
	return all
}

// unaryOn and binaryOn make signatures whose arguments and result share one type.
func unaryOn(kinds []table.Kind, compute body) signatures {
	return forKinds(kinds, func(k table.Kind) signatures { return takes(k).keepsType(compute) })
}

func binaryOn(kinds []table.Kind, compute body) signatures {
	return forKinds(kinds, func(k table.Kind) signatures { return takes(k, k).keepsType(compute) })
}

// bind chooses the signature that needs the cheapest casts. A tie is an error, as in DuckDB.
func (s signatures) bind(call Call) (Bound, error) {
	var best signature
	least, tied := math.MaxInt, false
	for _, candidate := range s {
		if cost, ok := candidate.cost(call.Args); ok && cost <= least {
			best, least, tied = candidate, cost, cost == least
		}
	}
	if best.rule == nil || tied {
		return Bound{}, NoMatch(call)
	}
	types := make([]table.Type, len(call.Args))
	for i, arg := range call.Args {
		kind := best.param(i)
		if arg.isNull() && kind == table.Decimal {
			return alwaysNull(call), nil
		}
		types[i] = paramType(arg.Type, kind)
	}
	return best.rule(call, types)
}

func (s signature) param(i int) table.Kind { return s.params[min(i, len(s.params)-1)] }

func (s signature) cost(args []Arg) (total int, ok bool) {
	if len(args) < s.required || len(args) > len(s.params) && !s.repeats {
		return 0, false
	}
	for i, arg := range args {
		cost, ok := castCost(arg, s.param(i))
		if !ok {
			return 0, false
		}
		total += cost
	}
	return total, true
}

func paramType(arg table.Type, param table.Kind) table.Type {
	switch param {
	case kAny, arg.Kind:
		return arg
	case table.Decimal:
		return asDecimal(arg)
	case kList:
		return table.ListOf(arg)
	default:
		return param.Type()
	}
}

// alwaysNull binds a call whose type cannot be known because an argument is NULL.
func alwaysNull(call Call) Bound {
	return body(func(in batch) (*table.Column, error) {
		return table.Nulls(in.result, in.rows), nil
	}).bound(table.Null.Type(), call.argTypes()...)
}

func (c Call) argTypes() []table.Type {
	types := make([]table.Type, len(c.Args))
	for i, arg := range c.Args {
		types[i] = arg.Type
	}
	return types
}

func (a Arg) isNull() bool { return a.Type.Kind == table.Null || a.Const != nil && a.Const.IsNull(0) }

// constantArg is the value of an argument that must be known before the query runs.
func constantArg[T table.Scalar](call Call, i int, kind table.Kind, role string) (value T, err error) {
	if call.Args[i].Const == nil {
		return value, invalid("The %s of %s must be a constant.", role, call.Func.Name)
	}
	column, err := Cast(call.Args[i].Const, kind.Type(), false)
	if err != nil {
		return value, err
	}
	return table.Values[T](column)[0], nil
}
