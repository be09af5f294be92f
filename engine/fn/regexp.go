package fn

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/engine/table"
)

func regexpFuncs() []*Func {
	funcs := []*Func{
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
	for _, f := range funcs {
		f.Bind = checkingRegexp(f.Bind)
	}
	return funcs
}

// checkingRegexp refuses a malformed constant pattern even if there are no rows to match.
func checkingRegexp(bind func(Call) (Bound, error)) func(Call) (Bound, error) {
	mayBeLiteral := func(arg Arg) bool { return arg.Const == nil || strings.Contains(arg.Const.String(0), "l") }
	return func(call Call) (Bound, error) {
		bound, err := bind(call)
		if err == nil && call.Args[1].Const != nil && !slices.ContainsFunc(call.Args[2:], mayBeLiteral) {
			_, err = compileRegexp(call.Args[1].Const.String(0), "")
		}
		return bound, err
	}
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
	patternAt := patternsOf(in, compileScanner)
	extents, err := listExtents(in, func(i int) (int, error) {
		s, err := patternAt(i)
		text, group := in.args[0].String(i), int(in.args[2].Ints()[i])
		if err != nil || group < 0 {
			return len(items), err
		}
		for _, match := range s.matches(text) {
			if group > s.re.NumSubexp() {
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

// scanner finds all the matches of a regular expression as RE2 does. Go leaves
// out an empty match that directly follows another match.
type scanner struct {
	re        *regexp.Regexp
	afterChar *regexp.Regexp // re just after one character, which is all the context that ^ and \b need
}

func compileScanner(pattern, options string) (scanner, error) {
	re, err := compileRegexp(pattern, options)
	if err != nil {
		return scanner{}, err
	}
	afterChar, err := compileRegexp(`\A(?s:.)(?:`+re.String()+`)`, "")
	return scanner{re, afterChar}, err
}

// Scan compiles a regular expression into what finds all its matches in a text, each as the ends of its groups.
func Scan(pattern string) (func(text string) [][]int, error) {
	s, err := compileScanner(pattern, "")
	return s.matches, err
}

func (s scanner) matches(text string) [][]int {
	var all [][]int
	found := s.re.FindAllStringSubmatchIndex(text, -1)
	for i, match := range found {
		all = append(all, match)
		end := match[1]
		if match[0] == end || i+1 < len(found) && found[i+1][0] == end {
			continue
		}
		_, size := utf8.DecodeLastRuneInString(text[:end])
		if empty := s.afterChar.FindStringSubmatchIndex(text[end-size:]); empty != nil {
			for j, at := range empty {
				if at >= 0 {
					empty[j] = end
				}
			}
			all = append(all, empty)
		}
	}
	return all
}

func regexpSplit(in batch) (*table.Column, error) {
	compile := remembering(func(pattern string) (scanner, error) { return compileScanner(pattern, "") })
	return splitting(func(text, pattern string) (parts []string, err error) {
		s, err := compile(pattern)
		if err != nil {
			return nil, err
		}
		start := 0
		for _, match := range s.matches(text) {
			if match[1] > start {
				parts, start = append(parts, text[start:match[0]]), match[1]
			}
			if match[0] != start {
				continue
			}
			// An empty match splits off the character after it.
			_, size := utf8.DecodeRuneInString(text[start:])
			if start+size == len(text) {
				break
			}
			parts, start = append(parts, text[start:start+size]), start+size
		}
		return append(parts, text[start:]), nil
	})(in)
}
