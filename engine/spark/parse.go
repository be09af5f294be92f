package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/syntax"
	"github.com/windownotebook/window-notebook/engine/table"
)

const maxTypeNesting = 100

var kindsByName = map[string]table.Kind{
	"void": table.Null, "boolean": table.Boolean, "tinyint": table.TinyInt, "byte": table.TinyInt, "smallint": table.SmallInt, "short": table.SmallInt,
	"int": table.Integer, "integer": table.Integer, "bigint": table.BigInt, "long": table.BigInt, "float": table.Float, "real": table.Float,
	"double": table.Double, "string": table.Varchar, "varchar": table.Varchar, "date": table.Date, "timestamp": table.Timestamp, "timestamp_ltz": table.Timestamp,
	"decimal": table.Decimal, "dec": table.Decimal, "numeric": table.Decimal, "interval": table.Interval, "array": table.List, "struct": table.Struct,
}

var lackingTypes = []string{"map", "binary", "variant", "timestamp_ntz", "char", "time"}

// typeReader reads the words and single symbols of a type.
type typeReader struct {
	words []string
	depth int
}

func newTypeReader(text string) *typeReader {
	r := &typeReader{}
	for _, token := range syntax.Spark.Tokens(text) {
		if word := token.Span.Text(text); token.Kind == syntax.SymbolToken {
			r.words = append(r.words, strings.Split(word, "")...)
		} else if token.Kind != syntax.CommentToken {
			r.words = append(r.words, word)
		}
	}
	return r
}

// ParseType reads a type such as "array<int>". It is nullable, as are its parts.
func ParseType(text string) (t Type, err error) {
	defer diag.Catch(&err)
	r := newTypeReader(text)
	t = r.readType()
	r.expect("")
	return t, nil
}

// ParseSchema reads a list of columns such as "id int not null, name: string".
func ParseSchema(text string) (fields []Field, err error) {
	defer diag.Catch(&err)
	r := newTypeReader(text)
	fields = r.fields()
	r.expect("")
	return fields, nil
}

func (r *typeReader) peek() string {
	if len(r.words) == 0 {
		return ""
	}
	return r.words[0]
}

func (r *typeReader) next() string {
	word := r.peek()
	r.words = r.words[min(1, len(r.words)):]
	return word
}

func (r *typeReader) accept(word string) bool {
	found := strings.EqualFold(r.peek(), word)
	if found {
		r.next()
	}
	return found
}

func (r *typeReader) expect(word string) {
	if !r.accept(word) {
		r.fail()
	}
}

func (r *typeReader) fail() {
	near := "'" + r.peek() + "'"
	if r.peek() == "" {
		near = "end of input"
	}
	diag.Bail(Parse.Errorf("PARSE_SYNTAX_ERROR", "Syntax error at or near %s.", near).Hintf("Write a type such as int or array<string>, and a schema as: id int, name string."))
}

func (r *typeReader) number() int {
	n, err := strconv.Atoi(r.peek())
	if err != nil {
		r.fail()
	}
	r.next()
	return n
}

func (r *typeReader) unit() Unit {
	i := slices.Index(unitNames, strings.ToLower(r.peek()))
	if i < 0 {
		r.fail()
	}
	r.next()
	return Unit(i)
}

func (r *typeReader) readType() Type {
	if r.depth++; r.depth > maxTypeNesting {
		diag.Bail(diag.Limitf(diag.Span{}, "This type is nested more than %d levels deep.", maxTypeNesting))
	}
	defer func() { r.depth-- }()
	name := strings.ToLower(r.peek())
	kind, known := kindsByName[name]
	switch {
	case slices.Contains(lackingTypes, name):
		diag.Bail(diag.Unsupportedf(diag.Span{}, "Spark's type %s", name))
	case !known && (name == "" || !strings.ContainsAny(name[:1], "abcdefghijklmnopqrstuvwxyz")):
		r.fail()
	case !known:
		diag.Bail(Parse.Errorf("UNSUPPORTED_DATATYPE", "Unsupported data type %q.", strings.ToUpper(name)).Hintf("The usual types are string, int, long, double, decimal(10,2), boolean, date and timestamp."))
	}
	r.next()
	t := Type{Kind: kind, Nullable: true}
	switch {
	case kind == table.Decimal:
		t.Width, t.Scale = r.precision()
	case name == "varchar":
		if !r.accept("(") {
			diag.Bail(Parse.Errorf("DATATYPE_MISSING_SIZE", `DataType "VARCHAR" requires a length parameter.`).Hintf("Write STRING."))
		}
		r.number()
		r.expect(")")
	case kind == table.Interval:
		t.From = r.unit()
		if t.To = t.From; r.accept("to") {
			t.To = r.unit()
		}
		if t.To < t.From || t.From <= Month && t.To > Month {
			r.fail()
		}
	case kind == table.List:
		r.expect("<")
		t.Fields = []Field{{Type: r.readType()}}
		r.expect(">")
	case kind == table.Struct:
		r.expect("<")
		t.Fields = r.fields()
		r.expect(">")
	}
	return t
}

func (r *typeReader) precision() (width, scale int) {
	if !r.accept("(") {
		return 10, 0
	}
	if width = r.number(); r.accept(",") {
		scale = r.number()
	}
	if r.expect(")"); width > table.MaxDecimalWidth {
		diag.Bail(Arithmetic.Errorf("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "Decimal precision %d exceeds max precision 38.", width))
	}
	if width < 1 || scale > width {
		diag.Bail(Analysis.Errorf("", "A decimal cannot have %d digits of which %d follow the point.", width, scale))
	}
	return width, scale
}

func (r *typeReader) fields() (fields []Field) {
	for fields == nil || r.accept(",") {
		name := r.peek()
		if name == "" || strings.ContainsAny(name[:1], "<>,:()") {
			r.fail()
		}
		if r.next(); len(name) > 1 && name[0] == '`' {
			name = strings.ReplaceAll(name[1:len(name)-1], "``", "`")
		}
		r.accept(":")
		field := Field{name, r.readType()}
		if r.accept("not") {
			r.expect("null")
			field.Type.Nullable = false
		}
		if r.accept("comment") {
			r.next()
		}
		fields = append(fields, field)
	}
	return fields
}
