package sparkfn

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

// JSON is read and written one level at a time: kernels map text to text, and templates follow the type.
// What Spark's lenient reader would make of broken JSON, or of a value of another type, is refused.

func jsonRules() []Rule {
	return []Rule{
		{Names: "to_json", Params: "any", Build: func(c *Call) Value {
			if kind := c.Args[0].Type.Kind; kind != table.Struct && kind != table.List {
				c.Mismatch("INVALID_JSON_SCHEMA", "to_json("+c.Args[0].Name+")", "Input schema must be a struct, an array or a map.", "Write to_json(struct(…)).")
			}
			return c.sql(text.OrNull(true), "#1", c.asJSON(c.Args[0]))
		}},
		{Names: "from_json", Params: "string, string", Build: func(c *Call) Value {
			return c.fromJSON(c.document(), c.jsonSchema()).named("from_json(%s)", c.Args[0].Name)
		}},
		{Names: "get_json_object", Params: "string, string", Build: atPath},
	}
}

// jsonStep applies a function to text that is not NULL. The function gives false for NULL.
func (c *Call) jsonStep(name string, v Value, step func(text string) (string, bool, error)) Value {
	return c.kernel(text.OrNull(true), "json "+name, eachRow(text, func(args []*table.Column, row int) (string, bool, error) {
		return step(args[0].String(row))
	}), "!Spark's JSON functions", v)
}

func jsonString(s string) string {
	const controls, letters = "\"\\\b\t\n\f\r", `"\btnfr`
	var quoted strings.Builder
	for _, r := range s {
		if i := strings.IndexRune(controls, r); i >= 0 {
			quoted.WriteString(`\` + letters[i:i+1])
		} else if r < ' ' {
			fmt.Fprintf(&quoted, `\u%04X`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// asJSON is NULL for NULL.
func (c *Call) asJSON(v Value) Value {
	maybe := text.OrNull(true)
	switch t := v.Type; {
	case t.Kind == table.Struct:
		members := []Value{v}
		for _, field := range t.Fields {
			members = append(members, c.sql(maybe, syntax.QuoteString(jsonString(field.Name)+":")+" || #1", c.asJSON(c.Field(v, field.Name))))
		}
		return c.sql(maybe, "CASE WHEN #1 IS NOT NULL THEN '{' || concat_ws(',', "+holes(2, len(members))+") || '}' END", members...)
	case t.Kind == table.List && !t.Vector:
		items := c.mapItems(v, func(item Value) Value { return c.sql(text, "coalesce(#1, 'null')", c.asJSON(item)) })
		return c.sql(maybe, "'[' || #1 || ']'", c.call("array_join", items, c.quoted(",")))
	case t.Kind == table.Timestamp:
		return c.asJSON(c.call("date_format", v, c.quoted("yyyy-MM-dd'T'HH:mm:ss.SSS'Z'")))
	case t.Kind == table.Varchar || t.Kind == table.Date:
		return c.jsonStep("quote", c.As(v, text), func(s string) (string, bool, error) { return jsonString(s), true, nil })
	case t.IsFloat():
		return c.sql(maybe, `CASE WHEN #1 IN ('NaN', 'Infinity', '-Infinity') THEN '"' || #1 || '"' ELSE #1 END`, c.As(v, text))
	case t.Kind == table.Decimal && t.Scale > 6: // Java writes its small values with an exponent
		return c.jsonStep("decimal", c.As(v, text), func(s string) (string, bool, error) {
			if strings.HasPrefix(strings.TrimPrefix(s, "-"), "0.000000") {
				return "", false, diag.Unsupportedf(diag.Span{}, "the decimal %s as JSON", s)
			}
			return s, true, nil
		})
	case !t.IsNumeric() && t.Kind != table.Boolean && t.Kind != table.Null:
		c.unsupported("a value of the type %s as JSON", t.SQL())
	}
	return c.As(v, text)
}

func notJSONFor(raw, wanted string) error {
	return diag.Unsupportedf(diag.Span{}, "reading %.40q as JSON for %s", raw, wanted)
}

// document is the first argument, checked. Blank text is NULL, and text that is plainly no JSON has no members.
func (c *Call) document() Value {
	name := c.Name
	return c.jsonStep("document "+name, c.Args[0], func(raw string) (string, bool, error) {
		raw = strings.Trim(raw, " \t\r\n")
		if raw != "" && !strings.ContainsAny(raw[:1], `{["'`) && !json.Valid([]byte(raw)) {
			return "{}", name == "from_json", nil
		} else if raw != "" && (!json.Valid([]byte(raw)) || raw == "null") {
			return "", false, notJSONFor(raw, name)
		}
		return raw, raw != "", nil
	})
}

func (c *Call) jsonSchema() spark.Type {
	written := c.fixed(1, "schema")
	if written == nil {
		c.unsupported("from_json with NULL for a schema")
	}
	if t, err := spark.ParseType(written.String(0)); err == nil && !t.IsAtomic() {
		return t.AllNullable()
	}
	fields, err := spark.ParseSchema(written.String(0))
	if err != nil {
		diag.Bail(diag.Move(c.Span, err))
	}
	return spark.Struct(fields...).AllNullable()
}

// member is the JSON of an object's member. If it is strict, it refuses what is no object.
func (c *Call) member(object Value, name string, strict bool) Value {
	return c.jsonStep(fmt.Sprint("member ", strict, name), object, func(raw string) (string, bool, error) {
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(raw), &members) != nil && strict {
			return "", false, notJSONFor(raw, "a struct")
		}
		found := string(members[name])
		return found, found != "" && found != "null", nil
	})
}

// elements is an array of the JSON of an array's elements.
func (c *Call) elements(array Value, strict bool) Value {
	joined := c.jsonStep(fmt.Sprint("elements ", strict), array, func(raw string) (string, bool, error) {
		var items []json.RawMessage
		if json.Unmarshal([]byte(raw), &items) != nil && strict {
			return "", false, notJSONFor(raw, "an array")
		}
		var all strings.Builder
		for _, item := range items {
			all.WriteString("\x01" + string(item)) // JSON has no bare control characters
		}
		return all.String(), true, nil
	})
	return c.sql(spark.Array(text.OrNull(true)).OrNull(true), "list_transform(string_split(#1, chr(1))[2:], lambda $item: nullif($item, 'null'))", joined)
}

func (c *Call) fromJSON(raw Value, t spark.Type) Value {
	switch t.Kind {
	case table.Struct:
		names, values := make([]string, len(t.Fields)), make([]Value, len(t.Fields))
		for i, field := range t.Fields {
			names[i], values[i] = field.Name, c.fromJSON(c.member(raw, field.Name, true), field.Type)
		}
		return c.sql(t.OrNull(true), "CASE WHEN #1 IS NOT NULL THEN #2 END", raw, c.structOf(names, values))
	case table.List:
		return c.mapItems(c.elements(raw, true), func(item Value) Value { return c.fromJSON(item, t.Item()) })
	}
	plain := c.jsonStep("as "+t.String(), raw, func(raw string) (string, bool, error) {
		isNumber := raw[0] == '-' || raw[0] >= '0' && raw[0] <= '9'
		isFraction := isNumber && strings.ContainsAny(raw, ".eE")
		switch {
		case t.Kind == table.Varchar && raw[0] != '{' && raw[0] != '[' && !isFraction:
			return plainJSON(raw)
		case t.IsDatetime() && raw[0] == '"':
			return plainJSON(raw)
		case t.IsNumeric() && isNumber && (!t.IsIntegral() || !isFraction), t.Kind == table.Boolean && (raw == "true" || raw == "false"):
			return raw, true, nil
		}
		return "", false, notJSONFor(raw, "a value of the type "+t.SQL())
	})
	return c.sql(t.OrNull(true), "#1", c.lenient().As(plain, t))
}

// plainJSON is a string without its quotes, and other JSON as Java writes it again.
func plainJSON(raw string) (string, bool, error) {
	if raw[0] == '"' {
		var s string
		err := json.Unmarshal([]byte(raw), &s)
		return s, true, err
	}
	return jsonToken.ReplaceAllStringFunc(raw, func(token string) string {
		if token[0] == '"' {
			s, _, _ := plainJSON(token)
			return jsonString(s)
		}
		if f, err := strconv.ParseFloat(token, 64); err == nil && strings.ContainsAny(token, ".eE") {
			return spark.FloatText(f, 64)
		}
		return strings.TrimSpace(token)
	}), true, nil
}

var (
	jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|\s+`)
	pathStep  = regexp.MustCompile(`^(?:\.([^.\[*]+)|\['([^'*?]+)'\]|\[(\d{1,9})\])`)
)

func atPath(c *Call) Value {
	path := c.fixed(1, "path")
	if path == nil || !strings.HasPrefix(path.String(0), "$") {
		return c.null(text)
	}
	v := c.document()
	for rest := path.String(0)[1:]; rest != ""; {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil {
			c.unsupported("the JSON path %s", path.String(0))
		}
		if rest = rest[len(step[0]):]; step[3] == "" {
			v = c.member(v, step[1]+step[2], false)
		} else {
			v = c.sql(v.Type, "#1["+step[3]+" + 1]", c.elements(v, false))
		}
	}
	return c.jsonStep("plain", v, plainJSON)
}
