package fn

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/windownotebook/window-notebook/engine/table"
)

// matcher tests a text against a compiled pattern.
type matcher func(text string) bool

func likeFuncs() []*Func {
	return []*Func{
		define("LIKE", "text LIKE pattern [ESCAPE character]", "Whether a whole text matches a pattern, in which % is any run of characters and _ is any one.",
			"'notebook' LIKE 'n_te%'", matching(compileLike)),
		define("ILIKE", "text ILIKE pattern [ESCAPE character]", "Like LIKE, ignoring case.", "'Notebook' ILIKE 'note%'",
			matching(func(pattern, escape string) (matcher, error) {
				matches, err := compileLike(strings.ToLower(pattern), strings.ToLower(escape))
				return func(text string) bool { return matches(strings.ToLower(text)) }, err
			})),
		define("GLOB", "text GLOB pattern", "Whether a whole text matches a pattern of *, ? and [a-z].", "'a1.csv' GLOB 'a[0-9].*'", matching(compileGlob)),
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
