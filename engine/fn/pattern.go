package fn

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/table"
)

// matcher tests a text against a compiled pattern.
type matcher func(text string) bool

func patternFuncs() []*Func {
	return []*Func{
		define("LIKE", "text LIKE pattern [ESCAPE character]", "Whether a whole text matches a pattern, in which % is any run of characters and _ is any one.",
			"'notebook' LIKE 'n_te%'", matching(compileLike)),
		define("ILIKE", "text ILIKE pattern [ESCAPE character]", "Like LIKE, ignoring case.", "'Notebook' ILIKE 'note%'",
			matching(func(pattern, escape string) (matcher, error) {
				matches, err := compileLike(strings.ToLower(pattern), strings.ToLower(escape))
				return func(text string) bool { return matches(strings.ToLower(text)) }, err
			})),
		define("GLOB", "text GLOB pattern", "Whether a whole text matches a pattern of *, ? and [a-z].", "'a1.csv' GLOB 'a[0-9].*'", matching(compileGlob)),
		define("SIMILAR TO", "text SIMILAR TO regexp", "Whether a whole text matches a regular expression.", "'abc' SIMILAR TO 'a.+'", matching(compileFullMatch)),
		define("regexp_full_match", "regexp_full_match(text, regexp [, options])", "Whether a whole text matches a regular expression.",
			"regexp_full_match('abc', 'a.')", matching(compileFullMatch)),
		define("regexp_matches", "regexp_matches(text, regexp [, options])",
			"Whether a text has a match. The syntax is RE2's; the option i ignores case, s lets a dot match a line break, and l takes the pattern literally.",
			"regexp_matches('abc', 'B', 'i')", matching(func(pattern, options string) (matcher, error) {
				re, err := compileRegexp(pattern, options)
				return re.MatchString, err
			})),
		define("regexp_replace", "regexp_replace(text, regexp, replacement [, options])",
			`Replaces the first match, or every match with the option g. In the replacement, \1 is the first group.`,
			`regexp_replace('2024-01', '(\d+)-(\d+)', '\2/\1')`, takes(kText, kText, kText).optionally(kText).keepsType(body(regexpReplace).withDefaults(3, textValue("")))),
		define("regexp_extract", "regexp_extract(text, regexp [, group] [, options])", "The first match, or a group of it; empty if there is none.",
			`regexp_extract('order 66', '\d+')`, extracting(kText.Type(), regexpExtract),
			takes(kText, kText, kText).keepsType(func(in batch) (*table.Column, error) {
				return regexpExtract(in.with(in.args[0], in.args[1], intValue(0).Repeat(0, in.rows), in.args[2]))
			})),
		define("regexp_extract_all", "regexp_extract_all(text, regexp [, group [, options]])", "The list of all matches, or of a group of each.",
			`regexp_extract_all('1, 22, 333', '\d+')`, extracting(table.ListOf(kText.Type()), regexpExtractAll)),
		define("regexp_split_to_array, string_split_regex, str_split_regex", "regexp_split_to_array(text, regexp)", "The list of the parts between matches.",
			`regexp_split_to_array('a, b;c', '[,;] ?')`, takes(kText, kText).givesType(table.ListOf(kText.Type()), regexpSplit)),
	}
}

// patternsOf compiles each row's pattern, the second argument, with its option, the last.
func patternsOf[P any](in batch, compile func(pattern, option string) (P, error)) func(row int) (P, error) {
	patterns, options := in.args[1].Text(), in.args[len(in.args)-1].Text()
	withOption := remembering(func(option string) (func(string) (P, error), error) {
		return remembering(func(pattern string) (P, error) { return compile(pattern, option) }), nil
	})
	return func(row int) (P, error) {
		compile, _ := withOption(options.At(row)) // never fails
		return compile(patterns.At(row))
	}
}

func matching(compile func(pattern, option string) (matcher, error)) signatures {
	return takes(kText, kText).optionally(kText).gives(kBool, body(func(in batch) (*table.Column, error) {
		texts, patternAt := in.args[0].Text(), patternsOf(in, compile)
		return eachRow(in, func(i int) (bool, error) {
			matches, err := patternAt(i)
			return err == nil && matches(texts.At(i)), err
		})
	}).withDefaults(2, textValue("")))
}

// compileLike uses plain searches where the pattern has no _, and else a regular expression.
func compileLike(pattern, escape string) (matcher, error) {
	if characters(escape) > 1 {
		return nil, invalid("The ESCAPE of LIKE must be one character, not %s.", excerpt(escape))
	}
	var (
		pieces            []string // the text between the wildcards
		piece, expression strings.Builder
		escaped, hasOne   bool
	)
	for _, r := range pattern {
		switch {
		case !escaped && string(r) == escape:
			escaped = true
		case !escaped && r == '%':
			pieces = append(pieces, piece.String())
			piece.Reset()
			expression.WriteString(".*")
		case !escaped && r == '_':
			hasOne = true
			expression.WriteByte('.')
		default:
			escaped = false
			piece.WriteRune(r)
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	switch {
	case escaped:
		return nil, invalid("The LIKE pattern %s ends with its escape character.", excerpt(pattern))
	case hasOne:
		return compileFullMatch(expression.String(), "s")
	}
	return piecesInOrder(append(pieces, piece.String())), nil
}

// piecesInOrder matches a text that starts with the first piece, ends with the last, and has the rest between.
func piecesInOrder(pieces []string) matcher {
	last := len(pieces) - 1
	return func(text string) bool {
		text, ok := strings.CutPrefix(text, pieces[0])
		if last == 0 {
			return ok && text == ""
		}
		for i := 1; ok && i < last; i++ {
			_, text, ok = strings.Cut(text, pieces[i])
		}
		return ok && strings.HasSuffix(text, pieces[last])
	}
}

// compileGlob works on bytes, as DuckDB does. A malformed pattern matches nothing.
func compileGlob(pattern, _ string) (matcher, error) {
	var expression strings.Builder
	never := func(string) bool { return false }
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '*':
			expression.WriteString(".*")
		case '?':
			expression.WriteString(".")
		case '[':
			class, length := globClass(pattern[i+1:])
			if length == 0 {
				return never, nil
			}
			expression.WriteString(class)
			i += length
		case '\\':
			if i++; i == len(pattern) {
				return never, nil
			}
			fallthrough
		default:
			fmt.Fprintf(&expression, `\x%02x`, pattern[i])
		}
	}
	matches, err := compileFullMatch(expression.String(), "s")
	return func(text string) bool {
		perByte := make([]rune, len(text))
		for i := range perByte {
			perByte[i] = rune(text[i])
		}
		return matches(string(perByte))
	}, err
}

// globClass translates what follows a [, and gives its length with the ], or 0 if there is no ].
func globClass(pattern string) (class string, length int) {
	members, negated := strings.CutPrefix(pattern, "!")
	class = `[\x{100}` // no byte, so that the class is never empty
	if negated {
		class = `[^\x{100}`
	}
	for i := 0; i < len(members); i++ {
		low, high := members[i], members[i]
		if low == ']' && i > 0 {
			return class + "]", len(pattern) - len(members) + i + 1
		}
		if i+2 < len(members) && members[i+1] == '-' {
			high, i = members[i+2], i+2
		}
		if low <= high {
			class += fmt.Sprintf(`\x%02x-\x%02x`, low, high)
		}
	}
	return "", 0
}

func compileRegexp(pattern, options string) (*regexp.Regexp, error) {
	flags, expression := "", pattern
	for _, option := range options {
		switch option {
		case 'i', 's':
			flags += "(?" + string(option) + ")"
		case 'c':
			flags += "(?-i)"
		case 'm', 'n', 'p':
			flags += "(?-s)"
		case 'l':
			expression = regexp.QuoteMeta(pattern)
		case ' ', '\t', '\n':
		case 'k':
			return nil, unsupported("the regular expression option k")
		default:
			return nil, invalid("The option %c does not apply here.", option).Hintf("The options are c, i, l, m, n, p and s, and g in regexp_replace.")
		}
	}
	re, err := regexp.Compile(flags + expression)
	if err != nil {
		return nil, invalid("The regular expression %s is malformed: %.100s.", excerpt(pattern), strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return re, nil
}

func compileFullMatch(pattern, options string) (matcher, error) {
	re, err := compileRegexp(pattern, options)
	if err != nil {
		return nil, err
	}
	re, err = compileRegexp(`\A(?:`+re.String()+`)\z`, "")
	return re.MatchString, err
}

func regexpReplace(in batch) (*table.Column, error) {
	patternAt := patternsOf(in, func(pattern, options string) (*regexp.Regexp, error) {
		return compileRegexp(pattern, strings.ReplaceAll(options, "g", ""))
	})
	return eachRow(in, func(i int) (string, error) {
		re, err := patternAt(i)
		if err != nil {
			return "", err
		}
		template, err := replacementTemplate(in.args[2].String(i), re.NumSubexp())
		if err != nil {
			return "", err
		}
		text, limit := in.args[0].String(i), 1
		if strings.Contains(in.args[3].String(i), "g") {
			limit = -1
		}
		var out []byte
		done := 0
		for _, match := range re.FindAllStringSubmatchIndex(text, limit) {
			out, done = re.ExpandString(append(out, text[done:match[0]]...), template, text, match), match[1]
			if err := checkTextSize(1, len(out)); err != nil {
				return "", err
			}
		}
		return string(out) + text[done:], nil
	})
}

// replacementTemplate rewrites \1 as Go's ${1}.
func replacementTemplate(replacement string, groups int) (string, error) {
	var template strings.Builder
	for rest := cursor(strings.ReplaceAll(replacement, "$", "$$")); ; {
		template.WriteString(rest.all(func(b byte) bool { return b != '\\' }))
		if !rest.eat(`\`) {
			return template.String(), nil
		}
		if rest.eat(`\`) {
			template.WriteByte('\\')
		} else if group, ok := rest.number(1); ok && int(group) <= groups {
			fmt.Fprintf(&template, "${%d}", group)
		} else {
			return "", invalid("In the replacement %s, a backslash must come before another, or before the number of a group.", excerpt(replacement))
		}
	}
}

func extracting(result table.Type, compute body) signatures {
	return slices.Concat(
		takes(kText, kText).optionally(kInt, kText).givesType(result, compute.withDefaults(2, intValue(0), textValue(""))),
		takes(kText, kText, kList).optionally(kText).by(lacking("a list of group names")),
	)
}

// lacking is the rule of a signature that DuckDB has and this engine does not.
func lacking(feature string) typeRule {
	return func(call Call, _ []table.Type) (Bound, error) {
		return Bound{}, unsupported("%s with %s", call.Func.Name, feature)
	}
}

func regexpExtract(in batch) (*table.Column, error) {
	patternAt := patternsOf(in, compileRegexp)
	return eachRow(in, func(i int) (string, error) {
		re, err := patternAt(i)
		if err != nil {
			return "", err
		}
		group := int(in.args[2].Ints()[i])
		if group < 0 || group > 9 {
			return "", invalid("The group of regexp_extract must be from 0 to 9, not %d.", group)
		}
		if groups := re.FindStringSubmatch(in.args[0].String(i)); group < len(groups) {
			return groups[group], nil
		}
		return "", nil
	})
}

func regexpExtractAll(in batch) (*table.Column, error) {
	var (
		items     []string
		unmatched []int
	)
	patternAt := patternsOf(in, compileRegexp)
	extents, err := listExtents(in, func(i int) (int, error) {
		re, err := patternAt(i)
		text, group := in.args[0].String(i), int(in.args[2].Ints()[i])
		if err != nil || group < 0 {
			return len(items), err
		}
		for _, match := range allMatches(re, text) {
			if group > re.NumSubexp() {
				return 0, invalid("The regular expression has no group %d.", group)
			}
			if match[2*group] < 0 {
				unmatched = append(unmatched, len(items))
			}
			items = append(items, text[max(match[2*group], 0):max(match[2*group+1], 0)])
		}
		return len(items), nil
	})
	nulls := table.NewBitmap(len(items))
	for _, item := range unmatched {
		nulls.Set(item)
	}
	return table.NewLists(table.Lists{Extents: extents, Items: table.New(kText.Type(), items, nulls)}, in.nulls()), err
}

// allMatches also has the empty matches directly after a match, which Go leaves out and RE2 does not.
func allMatches(re *regexp.Regexp, text string) [][]int {
	var all [][]int
	found, empty := re.FindAllStringSubmatchIndex(text, -1), re.FindStringSubmatchIndex("")
	for i, match := range found {
		all = append(all, match)
		end := match[1]
		if empty == nil || match[0] == end || i+1 < len(found) && found[i+1][0] == end {
			continue
		}
		// A match of nothing at the start of the rest is taken to hold here too, unless it needs that start.
		if next := re.FindStringIndex(text[end:]); next != nil && next[1] == 0 && !strings.Contains(re.String(), "^") {
			all = append(all, empty)
		}
	}
	return all
}

func regexpSplit(in batch) (*table.Column, error) {
	compile := remembering(func(pattern string) (*regexp.Regexp, error) { return compileRegexp(pattern, "") })
	return splitting(func(text, pattern string) ([]string, error) {
		re, err := compile(pattern)
		if err != nil {
			return nil, err
		}
		var parts []string
		for text != "" {
			match := re.FindStringIndex(text)
			if match == nil {
				break
			}
			if match[1] == 0 { // an empty match splits off one character
				_, size := utf8.DecodeRuneInString(text)
				if match = []int{size, size}; size == len(text) {
					break
				}
			}
			parts, text = append(parts, text[:match[0]]), text[match[1]:]
		}
		return append(parts, text), nil
	})(in)
}
