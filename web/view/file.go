package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/cells"
	"github.com/windownotebook/window-notebook/cells/load"
)

// headerLines is how many lines the menu offers as the header, besides those up to the one that was found.
const headerLines = 30

// Reading is how a notebook's file was read.
type Reading struct {
	*cells.FilePreview
	Given    load.Options // the corrections, as against what was found
	ReadOnly bool
}

// correction is a menu for one option. Its first value leaves the option to the reader.
type correction struct {
	label, option string
	chosen        string
	values        []load.Value
}

var formatNames = map[load.Format]string{load.Delimited: "CSV", load.Excel: "Excel", load.Parquet: "Parquet", load.JSON: "JSON"}

// optionText gives options as the values of their menus.
func optionText(o load.Options) map[string]string {
	text := map[string]string{
		"separator": strings.ReplaceAll(o.Separator, "\t", "tab"), "encoding": o.Encoding, "sheet": o.Sheet,
		"dates": string(o.Dates), "decimal": string(o.Decimal), "ragged": string(o.Ragged), "totals": string(o.Totals),
	}
	if o.Header == load.NoHeader {
		text["header"] = "none"
	} else if o.Header > 0 {
		text["header"] = strconv.Itoa(o.Header)
	}
	return text
}

func (r Reading) menu(option string) []load.Value {
	var values []load.Value
	switch option {
	case "sheet":
		for _, sheet := range r.Sheets {
			values = append(values, load.Value{Value: sheet, Label: sheet})
		}
	case "header":
		values = append(values, load.Value{Value: "none", Label: "No header"})
		unit := "Line "
		if r.Format == load.Excel {
			unit = "Row "
		}
		for line := max(r.Understood.Header-headerLines, 1); line <= r.Understood.Header+headerLines; line++ {
			values = append(values, load.Value{Value: strconv.Itoa(line), Label: unit + strconv.Itoa(line)})
		}
	default:
		values = load.Menu(option)
	}
	return values
}

func labelOf(values []load.Value, value string) string {
	if i := slices.IndexFunc(values, func(v load.Value) bool { return v.Value == value }); i >= 0 {
		return values[i].Label
	}
	return value
}

// corrections are the menus that bear on the file's format. One that was needed to settle a problem stays, so that it can be changed.
func (r Reading) corrections() []correction {
	given, found := optionText(r.Given), optionText(r.Understood)
	var menus []correction
	for _, c := range []struct {
		label, option string
		formats       []load.Format
	}{
		{"Sheet", "sheet", []load.Format{load.Excel}},
		{"Separator", "separator", []load.Format{load.Delimited}},
		{"Header", "header", []load.Format{load.Delimited, load.Excel}},
		{"Encoding", "encoding", []load.Format{load.Delimited, load.JSON}},
		{"Dates", "dates", []load.Format{load.Delimited, load.Excel, load.JSON}},
		{"Numbers", "decimal", []load.Format{load.Delimited, load.Excel}},
		{"Uneven rows", "ragged", nil},
		{"Row of totals", "totals", nil},
	} {
		chosen, values := given[c.option], r.menu(c.option)
		if chosen == "" && !slices.Contains(c.formats, r.Format) {
			continue
		}
		automatic := "Automatic"
		if chosen == "" && found[c.option] != "" {
			automatic = labelOf(values, found[c.option]) + " (found)"
		}
		if chosen != "" && !slices.ContainsFunc(values, func(v load.Value) bool { return v.Value == chosen }) {
			values = append(values, load.Value{Value: chosen, Label: chosen})
		}
		menus = append(menus, correction{c.label, c.option, chosen, slices.Insert(values, 0, load.Value{Label: automatic})})
	}
	return menus
}

// typeMenu offers a column's types. Its values are COLUMN=TYPE.
func (r Reading) typeMenu(column int) correction {
	name := r.Rows.Columns[column]
	menu := correction{label: "Type of " + name, option: "type", chosen: name + "="}
	for given, typ := range r.Given.Types {
		if strings.EqualFold(given, name) {
			menu.chosen = name + "=" + string(typ)
		}
	}
	for _, v := range slices.Insert(load.Menu("type"), 0, load.Value{Label: "Automatic"}) {
		if v.Value = name + "=" + v.Value; v.Value == menu.chosen {
			v.Label = r.Rows.Types[column]
		}
		menu.values = append(menu.values, v)
	}
	return menu
}

// summary is one line on what was understood.
func (r Reading) summary() string {
	parts := []string{cmp.Or(formatNames[r.Format], "File")}
	if r.Problem == nil {
		parts = append(parts, count(r.Rows.RowCount, "row"), count(len(r.Rows.Columns), "column"))
	}
	return strings.Join(parts, " · ")
}

// asSentence makes one of a clause.
func asSentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + clause[size:]
}
