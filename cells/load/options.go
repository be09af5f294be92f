package load

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	Delimited Format = "csv" // with any separator
	Excel     Format = "xlsx"
	Parquet   Format = "parquet"
	JSON      Format = "json" // an array of objects, or JSON Lines
)

var extensions = map[string]Format{
	".csv": Delimited, ".tsv": Delimited, ".tab": Delimited, ".xlsx": Excel, ".xlsm": Excel,
	".parquet": Parquet, ".pq": Parquet, ".json": JSON, ".jsonl": JSON, ".ndjson": JSON,
}

// FormatOf is the format that a file's name announces, or "" for a name that is not a data file's.
func FormatOf(file string) Format { return extensions[strings.ToLower(path.Ext(file))] }

// Extensions lists the endings that FormatOf knows, such as ".csv".
func Extensions() []string { return slices.Sorted(maps.Keys(extensions)) }

// DateOrder says how to read 01/02/2024.
type DateOrder string

// The orders of a date.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// DecimalMark says how to read 1,234 and 1.234.
type DecimalMark string

// The marks before a fraction.
const (
	Point DecimalMark = "point"
	Comma DecimalMark = "comma"
)

// ColumnType is a type that a column can be given in place of the one that its values suggest.
type ColumnType string

// The types of a column.
const (
	Text      ColumnType = "text"
	Number    ColumnType = "number" // exact if it can be; 007 is 7
	Double    ColumnType = "double"
	Date      ColumnType = "date" // a number is a spreadsheet's serial date
	Timestamp ColumnType = "timestamp"
	Boolean   ColumnType = "boolean" // also yes and no, or 1 and 0
)

// Treatment is what to do with rows that are unlike the others.
type Treatment string

// The treatments.
const (
	Keep Treatment = "keep"
	Drop Treatment = "drop"
)

// NoHeader is the Options.Header of a file in which no line names the columns.
const NoHeader = -1

// Options correct how a file is read. With none, a file that has two meanings is refused with a Problem.
type Options struct {
	Separator string                `json:"separator,omitempty"` // one ASCII character
	Header    int                   `json:"header,omitempty"`    // the line or sheet row that names the columns, from 1, or NoHeader
	Encoding  string                `json:"encoding,omitempty"`  // a WHATWG label
	Sheet     string                `json:"sheet,omitempty"`
	Dates     DateOrder             `json:"dates,omitempty"`
	Decimal   DecimalMark           `json:"decimal,omitempty"`
	Ragged    Treatment             `json:"ragged,omitempty"` // rows of too few or too many values; only the former can be kept
	Totals    Treatment             `json:"totals,omitempty"` // a last row of totals
	Types     map[string]ColumnType `json:"types,omitempty"`  // by column, named in any letter case
}

// Value is a value of an option, as Options.With takes it, and what to call it in a menu.
type Value struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

var menus = map[string][]Value{
	"separator": {{",", "Comma"}, {";", "Semicolon"}, {"tab", "Tab"}, {"|", "Bar"}},
	"encoding": {
		{"utf-8", "Unicode (UTF-8)"}, {"windows-1252", "Western European"}, {"windows-1250", "Central European"}, {"windows-1251", "Cyrillic"},
		{"gbk", "Simplified Chinese"}, {"big5", "Traditional Chinese"}, {"shift_jis", "Japanese"}, {"euc-kr", "Korean"}, {"utf-16le", "Unicode (UTF-16)"},
	},
	"dates":   {{string(DayFirst), "Day first"}, {string(MonthFirst), "Month first"}},
	"decimal": {{string(Point), "Decimal point"}, {string(Comma), "Decimal comma"}},
	"ragged":  {{string(Keep), "Fill short rows with NULL"}, {string(Drop), "Leave such rows out"}},
	"totals":  {{string(Keep), "Keep it as a row"}, {string(Drop), "Leave it out"}},
	"type": {
		{string(Text), "Text"}, {string(Number), "Number"}, {string(Double), "Floating point"},
		{string(Date), "Date"}, {string(Timestamp), "Date and time"}, {string(Boolean), "True or false"},
	},
}

// Menu lists the usual values of an option, such as "encoding". For "type" they are the types of a column.
func Menu(option string) []Value { return slices.Clone(menus[option]) }

// With sets an option by its JSON name, from the text of a flag or a form. An empty value unsets it.
// A separator may be "tab", a header "none", and the option "type" takes COLUMN=TYPE.
func (o Options) With(option, value string) (Options, error) {
	switch option {
	case "separator":
		if o.Separator = value; value == "tab" || value == `\t` {
			o.Separator = "\t"
		}
	case "header":
		line, err := strconv.Atoi(cmp.Or(value, "0"))
		if o.Header = line; value == "none" {
			o.Header = NoHeader
		} else if err != nil || value != "" && line < 1 {
			return o, fmt.Errorf("the header is %.40q, but it must be a line's number, from 1, or none", value)
		}
	case "encoding":
		o.Encoding = value
	case "sheet":
		o.Sheet = value
	case "dates":
		o.Dates = DateOrder(value)
	case "decimal":
		o.Decimal = DecimalMark(value)
	case "ragged":
		o.Ragged = Treatment(value)
	case "totals":
		o.Totals = Treatment(value)
	case "type":
		at := strings.LastIndexByte(value, '=')
		if at < 1 {
			return o, fmt.Errorf("the type is %.40q, but it must be COLUMN=TYPE, such as zip=text", value)
		}
		types := map[string]ColumnType{}
		maps.Copy(types, o.Types)
		maps.DeleteFunc(types, func(column string, _ ColumnType) bool { return strings.EqualFold(column, value[:at]) })
		if o.Types = types; at+1 < len(value) {
			types[value[:at]] = ColumnType(strings.ToLower(value[at+1:]))
		}
	default:
		return o, fmt.Errorf("there is no option %.40q", option)
	}
	return o, o.Validate()
}

// Validate reports whether every option has one of its values.
func (o Options) Validate() error {
	switch {
	case len(o.Separator) > 1 || o.Separator >= "\x80" || strings.ContainsAny(o.Separator, "\"\r\n\x00"):
		return fmt.Errorf("the separator is %.40q, but it must be one ASCII character other than a quote, or tab", o.Separator)
	case o.Header < NoHeader:
		return fmt.Errorf("the header cannot be on line %d", o.Header)
	}
	if _, err := encodingOf(o.Encoding); err != nil {
		return err
	}
	chosen := [][2]string{{"dates", string(o.Dates)}, {"decimal", string(o.Decimal)}, {"ragged", string(o.Ragged)}, {"totals", string(o.Totals)}}
	for _, typ := range o.Types {
		chosen = append(chosen, [2]string{"type", string(typ)})
	}
	for _, c := range chosen {
		var allowed []string
		for _, v := range menus[c[0]] {
			allowed = append(allowed, v.Value)
		}
		if c[1] != "" && !slices.Contains(allowed, c[1]) {
			return fmt.Errorf("the option %s is %.40q, but it must be one of %s", c[0], c[1], strings.Join(allowed, ", "))
		}
	}
	return nil
}

// String is the options as JSON. Equal options give equal text.
func (o Options) String() string {
	text, _ := json.Marshal(o) // strings and numbers always encode
	return string(text)
}

func (o Options) typeOf(column string) ColumnType {
	if typ, ok := o.Types[column]; ok {
		return typ
	}
	for name, typ := range o.Types {
		if strings.EqualFold(name, column) {
			return typ
		}
	}
	return ""
}
