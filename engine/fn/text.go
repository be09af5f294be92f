package fn

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/windownotebook/window-notebook/engine/diag"
	"github.com/windownotebook/window-notebook/engine/table"
)

// maxTextBytes is the longest text that a function makes.
const maxTextBytes = 1 << 30

// checkTextSize refuses count pieces of a size, if that is too much text.
func checkTextSize(count int64, size int) error {
	if size > 0 && count > maxTextBytes/int64(size) {
		return diag.Limitf(diag.Span{}, "The text would be longer than 1 GB.")
	}
	return nil
}

func textFuncs() []*Func {
	ofText := func(f func(string) string) signatures { return takes(kText).keepsType(pure1(f)) }
	test := func(f func(a, b string) bool) signatures { return takes(kText, kText).gives(kBool, pure2(f)) }
	return []*Func{
		define("||", "a || b", "Joins two texts or two lists. NULL if either is NULL.", "'window' || ' ' || 42", takes(kAny, kAny).by(concatRule(false))),
		define("concat", "concat(value, …)", "Joins values as text, or joins lists, leaving out NULLs.", "concat('a', NULL, 1)",
			takes(kAny).andMore(kAny).by(concatRule(true))),
		define("concat_ws", "concat_ws(separator, value, …)", "Joins values as text with a separator between them, leaving out NULLs.",
			"concat_ws('-', 2024, NULL, 'Q1')", takes(kText, kAny).andMore(kAny).by(onTexts(func(in batch) (*table.Column, error) {
				return joinTexts(in.with(in.args[0]), in.args[1:], in.args[0].Text().At)
			}))),
		define("length, len, char_length, character_length", "length(text or list)", "The number of characters in a text, or of items in a list.", "length('naïve')",
			takes(kText).gives(kBigInt, pure1(characters)), takes(kList).gives(kBigInt, listLength)),
		define("strlen", "strlen(text)", "The number of bytes in a text.", "strlen('naïve')",
			takes(kText).gives(kBigInt, pure1(func(text string) int64 { return int64(len(text)) }))),
		define("bit_length", "bit_length(text)", "The number of bits in a text.", "bit_length('naïve')",
			takes(kText).gives(kBigInt, pure1(func(text string) int64 { return 8 * int64(len(text)) }))),
		define("lower, lcase", "lower(text)", "The text in small letters.", "lower('ÉCOLE')", ofText(strings.ToLower)),
		define("upper, ucase", "upper(text)", "The text in capitals.", "upper('école')",
			ofText(func(text string) string { return strings.ReplaceAll(strings.ToUpper(text), "ß", "ẞ") })),
		define("substring, substr", "substring(text, start [, length])", "Part of a text. The first character is 1, and a negative start counts from the end.",
			"substring('notebook', 5, 4)", takes(kText, kBigInt).optionally(kBigInt).keepsType(lift3(substring).withDefaults(2, intValue(math.MaxUint32)))),
		define("left", "left(text, n)", "The first n characters, or all but the last -n.", "left('notebook', 4)", takes(kText, kBigInt).keepsType(pure2(leftChars))),
		define("right", "right(text, n)", "The last n characters, or all but the first -n.", "right('notebook', 4)", takes(kText, kBigInt).keepsType(pure2(rightChars))),
		define("trim", "trim(text [, characters])", "Removes spaces, or the given characters, from both ends.", "trim('  a  ')", trimming(strings.TrimFunc)),
		define("ltrim", "ltrim(text [, characters])", "Like trim, at the start only.", "ltrim('007', '0')", trimming(strings.TrimLeftFunc)),
		define("rtrim", "rtrim(text [, characters])", "Like trim, at the end only.", "rtrim('1.500', '0')", trimming(strings.TrimRightFunc)),
		define("lpad", "lpad(text, length, filler)", "Fills a text on the left, or cuts it, to a length.", "lpad('7', 3, '0')", padding(true)),
		define("rpad", "rpad(text, length, filler)", "Fills a text on the right, or cuts it, to a length.", "rpad('7', 3, '.')", padding(false)),
		define("repeat", "repeat(text or list, n)", "The text or list n times over.", "repeat('ab', 3)",
			takes(kText, kBigInt).keepsType(lift2(repeatText)), takes(kList, kBigInt).keepsType(repeatList)),
		define("replace", "replace(text, old, new)", "Replaces every occurrence of old.", "replace('a-b-c', '-', '+')", takes(kText, kText, kText).keepsType(lift3(replaceText))),
		define("translate", "translate(text, from, to)", "Replaces each character of from with the one at its place in to, or drops it if there is none.",
			"translate('12345', '143', 'ax')", takes(kText, kText, kText).keepsType(lift3(translate))),
		define("reverse", "reverse(text)", "The text backwards.", "reverse('stressed')", ofText(reverseText)),
		define("strpos, instr, position", "strpos(text, part)", "Where a part first occurs, counting from 1, or 0 if it does not.", "strpos('notebook', 'book')",
			takes(kText, kText).gives(kBigInt, pure2(func(text, part string) int64 {
				before, _, found := strings.Cut(text, part)
				return oneIf(found) * (characters(before) + 1)
			}))),
		define("contains", "contains(text or list, part)", "Whether a text has a part, or a list an item.", "contains('notebook', 'book')",
			test(strings.Contains), takes(kList, kAny).by(searchRule(kBool, listContains))),
		define("starts_with, prefix", "starts_with(text, start)", "Whether a text starts with another.", "starts_with('notebook', 'note')", test(strings.HasPrefix)),
		define("ends_with, suffix", "ends_with(text, end)", "Whether a text ends with another.", "ends_with('notebook', 'book')", test(strings.HasSuffix)),
		define("split_part", "split_part(text, separator, n)", "The nth part of a text, from the end if n is negative; empty if there is none.",
			"split_part('a,b,c', ',', 2)", takes(kText, kText, kBigInt).keepsType(lift3(splitPart))),
		define("string_split, str_split, string_to_array, split", "string_split(text, separator)", "The list of the parts between separators.",
			"string_split('a,b,c', ',')", takes(kText, kText).givesType(table.ListOf(kText.Type()), splitting(func(text, separator string) ([]string, error) {
				return splitText(text, separator), nil
			}))),
		define("ascii", "ascii(text)", "The code point of the first character, or 0.", "ascii('A')", firstCodePoint(0)),
		define("unicode, ord", "unicode(text)", "The code point of the first character, or -1.", "unicode('é')", firstCodePoint(-1)),
		define("chr", "chr(code)", "The character with a code point.", "chr(65)", takes(kInt).gives(kText, lift1(func(code int64) (string, error) {
			if !utf8.ValidRune(rune(code)) {
				return "", invalid("No character has the code point %d.", code)
			}
			return string(rune(code)), nil
		}))),
		define("hex, to_hex", "hex(number or text)", "A whole number, or the bytes of a text, in hexadecimal.", "hex(255)",
			ofText(func(text string) string { return fmt.Sprintf("%X", text) }),
			forKinds([]table.Kind{kBigInt, table.UBigInt}, func(k table.Kind) signatures {
				return takes(k).gives(kText, pure1(func(v table.Int128) string { return fmt.Sprintf("%X", v.Lo) }))
			})),
		define("md5", "md5(text)", "The MD5 digest, in hexadecimal.", "md5('a')", ofText(func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) })),
		define("sha1", "sha1(text)", "The SHA-1 digest, in hexadecimal.", "sha1('a')", ofText(func(text string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(text))) })),
		define("levenshtein, editdist3", "levenshtein(a, b)", "How many bytes must be added, removed or changed to turn one text into another.", "levenshtein('rank', 'range')",
			takes(kText, kText).gives(kBigInt, lift2(editDistance))),
		define("sha256", "sha256(text)", "The SHA-256 digest, in hexadecimal.", "sha256('a')",
			ofText(func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) })),
	}
}

func onTexts(compute body) typeRule {
	return func(_ Call, args []table.Type) (Bound, error) {
		return compute.bound(kText.Type(), slices.Repeat([]table.Type{kText.Type()}, len(args))...), nil
	}
}

// concatRule joins lists if there is one among the arguments, and else text.
func concatRule(skipsNulls bool) typeRule {
	return func(call Call, args []table.Type) (Bound, error) {
		switch {
		case !skipsNulls && slices.ContainsFunc(args, func(t table.Type) bool { return t.Kind == table.Null }):
			return alwaysNull(call), nil
		case slices.ContainsFunc(args, func(t table.Type) bool { return t.Kind == kList }):
			return listConcatRule(skipsNulls)(call, args)
		}
		return onTexts(func(in batch) (*table.Column, error) {
			return joinTexts(in.strictIf(!skipsNulls), in.args, func(int) string { return "" })
		})(call, args)
	}
}

// strictIf is the batch if NULL arguments make a row NULL, and else one with no arguments.
func (in batch) strictIf(strict bool) batch {
	if strict {
		return in
	}
	return in.with()
}

func joinTexts(in batch, parts []*table.Column, separator func(row int) string) (*table.Column, error) {
	texts := make([]table.Text, len(parts))
	for i, part := range parts {
		texts[i] = part.Text()
	}
	return eachText(in, func(out []byte, row int) ([]byte, error) {
		between, next := "", separator(row)
		for i, part := range parts {
			if part.IsNull(row) {
				continue
			}
			text := texts[i].At(row)
			if err := checkTextSize(1, len(out)+len(next)+len(text)); err != nil {
				return nil, err
			}
			out, between = append(append(out, between...), text...), next
		}
		return out, nil
	})
}

func joinChecked(parts []string, separator string) (string, error) {
	size := len(separator) * len(parts)
	for _, part := range parts {
		size += len(part)
	}
	if err := checkTextSize(1, size); err != nil {
		return "", err
	}
	return strings.Join(parts, separator), nil
}

func characters(text string) int64 { return int64(utf8.RuneCountInString(text)) }

// cutAt parts a text after n characters.
func cutAt(text string, n int64) (before, after string) {
	for at := range text {
		if n--; n < 0 {
			return text[:at], text[at:]
		}
	}
	return text, ""
}

// charRange is the characters from lo up to hi, counting from 0, of those that there are.
func charRange(text string, lo, hi int64) string {
	text, _ = cutAt(text, max(hi, 0))
	_, text = cutAt(text, max(lo, 0))
	return text
}

func substring(text string, start, length int64) (string, error) {
	const limit = 1 << 32
	if min(start, length) < -limit || max(start, length) >= limit {
		return "", invalid("The start or the length of substring is out of range.")
	}
	from := start - 1
	if start < 0 {
		from = characters(text) + start
	}
	return charRange(text, min(from, from+length), max(from, from+length)), nil
}

func leftChars(text string, n int64) string {
	if n < 0 {
		n += characters(text)
	}
	return charRange(text, 0, n)
}

func rightChars(text string, n int64) string {
	count := characters(text)
	if n < 0 {
		return charRange(text, -max(n, -count), count)
	}
	return charRange(text, count-n, count)
}

func trimming(trim func(string, func(rune) bool) string) signatures {
	return slices.Concat(
		takes(kText).keepsType(pure1(func(text string) string {
			return trim(text, func(r rune) bool { return unicode.Is(unicode.Zs, r) })
		})),
		takes(kText, kText).keepsType(pure2(func(text, unwanted string) string {
			return trim(text, func(r rune) bool { return strings.ContainsRune(unwanted, r) })
		})),
	)
}

func padding(onLeft bool) signatures {
	return takes(kText, kInt, kText).keepsType(lift3(func(text string, length int64, filler string) (string, error) {
		missing := max(length, 0) - characters(text)
		switch {
		case missing <= 0:
			return charRange(text, 0, length), nil
		case filler == "":
			return "", invalid("The text is too short, and the filler is empty.")
		}
		fill, err := repeatText(filler, missing/characters(filler))
		if fill += charRange(filler, 0, missing%characters(filler)); onLeft {
			return fill + text, err
		}
		return text + fill, err
	}))
}

func repeatText(text string, n int64) (string, error) {
	if err := checkTextSize(n, len(text)); err != nil {
		return "", err
	}
	return strings.Repeat(text, int(max(n, 0))), nil
}

func replaceText(text, old, replacement string) (string, error) {
	if old == "" {
		return text, nil
	}
	if err := checkTextSize(int64(strings.Count(text, old)), len(replacement)); err != nil {
		return "", err
	}
	return strings.ReplaceAll(text, old, replacement), nil
}

func translate(text, from, to string) (string, error) {
	sources, targets := []rune(from), []rune(to)
	return strings.Map(func(r rune) rune {
		switch at := slices.Index(sources, r); {
		case at < 0:
			return r
		case at < len(targets):
			return targets[at]
		}
		return -1
	}, text), nil
}

// reverseText keeps accents on their letters and emoji whole.
func reverseText(text string) string {
	reversed := make([]byte, len(text))
	for clusters := graphemes.FromString(text); clusters.Next(); {
		copy(reversed[len(text)-clusters.End():], clusters.Value())
	}
	return string(reversed)
}

func splitText(text, separator string) []string {
	if text == "" {
		return []string{""}
	}
	return strings.Split(text, separator)
}

func splitPart(text, separator string, n int64) (string, error) {
	parts := splitText(text, separator)
	if at, ok := itemAt(n, int64(len(parts))); ok {
		return parts[at], nil
	}
	return "", nil
}

// splitting makes a list of texts of each row. A NULL separator leaves the text whole.
func splitting(split func(text, separator string) ([]string, error)) body {
	return func(in batch) (*table.Column, error) {
		return textLists(in.with(in.args[0]), func(i int) ([]string, error) {
			if in.args[1].IsNull(i) {
				return []string{in.args[0].String(i)}, nil
			}
			return split(in.args[0].String(i), in.args[1].String(i))
		})
	}
}

func firstCodePoint(ofEmpty int64) signatures {
	return takes(kText).gives(kInt, pure1(func(text string) int64 {
		if first, size := utf8.DecodeRuneInString(text); size > 0 {
			return int64(first)
		}
		return ofEmpty
	}))
}

func editDistance(a, b string) (int64, error) {
	const mostSteps = 100_000_000 // a kernel cannot be stopped within a row
	if int64(len(a))*int64(len(b)) > mostSteps {
		return 0, diag.Limitf(diag.Span{}, "These texts are too long for levenshtein: their lengths multiply to more than %d.", mostSteps)
	}
	row := table.Sequence[int64](len(b) + 1)
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			diagonal, row[j+1] = row[j+1], min(diagonal+oneIf(a[i] != b[j]), row[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)], nil
}
