package fn

import (
	"errors"

	"github.com/windownotebook/window-notebook/engine/table"
)

// errCast is what the conversion of one value returns when it fails.
var errCast = errors.New("the value cannot be cast")

// casting is one cast of a column.
type casting struct {
	from *table.Column
	to   table.Type
	try  bool
}

// CanCast reports whether a CAST may be written. As in DuckDB, only structs that
// do not line up are refused outright: any other cast passes NULLs through, and
// fails on the first value that it cannot convert.
func CanCast(from, to table.Type) bool {
	if from.Kind != to.Kind || to.Fields == nil {
		return true
	}
	matched := false
	for i, source := range fieldSources(from, to) {
		if source >= 0 && !CanCast(from.Fields[source].Type, to.Fields[i].Type) {
			return false
		}
		matched = matched || source >= 0
	}
	return matched
}

// fieldSources gives, for each field of to, the field of from that fills it, or -1.
func fieldSources(from, to table.Type) []int {
	sources := make([]int, len(to.Fields))
	for i, field := range to.Fields {
		switch {
		case !from.IsTuple() && !to.IsTuple():
			sources[i] = fieldIndex(from, field.Name)
		case len(from.Fields) == len(to.Fields):
			sources[i] = i
		default:
			sources[i] = -1
		}
	}
	return sources
}

// Cast converts a column. With try, a value that cannot be converted becomes NULL.
func Cast(c *table.Column, to table.Type, try bool) (*table.Column, error) {
	switch {
	case c.Type().Equal(to):
		return c, nil
	case c.Nulls().Count() == c.Len():
		return table.Nulls(to, c.Len()), nil
	case c.IsConst():
		one, err := casting{c.Slice(0, 1), to, try}.run()
		if err != nil {
			return nil, err
		}
		return one.Repeat(0, c.Len()), nil
	}
	return body(func(in batch) (*table.Column, error) {
		return casting{in.args[0], to, try}.run()
	}).viaDictionary(batch{to, c.Len(), []*table.Column{c}})
}

func (c casting) batch() batch { return batch{c.to, c.from.Len(), []*table.Column{c.from}} }

func (c casting) run() (*table.Column, error) {
	from := c.from.Type()
	isNumber := func(t table.Type) bool { return t.IsNumeric() || t.Kind == kBool }
	switch {
	case c.to.Kind == kText:
		return body(asText).byDayIf(from.Kind == kDate, 0)(c.batch())
	case from.Kind == kText:
		return c.parse()
	case isNumber(from) && isNumber(c.to):
		return c.number()
	case from.IsTemporal() && c.to.IsTemporal():
		return c.temporal()
	case from.Kind == kList && c.to.Kind == kList:
		return c.list()
	case from.Kind == table.Struct && c.to.Kind == table.Struct && CanCast(from, c.to):
		return c.structure()
	}
	return c.impossible()
}

func asText(in batch) (*table.Column, error) {
	return eachText(in, func(out []byte, i int) ([]byte, error) { return in.args[0].Append(out, i), nil })
}

func (c casting) impossible() (*table.Column, error) {
	if c.try {
		return table.Nulls(c.to, c.from.Len()), nil
	}
	return nil, inconvertible(c.from.Type(), c.to)
}

// convert casts each value by f.
func convert[A, R table.Scalar](c casting, f func(A) (R, error)) (*table.Column, error) {
	values := table.Values[A](c.from)
	return eachRow(c.batch(), func(i int) (R, error) {
		value, err := f(values[i])
		if err != nil && errors.Is(err, errCast) {
			err = c.failure(i)
		}
		return value, err
	})
}

// orCastError turns the verdict of a conversion into its error.
func orCastError[T any](value T, ok bool) (T, error) {
	if !ok {
		return value, errCast
	}
	return value, nil
}

func (c casting) failure(row int) error {
	if c.try {
		return errNull
	}
	if c.from.Type().Kind != kText {
		return invalid("The value %s is out of range for %s.", c.from.String(row), c.to).Coded("conversion")
	}
	return unreadable(c.from.String(row), c.to)
}

func (c casting) parse() (*table.Column, error) {
	switch c.to.Kind {
	case kBool:
		return convert(c, parseBool)
	case table.Float:
		return convert(c, func(text string) (float64, error) { return parseFloat(text, 32) })
	case kDouble:
		return convert(c, func(text string) (float64, error) { return parseFloat(text, 64) })
	case kDate:
		return convert(c, parseDate)
	case kTime:
		return convert(c, parseTime)
	case kStamp, kStampTZ:
		return convert(c, func(text string) (int64, error) { return parseTimestamp(text, c.to.Kind == kStampTZ) })
	case kInterval:
		return convert(c, parseInterval)
	case kList:
		return c.parseLists()
	case table.Struct:
		return c.parseStructs()
	case table.Null:
		return c.impossible()
	default:
		return convert(c, exactParser(c.to))
	}
}

func (c casting) temporal() (*table.Column, error) {
	switch from, to := c.from.Type().Kind, c.to.Kind; {
	case from == kStamp && to == kTime:
		return convert(c, func(stamp int64) (int64, error) {
			return orCastError(floorMod(stamp, table.MicrosPerDay), finiteStamp(stamp))
		})
	case from == kTime, to == kTime:
		return c.impossible()
	case from == kDate && allWithin(c.from.Ints(), -tame/table.MicrosPerDay, tame/table.MicrosPerDay):
		return pure1(func(days int64) int64 { return days * table.MicrosPerDay })(c.batch())
	case from == kDate:
		return convert(c, func(days int64) (int64, error) { return orCastError(stampAt(days, 0)) })
	case to == kDate:
		return pure1(dateOfStamp)(c.batch())
	default:
		return c.from.As(c.to), nil
	}
}

func (c casting) list() (*table.Column, error) {
	lists, err := usedItems(c.from)
	if err != nil {
		return nil, err
	}
	if lists.Items, err = Cast(lists.Items, c.to.Item(), c.try); err != nil {
		return nil, err
	}
	return table.NewLists(lists, c.from.Nulls()), nil
}

func (c casting) structure() (*table.Column, error) {
	fields := make([]*table.Column, len(c.to.Fields))
	for i, source := range fieldSources(c.from.Type(), c.to) {
		field := table.Nulls(table.Null.Type(), c.from.Len())
		if source >= 0 {
			field = c.from.Fields()[source].WithNulls(c.from.Nulls())
		}
		var err error
		if fields[i], err = Cast(field, c.to.Fields[i].Type, c.try); err != nil {
			return nil, err
		}
	}
	return table.NewStructs(c.to, fields, c.from.Nulls()), nil
}
