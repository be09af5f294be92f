package spark

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// Show writes a value as show() does, before any truncation or escaping.
func Show(column *table.Column, row int, t Type) string { return text(column, row, t, "NULL") }

// Text writes a value that is not NULL as a cast to string does.
func Text(column *table.Column, row int, t Type) string { return text(column, row, t, "null") }

func text(column *table.Column, row int, t Type, null string) string {
	switch {
	case column.IsNull(row):
		return null
	case t.Vector:
		lists := column.Lists()
		return vectorText(lists.Items.Floats()[lists.Extents[row].Lo:lists.Extents[row].Hi])
	case t.Kind == table.Double:
		return FloatText(column.Floats()[row], 64)
	case t.Kind == table.Float:
		return FloatText(column.Floats()[row], 32)
	case t.Kind == table.Decimal:
		// DuckDB leaves out the 0 where the type has no digits before the point.
		if sign, fraction, found := strings.Cut(column.String(row), "."); found && (sign == "" || sign == "-") {
			return sign + "0." + fraction
		}
	case t.Kind == table.Timestamp:
		return strings.TrimSuffix(column.String(row), "+00")
	case t.Kind == table.Interval:
		return intervalText(column.Intervals()[row], t)
	case t.Kind == table.List:
		var items []string
		for lists, item := column.Lists(), column.Lists().Extents[row].Lo; item < lists.Extents[row].Hi; item++ {
			items = append(items, text(lists.Items, int(item), t.Item(), null))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case t.Kind == table.Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range column.Fields() {
			fields[i] = text(field, row, t.Fields[i].Type, null)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return column.String(row)
}

// IsSparse reports whether VectorAssembler would store a vector by its values that are not zero.
func IsSparse(values []float64) bool {
	nonZero := 0
	for _, value := range values {
		if value != 0 {
			nonZero++
		}
	}
	return 3*(nonZero+1) < 2*len(values)
}

// vectorText writes a vector: [1.0,3.0], or (5,[0],[5.0]) if it is sparse.
func vectorText(values []float64) string {
	var places, texts []string
	sparse := IsSparse(values)
	for i, value := range values {
		if value != 0 || !sparse {
			places, texts = append(places, strconv.Itoa(i)), append(texts, FloatText(value, 64))
		}
	}
	if sparse {
		return fmt.Sprintf("(%d,[%s],[%s])", len(values), strings.Join(places, ","), strings.Join(texts, ","))
	}
	return "[" + strings.Join(texts, ",") + "]"
}

// Size is a unit's length: in months for years and months, and else in microseconds.
func (u Unit) Size() int64 {
	return [...]int64{12, 1, table.MicrosPerDay, table.MicrosPerHour, table.MicrosPerMinute, table.MicrosPerSecond}[u]
}

// Length is an interval of a type as one number, on the scale of Unit.Size.
func Length(d table.Duration, t Type) int64 {
	if t.IsMonths() {
		return int64(d.Months)
	}
	return (int64(d.Months)*30+int64(d.Days))*table.MicrosPerDay + d.Micros
}

func intervalText(d table.Duration, t Type) string {
	var digits strings.Builder
	rest := Length(d, t)
	if rest < 0 {
		digits.WriteByte('-')
		rest = -rest
	}
	for unit := t.From; unit <= t.To; unit++ {
		if unit > t.From {
			digits.WriteByte(" -  ::"[unit])
		}
		if unit >= Hour {
			fmt.Fprintf(&digits, "%02d", rest/unit.Size())
		} else {
			fmt.Fprint(&digits, rest/unit.Size())
		}
		rest %= unit.Size()
	}
	if t.To == Second && rest > 0 {
		digits.WriteString(strings.TrimRight(fmt.Sprintf(".%06d", rest), "0"))
	}
	return "INTERVAL '" + digits.String() + "' " + strings.ToUpper(t.units())
}
