package sparkfn

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

func textRules() []Rule {
	return []Rule{
		{Names: "concat", Params: "any*", Build: concat},
		{Names: "concat_ws", Params: "string, any*", Build: concatWith},
		{Names: "substring, substr", Params: "string, int, int?2147483647", Build: func(c *Call) Value {
			args := slices.Clone(c.Args)
			if start := c.constant(args[1]); start == nil || start.Ints()[0] == 0 {
				args[1] = c.sql(args[1].Type, "CASE WHEN #1 = 0 THEN 1 ELSE #1 END", args[1])
			}
			if len(args) > 2 {
				args[2] = c.atLeast(args[2], 0)
			}
			return c.sql(text.OrNull(anyNullable(c.Args...)), "substring("+holes(1, len(args))+")", args...)
		}},
		{Names: "left, right", Params: "string, int", Build: func(c *Call) Value {
			return c.sql(text.OrNull(anyNullable(c.Args...) || c.Name == "right"), c.Name+"(#1, #2)", c.Args[0], c.atLeast(c.Args[1], 0))
		}},
		recased("upper, ucase", "upper(replace(#1, 'ß', 'SS'))", func(s string) string { return cases.Upper(language.Und).String(s) }),
		recased("lower, lcase", "lower(#1)", func(s string) string { return cases.Lower(language.Und).String(s) }),
		recased("initcap", "array_to_string(list_transform(string_split(#1, ' '), lambda $word: upper($word[1]) || lower($word[2:])), ' ')", capitalised),
		{Names: "trim", Params: "string, string?", Build: trimming("BOTH")},
		{Names: "ltrim", Params: "string, string?", Build: trimming("LEADING")},
		{Names: "rtrim", Params: "string, string?", Build: trimming("TRAILING")},
		{Names: "btrim", Params: "string, string?", Build: func(c *Call) Value {
			return c.sql(text.OrNull(anyNullable(c.Args...)), "trim(#1, #2)", c.Args[0], c.arg(1, c.quoted(" ")))
		}},
		{Names: "lpad, rpad", Params: "string, int, string?' '", Build: func(c *Call) Value {
			template, filler := c.Name+"(#1, #2, #3)", c.arg(2, c.quoted(" "))
			if known := c.constant(filler); known == nil || known.String(0) == "" {
				template = "CASE WHEN #3 = '' THEN left(#1, #2) ELSE " + template + " END"
			}
			return c.sql(text.OrNull(anyNullable(c.Args...)), template, c.Args[0], c.atLeast(c.Args[1], 0), filler)
		}},
		simple("length, len, char_length, character_length", "string", integer, "length(#1)"),
		simple("octet_length", "string", integer, "strlen(#1)"),
		simple("bit_length", "string", integer, "bit_length(#1)"),
		simple("ascii", "string", integer, "ascii(#1)"),
		simple("chr, char", "long", text, "CASE WHEN #1 < 0 THEN '' ELSE chr(CAST(#1 % 256 AS INTEGER)) END"),
		simple("repeat", "string, int", text, "repeat(#1, #2)"),
		simple("space", "int", text, "repeat(' ', #1)"),
		simple("translate", "string, string, string", text, "translate(#1, #2, #3)"),
		simple("instr", "string, string", integer, "strpos(#1, #2)"),
		simple("startswith", "string, string", boolean, "starts_with(#1, #2)"),
		simple("endswith", "string, string", boolean, "ends_with(#1, #2)"),
		simple("contains", "string, string", boolean, "contains(#1, #2)"),
		simple("find_in_set", "string, string", integer, "CASE WHEN #1 || #2 IS NOT NULL THEN coalesce(list_position(string_split(#2, ','), #1), 0) END"),
		computed("levenshtein", "string, string", integer, "!an edit distance in characters", func(args []*table.Column, row int) (int64, bool, error) {
			return editDistance([]rune(args[0].String(row)), []rune(args[1].String(row))), true, nil
		}),
		computed("soundex", "string", text, "!soundex", func(args []*table.Column, row int) (string, bool, error) {
			return soundex(args[0].String(row)), true, nil
		}),
		{Names: "replace", Params: "string, string, string?''", Build: func(c *Call) Value {
			return c.sql(text.OrNull(anyNullable(c.Args...)), "replace(#1, #2, #3)", c.Args[0], c.Args[1], c.arg(2, c.quoted("")))
		}},
		{Names: "locate, position", Params: "string, string, int?1", Build: func(c *Call) Value {
			if len(c.Args) == 2 {
				return c.strict(integer, "strpos(#2, #1)")
			}
			return c.sql(integer.OrNull(anyNullable(c.Args[:2]...)), "CASE WHEN #3 IS NULL THEN 0 WHEN #1 || #2 IS NULL THEN NULL WHEN #3 < 1 THEN 0 WHEN #1 = '' THEN 1"+
				" ELSE coalesce(nullif(strpos(#2[#3:], #1), 0) + #3 - 1, 0) END", c.Args...)
		}},
		{Names: "reverse", Params: "any", Build: func(c *Call) Value {
			if list := c.Args[0]; list.Type.Kind == table.List {
				return c.strict(list.Type, "list_reverse(#1)")
			}
			return c.recase(c.fit(c.Args[0], "string", c.Name, 0), "reverse(#1)", func(s string) string {
				runes := []rune(s)
				slices.Reverse(runes)
				return string(runes)
			})
		}},
		{Names: "split_part", Params: "string, string, int", Build: func(c *Call) Value {
			template := "split_part(#1, #2, #3)"
			if known := c.constant(c.Args[1]); known == nil || known.String(0) == "" {
				template = "CASE WHEN #2 <> '' THEN " + template + " WHEN abs(#3) = 1 THEN #1 ELSE '' END"
			}
			v := c.whereKnown(c.strict(text.OrNull(true), template), c.Args...)
			return c.unless(v, spark.Runtime.Errorf("INVALID_INDEX_OF_ZERO", "The index 0 is invalid.").Hintf("The parts count from 1, or from -1 at the end."), "#3 = 0 AND #1 IS NOT NULL", c.Args...)
		}},
		simple("substring_index", "string, string, int", text, "CASE WHEN #1 || #2 || #3 IS NULL THEN NULL WHEN #2 = '' OR #3 = 0 THEN ''"+
			" WHEN #3 > 0 THEN array_to_string(string_split(#1, #2)[1:#3], #2) ELSE array_to_string(string_split(#1, #2)[#3:], #2) END"),
		{Names: "overlay", Params: "string, string, int, int?-1", Build: func(c *Call) Value {
			length := c.sql(integer, "CASE WHEN #1 < 0 THEN length(#2) ELSE #1 END", c.arg(3, c.whole(-1)), c.Args[1])
			before := c.call("substring", c.Args[0], c.whole(1), c.sql(integer, "#1 - 1", c.Args[2]))
			after := c.call("substring", c.Args[0], c.sql(integer, "#1 + #2", c.Args[2], length))
			return c.sql(text.OrNull(anyNullable(c.Args...)), "#1 || #2 || #3", before, c.Args[1], after)
		}},
		{Names: "hex", Params: "any", Build: func(c *Call) Value {
			return c.sql(text.OrNull(anyNullable(c.Args...)), "hex(#1)", c.fit(c.Args[0], map[bool]string{true: "long", false: "string"}[c.Args[0].Type.IsNumeric()], c.Name, 0))
		}},
	}
}

func recased(names, duck string, change func(string) string) Rule {
	return Rule{Names: names, Params: "string", Build: func(c *Call) Value { return c.recase(c.Args[0], duck, change) }}
}

func (c *Call) recase(v Value, duck string, change func(string) string) Value {
	return c.kernel(v.Type, c.Name, eachRow(text, func(args []*table.Column, row int) (string, bool, error) {
		return change(args[0].String(row)), true, nil
	}), duck, v)
}

// capitalised starts a word only after a space.
func capitalised(s string) string {
	previous := ' '
	return strings.Map(func(r rune) rune {
		starts := previous == ' '
		if previous = r; starts {
			return unicode.ToTitle(r)
		}
		return r
	}, cases.Lower(language.Und).String(s))
}

func editDistance(a, b []rune) int64 {
	costs := table.Sequence[int64](len(b) + 1)
	for _, r := range a {
		diagonal := costs[0]
		costs[0]++
		for j, other := range b {
			if r != other {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(b)]
}

// trimming builds a trim. Given the characters to remove, Spark takes them first.
func trimming(side string) func(*Call) Value {
	return func(c *Call) Value {
		if len(c.Args) == 1 {
			return c.strict(text, c.Name+"(#1, ' ')")
		}
		return c.strict(text, c.Name+"(#2, #1)").named("TRIM(%s %s FROM %s)", side, c.Args[0].Name, c.Args[1].Name)
	}
}

// concat joins texts or arrays. One NULL makes the whole NULL.
func concat(c *Call) Value {
	name, result := "concat("+names(c.Args)+")", text
	parts := slices.Clone(c.Args)
	if slices.ContainsFunc(parts, func(v Value) bool { return v.Type.Kind == table.List }) {
		parts, result = c.unify(name, parts...)
	}
	if len(parts) == 0 {
		return c.quoted("").named("")
	}
	for i, part := range parts {
		if parts[i] = c.Firm(part); result.IsAtomic() {
			parts[i] = c.fit(part, "string", name, i)
		}
	}
	return c.sql(result.OrNull(anyNullable(parts...)), strings.ReplaceAll(holes(1, len(parts)), ",", " ||"), parts...)
}

// concatWith joins texts and the items of arrays, leaving out NULLs.
func concatWith(c *Call) Value {
	separator, parts := c.Args[0], slices.Clone(c.Args[1:])
	hasArrays, texts := slices.ContainsFunc(parts, func(v Value) bool { return v.Type.Kind == table.List }), spark.Array(text.OrNull(true))
	for i, part := range parts {
		if part.Type.Kind == table.List {
			parts[i] = c.As(part, texts)
		} else if parts[i] = c.fit(part, "string", c.Name, i+1); hasArrays {
			parts[i] = c.sql(texts, "[#1]", parts[i])
		}
	}
	if hasArrays || len(parts) == 0 {
		all := c.sql(texts, "flatten(["+holes(1, len(parts))+"])", parts...)
		return c.whereKnown(c.joinItems(all, separator), separator)
	}
	return c.sql(separator.Type, "concat_ws("+holes(1, len(c.Args))+")", append([]Value{separator}, parts...)...)
}

// soundex leaves alone what does not start with a letter from A to Z.
func soundex(word string) string {
	const codes, length = "01230127022455012623017202", 4 // 0 parts equal codes, and 7 does not
	var coded []byte
	var last byte
	for i := 0; i < len(word) && len(coded) < length; i++ {
		letter, code := word[i]&^('a'-'A'), byte('0')
		if letter >= 'A' && letter <= 'Z' {
			code = codes[letter-'A']
		} else if i == 0 {
			return word
		}
		switch {
		case i == 0:
			coded = append(coded, letter)
		case code == '7':
			continue
		case code != '0' && code != last:
			coded = append(coded, code)
		}
		last = code
	}
	if word == "" {
		return word
	}
	return (string(coded) + "000")[:length]
}
