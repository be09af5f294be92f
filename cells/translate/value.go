package translate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/windownotebook/window-notebook/engine"
	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// facts is what is known of a value. The zero value knows nothing.
type facts struct {
	typ      table.Type
	typed    bool
	notNull  bool
	positive bool // unless it is NULL
	nonzero  bool
	wide     bool // it is a whole number that Spark holds, or must add up, as a decimal
}

func (f facts) is(kinds ...table.Kind) bool { return f.typed && slices.Contains(kinds, f.typ.Kind) }
func (f facts) isTimestamp() bool           { return f.is(table.Timestamp, table.TimestampTZ) }
func (f facts) isNumber() bool              { return f.typed && f.typ.IsNumeric() }
func (f facts) isInteger() bool             { return f.typed && f.typ.IsInteger() }
func (f facts) isFloat() bool               { return f.typed && f.typ.IsFloat() }

func typed(kind table.Kind) facts { return facts{typ: kind.Type(), typed: true} }

// level is how loosely a piece of Python binds.
type level int

const (
	atom level = iota
	unary
	product
	sum
	conjunction
	disjunction
	comparison
)

// value is an expression in Python.
type value struct {
	facts
	code  string // gives a Column
	level level

	name     string // if it is just a column: its name as a string literal, which most functions take too
	literal  string // if it is just a constant: that, without F.lit
	spark    string // the same in Spark's SQL, if it is either or was written in that dialect
	constant string // if it reads no column: the same in the source's SQL
}

func (v value) within(loosest level) string {
	if v.level > loosest {
		return "(" + v.code + ")"
	}
	return v.code
}

// arg writes the value where a string means a column.
func (v value) arg() string {
	if v.name != "" {
		return v.name
	}
	return v.code
}

// operand writes the value where a string means itself.
func (v value) operand(loosest level) string {
	if v.literal != "" && v.literal != "None" {
		return v.literal
	}
	return v.within(loosest)
}

func (v value) isNull() bool { return v.literal == "None" }

func (v value) integer() (int64, bool) {
	n, err := strconv.ParseInt(v.literal, 10, 64)
	return n, err == nil
}

func (v value) method(name string, args ...string) value {
	return value{facts: v.facts, code: v.within(atom) + "." + name + "(" + list(args...) + ")"}
}

func (v value) cast(to string) value { return v.method("cast", quote(to)) }

func (v value) with(known facts) value {
	v.facts = known
	return v
}

func plain(literal string) value {
	return value{facts: facts{notNull: literal != "None"}, code: "F.lit(" + literal + ")", literal: literal, spark: literal}
}

func number(n int64) value { return plain(strconv.FormatInt(n, 10)) }

var levels = map[string]level{"*": product, "/": product, "%": product, "+": sum, "-": sum, "&": conjunction, "|": disjunction}

func binary(a value, op string, b value) value {
	at, known := levels[op]
	left, right := at, at-1
	if !known {
		at, left, right = comparison, sum, sum
	}
	code := a.within(left)
	if _, err := strconv.ParseFloat(a.literal, 64); err == nil && b.literal == "" && at <= sum {
		code = a.literal
	}
	return value{code: code + " " + op + " " + b.operand(right), level: at}
}

func not(v value) value { return value{code: "~" + v.within(atom), level: unary} }

// fill fills a template. Before the place of an argument, $ writes it as a column or a column's name,
// # as a Column that a method can follow, and ? as a Column or a constant. * in place of the place is all of them.
func fill(template string, args ...value) value {
	v := value{code: substitute(template, args)}
	if parts := operands(v.code); parts != nil {
		at, known := levels[parts[1][:1]]
		if v.level = at; !known {
			v.level = comparison
		}
	}
	return v
}

func substitute(template string, args []value) string {
	var code strings.Builder
	for i := 0; i < len(template); i++ {
		write := map[byte]func(value) string{
			'$': value.arg,
			'#': func(v value) string { return v.within(atom) },
			'?': func(v value) string { return v.operand(comparison) },
		}[template[i]]
		if write == nil {
			code.WriteByte(template[i])
		} else if i++; template[i] == '*' {
			code.WriteString(list(mapped(args, write)...))
		} else {
			code.WriteString(write(args[template[i]-'0']))
		}
	}
	return code.String()
}

// infer asks the engine for the type of an operation, which spell writes in SQL given its operands.
func (t *translator) infer(v value, args []value, spell func(args []string) string) value {
	probe, texts, isConstant := &table.Table{}, make([]string, len(args)), len(args) > 0
	v.typ, v.typed, v.constant = table.Type{}, false, ""
	if texts := mapped(args, func(arg value) string { return arg.spark }); t.isSpark() && !slices.Contains(texts, "") {
		v.spark = "(" + spell(texts) + ")"
	}
	v.wide = slices.ContainsFunc(args, func(arg value) bool { return arg.wide })
	for i, arg := range args {
		if texts[i] = arg.constant; !arg.typed {
			return v
		}
		if texts[i] == "" {
			texts[i], isConstant = "c"+strconv.Itoa(i), false
			probe.Names, probe.Columns = append(probe.Names, texts[i]), append(probe.Columns, table.Empty(arg.typ))
		}
	}
	sql, from, catalog := "("+spell(texts)+")", "", engine.Catalog{}
	if probe.Names != nil {
		from, catalog = " FROM probe", catalog.With("probe", probe)
	}
	statement, err := t.prepare(catalog, "SELECT "+sql+from)
	if err != nil {
		return v
	}
	if shape, _, err := statement.DryRun(); err == nil {
		v.typ, v.typed = shape.Columns[0].Type(), true
	}
	if isConstant && len(sql) < 500 {
		v.constant = sql
	}
	t.usesClock = t.usesClock || v.isTimestamp()
	return v
}

// evaluate has the engine work out a constant.
func (t *translator) evaluate(sql string, at diag.Span) *table.Column {
	return t.rowsOf("SELECT "+sql, at).Table.Columns[0]
}

func (t *translator) rowsOf(sql string, at diag.Span) (result *engine.Result) {
	statement, err := t.prepare(engine.Catalog{}, sql)
	if err == nil {
		result, err = statement.Run(t.ctx)
	}
	if err != nil {
		diag.Bail(diag.Move(at, err))
	}
	return result
}

// whole gives the value of a constant whole number.
func (t *translator) whole(v value, what string, at diag.Span) int64 {
	if v.constant == "" {
		refuse(at, "%s that is not a constant", what)
	}
	c := t.evaluate("TRY_CAST("+v.constant+" AS BIGINT)", at)
	if c.IsNull(0) {
		refuse(at, "%s that is NULL or out of range", what)
	}
	return c.Ints()[0]
}
