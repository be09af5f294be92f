package sparkfn

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/fn"
	"github.com/windownotebook/window-notebook/engine/spark"
	"github.com/windownotebook/window-notebook/engine/table"
)

// Spark's regular expressions are Java's. Those that RE2 reads alike are run, and the rest refused.

func regexpRules() []Rule {
	return []Rule{
		{Names: "RLIKE, REGEXP, REGEXP_LIKE", Params: "string, string", Build: func(c *Call) Value {
			return c.matching(boolean, "regexp_matches(#1, #2)", perMatch(boolean, func(m matches) (bool, bool, error) { return m.all != nil, true, nil }))
		}},
		{Names: "regexp_count", Params: "string, string", Build: func(c *Call) Value {
			return c.matching(integer, "CAST(len(regexp_extract_all(#1, #2)) AS INTEGER)", perMatch(integer, func(m matches) (int64, bool, error) { return int64(len(m.all)), true, nil }))
		}},
		{Names: "regexp_substr", Params: "string, string", Build: func(c *Call) Value {
			return c.sql(text.OrNull(true), "nullif(#1, '')", c.call("regexp_extract", c.Args[0], c.Args[1], c.whole(0)))
		}},
		{Names: "regexp_instr", Params: "string, string, int?0", Build: func(c *Call) Value {
			return c.matching(integer, "!the place of a match", perMatch(integer, func(m matches) (int64, bool, error) {
				if m.all == nil {
					return 0, true, nil
				}
				return int64(utf8.RuneCountInString(m.text[:m.all[0][0]])) + 1, true, nil
			}))
		}},
		{Names: "regexp_extract", Params: "string, string, int?1", Build: func(c *Call) Value {
			return c.matching(text, "regexp_extract(#1, #2, #3)", perMatch(text, func(m matches) (string, bool, error) {
				m.all = m.all[:min(len(m.all), 1)]
				groups, err := m.groups()
				return strings.Join(groups, ""), true, err
			}), c.arg(2, c.whole(1)))
		}},
		{Names: "regexp_extract_all", Params: "string, string, int?1", Build: func(c *Call) Value {
			return c.matching(spark.Array(text.OrNull(true)), "list_transform(regexp_extract_all(#1, #2, #3), lambda $part: coalesce($part, ''))", textsPerMatch(matches.groups), c.arg(2, c.whole(1)))
		}},
		{Names: "regexp_replace", Params: "string, string, string, int?1", Build: replaceMatches},
		{Names: "split", Params: "string, string, int?-1", Build: func(c *Call) Value {
			duck, limit := "regexp_split_to_array(#1, #2)", c.arg(2, c.whole(-1))
			if known := c.constant(limit); known == nil || known.Ints()[0] > 0 {
				duck = "!a split into at most so many parts"
			}
			if pattern := c.constant(c.Args[1]); pattern != nil {
				if _, err := compileJava(pattern.String(0)); err != nil && err.Kind == diag.Invalid { // Java's own error comes through here
					return c.unless(c.null(spark.Array(text)), spark.IllegalArgument.Errorf("", "%s", strings.TrimPrefix(err.Message, "["+err.Code+"] ")).Hintf("%s", err.Hint), "#1 IS NOT NULL", c.Args[0])
				}
			}
			return c.matching(spark.Array(text), duck, textsPerMatch(matches.split), limit)
		}},
	}
}

// matching binds a kernel of the call's text, its pattern and any further values.
func (c *Call) matching(result spark.Type, duck string, kernel fn.Kernel, more ...Value) Value {
	if pattern := c.constant(c.Args[1]); pattern != nil {
		if _, err := compileJava(pattern.String(0)); err != nil && err.Kind != diag.Invalid {
			c.Fail(err)
		}
	}
	return c.kernel(result.OrNull(anyNullable(c.Args...)), c.Name, kernel, duck, slices.Concat(c.Args[:2], more)...)
}

var (
	// unlikeJava finds what both read, but differently: classes inside classes, and some escapes.
	unlikeJava = regexp.MustCompile(`^(?:[^\\\[]|\\[^v1-9]|\[\^?\]?(?:[^\\\[\]&]|\\[^v]|&[^&\[\]\\])*&?\])*(?:\\[v1-9]|\[\^?\]?(?:[^\\\[\]]|\\.)*(?:\[|&&|\\v))`)
	malformed  = []syntax.ErrorCode{syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrMissingRepeatArgument, syntax.ErrTrailingBackslash}
)

func compileJava(pattern string) (func(string) [][]int, *diag.Error) {
	_, err := syntax.Parse(pattern, syntax.Perl)
	if fault, ok := errors.AsType[*syntax.Error](err); ok && slices.Contains(malformed, fault.Code) {
		return nil, spark.Runtime.Errorf("INVALID_PARAMETER_VALUE.PATTERN", "The regular expression '%.100s' is invalid: %s.", pattern, fault.Code).
			Hintf(`To match a character such as ( or * as it is, put it in brackets: [*].`)
	}
	scan, err := fn.Scan(pattern)
	if err != nil || unlikeJava.MatchString(pattern) {
		return nil, diag.Unsupportedf(diag.Span{}, "what only Java's regular expressions have, such as lookaround and backreferences")
	}
	return scan, nil
}

// matches is what a pattern finds in the text of one row.
type matches struct {
	text, pattern string
	all           [][]int
	more          []*table.Column // the arguments after the pattern
	row           int
}

func perMatch[T table.Scalar](result spark.Type, compute func(matches) (T, bool, error)) fn.Kernel {
	return func(rows int, args []*table.Column) (*table.Column, error) {
		var (
			m    = matches{more: args[2:]}
			scan func(string) [][]int
		)
		return eachRow(result, func(_ []*table.Column, row int) (none T, _ bool, _ error) {
			if pattern := args[1].String(row); scan == nil || pattern != m.pattern {
				var err *diag.Error
				if scan, err = compileJava(pattern); err != nil {
					return none, false, err
				}
				m.pattern = pattern
			}
			m.text, m.row = args[0].String(row), row
			m.all = scan(m.text)
			return compute(m)
		})(rows, args)
	}
}

func textsPerMatch(compute func(matches) ([]string, error)) fn.Kernel {
	return func(rows int, args []*table.Column) (*table.Column, error) {
		var items []string
		extents := make([]table.Extent, rows)
		known, err := perMatch(boolean, func(m matches) (bool, bool, error) {
			parts, err := compute(m)
			extents[m.row], items = table.Extent{Lo: int32(len(items)), Hi: int32(len(items) + len(parts))}, append(items, parts...)
			return true, true, err
		})(rows, args)
		if err != nil {
			return nil, err
		}
		return table.NewLists(table.Lists{Extents: extents, Items: table.New(text.Storage(), items, nil)}, known.Nulls()), nil
	}
}

func (m matches) group(match []int, n int) string {
	return m.text[max(match[2*n], 0):max(match[2*n+1], 0)]
}

// groups gives the group that is asked for of each match.
func (m matches) groups() (groups []string, _ error) {
	n := int(m.more[0].Ints()[m.row])
	for _, match := range m.all {
		if n < 0 || n >= len(match)/2 {
			return nil, spark.Runtime.Errorf("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "Expects group index between 0 and %d, but got %d.", len(match)/2-1, n).
				Hintf("Group 0 is the whole match; the others are the parts in parentheses.")
		}
		groups = append(groups, m.group(match, n))
	}
	return groups, nil
}

func (m matches) split() (parts []string, _ error) {
	limit, start := int(m.more[0].Ints()[m.row]), 0
	for _, match := range m.all {
		if limit > 0 && len(parts) == limit-1 || m.pattern == "" && match[0] == len(m.text) {
			break
		}
		if match[1] > 0 {
			parts, start = append(parts, m.text[start:match[0]]), match[1]
		}
	}
	return append(parts, m.text[start:]), nil
}

// replacementPart is an escaped character, a group's number, or a fault.
var replacementPart = regexp.MustCompile(`(?s)\\.|\$\d|[$\\]`)

func replaceMatches(c *Call) Value {
	if len(c.Args) > 3 && c.Args[3].Name != "1" {
		c.unsupported("regexp_replace from a position")
	}
	duck := "!a replacement that is read as Java reads it"
	if given := c.constant(c.Args[2]); given != nil {
		duck = "regexp_replace(#1, #2, " + c.quoted(replacementPart.ReplaceAllStringFunc(given.String(0), func(part string) string {
			if part[0] == '$' || part == `\\` {
				return `\` + part[1:]
			}
			return part[1:]
		})).SQL + ", 'g')"
	}
	if pattern := c.constant(c.Args[1]); pattern != nil {
		if scan, err := compileJava(pattern.String(0)); err == nil && scan("") != nil {
			duck = "!Java's way with a pattern that can match nothing"
		}
	}
	return c.matching(text, duck, perMatch(text, matches.replaced), c.Args[2])
}

func (m matches) replaced() (_ string, _ bool, err error) {
	const longest = 1 << 28
	var out strings.Builder
	done := 0
	for _, match := range m.all {
		out.WriteString(m.text[done:match[0]])
		out.WriteString(replacementPart.ReplaceAllStringFunc(m.more[0].String(m.row), func(part string) string {
			switch {
			case len(part) > 1 && part[0] == '\\':
				return part[1:]
			case len(part) > 1 && int(part[1]-'0') < len(match)/2 && len(match)/2 <= 10:
				return m.group(match, int(part[1]-'0'))
			}
			err = diag.Unsupportedf(diag.Span{}, "a replacement in which %s is not one of up to nine groups", part)
			return ""
		}))
		if done = match[1]; out.Len() > longest {
			return "", false, diag.Limitf(diag.Span{}, "The text would be longer than %d bytes.", longest)
		}
	}
	return out.String() + m.text[done:], true, err
}
