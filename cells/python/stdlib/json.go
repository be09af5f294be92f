package stdlib

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	py "github.com/windownotebook/window-notebook/cells/python"
)

var jsonDecodeError = py.NewExceptionType("json.decoder", "JSONDecodeError", py.ValueError)

var jsonModule = py.NewModule("json", nil, jsonDecodeError,
	py.Def("loads(s)", loads),
	py.Def("dumps(obj, *, ensure_ascii=True, indent=None, separators=None, default=None, sort_keys=False)", func(in *py.Interp, a []py.Value) py.Value {
		e := encoder{in: in, ascii: in.Truth(a[1]), comma: pick(a[2] == nil, ", ", ","), colon: ": ", fallback: a[4], sorted: in.Truth(a[5])}
		if a[3] != nil {
			e.comma, e.colon = py.ToString(in.Item(a[3], 0)), py.ToString(in.Item(a[3], 1))
		}
		if n, ok := a[2].(int); ok {
			a[2] = in.Binary("*", " ", n)
		}
		if a[2] != nil {
			e.margin, e.indent = "\n", py.ToString(a[2])
		}
		return e.encode(a[0])
	}),
)

type encoder struct {
	in                           *py.Interp
	ascii, sorted                bool
	comma, colon, margin, indent string
	fallback                     py.Value
}

var (
	jsonWords   = map[string]string{"None": "null", "True": "true", "False": "false", "nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
	jsonEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`, '\b': `\b`, '\f': `\f`}
)

func (e encoder) encode(v py.Value) string {
	e.in.Descend()
	defer e.in.Ascend()
	inner := e
	inner.margin += e.indent
	e.in.SpendText(len(inner.margin))
	block := func(open string, parts []py.Value, encode func(py.Value) string, closer string) string {
		return open + pick(len(parts) == 0, "", inner.margin+e.in.Join(e.comma+inner.margin, parts, encode)+e.margin) + closer
	}
	if list, ok := py.AsSequence(v); ok {
		return block("[", list, inner.encode, "]")
	}
	switch t := py.TypeOf(v); {
	case t == py.StrType:
		return e.quote(v.(string))
	case v == nil || isPlainNumber(v):
		text := e.in.Repr(v)
		return pick(jsonWords[text] == "", text, jsonWords[text])
	case t.Is(py.DictType) && e.sorted:
		return block("{", e.in.Sorted(py.Tuple(items(e.in, v)), nil, false), inner.member, "}")
	case t.Is(py.DictType):
		return block("{", items(e.in, v), inner.member, "}")
	case e.fallback == nil:
		py.Raise(py.TypeError, "Object of type %s is not JSON serializable", t.Name)
	}
	return e.encode(e.in.Call(e.fallback, v))
}

func (e encoder) member(pair py.Value) string {
	key, v := pair.(py.Tuple)[0], pair.(py.Tuple)[1]
	if key == nil || isPlainNumber(key) {
		key = e.encode(key)
	} else if py.TypeOf(key) != py.StrType {
		py.Raise(py.TypeError, "keys must be str, int, float, bool or None, not %s", py.TypeName(key))
	}
	return e.encode(key) + e.colon + e.encode(v)
}

func (e encoder) quote(s string) string {
	var text strings.Builder
	for _, r := range s {
		switch {
		case jsonEscapes[r] != "":
			text.WriteString(jsonEscapes[r])
		case r < ' ' || e.ascii && r > '~':
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&text, `\u%04x`, unit)
			}
		default:
			text.WriteRune(r)
		}
	}
	e.in.SpendText(text.Len())
	return `"` + text.String() + `"`
}

func loads(in *py.Interp, a []py.Value) py.Value {
	text, ok := a[0].(string)
	if !ok {
		py.Raise(py.TypeError, "the JSON object must be str, bytes or bytearray, not %s", py.TypeOf(a[0]).Name)
	}
	in.Spend(len(text))
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		if strings.Contains(text, "NaN") || strings.Contains(text, "Infinity") {
			py.Refuse("NaN or Infinity in JSON")
		}
		py.Raise(jsonDecodeError, "%s", err)
	}
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	return decode(in, tokens)
}

// decode reads a value from text that is known to be valid.
func decode(in *py.Interp, tokens *json.Decoder) py.Value {
	token, _ := tokens.Token()
	if number, ok := token.(json.Number); ok {
		return in.Call(pick(strings.ContainsAny(string(number), ".eE"), py.FloatType, py.IntType), string(number))
	}
	if _, opens := token.(json.Delim); !opens {
		return token
	}
	var parts []py.Value
	for tokens.More() {
		parts = append(parts, decode(in, tokens))
	}
	if closer, _ := tokens.Token(); closer == json.Delim(']') {
		return &py.List{Items: parts}
	}
	d := &py.Dict{}
	for i := 0; i < len(parts); i += 2 {
		d.Set(in, parts[i], parts[i+1])
	}
	return d
}
